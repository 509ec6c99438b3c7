"""Finding files by shell patterns."""

from __future__ import annotations

import os
import re
from typing import Any

import _run


def _matcher(pattern: str) -> Any:
    meanings = {"*": ".*", "?": ".", "[": "[", "]": "]", "-": "-"}
    regex = "".join([meanings.get(each) or re.escape(each) for each in pattern])
    return re.compile(regex.replace("[!", "[^")).fullmatch


def _expand(folder: str, part: str, recursive: bool) -> list[str]:
    if not any(each in part for each in "*?["):
        return [path for path in [os.path.join(folder, part)] if os.path.exists(path)]
    if not os.path.isdir(folder or "."):
        return []
    if part == "**" and recursive:
        inner = [each for each in _expand(folder, "*", False) if os.path.isdir(each)]
        return [folder, *[path for each in inner for path in _expand(each, part, True)]]
    matches = _matcher(part)
    names = [name for name in os.listdir(folder or ".") if name[0] != "." or part[0] == "."]
    return [os.path.join(folder, name) for name in names if matches(name)]


def glob(pathname: Any, *, recursive: bool = False) -> list[str]:
    found = ["/" if os.path.isabs(pathname) else ""]
    for part in os.fspath(pathname).lstrip("/").split("/"):
        before = found
        found = [path for folder in found for path in _expand(folder, part, recursive)]
    if part == "**" and recursive:
        # At the end it matches files too, and the folders that it starts from keep their slash.
        starts = [os.path.join(folder, "") for folder in before if os.path.isdir(folder)]
        found = starts + [path for folder in found for path in _expand(folder, "*", False)]
    if not found:
        _run.searched_in_vain()
    return found


def iglob(pathname: Any, *, recursive: bool = False) -> Any:
    return iter(glob(pathname, recursive=recursive))
