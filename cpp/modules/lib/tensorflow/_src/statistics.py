"""Counts that describe a model's outputs: the confusion matrix, and the share of zeros."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert, scope

from tensorflow._src import array_ops, checks, elementwise, fills, indexing, losses
from tensorflow._src.conds import cond
from tensorflow._src.dependencies import with_dependencies
from tensorflow._src.elementwise import cast
from tensorflow._src.reductions import reduce_max, reduce_sum


def confusion_matrix(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    weights: Any = None,
    dtype: Any = "int32",
    name: Any = None,
) -> Any:
    with scope(name, "confusion_matrix", predictions, labels, num_classes, weights):
        given = convert(labels, name="labels"), convert(predictions, name="predictions")
        labels, predictions = losses.align_ranks(*given)
        predictions, labels = cast(predictions, "int64"), cast(labels, "int64")
        labels, predictions = [
            with_dependencies([checks.assert_non_negative_v1(x)], x) for x in (labels, predictions)
        ]
        if num_classes is None:
            num_classes = elementwise.maximum(reduce_max(predictions), reduce_max(labels)) + 1
        else:
            limit = cast(num_classes, "int64")
            labels, predictions = [
                with_dependencies(
                    [checks.assert_less_v1(x, limit, message="Class out of bound")], x
                )
                for x in (labels, predictions)
            ]
        counts = None if weights is None else cast(convert(weights, name="weights"), dtype)
        shape = array_ops.stack([num_classes, num_classes])
        cells = array_ops.stack([labels, predictions], 1)
        counts = fills.ones_like_v1(predictions, dtype) if counts is None else counts
        return indexing.scatter_nd(cells, counts, cast(shape, "int64"))


def confusion_matrix_v1(
    labels: Any,
    predictions: Any,
    num_classes: Any = None,
    dtype: Any = "int32",
    name: Any = None,
    weights: Any = None,
) -> Any:
    return confusion_matrix(labels, predictions, num_classes, weights, dtype, name)


def zero_fraction(value: Any, name: Any = None) -> Any:
    def count_nonzero(dtype: str) -> Any:
        with scope("count_nonzero"):
            nonzero = elementwise.not_equal(value, fills.zeros([], value.dtype))
            return reduce_sum(cast(nonzero, dtype), name="nonzero_count")

    with scope(name, "zero_fraction", value):
        value = convert(value, name="value")
        size = array_ops.size(value, "int64")
        is_small = size <= 2**31 - 1
        nonzero = cond(
            is_small, lambda: cast(count_nonzero("int32"), "int64"), lambda: count_nonzero("int64")
        )
        with scope("counts_to_fraction"):
            fraction = cast(size - nonzero, "float32") / cast(size, "float32")
        return array_ops.identity(fraction, "fraction")
