"""Copying and removing files."""

from __future__ import annotations

import os
from typing import Any

import _files
from _paths import os_error, read_file


def rmtree(path: Any, ignore_errors: bool = False) -> None:
    if not _files.remove(os.fspath(path)) and not ignore_errors:
        raise os_error(2, path)


def _destination(src: Any, dst: Any) -> Any:
    name = os.path.basename(os.path.normpath(src))
    return os.path.join(dst, name) if os.path.isdir(dst) else dst


def copy(src: Any, dst: Any) -> Any:
    dst = _destination(src, dst)
    _files.write(os.fspath(dst), read_file(src))
    return dst


def move(src: Any, dst: Any) -> Any:
    dst = _destination(src, dst)
    os.rename(src, dst)
    return dst


copy2 = copyfile = copy
