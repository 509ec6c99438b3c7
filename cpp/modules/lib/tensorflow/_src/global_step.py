"""The variable that counts a graph's training steps."""

from __future__ import annotations

from typing import Any

from _tensorflow import default_graph, executing_eagerly

from tensorflow._src import fills, variables
from tensorflow._src.graphs import GraphKeys


def get_global_step(graph: Any = None) -> Any:
    graph = graph or default_graph()
    if found := graph.get_collection(GraphKeys.GLOBAL_STEP):
        return found[0]
    named = [
        v for v in graph.get_collection(GraphKeys.GLOBAL_VARIABLES) if v.name == "global_step:0"
    ]
    return named[0] if named else None


def create_global_step(graph: Any = None) -> Any:
    if get_global_step(graph) is not None:
        raise ValueError('"global_step" already exists.')

    def create() -> Any:
        return variables.VariableV1(lambda: fills.zeros([], "int64"), False, name="global_step")

    graph = graph or default_graph()
    if executing_eagerly():
        step = create()
    else:
        with graph.as_default(), graph.name_scope(None):
            step = create()
    graph.add_to_collection(GraphKeys.GLOBAL_STEP, step)
    return step


def get_or_create_global_step(graph: Any = None) -> Any:
    step = get_global_step(graph)
    return create_global_step(graph) if step is None else step


def global_step(sess: Any, global_step_tensor: Any) -> int:
    return int(global_step_tensor.numpy() if executing_eagerly() else sess.run(global_step_tensor))
