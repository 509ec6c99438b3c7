"""The cycle collector's switches. Objects are counted, and cycles wait for the end of the run."""

_enabled = True


def collect(generation: int = 2) -> int:
    return 0


def enable() -> None:
    global _enabled
    _enabled = True


def disable() -> None:
    global _enabled
    _enabled = False


def isenabled() -> bool:
    return _enabled
