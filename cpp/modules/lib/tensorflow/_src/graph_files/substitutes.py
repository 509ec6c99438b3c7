"""Ops of a file that are built in another way: old ones, fused ones, and calls."""

from __future__ import annotations

from typing import Any

import _tracing
from _tensorflow import constant, default_graph, op, op_outputs, scope

from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.graph_def import NodeDef

Built = tuple[list[Any], Any]

NEWER_NAMES = {
    "BatchMatMul": "BatchMatMulV2",
    "Variable": "VariableV2",
    "PlaceholderV2": "Placeholder",
}


def _gather(_: Any, node: Any, inputs: list[Any]) -> Built:
    return [op("GatherV2", node.name, *inputs, 0)], None


def _batch_norm(_: Any, node: Any, inputs: list[Any]) -> Built:
    x, scale, offset, mean, variance = inputs
    is_training = "is_training" not in node.attr or node.attr["is_training"].b
    if node.attr["data_format"].s not in (b"", b"NHWC") or x.dtype != scale.dtype:
        raise NotImplementedError(f"graphloop cannot import '{node.name}' in this layout or dtype")
    epsilon = node.attr["epsilon"].f if "epsilon" in node.attr else 1e-4
    running = [mean, variance]
    with scope(node.name + "/parts"):
        if is_training:
            mean = op("Mean", None, x, [0, 1, 2])
            variance = op("Mean", None, op("SquaredDifference", None, x, mean), [0, 1, 2])
            count = op("Cast", None, op("Size", None, x) // op("Size", None, mean), DstT=x.dtype)
            batch = [mean, variance * count / op("Maximum", None, count - 1, 1.0)]
            rate = (
                node.attr["exponential_avg_factor"].f
                if "exponential_avg_factor" in node.attr
                else 1
            )
            running = (
                batch
                if rate == 1
                else [old + rate * (new - old) for old, new in zip(running, batch)]
            )
        factor = scale * op("Rsqrt", None, variance + constant(epsilon, x.dtype))
        result = (x - mean) * factor + offset
    return op("IdentityN", node.name, [result, *running]), None


def _add_body(outer: Any, attr: Any, inputs: list[Any]) -> tuple[list[Any], list[Any]]:
    """Builds a function of the library here. Gives its results, and the ops that must run."""
    functions = {each.signature.name: each for each in outer.definition.library.function}
    if attr.func.name not in functions:
        raise ValueError(f"The GraphDef's library has no function '{attr.func.name}'.")
    function = functions[attr.func.name]
    ops = {node.name: node.op for node in function.node_def}

    def numbered(text: str) -> str:
        """Within a function, a tensor is "node:argument:position"."""
        if text.count(":") != 2:
            return text
        name, argument, position = text.split(":")
        if ops[name].startswith("FusedBatchNorm"):
            arguments = ["y", "batch_mean", "batch_variance", argument]
        else:
            arguments = (
                [argument] if ops[name] in (*BUILDERS, *NEWER_NAMES) else op_outputs(ops[name])
            )
        return f"{name}:{arguments.index(argument) + int(position)}"

    nodes = [
        NodeDef(
            name=each.name,
            op=each.op,
            input=[numbered(text) for text in each.input if text[0] != "^" or text[1:] in ops],
        )
        for each in function.node_def
    ]
    for node, original in zip(nodes, function.node_def):
        node.attr.update(original.attr)
    given = {each.name + ":0": tensor for each, tensor in zip(function.signature.input_arg, inputs)}
    body = type(outer)(nodes, given, outer.definition).run()
    results = [
        body.tensor(numbered(function.ret[each.name])) for each in function.signature.output_arg
    ]
    return results, [body.operations[name] for name in function.control_ret.values()]


def _call(outer: Any, node: Any, inputs: list[Any]) -> Built:
    with scope(node.name + "/body"):
        results, effects = _add_body(outer, node.attr["f"], inputs)
    with default_graph().control_dependencies(effects):
        return (
            (op("IdentityN", node.name, results), None) if results else ([], op("NoOp", node.name))
        )


def _traced(outer: Any, attr: Any, inputs: list[Any], takes_them: bool) -> Any:
    with FuncGraph(attr.func.name) as graph:
        if takes_them:
            inputs = [graph.add_input(each, None) for each in inputs]
        graph.set_outputs(_add_body(outer, attr, inputs)[0])
    return graph.parts()


def _while(outer: Any, node: Any, inputs: list[Any]) -> Built:
    cond, body = (_traced(outer, node.attr[part], inputs, True) for part in ("cond", "body"))
    turns = node.attr["parallel_iterations"].i or 10
    return _tracing.add_while(inputs, cond, body, node.name, turns), None


def _if(outer: Any, node: Any, inputs: list[Any]) -> Built:
    branches = [
        _traced(outer, node.attr[part], inputs[1:], False)
        for part in ("then_branch", "else_branch")
    ]
    outputs = _tracing.add_if(inputs[0], branches[0], branches[1], node.name)
    graph = default_graph()
    return outputs, graph._operation(graph.version - 1)


BUILDERS = {
    "Gather": _gather,
    **dict.fromkeys(["FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"], _batch_norm),
    **dict.fromkeys(["PartitionedCall", "StatefulPartitionedCall"], _call),
    **dict.fromkeys(["While", "StatelessWhile"], _while),
    **dict.fromkeys(["If", "StatelessIf"], _if),
}
