"""Iterator building blocks, as generators."""

from __future__ import annotations

from typing import Any

_END = object()


def count(start: Any = 0, step: Any = 1) -> Any:
    while True:
        yield start
        start = start + step


def cycle(iterable: Any) -> Any:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: int | None = None) -> Any:
    for _ in count() if times is None else range(times):
        yield object


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    items = iter(iterable)
    total = next(items, _END) if initial is None else initial
    if total is not _END:
        yield total
        for item in items:
            total = total + item if func is None else func(total, item)
            yield total


class chain:
    def __new__(cls, *iterables: Any) -> Any:
        return cls.from_iterable(iterables)

    @staticmethod
    def from_iterable(iterables: Any) -> Any:
        return (item for iterable in iterables for item in iterable)


def islice(iterable: Any, *bounds: int | None) -> Any:
    span = slice(*bounds)
    if span.step == 0 or any(bound is not None and bound < 0 for bound in bounds):
        raise ValueError("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
    start, step = span.start or 0, span.step or 1
    # The indices come first in the zip, so that no item is drawn past the last one.
    numbered = zip(count() if span.stop is None else range(span.stop), iterable, strict=False)
    return (item for index, item in numbered if index >= start and (index - start) % step == 0)


def batched(iterable: Any, n: int) -> Any:
    if n < 1:
        raise ValueError("n must be at least one")
    items = iter(iterable)
    return iter(lambda: tuple(islice(items, n)), ())


def pairwise(iterable: Any) -> Any:
    items = iter(iterable)
    previous = next(items, None)
    for item in items:
        yield previous, item
        previous = item


def compress(data: Any, selectors: Any) -> Any:
    return (item for item, selected in zip(data, selectors, strict=False) if selected)


def filterfalse(predicate: Any, iterable: Any) -> Any:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def takewhile(predicate: Any, iterable: Any) -> Any:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def dropwhile(predicate: Any, iterable: Any) -> Any:
    dropping = True
    for item in iterable:
        dropping = dropping and predicate(item)
        if not dropping:
            yield item


def starmap(function: Any, iterable: Any) -> Any:
    return (function(*arguments) for arguments in iterable)


def groupby(iterable: Any, key: Any = None) -> Any:
    pairs = ((item if key is None else key(item), item) for item in iterable)
    current: Any = next(pairs, None)

    def group(label: Any) -> Any:
        nonlocal current
        while current is not None and current[0] == label:
            yield current[1]
            current = next(pairs, None)

    while current is not None:
        members = group(current[0])
        yield current[0], members
        for _ in members:
            pass


def tee(iterable: Any, n: int = 2) -> tuple[Any, ...]:
    items = iter(iterable)

    def follow(link: list[Any]) -> Any:
        while True:
            if not link:
                link += next(items, _END), []
            item, link = link
            if item is _END:
                return
            yield item

    head: list[Any] = []
    return tuple([follow(head) for _ in range(n)])


def zip_longest(*iterables: Any, fillvalue: Any = None) -> Any:
    sources = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(source, _END) for source in sources]
        if all(item is _END for item in row):
            return
        yield tuple([fillvalue if item is _END else item for item in row])


def _choose(size: int, following: Any, chosen: tuple[Any, ...] = ()) -> Any:
    """All tuples of `size` items, where `following(chosen)` gives the choices for the next."""
    if len(chosen) == size:
        yield chosen
        return
    for choice in following(chosen):
        yield from _choose(size, following, (*chosen, choice))


def _select(pool: tuple[Any, ...], size: int, following: Any) -> Any:
    if size < 0:
        raise ValueError("r must be non-negative")
    return (tuple([pool[i] for i in indices]) for indices in _choose(size, following))


def product(*iterables: Any, repeat: int = 1) -> Any:
    pools = [tuple(iterable) for iterable in iterables] * repeat
    return _choose(len(pools), lambda chosen: pools[len(chosen)])


def permutations(iterable: Any, r: int | None = None) -> Any:
    pool = tuple(iterable)
    size = len(pool) if r is None else r
    return _select(pool, size, lambda used: [i for i in range(len(pool)) if i not in used])


def combinations(iterable: Any, r: int) -> Any:
    pool = tuple(iterable)
    slack = len(pool) - r + 1
    return _select(pool, r, lambda used: range(used[-1] + 1 if used else 0, slack + len(used)))


def combinations_with_replacement(iterable: Any, r: int) -> Any:
    pool = tuple(iterable)
    return _select(pool, r, lambda used: range(used[-1] if used else 0, len(pool)))


# Python 2's names.
izip, imap, ifilter, izip_longest = zip, map, filter, zip_longest
