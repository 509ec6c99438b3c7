"""References that do not keep an object alive.

Freeing an object runs no code here, so callbacks wait for `gc.collect` or a look at a finalizer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, MutableMapping, MutableSet
from typing import Any

import _run

_UNREFERABLE = int, float, bool, str, bytes, tuple, list, dict, object, type(None)
_with_callbacks: list[ref] = []


class ref:
    def __init__(self, target: Any, callback: Callable[[Any], Any] | None = None, /) -> None:
        if type(target) in _UNREFERABLE:
            raise TypeError(f"cannot create weak reference to '{type(target).__name__}' object")
        self._key = _run.weak_key(target)
        self._hash: int | None = None
        self.__callback__ = callback
        if callback is not None:
            _run.note("A weak reference's callback runs at `gc.collect`, not as its object goes.")
            _with_callbacks.append(self)

    def __call__(self) -> Any:
        return _run.weak_target(self._key)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ref):
            return NotImplemented
        return self._key == other._key or (self() is not None and bool(self() == other()))

    def __hash__(self) -> int:
        if self._hash is None:
            if self() is None:
                raise TypeError("weak object has gone away")
            self._hash = hash(self())
        return self._hash

    def __deepcopy__(self, memo: Any) -> ref:
        return self

    def __class_getitem__(cls, item: Any) -> type:
        return cls


ReferenceType = ref


def _run_callbacks() -> None:
    for each in [each for each in _with_callbacks if each() is None]:
        _with_callbacks.remove(each)
        callback, each.__callback__ = each.__callback__, None
        if callback is not None:
            callback(each)


class WeakMethod(ref):
    def __init__(self, method: Any, callback: Any = None) -> None:
        super().__init__(method.__self__, callback)
        self._function = method.__func__

    def __call__(self) -> Any:
        owner = _run.weak_target(self._key)
        return None if owner is None else self._function.__get__(owner)


class finalize:
    def __init__(self, obj: Any, func: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
        self._call: Any = func, args, kwargs
        self._ref = ref(obj, self)
        self.atexit = True

    def __call__(self, _: Any = None) -> Any:
        call, self._call = self._call, None
        return call and call[0](*call[1], **call[2])

    def detach(self) -> Any:
        call, self._call = self._call, None
        return call and (self._ref(), *call)

    @property
    def alive(self) -> bool:
        _run_callbacks()
        return self._call is not None


class proxy:
    def __init__(self, target: Any, callback: Any = None, /) -> None:
        vars(self)["_ref"] = ref(target, callback)

    def _target(self) -> Any:
        if (target := self._ref()) is None:
            raise ReferenceError("weakly-referenced object no longer exists")
        return target

    def __getattr__(self, name: str) -> Any:
        return getattr(self._target(), name)


def _forward(name: str) -> None:
    def method(self: proxy, *args: Any, **kwargs: Any) -> Any:
        return getattr(self._target(), name)(*args, **kwargs)

    setattr(proxy, name, method)


for _name in "call setattr getitem setitem iter len contains str eq".split():
    _forward(f"__{_name}__")
proxy.__bool__ = lambda self: bool(self._target())  # type: ignore[attr-defined]


class _WeakMapping(MutableMapping[Any, Any]):
    def __init__(self, other: Any = (), /, **named: Any) -> None:
        self.data: dict[Any, Any] = {}
        self.update(other or (), **named)

    def _living(self) -> list[Any]:
        """The keys of the entries that remain. The others are dropped."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Any]:
        return iter(self._living())

    def __len__(self) -> int:
        return len(self._living())

    def copy(self) -> Any:
        return type(self)(self)


class WeakKeyDictionary(_WeakMapping):
    def _living(self) -> list[Any]:
        self.data = {key: value for key, value in self.data.items() if key() is not None}
        return [key() for key in self.data]

    def __getitem__(self, key: Any) -> Any:
        return self.data[ref(key)]

    def __contains__(self, key: object) -> bool:
        return type(key) not in _UNREFERABLE and ref(key) in self.data

    def __setitem__(self, key: Any, value: Any) -> None:
        # The values of dead keys are let go each time that the size doubles.
        if len(self.data).bit_count() == 1:
            self._living()
        self.data[ref(key)] = value

    def __delitem__(self, key: Any) -> None:
        del self.data[ref(key)]


class WeakValueDictionary(_WeakMapping):
    def _living(self) -> list[Any]:
        self.data = {key: value for key, value in self.data.items() if value() is not None}
        return list(self.data)

    def __getitem__(self, key: Any) -> Any:
        if (value := self.data[key]()) is None:
            raise KeyError(key)
        return value

    def __setitem__(self, key: Any, value: Any) -> None:
        self.data[key] = ref(value)

    def __delitem__(self, key: Any) -> None:
        del self.data[key]


class WeakSet(MutableSet[Any]):
    def __init__(self, data: Any = ()) -> None:
        self._members = WeakKeyDictionary()
        self.update(data or ())

    def __contains__(self, item: object) -> bool:
        return item in self._members

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def add(self, value: Any) -> None:
        self._members[value] = None

    def discard(self, value: Any) -> None:
        self._members.pop(value, None)

    def update(self, items: Any) -> None:
        for item in items:
            self.add(item)
