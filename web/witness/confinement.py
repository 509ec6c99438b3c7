"""Keeps a job that knows its project by an absolute path to the copy, as far as Python can."""

from __future__ import annotations

import errno
import os
import sys
from typing import Any

from .setting import SETTING, is_within

WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events, each with how many of its first arguments are paths that it changes.
CHANGES = {"os.rename": 2, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "shutil.rmtree": 1}


def in_copy(path: str) -> str:
    """Where a folder of the project is in the copy. A virtual environment is not there."""
    real = os.path.realpath(path)
    if not is_within(real, SETTING["root"]) or is_within(real, SETTING["home"]):
        return path
    copied = os.path.normpath(os.path.join(SETTING["copy"], os.path.relpath(real, SETTING["root"])))
    return copied if os.path.exists(copied) else path


def refuse_changes(event: str, arguments: tuple[Any, ...]) -> None:
    count = CHANGES.get(event, 0) or (event == "open" and arguments[2] & WRITING_FLAGS and 1)
    for path in arguments[:count] if count else ():
        real = "" if isinstance(path, int) else os.path.realpath(os.fsdecode(path))
        if is_within(real, SETTING["root"]) and not is_within(real, SETTING["home"]):
            raise PermissionError(errno.EACCES, "graphloop keeps the job to a copy of this", real)


def install() -> None:
    sys.path[:] = map(in_copy, sys.path)
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(refuse_changes)
