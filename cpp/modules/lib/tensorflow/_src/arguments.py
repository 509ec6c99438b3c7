"""Checks of the keyword arguments that many functions share."""

from __future__ import annotations

from typing import Any


def renamed(new_name: str, new: Any, old_name: str, old: Any) -> Any:
    """The value of an argument that also goes by an older name."""
    if old is None:
        return new
    if new is not None:
        raise ValueError(f"Cannot specify both '{old_name}' and '{new_name}'.")
    return old


def refuse(function: str, **arguments: Any) -> None:
    """Raises for the first of TensorFlow's `arguments` that is set, since it would be ignored."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise NotImplementedError(f"graphloop does not support `{name}` in {function}")
