"""The native half of control flow, `tf.function`, AutoGraph and gradients.

What builds nodes does so in the current graph.
"""

from collections.abc import Sequence
from typing import Any

from _tensorflow import DType, GraphCore, Operation, Tensor, TensorShape

# A function's graph, its inputs and its outputs.
Parts = tuple[GraphCore, list[Tensor], list[Tensor]]

# 1.x control flow: see graph/control_flow.h.

def control_context() -> int: ...
def restore_control_context(context: int) -> None: ...
def begin_loop(
    initial: list[Tensor], invariants: list[TensorShape], parallel_iterations: int, back_prop: bool
) -> list[Tensor]: ...
def begin_loop_body(predicate: Tensor) -> list[Tensor]: ...
def end_loop(next: list[Tensor]) -> list[Tensor]: ...
def begin_cond(predicate: Tensor) -> None: ...
def branch_result(result: Tensor | Operation) -> Tensor: ...
def begin_else() -> None: ...
def end_cond(if_true: list[Tensor], if_false: list[Tensor]) -> list[Tensor]: ...

# Functions and 2.x control flow: see graph/function.h.

def add_parameter(like: Any, shape: Any, name: str) -> Tensor:
    """`like` is a dtype or a tensor; or a variable, and then `shape` is that of its value."""

def capture(tensor: Tensor) -> Tensor: ...
def captures(graph: GraphCore) -> list[tuple[Tensor, Tensor]]:
    """Each tensor from outside that the graph uses, and its Placeholder there."""

def gather_effects() -> None:
    """Adds the NoOp with which TensorFlow ends a function that has effects."""

def add_while(
    initial: list[Tensor], cond: Parts, body: Parts, name: Any, parallel_iterations: int
) -> list[Tensor]: ...
def add_if(predicate: Tensor, if_true: Parts, if_false: Parts, name: Any) -> list[Tensor]: ...
def lift(tensor: Tensor, placeholders: list[Tensor], values: list[Tensor]) -> list[Tensor]:
    """Computes a function's tensor outside it. Raises LookupError if a value is missing."""

def repeat(operation: Operation, inputs: list[Tensor], name: Any = ...) -> list[Tensor]:
    """The outputs of another op like this one, with these inputs."""

def is_elementwise(operation: Operation) -> bool: ...
def call_key(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[bytes | None, list[Tensor]]:
    """A key for an eager call, and its tensors in order. None if its arguments are unusual."""

class Function:
    name: str
    def __init__(self, graph: GraphCore, inputs: list[Tensor], outputs: list[Tensor]) -> None: ...
    def call(self, arguments: list[Tensor]) -> list[Tensor]:
        """Runs it, or adds a call to the current graph."""

    def apply(self, op_type: str, attribute: str, /, *inputs: Any, **attrs: Any) -> Any:
        """Like `_tensorflow.op`, with this function as one more attribute."""

class TraceLog:
    """Reports the traces of one tf.function.

    If the function is the engine's own, the outermost of them go in the report's `library`.
    """

    definition: tuple[int, int]
    def __init__(self, python_function: Any) -> None: ...
    def add(self, graph: GraphCore, kind: str, argument: str, before: str, after: str) -> None: ...

# What a library repeats, for the rules.

def note_concatenation(length: int) -> None: ...

class Unroller:
    """Made along with a recurrent layer, to tell of each time that it copies its cell."""

    def begin(self) -> None: ...
    def end(self, steps: int) -> None: ...

# AutoGraph: see python/vm/host.h.

def install_autograph(handler: Any, composite_class: type) -> None: ...
def set_converting(converting: bool) -> bool:
    """Returns what it was before."""

# Gradients.

def gradients(
    ys: list[Tensor],
    xs: list[Tensor],
    seeds: list[Tensor | None],
    name: str,
    stop: Sequence[Tensor] = (),
    gate: bool = False,
    recorded: Sequence[int] | None = None,
) -> list[Any]:
    """The values, indices and dense shape of each gradient in turn, any of which may be None.
    `recorded` holds the graph's size at each start and stop of a tape."""

def describe_handle(handle: Tensor) -> tuple[DType, TensorShape, str, bool] | None:
    """For the handle of an eager variable: its dtype, shape, name, and whether it is trainable."""

def is_taping() -> bool: ...
def record_python_call(token: str, inputs: list[Tensor], outputs: list[Tensor]) -> None:
    """Shows the open tapes an EagerPyFunc that gave these new tensors."""

class EagerTape:
    def __init__(self, watches_variables: bool) -> None: ...
    def start(self) -> None: ...
    def stop(self) -> None: ...
    def watch(self, tensor: Tensor) -> None: ...
    def watched_handles(self) -> list[Tensor]: ...
    def gradient(
        self, targets: list[Tensor], sources: list[Tensor], seeds: list[Tensor | None]
    ) -> list[Any]: ...
