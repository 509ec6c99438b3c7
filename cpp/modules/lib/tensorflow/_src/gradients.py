"""`tf.gradients`: adds the nodes that compute derivatives to the current graph."""

from __future__ import annotations

from typing import Any

import _tensorflow
import _tracing
from _tensorflow import Tensor, VariableCore, convert, scope

from tensorflow._src import fills


class UnconnectedGradients:
    NONE = "none"
    ZERO = "zero"


class AggregationMethod:
    """Each gives the same values, and AddN is what all of them build here."""

    ADD_N = DEFAULT = 0
    EXPERIMENTAL_TREE = 1
    EXPERIMENTAL_ACCUMULATE_N = 2


def source_tensor(source: Any) -> Tensor:
    """What a derivative is taken with respect to: for a variable, the variable and not one read."""
    return source._handle if isinstance(source, VariableCore) else convert(source)


def assemble(parts: list[Any]) -> list[Any]:
    """A tensor, slices or None for each three parts that the native code gives."""
    grads = parts[::3]
    for i, indices in enumerate(parts[1::3]):
        if indices is not None:
            from tensorflow._src.indexed_slices import IndexedSlices

            grads[i] = IndexedSlices(*parts[3 * i : 3 * i + 3])
    return grads


def fill_unconnected(grads: list[Any], sources: list[Any], unconnected: str) -> list[Any]:
    if unconnected not in (UnconnectedGradients.NONE, UnconnectedGradients.ZERO):
        raise ValueError(f"Unknown value for unconnected_gradients: {unconnected!r}")
    if unconnected == UnconnectedGradients.NONE:
        return grads
    return [fills.zeros_like(x) if grad is None else grad for grad, x in zip(grads, sources)]


def seeds(targets: list[Tensor], given: list[Any] | None) -> list[Any]:
    """The gradient that flows into each target. None stands for ones."""
    if given is None:
        return [None] * len(targets)
    if len(given) != len(targets):
        raise ValueError(f"Received {len(given)} gradients for {len(targets)} targets.")
    return [None if g is None else convert(g, y.dtype.base_dtype) for g, y in zip(given, targets)]


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, (list, tuple)) else [value]


def gradients(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    colocate_gradients_with_ops: bool = False,
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: str = UnconnectedGradients.NONE,
) -> list[Any]:
    if _tensorflow.executing_eagerly():
        raise RuntimeError(
            "tf.gradients is not supported when eager execution is enabled. Use tf.GradientTape "
            "instead."
        )
    ys, xs = _as_list(ys), _as_list(xs)
    with scope.graph_of(*ys):
        targets = [convert(y) for y in ys]
        parts = _tracing.gradients(
            targets,
            [source_tensor(x) for x in xs],
            seeds(targets, None if grad_ys is None else _as_list(grad_ys)),
            name or "gradients",
            stop=[] if stop_gradients is None else [convert(x) for x in _as_list(stop_gradients)],
            gate=gate_gradients,
        )
        return fill_unconnected(assemble(parts), xs, unconnected_gradients)


def gradients_v2(
    ys: Any,
    xs: Any,
    grad_ys: Any = None,
    name: str = "gradients",
    gate_gradients: bool = False,
    aggregation_method: Any = None,
    stop_gradients: Any = None,
    unconnected_gradients: str = UnconnectedGradients.NONE,
) -> list[Any]:
    options = gate_gradients, aggregation_method, stop_gradients, unconnected_gradients
    return gradients(ys, xs, grad_ys, name, True, *options)
