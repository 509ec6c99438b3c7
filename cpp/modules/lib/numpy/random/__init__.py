"""Random numbers. The functions here are the methods of one shared RandomState."""

from __future__ import annotations

from typing import Any

from numpy import _absent
from numpy.random._legacy import RandomState

_shared = RandomState()
_ALIASES = {"ranf": "random_sample", "sample": "random_sample"}
_MODERN = ("Generator", "PCG64", "SeedSequence", "default_rng")


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name in _MODERN:
        from numpy.random import _generator

        return getattr(_generator, name)
    if name.startswith("_") or not hasattr(_shared, _ALIASES.get(name, name)):
        raise _absent(__name__, name)
    method = globals()[name] = getattr(_shared, _ALIASES.get(name, name))
    return method


def __dir__() -> list[str]:
    methods = [name for name in dir(RandomState) if not name.startswith("_")]
    return sorted([*methods, *_ALIASES, *_MODERN, "RandomState"])
