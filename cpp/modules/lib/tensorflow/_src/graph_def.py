"""Read-only views of a graph that behave like the GraphDef and NodeDef protocol buffers."""

from __future__ import annotations

from typing import Any

import _run
from _tensorflow import Operation

from tensorflow._src.graph_class import Graph

# By the length and hash of their bytes.
_serialised: dict[tuple[int, int], GraphDef] = {}


class NodeDef:
    def __init__(self, operation: Operation) -> None:
        self._operation = operation
        self.name = operation.name
        self.op = operation.type
        self.device = operation.device

    @property
    def input(self) -> list[str]:
        data = [tensor.name.removesuffix(":0") for tensor in self._operation.inputs]
        return data + ["^" + control.name for control in self._operation.control_inputs]

    def __str__(self) -> str:
        return str(self._operation)

    __repr__ = __str__


class GraphDef:
    """The graph as it was when `as_graph_def` was called. Nothing is serialised until asked for."""

    def __init__(self, graph: Any = None) -> None:
        graph = Graph() if graph is None else graph
        graph._check_size()
        self._graph = graph
        self._count = graph.version
        self._bytes = graph._bytes()
        self.node = _Nodes(graph, self._count)

    def __getattr__(self, name: str) -> Any:
        """One that could not be parsed has no attributes at all."""
        raise _run.unsupported(AttributeError(f"graphloop cannot give this GraphDef's '{name}'"))

    def ByteSize(self) -> int:
        return self._bytes

    def SerializeToString(self) -> bytes:
        data = self._unchanged_graph()._binary()
        _serialised[len(data), hash(data)] = self
        return data

    def ParseFromString(self, data: bytes) -> int:
        if not isinstance(data, bytes) or (len(data), hash(data)) not in _serialised:
            vars(self).clear()
            raise NotImplementedError(
                "graphloop can parse only a GraphDef that this run serialised"
            )
        vars(self).update(vars(_serialised[len(data), hash(data)]))
        return len(data)

    def __str__(self) -> str:
        return self._unchanged_graph()._text()

    __repr__ = __str__

    def _unchanged_graph(self) -> Any:
        if self._graph.version != self._count:
            raise NotImplementedError(
                "graphloop cannot serialise a GraphDef whose graph has grown since as_graph_def()"
            )
        return self._graph


class _Nodes:
    """`GraphDef.node`. Programs take its length in every turn of a loop, so it is lazy."""

    def __init__(self, graph: Any, count: int) -> None:
        self._graph = graph
        self._ids = range(count)

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice):
            return [self[index] for index in self._ids[key]]
        return NodeDef(self._graph._operation(self._ids[key]))

    def __iter__(self) -> Any:
        return (self[index] for index in self._ids)

    def __repr__(self) -> str:
        return repr(list(self))


def write_graph(graph_or_graph_def: Any, logdir: str, name: str, as_text: bool = True) -> str:
    import os

    definition = graph_or_graph_def
    if not isinstance(definition, GraphDef):
        definition = definition.as_graph_def()
    os.makedirs(logdir or ".", exist_ok=True)
    path = os.path.join(logdir, name)
    with open(path, "wb") as file:
        file.write(str(definition).encode() if as_text else definition.SerializeToString())
    return path
