"""The optimizers of `tf.train`. Each updates a variable with one fused op."""

from __future__ import annotations

from typing import Any

from _tensorflow import SymbolicTensor, Tensor, convert, op

from tensorflow._src import dependencies, elementwise, graphs
from tensorflow._src.optimizer import Optimizer


def _touched_rows(var: Any, grad: Tensor) -> tuple[Tensor, Tensor] | None:
    """For the gradient of a gather, its rows and their indices, each index once.

    TensorFlow keeps such a gradient sparse, and an optimizer with momentum then leaves the other
    rows alone. Here it is dense, and is known by the op that made it so.
    """
    if not isinstance(grad, SymbolicTensor) or grad.op.type != "UnsortedSegmentSum":
        return None
    if not var.dtype.is_ref:
        raise NotImplementedError(
            "graphloop does not support this optimizer on rows gathered from a resource variable"
        )
    values, indices, _ = grad.op.inputs
    unique, positions = op("Unique", None, indices)
    return op("UnsortedSegmentSum", None, values, positions, op("Shape", None, unique)[0]), unique


class GradientDescentOptimizer(Optimizer):
    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name, learning_rate=learning_rate)
        self._learning_rate = learning_rate

    def _update(self, var: Any, grad: Tensor) -> Any:
        return self._fused("ApplyGradientDescent", var, [], "learning_rate", grad)


class MomentumOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        momentum: Any,
        use_locking: bool = False,
        name: str = "Momentum",
        use_nesterov: bool = False,
    ) -> None:
        super().__init__(use_locking, name, learning_rate=learning_rate, momentum=momentum)
        self._learning_rate = learning_rate
        self._use_nesterov = use_nesterov

    def _create_slots(self, var_list: list[Any]) -> None:
        for var in var_list:
            self._add_slot(var, "momentum")

    def _update(self, var: Any, grad: Tensor) -> Any:
        rows = _touched_rows(var, grad)
        kind = "SparseApplyMomentum" if rows else "ApplyMomentum"
        inputs = ["learning_rate", *(rows or [grad]), "momentum"]
        return self._fused(kind, var, ["momentum"], *inputs, use_nesterov=self._use_nesterov)


class AdagradOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        initial_accumulator_value: float = 0.1,
        use_locking: bool = False,
        name: str = "Adagrad",
    ) -> None:
        if initial_accumulator_value <= 0:
            raise ValueError(
                f"initial_accumulator_value must be positive: {initial_accumulator_value}"
            )
        super().__init__(use_locking, name, learning_rate=learning_rate)
        self._learning_rate = learning_rate
        self._initial_value = initial_accumulator_value

    def _create_slots(self, var_list: list[Any]) -> None:
        for var in var_list:
            self._add_slot(var, "accumulator", self._initial_value)

    def _update(self, var: Any, grad: Tensor) -> Any:
        return self._fused("ApplyAdagrad", var, ["accumulator"], "learning_rate", grad)


class AdadeltaOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: Any = 0.95,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adadelta",
    ) -> None:
        super().__init__(use_locking, name, lr=learning_rate, rho=rho, epsilon=epsilon)
        self._lr = learning_rate

    def _create_slots(self, var_list: list[Any]) -> None:
        for var in var_list:
            self._add_slot(var, "accum")
            self._add_slot(var, "accum_update")

    def _update(self, var: Any, grad: Tensor) -> Any:
        if _touched_rows(var, grad):
            raise NotImplementedError("graphloop does not support Adadelta on gathered rows")
        slots = ["accum", "accum_update"]
        return self._fused("ApplyAdadelta", var, slots, "lr", "rho", "epsilon", grad)


class RMSPropOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any,
        decay: Any = 0.9,
        momentum: Any = 0.0,
        epsilon: Any = 1e-10,
        use_locking: bool = False,
        centered: bool = False,
        name: str = "RMSProp",
    ) -> None:
        settings = {"decay": decay, "momentum": momentum, "epsilon": epsilon}
        super().__init__(use_locking, name, learning_rate=learning_rate, **settings)
        self._learning_rate = learning_rate
        self._centered = centered

    def _create_slots(self, var_list: list[Any]) -> None:
        for var in var_list:
            self._add_slot(var, "rms", 1.0)
            if self._centered:
                self._add_slot(var, "mg")
            self._add_slot(var, "momentum")

    def _update(self, var: Any, grad: Tensor) -> Any:
        rows = _touched_rows(var, grad)
        if not self._centered:
            kind = "SparseApplyRMSProp" if rows else "ApplyRMSProp"
            return self._fused(kind, var, ["rms", "momentum"], *self._settings, *(rows or [grad]))
        if rows:
            raise NotImplementedError(
                "graphloop does not support centered RMSProp on gathered rows"
            )
        slots = ["mg", "rms", "momentum"]
        return self._fused("ApplyCenteredRMSProp", var, slots, *self._settings, grad)


class AdamOptimizer(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta1: Any = 0.9,
        beta2: Any = 0.999,
        epsilon: Any = 1e-8,
        use_locking: bool = False,
        name: str = "Adam",
    ) -> None:
        settings = {"beta1": beta1, "beta2": beta2, "epsilon": epsilon}
        super().__init__(use_locking, name, learning_rate=learning_rate, **settings)
        self._lr = learning_rate
        self._powers: dict[Any, dict[str, Any]] = {}

    def _create_slots(self, var_list: list[Any]) -> None:
        first = min(var_list, key=lambda var: var.name)
        graph = None if graphs.executing_eagerly_outside_functions() else first.graph
        if graph not in self._powers:
            self._powers[graph] = {
                beta: self._add_variable(self._settings[beta], beta + "_power", first)
                for beta in ("beta1", "beta2")
            }
        self._current_powers = self._powers[graph]
        for var in var_list:
            self._add_slot(var, "m")
            self._add_slot(var, "v")

    def _get_beta_accumulators(self) -> tuple[Any, ...]:
        return tuple(self._current_powers.values())

    def _update(self, var: Any, grad: Tensor) -> Any:
        dtype = var.dtype.base_dtype
        powers = [elementwise.cast(convert(p), dtype) for p in self._get_beta_accumulators()]
        return self._fused("ApplyAdam", var, ["m", "v"], *powers, *self._settings, grad)

    def _finish(self, updates: list[Any], name: Any) -> Any:
        first = self._current_powers["beta1"]
        with graphs.control_dependencies(updates), graphs.colocate_with(first):
            advances = [
                power.assign(power * self._tensors[beta], self._use_locking, read_value=False)
                for beta, power in self._current_powers.items()
            ]
        return dependencies.group(*updates, *advances, name=name)
