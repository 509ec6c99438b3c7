"""Reading and writing elements by position or by condition."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import along, as_tuple, check_choice, delivered, flat_or_along


def _in_range(indices: Any, length: int, mode: str) -> np.ndarray:
    check_choice("mode", mode, "raise", "wrap", "clip")
    indices = np.asarray(indices)
    if indices.dtype == bool or indices.size == 0:
        indices = indices.astype(np.int64)
    if mode == "raise":
        return indices
    return indices % length if mode == "wrap" else indices.clip(0, length - 1)


def take(
    a: Any, indices: Any, axis: int | None = None, out: Any = None, mode: str = "raise"
) -> Any:
    a, axis = flat_or_along(a, axis)
    taken = a[along(axis, _in_range(indices, a.shape[axis], mode))]
    if isinstance(taken, np.ndarray) and (taken.ndim < a.ndim or not taken.flags.c_contiguous):
        taken = taken.copy()
    return delivered(taken, out)


def put(a: np.ndarray, ind: Any, v: Any, mode: str = "raise") -> None:
    a.flat[_in_range(ind, a.size, mode)] = v


def _key_along_axis(shape: tuple[int, ...], indices: np.ndarray, axis: int) -> tuple[Any, ...]:
    if indices.ndim != len(shape):
        raise ValueError("`indices` and `arr` must have the same number of dimensions")
    key = list(np.indices(shape, sparse=True))
    key[axis] = indices
    return tuple(key)


def take_along_axis(arr: Any, indices: np.ndarray, axis: int | None = -1) -> np.ndarray:
    arr, axis = flat_or_along(arr, axis)
    return arr[_key_along_axis(arr.shape, indices, axis)]


def put_along_axis(arr: np.ndarray, indices: np.ndarray, values: Any, axis: int) -> None:
    arr[_key_along_axis(arr.shape, indices, axis)] = values


def nonzero(a: Any) -> tuple[np.ndarray, ...]:
    return np.where(a)


def flatnonzero(a: Any) -> np.ndarray:
    return np.where(np.ravel(a))[0]


def argwhere(a: Any) -> np.ndarray:
    return np.array(np.where(a)).T


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.asarray(a, bool).sum(axis, keepdims=keepdims)


def compress(condition: Any, a: Any, axis: int | None = None) -> np.ndarray:
    return take(a, flatnonzero(condition), axis)


def extract(condition: Any, arr: Any) -> np.ndarray:
    return compress(condition, arr)


def place(arr: np.ndarray, mask: Any, vals: Any) -> None:
    arr.flat[flatnonzero(mask)] = vals


def putmask(a: np.ndarray, mask: Any, values: Any) -> None:
    copyto(a, np.resize(values, a.shape), where=np.asarray(mask, bool))


def copyto(dst: np.ndarray, src: Any, *, where: Any = True) -> None:
    dst[...] = src if where is True else np.where(where, src, dst)


def choose(a: Any, choices: Any, out: Any = None, mode: str = "raise") -> Any:
    picks, *options = np.broadcast_arrays(_in_range(a, len(choices), mode), *choices)
    if ((picks < 0) | (picks >= len(options))).any():
        raise ValueError("invalid entry in choice array")
    return delivered(take_along_axis(np.array(options), picks[None], 0)[0], out)


def select(condlist: Any, choicelist: Any, default: Any = 0) -> np.ndarray:
    if len(condlist) != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    result = default
    for condition, choice in zip(condlist[::-1], choicelist[::-1]):
        result = np.where(condition, choice, result)
    return result


def diagonal(a: Any, offset: int = 0, axis1: int = 0, axis2: int = 1) -> np.ndarray:
    if np.ndim(a) < 2:
        raise ValueError("diag requires an array of at least two dimensions")
    a = np.moveaxis(a, (axis1, axis2), (-2, -1))
    return _numpy._main_diagonal(a[..., max(-offset, 0) :, max(offset, 0) :])


def diag(v: Any, k: int = 0) -> np.ndarray:
    v = np.asarray(v)
    if v.ndim == 2:
        return diagonal(v, k)
    if v.ndim != 1:
        raise ValueError("Input must be 1- or 2-d.")
    matrix = np.zeros((v.size + abs(k),) * 2, v.dtype)
    rows = np.arange(v.size) + max(-k, 0)
    matrix[rows, rows + k] = v
    return matrix


def diag_indices(n: int, ndim: int = 2) -> tuple[np.ndarray, ...]:
    return (np.arange(n),) * ndim


def fill_diagonal(a: np.ndarray, val: Any) -> None:
    count = min(a.shape)
    a[diag_indices(count, a.ndim)] = np.resize(val, count)


def tril(m: Any, k: int = 0) -> np.ndarray:
    m = np.asarray(m)
    return np.where(np.tri(*m.shape[-2:], k=k, dtype=bool), m, np.zeros((), m.dtype))


def triu(m: Any, k: int = 0) -> np.ndarray:
    m = np.asarray(m)
    return np.where(np.tri(*m.shape[-2:], k=k - 1, dtype=bool), np.zeros((), m.dtype), m)


def tril_indices(n: int, k: int = 0, m: int | None = None) -> tuple[np.ndarray, ...]:
    return nonzero(np.tri(n, m, k, bool))


def triu_indices(n: int, k: int = 0, m: int | None = None) -> tuple[np.ndarray, ...]:
    return nonzero(~np.tri(n, m, k - 1, bool))


def unravel_index(indices: Any, shape: Any) -> tuple[Any, ...]:
    rest = np.asarray(indices, np.int64)
    coordinates = []
    for length in as_tuple(shape)[::-1]:
        coordinates.append(rest % length)
        rest = rest // length
    if (rest != 0).any():
        raise ValueError(f"index {indices} is out of bounds for array with size {np.prod(shape)}")
    return tuple(coordinates[::-1])


def ravel_multi_index(multi_index: Any, dims: Any, mode: str = "raise") -> Any:
    flat = 0
    for indices, length in zip(multi_index, dims):
        indices = _in_range(indices, length, mode)
        if ((indices < 0) | (indices >= length)).any():
            raise ValueError("invalid entry in coordinates array")
        flat = flat * length + indices
    return flat


def apply_along_axis(func1d: Any, axis: int, arr: Any, *args: Any, **kwargs: Any) -> np.ndarray:
    arr, axis = flat_or_along(arr, axis)
    rows = np.moveaxis(arr, axis, -1)
    if 0 in rows.shape[:-1]:
        raise ValueError("Cannot apply_along_axis when any iteration dimensions are 0")
    results = [func1d(row, *args, **kwargs) for row in rows.reshape(-1, rows.shape[-1])]
    first = np.asarray(results[0])
    stacked = np.array(results, first.dtype).reshape(rows.shape[:-1] + first.shape)
    return np.moveaxis(stacked, range(arr.ndim - 1, stacked.ndim), range(axis, axis + first.ndim))
