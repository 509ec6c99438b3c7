"""Graphs copied into other graphs: `import_graph_def`, and `wrap_function` with its `prune`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tracing
from _tensorflow import Operation, Tensor, convert, default_graph, scope

from tensorflow._src import autograph, nest, variable_creation
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.graph_def import GraphDef
from tensorflow._src.parameters import Parameters
from tensorflow._src.tensor_spec import TensorSpec
from tensorflow._src.trace_types import Signature


def _copy(nodes: list[Operation], tensors: dict[str, Any]) -> None:
    """Copies nodes into the current graph. `tensors` holds what stands for some of their outputs,
    by name, and gets the rest."""
    graph = default_graph()
    copies: dict[str, Operation] = {}
    for node in nodes:
        if node._in_control_flow:
            raise NotImplementedError("graphloop cannot prune a function with a 1.x loop or cond")
        inputs = [tensors[each.name] for each in node.inputs]
        controls = [copies[each.name] for each in node.control_inputs if each.name in copies]
        with graph.control_dependencies(controls):
            outputs = _tracing.repeat(node, inputs, node.name)
        copies[node.name] = graph._operation(graph.version - 1)
        for original, copy in zip(node.outputs, outputs):
            tensors.setdefault(original.name, copy)


def import_nodes(graph_def: Any, input_map: Any, name: str | None) -> Callable[[str], Any]:
    """Gives a function that finds what a tensor or an operation of `graph_def` has become."""
    from tensorflow._src.graph_files.importer import Importer, tensor_name

    if not isinstance(graph_def, GraphDef):
        raise TypeError("Argument `graph_def` must be a GraphDef proto.")
    nodes = list(graph_def.node)
    tensors = {tensor_name(key): convert(value) for key, value in (input_map or {}).items()}
    names = {node.name for node in nodes}
    if unknown := [key for key in tensors if key.partition(":")[0] not in names]:
        raise ValueError(f"Attempted to map inputs that were not found in graph_def: {unknown}")
    if graph_def._nodes is not None:
        graph_def._nodes.graph._was_imported = True
    graph = default_graph()
    with graph.as_default(), scope("import" if name is None else name or graph._name_scope):
        operations = Importer(nodes, tensors, graph_def).run().operations

    def find(key: str) -> Any:
        if key not in tensors and key not in operations:
            raise ValueError(f"Requested return element '{key}' not found in graph def")
        return tensors[key] if key in tensors else operations[key]

    return find


def import_graph_def(
    graph_def: Any,
    input_map: Any = None,
    return_elements: Any = None,
    name: Any = None,
    op_dict: Any = None,
    producer_op_list: Any = None,
) -> Any:
    del op_dict, producer_op_list  # Old tutorials pass None.
    find = import_nodes(graph_def, input_map, name)
    return None if return_elements is None else [find(key) for key in return_elements]


class WrappedFunction(ConcreteFunction):
    """A function of 1.x code: traced once, without AutoGraph, and free to make variables."""

    def __init__(self, name: str, function: Callable[..., Any], specs: Any) -> None:
        signature = Signature(list(specs), [])
        super().__init__(name, Parameters(None), signature, signature.shapes)
        self.graph._marks_results = False
        with variable_creation.Creator(signature, True), autograph.Conversion(False):
            self.trace(function)

    def prune(self, feeds: Any, fetches: Any, name: Any = None) -> WrappedFunction:
        feeds, fetches = nest.map_structure(self.graph.as_graph_element, (feeds, fetches))
        fed = [each.name for each in nest.flatten(feeds)]
        if not all(isinstance(each, Tensor) for each in nest.flatten((feeds, fetches))):
            raise NotImplementedError("graphloop prunes a function only from tensors to tensors")
        captured = {inner.name: outer for outer, inner in _tracing.captures(self.graph)}
        needed, pending = {}, nest.flatten(fetches)
        for each in pending:
            node = each.op if isinstance(each, Tensor) else each
            if each.name not in fed and each.name not in captured and node._id not in needed:
                needed[node._id] = node
                pending += [*node.inputs, *node.control_inputs]
        for node in needed.values():
            if node.type == "Placeholder":
                raise ValueError(f"The fetches depend on '{node.name}', which is not fed.")

        def pruned(*inputs: Any) -> Any:
            tensors = captured | dict(zip(fed, nest.flatten(inputs)))
            _copy([needed[number] for number in sorted(needed)], tensors)
            return nest.map_structure(lambda each: tensors[each.name], fetches)

        specs = nest.map_structure(TensorSpec.from_tensor, feeds)
        return WrappedFunction(
            name or "pruned", pruned, specs if isinstance(specs, (list, tuple)) else [specs]
        )


def wrap_function(fn: Callable[..., Any], signature: Any, name: Any = None) -> WrappedFunction:
    def wrapped_function(*args: Any) -> Any:
        return fn(*args)

    log = _tracing.TraceLog(wrapped_function)
    wrapped = WrappedFunction(
        "wrapped_function" if name is None else f"wrapped_function_{name}",
        wrapped_function,
        signature,
    )
    log.add(wrapped.graph, "first", "", "", "")
    return wrapped
