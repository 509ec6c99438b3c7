"""Reads the user's part of the call stack: each frame's expression, and the loops around it."""

from __future__ import annotations

import ast
import builtins
import inspect
import sys
from types import FrameType
from typing import Any

from .autograph import helper_name, original_node, origins_of
from .sources import Listing, Ownership, Source
from .syntax import (
    COMPREHENSIONS,
    FOR_LOOPS,
    ROUTINES,
    assigned_names,
    callee_name,
    parameters_of,
)

MISSING: Any = object()
MOST_WATCHED = 4
# Of a deeper stack, the middle is left out.
MOST_FRAMES = 24


class Step:
    """A function or a loop on the way to an expression.

    Nothing tells the probe that one has begun again, and tracing every line would cost too much.
    But the variables that it assigns cannot change while it waits for its `child`.
    """

    def __init__(self, source: Source, node: Any, child: Any) -> None:
        self.source, self.node, self.child = source, node, child
        self.is_loop = not isinstance(node, ROUTINES)
        self.is_at_head = child is node
        self.statement = source.addresses[child][0]
        # When in a turn the child may be at work. A staged `if` is, both before and after its body.
        self.latest = -1 if self.is_at_head else source.order[child]
        self.earliest = source.order[child.test] if isinstance(child, ast.If) else self.latest
        targets = assigned_names(node.target) if isinstance(node, FOR_LOOPS) else []
        body = getattr(node, "body", []) if self.is_loop else []
        in_body = [name for statement in body for name in assigned_names(statement)]
        has_body = isinstance(child, (*FOR_LOOPS, ast.While, ast.If)) and not self.is_at_head
        in_child = assigned_names(child) if has_body else []
        names = [parameter.arg for parameter in parameters_of(node)] + targets + in_body
        # Those that differ in a new turn, wherever in it the loop is.
        self.targets = [name for name in targets if name not in in_body][:MOST_WATCHED]
        others = [name for name in dict.fromkeys(names) if name not in in_child + self.targets]
        self.watched = self.targets + others[: MOST_WATCHED - len(self.targets)]
        self.counter, self.counts_from_zero = self._counter()

    def _counter(self) -> tuple[str | None, bool]:
        """The target that goes up by one in each turn."""
        call = getattr(self.node, "iter", None)
        if not isinstance(call, ast.Call) or len(call.args) > 2 or not self.targets:
            return None, False
        if callee_name(call.func) not in ("range", "xrange", "trange", "enumerate"):
            return None, False
        is_first = assigned_names(self.node.target)[0] == self.targets[0]
        return self.targets[0] if is_first else None, len(call.args) == 1 and not call.keywords


class Spot:
    """An expression that a frame was seen at."""

    def __init__(self, source: Source, node: Any, is_converted: bool) -> None:
        self.source, self.node = source, node
        is_method = isinstance(getattr(node, "func", None), ast.Attribute)
        self.line = getattr(node.func, "end_lineno", node.lineno) if is_method else node.lineno
        self.evaluations = 0
        path = [node, *self._loops_and_routine()][::-1]
        # A loop that calls TensorFlow is fetching its next item, unless AutoGraph is staging it.
        if isinstance(node, (ast.For, ast.While)) and not is_converted:
            path.append(node)
        self.steps = [Step(source, outer, inner) for outer, inner in zip(path, path[1:])]
        self.routine = path[0]

    def _loops_and_routine(self) -> list[Any]:
        """Innermost first."""
        found: list[Any] = []
        node, clause = self.node, None
        while True:
            node, child = self.source.parents[node], node
            if isinstance(node, ast.comprehension):
                clause = (node, child is node.iter)
            elif isinstance(node, COMPREHENSIONS):
                loops = node.generators
                if clause and clause[0] is child:
                    loops = loops[: loops.index(child) + (not clause[1])]
                found += loops[::-1]
                if loops and isinstance(node, ast.GeneratorExp):
                    return [*found, node]
            elif isinstance(node, ROUTINES):
                body: Any = getattr(node, "body", None)
                if child is body or (isinstance(body, list) and child in body):
                    return [*found, node]
            elif isinstance(node, (ast.For, ast.While)):
                if child in node.body or child is getattr(node, "test", None):
                    found.append(node)


class Scope:
    """The variables of one call. AutoGraph and comprehensions spread those over several frames."""

    def __init__(self, spot: Spot, frame: FrameType) -> None:
        self.spot = spot
        self.frames = [frame]  # Innermost first.
        self._tables: list[Any] = []

    def get(self, name: str) -> Any:
        if not self._tables:
            self._tables = [*map(locals_of, self.frames), self.frames[0].f_globals, vars(builtins)]
        for table in self._tables:
            if name in table:
                return table[name]
        return MISSING


