"""Why a tf.function had to be traced again, and TensorFlow's warning when that happens often."""

from __future__ import annotations

import sys
from typing import Any

from _tensorflow import SlicesCore

from tensorflow._src import nest, trace_types

_CALLS_REMEMBERED = 10
_TRACES_BEFORE_WARNING = 5
_MOST_WARNINGS = 2
_LONGEST_TEXT = 60


def _brief(value: Any) -> str:
    """A Python value in a few words. The program's own `__repr__` is not run."""
    if trace_types.is_array(value):
        return "a tensor"
    if nest.is_nested(value):
        return f"a {type(value).__name__} of {len(value)}"
    if value is None or isinstance(value, (int, float, str, bytes)):
        return repr(value)[:_LONGEST_TEXT]
    return f"a {type(value).__name__} object"


def _difference(old: Any, new: Any, old_type: Any, new_type: Any) -> tuple[str, str, str] | None:
    """How two arguments differ, given their descriptions: the kind, before, and after."""
    kinds = {old_type[0], new_type[0]}
    if kinds == {"nest"} and old_type[1:3] == new_type[1:3] and len(old) == len(new):
        parts = zip(nest.children(old), nest.children(new), old_type[3], new_type[3])
        return next(filter(None, [_difference(*part) for part in parts]), None)
    if isinstance(old, SlicesCore) and isinstance(new, SlicesCore):
        if difference := _difference(old.values, new.values, old_type[2][0], new_type[2][0]):
            return difference
    if kinds in ({"tensor"}, {"variable"}):
        if old_type[1] is not new_type[1]:
            return "dtype", old_type[1].name, new_type[1].name
        if str(old.shape) != str(new.shape):
            return "shape", str(old.shape), str(new.shape)
    if old_type == new_type:
        return None
    kind = "value" if "value" in kinds else "structure" if "nest" in kinds else "object"
    return kind, _brief(old), _brief(new)


def reason(old: Any, new: Any, names: list[str]) -> tuple[str, str, str, str]:
    """The kind of the first difference between two signatures, its argument, and both sides."""
    if len(old.values) != len(new.values) or old.keywords != new.keywords:
        return "structure", "", f"{len(old.values)} arguments", f"{len(new.values)} arguments"
    for name, *pair in zip(names, old.values, new.values, old.descriptions, new.descriptions):
        if difference := _difference(*pair):
            return difference[0], name, difference[1], difference[2]
    return "first", "", "", ""


def warn_if_frequent(history: Any, name: str) -> None:
    """`history` is the `function.CallHistory` of a function whose latest call was traced."""
    traced_at = history.traced_at

    def calls_since(index: int) -> int:
        return history.calls - traced_at[index] + 1

    # The oldest trace is dropped only once the later ones span all the calls remembered.
    while len(traced_at) > 1 and calls_since(1) > _CALLS_REMEMBERED:
        del traced_at[0]
    if len(traced_at) < _TRACES_BEFORE_WARNING or history.warnings == _MOST_WARNINGS:
        return
    history.warnings += 1
    sys.stderr.write(
        f"WARNING:tensorflow:{len(traced_at)} out of the last {calls_since(0)} calls to <function "
        f"{name}> triggered tf.function retracing. Tracing is expensive: define the tf.function "
        "outside of the loop, keep the shapes of its arguments alike or set reduce_retracing=True, "
        "and pass tensors instead of Python values.\n"
    )
