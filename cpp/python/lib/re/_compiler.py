"""Turns a pattern into instructions for `_machine`. Jumps are relative, so code can be repeated."""

from __future__ import annotations

from re._machine import ANCHOR, BACKREF, CHAR, JUMP, LOOK, PROGRESS, SAVE, SPLIT, is_word
from typing import Any, NoReturn

IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE, ASCII = 2, 8, 16, 32, 64, 256
CONTROLS = dict(zip("afnrtv0", "\a\f\n\r\t\v\0"))

_FLAGS = {"i": IGNORECASE, "m": MULTILINE, "s": DOTALL, "u": UNICODE, "x": VERBOSE, "a": ASCII}
_CLASSES = {"d": str.isdigit, "s": str.isspace, "w": is_word}
_QUANTIFIERS = {"*": (0, None), "+": (1, None), "?": (0, 1)}

Code = list[tuple[int, Any]]


class error(Exception):
    __module__ = "re"


class Compiler:
    def __init__(self, pattern: str, flags: int) -> None:
        self._pattern, self._at, self.flags = pattern, 0, flags
        self.names: dict[str, int] = {}
        self.groups = 0
        # A group's two ends are slots 2n and 2n + 1; loops keep their places in slots -1, -2...
        self.loops = 0
        self.code = self._alternatives()
        if self._peek():
            self._fail("unbalanced parenthesis", self._at)

    def _fail(self, message: str, position: int) -> NoReturn:
        raise error(f"{message} at position {position}")

    def _peek(self) -> str:
        return self._pattern[self._at : self._at + 1]

    def _take(self, count: int = 1) -> str:
        self._at += count
        return self._pattern[self._at - count : self._at]

    def _accept(self, text: str) -> bool:
        return self._pattern.startswith(text, self._at) and bool(self._take(len(text)))

    def _take_until(self, stop: str) -> str:
        end = (self._pattern + stop).index(stop, self._at)
        return self._take(end + 1 - self._at).removesuffix(stop)

    def _alternatives(self) -> Code:
        first: Code = []
        while self._next_token() not in ("", "|", ")"):
            first += self._repeated(self._atom())
        if not self._accept("|"):
            return first
        rest = self._alternatives()
        return [(SPLIT, (1, len(first) + 2)), *first, (JUMP, len(rest) + 1), *rest]

    def _next_token(self) -> str:
        while self.flags & VERBOSE and (self._peek().isspace() or self._peek() == "#"):
            if self._take() == "#":
                self._take_until("\n")
        return self._peek()

    def _bounds(self) -> tuple[int, int | None] | None:
        if self._next_token() in _QUANTIFIERS:
            return _QUANTIFIERS[self._take()]
        inside, brace, _ = self._pattern[self._at + 1 :].partition("}")
        least, comma, most = inside.partition(",")
        if self._peek() != "{" or not brace or not (least + most).isdigit():
            return None
        self._take_until("}")
        return int(least or 0), int(most) if most else None if comma else int(least)

    def _repeated(self, code: Code) -> Code:
        bounds = self._bounds()
        if bounds is None:
            return code
        least, most = bounds
        order = -1 if self._accept("?") else 1
        if most is None:
            self.loops += 1
            size = len(code) + 3
            loop = [(SPLIT, (1, size)[::order]), (SAVE, -self.loops), *code]
            return [*code * least, *loop, (PROGRESS, (-self.loops, 1 - size))]
        optional: Code = []
        for _ in range(most - least):
            optional = [(SPLIT, (1, len(code) + len(optional) + 1)[::order]), *code, *optional]
        return code * least + optional

    def _atom(self) -> Code:
        token = self._take()
        if token == "(":
            return self._group()
        if token in _QUANTIFIERS:
            self._fail("nothing to repeat", self._at - 1)
        if token in ("^", "$"):
            return [(ANCHOR, "line" + token if self.flags & MULTILINE else token)]
        if token == "\\" and self._peek() in tuple("AZbB"):
            return [(ANCHOR, self._take())]
        if token == "\\" and self._peek() in tuple("123456789"):
            return self._backreference(int(self._take()))
        if token == ".":
            return [(CHAR, bool if self.flags & DOTALL else lambda each: each != "\n")]
        if token == "[":
            return self._character_set()
        return self._any_of([self._escape() if token == "\\" else token], False)

    def _backreference(self, group: int) -> Code:
        if group > self.groups:
            self._fail(f"invalid group reference {group}", self._at - 1)
        return [(BACKREF, (group, str.lower if self.flags & IGNORECASE else str))]

    def _escape(self) -> Any:
        """The character that follows a backslash stands for, or the test of its class."""
        letter = self._take()
        if letter.lower() in _CLASSES:
            test, wide = _CLASSES[letter.lower()], not self.flags & ASCII
            return lambda each: (test(each) and (wide or each.isascii())) == letter.islower()
        if letter in ("x", "u", "U"):
            return chr(int(self._take({"x": 2, "u": 4, "U": 8}[letter]), 16))
        if not letter or (letter.isalpha() and letter not in (*CONTROLS, "b")):
            self._fail(f"bad escape \\{letter}", self._at - 2)
        return "\b" if letter == "b" else CONTROLS.get(letter, letter)

    def _character_set(self) -> Code:
        start, negated = self._at - 1, self._accept("^")

        def member() -> Any:
            if not self._peek():
                self._fail("unterminated character set", start)
            return self._escape() if self._accept("\\") else self._take()

        members: list[Any] = []
        while not members or not self._accept("]"):
            members.append(member())
            if not self._pattern.startswith("-]", self._at) and self._accept("-"):
                members[-1] = members[-1], member()
        return self._any_of(members, negated)

    def _any_of(self, members: list[Any], negated: bool) -> Code:
        """Each member is a character, a range as a pair, or a test."""
        singles = {each for each in members if isinstance(each, str)}
        ranges = [each for each in members if isinstance(each, tuple)]
        tests = [each for each in members if callable(each)]
        if len(singles) == len(members) and not negated and not self.flags & IGNORECASE:
            return [(CHAR, singles.__contains__)]

        def holds(character: str) -> bool:
            for low, high in ranges:
                if low <= character <= high:
                    return True
            for test in tests:
                if test(character):
                    return True
            return character in singles

        if not self.flags & IGNORECASE:
            return [(CHAR, lambda each: holds(each) != negated)]
        is_ascii = "".join([*singles, *[high for _, high in ranges]]).isascii()

        def holds_in_any_case(character: str) -> bool:
            if holds(character):
                return True
            if is_ascii and not character.isascii():
                return False
            return holds(character.lower()) or holds(character.upper())

        return [(CHAR, lambda each: holds_in_any_case(each) != negated)]

    def _group(self) -> Code:
        start = self._at - 1

        def body() -> Code:
            code = self._alternatives()
            if not self._accept(")"):
                self._fail("missing ), unterminated subpattern", start)
            return code

        if self._accept("?P<"):
            self.names[self._take_until(">")] = self.groups + 1
        elif self._accept("?"):
            return self._extension(body)
        self.groups += 1
        slot = 2 * self.groups
        return [(SAVE, slot), *body(), (SAVE, slot + 1)]

    def _extension(self, body: Any) -> Code:
        for mark in "=", "!", "<=", "<!":
            if self._accept(mark):
                return [(LOOK, (body(), mark[0] == "<", mark[-1] == "="))]
        if self._accept("P="):
            return self._backreference(self.names.get(self._take_until(")"), self.groups + 1))
        if self._accept("#"):
            self._take_until(")")
            return []
        outer = self.flags
        while self._peek() in _FLAGS:
            self.flags |= _FLAGS[self._take()]
        if self._accept(")"):
            return []
        if not self._accept(":"):
            self._fail(f"unknown extension ?{self._peek()}", self._at - 1)
        code = body()
        self.flags = outer
        return code
