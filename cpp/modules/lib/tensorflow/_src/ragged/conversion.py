"""Ragged tensors from lists, from dense and sparse tensors, and back."""

from __future__ import annotations

from typing import Any

from _tensorflow import TensorShape, constant_value, convert, op
from _tensorflow import constant as dense_constant

from tensorflow._src import array_ops, elementwise, fills, indexing, reductions
from tensorflow._src.callbacks import compute, invalid
from tensorflow._src.ragged import partitions
from tensorflow._src.ragged.tensors import RaggedTensor, as_tensor

NODES_DIFFER = True


def _is_list(value: Any) -> bool:
    return isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0


def _depth(rows: list[Any]) -> int:
    """How many levels of lists lie below these."""
    if not any(map(_is_list, rows)):
        return 0
    if not all(map(_is_list, rows)):
        raise ValueError("all scalar values must have the same nesting depth")
    return 1 + _depth([item for row in rows for item in row])


def constant(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Any = None,
    name: Any = None,
    row_splits_dtype: Any = "int64",
) -> Any:
    if not _is_list(pylist):
        return dense_constant(pylist, dtype)
    values, nested = list(pylist), []
    depth = _depth(values)
    for _ in range(depth - len(inner_shape or ()) if ragged_rank is None else ragged_rank):
        if not all(map(_is_list, values)):
            raise ValueError(f"Invalid pylist: incompatible with ragged_rank={ragged_rank}")
        splits = [0]
        for row in values:
            splits.append(splits[-1] + len(row))
        nested.append(dense_constant(splits, row_splits_dtype))
        values = [item for row in values for item in row]
    result = dense_constant(values, dtype, inner_shape and [len(values), *inner_shape])
    if result.dtype.is_complex:
        raise NotImplementedError("graphloop does not support ragged tensors of complex numbers")
    return RaggedTensor.from_nested_row_splits(result, nested, validate=False)


def range_(
    starts: Any, limits: Any = None, deltas: Any = 1, dtype: Any = None, name: Any = None
) -> Any:
    starts, limits = (0, starts) if limits is None else (starts, limits)
    splits, values = partitions.ranges(starts, limits, deltas)
    return RaggedTensor(elementwise.cast(values, dtype or values.dtype), splits)


def with_ragged_rank(value: Any, rank: int) -> Any:
    """The same value with splits for at least `rank` axes."""
    if isinstance(value, RaggedTensor):
        return value.with_values(with_ragged_rank(value.values, rank - 1))
    if rank <= 0:
        return value
    sizes = array_ops.shape(value, "int64")
    rows = array_ops.reshape(value, array_ops.concat([[sizes[0] * sizes[1]], sizes[2:]], 0))
    rows.set_shape(TensorShape([None]).concatenate(value.shape[2:]))
    splits = fills.arange(sizes[0] + 1) * sizes[1]
    splits.set_shape([None if value.shape[0] is None else value.shape[0] + 1])
    return RaggedTensor(with_ragged_rank(rows, rank - 1), splits, value.shape[1])


def _cut(rows: RaggedTensor, lengths: Any) -> RaggedTensor:
    from tensorflow._src.ragged.shaping import gather

    lengths = elementwise.minimum(partitions.as_indices(lengths, "int64"), rows.row_lengths())
    splits, picks = partitions.ranges(rows.row_starts(), rows.row_starts() + lengths)
    return RaggedTensor(gather(rows.values, picks), splits)


