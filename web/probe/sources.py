"""The job's own files, and the expression in them that a frame is evaluating."""

from __future__ import annotations

import ast
import bisect
import dis
import linecache
import os
import sys
import sysconfig
import warnings
from types import CodeType, FrameType
from typing import Any

from .syntax import (
    COMPREHENSIONS,
    FUNCTIONS,
    callee_name,
    children_as_run,
    children_of,
    is_literal,
    kind_of,
    own_nodes,
)

SCOPES_BY_CODE_NAME = {
    "<lambda>": ast.Lambda,
    "<listcomp>": ast.ListComp,
    "<setcomp>": ast.SetComp,
    "<dictcomp>": ast.DictComp,
    "<genexpr>": ast.GeneratorExp,
}


def kinds_for(instruction: dis.Instruction) -> tuple[type, ...]:
    """The kinds of node that an instruction may be evaluating."""
    name = instruction.opname
    if name.startswith(("CALL", "PRECALL")) and "INTRINSIC" not in name and name != "CALL_FINALLY":
        return (ast.Call, *COMPREHENSIONS)
    if name in ("BINARY_SUBSCR", "BINARY_SLICE") or instruction.argrepr == "[]":
        return (ast.Subscript,)
    if name.startswith("INPLACE") or (name == "BINARY_OP" and instruction.argrepr.endswith("=")):
        return (ast.AugAssign,)
    if name.startswith("BINARY"):
        return (ast.BinOp,)
    if name.startswith("UNARY"):
        return (ast.UnaryOp,)
    return (ast.Compare,) if name == "COMPARE_OP" else ()


