"""The cross entropies of `tf.nn`, which take logits so that they stay stable."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert, op, scope

from tensorflow._src import array_ops, elementwise, fills
from tensorflow._src.arguments import renamed


def _require_both(labels: Any, logits: Any) -> None:
    if labels is None or logits is None:
        raise ValueError("Both `labels` and `logits` must be provided.")


def _as_rows(x: Any) -> Any:
    """A matrix that keeps the last axis."""
    rank = array_ops.rank(x)
    width = array_ops.take_slice(array_ops.shape(x), [elementwise.subtract(rank, 1)], [1])
    rows = array_ops.reshape(x, array_ops.concat([[-1], width], 0))
    if x.shape.rank and x.shape[:-1].is_fully_defined():
        rows.set_shape([x.shape[:-1].num_elements(), x.shape[-1]])
    return rows


def _move_to_end(x: Any, axis: int, rank: Any) -> Any:
    order = array_ops.concat([fills.arange(axis), fills.arange(axis + 1, rank), [axis]], 0)
    return array_ops.transpose(x, order)


def softmax_cross_entropy(
    labels: Any, logits: Any, axis: Any = None, name: Any = None, dim: Any = None
) -> Any:
    _require_both(labels, logits)
    axis = renamed("axis", axis, "dim", dim)
    axis = -1 if axis is None else axis
    with scope(name, "softmax_cross_entropy_with_logits", logits, labels) as name:
        logits, labels = convert(logits, name="logits"), convert(labels, name="labels")
        labels = elementwise.cast(labels, logits.dtype)
        static = logits.shape
        rank = array_ops.rank(logits)
        if axis != -1:
            logits, labels = _move_to_end(logits, axis, rank), _move_to_end(labels, axis, rank)
        shape = array_ops.shape(logits)
        cost = op("SoftmaxCrossEntropyWithLogits", name, _as_rows(logits), _as_rows(labels))[0]
        outer = array_ops.take_slice(shape, [0], [elementwise.subtract(rank, 1)])
        cost = array_ops.reshape(cost, outer)
        if static.rank is not None:
            dims = static.as_list()
            del dims[axis]
            cost.set_shape(dims)
        return cost


def softmax_cross_entropy_v1(
    labels: Any = None, logits: Any = None, dim: int = -1, name: Any = None, axis: Any = None
) -> Any:
    """No gradient flows into the labels."""
    _require_both(labels, logits)
    with scope(name, "softmax_cross_entropy_with_logits_sg", logits, labels) as name:
        labels = array_ops.stop_gradient(labels, "labels_stop_gradient")
    return softmax_cross_entropy(labels, logits, dim if axis is None else axis, name)


def sparse_softmax_cross_entropy(labels: Any = None, logits: Any = None, name: Any = None) -> Any:
    _require_both(labels, logits)
    with scope(name, "SparseSoftmaxCrossEntropyWithLogits", labels, logits):
        labels, logits = convert(labels), convert(logits)
        labels_shape = array_ops.shape(labels)
        if logits.shape.rank == 0 or not labels.shape.is_compatible_with(logits.shape[:-1]):
            raise ValueError(
                "`labels.shape` must equal `logits.shape` except for the last dimension. "
                f"Received: labels.shape={labels.shape} and logits.shape={logits.shape}"
            )
        if logits.shape.rank == 2:
            return op("SparseSoftmaxCrossEntropyWithLogits", name, logits, labels)[0]
        cost = _sparse_cost_of_any_rank(labels, logits, labels_shape, name)
        cost.set_shape(labels.shape)
        return cost


def _sparse_cost_of_any_rank(labels: Any, logits: Any, labels_shape: Any, name: Any) -> Any:
    from tensorflow._src import checks, graphs

    guards = []
    if not (labels.shape.is_fully_defined() and logits.shape[:-1].is_fully_defined()):
        guards.append(checks.assert_equal_v1(array_ops.shape(labels), array_ops.shape(logits)[:-1]))
    with graphs.control_dependencies(guards):
        classes = array_ops.shape(logits)[array_ops.rank(logits) - 1]
        rows, flat = array_ops.reshape(logits, [-1, classes]), array_ops.reshape(labels, [-1])
        cost = op("SparseSoftmaxCrossEntropyWithLogits", name, rows, flat)[0]
        return array_ops.reshape(cost, labels_shape)


def _matching(labels: Any, logits: Any) -> tuple[Any, Any]:
    _require_both(labels, logits)
    logits, labels = convert(logits, name="logits"), convert(labels, name="labels")
    if not labels.shape.is_compatible_with(logits.shape):
        raise ValueError(
            "`logits` and `labels` must have the same shape, "
            f"received ({logits.shape} vs {labels.shape})."
        )
    return labels, logits


def sigmoid_cross_entropy(labels: Any = None, logits: Any = None, name: Any = None) -> Any:
    """max(x, 0) - x * z + log(1 + exp(-abs(x))), with selects that give a gradient at zero."""
    with scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = _matching(labels, logits)
        zeros = fills.zeros_like(logits)
        positive = logits >= zeros
        rectified = array_ops.where_v1(positive, logits, zeros)
        minus_magnitude = array_ops.where_v1(positive, -logits, logits)
        linear = rectified - logits * labels
        return elementwise.add(linear, elementwise.log1p(elementwise.exp(minus_magnitude)), name)


def weighted_cross_entropy(
    labels: Any = None,
    logits: Any = None,
    pos_weight: Any = None,
    name: Any = None,
    targets: Any = None,
) -> Any:
    labels = renamed("labels", labels, "targets", targets)
    with scope(name, "logistic_loss", logits, labels) as name:
        labels, logits = _matching(labels, logits)
        weight = 1 + (pos_weight - 1) * labels
        linear = (1 - labels) * logits
        soft = elementwise.log1p(elementwise.exp(-elementwise.absolute(logits)))
        return elementwise.add(linear, weight * (soft + op("Relu", None, -logits)), name)
