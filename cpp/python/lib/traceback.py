"""Printing exceptions as Python does, without the source lines."""

from __future__ import annotations

import sys
from typing import Any

import _run


def format_exception_only(*details: Any) -> list[str]:
    error = details[-1]
    return [f"{type(error).__name__}: {error}".removesuffix(": ") + "\n"]


def format_exception(*details: Any, limit: int | None = None) -> list[str]:
    """Takes the exception, or the three values of `sys.exc_info()`."""
    error = details[0] if len(details) == 1 else details[1]
    frames = [
        f'  File "{file}", line {line}, in {name}\n' for file, line, name in _run.frames(error)
    ]
    frames = frames[limit:] if limit and limit < 0 else frames[:limit]
    heading = ["Traceback (most recent call last):\n"] if frames else []
    return heading + frames + format_exception_only(error)


def print_exception(*details: Any, limit: int | None = None, file: Any = None) -> None:
    (file or sys.stderr).write("".join(format_exception(*details, limit=limit)))


def format_exc(limit: int | None = None) -> str:
    return "".join(format_exception(sys.exception(), limit=limit))


def print_exc(limit: int | None = None, file: Any = None) -> None:
    print_exception(sys.exception(), limit=limit, file=file)
