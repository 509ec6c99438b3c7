"""The print options, which the native printer reads."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import check_choice

_DEFAULTS = {
    "edgeitems": 3,
    "threshold": 1000,
    "floatmode": "maxprec",
    "precision": 8,
    "suppress": False,
    "linewidth": 75,
    "nanstr": "nan",
    "infstr": "inf",
    "sign": "-",
    "formatter": None,
    "legacy": False,
}


def get_printoptions() -> dict[str, Any]:
    return {**_DEFAULTS, **_numpy._print_options}


def _change(options: dict[str, Any]) -> None:
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        check_choice("the print option", name, *_DEFAULTS)
    check_choice(
        "floatmode", given.get("floatmode"), None, "fixed", "unique", "maxprec", "maxprec_equal"
    )
    check_choice("sign", given.get("sign"), None, "-", "+", " ")
    check_choice("legacy", given.get("legacy", False), False)
    _numpy._print_options.update(given)


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: float | None = None,
    suppress: bool | None = None,
    **options: Any,
) -> None:
    options.update(precision=precision, threshold=threshold, edgeitems=edgeitems)
    _numpy._print_options.pop("formatter", None)  # It alone is reset by every call.
    _change({**options, "linewidth": linewidth, "suppress": suppress})


class printoptions:
    def __init__(self, **options: Any) -> None:
        self._options = options

    def __enter__(self) -> dict[str, Any]:
        self._before = dict(_numpy._print_options)
        _change(self._options)
        return get_printoptions()

    def __exit__(self, *error: object) -> None:
        _numpy._print_options.clear()
        _numpy._print_options.update(self._before)


def array2string(
    a: np.ndarray,
    max_line_width: int | None = None,
    precision: int | None = None,
    suppress_small: bool | None = None,
    separator: str = " ",
    prefix: str = "",
    *,
    suffix: str = "",
    **options: Any,
) -> str:
    options.update(linewidth=max_line_width, precision=precision, suppress=suppress_small)
    with printoptions(**options):
        return _numpy._array_text(a, separator, prefix, suffix)


def array_str(
    a: np.ndarray, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None
) -> str:
    with printoptions(linewidth=max_line_width, precision=precision, suppress=suppress_small):
        return str(a)


def array_repr(
    arr: np.ndarray, max_line_width: Any = None, precision: Any = None, suppress_small: Any = None
) -> str:
    with printoptions(linewidth=max_line_width, precision=precision, suppress=suppress_small):
        return repr(arr)
