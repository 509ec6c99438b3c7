"""The methods of arrays and scalars that are not functions of the same name and signature."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import as_tuple


def __array__(self: np.ndarray, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
    return np.array(self, dtype, copy=copy)


def __contains__(self: np.ndarray, value: Any) -> bool:
    return bool(np.any(self == value))


def __deepcopy__(self: Any, memo: Any) -> Any:
    clone = self.copy("K")
    if self.dtype == object:
        import copy

        for index in np.ndindex(self.shape):
            clone[index] = copy.deepcopy(self[index], memo)
    return clone


def __divmod__(self: Any, other: Any) -> tuple[Any, Any]:
    return np.divmod(self, other)


def __rdivmod__(self: Any, other: Any) -> tuple[Any, Any]:
    return np.divmod(other, self)


def __round__(self: Any, ndigits: int | None = None) -> Any:
    return round(self.item()) if ndigits is None else np.round(self, ndigits)


def compress(self: np.ndarray, condition: Any, axis: int | None = None) -> np.ndarray:
    return np.compress(condition, self, axis)


def fill(self: np.ndarray, value: Any) -> None:
    self[...] = value


def flatten(self: Any, order: str = "C") -> np.ndarray:
    return self.reshape(self.size, order=order).copy()


def item(self: Any, *index: Any) -> Any:
    key = as_tuple(index[0]) if len(index) == 1 else index
    return (self.reshape(-1) if len(key) == 1 else self)[(*key, ...)].item()


def partition(self: np.ndarray, kth: Any, axis: int = -1) -> None:
    self[...] = np.partition(self, kth, axis)


def setflags(self: np.ndarray, write: bool) -> None:
    self.flags.writeable = write


def sort(self: np.ndarray, axis: int = -1, kind: Any = None) -> None:
    self[...] = np.sort(self, axis, kind)


def view(self: np.ndarray, dtype: Any = None) -> np.ndarray:
    if dtype is not None and dtype is not np.ndarray and self.dtype != dtype:
        raise NotImplementedError("view() as another dtype or class is not supported")
    return self[...]


class flatiter:
    """`array.flat`."""

    def __init__(self, array: np.ndarray) -> None:
        self.base = array

    def __len__(self) -> int:
        return self.base.size

    def __iter__(self) -> Any:
        return iter(self.base.reshape(-1))

    def __array__(self) -> np.ndarray:
        return self.base.reshape(-1)

    def __getitem__(self, key: Any) -> Any:
        return self.base.flatten()[key] if isinstance(key, slice) else self.base.reshape(-1)[key]

    def __setitem__(self, key: Any, values: Any) -> None:
        places = np.arange(self.base.size)[key]
        self.base[np.unravel_index(places, self.base.shape)] = np.resize(values, places.shape)


class flagsobj:
    """`array.flags`."""

    def __init__(self, array: np.ndarray) -> None:
        self._array = array
        self.c_contiguous = self.contiguous = _is_dense(array)
        self.f_contiguous = _is_dense(array.T)
        self.owndata = array.base is None

    @property
    def writeable(self) -> bool:
        return _numpy._writeable(self._array)

    @writeable.setter
    def writeable(self, value: bool) -> None:
        _numpy._writeable(self._array, value)

    def __getitem__(self, name: str) -> bool:
        return getattr(self, name.lower())


def _is_dense(array: np.ndarray) -> bool:
    step = array.itemsize
    for length, stride in zip(array.shape[::-1], array.strides[::-1]):
        if length != 1 and stride != step:
            return array.size == 0
        step *= length
    return True
