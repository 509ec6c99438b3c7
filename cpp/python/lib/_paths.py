"""What the modules that use files share: path arguments, and failures as `OSError`s."""

from __future__ import annotations

from typing import Any

import _files


def fspath(path: Any) -> str:
    if isinstance(path, str):
        return path
    if hasattr(path, "__fspath__"):
        return path.__fspath__()
    raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")


def os_error(number: int, path: Any) -> OSError:
    kind, reason = {
        2: (FileNotFoundError, "No such file or directory"),
        17: (FileExistsError, "File exists"),
        21: (IsADirectoryError, "Is a directory"),
        39: (OSError, "Directory not empty"),
    }[number]
    return kind(number, reason, fspath(path))


def read_file(path: Any) -> bytes:
    data = _files.read(fspath(path))
    if data is None:
        raise os_error(2 if _files.names(fspath(path)) is None else 21, path)
    return data
