"""Graphs that ask whether variables are initialised.

When one variable's initial value reads another, TensorFlow copies the nodes between them, so that
the copy reads the other's `initialized_value()` and both can be initialised in one run.
"""

from __future__ import annotations

from typing import Any

from _tensorflow import Operation, constant, scope

from tensorflow._src import array_ops, elementwise, graphs, variables

_LEFT_ALONE = ("IsVariableInitialized", "VarIsInitializedOp", "ReadVariableOp", "If")
_VARIABLES = ("VariableV2", "VarHandleOp")


def guard(name: str, value: Any) -> Any:
    order = _inputs_first(value.op)
    if order is None:
        return value
    copies: dict[Operation, Any] = {}
    for node in order:
        copies[node] = _guarded_node(name, node, copies)
    return _guarded(value, copies)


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


def _guarded_node(name: str, node: Operation, copies: dict[Operation, Any]) -> Any:
    if node.type in _LEFT_ALONE:
        return node
    if node.type in _VARIABLES:
        known = variables.global_variables() + variables.local_variables()
        owner = next((variable for variable in known if variable.op is node), None)
        return node if owner is None else owner.initialized_value().op
    if all(copies[tensor.op] is tensor.op for tensor in node.inputs):
        return node
    if _is_of_cond(node):
        inputs = [copies[tensor.op].outputs[tensor.value_index] for tensor in node.inputs]
    else:
        inputs = [_guarded(tensor, copies) for tensor in node.inputs]
    op_type = "Switch" if node.type == "RefSwitch" else node.type
    return node._copy(op_type, f"{node.name}_{name}", inputs)


def _is_of_cond(node: Operation) -> bool:
    return node._in_control_flow or node.type in ("Merge", "Switch", "RefSwitch")


def _guarded(tensor: Any, copies: dict[Operation, Any]) -> Any:
    """The copy of a cond is counted but never run, since the executor knows only whole conds. The
    original, which as a rule is an `initialized_value()` and so safe already, stands in for it."""
    return tensor if _is_of_cond(tensor.op) else copies[tensor.op].outputs[tensor.value_index]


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
            return array_ops.boolean_mask(constant([v.op.name for v in var_list]), missing)
