"""The singular value decomposition, by Golub and Kahan's reduction and Demmel and Kahan's sweeps.

Singular vectors are only defined up to sign. The steps here are taken in LAPACK's order so as to
reach its signs, on which the draws of a seeded `multivariate_normal` depend.
"""

from __future__ import annotations

from math import copysign, hypot
from typing import Any

import numpy as np
from numpy.linalg._factorisations import LinAlgError, Reflections, qr

EPSILON = 2.0**-53
# LAPACK divides and conquers a larger matrix, and reaches other signs.
LARGEST_BY_SWEEPS = 25
_TOLERANCE = EPSILON**0.875


def givens(f: float, g: float) -> tuple[float, float, float]:
    """The cosine and sine that turn (f, g) onto its first axis, and where it lands."""
    if g == 0:
        return 1.0, 0.0, f
    length = copysign(hypot(f, g), f or 1)
    return f / length, g / length, length


def turn(rows: np.ndarray, i: int, cos: float, sin: float) -> None:
    rows[i : i + 2] = np.array([[cos, sin], [-sin, cos]]) @ rows[i : i + 2]


def select_in_order(pick: Any, values: np.ndarray, *vectors: np.ndarray) -> None:
    """A selection sort, whose swaps decide the order of equal values."""
    for place in range(len(values) - 1):
        chosen = place + pick(values[place:])
        for rows in (values, *vectors):
            rows[[place, chosen]] = rows[[chosen, place]]


def _pair_rotations(f: float, g: float, h: float) -> tuple[float, float, float, float]:
    """The left and the right cosine and sine that make [[f, g], [0, h]] diagonal."""
    if abs(h) > abs(f):
        return _pair_rotations(h, g, f)[::-1]
    if abs(f) < EPSILON * abs(g):
        return 1.0, h / g, f / g, 1.0
    gap, slope = 1 - abs(h / f), g / f
    outer, inner = hypot(2 - gap, slope), hypot(gap, slope)
    growth = (outer + inner) / 2
    tangent = (slope / (outer + 2 - gap) + slope / (inner + gap)) * (1 + growth) / 2
    cos, sin, _ = givens(1, tangent)
    return (cos + sin * slope) / growth, h / f * sin / growth, cos, sin


