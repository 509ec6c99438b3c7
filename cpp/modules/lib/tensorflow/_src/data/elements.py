"""The elements of a dataset: tuples and dicts of tensors, and the functions that take them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing
from _tensorflow import convert, scope

from tensorflow._src import autograph, composite, nest, variable_creation
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.parameters import Parameters
from tensorflow._src.tensor_spec import TensorSpec
from tensorflow._src.trace_types import Signature


class _Whole:
    """Hides a list from `nest`, since in an element it is one tensor."""

    def __init__(self, items: list[Any]) -> None:
        self.items = items


def _hide_lists(value: Any) -> Any:
    if isinstance(value, list):
        return _Whole(value)
    if nest.is_nested(value):
        return nest.like(value, [_hide_lists(child) for child in nest.children(value)])
    return value


def normalize(value: Any) -> Any:
    """`value` with a tensor for each of its leaves."""
    structure = _hide_lists(value)
    with scope("normalize_element"):
        tensors = [
            convert(leaf.items if isinstance(leaf, _Whole) else leaf, None, f"component_{index}")
            for index, leaf in enumerate(nest.flatten(structure))
        ]
    return nest.pack_sequence_as(structure, tensors)


def specs_of(element: Any) -> Any:
    return nest.map_structure(TensorSpec.from_tensor, element)


def reshaped(specs: Any, change: Callable[[Any], Any]) -> Any:
    return nest.map_structure(lambda spec: TensorSpec(change(spec.shape), spec.dtype), specs)


def attrs(specs: Any) -> dict[str, Any]:
    flat = nest.flatten(specs)
    return {"output_types": [s.dtype for s in flat], "output_shapes": [s.shape for s in flat]}


def trace(name: str, function: Callable[..., Any], *specs: Any) -> ConcreteFunction:
    """Traces `function`, which takes one argument for each of `specs`."""
    signature = Signature(list(specs), [])
    traced = ConcreteFunction(f"Dataset_{name}", Parameters(None), signature, signature.shapes)
    with variable_creation.Creator(signature, False), autograph.Conversion(_tensorflow.is_tf2()):
        traced.trace(function)
    _tracing.TraceLog(trace).add(traced.graph, "first", "", "", "")
    return traced


def trace_on_element(name: str, function: Callable[..., Any], specs: Any) -> ConcreteFunction:
    """An element that is a plain tuple is spread over the function's parameters."""

    def on_element(element: Any) -> Any:
        result = function(*element) if type(element) is tuple else function(element)
        if isinstance(result, composite.Composite):
            return result
        return normalize(tuple(result) if isinstance(result, list) else result)

    own_name = getattr(function, "__name__", type(function).__name__).strip("<>")
    return trace(f"{name}_{own_name}", on_element, specs)
