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
    vector_rules,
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

    def for_row(index: Tensor) -> Any:
        return fn(nest.map_structure(lambda tensor: _row(tensor, index), elems))

    return for_all(for_row, count, fallback_to_while_loop)


def for_all(
    fn: Callable[[Any], Any], count: Any, may_loop: bool = True, at_once: bool = True
) -> Any:
    """The results of `fn(index)` for each index, stacked. A None among them stays."""
    graph = _tensorflow.default_graph()
    first = graph.version
    with scope("loop_body"):
        index = array_ops.placeholder_with_default(0, [])
        result = composite.read_variables(fn(index))
        outputs = [convert(leaf) for leaf in nest.flatten(result) if leaf is not None]
    nodes = _needed(graph.get_operations()[first + 2 :], outputs)
    convert(count)
    with scope("pfor"):
        # A TensorList has no leading axis to stack along.
        if not at_once or any(t.dtype == "variant" for node in nodes for t in node.outputs):
            stacked = _row_by_row(nodes, index, outputs, count)
        else:
            rows = _Rows(index, count, may_loop)
            for node in nodes:
                rows.rewrite(node)
            stacked = [rows.stacked(output) for output in outputs]
    remaining = iter(stacked)
    return nest.map_structure(lambda leaf: None if leaf is None else next(remaining), result)


def _row_by_row(nodes: list[Operation], index: Tensor, outputs: list[Tensor], count: Any) -> Any:
    def for_row(row: Tensor) -> list[Tensor]:
        copies = {index.name: row}
        for node in nodes:
            inputs = [copies.get(tensor.name, tensor) for tensor in node.inputs]
            copies.update(zip([each.name for each in node.outputs], _tracing.repeat(node, inputs)))
        return [copies.get(output.name, output) for output in outputs]

    specs = [TensorSpec.from_tensor(output) for output in outputs]
    return specs and functional_ops.map_fn(for_row, fills.arange(count), fn_output_signature=specs)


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
        self.count_vector = convert([count]) if is_static else array_ops.reshape(count, [1])
        self._indices = fills.arange(count, name="all_indices")
        # By `id`, with the original kept alive beside its stacked form.
        self._stacked = {id(index): (index, self._indices)}

    def stacked(self, tensor: Tensor) -> Tensor:
        return self._stacked[id(tensor)][1] if id(tensor) in self._stacked else self.tiled(tensor)

    def tiled(self, tensor: Tensor) -> Tensor:
        """The same tensor for each row."""
        multiples = array_ops.concat(
            [self.count_vector, fills.ones_like(array_ops.shape(tensor))], 0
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
            output: Any = self._by_rule(node, inputs, varies)
            if output is None and node.type in vector_rules.RULES:
                output = vector_rules.RULES[node.type](self, node, inputs, varies)
            if output is None:
                output = self._by_loop(node, inputs, varies)
        for original, stacked in zip(node.outputs, nest.flatten(output)):
            _reshaped_like(original, stacked)
            self._stacked[id(original)] = original, stacked

    def _by_rule(self, node: Operation, inputs: list[Any], varies: list[bool]) -> Tensor | None:
        only_first = bool(varies) and varies[0] and not any(varies[1:])
        if node.type in _SAME_FOR_ALL_ROWS or _tracing.is_elementwise(node):
            return _elementwise(node, inputs, varies)
        if node.type in _REDUCTIONS and only_first:
            axes = inputs[1] + elementwise.cast(inputs[1] >= 0, inputs[1].dtype)
            return _tracing.repeat(node, [inputs[0], axes])[0]
        if node.type == "Reshape" and only_first:
            shape = array_ops.concat([self.count_vector, inputs[1]], 0)
            return array_ops.reshape(inputs[0], shape)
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


def _reshaped_like(original: Tensor, stacked: Tensor) -> None:
    """Gives `stacked` what is known of the shape of one row."""
    if (dims := dims_of(original.shape)) is not None:
        stacked.set_shape([None, *dims])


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
