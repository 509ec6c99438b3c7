"""The ops of `keras.ops` that make, convert and rearrange tensors, and its control flow."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert
from tensorflow._src import nest

from keras._src.ops.arithmetic import promoted
from keras._src.state import dims, dtype_name, tf
from keras._src.symbolic import KerasTensor, op
from keras._src.variables import as_tensor


def shape(x: Any) -> tuple[Any, ...]:
    """Numbers where the sizes are known, and otherwise tensors."""
    if isinstance(x, KerasTensor):
        return dims(x.shape)
    x = x if tf.is_tensor(x) else convert(x)
    sizes = dims(x.shape)
    dynamic = sizes if tf.executing_eagerly() else tf.shape(x)
    return tuple(dynamic[axis] if size is None else size for axis, size in enumerate(sizes))


def ndim(x: Any) -> int:
    return len(shape(x))


def dtype(x: Any) -> str:
    return dtype_name(x.dtype)


def convert_to_numpy(x: Any) -> Any:
    import numpy as np

    return np.array(x)


def zeros(shape: Any, dtype: Any = None) -> Any:
    return tf.zeros(shape, dtype_name(dtype))


def ones(shape: Any, dtype: Any = None) -> Any:
    return tf.ones(shape, dtype_name(dtype))


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return tf.broadcast_to(as_tensor(fill_value, dtype_name(dtype)), shape)


def eye(N: int, M: Any = None, dtype: Any = None) -> Any:
    return tf.eye(N, M, dtype=dtype_name(dtype))


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    bounds = [0, start, step] if stop is None else [start, stop, step]
    return as_tensor(tf.range(*promoted(bounds)), dtype)


def linspace(start: Any, stop: Any, num: int = 50) -> Any:
    return tf.linspace(*promoted([start, stop], True), num)


def _axis_or_flat(x: Any, axis: Any) -> tuple[Any, int]:
    return (tf.reshape(x, [-1]), 0) if axis is None else (x, axis)


def _listed(axis: Any) -> list[Any]:
    return list(axis) if isinstance(axis, (list, tuple)) else [axis]


convert_to_tensor = op(lambda x, dtype=None: as_tensor(x, dtype), "convert_to_tensor")
cast = op(lambda x, dtype: as_tensor(x, dtype), "cast")
size = op(lambda x: tf.size(x), "size")
copy = op(lambda x: tf.identity(x), "copy")
stop_gradient = op(lambda variable: tf.stop_gradient(variable), "stop_gradient")
zeros_like = op(lambda x, dtype=None: tf.zeros_like(x, dtype), "zeros_like")
ones_like = op(lambda x, dtype=None: tf.ones_like(x, dtype), "ones_like")
reshape = op(lambda x, newshape: tf.reshape(x, _listed_shape(newshape)), "reshape")
ravel = op(lambda x: tf.reshape(x, [-1]), "ravel")
transpose = op(lambda x, axes=None: tf.transpose(x, axes), "transpose")
squeeze = op(lambda x, axis=None: tf.squeeze(x, axis), "squeeze")
broadcast_to = op(lambda x, shape: tf.broadcast_to(x, shape), "broadcast_to")
stack = op(lambda x, axis=0: tf.stack(promoted(x), axis), "stack")
unstack = op(lambda x, num=None, axis=0: tf.unstack(x, num, axis), "unstack")
repeat = op(lambda x, repeats, axis=None: tf.repeat(x, repeats, axis), "repeat")
sort = op(lambda x, axis=-1: tf.sort(*_axis_or_flat(x, axis)), "sort")
argsort = op(lambda x, axis=-1: tf.argsort(*_axis_or_flat(x, axis)), "argsort")
get_item = op(lambda x, key: x[key], "get_item")
tril = op(lambda x: tf.linalg.band_part(x, -1, 0), "tril")
triu = op(lambda x: tf.linalg.band_part(x, 0, -1), "triu")


def _listed_shape(value: Any) -> Any:
    return [value] if isinstance(value, int) else value


@op
def concatenate(xs: Any, axis: int = 0) -> Any:
    return tf.concat(promoted(xs), axis)


@op
def expand_dims(x: Any, axis: Any) -> Any:
    rank = ndim(x) + len(_listed(axis))
    for each in sorted(each % rank for each in _listed(axis)):
        x = tf.expand_dims(x, each)
    return x


@op
def swapaxes(x: Any, axis1: int, axis2: int) -> Any:
    order = list(range(ndim(x)))
    order[axis1], order[axis2] = order[axis2], order[axis1]
    return tf.transpose(x, order)


@op
def moveaxis(x: Any, source: int, destination: int) -> Any:
    order = list(range(ndim(x)))
    order.insert(destination % len(order), order.pop(source))
    return tf.transpose(x, order)


@op
def flip(x: Any, axis: Any = None) -> Any:
    return tf.reverse(x, list(range(ndim(x))) if axis is None else _listed(axis))


@op
def roll(x: Any, shift: Any, axis: Any = None) -> Any:
    flat, along = _axis_or_flat(x, axis)
    return tf.reshape(tf.roll(flat, shift, along), shape(x))


@op
def tile(x: Any, repeats: Any) -> Any:
    counts = list(_listed_shape(repeats))
    x = tf.reshape(x, [*[1] * (len(counts) - ndim(x)), *shape(x)]) if len(counts) > ndim(x) else x
    return tf.tile(x, [1] * (ndim(x) - len(counts)) + counts)


@op
def split(x: Any, indices_or_sections: Any, axis: int = 0) -> Any:
    if isinstance(indices_or_sections, int):
        return tf.split(x, indices_or_sections, axis)
    cuts = [0, *indices_or_sections]
    return tf.split(x, [*[end - start for start, end in zip(cuts, cuts[1:])], -1], axis)


@op
def pad(x: Any, pad_width: Any, mode: str = "constant", constant_values: Any = None) -> Any:
    widths = [[pad_width] * 2] if isinstance(pad_width, int) else list(pad_width)
    widths = [widths] if isinstance(widths[0], int) else widths
    widths = widths * ndim(x) if len(widths) == 1 else widths
    return tf.pad(x, widths, mode.upper(), constant_values or 0)


@op
def take(x: Any, indices: Any, axis: Any = None) -> Any:
    x, axis = _axis_or_flat(x, axis)
    ids = tf.cast(indices, "int32")
    return tf.gather(x, tf.where(ids < 0, ids + shape(x)[axis], ids), axis=axis)


@op
def take_along_axis(x: Any, indices: Any, axis: Any = None) -> Any:
    x, axis = _axis_or_flat(x, axis)
    values, ids = moveaxis(x, axis, -1), moveaxis(tf.cast(indices, "int32"), axis, -1)
    picks = tf.one_hot(ids % shape(values)[-1], shape(values)[-1], True, False)
    chosen = tf.where(picks, values[..., None, :], tf.zeros((), values.dtype))
    return moveaxis(tf.reduce_sum(chosen, -1), -1, axis)


@op
def diag(x: Any) -> Any:
    return tf.linalg.diag(x) if ndim(x) == 1 else tf.linalg.diag_part(x)


def cond(pred: Any, true_fn: Any, false_fn: Any) -> Any:
    return tf.cond(convert(pred), true_fn, false_fn)


def while_loop(cond: Any, body: Any, loop_vars: Any, maximum_iterations: Any = None) -> Any:
    is_one = not isinstance(loop_vars, (list, tuple))
    start = nest.map_structure(convert, (loop_vars,) if is_one else tuple(loop_vars))
    last = tf.while_loop(
        cond,
        lambda *values: (body(*values),) if is_one else tuple(body(*values)),
        start,
        maximum_iterations=maximum_iterations,
    )
    return last[0] if is_one else tuple(last)


def fori_loop(lower: Any, upper: Any, body_fun: Any, init_val: Any) -> Any:
    return while_loop(
        lambda i, _: i < upper, lambda i, value: (i + 1, body_fun(i, value)), (lower, init_val)
    )[1]


def vectorized_map(function: Any, elements: Any) -> Any:
    return tf.vectorized_map(function, elements)
