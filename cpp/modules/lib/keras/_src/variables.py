"""Weights. Keras 3 has a variable of its own around TensorFlow's; Keras 2 uses TensorFlow's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import as_dtype, convert
from tensorflow._src import slicing
from tensorflow._src.graph_class import setting
from tensorflow._src.resource_variables import ResourceVariable

from keras._src import configs, state
from keras._src.state import tf, v1


class _DTypeName(str):
    """Keras 3 gives a dtype as its name. This one also serves TensorFlow's code as a DType."""

    def __getattr__(self, name: str) -> Any:
        return getattr(as_dtype(self + ""), name)


class Variable(ResourceVariable):
    path: str
    regularizer: Any = None
    value: Any = None

    def __new__(
        cls,
        initializer: Any,
        shape: Any = None,
        dtype: Any = None,
        trainable: bool = True,
        autocast: bool = True,
        aggregation: Any = None,
        name: str | None = None,
    ) -> Any:
        name = name or state.auto_name("variable")
        if isinstance(initializer, str) or callable(initializer):
            if shape is None:
                raise ValueError("A Variable that is made from an initializer needs a `shape`.")
            fill = configs.resolve("initializers", initializer)
            return create(lambda: fill(shape, dtype=state.dtype_name(dtype)), name, trainable)
        return create(lambda: as_tensor(initializer, dtype), name, trainable)

    @property
    def dtype(self) -> Any:  # type: ignore[override]
        return self._dtype_name

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def assign(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        return self.value.assign(as_tensor(value, self.value.dtype), *args, **kwargs)

    def assign_add(self, delta: Any, *args: Any, **kwargs: Any) -> Any:
        return self.assign(self.value + as_tensor(delta, self.value.dtype), *args, **kwargs)

    def assign_sub(self, delta: Any, *args: Any, **kwargs: Any) -> Any:
        return self.assign(self.value - as_tensor(delta, self.value.dtype), *args, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        return slicing.getitem(convert(self), key)

    def __repr__(self) -> str:
        value = f", value={self.numpy()}" if tf.executing_eagerly() else ""
        shape = state.dims(self.shape)
        return f"<Variable path={self.path}, shape={shape}, dtype={self.dtype}{value}>"

    _dtype_name: Any


def as_tensor(value: Any, dtype: Any = None) -> Any:
    """Converts, and casts where TensorFlow would refuse to."""
    if dtype is None:
        return convert(value)
    dtype = as_dtype(dtype)
    value = convert(value, None, None, dtype)
    return value if value.dtype.base_dtype is dtype else tf.cast(value, dtype)


def create(initial: Callable[[], Any], name: str, trainable: bool, owner: str = "") -> Any:
    """A weight, whose path is that of the layers being built, then `owner`, then `name`."""
    if state.in_graph():
        with tf.name_scope(owner) if owner else setting(state.call):
            variable = tf.Variable(initial, trainable, name=name)
        state.scope().unchecked.append(variable)
        return variable
    path = "/".join([*(layer.name for layer in state.call.path), *filter(None, [owner]), name])
    with tf.init_scope() if state.call.inferring or state.is_keras2() else setting(state.call):
        inner = tf.Variable(initial, trainable, name=name)
    inner.name = path + ":0"
    if state.is_keras2():
        return inner
    variable = Variable.from_handle(inner.handle, inner.dtype, inner.shape, name, trainable)
    variable.value, variable.path = inner, path
    variable._dtype_name = _DTypeName(inner.dtype.name)
    return variable


def get_session(op_input_list: Any = ()) -> Any:
    """The session that Keras runs its graph in, with every weight initialised."""
    session = v1.get_default_session() or state.settings.session
    if session is None or (
        session is state.settings.session and session.graph is not v1.get_default_graph()
    ):
        session = state.settings.session = v1.Session()
    with session.graph.as_default():
        unchecked, state.scope().unchecked = state.scope().unchecked, []
        if unchecked:
            ready = session.run([variable.is_initialized() for variable in unchecked])
            if lacking := [each for each, is_ready in zip(unchecked, ready) if not is_ready]:
                session.run(v1.variables_initializer(lacking))
    return session


def set_session(session: Any) -> None:
    state.settings.session = session


def batch_get_value(tensors: Any) -> list[Any]:
    if not state.in_graph():
        return [each.numpy() for each in tensors]
    return get_session().run(list(tensors)) if tensors else []


def get_value(x: Any) -> Any:
    return batch_get_value([x])[0] if tf.is_tensor(x) else x


def batch_set_value(tuples: Any) -> None:
    """In a graph each variable gets one assignment, which is fed, so calls do not add nodes."""
    pairs = list(tuples)
    if not state.in_graph():
        for variable, value in pairs:
            variable.assign(as_tensor(value, variable.dtype))
        return
    for variable, _ in pairs:
        if not hasattr(variable, "_setter"):
            fed = v1.placeholder(variable.dtype.base_dtype, [None] * variable.shape.rank)
            variable._setter = fed, variable.assign(fed)
    if pairs:
        feeds = {variable._setter[0]: value for variable, value in pairs}
        get_session().run([variable._setter[1].op for variable, _ in pairs], feeds)


def set_value(x: Any, value: Any) -> None:
    batch_set_value([(x, value)])


def set_weights(owner: str, weights: list[Any], values: Any) -> None:
    import numpy as np

    if len(weights) != len(values):
        raise ValueError(
            f"You called `set_weights(weights)` on '{owner}' with a weight list of length "
            f"{len(values)}, but it was expecting {len(weights)} weights."
        )
    for weight, value in zip(weights, values):
        shape = state.dims(value.shape) if hasattr(value, "shape") else np.shape(value)
        if state.dims(weight.shape) != shape:
            raise ValueError(
                f"Layer {owner} weight shape {state.dims(weight.shape)} is not compatible with "
                f"provided weight shape {shape}."
            )
    batch_set_value(zip(weights, values))


def assignments_of(action: Callable[[], Any]) -> Any:
    """In a 1.x graph, one op that waits for every assignment that `action` makes."""
    graph = v1.get_default_graph()
    before = len(graph.get_operations())
    action()
    made = graph.get_operations()[before:]
    firsts = {variable.initializer for variable in v1.global_variables()}
    changes = [node for node in made if node.type.startswith("Assign") and node not in firsts]
    return tf.group(*changes)
