"""GraphDef and NodeDef. Those of a live graph are views, serialised only if they must be."""

from __future__ import annotations

from typing import Any

import _run
from _tensorflow import Operation

from tensorflow._src.messages import Message, Repeated

# By the length and hash of their bytes. An op that calls Python can be copied only from its graph.
_serialised: dict[tuple[int, int], tuple[Any, int]] = {}


def _inputs_of(operation: Operation) -> list[str]:
    data = [tensor.name.removesuffix(":0") for tensor in operation.inputs]
    return data + ["^" + control.name for control in operation.control_inputs]


class NodeDef(Message):
    _layout = "1 name string, 2 op string, 3 input *string, 4 device string, 5 attr :AttrValue"
    # The node that it shows, and what gives its bytes, until its attributes are asked for.
    _operation: Any = None
    _holder: Any = None

    @classmethod
    def of(cls, operation: Operation, holder: Any = None) -> NodeDef:
        node = cls()
        vars(node).update(name=operation.name, op=operation.type, device=operation.device)
        vars(node).update(_operation=operation, _holder=holder)
        return node

    def __getattr__(self, name: str) -> Any:
        if self._operation is not None and name == "input":
            inputs = vars(self)[name] = Repeated(self._fields[name])
            inputs += _inputs_of(self._operation)
            return inputs
        return super().__getattr__(name)

    def _decode(self) -> None:
        if self._operation is None:
            return super()._decode()
        from tensorflow._src.graph_files import text

        inputs, operation = self.input, self._operation
        if self._holder is None:
            whole = text.merge(str(operation), NodeDef())
        else:
            whole = NodeDef.FromString(self._holder.serialised(operation._id))
        vars(self).update(input=inputs, attr=whole.attr, _operation=None)

    def _is_unchanged(self) -> bool:
        operation = self._operation
        return (
            operation is not None
            and (self.name, self.op, self.device)
            == (operation.name, operation.type, operation.device)
            and ("input" not in vars(self) or list(self.input) == _inputs_of(operation))
        )

    def __str__(self) -> str:
        return str(self._operation) if self._is_unchanged() else super().__str__()


class _Nodes:
    """`GraphDef.node` of a live graph. Programs take its length in every turn of a loop."""

    def __init__(self, graph: Any, count: int) -> None:
        self.graph = graph
        self.count = count
        self.shown: dict[int, NodeDef] = {}
        self._parts: tuple[list[bytes], bytes] | None = None
        self._list: Any = None

    def _split(self) -> tuple[list[bytes], bytes]:
        from tensorflow._src.graph_files import wire

        self._parts = self._parts or wire.split_nodes(self.graph._binary())
        return self._parts

    def serialised(self, index: int) -> bytes:
        return self._split()[0][index]

    def rest(self) -> bytes:
        """The library and the versions."""
        return self._split()[1]

    def is_unchanged(self) -> bool:
        return self._list is None and all(node._is_unchanged() for node in self.shown.values())

    def __len__(self) -> int:
        return self.count if self._list is None else len(self._list)

    def __getitem__(self, key: Any) -> Any:
        if self._list is not None:
            return self._list[key]
        index = range(self.count)[key]
        if isinstance(key, slice):
            return [self[each] for each in index]
        if index not in self.shown:
            self.shown[index] = NodeDef.of(self.graph._operation(index), self)
        return self.shown[index]

    def __iter__(self) -> Any:
        return (
            (self[index] for index in range(self.count)) if self._list is None else iter(self._list)
        )

    def _as_list(self) -> Any:
        if self._list is None:
            nodes = Repeated(GraphDef._fields["node"])
            nodes += list(self)
            self._list = nodes
        return self._list

    def __getattr__(self, name: str) -> Any:
        """`add`, `extend`, `remove` and the like."""
        return getattr(self._as_list(), name)

    def __delitem__(self, key: Any) -> None:
        del self._as_list()[key]

    def __repr__(self) -> str:
        return repr(list(self))


class GraphDef(Message):
    _layout = "1 node *NodeDef, 2 library FunctionDefLibrary, 4 versions VersionDef"
    _nodes: Any = None
    _has_rest = True

    @classmethod
    def of(cls, graph: Any, count: int | None = None) -> GraphDef:
        """The graph as it is now, or as it was with so many nodes."""
        definition = cls()
        definition._show(graph, graph.version if count is None else count)
        return definition

    def _show(self, graph: Any, count: int) -> None:
        graph._check_size()
        nodes = _Nodes(graph, count)
        size = graph._bytes() if count == graph.version else None
        vars(self).update(node=nodes, _nodes=nodes, _bytes=size, _has_rest=False)

    def __getattr__(self, name: str) -> Any:
        if "_is_unknown" in vars(self):
            raise _run.unsupported(
                AttributeError(f"graphloop cannot give this GraphDef's '{name}'")
            )
        return super().__getattr__(name)

    def _decode(self) -> None:
        if self._has_rest:
            return super()._decode()
        self._has_rest = True
        self.MergeFromString(self._nodes.rest())

    def _is_view(self) -> bool:
        return not self._has_rest and self._nodes.is_unchanged()

    def _is_whole_view(self) -> bool:
        return self._is_view() and self._nodes.graph.version == self._nodes.count

    def ByteSize(self) -> int:
        return self._bytes if self._is_view() and self._bytes else super().ByteSize()

    def SerializeToString(self, deterministic: bool = True) -> bytes:
        if not self._is_view():
            return super().SerializeToString(deterministic)
        from tensorflow._src.graph_files import wire

        nodes = self._nodes
        if self._is_whole_view():
            data = nodes.graph._binary()
        else:
            data = b"".join(wire.delimited(1, nodes.serialised(i)) for i in range(nodes.count))
            data += nodes.rest()
        _serialised[len(data), hash(data)] = nodes.graph, nodes.count
        return data

    def ParseFromString(self, serialized: bytes) -> int:
        self.Clear()
        if isinstance(serialized, bytes) and (len(serialized), hash(serialized)) in _serialised:
            self._show(*_serialised[len(serialized), hash(serialized)])
            return len(serialized)
        return self.MergeFromString(serialized)

    def __str__(self) -> str:
        return self._nodes.graph._text() if self._is_whole_view() else super().__str__()


def write_graph(graph_or_graph_def: Any, logdir: str, name: str, as_text: bool = True) -> str:
    import os

    definition = graph_or_graph_def
    if not isinstance(definition, Message):
        definition = definition.as_graph_def()
    os.makedirs(logdir or ".", exist_ok=True)
    path = os.path.join(logdir, name)
    with open(path, "wb") as file:
        file.write(str(definition).encode() if as_text else definition.SerializeToString())
    return path
