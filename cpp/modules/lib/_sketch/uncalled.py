"""Enters the functions that the program defines and never calls, as their users would."""

from __future__ import annotations

from typing import Any

import _sketching
from tensorflow._src.function import Function
from tensorflow._src.function import function as tf_function

from _sketch import calls, foreign, thrift
from _sketch.control import RUNNING_TURNS
from _sketch.opaque import FEW, Opaque, is_symbolic, leaves, own_value

# Where what a function does cannot tell, its name is the only word on how it is meant to be used.
_DONE_ONCE = frozenset(
    """build compile configure construct convert create define export fit freeze init initialise
    initialize load main make prepare restore save setup train""".split()
)
_KERAS_CALLBACKS = "batch_begin", "batch_end", "epoch_begin", "epoch_end"

_instances: dict[Any, Any] = {}


def enter_uncalled() -> None:
    """A file that runs nothing by itself is some other program's library. Its public functions are
    entered even if one has called another."""
    is_library = _sketching.activity() == 0
    for function in _sketching.defined() if is_library else ():
        if _is_public(function):
            _use(function, is_library)
    while (function := _sketching.next_uncalled()) is not None:
        _use(function, False)


def _is_public(function: Any) -> bool:
    *owners, name = function.__qualname__.split(".")
    return not any(each.startswith(("_", "<")) for each in (*owners, name.replace("__call__", "")))


def _use(function: Any, is_public: bool) -> None:
    _sketching.assume("A function that nothing calls is entered with unknown arguments.")
    thrift.Entered.is_test = _sketching.is_test(function)
    args, kwargs = _unknown_arguments(function)
    is_method = bool(args) and _sketching.is_method(function)
    if is_method:
        args[0] = _object_of(function)
        if function.__name__ == "__init__" and not isinstance(args[0], Opaque):
            return
    callee = tf_function(function) if _sketching.is_traced(function) else function
    before = _sketching.activity() + foreign.Seen.calls
    foreign.Seen.setup = foreign.Seen.feeding = foreign.Seen.renews = False
    _sketching.take_roles()
    result = _enter(callee, args, kwargs)
    work = _sketching.activity() + foreign.Seen.calls - before
    takes_input = len(args) > is_method
    if _is_handler(function):
        _sketching.assume(f"`{function.__name__}` is called many times, as a handler is.")
    elif is_public and (
        is_method and takes_input and _renews(function, result)
        if isinstance(result, Function)
        else _is_for_each_item(function, work, takes_input, result)
    ):
        _sketching.assume(f"`{function.__name__}` is called many times by the library's users.")
    else:
        return
    for _ in range(RUNNING_TURNS):
        result = _enter(callee, args, kwargs)
        if isinstance(result, Function):
            _enter(result, *_unknown_arguments(result.python_function))


def _unknown_arguments(function: Any) -> tuple[list[Any], dict[str, Any]]:
    names, keywords = _sketching.required(function)
    return [own_value(name) for name in names], {name: own_value(name) for name in keywords}


def _is_handler(function: Any) -> bool:
    return function.__name__.endswith(_KERAS_CALLBACKS) or any(
        function is getattr(each, "__func__", each) for each in foreign.handlers
    )


def _is_named_for_once(function: Any) -> bool:
    spaced = "".join("_" + each.lower() if each.isupper() else each for each in function.__name__)
    return not _DONE_ONCE.isdisjoint(spaced.split("_"))


def _is_for_each_item(function: Any, work: int, takes_input: bool, result: Any) -> bool:
    """Whether it does work, and is no builder. `work` counts its runs and its calls of traces."""
    if work == 0 or _sketching.is_test(function) or any(map(is_symbolic, leaves(result))):
        return False
    sets_up, renews = _sketching.take_roles()
    sets_up |= foreign.Seen.setup
    if work <= FEW and takes_input and foreign.Seen.feeding:
        return result is not None or not sets_up
    if sets_up or _is_named_for_once(function):
        return False
    return work <= FEW or renews or foreign.Seen.renews


def _renews(method: Any, result: Any) -> bool:
    """Whether it always hands out a tf.function that it has just made, and is no factory."""
    is_new = result.experimental_get_tracing_count() == 0
    is_factory = _is_named_for_once(method) or method.__name__.startswith("get")
    return is_new and not is_factory and _sketching.has_one_return(method)


def _object_of(method: Any) -> Any:
    """One object for all the methods of a class, so that they share what they store."""
    owner = method.__qualname__.rpartition(".")[0]
    key = owner, "" if owner else method.__code__.co_varnames[0]
    if key not in _instances:
        cls = method.__globals__.get(owner)
        try:
            _instances[key] = _instance_of(cls)
        except Exception:
            _instances[key] = _holder_of(method, vars(cls) if cls else method.__globals__)
    return _instances[key]


def _instance_of(cls: Any) -> Any:
    """An object of the class, in which whatever was never set is unknown."""

    def unknown_member(self: Any, name: str) -> Any:
        if name.startswith("__") or _sketching.is_set_later(name):
            raise AttributeError(name)
        vars(self)[name] = value = own_value("self." + name)
        return value

    members = {"__getattr__": unknown_member, "__module__": "__main__"}
    subclass: Any = type(cls)(cls.__name__, (cls,), members)
    subclass.__abstractmethods__ = frozenset()
    instance = object.__new__(subclass)
    if _sketching.is_users(cls.__init__):
        args, kwargs = _unknown_arguments(cls.__init__)
        _enter(cls.__init__, [instance, *args[1:]], kwargs)
    return instance


def _holder_of(method: Any, scope: dict[str, Any]) -> Opaque:
    """For methods that were pasted without their class, which have a first parameter in common."""
    holder = own_value("self")
    first = method.__code__.co_varnames[0]
    for name, member in scope.items():
        if _sketching.is_method(member) and member.__code__.co_varnames[0] == first:
            setattr(holder, name, member.__get__(holder))
    return holder


def _enter(function: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
    try:
        if isinstance(function, Function):
            return calls.call_traced(function, args, kwargs)
        return function(*args, **kwargs)
    except BaseException:
        return None  # What it built before it failed still counts.
