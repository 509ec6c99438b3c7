"""Graphs that ask whether variables are initialised.

When one variable's initial value reads another, TensorFlow copies the nodes between them, so that
the copy reads the other's `initialized_value()` and both can be initialised in one run.
"""

from __future__ import annotations

from typing import Any

from _tensorflow import Operation, constant, scope

from tensorflow._src import array_ops, elementwise, graphs, indexing, variables

_LEFT_ALONE = ("IsVariableInitialized", "VarIsInitializedOp", "ReadVariableOp", "If")
_VARIABLES = ("VariableV2", "VarHandleOp")


def guard(name: str, value: Any) -> Any:
    order = _inputs_first(value.op)
    if order is None:
        return value
    copier = _Copier(name)
    for node in order:
        copier.add(node)
    return copier.runnable(value)


def _inputs_first(last: Operation) -> list[Operation] | None:
    """The nodes that `last` reads, depth first, or None if they hold a loop."""
    order = []
    seen = set()
    pending = [(last, False)]
    while pending:
        node, expanded = pending.pop()
        if expanded:
            order.append(node)
        elif node.type == "NextIteration":
            return None
        elif node not in seen:
            seen.add(node)
            pending.append((node, True))
            if node.type not in _LEFT_ALONE:
                pending += [(tensor.op, False) for tensor in reversed(node.inputs)]
    return order


class _Copier:
    """The copy of a cond shares the original's predicate. Where that itself is copied, the copy of
    the cond is only counted, and the original runs in its place."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._copies: dict[Operation, Any] = {}
        self._only_counted: set[Operation] = set()

    def add(self, node: Operation) -> None:
        self._copies[node] = self._copy(node)

    def runnable(self, tensor: Any) -> Any:
        return tensor if tensor.op in self._only_counted else self._copied(tensor)

    def _copied(self, tensor: Any) -> Any:
        return self._copies[tensor.op].outputs[tensor.value_index]

    def _is_changed(self, tensor: Any) -> bool:
        return self._copies[tensor.op] is not tensor.op

    def _copy(self, node: Operation) -> Any:
        if node.type in _VARIABLES:
            known = variables.global_variables() + variables.local_variables()
            owner = next((variable for variable in known if variable.op is node), None)
            return node if owner is None else owner.initialized_value().op
        if node.type in _LEFT_ALONE or not any(map(self._is_changed, node.inputs)):
            return node
        op_type = "Switch" if node.type == "RefSwitch" else node.type
        if op_type == "Switch":
            only_counted = self._is_changed(node.inputs[1])
        else:
            only_counted = (node._in_control_flow or op_type == "Merge") and any(
                tensor.op in self._only_counted for tensor in node.inputs
            )
        if only_counted:
            self._only_counted.add(node)
        inputs = list(map(self._copied if only_counted else self.runnable, node.inputs))
        return node._copy(op_type, f"{node.name}_{self._name}", inputs)


def report_uninitialized_variables(
    var_list: Any = None, name: Any = "report_uninitialized_variables"
) -> Any:
    if var_list is None:
        var_list = variables.global_variables() + variables.local_variables()
    with scope(name):
        ready = [variable.is_initialized() for variable in var_list]
        with graphs.device("/cpu:0"):
            if not var_list:
                return constant([], "string")
            missing = elementwise.logical_not(array_ops.stack(ready))
            return indexing.boolean_mask(constant([v.op.name for v in var_list]), missing)
