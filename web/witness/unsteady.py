"""Disturbs all that a fix may change: the time taken, the graph's size and the number of traces.

Whatever the original prints otherwise in such a run says nothing about a fix.
"""

from __future__ import annotations

import itertools
import sys
import time
from typing import Any

from .setting import OPS, is_own, patch, unrecorded


class FastClock:
    """It is no function, since a class may keep a clock as an attribute."""

    def __init__(self, clock: Any) -> None:
        self._clock, self._start, self._readings = clock, clock(), itertools.count()

    def __call__(self) -> float:
        caller, now = sys._getframe(1), self._clock()
        if caller.f_globals.get("__name__") == "graphloop_probe":
            return now
        leaps = 61.37 * next(self._readings) ** 1.5 if is_own(caller) else 0
        return now + 2 * (now - self._start) + leaps


def with_one_more_node(measure: Any) -> Any:
    def grow_and_measure(graph: Any, *args: Any, **kwargs: Any) -> Any:
        def grow() -> None:
            was_finalized, graph._finalized = graph._finalized, False
            graph.create_op("NoOp", [], [], name="graphloop_spare")
            graph._finalized = was_finalized

        if is_own(sys._getframe(1)):
            unrecorded(grow)
        return measure(graph, *args, **kwargs)

    return grow_and_measure


class Echo:
    """Stands for standard output, and says twice the words that are printed during a trace."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        is_tracing = getattr(sys.modules.get(OPS), "inside_function", lambda: False)()
        if is_tracing and text.strip() and not any(map(str.isdigit, text)):
            self._stream.write(text)
        return self._stream.write(text)


def install() -> None:
    for name in ("time", "perf_counter", "process_time"):
        setattr(time, name, FastClock(getattr(time, name)))
    for name in ("get_operations", "as_graph_def"):
        patch(OPS, f"Graph.{name}", with_one_more_node)
    sys.stdout = Echo(sys.stdout)
