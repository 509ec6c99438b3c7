"""Tensors made from nothing but a shape or a range: zeros, ones, fills, ranges and grids."""

from __future__ import annotations

from typing import Any

from _tensorflow import (
    Tensor,
    TensorShape,
    as_dtype,
    constant,
    constant_value,
    convert,
    executing_eagerly,
    op,
    scope,
)

from tensorflow._src import array_ops
from tensorflow._src.core import is_tensor
from tensorflow._src.elementwise import cast, equal, maximum

_SMALLEST_FILL = 1000
_RANGE_TYPES = ["int32", "int64", "float32", "float64"]


def fill(dims: Any, value: Any, name: Any = None) -> Any:
    return op("Fill", name, dims, value)


def _static_shape(shape: Any) -> TensorShape | None:
    """`shape` as a TensorShape, unless only a run can tell some of it."""
    if is_tensor(shape):
        return None
    if isinstance(shape, (list, tuple)) and any(is_tensor(dim) for dim in shape):
        return None
    return TensorShape(shape)


def _filled(number: int, shape: Any, dtype: Any, name: Any) -> Any:
    dtype = as_dtype(dtype).base_dtype
    value = bool(number) if dtype.is_bool else "" if dtype == "string" else number
    static = _static_shape(shape)
    if static is not None:
        size = static.num_elements()
        is_small = size is not None and size < _SMALLEST_FILL
        # TensorFlow makes a Fill, however small, of a shape that is a lone number.
        if is_small and hasattr(shape, "__len__") and not executing_eagerly():
            return constant(value, dtype, static, name)
        shape = convert(static)
    elif not isinstance(shape, Tensor):
        shape = convert(shape, "int32")
    if not shape.shape.rank:
        shape = array_ops.reshape(shape, [-1])
    return fill(shape, constant(value, dtype), name)


def zeros(shape: Any, dtype: Any = "float32", name: Any = None) -> Any:
    with scope(name, "zeros", shape) as name:
        return _filled(0, shape, dtype, name)


def ones(shape: Any, dtype: Any = "float32", name: Any = None) -> Any:
    with scope(name, "ones", shape) as name:
        return _filled(1, shape, dtype, name)


def _like(number: int, tensor: Any, dtype: Any, name: Any, optimize: bool = True) -> Any:
    word, make, op_type = ("ones", ones, "OnesLike") if number else ("zeros", zeros, "ZerosLike")
    with scope(name, word + "_like", tensor) as name:
        if not is_tensor(tensor):
            tensor = convert(tensor, name="tensor")
        if optimize and tensor.shape.is_fully_defined():
            return make(tensor.shape, dtype or tensor.dtype, name)
        if dtype is not None and tensor.dtype != dtype:
            return make(array_ops.shape(tensor), dtype, name)
        return op(op_type, name, tensor)


def zeros_like_v1(tensor: Any, dtype: Any = None, name: Any = None, optimize: bool = True) -> Any:
    return _like(0, tensor, dtype, name, optimize)


def ones_like_v1(tensor: Any, dtype: Any = None, name: Any = None, optimize: bool = True) -> Any:
    """Unlike the other three, it always makes a Fill."""
    with scope(name, "ones_like", tensor) as name:
        tensor = convert(tensor, name="tensor")
        with scope("Shape") as shape_name:
            is_static = optimize and tensor.shape.is_fully_defined()
            shape = convert(tensor.shape) if is_static else op("Shape", shape_name, tensor)
        result = ones(shape, dtype or tensor.dtype, name)
        result.set_shape(tensor.shape)
        return result


def zeros_like(input: Any, dtype: Any = None, name: Any = None) -> Any:
    return _like(0, input, dtype, name)


def ones_like(input: Any, dtype: Any = None, name: Any = None) -> Any:
    return _like(1, input, dtype, name)


def arange(
    start: Any,
    limit: Any = None,
    delta: Any = 1,
    dtype: Any = None,
    name: Any = "range",
) -> Any:
    if limit is None:
        start, limit = 0, start
    with scope(name, "Range", start, limit, delta) as name:
        bounds = [
            bound if isinstance(bound, Tensor) else convert(bound, dtype, label)
            for bound, label in ((start, "start"), (limit, "limit"), (delta, "delta"))
        ]
        if dtype is None:
            types = [bound.dtype.base_dtype.name for bound in bounds]
            if any(each not in _RANGE_TYPES for each in types):
                raise TypeError(f"tf.range takes values of {_RANGE_TYPES}, but received {types}")
            dtype = max(types, key=_RANGE_TYPES.index)
        return op("Range", name, *[cast(bound, dtype) for bound in bounds])


