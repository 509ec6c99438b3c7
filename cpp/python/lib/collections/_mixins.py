"""The interfaces of `collections.abc` that fill in the rest of a container's methods."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

_ABSENT = object()


class Set(Collection):
    _members: tuple[type, ...] = (set, frozenset, type({}.keys()))


class MutableSet(Set):
    _members = (set,)


class Sequence(Collection):
    _members: tuple[type, ...] = (list, tuple, str, bytes, range)

    def __iter__(self: Any) -> Any:
        return (self[index] for index in range(len(self)))

    def index(self, value: Any) -> int:
        return list(self).index(value)

    def count(self, value: Any) -> int:
        return list(self).count(value)


class MutableSequence(Sequence):
    _members = (list,)

    def append(self: Any, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Any) -> None:
        for value in values:
            self.append(value)

    def pop(self: Any, index: int = -1) -> Any:
        value = self[index]
        del self[index]
        return value


class Mapping(Collection):
    _members = (dict,)

    def get(self: Any, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key: object) -> bool:
        return self.get(key, _ABSENT) is not _ABSENT

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and dict(self.items()) == dict(other.items())

    def keys(self: Any) -> Any:
        return {key: None for key in self}.keys()

    def values(self: Any) -> Any:
        return {key: self[key] for key in self}.values()

    def items(self: Any) -> Any:
        return {key: self[key] for key in self}.items()


class MutableMapping(Mapping):
    _members = (dict,)

    def pop(self: Any, key: Any, *default: Any) -> Any:
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    def setdefault(self: Any, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, source: Any = (), /, **items: Any) -> None:
        for key, value in dict(source, **items).items():
            self[key] = value

    def clear(self: Any) -> None:
        for key in list(self):
            del self[key]
