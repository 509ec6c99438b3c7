"""Finds the layers, weights and metrics that are assigned to an object, also within containers."""

from __future__ import annotations

from typing import Any

from tensorflow._src.module import Trackable

from keras._src.configs import Configured


class Tracker(Configured, Trackable):
    def __setattr__(self, name: str, value: Any) -> None:
        Trackable.__setattr__(self, name, self._watch(value))

    def _track(self, value: Any) -> None:
        """Notes `value`, if it is of a kind that this object owns."""
        raise NotImplementedError

    def _watch(self, value: Any) -> Any:
        """`value`, or a copy of a list or dict that reports what is added to it later."""
        if type(value) is list:
            return _List(map(self._watch, value)).reporting_to(self)
        if type(value) is dict:
            return _Dict({key: self._watch(each) for key, each in value.items()}).reporting_to(self)
        if isinstance(value, (list, tuple, dict)):
            for each in value.values() if isinstance(value, dict) else value:
                self._watch(each)
        elif not (value is None or isinstance(value, (int, float, str))):
            self._track(value)
        return value


class _Reporting:
    _owner: Any = None

    def reporting_to(self, owner: Tracker) -> Any:
        self._owner = owner
        return self

    def _seen(self, value: Any) -> Any:
        return value if self._owner is None else self._owner._watch(value)


class _List(list[Any], _Reporting):
    def append(self, value: Any) -> None:
        super().append(self._seen(value))

    def insert(self, index: Any, value: Any) -> None:
        super().insert(index, self._seen(value))

    def extend(self, values: Any) -> None:
        super().extend([self._seen(value) for value in values])

    def __iadd__(self, values: Any) -> Any:  # type: ignore[misc]
        self.extend(values)
        return self

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, self._seen(value))


class _Dict(dict[Any, Any], _Reporting):
    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, self._seen(value))

    def update(self, *args: Any, **kwargs: Any) -> None:
        for key, value in dict(*args, **kwargs).items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]


def distinct(items: Any) -> list[Any]:
    return list({id(item): item for item in items}.values())


def has(items: list[Any], wanted: Any) -> bool:
    return id(wanted) in map(id, items)
