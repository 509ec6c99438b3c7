"""What a ufunc does besides mapping and folding."""

from __future__ import annotations

from typing import Any

import numpy as np


def call_where(ufunc: Any, *args: Any, where: Any, out: Any = None, dtype: Any = None) -> Any:
    result = ufunc(*args[: ufunc.nin], dtype=dtype)
    if len(args) > ufunc.nin:
        out = args[-1]
    if out is None:
        return np.where(where, result, np.zeros_like(result))
    np.copyto(out, result, where=where)
    return out


def outer(ufunc: Any, A: Any, B: Any) -> Any:
    A, B = np.asarray(A), np.asarray(B)
    return ufunc(A.reshape(A.shape + (1,) * B.ndim), B)


def at(ufunc: Any, a: np.ndarray, indices: Any, *operands: Any) -> None:
    """Unlike `a[indices] += b`, this acts on an element each time that it is named."""
    places = np.arange(a.size).reshape(a.shape)[indices]
    columns = [np.broadcast_to(operand, places.shape).reshape(-1) for operand in operands]
    flat = a.flatten()
    for place, *values in zip(places.reshape(-1).tolist(), *columns):
        flat[place] = ufunc(flat[place], *values)
    a[...] = flat.reshape(a.shape)
