"""Reductions over groups of rows, and the partition of rows into groups."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, op, scope

from tensorflow._src import array_ops, elementwise, fills


def _sorted(op_type: str) -> Callable[..., Any]:
    def reduce(data: Any, segment_ids: Any, name: Any = None) -> Any:
        return op(op_type, name, data, segment_ids)

    return reduce


def _unsorted(op_type: str) -> Callable[..., Any]:
    def reduce(data: Any, segment_ids: Any, num_segments: Any, name: Any = None) -> Any:
        return op(op_type, name, data, segment_ids, num_segments)

    return reduce


segment_sum = _sorted("SegmentSum")
segment_mean = _sorted("SegmentMean")
segment_max = _sorted("SegmentMax")
segment_min = _sorted("SegmentMin")
segment_prod = _sorted("SegmentProd")
unsorted_segment_sum = _unsorted("UnsortedSegmentSum")
unsorted_segment_max = _unsorted("UnsortedSegmentMax")
unsorted_segment_min = _unsorted("UnsortedSegmentMin")
unsorted_segment_prod = _unsorted("UnsortedSegmentProd")


def _sums_and_sizes(data: Any, ids: Any, segments: Any) -> tuple[Any, Any]:
    """The sizes are at least 1, and broadcast against the sums."""
    data, ids, count = convert(data), convert(ids), convert(segments)
    if ids.shape.is_fully_defined():
        with scope("Shape"):
            shape = convert(ids.shape)
    else:
        shape = array_ops.shape(ids)
    sizes = unsorted_segment_sum(fills.ones(shape, data.dtype), ids, count)
    first = count[None]
    rest = fills.ones([array_ops.rank(data) - array_ops.rank(ids)], count.dtype)
    sizes = elementwise.maximum(array_ops.reshape(sizes, array_ops.concat([first, rest], 0)), 1)
    return unsorted_segment_sum(data, ids, segments), sizes


def unsorted_segment_mean(data: Any, segment_ids: Any, num_segments: Any, name: Any = None) -> Any:
    with scope(name, "UnsortedSegmentMean"):
        sums, sizes = _sums_and_sizes(data, segment_ids, num_segments)
        return sums / sizes


def unsorted_segment_sqrt_n(
    data: Any, segment_ids: Any, num_segments: Any, name: Any = None
) -> Any:
    with scope(name, "UnsortedSegmentSqrtN"):
        sums, sizes = _sums_and_sizes(data, segment_ids, num_segments)
        return sums / elementwise.sqrt(sizes)


def dynamic_partition(data: Any, partitions: Any, num_partitions: int, name: Any = None) -> Any:
    return op("DynamicPartition", name, data, partitions, num_partitions=num_partitions)
