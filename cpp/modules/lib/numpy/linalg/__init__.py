"""Linear algebra. It computes in float64, and gives float32 for float32."""

from __future__ import annotations

from typing import Any

import _run

import numpy as np
from numpy._arguments import check_choice
from numpy.linalg import _factorisations
from numpy.linalg._factorisations import LinAlgError

__all__ = (
    "LinAlgError cholesky cond det eigh eigvalsh inv lstsq matrix_power matrix_rank "
    "multi_dot norm pinv qr slogdet solve svd"
).split()


def __getattr__(name: str) -> Any:
    raise np._absent(__name__, name)


def __dir__() -> list[str]:
    return __all__


def _precision(*arrays: Any) -> Any:
    return np.float32 if all(np.asarray(a).dtype == np.float32 for a in arrays) else np.float64


def _each(function: Any, a: Any, square: bool = True) -> Any:
    """Maps a function from a matrix to a tuple of arrays over a stack of matrices."""
    stack = np.array(a, np.float64)
    if stack.ndim < 2:
        raise LinAlgError(
            f"{stack.ndim}-dimensional array given. Array must be at least two-dimensional"
        )
    if square and stack.shape[-1] != stack.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    batch, sides = stack.shape[:-2], stack.shape[-2:]
    count = np.prod(batch, dtype=int)
    # An empty stack takes the shapes of its results from an identity matrix.
    matrices = stack.reshape((count, *sides)) if count else [np.eye(*sides)]
    columns = [np.array(each, _precision(a))[:count] for each in zip(*map(function, matrices))]
    return tuple(column.reshape(batch + column.shape[1:])[()] for column in columns)


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    x = np.asarray(x)
    x = x if x.dtype.kind == "f" else x.astype(float)
    axes = tuple(range(x.ndim)) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    if ord is None or (ord, len(axes)) in ((2, 1), ("fro", 2)):
        return np.sqrt((x * x).sum(axes, keepdims=keepdims))
    if len(axes) not in (1, 2):
        raise ValueError("Improper number of dimensions to norm.")
    result = _vector_norm(abs(x), ord, axes[0]) if len(axes) == 1 else _matrix_norm(x, ord, axes)
    return np.expand_dims(result, axes) if keepdims else result


def _vector_norm(sizes: np.ndarray, ord: Any, axis: int) -> Any:
    if isinstance(ord, str):
        raise ValueError(f"Invalid norm order '{ord}' for vectors")
    if abs(ord) == np.inf:
        return sizes.max(axis) if ord > 0 else sizes.min(axis)
    return (sizes != 0).sum(axis, sizes.dtype) if ord == 0 else (sizes**ord).sum(axis) ** (1 / ord)


def _matrix_norm(x: np.ndarray, ord: Any, axes: tuple[int, ...]) -> Any:
    check_choice("ord", ord, 1, -1, 2, -2, np.inf, -np.inf, "fro", "nuc")
    x = np.moveaxis(x, axes, (-2, -1))
    if ord == "nuc":
        return svd(x, compute_uv=False).sum(-1)
    sizes = svd(x, compute_uv=False) if abs(ord) == 2 else abs(x).sum(-2 if abs(ord) == 1 else -1)
    return sizes.max(-1) if ord > 0 else sizes.min(-1)


def solve(a: Any, b: Any) -> np.ndarray:
    a, b = np.asarray(a), np.asarray(b)
    if b.ndim == 1:
        return solve(a, b[:, None])[..., 0]
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError("Last 2 dimensions of the array must be square")
    if b.shape[-2] != a.shape[-1]:
        raise ValueError(f"solve: size {b.shape[-2]} is different from {a.shape[-1]}")
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    systems = np.concatenate([np.broadcast_to(x, batch + x.shape[-2:]) for x in (a, b)], -1)
    return _each(_factorisations.solve, systems, square=False)[0].astype(_precision(a, b))


def inv(a: Any) -> np.ndarray:
    return _each(lambda matrix: (solve(matrix, np.eye(len(matrix))),), a)[0]


def slogdet(a: Any) -> tuple[Any, Any]:
    return _each(_factorisations.log_determinant, a)


def det(a: Any) -> Any:
    sign, logarithm = slogdet(np.asarray(a, float))
    return (sign * np.exp(logarithm)).astype(_precision(a))


def cholesky(a: Any) -> np.ndarray:
    return _each(_factorisations.cholesky, a)[0]


def qr(a: Any, mode: str = "reduced") -> Any:
    check_choice("mode", mode, "reduced", "complete", "r")
    q, r = _each(lambda matrix: _factorisations.qr(matrix, mode == "complete"), a, square=False)
    return r if mode == "r" else (q, r)


