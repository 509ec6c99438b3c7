"""Leads from the code that AutoGraph generates back to the expression that the user wrote."""

from __future__ import annotations

import ast
from types import FrameType
from typing import Any

from .sources import Source
from .syntax import callee_name


def helper_name(node: Any) -> str:
    """The `name` of `ag__.name(...)`, or ""."""
    owner = getattr(getattr(node, "func", None), "value", None)
    return node.func.attr if getattr(owner, "id", "") == "ag__" else ""


def operation_of(node: Any) -> tuple[str, str] | None:
    """What an expression does, in terms that converting it leaves as they were."""
    if helper_name(node) == "converted_call":
        callee = node.args[0].args[0] if helper_name(node.args[0]) == "ld" else node.args[0]
        # In 1.x a method is named by a string.
        name = getattr(callee, "value" if isinstance(callee, ast.Constant) else "s", None)
        return "Call", name or callee_name(callee)
    if isinstance(node, ast.Call):
        return None if helper_name(node) else ("Call", callee_name(node.func))
    if isinstance(node, (ast.BinOp, ast.UnaryOp, ast.AugAssign, ast.Subscript, ast.Compare)):
        return type(node).__name__, type(getattr(node, "op", None)).__name__
    return None


def origins_of(frame: FrameType) -> dict[int, tuple[str, int]]:
    """If the frame runs generated code: the file and line that each of its lines came from."""
    filename = frame.f_code.co_filename
    if "ag__" not in frame.f_code.co_freevars and "ag__" not in frame.f_globals:
        return {}
    caller = frame.f_back
    while caller is not None:
        if caller.f_code.co_name == "converted_call":
            source_map = getattr(caller.f_locals.get("converted_f"), "ag_source_map", None) or {}
            origins = {
                line.lineno: (origin.loc.filename, origin.loc.lineno)
                for line, origin in source_map.items()
                if line.filename == filename
            }
            if origins:
                return origins
        caller = caller.f_back
    return {}


def original_node(generated: Source, node: Any, original: Source, line: int) -> Any:
    """The expression on a line of the original that became `node`, or else its statement."""
    operation = operation_of(node)
    theirs = original.nodes_on(line)
    alike = [other for other in theirs if operation and operation_of(other) == operation]
    if not alike:
        return theirs[0]
    ours = generated.nodes_on(generated.addresses[node][0])
    nth = [other for other in ours if operation_of(other) == operation].index(node)
    return alike[min(nth, len(alike) - 1)]
