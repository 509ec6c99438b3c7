"""Joining arrays, splitting them, and adding or removing slices."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import along, check_choice, checked_axis, flat_or_along


def stack(arrays: Any, axis: int = 0, *, dtype: Any = None) -> np.ndarray:
    parts = [np.asarray(part) for part in arrays]
    if not parts:
        raise ValueError("need at least one array to stack")
    if any(part.shape != parts[0].shape for part in parts):
        raise ValueError("all input arrays must have the same shape")
    key = along(checked_axis(axis, parts[0].ndim + 1), None)
    return np.concatenate([part[key] for part in parts], axis, dtype=dtype)


def vstack(tup: Any, *, dtype: Any = None) -> np.ndarray:
    return np.concatenate([np.array(part, copy=False, ndmin=2) for part in tup], dtype=dtype)


def hstack(tup: Any, *, dtype: Any = None) -> np.ndarray:
    parts = [np.array(part, copy=False, ndmin=1) for part in tup]
    return np.concatenate(parts, 1 if parts and parts[0].ndim > 1 else 0, dtype=dtype)


def dstack(tup: Any) -> np.ndarray:
    return np.concatenate([np.atleast_3d(part) for part in tup], 2)


def column_stack(tup: Any) -> np.ndarray:
    parts = [np.asarray(part) for part in tup]
    return np.concatenate([part if part.ndim > 1 else part.reshape(-1, 1) for part in parts], 1)


def block(arrays: Any) -> np.ndarray:
    def depth(item: Any) -> int:
        return 1 + depth(item[0]) if isinstance(item, list) else 0

    def rank(item: Any) -> int:
        return max(map(rank, item)) if isinstance(item, list) else np.ndim(item)

    def build(item: Any, ndim: int) -> np.ndarray:
        if not isinstance(item, list):
            return np.array(item, ndmin=ndim)
        return np.concatenate([build(part, ndim) for part in item], -depth(item))

    return build(arrays, max(depth(arrays), rank(arrays)))


def append(arr: Any, values: Any, axis: int | None = None) -> np.ndarray:
    return np.concatenate((arr, values), axis)


def array_split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[np.ndarray]:
    ary, axis = flat_or_along(ary, axis)
    if np.ndim(indices_or_sections) > 0:
        cuts = [0, *indices_or_sections, None]
    elif indices_or_sections <= 0:
        raise ValueError("number sections must be larger than 0.")
    else:
        sections = int(indices_or_sections)
        each, spare = divmod(ary.shape[axis], sections)
        cuts = [i * each + min(i, spare) for i in range(sections + 1)]
    return [ary[along(axis, slice(start, stop))] for start, stop in zip(cuts, cuts[1:])]


def split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[np.ndarray]:
    if np.ndim(indices_or_sections) == 0 and np.shape(ary)[axis] % indices_or_sections:
        raise ValueError("array split does not result in an equal division")
    return array_split(ary, indices_or_sections, axis)


def vsplit(ary: Any, indices_or_sections: Any) -> list[np.ndarray]:
    return split(ary, indices_or_sections, 0)


def hsplit(ary: Any, indices_or_sections: Any) -> list[np.ndarray]:
    return split(ary, indices_or_sections, 1 if np.ndim(ary) > 1 else 0)


def dsplit(ary: Any, indices_or_sections: Any) -> list[np.ndarray]:
    return split(ary, indices_or_sections, 2)


def delete(arr: Any, obj: Any, axis: int | None = None) -> np.ndarray:
    arr, axis = flat_or_along(arr, axis)
    kept = np.ones(arr.shape[axis], bool)
    kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return arr[along(axis, kept)]


def insert(arr: Any, obj: Any, values: Any, axis: int | None = None) -> np.ndarray:
    arr, axis = flat_or_along(arr, axis)
    length = arr.shape[axis]
    places = np.arange(*obj.indices(length)) if isinstance(obj, slice) else np.array(obj, np.int64)
    if ((places < -length) | (places > length)).any():
        raise IndexError(f"index {obj} is out of bounds for axis {axis} with size {length}")
    if places.size == 1:
        values = np.array(values, arr.dtype, ndmin=arr.ndim)
        if places.ndim == 0:
            values = np.moveaxis(values, 0, axis)
        places = np.full(values.shape[axis], places.item())
    places[places < 0] += length
    places[places.argsort()] += np.arange(places.size)
    is_old = np.ones(length + places.size, bool)
    is_old[places] = False
    result = np.empty(arr.shape[:axis] + is_old.shape + arr.shape[axis + 1 :], arr.dtype)
    result[along(axis, places)] = values
    result[along(axis, is_old)] = arr
    return result


def _padded_positions(positions: np.ndarray, length: int, mode: str) -> np.ndarray:
    """Where the padding at each position, which may be out of range, takes its value from."""
    if mode == "edge":
        return positions.clip(0, length - 1)
    if mode == "wrap":
        return positions % length
    period = 2 * length if mode == "symmetric" else max(2 * length - 2, 1)
    phase = positions % period
    return np.minimum(phase, period - phase - (mode == "symmetric"))


def pad(array: Any, pad_width: Any, mode: str = "constant", constant_values: Any = 0) -> np.ndarray:
    check_choice("mode", mode, "constant", "edge", "reflect", "symmetric", "wrap")
    array = np.array(array)
    widths = np.broadcast_to(pad_width, (array.ndim, 2)).tolist()
    constants = np.broadcast_to(constant_values, (array.ndim, 2))
    for axis, (before, after) in enumerate(widths):
        if before < 0 or after < 0:
            raise ValueError("index can't contain negative values")
        if mode == "constant":
            head, tail = (
                np.full(array.shape[:axis] + (width,) + array.shape[axis + 1 :], value, array.dtype)
                for width, value in zip((before, after), constants[axis])
            )
            array = np.concatenate([head, array, tail], axis)
        else:
            length = array.shape[axis]
            positions = _padded_positions(np.arange(-before, length + after), length, mode)
            array = array.take(positions, axis)
    return array
