"""The exceptions that are NumPy's own."""

import _numpy

__all__ = ["AxisError"]

AxisError = _numpy._AxisError


def __dir__() -> list[str]:
    return __all__
