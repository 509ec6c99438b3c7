"""Loops that assign a variable which had no value before them.

A While needs a first value of the right type for each variable. So the body is traced once in a
scratch graph to learn the types, zeros stand in, and an assertion requires at least one turn.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
from _tensorflow import TensorShape, convert, default_graph

from tensorflow._src import array_ops, fills, nest, printing
from tensorflow._src.autograph import checks
from tensorflow._src.core import is_tensor
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.tensor_spec import dims_of


def stage(loop: Any, test: Callable[..., Any], body: Callable[..., Any], own: list[Any]) -> None:
    unset = [loop.region.names[index] for index in loop.unset()]
    define(loop, body, own)
    (ran, *own), state = loop.run(
        lambda _, *own: test(*own), lambda _, *own: [True, *(body(*own) or [])], [False, *own]
    )
    names = ["the function return value" if n == checks.RETURN_VALUE else n for n in unset]
    message = f"loop must iterate at least once to initialize {', '.join(names)}"
    with default_graph().control_dependencies([printing.assert_(ran, [message])]):
        nest.map_structure(_identity, own)
        loop.region.set_state(nest.map_structure(_identity, state))


def define(loop: Any, body: Callable[..., Any], own: list[Any]) -> None:
    """Gives each of the loop's unset variables a first value."""
    note = ""
    try:
        learned = _first_turn(loop, body, own)
        for index in loop.unset():
            if learned[index] is not None and learned[index] is not loop.region.undefined:
                loop.initial[index] = nest.map_structure(_zeros, learned[index])
                loop.invariants[index] = nest.map_structure(_shape, learned[index])
    except (NameError, TypeError, ValueError, KeyError) as error:
        note = (
            "\nNote: AutoGraph tried to define it automatically, but ran into a "
            f"{type(error).__name__}: {error}"
        )
    refuse(loop, note)


def refuse(loop: Any, note: str = "") -> None:
    """Raises for the first variable that is still unset."""
    for index in loop.unset():
        name = loop.region.names[index]
        if name == checks.RETURN_VALUE:
            raise _run.mistake(
                NotImplementedError(
                    "a return statement cannot be placed inside this TensorFlow loop; as a "
                    "workaround, assign the value to a variable, break, and return it after "
                    "the loop"
                )
            )
        if loop.initial[index] is None:
            raise ValueError(f"'{name}' is not allowed to be None before the loop")
        raise ValueError(f"'{name}' must be defined before the loop{note}")


def _first_turn(loop: Any, body: Callable[..., Any], own: list[Any]) -> Any:
    with FuncGraph("tmp") as scratch:

        def unknown(value: Any) -> Any:
            if not isinstance(value, (int, float, str)):
                return value
            return scratch.add_input(convert(value), ())

        try:
            loop.region.set_state(nest.map_structure(unknown, loop.initial))
            body(*map(unknown, own))
            return loop.region.get_state()
        finally:
            loop.region.set_state(loop.initial)


def _zeros(like: Any) -> Any:
    if isinstance(like, (int, float)):
        return type(like)(0)
    if not is_tensor(like):
        raise TypeError(f"a {type(like).__name__} cannot be made up as a loop's first value")
    return fills.zeros([size or 0 for size in dims_of(like.shape) or ()], like.dtype)


def _shape(like: Any) -> TensorShape:
    return like.shape if is_tensor(like) else TensorShape([])


def _identity(value: Any) -> Any:
    return array_ops.identity(value) if is_tensor(value) else value
