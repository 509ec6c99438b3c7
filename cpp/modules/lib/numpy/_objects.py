"""Ufuncs one element at a time: for arrays of text or objects, and for masked reductions."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numpy._arguments import delivered, reduced_rows

_PREDICATES: dict[str, Any] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "logical_and": lambda x, y: bool(x and y),
    "logical_or": lambda x, y: bool(x or y),
    "logical_xor": lambda x, y: bool(x) != bool(y),
    "logical_not": operator.not_,
}
_OPERATORS: dict[str, Any] = {
    **_PREDICATES,
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "power": operator.pow,
    "negative": operator.neg,
    "absolute": abs,
    "square": lambda x: x * x,
    "maximum": max,
    "minimum": min,
}


def _function(name: str, *arrays: np.ndarray) -> Any:
    kinds = {array.dtype.kind for array in arrays}
    takes_text = name in _PREDICATES or (name == "add" and len(kinds) == 1)
    if name in _OPERATORS and ("O" in kinds or takes_text):
        return _OPERATORS[name]
    dtypes = ", ".join(repr(array.dtype) for array in arrays)
    raise TypeError(f"ufunc '{name}' not supported for the input types ({dtypes})")


def _object_array(items: list[Any], shape: Any) -> np.ndarray:
    array = np.empty(len(items), object)
    for index, item in enumerate(items):
        array[index] = item
    return array.reshape(shape)


def apply(name: str, inputs: tuple[Any, ...], out: Any) -> Any:
    arrays = np.broadcast_arrays(*inputs)
    function = _function(name, *arrays)
    items = [function(*row) for row in zip(*[array.reshape(-1).tolist() for array in arrays])]
    result = _object_array(items, arrays[0].shape)
    if name in _PREDICATES:
        result = result.astype(bool)
    elif all(array.dtype != object for array in arrays):
        result = np.array(result.tolist())
    return delivered(result[()], out)


def _fold(function: Any, items: list[Any]) -> Any:
    if not items:
        raise ValueError("zero-size array to a reduction operation which has no identity")
    total = items[0]
    for item in items[1:]:
        total = function(total, item)
    return total


def reduce(
    ufunc: Any,
    a: np.ndarray,
    axis: Any,
    dtype: Any,
    out: Any,
    keepdims: bool,
    initial: Any,
    where: Any,
) -> Any:
    neutral = ufunc.identity if initial is None else initial
    if where is not None and where is not True:
        if neutral is None:
            raise ValueError(f"to use a where mask with '{ufunc.__name__}', specify 'initial'")
        blank = np.asarray(neutral if ufunc.identity is None else ufunc.identity).astype(a.dtype)
        return ufunc.reduce(np.where(where, a, blank), axis, dtype, out, keepdims, initial)
    if ufunc.__name__ in _PREDICATES or (dtype is not None and np.dtype(dtype) != object):
        return ufunc.reduce(a.astype(dtype or bool), axis, dtype, out, keepdims, initial)
    a = a if dtype is None else a.astype(object)
    if a.dtype != object:
        raise TypeError(f"cannot reduce an array of {a.dtype!r} with '{ufunc.__name__}'")
    rows = reduced_rows(a, axis, keepdims)
    shape = rows.shape[:-1]
    rows = rows.reshape(np.prod(shape, dtype=int), rows.shape[-1]).tolist()
    start = [] if neutral is None or (initial is None and a.size) else [neutral]
    totals = [_fold(_function(ufunc.__name__, a), start + row) for row in rows]
    return delivered(_object_array(totals, shape)[()], out)


def accumulate(ufunc: Any, array: Any, axis: int = 0, dtype: Any = None, out: Any = None) -> Any:
    totals = np.array(array, dtype)
    rows = totals.swapaxes(axis, 0)
    for i in range(1, len(rows)):
        rows[i : i + 1] = ufunc(rows[i - 1 : i], rows[i : i + 1])
    return delivered(totals, out)
