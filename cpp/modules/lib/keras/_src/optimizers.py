"""The built-in optimizers. Each `_step` gives the variable as it is after the update, and reads a
slot through the assignment to it, since nothing else orders them in a 1.x graph."""

from __future__ import annotations

from typing import Any

from _tensorflow import SlicesCore, convert, op

from keras._src import state
from keras._src.optimizer import COMMON, Optimizer, squared
from keras._src.state import tf
from keras._src.variables import as_tensor


def _power(base: float, step: Any) -> Any:
    return tf.pow(as_tensor(base, step.dtype), step)


class SGD(Optimizer):
    _options = dict(learning_rate=0.01, momentum=0.0, nesterov=False, **COMMON)
    _tunable = ("momentum",)

    def _setup(self) -> None:
        if not 0 <= self.momentum <= 1 or not (
            isinstance(self.momentum, float) or state.is_keras2()
        ):
            raise ValueError("`momentum` must be a float between [0, 1].")
        super()._setup()

    def _slot_values(self) -> dict[str, float]:
        is_always_kept = state.is_keras2() and not self._is_legacy
        return {"momentum": 0.0} if self._first("momentum") or is_always_kept else {}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        if not self._first("momentum") and isinstance(grad, SlicesCore):
            return variable.scatter_sub(grad._with_values(grad.values * rate))
        if not self._first("momentum"):
            return variable.assign_sub(grad * rate)
        momentum = as_tensor(self.momentum, rate.dtype)
        velocity = slots[0].assign(slots[0] * momentum - grad * rate)
        return variable.assign_add(velocity * momentum - grad * rate if self.nesterov else velocity)


class Adam(Optimizer):
    _options = dict(learning_rate=0.001, beta_1=0.9, beta_2=0.999, epsilon=1e-7, amsgrad=False)
    _options.update(COMMON)
    _tunable = "beta_1", "beta_2"

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0, "velocity": 0.0} | ({"velocity_hat": 0.0} if self.amsgrad else {})

    def _before_steps(self) -> None:
        self._shared: dict[Any, list[Any]] = {}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        if self._is_legacy and not self.amsgrad and not variable.dtype.is_ref:
            return self._fused_step(variable, grad, rate, *slots)
        mean, variance = slots[:2]
        step = tf.cast(self.iterations + 1, variable.dtype.base_dtype)
        corrected_rate = (
            rate * tf.sqrt(1 - _power(self.beta_2, step)) / (1 - _power(self.beta_1, step))
        )
        mean = mean.assign_add((grad - mean) * (1 - self.beta_1))
        variance = variance.assign_add((squared(grad) - variance) * (1 - self.beta_2))
        if self.amsgrad:
            variance = slots[2].assign(tf.maximum(slots[2], variance))
        return variable.assign_sub(mean * corrected_rate / (tf.sqrt(variance) + self.epsilon))

    def _fused_step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        dtype = variable.dtype
        if dtype not in self._shared:
            step = tf.cast(self.iterations + 1, dtype)
            numbers = [as_tensor(each, dtype) for each in (self.beta_1, self.beta_2, self.epsilon)]
            self._shared[dtype] = [numbers[0] ** step, numbers[1] ** step, rate, *numbers]
        handles = [each.handle for each in (variable, *slots)]
        change = op("ResourceApplyAdam", None, *handles, *self._shared[dtype], convert(grad))
        return variable._after(change) if variable.constraint else change


class AdamW(Adam):
    _options = {"learning_rate": 0.001, "weight_decay": 0.004} | Adam._options
    _options["weight_decay"] = 0.004


class Adamax(Optimizer):
    _options = dict(learning_rate=0.001, beta_1=0.9, beta_2=0.999, epsilon=1e-7, **COMMON)

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0, "norm": 0.0}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        grad, step = convert(grad), tf.cast(self.iterations + 1, rate.dtype)
        mean = slots[0].assign_add((grad - slots[0]) * (1 - self.beta_1))
        norm = slots[1].assign(tf.maximum(self.beta_2 * slots[1], tf.abs(grad)))
        scale = (1 - _power(self.beta_1, step)) * (norm + self.epsilon)
        return variable.assign_sub(rate * mean / scale)


