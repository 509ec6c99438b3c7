"""`keras.constraints`: what is done to a weight after each update."""

from __future__ import annotations

from typing import Any

from keras._src import configs
from keras._src.configs import Configured
from keras._src.state import settings, tf
from keras._src.variables import as_tensor

get = configs.getter("constraints")


class Constraint(Configured):
    def __call__(self, w: Any) -> Any:
        return w


class NonNeg(Constraint):
    def __call__(self, w: Any) -> Any:
        w = as_tensor(w)
        return w * tf.cast(w >= 0.0, w.dtype)


class UnitNorm(Constraint):
    _options: dict[str, Any] = dict(axis=0)

    def _wanted(self, norms: Any) -> Any:
        return 1.0

    def __call__(self, w: Any) -> Any:
        w = as_tensor(w)
        norms = tf.sqrt(tf.reduce_sum(tf.square(w), self.axis, True))
        return w * (self._wanted(norms) / (settings.epsilon + norms))


class MaxNorm(UnitNorm):
    _options = dict(max_value=2, axis=0)

    def _wanted(self, norms: Any) -> Any:
        return tf.clip_by_value(norms, 0, self.max_value)


class MinMaxNorm(UnitNorm):
    _options = dict(min_value=0.0, max_value=1.0, rate=1.0, axis=0)

    def _wanted(self, norms: Any) -> Any:
        clipped = tf.clip_by_value(norms, self.min_value, self.max_value)
        return self.rate * clipped + (1 - self.rate) * norms
