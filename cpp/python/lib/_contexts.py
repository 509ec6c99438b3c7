"""The ready-made context managers of `contextlib`, loaded when one is first asked for."""

from __future__ import annotations

import sys
from contextlib import contextmanager
from typing import Any

__all__ = [
    "AbstractContextManager",
    "ExitStack",
    "closing",
    "nullcontext",
    "redirect_stderr",
    "redirect_stdout",
    "suppress",
]


class AbstractContextManager:
    def __class_getitem__(cls, item: object) -> type:
        return cls

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: Any) -> Any:
        return None


class nullcontext(AbstractContextManager):
    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result


class closing(nullcontext):
    def __exit__(self, *details: Any) -> None:
        self.enter_result.close()


class suppress(nullcontext):
    def __init__(self, *kinds: type) -> None:
        super().__init__()
        self._kinds = kinds

    def __exit__(self, *details: Any) -> bool:
        return isinstance(details[1], self._kinds)


@contextmanager
def _redirect(stream: str, target: Any) -> Any:
    previous = getattr(sys, stream)
    setattr(sys, stream, target)
    try:
        yield target
    finally:
        setattr(sys, stream, previous)


def redirect_stdout(target: Any) -> Any:
    return _redirect("stdout", target)


def redirect_stderr(target: Any) -> Any:
    return _redirect("stderr", target)


class ExitStack(AbstractContextManager):
    def __init__(self) -> None:
        self._exits: list[Any] = []

    def push(self, handler: Any) -> Any:
        self._exits.append(getattr(handler, "__exit__", handler))
        return handler

    def enter_context(self, manager: Any) -> Any:
        value = manager.__enter__()
        self._exits.append(manager.__exit__)
        return value

    def callback(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        def call(*details: object) -> None:
            function(*args, **kwargs)

        self._exits.append(call)
        return function

    def pop_all(self) -> ExitStack:
        successor = ExitStack()
        successor._exits, self._exits = self._exits, []
        return successor

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, *details: Any) -> bool:
        original = details[1]
        while self._exits:
            try:
                if self._exits.pop()(*details):
                    details = None, None, None
            except BaseException as error:
                details = type(error), error, error.__traceback__
        if details[1] is not None and details[1] is not original:
            raise details[1]
        return details[1] is None
