"""A double-ended queue, kept in a list: moving a replay buffer's worth of items costs little."""

from __future__ import annotations

from typing import Any


class deque:
    __module__ = "collections"

    def __init__(self, iterable: Any = (), maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._items: list[Any] = []
        self.maxlen = maxlen
        self.extend(iterable)

    def __class_getitem__(cls, item: object) -> type:
        return cls

    def append(self, item: Any) -> None:
        self._items.append(item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            del self._items[0]

    def appendleft(self, item: Any) -> None:
        self._items.insert(0, item)
        if self.maxlen is not None and len(self._items) > self.maxlen:
            del self._items[-1]

    def extend(self, iterable: Any) -> None:
        for item in list(iterable) if iterable is self else iterable:
            self.append(item)

    def extendleft(self, iterable: Any) -> None:
        for item in list(iterable):
            self.appendleft(item)

    def _take(self, index: int) -> Any:
        if not self._items:
            raise IndexError("pop from an empty deque")
        return self._items.pop(index)

    def pop(self) -> Any:
        return self._take(-1)

    def popleft(self) -> Any:
        return self._take(0)

    def insert(self, index: int, item: Any) -> None:
        if len(self._items) == self.maxlen:
            raise IndexError("deque already at its maximum size")
        self._items.insert(index, item)

    def index(self, item: Any, *bounds: int) -> int:
        if item not in self._items:
            raise ValueError(f"{item!r} is not in deque")
        return self._items.index(item, *bounds)

    def remove(self, item: Any) -> None:
        del self._items[self.index(item)]

    def rotate(self, n: int = 1) -> None:
        if self._items:
            cut = -n % len(self._items)
            self._items[:] = self._items[cut:] + self._items[:cut]

    def count(self, item: Any) -> int:
        return self._items.count(item)

    def reverse(self) -> None:
        self._items.reverse()

    def clear(self) -> None:
        self._items.clear()

    def copy(self) -> deque:
        return type(self)(self._items, self.maxlen)

    __copy__ = copy

    def _checked(self, index: Any) -> Any:
        if isinstance(index, slice):
            raise TypeError("sequence index must be integer, not 'slice'")
        if not -len(self._items) <= index < len(self._items):
            raise IndexError("deque index out of range")
        return index

    def __getitem__(self, index: int) -> Any:
        return self._items[self._checked(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._items[self._checked(index)] = item

    def __delitem__(self, index: int) -> None:
        del self._items[self._checked(index)]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Any:
        return iter(self._items)

    def __reversed__(self) -> Any:
        return reversed(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, deque) and self._items == other._items

    def __add__(self, other: Any) -> deque:
        return type(self)(self._items + other._items, self.maxlen)

    def __iadd__(self, iterable: Any) -> deque:
        self.extend(iterable)
        return self

    def __repr__(self) -> str:
        bound = "" if self.maxlen is None else f", maxlen={self.maxlen}"
        return f"{type(self).__name__}({self._items!r}{bound})"