def locals_of(frame: FrameType) -> Any:
    code = frame.f_code
    if not code.co_flags & inspect.CO_OPTIMIZED or sys.version_info >= (3, 13):
        return frame.f_locals
    # Reading them refills the frame's one dictionary, which the function may be going through.
    if "locals" in code.co_names or "vars" in code.co_names:
        return {}
    shared = frame.f_locals
    copy = dict(shared)
    # Left in there, they would outlive their variables. Three references are ours and the frame's.
    if sys.getrefcount(shared) == 3 and len(shared) <= len(
        code.co_varnames + code.co_cellvars + code.co_freevars
    ):
        shared.clear()
    return copy


class File:
    """A file that frames run: one of the user's, or what AutoGraph made of a function in one."""

    def __init__(self, source: Source, origins: dict[int, tuple[str, int]]) -> None:
        self.source, self.origins = source, origins
        self.listings: dict[int, Listing] = {}
        # By code and instruction: the spot, and whether the frame only runs a part of its routine.
        self.spots: dict[tuple[int, int], tuple[Spot, bool]] = {}


class Stacks:
    def __init__(self) -> None:
        self._ownership = Ownership()
        self._files: dict[str, File | None] = {}
        self._spots: dict[Any, Spot] = {}

    def source_of(self, filename: str, scope: dict[str, Any]) -> Source | None:
        if filename not in self._files:
            self._files[filename] = None
            if self._ownership.is_own(filename, scope):
                self._files[filename] = self._parse(filename, scope, {})
        file = self._files[filename]
        return file.source if file is not None and not file.origins else None

    @staticmethod
    def _parse(filename: str, scope: dict[str, Any], origins: Any) -> File | None:
        try:
            source = Source(filename, scope)
        except (SyntaxError, ValueError):  # It has been edited since it was run.
            return None
        return File(source, origins) if source.statements else None

    def _open(self, frame: FrameType) -> File | None:
        filename = frame.f_code.co_filename
        origins = origins_of(frame)
        if origins:
            is_own = self.source_of(next(iter(origins.values()))[0], frame.f_globals)
            self._files[filename] = self._parse(filename, {}, origins) if is_own else None
        elif "ag__" in frame.f_code.co_freevars:
            return None
        else:
            self.source_of(filename, frame.f_globals)
        return self._files[filename]

    def _locate(self, file: File, frame: FrameType) -> tuple[Spot, bool]:
        code = frame.f_code
        if id(code) not in file.listings:
            file.listings[id(code)] = Listing(code)
        source = file.source
        node = source.node_at(frame, file.listings[id(code)])
        delegates = isinstance(node, COMPREHENSIONS) and not isinstance(node, ast.GeneratorExp)
        if file.origins:
            delegates |= helper_name(node) not in ("", "converted_call")
            known = [line for line in file.origins if line <= frame.f_lineno] or file.origins
            filename, line = file.origins[max(known)]
            source = self.source_of(filename, frame.f_globals) or source
            node = original_node(file.source, node, source, line)
        if node not in self._spots:
            self._spots[node] = Spot(source, node, bool(file.origins))
        return self._spots[node], delegates

    def entry_of(self, frame: FrameType | None) -> FrameType | None:
        """The library's frame that the user's innermost one called, if all files are known."""
        files, entry = self._files, None
        while frame is not None:
            file = files.get(frame.f_code.co_filename, MISSING)
            if file is not None:
                return None if file is MISSING else entry
            entry, frame = frame, frame.f_back
        return None

    def read(self, frame: FrameType | None) -> list[Scope]:
        """Outermost first."""
        files = self._files
        scopes: list[Scope] = []
        while frame is not None:
            code = frame.f_code
            file = files.get(code.co_filename, MISSING)
            if file is MISSING:
                file = self._open(frame)
            if file is not None:
                key = (id(code), frame.f_lasti)
                if key not in file.spots:
                    file.spots[key] = self._locate(file, frame)
                spot, delegates = file.spots[key]
                if delegates and scopes and scopes[-1].spot.routine is spot.routine:
                    scopes[-1].frames.append(frame)
                else:
                    scopes.append(Scope(spot, frame))
            frame = frame.f_back
        del scopes[MOST_FRAMES // 2 : -MOST_FRAMES // 2]
        return scopes[::-1]
