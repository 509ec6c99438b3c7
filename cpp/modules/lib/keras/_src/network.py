"""The graph of a functional model: the calls between its inputs and outputs, in order."""

from __future__ import annotations

from typing import Any

import _tracing
from _tensorflow import SymbolicTensor
from tensorflow._src import nest

from keras._src import configs, state
from keras._src.layer import Layer
from keras._src.state import tf
from keras._src.symbolic import KerasTensor, Node, Operation
from keras._src.tracking import distinct


def _node_of(tensor: Any) -> Node | None:
    if isinstance(tensor, SymbolicTensor) and not hasattr(tensor, "_keras_history"):
        _adopt_plain_ops(tensor)
    history = getattr(tensor, "_keras_history", None)
    if history is None and isinstance(tensor, KerasTensor):
        raise NotImplementedError("graphloop does not support a mask as a value in a model")
    return history and history[0]._inbound_nodes[history[1]]


def _adopt_plain_ops(last: Any) -> None:
    """In a 1.x graph, the ops that a program put between layers become steps of the model."""
    pending, seen = [(last.op, False)], set()
    while pending:
        op, is_expanded = pending.pop()
        if is_expanded and any(hasattr(each, "_keras_history") for each in op.inputs):
            step = Operation(lambda *xs, op=op: _tracing.repeat(op, list(xs)), op.type, op.name)
            Node(step, op.inputs, {}, list(op.outputs))
        elif not is_expanded and op not in seen:
            seen.add(op)
            pending.append((op, True))
            pending += [(x.op, False) for x in op.inputs if not hasattr(x, "_keras_history")]


class Network:
    def __init__(self, inputs: list[Any], outputs: list[Any]) -> None:
        self.inputs = inputs
        self.outputs = outputs
        self._given = set(map(id, inputs))
        finished, first_seen = self._search()
        depths: dict[Any, int] = {}
        for node in reversed(finished):
            depth = max(depths.get(node, 0), depths.get(node.operation, 0))
            depths[node] = depths[node.operation] = depth
            for parent in self._parents(node.inputs):
                depths[parent] = max(depth + 1, depths.get(parent, 0))
        unused = [tensor._keras_history[0] for tensor in inputs if self._is_input(tensor)]
        self.operations = sorted(distinct(first_seen + unused), key=lambda op: -depths.get(op, 0))
        self.nodes = sorted(reversed(finished), key=lambda node: -depths[node])
        self.layers = [each for each in self.operations if isinstance(each, Layer)]

    @staticmethod
    def _is_input(tensor: Any) -> bool:
        node = _node_of(tensor)
        return node is not None and not node.inputs

    def _parents(self, tensors: list[Any]) -> list[Any]:
        """The nodes that made these. The search ends at the model's inputs, whatever made those."""
        kept = [x for x in tensors if id(x) not in self._given or self._is_input(x)]
        return [node for node in map(_node_of, kept) if node]

    def _search(self) -> tuple[list[Any], list[Any]]:
        """The nodes with each after those that it needs, and the operations as they were met."""
        finished, first_seen, seen = [], [], set()
        pending = [(node, False) for node in reversed(self._parents(self.outputs))]
        while pending:
            node, is_expanded = pending.pop()
            if is_expanded:
                finished.append(node)
            elif node not in seen:
                seen.add(node)
                if not node.inputs and id(node.outputs[0]) not in self._given:
                    self._check_standing(node)
                first_seen.append(node.operation)
                pending.append((node, True))
                pending += [(parent, False) for parent in reversed(self._parents(node.inputs))]
        return finished, first_seen

    @staticmethod
    def _check_standing(node: Node) -> None:
        if not node.arguments[0]:
            raise ValueError(
                f"Graph disconnected: the outputs depend on '{node.operation.name}', which is not "
                "among the model's inputs."
            )

    def run(self, inputs: list[Any], training: Any, operations: Any = None) -> list[Any]:
        """`operations` may give another layer to call in place of each."""
        values = dict(zip(map(id, self.inputs), inputs))
        for node in self.nodes:
            if not node.inputs:
                continue
            args, kwargs = nest.map_structure(lambda x: values.get(id(x), x), node.arguments)
            if isinstance(node.operation, Layer) and training is not None:
                is_pinned = state.is_keras2() and kwargs.get("training") is not None
                kwargs["training"] = kwargs["training"] if is_pinned else training
            operation = operations[node.operation] if operations else node.operation
            values.update(zip(map(id, node.outputs), nest.flatten(operation(*args, **kwargs))))
        return [values.get(id(output), output) for output in self.outputs]

    def get_config(self, inputs: Any, outputs: Any) -> dict[str, Any]:
        """A tensor is written as its layer's name, that layer's call, and an output's index."""
        own = set(self.nodes) | {_node_of(tensor) for tensor in self.inputs}
        calls = {op: [n for n in op._inbound_nodes if n in own] for op in self.operations}

        def place(tensor: Any) -> Any:
            if getattr(tensor, "_keras_history", None) is None:
                return configs.serialize(tensor)
            operation, _, index = tensor._keras_history
            if operation not in calls:
                raise NotImplementedError("graphloop cannot save a model that starts mid-graph")
            history = [operation.name, calls[operation].index(_node_of(tensor)), index]
            return {"class_name": "__keras_tensor__", "config": {"keras_history": history}}

        def entry(operation: Any) -> dict[str, Any]:
            arguments = [
                nest.map_structure(place, n.arguments) for n in calls[operation] if n.inputs
            ]
            nodes = [{"args": args, "kwargs": kwargs} for args, kwargs in arguments]
            return {**_config_of(operation), "name": operation.name, "inbound_nodes": nodes}

        ends = nest.map_structure(place, {"input_layers": inputs, "output_layers": outputs})
        return {"layers": [entry(operation) for operation in self.operations], **ends}


