"""AutoGraph: turns Python's control flow into graph control flow where it meets a tensor.

The VM runs a statement itself for as long as its values are plain. When it meets a tensor it
calls the function of this module that is named for the statement: see python/vm/host.h. They are
imported on first use, since many traces need none of them.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import _tracing

from tensorflow._src.composite import Composite

_MODULE_OF = {
    "if_stmt": "branches",
    "if_exp": "branches",
    "and_": "branches",
    "or_": "branches",
    "not_": "branches",
    "for_stmt": "loops",
    "while_stmt": "loops",
    "loop_test": "loops",
    "call": "overloads",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    module = f"{__name__}.{_MODULE_OF[name]}"
    __import__(module)
    value = globals()[name] = getattr(sys.modules[module], name)
    return value


class Conversion:
    """Functions of the program that are entered within this block are converted, or are not."""

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled

    def __enter__(self) -> None:
        self._before = _tracing.set_converting(self._enabled)

    def __exit__(self, *error: object) -> None:
        _tracing.set_converting(self._before)


def do_not_convert(func: Callable[..., Any] | None = None) -> Any:
    if func is None:
        return do_not_convert

    def unconverted(*args: Any, **kwargs: Any) -> Any:
        with Conversion(False):
            return func(*args, **kwargs)

    unconverted.__name__ = func.__name__
    return unconverted


def set_loop_options(
    parallel_iterations: Any = None,
    swap_memory: Any = None,
    maximum_iterations: Any = None,
    shape_invariants: Any = None,
) -> None:
    """Does nothing when it runs: a converted loop reads these arguments before it starts."""


class _NoSource:
    """Says that there is no code when it is printed, and refuses to be used as if there were."""

    def __str__(self) -> str:
        return (
            "# graphloop converts control flow as it runs, so there is no generated code to show."
        )

    def _refuse(self, *args: Any) -> Any:
        raise NotImplementedError("graphloop has no generated code for tf.autograph.to_code")

    __repr__ = __getattr__ = __len__ = __iter__ = __getitem__ = __eq__ = __add__ = _refuse


def to_code(entity: Any, recursive: bool = True) -> Any:
    return _NoSource()


def set_verbosity(level: int, alsologtostdout: bool = False) -> None:
    """There is no conversion log to make more verbose."""


_tracing.install_autograph(sys.modules[__name__], Composite)
