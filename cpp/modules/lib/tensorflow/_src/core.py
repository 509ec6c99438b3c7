"""What every program needs: the native types, completed with the methods that call Python."""

from __future__ import annotations

from typing import Any

import _run
import _tensorflow
from _tensorflow import Dimension as Dimension
from _tensorflow import DType as DType
from _tensorflow import EagerTensor, SymbolicTensor, VariableCore
from _tensorflow import Operation as Operation
from _tensorflow import Tensor as Tensor
from _tensorflow import TensorShape as TensorShape
from _tensorflow import as_dtype as as_dtype
from _tensorflow import default_graph as default_graph
from _tensorflow import executing_eagerly as executing_eagerly
from _tensorflow import reset_default_graph as reset_default_graph

from tensorflow._src.graph_class import Graph

VERSION = "2.19.1"
newaxis = None

boolean = as_dtype("bool")
float16 = as_dtype("float16")
float32 = as_dtype("float32")
float64 = as_dtype("float64")
int8 = as_dtype("int8")
int16 = as_dtype("int16")
int32 = as_dtype("int32")
int64 = as_dtype("int64")
uint8 = as_dtype("uint8")
uint16 = as_dtype("uint16")
uint32 = as_dtype("uint32")
uint64 = as_dtype("uint64")
string = as_dtype("string")
resource = as_dtype("resource")
variant = as_dtype("variant")

constant = _tensorflow.constant
constant_v1 = _tensorflow.constant_v1


def convert_to_tensor(
    value: Any, dtype: Any = None, dtype_hint: Any = None, name: Any = None
) -> Any:
    return _tensorflow.convert(value, dtype, name, dtype_hint)


def convert_to_tensor_v1(
    value: Any,
    dtype: Any = None,
    name: Any = None,
    preferred_dtype: Any = None,
    dtype_hint: Any = None,
) -> Any:
    return _tensorflow.convert(value, dtype, name, dtype_hint or preferred_dtype)


# The classes of compound tensors join these when they are loaded.
tensor_classes: tuple[type, ...] = Tensor, VariableCore, _tensorflow.SlicesCore


def is_tensor(x: Any) -> bool:
    return isinstance(x, tensor_classes)


def is_symbolic_tensor(tensor: Any) -> bool:
    return isinstance(tensor, SymbolicTensor)


def get_static_value(tensor: Any) -> Any:
    return _tensorflow.constant_value(tensor)


def dimension_value(dimension: Any) -> Any:
    return dimension.value if isinstance(dimension, Dimension) else dimension


def _set_v2_behavior(enabled: bool) -> None:
    _tensorflow.set_eager(enabled)
    _tensorflow.set_v2_behavior(enabled)


def disable_v2_behavior() -> None:
    _set_v2_behavior(False)


def enable_v2_behavior() -> None:
    _set_v2_behavior(True)


def disable_eager_execution() -> None:
    _tensorflow.set_eager(False)


def enable_eager_execution(config: Any = None, device_policy: Any = None) -> None:
    del config, device_policy  # There is one device.
    _tensorflow.set_eager(True)


class Reference:
    """`tensor.ref()`: a stand-in that can be a key, where tensors compare by value."""

    def __init__(self, target: Any) -> None:
        self._target = target

    def deref(self) -> Any:
        return self._target

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and self._target is other._target

    def __hash__(self) -> int:
        return id(self._target)


def _getitem(self: Any, key: Any) -> Any:
    from tensorflow._src import slicing

    return slicing.getitem(self, key)


def _rows(self: Any) -> Any:
    """A generator would raise only at the first item, and `iter(tensor)` must raise at once."""
    if isinstance(self, SymbolicTensor):
        raise _tensorflow.error_class("OperatorNotAllowedInGraphError")(
            "Iterating over a symbolic `tf.Tensor` is not allowed. Use `tf.unstack`, `tf.map_fn`, "
            "or a `for` statement within a `tf.function`."
        )
    if self.shape.rank == 0:
        raise TypeError("Cannot iterate over a scalar tensor.")
    return (self[row] for row in range(len(self)))


def _eval(self: Any, feed_dict: Any = None, session: Any = None) -> Any:
    if isinstance(self, EagerTensor):
        raise _run.mistake(
            NotImplementedError("eval is not supported when eager execution is enabled.")
        )
    return _session_for(self, session).run(self, feed_dict)


def _run_operation(self: Any, feed_dict: Any = None, session: Any = None) -> None:
    _session_for(self, session).run(self, feed_dict)


def _session_for(element: Any, session: Any) -> Any:
    if session is None:
        if not default_sessions:
            raise ValueError(
                f"Cannot evaluate '{element.name}': No default session is registered. "
                "Use `with sess.as_default()`, or pass an explicit `session=sess`."
            )
        session = default_sessions[-1]
    if session.graph is not element.graph:
        raise ValueError(
            f"Cannot use this session to evaluate '{element.name}': "
            "the tensor's graph is different from the session's graph."
        )
    return session


def _node_def(self: Any) -> Any:
    from tensorflow._src import graph_def

    return graph_def.NodeDef.of(self)


def _rank_check(word: str, sign: int) -> Any:
    def check(self: TensorShape, rank: int) -> TensorShape:
        if self.rank is not None and sign * (self.rank - rank) < 0:
            raise ValueError(f"Shape {self} must have rank at {word} {rank}")
        return self

    return check


def _itself(self: Any, memo: Any = None) -> Any:
    """The copy of what cannot change."""
    return self


def get_default_session() -> Any:
    return default_sessions[-1] if default_sessions else None


def _extend(cls: type, **members: Any) -> None:
    for name, member in members.items():
        setattr(cls, name, member)


default_sessions: list[Any] = []
# How many times a trace or a Keras layer has been called.
model_calls = [0]
# Each is called as `creator(next_creator, **arguments)`, the last one first.
variable_creators: list[Any] = []

_extend(Tensor, __getitem__=_getitem, __iter__=_rows, eval=_eval, ref=lambda self: Reference(self))
_extend(Tensor, experimental_ref=lambda self: Reference(self))
_extend(TensorShape, with_rank_at_least=_rank_check("least", 1))
_extend(TensorShape, with_rank_at_most=_rank_check("most", -1))
_extend(Operation, run=_run_operation, node_def=property(_node_def))
for _immutable in EagerTensor, DType, TensorShape, Dimension:
    _extend(_immutable, __copy__=_itself, __deepcopy__=_itself)
_tensorflow.set_graph_class(Graph)
