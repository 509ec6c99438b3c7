"""Steps that carry a state from one element to the next: `scan` and `reduce`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import scope

from tensorflow._src import nest
from tensorflow._src.data import elements
from tensorflow._src.tensor_spec import TensorSpec, common_shape, dims_of


def _widen(spec: TensorSpec, tensor: Any) -> TensorSpec:
    if not isinstance(spec, TensorSpec):
        raise NotImplementedError(f"graphloop does not support a state of {spec} in a dataset")
    if spec.dtype is not tensor.dtype:
        raise TypeError(
            "The element types for the new state must match the initial state. Expected "
            f"{spec.dtype!r}, got {tensor.dtype!r}."
        )
    return TensorSpec(common_shape(dims_of(spec.shape), dims_of(tensor.shape)), spec.dtype)


def _trace_step(name: str, step: Callable[..., Any], state: Any, element_spec: Any) -> Any:
    """Traces `step`, which gives a new state and an output, until the state's shapes settle."""

    def normalized(state: Any, element: Any) -> Any:
        state, output = step(state, element)
        return elements.normalize((state, output))

    specs = elements.specs_of(state)
    while True:
        function = elements.trace(name, normalized, specs, element_spec)
        wider = nest.map_structure(_widen, specs, function.structured_outputs[0])
        if wider == specs:
            return function
        specs = wider


def _apply(kind: str, dataset: Any, state: Any, function: Any, specs: Any) -> Any:
    tensors = nest.flatten(state)
    inputs = dataset._variant, tensors, function.captured_inputs
    dtypes = [tensor.dtype for tensor in tensors]
    return function.as_attribute(kind, "f", *inputs, Tstate=dtypes, **elements.attrs(specs))


def scan(dataset: Any, initial_state: Any, step: Callable[..., Any]) -> tuple[Any, Any]:
    """The new dataset's tensor and its `element_spec`."""
    state = elements.normalize(initial_state)
    function = _trace_step("scan", step, state, dataset.element_spec)
    specs = elements.specs_of(function.structured_outputs[1])
    return _apply("ScanDataset", dataset, state, function, specs), specs


def reduce(dataset: Any, initial_state: Any, step: Callable[..., Any]) -> Any:
    with scope("initial_state"):
        state = elements.normalize(initial_state)
    function = _trace_step("reduce", lambda *pair: (step(*pair), ()), state, dataset.element_spec)
    specs = nest.map_structure(_widen, elements.specs_of(state), function.structured_outputs[0])
    return nest.pack_sequence_as(specs, _apply("ReduceDataset", dataset, state, function, specs))
