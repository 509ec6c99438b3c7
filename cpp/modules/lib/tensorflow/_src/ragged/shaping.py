"""Picking from ragged tensors, and joining them."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert

from tensorflow._src import array_ops, elementwise, fills, indexing, segments
from tensorflow._src.arguments import checked_axis, refuse
from tensorflow._src.ragged import partitions
from tensorflow._src.ragged.conversion import with_ragged_rank
from tensorflow._src.ragged.tensors import RaggedTensor, as_tensor, row_count

NODES_DIFFER = True


def ragged_rank(value: Any) -> int:
    return value.ragged_rank if isinstance(value, RaggedTensor) else 0


def gather(
    params: Any,
    indices: Any,
    validate_indices: Any = None,
    axis: Any = None,
    batch_dims: int = 0,
    name: Any = None,
) -> Any:
    refuse("tf.gather on a RaggedTensor", axis=axis or None, batch_dims=batch_dims or None)
    if isinstance(indices, RaggedTensor):
        return indices.with_values(gather(params, indices.values))
    if not isinstance(params, RaggedTensor):
        return indexing.gather(params, indices)
    indices = convert(indices)
    if indices.shape.rank == 0:
        return getitem(params, indices)
    if indices.shape.rank != 1:
        return gather(params, with_ragged_rank(indices, len(indices.shape) - 1))
    bounds = [indexing.gather(each, indices) for each in (params.row_starts(), params.row_limits())]
    splits, picks = partitions.ranges(*bounds)
    return RaggedTensor(
        gather(params.values, picks),
        elementwise.cast(splits, params.row_splits.dtype),
        params._width,
    )


def _spelled_out(keys: tuple[Any, ...], rank: int) -> tuple[Any, ...]:
    if not keys or keys[0] is not Ellipsis:
        return keys
    return (slice(None),) * (rank - sum(key is not None for key in keys[1:])) + keys[1:]


def getitem(value: Any, key: Any) -> Any:
    keys = _spelled_out(tuple(key) if isinstance(key, (list, tuple)) else (key,), len(value.shape))
    if not keys or not isinstance(value, RaggedTensor):
        return value[keys] if keys else value
    first, rest = keys[0], keys[1:]
    if first is None:
        return expand_dims(getitem(value, rest), 0)
    if isinstance(first, slice):
        is_whole = first.start is first.stop is first.step is None
        return _within_rows(
            value if is_whole else gather(value, fills.arange(value.nrows())[first]), rest
        )
    rows = value.shape[0]
    if isinstance(first, int) and rows is not None and not -rows <= first < rows:
        raise IndexError(f"Row key {first} out of bounds")
    return getitem(value.values[value.row_starts()[first] : value.row_limits()[first]], rest)


def _within_rows(value: Any, keys: tuple[Any, ...]) -> Any:
    keys = _spelled_out(keys, len(value.shape) - 1)
    if not keys or not isinstance(value, RaggedTensor):
        return value[(slice(None), *keys)] if keys else value
    first, rest = keys[0], keys[1:]
    if first is None:
        return expand_dims(_within_rows(value, rest), 1)
    if isinstance(first, slice):
        splits, picks = partitions.sliced(value.row_splits, first)
        is_plain = all(
            each is None or isinstance(each, int) for each in (first.start, first.stop, first.step)
        )
        width = len(range(value._width)[first]) if value._width is not None and is_plain else None
        return RaggedTensor(_within_rows(gather(value.values, picks), rest), splits, width)
    if value._width is None:
        raise ValueError("Cannot index into an inner ragged dimension.")
    return _within_rows(gather(value.values, value.row_starts() + range(value._width)[first]), rest)


def expand_dims(input: Any, axis: int, name: Any = None) -> Any:
    if not isinstance(input, RaggedTensor):
        return array_ops.expand_dims(input, axis)
    axis = checked_axis(axis, len(input.shape) + 1)
    if axis > 1:
        return input.with_values(expand_dims(input.values, axis - 1))
    if axis == 1:
        return RaggedTensor(input, fills.arange(input.nrows() + 1), 1)
    return RaggedTensor(input, array_ops.stack([0, input.nrows()]), input.shape[0])


def merge_dims(value: Any, outer_axis: int, inner_axis: int) -> Any:
    outer, inner = [checked_axis(axis, len(value.shape)) for axis in (outer_axis, inner_axis)]
    if outer > inner:
        raise ValueError(f"Expected outer_axis ({outer}) to be at most inner_axis ({inner}).")
    if outer == inner:
        return value
    rows = with_ragged_rank(value, inner)
    if outer == 0:
        return merge_dims(rows.values, 0, inner - 1)
    if outer > 1:
        return rows.with_values(merge_dims(rows.values, outer - 1, inner - 1))
    splits = indexing.gather(rows.values.row_splits, rows.row_splits)
    return merge_dims(RaggedTensor(rows.values.values, splits), 1, inner - 1)


def concat(values: Any, axis: int, name: Any = None) -> Any:
    dtype = next((each.dtype for each in values if isinstance(each, RaggedTensor)), None)
    parts = [as_tensor(each, dtype) for each in values]
    if dtype is None:
        return array_ops.concat(parts, axis)
    parts = [with_ragged_rank(each, max(map(ragged_rank, parts))) for each in parts]
    axis, first = checked_axis(axis, len(parts[0].shape)), parts[0]
    if axis:
        first.shape[:1].assert_is_compatible_with(parts[-1].shape[:1])
    if axis > 1:
        return first.with_values(concat([each.values for each in parts], axis - 1))
    splits = partitions.splits_of(array_ops.concat([each.row_lengths() for each in parts], 0))
    width = first._width if len({each._width for each in parts}) == 1 else None
    joined = RaggedTensor(concat([each.values for each in parts], 0), splits, width)
    if axis == 0:
        return joined
    order = array_ops.transpose(array_ops.reshape(fills.arange(joined.nrows()), [len(parts), -1]))
    rows = gather(joined, array_ops.reshape(order, [-1]))
    return RaggedTensor(rows.values, rows.row_splits[:: len(parts)])


def stack_rows(rows: list[Any]) -> RaggedTensor:
    lengths = array_ops.stack([row_count(row) for row in rows])
    return RaggedTensor(concat(rows, 0), partitions.splits_of(lengths))


def stack(values: Any, axis: int = 0, name: Any = None) -> Any:
    parts = [as_tensor(each) for each in values]
    if parts[0].shape.rank == 0:
        return array_ops.stack(parts)
    parts = [with_ragged_rank(each, len(each.shape) - 1) for each in parts]
    if checked_axis(axis, len(parts[0].shape) + 1) == 0:
        return stack_rows(parts)
    return concat([with_ragged_rank(expand_dims(each, axis), 1) for each in parts], axis)


def tile(input: Any, multiples: Any, name: Any = None) -> Any:
    if not isinstance(multiples, (list, tuple)) or min(multiples) < 1:
        raise NotImplementedError(
            "graphloop tiles a RaggedTensor only by a list of positive counts"
        )
    for axis, count in enumerate(multiples):
        input = concat([input] * count, axis)
    return input


def reverse(tensor: Any, axis: Any, name: Any = None) -> Any:
    axes = [checked_axis(each, len(tensor.shape)) for each in axis]
    return tensor[
        [slice(None, None, -1 if each in axes else None) for each in range(len(tensor.shape))]
    ]


def boolean_mask(data: Any, mask: Any, name: Any = None) -> Any:
    data, mask = as_tensor(data), as_tensor(mask, "bool")
    if mask.shape.rank == 1:
        return gather(data, array_ops.where(mask)[:, 0])
    data, mask = with_ragged_rank(data, 1), with_ragged_rank(mask, 1)
    data.shape[:1].assert_is_compatible_with(mask.shape[:1])
    kept = boolean_mask(data.values, mask.values)
    if mask.shape.rank > 2:
        return data.with_values(kept)
    counts = elementwise.cast(mask.values, "int64")
    lengths = segments.unsorted_segment_sum(counts, mask.value_rowids(), mask.nrows())
    return RaggedTensor(kept, partitions.splits_of(lengths))
