"""Questions about dtypes and values, and the handling of floating-point faults."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import check_choice


class iinfo:
    def __init__(self, int_type: Any) -> None:
        self.dtype = np.dtype(int_type)
        if self.dtype.kind not in "iu":
            raise ValueError(f"Invalid integer data type {self.dtype.kind!r}.")
        self.bits = 8 * self.dtype.itemsize
        self.min = 0 if self.dtype.kind == "u" else -(1 << (self.bits - 1))
        self.max = self.min + (1 << self.bits) - 1

    def __repr__(self) -> str:
        return f"iinfo(min={self.min}, max={self.max}, dtype={self.dtype})"


class finfo:
    def __init__(self, dtype: Any) -> None:
        self.dtype = np.dtype(dtype)
        if self.dtype.kind != "f":
            raise ValueError(f"data type {self.dtype!r} not compatible with finfo")
        scalar = self.dtype.type
        self.bits = 8 * self.dtype.itemsize
        self.nmant, self.maxexp, self.precision = {
            16: (10, 16, 3),
            32: (23, 128, 6),
            64: (52, 1024, 15),
        }[self.bits]
        self.eps = scalar(2.0**-self.nmant)
        self.epsneg = self.eps / 2
        self.max = scalar((2 - 2.0**-self.nmant) * 2.0 ** (self.maxexp - 1))
        self.min = -self.max
        self.tiny = self.smallest_normal = scalar(2.0 ** (2 - self.maxexp))
        self.smallest_subnormal = self.tiny * self.eps
        self.resolution = scalar(10.0**-self.precision)


def issubdtype(arg1: Any, arg2: Any) -> bool:
    first, second = (
        one if isinstance(one, type) and issubclass(one, np.generic) else np.dtype(one).type
        for one in (arg1, arg2)
    )
    return second is np.generic or issubclass(first, second)


def promote_types(type1: Any, type2: Any) -> Any:
    return np.result_type(np.dtype(type1), np.dtype(type2))


def can_cast(from_: Any, to: Any, casting: str = "safe") -> bool:
    check_choice("casting", casting, "no", "equiv", "safe", "same_kind", "unsafe")
    source, target = np.result_type(from_), np.dtype(to)
    if casting == "safe":
        return promote_types(source, target) == target
    if casting == "same_kind":
        return "buifSUO".index(source.kind) <= "buifSUO".index(target.kind)
    return casting == "unsafe" or source == target


def isscalar(element: Any) -> bool:
    return isinstance(element, (int, float, str, bytes, np.generic))


def asscalar(a: np.ndarray) -> Any:
    return a.item()


def iterable(y: Any) -> bool:
    try:
        iter(y)
    except TypeError:
        return False
    return True


_handling = {"divide": "warn", "over": "warn", "under": "ignore", "invalid": "warn"}


def geterr() -> dict[str, str]:
    return dict(_handling)


def seterr(all: str | None = None, **faults: str) -> dict[str, str]:
    """Faults give infinity or NaN in silence, so only the settings that allow that are taken."""
    before = geterr()
    for fault, handling in {**(dict.fromkeys(before, all) if all else {}), **faults}.items():
        check_choice("the fault", fault, *before)
        check_choice(fault, handling, "ignore", "warn")
        _handling[fault] = handling
    return before


class errstate:
    def __init__(self, **faults: str) -> None:
        self._faults = faults

    def __enter__(self) -> None:
        self._before = seterr(**self._faults)

    def __exit__(self, *error: object) -> None:
        _handling.update(self._before)
