"""Assertions about arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

__all__ = [
    "assert_",
    "assert_allclose",
    "assert_almost_equal",
    "assert_array_almost_equal",
    "assert_array_equal",
    "assert_array_less",
    "assert_equal",
]


def __getattr__(name: str) -> Any:
    raise np._absent(__name__, name)


def __dir__() -> list[str]:
    return __all__


def _compare(holds: Any, actual: Any, desired: Any, header: str, note: str, verbose: bool) -> None:
    x, y = np.asarray(actual), np.asarray(desired)
    if x.shape != y.shape and x.ndim and y.ndim:
        problem = f"(shapes {x.shape}, {y.shape} mismatch)"
    else:
        failed = np.logical_not(holds(x, y))
        if not failed.any():
            return
        share = f"{100 * failed.mean():.3g}%"
        problem = f"Mismatched elements: {failed.sum()} / {failed.size} ({share})"
    lines = ["", header, str(note), problem]
    if verbose:
        lines += [f" ACTUAL: {x!r}", f" DESIRED: {y!r}"]
    raise AssertionError("\n".join(lines))


def _same(x: np.ndarray, y: np.ndarray) -> Any:
    return (x == y) | (x != x) & (y != y)


def assert_(val: Any, msg: str = "") -> None:
    if not val:
        raise AssertionError(msg)


def assert_array_equal(actual: Any, desired: Any, err_msg: str = "", verbose: bool = True) -> None:
    _compare(_same, actual, desired, "Arrays are not equal", err_msg, verbose)


def assert_equal(actual: Any, desired: Any, err_msg: str = "", verbose: bool = True) -> None:
    if isinstance(desired, dict) and isinstance(actual, dict) and set(actual) == set(desired):
        actual, desired = [actual[key] for key in desired], list(desired.values())
    if isinstance(desired, (list, tuple)) and isinstance(actual, (list, tuple)):
        assert_array_equal(len(actual), len(desired), err_msg, verbose)
        for got, wanted in zip(actual, desired):
            assert_equal(got, wanted, err_msg, verbose)
    else:
        _compare(_same, actual, desired, "Items are not equal", err_msg, verbose)


def assert_array_less(x: Any, y: Any, err_msg: str = "", verbose: bool = True) -> None:
    _compare(np.less, x, y, "Arrays are not strictly ordered `x < y`", err_msg, verbose)


def assert_allclose(
    actual: Any,
    desired: Any,
    rtol: float = 1e-07,
    atol: float = 0,
    equal_nan: bool = True,
    err_msg: str = "",
    verbose: bool = True,
) -> None:
    def close(x: np.ndarray, y: np.ndarray) -> Any:
        return np.isclose(x, y, rtol, atol, equal_nan)

    header = f"Not equal to tolerance rtol={rtol:g}, atol={atol:g}"
    _compare(close, actual, desired, header, err_msg, verbose)


def assert_array_almost_equal(
    actual: Any, desired: Any, decimal: int = 6, err_msg: str = "", verbose: bool = True
) -> None:
    def close(x: np.ndarray, y: np.ndarray) -> Any:
        return _same(x, y) | (abs(x - y * 1.0) < 1.5 * 10.0**-decimal)

    header = f"Arrays are not almost equal to {decimal} decimals"
    _compare(close, actual, desired, header, err_msg, verbose)


def assert_almost_equal(
    actual: Any, desired: Any, decimal: int = 7, err_msg: str = "", verbose: bool = True
) -> None:
    assert_array_almost_equal(actual, desired, decimal, err_msg, verbose)
