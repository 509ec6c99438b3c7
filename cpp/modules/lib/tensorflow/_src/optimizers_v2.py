"""`tf.optimizers`, which are Keras 3's: each update is written out in elementwise ops."""

from __future__ import annotations

from typing import Any

from _tensorflow import SlicesCore, convert, executing_eagerly, op

from tensorflow._src import (
    arguments,
    clip_ops,
    composite,
    elementwise,
    fills,
    graphs,
    reductions,
    variables,
)
from tensorflow._src.elementwise import cast, sqrt, square
from tensorflow._src.schedules import LearningRateSchedule


class Optimizer:
    """A subclass names its `_slot_values`, and writes `_step` for one variable."""

    def __init__(
        self,
        learning_rate: Any,
        weight_decay: float | None = None,
        clipnorm: float | None = None,
        clipvalue: float | None = None,
        global_clipnorm: float | None = None,
        name: str | None = None,
        **unsupported: Any,
    ) -> None:
        if "lr" in unsupported:
            raise ValueError(f"Argument(s) not recognized: {unsupported}. Use `learning_rate`.")
        arguments.refuse(type(self).__name__, **unsupported)
        if [clipnorm, clipvalue, global_clipnorm].count(None) < 2:
            raise ValueError(
                "Only one of `clipnorm`, `clipvalue` and `global_clipnorm` can be set."
            )
        self.name = name or type(self).__name__.lower()
        self.weight_decay = weight_decay
        self.clipnorm = clipnorm
        self.clipvalue = clipvalue
        self.global_clipnorm = global_clipnorm
        self.built = False
        self.variables: list[Any] = []
        self._slots: dict[Any, list[Any]] = {}
        self.iterations = self._add_variable("iteration", [], "int64", 0)
        if isinstance(learning_rate, float):
            learning_rate = self._add_variable("learning_rate", [], "float32", learning_rate)
        elif not callable(learning_rate):
            raise ValueError(
                "Argument `learning_rate` should be float, or an instance of LearningRateSchedule, "
                f"or a callable. Received instead: learning_rate={learning_rate}"
            )
        self._learning_rate = learning_rate

    @property
    def learning_rate(self) -> Any:
        rate = self._learning_rate
        if isinstance(rate, LearningRateSchedule):
            return rate(self.iterations)
        return rate() if callable(rate) else rate

    @learning_rate.setter
    def learning_rate(self, value: Any) -> None:
        if callable(value):
            self._learning_rate = value
        elif callable(self._learning_rate):
            raise TypeError(
                "This optimizer was created with a schedule, so its rate cannot be set."
            )
        else:
            self._learning_rate.assign(value)

    def build(self, var_list: Any) -> None:
        if self.built:
            return
        for variable in var_list:
            prefix = variable.name.replace("/", "_").replace(":", "_")
            self._slots[composite.identity_of(variable).ref()] = [
                self._add_variable(f"{prefix}_{slot}", variable.shape, variable.dtype, value)
                for slot, value in self._slot_values().items()
            ]
        self.built = True

    def apply_gradients(self, grads_and_vars: Any) -> Any:
        grads, var_list = zip(*grads_and_vars)
        self.apply(grads, var_list)
        return self.iterations

    def apply(self, grads: Any, trainable_variables: Any) -> None:
        self.build(trainable_variables)
        pairs = [pair for pair in zip(grads, trainable_variables) if pair[0] is not None]
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        with graphs.name_scope(self.name):
            clipped = self._clip(_summed_over_replicas([grad for grad, _ in pairs]))
            for grad, (_, variable) in zip(clipped, pairs):
                self._update(variable, grad)
        self.iterations.assign(self.iterations + cast(convert(1), "int64"))

    def _update(self, variable: Any, grad: Any) -> None:
        slots = self._slots.get(composite.identity_of(variable).ref())
        if slots is None:
            raise ValueError(
                f"Unknown variable: {variable}. This optimizer can only be called for the "
                "variables it was originally built with. When working with a new set of variables, "
                "you should recreate a new optimizer instance."
            )
        rate = cast(convert(self.learning_rate), variable.dtype)
        if self.weight_decay is not None:
            variable.assign(variable - variable * self.weight_decay * rate)
        self._step(variable, cast(grad, variable.dtype), rate, *slots)
        if variable.constraint is not None:
            variable.assign(variable.constraint(variable))

    def _clip(self, grads: list[Any]) -> list[Any]:
        if limit := self.clipvalue:
            return [clip_ops.clip_by_value(grad, -limit, limit) for grad in grads]
        if limit := self.clipnorm:
            return [clip_ops.clip_by_norm(grad, limit) for grad in grads]
        if limit := self.global_clipnorm:
            norm = sqrt(reductions.add_n([reductions.reduce_sum(_squared(grad)) for grad in grads]))
            # An infinite norm makes every result NaN. The product makes slices dense.
            scale = limit * elementwise.minimum(1.0 / norm, 1.0 / limit) + (norm - norm)
            return [grad * scale for grad in grads]
        return grads

    def _add_variable(self, name: str, shape: Any, dtype: Any, value: float) -> Any:
        def initial() -> Any:
            return fills.fill(shape, convert(value, dtype)) if value else fills.zeros(shape, dtype)

        self.variables.append(variables.Variable(initial, trainable=False, name=name))
        return self.variables[-1]

    def _slot_values(self) -> dict[str, float]:
        """The name and first value of each variable that `_step` gets for its state."""
        return {}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> None:
        raise NotImplementedError("graphloop does not support subclasses of a Keras optimizer")


