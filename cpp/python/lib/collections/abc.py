"""Container interfaces: for `isinstance`, and as mixins that fill in a container's methods."""

from __future__ import annotations

from typing import Any


class _Interface(type):
    """Met by subclasses, by the classes in `_members`, and by those with all of `_methods`."""

    def __instancecheck__(cls, instance: object) -> bool:
        return issubclass(type(instance), cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        own = cls.__dict__
        if cls in subclass.__mro__ or issubclass(subclass, own.get("_members", ())):
            return True
        return "_methods" in own and all(_defines(subclass, name) for name in own["_methods"])

    def __getitem__(cls, item: object) -> type:
        return cls

    def register(cls, subclass: type) -> type:
        cls._members = (*cls.__dict__.get("_members", ()), subclass)
        return subclass


def _defines(cls: type, name: str) -> bool:
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name] is not None
    return False


class Callable(metaclass=_Interface):
    _methods = ("__call__",)


class Hashable(metaclass=_Interface):
    _methods = ("__hash__",)


class Sized(metaclass=_Interface):
    _methods = ("__len__",)


class Container(metaclass=_Interface):
    _methods = ("__contains__",)


class Iterable(metaclass=_Interface):
    _methods: tuple[str, ...] = ("__iter__",)


class Iterator(Iterable):
    _methods: tuple[str, ...] = ("__iter__", "__next__")

    def __iter__(self) -> Any:
        return self


class Generator(Iterator):
    _methods = ("__next__", "send", "throw")


class Collection(Iterable):
    _methods = ("__iter__", "__len__")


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
        return self.get(key, _Interface) is not _Interface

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