class _Bidiagonal:
    """Views of a diagonal, the entries above it, and the vectors so far, which are rows."""

    def __init__(self, d: np.ndarray, e: np.ndarray, left: np.ndarray, right: np.ndarray) -> None:
        self.d, self.e, self.left, self.right = d, e, left, right

    def block(self, start: int, stop: int) -> _Bidiagonal:
        rows = slice(start, stop)
        return _Bidiagonal(
            self.d[rows], self.e[start : stop - 1], self.left[rows], self.right[rows]
        )

    def mirrored(self) -> _Bidiagonal:
        return _Bidiagonal(self.d[::-1], self.e[::-1], self.right[::-1], self.left[::-1])

    def lower_to_upper(self) -> None:
        d, e = self.d, self.e
        for i in range(len(e)):
            cos, sin, d[i] = givens(d[i], e[i])
            e[i], d[i + 1] = sin * d[i + 1], cos * d[i + 1]
            turn(self.left, i, cos, sin)

    def lower_bounds(self) -> list[float]:
        """Estimates of the least singular value of each leading block."""
        bounds = [abs(self.d[0])]
        for d, e in zip(abs(self.d[1:]), abs(self.e)):
            bounds.append(bounds[-1] and d * (bounds[-1] / (bounds[-1] + e)))
        return bounds

    def solve_pair(self) -> None:
        (f, h), (g,) = self.d.tolist(), self.e.tolist()
        left_cos, left_sin, cos, sin = _pair_rotations(f, g, h)
        first = left_cos * (f * cos + g * sin) + left_sin * h * sin
        self.d[:], self.e[0] = (first, f * h / first), 0
        turn(self.left, 0, left_cos, left_sin)
        turn(self.right, 0, cos, sin)

    def step(self, size: int) -> None:
        """Drops one negligible entry, or else sweeps once from the top down."""
        d, e = self.d, self.e
        bounds = self.lower_bounds()
        for i, scale in [(-1, abs(d[-1])), *enumerate(bounds[:-1])]:
            if abs(e[i]) <= _TOLERANCE * scale:
                e[i] = 0
                return
        f, g, h = abs(d[-2]), e[-1], abs(d[-1])
        shift = 2 * f * h / (hypot(f + h, g) + hypot(f - h, g))
        is_graded = size * _TOLERANCE * min(bounds) <= EPSILON * max(abs(d).max(), abs(e).max())
        if is_graded or (shift / d[0]) ** 2 < EPSILON:
            self._sweep_unshifted()
        else:
            self._sweep(shift)

    def _sweep(self, shift: float) -> None:
        d, e = self.d, self.e
        f, g = (abs(d[0]) - shift) * (copysign(1, d[0]) + shift / d[0]), e[0]
        for i in range(len(e)):
            cos, sin, above = givens(f, g)
            if i > 0:
                e[i - 1] = above
            turn(self.right, i, cos, sin)
            f, e[i] = cos * d[i] + sin * e[i], cos * e[i] - sin * d[i]
            g, d[i + 1] = sin * d[i + 1], cos * d[i + 1]
            cos, sin, d[i] = givens(f, g)
            turn(self.left, i, cos, sin)
            f, d[i + 1] = cos * e[i] + sin * d[i + 1], cos * d[i + 1] - sin * e[i]
            if i + 1 < len(e):
                g, e[i + 1] = sin * e[i + 1], cos * e[i + 1]
        e[-1] = f

    def _sweep_unshifted(self) -> None:
        d, e = self.d, self.e
        cos, left_cos, left_sin = 1.0, 1.0, 0.0
        for i in range(len(e)):
            cos, sin, length = givens(d[i] * cos, e[i])
            if i > 0:
                e[i - 1] = left_sin * length
            left_cos, left_sin, d[i] = givens(left_cos * length, d[i + 1] * sin)
            turn(self.right, i, cos, sin)
            turn(self.left, i, left_cos, left_sin)
        d[-1], e[-1] = d[-1] * cos * left_cos, d[-1] * cos * left_sin

    def diagonalise(self) -> None:
        stop = size = len(self.d)
        negligible = max(_TOLERANCE * min(self.lower_bounds()) / size**0.5, 1e-300)
        swept, is_downward = range(0), True
        for _ in range(30 * size):
            if stop <= 1:
                return
            start = stop - 1
            while start > 0 and abs(self.e[start - 1]) > negligible:
                start -= 1
            block = self.block(start, stop)
            if stop - start == 2:
                block.solve_pair()
            if stop - start <= 2:
                stop = start
                continue
            if start >= swept.stop or stop <= swept.start:
                is_downward = abs(block.d[0]) >= abs(block.d[-1])
            swept = range(start, stop)
            (block if is_downward else block.mirrored()).step(size)
        raise LinAlgError("SVD did not converge")

    def sort(self) -> None:
        (self.right if len(self.d) > 1 else self.left)[np.signbit(self.d)] *= -1
        np.absolute(self.d, self.d)
        # LAPACK sorts three times, in routines that call each other.
        parts = self.d, self.left, self.right
        if len(self.d) <= LARGEST_BY_SWEEPS:
            select_in_order(np.argmin, *[part[::-1] for part in parts])
            select_in_order(np.argmin, *parts)
        select_in_order(np.argmax, *parts)


def _tall_svd(a: np.ndarray, full: bool, was_wide: bool) -> tuple[np.ndarray, ...]:
    """The left vectors as rows, the values, and the right vectors as rows."""
    rows, columns = a.shape
    left, right = Reflections(), Reflections()
    for k in range(columns):
        left.clear_below(a[k:, k:])
        if k + 1 < columns:
            right.clear_below(a[k:, k + 1 :].T)
    ut, vt = left.matrix(rows, None if full else columns).T, right.matrix(columns).T
    sides = (vt, ut[:columns]) if was_wide else (ut[:columns], vt)
    band = _Bidiagonal(a.diagonal().copy(), a.diagonal(1).copy(), *sides)
    if was_wide:
        band.lower_to_upper()
    band.diagonalise()
    band.sort()
    return ut, band.d, vt


def svd(a: np.ndarray, full: bool) -> tuple[np.ndarray, ...]:
    if not np.isfinite(a).all():
        raise LinAlgError("SVD did not converge")
    short, long = sorted(a.shape)
    is_wide = len(a) < long
    if short < long >= 11 * short // 6:
        # A long matrix is first made square.
        q, r = qr(a.T if is_wide else a, full)
        u, s, vt = svd(r[:short].T if is_wide else r[:short], False)
        q[:, :short] = q[:, :short] @ (vt.T if is_wide else u)
        return (u, s, q.T) if is_wide else (q, s, vt)
    first, s, second = _tall_svd(a.T if is_wide else a, full, is_wide)
    return (second.T, s, first) if is_wide else (first.T, s, second)
