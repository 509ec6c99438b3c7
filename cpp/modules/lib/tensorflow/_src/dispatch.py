"""Sends a call of a dense op to the ragged, sparse or complex tensor among its arguments."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from _tensorflow import executing_eagerly, note

from tensorflow._src import core, namespaces, nest

# The modules in which every function works on each element alone, and the others that do.
_ELEMENTWISE_MODULES = "bitwise", "elementwise", "raw_ops"
_ELEMENTWISE = (
    "as_string check_numerics clip_by_value elu gelu leaky_relu ones_like relu relu6 selu silu "
    "softplus softsign swish zeros_like"
).split()


def enlist(kind: type) -> None:
    """For each class of compound tensor, as it is loaded."""
    core.tensor_classes += (kind,)
    namespaces.start_dispatching()
    __import__("tensorflow._src.compound_feeds")


def note_approximation(what: str) -> None:
    if not executing_eagerly():
        note(f"{what} is built of other ops than in TensorFlow, so counts of nodes may differ.")


def approximate(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """For the functions of a module that sets NODES_DIFFER."""

    @functools.wraps(function)
    def noted(*args: Any, **kwargs: Any) -> Any:
        note_approximation(name)
        return function(*args, **kwargs)

    return noted


def dispatching(name: str, module: str, function: Callable[..., Any]) -> Callable[..., Any]:
    is_elementwise = module in _ELEMENTWISE_MODULES or name in _ELEMENTWISE

    @functools.wraps(function)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        for argument in *args, *kwargs.values():
            # A long list is data, which is not searched.
            for value in argument[:16] if type(argument) in (list, tuple) else (argument,):
                if hasattr(type(value), "_dispatch"):
                    if name in ("identity", "stop_gradient") and isinstance(value, nest.Compound):
                        return value._map(function)
                    return value._dispatch(name, is_elementwise, function)(*args, **kwargs)
        return function(*args, **kwargs)

    return (
        function if module == "core" and name not in ("constant", "convert_to_tensor") else dispatch
    )


def refuse(name: str, kind: str) -> Any:
    raise NotImplementedError(f"graphloop does not support `{name}` on a {kind}")
