"""Ops that measure, rearrange, join and split tensors without computing new elements."""

from __future__ import annotations

from typing import Any

from _tensorflow import (
    Dimension,
    SlicesCore,
    TensorShape,
    constant,
    convert,
    executing_eagerly,
    op,
    scope,
)

from tensorflow._src.arguments import checked_axis, is_one, renamed
from tensorflow._src.core import is_tensor


def placeholder(dtype: Any, shape: Any = None, name: Any = None) -> Any:
    if executing_eagerly():
        raise RuntimeError("tf.placeholder() is not compatible with eager execution.")
    return op("Placeholder", name, dtype=dtype, shape=TensorShape(shape))


def placeholder_with_default(input: Any, shape: Any, name: Any = None) -> Any:
    return op("PlaceholderWithDefault", name, input, shape=TensorShape(shape))


def as_int32(value: Any, name: str) -> Any:
    """TensorFlow casts a count even when it is an int32 already."""
    tensor = convert(value, name=name, hint="int32")
    if not tensor.dtype.is_integer:
        raise TypeError(f"Argument `{name}` must be an integer. Received: {tensor.dtype.name}")
    return op("Cast", None, tensor, DstT="int32")


def identity(input: Any, name: Any = None) -> Any:
    if isinstance(input, SlicesCore):
        return input._map(identity)
    return op("Identity", name, input)


def identity_n(input: Any, name: Any = None) -> Any:
    return op("IdentityN", name, list(input))


def stop_gradient(input: Any, name: Any = None) -> Any:
    if isinstance(input, SlicesCore):
        return input._map(stop_gradient)
    return op("StopGradient", name, input)


def check_numerics(tensor: Any, message: str, name: Any = None) -> Any:
    return op("CheckNumerics", name, tensor, message=message)


def ensure_shape(x: Any, shape: Any, name: Any = None) -> Any:
    return op("EnsureShape", name, x, shape=TensorShape(shape))


def shape(input: Any, out_type: Any = None, name: Any = None) -> Any:
    with scope(name, "Shape", input) as name:
        x = convert(input)
        if x.shape.is_fully_defined():
            return constant(x.shape.as_list(), out_type or "int32", name=name)
        return op("Shape", name, x, out_type=out_type)


def size(input: Any, out_type: Any = None, name: Any = None) -> Any:
    with scope(name, "Size", input) as name:
        x = convert(input)
        if x.shape.is_fully_defined():
            return constant(x.shape.num_elements(), out_type or "int32", name=name)
        return op("Size", name, x, out_type=out_type)


def shape_v1(input: Any, name: Any = None, out_type: Any = None) -> Any:
    return shape(input, out_type, name)


def size_v1(input: Any, name: Any = None, out_type: Any = None) -> Any:
    return size(input, out_type, name)


def shape_n(input: Any, out_type: Any = "int32", name: Any = None) -> Any:
    return op("ShapeN", name, list(input), out_type=out_type)


def broadcast_dynamic_shape(shape_x: Any, shape_y: Any) -> Any:
    return op("BroadcastArgs", None, shape_x, shape_y)


def rank(input: Any, name: Any = None) -> Any:
    with scope(name, "Rank", input) as name:
        x = convert(input)
        return op("Rank", name, x) if x.shape.rank is None else constant(x.shape.rank, name=name)


def reshape(tensor: Any, shape: Any, name: Any = None) -> Any:
    return op("Reshape", name, tensor, shape)


def expand_dims(input: Any, axis: Any = None, name: Any = None, dim: Any = None) -> Any:
    axis = renamed("axis", axis, "dim", dim)
    if axis is None:
        raise ValueError("Must specify an axis argument to tf.expand_dims()")
    return op("ExpandDims", name, input, axis)


def squeeze(input: Any, axis: Any = None, name: Any = None, squeeze_dims: Any = None) -> Any:
    axis = renamed("axis", axis, "squeeze_dims", squeeze_dims)
    return op("Squeeze", name, input, squeeze_dims=[axis] if is_one(axis) else axis)


def transpose(a: Any, perm: Any = None, name: Any = "transpose", conjugate: bool = False) -> Any:
    del conjugate  # A complex tensor does not come this way.
    with scope(name, "transpose", a) as name:
        if not is_tensor(a):
            a = convert(a, name="a")
        if perm is None and a.shape.rank is None:
            perm = op("Range", None, op("Rank", None, a) - 1, -1, -1)
        elif perm is None:
            perm = convert(range(a.shape.rank - 1, -1, -1), "int32", "perm")
        return op("Transpose", name, a, perm)


def transpose_v2(a: Any, perm: Any = None, conjugate: bool = False, name: Any = "transpose") -> Any:
    return transpose(a, perm, name, conjugate)


def broadcast_to(input: Any, shape: Any, name: Any = None) -> Any:
    return op("BroadcastTo", name, input, shape)


def tile(input: Any, multiples: Any, name: Any = None) -> Any:
    return op("Tile", name, input, multiples)


