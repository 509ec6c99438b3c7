"""Why a tf.function had to be traced again, and TensorFlow's warning when that happens often."""

from __future__ import annotations

import sys
from typing import Any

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


class CallHistory:
    """The recent calls of all the tf.functions that were made from one definition."""

    def __init__(self) -> None:
        self.calls = 0
        self._traced_at: list[int] = []
        self._warnings = 0

    def note_trace(self, name: str) -> None:
        """The latest call was traced."""
        self._traced_at.append(self.calls)
        # The oldest trace is dropped only once the later ones span all the calls remembered.
        while len(self._traced_at) > 1 and self._since(1) > _CALLS_REMEMBERED:
            del self._traced_at[0]
        if len(self._traced_at) < _TRACES_BEFORE_WARNING or self._warnings == _MOST_WARNINGS:
            return
        self._warnings += 1
        sys.stderr.write(
            f"WARNING:tensorflow:{len(self._traced_at)} out of the last {self._since(0)} calls to "
            f"{name} triggered tf.function retracing. Tracing is expensive: define the tf.function "
            "outside of the loop, keep the shapes of its arguments alike or set "
            "reduce_retracing=True, and pass tensors instead of Python values.\n"
        )

    def _since(self, index: int) -> int:
        return self.calls - self._traced_at[index] + 1
