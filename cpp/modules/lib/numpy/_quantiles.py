"""Statistics that sort or count, covariance, and reductions that pass over NaN."""

from __future__ import annotations

from typing import Any

import _run

import numpy as np
from numpy._arguments import check_choice, reduced_rows


def _sorted_rows(a: Any, axis: Any, keepdims: bool) -> np.ndarray:
    """The elements to be reduced together, in order along the last axis."""
    return np.sort(reduced_rows(np.asarray(a), axis, keepdims))


def _nan_where_last_is(rows: np.ndarray, result: Any) -> Any:
    return (
        np.where(np.isnan(rows[..., -1]), np.nan, result)[()] if rows.dtype.kind == "f" else result
    )


def median(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    rows = _sorted_rows(a, axis, keepdims)
    count = rows.shape[-1]
    middle = rows[..., (count - 1) // 2 : count // 2 + 1].mean(-1)
    return _nan_where_last_is(rows, middle) if count else middle


def quantile(
    a: Any,
    q: Any,
    axis: Any = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
    interpolation: str | None = None,
) -> Any:
    method = interpolation or method
    check_choice("method", method, "linear", "lower", "higher", "nearest", "midpoint")
    rows = _sorted_rows(a, axis, keepdims)
    shares = np.asarray(q, float)
    if not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError("Quantiles must be in the range [0, 1]")
    places = shares * (rows.shape[-1] - 1)
    ranked = np.moveaxis(rows, -1, 0)
    rounding = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}.get(method)
    if rounding:
        return _nan_where_last_is(rows, ranked[rounding(places).astype(int)])
    low, high = ranked[np.floor(places).astype(int)], ranked[np.ceil(places).astype(int)]
    weight = places % 1 if method == "linear" else np.ceil(places % 1) / 2
    weight = weight.reshape(shares.shape + (1,) * (rows.ndim - 1))
    if isinstance(q, (int, float)):
        weight = weight.item()
    result = np.where(weight < 0.5, low + (high - low) * weight, high - (high - low) * (1 - weight))
    # An infinite element has no distance from itself.
    return _nan_where_last_is(rows, np.where(low == high, low, result)[()])


def percentile(a: Any, q: Any, axis: Any = None, **options: Any) -> Any:
    if np.any(np.less(q, 0) | np.greater(q, 100)):
        raise ValueError("Percentiles must be in the range [0, 100]")
    return quantile(
        a, q / 100 if isinstance(q, (int, float)) else np.divide(q, 100), axis, **options
    )


def _totals_by_bin(bins: np.ndarray, count: int, weights: Any) -> np.ndarray:
    order = bins.argsort()
    bounds = bins[order].searchsorted(np.arange(count + 1))
    if weights is None:
        return bounds[1:] - bounds[:-1]
    ordered = np.asarray(weights, float)[order]
    return np.array([ordered[start:stop].sum() for start, stop in zip(bounds, bounds[1:])])


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> np.ndarray:
    x = np.asarray(x)
    if x.size and x.dtype.kind not in "biu":
        raise TypeError(f"Cannot cast array data from {x.dtype!r} to dtype('int64') safely")
    if x.ndim != 1 or (x < 0).any():
        raise ValueError("bincount takes a 1-dimensional array with no negative elements")
    return _totals_by_bin(x, max(int(x.max()) + 1 if x.size else 0, minlength), weights)


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    bins = np.asarray(bins)
    side = "left" if right else "right"
    if (bins[1:] >= bins[:-1]).all():
        return bins.searchsorted(x, side)
    if (bins[1:] <= bins[:-1]).all():
        return len(bins) - bins[::-1].searchsorted(x, side)
    raise ValueError("bins must be monotonically increasing or decreasing")


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: bool = False, weights: Any = None
) -> tuple[np.ndarray, np.ndarray]:
    a = np.ravel(a)
    if isinstance(bins, str):
        raise _run.unsupported(
            ValueError(f"bins={bins!r} is not supported; give a count or the edges")
        )
    if np.ndim(bins) == 0:
        low, high = range if range is not None else (a.min(), a.max()) if a.size else (0, 1)
        if low == high:
            low, high = low - 0.5, high + 0.5
        bins = np.linspace(low, high, bins + 1, dtype=np.result_type(low, high, a, 1.0))
    edges = np.asarray(bins)
    places = edges.searchsorted(a, "right") - 1 - (a == edges[-1])
    counts = _totals_by_bin(places, len(edges) - 1, None if weights is None else np.ravel(weights))
    if weights is not None:
        counts = counts.astype(np.asarray(weights).dtype)
    return (counts / np.diff(edges) / counts.sum() if density else counts), edges


def cov(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: Any = None) -> Any:
    parts = [np.asarray(part, float) for part in (m, y) if part is not None]
    rows = np.vstack([part if rowvar else part.T for part in parts])
    rows = rows - rows.mean(1, keepdims=True)
    freedom = rows.shape[1] - (ddof if ddof is not None else 0 if bias else 1)
    return (rows @ rows.T * np.divide(1, freedom)).squeeze()


def corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    covariance = cov(x, y, rowvar)
    if covariance.ndim == 0:
        return covariance / covariance
    spread = np.sqrt(covariance.diagonal())
    return (covariance / spread[:, None] / spread).clip(-1, 1)


def _nan_as(a: Any, value: float) -> np.ndarray:
    a = np.asarray(a)
    return np.where(np.isnan(a), value, a) if a.dtype.kind == "f" else a


def nansum(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    return _nan_as(a, 0).sum(axis, dtype, keepdims=keepdims)


def nanprod(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    return _nan_as(a, 1).prod(axis, dtype, keepdims=keepdims)


def nanmax(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.fmax.reduce(a, axis, keepdims=keepdims)


def nanmin(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.fmin.reduce(a, axis, keepdims=keepdims)


def _searchable(a: Any, axis: int | None, loser: float) -> np.ndarray:
    if np.isnan(a).all(axis).any():
        raise ValueError("All-NaN slice encountered")
    return _nan_as(a, loser)


def nanargmax(a: Any, axis: int | None = None) -> Any:
    return _searchable(a, axis, -np.inf).argmax(axis)


def nanargmin(a: Any, axis: int | None = None) -> Any:
    return _searchable(a, axis, np.inf).argmin(axis)


def nanmean(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    return np.mean(a, axis, dtype, keepdims=keepdims, where=~np.isnan(a))


def nanvar(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return np.var(a, axis, ddof=ddof, keepdims=keepdims, where=~np.isnan(a))


def nanstd(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return np.sqrt(nanvar(a, axis, ddof=ddof, keepdims=keepdims))


def nanmedian(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    rows = _sorted_rows(a, axis, keepdims)
    return np.apply_along_axis(lambda row: median(row[~np.isnan(row)]), -1, rows)[()]
