"""Interfaces for `isinstance`. Those with methods to mix in are loaded on first use."""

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


def __getattr__(name: str) -> Any:
    if name.removeprefix("Mutable") not in ("Mapping", "Sequence", "Set"):
        raise AttributeError(f"module 'collections.abc' has no attribute '{name}'")
    import collections._mixins as mixins

    value = globals()[name] = getattr(mixins, name)
    return value
