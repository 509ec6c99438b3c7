"""Protobuf's binary form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tensorflow._src.messages import Field, Message

_VARINT, _DELIMITED = 0, 2
# The wire type and NumPy's dtype of what has a fixed size.
_FIXED = {"float": (5, "float32"), "double": (1, "float64")}
_FIXED_BYTES = {5: 4, 1: 8}


class DecodeError(Exception):
    pass


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while at < len(data) and shift < 64:
        byte = data[at]
        value |= (byte & 127) << shift
        at += 1
        if byte < 128:
            return value, at
        shift += 7
    raise DecodeError("Error parsing message")


def _fields_in(data: bytes) -> Iterator[tuple[int, int, Any, int, int]]:
    """Each field's number, wire type and value, and where it starts and ends."""
    at = 0
    while at < len(data):
        start = at
        tag, at = _read_varint(data, at)
        wire = tag & 7
        value: Any
        if wire == _VARINT:
            value, at = _read_varint(data, at)
        else:
            size, at = (
                _read_varint(data, at) if wire == _DELIMITED else (_FIXED_BYTES.get(wire, -1), at)
            )
            if size < 0 or at + size > len(data):
                raise DecodeError("Error parsing message")
            value, at = data[at : at + size], at + size
        if tag < 8:
            raise DecodeError("Error parsing message")
        yield tag >> 3, wire, value, start, at


def split_nodes(graph_def: bytes) -> tuple[list[bytes], bytes]:
    """A GraphDef's nodes, and the rest of it."""
    fields = list(_fields_in(graph_def))
    rest = [graph_def[start:end] for number, _, _, start, end in fields if number != 1]
    return [value for number, _, value, _, _ in fields if number == 1], b"".join(rest)


def _numbers(kind: str, value: Any) -> list[Any]:
    """One number, or many that are packed."""
    if kind in _FIXED:
        import numpy as np

        return np.frombuffer(value, _FIXED[kind][1]).tolist()
    numbers, at = [] if isinstance(value, bytes) else [value], 0
    while isinstance(value, bytes) and at < len(value):
        number, at = _read_varint(value, at)
        numbers.append(number)
    if kind == "bool":
        return [bool(each) for each in numbers]
    return [each - 2**64 if each >> 63 and kind != "uint" else each for each in numbers]


def _values(field: Field, value: Any) -> list[Any]:
    if field.is_message:
        message = field.default()
        vars(message).update(_pending=value, _is_present=True)
        return [message]
    if field.kind in ("string", "bytes"):
        return [value.decode() if field.kind == "string" else value]
    return _numbers(field.kind, value)


def _fits(field: Field, wire: int) -> bool:
    if field.is_message or field.kind in ("string", "bytes"):
        return wire == _DELIMITED
    return wire == _FIXED.get(field.kind, (_VARINT,))[0] or (field.is_list and wire == _DELIMITED)


def decode(message: Message, data: bytes) -> None:
    by_number = {field.number: field for field in message._fields.values()}
    for number, wire, value, start, end in _fields_in(data):
        field = by_number.get(number)
        if field is None or not _fits(field, wire):
            message._unknown += data[start:end]
        elif field.is_map:
            entry = {
                part: held for part, kind, held, _, _ in _fields_in(value) if kind == _DELIMITED
            }
            key = entry.get(1, b"").decode()
            getattr(message, field.name)[key] = _values(field, entry.get(2, b""))[0]
        elif field.is_list:
            items = getattr(message, field.name)
            if isinstance(items, list):
                list.extend(items, _values(field, value))
            else:
                items.extend(_values(field, value))
        elif field.is_message and field.name in vars(message):
            getattr(message, field.name).MergeFromString(value)
        else:
            vars(message)[field.name] = _values(field, value)[0]


def _varint(number: int) -> bytes:
    number, digits = int(number) % 2**64, []
    while number > 127:
        digits.append(128 | number & 127)
        number >>= 7
    return bytes([*digits, number])


def delimited(number: int, contents: bytes) -> bytes:
    return _varint(number << 3 | _DELIMITED) + _varint(len(contents)) + contents


def _packed(kind: str, numbers: Any) -> bytes:
    if kind not in _FIXED:
        return b"".join(map(_varint, numbers))
    import numpy as np

    return np.array(list(numbers), _FIXED[kind][1]).tobytes()


def _encode_one(field: Field, number: int, value: Any) -> bytes:
    if field.is_message:
        return delimited(number, value.SerializeToString())
    if field.kind in ("string", "bytes"):
        return delimited(number, value.encode() if isinstance(value, str) else value)
    return _varint(number << 3 | _FIXED.get(field.kind, (_VARINT,))[0]) + _packed(
        field.kind, [value]
    )


def encode(message: Message) -> bytes:
    parts = []
    for field, value in message._held():
        if field.is_map:
            for key in sorted(value):
                entry = delimited(1, key.encode()) + _encode_one(field, 2, value[key])
                parts.append(delimited(field.number, entry))
        elif field.is_list and not (field.is_message or field.kind in ("string", "bytes")):
            parts.append(delimited(field.number, _packed(field.kind, value)))
        else:
            parts += [
                _encode_one(field, field.number, each)
                for each in (value if field.is_list else [value])
            ]
    return b"".join(parts) + message._unknown
