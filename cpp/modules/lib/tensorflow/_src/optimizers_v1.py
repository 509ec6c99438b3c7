"""The optimizers of `tf.train`. Each updates a variable with one fused op."""

from __future__ import annotations

from typing import Any

from _tensorflow import SlicesCore, convert

from tensorflow._src import dependencies, elementwise, graphs
from tensorflow._src.optimizer import Optimizer


class GradientDescentOptimizer(Optimizer):
    def __init__(
        self, learning_rate: Any, use_locking: bool = False, name: str = "GradientDescent"
    ) -> None:
        super().__init__(use_locking, name, learning_rate=learning_rate)
        self._learning_rate = learning_rate

    def _update(self, var: Any, grad: Any) -> Any:
        if isinstance(grad, SlicesCore):
            change = grad._with_values(grad.values * self._setting(var, "learning_rate"))
            return var.scatter_sub(change, self._use_locking).op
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

    def _update(self, var: Any, grad: Any) -> Any:
        inputs = "learning_rate", grad, "momentum"
        nesterov = self._use_nesterov
        return self._fused("ApplyMomentum", var, ["momentum"], *inputs, use_nesterov=nesterov)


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

    def _update(self, var: Any, grad: Any) -> Any:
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

    def _update(self, var: Any, grad: Any) -> Any:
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

    def _update(self, var: Any, grad: Any) -> Any:
        if not self._centered:
            return self._fused("ApplyRMSProp", var, ["rms", "momentum"], *self._settings, grad)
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

    def _update(self, var: Any, grad: Any) -> Any:
        dtype = var.dtype.base_dtype
        powers = [elementwise.cast(convert(p), dtype) for p in self._get_beta_accumulators()]
        if isinstance(grad, SlicesCore):
            return self._update_by_slices(var, grad, *powers)
        return self._fused("ApplyAdam", var, ["m", "v"], *powers, *self._settings, grad)

    def _update_by_slices(self, var: Any, grad: Any, beta1_power: Any, beta2_power: Any) -> Any:
        """Unlike the other optimizers, Adam moves every row."""
        from tensorflow._src.indexed_slices import without_repeats

        def average(slot: Any, beta: Any, rows: Any) -> Any:
            with graphs.control_dependencies([slot.assign(slot * beta, read_value=False)]):
                return slot.scatter_add(grad._with_values(rows * (1 - beta)))

        grad = without_repeats(grad)
        rate, beta1, beta2, epsilon = [self._setting(var, name) for name in self._settings]
        rate = rate * elementwise.sqrt(1 - beta2_power) / (1 - beta1_power)
        mean = average(self.get_slot(var, "m"), beta1, grad.values)
        variance = average(self.get_slot(var, "v"), beta2, grad.values * grad.values)
        change = rate * mean / (elementwise.sqrt(variance) + epsilon)
        return var.assign_sub(change, self._use_locking, read_value=False)

    def _finish(self, updates: list[Any], name: Any) -> Any:
        first = self._current_powers["beta1"]
        with graphs.control_dependencies(updates), graphs.colocate_with(first):
            advances = [
                power.assign(power * self._tensors[beta], self._use_locking, read_value=False)
                for beta, power in self._current_powers.items()
            ]
        return dependencies.group(*updates, *advances, name=name)
