"""Branches and loops whose test or iterable is unknown, and loops too long to run whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import _sketching
import _tensorflow

from _sketch.opaque import FEW, Opaque, own_value

# Enough turns for each rule to warn.
RUNNING_TURNS = 12
_UNROLLED_TURNS = 64

# The variables into which the compiler turns jumps, but for their numbers.
_FLAGS = "break", "continue", "do_return"

_DEEPEST_RECURSION = 2
_open_branches: list[tuple[int, str]] = []


def if_stmt(test: Any, region: Any) -> None:
    """Takes both branches. One that raises is taken to be an error check, and is forgotten."""
    is_known = not isinstance(test, Opaque)
    cause = "a flag or a counter" if is_known else "an unknown value"
    _sketching.assume(f"Both sides of a branch on {cause} are taken.")
    place = region.line, region.source
    if _open_branches.count(place) >= _DEEPEST_RECURSION:
        raise RecursionError  # Taking both sides at every depth would never end.
    _open_branches.append(place)
    before = region.get_state()
    outcomes = []
    for branch in (region.body, region.orelse) if test else (region.orelse, region.body):
        region.set_state(before)
        try:
            branch()
        except BaseException:
            continue
        outcomes.append(region.get_state())
    _open_branches.pop()
    if len(outcomes) < 2:
        region.set_state(outcomes[0] if outcomes else before)
        return
    merge = _prefer if is_known else _merge
    merged = zip(region.names, before, outcomes[0], outcomes[1])
    region.set_state([merge(region.undefined, *values) for values in merged])


def _is_jump(name: str, value: Any) -> bool:
    return name.rstrip("_0123456789") in _FLAGS and isinstance(value, bool)


def _prefer(undefined: Any, name: str, _: Any, chosen: Any, other: Any) -> Any:
    """The test is known, so a variable is what the branch that it chose made of it."""
    if _is_jump(name, chosen):
        return chosen and other
    return other if chosen is undefined or (chosen is None and other is not undefined) else chosen


def _merge(undefined: Any, name: str, before: Any, first: Any, second: Any) -> Any:
    if first is second:
        return first
    # A jump that may not happen does not, so that the code after it is seen.
    if _is_jump(name, first):
        return False
    if isinstance(first, (int, float)) and isinstance(second, (int, float)):
        return own_value(name)
    return second if first is before or first is undefined or first is None else first


def if_exp(test: Any, region: Any) -> Any:
    return _merge(region.undefined, "?", region.undefined, region.body(), region.orelse())


def and_(left: Any, region: Any) -> Any:
    right = region.body()
    return left if right is True else right


def or_(left: Any, region: Any) -> Any:
    right = region.body()
    return right if right is True else left


def not_(operand: Any) -> Opaque:
    return Opaque()


def unpack(value: Any, count: int) -> Any:
    return [value._part() for _ in range(count)] if isinstance(value, Opaque) else value


def loop_test(test: Any, region: Any) -> bool:
    """A `while` cannot tell what its body did, so it goes on if the program has run anything."""
    _note_turns()
    return bool(region.turns < (RUNNING_TURNS if _sketching.activity() else FEW))


def for_stmt(iterable: Any, region: Any) -> Any:
    if isinstance(iterable, range):
        _sketching.assume("A long loop takes only some of its turns.")
        return iterable[:_UNROLLED_TURNS]
    _note_turns()
    return _items(iterable)


def _note_turns() -> None:
    _sketching.assume(
        f"A loop of unknown length takes {FEW} turns; more if it runs a graph or the input sets it."
    )


def _items(iterable: Opaque) -> Iterator[Any]:
    """A loop that only builds is short, as one over layers is, unless the input gives its count."""
    least = FEW
    turns = range(iterable._length or RUNNING_TURNS)
    if iterable._counts and not iterable._label.startswith("?"):
        least = _UNROLLED_TURNS
        turns = range(_UNROLLED_TURNS)
    elif iterable._symbolic and _tensorflow.default_graph().building_function:
        turns = range(1)  # AutoGraph would make one loop in the graph.
    activity = _sketching.activity()
    for turn in turns:
        if turn >= least and _sketching.activity() == activity:
            return
        yield iterable._item(turn)
