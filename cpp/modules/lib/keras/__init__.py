"""`import keras`, which has the names of `tf.keras`. `keras._src.state` says which version runs."""

from __future__ import annotations

from typing import Any

from tensorflow._src import namespaces as _namespaces

_root = _namespaces.namespace("v2.keras")


def __getattr__(name: str) -> Any:
    return getattr(_root, name)


def __dir__() -> list[str]:
    return dir(_root)
