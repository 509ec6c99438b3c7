"""The twins of native builtins, which take over when the program's own code has to run."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_END = object()


def zip_iterators(sources: list[Any], strict: bool) -> Any:
    while sources:
        row: list[Any] = []
        for source in sources:
            item = next(source, _END)
            if item is _END:
                if strict:
                    _require_equal_lengths(sources, len(row))
                return
            row.append(item)
        yield tuple(row)


def _require_equal_lengths(sources: list[Any], ended: int) -> None:
    for index in range(ended or 1, len(sources)):
        if ended or next(sources[index], _END) is not _END:
            earlier = "argument 1" if index == 1 else f"arguments 1-{index}"
            fault = "shorter" if ended else "longer"
            raise ValueError(f"zip() argument {index + 1} is {fault} than {earlier}")


def number_items(source: Any, index: int) -> Any:
    for item in source:
        yield index, item
        index += 1


def walk_backwards(sequence: Any, size: int) -> Any:
    return (sequence[index] for index in range(size - 1, -1, -1))


def map_items(function: Any, sources: list[Any]) -> Any:
    if len(sources) == 1:
        return (function(item) for item in sources[0])
    return (function(*row) for row in zip(*sources))


def filter_items(test: Any, sources: list[Any]) -> Any:
    return (item for item in sources[0] if (item if test is None else test(item)))


def call_until(function: Any, sentinel: Any) -> Any:
    while (item := function()) != sentinel:
        yield item


def add_up(iterable: Any, total: Any) -> Any:
    """Like CPython 3.12, adds floats with Neumaier's compensation for rounding."""
    lost = 0.0
    for item in iterable:
        before, total = total, total + item
        if type(item) is float and type(before) is float:
            large, small = (before, item) if abs(before) >= abs(item) else (item, before)
            lost += (large - total) + small
    return total + lost if lost and lost - lost == 0 and type(total) is float else total


def extreme(iterable: Any, key: Any, largest: bool, fallback: tuple[Any, ...]) -> Any:
    best = best_rank = _END
    for item in iterable:
        rank = item if key is None else key(item)
        if best is _END or (rank > best_rank if largest else rank < best_rank):
            best, best_rank = item, rank
    if best is _END and not fallback:
        raise ValueError(f"{'max' if largest else 'min'}() iterable argument is empty")
    return fallback[0] if best is _END else best


def any_true(iterable: Any) -> bool:
    for item in iterable:
        if item:
            return True
    return False


def all_true(iterable: Any) -> bool:
    for item in iterable:
        if not item:
            return False
    return True


def sort(items: list[Any], key: Any, reverse: bool, sort_natively: Any, result: Any) -> Any:
    keys = list(items) if key is None else [key(item) for item in items]
    if not sort_natively(items, keys, reverse):
        # Reversing before and after keeps equal items in their order.
        step = -1 if reverse else 1
        items[:] = [items[i] for i in _merge_sort(list(range(len(keys)))[::step], keys)[::step]]
    return result


def _merge_sort(order: list[int], keys: list[Any]) -> list[int]:
    half = len(order) // 2
    if not half:
        return order
    left, right = _merge_sort(order[:half], keys)[::-1], _merge_sort(order[half:], keys)[::-1]
    merged = []
    while left and right:
        merged.append((right if keys[right[-1]] < keys[left[-1]] else left).pop())
    return merged + left[::-1] + right[::-1]


def update_dict(target: dict[Any, Any], source: Any, /, **named: Any) -> None:
    pairs = [(key, source[key]) for key in source.keys()] if hasattr(source, "keys") else source
    for index, pair in enumerate(pairs):
        if not hasattr(pair, "__iter__"):
            raise TypeError(
                f"cannot convert dictionary update sequence element #{index} to a sequence"
            )
        parts = tuple(pair)
        if len(parts) != 2:
            raise ValueError(
                f"dictionary update sequence element #{index} has length {len(parts)}; "
                "2 is required"
            )
        dict.__setitem__(target, *parts)
    dict.update(target, named)


def fromkeys(cls: Any, keys: Any, value: Any = None, /) -> Any:
    made = cls()
    for key in keys:
        made[key] = value
    return made


def update_set(target: set[Any], *iterables: Any) -> None:
    for iterable in iterables:
        set.update(target, iterable)


def reprs(items: list[Any]) -> list[str]:
    return [repr(item) for item in items]


def divmod(a: Any, b: Any) -> tuple[Any, Any]:
    return a // b, a % b


def cmp(a: Any, b: Any) -> int:
    return (a > b) - (a < b)


def maketrans(source: Any, target: str | None = None, dropped: str = "") -> dict[int, Any]:
    if target is None:
        return {ord(key) if isinstance(key, str) else key: new for key, new in source.items()}
    if len(source) != len(target):
        raise ValueError("the first two maketrans arguments must have equal length")
    return dict(zip(map(ord, source), map(ord, target))) | dict.fromkeys(map(ord, dropped))


def translate(text: str, table: Any) -> str:
    parts = [table.get(ord(each), each) for each in text]
    return "".join([chr(part) if isinstance(part, int) else part or "" for part in parts])
