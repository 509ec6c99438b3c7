"""Learning rates that change with the step: Keras's schedules, and `tf.train`'s decay functions."""

from __future__ import annotations

import math
from typing import Any

import _run
from _tensorflow import Tensor, convert, executing_eagerly, op, scope

from tensorflow._src import elementwise
from tensorflow._src.elementwise import cast


class LearningRateSchedule:
    def __call__(self, step: Any) -> Any:
        raise _run.mistake(
            NotImplementedError(f"{type(self).__name__} must override `__call__(self, step)`.")
        )

    def get_config(self) -> dict[str, Any]:
        return dict(vars(self))

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Any:
        return cls(**config)


class _Decay(LearningRateSchedule):
    """A schedule that is a function of the first rate and of how far the decay has come."""

    def __init__(self, initial_learning_rate: Any, decay_steps: Any, name: str | None) -> None:
        self.initial_learning_rate = initial_learning_rate
        self.decay_steps = decay_steps
        self.name = name

    def __call__(self, step: Any) -> Any:
        with scope(self.name, type(self).__name__) as name:
            rate = convert(self.initial_learning_rate, None, "initial_learning_rate")
            return self._rate(
                rate, cast(step, rate.dtype), cast(self.decay_steps, rate.dtype), name
            )

    def _rate(self, first: Tensor, step: Any, steps: Any, name: Any) -> Any:
        raise NotImplementedError


class _PeriodicDecay(_Decay):
    def __init__(
        self,
        initial_learning_rate: Any,
        decay_steps: Any,
        decay_rate: Any,
        staircase: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(initial_learning_rate, decay_steps, name)
        self.decay_rate = decay_rate
        self.staircase = staircase

    def _periods(self, step: Any, steps: Any) -> Any:
        return elementwise.floor(step / steps) if self.staircase else step / steps


class ExponentialDecay(_PeriodicDecay):
    def _rate(self, first: Tensor, step: Any, steps: Any, name: Any) -> Any:
        factor = elementwise.power(cast(self.decay_rate, first.dtype), self._periods(step, steps))
        return op("Mul", name, first, factor)


class InverseTimeDecay(_PeriodicDecay):
    def _rate(self, first: Tensor, step: Any, steps: Any, name: Any) -> Any:
        growth = cast(self.decay_rate, first.dtype) * self._periods(step, steps)
        return op("RealDiv", name, first, 1.0 + growth)


class PolynomialDecay(_Decay):
    def __init__(
        self,
        initial_learning_rate: Any,
        decay_steps: Any,
        end_learning_rate: Any = 0.0001,
        power: Any = 1.0,
        cycle: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__(initial_learning_rate, decay_steps, name)
        self.end_learning_rate = end_learning_rate
        self.power = power
        self.cycle = cycle

    def _rate(self, first: Tensor, step: Any, steps: Any, name: Any) -> Any:
        last, power = cast(self.end_learning_rate, first.dtype), cast(self.power, first.dtype)
        if self.cycle:
            steps = steps * elementwise.maximum(elementwise.ceil(step / steps), 1.0)
        else:
            step = elementwise.minimum(step, steps)
        return op("AddV2", name, (first - last) * elementwise.power(1 - step / steps, power), last)


class CosineDecay(_Decay):
    def __init__(
        self, initial_learning_rate: Any, decay_steps: Any, alpha: Any = 0.0, name: Any = None
    ) -> None:
        super().__init__(initial_learning_rate, decay_steps, name)
        self.alpha = alpha

    def _rate(self, first: Tensor, step: Any, steps: Any, name: Any) -> Any:
        angle = math.pi * (elementwise.minimum(step, steps) / steps)
        remaining = 0.5 * (1.0 + elementwise.cos(angle))
        return op("Mul", name, first, (1 - self.alpha) * remaining + self.alpha)


class PiecewiseConstantDecay(LearningRateSchedule):
    def __init__(self, boundaries: Any, values: Any, name: str | None = None) -> None:
        if len(boundaries) != len(values) - 1:
            raise ValueError("The length of boundaries should be 1 less than the length of values")
        self.boundaries = boundaries
        self.values = values
        self.name = name

    def __call__(self, step: Any) -> Any:
        from tensorflow._src import cases

        with scope(self.name, "PiecewiseConstant"):
            step = convert(step)
            limits = [cast(boundary, step.dtype.base_dtype) for boundary in self.boundaries]
            values = [convert(value) for value in self.values]
            tests = [step <= limits[0], step > limits[-1]]
            tests += [(step > low) & (step <= high) for low, high in zip(limits, limits[1:])]
            branches = [lambda v=value: v for value in [values[0], values[-1], *values[1:-1]]]
            return cases.case(list(zip(tests, branches)), branches[0], exclusive=True)


def _at_step(schedule: LearningRateSchedule, step: Any) -> Any:
    """In a graph, the rate as a tensor. Eagerly, a function that computes it anew each time."""
    if step is None:
        raise ValueError("global_step is required for a learning rate that decays.")
    return (lambda: schedule(step)) if executing_eagerly() else schedule(step)


def exponential_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Any:
    schedule = ExponentialDecay(learning_rate, decay_steps, decay_rate, staircase, name)
    return _at_step(schedule, global_step)


def natural_exp_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Any:
    factor = elementwise.exp(elementwise.negative(decay_rate))
    return exponential_decay(learning_rate, global_step, decay_steps, factor, staircase, name)


def inverse_time_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    decay_rate: Any,
    staircase: bool = False,
    name: str | None = None,
) -> Any:
    schedule = InverseTimeDecay(learning_rate, decay_steps, decay_rate, staircase, name)
    return _at_step(schedule, global_step)


def polynomial_decay(
    learning_rate: Any,
    global_step: Any,
    decay_steps: Any,
    end_learning_rate: Any = 0.0001,
    power: Any = 1.0,
    cycle: bool = False,
    name: str | None = None,
) -> Any:
    schedule = PolynomialDecay(learning_rate, decay_steps, end_learning_rate, power, cycle, name)
    return _at_step(schedule, global_step)


def cosine_decay(
    learning_rate: Any, global_step: Any, decay_steps: Any, alpha: Any = 0.0, name: Any = None
) -> Any:
    return _at_step(CosineDecay(learning_rate, decay_steps, alpha, name), global_step)


def piecewise_constant(x: Any, boundaries: Any, values: Any, name: str | None = None) -> Any:
    return _at_step(PiecewiseConstantDecay(boundaries, values, name), x)
