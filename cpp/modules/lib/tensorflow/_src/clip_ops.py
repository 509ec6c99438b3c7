"""Clipping by value and by norm."""

from __future__ import annotations

from typing import Any

from _tensorflow import SlicesCore, constant, convert, op, scope

from tensorflow._src import array_ops, fills, graphs
from tensorflow._src.core import is_tensor
from tensorflow._src.elementwise import cast, maximum, minimum, sqrt
from tensorflow._src.reductions import reduce_sum


def _rows(t: Any, name: str) -> Any:
    """Slices are clipped as they stand, with their repeated rows apart."""
    return convert(t.values if isinstance(t, SlicesCore) else t, name=name)


def _like(t: Any, rows: Any) -> Any:
    return t._with_values(rows) if isinstance(t, SlicesCore) else rows


def clip_by_value(t: Any, clip_value_min: Any, clip_value_max: Any, name: Any = None) -> Any:
    with scope(name, "clip_by_value", t, clip_value_min, clip_value_max) as name:
        values = _rows(t, "t")
        clipped = maximum(minimum(values, clip_value_max), clip_value_min, name)
        values.shape.assert_is_compatible_with(clipped.shape)
        return _like(t, clipped)


def clip_by_norm(t: Any, clip_norm: Any, axes: Any = None, name: Any = None) -> Any:
    with scope(name, "clip_by_norm", t, clip_norm) as name:
        values = _rows(t, "t")
        limit = (
            cast(maximum(clip_norm, 0), values.dtype) if is_tensor(clip_norm) else max(clip_norm, 0)
        )
        squares = reduce_sum(values * values, axes, True)
        # The root of zero has no gradient, so it is never taken.
        nonzero = squares > 0
        safe_squares = array_ops.where_v1(nonzero, squares, fills.ones_like_v1(squares))
        norm = array_ops.where_v1(nonzero, sqrt(safe_squares), squares)
        scaled = values * limit
        return _like(t, array_ops.identity(scaled / maximum(norm, limit), name))


def _as_tensors(t_list: Any) -> list[Any]:
    if not isinstance(t_list, (list, tuple)):
        raise TypeError(f"`t_list` should be a sequence of tensors. Received {type(t_list)}.")
    return [None if t is None else _rows(t, f"t_{i}") for i, t in enumerate(t_list)]


def global_norm(t_list: Any, name: Any = None) -> Any:
    with scope(name, "global_norm", t_list):
        halves = []
        for tensor in _as_tensors(t_list):
            if tensor is not None:
                with graphs.colocate_with(tensor):
                    halves.append(op("L2Loss", None, tensor))
        half = reduce_sum(array_ops.stack(halves))
        return sqrt(half * constant(2.0, half.dtype), "global_norm")


def clip_by_global_norm(
    t_list: Any, clip_norm: Any, use_norm: Any = None, name: Any = None
) -> tuple[list[Any], Any]:
    norm = global_norm(t_list, name) if use_norm is None else use_norm
    with scope(name, "clip_by_global_norm", t_list, clip_norm) as name:
        scale = clip_norm * minimum(1.0 / norm, constant(1.0, norm.dtype) / clip_norm)
        scale += norm - norm  # An infinite norm makes every result NaN.
        clipped = _as_tensors(t_list)
        for i, tensor in enumerate(clipped):
            if tensor is not None:
                with graphs.colocate_with(tensor):
                    scaled = tensor * cast(scale, tensor.dtype)
                    clipped[i] = _like(t_list[i], array_ops.identity(scaled, f"{name}_{i}"))
    return clipped, norm
