"""The graph of a function, and how what Python returned becomes its outputs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing
from _tensorflow import Operation, Tensor, op

from tensorflow._src import composite, nest
from tensorflow._src.graph_class import Graph


class FuncGraph(Graph):
    """Nodes made within `with graph:` go here, and tensors from outside are captured."""

    def __init__(self, name: str, kind: str = "body") -> None:
        outer = None if _tensorflow.executing_eagerly() else _tensorflow.default_graph()
        super().__init__(kind, name, outer)
        self.name = name
        self.outer_graph = outer
        self.is_trace = kind == "trace"
        if outer is not None and not self.is_trace:
            self._name_scope = outer._name_scope
        # Whether XLA would compile it: `jit_compile` holds for all that a function calls.
        self.is_compiled: bool = getattr(outer, "is_compiled", False)
        self.inputs: list[Tensor] = []
        self.outputs: list[Tensor] = []
        self.structured_outputs: Any = None
        # TensorFlow marks a function's results with Identity nodes in a tf.function, at any depth.
        self._marks_results = self.is_trace or getattr(outer, "_marks_results", False)

    def __enter__(self) -> FuncGraph:
        _tensorflow.push_graph(self)
        return self

    def __exit__(self, *error: object) -> None:
        _tensorflow.pop_graph()

    def add_input(self, like: Any, shape: Any, name: str = "Placeholder") -> Any:
        """`like` is a dtype, or a tensor or variable whose type the input takes."""
        tensor = _tracing.add_parameter(like, shape, name)
        self.inputs.append(tensor)
        return tensor

    def set_outputs(self, result: Any, stand_in: Tensor | None = None) -> None:
        """An operation in `result` becomes a copy of `stand_in` that waits for it."""
        self.structured_outputs = nest.map_structure(
            lambda leaf: self._add_output(leaf, stand_in), composite.read_variables(result)
        )
        if self.outputs and self._marks_results:
            _tracing.gather_effects()

    def _add_output(self, value: Any, stand_in: Tensor | None) -> Any:
        if value is None:
            return None
        if isinstance(value, Operation) and stand_in is not None:
            with self.control_dependencies([value]):
                value = op("Identity", None, stand_in)
        try:
            tensors = composite.to_tensors(value)
        except (TypeError, ValueError):
            raise TypeError(
                "To be compatible with tf.function, Python functions must return zero or more "
                f"Tensors or None values; in compilation of {self.name}, found return value of "
                f"type {type(value).__name__}, which is not a Tensor."
            ) from None
        tensors = [
            op("Identity", None, tensor) if self._marks_results else _tracing.capture(tensor)
            for tensor in tensors
        ]
        self.outputs += tensors
        return composite.from_tensors(value, iter(tensors))

    def parts(self) -> tuple[Any, list[Tensor], list[Tensor]]:
        return self, self.inputs, self.outputs

    def __repr__(self) -> str:
        return f"FuncGraph(name={self.name}, id={id(self)})"


def uses_functions() -> bool:
    """Whether control flow in the current graph is made of functions, as it is in 2.x."""
    return _tensorflow.is_tf2() or _tensorflow.default_graph().building_function


def is_compiled() -> bool:
    """Whether the current graph is part of a function with `jit_compile`."""
    if _tensorflow.executing_eagerly():
        return False
    return getattr(_tensorflow.default_graph(), "is_compiled", False)


def function_name(scope: Any, part: str) -> str:
    return f"{scope}{part}".replace("/", "_")


def scalar_predicate(value: Any) -> Tensor:
    tensor = _tensorflow.convert(value)
    return tensor if tensor.shape.rank == 0 else op("Squeeze", None, tensor)


def in_frames(build: Callable[[], Any]) -> Any:
    """Builds 1.x control flow, and leaves the unfinished loop or branch if that raises."""
    context = _tracing.control_context()
    try:
        return build()
    finally:
        _tracing.restore_control_context(context)
