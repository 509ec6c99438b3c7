"""Reads what a call gave from the frame of whatever it was passed to, as in `f(g(x))`.

That frame is making its first node, and so has not yet turned any argument into a tensor.
"""

from __future__ import annotations

import ast
import inspect
import sys
from types import FrameType
from typing import Any

from .stacks import MISSING, Scope, locals_of
from .syntax import callee_name
from .values import tensor_kind, value_of


def frame_called_by(caller: FrameType) -> FrameType | None:
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_back is not caller:
        frame = frame.f_back
    return frame


def positional_arguments(frame: FrameType) -> tuple[list[Any], list[Any]]:
    """Those that have names, and those in `*args`."""
    code, given = frame.f_code, locals_of(frame)
    named: tuple[str, ...]
    if code.co_name == "converted_call":
        named, rest = (), given.get("args")
    else:
        named = code.co_varnames[: code.co_argcount]
        has_rest = code.co_flags & inspect.CO_VARARGS
        rest = given.get(code.co_varnames[len(named) + code.co_kwonlyargcount]) if has_rest else ()
    return [given.get(name, MISSING) for name in named], [*rest] if type(rest) is tuple else []


def is_graph_tensor(value: Any) -> bool:
    return tensor_kind(value) == "tensor"


def tensors_passed(scope: Scope) -> list[tuple[Any, Any]]:
    """Each call among the operands of the scope's expression that gave a tensor, with that."""
    node = scope.spot.node
    if isinstance(node, ast.Call):
        operands = node.args
    elif isinstance(node, ast.BinOp):
        operands = [node.left, node.right]
    else:
        operands = [node.target, node.value] if isinstance(node, ast.AugAssign) else []
    has_call = any(isinstance(operand, ast.Call) for operand in operands)
    frame = frame_called_by(scope.frames[0]) if has_call else None
    if frame is None or any(isinstance(operand, ast.Starred) for operand in operands):
        return []
    named, rest = positional_arguments(frame)
    values = named + rest
    if isinstance(node, ast.Call):
        # A builtin such as `sum` has no frame, and a method has one more argument.
        is_builtin = type(value_of(node.func, scope.get, {})) in (type(sum), type)
        is_named = frame.f_code.co_name == callee_name(node.func)
        is_plain = is_named and frame.f_code.co_varnames[:1] not in (("self",), ("cls",))
        if is_builtin or not (is_plain if named else len(rest) == len(operands)):
            return []
    elif not all(map(tensor_kind, values[:2])):
        # Python asks the right operand if the left one is no tensor.
        known = [value_of(operand, scope.get, {}) is not MISSING for operand in operands]
        if len(values) < 2 or not any(known):
            return []
        other = value_of(operands[known.index(True)], scope.get, {})
        values = [MISSING if tensor_kind(other) else values[0]] * 2
    pairs = zip(operands, values)
    return [pair for pair in pairs if isinstance(pair[0], ast.Call) and is_graph_tensor(pair[1])]
