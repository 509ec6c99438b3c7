"""The `tf.metrics` of 1.x: running means, kept in local variables."""

from __future__ import annotations

from typing import Any

from tensorflow._src import array_ops, elementwise, fills, graphs, losses, state_ops
from tensorflow._src.elementwise import cast
from tensorflow._src.graphs import GraphKeys
from tensorflow._src.reductions import reduce_sum
from tensorflow._src.variable_scope import variable_scope
from tensorflow._src.variables import VariableV1


def _accumulator(name: str) -> Any:
    keys = [GraphKeys.LOCAL_VARIABLES, GraphKeys.METRIC_VARIABLES]
    return VariableV1(lambda: fills.zeros([]), trainable=False, collections=keys, name=name)


def _ratio(total: Any, count: Any, name: str, collections: Any) -> Any:
    ratio = elementwise.divide_no_nan(total, elementwise.maximum(count, 0), name)
    graphs.add_to_collections(collections or (), ratio)
    return ratio


def mean(
    values: Any,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: Any = None,
) -> tuple[Any, Any]:
    """Returns the mean so far, and the op that takes `values` into it."""
    with variable_scope(name, "mean", [values, weights]):
        values = cast(values, "float32")
        total, count = _accumulator("total"), _accumulator("count")
        if weights is None:
            added = cast(array_ops.size(values), "float32")
        else:
            weights = losses.broadcast_weights(cast(weights, "float32"), values)
            values, added = elementwise.multiply(values, weights), reduce_sum(weights)
        new_total = state_ops.assign_add(total, reduce_sum(values))
        with graphs.control_dependencies([values]):
            new_count = state_ops.assign_add(count, added)
        return (
            _ratio(total, count, "value", metrics_collections),
            _ratio(new_total, new_count, "update_op", updates_collections),
        )


def _aligned(labels: Any, predictions: Any) -> tuple[Any, Any]:
    labels, predictions = losses.align_ranks(labels, predictions)
    predictions.shape.assert_is_compatible_with(labels.shape)
    return labels, predictions


def accuracy(labels: Any, predictions: Any, *args: Any, name: Any = None, **kwargs: Any) -> Any:
    labels, predictions = _aligned(labels, predictions)
    correct = cast(elementwise.equal(cast(predictions, labels.dtype), labels), "float32")
    return _named_mean(name or "accuracy", correct, *args, **kwargs)


def mean_absolute_error(
    labels: Any, predictions: Any, *args: Any, name: Any = None, **kwargs: Any
) -> Any:
    labels, predictions = _aligned(labels, predictions)
    errors = elementwise.absolute(predictions - labels)
    return _named_mean(name or "mean_absolute_error", errors, *args, **kwargs)


def mean_squared_error(
    labels: Any, predictions: Any, *args: Any, name: Any = None, **kwargs: Any
) -> Any:
    errors = elementwise.squared_difference(*_aligned(labels, predictions))
    return _named_mean(name or "mean_squared_error", errors, *args, **kwargs)


def _named_mean(name: str, values: Any, *args: Any, **kwargs: Any) -> Any:
    return mean(values, *args, **{**kwargs, "name": name})