class Nadam(Adamax):
    _product: Any = None

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0, "velocity": 0.0}

    def build(self, var_list: Any) -> None:
        super().build(var_list)
        if self._product is None:
            self._product = self._filled("u_product", (), None, 1.0)

    def _momentum(self, ahead: int) -> Any:
        step = tf.cast(self.iterations + ahead, state.settings.floatx)
        return self.beta_1 * (1.0 - 0.5 * _power(0.96, step * 0.004 if self._is_legacy else step))

    def _before_steps(self) -> None:
        self._latest = (self._product.assign(self._product * self._momentum(1)),)

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        now, after, product = [
            tf.cast(x, rate.dtype) for x in (self._momentum(1), self._momentum(2), self._latest[0])
        ]
        mean = slots[0].assign_add((grad - slots[0]) * (1 - self.beta_1))
        variance = slots[1].assign_add((squared(grad) - slots[1]) * (1 - self.beta_2))
        ahead = after * mean / (1 - product * after) + (1 - now) * convert(grad) / (1 - product)
        spread = variance / (1 - _power(self.beta_2, tf.cast(self.iterations + 1, rate.dtype)))
        return variable.assign_sub(ahead * rate / (tf.sqrt(spread) + self.epsilon))


class RMSprop(Optimizer):
    _options = dict(learning_rate=0.001, rho=0.9, momentum=0.0, epsilon=1e-7, centered=False)
    _options.update(COMMON)
    _tunable = "momentum", "rho"

    def _slot_values(self) -> dict[str, float]:
        needed = {
            "velocity": True,
            "momentum": self._first("momentum"),
            "average_gradient": self.centered,
        }
        return {name: 0.0 for name, is_needed in needed.items() if is_needed}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        spread = slots[0].assign(self.rho * slots[0] + (1 - self.rho) * squared(grad))
        grad = convert(grad)
        if self.centered:
            mean = slots[-1].assign(self.rho * slots[-1] + (1 - self.rho) * grad)
            spread = spread - tf.square(mean)
        if self._is_legacy and not self._first("momentum"):
            return variable.assign_sub(rate * grad / (tf.sqrt(spread) + self.epsilon))
        change = rate * grad / tf.sqrt(spread + self.epsilon)
        if self._first("momentum"):
            change = slots[1].assign(self.momentum * slots[1] + change)
        return variable.assign_sub(change)


class Adagrad(Optimizer):
    _options = dict(learning_rate=0.001, initial_accumulator_value=0.1, epsilon=1e-7, **COMMON)

    def _slot_values(self) -> dict[str, float]:
        return {"accumulator": self.initial_accumulator_value}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        total = slots[0].assign_add(squared(grad))
        size = tf.sqrt(total) + self.epsilon if self._is_legacy else tf.sqrt(total + self.epsilon)
        return variable.assign_sub(rate * grad / size)


class Adadelta(Optimizer):
    _options = dict(learning_rate=0.001, rho=0.95, epsilon=1e-7, **COMMON)

    def _slot_values(self) -> dict[str, float]:
        return {"accumulated_grad": 0.0, "accumulated_delta_var": 0.0}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        grads = slots[0].assign(self.rho * slots[0] + (1 - self.rho) * squared(grad))
        change = tf.sqrt(slots[1] + self.epsilon) * convert(grad) / tf.sqrt(grads + self.epsilon)
        kept = slots[1].assign(self.rho * slots[1] + (1 - self.rho) * tf.square(change))
        with tf.control_dependencies([kept] if state.in_graph() else []):
            return variable.assign_sub(rate * change)


class Lion(Optimizer):
    _options = dict(learning_rate=0.001, beta_1=0.9, beta_2=0.99, **COMMON)

    def _slot_values(self) -> dict[str, float]:
        return {"momentum": 0.0}

    def _step(self, variable: Any, grad: Any, rate: Any, *slots: Any) -> Any:
        grad, mean = convert(grad), convert(slots[0])
        kept = slots[0].assign(mean * self.beta_2 + grad * (1 - self.beta_2))
        with tf.control_dependencies([kept] if state.in_graph() else []):
            return variable.assign_sub(
                rate * tf.sign(mean * self.beta_1 + grad * (1 - self.beta_1))
            )


def __getattr__(name: str) -> Any:
    """`LegacyAdam` and so on, which are `keras.optimizers.legacy`."""
    if not name.startswith("Legacy"):
        raise AttributeError(name)
    state.only_in_keras2(ImportError("`keras.optimizers.legacy` is not supported in Keras 3."))
    kind = name.removeprefix("Legacy")
    return type(kind, (globals()[kind],), {"_is_legacy": True, "__module__": __name__})
