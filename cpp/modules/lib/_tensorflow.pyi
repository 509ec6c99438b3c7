"""The native half of `tensorflow`: tensors, graphs, op creation and sessions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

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
    """Indexing and iteration give a Dimension in TF1 mode, and an int or None in TF2 mode."""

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

class VariableCore:
    """What conversion and the operators need of a variable. `_src.variables` adds the rest."""

    dtype: DType
    shape: TensorShape
    def _bind(
        self, handle: Tensor, dtype: DType, shape: TensorShape, element: Any
    ) -> None:
        """`handle` is a VariableV2's output or a resource; `element` is what a read of a ref
        variable gives, and what a session fetches."""

class GraphCore:
    """The nodes of a graph. `_src.graphs.Graph` adds collections and the context managers."""

    finalized: bool
    building_function: bool
    version: int
    def finalize(self) -> None: ...
    def get_operations(self) -> list[Operation]: ...
    def _find(self, name: str) -> Operation | None: ...

class scope:
    """TensorFlow's internal `name_scope(name, default_name, values)`: enters the graph of the
    symbolic tensors among `values`, and a unique name scope in it. It yields a token that names a
    node after the scope itself, and whose `str()` is "outer/name/". Eagerly it does nothing."""

    def __init__(
        self, name: Any, default_name: str | None = None, *values: Any
    ) -> None: ...
    def __enter__(self) -> Any: ...
    def __exit__(self, *error: object) -> None: ...

def op(type: str, name: Any, /, *inputs: Any, **attrs: Any) -> Any:
    """Makes a node in the current graph, or runs the op eagerly, as `tf.raw_ops` does.

    `inputs` follow the op's signature, with a list for a list. What is not yet a tensor becomes a
    constant named after its argument, of the type that the other inputs call for. An attribute
    that is None keeps its default. The result is a tensor; a list, when the op has several
    outputs or a list of them; or the Operation (eagerly, None) when it has none."""

def convert(value: Any, dtype: Any = None, name: Any = None, hint: Any = None) -> Any:
    """`tf.convert_to_tensor`."""

def constant(
    value: Any, dtype: Any = None, shape: Any = None, name: Any = "Const"
) -> Any: ...
def constant_value(value: Any) -> Any:
    """The NumPy value of a tensor that is known while the graph is built, else None."""

def as_dtype(value: Any) -> DType: ...
def executing_eagerly() -> bool: ...
def is_tf2() -> bool: ...
def default_graph() -> Any: ...
def push_graph(graph: GraphCore | None) -> None:
    """Makes `graph` the current one until `pop_graph`. None means eager execution."""

def pop_graph() -> None: ...
