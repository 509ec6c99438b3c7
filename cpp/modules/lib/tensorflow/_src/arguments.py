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


def is_one(value: Any) -> bool:
    """Whether an argument that takes an integer or several has one, of Python's or of NumPy's."""
    return isinstance(value, int) or getattr(value, "ndim", None) == 0


def checked_axis(axis: int, rank: int) -> int:
    """The axis, counted from the first."""
    if not -rank <= axis < rank:
        raise ValueError(f"Argument `axis` = {axis} not in range [{-rank}, {rank})")
    return int(axis) % rank
