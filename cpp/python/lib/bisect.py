"""Binary search in sorted sequences."""

from __future__ import annotations

from typing import Any


def _first_failing(a: Any, passes: Any, low: int, high: int | None, key: Any) -> int:
    high = len(a) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if passes(a[middle] if key is None else key(a[middle])):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _first_failing(a, lambda item: item < x, lo, hi, key)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _first_failing(a, lambda item: not x < item, lo, hi, key)


def insort(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect, insort_right = bisect_right, insort
