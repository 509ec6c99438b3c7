"""`tf.vectorized_map`: traces a function for one row, then rewrites its nodes for all rows at once.

A rewritten tensor is "stacked": it has a leading axis for the rows. An op with no rule here runs in
a loop over the rows, as in TensorFlow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing
from _tensorflow import Operation, Tensor, constant_value, convert, op, scope

from tensorflow._src import (
    array_ops,
    composite,
    elementwise,
    fills,
    function,
    functional_ops,
    indexing,
    nest,
    reductions,
)
from tensorflow._src.tensor_spec import TensorSpec, dims_of

_SAME_FOR_ALL_ROWS = ("Identity", "StopGradient", "ZerosLike", "OnesLike", "Softmax", "LogSoftmax")
_REDUCTIONS = ("Sum", "Mean", "Prod", "Max", "Min", "All", "Any", "ArgMax", "ArgMin", "ExpandDims")
_RANDOM = ("RandomUniform", "RandomUniformInt", "RandomStandardNormal", "TruncatedNormal")


def vectorized_map(
    fn: Callable[[Any], Any], elems: Any, fallback_to_while_loop: bool = True, warn: bool = True
) -> Any:
    elems = nest.map_structure(convert, elems)
    if _tensorflow.executing_eagerly():
        return function.function(lambda rows: vectorized_map(fn, rows, fallback_to_while_loop))(
            elems
        )
    tensors = nest.flatten(elems)
    lengths = [_length(tensor) for tensor in tensors]
    if None in lengths:
        count = reductions.reduce_max([array_ops.shape(tensor)[0] for tensor in tensors])
    else:
        count = max(lengths)
    graph = _tensorflow.default_graph()
    first = graph.version
    with scope("loop_body"):
        index = array_ops.placeholder_with_default(0, [])
        result = fn(nest.map_structure(lambda tensor: _row(tensor, index), elems))
        result = nest.map_structure(convert, composite.read_variables(result))
    body = graph.get_operations()[first:]
    convert(count)
    with scope("pfor"):
        rows = _Rows(index, count, fallback_to_while_loop)
        for node in _needed(body, nest.flatten(result)):
            rows.rewrite(node)
        return nest.map_structure(rows.stacked, result)


def _length(tensor: Tensor) -> Any:
    return (dims_of(tensor.shape) or [None])[0]


def _row(tensor: Tensor, index: Any) -> Tensor:
    """A tensor of one row is broadcast to all of them."""
    if _length(tensor) is None:
        index = array_ops.where(array_ops.shape(tensor)[0] > 1, index, 0)
    return indexing.gather(tensor, 0 if _length(tensor) == 1 else index)


def _needed(body: list[Operation], results: list[Tensor]) -> list[Operation]:
    """The nodes that lead to the results, or that are there for their effects."""
    wanted = {tensor.op._id for tensor in results}
    needed = []
    for node in reversed(body):
        if node._id in wanted or not node.outputs:
            needed.append(node)
            wanted.update(tensor.op._id for tensor in node.inputs)
    return needed[::-1]


class _Rows:
    def __init__(self, index: Tensor, count: Any, may_loop: bool) -> None:
        self._may_loop = may_loop
        is_static = isinstance(count, int)
        self._count_vector = convert([count]) if is_static else array_ops.reshape(count, [1])
        self._indices = fills.arange(count, name="all_indices")
        # By `id`, with the original kept alive beside its stacked form.
        self._stacked = {id(index): (index, self._indices)}

    def stacked(self, tensor: Tensor) -> Tensor:
        if id(tensor) in self._stacked:
            return self._stacked[id(tensor)][1]
        multiples = array_ops.concat(
            [self._count_vector, fills.ones_like(array_ops.shape(tensor))], 0
        )
        return array_ops.tile(array_ops.expand_dims(tensor, 0), multiples)

    def rewrite(self, node: Operation) -> None:
        varies = [id(tensor) in self._stacked for tensor in node.inputs]
        if not any(varies) and node.type not in _RANDOM:
            return
        if not node.outputs:
            raise NotImplementedError(f"graphloop does not support {node.type} in vectorized_map")
        inputs = [self.stacked(t) if each else t for t, each in zip(node.inputs, varies)]
        with scope(f"{node.name}/"), scope("pfor"):
            output = self._by_rule(node, inputs, varies)
            outputs = self._by_loop(node, inputs, varies) if output is None else [output]
        for original, stacked in zip(node.outputs, outputs):
            self._stacked[id(original)] = original, stacked

    def _by_rule(self, node: Operation, inputs: list[Any], varies: list[bool]) -> Tensor | None:
        only_first = varies[0] and not any(varies[1:])
        if node.type in _SAME_FOR_ALL_ROWS or _tracing.is_elementwise(node):
            return _elementwise(node, inputs, varies)
        if node.type in _REDUCTIONS and only_first:
            axes = inputs[1] + elementwise.cast(inputs[1] >= 0, inputs[1].dtype)
            return _reshaped_like(node, _tracing.repeat(node, [inputs[0], axes])[0])
        if node.type == "Reshape" and only_first:
            shape = array_ops.concat([self._count_vector, inputs[1]], 0)
            return _reshaped_like(node, array_ops.reshape(inputs[0], shape))
        if node.type == "MatMul":
            return _matmul(node, inputs, varies)
        if node.type == "GatherV2" and varies == [False, True, False]:
            return self._gather(node, *inputs)
        return None

    def _gather(self, node: Operation, params: Tensor, indices: Tensor, axis: Tensor) -> Any:
        if constant_value(axis) != 0 or node.get_attr("batch_dims"):
            return None
        if indices is self._indices and _length(params) and _length(params) == _length(indices):
            return params
        return indexing.gather(params, indices)

    def _by_loop(self, node: Operation, inputs: list[Any], varies: list[bool]) -> list[Tensor]:
        if not self._may_loop:
            raise ValueError(
                f"No vectorization rule for {node.type}, and fallback_to_while_loop is False."
            )

        def for_row(index: Tensor) -> list[Tensor]:
            row = [indexing.gather(t, index) if each else t for t, each in zip(inputs, varies)]
            return _tracing.repeat(node, row)

        specs = [TensorSpec.from_tensor(output) for output in node.outputs]
        return functional_ops.map_fn(for_row, self._indices, fn_output_signature=specs)


def _reshaped_like(node: Operation, stacked: Tensor) -> Tensor:
    """Gives `stacked` what is known of the shape of one row."""
    if (dims := dims_of(node.outputs[0].shape)) is not None:
        stacked.set_shape([None, *dims])
    return stacked


def _elementwise(node: Operation, inputs: list[Any], varies: list[bool]) -> Tensor | None:
    """Broadcasting aligns the last axes, so a stacked input may need new ones after its first."""
    ranks: list[Any] = [tensor.shape.rank for tensor in node.inputs]
    if len(inputs) > 1:
        if None in ranks:
            return None
        for position, rank in enumerate(ranks):
            for _ in range(max(ranks) - rank if varies[position] else 0):
                inputs[position] = array_ops.expand_dims(inputs[position], 1)
    return _tracing.repeat(node, inputs)[0]


def _matmul(node: Operation, inputs: list[Any], varies: list[bool]) -> Tensor:
    a, b = inputs
    flip_a, flip_b = node.get_attr("transpose_a"), node.get_attr("transpose_b")
    if varies[1] or flip_a or not a.shape.is_fully_defined():
        return op("BatchMatMulV2", None, a, b, adj_x=flip_a, adj_y=flip_b)
    count, height, width = a.shape.as_list()
    product = _tracing.repeat(node, [array_ops.reshape(a, [count * height, width]), b])[0]
    return array_ops.reshape(product, [count, height, -1])
