"""Timing callables."""

from __future__ import annotations

from time import perf_counter as default_timer
from typing import Any


class Timer:
    def __init__(self, stmt: Any, setup: Any = "pass", timer: Any = default_timer) -> None:
        if not callable(stmt) or not (callable(setup) or setup == "pass"):
            raise NotImplementedError("graphloop's timeit takes a function, not source text")
        self._function, self._setup, self._timer = stmt, setup, timer

    def timeit(self, number: int = 1_000_000) -> float:
        if callable(self._setup):
            self._setup()
        start = self._timer()
        for _ in range(number):
            self._function()
        return self._timer() - start

    def repeat(self, repeat: int = 5, number: int = 1_000_000) -> list[float]:
        return [self.timeit(number) for _ in range(repeat)]


def timeit(stmt: Any, setup: Any = "pass", number: int = 1_000_000, globals: Any = None) -> float:
    return Timer(stmt, setup).timeit(number)


def repeat(
    stmt: Any, setup: Any = "pass", repeat: int = 5, number: int = 1_000_000, globals: Any = None
) -> list[float]:
    return Timer(stmt, setup).repeat(repeat, number)
