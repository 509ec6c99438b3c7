"""Penalties on the size of weights, and the collection that `get_variable` gathers them in."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, op, scope

from tensorflow._src import elementwise, graphs, reductions
from tensorflow._src.core import is_tensor


def attach(regularizer: Callable[[Any], Any], variable: Any, name: str) -> None:
    """TensorFlow tries the regularizer, applies it for the collection, and applies it once more
    whenever the penalty is summed, which `add_n` does through `_afresh`."""

    def apply() -> Any:
        with graphs.colocate_with(variable), graphs.name_scope(name + "/Regularizer/"):
            return convert(regularizer(variable))

    if regularizer(variable) is not None:
        penalty = apply()
        penalty._afresh = apply
        graphs.add_to_collection(graphs.GraphKeys.REGULARIZATION_LOSSES, penalty)


def _scaled(scale: Any, name: str, measure: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def penalty(weights: Any) -> Any:
        if not is_tensor(scale) and scale == 0:
            return None
        with scope(name, None, weights) as own_name:
            factor = convert(scale, weights.dtype.base_dtype, "scale")
            return elementwise.multiply(factor, measure(weights), own_name)

    return penalty


def l1_regularizer(scale: Any, scope: str | None = None) -> Callable[[Any], Any]:
    return _scaled(
        scale, scope or "l1_regularizer", lambda w: reductions.reduce_sum(elementwise.absolute(w))
    )


def l2_regularizer(scale: Any, scope: str | None = None) -> Callable[[Any], Any]:
    return _scaled(scale, scope or "l2_regularizer", lambda w: op("L2Loss", None, w))