def from_tensor(
    tensor: Any,
    lengths: Any = None,
    padding: Any = None,
    ragged_rank: int = 1,
    name: Any = None,
    row_splits_dtype: Any = "int64",
) -> RaggedTensor:
    tensor = convert(tensor)
    if lengths is not None and padding is not None:
        raise ValueError("Specify argument `lengths` or `padding`, but not both.")
    is_nested = isinstance(lengths, (list, tuple)) and bool(lengths) and _is_list(lengths[0])
    nested = list(lengths) if is_nested else [None] * (ragged_rank - 1) + [lengths]

    def divide(dense: Any, nested: list[Any]) -> Any:
        if not nested:
            return dense
        rows, lengths = with_ragged_rank(dense, 1), nested[0]
        if padding is not None and len(nested) == 1:
            differs = elementwise.not_equal(dense, convert(padding, dense.dtype))
            differs = reductions.reduce_any(differs, list(range(2, len(dense.shape))))
            ends = elementwise.cast(differs, "int32") * fills.arange(
                1, array_ops.shape(dense)[1] + 1
            )
            lengths = elementwise.maximum(reductions.reduce_max(ends, 1), 0)
        rows = rows if lengths is None else _cut(rows, lengths)
        return rows.with_values(divide(rows.values, nested[1:]))

    return divide(tensor, nested).with_row_splits_dtype(row_splits_dtype)


def _coordinates(value: RaggedTensor) -> Any:
    """For each of the flat values, its index along the outermost axis and each that has splits."""
    columns = [fills.arange(value.nrows())]
    for level in value._levels():
        rows = level.value_rowids()
        columns = [indexing.gather(each, rows) for each in columns]
        columns.append(partitions.columns_of(level.row_splits))
    return elementwise.cast(op("Pack", None, columns, axis=1), "int64")


def to_tensor(
    value: RaggedTensor, default_value: Any = None, name: Any = None, shape: Any = None
) -> Any:
    known: Any
    sizes, known = value.bounding_shape(out_type="int64"), value.shape
    places, flat = _coordinates(value), value.flat_values
    if shape is not None:
        is_static = isinstance(shape, TensorShape) or (
            isinstance(shape, (list, tuple)) and None in shape
        )
        wanted = [-1 if size is None else size for size in shape] if is_static else shape
        wanted = partitions.as_indices(wanted, "int64")
        given = constant_value(wanted)
        known = (
            [None] * len(known)
            if given is None
            else [a if b < 0 else b for a, b in zip(known, given)]
        )
        sizes = array_ops.where(wanted < 0, sizes, wanted)
        fits = reductions.reduce_all(places < sizes[: value.ragged_rank + 1], 1)
        places, flat = indexing.boolean_mask(places, fits), indexing.boolean_mask(flat, fits)
    filler = (
        fills.zeros([], value.dtype)
        if default_value is None
        else convert(default_value, value.dtype)
    )
    dense = indexing.tensor_scatter_nd_update(array_ops.broadcast_to(filler, sizes), places, flat)
    dense.set_shape(known)
    return dense


def to_sparse(value: RaggedTensor, name: Any = None) -> Any:
    from tensorflow._src.sparse import SparseTensor

    whole = with_ragged_rank(value, len(value.shape) - 1)
    return SparseTensor(
        _coordinates(whole), whole.flat_values, value.bounding_shape(out_type="int64")
    )


def from_sparse(st_input: Any, name: Any = None, row_splits_dtype: Any = "int64") -> RaggedTensor:
    def check(given: Any, wanted: Any) -> Any:
        if (given != wanted).any():
            raise invalid("SparseTensor is not right-ragged")
        return given

    if st_input.shape.rank != 2:
        raise ValueError("rank(st_input) must be 2.")
    splits = partitions.segment_ids_to_row_splits(st_input.indices[:, 0], st_input.dense_shape[0])
    compute(
        "Assert", check, [st_input.indices[:, 1], partitions.columns_of(splits)], ("int64", [None])
    )
    return RaggedTensor(st_input.values, elementwise.cast(splits, row_splits_dtype))


def stack_dynamic_partitions(
    data: Any, partitions: Any, num_partitions: Any, name: Any = None
) -> Any:
    from tensorflow._src import sorting
    from tensorflow._src.ragged.shaping import gather

    data, ids = as_tensor(data), convert(partitions, hint="int64")
    if ids.shape.rank != 1:
        raise NotImplementedError("graphloop takes only a vector as `partitions`")
    order = sorting.argsort(ids, stable=True)
    return RaggedTensor.from_value_rowids(gather(data, order), gather(ids, order), num_partitions)
