"""`import tensorflow`: the API that the program was written for (modules/mode.h)."""

from __future__ import annotations

from typing import Any

import _tensorflow

from tensorflow._src import core as _core  # noqa: F401  (It completes the native types.)
from tensorflow._src import namespaces as _namespaces

_symbols = _tensorflow.plain_symbols()
if _tensorflow.is_graph_program() and not _tensorflow.has_v1_api():
    if any(map(_namespaces.is_only_in_v1, _symbols)):
        _tensorflow.use_v1_api()
_namespaces.foresee(_symbols)
_root = _namespaces.namespace("v1" if _tensorflow.has_v1_api() else "v2")


def __getattr__(name: str) -> Any:
    value = globals()[name] = getattr(_root, name)
    return value


def __dir__() -> list[str]:
    return dir(_root)
