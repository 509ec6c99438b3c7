"""What the dense functions do when they are given a ragged tensor."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from _tensorflow import convert, error_class, executing_eagerly, op

from tensorflow._src import array_ops, dispatch, elementwise, fills, indexing, nest, reductions
from tensorflow._src.arguments import checked_axis
from tensorflow._src.core import is_tensor
from tensorflow._src.ragged import partitions, shaping
from tensorflow._src.ragged.conversion import with_ragged_rank
from tensorflow._src.ragged.tensors import RaggedTensor, as_tensor
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec

NODES_DIFFER = True

_REDUCTIONS = {"sum": "Sum", "prod": "Prod", "max": "Max", "min": "Min"}


def map_flat_values(op: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    ragged = [each for each in nest.flatten((args, kwargs)) if isinstance(each, RaggedTensor)]
    args, kwargs = nest.map_structure(
        lambda each: each.flat_values if isinstance(each, RaggedTensor) else each, (args, kwargs)
    )
    result = op(*args, **kwargs)
    return ragged[0].with_flat_values(result) if ragged else result


def _broadcast(x: Any, y: Any) -> tuple[RaggedTensor, RaggedTensor]:
    """Both with the same splits."""
    while len(x.shape) != len(y.shape):
        is_shorter = len(x.shape) < len(y.shape)
        x, y = (shaping.expand_dims(x, 0), y) if is_shorter else (x, shaping.expand_dims(y, 0))
    rank = max(shaping.ragged_rank(x), shaping.ragged_rank(y))
    x, y = with_ragged_rank(x, rank), with_ragged_rank(y, rank)
    if all(map(operator.is_, x.nested_row_splits, y.nested_row_splits)):
        return x, y
    widths = [(a._width, b._width) for a, b in zip(x._levels(), y._levels())]
    uniform = [(a is not None, b is not None) for a, b in widths]
    *nested, from_x, from_y = partitions.broadcast(
        list(x.nested_row_splits), list(y.nested_row_splits), uniform
    )
    results = [indexing.gather(x.flat_values, from_x), indexing.gather(y.flat_values, from_y)]
    for splits, (a, b) in zip(nested[::-1], widths[::-1]):
        width = None if None in (a, b) else b if a == 1 else a
        results = [RaggedTensor(each, splits, width) for each in results]
    return results[0], results[1]


def on_elements(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    operands = [*args, *kwargs.values()]
    like = next(each for each in operands if isinstance(each, RaggedTensor))
    shaped = []
    for index, each in enumerate(operands):
        if is_tensor(each) or isinstance(each, (list, tuple)) or getattr(each, "ndim", False):
            operands[index] = as_tensor(each, like.dtype)
            if isinstance(each, RaggedTensor) or len(operands[index].shape) >= len(
                like.flat_values.shape
            ):
                shaped.append(index)
    # A second round brings the earlier operands up to what the later ones added.
    for index in shaped[1:] * (1 + (len(shaped) > 2)):
        operands[shaped[0]], operands[index] = _broadcast(operands[shaped[0]], operands[index])
    return map_flat_values(
        function, *operands[: len(args)], **dict(zip(kwargs, operands[len(args) :]))
    )


def compare(function: Callable[..., Any], x: Any, y: Any) -> Any:
    """`==` and `!=`, which answer at once for shapes that do not fit."""
    try:
        return function(0, 1) if y is None else on_elements(function, x, y)
    except error_class("InvalidArgumentError"):
        return function(0, 1)


def combine_rows(kind: str, data: Any, ids: Any, count: Any) -> Any:
    """Reduces the rows that have the same id."""
    if not isinstance(data, RaggedTensor):
        return op("UnsortedSegment" + kind, None, data, ids, count)
    lengths = elementwise.maximum(op("UnsortedSegmentMax", None, data.row_lengths(), ids, count), 0)
    splits = partitions.splits_of(lengths)
    starts = indexing.gather(indexing.gather(splits, ids), data.value_rowids())
    places = starts + partitions.columns_of(data.row_splits)
    return RaggedTensor(combine_rows(kind, data.values, places, splits[-1]), splits, data._width)


def _reduce_axis(kind: str, value: Any, axis: int) -> Any:
    if not isinstance(value, RaggedTensor):
        return op(kind, None, value, axis)
    if axis > 1:
        return value.with_values(_reduce_axis(kind, value.values, axis - 1))
    if axis == 1:
        return combine_rows(kind, value.values, value.value_rowids(), value.nrows())
    return combine_rows(kind, value, fills.zeros_like(value.row_starts()), 1)[0]


def _reduce(
    word: str, input_tensor: Any, axis: Any = None, keepdims: Any = False, name: Any = None
) -> Any:
    value = input_tensor

    def again(word: str, value: Any) -> Any:
        return _reduce(word, value, axis, keepdims)

    if word in ("all", "any"):
        numbers = again(
            "prod" if word == "all" else "sum", map_flat_values(elementwise.cast, value, "int32")
        )
        return map_flat_values(elementwise.cast, numbers, "bool")
    if word == "mean":
        if axis is None and not keepdims:
            return reductions.reduce_mean(value.flat_values)
        return again("sum", value) / again("sum", map_flat_values(fills.ones_like, value))
    if word in ("variance", "std"):
        variance = again("mean", value * value) - again("mean", value) ** 2
        variance = map_flat_values(elementwise.maximum, variance, 0)
        return variance if word == "variance" else map_flat_values(elementwise.sqrt, variance)
    rank = len(value.shape)
    axes = range(rank) if axis is None else nest.flatten(axis)
    for each in sorted([checked_axis(int(each), rank) for each in axes], reverse=True):
        value = _reduce_axis(_REDUCTIONS[word], value, each)
        value = shaping.expand_dims(value, each) if keepdims else value
    return value


def _softmax(logits: Any, axis: Any = None, name: Any = None) -> Any:
    axis = -1 if axis is None else axis
    powers = map_flat_values(elementwise.exp, logits - _reduce("max", logits, axis, True))
    return powers / _reduce("sum", powers, axis, True)


def _where(condition: Any, x: Any = None, y: Any = None, name: Any = None) -> Any:
    if x is None:
        cells = condition.to_sparse()
        return indexing.boolean_mask(cells.indices, cells.values)
    dtype = next((each.dtype for each in (x, y) if is_tensor(each)), None)
    return on_elements(
        array_ops.where, as_tensor(condition), as_tensor(x, dtype), as_tensor(y, dtype)
    )


def _map_fn(
    fn: Any, elems: Any, dtype: Any = None, *_: Any, fn_output_signature: Any = None, **options: Any
) -> Any:
    if not executing_eagerly():
        raise NotImplementedError("graphloop maps a function over ragged rows only in eager code")
    signature = fn_output_signature or dtype or nest.map_structure(_row_spec, elems)
    rows = zip(*[list(as_tensor(each)) for each in nest.flatten(elems)])
    results = [nest.flatten(fn(nest.pack_sequence_as(elems, row))) for row in rows]
    stacked = [
        spec._stack(list(map(as_tensor, column)))
        if isinstance(spec, TypeSpec) and not isinstance(spec, TensorSpec)
        else array_ops.stack(list(column))
        for spec, column in zip(nest.flatten(signature), zip(*results))
    ]
    return nest.pack_sequence_as(signature, stacked)


def _row_spec(value: Any) -> Any:
    is_ragged = isinstance(value, RaggedTensor)
    return value._type_spec._with_shape(value.shape[1:]) if is_ragged else value.dtype


def _dense_only(value: Any, *args: Any, **kwargs: Any) -> Any:
    raise ValueError(f"A RaggedTensor cannot become a dense tensor so. Use `to_tensor`: {value}")


_HANDLERS: dict[str, Callable[..., Any]] = {
    "concat": shaping.concat,
    "stack": shaping.stack,
    "gather": shaping.gather,
    "embedding_lookup": lambda params, ids: shaping.gather(params, ids),
    "expand_dims": shaping.expand_dims,
    "tile": shaping.tile,
    "reverse": shaping.reverse,
    "where": _where,
    "softmax": _softmax,
    "map_fn": _map_fn,
    "size": lambda input, out_type=None: array_ops.size(input.flat_values, out_type),
    "rank": lambda input: convert(len(input.shape)),
    "add_n": lambda inputs: on_elements(lambda *terms: reductions.add_n(terms), *inputs),
    "convert_to_tensor": _dense_only,
}


def handler(name: str, is_elementwise: bool, function: Callable[..., Any]) -> Callable[..., Any]:
    word = name.removeprefix("reduce_")
    if word != name and word != "logsumexp":
        return lambda *args, **kwargs: _reduce(word, *args, **kwargs)
    if name == "join":
        return lambda inputs, separator="": on_elements(
            lambda *texts: function(texts, separator), *inputs
        )
    if is_elementwise or name == "dropout":
        return lambda *args, **kwargs: on_elements(function, *args, **kwargs)
    return _HANDLERS.get(name) or dispatch.refuse(name, "RaggedTensor")
