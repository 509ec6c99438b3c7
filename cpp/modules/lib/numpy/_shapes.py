"""The same elements in another shape or order."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import as_tuple, checked_axes, checked_axis, flat_or_along


def shape(a: Any) -> Any:
    # A symbolic tensor has a shape, though it has no array.
    return a.shape if hasattr(a, "shape") else np.asarray(a).shape


def ndim(a: Any) -> int:
    return np.asarray(a).ndim


def size(a: Any, axis: int | None = None) -> int:
    return np.asarray(a).size if axis is None else shape(a)[axis]


def reshape(a: Any, shape: Any = None, order: str = "C", *, newshape: Any = None) -> np.ndarray:
    return np.asarray(a).reshape(newshape if shape is None else shape, order=order)


def ravel(a: Any, order: str = "C") -> np.ndarray:
    a = np.asarray(a)
    flat = a.reshape(a.size, order=order)
    return flat if flat.strides == (flat.itemsize,) else flat.copy()


def transpose(a: Any, axes: Any = None) -> np.ndarray:
    return np.asarray(a).transpose(axes)


def swapaxes(a: Any, axis1: int, axis2: int) -> np.ndarray:
    a = np.asarray(a)
    order = list(range(a.ndim))
    first, second = checked_axis(axis1, a.ndim), checked_axis(axis2, a.ndim)
    order[first], order[second] = second, first
    return a.transpose(order)


def moveaxis(a: Any, source: Any, destination: Any) -> np.ndarray:
    a = np.asarray(a)
    sources, destinations = checked_axes(source, a.ndim), checked_axes(destination, a.ndim)
    if len(sources) != len(destinations):
        raise ValueError("`source` and `destination` must have the same number of elements")
    order = [axis for axis in range(a.ndim) if axis not in sources]
    for place, axis in sorted(zip(destinations, sources)):
        order.insert(place, axis)
    return a.transpose(order)


def rollaxis(a: np.ndarray, axis: int, start: int = 0) -> np.ndarray:
    axis = checked_axis(axis, a.ndim)
    start = start + a.ndim if start < 0 else start
    return moveaxis(a, axis, start - 1 if axis < start else start)


def expand_dims(a: Any, axis: Any) -> np.ndarray:
    a = np.asarray(a)
    lengths = list(a.shape)
    for place in sorted(checked_axes(axis, a.ndim + len(as_tuple(axis)))):
        lengths.insert(place, 1)
    return a.reshape(lengths)


def squeeze(a: Any, axis: Any = None) -> np.ndarray:
    a = a if isinstance(a, np.generic) else np.asarray(a)
    axes = checked_axes(axis, a.ndim)
    if axis is not None and any(a.shape[one] != 1 for one in axes):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return a.reshape([n for one, n in enumerate(a.shape) if n != 1 or one not in axes])


def _one_or_all(arrays: list[np.ndarray]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def atleast_1d(*arys: Any) -> Any:
    return _one_or_all([np.array(a, copy=False, ndmin=1) for a in arys])


def atleast_2d(*arys: Any) -> Any:
    return _one_or_all([np.array(a, copy=False, ndmin=2) for a in arys])


def atleast_3d(*arys: Any) -> Any:
    return _one_or_all([a if a.ndim > 2 else a[..., None] for a in map(atleast_2d, arys)])


def broadcast_shapes(*args: Any) -> tuple[int, ...]:
    shapes = [as_tuple(one) for one in args]
    rank = max([len(one) for one in shapes], default=0)
    result = []
    for column in zip(*[(1,) * (rank - len(one)) + one for one in shapes]):
        lengths = set(column) - {1}
        if len(lengths) > 1:
            raise ValueError(f"shape mismatch: {shapes} cannot be broadcast to a single shape")
        result.append(int(lengths.pop()) if lengths else 1)
    return tuple(result)


def broadcast_arrays(*args: Any) -> tuple[np.ndarray, ...]:
    arrays = [np.asarray(a) for a in args]
    common = broadcast_shapes(*[a.shape for a in arrays])
    return tuple(a if a.shape == common else np.broadcast_to(a, common) for a in arrays)


def flip(m: Any, axis: Any = None) -> np.ndarray:
    m = np.asarray(m)
    axes = checked_axes(axis, m.ndim)
    return m[tuple(slice(None, None, -1 if one in axes else 1) for one in range(m.ndim))]


def flipud(m: Any) -> np.ndarray:
    return flip(m, 0)


def fliplr(m: Any) -> np.ndarray:
    return flip(m, 1)


def rot90(m: Any, k: int = 1, axes: tuple[int, int] = (0, 1)) -> np.ndarray:
    m = np.asarray(m)
    for _ in range(k % 4):
        m = swapaxes(flip(m, axes[1]), *axes)
    return m


def roll(a: Any, shift: Any, axis: Any = None) -> np.ndarray:
    a = np.asarray(a)
    if axis is None:
        return roll(a.reshape(-1), shift, 0).reshape(a.shape)
    for places, one in zip(*broadcast_arrays(as_tuple(shift), as_tuple(axis))):
        length = a.shape[checked_axis(one, a.ndim)]
        a = a.take((np.arange(length) - places) % length, one)
    return a


def repeat(a: Any, repeats: Any, axis: int | None = None) -> np.ndarray:
    a, axis = flat_or_along(a, axis)
    counts = np.broadcast_to(np.asarray(repeats, np.int64), a.shape[axis])
    if (counts < 0).any():
        raise ValueError("repeats may not contain negative values.")
    return a.take(np.searchsorted(counts.cumsum(), np.arange(counts.sum()), "right"), axis)


def tile(A: Any, reps: Any) -> np.ndarray:
    counts = as_tuple(reps)
    tiled = np.array(A, ndmin=len(counts))
    for axis, count in enumerate(counts, tiled.ndim - len(counts)):
        if count != 1:
            tiled = tiled.take(np.arange(count * tiled.shape[axis]) % tiled.shape[axis], axis)
    return tiled


def resize(a: Any, new_shape: Any) -> np.ndarray:
    flat = ravel(a)
    result = np.zeros(new_shape, flat.dtype)
    if flat.size == 0:
        return result
    return flat[np.arange(result.size) % flat.size].reshape(result.shape)
