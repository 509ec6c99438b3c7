"""The 2.x variable: a handle to a resource, which ops read and change, in a graph or eagerly."""

from __future__ import annotations

from typing import Any

import _run
import _tracing
from _tensorflow import (
    EagerTensor,
    SymbolicTensor,
    TensorShape,
    VariableCore,
    convert,
    executing_eagerly,
    op,
    scope,
    variable_handle,
)

from tensorflow._src import graphs, variables


class ResourceVariable(variables.VariableV1):
    @classmethod
    def from_handle(cls, handle: Any, dtype: Any, shape: Any, name: str, trainable: bool) -> Any:
        """A variable that stands for an existing resource."""
        variable = VariableCore.__new__(cls)
        variable.name = name
        variable.trainable = trainable
        variable._bind(handle, dtype, shape, None)
        return variable

    @classmethod
    def owner_of(cls, handle: Any, *described: Any) -> Any:
        """The variable that was made with an eager handle, or one like it if that is gone."""
        owner = _run.weak_target(handle._owner) if hasattr(handle, "_owner") else None
        return cls.from_handle(handle, *described) if owner is None else owner

    def _create(
        self, initial: Any, validate_shape: bool, name: Any, dtype: Any, shape: Any
    ) -> None:
        del validate_shape  # Assignments are checked against `shape`.
        if isinstance(initial, SymbolicTensor) and _is_scratch(initial.graph):
            initial = _tracing.lift(initial, [], [])[0]
        if isinstance(initial, SymbolicTensor) and initial.graph.building_function:
            raise ValueError(
                f"Argument `initial_value` ({initial}) could not be lifted out of a `tf.function`. "
                "Create variables outside it, or pass a callable."
            )
        with graphs.name_scope(name, "Variable", [initial]) as path:
            self.name = path.removesuffix("/") + ":0"
            if executing_eagerly():
                value = convert(initial() if callable(initial) else initial, dtype)
                self._create_eagerly(value, _declared_shape(value, shape))
            else:
                self._create_nodes(path, initial, dtype, shape)

    def _create_eagerly(self, value: Any, shape: TensorShape) -> None:
        handle = variable_handle(self.name, value.dtype, shape, self.trainable)

        handle._owner = _run.weak_key(self)  # type: ignore[attr-defined]
        op("AssignVariableOp", None, handle, value)
        self._bind(handle, value.dtype, shape, None)

    def _create_nodes(self, path: str, initial: Any, dtype: Any, shape: Any) -> None:
        with variables.beside(path):
            with scope("Initializer"), graphs.device(None):
                value = convert(initial() if callable(initial) else initial, dtype, "initial_value")
            dtype, shape = value.dtype.base_dtype, _declared_shape(value, shape)
            names = {"shared_name": path.removesuffix("/"), "debug_name": path}
            handle = op("VarHandleOp", path, dtype=dtype, shape=shape, **names)
        with scope("IsInitialized"):
            op("VarIsInitializedOp", None, handle)
        with scope("Assign") as name:
            safe_value = variables.safe_initial_value(path, value)
            self.initializer = op("AssignVariableOp", name, handle, safe_value)
        with scope("Read"):
            self._bind(handle, dtype, shape, op("ReadVariableOp", None, handle, dtype=dtype))
        self.initial_value = value

    @property
    def handle(self) -> Any:
        return self._handle

    def is_initialized(self, name: Any = None) -> Any:
        return op("VarIsInitializedOp", name, self._handle)

    def read_value(self) -> Any:
        with scope("Read"):
            value = convert(self)
        return value if executing_eagerly() else op("Identity", None, value)

    def sparse_read(self, indices: Any, name: Any = None) -> Any:
        return op("ResourceGather", name or "Gather", self._handle, indices, dtype=self.dtype)

    def numpy(self) -> Any:
        if not executing_eagerly():
            raise _run.mistake(
                NotImplementedError("numpy() is only available when eager execution is enabled.")
            )
        return convert(self).numpy()

    def assign(
        self, value: Any, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        del use_locking
        with scope.graph_of(self._handle):
            value = convert(value, self.dtype)
            if not self.shape.is_compatible_with(value.shape):
                raise ValueError(
                    f"Cannot assign value to variable '{self.name}': Shape mismatch. The variable "
                    f"shape {self.shape}, and the assigned value shape {value.shape} are "
                    "incompatible."
                )
            checked = self.shape.is_fully_defined()
            change = op("AssignVariableOp", name, self._handle, value, validate_shape=checked)
            return self._after(change) if read_value else change

    def assign_add(
        self, delta: Any, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        del use_locking
        return self._update("AssignAddVariableOp", name, [], delta, read_value)

    def assign_sub(
        self, delta: Any, use_locking: Any = None, name: Any = None, read_value: bool = True
    ) -> Any:
        del use_locking
        return self._update("AssignSubVariableOp", name, [], delta, read_value)

    def scatter_nd_update(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return self._update("ResourceScatterNdUpdate", name, [indices], updates)

    def scatter_nd_add(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return self._update("ResourceScatterNdAdd", name, [indices], updates)

    def scatter_nd_sub(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return self._update("ResourceScatterNdSub", name, [indices], updates)

    def _assign_slice(self, bounds: list[Any], value: Any, name: Any, masks: dict[str, int]) -> Any:
        return self._update("ResourceStridedSliceAssign", name, bounds, value, True, **masks)

    def _update(
        self, op_type: str, name: Any, where: Any, value: Any, read: bool = True, **attrs: Any
    ) -> Any:
        with scope.graph_of(self._handle):
            change = op(op_type, name, self._handle, *where, convert(value, self.dtype), **attrs)
            return self._after(change) if read else change

    def _after(self, change: Any) -> Any:
        """What an assignment returns: the variable, as read once `change` has run."""
        unread = _UnreadVariable.from_handle(
            self._handle, self.dtype, self.shape, "UnreadVariable", self.trainable
        )
        unread._parent_op = change
        if change is not None and not change.graph.building_function:
            unread.name = change.name
            unread._bind(self._handle, self.dtype, self.shape, None, change)
            unread._bind(self._handle, self.dtype, self.shape, convert(unread), change)
        return unread

    def __iadd__(self, other: Any) -> Any:
        raise RuntimeError(_in_place_message("+", "assign_add(value)"))

    def __isub__(self, other: Any) -> Any:
        raise RuntimeError(_in_place_message("-", "assign_sub(value)"))

    def __imul__(self, other: Any) -> Any:
        raise RuntimeError(_in_place_message("*", "assign(variable * value)"))

    def __itruediv__(self, other: Any) -> Any:
        raise RuntimeError(_in_place_message("/", "assign(variable / value)"))

    def __copy__(self) -> ResourceVariable:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        if not executing_eagerly():
            raise _run.mistake(
                NotImplementedError(
                    "__deepcopy__() is only available when eager execution is enabled."
                )
            )
        name = self.name.removesuffix(":0")
        return variables.Variable(self, self.trainable, name=name, constraint=self.constraint)

    def __bool__(self) -> bool:
        return bool(convert(self))

    def __int__(self) -> int:
        return int(self.numpy())

    def __float__(self) -> float:
        return float(self.numpy())

    def __array__(self, dtype: Any = None) -> Any:
        return convert(self).__array__(dtype)

    def __repr__(self) -> str:
        text = super().__repr__()
        if not (executing_eagerly() and isinstance(self._handle, EagerTensor)):
            return text
        return f"{text[:-1]}, numpy={convert(self)._value_repr()}>"


class _UnreadVariable(ResourceVariable):
    _parent_op: Any

    @property
    def op(self) -> Any:
        return self._parent_op


def _is_scratch(graph: Any) -> bool:
    """Keras finds shapes in such a graph, and a layer that is built meanwhile outlives it."""
    return graph.building_function and not graph.is_trace and graph.outer_graph is None


def _declared_shape(value: Any, shape: Any) -> TensorShape:
    if shape is None:
        return value.shape
    if not value.shape.is_compatible_with(shape):
        raise ValueError(
            f"In this `tf.Variable` creation, the initial value's shape ({value.shape}) is not "
            f"compatible with the explicitly supplied `shape` argument ({shape})."
        )
    return TensorShape(shape)


def _in_place_message(symbol: str, method: str) -> str:
    return (
        f"`variable {symbol}= value` with `tf.Variable`s is not supported. "
        f"Use `variable.{method}` to modify the variable, or `out = variable {symbol} value`."
    )
