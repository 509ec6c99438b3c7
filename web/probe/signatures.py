"""Describes the arguments of a trace, and finds the one that differs from the last trace's."""

from __future__ import annotations

import functools
import inspect
import types
from typing import Any

from .values import dims_of, dtype_of, is_a, tensor_kind

MOST_DESCRIBED = 64


def unwrapped(function: Any) -> Any:
    """The function behind decorators, partial application and binding, or None."""
    for _ in range(16):
        if isinstance(function, functools.partial):
            function = function.func
        elif type(function) is types.MethodType:
            function = function.__func__
        elif "__wrapped__" in getattr(function, "__dict__", ()):
            function = function.__wrapped__
        elif is_a(function, "tensorflow.python.util.tf_decorator", "TFDecorator"):
            function = function.decorated_target
        else:
            break
    return function if type(function) is types.FunctionType else None


def trace_type(value: Any, depth: int = 0) -> tuple[str, str, Any]:
    """Its kind, a few words for it, and what else a trace depends on. A string is not quoted."""
    cls = type(value)
    if tensor_kind(value) == "variable":
        return "object", "a variable", id(value)
    if tensor_kind(value) in ("tensor", "eager") or cls.__name__ == "TensorSpec":
        dims = dims_of(value.shape)
        shape = "<unknown>" if dims is None else str(tuple(None if n < 0 else n for n in dims))
        return "tensor", "a tensor", (dtype_of(value), shape)
    if cls in (int, float, bool) or value is None:
        return "value", repr(value)[:60], None
    if cls in (str, bytes):
        return "value", "a string", hash(value)
    if isinstance(value, (list, tuple, dict)) and depth < 4:
        items = list(value.values() if isinstance(value, dict) else value)[:MOST_DESCRIBED]
        keys = hash(tuple(value)) if isinstance(value, dict) else None
        parts = [trace_type(item, depth + 1) for item in items]
        return "structure", f"a {cls.__name__} of {len(value)}", (keys, parts)
    return "object", f"a {cls.__name__} object", id(value)


def signature_of(function: Any, args: Any, kwargs: Any) -> dict[str, Any]:
    """By parameter. A method's object may or may not be among the arguments."""
    names = inspect.getargs(function.__code__).args if function else []
    if names[:1] in (["self"], ["cls"]) and len(args) + len(kwargs) < len(names):
        names = names[1:]
    names += [f"argument {index + 1}" for index in range(len(names), len(args))]
    return {name: trace_type(value) for name, value in [*zip(names, args), *kwargs.items()]}


def difference(old: Any, new: Any) -> tuple[str, str, str]:
    """Of two trace types that are not equal: the kind of change, before, and after."""
    kinds = {old[0], new[0]}
    if kinds == {"tensor"}:
        part = int(old[2][0] == new[2][0])
        return ("dtype", "shape")[part], old[2][part], new[2][part]
    if kinds == {"structure"} and (old[1], old[2][0]) == (new[1], new[2][0]):
        return next(difference(*pair) for pair in zip(old[2][1], new[2][1]) if pair[0] != pair[1])
    kind = next((kind for kind in ("value", "structure") if kind in kinds), "object")
    return kind, old[1], "another" if old[1] == new[1] else new[1]


def reason_for(old: dict[str, Any] | None, new: dict[str, Any]) -> dict[str, str]:
    if old is not None and list(old) != list(new):
        before, after = f"{len(old)} arguments", f"{len(new)} arguments"
        return {"reason": "structure", "before": before, "after": after}
    for name in old or ():
        if old and old[name] != new[name]:
            kind, before, after = difference(old[name], new[name])
            return {"reason": kind, "argument": name, "before": before, "after": after}
    return {"reason": "first"}
