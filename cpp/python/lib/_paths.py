"""What the modules that use files share: path arguments, and failures as `OSError`s."""

from __future__ import annotations

from typing import Any

import _files

# What makes the contents of a file, by the bytes that it holds until it is first read.
_makers: dict[bytes, Any] = {}
_UNMADE = b"\0graphloop has yet to write "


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


def write_later(path: str, make: Any) -> None:
    """`make()` gives the contents, if they are ever read."""
    mark = _UNMADE + f"{_files.working_folder()} {path}".encode()
    _makers[mark] = make
    _files.write(path, mark)


def discard(path: str) -> None:
    """Removes a file if it is there, without making its contents."""
    _makers.pop(_files.read(path) or b"", None)
    _files.remove(path)


def read_file(path: Any) -> bytes:
    data = _files.read(fspath(path))
    if data is not None and data.startswith(_UNMADE) and data in _makers:
        data = _makers[data]()
        _files.write(fspath(path), data)
    if data is None:
        raise os_error(2 if _files.names(fspath(path)) is None else 21, path)
    return data
