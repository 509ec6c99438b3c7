"""The operating system as a program sees it: an empty environment, and files kept in memory."""

from __future__ import annotations

from typing import Any

import _files

name, sep, linesep, pathsep, curdir, pardir = "posix", "/", "\n", ":", ".", ".."
devnull = "/dev/null"
error = OSError


class _Environ(dict):
    def __setitem__(self, key: str, value: str) -> None:
        for text in key, value:
            if not isinstance(text, str):
                raise TypeError(f"str expected, not {type(text).__name__}")
        super().__setitem__(key, value)


environ = _Environ()
putenv = environ.__setitem__


def getenv(key: str, default: Any = None) -> Any:
    return environ.get(key, default)


def getcwd() -> str:
    return curdir


def getpid() -> int:
    return 1


def cpu_count() -> int:
    return 1


def fspath(path: Any) -> str:
    if isinstance(path, str):
        return path
    if hasattr(path, "__fspath__"):
        return path.__fspath__()
    raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")


def _failure(number: int, path: Any) -> OSError:
    kind, reason = {
        2: (FileNotFoundError, "No such file or directory"),
        17: (FileExistsError, "File exists"),
        21: (IsADirectoryError, "Is a directory"),
        39: (OSError, "Directory not empty"),
    }[number]
    failure = kind(f"[Errno {number}] {reason}: {fspath(path)!r}")
    failure.errno, failure.strerror, failure.filename = number, reason, fspath(path)
    return failure


def _read(path: Any) -> bytes:
    data = _files.read(fspath(path))
    if data is None:
        raise _failure(2 if _files.names(fspath(path)) is None else 21, path)
    return data


def listdir(path: Any = curdir) -> list[str]:
    names = _files.names(fspath(path))
    if names is None:
        raise _failure(2, path)
    return names


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    folder = fspath(name)
    if _files.is_file(folder) or (not exist_ok and _files.names(folder) is not None):
        raise _failure(17, name)
    _files.make_folder(folder)


def remove(path: Any) -> None:
    _read(path)
    _files.remove(fspath(path))


def rmdir(path: Any) -> None:
    if listdir(path):
        raise _failure(39, path)
    _files.remove(fspath(path))


def rename(src: Any, dst: Any) -> None:
    data = _read(src)
    _files.remove(fspath(src))
    _files.write(fspath(dst), data)


mkdir, unlink, replace = makedirs, remove, rename


def walk(top: Any) -> Any:
    names = _files.names(fspath(top))
    if names is not None:
        prefix = fspath(top).rstrip(sep) + sep
        files = [each for each in names if _files.is_file(prefix + each)]
        folders = [each for each in names if each not in files]
        yield fspath(top), folders, files
        for folder in folders:
            yield from walk(prefix + folder)


def __getattr__(name: str) -> Any:
    if name != "path":
        raise AttributeError(f"module 'os' has no attribute '{name}'")
    import os.path

    return os.path
