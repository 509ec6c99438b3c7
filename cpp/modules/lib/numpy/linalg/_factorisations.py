"""Factorisations of one float64 matrix, which they may overwrite. Each returns a tuple of arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

_MOST_SWEEPS = 60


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


def qr(a: np.ndarray, columns: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """By Householder reflections, with LAPACK's signs. Q has that many columns, or is square."""
    mirrors = []
    for k in range(min(a.shape)):
        if a[k + 1 :, k].any():
            normal = a[k:, k].copy()
            normal[0] += np.copysign(np.linalg.norm(normal), normal[0])
            scaled = normal[:, None] * (2 / (normal @ normal))
            a[k:] -= scaled * (normal @ a[k:])
            mirrors.append((k, normal, scaled))
    q = np.eye(len(a), columns)
    for k, normal, scaled in reversed(mirrors):
        q[k:] -= scaled * (normal @ q[k:])
    return q, np.triu(a)


def _pairings(count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """A round-robin of all pairs, so that the rotations of one round can be made at once."""
    seats = list(range(count + count % 2))
    for _ in range(len(seats) - 1):
        pairs = [pair for pair in zip(seats[: len(seats) // 2], seats[::-1]) if count not in pair]
        yield np.array([p for p, _ in pairs], int), np.array([q for _, q in pairs], int)
        seats.insert(1, seats.pop())


def _rotate(a: np.ndarray, p: np.ndarray, q: np.ndarray, angle: np.ndarray) -> None:
    cos, sin = np.cos(angle), np.sin(angle)
    a[:, p], a[:, q] = cos * a[:, p] - sin * a[:, q], sin * a[:, p] + cos * a[:, q]


def _jacobi(a: np.ndarray, symmetric: bool) -> np.ndarray:
    """Rotates until `a` is diagonal if symmetric, or else has orthogonal columns. Gives the whole
    rotation."""
    rotation = np.eye(a.shape[1])
    size = np.linalg.norm(a)
    noise = 1e-17 * size if symmetric else (1e-17 * size) ** 2
    for _ in range(_MOST_SWEEPS):
        is_settled = True
        for p, q in _pairings(a.shape[1]):
            if symmetric:
                first, second, coupling = a[p, p], a[q, q], a[p, q]
            else:
                first, second, coupling = (
                    (a[:, i] * a[:, j]).sum(0) for i, j in ((p, p), (q, q), (p, q))
                )
            is_coupled = ~(abs(coupling) <= 1e-15 * np.sqrt(abs(first * second)) + noise)
            if is_coupled.any():
                is_settled = False
                angle = np.where(is_coupled, np.arctan(2 * coupling / (second - first)) / 2, 0)
                for target in (rotation, a, a.T) if symmetric else (rotation, a):
                    _rotate(target, p, q, angle)
                if symmetric:
                    a[p, q] = a[q, p] = 0
        if is_settled:
            return rotation
    raise LinAlgError("The decomposition did not converge")


def _leading_signs(vectors: np.ndarray) -> np.ndarray:
    """The signs that make each column start with a negative entry, as LAPACK's first does."""
    return np.where(vectors[0] > 0, -1.0, 1.0)


def symmetric_eigen(a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    vectors = _jacobi(a, symmetric=True)
    order = a.diagonal().argsort()
    return a.diagonal()[order], vectors[:, order]


def svd(a: np.ndarray, full: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, columns = a.shape
    if rows < columns:
        v, s, ut = svd(a.T.copy(), full)
        return ut.T, s, v.T
    v = _jacobi(a, symmetric=False)
    s = np.linalg.norm(a, axis=0)
    order = (-s).argsort()
    signs = _leading_signs(v[:, order])
    # QR scales the orthogonal columns to length one, and completes a basis where they are zero.
    u, r = qr(a[:, order] * signs, None if full else columns)
    u[:, :columns] *= np.where(r.diagonal() < 0, -1, 1)
    return u, s[order], (v[:, order] * signs).T
