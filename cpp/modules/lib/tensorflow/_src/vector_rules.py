"""How ops that move elements are rewritten to act on all rows at once: see `vectorize`.

A rule gets each input stacked if it varies from row to row. It gives None if it does not apply.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tracing
from _tensorflow import Operation, op

from tensorflow._src import array_ops, elementwise, fills

_MASKS = "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"

RULES: dict[str, Callable[..., Any]] = {}


def _rule(*op_types: str, varying: slice = slice(1)) -> Callable[..., Any]:
    """The inputs in `varying` are all stacked for the rule, and no other may vary."""

    def register(rewrite: Callable[..., Any]) -> None:
        def apply(rows: Any, node: Operation, inputs: list[Any], varies: list[bool]) -> Any:
            if sum(varies) != sum(varies[varying]):
                return None
            inputs = list(inputs)
            for i in range(len(inputs))[varying]:
                inputs[i] = inputs[i] if varies[i] else rows.tiled(inputs[i])
            return rewrite(rows.count_vector, node, *inputs)

        RULES.update(dict.fromkeys(op_types, apply))

    return register


def _shifted(axis: Any) -> Any:
    if isinstance(axis, int):
        return axis + (axis >= 0)
    return axis + elementwise.cast(axis >= 0, axis.dtype)


def _before(first: Any, vector: Any) -> Any:
    if not isinstance(first, list):
        first = elementwise.cast(first, vector.dtype)
    return array_ops.concat([first, vector], 0)


def _shifted_masks(node: Operation) -> dict[str, int]:
    return {name: node.get_attr(name) << 1 | (name in _MASKS[:2]) for name in _MASKS}


@_rule("AddN", "IdentityN", varying=slice(None))
def _unchanged(count: Any, node: Operation, *inputs: Any) -> Any:
    return _tracing.repeat(node, list(inputs))


@_rule("Pack", varying=slice(None))
def _pack(count: Any, node: Operation, *inputs: Any) -> Any:
    return op("Pack", None, list(inputs), axis=_shifted(node.get_attr("axis")))


@_rule("Unpack")
def _unpack(count: Any, node: Operation, value: Any) -> Any:
    return array_ops.unstack(value, node.get_attr("num"), _shifted(node.get_attr("axis")))


@_rule("ConcatV2", varying=slice(-1))
def _concat(count: Any, node: Operation, *inputs: Any) -> Any:
    return _tracing.repeat(node, [*inputs[:-1], _shifted(inputs[-1])])


@_rule("Split", varying=slice(1, 2))
def _split(count: Any, node: Operation, axis: Any, value: Any) -> Any:
    return _tracing.repeat(node, [_shifted(axis), value])


@_rule("SplitV", "ReverseV2", "Cumsum", "Cumprod")
def _with_axis_last(count: Any, node: Operation, *inputs: Any) -> Any:
    return _tracing.repeat(node, [*inputs[:-1], _shifted(inputs[-1])])


@_rule("Squeeze")
def _squeeze(count: Any, node: Operation, value: Any) -> Any:
    axes = node.get_attr("squeeze_dims")
    return array_ops.squeeze(value, [_shifted(axis) for axis in axes]) if axes else None


@_rule("Transpose")
def _transpose(count: Any, node: Operation, value: Any, order: Any) -> Any:
    return op("Transpose", None, value, _before([0], _shifted(order)))


@_rule("Tile")
def _tile(count: Any, node: Operation, value: Any, multiples: Any) -> Any:
    return array_ops.tile(value, _before([1], multiples))


@_rule("Pad")
def _pad(count: Any, node: Operation, value: Any, paddings: Any) -> Any:
    return array_ops.pad(value, _before([[0, 0]], paddings))


@_rule("Slice")
def _slice(count: Any, node: Operation, value: Any, begin: Any, size: Any) -> Any:
    return array_ops.take_slice(value, _before([0], begin), _before([-1], size))


@_rule("StridedSlice")
def _strided_slice(count: Any, node: Operation, value: Any, *bounds: Any) -> Any:
    bounds = tuple(map(_before, ([0], [0], [1]), bounds))
    return op("StridedSlice", None, value, *bounds, **_shifted_masks(node))


@_rule("StridedSliceGrad", varying=slice(4, 5))
def _strided_slice_gradient(count: Any, node: Operation, *inputs: Any) -> Any:
    bounds = map(_before, (count, [0], [0], [1]), inputs)
    return op("StridedSliceGrad", None, *bounds, inputs[4], **_shifted_masks(node))


@_rule("BroadcastTo")
def _broadcast(count: Any, node: Operation, value: Any, shape: Any) -> Any:
    before, after = node.inputs[0].shape.rank, node.outputs[0].shape.rank
    if before is None or after is None:
        return None
    for _ in range(after - before):
        value = array_ops.expand_dims(value, 1)
    return array_ops.broadcast_to(value, _before(count, shape))


@_rule("BiasAdd")
def _bias_add(count: Any, node: Operation, value: Any, bias: Any) -> Any:
    return value + bias if node.get_attr("data_format") == b"NHWC" else None


@_rule("BiasAddGrad")
def _bias_gradient(count: Any, node: Operation, value: Any) -> Any:
    if value.shape.rank is None or node.get_attr("data_format") != b"NHWC":
        return None
    return op("Sum", None, value, list(range(1, value.shape.rank - 1)))


@_rule("GatherV2")
def _gather(count: Any, node: Operation, params: Any, indices: Any, axis: Any) -> Any:
    if node.get_attr("batch_dims"):
        return None
    return _tracing.repeat(node, [params, indices, _shifted(axis)])


@_rule("UnsortedSegmentSum", varying=slice(2))
def _segment_sum(count: Any, node: Operation, data: Any, ids: Any, segments: Any) -> Any:
    """Each row gets a range of segments of its own."""
    segments, shape = elementwise.cast(segments, ids.dtype), array_ops.shape(ids, ids.dtype)
    offsets = segments * fills.arange(shape[0], dtype=ids.dtype)
    offsets = array_ops.reshape(offsets, _before(count, fills.ones_like_v1(shape)[1:]))
    ids = array_ops.where(ids >= 0, ids + offsets, ids)
    sums = op("UnsortedSegmentSum", None, data, ids, segments * shape[0])
    inner = array_ops.shape(sums, ids.dtype)[1:]
    return array_ops.reshape(sums, array_ops.concat([[shape[0], segments], inner], 0))
