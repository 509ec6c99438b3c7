"""Temporary files and folders, in the run's memory. Names are counted, so that runs repeat."""

from __future__ import annotations

import itertools
import os
from typing import Any

import _files

_serial = itertools.count(1)


def gettempdir() -> str:
    return "/tmp"


def mktemp(suffix: str | None = None, prefix: str | None = None, dir: Any = None) -> str:
    name = f"{prefix or 'tmp'}{next(_serial):08d}{suffix or ''}"
    return os.path.join(dir or gettempdir(), name)


def mkdtemp(suffix: str | None = None, prefix: str | None = None, dir: Any = None) -> str:
    name = mktemp(suffix, prefix, dir)
    os.makedirs(name)
    return name


def NamedTemporaryFile(mode: str = "w+b", delete: bool = True, **naming: Any) -> Any:
    file: Any = open(mktemp(**naming), mode)  # noqa: SIM115
    file.file = file
    return file


TemporaryFile = NamedTemporaryFile


class TemporaryDirectory:
    def __init__(self, suffix: str | None = None, prefix: str | None = None, dir: Any = None):
        self.name = mkdtemp(suffix, prefix, dir)

    def cleanup(self) -> None:
        _files.remove(self.name)

    def __enter__(self) -> str:
        return self.name

    def __exit__(self, *details: object) -> None:
        self.cleanup()
