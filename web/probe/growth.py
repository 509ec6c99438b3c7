"""Adds up the nodes that each call stack makes in each graph."""

from __future__ import annotations

import collections
import re
import sys
from typing import Any

from .sources import Source
from .stacks import Spot
from .turns import Turn
from .values import Describer, dims_of, dtype_of

# A stack's later turns repeat its first ones, so only their sizes are read.
CLOSELY_READ_TURNS = 8
MOST_CONVERSIONS = 24
EMPTY_GRAPH_BYTES = 5  # Its version.
SMALL_CONSTANT_BYTES = 1 << 16
LARGEST_SERIALISED_BYTES = 16 << 20
VARIABLE_OPS = ("VariableV2", "VarHandleOp", "Variable")
SUM_OPS = ("Add", "AddV2", "AddN", "AccumulateNV2")
RANDOM_OP = re.compile("Random(?!ShuffleQueue|Dataset)|(Parameterized)?TruncatedNormal|Multinomial")
EFFECT_OP = re.compile(
    "Assign|(Resource)?(Sparse)?Apply|(Resource)?Scatter(?!Nd$)|(Resource)?StridedSliceAssign"
    "|Print|Save|CountUpTo|Queue(En|De)queue|IteratorGetNext|MakeIterator|(Eager)?PyFunc$"
)


class Stack:
    """The user's frames, outermost first, with all that they have added to any graph."""

    def __init__(self, spots: tuple[Spot, ...]) -> None:
        self.spots = spots
        self.nodes = self.bytes = 0
        # For each file, the innermost line.
        self.lines: dict[Source, int] = {spot.source: spot.line for spot in spots}


class Graph:
    """A tf.Graph or a trace. What its bodies hold is `inner`."""

    def __init__(self, name: str, is_trace: bool) -> None:
        self.name, self.is_trace = name, is_trace
        self.nodes = self.inner = self.last_id = 0
        self.bytes = EMPTY_GRAPH_BYTES
        self.ops: collections.Counter[str] = collections.Counter()
        self.by_stack: collections.Counter[Stack] = collections.Counter()
        self.growth: dict[Stack, Growth] = {}
        self.round = 0  # How many runs have found it larger than the run before.
        self.nodes_when_run = self.nodes_when_measured = 0
        self.calls = 0
        self.is_stateful = self.is_scratch = self.is_complete = False
        self.is_detailed = True  # Whether its growth is kept, and not only its size.


class Growth:
    """The nodes that one stack added to one graph."""

    def __init__(self) -> None:
        self.nodes = self.bytes = self.names = self.turns = self.rounds = 0
        self.first_node = self.last_node = -1
        self.loops: list[dict[str, Any]] = []
        self.row: dict[str, Any] = {}  # The rest of what the record says.
        self._at: list[tuple[int, int]] = []
        self._round = self._constants = 0
        self._seeds: set[int] = set()

    def enter(self, loops: list[Turn], round_now: int) -> None:
        """The outermost loop that has moved on since the stack's last turn counts this one."""
        at = [(turn.entry, turn.index) for turn in loops]
        is_new_round = self.turns == 0 or round_now != self._round
        if at == self._at and not is_new_round:
            return
        if self.turns and self.turns & (self.turns - 1) == 0:
            self.row.setdefault("bytesByDoubling", []).append(self.bytes)
        self.turns += 1
        self.rounds += is_new_round
        # The assign that initialises a shared variable is no part of what the later turns do.
        if self.turns == 2 and self.row.get("makesVariables"):
            self.row["makesEffects"] = False
        for turn in loops[len(self.loops) :]:
            counts = {"acrossRuns": 0, "withinRun": 0, "longest": 0, "advance": 0}
            self.loops.append({"loop": turn.step, **counts})
        for repeat, (_, index) in zip(self.loops, at):
            repeat["longest"] = max(repeat["longest"], index + 1)
        for repeat, now, before in zip(self.loops, at, self._at):
            if now != before:
                if now[0] == before[0]:
                    repeat["acrossRuns" if is_new_round else "withinRun"] += 1
                    repeat["advance"] += now[1] - before[1]
                break
        self._at, self._round, self._constants = at, round_now, 0

    def read_constant(self, op: Any, node: Any, size: int, describer: Describer) -> None:
        shape = dims_of(op.outputs[0].shape) or []
        dtype = dtype_of(op.outputs[0])
        if size > self.row.get("constantBytes", 0) and op._id == self.last_node:
            self.row.update(largestConstant=op._id, constantBytes=size)
            self.row.update(constantDtype=dtype, constantShape=shape)
        self._constants += 1
        if self._constants > MOST_CONVERSIONS:
            return
        count, content = elements_of(op.outputs[0]), 0
        if count <= SMALL_CONSTANT_BYTES and re.match("u?int|float|bool", dtype):
            to_array = sys.modules["tensorflow.python.framework.tensor_util"].MakeNdarray
            content = describer.content_of(to_array(node.attr["value"].tensor))
        conversions = self.row.setdefault("conversions", [])
        if self._constants > len(conversions):
            conversions.append({"dtype": dtype, "size": count, "content": content})
        elif conversions[self._constants - 1]["content"] != content:
            conversions[self._constants - 1]["varies"] = True

    def read_op(self, op: Any, node: Any, graph: Graph) -> None:
        row, name = self.row, node.op
        if name in VARIABLE_OPS:
            row.update(makesVariables=True, remakesVariables=self.turns > 1)
        elif name in ("Placeholder", "PlaceholderWithDefault"):
            row["makesPlaceholders"] = not graph.is_trace and op._id == self.last_node
        elif RANDOM_OP.match(name):
            row["makesRandom"] = graph.is_stateful = True
            if "seed" in node.attr and node.attr["seed"].i:
                row["repeatsASeed"] = node.attr["seed2"].i in self._seeds
                self._seeds.add(node.attr["seed2"].i)
        elif EFFECT_OP.match(name):
            row["makesEffects"] = graph.is_stateful = True
        elif name == "ReadVariableOp":
            graph.is_stateful = True
        elif name in SUM_OPS:
            self._read_sum(op)

    def _read_sum(self, op: Any) -> None:
        terms = [term.op for term in op.inputs]
        self.row["terms"] = self.row.get("terms", 1) + len(terms) - 1
        computed = sum(
            bool(len(term.inputs))
            and term.type not in ("Identity", "ReadVariableOp")
            and not self.first_node <= term._id <= self.last_node
            for term in terms
        )
        size = elements_of(op.outputs[0]) * op.outputs[0].dtype.size
        self.row["termBytes"] = min(self.row.get("termBytes", 0) + computed * size, 1 << 40)


def elements_of(tensor: Any) -> int:
    return min(tensor.shape.num_elements() or 0, 1 << 40)


def definition_of(op: Any, maker: Any) -> Any:
    """Its NodeDef. For a large constant, asking TensorFlow would make three more copies."""
    if op.type == "Const" and elements_of(op.outputs[0]) > SMALL_CONSTANT_BYTES:
        return maker.f_locals.get("node_def") or op.node_def
    return op.node_def


def size_in_graph_def(node: Any) -> int:
    size = node.ByteSize()
    return size + 1 + (size.bit_length() + 6) // 7