def _summed_over_replicas(grads: list[Any]) -> list[Any]:
    """There is one replica, for which Keras's sum leaves only these nodes."""
    if executing_eagerly():
        return [grad if isinstance(grad, SlicesCore) else convert(grad) for grad in grads]
    copies = [op("Identity", None, part) for grad in grads for part in composite.components(grad)]
    return composite.rebuild(grads, op("IdentityN", None, copies))


def _squared(grad: Any) -> Any:
    """Keras squares slices as they stand, so a repeated row gives a sum of squares."""
    if isinstance(grad, SlicesCore):
        return convert(grad._with_values(square(grad.values)))
    return square(grad)


class SGD(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.01,
        momentum: float = 0.0,
        nesterov: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(learning_rate, **{"name": "SGD", **common})
        if not isinstance(momentum, float) or not 0 <= momentum <= 1:
            raise ValueError("`momentum` must be a float between [0, 1].")
        self.momentum = momentum
        self.nesterov = nesterov

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0} if self.momentum else {}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> None:
        if not slots and isinstance(grad, SlicesCore):
            variable.scatter_sub(grad._with_values(grad.values * rate))
            return
        if not slots:
            variable.assign_sub(grad * rate)
            return
        (velocity,) = slots
        momentum = convert(self.momentum, variable.dtype)
        velocity.assign(velocity * momentum - grad * rate)
        variable.assign_add(velocity * momentum - grad * rate if self.nesterov else velocity)


class Adam(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        beta_1: float = 0.9,
        beta_2: float = 0.999,
        epsilon: float = 1e-7,
        amsgrad: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(learning_rate, **common)
        self.beta_1 = beta_1
        self.beta_2 = beta_2
        self.epsilon = epsilon
        self.amsgrad = amsgrad

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0, "velocity": 0.0} | ({"velocity_hat": 0.0} if self.amsgrad else {})

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> None:
        mean, variance = slots[:2]
        step = cast(self.iterations + 1, variable.dtype)
        mean_bias = 1 - elementwise.power(convert(self.beta_1, variable.dtype), step)
        variance_bias = 1 - elementwise.power(convert(self.beta_2, variable.dtype), step)
        corrected_rate = rate * sqrt(variance_bias) / mean_bias
        mean.assign_add((grad - mean) * (1 - self.beta_1))
        variance.assign_add((_squared(grad) - variance) * (1 - self.beta_2))
        if self.amsgrad:
            variance = slots[2].assign(elementwise.maximum(slots[2], variance))
        variable.assign_sub(mean * corrected_rate / (sqrt(variance) + self.epsilon))


class AdamW(Adam):
    def __init__(self, learning_rate: Any = 0.001, weight_decay: float = 0.004, **others: Any):
        super().__init__(learning_rate, weight_decay=weight_decay, **others)


class RMSprop(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        rho: float = 0.9,
        momentum: float = 0.0,
        epsilon: float = 1e-7,
        centered: bool = False,
        **common: Any,
    ) -> None:
        super().__init__(learning_rate, **common)
        self.rho = rho
        self.momentum = momentum
        self.epsilon = epsilon
        self.centered = centered

    def _slot_values(self) -> dict[str, float]:
        needed = {"velocity": True, "momentum": self.momentum, "average_gradient": self.centered}
        return {name: 0.0 for name, is_needed in needed.items() if is_needed}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> None:
        spread = slots[0].assign(self.rho * slots[0] + (1 - self.rho) * _squared(grad))
        grad = convert(grad)
        if self.centered:
            spread = spread - square(slots[-1].assign(self.rho * slots[-1] + (1 - self.rho) * grad))
        change = rate * grad / sqrt(spread + self.epsilon)
        if self.momentum:
            change = slots[1].assign(self.momentum * slots[1] + change)
        variable.assign_sub(change)


class Adagrad(Optimizer):
    def __init__(
        self,
        learning_rate: Any = 0.001,
        initial_accumulator_value: float = 0.1,
        epsilon: float = 1e-7,
        **common: Any,
    ) -> None:
        super().__init__(learning_rate, **common)
        self.initial_accumulator_value = initial_accumulator_value
        self.epsilon = epsilon

    def _slot_values(self) -> dict[str, float]:
        return {"accumulator": self.initial_accumulator_value}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> None:
        total = slots[0].assign_add(_squared(grad))
        variable.assign_sub(rate * grad / sqrt(total + self.epsilon))
