"""Variables that are passed to a tf.function, or created within one and so outlive its trace."""

from __future__ import annotations

from typing import Any

import _tracing
from _tensorflow import SymbolicTensor, Tensor, TensorShape, convert, op, scope

from tensorflow._src import composite, conds, graphs, variables
from tensorflow._src.resource_variables import ResourceVariable
from tensorflow._src.trace_types import Signature


def stand_in(variable: Any, handle: Tensor, dims: Any) -> Any:
    """What the traced Python sees in place of a variable that it was passed."""
    described = variable.dtype, TensorShape(dims), variable.name, variable.trainable
    inner = ResourceVariable.from_handle(handle, *described)
    inner._stands_for = composite.identity_of(variable)
    return inner


def create(signature: Signature, initial_value: Any, dtype: Any, name: Any, **others: Any) -> Any:
    """Computes the initial value outside the trace, and makes the variable there."""
    if initial_value is None:
        raise ValueError("initial_value must be specified.")
    with scope(name, "Variable") as own_name:
        with scope("Initializer"):
            value = initial_value() if callable(initial_value) else initial_value
            value = convert(value, dtype, "initial_value")
        lifted = _lift(value, signature)
        if lifted is None:
            raise ValueError(
                "The initial value of a tf.Variable that is created in a tf.function must be known "
                "before the function runs. This one depends on a TensorSpec or a symbolic argument."
            )
        others["use_resource"] = True
        variable = variables.build(initial_value=lifted, dtype=None, name=str(own_name), **others)
        _assign_if_uninitialized(variable.handle, value)
    return variable


def _lift(value: Any, signature: Signature) -> Tensor | None:
    """A function's tensor, computed outside it. None if it is known only as the function runs."""
    if not isinstance(value, SymbolicTensor) or not value.graph.building_function:
        return value
    graph = value.graph
    known = [(inner, _lift(outer, signature)) for outer, inner in _tracing.captures(graph)]
    if graph.is_trace and graph.outer_graph is None:
        known += zip(graph.inputs, signature.leaves)
    usable = [(inner, outer) for inner, outer in known if isinstance(outer, Tensor)]
    with graphs.init_scope():
        try:
            return _tracing.lift(value, [p[0] for p in usable], [p[1] for p in usable])[0]
        except LookupError:
            return None


def _assign_if_uninitialized(handle: Tensor, value: Tensor) -> None:
    """TensorFlow's first trace has this guard, although the variable is set before it runs."""

    def assign() -> int:
        op("AssignVariableOp", "Assign", handle, value)
        return 1

    conds.cond(op("VarIsInitializedOp", None, handle), lambda: 0, assign)
