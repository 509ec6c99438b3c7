"""The parts of `typing` that act at run time, apart so that importing `typing` stays cheap."""

from __future__ import annotations

import builtins
import collections.abc
from typing import Any


class Generic:
    def __class_getitem__(cls, item: object) -> type:
        return cls


class Protocol(Generic):
    pass


class _NamedTupleType(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = list(body.get("__annotations__", ()))
        defaults = [body.pop(field) for field in fields if field in body]
        made = collections.namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        for key, value in body.items():
            setattr(made, key, value)
        return made


class NamedTuple(metaclass=_NamedTupleType):
    def __new__(cls, name: str, fields: list[tuple[str, object]]) -> Any:
        return collections.namedtuple(name, [field for field, _ in fields])


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        pass

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        return dict if cls is TypedDict else dict(*args, **kwargs)


def NewType(name: str, hint: object) -> Any:
    return lambda value: value


def get_type_hints(owner: object) -> dict[str, Any]:
    return dict(getattr(owner, "__annotations__", {}))


def runtime_class(hint: str) -> Any:
    """What `isinstance` tests for when it is given a hint such as `typing.List`."""
    name = hint.removeprefix("typing.")
    if name in ("Dict", "FrozenSet", "List", "Set", "Tuple", "Type"):
        return getattr(builtins, name.lower())
    if hasattr(collections.abc, name):
        return getattr(collections.abc, name)
    raise TypeError(f"{hint} cannot be used with isinstance()")
