"""`tf.Graph`, its collections, and the `with` blocks that steer where and how nodes are made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import (
    GraphCore,
    Operation,
    Tensor,
    VariableCore,
    default_graph,
    executing_eagerly,
    pop_graph,
    push_graph,
    scope,
)


class GraphKeys:
    GLOBAL_VARIABLES = VARIABLES = "variables"
    LOCAL_VARIABLES = "local_variables"
    METRIC_VARIABLES = "metric_variables"
    MODEL_VARIABLES = "model_variables"
    TRAINABLE_VARIABLES = "trainable_variables"
    MOVING_AVERAGE_VARIABLES = "moving_average_variables"
    REGULARIZATION_LOSSES = "regularization_losses"
    TABLE_INITIALIZERS = "table_initializer"
    QUEUE_RUNNERS = "queue_runners"
    GLOBAL_STEP = "global_step"
    ACTIVATIONS = "activations"
    UPDATE_OPS = "update_ops"
    SUMMARIES = "summaries"
    TRAIN_OP = "train_op"
    INIT_OP = "init_op"
    WEIGHTS = "weights"
    BIASES = "biases"
    LOSSES = "losses"
    SAVERS = "savers"


class Block:
    """A `with` block. `enter` gives its target, and a function that undoes what it did."""

    def __init__(self, enter: Callable[[], tuple[Any, Callable[[], Any]]]) -> None:
        self._enter = enter
        self._undo: list[Callable[[], Any]] = []

    def __enter__(self) -> Any:
        target, undo = self._enter()
        self._undo.append(undo)
        return target

    def __exit__(self, *error: object) -> None:
        self._undo.pop()()


def setting(owner: Any, **values: Any) -> Block:
    """A block in which attributes of `owner` have other values."""

    def assign(attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            setattr(owner, name, value)

    def enter() -> tuple[None, Callable[[], None]]:
        saved = {name: getattr(owner, name) for name in values}
        assign(values)
        return None, lambda: assign(saved)

    return Block(enter)


class Graph(GraphCore):
    """The native half makes the default graph without calling Python, so state starts here."""

    seed: int | None = None
    _seeded_ops = 0

    def as_default(self) -> Block:
        def enter() -> tuple[Graph, Callable[[], None]]:
            push_graph(self)
            return self, pop_graph

        return Block(enter)

    def name_scope(self, name: str | None) -> Block:
        def enter() -> tuple[str, Callable[[], None]]:
            outer = self._name_scope
            inner = self._name_scope = self.unique_name(name) + "/" if name else ""
            return inner, lambda: setattr(self, "_name_scope", outer)

        return Block(enter)

    def get_name_scope(self) -> str:
        return self._name_scope.removesuffix("/")

    def control_dependencies(self, control_inputs: Any) -> Block:
        nodes = None if control_inputs is None else [self._control(c) for c in control_inputs]

        def enter() -> tuple[None, Callable[[], None]]:
            self._push_controls(nodes)
            return None, self._pop_controls

        return Block(enter)

    def _control(self, control: Any) -> Any:
        if isinstance(control, Tensor) and self.building_function:
            return control
        if hasattr(control, "_parent_op"):
            return control.op
        return self.as_graph_element(control)

    def device(self, device_name_or_function: Any) -> Block:
        from tensorflow._src import devices

        return setting(self, _device=devices.merge(self._device, device_name_or_function))

    def is_fetchable(self, tensor_or_op: Any) -> bool:
        return not getattr(tensor_or_op, "op", tensor_or_op)._in_control_flow

    is_feedable = is_fetchable

    def colocate_with(self, op: Any, ignore_existing: bool = False) -> Block:
        groups = set() if ignore_existing else set(self._colocation)
        if op is None or self.building_function:
            return setting(self, _colocation=sorted(groups))
        node = op if isinstance(op, Operation) else op.op
        return setting(self, _colocation=sorted(groups | set(node._groups)), _device=node.device)

    def as_graph_element(
        self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
    ) -> Any:
        element = self._element(obj)
        if not (allow_tensor if isinstance(element, Tensor) else allow_operation):
            found = "a Tensor" if isinstance(element, Tensor) else "an Operation"
            raise ValueError(f"{obj!r} refers to {found}, which is not what was asked for.")
        return element

    def get_operation_by_name(self, name: str) -> Any:
        return self.as_graph_element(name, allow_tensor=False)

    def get_tensor_by_name(self, name: str) -> Any:
        return self.as_graph_element(name, allow_operation=False)

    def as_graph_def(self, add_shapes: bool = False) -> Any:
        from tensorflow._src import arguments, graph_def

        arguments.refuse("as_graph_def", add_shapes=add_shapes)
        return graph_def.GraphDef(self)

    @property
    def collections(self) -> list[Any]:
        return list(self._collections)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, ())
        if scope is None:
            return list(items)
        matches = _prefix_matcher(scope)
        return [item for item in items if hasattr(item, "name") and matches(item.name)]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self._check_not_finalized()
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def clear_collection(self, name: Any) -> None:
        self._check_not_finalized()
        self._collections.pop(name, None)


def _prefix_matcher(pattern: str) -> Callable[[str], Any]:
    """A scope is a regular expression, but is seldom worth loading `re` for."""
    if not any(c in pattern for c in r".^$*+?{}[]\|()"):
        return lambda name: name.startswith(pattern)
    import re

    return re.compile(pattern).match


class _Eager:
    """What `with` blocks set while there is no graph to hold it."""

    name_scope = ""
    device = ""


eager = _Eager()


def name_scope(name: Any, default_name: str | None = None, values: Any = None) -> Block:
    if name is None and default_name is None and values is not None:
        raise ValueError("At least one of name and default_name must be provided.")
    name = default_name if name is None else name
    if not (name is None or isinstance(name, str)):
        raise ValueError("name for name_scope must be a string.")

    def enter() -> tuple[str, Callable[[], Any]]:
        if executing_eagerly():
            whole = not name or name.endswith("/")
            inner = (name or "") if whole else f"{eager.name_scope}{name}/"
            block: Any = setting(eager, name_scope=inner)
            block.__enter__()
            return inner, block.__exit__
        block = scope(name or "", None, values)
        return str(block.__enter__()), block.__exit__

    return Block(enter)


def get_current_name_scope() -> str:
    return (eager.name_scope if executing_eagerly() else default_graph()._name_scope).rstrip("/")


def init_scope() -> Block:
    """Leaves every function being traced, every loop and cond, and all control dependencies."""

    def enter() -> tuple[None, Callable[[], None]]:
        path = get_current_name_scope()
        push_graph(_tensorflow.outermost_graph())
        blocks = [name_scope(path and path + "/"), control_dependencies(None)]
        for block in blocks:
            block.__enter__()

        def undo() -> None:
            for block in reversed(blocks):
                block.__exit__()
            pop_graph()

        return None, undo

    return Block(enter)


def control_dependencies(control_inputs: Any) -> Block:
    if executing_eagerly():
        return setting(eager)
    return default_graph().control_dependencies(control_inputs)


def device(device_name_or_function: Any = None, *, device_name: Any = None) -> Block:
    device_name = device_name or device_name_or_function
    if executing_eagerly():
        from tensorflow._src import devices

        return setting(eager, device=devices.merge(eager.device, device_name))
    return default_graph().device(device_name)


def colocate_with(op: Any, ignore_existing: bool = False) -> Block:
    if executing_eagerly() or not isinstance(op, (Operation, Tensor, VariableCore, type(None))):
        return setting(eager)
    return default_graph().colocate_with(op, ignore_existing)


def inside_function() -> bool:
    return not executing_eagerly() and default_graph().building_function


def executing_eagerly_outside_functions() -> bool:
    return _tensorflow.outermost_graph() is None


def get_collection(key: Any, scope: str | None = None) -> list[Any]:
    return default_graph().get_collection(key, scope)


def get_collection_ref(key: Any) -> list[Any]:
    return default_graph().get_collection_ref(key)


def add_to_collection(name: Any, value: Any) -> None:
    default_graph().add_to_collection(name, value)


def add_to_collections(names: Any, value: Any) -> None:
    default_graph().add_to_collections(names, value)
