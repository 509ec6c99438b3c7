"""Works back from a statement through those that ran before it, from the text alone."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from .sources import Source
from .syntax import ROUTINES, callee_name

JUMPS = (ast.Break, ast.Continue, ast.Return, ast.Raise, ast.Try)


def path_of(node: Any) -> str:
    """The same for any two expressions that may be one variable, attribute or container's item."""
    if isinstance(node, ast.Subscript):
        return f"{callee_name(node.value)}[]"
    return f".{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def changed_by(node: Any) -> set[str]:
    """The paths that it assigns."""
    if isinstance(node, (*ROUTINES, ast.ClassDef)):
        return set()
    parts = ast.walk(node)
    return {path_of(p) for p in parts if isinstance(getattr(p, "ctx", None), (ast.Store, ast.Del))}


def blocks_of(node: Any) -> list[list[Any]]:
    return [getattr(node, name, []) for name in ("body", "orelse", "finalbody")]


class Trail:
    """It gives nodes latest first, each with whether it is a simple statement that surely ran."""

    def __init__(self, source: Source, last: Any, turned: Any, entered: list[Any]) -> None:
        """`last` was seen to run. One loop may have `turned`, and some are in their first turn."""
        self._parents, self._turned, self._entered = source.parents, turned, entered
        self._around_last: set[Any] = set()
        while last is not None:
            self._around_last.add(last)
            last = self._parents.get(last)

    def before(self, statement: Any) -> Iterator[tuple[Any, bool]]:
        """As far as the start of the call, or of a loop's last turn."""
        while not isinstance(self._parents[statement], (ast.Lambda, ast.ClassDef)):
            parent = self._parents[statement]
            block = next((block for block in blocks_of(parent) if statement in block), [statement])
            yield from self._through(block[: block.index(statement)])
            if isinstance(parent, ROUTINES):
                return
            if isinstance(parent, (ast.For, ast.While)):
                yield getattr(parent, "target", ast.Pass()), False
                if parent is self._turned:
                    yield from self._through(block)
                if parent not in self._entered:
                    return
            statement = parent

    def _through(self, block: list[Any]) -> Iterator[tuple[Any, bool]]:
        for statement in block[::-1]:
            if not hasattr(statement, "body"):
                yield statement, True
                continue
            is_definition = isinstance(statement, (*ROUTINES, ast.ClassDef))
            taken = [one for one in blocks_of(statement) if self._around_last.intersection(one)]
            if isinstance(statement, ast.With):
                taken = [statement.body]
            if taken and not is_definition:
                if not any(isinstance(part, JUMPS) for part in ast.walk(statement)):
                    yield from self._through(taken[0])
            yield statement, False
