"""Printing nested lists, tuples, sets and dicts over several lines."""

from __future__ import annotations

from typing import Any

_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}


def _in_order(items: Any) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return list(items)


class PrettyPrinter:
    def __init__(
        self, indent: int = 1, width: int = 80, *, stream: Any = None, sort_dicts: bool = True
    ) -> None:
        self._indent, self._width, self._stream, self._sorts = indent, width, stream, sort_dicts

    def pprint(self, object: Any) -> None:
        print(self.pformat(object), file=self._stream)

    def pformat(self, object: Any) -> str:
        return self._lay_out(object, 0, 0)

    def _parts(self, value: Any) -> list[tuple[str, Any]]:
        """The items of a container, each with the text that goes before it."""
        if type(value) is dict:
            keys = _in_order(value) if self._sorts else value
            return [(self._one_line(key) + ": ", value[key]) for key in keys]
        return [("", item) for item in (_in_order(value) if type(value) is set else value)]

    def _closing(self, value: Any) -> str:
        return ",)" if type(value) is tuple and len(value) == 1 else _BRACKETS[type(value)][1]

    def _one_line(self, value: Any) -> str:
        if type(value) not in (list, tuple, dict):
            return repr(value)
        texts = [label + self._one_line(item) for label, item in self._parts(value)]
        return _BRACKETS[type(value)][0] + ", ".join(texts) + self._closing(value)

    def _lay_out(self, value: Any, column: int, reserved: int) -> str:
        """`reserved` is the room that the brackets and comma after the value need."""
        text = self._one_line(value)
        if (
            column + len(text) + reserved <= self._width
            or type(value) not in _BRACKETS
            or not value
        ):
            return text
        column += self._indent
        parts, closing = self._parts(value), self._closing(value)
        afters = [1] * (len(parts) - 1) + [reserved + len(closing)]
        lines = [
            label + self._lay_out(item, column + len(label), after)
            for (label, item), after in zip(parts, afters)
        ]
        opening = _BRACKETS[type(value)][0].ljust(self._indent)
        return opening + (",\n" + " " * column).join(lines) + closing


def pformat(object: Any, *args: Any, **options: Any) -> str:
    return PrettyPrinter(*args, **options).pformat(object)


def pprint(object: Any, stream: Any = None, *args: Any, **options: Any) -> None:
    PrettyPrinter(*args, stream=stream, **options).pprint(object)


def pp(object: Any, *, sort_dicts: bool = False, **options: Any) -> None:
    pprint(object, sort_dicts=sort_dicts, **options)
