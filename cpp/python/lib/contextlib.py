"""Helpers for `with` statements."""

from __future__ import annotations

import functools
from typing import Any


class ContextDecorator:
    def _recreate(self) -> Any:
        return self

    def __call__(self, function: Any) -> Any:
        @functools.wraps(function)
        def inner(*args: Any, **kwargs: Any) -> Any:
            with self._recreate():
                return function(*args, **kwargs)

        return inner


class _GeneratorContextManager(ContextDecorator):
    def __init__(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self._call = function, args, kwargs
        self.gen = function(*args, **kwargs)

    def _recreate(self) -> Any:
        return _GeneratorContextManager(*self._call)

    def __enter__(self) -> Any:
        for value in self.gen:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            for _ in self.gen:
                raise RuntimeError("generator didn't stop")
            return False
        try:
            self.gen.throw(error)
        except StopIteration as stop:
            return stop is not error
        except BaseException as raised:
            if raised is error or (isinstance(error, StopIteration) and raised.__cause__ is error):
                return False
            raise
        raise RuntimeError("generator didn't stop after throw()")


def contextmanager(function: Any) -> Any:
    @functools.wraps(function)
    def helper(*args: Any, **kwargs: Any) -> Any:
        return _GeneratorContextManager(function, args, kwargs)

    return helper


def __getattr__(name: str) -> Any:
    import _contexts

    if name not in _contexts.__all__:
        raise AttributeError(f"module 'contextlib' has no attribute '{name}'")
    return getattr(_contexts, name)
