"""`tf.errors`. The classes are native, since the executor raises them."""

from __future__ import annotations

from typing import Any

from _tensorflow import error_class


def __getattr__(name: str) -> Any:
    found = error_class(name)
    if found is None:
        raise AttributeError(name)
    return found