def cell_number(filename: str) -> int:
    """Of a notebook's cell, as it was counted when it ran; or 0 for any other code."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if shell is None or os.path.isfile(filename) and "ipykernel_" not in filename:
        return 0
    return getattr(shell.compile, "_filename_map", {}).get(filename) or shell.execution_count


class Source:
    """A file's syntax tree, indexed."""

    def __init__(self, filename: str, scope: dict[str, Any]) -> None:
        self.filename, self.path = filename, os.path.abspath(filename)
        self.cell = cell_number(filename)
        self.module = scope.get("__name__") or ""
        self.package = scope.get("__package__") or ""
        self.text = "".join(linecache.getlines(filename, scope))
        self.parents: dict[Any, Any] = {}
        self.order: dict[Any, int] = {}  # In which the nodes finish running.
        self.addresses: dict[Any, tuple[int, str, int]] = {}
        self.statements: dict[int, list[Any]] = {}  # By first line.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.tree = ast.parse(self.text)
        self._address_nodes()
        self._order_nodes()
        self._first_lines = sorted(self.statements)

    def _address_nodes(self) -> None:
        counts: dict[tuple[int, str], int] = {}
        pending = [(child, self.tree, 0) for child in children_of(self.tree)[::-1]]
        while pending:
            node, parent, line = pending.pop()
            if isinstance(node, ast.stmt):
                line = self._first_line(node)
                self.statements.setdefault(line, []).append(node)
            key = (line, kind_of(node))
            counts[key] = counts.get(key, -1) + 1
            self.addresses[node] = (*key, counts[key])
            self.parents[node] = parent
            pending += [(child, node, line) for child in children_of(node)[::-1]]

    def _order_nodes(self) -> None:
        pending, backwards = [self.tree], []
        while pending:
            backwards.append(pending.pop())
            pending += children_as_run(backwards[-1])
        self.order = {node: rank for rank, node in enumerate(backwards[::-1])}

    def _first_line(self, statement: Any) -> int:
        line = statement.lineno
        if sys.version_info < (3, 8) and getattr(statement, "decorator_list", None):
            while line < statement.body[0].lineno:
                words = linecache.getline(self.filename, line).split()
                if words[:1] in (["def"], ["class"], ["async"]):
                    break
                line += 1
        return line

    def statement_line(self, line: int | None) -> int:
        """The first line of the statement that a line is part of."""
        return self._first_lines[max(0, bisect.bisect(self._first_lines, line or 0) - 1)]

    def nodes_on(self, line: int | None) -> list[Any]:
        statements = self.statements[self.statement_line(line)]
        return [node for statement in statements for node in own_nodes(statement)]

    def definition_of(self, code: CodeType) -> Any:
        """The `def`, lambda or comprehension that was compiled to this code, or None."""
        if code.co_name not in SCOPES_BY_CODE_NAME:
            later = self._first_lines[bisect.bisect_left(self._first_lines, code.co_firstlineno) :]
            named = (node for line in later for node in self.statements[line])
            return next(
                (
                    node
                    for node in named
                    if isinstance(node, FUNCTIONS) and node.name == code.co_name
                ),
                None,
            )
        kind = SCOPES_BY_CODE_NAME[code.co_name]
        used = {*code.co_names, *code.co_varnames, *code.co_freevars}

        def mismatch(node: Any) -> tuple[bool, int]:
            names = {callee_name(part) for part in ast.walk(node)}
            return node.lineno != code.co_firstlineno, len(names ^ used)

        alike = [node for node in self.nodes_on(code.co_firstlineno) if isinstance(node, kind)]
        return min(alike, key=mismatch, default=None)

    def _scope_within_statement(self, node: Any) -> Any:
        """The lambda or comprehension whose own code evaluates a node, or None."""
        outer_iterable_of = None
        while not isinstance(node, ast.stmt):
            node, child = self.parents[node], node
            if isinstance(node, ast.comprehension) and child is node.iter:
                is_first = self.parents[node].generators[0] is node
                outer_iterable_of = self.parents[node] if is_first else None
            elif isinstance(node, ast.Lambda) and child is node.body:
                return node
            elif isinstance(node, COMPREHENSIONS) and node is not outer_iterable_of:
                return node
        return None

    def node_at(self, frame: FrameType, listing: Listing) -> Any:
        """The expression that a frame is evaluating, or else its statement."""
        at = listing.index_of(frame.f_lasti)
        instruction = listing.instructions[at]
        kinds = kinds_for(instruction)
        nodes = self.nodes_on(frame.f_lineno)
        alike: list[Any] = [node for node in nodes if isinstance(node, kinds)]
        where = getattr(instruction, "positions", None)
        if where is not None and where.end_col_offset is not None:
            end = (where.end_lineno, where.end_col_offset)
            ending = [node for node in alike if (node.end_lineno, node.end_col_offset) == end]
            exact = [node for node in ending if node.col_offset == where.col_offset]
            return (exact or ending or nodes)[0]
        # With no columns, a statement's nth instruction of a kind is its nth node of that kind.
        is_inner = frame.f_code.co_name in SCOPES_BY_CODE_NAME
        scope = self.definition_of(frame.f_code) if is_inner else None
        alike = [n for n in alike if self._scope_within_statement(n) is scope and not is_literal(n)]
        if not alike:
            return scope if isinstance(scope, COMPREHENSIONS) else nodes[0]
        line, nth = self.statement_line(frame.f_lineno), 0
        while at > 0 and self.statement_line(listing.lines[at - 1]) == line:
            at -= 1
            nth += kinds_for(listing.instructions[at]) == kinds
        return sorted(alike, key=self.order.__getitem__)[nth % len(alike)]


class Listing:
    """A code object's instructions, each with its line."""

    def __init__(self, code: CodeType) -> None:
        self.code = code
        self.instructions = [i for i in dis.get_instructions(code) if i.opname != "EXTENDED_ARG"]
        self._offsets = [instruction.offset for instruction in self.instructions]
        offsets, lines = zip(*dis.findlinestarts(code))
        self.lines = [lines[max(0, bisect.bisect(offsets, at) - 1)] for at in self._offsets]

    def index_of(self, offset: int) -> int:
        while self.code.co_code[offset] == dis.EXTENDED_ARG:
            offset += 2
        return bisect.bisect(self._offsets, offset) - 1


class Ownership:
    """Tells the job's own files from those of Python and of installed packages."""

    def __init__(self) -> None:
        folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "scripts")]
        self._foreign = tuple(os.path.join(os.path.realpath(folder), "") for folder in folders)
        self._included = os.environ.get("GRAPHLOOP_INCLUDE", "").split(",")

    def is_own(self, filename: str, scope: dict[str, Any]) -> bool:
        if scope is globals() or not linecache.getlines(filename, scope):
            return False
        name = getattr(scope.get("__spec__"), "name", None) or scope.get("__name__") or "?"
        package = name.split(".")[0]
        if package in self._included:
            return True
        path = os.path.realpath(filename)
        is_installed = {"site-packages", "dist-packages"} & set(path.split(os.sep))
        is_library = package in ("tensorflow", "tensorflow_core", "keras", "tf_keras")
        return not (is_installed or is_library or path.startswith(self._foreign))
