"""Checks and conventions that many functions share."""

from __future__ import annotations

from typing import Any

import _numpy
import _run

import numpy as np


def checked_axis(axis: int, ndim: int) -> int:
    if not -ndim <= axis < ndim:
        raise _numpy._AxisError(f"axis {axis} is out of bounds for array of dimension {ndim}")
    return axis.__index__() % ndim


def checked_axes(axis: Any, ndim: int) -> list[int]:
    """One axis or several, with None for all."""
    if axis is None:
        return list(range(ndim))
    axes = [checked_axis(one, ndim) for one in as_tuple(axis)]
    if len(set(axes)) < len(axes):
        raise ValueError("repeated axis")
    return axes


def as_tuple(value: Any) -> tuple[Any, ...]:
    is_one = not hasattr(value, "__len__") or getattr(value, "shape", None) == ()
    return (value,) if is_one else tuple(value)


def flat_or_along(a: Any, axis: int | None) -> tuple[np.ndarray, int]:
    """The array and its axis, for functions that flatten when there is none."""
    a = np.asarray(a)
    return (a.reshape(-1), 0) if axis is None else (a, checked_axis(axis, a.ndim))


def reduced_rows(a: np.ndarray, axis: Any, keepdims: bool) -> np.ndarray:
    """In the shape of a reduction's result, with one more axis for what each element reduces."""
    axes = checked_axes(axis, a.ndim)
    kept = [one for one in range(a.ndim) if one not in axes]
    shape = [1 if one in axes else a.shape[one] for one in (range(a.ndim) if keepdims else kept)]
    count = np.prod([a.shape[one] for one in axes], dtype=int)
    return a.transpose(kept + axes).reshape([*shape, count])


def along(axis: int, index: Any) -> tuple[Any, ...]:
    """The key that applies `index` to one axis."""
    return (slice(None),) * axis + (index,)


def delivered(result: Any, out: np.ndarray | None) -> Any:
    if out is None:
        return result
    out[...] = result
    return out


def check_choice(name: str, value: Any, *choices: Any) -> None:
    if value not in choices:
        listed = ", ".join(repr(choice) for choice in choices)
        raise _run.unsupported(
            ValueError(f"{name}={value!r} is not supported; use one of {listed}")
        )
