"""Public names of types, graphs, sessions and variables."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = []
