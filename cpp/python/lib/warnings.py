"""Warnings and their filters."""

from __future__ import annotations

import sys
from typing import Any

import _run

filters: list[tuple[str, str, type]] = []
_shown: set[tuple[Any, ...]] = set()
_record: list[WarningMessage] | None = None


class WarningMessage:
    def __init__(self, message: Warning, filename: str, lineno: int) -> None:
        self.message, self.category = message, type(message)
        self.filename, self.lineno = filename, lineno


def filterwarnings(
    action: str, message: str = "", category: type = Warning, module: str = "", append: bool = False
) -> None:
    if action not in ("error", "ignore", "always", "default", "module", "once"):
        raise ValueError(f"invalid action: {action!r}")
    filters.insert(len(filters) if append else 0, (action, message, category))


def simplefilter(action: str, category: type = Warning, append: bool = False) -> None:
    filterwarnings(action, category=category, append=append)


def resetwarnings() -> None:
    filters.clear()


def _starts_with(pattern: str, text: str) -> bool:
    import re

    return re.match(pattern, text, re.IGNORECASE) is not None


def _action_for(warning: Warning) -> str:
    for action, pattern, category in filters:
        if isinstance(warning, category) and (not pattern or _starts_with(pattern, str(warning))):
            return action
    return "default"


def warn(message: Any, category: Any = None, stacklevel: int = 1) -> None:
    warning = message if isinstance(message, Warning) else (category or UserWarning)(message)
    action = _action_for(warning)
    if action == "error":
        raise warning
    filename, line, _ = _run.caller()
    key = str(warning), filename, line
    if action == "ignore" or (action != "always" and key in _shown):
        return
    _shown.add(key)
    if _record is None:
        sys.stderr.write(f"{filename}:{line}: {type(warning).__name__}: {warning}\n")
    else:
        _record.append(WarningMessage(warning, filename, line))


class catch_warnings:
    def __init__(self, *, record: bool = False, action: str | None = None) -> None:
        self._records, self._action = record, action

    def __enter__(self) -> list[WarningMessage] | None:
        global _record
        self._saved = filters[:], _record
        _shown.clear()
        if self._action:
            simplefilter(self._action)
        if not self._records:
            return None
        _record = []
        return _record

    def __exit__(self, *details: object) -> None:
        global _record
        filters[:], _record = self._saved
