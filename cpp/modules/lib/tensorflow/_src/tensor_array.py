"""`tf.TensorArray` in its three forms: a 1.x resource, a 2.x TensorList, and eagerly a list."""

from __future__ import annotations

from typing import Any

import _run
import _tensorflow
from _tensorflow import Tensor, TensorShape, as_dtype, constant, constant_value, convert, op, scope

from tensorflow._src import array_ops, composite, errors, fills, func_graphs
from tensorflow._src.tensor_spec import dims_of


class TensorArray(composite.Composite):
    """What the three forms share. Each op that changes an array returns the array to use next."""

    flow: Any
    handle: Any = None

    def __new__(cls, *args: Any, **kwargs: Any) -> TensorArray:
        if _tensorflow.executing_eagerly():
            return object.__new__(_EagerArray)
        return object.__new__(_ListArray if func_graphs.uses_functions() else _ResourceArray)

    def __init__(
        self,
        dtype: Any,
        size: Any = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: str | None = None,
        handle: Any = None,
        flow: Any = None,
        infer_shape: bool = True,
        element_shape: Any = None,
        colocate_with_first_write_call: bool = True,
        name: str | None = None,
    ) -> None:
        if (size is None) == (flow is None):
            raise ValueError("Provide either the argument `size`, or `handle` and `flow`.")
        if dynamic_size and func_graphs.is_compiled():
            raise NotImplementedError(
                "graphloop does not support a TensorArray of dynamic size under jit_compile, where "
                "TensorFlow drops each write past its first size. Give it its final size."
            )
        self.dtype = as_dtype(dtype).base_dtype
        self.dynamic_size = bool(dynamic_size)
        self._size = size
        self._clear_after_read = clear_after_read is None or clear_after_read
        self._infer_shape = infer_shape
        # In a list, since what a write in a loop's body learns also holds for the array outside.
        self._element_shape = [TensorShape(element_shape)]
        if flow is None:
            self._create(name, tensor_array_name)
        else:
            self.handle, self.flow = handle, flow

    def _create(self, name: str | None, shared_name: str | None) -> None:
        raise NotImplementedError

    @property
    def element_shape(self) -> TensorShape:
        return self._element_shape[0]

    def identity(self) -> Any:
        return self._with_component(op("Identity", None, self.flow))

    def close(self, name: str | None = None) -> Any:
        return op("NoOp", name)

    def mark_used(self) -> None:
        """Silences TensorFlow's warning about an unused result, which is not given here."""

    def __getattr__(self, name: str) -> Any:
        raise _run.unsupported(
            AttributeError(f"graphloop's tf.TensorArray has no attribute '{name}'")
        )

    def _component(self) -> Tensor:
        return self.flow

    def _with_component(self, tensor: Tensor) -> Any:
        is_list = tensor.dtype.name == "variant"
        array: Any = object.__new__(_ListArray if is_list else type(self))
        vars(array).update(vars(self))
        array.flow = tensor
        return array

    def _type_key(self) -> Any:
        return self.dtype.name, dims_of(self.element_shape), self.dynamic_size

    def _fixed_size(self) -> Any:
        return None if self.dynamic_size else self._size

    def _element(self, value: Any, leading: int = 0) -> Tensor:
        """`value` as a tensor, whose axes after the `leading` ones must be an element's."""
        tensor = convert(value, None, "value", self.dtype)
        shape = tensor.shape[leading:]
        if not shape.is_compatible_with(self.element_shape):
            raise ValueError(f"Inconsistent shapes: saw {shape} but expected {self.element_shape}")
        if self._infer_shape:
            self._element_shape[0] = self.element_shape.merge_with(shape)
        return tensor

    def _stacked_shape(self, length: int | None) -> Any:
        dims = dims_of(self.element_shape)
        return None if dims is None else [length, *dims]


