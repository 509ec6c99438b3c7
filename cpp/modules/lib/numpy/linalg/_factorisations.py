"""Factorisations of one float64 matrix, which they may overwrite. Each returns a tuple."""

from __future__ import annotations

from typing import Any

import numpy as np


class LinAlgError(ValueError):
    pass


def _eliminate(a: np.ndarray) -> int:
    """Makes the leading square upper triangular, by partial pivoting. Gives the swaps' sign."""
    sign = 1
    for k in range(len(a)):
        pivot = k + int(abs(a[k:, k]).argmax())
        if pivot != k:
            a[[k, pivot]] = a[[pivot, k]]
            sign = -sign
        if a[k, k] != 0:
            a[k + 1 :, k:] -= (a[k + 1 :, k] * (1 / a[k, k]))[:, None] * a[k, k:]
    return sign


def solve(system: np.ndarray) -> tuple[np.ndarray]:
    """The matrix has the right-hand sides beside it."""
    _eliminate(system)
    x = system[:, len(system) :]
    for k in reversed(range(len(system))):
        if system[k, k] == 0:
            raise LinAlgError("Singular matrix")
        x[k] *= 1 / system[k, k]
        x[:k] -= system[:k, k, None] * x[k]
    return (x,)


def log_determinant(a: np.ndarray) -> tuple[Any, Any]:
    sign = _eliminate(a)
    return sign * np.sign(a.diagonal()).prod() + 0, np.log(abs(a.diagonal())).sum()


def cholesky(a: np.ndarray) -> tuple[np.ndarray]:
    for k in range(len(a)):
        a[k:, k] -= a[k:, :k] @ a[k, :k]
        if not a[k, k] > 0:
            raise LinAlgError("Matrix is not positive definite")
        a[k:, k] /= np.sqrt(a[k, k])
    return (np.tril(a),)


class Reflections:
    """A product of Householder reflections, with LAPACK's signs."""

    def __init__(self) -> None:
        self._mirrors: list[tuple[np.ndarray, np.ndarray]] = []

    def clear_below(self, corner: np.ndarray, square: np.ndarray | None = None) -> None:
        """Reflects the last rows of a matrix so that their first column is zero below its top.
        `square` is reflected on both sides."""
        if not corner[1:, 0].any():
            return
        normal = corner[:, 0] / abs(corner[:, 0]).max()
        normal[0] += np.copysign(np.linalg.norm(normal), normal[0])
        scaled = normal[:, None] * (2 / (normal @ normal))
        corner -= scaled * (normal @ corner)
        if square is not None:
            square -= scaled * (normal @ square)
            square -= (square @ scaled) * normal
        self._mirrors.append((normal, scaled))

    def matrix(self, rows: int, columns: int | None = None) -> np.ndarray:
        product = np.eye(rows, columns)
        for normal, scaled in reversed(self._mirrors):
            product[-len(normal) :] -= scaled * (normal @ product[-len(normal) :])
        return product


def qr(a: np.ndarray, full: bool) -> tuple[np.ndarray, np.ndarray]:
    reflections = Reflections()
    for k in range(min(a.shape)):
        reflections.clear_below(a[k:, k:])
    rank = len(a) if full else min(a.shape)
    return reflections.matrix(len(a), rank), np.triu(a[:rank])
