"""Samples the values of expressions, ever more rarely. They tell the rules what a loop goes over.

The probe gets control only when TensorFlow is called. It then reads the variables of the current
statement, and of those that must have run since the last time.
"""

from __future__ import annotations

import ast
from typing import Any, Callable, Iterator

from .operands import tensors_passed
from .sources import Source
from .stacks import MISSING, Scope, Spot
from .syntax import (
    COMPREHENSIONS,
    ROUTINES,
    assigned_names,
    callee_name,
    children_of,
    parameters_of,
)
from .trail import Trail, changed_by, path_of
from .turns import Position, Turn
from .values import Describer, comes_from_gradient, tensor_kind, value_of

DENSE_SAMPLES = 8
MOST_STATEMENTS = 24
# Of what has run, and could not be read.
UNKNOWN = {"kind": "unseen", "shape": None}
SAMPLED_NODES = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.List, ast.Tuple)
EXITS = (ast.Return, ast.Yield, ast.YieldFrom)


def is_due(count: int) -> bool:
    return count <= DENSE_SAMPLES or count & (count - 1) == 0


class Count:
    def __init__(self) -> None:
        self.evaluations = 0
        self.events = 0


class Seen:
    """The samples of one expression."""

    def __init__(self, source: Source, count: Count | Spot) -> None:
        self.source = source
        self.count = count  # Of something that runs whenever it does.
        self.row: dict[str, Any] = {"samples": 0, "first": UNKNOWN, "last": UNKNOWN, "shape": None}
        self._identity: Any = None

    def add(self, sample: dict[str, Any], identity: Any) -> None:
        row = self.row
        row["samples"] += 1
        shape = sample.get("shape", [])
        if row["first"] is UNKNOWN:
            row["first"], self._identity = sample, identity
        elif sample != row["first"] or identity != self._identity:
            row["varies"] = True
        if row["last"]["kind"] == sample["kind"] and shape != row["shape"]:
            is_same_rank = None not in (shape, row["shape"]) and len(shape) == len(row["shape"])
            pairs = zip(shape, row["shape"]) if is_same_rank else ()
            shape = [a if a == b else -1 for a, b in pairs] if is_same_rank else None
        row.update(last=sample, shape=shape)


def sure_parts(node: Any) -> Iterator[Any]:
    """The nodes that are evaluated whenever this one is, and with the same variables."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, COMPREHENSIONS):
            pending.append(node.generators[0].iter)
        elif isinstance(node, (ast.BoolOp, ast.IfExp)):
            pending.append(children_of(node)[0])
        elif not isinstance(node, ROUTINES):
            pending += [child for child in children_of(node) if not isinstance(child, ast.stmt)]


def is_returned(scope: Scope, caller: Scope) -> bool:
    """Whether the call that a scope is at gives what its caller's call will."""
    node, routine = scope.spot.node, scope.spot.routine
    if not isinstance(node, ast.Call) or not isinstance(routine, ast.FunctionDef):
        return False
    is_called = callee_name(getattr(caller.spot.node, "func", None)) == routine.name
    is_last = getattr(routine.body[-1], "value", None) is node
    if not is_called or not is_last or routine.decorator_list:
        return False
    exits = [part for part in ast.walk(routine) if isinstance(part, EXITS)]
    return exits == [routine.body[-1]]


def is_assigned_before(spot: Spot, name: str) -> bool:
    order = spot.source.order
    return any(
        isinstance(node, ast.Name)
        and node.id == name
        and not isinstance(node.ctx, ast.Load)
        and order.get(node, 0) < order[spot.node]
        for node in ast.walk(spot.routine)
    )


def reader(scope: Scope, root: Any, stale: set[str]) -> Callable[[Any], Any]:
    """Reads the parts of a statement, but for those that have been assigned since it ran."""
    parts = sure_parts(root) if stale else ()
    known = {node: MISSING for node in parts if path_of(node) in stale}
    return lambda node: value_of(node, scope.get, known)


