"""`tf.train.Optimizer`: computes gradients, keeps slot variables, and groups the updates."""

from __future__ import annotations

from typing import Any

import _tensorflow
from _tensorflow import SlicesCore, SymbolicTensor, Tensor, convert, op, scope

from tensorflow._src import dependencies, elementwise, fills, gradients, graphs, nest, variables
from tensorflow._src.composite import identity_of
from tensorflow._src.graphs import GraphKeys
from tensorflow._src.variable_scope import get_variable_scope


class Optimizer:
    GATE_NONE = 0
    GATE_OP = 1
    GATE_GRAPH = 2

    def __init__(self, use_locking: bool, name: str, **settings: Any) -> None:
        """`settings` are the numbers or tensors that `_update` gets, cast to a variable's dtype."""
        if not name:
            raise ValueError("Must specify the optimizer name")
        self._use_locking = use_locking
        self._name = name
        self._settings = settings
        self._slots: dict[str, dict[Any, Any]] = {}
        self._own_variables: list[Any] = []

    def get_name(self) -> str:
        return self._name

    def get_slot(self, var: Any, name: str) -> Any:
        return self._slots.get(name, {}).get(identity_of(var).ref())

    def get_slot_names(self) -> list[str]:
        return sorted(self._slots)

    def variables(self) -> list[Any]:
        return sorted(self._own_variables, key=lambda variable: variable.name)

    def minimize(
        self,
        loss: Any,
        global_step: Any = None,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        name: str | None = None,
        grad_loss: Any = None,
    ) -> Any:
        pairs = self.compute_gradients(loss, var_list, gate_gradients, grad_loss=grad_loss)
        if all(grad is None for grad, _ in pairs):
            raise ValueError(
                "No gradients provided for any variable, check your graph for ops that do not "
                f"support gradients, between variables {[v for _, v in pairs]} and loss {loss}."
            )
        return self.apply_gradients(pairs, global_step, name)

    def compute_gradients(
        self,
        loss: Any,
        var_list: Any = None,
        gate_gradients: int = GATE_OP,
        aggregation_method: Any = None,
        colocate_gradients_with_ops: bool = False,
        grad_loss: Any = None,
    ) -> list[tuple[Any, Any]]:
        if callable(loss):
            return _gradients_by_tape(loss, var_list, grad_loss)
        if _tensorflow.executing_eagerly():
            raise RuntimeError(
                "`loss` passed to Optimizer.compute_gradients should be a function when eager "
                "execution is enabled."
            )
        with scope.graph_of(loss):
            sources = (
                variables.trainable_variables() if var_list is None else nest.flatten(var_list)
            )
            _check_floating(loss)
            if not sources:
                raise ValueError("No variables to optimize.")
            gated = gate_gradients == self.GATE_OP
            grads = gradients.gradients(loss, sources, grad_loss, gate_gradients=gated)
            if gate_gradients == self.GATE_GRAPH:
                grads = dependencies.gate(grads)
        return list(zip(grads, sources))

    def apply_gradients(
        self, grads_and_vars: Any, global_step: Any = None, name: Any = None
    ) -> Any:
        given = list(grads_and_vars)
        if not given:
            raise ValueError("No variables provided.")
        pairs = [
            (grad if isinstance(grad, SlicesCore) else convert(grad), var)
            for grad, var in given
            if grad is not None
        ]
        if not pairs:
            names = [str(var) for _, var in given]
            raise ValueError(f"No gradients provided for any variable: {names}.")
        with scope.graph_of(pairs[0][0]):
            with graphs.init_scope():
                self._create_slots([var for _, var in pairs])
            with scope(name, self._name) as own_name:
                step = self._apply(pairs, global_step, own_name)
            if isinstance(step, SymbolicTensor):
                step = step.op
            if not _tensorflow.executing_eagerly():
                graphs.add_to_collection(GraphKeys.TRAIN_OP, step)
        return step

    def _apply(self, pairs: list[tuple[Any, Any]], global_step: Any, name: Any) -> Any:
        self._tensors = {
            key: convert(value() if callable(value) else value, None, key)
            for key, value in self._settings.items()
        }
        updates = []
        for grad, var in pairs:
            with scope("update_" + var.name.removesuffix(":0")), graphs.colocate_with(var):
                updates.append(self._constrained_update(var, grad))
        if global_step is None:
            return self._finish(updates, name)
        done = self._finish(updates, "update")
        with graphs.control_dependencies([done]), graphs.colocate_with(global_step):
            return global_step.assign_add(1, name=name, read_value=False)

    def _constrained_update(self, var: Any, grad: Any) -> Any:
        if var.constraint is None:
            return self._update(var, grad)
        if isinstance(grad, SlicesCore):
            raise RuntimeError("Cannot use a constraint function on a sparse variable.")
        with graphs.control_dependencies([self._update(var, grad)]):
            return var.assign(var.constraint(var), read_value=False)

    def _create_slots(self, var_list: list[Any]) -> None:
        """Calls `_add_slot` for the state that each variable needs."""

    def _update(self, var: Any, grad: Any) -> Any:
        raise NotImplementedError("graphloop does not support subclasses of tf.train.Optimizer")

    def _finish(self, updates: list[Any], name: Any) -> Any:
        return dependencies.group(*updates, name=name)

    def _add_variable(self, initial: Any, name: str, like: Any) -> Any:
        with graphs.colocate_with(like):
            variable = variables.VariableV1(
                initial, trainable=False, name=name, use_resource=not like.dtype.is_ref
            )
        self._own_variables.append(variable)
        return variable

    def _add_slot(self, var: Any, slot: str, value: float = 0.0) -> None:
        def initial() -> Tensor:
            dims, dtype = var.shape.as_list(), var.dtype.base_dtype
            if value in (0, 1):
                return (fills.ones if value else fills.zeros)(dims, dtype)
            return _tensorflow.constant(value, dtype, dims)

        if self.get_slot(var, slot) is not None:
            return
        # Like `get_variable`, a slot heeds the variable scope and not the name scope.
        outer = get_variable_scope().name
        with graphs.name_scope(outer and outer + "/"):
            made = self._add_variable(initial, f"{var.name.removesuffix(':0')}/{self._name}", var)
        self._slots.setdefault(slot, {})[identity_of(var).ref()] = made

    def _setting(self, var: Any, name: str) -> Tensor:
        return elementwise.cast(self._tensors[name], var.dtype.base_dtype)

    def _fused(self, kind: str, var: Any, slots: list[str], *inputs: Any, **attrs: Any) -> Any:
        """Adds the op `kind`, or its twin for resources or slices, which leaves the other rows and
        their slots alone. A str among `inputs` names a setting."""
        state = [each._handle for each in [var, *[self.get_slot(var, slot) for slot in slots]]]
        rest = []
        for x in inputs:
            if isinstance(x, SlicesCore):
                from tensorflow._src.indexed_slices import without_repeats

                rows, kind = without_repeats(x), "Sparse" + kind
                rest += [rows.values, rows.indices]
            else:
                rest.append(self._setting(var, x) if isinstance(x, str) else x)
        if var.dtype.is_ref:
            return op(kind, None, *state, *rest, use_locking=self._use_locking, **attrs).op
        return op("Resource" + kind, None, *state, *rest, use_locking=self._use_locking, **attrs)


def _check_floating(loss: Any) -> None:
    if not loss.dtype.is_floating:
        raise ValueError(f"Invalid type {loss.dtype!r} for {loss.name}, expected a float type.")


def _gradients_by_tape(loss: Any, var_list: Any, grad_loss: Any) -> list[tuple[Any, Any]]:
    from tensorflow._src.tape import GradientTape

    with GradientTape() as tape:
        tape.watch(var_list or [])
        value = loss()
    sources = list(tape.watched_variables() if var_list is None else var_list)
    return list(zip(tape.gradient(value, sources, grad_loss), sources))
