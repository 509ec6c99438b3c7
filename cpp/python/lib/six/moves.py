"""What Python 3 renamed, under names that work in both."""

from __future__ import annotations

from typing import Any

xrange, range, zip, map, filter = range, range, zip, map, filter

_MEMBERS = {"reduce": "functools", "zip_longest": "itertools", "StringIO": "io"}
_MODULES = {"builtins": "builtins", "cPickle": "pickle", "queue": "queue", "urllib": "urllib"}


def __getattr__(name: str) -> Any:
    if name in _MEMBERS:
        return getattr(__import__(_MEMBERS[name]), name)
    if name in _MODULES:
        return __import__(_MODULES[name])
    raise AttributeError(f"module 'six.moves' has no attribute '{name}'")
