"""The `tf.losses` of 1.x: weighted, reduced to a scalar, and added to a collection."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import constant, constant_value, convert, executing_eagerly, op

from tensorflow._src import array_ops, cross_entropy, elementwise, fills, graphs
from tensorflow._src.arguments import renamed
from tensorflow._src.dependencies import no_op
from tensorflow._src.elementwise import cast, multiply, subtract
from tensorflow._src.graphs import GraphKeys
from tensorflow._src.reductions import add_n, reduce_sum

# The functions here have an argument called `scope`.
name_scope = _tensorflow.scope


class Reduction:
    NONE = "none"
    SUM = "weighted_sum"
    MEAN = "weighted_mean"
    SUM_OVER_BATCH_SIZE = "weighted_sum_over_batch_size"
    SUM_BY_NONZERO_WEIGHTS = SUM_OVER_NONZERO_WEIGHTS = "weighted_sum_by_nonzero_weights"


_BY_WEIGHTS = Reduction.SUM_BY_NONZERO_WEIGHTS


def _check_broadcastable(weights: Any, values: Any) -> Any:
    """Weights are a scalar, or have the rank of the values. The op that uses them checks sizes."""
    with name_scope(None, "assert_broadcastable", weights, values):
        ranks = []
        for label, value in (("weights", weights), ("values", values)):
            with name_scope(None, label, value) as name:
                tensor = convert(value, name=name)
                array_ops.shape(tensor, name="shape")
                ranks.append(constant_value(array_ops.rank(tensor, "rank")))
        if None not in ranks and ranks[0] not in (0, ranks[1]):
            raise ValueError(
                f"weights can not be broadcast to values. values.rank={ranks[1]}. "
                f"weights.rank={ranks[0]}."
            )
        return no_op(
            "static_scalar_check_success" if ranks[0] == 0 else "static_dims_check_success"
        )


def broadcast_weights(weights: Any, values: Any) -> Any:
    with name_scope(None, "broadcast_weights", weights, values) as name:
        values = convert(values, name="values")
        weights = convert(weights, values.dtype.base_dtype, "weights")
        if values.shape.is_fully_defined() and weights.shape == values.shape:
            return weights
        with graphs.control_dependencies([_check_broadcastable(weights, values)]):
            return multiply(weights, fills.ones_like_v1(values), name)


def _divisor(losses: Any, weights: Any, reduction: str) -> Any:
    if reduction == Reduction.MEAN:
        return reduce_sum(fills.ones_like_v1(losses) * weights)
    if reduction == Reduction.SUM_OVER_BATCH_SIZE:
        with name_scope(None, "num_elements", losses) as name:
            return cast(array_ops.size(losses, name=name), losses.dtype)
    if reduction != _BY_WEIGHTS:
        raise ValueError(f"Invalid Reduction Key {reduction}.")
    with name_scope(None, "num_present", losses, weights) as name:
        absent = elementwise.equal(weights, 0.0)
        present = array_ops.where_v1(absent, fills.zeros_like(weights), fills.ones_like_v1(weights))
        return reduce_sum(broadcast_weights(present, losses), name=name)


def compute_weighted_loss(
    losses: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = _BY_WEIGHTS,
) -> Any:
    with (
        name_scope(scope, "weighted_loss", losses, weights),
        graphs.control_dependencies([_check_broadcastable(weights, losses)]),
    ):
        given = convert(losses)
        losses, weights = cast(given, "float32"), cast(weights, "float32")
        loss = multiply(losses, weights)
        if reduction != Reduction.NONE:
            loss = reduce_sum(loss)
        if reduction not in (Reduction.NONE, Reduction.SUM):
            divisor = _divisor(losses, weights, reduction)
            loss = elementwise.divide_no_nan(reduce_sum(loss), divisor, "value")
        loss = cast(loss, given.dtype)
        add_loss(loss, loss_collection)
        return loss


def _floats(predictions: Any, labels: Any) -> tuple[Any, Any]:
    predictions, labels = cast(predictions, "float32"), cast(labels, "float32")
    predictions.shape.assert_is_compatible_with(labels.shape)
    return predictions, labels


def _elementwise_loss(default_name: str, measure: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def loss(
        labels: Any,
        predictions: Any,
        weights: Any = 1.0,
        scope: Any = None,
        loss_collection: Any = GraphKeys.LOSSES,
        reduction: str = _BY_WEIGHTS,
    ) -> Any:
        with name_scope(scope, default_name, predictions, labels, weights) as scope:
            losses = measure(*_floats(predictions, labels))
            return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)

    return loss


mean_squared_error = _elementwise_loss("mean_squared_error", elementwise.squared_difference)
absolute_difference = _elementwise_loss(
    "absolute_difference", lambda x, y: elementwise.absolute(subtract(x, y))
)


def huber_loss(
    labels: Any, predictions: Any, weights: Any = 1.0, delta: Any = 1.0, *args: Any, **kwargs: Any
) -> Any:
    def measure(predictions: Any, labels: Any) -> Any:
        error = elementwise.absolute(subtract(predictions, labels))
        near = elementwise.minimum(error, delta)
        far = subtract(error, near)
        half = convert(0.5, near.dtype)
        return elementwise.add(multiply(half, multiply(near, near)), multiply(delta, far))

    return _elementwise_loss("huber_loss", measure)(labels, predictions, weights, *args, **kwargs)


def log_loss(
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    epsilon: Any = 1e-7,
    *args: Any,
    **kwargs: Any,
) -> Any:
    def measure(predictions: Any, labels: Any) -> Any:
        of_ones = -multiply(labels, elementwise.log(predictions + epsilon))
        return of_ones - multiply(1 - labels, elementwise.log(1 - predictions + epsilon))

    return _elementwise_loss("log_loss", measure)(labels, predictions, weights, *args, **kwargs)


def hinge_loss(labels: Any, logits: Any, *args: Any, **kwargs: Any) -> Any:
    def measure(logits: Any, labels: Any) -> Any:
        ones = fills.ones_like_v1(labels)
        signs = subtract(2 * labels, ones)
        return op("Relu", None, subtract(ones, multiply(signs, logits)))

    return _elementwise_loss("hinge_loss", measure)(labels, logits, *args, **kwargs)


def cosine_distance(
    labels: Any, predictions: Any, axis: Any = None, *args: Any, dim: Any = None, **kwargs: Any
) -> Any:
    axis = renamed("axis", axis, "dim", dim)
    if axis is None:
        raise ValueError("You must specify argument `axis`.")

    def measure(predictions: Any, labels: Any) -> Any:
        return 1 - reduce_sum(multiply(predictions, labels), (axis,), keepdims=True)

    return _elementwise_loss("cosine_distance_loss", measure)(labels, predictions, *args, **kwargs)


def _logits_and_labels(logits: Any, labels: Any) -> tuple[Any, Any]:
    logits = convert(logits)
    labels = cast(labels, logits.dtype)
    logits.shape.assert_is_compatible_with(labels.shape)
    return logits, labels


def softmax_cross_entropy(
    onehot_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = _BY_WEIGHTS,
) -> Any:
    with name_scope(scope, "softmax_cross_entropy_loss", logits, onehot_labels, weights) as scope:
        logits, labels = _logits_and_labels(logits, onehot_labels)
        if label_smoothing > 0:
            share = label_smoothing / cast(array_ops.shape(labels)[-1], logits.dtype)
            labels = labels * (1.0 - label_smoothing) + share
        labels = array_ops.stop_gradient(labels, "labels_stop_gradient")
        losses = cross_entropy.softmax_cross_entropy(labels, logits, name="xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def sigmoid_cross_entropy(
    multi_class_labels: Any,
    logits: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = _BY_WEIGHTS,
) -> Any:
    with name_scope(scope, "sigmoid_cross_entropy_loss", logits, multi_class_labels) as scope:
        logits, labels = _logits_and_labels(logits, multi_class_labels)
        if label_smoothing > 0:
            labels = labels * (1 - label_smoothing) + 0.5 * label_smoothing
        losses = cross_entropy.sigmoid_cross_entropy(labels, logits, "xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def align_ranks(labels: Any, predictions: Any, expected_difference: int = 0) -> tuple[Any, Any]:
    """Drops a last axis of size 1 from whichever has one axis too many."""
    with name_scope(None, "remove_squeezable_dimensions", labels, predictions):
        predictions, labels = convert(predictions), convert(labels)
        if predictions.shape.rank is None or labels.shape.rank is None:
            return labels, predictions
        surplus = predictions.shape.rank - labels.shape.rank - expected_difference
        if surplus == 1 and predictions.shape.as_list()[-1] in (1, None):
            return labels, array_ops.squeeze(predictions, [-1])
        if surplus == -1 and labels.shape.as_list()[-1] in (1, None):
            return array_ops.squeeze(labels, [-1]), predictions
        return labels, predictions


def sparse_softmax_cross_entropy(
    labels: Any,
    logits: Any,
    weights: Any = 1.0,
    scope: Any = None,
    loss_collection: Any = GraphKeys.LOSSES,
    reduction: str = _BY_WEIGHTS,
) -> Any:
    with name_scope(scope, "sparse_softmax_cross_entropy_loss", logits, labels, weights) as scope:
        labels, logits = align_ranks(labels, logits, 1)
        weights = convert(weights)
        if labels.shape.rank is not None and weights.shape.rank == labels.shape.rank + 1:
            weights = array_ops.squeeze(weights, [-1])
        losses = cross_entropy.sparse_softmax_cross_entropy(labels, logits, "xentropy")
        return compute_weighted_loss(losses, weights, scope, loss_collection, reduction)


def add_loss(loss: Any, loss_collection: Any = GraphKeys.LOSSES) -> None:
    if loss_collection and not executing_eagerly():
        graphs.add_to_collection(loss_collection, loss)


def get_losses(scope: Any = None, loss_collection: Any = GraphKeys.LOSSES) -> list[Any]:
    return graphs.get_collection(loss_collection, scope)


def get_regularization_losses(scope: Any = None) -> list[Any]:
    return graphs.get_collection(GraphKeys.REGULARIZATION_LOSSES, scope)


def get_regularization_loss(scope: Any = None, name: Any = "total_regularization_loss") -> Any:
    losses = get_regularization_losses(scope)
    return add_n(losses, name) if losses else constant(0.0)


def get_total_loss(
    add_regularization_losses: bool = True, name: Any = "total_loss", scope: Any = None
) -> Any:
    penalties = get_regularization_losses(scope) if add_regularization_losses else []
    return add_n(get_losses(scope) + penalties, name)
