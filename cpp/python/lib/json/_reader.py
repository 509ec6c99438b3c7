"""Reading JSON, by recursive descent."""

from __future__ import annotations

from typing import Any, NoReturn

_WORDS: dict[str, Any] = {"null": None, "true": True, "false": False}
_WORDS.update({word: float(word) for word in ("NaN", "Infinity", "-Infinity")})
_UNESCAPED = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t'))


class JSONDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg, self.doc, self.pos = msg, doc, pos
        self.lineno, self.colno = doc.count("\n", 0, pos) + 1, pos - doc.rfind("\n", 0, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")


class Reader:
    def __init__(self, text: str, make_object: Any) -> None:
        self._text, self._at, self._make_object = text, 0, make_object

    def document(self) -> Any:
        value = self._value()
        if self._peek():
            self._fail("Extra data")
        return value

    def _fail(self, message: str) -> NoReturn:
        raise JSONDecodeError(message, self._text, self._at)

    def _span(self, characters: str) -> int:
        """Where a run of these characters ends."""
        text, end = self._text, self._at
        while end < len(text) and text[end] in characters:
            end += 1
        return end

    def _peek(self) -> str:
        self._at = self._span(" \t\r\n")
        return self._text[self._at : self._at + 1]

    def _accept(self, token: str) -> bool:
        self._peek()
        found = self._text.startswith(token, self._at)
        self._at += len(token) * found
        return found

    def _value(self) -> Any:
        first = self._peek()
        if first == '"':
            return self._string()
        if first == "[":
            return self._items(self._value, "]")
        if first == "{":
            return self._make_object(self._items(self._member, "}"))
        if not first.isdigit():
            for word, value in _WORDS.items():
                if self._accept(word):
                    return value
        return self._number()

    def _number(self) -> Any:
        token = self._text[self._at : self._span("0123456789+-.eE")]
        digits = token.removeprefix("-")
        try:
            number = int(token) if digits.isdigit() else float(token)
        except ValueError:
            digits = ""
        if not digits[:1].isdigit():
            self._fail("Expecting value")
        self._at += len(token)
        return number

    def _items(self, read: Any, close: str) -> list[Any]:
        self._at += 1
        items: list[Any] = []
        while not self._accept(close):
            if items and not self._accept(","):
                self._fail("Expecting ',' delimiter")
            items.append(read())
        return items

    def _member(self) -> tuple[str, Any]:
        if self._peek() != '"':
            self._fail("Expecting property name enclosed in double quotes")
        key = self._string()
        if not self._accept(":"):
            self._fail("Expecting ':' delimiter")
        return key, self._value()

    def _string(self) -> str:
        text, start = self._text, self._at + 1
        parts: list[str] = []
        while (quote := text.find('"', start)) >= 0:
            backslash = text.find("\\", start, quote)
            if backslash < 0:
                self._at = quote + 1
                return "".join(parts) + text[start:quote]
            character, end = self._escape(backslash)
            parts += [text[start:backslash], character]
            start = end
        self._fail("Unterminated string starting at")

    def _escape(self, at: int) -> tuple[str, int]:
        text = self._text
        if text[at + 1] in _UNESCAPED:
            return _UNESCAPED[text[at + 1]], at + 2
        if text[at + 1] != "u":
            raise JSONDecodeError("Invalid \\escape", text, at)
        code = int(text[at + 2 : at + 6], 16)
        if 0xD800 <= code < 0xDC00 and text.startswith("\\u", at + 6):
            return chr((code - 0xD7C0 << 10) + int(text[at + 8 : at + 12], 16) - 0xDC00), at + 12
        return chr(code), at + 6
