"""Protocol buffers as Python sees them. One that was parsed is decoded when it is first used."""

from __future__ import annotations

from typing import Any, ClassVar

import _run

_DEFAULTS = {"string": "", "bytes": b"", "bool": False, "float": 0.0, "double": 0.0}
classes: dict[str, type[Message]] = {}


class Field:
    """Written as "3 input *string". A star marks a list, and a colon a map from strings."""

    def __init__(self, text: str) -> None:
        number, self.name, kind = text.split()
        self.number = int(number)
        self.is_list, self.is_map = kind[0] == "*", kind[0] == ":"
        self.kind = kind.lstrip("*:")
        self.is_message = self.kind[0].isupper()

    def default(self) -> Any:
        return message_class(self.kind)() if self.is_message else _DEFAULTS.get(self.kind, 0)


def message_class(name: str) -> type[Message]:
    if name not in classes:
        from tensorflow._src.graph_files import schema  # noqa: F401
    return classes[name]


class Repeated(list[Any]):
    """A repeated field. It takes copies of messages."""

    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field = field

    def add(self, **values: Any) -> Any:
        list.append(self, message_class(self._field.kind)(**values))
        return self[-1]

    def append(self, value: Any) -> None:
        list.append(self, value._copy() if self._field.is_message else value)

    def extend(self, values: Any) -> None:
        for value in list(values):
            self.append(value)


class Map(dict[str, Any]):
    def __init__(self, field: Field) -> None:
        super().__init__()
        self._field = field

    def __missing__(self, key: str) -> Any:
        return self.setdefault(key, self._field.default())


class Message:
    _layout = ""
    _fields: ClassVar[dict[str, Field]] = {}
    # Whether it holds one of its fields, which then counts even if it is zero.
    _is_choice = False
    _pending: bytes | None = None
    _unknown = b""
    _is_present = False

    def __init_subclass__(cls) -> None:
        cls._fields = {each.name: each for each in map(Field, cls._layout.split(","))}
        classes.setdefault(cls.__name__, cls)

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            if name not in self._fields:
                raise ValueError(f'Protocol message {type(self).__name__} has no "{name}" field.')
            if value is not None:
                self._merge_field(self._fields[name], value)

    def _decode(self) -> None:
        """Gives it its fields, if it has only their bytes."""
        if self._pending is not None:
            from tensorflow._src.graph_files import wire

            wire.decode(self, vars(self).pop("_pending"))

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise _run.unsupported(
                AttributeError(f"graphloop's {type(self).__name__} has no field '{name}'")
            )
        self._decode()
        field = self._fields[name]
        if name in vars(self) or not (field.is_list or field.is_map or field.is_message):
            return vars(self).get(name, _DEFAULTS.get(field.kind, 0))
        holder = Map if field.is_map else Repeated if field.is_list else Field.default
        return vars(self).setdefault(name, holder(field))

    def __setattr__(self, name: str, value: Any) -> None:
        if name[0] != "_":
            getattr(self, name)
            field = self._fields[name]
            if field.is_list or field.is_map or field.is_message:
                raise AttributeError(f'Assignment not allowed to the field "{name}".')
            if self._is_choice:
                self.Clear()
        vars(self)[name] = value

    def _held(self) -> list[tuple[Field, Any]]:
        """The fields that would be serialised, in their order."""
        self._decode()
        held = [(self._fields.get(name), value) for name, value in vars(self).items()]
        return sorted(
            ((field, value) for field, value in held if field and self._counts(value)),
            key=lambda pair: pair[0].number,
        )

    def _counts(self, value: Any) -> bool:
        if isinstance(value, Message):
            return value._is_present or bool(value._held())
        return self._is_choice or bool(value)

    def _merge_field(self, field: Field, value: Any) -> None:
        if field.is_map:
            for key in value:
                getattr(self, field.name)[key] = (
                    value[key]._copy() if field.is_message else value[key]
                )
        elif field.is_list:
            getattr(self, field.name).extend(value)
        elif field.is_message:
            getattr(self, field.name).MergeFrom(value)
        else:
            setattr(self, field.name, value)

    def _require_source(self, source: Any, *kinds: type) -> None:
        """A sketch goes on after this, and must not take an unknown graph for an empty one."""
        if not isinstance(source, kinds):
            self._is_unknown = True
            raise TypeError(f"a bytes-like object is required, not '{type(source).__name__}'")

    def _copy(self) -> Any:
        copy = type(self)()
        copy.MergeFrom(self)
        return copy

    def __deepcopy__(self, memo: Any) -> Any:
        return self._copy()

    def Clear(self) -> None:
        vars(self).clear()
        self._is_present = True

    def ClearField(self, name: str) -> None:
        getattr(self, name)
        vars(self).pop(name, None)

    def HasField(self, name: str) -> bool:
        return any(field.name == name for field, _ in self._held())

    def WhichOneof(self, oneof_name: str) -> str | None:
        del oneof_name
        return next((field.name for field, _ in self._held()), None)

    def MergeFrom(self, other: Message) -> None:
        if not isinstance(other, type(self)):
            raise TypeError(f"Expected a {type(self).__name__}, got {type(other).__name__}.")
        self._is_present = True
        if other._pending is not None:
            self.MergeFromString(other._pending)
            return
        held = other._held()
        if held and self._is_choice and not self.HasField(held[0][0].name):
            self.Clear()
        for field, value in held:
            self._merge_field(field, value)
        self._unknown += other._unknown

    def CopyFrom(self, other: Message) -> None:
        if other is not self:
            self.Clear()
            self.MergeFrom(other)

    def MergeFromString(self, serialized: bytes) -> int:
        from tensorflow._src.graph_files import wire

        self._require_source(serialized, bytes)
        self._decode()
        self._is_present = True
        wire.decode(self, serialized)
        return len(serialized)

    def ParseFromString(self, serialized: bytes) -> int:
        self.Clear()
        return self.MergeFromString(serialized)

    @classmethod
    def FromString(cls, serialized: bytes) -> Any:
        message = cls()
        message.ParseFromString(serialized)
        return message

    def SerializeToString(self, deterministic: bool = True) -> bytes:
        from tensorflow._src.graph_files import wire

        del deterministic
        return wire.encode(self) if self._pending is None else self._pending

    def ByteSize(self) -> int:
        return len(self.SerializeToString())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._held() == other._held()

    def __str__(self) -> str:
        from tensorflow._src.graph_files import text

        return text.text_of(self)

    def __repr__(self) -> str:
        return str(self)
