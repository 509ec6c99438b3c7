"""The functions that act on the current graph, or on eager execution: scopes and collections."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import (
    Operation,
    Tensor,
    VariableCore,
    default_graph,
    executing_eagerly,
    pop_graph,
    push_graph,
    scope,
)

from tensorflow._src.graph_class import Block, setting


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
