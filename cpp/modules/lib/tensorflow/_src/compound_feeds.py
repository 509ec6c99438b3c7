"""Sparse tensors in a session's feeds and fetches. Importing this wraps the native `run`."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

from _tensorflow import SessionCore

from tensorflow._src import nest

SparseTensorValue = namedtuple("SparseTensorValue", ["indices", "values", "dense_shape"])

_native_run = SessionCore.run


def _parts(value: Any) -> Any:
    if not isinstance(value, nest.Compound):
        return value
    if not hasattr(value, "dense_shape"):
        raise NotImplementedError(f"graphloop cannot feed or fetch a {type(value).__name__}")
    return SparseTensorValue(*value._components())


def _expanded(fetches: Any) -> Any:
    """Unlike `nest`, a session takes a dict whose keys cannot be sorted."""
    if isinstance(fetches, dict):
        return type(fetches)(zip(fetches, map(_expanded, fetches.values())))
    return (
        nest.like(fetches, list(map(_expanded, fetches)))
        if nest.is_nested(fetches)
        else _parts(fetches)
    )


def _holds_compound(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return (
        any(map(_holds_compound, items))
        if nest.is_nested(value)
        else isinstance(value, nest.Compound)
    )


def _run(self: Any, fetches: Any, feed_dict: Any = None, *args: Any, **kwargs: Any) -> Any:
    if isinstance(feed_dict, dict):
        feed_dict = {_parts(key): value for key, value in feed_dict.items()}
    fetches = _expanded(fetches) if _holds_compound(fetches) else fetches
    return _native_run(self, fetches, feed_dict, *args, **kwargs)


SessionCore.run = _run  # type: ignore[method-assign]
