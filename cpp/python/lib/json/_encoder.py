"""Writing JSON."""

from __future__ import annotations

from typing import Any

_ESCAPES = {code: f"\\u{code:04x}" for code in range(32)}
_ESCAPES.update({ord(raw): "\\" + letter for raw, letter in zip('"\\\b\f\n\r\t', '"\\bfnrt')})
_SPECIAL_FLOATS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}


def _escape_wide(character: str) -> str:
    code = ord(character)
    if code > 0xFFFF:
        return f"\\u{0xD7C0 + (code >> 10):04x}\\u{0xDC00 + code % 0x400:04x}"
    return character if code < 0x7F else f"\\u{code:04x}"


class JSONEncoder:
    def __init__(
        self,
        *,
        ensure_ascii: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Any = None,
    ) -> None:
        self.ensure_ascii, self.allow_nan, self.sort_keys = ensure_ascii, allow_nan, sort_keys
        self.indent = " " * indent if isinstance(indent, int) else indent
        self.item_separator, self.key_separator = separators or (
            ", " if indent is None else ",",
            ": ",
        )
        self._convert = default or self.default

    def default(self, o: Any) -> Any:
        raise TypeError(f"Object of type {type(o).__name__} is not JSON serializable")

    def encode(self, o: Any) -> str:
        return self._encode(o, ())

    def _string(self, text: str) -> str:
        text = text.translate(_ESCAPES)
        if self.ensure_ascii and (not text.isascii() or "\x7f" in text):
            text = "".join(map(_escape_wide, text))
        return f'"{text}"'

    def _constant(self, value: Any) -> str | None:
        if value is None or isinstance(value, bool):
            return "null" if value is None else str(value).lower()
        if isinstance(value, float):
            text = repr(float(value))
            if text in _SPECIAL_FLOATS and not self.allow_nan:
                raise ValueError(f"Out of range float values are not JSON compliant: {text}")
            return _SPECIAL_FLOATS.get(text, text)
        return repr(int(value)) if isinstance(value, int) else None

    def _key(self, key: Any) -> str:
        text = key if isinstance(key, str) else self._constant(key)
        if text is None:
            raise TypeError(f"keys must be str, int, float, bool or None, not {type(key).__name__}")
        return self._string(text) + self.key_separator

    def _encode(self, value: Any, parents: tuple[int, ...]) -> str:
        if isinstance(value, str):
            return self._string(value)
        if text := self._constant(value):
            return text
        if id(value) in parents:
            raise ValueError("Circular reference detected")
        inside = (*parents, id(value))
        if isinstance(value, (list, tuple)):
            return self._wrap("[]", [self._encode(item, inside) for item in value], len(parents))
        if isinstance(value, dict):
            keys = sorted(value) if self.sort_keys else value
            members = [self._key(key) + self._encode(value[key], inside) for key in keys]
            return self._wrap("{}", members, len(parents))
        return self._encode(self._convert(value), parents)

    def _wrap(self, brackets: str, parts: list[str], depth: int) -> str:
        if self.indent is None or not parts:
            return brackets[0] + self.item_separator.join(parts) + brackets[1]
        outer = "\n" + self.indent * depth
        inner = outer + self.indent
        return brackets[0] + inner + (self.item_separator + inner).join(parts) + outer + brackets[1]
