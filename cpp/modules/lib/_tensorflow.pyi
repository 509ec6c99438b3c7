"""The native half of `tensorflow`: tensors, graphs, op creation and sessions."""

from collections.abc import Iterator
from typing import Any

class DType:
    """One object for each type, so `is` compares them. `==` also takes names and NumPy's types."""

    name: str
    base_dtype: DType
    size: int
    is_ref: bool
    is_floating: bool
    is_integer: bool
    is_bool: bool
    def __getattr__(self, name: str) -> Any: ...

class Dimension:
    value: int | None
    def __init__(self, value: Any) -> None: ...
    def __index__(self) -> int: ...

class TensorShape:
    """Indexing and iteration give a Dimension, or with 2.x's behaviour an int or None."""

    rank: int | None
    def __init__(self, dims: Any) -> None: ...
    def as_list(self) -> list[Any]: ...
    def is_fully_defined(self) -> bool: ...
    def is_compatible_with(self, other: Any) -> bool: ...
    def assert_is_compatible_with(self, other: Any) -> None: ...
    def merge_with(self, other: Any) -> TensorShape: ...
    def concatenate(self, other: Any) -> TensorShape: ...
    def num_elements(self) -> int | None: ...
    def __getitem__(self, key: int | slice) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...
    def __len__(self) -> int: ...
    def __getattr__(self, name: str) -> Any: ...

class Tensor:
    """An output of a node (SymbolicTensor) or a value (EagerTensor). Operators are native."""

    dtype: DType
    shape: TensorShape
    name: str
    op: Operation
    graph: Any
    value_index: int
    def numpy(self) -> Any: ...
    def set_shape(self, shape: Any) -> None: ...
    def __getattr__(self, name: str) -> Any: ...

class SymbolicTensor(Tensor): ...
class EagerTensor(Tensor): ...

class Operation:
    name: str
    type: str
    device: str
    graph: Any
    inputs: tuple[Tensor, ...]
    control_inputs: list[Operation]
    outputs: list[Tensor]
    _id: int
    def get_attr(self, name: str) -> Any: ...
    def __getattr__(self, name: str) -> Any: ...

class SlicesCore:
    """What conversion and sessions need of slices. `_src.indexed_slices` adds the rest."""

    values: Any
    indices: Any
    dense_shape: Any
    def __init__(self, values: Any, indices: Any, dense_shape: Any = None) -> None: ...
    def __getattr__(self, name: str) -> Any: ...

class VariableCore:
    """What conversion and the operators need of a variable. `_src.variables` adds the rest."""

    dtype: DType
    shape: TensorShape
    _handle: Any
    def _bind(self, handle: Any, dtype: Any, shape: Any, element: Any, after: Any = None) -> None:
        """`handle` is a VariableV2's output or a resource. `element` is the read that was made
        with the variable, if any. Each later read follows the operation `after`."""

class GraphCore:
    """The nodes of a graph. `_src.graph_class` adds collections and the `with` blocks."""

    finalized: bool
    building_function: bool
    version: int
    _collections: dict[Any, list[Any]]
    _name_scope: str
    _device: str
    _colocation: list[str]
    def __init__(self, kind: str = "graph", name: str = "graph", outer: Any = None) -> None:
        """`kind` may also be "trace" or "body": a function's graph, which captures from `outer`."""

    def finalize(self) -> None: ...
    def get_operations(self) -> list[Operation]: ...
    def unique_name(self, name: str, mark_as_used: bool = True) -> str: ...
    def _binary(self) -> bytes: ...
    def _element(self, value: Any) -> Any: ...
    def _push_controls(self, controls: list[Any] | None) -> None: ...
    def _pop_controls(self) -> None: ...
    def _check_not_finalized(self) -> None: ...

class SessionCore:
    graph: Any
    _closed: bool
    def _open(self, graph: GraphCore) -> None: ...
    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any: ...
    def close(self) -> None: ...

class scope:
    """TensorFlow's internal `name_scope(name, default_name, values)`: enters the graph of the
    symbolic tensors among `values`, and a unique name scope in it. It yields a token that names a
    node after the scope itself, and whose `str()` is "outer/name/". Eagerly it does nothing."""

    def __init__(self, name: Any, default_name: str | None = None, *values: Any) -> None: ...
    def __enter__(self) -> Any: ...
    def __exit__(self, *error: object) -> None: ...
    @staticmethod
    def graph_of(*values: Any) -> scope:
        """Enters the graph, and no name scope."""

def op(type: str, name: Any, /, *inputs: Any, **attrs: Any) -> Any:
    """Makes a node in the current graph, or runs the op eagerly, as `tf.raw_ops` does.

    `inputs` follow the op's signature, with a list for a list. What is not yet a tensor becomes a
    constant named after its argument, of the type that the other inputs call for. An attribute
    that is None keeps its default. The result is a tensor; a list, when the op has several
    outputs or a list of them; or the Operation (eagerly, None) when it has none."""

def flat_op(type: str, name: Any, /, *inputs: Tensor, **attrs: Any) -> Any:
    """The same, with the inputs as a NodeDef has them: all tensors, and in no lists."""

def op_inputs(type: str) -> list[str]: ...
def op_outputs(type: str) -> list[str]: ...
def op_exports() -> list[tuple[str, str, str]]:
    """The rows of `tensorflow._exports` that come from the op table."""

def convert(value: Any, dtype: Any = None, name: Any = None, hint: Any = None) -> Any:
    """`tf.convert_to_tensor`."""

def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = "Const") -> Any: ...
def constant_v1(
    value: Any,
    dtype: Any = None,
    shape: Any = None,
    name: Any = "Const",
    verify_shape: bool = False,
) -> Any: ...
def constant_value(value: Any) -> Any:
    """The NumPy value of a tensor that is known while the graph is built, else None."""

def variable_handle(name: str, dtype: Any, shape: Any, trainable: bool) -> EagerTensor: ...
def as_dtype(value: Any) -> DType: ...
def is_tf2() -> bool:
    """Whether 2.x's behaviour is on, which says nothing of eager execution."""

def set_v2_behavior(enabled: bool) -> None: ...
def has_v1_api() -> bool: ...
def is_graph_program() -> bool: ...
def use_v1_api() -> None: ...
def plain_symbols() -> list[str]:
    """Of `ModeChoice`, in modules/mode.h."""

def note_description() -> None:
    """The program has made text of a graph's variable."""

def executing_eagerly() -> bool: ...
def set_eager(eager: bool) -> None: ...
def default_graph() -> Any: ...
def outermost_graph() -> Any:
    """The current graph outside every function being traced; None for eager execution."""

def push_graph(graph: GraphCore | None) -> None:
    """Makes `graph` the current one until `pop_graph`. None means eager execution."""

def pop_graph() -> None: ...
def reset_default_graph() -> None: ...
def set_graph_class(cls: type) -> None: ...
def restart_seeded_ops() -> None: ...
def error_class(name: str) -> Any: ...
def nearest_name(name: str, candidates: list[str]) -> str: ...
def note(text: str) -> None:
    """Adds a remark to the report."""
