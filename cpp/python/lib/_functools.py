"""Caches, orderings and dispatch for `functools`."""

from __future__ import annotations

from collections import namedtuple
from functools import partial, wraps
from typing import Any

import _run

__all__ = [
    "cache",
    "cached_property",
    "cmp_to_key",
    "lru_cache",
    "partialmethod",
    "singledispatch",
    "total_ordering",
]

CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize")


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _cached(maxsize, 128, typed)
    return lambda function: _cached(function, maxsize, typed)


def cache(function: Any) -> Any:
    return _cached(function, None, False)


def _cached(function: Any, maxsize: int | None, typed: bool) -> Any:
    results: dict[Any, Any] = {}  # Least recently used first.
    hits = misses = 0

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        nonlocal hits, misses
        kinds = tuple(type(each) for each in (*args, *kwargs.values())) if typed else ()
        key = args, tuple(kwargs.items()), kinds
        if key in results:
            hits += 1
            value = results.pop(key)
        else:
            misses += 1
            value = function(*args, **kwargs)
        results[key] = value
        if maxsize is not None and len(results) > maxsize:
            del results[next(iter(results))]
        return value

    def cache_clear() -> None:
        nonlocal hits, misses
        hits = misses = 0
        results.clear()

    vars(wrapper).update(
        cache_clear=cache_clear, cache_info=lambda: CacheInfo(hits, misses, maxsize, len(results))
    )
    return wrapper


class cached_property:
    def __init__(self, func: Any) -> None:
        self.func = func

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = instance.__dict__[self.func.__name__] = self.func(instance)
        return value


def partialmethod(function: Any, /, *args: Any, **keywords: Any) -> Any:
    return property(lambda self: partial(function, self, *args, **keywords))


def cmp_to_key(compare: Any) -> Any:
    class Key:
        def __init__(self, obj: Any) -> None:
            self.obj = obj

        def __lt__(self, other: Key) -> Any:
            return compare(self.obj, other.obj) < 0

    return Key


def total_ordering(cls: Any) -> Any:
    names = ["__lt__", "__le__", "__gt__", "__ge__"]
    given = [name for name in names if getattr(cls, name, None) is not getattr(object, name, None)]
    if not given:
        raise ValueError("must define at least one ordering operation: < > <= >=")

    def derive(name: str) -> Any:
        same_direction = name.startswith("__l") == given[0].startswith("__l")

        def compare(self: Any, other: Any) -> Any:
            result = getattr(self, given[0])(other)
            if result is NotImplemented:
                return result
            return name.endswith("e__") if self == other else bool(result) == same_direction

        return compare

    for name in names:
        if name not in given:
            setattr(cls, name, derive(name))
    return cls


def singledispatch(function: Any) -> Any:
    registry: dict[Any, Any] = {object: function}

    def dispatch(cls: type) -> Any:
        return next(registry[base] for base in cls.__mro__ if base in registry)

    def register(cls: Any, handler: Any = None) -> Any:
        if not isinstance(cls, type):
            raise _run.unsupported(
                TypeError("graphloop's singledispatch needs the class: write register(int)")
            )
        if handler is None:
            return partial(register, cls)
        registry[cls] = handler
        return handler

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return dispatch(type(args[0]))(*args, **kwargs)

    vars(wrapper).update(register=register, dispatch=dispatch, registry=registry)
    return wrapper
