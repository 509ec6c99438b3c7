"""Ops that go by a tensor of indices or by a mask: gathers, scatters, and `tf.unique`."""

from __future__ import annotations

from typing import Any

from _tensorflow import as_dtype, constant_value, convert, op, scope

from tensorflow._src import array_ops


def gather_v1(
    params: Any,
    indices: Any,
    validate_indices: Any = None,
    name: Any = None,
    axis: Any = None,
    batch_dims: int = 0,
) -> Any:
    del validate_indices  # Indices are always checked.
    if axis is None:
        axis = batch_dims
    if hasattr(params, "sparse_read") and constant_value(axis) == 0:
        return params.sparse_read(indices, name)
    return op("GatherV2", name, params, indices, axis, batch_dims=batch_dims)


def gather(
    params: Any,
    indices: Any,
    validate_indices: Any = None,
    axis: Any = None,
    batch_dims: int = 0,
    name: Any = None,
) -> Any:
    return gather_v1(params, indices, validate_indices, name, axis, batch_dims)


def gather_nd(params: Any, indices: Any, name: Any = None, batch_dims: int = 0) -> Any:
    if batch_dims:
        from tensorflow._src import derived_ops

        indices = derived_ops.with_batch_indices(indices, batch_dims)
    return op("GatherNd", name, params, indices)


def gather_nd_v2(params: Any, indices: Any, batch_dims: int = 0, name: Any = None) -> Any:
    return gather_nd(params, indices, name, batch_dims)


def scatter_nd(indices: Any, updates: Any, shape: Any, name: Any = None) -> Any:
    return op("ScatterNd", name, indices, updates, shape)


def tensor_scatter_nd_update(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Any:
    return op("TensorScatterUpdate", name, tensor, indices, updates)


def tensor_scatter_nd_add(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Any:
    return op("TensorScatterAdd", name, tensor, indices, updates)


def tensor_scatter_nd_sub(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Any:
    return op("TensorScatterSub", name, tensor, indices, updates)


def tensor_scatter_nd_max(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Any:
    return op("TensorScatterMax", name, tensor, indices, updates)


def tensor_scatter_nd_min(tensor: Any, indices: Any, updates: Any, name: Any = None) -> Any:
    return op("TensorScatterMin", name, tensor, indices, updates)


def dynamic_stitch(indices: Any, data: Any, name: Any = None) -> Any:
    return op("DynamicStitch", name, list(indices), list(data))


def invert_permutation(x: Any, name: Any = None) -> Any:
    return op("InvertPermutation", name, x)


def unique(x: Any, out_idx: Any = "int32", name: Any = None) -> Any:
    from tensorflow._src.results import Unique

    return Unique(*op("Unique", name, x, out_idx=as_dtype(out_idx)))


def unique_with_counts(x: Any, out_idx: Any = "int32", name: Any = None) -> Any:
    from tensorflow._src.results import UniqueWithCounts

    return UniqueWithCounts(*op("UniqueWithCounts", name, x, out_idx=as_dtype(out_idx)))


def boolean_mask(tensor: Any, mask: Any, name: Any = "boolean_mask", axis: Any = None) -> Any:
    with scope(name, "boolean_mask", tensor, mask):
        tensor, mask = convert(tensor, name="tensor"), convert(mask, name="mask")
        if not mask.shape.rank:
            raise ValueError(f"`mask` must have a known rank above 0, but has shape {mask.shape}")
        first = int(constant_value(axis or 0))
        end = first + mask.shape.rank
        dims = tensor.shape
        dims[first:end].assert_is_compatible_with(mask.shape)
        masked_size = op("Prod", None, array_ops.shape(tensor)[first:end], [0])
        flat = array_ops.reshape(
            tensor,
            array_ops.concat(
                [array_ops.shape(tensor)[:first], [masked_size], array_ops.shape(tensor)[end:]], 0
            ),
        )
        if dims.rank is not None:
            flat.set_shape(dims[:first] + [dims[first:end].num_elements()] + dims[end:])
        return gather(
            flat, array_ops.squeeze(array_ops.where(array_ops.reshape(mask, [-1])), [1]), axis=first
        )


def boolean_mask_v2(tensor: Any, mask: Any, axis: Any = None, name: Any = "boolean_mask") -> Any:
    return boolean_mask(tensor, mask, name, axis)
