"""A long sketch stops going into those functions of other modules that taught it nothing.

Each module has its own check. What it is entered for here is how this file uses it.
"""

from __future__ import annotations

from typing import Any

import _sketching

from _sketch.opaque import Opaque

# In calls and tests that came to the handler.
_COSTLY = 25

_costly_calls: dict[Any, int] = {}
_at_work: set[Any] = set()


class Entered:
    is_test = False


def call_imported(callee: Any, args: Any, kwargs: Any) -> Any:
    """A test takes few turns on purpose, so how it uses a module shows no fault."""
    code = getattr(callee, "__func__", callee).__code__
    calls = _costly_calls.get(code, 0)
    if Entered.is_test or (calls > 1 and code not in _at_work):
        _sketching.assume("A long sketch does not enter every call into another module.")
        return Opaque()
    handled, *work = _sketching.effort()
    try:
        return callee(*args, **kwargs)
    finally:
        now_handled, *now_work = _sketching.effort()
        if now_work != work:
            _at_work.add(code)
        if now_handled - handled > _COSTLY:
            _costly_calls[code] = calls + 1
