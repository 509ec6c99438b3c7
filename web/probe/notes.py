"""Keeps a note on one of the job's objects, without touching it or keeping it alive."""

from __future__ import annotations

import weakref
from typing import Any


class Notes:
    def __init__(self) -> None:
        self._by_id: dict[int, tuple[weakref.ref[Any], Any]] = {}

    def put(self, thing: Any, note: Any) -> None:
        key, table = id(thing), self._by_id
        table[key] = weakref.ref(thing, lambda _: table.pop(key, None)), note

    def get(self, thing: Any, default: Any = None) -> Any:
        found = self._by_id.get(id(thing))
        return default if found is None else found[1]
