"""Public names of control flow, `tf.function`, gradients, optimizers and `tf.data`."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = []
