"""Products, norms and the other ops on matrices."""

from __future__ import annotations

import math
from typing import Any

import _run
from _tensorflow import convert, op, scope

from tensorflow._src.arguments import renamed
from tensorflow._src.core import is_tensor
from tensorflow._src.elementwise import absolute, power, sqrt


def matmul(
    a: Any,
    b: Any,
    transpose_a: bool = False,
    transpose_b: bool = False,
    adjoint_a: bool = False,
    adjoint_b: bool = False,
    a_is_sparse: bool = False,
    b_is_sparse: bool = False,
    name: Any = None,
) -> Any:
    del a_is_sparse, b_is_sparse  # Hints that change no result.
    if (transpose_a and adjoint_a) or (transpose_b and adjoint_b):
        raise ValueError("Only one of `transpose` and `adjoint` can be True for an operand.")
    with scope(name, "MatMul", a, b) as name:
        a = convert(a, name="a")
        b = convert(b, name="b", hint=a.dtype)
        flip_a, flip_b = transpose_a or adjoint_a, transpose_b or adjoint_b
        if _may_be_batch(a) or _may_be_batch(b):
            a, b = _conjugate(a) if transpose_a else a, _conjugate(b) if transpose_b else b
            return op("BatchMatMulV2", name, a, b, adj_x=flip_a, adj_y=flip_b)
        return op("MatMul", name, a, b, transpose_a=flip_a, transpose_b=flip_b)


def _may_be_batch(x: Any) -> bool:
    rank = x.shape.rank
    return rank is None or rank > 2


def _conjugate(x: Any) -> Any:
    """Real numbers are their own conjugates, but TensorFlow spends a name, and a read, on it."""
    with scope(None, "Conj", x):
        return convert(x)


def matmul_operator(a: Any, b: Any) -> Any:
    if is_tensor(a):
        a = convert(a)
    else:
        b = convert(b)
    with scope(None, "matmul", a, b) as name:
        return matmul(a if is_tensor(a) else convert(a, b.dtype, "x"), b, name=name)


def matvec(
    a: Any, b: Any, transpose_a: bool = False, adjoint_a: bool = False, name: Any = None
) -> Any:
    with scope(name, "MatVec", a, b):
        product = matmul(a, op("ExpandDims", None, b, -1), transpose_a, adjoint_a=adjoint_a)
        return op("Squeeze", None, product, squeeze_dims=[-1])


def matrix_transpose(a: Any, name: Any = "matrix_transpose") -> Any:
    with scope(name, "matrix_transpose", a):
        a = convert(a, name="a")
        rank = a.shape.rank
        if rank is None or rank < 2:
            raise ValueError(f"`a` should be a (batch) matrix of known rank. Got shape {a.shape}")
        return op("Transpose", "transpose", a, [*range(rank - 2), rank - 1, rank - 2])


def eye(
    num_rows: Any,
    num_columns: Any = None,
    batch_shape: Any = None,
    dtype: Any = "float32",
    name: Any = None,
) -> Any:
    from tensorflow._src import array_ops, fills

    with scope(name, "eye", num_rows, num_columns, batch_shape):
        columns = num_rows if num_columns is None else num_columns
        batch = [] if batch_shape is None else batch_shape
        if is_tensor(num_rows) or is_tensor(columns):
            side, is_square = op("Minimum", None, num_rows, columns), num_columns is None
        else:
            side, is_square = min(num_rows, columns), num_rows == columns
        if is_tensor(batch) or is_tensor(side):
            shape = array_ops.concat((convert(batch, "int32", "shape"), [side]), 0)
        else:
            shape = [*batch, side]
        size = (-1, -1) if is_square else (num_rows, columns)
        return matrix_diag(fills.ones(shape, dtype), num_rows=size[0], num_cols=size[1])


def matrix_diag(
    diagonal: Any,
    name: Any = "diag",
    k: Any = 0,
    num_rows: Any = -1,
    num_cols: Any = -1,
    padding_value: Any = 0,
) -> Any:
    return op("MatrixDiagV3", name, diagonal, k, num_rows, num_cols, padding_value)


def matrix_diag_part(
    input: Any, name: Any = "diag_part", k: Any = 0, padding_value: Any = 0
) -> Any:
    return op("MatrixDiagPartV3", name, input, k, padding_value)


def diag(diagonal: Any, name: Any = None) -> Any:
    return op("Diag", name, diagonal)


def diag_part(input: Any, name: Any = None) -> Any:
    return op("DiagPart", name, input)


def band_part(input: Any, num_lower: Any, num_upper: Any, name: Any = None) -> Any:
    return op("MatrixBandPart", name, input, num_lower, num_upper)


def trace(x: Any, name: Any = None) -> Any:
    with scope(name, "Trace", x) as name:
        return op("Sum", name, matrix_diag_part(convert(x, name="x")), [-1])


def inverse(input: Any, adjoint: bool = False, name: Any = None) -> Any:
    return op("MatrixInverse", name, input, adjoint=adjoint)


def determinant(input: Any, name: Any = None) -> Any:
    return op("MatrixDeterminant", name, input)


def solve(matrix: Any, rhs: Any, adjoint: bool = False, name: Any = None) -> Any:
    return op("MatrixSolve", name, matrix, rhs, adjoint=adjoint)


def triangular_solve(
    matrix: Any, rhs: Any, lower: bool = True, adjoint: bool = False, name: Any = None
) -> Any:
    with scope(name, "triangular_solve", matrix, rhs):
        return op("MatrixTriangularSolve", None, matrix, rhs, lower=lower, adjoint=adjoint)


def cholesky_solve(chol: Any, rhs: Any, name: Any = None) -> Any:
    with scope(name, "cholesky_solve", chol, rhs):
        halfway = op("MatrixTriangularSolve", None, chol, rhs)
        return op("MatrixTriangularSolve", None, chol, halfway, adjoint=True)


def normalize(
    tensor: Any, ord: Any = "euclidean", axis: Any = None, name: Any = None
) -> tuple[Any, Any]:
    with scope(name, "normalize", tensor):
        tensor = convert(tensor)
        length = norm(tensor, ord, axis, keepdims=True)
        return tensor / length, length


def cholesky(input: Any, name: Any = None) -> Any:
    return op("Cholesky", name, input)


def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: Any = None,
    name: Any = None,
    keep_dims: Any = None,
) -> Any:
    axes = [axis] if isinstance(axis, int) else axis
    with scope(name, "norm", tensor):
        result = _norm(convert(tensor), ord, axes)
        if renamed("keepdims", keepdims, "keep_dims", keep_dims):
            return result
        return op("Squeeze", None, result, squeeze_dims=axes)


def _norm(x: Any, order: Any, axes: Any) -> Any:
    from tensorflow._src.reductions import reduce_max, reduce_sum

    of_matrices = axes is not None and len(axes) == 2
    if order in ("euclidean", "fro") or (order == 2 and not of_matrices):
        return sqrt(reduce_sum(x * _conjugate(x), axes, True))
    if isinstance(order, str) or order <= 0 or (of_matrices and order not in (1, math.inf)):
        raise _run.unsupported(
            ValueError(f"graphloop does not support ord={order!r} in tf.norm with axis={axes}")
        )
    x = absolute(x)
    first = None if axes is None else axes[0]
    if order == 1:
        x = reduce_sum(x, first, True)
        return reduce_max(x, axes[1], True) if of_matrices else x
    if order == math.inf:
        return reduce_max(reduce_sum(x, axes[1], True) if of_matrices else x, first, True)
    return power(reduce_sum(power(x, order), axes, True), 1.0 / order)
