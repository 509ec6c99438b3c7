"""Elementwise functions that are made of several ufuncs."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import delivered

degrees = np.rad2deg
radians = np.deg2rad


def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    a = np.asarray(a)
    result = a.copy("K")
    for bound, limit in (
        (min if a_min is None else a_min, np.maximum),
        (max if a_max is None else a_max, np.minimum),
    ):
        if type(bound) is int and a.dtype.kind in "iu":
            held = np.iinfo(a.dtype)
            bound = sorted((held.min, bound, held.max))[1]
        if bound is not None:
            result = limit(result, bound)
    return delivered(result, out)


def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    a = np.asarray(a)
    if a.dtype.kind in "iu" and decimals >= 0:
        return delivered(a.copy("K")[()], out)
    scale = 10.0 ** abs(int(decimals))
    if decimals == 0:
        return np.rint(a, out)
    rounded = np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale
    return delivered(rounded.astype(a.dtype), out)


def fix(x: Any) -> Any:
    return np.trunc(x)


def modf(x: Any) -> tuple[Any, Any]:
    whole = np.trunc(np.multiply(x, 1.0))
    return np.copysign(np.where(np.isinf(x), 0, x - whole), whole), whole


def divmod(x1: Any, x2: Any) -> tuple[Any, Any]:
    return np.floor_divide(x1, x2), np.remainder(x1, x2)


def lcm(x1: Any, x2: Any) -> Any:
    return np.absolute(np.floor_divide(x1, np.gcd(x1, x2)) * x2)


def float_power(x1: Any, x2: Any) -> Any:
    return np.power(x1, x2, dtype=np.float64)


def sinc(x: Any) -> Any:
    angle = np.pi * np.where(np.equal(x, 0), 1e-20, x)
    return np.sin(angle) / angle


def real(val: Any) -> Any:
    return val if isinstance(val, (int, float, np.generic)) else np.asarray(val)


def isposinf(x: Any) -> Any:
    return np.equal(x, np.inf)


def isneginf(x: Any) -> Any:
    return np.equal(x, -np.inf)


def nan_to_num(
    x: Any, copy: bool = True, nan: float = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    x = np.array(x, copy=copy)
    if x.dtype.kind == "f":
        limits = np.finfo(x.dtype)
        undefined, high, low = np.isnan(x), isposinf(x), isneginf(x)
        x[undefined] = nan
        x[high] = limits.max if posinf is None else posinf
        x[low] = limits.min if neginf is None else neginf
    return x[()]


def isclose(
    a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> Any:
    a, b = (x if isinstance(x, (int, float)) else np.asarray(x) for x in (a, b))
    b = b * 1.0
    close = np.less_equal(abs(a - b), atol + rtol * abs(b)) & np.isfinite(b) | np.equal(a, b)
    return close | np.isnan(a) & np.isnan(b) if equal_nan else close


def allclose(
    a: Any, b: Any, rtol: float = 1e-05, atol: float = 1e-08, equal_nan: bool = False
) -> bool:
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    a1, a2 = np.asarray(a1), np.asarray(a2)
    if a1.shape != a2.shape:
        return False
    return bool(np.all((a1 == a2) | np.isnan(a1) & np.isnan(a2) if equal_nan else a1 == a2))


def array_equiv(a1: Any, a2: Any) -> bool:
    try:
        return array_equal(*np.broadcast_arrays(a1, a2))
    except ValueError:
        return False


class vectorize:
    def __init__(self, pyfunc: Any, otypes: Any = None) -> None:
        self.pyfunc = pyfunc
        self.otypes = otypes

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        arrays = np.broadcast_arrays(*args, *kwargs.values())
        results = [
            self.pyfunc(*items[: len(args)], **dict(zip(kwargs, items[len(args) :])))
            for items in zip(*[array.reshape(-1).tolist() for array in arrays])
        ]
        columns = list(zip(*results)) if results and isinstance(results[0], tuple) else [results]
        if not (results or self.otypes):
            raise ValueError("cannot call `vectorize` on size 0 inputs unless `otypes` is set")
        dtypes = self.otypes or [np.asarray(column[0]).dtype.char for column in columns]
        outputs = [np.array(c, dtype).reshape(arrays[0].shape) for c, dtype in zip(columns, dtypes)]
        return tuple(outputs) if len(outputs) > 1 else outputs[0]
