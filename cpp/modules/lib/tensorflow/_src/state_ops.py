"""`tf.assign` and the scatter updates, for either kind of variable."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import op


def assign(
    ref: Any, value: Any, validate_shape: Any = None, use_locking: Any = None, name: Any = None
) -> Any:
    if ref.dtype.is_ref:
        return op(
            "Assign", name, ref, value, validate_shape=validate_shape, use_locking=use_locking
        )
    return ref.assign(value, name=name)


def assign_add(ref: Any, value: Any, use_locking: Any = None, name: Any = None) -> Any:
    if ref.dtype.is_ref:
        return op("AssignAdd", name, ref, value, use_locking=use_locking)
    return ref.assign_add(value)


def assign_sub(ref: Any, value: Any, use_locking: Any = None, name: Any = None) -> Any:
    if ref.dtype.is_ref:
        return op("AssignSub", name, ref, value, use_locking=use_locking)
    return ref.assign_sub(value)


def _scatter(op_type: str) -> Callable[..., Any]:
    def scatter(
        ref: Any, indices: Any, updates: Any, use_locking: Any = None, name: Any = None
    ) -> Any:
        if ref.dtype.is_ref:
            return op(op_type, name, ref, indices, updates, use_locking=use_locking)
        if not hasattr(ref, "handle"):
            raise TypeError(f"'{op_type}' Op requires that input 'ref' be a mutable tensor")
        return ref._update("Resource" + op_type, name, [indices], updates)

    return scatter


scatter_update = _scatter("ScatterUpdate")
scatter_add = _scatter("ScatterAdd")
scatter_sub = _scatter("ScatterSub")
scatter_mul = _scatter("ScatterMul")
scatter_div = _scatter("ScatterDiv")
scatter_min = _scatter("ScatterMin")
scatter_max = _scatter("ScatterMax")
scatter_nd_update = _scatter("ScatterNdUpdate")
scatter_nd_add = _scatter("ScatterNdAdd")
scatter_nd_sub = _scatter("ScatterNdSub")
