"""The operating system as a program sees it: an empty environment, and files kept in memory."""

from __future__ import annotations

from typing import Any

import _files
import _run
from _paths import fspath, os_error, read_file

name, sep, linesep, pathsep, curdir, pardir = "posix", "/", "\n", ":", ".", ".."
devnull = "/dev/null"
error = OSError


class _Environ(dict):
    def __missing__(self, key: str) -> str:
        raise _run.missing_input(KeyError(key))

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
    return _files.working_folder()


def getpid() -> int:
    return 1


def cpu_count() -> int:
    return 1


def listdir(path: Any = curdir) -> list[str]:
    names = _files.names(fspath(path))
    if names is None:
        raise os_error(2, path)
    return names


def makedirs(name: Any, mode: int = 0o777, exist_ok: bool = False) -> None:
    folder = fspath(name)
    if _files.is_file(folder) or (not exist_ok and _files.names(folder) is not None):
        raise os_error(17, name)
    _files.make_folder(folder)


def remove(path: Any) -> None:
    read_file(path)
    _files.remove(fspath(path))


def rmdir(path: Any) -> None:
    if listdir(path):
        raise os_error(39, path)
    _files.remove(fspath(path))


def rename(src: Any, dst: Any) -> None:
    source, target = fspath(src), fspath(dst)
    tree = [(folder, files) for folder, _, files in walk(source)]
    paths = [folder + sep + each for folder, files in tree for each in files] if tree else [source]
    contents = [read_file(path) for path in paths]
    _files.remove(source)
    for folder, _ in tree:
        _files.make_folder(target + sep + folder[len(source) :])
    for path, data in zip(paths, contents):
        _files.write(target + sep + path[len(source) :] if tree else target, data)


mkdir, unlink, replace = makedirs, remove, rename


def walk(top: Any) -> Any:
    names = _files.names(fspath(top))
    if not names:
        _run.searched_in_vain()
    if names is not None:
        prefix = fspath(top).rstrip(sep) + sep
        files = [each for each in names if _files.is_file(prefix + each)]
        folders = [each for each in names if each not in files]
        yield fspath(top), folders, files
        for folder in folders:
            yield from walk(prefix + folder)


def __getattr__(name: str) -> Any:
    if name != "path":
        raise _run.unsupported(AttributeError(f"module 'os' has no attribute '{name}'"))
    import os.path

    return os.path
