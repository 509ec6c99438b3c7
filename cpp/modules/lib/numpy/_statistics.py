"""Means, spreads and running totals."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import delivered, flat_or_along


def _count(a: np.ndarray, total: Any, axis: Any, keepdims: bool, where: Any) -> Any:
    """How many elements went into each of the totals."""
    if where is not True:
        return np.broadcast_to(where, a.shape).sum(axis, keepdims=keepdims)
    return a.size // max(np.asarray(total).size, 1)


def _quotient(total: Any, count: Any) -> Any:
    """Divides in float64, and keeps the dtype of the total."""
    if not hasattr(total, "dtype") or total.dtype == object:
        return total / count
    return (total / np.float64(count)).astype(total.dtype)


def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = np.asarray(a)
    if dtype is None and a.dtype == np.float16:
        return delivered(
            mean(a, axis, np.float32, None, keepdims, where=where).astype(a.dtype), out
        )
    if dtype is None and a.dtype.kind in "biu":
        dtype = np.float64
    total = a.sum(axis, dtype, keepdims=keepdims, where=where)
    return delivered(_quotient(total, _count(a, total, axis, keepdims, where)), out)


def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    a = np.asarray(a)
    deviations = a - mean(a, axis, dtype, keepdims=True, where=where)
    total = np.sum(deviations * deviations, axis, dtype, keepdims=keepdims, where=where)
    freedom = np.maximum(_count(a, total, axis, keepdims, where) - ddof, 0)
    return delivered(_quotient(total, freedom), out)


def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    ddof: float = 0,
    keepdims: bool = False,
    *,
    where: Any = True,
) -> Any:
    return np.sqrt(var(a, axis, dtype, None, ddof, keepdims, where=where), out)


def average(
    a: Any, axis: Any = None, weights: Any = None, returned: bool = False, *, keepdims: bool = False
) -> Any:
    a = np.asarray(a)
    if weights is None:
        result = mean(a, axis, keepdims=keepdims)
        total = result.dtype.type(a.size / result.size)
    else:
        weights = np.asarray(weights)
        if weights.shape != a.shape:
            if axis is None:
                raise TypeError("Axis must be specified when shapes of a and weights differ.")
            if weights.shape != (a.shape[axis],):
                raise ValueError("Shape of weights must be consistent with shape of a along axis.")
            weights = weights.reshape((-1,) + (1,) * (a.ndim - 1 - axis % a.ndim))
        dtype = np.result_type(a, weights, np.float64 if a.dtype.kind in "biu" else a.dtype)
        total = weights.sum(axis, dtype, keepdims=keepdims)
        if (total == 0).any():
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        result = np.multiply(a, weights, dtype=dtype).sum(axis, keepdims=keepdims) / total
    return (result, total + np.zeros_like(result)) if returned else result


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: bool = False) -> Any:
    return np.subtract(np.max(a, axis, keepdims=keepdims), np.min(a, axis, keepdims=keepdims), out)


def cumsum(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> np.ndarray:
    return np.add.accumulate(*flat_or_along(a, axis), dtype, out)


def cumprod(a: Any, axis: int | None = None, dtype: Any = None, out: Any = None) -> np.ndarray:
    return np.multiply.accumulate(*flat_or_along(a, axis), dtype, out)
