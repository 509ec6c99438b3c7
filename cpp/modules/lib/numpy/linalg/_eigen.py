"""The eigenvalues and vectors of a symmetric matrix, by tridiagonal reduction and QL sweeps.

Eigenvectors are only defined up to sign. The steps are taken in LAPACK's order, to reach its signs.
"""

from __future__ import annotations

from math import copysign, hypot, sqrt

import numpy as np
from numpy.linalg._factorisations import LinAlgError, Reflections
from numpy.linalg._svd import EPSILON, givens, select_in_order, turn


def _tridiagonal(a: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The diagonal, the entries beside it, and the basis in which they hold, as rows."""
    reflections = Reflections()
    for k in range(len(a) - 2):
        reflections.clear_below(a[k + 1 :, k : k + 1], a[k + 1 :, k + 1 :])
    return a.diagonal().copy(), a.diagonal(-1).copy(), reflections.matrix(len(a)).T


def _solve_pair(d: np.ndarray, e: np.ndarray, rows: np.ndarray) -> None:
    """The eigenvalue of greater magnitude comes first."""
    (a, c), (b,) = d.tolist(), e.tolist()
    spread = hypot(a - c, 2 * b)
    lean = a - c + (spread if a >= c else -spread)
    cos, sin = -2 * b, lean
    length = copysign(hypot(cos, sin), sin if abs(sin) > abs(cos) else cos)
    cos, sin = cos / length, sin / length
    if (a + c >= 0) == (a >= c):
        cos, sin = -sin, cos
    first = (a + c + (spread if a + c >= 0 else -spread)) / 2
    d[:], e[0] = (first, a / first * c - b / first * b), 0
    turn(rows, 0, cos, sin)


def _sweep(d: np.ndarray, e: np.ndarray, rows: np.ndarray) -> None:
    """From the bottom up, with Wilkinson's shift, so that the first entry of `e` vanishes."""
    ratio = (d[1] - d[0]) / (2 * e[0])
    g = d[-1] - d[0] + e[0] / (ratio + copysign(hypot(ratio, 1), ratio))
    cos, sin, moved = 1.0, 1.0, 0.0
    for i in reversed(range(len(e))):
        beside = cos * e[i]
        cos, sin, length = givens(g, sin * e[i])
        if i + 1 < len(e):
            e[i + 1] = length
        g = d[i + 1] - moved
        change = (d[i] - g) * sin + 2 * cos * beside
        moved = sin * change
        d[i + 1], g = g + moved, cos * change - beside
        turn(rows, i, cos, -sin)
    d[0], e[0] = d[0] - moved, g


def _block_end(d: np.ndarray, e: np.ndarray, start: int) -> int:
    for i in range(start, len(e)):
        if abs(e[i]) <= EPSILON * sqrt(abs(d[i])) * sqrt(abs(d[i + 1])) + 1e-154:
            return i + 1
    return len(d)


def _diagonalise(d: np.ndarray, e: np.ndarray, rows: np.ndarray) -> None:
    """Works from the end that has the smaller entry."""
    way = -1 if abs(d[-1]) < abs(d[0]) else 1
    d, e, rows = d[::way], e[::way], rows[::way]
    start = 0
    for _ in range(31 * len(d)):
        if start == len(d):
            return
        stop = _block_end(d, e, start)
        block = d[start:stop], e[start : stop - 1], rows[start:stop]
        if stop - start > 2:
            _sweep(*block)
            continue
        if stop - start == 2:
            _solve_pair(*[part[::way] for part in block])
        start = stop
    raise LinAlgError("Eigenvalues did not converge")


def symmetric_eigen(a: np.ndarray, is_upper: bool) -> tuple[np.ndarray, np.ndarray]:
    """LAPACK reduces an upper triangle from its last column."""
    if not np.isfinite(a).all():
        raise LinAlgError("Eigenvalues did not converge")
    scale = 2.0 ** np.floor(np.log2(abs(a).max(initial=0) or 1))
    way = -1 if is_upper else 1
    d, e, rows = _tridiagonal(a[::way, ::way] / scale)
    d, e, rows = d[::way], e[::way], rows[::way, ::way]
    start = 0
    while start < len(d):
        stop = _block_end(d, e, start)
        _diagonalise(d[start:stop], e[start : stop - 1], rows[start:stop])
        start = stop
    select_in_order(np.argmin, d, rows)
    return d * scale, rows.T.copy()
