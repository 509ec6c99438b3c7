"""`tf.tensordot` and `tf.einsum`: sums of products over chosen axes."""

from __future__ import annotations

import math
from typing import Any

from _tensorflow import convert, op, scope

from tensorflow._src import array_ops, indexing
from tensorflow._src.arguments import checked_axis, is_one
from tensorflow._src.linalg import matmul
from tensorflow._src.reductions import reduce_prod


def tensordot(a: Any, b: Any, axes: Any, name: Any = None) -> Any:
    with scope(name, "Tensordot", a, b) as name:
        a, b = convert(a, name="a"), convert(b, name="b")
        if a.shape.rank is None or b.shape.rank is None:
            raise NotImplementedError("graphloop's tf.tensordot needs operands of known rank")
        a_axes, b_axes = _summed_axes(a.shape.rank, axes)
        left, left_sizes, left_static = _as_matrix(a, a_axes, summed_first=False)
        right, right_sizes, right_static = _as_matrix(b, b_axes, summed_first=True)
        product = matmul(left, right)
        static = left_static + right_static
        if isinstance(left_sizes, list) and isinstance(right_sizes, list):
            return product if product.shape == static else array_ops.reshape(product, static, name)
        sizes = array_ops.concat([convert(left_sizes, "int32"), convert(right_sizes, "int32")], 0)
        result = array_ops.reshape(product, sizes, name)
        result.set_shape(static)
        return result


def _summed_axes(rank: int, axes: Any) -> tuple[list[int], list[int]]:
    if is_one(axes):
        if not 0 <= axes <= rank:
            raise ValueError(f"`axes` must lie between 0 and the rank of `a`. Received: {axes}")
        return list(range(rank - axes, rank)), list(range(axes))
    first, second = [[side] if is_one(side) else list(side) for side in axes]
    if len(first) != len(second):
        raise ValueError(f"Different numbers of axes of `a` and `b` to sum over: {axes}")
    return first, second


def _as_matrix(x: Any, axes: list[int], summed_first: bool) -> tuple[Any, Any, list[Any]]:
    """`x` as a matrix, and the sizes of its free axes: at run time, and as far as known."""
    dims = x.shape.as_list()
    summed = [checked_axis(axis, len(dims)) for axis in axes]
    free = [axis for axis in range(len(dims)) if axis not in summed]
    free_dims = [dims[axis] for axis in free]

    def ordered(of_free: Any, of_summed: Any) -> list[Any]:
        return [of_summed, of_free] if summed_first else [of_free, of_summed]

    if x.shape.is_fully_defined():
        order: Any = summed + free if summed_first else free + summed
        shape = ordered(math.prod(free_dims), math.prod(dims[axis] for axis in summed))
        x = x if order == sorted(order) else array_ops.transpose(x, order)
        return x if x.shape == shape else array_ops.reshape(x, shape), free_dims, free_dims

    summed_axes, free_axes = convert(summed, "int32", "axes"), convert(free, "int32", "free")
    sizes = array_ops.shape(x)
    free_sizes, summed_sizes = [indexing.gather(sizes, each) for each in (free_axes, summed_axes)]
    shape = ordered(reduce_prod(free_sizes), reduce_prod(summed_sizes))
    order = array_ops.concat(ordered(free_axes, summed_axes), 0)
    shape = array_ops.stack(shape)
    return array_ops.reshape(array_ops.transpose(x, order), shape), free_sizes, free_dims


def einsum(equation: str, *inputs: Any, name: Any = None) -> Any:
    if len(inputs) > 2:
        raise NotImplementedError("graphloop's tf.einsum takes one or two operands")
    operands, arrow, result = equation.replace(" ", "").partition("->")
    if not arrow:
        once = sorted(label for label in operands if label.isalpha() and operands.count(label) == 1)
        result = ("..." if "..." in operands else "") + "".join(once)
    with scope(name, "einsum", inputs):
        return op("Einsum", None, list(inputs), equation=f"{operands}->{result}")
