"""The symbolic tensors that a functional model is made of, and the calls that link them.

In a 1.x graph they are that graph's own tensors. Otherwise they are a shape and a dtype, found by
running the call on placeholders in a graph that is thrown away.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
import _tensorflow
from _tensorflow import TensorShape, as_dtype
from tensorflow._src import nest
from tensorflow._src.autograph import Conversion
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.graph_class import setting
from tensorflow._src.parameters import Parameters

from keras._src import state
from keras._src.state import tf, v1

_OPERATORS = (
    "add sub=subtract mul=multiply matmul truediv=true_divide floordiv=floor_divide mod pow=power "
    "and=logical_and or=logical_or xor=logical_xor"
)
_ONE_SIDED = (
    "neg=negative abs=absolute invert=logical_not lt=less le=less_equal gt=greater "
    "ge=greater_equal ne=not_equal getitem=get_item"
)


class KerasTensor:
    __array_priority__ = 100
    sparse = ragged = False
    _keras_history: Any = None
    _keras_mask: Any = None

    def __init__(self, shape: Any, dtype: Any = "float32", name: str | None = None) -> None:
        self.shape: Any = TensorShape(shape) if state.is_keras2() else state.dims(shape)
        self.dtype: Any = as_dtype(dtype) if state.is_keras2() else state.dtype_name(dtype)
        self.name = name or state.auto_name("keras_tensor")

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def get_shape(self) -> TensorShape:
        return TensorShape(self.shape)

    def _dispatch(self, name: str, is_elementwise: bool, function: Any) -> Any:
        """In Keras 2, one of TensorFlow's functions becomes a step of the model."""
        if not state.accepts_keras2():
            return function
        return Operation(function, "TFOpLambda", state.auto_name("tf." + name))

    def __array__(self, dtype: Any = None) -> Any:
        if state.is_keras2():
            raise NotImplementedError(
                "graphloop does not support this function on the symbolic tensors of "
                "tf_keras. Put the call in a `Lambda` layer."
            )
        error = ValueError(
            "A KerasTensor cannot be used as input to a TensorFlow function. It is a placeholder "
            "for a shape and dtype: use `keras.ops`, or put the call in a layer."
        )
        raise _run.unsupported(error)

    def __iter__(self) -> Any:
        raise _run.mistake(NotImplementedError("Iterating over a KerasTensor is not supported."))

    def __bool__(self) -> bool:
        raise TypeError("A symbolic KerasTensor cannot be used as a boolean.")

    def __repr__(self) -> str:
        if state.is_keras2():
            return (
                f"<KerasTensor: shape={self.shape} dtype={self.dtype.name} "
                f"(created by layer '{self._keras_history[0].name}')>"
            )
        return (
            f"<KerasTensor shape={self.shape}, dtype={self.dtype}, sparse=False, ragged=False, "
            f"name={self.name}>"
        )


def _operator(name: str, step: int) -> Callable[..., Any]:
    return lambda *operands: getattr(tf.keras.ops, name)(*operands[::step])


for _entry in f"{_OPERATORS} {_ONE_SIDED}".split():
    _short, _, _long = _entry.partition("=")
    setattr(KerasTensor, f"__{_short}__", _operator(_long or _short, 1))
    if _entry in _OPERATORS.split():
        setattr(KerasTensor, f"__r{_short}__", _operator(_long or _short, -1))


def is_tensor(value: Any) -> bool:
    return isinstance(value, (_tensorflow.Tensor, _tensorflow.VariableCore, KerasTensor))


def is_keras_tensor(x: Any) -> bool:
    return isinstance(x, KerasTensor) or hasattr(x, "_keras_history")


def holds_symbolic(structure: Any) -> bool:
    return KerasTensor in map(type, nest.flatten(structure))


def mask_of(value: Any) -> Any:
    if nest.is_nested(value):
        return nest.map_structure(mask_of, value)
    return getattr(value, "_keras_mask", None)


