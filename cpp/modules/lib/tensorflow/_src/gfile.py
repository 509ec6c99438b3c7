"""`tf.gfile` and `tf.io.gfile`, over the run's own files."""

from __future__ import annotations

import os
from typing import Any

from _tensorflow import error_class

exists = os.path.exists
isdir = os.path.isdir
listdir = os.listdir
remove = os.remove


def GFile(name: str, mode: str = "r") -> Any:
    if mode.startswith("r") and not exists(name):
        raise error_class("NotFoundError")(None, None, f"{name}; No such file or directory")
    return open(name, mode)


def makedirs(path: str) -> None:
    os.makedirs(path, exist_ok=True)


def rmtree(path: str) -> None:
    for name in listdir(path):
        inner = os.path.join(path, name)
        (rmtree if isdir(inner) else remove)(inner)
    os.rmdir(path)
