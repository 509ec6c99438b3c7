"""The cycle collector's switches. Objects are counted, and cycles wait for the end of the run."""

import sys

import _run

_enabled = True


def collect(generation: int = 2) -> int:
    if weakref := sys.modules.get("weakref"):
        _run.note("`gc.collect` frees no cycles here, so a weak reference into one stays alive.")
        weakref._run_callbacks()
    return 0


def enable() -> None:
    global _enabled
    _enabled = True


def disable() -> None:
    global _enabled
    _enabled = False


def isenabled() -> bool:
    return _enabled