def with_mask(tensor: Any, mask: Any) -> Any:
    if mask is not None:
        tensor._keras_mask = mask
    return tensor


class Node:
    """One call of a layer or an op on symbolic tensors."""

    def __init__(self, operation: Any, args: Any, kwargs: Any, result: Any) -> None:
        self.operation = self.layer = operation
        self.arguments = nest.map_structure(lambda leaf: leaf, (args, kwargs))
        self.result = result
        self.effects: list[Any] = []
        symbolic: Any = KerasTensor, _tensorflow.SymbolicTensor
        self.inputs = [each for each in nest.flatten(self.arguments) if isinstance(each, symbolic)]
        self.outputs = nest.flatten(result)
        for index, output in enumerate(self.outputs):
            if isinstance(output, symbolic):
                output._keras_history = operation, len(operation._inbound_nodes), index
        operation._inbound_nodes.append(self)


class Operation:
    """A function that was applied to symbolic tensors, as a step of a model."""

    def __init__(self, function: Callable[..., Any], kind: str, name: str | None = None) -> None:
        self.function = function
        self.kind = kind
        self.name = name or state.auto_name(kind)
        self._inbound_nodes: list[Node] = []

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not holds_symbolic((args, kwargs)):
            return self.function(*args, **kwargs)
        return Node(self, args, kwargs, infer(self.function, args, kwargs)).result


def op(function: Callable[..., Any], name: str = "") -> Callable[..., Any]:
    """Lets a function of tensors take symbolic ones too."""
    name = name or function.__name__

    def either(*args: Any, **kwargs: Any) -> Any:
        for keyword in kwargs:
            if not Parameters(function).takes(keyword):
                error = TypeError(f"{name}() got an unexpected keyword argument '{keyword}'")
                raise _run.unsupported(error)
        if holds_symbolic((args, kwargs)):
            return Operation(either, name.title().replace("_", ""))(*args, **kwargs)
        return function(*args, **kwargs)

    either.__name__ = either.__qualname__ = name
    either.__module__ = function.__module__
    return either


def infer(function: Callable[..., Any], args: Any, kwargs: Any, keep: bool = True) -> Any:
    """What `function` gives for tensors like these, as symbolic tensors. Nothing is computed."""

    def placeholder(value: Any) -> Any:
        if not isinstance(value, (KerasTensor, _tensorflow.Tensor)):
            return value
        made = v1.placeholder(value.dtype, value.shape)
        return with_mask(made, placeholder(mask_of(value)))

    def described(value: Any, name: str | None = None) -> Any:
        if not (keep and is_tensor(value)):
            return value
        if value.shape.rank is None:
            raise NotImplementedError(
                "graphloop cannot tell the rank of this layer's output. Give the layer a "
                "`compute_output_shape` method, or a `Lambda` an `output_shape`."
            )
        made = KerasTensor(value.shape, value.dtype, name)
        return with_mask(made, described(mask_of(value), "mask"))

    with tf.init_scope(), FuncGraph("scratch_graph"), Conversion(False):
        with setting(state.call, inferring=True):
            args, kwargs = nest.map_structure(placeholder, (args, kwargs))
            result = function(*args, **kwargs)
    return nest.map_structure(described, result)


def is_shape(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return not any(nest.is_nested(each) or isinstance(each, TensorShape) for each in value)
    return isinstance(value, TensorShape)


def map_shapes(function: Callable[[Any], Any], shapes: Any) -> Any:
    """Applies `function` to each shape in a structure of them."""
    if is_shape(shapes):
        return function(shapes)
    if shapes is None:
        return None
    return nest.like(shapes, [map_shapes(function, each) for each in nest.children(shapes)])


def shapes_of(structure: Any) -> Any:
    """As `build` takes them: tuples in Keras 3, and TensorShapes in Keras 2."""
    form: Any = TensorShape if state.is_keras2() else state.dims
    return nest.map_structure(lambda x: form(x.shape) if is_tensor(x) else None, structure)
