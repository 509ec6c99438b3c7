"""Enters the functions that the program defines and never calls."""

from __future__ import annotations

from typing import Any

import _sketching
from tensorflow._src.function import Function

from _sketch import calls, foreign
from _sketch.control import RUNNING_TURNS
from _sketch.opaque import FEW, Opaque

_DONE_ONCE = "main train build init setup load restore save test export create freeze".split()


def enter_uncalled() -> None:
    """Each is entered once. A handler is entered again and again; so is what looks like one, in a
    file that runs nothing by itself and must be some other program's library."""
    is_library = _sketching.activity() == 0
    while (function := _sketching.next_uncalled()) is not None:
        _sketching.assume("A function that nothing calls is entered with unknown arguments.")
        code = function.__code__
        required = code.co_argcount - len(function.__defaults__ or ())
        args = [Opaque(name) for name in code.co_varnames[:required]]
        before = _sketching.activity()
        _enter(function, args)
        runs_briefly = 0 < _sketching.activity() - before <= FEW
        is_setup = any(word in function.__name__.lower() for word in _DONE_ONCE)
        is_handler = any(function is getattr(each, "__func__", each) for each in foreign.handlers)
        if is_handler or (is_library and runs_briefly and not is_setup):
            _sketching.assume(f"`{function.__name__}` is called many times, as a handler is.")
            for _ in range(RUNNING_TURNS):
                _enter(function, args)


def _enter(function: Any, args: list[Opaque]) -> None:
    decorated = function.__globals__.get(function.__name__)
    try:
        if isinstance(decorated, Function):
            calls.call_traced(decorated, args, {})
        else:
            function(*args)
    except BaseException:
        return  # What it built before it failed still counts.