def _config_of(operation: Any) -> dict[str, Any]:
    if isinstance(operation, Layer):
        return configs.serialize(operation)
    name = operation.function.__name__
    if getattr(tf.keras.ops, name, None) is not operation.function:
        raise NotImplementedError(f"graphloop cannot save a model with the op '{operation.name}'")
    return {"module": "keras.ops", "class_name": operation.kind, "config": {"function": name}}


def from_config(config: dict[str, Any]) -> tuple[Any, Any]:
    """The inputs and outputs of new layers, linked as `Network.get_config` says."""
    results: dict[str, list[Any]] = {}

    def filled(value: Any) -> Any:
        if not nest.is_nested(value):
            return value
        if isinstance(value, dict) and value.get("class_name") == "__keras_tensor__":
            name, call, index = value["config"]["keras_history"]
            return results[name][call][index]
        if isinstance(value, dict) and "class_name" in value:
            return configs.deserialize(value)
        return nest.like(value, [filled(each) for each in nest.children(value)])

    waiting = []
    for entry in config["layers"]:
        if entry.get("module") == "keras.ops":
            function = getattr(tf.keras.ops, entry["config"]["function"])
            operation: Any = Operation(function, entry["class_name"], entry["name"])
        else:
            operation = configs.deserialize(entry)
        results[entry["name"]] = [] if entry["inbound_nodes"] else [[operation.output]]
        waiting.append((operation, list(entry["inbound_nodes"])))
    while any(nodes for _, nodes in waiting):
        count = sum(len(nodes) for _, nodes in waiting)
        for operation, nodes in waiting:
            try:
                args, kwargs = filled([nodes[0]["args"], nodes[0]["kwargs"]])
            except IndexError:
                continue  # It is done, or needs a later call of a shared layer.
            del nodes[0]
            results[operation.name].append(nest.flatten(operation(*args, **kwargs)))
        if count == sum(len(nodes) for _, nodes in waiting):
            raise ValueError("The layers of this config form a cycle.")
    return filled(config["input_layers"]), filled(config["output_layers"])
