"""`import tensorflow`: the 1.x API in TF1 mode, and the 2.x API in TF2 mode."""

from __future__ import annotations

from typing import Any

import _tensorflow

from tensorflow._src import core as _core  # noqa: F401  (It completes the native types.)
from tensorflow._src import namespaces as _namespaces

_root = _namespaces.namespace("v2" if _tensorflow.is_tf2() else "v1")


def __getattr__(name: str) -> Any:
    value = globals()[name] = getattr(_root, name)
    return value


def __dir__() -> list[str]:
    return dir(_root)
