"""The elementwise ops, reductions and products of `keras.ops`, with its promotion of dtypes."""

from __future__ import annotations

import math
from typing import Any

from _tensorflow import convert

from keras._src.state import settings, tf
from keras._src.symbolic import op
from keras._src.variables import as_tensor

_UNARY = (
    "abs absolute=abs negative sign square logical_not isnan=is_nan isinf=is_inf isfinite=is_finite"
)
_REAL_UNARY = (
    "exp expm1 log log1p sqrt rsqrt sin cos tan sinh cosh arcsin=asin arccos=acos arctan=atan "
    "arcsinh=asinh arccosh=acosh arctanh=atanh floor ceil erf reciprocal"
)
_BINARY = (
    "add subtract multiply maximum minimum power=pow mod=floormod floor_divide=floordiv equal "
    "not_equal less less_equal greater greater_equal"
)
_REAL_BINARY = "divide true_divide=divide divide_no_nan arctan2=atan2"
_LOGICAL = "logical_and logical_or logical_xor"
_REDUCTIONS = "sum prod max min amax=max amin=min"
_REAL_REDUCTIONS = "mean std var=variance"


def promoted(values: Any, real: bool = False) -> list[Any]:
    """As tensors of one dtype. A Python number takes the others', unless it needs a float."""
    is_weak = [isinstance(x, (int, float)) for x in values]
    tensors = [x if weak else convert(x) for x, weak in zip(values, is_weak)]
    typed = [x.dtype.base_dtype for x, weak in zip(tensors, is_weak) if not weak]
    dtype: Any = max(typed, key=lambda d: (d.is_floating, not d.is_bool, d.size), default=None)
    if real or any(isinstance(x, float) for x in values):
        dtype = dtype if dtype is not None and dtype.is_floating else settings.floatx
    elif any(type(x) is int for x in values) and (dtype is None or dtype.is_bool):
        dtype = "int32"
    return [as_tensor(x, dtype) for x in tensors]


def _elementwise(own: str, real: bool) -> Any:
    return lambda *values: getattr(tf.math, own)(*promoted(values, real))


def _logical(own: str, real: bool) -> Any:
    return lambda *values: getattr(tf.math, own)(*[tf.cast(x, "bool") for x in values])


def _reduction(own: str, real: bool) -> Any:
    def reduce(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
        x = promoted([x], real)[0]
        if own in ("sum", "prod") and not x.dtype.is_floating and x.dtype.size < 4:
            x = tf.cast(x, "int32")
        return getattr(tf.math, "reduce_" + own)(x, axis, keepdims)

    return reduce


for _names, _make, _real in (
    (f"{_UNARY} {_BINARY}", _elementwise, False),
    (f"{_REAL_UNARY} {_REAL_BINARY}", _elementwise, True),
    (_LOGICAL, _logical, False),
    (_REDUCTIONS, _reduction, False),
    (_REAL_REDUCTIONS, _reduction, True),
):
    for _entry in _names.split():
        _name, _, _own = _entry.partition("=")
        # Some are the names of builtins, which this module needs.
        globals()[_name + "_" * (_name in ("abs", "sum", "max", "min"))] = op(
            _make(_own or _name, _real), _name
        )


def _truth(name: str) -> Any:
    def reduce(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
        return getattr(tf, "reduce_" + name)(tf.cast(x, "bool"), axis, keepdims)

    return op(reduce, name)


def _position(name: str) -> Any:
    def find(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
        x = convert(x)
        flat = tf.reshape(x, [-1]) if axis is None else x
        found = getattr(tf, name)(flat, axis or 0, "int32")
        if not keepdims:
            return found
        return (
            tf.reshape(found, [1] * len(x.shape)) if axis is None else tf.expand_dims(found, axis)
        )

    return op(find, name)


def _running(name: str) -> Any:
    def accumulate(x: Any, axis: Any = None, dtype: Any = None) -> Any:
        x = as_tensor(x, dtype)
        return getattr(tf.math, name)(tf.reshape(x, [-1]) if axis is None else x, axis or 0)

    return op(accumulate, name)


def _logarithm(name: str, base: int) -> Any:
    return op(lambda x: tf.math.log(promoted([x], True)[0]) / math.log(base), name)


all_, any_ = _truth("all"), _truth("any")
argmax, argmin = _position("argmax"), _position("argmin")
cumsum, cumprod = _running("cumsum"), _running("cumprod")
log2, log10 = _logarithm("log2", 2), _logarithm("log10", 10)
round_ = op(lambda x, decimals=0: tf.round(convert(x) * 10**decimals) / 10**decimals, "round")


@op
def clip(x: Any, x_min: Any, x_max: Any) -> Any:
    return tf.clip_by_value(*promoted([x, x_min, x_max]))


@op
def where(condition: Any, x1: Any, x2: Any) -> Any:
    return tf.where(tf.cast(condition, "bool"), *promoted([x1, x2]))


@op
def logsumexp(x: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return tf.reduce_logsumexp(x, axis, keepdims)


@op
def count_nonzero(x: Any, axis: Any = None) -> Any:
    return tf.math.count_nonzero(x, axis, dtype="int32")


@op
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = promoted([x], True)[0]
    if ord is None or (ord == 2 and (isinstance(axis, int) or len(x.shape) == 1)):
        return tf.sqrt(tf.reduce_sum(tf.square(x), axis, keepdims))
    raise NotImplementedError(f"graphloop does not support ord={ord} in keras.ops.norm")


@op
def matmul(x1: Any, x2: Any) -> Any:
    a, b = promoted([x1, x2])
    if len(a.shape) > 1 and len(b.shape) > 1 and (len(a.shape) == 2 or len(b.shape) > 2):
        return tf.matmul(a, b)
    return dot(a, b)


@op
def dot(x1: Any, x2: Any) -> Any:
    a, b = promoted([x1, x2])
    if not (len(a.shape) and len(b.shape)):
        return a * b
    return tf.tensordot(a, b, [[len(a.shape) - 1], [max(len(b.shape) - 2, 0)]])


@op
def tensordot(x1: Any, x2: Any, axes: Any = 2) -> Any:
    return tf.tensordot(*promoted([x1, x2]), axes)


@op
def outer(x1: Any, x2: Any) -> Any:
    a, b = promoted([x1, x2])
    return tf.reshape(a, [-1, 1]) * tf.reshape(b, [-1])


@op
def einsum(subscripts: str, *operands: Any) -> Any:
    return tf.einsum(subscripts, *promoted(operands))