def _eigenpairs(a: Any, triangle: str) -> tuple[np.ndarray, ...]:
    from numpy.linalg._eigen import symmetric_eigen

    check_choice("UPLO", triangle.upper(), "L", "U")
    is_upper = triangle.upper() == "U"
    lower = np.triu(a).swapaxes(-1, -2) if is_upper else np.tril(a)
    whole = lower + np.tril(lower, -1).swapaxes(-1, -2)
    return _each(lambda matrix: symmetric_eigen(matrix, is_upper), whole)


def _singular_triples(a: Any, full: bool = False) -> tuple[np.ndarray, ...]:
    from numpy.linalg import _svd

    return _each(lambda matrix: _svd.svd(matrix, full), a, False)


def _has_numpys_vectors(a: Any, values: np.ndarray, ignores_null: bool = False) -> bool:
    """Those of equal values are a matter of rounding, and so are the signs of a null space's."""
    from numpy.linalg._svd import LARGEST_BY_SWEEPS

    if np.count_nonzero(a) == np.count_nonzero(np.diagonal(a, 0, -2, -1)):
        return True
    noise = 1e-10 * abs(values).max(-1, keepdims=True)
    is_open = abs(np.diff(values)) <= noise
    if ignores_null:
        is_open &= abs(values[..., 1:]) > noise
    else:
        is_open |= (abs(values) <= noise).any(-1, keepdims=True)
    return values.shape[-1] <= LARGEST_BY_SWEEPS and not is_open.any()


def _note_open_vectors(function: str, a: Any, values: np.ndarray) -> None:
    if not _has_numpys_vectors(a, values):
        _run.note(
            f"np.linalg.{function} was given a matrix that is singular, has equal values or "
            "exceeds 25 by 25. Its vectors are correct, but may differ from NumPy's in sign or "
            "basis."
        )


def eigh(a: Any, UPLO: str = "L") -> tuple[np.ndarray, np.ndarray]:
    values, vectors = _eigenpairs(a, UPLO)
    _note_open_vectors("eigh", a, values)
    return values, vectors


def eigvalsh(a: Any, UPLO: str = "L") -> np.ndarray:
    return _eigenpairs(a, UPLO)[0]


def svd(a: Any, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    u, s, vt = _singular_triples(a, full_matrices and compute_uv)
    if not compute_uv:
        return s
    _note_open_vectors("svd", a, s)
    return u, s, vt


def pinv(a: Any, rcond: float = 1e-15) -> np.ndarray:
    u, s, vt = _singular_triples(a)
    inverted = np.where(s > rcond * s.max(-1, keepdims=True), 1 / s, 0)
    return vt.swapaxes(-1, -2) @ (inverted[..., None] * u.swapaxes(-1, -2))


def lstsq(a: Any, b: Any, rcond: float | None = None) -> tuple[Any, Any, Any, Any]:
    dtype = _precision(a, b)
    a, b = np.asarray(a, float), np.asarray(b, float)
    if a.ndim != 2 or len(a) != len(b):
        raise LinAlgError("Incompatible dimensions")
    u, s, vt = _singular_triples(a)
    epsilon = np.finfo(float).eps
    kept = s > s[0] * (epsilon * max(a.shape) if rcond is None else epsilon if rcond < 0 else rcond)
    x = (vt[kept].T / s[kept]) @ (u[:, kept].T @ b)
    rank = kept.sum(dtype=np.int32)
    residuals = np.ravel(((a @ x - b) ** 2).sum(0) if rank == a.shape[1] < len(a) else [])
    return x.astype(dtype), residuals.astype(dtype), rank, s.astype(dtype)


def matrix_rank(A: Any, tol: float | None = None) -> Any:
    if np.ndim(A) < 2:
        return int(np.any(A))
    s = svd(A, compute_uv=False)
    if tol is None:
        tol = s.max(-1, keepdims=True) * max(np.shape(A)[-2:]) * np.finfo(s.dtype).eps
    return (s > tol).sum(-1)


def cond(x: Any, p: Any = None) -> Any:
    if p is None or p == 2:
        s = svd(x, compute_uv=False)
        return s[..., 0] / s[..., -1]
    return norm(x, p, (-2, -1)) * norm(inv(x), p, (-2, -1))


def matrix_power(a: Any, n: int) -> np.ndarray:
    a = np.asarray(a) if n >= 0 else inv(a)
    power = np.zeros_like(a) + np.eye(a.shape[-1], dtype=a.dtype)
    for bit in bin(abs(n))[2:]:
        power = power @ power @ a if bit == "1" else power @ power
    return power


def multi_dot(arrays: Any) -> Any:
    product = arrays[0]
    for array in arrays[1:]:
        product = np.dot(product, array)
    return product
