"""Tuples whose items have names."""

from __future__ import annotations

from typing import Any


def _new(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    fields = cls._fields
    if len(args) == len(fields) and not kwargs:
        return tuple.__new__(cls, args)
    where = f"{cls.__name__}.__new__()"
    if len(args) > len(fields):
        most, optional = len(fields) + 1, len(cls._field_defaults)
        wanted = f"from {most - optional} to {most}" if optional else most
        raise TypeError(
            f"{where} takes {wanted} positional arguments but {len(args) + 1} were given"
        )
    rest = fields[len(args) :]
    for name in kwargs:
        if name not in rest:
            fault = "multiple values for" if name in fields else "an unexpected keyword"
            raise TypeError(f"{where} got {fault} argument '{name}'")
    named = {**cls._field_defaults, **kwargs}
    if missing := [repr(name) for name in rest if name not in named]:
        plural = "s" if len(missing) > 1 else ""
        raise TypeError(
            f"{where} missing {len(missing)} required positional argument{plural}: "
            + " and ".join(missing)
        )
    return tuple.__new__(cls, [*args, *[named[name] for name in rest]])


def _make(cls: Any, iterable: Any) -> Any:
    made = tuple.__new__(cls, iterable)
    if len(made) != len(cls._fields):
        raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
    return made


def _asdict(self: Any) -> dict[str, Any]:
    return dict(zip(self._fields, self, strict=True))


def _replace(self: Any, /, **changes: Any) -> Any:
    made = self._make([changes.pop(name, value) for name, value in _asdict(self).items()])
    if changes:
        raise ValueError(f"Got unexpected field names: {list(changes)!r}")
    return made


def _repr(self: Any) -> str:
    items = [f"{name}={value!r}" for name, value in _asdict(self).items()]
    return f"{type(self).__name__}({', '.join(items)})"


def _field(index: int) -> property:
    return property(lambda self: self[index])


def _fault(name: str, earlier: list[str]) -> str | None:
    if not name.isidentifier():
        return "Type names and field names must be valid identifiers"
    if name.startswith("_"):
        return "Field names cannot start with an underscore"
    return "Encountered duplicate field name" if name in earlier else None


def namedtuple(
    typename: str, field_names: Any, *, rename: bool = False, defaults: Any = None
) -> type:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    fields: list[str] = []
    for name in field_names:
        fault = _fault(name, fields)
        if fault and not rename:
            raise ValueError(f"{fault}: {name!r}")
        fields.append(f"_{len(fields)}" if fault else name)
    defaults = tuple(defaults or ())
    if len(defaults) > len(fields):
        raise TypeError("Got more default values than field names")
    body = {
        "__module__": "__main__",
        "__new__": _new,
        "__repr__": _repr,
        "_asdict": _asdict,
        "_field_defaults": dict(zip(fields[len(fields) - len(defaults) :], defaults, strict=True)),
        "_fields": tuple(fields),
        "_make": classmethod(_make),
        "_replace": _replace,
    }
    body.update({name: _field(index) for index, name in enumerate(fields)})
    return type(typename, (tuple,), body)
