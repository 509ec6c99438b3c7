"""Enumerations."""

from __future__ import annotations

from typing import Any


class auto:
    pass


def _is_member(name: str, value: object) -> bool:
    is_method = isinstance(value, (type(unique), property, classmethod, staticmethod))
    return not name.startswith("_") and not is_method


def unique(cls: Any) -> Any:
    if len(cls) != len(cls.__members__):
        raise ValueError(f"duplicate values found in {cls!r}")
    return cls


class EnumMeta(type):
    def __init__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> None:
        cls.__members__: dict[str, Any] = {}
        cls._members: list[Any] = []
        for key, value in list(body.items()):
            if _is_member(key, value):
                if isinstance(value, auto):
                    last = cls._members[-1].value if cls._members else 0
                    value = key.lower() if issubclass(cls, str) else last + 1
                same = [member for member in cls._members if member.value == value]
                cls.__members__[key] = same[0] if same else cls._add(key, value)
                setattr(cls, key, cls.__members__[key])

    def _add(cls: Any, name: str, value: Any) -> Any:
        mixed: list[Any] = [base for base in (int, float, str) if issubclass(cls, base)]
        member = mixed[0].__new__(cls, value) if mixed else object.__new__(cls)
        member.name, member.value = name, value
        if "__init__" in cls.__dict__:
            member.__init__(*(value if isinstance(value, tuple) else (value,)))
        cls._members.append(member)
        return member

    def __call__(cls, value: Any, names: Any = None) -> Any:
        if names is not None:
            if isinstance(names, str):
                names = names.replace(",", " ").split()
            pairs = [(each, auto()) if isinstance(each, str) else each for each in names]
            return EnumMeta(value, (cls,), dict(names if isinstance(names, dict) else pairs))
        for member in cls._members:
            if member is value or member.value == value:
                return member
        raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")

    def __getitem__(cls, name: str) -> Any:
        return cls.__members__[name]

    def __iter__(cls) -> Any:
        return iter(cls._members)

    def __len__(cls) -> int:
        return len(cls._members)

    def __bool__(cls) -> bool:
        return True

    def __contains__(cls, value: object) -> bool:
        return any(member is value or member.value == value for member in cls._members)

    def __repr__(cls) -> str:
        return f"<enum '{cls.__name__}'>"


class Enum(metaclass=EnumMeta):
    name: str
    value: Any

    def __init_subclass__(cls) -> None:
        # A data type that is mixed in comes first in the MRO, but is not to do the printing.
        printers = [base for base in cls.__mro__ if isinstance(base, EnumMeta)]
        for method in "__repr__", "__str__", "__format__":
            setattr(
                cls, method, next(vars(each)[method] for each in printers if method in vars(each))
            )

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self.value!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __deepcopy__(self, memo: object = None) -> Enum:
        return self

    __copy__ = __deepcopy__


class ReprEnum(Enum):
    def __str__(self) -> str:
        return str(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)


class IntEnum(int, ReprEnum):
    pass


class StrEnum(str, ReprEnum):
    pass
