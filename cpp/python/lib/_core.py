"""The parts of the language itself that loop over Python code."""

from __future__ import annotations

from typing import Any


def search(iterable: Any, wanted: object) -> bool:
    """`wanted in iterable`, for one with no `__contains__`."""
    for item in iterable:  # noqa: SIM110 (a generator expression would cost a frame an item)
        if item is wanted or item == wanted:
            return True
    return False


def iterate_by_index(sequence: Any) -> Any:
    """`iter(sequence)`, for one with `__getitem__` and no `__iter__`."""
    index = 0
    while True:
        try:
            item = sequence[index]
        except (IndexError, StopIteration):
            return
        yield item
        index += 1


def import_all(module: Any, into: dict[str, Any]) -> None:
    """`from module import *`."""
    names = getattr(module, "__all__", None)
    if names is None:
        names = [name for name in dir(module) if not name.startswith("_")]
    for name in names:
        into[name] = getattr(module, name)


def first_difference(left: Any, right: Any, start: int) -> int | None:
    """Where two lists or tuples first differ, from `start` on, before either ends."""
    for index in range(start, min(len(left), len(right))):
        if not (left[index] is right[index] or left[index] == right[index]):
            return index
    return None


def collect_set(items: list[Any]) -> set[Any]:
    """`{*items}`, for items whose `__hash__` is Python."""
    collected = set()
    for item in items:
        collected.add(item)
    return collected
