"""`tf.raw_ops`, and the functions that are one elementwise op: both are read from the op table."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import op, op_inputs


def raw_op(op_type: str) -> Callable[..., Any]:
    def apply(*, name: Any = None, **arguments: Any) -> Any:
        for each in inputs:
            if each not in arguments:
                raise TypeError(f"{op_type}() missing required argument: '{each}'")
        return op(op_type, name, *[arguments.pop(each) for each in inputs], **arguments)

    inputs = op_inputs(op_type)
    return apply


def unary(op_type: str) -> Callable[..., Any]:
    def apply(x: Any, name: Any = None) -> Any:
        return op(op_type, name, x)

    return apply


def binary(op_type: str) -> Callable[..., Any]:
    def apply(x: Any, y: Any, name: Any = None) -> Any:
        return op(op_type, name, x, y)

    return apply


def plain_function(op_type: str) -> Callable[..., Any]:
    return unary(op_type) if len(op_inputs(op_type)) == 1 else binary(op_type)