def linspace(start: Any, stop: Any, num: Any, name: Any = None, axis: Any = 0) -> Any:
    """Some sixty nodes, as in TensorFlow, whose `start` and `stop` may be tensors of any shape."""
    with scope(name, "linspace", start, stop):
        start = convert(start, name="start")
        stop = convert(stop, start.dtype, "stop")
        count = constant_value(num)
        num = array_ops.as_int32(num, "num")
        cast(num, start.dtype)  # Unused, but one of the nodes that TensorFlow makes.
        common = array_ops.broadcast_dynamic_shape(array_ops.shape(start), array_ops.shape(stop))
        start, stop = [array_ops.broadcast_to(end, common) for end in (start, stop)]
        start, stop = [array_ops.expand_dims(end, axis) for end in (start, stop)]
        shape = array_ops.shape(start)
        rank = array_ops.shape(shape)[0]
        axis = array_ops.where(axis >= 0, axis, rank + axis)
        points = array_ops.concat(_ends_and_inner_points(start, stop, num, axis, rank), axis)
        origin = zeros_like(shape)
        size = array_ops.concat((shape[0:axis], array_ops.reshape(num, [1]), shape[axis + 1 :]), 0)
        result = array_ops.take_slice(points, origin, size)
        if count is not None and start.shape.rank == 1:
            result.set_shape([int(count)])
        return result


def _ends_and_inner_points(start: Any, stop: Any, num: Any, axis: Any, rank: Any) -> list[Any]:
    inner_count = maximum(num - 2, 0)
    steps = maximum(num - 1, 1)
    step = (stop - start) / cast(steps, stop.dtype)
    start, stop = cast(start, step.dtype), cast(stop, step.dtype)
    counts = cast(arange(1, array_ops.where(num >= 0, steps, -1), dtype="int64"), step.dtype)
    counts = array_ops.reshape(counts, array_ops.where(equal(axis, arange(rank)), inner_count, 1))
    return [start, start + step * counts, stop]


def meshgrid(*args: Any, indexing: str = "xy", name: Any = "meshgrid") -> list[Any]:
    if indexing not in ("xy", "ij"):
        raise ValueError(f"Argument `indexing` must be 'xy' or 'ij', got '{indexing}'")
    if not args:
        return []
    with scope(name, "meshgrid", args):

        def along(x: Any, axis: int) -> Any:
            return array_ops.reshape(x, [-1 if i == axis else 1 for i in range(len(args))])

        lines = [along(array_ops.stack(x), axis) for axis, x in enumerate(args)]
        sizes = [array_ops.size(x) for x in args]
        dtype = convert(args[0]).dtype
        if indexing == "xy" and len(args) > 1:
            lines[:2] = along(lines[0], 1), along(lines[1], 0)
            sizes[:2] = sizes[1], sizes[0]
        grid = ones(sizes, dtype)
        return [line * grid for line in lines]


def one_hot(
    indices: Any,
    depth: Any,
    on_value: Any = None,
    off_value: Any = None,
    axis: int | None = None,
    dtype: Any = None,
    name: Any = None,
) -> Any:
    with scope(name, "one_hot", indices, depth, on_value, off_value) as name:
        on, off = [None if v is None else convert(v, hint=dtype) for v in (on_value, off_value)]
        given = [value.dtype.base_dtype for value in (on, off) if value is not None]
        dtype = as_dtype(dtype or (given[0] if given else "float32"))
        if any(each is not dtype for each in given):
            raise TypeError(f"`on_value` and `off_value` must be {dtype.name}, but are {given}")
        on = convert(1, dtype, "on_value") if on is None else on
        off = convert(0, dtype, "off_value") if off is None else off
        return op("OneHot", name, indices, depth, on, off, axis=axis)


def sequence_mask(lengths: Any, maxlen: Any = None, dtype: Any = "bool", name: Any = None) -> Any:
    with scope(name, "SequenceMask", lengths, maxlen):
        lengths = convert(lengths)
        if maxlen is None:
            longest = op("Max", None, lengths, constant(list(range(len(lengths.shape))), "int32"))
            maxlen = maximum(constant(0, longest.dtype), longest)
        maxlen = convert(maxlen)
        positions = op("Range", None, constant(0, maxlen.dtype), maxlen, constant(1, maxlen.dtype))
        mask = positions < op("Cast", None, array_ops.expand_dims(lengths, -1), DstT=maxlen.dtype)
        return cast(mask, dtype)
