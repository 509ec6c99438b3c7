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
from tensorflow._src.tensor_spec import TensorSpec, has_own_spec, type_spec_from_value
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
    """`value` with a tensor for each of its leaves, unless that has a spec of its own."""

    def tensor(index: int, leaf: Any) -> Any:
        if has_own_spec(leaf):
            return leaf
        return convert(leaf.items if isinstance(leaf, _Whole) else leaf, None, f"component_{index}")

    structure = _hide_lists(value)
    with scope("normalize_element"):
        tensors = [tensor(*each) for each in enumerate(nest.flatten(structure))]
    return nest.pack_sequence_as(structure, tensors)


def specs_of(element: Any) -> Any:
    return nest.map_structure(type_spec_from_value, element)


def reshaped(specs: Any, change: Callable[[Any], Any]) -> Any:
    return nest.map_structure(lambda spec: spec._with_shape(change(spec.shape)), specs)


def is_dense(specs: Any) -> bool:
    return all(isinstance(spec, TensorSpec) for spec in nest.flatten(specs))


def attrs(specs: Any) -> dict[str, Any]:
    flat = [part for spec in nest.flatten(specs) for part in spec._parts()]
    return {"output_types": [s.dtype for s in flat], "output_shapes": [s.shape for s in flat]}


def to_tensors(element: Any) -> list[Any]:
    return [part for leaf in nest.flatten(element) for part in composite.components(leaf)]


def from_tensors(specs: Any, tensors: Any) -> Any:
    remaining = iter(tensors)
    return nest.map_structure(lambda spec: spec._rebuild(remaining), specs)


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
        return normalize(tuple(result) if isinstance(result, list) else result)

    own_name = getattr(function, "__name__", type(function).__name__).strip("<>")
    return trace(f"{name}_{own_name}", on_element, specs)
