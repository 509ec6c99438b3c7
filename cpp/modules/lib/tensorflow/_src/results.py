"""The named tuples that ops with several outputs return."""

from __future__ import annotations

from collections import namedtuple

TopKV2 = namedtuple("TopKV2", ["values", "indices"])
Unique = namedtuple("Unique", ["y", "idx"])
UniqueWithCounts = namedtuple("UniqueWithCounts", ["y", "idx", "count"])  # type: ignore[assignment]
