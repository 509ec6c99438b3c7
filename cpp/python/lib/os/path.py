"""POSIX paths."""

from __future__ import annotations

from typing import Any

import _files
from _paths import fspath, read_file

sep, curdir, pardir = "/", ".", ".."


def join(first: Any, *rest: Any) -> str:
    joined = fspath(first)
    for part in map(fspath, rest):
        if isabs(part):
            joined = part
        else:
            joined += part if not joined or joined.endswith(sep) else sep + part
    return joined


def split(path: Any) -> tuple[str, str]:
    head, slash, tail = fspath(path).rpartition(sep)
    return head.rstrip(sep) or head + slash, tail


def dirname(path: Any) -> str:
    return split(path)[0]


def basename(path: Any) -> str:
    return split(path)[1]


def splitext(path: Any) -> tuple[str, str]:
    text = fspath(path)
    dot = text.rfind(".") if "." in basename(text).lstrip(".") else len(text)
    return text[:dot], text[dot:]


def isabs(path: Any) -> bool:
    return fspath(path).startswith(sep)


def _parts(path: Any) -> list[str]:
    parts: list[str] = []
    for part in fspath(path).split(sep):
        if part == pardir and parts and parts[-1] != pardir:
            parts.pop()
        elif part not in ("", curdir) and not (part == pardir and isabs(path)):
            parts.append(part)
    return parts


def normpath(path: Any) -> str:
    return sep * isabs(path) + sep.join(_parts(path)) or curdir


def abspath(path: Any) -> str:
    return normpath(join(_files.working_folder(), path))


def relpath(path: Any, start: Any = curdir) -> str:
    target, origin = _parts(abspath(path)), _parts(abspath(start))
    while target and origin and target[0] == origin[0]:
        del target[0], origin[0]
    return sep.join([pardir] * len(origin) + target) or curdir


realpath, expanduser = abspath, fspath


def isfile(path: Any) -> bool:
    return _files.is_file(fspath(path))


def isdir(path: Any) -> bool:
    return fspath(path) != "" and _files.names(fspath(path)) is not None


def exists(path: Any) -> bool:
    return isfile(path) or isdir(path)


def getsize(path: Any) -> int:
    return len(read_file(path))
