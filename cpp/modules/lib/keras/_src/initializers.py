"""`keras.initializers`. A random one keeps one seed, and so gives the same values each time."""

from __future__ import annotations

import math
from typing import Any

import _run
import _tensorflow

from keras._src import configs, random, state
from keras._src.configs import Configured
from keras._src.state import dims, dtype_name, tf

# The standard deviation of a unit normal that is cut off at two deviations.
_TRUNCATED_STDDEV = 0.87962566103423978

get = configs.getter("initializers")


class Initializer(Configured):
    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        return self._make(dims(shape), dtype_name(dtype))

    def _make(self, shape: Any, dtype: str) -> Any:
        raise _run.mistake(NotImplementedError("An initializer must have a `__call__` method."))

    def _refuse_others(self, others: dict[str, Any]) -> None:
        if not _tensorflow.is_tf2():
            others.pop("dtype", None)  # The weight's own dtype is what counts.
        super()._refuse_others(others)

    def clone(self) -> Any:
        return self.from_config(self.get_config())


class Zeros(Initializer):
    def _make(self, shape: Any, dtype: str) -> Any:
        return tf.zeros(shape, dtype)


class Ones(Initializer):
    def _make(self, shape: Any, dtype: str) -> Any:
        return tf.ones(shape, dtype)


class Constant(Initializer):
    _options = dict(value=0.0)

    def _make(self, shape: Any, dtype: str) -> Any:
        if state.is_keras2():
            return tf.constant(self.value, dtype, shape)
        return tf.keras.ops.cast(self.value, dtype) * tf.ones(shape, dtype)


class Identity(Initializer):
    _options = dict(gain=1.0)

    def _make(self, shape: Any, dtype: str) -> Any:
        if len(shape) != 2:
            raise ValueError(f"Identity initializer can only be used for 2D matrices, not {shape}")
        return self.gain * tf.eye(*shape, dtype=dtype)


class _Random(Initializer):
    seed: Any

    def _setup(self) -> None:
        self._given_seed = self.seed
        if self.seed is None and not state.is_keras2():
            self.seed = random.new_seed()

    def _seed(self) -> Any:
        """1.x's initializers use stateful ops. Keras 2 picks a seed when it first needs one."""
        if not _tensorflow.is_tf2():
            return random.SeedGenerator(self.seed)
        if self.seed is None:
            self.seed = random.new_seed()
        return self.seed

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"seed": configs.serialize(self._given_seed)}


class RandomNormal(_Random):
    _options = dict(mean=0.0, stddev=0.05, seed=None)

    def _make(self, shape: Any, dtype: str) -> Any:
        return random.normal(shape, self.mean, self.stddev, dtype, self._seed())


class TruncatedNormal(RandomNormal):
    def _make(self, shape: Any, dtype: str) -> Any:
        return random.truncated_normal(shape, self.mean, self.stddev, dtype, self._seed())


class RandomUniform(_Random):
    _options = dict(minval=-0.05, maxval=0.05, seed=None)

    def _make(self, shape: Any, dtype: str) -> Any:
        return random.uniform(shape, self.minval, self.maxval, dtype, self._seed())


class VarianceScaling(_Random):
    _options = dict(scale=1.0, mode="fan_in", distribution="truncated_normal", seed=None)
    _options.update(input_axes=None, output_axes=None)

    def _setup(self) -> None:
        super()._setup()
        if self.scale <= 0 or self.mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError("`scale` must be positive, and `mode` fan_in, fan_out or fan_avg.")
        if self.distribution not in ("uniform", "normal", "truncated_normal", "untruncated_normal"):
            raise ValueError(f"Invalid `distribution` argument: {self.distribution}")

    def _fans(self, shape: Any) -> list[int]:
        if self.input_axes is not None and self.output_axes is not None:
            return [
                math.prod(shape[i] for i in axes) for axes in (self.input_axes, self.output_axes)
            ]
        sides = shape[-2:] if len(shape) > 1 else (math.prod(shape),) * 2
        return [side * math.prod(shape[:-2]) for side in sides]

    def _make(self, shape: Any, dtype: str) -> Any:
        fan_in, fan_out = self._fans(shape)
        fan = {"fan_in": fan_in, "fan_out": fan_out}.get(self.mode, (fan_in + fan_out) / 2)
        stddev = math.sqrt(self.scale / max(1.0, fan))
        if self.distribution == "uniform":
            limit = math.sqrt(3.0 * self.scale / max(1.0, fan))
            return random.uniform(shape, -limit, limit, dtype, self._seed())
        if self.distribution == "untruncated_normal":
            return random.normal(shape, 0.0, stddev, dtype, self._seed())
        return random.truncated_normal(shape, 0.0, stddev / _TRUNCATED_STDDEV, dtype, self._seed())


def _preset(name: str, scale: float, mode: str, distribution: str) -> Any:
    members = {"scale": scale, "mode": mode, "distribution": distribution, "__module__": __name__}
    options = dict(seed=None, input_axes=None, output_axes=None)
    return type(name, (VarianceScaling,), {**members, "_options": options})


GlorotUniform = _preset("GlorotUniform", 1.0, "fan_avg", "uniform")
GlorotNormal = _preset("GlorotNormal", 1.0, "fan_avg", "truncated_normal")
HeUniform = _preset("HeUniform", 2.0, "fan_in", "uniform")
HeNormal = _preset("HeNormal", 2.0, "fan_in", "truncated_normal")
LecunUniform = _preset("LecunUniform", 1.0, "fan_in", "uniform")
LecunNormal = _preset("LecunNormal", 1.0, "fan_in", "truncated_normal")


class Orthogonal(_Random):
    _options = dict(gain=1.0, seed=None)

    def _make(self, shape: Any, dtype: str) -> Any:
        if len(shape) < 2:
            raise ValueError(f"The tensor to initialize must be at least two-dimensional: {shape}")
        rows, columns = math.prod(shape[:-1]), shape[-1]
        noise = random.normal(
            (max(rows, columns), min(rows, columns)), 0.0, 1.0, dtype, self._seed()
        )
        q, r = _tensorflow.op("Qr", None, noise)
        q *= tf.sign(tf.linalg.diag_part(r))
        return self.gain * tf.reshape(tf.transpose(q) if rows < columns else q, shape)
