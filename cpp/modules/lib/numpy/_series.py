"""Sampled functions: differences, interpolation, convolution and polynomial fits."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy._arguments import check_choice, checked_axes


def diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> np.ndarray:
    a = np.asarray(a)
    edge = list(a.shape)
    edge[axis] = 1
    parts = [part for part in (prepend, a, append) if part is not None]
    a = np.concatenate([part if np.ndim(part) else np.full(edge, part) for part in parts], axis)
    rows = a.swapaxes(axis, 0)
    for _ in range(n):
        rows = rows[1:] != rows[:-1] if a.dtype == bool else rows[1:] - rows[:-1]
    return rows.swapaxes(axis, 0)


def ediff1d(ary: Any) -> np.ndarray:
    return diff(np.ravel(ary))


def _slopes(values: np.ndarray, spacing: Any) -> np.ndarray:
    """The derivative along the last axis, for a step or for the coordinates of the samples."""
    steps = diff(spacing) if np.ndim(spacing) else np.full(values.shape[-1] - 1, spacing)
    chords = diff(values) / steps
    before, after = steps[:-1], steps[1:]
    inside = (chords[..., :-1] * after + chords[..., 1:] * before) / (before + after)
    return np.concatenate([chords[..., :1], inside, chords[..., -1:]], -1).astype(values.dtype)


def gradient(f: Any, *varargs: Any, axis: Any = None) -> Any:
    f = np.multiply(f, 1.0)
    axes = checked_axes(axis, f.ndim)
    spacings = varargs if len(varargs) > 1 else (varargs or (1.0,)) * len(axes)
    slopes = [_slopes(f.swapaxes(one, -1), h).swapaxes(one, -1) for one, h in zip(axes, spacings)]
    return slopes[0] if len(slopes) == 1 else tuple(slopes)


def trapezoid(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1) -> Any:
    y = np.moveaxis(y, axis, -1)
    steps = dx if x is None else diff(x if np.ndim(x) == 1 else np.moveaxis(x, axis, -1))
    return (steps * (y[..., 1:] + y[..., :-1]) / 2.0).sum(-1)


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    x, xp, fp = (np.asarray(one, float) for one in (x, xp, fp))
    if xp.shape != fp.shape:
        raise ValueError("fp and xp are not of the same length.")
    piece = np.maximum(xp.searchsorted(x, "right") - 1, 0)
    slopes = np.append(diff(fp) / diff(xp), 0)
    values = np.where(x == xp[piece], fp[piece], slopes[piece] * (x - xp[piece]) + fp[piece])
    values = np.where(x < xp[0], fp[0] if left is None else left, values)
    return np.where(x > xp[-1], fp[-1] if right is None else right, values)[()]


def convolve(a: Any, v: Any, mode: str = "full") -> np.ndarray:
    check_choice("mode", mode, "full", "same", "valid")
    short, long = sorted(np.atleast_1d(a, v), key=len)
    if short.size == 0:
        raise ValueError("a and v cannot be empty")
    full = np.zeros(long.size + short.size - 1, np.result_type(short, long))
    for shift, weight in enumerate(short):
        full[shift : shift + long.size] += weight * long
    if mode == "same":
        return full[(short.size - 1) // 2 :][: long.size]
    return full if mode == "full" else full[short.size - 1 : long.size]


def correlate(a: Any, v: Any, mode: str = "valid") -> np.ndarray:
    if len(a) < len(v):
        return correlate(v, a, mode)[::-1]
    return convolve(a, np.flip(v), mode)


def polyval(p: Any, x: Any) -> Any:
    x = np.asarray(x)
    value = np.zeros_like(x)
    for coefficient in np.asarray(p):
        value = value * x + coefficient
    return value


def polyfit(x: Any, y: Any, deg: int) -> np.ndarray:
    powers = np.vander(np.asarray(x, float), deg + 1)
    scale = np.linalg.norm(powers, axis=0)
    return (np.linalg.lstsq(powers / scale, np.asarray(y, float))[0].T / scale).T


class poly1d:
    """A polynomial that can be evaluated and differentiated."""

    def __init__(self, c_or_r: Any) -> None:
        given = np.atleast_1d(c_or_r)
        self.coeffs = given[(given != 0).argmax() :] if given.any() else given[:1]
        self.c = self.coef = self.coefficients = self.coeffs
        self.order = len(self.coeffs) - 1

    def __call__(self, val: Any) -> Any:
        return polyval(self.coeffs, val)

    def __array__(self) -> np.ndarray:
        return self.coeffs

    def __repr__(self) -> str:
        return f"poly1d({repr(self.coeffs)[6:-1]})"

    def __str__(self) -> str:
        raise NotImplementedError("str() of a poly1d is not supported; print its coeffs")

    def deriv(self) -> poly1d:
        return poly1d(self.coeffs[:-1] * np.arange(self.order, 0, -1) if self.order else [0])
