"""Enters the functions that the program defines and never calls."""

from __future__ import annotations

from typing import Any

import _sketching
from tensorflow._src.function import Function

from _sketch import calls, foreign
from _sketch.control import RUNNING_TURNS
from _sketch.opaque import FEW, Opaque

_DONE_ONCE = "main train build init setup load restore save test export create freeze".split()
_KERAS_CALLBACKS = "batch_begin", "batch_end", "epoch_begin", "epoch_end"

_instances: dict[str, Opaque] = {}


def enter_uncalled() -> None:
    """Each is entered once. A handler is entered again and again; so is what looks like one, in a
    file that runs nothing by itself and must be some other program's library."""
    is_library = _sketching.activity() == 0
    while (function := _sketching.next_uncalled()) is not None:
        _sketching.assume("A function that nothing calls is entered with unknown arguments.")
        code = function.__code__
        required = code.co_argcount - len(function.__defaults__ or ())
        args = [Opaque(name) for name in code.co_varnames[:required]]
        if code.co_varnames[:1] == ("self",) and args:
            args[0] = _self_of(function)
        before = _sketching.activity()
        _enter(function, args)
        runs_briefly = 0 < _sketching.activity() - before <= FEW
        is_setup = any(word in function.__name__.lower() for word in _DONE_ONCE)
        is_handler = any(function is getattr(each, "__func__", each) for each in foreign.handlers)
        is_handler |= function.__name__.endswith(_KERAS_CALLBACKS)
        if is_handler or (is_library and runs_briefly and not is_setup):
            _sketching.assume(f"`{function.__name__}` is called many times, as a handler is.")
            for _ in range(RUNNING_TURNS):
                _enter(function, args)


def _self_of(method: Any) -> Opaque:
    """One unknown object for all the methods of a class, so that they call each other and share
    what they store. Methods that were pasted without their class are the file's functions."""
    owner = method.__qualname__.rpartition(".")[0]
    if owner not in _instances:
        instance = _instances[owner] = Opaque("self")
        scope = method.__globals__
        for name, member in (vars(scope[owner]) if owner in scope else scope).items():
            if _sketching.is_users(member) and member.__code__.co_varnames[:1] == ("self",):
                setattr(instance, name, member.__get__(instance))
    return _instances[owner]


def _enter(function: Any, args: list[Opaque]) -> None:
    decorated = function.__globals__.get(function.__name__)
    try:
        if isinstance(decorated, Function):
            calls.call_traced(decorated, args, {})
        else:
            function(*args)
    except BaseException:
        return  # What it built before it failed still counts.
