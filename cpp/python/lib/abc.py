"""Abstract base classes."""

from __future__ import annotations

from typing import Any


def abstractmethod(function: Any) -> Any:
    function.__isabstractmethod__ = True
    return function


def abstractproperty(function: Any) -> Any:
    return property(abstractmethod(function))


def _is_abstract(member: Any) -> bool:
    function = member.fget if isinstance(member, property) else member
    return getattr(function, "__isabstractmethod__", False)


class ABCMeta(type):
    def __init__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **options: Any):
        inherited = [each for base in bases for each in getattr(base, "__abstractmethods__", ())]
        cls.__abstractmethods__ = frozenset(
            [each for each in (*inherited, *body) if _is_abstract(getattr(cls, each, None))]
        )
        cls._registered: tuple[type, ...] = ()

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        if missing := cls.__abstractmethods__:
            names = ", ".join(map(repr, sorted(missing)))
            raise TypeError(
                f"Can't instantiate abstract class {cls.__name__} without an implementation "
                f"for abstract method{'s' if len(missing) > 1 else ''} {names}"
            )
        return super().__call__(*args, **kwargs)

    def register(cls, subclass: type) -> type:
        for base in cls.__mro__:
            if isinstance(base, ABCMeta):
                base._registered += (subclass,)
        return subclass

    def __instancecheck__(cls, instance: object) -> bool:
        return type(cls).__subclasscheck__(cls, type(instance))

    def __subclasscheck__(cls, subclass: type) -> bool:
        if cls in subclass.__mro__ or issubclass(subclass, cls._registered):
            return True
        return "__subclasshook__" in cls.__dict__ and cls.__subclasshook__(subclass) is True


class ABC(metaclass=ABCMeta):  # noqa: B024
    pass
