"""Sorting, searching and sets. Every sort is stable, whatever its `kind`."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import check_choice, delivered, flat_or_along


def _keys(a: np.ndarray) -> np.ndarray:
    """Numbers that order as the elements do."""
    if a.dtype.kind not in "OSU":
        return a
    items = a.reshape(-1).tolist()
    order = sorted(range(len(items)), key=items.__getitem__)
    ranks = [0] * len(items)
    for before, place in zip(order, order[1:]):
        ranks[place] = ranks[before] + (items[before] < items[place])
    return np.array(ranks, np.int64).reshape(a.shape)


def _extreme(a: Any, axis: int | None, keepdims: bool, greatest: bool) -> Any:
    array, last = flat_or_along(a, axis)
    rows = array if last == array.ndim - 1 else np.moveaxis(array, last, -1)
    found = _numpy._extreme_of_rows(_keys(rows), greatest)
    if not keepdims:
        return found
    return np.expand_dims(found, range(np.ndim(a)) if axis is None else last)


def argmax(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return delivered(_extreme(a, axis, keepdims, True), out)


def argmin(a: Any, axis: int | None = None, out: Any = None, *, keepdims: bool = False) -> Any:
    return delivered(_extreme(a, axis, keepdims, False), out)


def argsort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> np.ndarray:
    a, axis = flat_or_along(a, axis)
    if axis == a.ndim - 1:
        return _numpy._argsort_rows(_keys(a))
    return argsort(a.swapaxes(axis, -1)).swapaxes(axis, -1)


def sort(a: Any, axis: int | None = -1, kind: Any = None, *, stable: Any = None) -> np.ndarray:
    a, axis = flat_or_along(a, axis)
    if a.ndim == 1:
        return a[argsort(a)]
    return delivered(np.take_along_axis(a, argsort(a, axis), axis), np.empty_like(a))


def argpartition(a: Any, kth: Any, axis: int | None = -1) -> np.ndarray:
    """A sorted array is partitioned at every place."""
    a, axis = flat_or_along(a, axis)
    length = a.shape[axis]
    if np.any(np.less(kth, -length) | np.greater_equal(kth, length)):
        raise ValueError(f"kth(={kth}) out of bounds ({length})")
    return argsort(a, axis)


def partition(a: Any, kth: Any, axis: int | None = -1) -> np.ndarray:
    a, axis = flat_or_along(a, axis)
    return np.take_along_axis(a, argpartition(a, kth, axis), axis)


def lexsort(keys: Any) -> np.ndarray:
    order = argsort(keys[0])
    for key in keys[1:]:
        order = np.take_along_axis(order, argsort(np.take_along_axis(key, order, -1)), -1)
    return order


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    check_choice("side", side, "left", "right")
    a, v = np.asarray(a), np.asarray(v)
    if a.ndim != 1:
        raise ValueError("searchsorted takes a 1-dimensional array to search in")
    keys = _keys(np.concatenate([a if sorter is None else a[sorter], v.reshape(-1)]))
    return _numpy._insertion_points(
        keys[: a.size], keys[a.size :].reshape(v.shape), side == "right"
    )


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
) -> Any:
    array, along = flat_or_along(ar, axis)
    count = array.shape[along]
    keys = _keys(np.moveaxis(array, along, 0)).reshape(count, -1 if count else 1)
    order = lexsort(keys.T[::-1])
    keys = keys[order]
    is_new = np.ones(count, bool)
    is_new[1:] = ((keys[1:] != keys[:-1]) & ~(np.isnan(keys[1:]) & np.isnan(keys[:-1]))).any(1)
    results = [array.take(order[is_new], along)]
    if return_index:
        results.append(order[is_new])
    if return_inverse:
        inverse = np.empty(count, np.int64)
        inverse[order] = is_new.cumsum() - 1
        results.append(inverse.reshape(np.shape(ar)) if axis is None else inverse)
    if return_counts:
        results.append(np.diff(is_new.nonzero()[0], append=count))
    return tuple(results) if len(results) > 1 else results[0]


def isin(
    element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False
) -> Any:
    table = sort(test_elements, None)
    if table.size == 0:
        return np.full(np.shape(element), invert)
    nearest = table[np.minimum(searchsorted(table, element), table.size - 1)]
    return np.asarray(np.equal(nearest, element) != invert)


def union1d(ar1: Any, ar2: Any) -> np.ndarray:
    return unique(np.concatenate((ar1, ar2), None))


def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> np.ndarray:
    every = union1d(ar1, ar2)
    return every[isin(every, ar1) & isin(every, ar2)]


def setxor1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> np.ndarray:
    every = union1d(ar1, ar2)
    return every[isin(every, ar1) ^ isin(every, ar2)]


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> np.ndarray:
    own = np.ravel(ar1) if assume_unique else unique(ar1)
    return own[isin(own, ar2, invert=True)]
