"""Objects as bytes, in Python's own format: protocol 4 is written, and any is read."""

from __future__ import annotations

import io
from typing import Any

DEFAULT_PROTOCOL = 4
HIGHEST_PROTOCOL = 5


class PickleError(Exception):
    pass


class PicklingError(PickleError):
    pass


class UnpicklingError(PickleError):
    pass


def dumps(obj: Any, protocol: int | None = None, *, fix_imports: bool = True) -> bytes:
    from pickle._writer import Writer

    return Writer().finish(obj)


def dump(obj: Any, file: Any, protocol: int | None = None, *, fix_imports: bool = True) -> None:
    file.write(dumps(obj))


def load(file: Any, *, fix_imports: bool = True, encoding: str = "ASCII") -> Any:
    from pickle._reader import Reader

    return Reader(file, encoding).load()


def loads(data: bytes, /, **options: Any) -> Any:
    return load(io.BytesIO(data), **options)
