"""The 1.x variable: a VariableV2 node, whose output is the mutable tensor itself."""

from __future__ import annotations

from typing import Any

from _tensorflow import TensorShape, convert, op, scope

from tensorflow._src import graphs, variables


class RefVariable(variables.VariableV1):
    def _create(
        self, initial: Any, validate_shape: bool, name: Any, dtype: Any, shape: Any
    ) -> None:
        with scope(name, "Variable", initial) as name:
            if callable(initial):
                with variables.beside(name):
                    with scope("Initializer"), graphs.device(None):
                        value = convert(initial(), dtype, "initial_value")
                    ref = self._add_node(name, value, validate_shape, shape)
            else:
                value = convert(initial, dtype, "initial_value")
                ref = self._add_node(name, value, validate_shape, shape)
            if validate_shape and not value.shape.is_fully_defined():
                raise ValueError(f"initial_value must have a shape specified: {value}")
            safe_value = variables.safe_initial_value(name, value)
            self.initializer = op("Assign", None, ref, safe_value, validate_shape=validate_shape).op
            with graphs.colocate_with(ref):
                self._bind(ref, ref.dtype, ref.shape, op("Identity", "read", ref))
        self.name = ref.name
        self.initial_value = value

    @staticmethod
    def _add_node(name: Any, value: Any, validate_shape: bool, shape: Any) -> Any:
        if shape is None and validate_shape:
            shape = value.shape
        return op("VariableV2", name, shape=TensorShape(shape), dtype=value.dtype.base_dtype)

    def is_initialized(self, name: Any = None) -> Any:
        return op("IsVariableInitialized", name, self)

    def read_value(self) -> Any:
        return op("Identity", "read", self._handle)

    def set_shape(self, shape: Any) -> None:
        self._handle.set_shape(shape)
        self.value().set_shape(shape)
        self._bind(self._handle, self.dtype, self._handle.shape, self.value())

    def assign(
        self, value: Any, use_locking: bool = False, name: Any = None, read_value: bool = True
    ) -> Any:
        result = op("Assign", name, self, value, use_locking=use_locking)
        return result if read_value else result.op

    def assign_add(
        self, delta: Any, use_locking: bool = False, name: Any = None, read_value: bool = True
    ) -> Any:
        result = op("AssignAdd", name, self, delta, use_locking=use_locking)
        return result if read_value else result.op

    def assign_sub(
        self, delta: Any, use_locking: bool = False, name: Any = None, read_value: bool = True
    ) -> Any:
        result = op("AssignSub", name, self, delta, use_locking=use_locking)
        return result if read_value else result.op

    def scatter_nd_update(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return op("ScatterNdUpdate", name, self, indices, updates, use_locking=True)

    def scatter_nd_add(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return op("ScatterNdAdd", name, self, indices, updates, use_locking=True)

    def scatter_nd_sub(self, indices: Any, updates: Any, name: Any = None) -> Any:
        return op("ScatterNdSub", name, self, indices, updates, use_locking=True)

    def _assign_slice(self, bounds: list[Any], value: Any, name: Any, masks: dict[str, int]) -> Any:
        return op("StridedSliceAssign", name, self, *bounds, value, **masks)