class _ResourceArray(TensorArray):
    def _create(self, name: str | None, shared_name: str | None) -> None:
        self._colocated: list[Tensor] = []
        with scope(name, "TensorArray", self._size) as own_name:
            self.handle, self.flow = op(
                "TensorArrayV3",
                own_name,
                self._size,
                dtype=self.dtype,
                element_shape=self.element_shape,
                identical_element_shapes=self._infer_shape,
                dynamic_size=self.dynamic_size,
                clear_after_read=self._clear_after_read,
                tensor_array_name=shared_name,
            )

    def _store(self, kind: str, name: Any, where: Any, value: Tensor) -> Any:
        if not self._colocated:
            self._colocated.append(value)
        with value.graph.colocate_with(self._colocated[0]):
            return self._with_component(op(kind, name, self.handle, where, value, self.flow))

    def read(self, index: Any, name: str | None = None) -> Tensor:
        value = op("TensorArrayReadV3", name, self.handle, index, self.flow, dtype=self.dtype)
        value.set_shape(self.element_shape)
        return value

    def write(self, index: Any, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayWrite", self.handle):
            return self._store("TensorArrayWriteV3", name, index, self._element(value))

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayScatter", self.handle):
            return self._store("TensorArrayScatterV3", name, indices, self._element(value, 1))

    def unstack(self, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayUnstack", self.handle):
            return self.scatter(fills.arange(0, array_ops.shape(value)[0]), value, name)

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        inputs = self.handle, indices, self.flow
        shape = self.element_shape
        value = op("TensorArrayGatherV3", name, *inputs, dtype=self.dtype, element_shape=shape)
        value.set_shape(self._stacked_shape(None))
        return value

    def stack(self, name: str | None = None) -> Tensor:
        with self.handle.graph.colocate_with(self.handle), scope(name, "TensorArrayStack"):
            value = self.gather(fills.arange(0, self.size()), name)
        value.set_shape(self._stacked_shape(_static(self._fixed_size())))
        return value

    def concat(self, name: str | None = None) -> Tensor:
        rest = self.element_shape[1:]
        inputs = self.handle, self.flow
        value, _ = op(
            "TensorArrayConcatV3", name, *inputs, dtype=self.dtype, element_shape_except0=rest
        )
        if dims := dims_of(self.element_shape):
            size = _static(self.size()) if self._infer_shape else None
            value.set_shape([None if None in (size, dims[0]) else size * dims[0], *dims[1:]])
        return value

    def size(self, name: str | None = None) -> Tensor:
        if self._fixed_size() is not None:
            return convert(self._size, "int32")
        return op("TensorArraySizeV3", name, self.handle, self.flow)


class _ListArray(TensorArray):
    def _create(self, name: str | None, shared_name: str | None) -> None:
        with scope(name, "TensorArrayV2", self._size) as own_name:
            inputs = _shape_argument(self.element_shape), self._size
            self.flow = op("TensorListReserve", own_name, *inputs, element_dtype=self.dtype)

    def _take(self, kind: str, name: Any, *inputs: Any, **attrs: Any) -> Tensor:
        shape = _shape_argument(self.element_shape)
        return op(kind, name, self.flow, *inputs, shape, element_dtype=self.dtype, **attrs)

    def read(self, index: Any, name: str | None = None) -> Tensor:
        with scope(name, "TensorArrayV2Read"):
            return self._take("TensorListGetItem", name, index)

    def write(self, index: Any, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayV2Write"):
            inputs = self.flow, index, self._element(value)
            grows = self.dynamic_size
            flow = op("TensorListSetItem", name, *inputs, resize_if_index_out_of_bounds=grows)
            return self._with_component(flow)

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayScatter"):
            inputs = self.flow, self._element(value, 1), indices
            return self._with_component(op("TensorListScatterIntoExistingList", None, *inputs))

    def unstack(self, value: Any, name: str | None = None) -> Any:
        with scope(name, "TensorArrayUnstack"):
            value = self._element(value, 1)
            shape = _shape_argument(value.shape[1:])
            return self._with_component(op("TensorListFromTensor", None, value, shape))

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        return self._take("TensorListGather", name, indices)

    def stack(self, name: str | None = None) -> Tensor:
        with scope(name, "TensorArrayV2Stack"):
            return self._take("TensorListStack", None, num_elements=_static(self._fixed_size()))

    def concat(self, name: str | None = None) -> Tensor:
        dims = dims_of(self.element_shape)
        shape = _shape_argument(TensorShape(None if dims is None else [None, *dims[1:]]))
        inputs = self.flow, shape, constant([], "int64")
        return op("TensorListConcatV2", name, *inputs, element_dtype=self.dtype)[0]

    def size(self, name: str | None = None) -> Tensor:
        if self._fixed_size() is not None:
            return convert(self._size, "int32")
        return op("TensorListLength", name, self.flow)


class _EagerArray(TensorArray):
    """Changes in place, as TensorFlow's does."""

    def _create(self, name: str | None, shared_name: str | None) -> None:
        self.flow = constant(0)
        self._items: list[Any] = [None] * int(self._size)
        self._cleared: set[int] = set()

    def _component(self) -> Tensor:
        raise _run.mistake(
            NotImplementedError(
                "An eager TensorArray cannot be used inside a tf.function. Create it there instead."
            )
        )

    def _at(self, index: int) -> Tensor:
        if self._items[index] is None:
            self._items[index] = fills.zeros(self.element_shape, self.dtype)
        return self._items[index]

    def _put(self, index: int, value: Any) -> None:
        missing = index + 1 - len(self._items)
        if index < 0 or (missing > 0 and not self.dynamic_size):
            message = f"Tried to write to index {index} but the array's size is {len(self._items)}"
            raise errors.OutOfRangeError(None, None, message)
        tensor = self._element(value)
        if tensor.dtype is not self.dtype:
            message = (
                f"TensorArray dtype is {self.dtype.name} but Op is trying to write dtype "
                f"{tensor.dtype.name}"
            )
            raise errors.InvalidArgumentError(None, None, message)
        self._items.extend([None] * missing)
        self._items[index] = tensor

    def identity(self) -> Any:
        return self

    def read(self, index: Any, name: str | None = None) -> Tensor:
        index = int(index)
        if not 0 <= index < len(self._items):
            message = f"Tried to read from index {index} but array size is: {len(self._items)}"
            raise errors.OutOfRangeError(None, None, message)
        if self._items[index] is None and index in self._cleared:
            message = (
                f"Could not read index {index} twice because it was cleared after a previous read "
                "(perhaps try setting clear_after_read = false?)"
            )
            raise errors.InvalidArgumentError(None, None, message)
        value = self._at(index)
        if self._clear_after_read:
            self._items[index] = None
            self._cleared.add(index)
        return value

    def write(self, index: Any, value: Any, name: str | None = None) -> Any:
        self._put(int(index), value)
        return self

    def scatter(self, indices: Any, value: Any, name: str | None = None) -> Any:
        for index, row in zip(indices, array_ops.unstack(value)):
            self._put(int(index), row)
        return self

    def unstack(self, value: Any, name: str | None = None) -> Any:
        rows = array_ops.unstack(value)
        if len(rows) > len(self._items) and not self.dynamic_size:
            raise ValueError(
                f"Cannot unstack {len(rows)} tensors into a TensorArray of static size "
                f"{len(self._items)}"
            )
        self._items = rows
        return self

    def gather(self, indices: Any, name: str | None = None) -> Tensor:
        return op("Pack", None, [self._at(int(index)) for index in indices])

    def stack(self, name: str | None = None) -> Tensor:
        if self._items:
            return self.gather(range(len(self._items)))
        known = self.element_shape.is_fully_defined()
        return fills.zeros(self._stacked_shape(0) if known else [0], self.dtype)

    def concat(self, name: str | None = None) -> Tensor:
        return array_ops.concat([self._at(index) for index in range(len(self._items))], 0)

    def size(self, name: str | None = None) -> Tensor:
        return constant(len(self._items))


def _static(size: Any) -> int | None:
    value = constant_value(size) if isinstance(size, Tensor) else size
    return None if value is None else int(value)


def _shape_argument(shape: TensorShape) -> Any:
    """A shape as the TensorList ops take it: -1 stands for an unknown size, or alone for rank."""
    dims = dims_of(shape)
    if dims is None:
        return -1
    return [-1 if size is None else size for size in dims] or constant([], "int32")
