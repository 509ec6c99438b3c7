"""Regular expressions on str. Being Python, even a match that never ends can be stopped."""

from __future__ import annotations

from re._compiler import ASCII, CONTROLS, DOTALL, IGNORECASE, MULTILINE, UNICODE, VERBOSE, Compiler
from re._compiler import error as error
from re._machine import run
from typing import Any

A, I, M, S, U, X = ASCII, IGNORECASE, MULTILINE, DOTALL, UNICODE, VERBOSE  # noqa: E741


class Match:
    def __init__(self, pattern: Pattern, string: str, slots: list[int]) -> None:
        self.re, self.string, self._slots = pattern, string, slots

    def span(self, group: Any = 0) -> tuple[int, int]:
        index = self.re.groupindex.get(group, group)
        if index not in range(self.re.groups + 1):
            raise IndexError("no such group")
        return self._slots[2 * index], self._slots[2 * index + 1]

    def start(self, group: Any = 0) -> int:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> int:
        return self.span(group)[1]

    def __getitem__(self, group: Any, default: Any = None) -> Any:
        start, end = self.span(group)
        return default if end < 0 else self.string[start:end]

    def group(self, first: Any = 0, *more: Any) -> Any:
        return tuple([self[each] for each in (first, *more)]) if more else self[first]

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple([self.__getitem__(index + 1, default) for index in range(self.re.groups)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: self.__getitem__(name, default) for name in self.re.groupindex}

    def expand(self, template: str) -> str:
        return compile(r"\\(?:g<(\w+)>|([1-9]\d?)|(.))").sub(self._substitute, template)

    def _substitute(self, escape: Match) -> str:
        if group := escape[1] or escape[2]:
            return self[int(group) if group.isdigit() else group] or ""
        return "\\" if escape[3] == "\\" else CONTROLS.get(escape[3], escape[0])

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={self[0]!r}>"


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        compiled = Compiler(pattern, flags)
        self.pattern, self.flags, self._code = pattern, compiled.flags | UNICODE, compiled.code
        self.groups, self.groupindex = compiled.groups, compiled.names
        self._unset = [-1] * (2 * compiled.groups + 1 + compiled.loops)

    def __repr__(self) -> str:
        return f"re.compile({self.pattern!r})"

    def _match_at(self, string: str, at: int, least_end: int = 0) -> Match | None:
        if not isinstance(string, str):
            raise TypeError(f"expected string or bytes-like object, got '{type(string).__name__}'")
        slots = run(self._code, string, at, [at, *self._unset], least_end)
        return None if slots is None else Match(self, string, slots)

    def match(self, string: str, pos: int = 0) -> Match | None:
        return self._match_at(string, pos)

    def fullmatch(self, string: str, pos: int = 0) -> Match | None:
        return self._match_at(string, pos, len(string))

    def search(self, string: str, pos: int = 0) -> Match | None:
        return next(self.finditer(string, pos), None)

    def finditer(self, string: str, pos: int = 0) -> Any:
        least_end = 0
        while pos <= len(string):
            found = self._match_at(string, pos, least_end)
            if found is None:
                pos += 1
                continue
            yield found
            # After an empty match, another at the same place must take something.
            least_end = pos + 1
            pos = found.end()

    def findall(self, string: str, pos: int = 0) -> list[Any]:
        if self.groups > 1:
            return [found.groups("") for found in self.finditer(string, pos)]
        return [found[self.groups] or "" for found in self.finditer(string, pos)]

    def _cut(self, string: str, most: int, between: Any) -> tuple[list[Any], int]:
        """The text outside the matches, with the items of `between(match)` in place of each."""
        parts: list[Any] = []
        count = copied = 0
        for count, found in enumerate(self.finditer(string), 1):
            parts += string[copied : found.start()], *between(found)
            copied = found.end()
            if count == most:
                break
        return [*parts, string[copied:]], count

    def split(self, string: str, maxsplit: int = 0) -> list[Any]:
        return self._cut(string, maxsplit, Match.groups)[0]

    def subn(self, repl: Any, string: str, count: int = 0) -> tuple[str, int]:
        def replace(found: Match) -> list[str]:
            if callable(repl):
                return [repl(found)]
            return [found.expand(repl) if "\\" in repl else repl]

        parts, count = self._cut(string, count, replace)
        return "".join(parts), count

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        return self.subn(repl, string, count)[0]


_compiled: dict[tuple[str, int], Pattern] = {}


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if isinstance(pattern, Pattern):
        return pattern
    if isinstance(pattern, bytes):
        raise NotImplementedError("graphloop's `re` has no patterns on bytes")
    if not isinstance(pattern, str):
        raise TypeError("first argument must be string or compiled pattern")
    if (pattern, flags) not in _compiled:
        _compiled[pattern, flags] = Pattern(pattern, flags)
    return _compiled[pattern, flags]


def match(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def search(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def finditer(pattern: Any, string: str, flags: int = 0) -> Any:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: str, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: str) -> str:
    special = "()[]{}?*+-|^$\\.&~# \t\n\r\v\f"
    return "".join(["\\" + each if each in special else each for each in pattern])
