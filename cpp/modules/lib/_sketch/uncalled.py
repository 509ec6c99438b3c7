"""Enters the functions that the program defines and never calls."""

from __future__ import annotations

from typing import Any

import _sketching
from tensorflow._src.function import Function

from _sketch import calls, foreign
from _sketch.control import RUNNING_TURNS
from _sketch.opaque import FEW, Opaque, own_value

_DONE_ONCE = "main train build init setup load restore save test export create freeze".split()
_KERAS_CALLBACKS = "batch_begin", "batch_end", "epoch_begin", "epoch_end"

_instances: dict[tuple[str, str], Opaque] = {}


def enter_uncalled() -> None:
    """Each is entered once. A handler is entered again and again; so is what acts like one, in a
    file that runs nothing by itself and must be some other program's library."""
    is_library = _sketching.activity() == 0
    while (function := _sketching.next_uncalled()) is not None:
        _sketching.assume("A function that nothing calls is entered with unknown arguments.")
        code = function.__code__
        required = code.co_argcount - len(function.__defaults__ or ())
        args = [own_value(name) for name in code.co_varnames[:required]]
        is_method = bool(args) and _sketching.is_method(function)
        if is_method:
            args[0] = _object_of(function)
        before = _sketching.activity()
        foreign.Seen.setup = foreign.Seen.feeding = False
        result = _enter(function, args)
        runs_briefly = 0 < _sketching.activity() - before <= FEW
        answers = len(args) > is_method and foreign.Seen.feeding and result is not None
        is_handler = any(function is getattr(each, "__func__", each) for each in foreign.handlers)
        is_handler |= function.__name__.endswith(_KERAS_CALLBACKS)
        if is_handler or (is_library and runs_briefly and (answers or not _is_setup(function))):
            _sketching.assume(f"`{function.__name__}` is called many times, as a handler is.")
            for _ in range(RUNNING_TURNS):
                _enter(function, args)


def _is_setup(function: Any) -> bool:
    """One that only assigns may load weights once or copy them often, and only its name tells."""
    return foreign.Seen.setup or any(word in function.__name__.lower() for word in _DONE_ONCE)


def _object_of(method: Any) -> Opaque:
    """One unknown object for all the methods of a class, so that they call each other and share
    what they store. Methods that were pasted without their class are the file's functions."""
    key = _class_of(method)
    if key not in _instances:
        instance = _instances[key] = own_value("self")
        scope = method.__globals__
        for name, member in (vars(scope[key[0]]) if key[0] in scope else scope).items():
            if _sketching.is_method(member) and _class_of(member) == key:
                setattr(instance, name, member.__get__(instance))
    return _instances[key]


def _class_of(method: Any) -> tuple[str, str]:
    """Its name, or for want of one, the first parameter that its methods have in common."""
    owner = method.__qualname__.rpartition(".")[0]
    return owner, "" if owner else method.__code__.co_varnames[0]


def _enter(function: Any, args: list[Opaque]) -> Any:
    decorated = function.__globals__.get(function.__name__)
    try:
        if isinstance(decorated, Function):
            return calls.call_traced(decorated, args, {})
        return function(*args)
    except BaseException:
        return None  # What it built before it failed still counts.
