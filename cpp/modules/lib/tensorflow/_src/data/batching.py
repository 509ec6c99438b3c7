"""Batches of elements that differ in shape: padded, ragged or sorted into buckets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from _tensorflow import Tensor, TensorShape, constant_value, convert, error_class, op

from tensorflow._src import array_ops, callbacks, elementwise, fills, nest, reductions
from tensorflow._src.data import elements
from tensorflow._src.data.datasets import Dataset
from tensorflow._src.data.generated import chunks, generated
from tensorflow._src.tensor_spec import TensorSpec


def _batched(
    kind: str, dataset: Dataset, size: Any, drops: Any, specs: Any, join: Any, *inputs: Any
) -> Dataset:
    """`join(leaves, index, *inputs)` makes one leaf of a batch. `specs` are those of its rows."""
    size, drops = convert(size, "int64", "batch_size"), convert(drops, "bool", "drop_remainder")
    rows = TensorShape([constant_value(size) if constant_value(drops) else None])

    def generate(source: Dataset, size: Any, drops: Any, *inputs: Any) -> Iterator[Any]:
        for chunk in chunks(source, int(size), bool(drops)):
            columns = zip(*map(nest.flatten, chunk))
            yield [join(list(leaves), index, *inputs) for index, leaves in enumerate(columns)]

    def length(source: Dataset, size: Any, drops: Any, *_: Any) -> int:
        count = int(source.cardinality())
        return count if count < 0 else (count + (int(size) - 1) * (not drops)) // max(int(size), 1)

    specs = elements.reshaped(specs, rows.concatenate)
    return generated(kind, specs, [dataset, size, drops, *inputs], generate, length)


def _stacked(leaves: list[Any], spec: Any) -> Any:
    return op("Pack", None, leaves) if isinstance(spec, TensorSpec) else spec._stack(leaves)


def batch(dataset: Dataset, size: Any, drops: Any, specs: Any = None) -> Dataset:
    specs = dataset.element_spec if specs is None else specs
    flat = nest.flatten(specs)
    return _batched(
        "BatchDataset", dataset, size, drops, specs, lambda leaves, i: _stacked(leaves, flat[i])
    )


def ragged_batch(
    dataset: Dataset, batch_size: Any, drop_remainder: bool = False, name: Any = None
) -> Dataset:
    from tensorflow._src.ragged.tensors import RaggedTensorSpec

    def as_ragged(spec: Any) -> Any:
        if not isinstance(spec, TensorSpec) or spec.shape.is_fully_defined() or not spec.shape:
            return spec
        last_unknown = max(i for i, size in enumerate(spec.shape.as_list()) if size is None)
        return RaggedTensorSpec(spec.shape, spec.dtype, last_unknown)

    specs = nest.map_structure(as_ragged, dataset.element_spec)
    return batch(dataset, batch_size, drop_remainder, specs)


def _rows_of(element: Any) -> Iterator[Any]:
    columns = [
        leaf._rows() if isinstance(leaf, nest.Compound) else list(leaf)
        for leaf in nest.flatten(element)
    ]
    if len(set(map(len, columns))) > 1:
        raise callbacks.invalid("All components must have the same size in the 0th dimension")
    return (nest.pack_sequence_as(element, row) for row in zip(*columns))


def _of_rows(specs: Any) -> Any:
    return elements.reshaped(specs, lambda shape: shape[1:])


def slices(element: Any) -> Dataset:
    return generated(
        "TensorSliceDataset",
        _of_rows(elements.specs_of(element)),
        nest.flatten(element),
        lambda *leaves: _rows_of(leaves),
        lambda *leaves: leaves[0].shape[0],
    )


def unbatch(dataset: Dataset) -> Dataset:
    def generate(source: Dataset) -> Iterator[Any]:
        return (row for element in source for row in _rows_of(element))

    return generated("UnbatchDataset", _of_rows(dataset.element_spec), [dataset], generate)


def rebatch(
    dataset: Dataset, batch_size: Any, drop_remainder: bool = False, name: Any = None
) -> Dataset:
    sizes = constant_value(convert(batch_size, "int64")).reshape(-1).tolist()

    def generate(source: Dataset) -> Iterator[Any]:
        rows, turn = [], 0
        for row in source.unbatch():
            rows.append(row)
            if len(rows) == sizes[turn % len(sizes)]:
                yield nest.map_structure(lambda *leaves: op("Pack", None, list(leaves)), *rows)
                rows, turn = [], turn + 1
        if rows and not drop_remainder:
            yield nest.map_structure(lambda *leaves: op("Pack", None, list(leaves)), *rows)

    first = nest.flatten(dataset.element_spec)[0].shape[0]
    is_even = len(set(sizes)) == 1 and (drop_remainder or (first and first % sizes[0] == 0))
    rows = TensorShape([sizes[0] if is_even else None])
    specs = elements.reshaped(dataset.element_spec, lambda shape: rows.concatenate(shape[1:]))
    return generated("RebatchDataset", specs, [dataset], generate)


def _sizes(shape: Any) -> Any:
    """A padded shape as a vector, with -1 for the size of the longest."""
    if isinstance(shape, Tensor):
        return elementwise.cast(shape, "int64")
    sizes = shape.as_list() if isinstance(shape, TensorShape) else nest.flatten(shape)
    return convert([-1 if size is None else size for size in sizes], "int64")


def padded_batch(
    dataset: Dataset,
    batch_size: Any,
    padded_shapes: Any = None,
    padding_values: Any = None,
    drop_remainder: Any = False,
    name: Any = None,
) -> Dataset:
    structure = dataset.element_spec
    specs = nest.flatten(structure)
    if not elements.is_dense(specs):
        raise TypeError(f"`padded_batch` is only supported for dense tensors. Got {structure}.")
    if padded_shapes is None and not all(spec.shape for spec in specs):
        raise ValueError("You must provide `padded_shapes` for a component of unknown rank.")
    shapes = [spec.shape for spec in specs]
    shapes = shapes if padded_shapes is None else nest.flatten_up_to(structure, padded_shapes)
    values = [padding_values] * len(specs)
    if nest.is_nested(padding_values):
        values = nest.flatten_up_to(structure, padding_values)
    sizes, fillers, padded = [], [], []
    for spec, shape, value in zip(specs, shapes, values):
        sizes.append(_sizes(shape))
        known = constant_value(sizes[-1])
        dims = (
            [None] * sizes[-1].shape[0] if known is None else [None if n < 0 else n for n in known]
        )
        if spec.shape and spec.shape.rank != len(dims):
            raise ValueError(
                f"The padded shape {dims} is not compatible with the shape {spec.shape}."
            )
        padded.append(TensorSpec(dims, spec.dtype))
        fillers.append(fills.zeros([], spec.dtype) if value is None else convert(value, spec.dtype))

    def join(leaves: list[Any], index: int, *inputs: Any) -> Any:
        wanted = inputs[index].numpy().tolist()
        dims = [leaf.shape.as_list() for leaf in leaves]
        most = [max(column) if size < 0 else size for size, column in zip(wanted, zip(*dims))]
        if any(len(each) != len(wanted) or any(map(int.__gt__, each, most)) for each in dims):
            raise error_class("DataLossError")(
                None, None, "Attempted to pad to a smaller size than the input element."
            )
        filler = inputs[len(specs) + index]
        rows = [
            leaf
            if each == most
            else op("PadV2", None, leaf, [[0, b - a] for a, b in zip(each, most)], filler)
            for leaf, each in zip(leaves, dims)
        ]
        return op("Pack", None, rows)

    rows = nest.pack_sequence_as(structure, padded)
    options = batch_size, drop_remainder, rows, join
    return _batched("PaddedBatchDataset", dataset, *options, *sizes, *fillers)


def bucket_by_sequence_length(
    dataset: Dataset,
    element_length_func: Callable[..., Any],
    bucket_boundaries: list[int],
    bucket_batch_sizes: list[int],
    padded_shapes: Any = None,
    padding_values: Any = None,
    pad_to_bucket_boundary: bool = False,
    no_padding: bool = False,
    drop_remainder: bool = False,
    name: Any = None,
) -> Dataset:
    if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
        raise ValueError("`len(bucket_batch_sizes)` must equal `len(bucket_boundaries) + 1`.")

    def element_to_bucket_id(*element: Any) -> Any:
        length = elementwise.cast(element_length_func(*element), "int64")
        return reductions.reduce_sum(elementwise.cast(length >= list(bucket_boundaries), "int64"))

    def window_size_fn(bucket: Any) -> Any:
        return convert(bucket_batch_sizes, "int64")[bucket]

    def to_boundary(shape: Any, bucket: Any) -> Any:
        sizes = _sizes(shape)
        return array_ops.where(sizes < 0, convert(bucket_boundaries, "int64")[bucket] - 1, sizes)

    def batching_fn(bucket: Any, group: Dataset) -> Dataset:
        size, shapes = window_size_fn(bucket), padded_shapes
        if no_padding:
            return group.batch(size, drop_remainder)
        if pad_to_bucket_boundary:
            structure = group.element_spec
            flat = [spec.shape for spec in nest.flatten(structure)]
            flat = flat if shapes is None else nest.flatten_up_to(structure, shapes)
            shapes = nest.pack_sequence_as(structure, [to_boundary(each, bucket) for each in flat])
        return padded_batch(group, size, shapes, padding_values, drop_remainder)

    return dataset.group_by_window(element_to_bucket_id, batching_fn, None, window_size_fn)
