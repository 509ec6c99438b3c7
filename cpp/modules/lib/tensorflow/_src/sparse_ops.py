"""`tf.sparse`. Indices are worked out in Python, and values go through the usual ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from _tensorflow import TensorShape, convert, op

from tensorflow._src import array_ops, elementwise, fills, indexing, nest, reductions, segments
from tensorflow._src.arguments import checked_axis, refuse
from tensorflow._src.callbacks import compute, invalid
from tensorflow._src.sparse import SparseTensor

NODES_DIFFER = True


def _shaped(indices: Any, values: Any, dense_shape: Any, known: Any) -> SparseTensor:
    result = SparseTensor(indices, values, dense_shape)
    result.shape = result.shape.merge_with(known)
    return result


def _distinct(indices: Any) -> list[Any]:
    """The distinct rows in order, and the place of each row among those."""

    def kernel(indices: Any) -> list[Any]:
        rows = list(map(tuple, indices.tolist()))
        places = {row: place for place, row in enumerate(sorted(set(rows)))}
        return [
            np.array(list(places)).reshape(len(places), indices.shape[1]),
            [places[row] for row in rows],
        ]

    specs = [("int64", [None, indices.shape[1]]), ("int64", indices.shape[:1])]
    return compute("SparseReorder", kernel, [indices], specs)


def _combined(kind: str, indices: Any, values: Any) -> tuple[Any, Any]:
    distinct, places = _distinct(indices)
    return distinct, op(
        "UnsortedSegment" + kind, None, values, places, array_ops.shape(distinct)[0]
    )


def from_dense(tensor: Any, name: Any = None) -> SparseTensor:
    tensor = convert(tensor)
    indices = array_ops.where(elementwise.not_equal(tensor, fills.zeros([], tensor.dtype)))
    values = indexing.gather_nd(tensor, indices)
    return _shaped(indices, values, array_ops.shape(tensor, "int64"), tensor.shape)


def to_dense(
    sp_input: SparseTensor,
    default_value: Any = None,
    validate_indices: bool = True,
    name: Any = None,
) -> Any:
    def check(indices: Any) -> Any:
        rows = indices.tolist()
        for place, (before, row) in enumerate(zip(rows, rows[1:]), 1):
            if row <= before:
                fault = "repeated" if row == before else "out of order. Use `tf.sparse.reorder`"
                raise invalid(f"indices[{place}] = {row} is {fault}.")
        return indices

    indices, dtype = sp_input.indices, sp_input.dtype
    if validate_indices:
        indices = compute("SparseToDense", check, [indices], ("int64", indices.shape))
    filler = fills.zeros([], dtype) if default_value is None else convert(default_value, dtype)
    dense = indexing.tensor_scatter_nd_update(
        fills.fill(sp_input.dense_shape, filler), indices, sp_input.values
    )
    dense.set_shape(sp_input.shape)
    return dense


def reorder(sp_input: SparseTensor, name: Any = None) -> SparseTensor:
    def kernel(indices: Any) -> Any:
        return sorted(range(len(indices)), key=indices.tolist().__getitem__)

    order = compute("SparseReorder", kernel, [sp_input.indices], ("int64", sp_input.values.shape))
    indices, values = [indexing.gather(each, order) for each in (sp_input.indices, sp_input.values)]
    return _shaped(indices, values, sp_input.dense_shape, sp_input.shape)


def map_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> SparseTensor:
    like = next(each for each in nest.flatten((args, kwargs)) if isinstance(each, SparseTensor))
    args, kwargs = nest.map_structure(
        lambda each: each.values if isinstance(each, SparseTensor) else each, (args, kwargs)
    )
    return like.with_values(op(*args, **kwargs))


def transpose(sp_input: SparseTensor, perm: Any = None, name: Any = None) -> SparseTensor:
    perm = list(range(len(sp_input.shape)))[::-1] if perm is None else perm
    indices = indexing.gather(sp_input.indices, perm, axis=1)
    known = [sp_input.shape[axis] for axis in perm] if isinstance(perm, (list, tuple)) else None
    return reorder(
        _shaped(indices, sp_input.values, indexing.gather(sp_input.dense_shape, perm), known)
    )


def expand_dims(sp_input: SparseTensor, axis: Any = None, name: Any = None) -> SparseTensor:
    indices, sizes, known = sp_input.indices, sp_input.dense_shape, sp_input.shape
    axis = checked_axis(-1 if axis is None else axis, len(known) + 1)
    indices = array_ops.concat([indices[:, :axis], indices[:, :1] * 0, indices[:, axis:]], 1)
    sizes = array_ops.concat([sizes[:axis], [1], sizes[axis:]], 0)
    return _shaped(indices, sp_input.values, sizes, known[:axis] + [1] + known[axis:])


def reshape(sp_input: SparseTensor, shape: Any, name: Any = None) -> SparseTensor:
    def kernel(indices: Any, before: Any, after: Any) -> list[Any]:
        after = np.where(after < 0, before.prod() // max(abs(after.prod()), 1), after)
        if after.prod() != before.prod():
            raise invalid(f"Cannot reshape a SparseTensor of shape {before} to {after}.")
        flat = np.ravel_multi_index(tuple(indices.T), tuple(before))
        return [np.stack(np.unravel_index(flat, tuple(after)), 1), after]

    shape = elementwise.cast(shape, "int64")
    specs = [("int64", [None, shape.shape[0]]), ("int64", shape.shape)]
    indices, sizes = compute(
        "SparseReshape", kernel, [sp_input.indices, sp_input.dense_shape, shape], specs
    )
    return SparseTensor(indices, sp_input.values, sizes)


def retain(sp_input: SparseTensor, to_retain: Any) -> SparseTensor:
    indices, values = [
        indexing.boolean_mask(each, to_retain) for each in (sp_input.indices, sp_input.values)
    ]
    return _shaped(indices, values, sp_input.dense_shape, sp_input.shape)


def take_slice(sp_input: SparseTensor, start: Any, size: Any, name: Any = None) -> SparseTensor:
    start, size = convert(start, "int64"), convert(size, "int64")
    indices = sp_input.indices - start
    sizes = elementwise.maximum(elementwise.minimum(size, sp_input.dense_shape - start), 0)
    inside = reductions.reduce_all((indices >= 0) & (indices < size), 1)
    return retain(SparseTensor(indices, sp_input.values, sizes), inside)


def split(
    sp_input: SparseTensor, num_split: int, axis: int, name: Any = None
) -> list[SparseTensor]:
    sizes, rank = sp_input.dense_shape, len(sp_input.shape)
    along = fills.one_hot(checked_axis(axis, rank), rank, dtype="int64")
    # The first parts take what is left over, one each.
    starts = [
        part * (sizes[axis] // num_split) + elementwise.minimum(sizes[axis] % num_split, part)
        for part in range(num_split + 1)
    ]
    return [
        take_slice(sp_input, along * start, sizes * (1 - along) + along * (end - start))
        for start, end in zip(starts, starts[1:])
    ]


def concat(
    axis: int, sp_inputs: Any, expand_nonconcat_dims: bool = False, name: Any = None
) -> SparseTensor:
    rank = len(sp_inputs[0].shape)
    axis = checked_axis(axis, rank)
    along = fills.one_hot(axis, rank, dtype="int64")
    offset, indices, others = along * 0, [], TensorShape(None)
    for each in sp_inputs:
        if not expand_nonconcat_dims:
            others = others.merge_with(each.shape[:axis] + each.shape[axis + 1 :])
        indices.append(each.indices + offset)
        offset += along * each.dense_shape
    sizes = elementwise.maximum(
        offset, op("Max", None, [each.dense_shape for each in sp_inputs], 0)
    )
    values = array_ops.concat([each.values for each in sp_inputs], 0)
    return reorder(SparseTensor(array_ops.concat(indices, 0), values, sizes))


def _on_union(
    function: Callable[[Any, Any], Any], a: SparseTensor, b: SparseTensor
) -> SparseTensor:
    distinct, places = _distinct(array_ops.concat([a.indices, b.indices], 0))
    count, first = array_ops.shape(distinct)[0], array_ops.size(a.values)
    left = segments.unsorted_segment_sum(a.values, places[:first], count)
    right = segments.unsorted_segment_sum(b.values, places[first:], count)
    return _shaped(distinct, function(left, right), a.dense_shape, a.shape.merge_with(b.shape))


def add(a: Any, b: Any, threshold: Any = 0) -> Any:
    if isinstance(a, SparseTensor) and isinstance(b, SparseTensor):
        total = _on_union(elementwise.add, a, b)
        return retain(total, abs(total.values) >= threshold)
    sparse, dense = (a, b) if isinstance(a, SparseTensor) else (b, a)
    return indexing.tensor_scatter_nd_add(
        convert(dense, sparse.dtype), sparse.indices, sparse.values
    )


def maximum(sp_a: SparseTensor, sp_b: SparseTensor, name: Any = None) -> SparseTensor:
    return _on_union(elementwise.maximum, sp_a, sp_b)


def minimum(sp_a: SparseTensor, sp_b: SparseTensor, name: Any = None) -> SparseTensor:
    return _on_union(elementwise.minimum, sp_a, sp_b)


def _reduction(kind: str) -> Callable[..., Any]:
    def reduce(
        sp_input: SparseTensor,
        axis: Any = None,
        keepdims: Any = None,
        output_is_sparse: bool = False,
        name: Any = None,
    ) -> Any:
        rank = len(sp_input.shape)
        axes = (
            range(rank)
            if axis is None
            else [checked_axis(each, rank) for each in nest.flatten(axis)]
        )
        stays = convert([int(each not in axes) for each in range(rank)], "int64")
        indices, values = _combined(kind, sp_input.indices * stays, sp_input.values)
        known = [1 if each in axes else sp_input.shape[each] for each in range(rank)]
        result = _shaped(indices, values, sp_input.dense_shape * stays + 1 - stays, known)
        if not output_is_sparse:
            dense = to_dense(result, validate_indices=False)
            return dense if keepdims else array_ops.squeeze(dense, list(axes))
        kept = convert([each for each in range(rank) if keepdims or each not in axes], "int32")
        return SparseTensor(
            indexing.gather(indices, kept, axis=1),
            values,
            indexing.gather(result.dense_shape, kept),
        )

    return reduce


reduce_sum = _reduction("Sum")
reduce_max = _reduction("Max")


def softmax(sp_input: SparseTensor, name: Any = None) -> SparseTensor:
    rows, places = _distinct(sp_input.indices[:, :-1])

    def per_row(kind: str, values: Any) -> Any:
        return indexing.gather(
            op("UnsortedSegment" + kind, None, values, places, array_ops.shape(rows)[0]), places
        )

    powers = elementwise.exp(sp_input.values - per_row("Max", sp_input.values))
    return sp_input.with_values(powers / per_row("Sum", powers))


def sparse_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: Any = None
) -> Any:
    if isinstance(b, SparseTensor):
        return array_ops.transpose(sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a))
    dense = convert(b, sp_a.dtype)
    dense = array_ops.transpose(dense) if adjoint_b else dense
    outer, inner = (1, 0) if adjoint_a else (0, 1)
    dense.shape[:1].assert_is_compatible_with(sp_a.shape[inner : inner + 1])
    terms = indexing.gather(dense, sp_a.indices[:, inner]) * sp_a.values[:, None]
    product = segments.unsorted_segment_sum(terms, sp_a.indices[:, outer], sp_a.dense_shape[outer])
    product.set_shape(sp_a.shape[outer : outer + 1].concatenate([None]))
    return product


def eye(
    num_rows: Any, num_columns: Any = None, dtype: Any = "float32", name: Any = None
) -> SparseTensor:
    sizes = convert([num_rows, num_rows if num_columns is None else num_columns], "int64")
    diagonal = fills.arange(reductions.reduce_min(sizes))
    return SparseTensor(
        array_ops.stack([diagonal, diagonal], 1), fills.ones_like(diagonal, dtype), sizes
    )


def embedding_lookup_sparse(
    params: Any,
    sp_ids: Any,
    sp_weights: Any,
    combiner: str | None = None,
    max_norm: Any = None,
    name: Any = None,
) -> Any:
    refuse("embedding_lookup_sparse", max_norm=max_norm)
    if combiner not in (None, "mean", "sqrtn", "sum"):
        raise ValueError(f"combiner must be one of 'mean', 'sqrtn' or 'sum', got {combiner}")
    rows = sp_ids.indices[:, 0] if isinstance(sp_ids, SparseTensor) else sp_ids.value_rowids()
    vectors = indexing.gather(params, sp_ids.values)
    weights = fills.ones_like(rows) if sp_weights is None else sp_weights.values
    weights = array_ops.reshape(
        elementwise.cast(weights, vectors.dtype), [-1] + [1] * (len(vectors.shape) - 1)
    )
    total = segments.segment_sum(vectors * weights, rows)
    if combiner == "sum":
        return total
    scale = segments.segment_sum(weights * weights if combiner == "sqrtn" else weights, rows)
    return elementwise.divide_no_nan(
        total, elementwise.sqrt(scale) if combiner == "sqrtn" else scale
    )
