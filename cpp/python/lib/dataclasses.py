"""Classes whose `__init__`, `__repr__` and comparisons follow from their annotations."""

from __future__ import annotations

import operator
from typing import Any

MISSING: Any = object()


class FrozenInstanceError(AttributeError):
    pass


class Field:
    name: str
    type: Any

    def __init__(
        self,
        *,
        default: Any = MISSING,
        default_factory: Any = MISSING,
        init: bool = True,
        repr: bool = True,
        compare: bool = True,
        metadata: Any = None,
        kw_only: bool = False,
    ) -> None:
        self.default, self.default_factory, self.metadata = default, default_factory, metadata or {}
        self.init, self.repr, self.compare, self.kw_only = init, repr, compare, kw_only

    def _is_optional(self) -> bool:
        return self.default is not MISSING or self.default_factory is not MISSING


field = Field


def is_dataclass(obj: Any) -> bool:
    return hasattr(obj, "__dataclass_fields__")


def fields(obj: Any) -> tuple[Field, ...]:
    if not is_dataclass(obj):
        raise TypeError("must be called with a dataclass type or instance")
    return tuple(obj.__dataclass_fields__.values())


def _collect(cls: type, kw_only: bool) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for base in reversed(cls.__mro__[1:]):
        found.update(getattr(base, "__dataclass_fields__", {}))
    for name, hint in cls.__dict__.get("__annotations__", {}).items():
        if "ClassVar" in str(hint):
            continue
        given = getattr(cls, name, MISSING)
        if isinstance(given, (list, dict, set)):
            raise ValueError(
                f"mutable default {type(given)} for field {name} is not allowed: "
                "use default_factory"
            )
        each = found[name] = given if isinstance(given, Field) else Field(default=given)
        each.name, each.type, each.kw_only = name, hint, each.kw_only or kw_only
        if each.default is not MISSING:
            setattr(cls, name, each.default)
        elif each is given:
            delattr(cls, name)
    return found


def _initializer(cls: type) -> Any:
    members = fields(cls)
    ordered = [each for each in members if each.init and not each.kw_only]
    for before, after in zip(ordered, ordered[1:]):
        if before._is_optional() and not after._is_optional():
            raise TypeError(f"non-default argument {after.name!r} follows default argument")
    where = f"{cls.__name__}.__init__()"

    def __init__(self: Any, /, *args: Any, **kwargs: Any) -> None:
        if len(args) > len(ordered):
            raise TypeError(
                f"{where} takes {len(ordered) + 1} positional arguments "
                f"but {len(args) + 1} were given"
            )
        given = {each.name: value for each, value in zip(ordered, args)}
        for name in kwargs:
            if name in given or not any(each.init and each.name == name for each in members):
                fault = "multiple values for" if name in given else "an unexpected keyword"
                raise TypeError(f"{where} got {fault} argument '{name}'")
        given.update(kwargs)
        for each in members:
            value = given.get(each.name, each.default)
            if value is MISSING and each.default_factory is not MISSING:
                value = each.default_factory()
            if value is not MISSING:
                object.__setattr__(self, each.name, value)
            elif each.init:
                raise TypeError(f"{where} missing 1 required positional argument: '{each.name}'")
        if hasattr(self, "__post_init__"):
            self.__post_init__()

    return __init__


def _repr(self: Any) -> str:
    items = [f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr]
    return f"{type(self).__qualname__}({', '.join(items)})"


def _key(self: Any) -> tuple[Any, ...]:
    return tuple([getattr(self, each.name) for each in fields(self) if each.compare])


def _comparison(name: str) -> Any:
    holds = getattr(operator, name)
    return lambda a, b: holds(_key(a), _key(b)) if type(a) is type(b) else NotImplemented


def _refuse_assignment(self: Any, name: str, value: Any) -> None:
    raise FrozenInstanceError(f"cannot assign to field {name!r}")


def dataclass(
    cls: Any = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    kw_only: bool = False,
    slots: bool = False,
) -> Any:
    def decorate(cls: Any) -> Any:
        cls.__dataclass_fields__ = _collect(cls, kw_only)
        comparisons = ["eq"] * eq + ["lt", "le", "gt", "ge"] * order
        methods = {f"__{name}__": _comparison(name) for name in comparisons}
        if init:
            methods["__init__"] = _initializer(cls)
        if repr:
            methods["__repr__"] = _repr
        if frozen:
            methods["__setattr__"] = _refuse_assignment
        if eq or unsafe_hash:
            methods["__hash__"] = (lambda self: hash(_key(self))) if frozen or unsafe_hash else None
        for name, method in methods.items():
            if cls.__dict__.get(name) is None:
                setattr(cls, name, method)
        return cls

    return decorate if cls is None else decorate(cls)


def _unpack(value: Any, build: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, type):
        return build(
            {each.name: _unpack(getattr(value, each.name), build) for each in fields(value)}
        )
    if type(value) in (list, tuple):
        return type(value)([_unpack(item, build) for item in value])
    if type(value) is dict:
        return {key: _unpack(item, build) for key, item in value.items()}
    return value


def asdict(obj: Any) -> dict[str, Any]:
    return _unpack(obj, dict)


def astuple(obj: Any) -> tuple[Any, ...]:
    return _unpack(obj, lambda items: tuple(items.values()))


def replace(obj: Any, /, **changes: Any) -> Any:
    kept = {each.name: getattr(obj, each.name) for each in fields(obj) if each.init}
    return type(obj)(**(kept | changes))
