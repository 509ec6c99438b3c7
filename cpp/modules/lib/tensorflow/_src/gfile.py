"""`tf.gfile` and `tf.io.gfile`, over the run's own files."""

from __future__ import annotations

import os
from typing import Any

from _tensorflow import error_class


def _path(name: Any) -> str:
    return (name.decode() if isinstance(name, bytes) else os.fspath(name)).removeprefix("file://")


def _existing(name: Any) -> str:
    if not exists(name):
        raise error_class("NotFoundError")(None, None, f"{_path(name)}; No such file or directory")
    return _path(name)


def _free(name: Any, overwrite: bool) -> str:
    if exists(name) and not overwrite:
        raise error_class("AlreadyExistsError")(None, None, "file already exists")
    return _path(name)


def exists(path: Any) -> bool:
    return os.path.exists(_path(path))


def isdir(path: Any) -> bool:
    return os.path.isdir(_path(path))


def listdir(path: Any) -> list[str]:
    return os.listdir(_existing(path))


def remove(path: Any) -> None:
    os.remove(_existing(path))


class GFile:
    def __init__(self, name: Any, mode: str = "r") -> None:
        self._file = open(_existing(name) if mode.startswith("r") else _path(name), mode)  # noqa: SIM115

    def write(self, file_content: Any) -> None:
        if isinstance(file_content, str) == ("b" in self._file.mode):
            file_content = (
                file_content.encode() if "b" in self._file.mode else file_content.decode()
            )
        self._file.write(file_content)

    def seek(self, offset: int, whence: int = 0) -> None:
        self._file.seek(offset, whence)

    def size(self) -> int:
        return os.path.getsize(self._file.name)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def __iter__(self) -> Any:
        return iter(self._file)

    def __enter__(self) -> GFile:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()


def read(name: Any) -> bytes:
    with GFile(name, "rb") as file:
        return file.read()


def makedirs(path: Any) -> None:
    os.makedirs(_path(path), exist_ok=True)


def rmtree(path: Any) -> None:
    for name in listdir(path):
        inner = os.path.join(_path(path), name)
        (rmtree if isdir(inner) else remove)(inner)
    os.rmdir(_path(path))


def copy(src: Any, dst: Any, overwrite: bool = False) -> None:
    data = read(src)
    with open(_free(dst, overwrite), "wb") as file:
        file.write(data)


def rename(src: Any, dst: Any, overwrite: bool = False) -> None:
    os.replace(_existing(src), _free(dst, overwrite))


def join(path: Any, *paths: Any) -> str:
    return os.path.join(path, *paths)


def glob(pattern: Any) -> list[str]:
    from glob import glob as matches

    patterns = map(_path, [pattern] if isinstance(pattern, (str, bytes)) else pattern)
    return [
        name for each in patterns for name in sorted(matches(each if "/" in each else "./" + each))
    ]
