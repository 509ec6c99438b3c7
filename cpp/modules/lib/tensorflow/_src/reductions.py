"""Ops that combine many elements or many tensors: reductions, running sums and `add_n`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import constant, convert, op, scope

from tensorflow._src import array_ops, elementwise, fills
from tensorflow._src.arguments import renamed
from tensorflow._src.core import is_tensor


def _all_axes(x: Any) -> Any:
    """TensorFlow takes a static rank from tensors alone, and only when it is not zero."""
    rank = x.shape.rank if is_tensor(x) else None
    if rank:
        return constant(list(range(rank)))
    return fills.arange(0, array_ops.rank(x))


def _reduce(op_type: str, x: Any, axis: Any, keepdims: bool, name: Any) -> Any:
    result = op(op_type, name, x, _all_axes(x) if axis is None else axis, keep_dims=keepdims)
    if axis is None and not keepdims and result.shape.rank is None:
        result.set_shape(())
    return result


def _log_sum_exp(_: str, x: Any, axis: Any, keepdims: bool, name: Any) -> Any:
    with scope(name, "ReduceLogSumExp", x) as name:
        peak = reduce_max(x, axis, True)
        peak = array_ops.stop_gradient(op("SelectV2", None, elementwise.is_finite(peak), peak, 0))
        scaled = elementwise.exp(elementwise.subtract(x, peak))
        result = elementwise.log(reduce_sum(scaled, axis, keepdims))
        if not keepdims:
            peak = array_ops.reshape(peak, op("Shape", None, result))
        return elementwise.add(result, peak, name)


def _reduction(op_type: str, build: Callable[..., Any] = _reduce) -> Callable[..., Any]:
    def reduce(
        input_tensor: Any,
        axis: Any = None,
        keepdims: Any = None,
        name: Any = None,
        reduction_indices: Any = None,
        keep_dims: Any = None,
    ) -> Any:
        axis = renamed("axis", axis, "reduction_indices", reduction_indices)
        keepdims = renamed("keepdims", keepdims, "keep_dims", keep_dims)
        return build(op_type, input_tensor, axis, bool(keepdims), name)

    return reduce


reduce_sum = _reduction("Sum")
reduce_mean = _reduction("Mean")
reduce_prod = _reduction("Prod")
reduce_max = _reduction("Max")
reduce_min = _reduction("Min")
reduce_all = _reduction("All")
reduce_any = _reduction("Any")
reduce_logsumexp = _reduction("LogSumExp", _log_sum_exp)


def reduce_variance(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: Any = None
) -> Any:
    with scope(name, "reduce_variance"):
        x = convert(input_tensor)
        mean = reduce_mean(x, axis, True)
        if mean.dtype.is_integer:
            raise TypeError(f"Input must be real. Received integer type {mean.dtype}.")
        return reduce_mean(elementwise.square(x - mean), axis, keepdims)


def reduce_std(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: Any = None
) -> Any:
    with scope(name, "reduce_std"):
        return elementwise.sqrt(reduce_variance(convert(input_tensor), axis, keepdims))


def count_nonzero(
    input: Any,
    axis: Any = None,
    keepdims: Any = None,
    dtype: Any = "int64",
    name: Any = None,
) -> Any:
    with scope(name, "count_nonzero", input):
        x = convert(input, name="input")
        if not x.dtype.is_bool:
            x = elementwise.not_equal(x, fills.zeros([], x.dtype))
        return elementwise.cast(reduce_sum(elementwise.cast(x, "int64"), axis, keepdims), dtype)


def count_nonzero_v1(
    input_tensor: Any = None,
    axis: Any = None,
    keepdims: Any = None,
    dtype: Any = "int64",
    name: Any = None,
    reduction_indices: Any = None,
    keep_dims: Any = None,
    input: Any = None,
) -> Any:
    input = renamed("input", input, "input_tensor", input_tensor)
    axis = renamed("axis", axis, "reduction_indices", reduction_indices)
    return count_nonzero(
        input, axis, renamed("keepdims", keepdims, "keep_dims", keep_dims), dtype, name
    )


def _arg_reduction(op_type: str) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The 1.x and the 2.x function, which order their arguments differently."""

    def v2(input: Any, axis: Any = None, output_type: Any = "int64", name: Any = None) -> Any:
        return op(op_type, name, input, 0 if axis is None else axis, output_type=output_type)

    def v1(
        input: Any,
        axis: Any = None,
        name: Any = None,
        dimension: Any = None,
        output_type: Any = "int64",
    ) -> Any:
        return v2(input, renamed("axis", axis, "dimension", dimension), output_type, name)

    return v1, v2


argmax_v1, argmax = _arg_reduction("ArgMax")
argmin_v1, argmin = _arg_reduction("ArgMin")


def arg_max(input: Any, dimension: Any, output_type: Any = "int64", name: Any = None) -> Any:
    return argmax(input, dimension, output_type, name)


def arg_min(input: Any, dimension: Any, output_type: Any = "int64", name: Any = None) -> Any:
    return argmin(input, dimension, output_type, name)


def cumsum(
    x: Any,
    axis: Any = 0,
    exclusive: bool = False,
    reverse: bool = False,
    name: Any = None,
) -> Any:
    return op("Cumsum", name, x, axis, exclusive=exclusive, reverse=reverse)


def cumprod(
    x: Any,
    axis: Any = 0,
    exclusive: bool = False,
    reverse: bool = False,
    name: Any = None,
) -> Any:
    return op("Cumprod", name, x, axis, exclusive=exclusive, reverse=reverse)


def _term(term: Any) -> Any:
    """A regularizer's penalty is made anew for each sum."""
    return term._afresh() if hasattr(term, "_afresh") else convert(term)


def _terms(inputs: Any) -> list[Any]:
    terms = [] if is_tensor(inputs) else [_term(term) for term in inputs]
    if not terms:
        raise ValueError("`inputs` must be an iterable of at least one Tensor.")
    return terms


def add_n(inputs: Any, name: Any = None) -> Any:
    terms = _terms(inputs)
    if len(terms) == 1:
        return array_ops.identity(terms[0], name) if name else terms[0]
    return op("AddN", name, terms)


def accumulate_n(inputs: Any, shape: Any = None, tensor_dtype: Any = None, name: Any = None) -> Any:
    """The 2.x function, which is `add_n` under another name."""
    terms = _terms(inputs)
    _check_terms(terms, shape, tensor_dtype)
    return add_n(terms, name)


def accumulate_n_v1(
    inputs: Any, shape: Any = None, tensor_dtype: Any = None, name: Any = None
) -> Any:
    """The 1.x function, which adds each term as it arrives."""
    terms = _terms(inputs)
    shape = _check_terms(terms, shape, tensor_dtype)
    if len(terms) == 1:
        return add_n(terms, name)
    return op("AccumulateNV2", name, terms, shape=shape)


def _check_terms(terms: list[Any], shape: Any, dtype: Any) -> Any:
    """Returns the shape that all the terms share."""
    if dtype is not None and terms[0].dtype.base_dtype != dtype:
        raise TypeError(f"`tensor_dtype` is {dtype}, but the inputs are of type {terms[0].dtype}.")
    for term in terms:
        shape = term.shape.merge_with(shape)
    return shape
