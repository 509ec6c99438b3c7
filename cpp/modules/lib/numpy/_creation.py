"""New arrays: ranges, grids, and arrays like others."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import check_choice


def arange(start: Any = None, stop: Any = None, step: Any = None, dtype: Any = None) -> np.ndarray:
    if stop is None:
        start, stop = None, start
    if stop is None:
        raise TypeError("arange() requires stop to be specified.")
    if start is None and step is None and dtype is None and type(stop) is int:
        return _numpy._iota(max(stop, 0))
    start, stop, step = (
        _as_number(bound)
        for bound in (0 if start is None else start, stop, 1 if step is None else step)
    )
    if dtype is None:
        dtype = np.result_type(np.int64, *(np.asarray(bound) for bound in (start, stop, step)))
    count = float(stop - start) / float(step)
    if not abs(count) < 2.0**62:
        raise ValueError("Maximum allowed size exceeded")
    # NumPy steps by the distance between the first two elements, as the dtype holds them.
    first, second = np.array([start, start + step]).astype(dtype)
    return first + _numpy._iota(max(int(-(-count // 1)), 0)).astype(dtype) * (second - first)


def _as_number(value: Any) -> Any:
    if isinstance(value, (int, float, np.generic)):
        return value
    return np.asarray(value).reshape(())[()] if hasattr(value, "__array__") else value.__index__()


def linspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: Any = None,
    axis: int = 0,
) -> Any:
    if num < 0:
        raise ValueError(f"Number of samples, {num}, must be non-negative.")
    real = np.result_type(start, stop, 1.0)
    start, stop = np.asarray(start, real), np.asarray(stop, real)
    span = stop - start
    gaps = int(num) - 1 if endpoint else int(num)
    step = span / gaps if gaps > 0 else np.nan
    samples = _numpy._iota(num).astype(real).reshape((num,) + (1,) * span.ndim)
    samples = samples * (step if gaps > 0 else span) + start
    if endpoint and num > 1:
        samples[-1] = stop
    if axis != 0:
        samples = np.moveaxis(samples, 0, axis)
    if dtype is not None:
        samples = (np.floor(samples) if np.dtype(dtype).kind in "iu" else samples).astype(dtype)
    return (samples, step) if retstep else samples


def logspace(
    start: Any,
    stop: Any,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: Any = None,
) -> np.ndarray:
    return np.asarray(np.power(base, linspace(start, stop, num, endpoint)), dtype)


def geomspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None
) -> np.ndarray:
    if np.any(np.equal(start, 0)) or np.any(np.equal(stop, 0)):
        raise ValueError("Geometric sequence cannot include zero")
    sign = np.sign(start)
    samples = sign * logspace(np.log10(start / sign), np.log10(stop / sign), num, endpoint)
    samples[:1] = start
    if endpoint and num > 1:
        samples[-1] = stop
    return np.asarray(samples, dtype)


def full(shape: Any, fill_value: Any, dtype: Any = None, order: str = "C") -> np.ndarray:
    value = np.asarray(fill_value)
    array = np.empty(shape, value.dtype if dtype is None else dtype, order)
    array[...] = fill_value if isinstance(fill_value, int) else value
    return array


def _like(make: Any, a: Any, dtype: Any, order: str, shape: Any) -> np.ndarray:
    a = np.asarray(a)
    dtype = a.dtype if dtype is None else dtype
    if order in "CF" or a.flags.c_contiguous or (shape is not None and np.size(shape) != a.ndim):
        return make(a.shape if shape is None else shape, dtype, "F" if order == "F" else "C")
    axes = np.argsort([-abs(stride) for stride in a.copy(order).strides])
    return make(np.take(a.shape if shape is None else shape, axes), dtype).transpose(axes.argsort())


def zeros_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> np.ndarray:
    return _like(np.zeros, a, dtype, order, shape)


def ones_like(a: Any, dtype: Any = None, order: str = "K", *, shape: Any = None) -> np.ndarray:
    return _like(np.ones, a, dtype, order, shape)


def empty_like(
    prototype: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> np.ndarray:
    return _like(np.empty, prototype, dtype, order, shape)


def full_like(
    a: Any, fill_value: Any, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> np.ndarray:
    return _like(lambda sizes, *rest: full(sizes, fill_value, *rest), a, dtype, order, shape)


def _diagonal_numbers(rows: int, columns: int | None) -> np.ndarray:
    return _numpy._iota(rows if columns is None else columns) - _numpy._iota(rows)[:, None]


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = float) -> np.ndarray:
    matrix = np.zeros((N, N if M is None else M), dtype)
    rows = arange(max(-k, 0), min(N, matrix.shape[1] - k))
    matrix[rows, rows + k] = 1
    return matrix


def identity(n: int, dtype: Any = None) -> np.ndarray:
    return eye(n, dtype=dtype)


def tri(N: int, M: int | None = None, k: int = 0, dtype: Any = float) -> np.ndarray:
    return (_diagonal_numbers(N, M) <= k).astype(dtype)


def vander(x: Any, N: int | None = None, increasing: bool = False) -> np.ndarray:
    x = np.asarray(x)
    powers = arange(len(x) if N is None else N)
    return x[:, None] ** (powers if increasing else powers[::-1])


def meshgrid(
    *xi: Any, copy: bool = True, sparse: bool = False, indexing: str = "xy"
) -> tuple[np.ndarray, ...]:
    check_choice("indexing", indexing, "xy", "ij")
    grids = [
        np.asarray(x).reshape([-1 if other == axis else 1 for other in range(len(xi))])
        for axis, x in enumerate(xi)
    ]
    if indexing == "xy" and len(xi) > 1:
        grids = [grid.swapaxes(0, 1) for grid in grids]
    if not sparse:
        grids = np.broadcast_arrays(*grids)
    return tuple(grid.copy() if copy else grid for grid in grids)


def indices(dimensions: Any, dtype: Any = int, sparse: bool = False) -> Any:
    grids = meshgrid(*(arange(n, dtype=dtype) for n in dimensions), sparse=sparse, indexing="ij")
    return grids if sparse else np.array(grids)


def fromfunction(function: Any, shape: Any, *, dtype: Any = float, **kwargs: Any) -> Any:
    return function(*indices(shape, dtype), **kwargs)


def fromiter(iter: Any, dtype: Any, count: int = -1) -> np.ndarray:
    items = list(iter) if count < 0 else [item for _, item in zip(range(count), iter)]
    if len(items) < count:
        raise ValueError("iterator too short")
    return np.array(items, dtype)


def frombuffer(buffer: Any, dtype: Any = float, count: int = -1, offset: int = 0) -> np.ndarray:
    data = (buffer.tobytes() if isinstance(buffer, np.ndarray) else bytes(buffer))[offset:]
    size = count * np.dtype(dtype).itemsize
    if size > len(data):
        raise ValueError("buffer is smaller than requested size")
    return _numpy._from_bytes(data if count < 0 else data[:size], dtype)


def fromstring(string: Any, dtype: Any = float, count: int = -1, *, sep: str = "") -> np.ndarray:
    if not sep:
        return frombuffer(string, dtype, count)
    fields = [field for field in string.split(sep.strip() or None) if field.strip()]
    return np.array(fields if count < 0 else fields[:count], dtype)


def copy(a: Any, order: str = "K") -> np.ndarray:
    return np.array(a, order=order)


def asanyarray(a: Any, dtype: Any = None) -> np.ndarray:
    return np.asarray(a, dtype)


def asfarray(a: Any, dtype: Any = float) -> np.ndarray:
    return np.asarray(a, dtype)


def asfortranarray(a: Any, dtype: Any = None) -> np.ndarray:
    return np.array(a, dtype, copy=False, order="F", ndmin=1)


def ascontiguousarray(a: Any, dtype: Any = None) -> np.ndarray:
    a = np.array(a, dtype, copy=False, ndmin=1)
    return a if a.flags.c_contiguous else a.copy()
