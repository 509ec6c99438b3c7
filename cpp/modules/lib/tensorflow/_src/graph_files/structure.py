"""Finds the 1.x loops and conds among a GraphDef's nodes, and an order to build them in.

A file has only their Switch, Merge, Enter and Exit nodes, and the planner needs them whole.
"""

from __future__ import annotations

import heapq
from typing import Any

# The loops and branches that enclose a node, outermost first: each a name, and a side or None.
Context = tuple[tuple[str, Any], ...]


def source_of(text: str) -> str:
    return text.lstrip("^").partition(":")[0]


def kind_of(node: Any) -> str:
    """Its op, but for whether it passes on a variable."""
    return node.op.removeprefix("Ref")


def in_order(needs: dict[Any, list[Any]]) -> list[Any]:
    """Its keys, each after those that it needs and otherwise as given, but for any in a cycle."""
    keys = list(needs)
    waiting = {key: len(needs[key]) for key in keys}
    users: dict[Any, list[int]] = {key: [] for key in keys}
    for index, key in enumerate(keys):
        for needed in needs[key]:
            users[needed].append(index)
    ready = [index for index, key in enumerate(keys) if not waiting[key]]
    ordered = []
    while ready:
        ordered.append(keys[heapq.heappop(ready)])
        for index in users[ordered[-1]]:
            waiting[keys[index]] -= 1
            if not waiting[keys[index]]:
                heapq.heappush(ready, index)
    return ordered


class Construct:
    """A loop or a cond, and the nodes that building one makes by itself."""

    def __init__(self, name: str, is_loop: bool) -> None:
        self.name = name
        self.is_loop = is_loop
        self.predicate = ""
        self.merges: list[Any] = []
        self.plumbing: list[Any] = []


class Structure:
    def __init__(self, nodes: list[Any], given: Any) -> None:
        """`given` are the names of tensors that come from outside."""
        self.nodes = {node.name: node for node in nodes}
        if len(self.nodes) < len(nodes):
            raise ValueError("The GraphDef has a node whose name is not unique.")
        self.constructs: dict[str, Construct] = {}
        self._contexts: dict[str, Context] = {}
        self._owners: dict[str, str] = {}
        self._given = given
        self._needs = {node.name: self._sources(node) for node in nodes}
        ordered = in_order(self._needs)
        if len(ordered) < len(nodes):
            raise ValueError("The GraphDef has a cycle.")
        self._parts: dict[Context, dict[Any, list[Any]]] = {}
        for name in ordered:
            self._contexts[name] = self._place(self.nodes[name])
        for name in ordered:
            self._file(name)

    def _sources(self, node: Any) -> list[str]:
        sources = [
            source_of(each)
            for each in node.input
            if each not in self._given or source_of(each) in self.nodes
        ]
        for source in sources:
            if source not in self.nodes:
                raise ValueError(f"Node '{node.name}': Unknown input node '{source}'")
        return [each for each in sources if kind_of(self.nodes[each]) != "NextIteration"]

    def _context_of(self, text: str) -> Context:
        name = source_of(text)
        context = self._contexts.get(name, ())
        owner = self._owners.get(name)
        if owner and kind_of(self.nodes[name]) == "Switch" and not self.constructs[owner].is_loop:
            return (*context, (owner, text.endswith(":1")))
        return context

    def _own(self, node: Any, name: str, is_loop: bool) -> Construct:
        self._owners[node.name] = name
        construct = self.constructs.setdefault(name, Construct(name, is_loop))
        construct.plumbing.append(node)
        return construct

    def _place(self, node: Any) -> Context:
        context: Context = max(map(self._context_of, node.input), key=len, default=())
        kind = kind_of(node)
        if kind == "Enter":
            frame = "loop " + node.attr["frame_name"].s.decode()
            self._own(node, frame, True)
            return (*context, (frame, None))
        if kind == "Switch" and self.nodes[source_of(node.input[1])].op != "LoopCond":
            # The Switch of the pivots takes the predicate itself, and the others a copy of it.
            copy = node.name.rpartition("/")[0] + "/pred_id"
            is_pivot = node.input[0] == node.input[1] and copy in self.nodes
            name = copy if is_pivot else node.input[1]
            construct = self._own(node, "cond " + name, False)
            construct.predicate = self.nodes[name].input[0] if name.endswith("/pred_id") else name
            return context
        if kind not in ("Switch", "Merge", "LoopCond", "NextIteration", "Exit"):
            return context
        if not context or (kind != "Merge" and context[-1][1] is not None):
            raise NotImplementedError(
                f"graphloop cannot tell which loop or cond '{node.name}' is of"
            )
        construct = self._own(node, context[-1][0], True)
        if kind == "LoopCond":
            construct.predicate = node.input[0]
        if kind == "Merge":
            construct.merges.append(node)
        return context[:-1] if kind == "Exit" or not construct.is_loop else context

    def side_of(self, text: str) -> Any:
        return self._context_of(text)[-1][1]

    def _path(self, name: str) -> list[tuple[Context, str]]:
        """At each depth, the context and the part of it that the node is or is in."""
        context, owner = self._contexts[name], self._owners.get(name)
        path = [(context[:depth], context[depth][0]) for depth in range(len(context))]
        if "cond " + name in self.constructs and name.endswith("/pred_id"):
            owner = "cond " + name
        return path if path and path[-1][1] == owner else [*path, (context, owner or name)]

    def _file(self, name: str) -> None:
        sources = [dict(self._path(each)) for each in self._needs[name]]
        for context, part in self._path(name):
            needs = self._parts.setdefault(context, {}).setdefault(part, [])
            needs += [each[context] for each in sources if each.get(context, part) != part]

    def parts(self, context: Context, only_for: str | None = None) -> list[str]:
        """The names of the nodes and constructs in it, or of those that a tensor needs."""
        needs = self._parts.get(context, {})
        ordered = in_order(needs)
        if len(ordered) < len(needs):
            raise NotImplementedError("graphloop cannot import the gradient of a 1.x loop or cond")
        if only_for is None:
            return ordered
        wanted = {dict(self._path(source_of(only_for))).get(context)}
        for part in reversed(ordered):
            if part in wanted:
                wanted.update(needs[part])
        return [part for part in ordered if part in wanted]
