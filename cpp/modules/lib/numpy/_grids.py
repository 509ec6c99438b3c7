"""The objects that are subscripted rather than called, and iterators over indices."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import _run

import numpy as np
from numpy._arguments import as_tuple


def _range_of(part: slice) -> np.ndarray:
    return np.arange(part.start or 0, part.stop, part.step)


def _parts(key: Any) -> tuple[Any, ...]:
    parts = key if isinstance(key, tuple) else (key,)
    if isinstance(parts[0], str):
        raise _run.unsupported(
            ValueError(f"the directive {parts[0]!r} is not supported in np.r_ and np.c_")
        )
    return tuple(_range_of(part) if isinstance(part, slice) else part for part in parts)


class _Subscripted:
    def __init__(self, function: Any) -> None:
        self._function = function

    def __getitem__(self, key: Any) -> Any:
        return self._function(key)


def _joined(key: Any, join: Any) -> np.ndarray:
    parts = [part if isinstance(part, (int, float)) else np.asarray(part) for part in _parts(key)]
    return join(parts).astype(np.result_type(*parts))


def _grid(key: Any, sparse: bool) -> Any:
    ranges = _parts(key)
    if not isinstance(key, tuple):
        return ranges[0]
    dtype = np.result_type(*ranges)
    # With several axes NumPy scales the indices, which rounds otherwise than arange does.
    axes = [
        np.arange(len(one), dtype=dtype) * (part.step or 1) + (part.start or 0)
        for one, part in zip(ranges, key, strict=True)
    ]
    grids = np.meshgrid(*axes, sparse=sparse, indexing="ij")
    return grids if sparse else np.array(grids)


r_ = _Subscripted(
    lambda key: _joined(key, lambda parts: np.concatenate([np.atleast_1d(p) for p in parts]))
)
c_ = _Subscripted(lambda key: _joined(key, np.column_stack))
s_ = _Subscripted(lambda key: key)
mgrid = _Subscripted(lambda key: _grid(key, False))
ogrid = _Subscripted(lambda key: _grid(key, True))


def ix_(*args: Any) -> tuple[np.ndarray, ...]:
    arrays = [np.asarray(one) for one in args]
    positions = [one.nonzero()[0] if one.dtype == bool else one.astype(int) for one in arrays]
    return np.meshgrid(*positions, sparse=True, indexing="ij")


def ndindex(*shape: Any) -> Iterator[tuple[int, ...]]:
    return itertools.product(*map(range, as_tuple(shape[0]) if len(shape) == 1 else shape))


def ndenumerate(arr: Any) -> Iterator[tuple[tuple[int, ...], Any]]:
    arr = np.asarray(arr)
    return zip(ndindex(arr.shape), arr.reshape(-1))
