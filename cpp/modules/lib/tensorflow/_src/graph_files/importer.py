"""Builds a GraphDef's nodes in the current graph."""

from __future__ import annotations

from typing import Any

import _tracing
from _tensorflow import TensorShape, default_graph, flat_op, note, op_outputs

from tensorflow._src import func_graphs
from tensorflow._src.graph_class import setting
from tensorflow._src.graph_files import substitutes
from tensorflow._src.graph_files.structure import Construct, Context, Structure, kind_of, source_of

_PIVOTS = "switch_t", "switch_f"
# Before this version, a placeholder's empty shape stood for any.
_SCALAR_PLACEHOLDERS = 22


def tensor_name(text: str) -> str:
    return text if ":" in text else text + ":0"


def _counter(node: Any) -> int:
    digits = node.name.rpartition("_")[2]
    return int(digits) if digits.isdigit() and node.name.endswith(f"Merge_{digits}") else 0


def _in_their_places(merges: list[Any]) -> list[Any]:
    """Results are named by their positions, so another stands in for each that was pruned."""
    places = {_counter(merge): merge for merge in merges}
    if len(places) < len(merges):
        return merges
    return [places.get(index, merges[0]) for index in range(max(places) + 1)]


class Importer:
    """`tensors` holds what stands for some of the nodes' outputs, by name, and gets the rest."""

    def __init__(self, nodes: list[Any], tensors: dict[str, Any], definition: Any = None) -> None:
        self.definition = definition
        self.tensors = tensors
        self.operations: dict[str, Any] = {}
        given = {*tensors, *(name.removesuffix(":0") for name in tensors)}
        self._structure = Structure(nodes, given)
        self._graph = default_graph()
        self._prefix = self._graph._name_scope
        self._built: set[str] = set()

    def run(self) -> Importer:
        first = self._graph.version
        func_graphs.in_frames(lambda: self._build(()))
        self._check_names(first)
        if self._graph.version - first != len(self._structure.nodes):
            note("Some imported ops were built in another way, so counts of nodes may differ.")
        return self

    def _check_names(self, first: int) -> None:
        """Under the name that the file has for another node, a fetch would give the wrong value."""
        for wanted, made in self.operations.items():
            name = made.name.removeprefix(self._prefix)
            if name == wanted or name not in self._structure.nodes or made._in_control_flow:
                continue
            # TensorFlow too renames a node whose name the graph had already.
            earlier = self._graph.get_operations()[:first]
            if not any(each.name == self._prefix + wanted for each in earlier):
                raise NotImplementedError(f"graphloop cannot import '{wanted}' under its name")
            return

    def tensor(self, text: str) -> Any:
        if tensor_name(text) in self.tensors:
            return self.tensors[tensor_name(text)]
        node = self._structure.nodes[source_of(text)]
        if kind_of(node) in ("Switch", "Enter") or node.name.endswith(("/pred_id", *_PIVOTS)):
            return self.tensor(node.input[0])  # The graph brings it in by itself.
        raise NotImplementedError(f"graphloop cannot import a node that reads '{text}'")

    def _bind(self, name: str, outputs: list[Any], operation: Any = None) -> None:
        self._built.add(name)
        self.operations[name] = outputs[0].op if operation is None else operation
        for index, output in enumerate(outputs):
            self.tensors.setdefault(f"{name}:{index}", output)

    def _build(self, context: Context, only_for: str | None = None) -> None:
        for name in self._structure.parts(context, only_for):
            if name in self._built:
                continue
            self._built.add(name)
            construct = self._structure.constructs.get(name)
            if construct is not None:
                (self._add_loop if construct.is_loop else self._add_cond)(construct, context)
            elif not (context and name.endswith(_PIVOTS)):
                self._add_node(self._structure.nodes[name])

    def _add_node(self, node: Any) -> None:
        inputs = [self.tensor(each) for each in node.input if each[0] != "^"]
        controls = [self.operations.get(each[1:]) for each in node.input if each[0] == "^"]
        live = node._operation
        if live is not None and live.type == node.op:
            groups = [group for group in live._groups if group != "loc:@" + live.name]
        else:
            live = None
            groups = (
                [each.decode() for each in node.attr["_class"].list.s]
                if "_class" in node.attr
                else []
            )
        groups = [f"loc:@{self._prefix}{group[5:]}" for group in groups]
        with (
            self._graph.control_dependencies([each for each in controls if each is not None]),
            setting(self._graph, _colocation=groups, _device=node.device or self._graph._device),
        ):
            if live is not None:
                _tracing.repeat(live, inputs, node.name)
            elif node.op in substitutes.BUILDERS:
                self._bind(node.name, *substitutes.BUILDERS[node.op](self, node, inputs))
                return
            else:
                self._add_op(node, inputs)
        operation = self._graph._operation(self._graph.version - 1)
        self._bind(node.name, operation.outputs, operation)

    def _add_op(self, node: Any, inputs: list[Any]) -> None:
        from tensorflow._src.graph_files import values

        if node.op == "Const":
            values.constant_of(node.attr["value"].tensor, node.name)
            return
        op_type = substitutes.NEWER_NAMES.get(node.op, node.op)
        op_outputs(op_type)  # An op that is not supported is named before its attributes are.
        attrs = {key: values.attribute_of(node.attr[key]) for key in node.attr if key[0] != "_"}
        is_old = self.definition.versions.producer < _SCALAR_PLACEHOLDERS
        if op_type == "Placeholder" and is_old and attrs.get("shape", TensorShape(None)).rank == 0:
            attrs["shape"] = TensorShape(None)
        try:
            flat_op(op_type, node.name, *inputs, **attrs)
        except TypeError as error:
            raise NotImplementedError(f"graphloop cannot import '{node.name}': {error}") from None

    def _scope_of(self, node: Any) -> Any:
        scope = node.name.rpartition("/")[0]
        return setting(
            self._graph, _name_scope=self._prefix + scope + "/" if scope else self._prefix
        )

    def _add_cond(self, cond: Construct, context: Context) -> None:
        merges = _in_their_places(cond.merges) if cond.merges else []
        named_after = (merges or cond.plumbing)[0]
        with self._scope_of(named_after):
            _tracing.begin_cond(self.tensor(cond.predicate))
        results: dict[bool, list[Any]] = {}
        for side in True, False:
            self._build((*context, (cond.name, side)))
            taken = [
                [
                    each
                    for each in merge.input
                    if each[0] != "^" and self._structure.side_of(each) == side
                ]
                for merge in merges
            ]
            if any(len(each) != 1 for each in taken):
                raise NotImplementedError(
                    f"graphloop cannot import the cond of '{named_after.name}'"
                )
            with self._scope_of(named_after):
                results[side] = [_tracing.branch_result(self.tensor(each)) for (each,) in taken]
                if side:
                    _tracing.begin_else()
        with self._scope_of(named_after):
            outputs = _tracing.end_cond(results[True], results[False])
        for merge in cond.merges:
            index = [each.name for each in merges].index(merge.name)
            self._bind(merge.name, outputs[index : index + 1])

    def _add_loop(self, loop: Construct, context: Context) -> None:
        nodes, inside = self._structure.nodes, (*context, (loop.name, None))
        merges = _in_their_places(loop.merges)
        names = [merge.name for merge in merges]
        enters = [nodes[source_of(merge.input[0])] for merge in merges]
        initial = [self.tensor(enter.input[0]) for enter in enters]
        shapes = [TensorShape(None)] * len(initial)
        with self._scope_of(merges[0]):
            current = _tracing.begin_loop(
                initial, shapes, enters[0].attr["parallel_iterations"].i or 10, True
            )
        for name in names:
            self._bind(name, [current[names.index(name)]])
        self._build(inside, loop.predicate)
        with self._scope_of(merges[0]):
            current = _tracing.begin_loop_body(self.tensor(loop.predicate))
        places = {
            node.name: names.index(source_of(node.input[0]))
            for node in loop.plumbing
            if kind_of(node) == "Switch"
        }
        for switch, place in places.items():
            self.tensors[switch + ":1"] = current[place]
        # The graph has made an Identity of each variable already.
        for name in self._structure.parts(inside):
            node = nodes.get(name)
            if (
                node
                and node.op == "Identity"
                and len(node.input) == 1
                and source_of(node.input[0]) in places
            ):
                self._bind(name, [current[places[source_of(node.input[0])]]])
        self._build(inside)
        following = [self.tensor(nodes[source_of(merge.input[1])].input[0]) for merge in merges]
        with self._scope_of(merges[0]):
            results = _tracing.end_loop(following)
        for node in loop.plumbing:
            if kind_of(node) == "Exit":
                self._bind(node.name, [results[places[source_of(node.input[0])]]])
