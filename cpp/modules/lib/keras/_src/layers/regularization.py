"""The layers that add noise while a model trains, and otherwise do nothing."""

from __future__ import annotations

from typing import Any

from keras._src import calls, random, state
from keras._src.configs import REQUIRED
from keras._src.layer import Layer
from keras._src.layers.convolution import CHANNELS_LAST
from keras._src.state import tf


class _Noise(Layer):
    supports_masking = True

    def _setup(self) -> None:
        amount = getattr(self, next(iter(self._options)))
        if not tf.is_tensor(amount) and not 0 <= amount <= 1:
            raise ValueError(f"Expected a float value between 0 and 1. Received: {amount}")
        self._is_active = tf.is_tensor(amount) or amount > 0
        if self._is_active:
            self.seed_generator = random.SeedGenerator(self.seed)

    def _noisy(self, x: Any) -> Any:
        raise NotImplementedError

    def call(self, inputs: Any, training: Any = None) -> Any:
        if not self._is_active:
            return inputs
        unchanged = (lambda: tf.identity(inputs)) if state.is_keras2() else (lambda: inputs)
        return calls.in_phase(training, lambda: self._noisy(inputs), unchanged)


class Dropout(_Noise):
    _options = dict(rate=REQUIRED, noise_shape=None, seed=None)

    def _noisy(self, x: Any) -> Any:
        return random.dropout(x, self.rate, self.noise_shape, self.seed_generator)


class SpatialDropout1D(Dropout):
    _options = dict(rate=REQUIRED, seed=None)
    noise_shape: Any = None, 1, None


class SpatialDropout2D(Dropout):
    _options = dict(rate=REQUIRED, data_format=CHANNELS_LAST, seed=None)
    noise_shape = None, 1, 1, None


class GaussianNoise(_Noise):
    _options = dict(stddev=REQUIRED, seed=None)

    def _noisy(self, x: Any) -> Any:
        return x + random.normal(tf.shape(x), 0.0, self.stddev, x.dtype, self.seed_generator)


class GaussianDropout(_Noise):
    _options = dict(rate=REQUIRED, seed=None)

    def _noisy(self, x: Any) -> Any:
        stddev = (self.rate / (1.0 - self.rate)) ** 0.5
        return x * random.normal(tf.shape(x), 1.0, stddev, x.dtype, self.seed_generator)


class AlphaDropout(_Noise):
    _options = dict(rate=REQUIRED, seed=None)

    def _noisy(self, x: Any) -> Any:
        floor = -1.7580993408473766  # The least that selu gives.
        kept = random.uniform(tf.shape(x), seed=self.seed_generator) >= self.rate
        scale = ((1 - self.rate) * (1 + self.rate * floor**2)) ** -0.5
        return scale * (tf.where(kept, x, floor) - floor * self.rate)
