"""`OrderedDict` and `defaultdict`: thin layers over `dict`, which keeps order itself."""

from __future__ import annotations

from typing import Any


def _or(self: Any, other: Any) -> Any:
    if not isinstance(other, dict):
        return NotImplemented
    merged = self.copy()
    merged.update(other)
    return merged


def _reflected_or(self: Any, other: Any) -> Any:
    if not isinstance(other, dict):
        return NotImplemented
    merged = self.copy()
    merged.clear()
    merged.update({**other, **self})
    return merged


class OrderedDict(dict):
    __module__ = "collections"
    __or__, __ror__ = _or, _reflected_or

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self) or ''})"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, OrderedDict):
            return list(self.items()) == list(other.items())
        return dict(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    def copy(self) -> OrderedDict:
        return type(self)(self)

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if not self:
            raise KeyError("dictionary is empty")
        if last:
            return dict.popitem(self)
        key = next(iter(self))
        return key, self.pop(key)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        value = self.pop(key)
        if last:
            dict.update(self, {key: value})
        else:
            reordered = {key: value, **self}
            self.clear()
            dict.update(self, reordered)


class defaultdict(dict):
    __module__ = "collections"
    __or__, __ror__ = _or, _reflected_or

    def __init__(self, default_factory: Any = None, /, *args: Any, **kwargs: Any) -> None:
        if default_factory is not None and not callable(default_factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = default_factory
        dict.update(self, *args, **kwargs)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {dict(self)!r})"

    def copy(self) -> defaultdict:
        return type(self)(self.default_factory, self)
