"""`tf.sort` and `tf.argsort`, which TensorFlow makes of `top_k`."""

from __future__ import annotations

from typing import Any

from _tensorflow import constant, constant_value, convert, op, scope

from tensorflow._src import array_ops
from tensorflow._src.results import TopKV2


def top_k(
    input: Any, k: Any = 1, sorted: bool = True, index_type: Any = "int32", name: Any = None
) -> TopKV2:
    return TopKV2(*op("TopKV2", name, input, k, sorted=sorted, index_type=index_type))


def sort(values: Any, axis: Any = -1, direction: str = "ASCENDING", name: Any = None) -> Any:
    with scope(name, "sort"):
        return _sorted(values, axis, direction, "values")


def argsort(
    values: Any,
    axis: Any = -1,
    direction: str = "ASCENDING",
    stable: bool = False,
    name: Any = None,
) -> Any:
    del stable  # It always is.
    with scope(name, "argsort"):
        return _sorted(values, axis, direction, "indices")


def _sorted(values: Any, axis: Any, direction: str, part: str) -> Any:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"`direction` should be ASCENDING or DESCENDING. Received: {direction}")
    axis = int(constant_value(convert(axis, name="axis")))
    values = convert(values, name="values")
    if direction == "DESCENDING":
        return _descending(values, axis, part)
    result = _descending(_mirrored(values), axis, part)
    return _mirrored(result) if part == "values" else result


def _mirrored(x: Any) -> Any:
    """Reverses the order of numbers, without overflow."""
    if x.dtype.is_unsigned:
        return x.dtype.max - x
    return -x - 1 if x.dtype.is_integer else -x


def _descending(values: Any, axis: int, part: str) -> Any:
    count = array_ops.shape(values)[axis]
    array_ops.rank(values)  # Unused, but one of the nodes that TensorFlow makes.
    if axis == -1 or axis + 1 == values.shape.rank:
        return getattr(top_k(values, count), part)
    order = list(range(len(values.shape)))
    order[axis], order[-1] = order[-1], order[axis]
    exchange = constant(order, "int64", name="transposition")
    ranked = top_k(array_ops.transpose(values, exchange), count)
    return array_ops.transpose(getattr(ranked, part), exchange)