def repeat(input: Any, repeats: Any, axis: int | None = None, name: Any = None) -> Any:
    if axis is None:
        input, axis = reshape(input, [-1]), 0
    with scope(name, "Repeat", input, repeats):
        data = convert(input, name="data")
        repeats = as_int32(repeats, "repeats")
        if repeats.shape.num_elements() != 1:
            from tensorflow._src import derived_ops

            return derived_ops.repeat_each(data, repeats, axis)
        if data.shape.rank == 0:
            data = expand_dims(data, 0)
        sizes = shape(data)
        axis = checked_axis(axis, len(data.shape))
        count = reshape(repeats, [])
        multiples = [count if each == axis + 1 else 1 for each in range(len(data.shape) + 1)]
        tiled = tile(expand_dims(data, axis + 1), multiples)
        return reshape(tiled, concat([sizes[:axis], [count * sizes[axis]], sizes[axis + 1 :]], 0))


def reverse(tensor: Any, axis: Any, name: Any = None) -> Any:
    return op("ReverseV2", name, tensor, axis)


def roll(input: Any, shift: Any, axis: Any, name: Any = None) -> Any:
    return op("Roll", name, input, shift, axis)


def reverse_sequence(
    input: Any,
    seq_lengths: Any,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: Any = None,
    seq_dim: int | None = None,
    batch_dim: int | None = None,
) -> Any:
    steps = renamed("seq_axis", seq_axis, "seq_dim", seq_dim)
    batch = renamed("batch_axis", batch_axis, "batch_dim", batch_dim)
    return op("ReverseSequence", name, input, seq_lengths, seq_dim=steps, batch_dim=batch)


def concat(values: Any, axis: Any, name: Any = "concat") -> Any:
    if isinstance(values, int) and isinstance(axis, (list, tuple)):
        values, axis = axis, values  # The order before 1.0.
    if not isinstance(values, (list, tuple)):
        values = [values]
    if len(values) == 1:
        with scope(name, "concat"):
            convert(axis, "int32", "concat_dim")
            return identity(values[0], name)
    return op("ConcatV2", name, values, axis)


def stack(values: Any, axis: int = 0, name: Any = "stack") -> Any:
    if axis == 0 and not _has_only_untyped_dimensions(values):
        return convert(values, name=name)
    convert(values[0], name=name)  # TensorFlow leaves this node behind when it checks the axis.
    return op("Pack", name, list(values), axis=axis)


def _has_only_untyped_dimensions(values: Any) -> bool:
    """TensorFlow makes no constant of Dimensions unless a tensor beside them gives their type."""
    if not isinstance(values, (list, tuple)):
        return False
    return any(isinstance(v, Dimension) for v in values) and not any(map(is_tensor, values))


def unstack(value: Any, num: int | None = None, axis: int = 0, name: Any = "unstack") -> Any:
    if num is None:
        value = convert(value)
        dims = value.shape
        if dims.rank is not None:
            num = dims.as_list()[checked_axis(axis, dims.rank)]
        if num is None:
            raise ValueError(f"Cannot infer argument `num` from shape {dims}")
    return op("Unpack", name, value, num=num, axis=axis)


def split(
    value: Any,
    num_or_size_splits: Any,
    axis: Any = 0,
    num: int | None = None,
    name: Any = "split",
) -> Any:
    if isinstance(value, int) and is_tensor(axis):
        value, axis = axis, value  # The order before 1.0.
    parts = num_or_size_splits
    if isinstance(parts, Dimension) or (is_one(parts) and not is_tensor(parts)):
        return op("Split", name, axis, value, num_split=parts)
    sizes = convert(parts)
    if num is None and sizes.shape.rank == 1:
        num = sizes.shape.as_list()[0]
    if num is None:
        raise ValueError(f"Cannot infer argument `num` from `num_or_size_splits`: {parts}")
    return op("SplitV", name, value, sizes, axis, num_split=num)


def take_slice(input_: Any, begin: Any, size: Any, name: Any = None) -> Any:
    return op("Slice", name, input_, begin, size)


def pad(
    tensor: Any,
    paddings: Any,
    mode: str = "CONSTANT",
    name: Any = None,
    constant_values: Any = 0,
) -> Any:
    mode = mode.upper()
    if mode in ("REFLECT", "SYMMETRIC"):
        return op("MirrorPad", name, tensor, paddings, mode=mode)
    if mode != "CONSTANT":
        raise ValueError(f"`mode` must be CONSTANT, REFLECT or SYMMETRIC. Received: {mode}")
    if not is_tensor(constant_values) and constant_values == 0:
        return op("Pad", name, tensor, paddings)
    return op("PadV2", name, tensor, paddings, constant_values)


def pad_v2(
    tensor: Any,
    paddings: Any,
    mode: str = "CONSTANT",
    constant_values: Any = 0,
    name: Any = None,
) -> Any:
    return pad(tensor, paddings, mode, name, constant_values)


def _where(select: str, condition: Any, x: Any, y: Any, name: Any) -> Any:
    if x is None and y is None:
        with scope(name, "Where", condition) as name:
            return op("Where", name, convert(condition, name="condition", hint="bool"))
    if x is None or y is None:
        raise ValueError("x and y must both be non-None or both be None.")
    return op(select, name, condition, x, y)


def where(condition: Any, x: Any = None, y: Any = None, name: Any = None) -> Any:
    return _where("SelectV2", condition, x, y, name)


def where_v1(condition: Any, x: Any = None, y: Any = None, name: Any = None) -> Any:
    return _where("Select", condition, x, y, name)
