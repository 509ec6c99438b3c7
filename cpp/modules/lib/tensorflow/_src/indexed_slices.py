"""`tf.IndexedSlices`: some rows of a larger tensor, which is what the gradient of a gather is.

A row may come more than once. Any op takes slices, and adds up their rows first.
"""

from __future__ import annotations

from collections import namedtuple
from typing import Any

from _tensorflow import SlicesCore, TensorShape, constant_value, convert, op

IndexedSlicesValue = namedtuple("IndexedSlicesValue", ["values", "indices", "dense_shape"])


def _of_values(name: str) -> Any:
    return property(lambda self: getattr(self.values, name))


class IndexedSlices(SlicesCore):
    _fetched_as = IndexedSlicesValue

    name = _of_values("name")
    device = _of_values("device")
    op = _of_values("op")
    dtype = _of_values("dtype")
    graph = _of_values("graph")

    @property
    def shape(self) -> TensorShape:
        if self.dense_shape is None:
            return TensorShape(None)
        known = constant_value(self.dense_shape)
        return TensorShape([None]) + self.values.shape[1:] if known is None else TensorShape(known)

    def _with_values(self, values: Any) -> IndexedSlices:
        return IndexedSlices(values, self.indices, self.dense_shape)

    def _components(self) -> list[Any]:
        return [self.values, self.indices] + (
            [] if self.dense_shape is None else [self.dense_shape]
        )

    def _map(self, function: Any) -> IndexedSlices:
        return IndexedSlices(*map(function, self._components()))

    def __neg__(self) -> IndexedSlices:
        return self._with_values(-self.values)

    def __str__(self) -> str:
        shape = "" if self.dense_shape is None else f", dense_shape={self.dense_shape!s}"
        return f"IndexedSlices(indices={self.indices!s}, values={self.values!s}{shape})"


def without_repeats(slices: SlicesCore) -> IndexedSlices:
    unique, positions = op("Unique", None, slices.indices)
    sums = op("UnsortedSegmentSum", None, slices.values, positions, op("Shape", None, unique)[0])
    return IndexedSlices(sums, unique, slices.dense_shape)


def convert_to_tensor_or_indexed_slices(value: Any, dtype: Any = None, name: Any = None) -> Any:
    if not isinstance(value, IndexedSlices):
        return convert(value, dtype, name)
    if dtype is not None and not value.dtype.is_compatible_with(dtype):
        raise ValueError(
            f"Tensor conversion requested dtype {dtype!r} for slices of {value.dtype!r}"
        )
    return value