class Sampler:
    def __init__(self) -> None:
        self.describer = Describer()
        self.seen: dict[Any, Seen] = {}
        self._counts: dict[Any, Count] = {}
        self._returns: dict[Any, Spot] = {}  # By call: where its function has its one `return`.

    def count_of(self, node: Any) -> Count:
        if node not in self._counts:
            self._counts[node] = Count()
        return self._counts[node]

    def mark(self, source: Source, node: Any, count: Count | Spot) -> Seen:
        """Notes that a node has run."""
        if node not in self.seen:
            self.seen[node] = Seen(source, count)
        return self.seen[node]

    def note(self, source: Source, node: Any, count: Count | Spot, value: Any) -> None:
        seen = self.mark(source, node, count)
        if value is not MISSING:
            seen.add(*self.describer.describe(value))
            inner = self._returns.pop(node, None)
            if inner is not None:
                self.note(inner.source, inner.node, inner, value)

    def visit(self, position: Position) -> None:
        turned = None
        entered = []
        for scope, turn, moved in position.began:
            if not (moved or turn.index):
                entered.append(turn.step.node)
            self._begin(scope, turn, moved)
            turned = turned or (turn.step.node if moved else None)
        for depth in range(position.first_moved, len(position.scopes)):
            scope = position.scopes[depth]
            spot = scope.spot
            spot.evaluations += 1
            if is_due(spot.evaluations):
                is_same_call = depth == position.first_moved
                self._sweep(scope, position.previous if is_same_call else None, turned, entered)
                if depth > 0 and is_returned(scope, position.scopes[depth - 1]):
                    self._returns[position.scopes[depth - 1].spot.node] = spot

    def _begin(self, scope: Scope, turn: Turn, moved: int) -> None:
        node, source = turn.step.node, turn.step.source
        count = self.count_of(node)
        count.evaluations += moved or turn.index + 1
        count.events += 1
        if not is_due(count.events):
            return
        if isinstance(node, ast.While):
            self.mark(source, node.test, count).count = count
        elif not turn.step.is_loop:
            for parameter in parameters_of(node):
                value = scope.get(parameter.arg)
                is_as_given = parameter.arg not in assigned_names(node) or (
                    tensor_kind(value) and not is_assigned_before(scope.spot, parameter.arg)
                )
                if is_as_given:
                    self.note(source, parameter, count, value)
        else:
            for target in sure_parts(node.target):
                value = MISSING if turn.step.is_at_head else value_of(target, scope.get, {})
                self.note(source, target, count, value)
            if not moved:
                self._note_iterable(scope, node)

    def _note_iterable(self, scope: Scope, loop: Any) -> None:
        entries = self.count_of(loop.iter)
        entries.evaluations += 1
        self._note_reads(scope, loop.iter, entries, changed_by(loop))
        self.mark(scope.spot.source, loop.iter, entries).count = entries
        # The iterable may be a call, which cannot be read, so its first item speaks for it.
        items = [scope.get(name) for name in assigned_names(loop.target)]
        if any(tensor_kind(item) == "tensor" and comes_from_gradient(item) for item in items):
            row = self.seen[loop.iter].row
            row["last"] = {**row["last"], "holdsGradients": True}

    def _note_reads(self, scope: Scope, root: Any, count: Count | Spot, stale: set[str]) -> None:
        read = reader(scope, root, stale)
        for node in sure_parts(root):
            if isinstance(node, SAMPLED_NODES):
                is_read = isinstance(getattr(node, "ctx", None) or ast.Load(), ast.Load)
                value = read(node) if is_read else MISSING
                if value is not MISSING or isinstance(node, ast.Call):
                    self.note(scope.spot.source, node, count, value)

    def _sweep(self, scope: Scope, previous: Spot | None, turned: Any, entered: list[Any]) -> None:
        spot, source = scope.spot, scope.spot.source
        self.mark(source, spot.node, spot).count = spot
        for operand, tensor in tensors_passed(scope):
            self.note(source, operand, spot, tensor)
        root = statement = spot.node
        while not isinstance(statement, ast.stmt):
            parent = source.parents[statement]
            if root is statement and not isinstance(parent, (*ROUTINES, *COMPREHENSIONS)):
                root = parent
            statement = parent
        if isinstance(root, ast.AugAssign):
            self.note(source, root.target, spot, value_of(root.target, scope.get, {}))
        if not isinstance(root, (ast.For, ast.comprehension)):
            self._note_reads(scope, root, spot, set())
        if root is not statement and isinstance(spot.routine, (ast.Lambda, ast.GeneratorExp)):
            return
        last = previous.node if previous else None
        while last is not None and not isinstance(last, ast.stmt):
            last = source.parents[last]
        if last is statement and turned is None:
            return
        stale: set[str] = set()
        trail = Trail(source, last, turned, entered)
        for (earlier, has_run), _ in zip(trail.before(statement), range(MOST_STATEMENTS)):
            if has_run:
                self._note_results(scope, earlier, stale)
            stale.update(changed_by(earlier))
            if has_run:
                self._note_reads(scope, earlier, spot, stale)
            if earlier is last:
                break

    def _note_results(self, scope: Scope, statement: Any, stale: set[str]) -> None:
        """What an assignment gave its targets, which is also what its right side was."""
        source, spot = scope.spot.source, scope.spot
        read = reader(scope, statement, stale)
        if isinstance(statement, ast.AugAssign):
            self.note(source, statement, spot, read(statement.target))
        for whole in statement.targets if isinstance(statement, ast.Assign) else []:
            for target in getattr(whole, "elts", [whole]):
                self.note(source, target, spot, read(target))
            given = read(whole)
            if isinstance(statement.value, (ast.Call, *COMPREHENSIONS)):
                self.note(source, statement.value, spot, given)
            if isinstance(statement.value, ast.ListComp) and type(given) is list:
                for item in given[:1] + given[-1:]:
                    self.note(source, statement.value.elt, spot, item)
