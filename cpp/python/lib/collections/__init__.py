"""Container types. Each is parsed only when a program asks for it."""

from __future__ import annotations

import sys
from typing import Any

_HOMES = {
    "ChainMap": "_wrappers",
    "Counter": "_counter",
    "OrderedDict": "_dicts",
    "UserDict": "_wrappers",
    "defaultdict": "_dicts",
    "deque": "_deque",
    "namedtuple": "_namedtuple",
    # Until Python 3.10 these were here too, and older scripts look for them here.
    "Callable": "abc",
    "Hashable": "abc",
    "Iterable": "abc",
    "Mapping": "abc",
    "MutableMapping": "abc",
    "Sequence": "abc",
}
__all__ = list(_HOMES)


def _load(name: str) -> Any:
    __import__("collections." + name)
    return sys.modules["collections." + name]


def __getattr__(name: str) -> Any:
    if name == "abc":
        return _load(name)
    if name not in _HOMES:
        raise AttributeError(f"module 'collections' has no attribute '{name}'")
    value = globals()[name] = getattr(_load(_HOMES[name]), name)
    return value
