"""Protobuf's text form. Fields that the schema does not list are passed over."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tensorflow._src.graph_files.schema import DTYPES, FIRST_REF
from tensorflow._src.messages import Field, Message

_SIGNS = "{}<>[]:,;"
_VERSIONS = "LEGACY", "V1", "V2"  # Of a checkpoint's format.
_LETTERS = dict(zip("abfnrtv\\'\"?", b"\a\b\f\n\r\t\v\\'\"?"))
_SPELT = [chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}" for byte in range(256)]
for _letter in "nrt\\'\"":
    _SPELT[_LETTERS[_letter]] = "\\" + _letter


class ParseError(Exception):
    pass


def _scalar_text(kind: str, value: Any) -> str:
    if kind in ("string", "bytes"):
        data = value.encode() if isinstance(value, str) else value
        return '"' + "".join([_SPELT[byte] for byte in data]) + '"'
    if kind == "dtype" and value % FIRST_REF < len(DTYPES):
        return "DT_" + DTYPES[value % FIRST_REF] + ("_REF" if value >= FIRST_REF else "")
    if kind == "version":
        return _VERSIONS[value]
    if kind == "float":
        import numpy as np

        return str(np.float32(value)).removesuffix(".0")
    return str(value).lower().removesuffix(".0")


def _field_lines(field: Field, name: str, value: Any, margin: str) -> Iterator[str]:
    if field.is_message:
        yield f"{margin}{name} {{\n{text_of(value, margin + '  ')}{margin}}}\n"
    else:
        yield f"{margin}{name}: {_scalar_text(field.kind, value)}\n"


def text_of(message: Message, margin: str = "") -> str:
    lines: list[str] = []
    for field, value in message._held():
        if field.is_map:
            for key in sorted(value):
                lines.append(
                    f"{margin}{field.name} {{\n{margin}  key: {_scalar_text('string', key)}\n"
                )
                lines += [*_field_lines(field, "value", value[key], margin + "  "), margin + "}\n"]
        else:
            for each in value if field.is_list else [value]:
                lines += _field_lines(field, field.name, each, margin)
    return "".join(lines)


def _unescaped(literal: str) -> bytes:
    """`literal` has no escaped backslash."""
    first, *escapes = literal.split("\\")
    parts = [first.encode()]
    for each in escapes:
        start, digits, base = (
            (1, "0123456789abcdefABCDEF", 16) if each[:1] == "x" else (0, "01234567", 8)
        )
        end = 3 - len(each[start:3].lstrip(digits)) - max(0, 3 - len(each))
        if end > start:
            parts.append(bytes([int(each[start:end], base)]) + each[end:].encode())
        else:
            parts.append(bytes([_LETTERS[each[:1]]]) + each[1:].encode())
    return b"".join(parts)


def _tokens(line: str) -> list[Any]:
    """Words and signs as str, and strings as bytes."""
    tokens: list[Any] = []
    while True:
        stops = [at for at in map(line.find, "\"'#") if at >= 0]
        start = min(stops, default=len(line))
        plain = line[:start]
        for sign in _SIGNS:
            plain = plain.replace(sign, f" {sign} ")
        tokens += plain.split()
        if not stops or line[start] == "#":
            return tokens
        quote, rest = line[start], line[start + 1 :]
        end = rest.replace("\\\\", "..").replace("\\" + quote, "..").index(quote)
        tokens.append(b"\\".join(map(_unescaped, rest[:end].split("\\\\"))))
        line = rest[end + 1 :]


def _scalar(kind: str, token: Any) -> Any:
    if isinstance(token, bytes) != (kind in ("string", "bytes")):
        raise ValueError(f"{token!r} is no {kind}")
    if isinstance(token, bytes):
        return token.decode() if kind == "string" else token
    if kind in ("float", "double"):
        return float(token if token.endswith("inf") else token.removesuffix("f"))
    if kind == "dtype" and token.startswith("DT_"):
        return DTYPES.index(token[3:].removesuffix("_REF")) + FIRST_REF * token.endswith("_REF")
    if kind == "version" and token in _VERSIONS:
        return _VERSIONS.index(token)
    return token in ("true", "True", "t", "1") if kind == "bool" else int(token, 0)


class _Parser:
    def __init__(self, text: str) -> None:
        self._lines = text.removeprefix("\ufeff").split("\n")
        self._tokens: list[Any] = []
        self.line = 0

    def _peek(self) -> Any:
        while not self._tokens and self.line < len(self._lines):
            self.line += 1
            self._tokens = _tokens(self._lines[self.line - 1])[::-1]
        return self._tokens[-1] if self._tokens else None

    def _take(self) -> Any:
        if self._peek() is None:
            raise ValueError("the text ends too soon")
        return self._tokens.pop()

    def _skip(self, *signs: str) -> bool:
        return self._peek() in signs and bool(self._take())

    def fields(self, closer: str | None) -> list[tuple[str, Any]]:
        """Names and values. The value of a message is such a list."""
        found = []
        while self._peek() != closer:
            name = self._take()
            if not isinstance(name, str) or not name.isidentifier():
                raise ValueError(f"expected a field's name, not {name!r}")
            self._skip(":")
            if self._skip("["):
                while not self._skip("]"):
                    found.append((name, self._value()))
            else:
                found.append((name, self._value()))
        self._skip(closer or "")
        return found

    def _value(self) -> Any:
        value = self._take()
        if value in ("{", "<"):
            value = self.fields("}" if value == "{" else ">")
        while isinstance(value, bytes) and isinstance(self._peek(), bytes):
            value += self._take()
        self._skip(",", ";")
        return value


def _fill(message: Message, fields: Any) -> Any:
    if not isinstance(fields, list):
        raise ValueError(f"{fields!r} is no {type(message).__name__}")
    message._is_present = True
    for name, value in fields:
        field = message._fields.get(name)
        if field is None:
            continue
        held = getattr(message, name)
        if field.is_map:
            entry = dict(value)
            key = _scalar("string", entry.get("key", b""))
            if field.is_message:
                _fill(held[key], entry.get("value", []))
            else:
                held[key] = _scalar(field.kind, entry.get("value", b""))
        elif field.is_message:
            _fill(held.add() if field.is_list else held, value)
        elif field.is_list:
            held.append(_scalar(field.kind, value))
        else:
            setattr(message, name, _scalar(field.kind, value))
    return message


def merge(text: Any, message: Any) -> Any:
    message._require_source(text, str, bytes)
    parser = _Parser(text.decode() if isinstance(text, bytes) else text)
    try:
        fields = parser.fields(None)
    except (ValueError, KeyError) as error:
        raise ParseError(f"{parser.line}: {error}") from None
    if fields and not any(name in message._fields for name, _ in fields):
        raise ParseError(f'{type(message).__name__} has no field named "{fields[0][0]}".')
    try:
        return _fill(message, fields)
    except (ValueError, TypeError, AttributeError) as error:
        raise ParseError(str(error)) from None
