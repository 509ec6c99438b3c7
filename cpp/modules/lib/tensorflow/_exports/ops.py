"""Public names of the ops."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = []
