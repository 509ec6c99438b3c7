"""Builds the profile of one process from its events: nodes, runs, traces and calls."""

from __future__ import annotations

import ast
import inspect
import sys
import threading
import weakref
from types import FrameType
from typing import Any

from .growth import (
    CLOSELY_READ_TURNS,
    LARGEST_SERIALISED_BYTES,
    Graph,
    Growth,
    Stack,
    definition_of,
    size_in_graph_def,
)
from .pace import Pace
from .repeats import Repeats
from .samples import Sampler, is_due
from .stacks import Stacks
from .turns import Position, Turns

# These bound the probe's memory and its file. Past them, nodes are still counted.
MOST_STACKS = 10_000
MOST_GROWTH = 20_000
MOST_GRAPHS = 5_000
MOST_SEARCHED_RUNS = 4  # From one stack.
OPERATORS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript)


class Thread(threading.local):
    def __init__(self) -> None:
        self.turns = Turns()
        self.tracing: list[Graph | None] = []  # What the nodes of each open trace belong to.
        # The last event's call into a library, by its frame's id, and where that was made.
        self.call: tuple[int, Stack, Position] | None = None
        self.result: Any = None  # The spot that made the last node, and a sample of that.


class Recorder:
    def __init__(self) -> None:
        self.stacks = Stacks()
        self.sampler = Sampler()
        self.graphs: list[Graph] = []
        self.overflow = Graph("further graphs", False)
        self.by_spots: dict[Any, Stack] = {}
        self.runs: dict[tuple[Graph, Stack], dict[str, Any]] = {}
        self.repeats = Repeats()
        self.nodes = self.bytes = self.turns = self.session_runs = self.unowned = self.left_out = 0
        self.thread = Thread()
        self.roots: weakref.WeakKeyDictionary[Any, tuple[Graph | None, bool]]
        self.roots = weakref.WeakKeyDictionary()
        self.pace = Pace()
        self._growth = self._searched = 0

    def locate(self, frame: FrameType) -> tuple[Stack, Position]:
        thread = self.thread
        # One call may make thousands of nodes. A frame's id may be reused, and holding the frame
        # would keep the job's variables alive, so it is marked by a flag that only debuggers read.
        entry = self.stacks.entry_of(frame)
        if entry and thread.call and thread.call[0] == id(entry) and not entry.f_trace_lines:
            return thread.call[1:]
        position = thread.turns.move_to(self.stacks.read(entry or frame), self.pace.unseen_turns())
        if position.first_moved < len(position.scopes):
            if thread.result is not None:
                spot, described = thread.result
                self.sampler.mark(spot.source, spot.node, spot).add(*described)
                thread.result = None
            self.sampler.visit(position)
            for _, _, moved in position.began:
                self.turns += moved
        spots = thread.turns.spots
        stack, thread.call = self.by_spots.get(spots), None
        if stack is None:
            if len(self.by_spots) >= MOST_STACKS:
                spots = spots[:1] + spots[1:][-2:]
            stack = self.by_spots.setdefault(spots, Stack(spots))
        if entry and not entry.f_code.co_flags & inspect.CO_GENERATOR and sys.gettrace() is None:
            entry.f_trace_lines = False
            thread.call = id(entry), stack, Position([], position.loops)
        return stack, position

    def new_graph(self, name: str, is_trace: bool) -> Graph:
        if len(self.graphs) >= MOST_GRAPHS:
            self.left_out += 1
            return self.overflow
        self.graphs.append(Graph(name, is_trace))
        return self.graphs[-1]

    def _new_scratch_graph(self) -> Graph:
        """Keras calls each layer in one, to learn its shapes. Only one with a loop is kept."""
        last = self.graphs[-1] if self.graphs else self.overflow
        if last.is_scratch and all(growth.turns == 1 for growth in last.growth.values()):
            self._growth -= len(self.graphs.pop().growth)
        graph = self.new_graph("scratch_graph", True)
        graph.is_scratch = graph is not self.overflow
        return graph

    def root_of(self, graph: Any) -> tuple[Graph | None, bool]:
        """What its nodes count towards, and whether it is that itself or a body within it."""
        found = self.roots.get(graph)
        if found is None:
            if not graph.building_function:
                found = self.new_graph("graph", False), True
            elif "scratch_graph" in getattr(graph, "name", "") and is_eager_outside():
                found = self._new_scratch_graph(), True
            elif self.thread.tracing:
                found = self.thread.tracing[-1], False
            else:
                outer = getattr(graph, "outer_graph", None) or getattr(graph, "_outer_graph", None)
                is_lazy = outer is not None and not is_eager_outside()
                found = self.root_of(outer)[0] if is_lazy else None, False
            self.roots[graph] = found
        return found

    def _growth_of(self, root: Graph, stack: Stack) -> Growth | None:
        growth = root.growth.get(stack)
        if growth is None and stack.spots and root is not self.overflow:
            if root.is_detailed and self._growth < MOST_GROWTH:
                self._growth += 1
                growth = root.growth[stack] = Growth()
        return growth

    def on_node(self, graph: Any, op: Any, frame: FrameType) -> None:
        root, is_root = self.root_of(graph)
        if root is None or root.is_complete:
            return
        stack, position = self.locate(frame)
        node = definition_of(op, frame)
        size, serial, name = size_in_graph_def(node), op._id, node.op
        self.pace.wake()
        if not root.is_scratch:
            self.nodes += 1
            self.unowned += not stack.spots
            stack.nodes += 1
            self.bytes += size
            stack.bytes += size
        root.bytes += size
        if is_root:
            root.nodes += 1
            root.last_id = serial
            root.ops[name] += 1
            if root is not self.overflow:
                root.by_stack[stack] += 1
        else:
            root.inner += 1
        growth = root.growth.get(stack) or self._growth_of(root, stack)
        if growth is None:
            return
        growth.enter(position.loops, root.round)
        growth.nodes += 1
        growth.bytes += size
        growth.names += 1 + len(node.input)
        if is_root:
            growth.last_node = serial
            growth.first_node = serial if growth.first_node < 0 else growth.first_node
        if growth.turns <= CLOSELY_READ_TURNS:
            if name == "Const":
                growth.read_constant(op, node, size, self.sampler.describer)
            else:
                growth.read_op(op, node, root)
        spot = stack.spots[-1]
        if is_due(spot.evaluations) and isinstance(spot.node, OPERATORS) and op.outputs:
            self.thread.result = spot, self.sampler.describer.describe(op.outputs[0])
        if growth.turns == 1:
            self.repeats.on_node(frame, stack, position, size)

    def on_attribute(self, op: Any, name: str, value: Any) -> None:
        """TensorFlow sets a few attributes after it has made the node."""
        root, is_root = self.roots.get(op.graph, (None, False))
        if root is None or not is_root or op._id > root.last_id or root.is_complete:
            return
        if op.type == "Const" or name not in op.node_def.attr:
            root.bytes += len(name) + value.ByteSize() + 6

    def measure_graphs(self) -> None:
        """Building a loop changes nodes that were counted before, so small graphs are asked."""
        for graph, (root, is_root) in list(self.roots.items()):
            if root is None or not is_root or root.is_trace or root is self.overflow:
                continue
            if root.nodes != root.nodes_when_measured and root.bytes < LARGEST_SERIALISED_BYTES:
                root.bytes, root.nodes_when_measured = graph.as_graph_def().ByteSize(), root.nodes

    def on_refusal(self, graph: Any, frame: FrameType) -> None:
        """A finalized graph is about to refuse a node."""
        root, _ = self.root_of(graph)
        stack, position = self.locate(frame)
        growth = self._growth_of(root, stack) if root else None
        if root and growth:
            growth.enter(position.loops, root.round)
            growth.nodes = max(growth.nodes, 1)
            growth.row["afterFinalize"] = True

    def on_run(self, session: Any, handler: Any, frame: FrameType) -> None:
        root, _ = self.root_of(session._graph)
        stack, _ = self.locate(frame)
        runs = self.pace.take_step(self.turns)
        self.session_runs += runs
        if root is None or root is self.overflow:
            return
        root.round += root.nodes != root.nodes_when_run
        root.nodes_when_run = root.nodes
        site = self.runs.setdefault((root, stack), {"runs": 0, "needed": set()})
        if site["runs"] < MOST_SEARCHED_RUNS and handler is not None:
            site["needed"] |= self._needed_by(handler._fetches + handler._targets, root)
        site["runs"] += runs

    def _needed_by(self, fetches: list[Any], root: Graph) -> set[int]:
        """Which loops' last nodes and large constants a run needs. The search is bounded."""
        wanted = set()
        for growth in root.growth.values() if self._searched < self.nodes + 2000 else ():
            if growth.turns > 1 and growth.rounds <= 2:
                wanted.add(growth.last_node)
            if growth.row.get("constantBytes", 0) >= 1024:
                wanted.add(growth.row["largestConstant"])
        earliest = min(wanted, default=sys.maxsize)
        pending = [getattr(fetch, "op", fetch) for fetch in fetches]
        seen: set[int] = set()
        while pending and len(seen) < 50_000:
            op = pending.pop()
            if op._id >= earliest and op._id not in seen:
                seen.add(op._id)
                pending += [*(made.op for made in op.inputs), *op.control_inputs]
        self._searched += len(seen) + len(root.growth) // 16
        return wanted & seen

    def on_call(self, graph: Any, frame: FrameType) -> None:
        """A trace is about to run, or to become a node of another."""
        if self.thread.tracing:
            return
        self.locate(frame)
        calls = self.pace.take_step(self.turns)
        root, is_root = self.roots.get(graph, (None, False))
        if root is not None and is_root:
            root.calls += calls


def is_eager_outside() -> bool:
    """Whether what is outside all traces runs eagerly."""
    return sys.modules["tensorflow.python.framework.ops"].executing_eagerly_outside_functions()
