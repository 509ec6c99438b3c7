"""Initializers: objects that make a variable's first value from its shape."""

from __future__ import annotations

import math
from typing import Any

from _tensorflow import TensorShape, as_dtype, constant_v1

from tensorflow._src import fills, random_ops

# The standard deviation of a unit normal that is cut off at two deviations.
_TRUNCATED_STDDEV = 0.87962566103423978


class Initializer:
    def __init__(self, dtype: Any = "float32") -> None:
        self.dtype = as_dtype(dtype)

    def __call__(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        del partition_info  # Variables are never partitioned.
        return self._make(shape, dtype or self.dtype)

    def get_config(self) -> dict[str, Any]:
        return {**vars(self), "dtype": self.dtype.name}

    def _make(self, shape: Any, dtype: Any) -> Any:
        raise NotImplementedError


class Zeros(Initializer):
    def _make(self, shape: Any, dtype: Any) -> Any:
        return fills.zeros(shape, dtype)


class Ones(Initializer):
    def _make(self, shape: Any, dtype: Any) -> Any:
        return fills.ones(shape, dtype)


class Constant(Initializer):
    def __init__(self, value: Any = 0, dtype: Any = "float32", verify_shape: bool = False) -> None:
        super().__init__(dtype)
        self.value = value
        self.verify_shape = verify_shape

    def _make(self, shape: Any, dtype: Any) -> Any:
        return constant_v1(self.value, dtype, shape, verify_shape=self.verify_shape)


class RandomUniform(Initializer):
    def __init__(
        self, minval: Any = 0.0, maxval: Any = None, seed: Any = None, dtype: Any = "float32"
    ) -> None:
        super().__init__(dtype)
        self.minval, self.maxval, self.seed = minval, maxval, seed

    def _make(self, shape: Any, dtype: Any) -> Any:
        return random_ops.uniform(shape, self.minval, self.maxval, dtype, self.seed)


class RandomNormal(Initializer):
    def __init__(
        self, mean: Any = 0.0, stddev: Any = 1.0, seed: Any = None, dtype: Any = "float32"
    ) -> None:
        super().__init__(dtype)
        self.mean, self.stddev, self.seed = mean, stddev, seed

    def _make(self, shape: Any, dtype: Any) -> Any:
        return random_ops.normal(shape, self.mean, self.stddev, dtype, self.seed)


class TruncatedNormal(RandomNormal):
    def _make(self, shape: Any, dtype: Any) -> Any:
        return random_ops.truncated_normal(shape, self.mean, self.stddev, dtype, self.seed)


class RandomUniformV2(RandomUniform):
    def __init__(self, minval: Any = -0.05, maxval: Any = 0.05, seed: Any = None) -> None:
        super().__init__(minval, maxval, seed)

    def _make(self, shape: Any, dtype: Any) -> Any:
        if self.seed is None:
            return super()._make(shape, dtype)
        return _stateless().uniform(shape, [self.seed, 0], self.minval, self.maxval, dtype)


class RandomNormalV2(RandomNormal):
    def __init__(self, mean: Any = 0.0, stddev: Any = 0.05, seed: Any = None) -> None:
        super().__init__(mean, stddev, seed)

    def _make(self, shape: Any, dtype: Any) -> Any:
        if self.seed is None:
            return super()._make(shape, dtype)
        return _stateless().normal(shape, [self.seed, 0], self.mean, self.stddev, dtype)


def _stateless() -> Any:
    """With a seed, 2.x's initializers give the same values each time."""
    from tensorflow._src import stateless_random

    return stateless_random


class VarianceScaling(Initializer):
    """Draws with a variance of `scale` over the number of a layer's inputs, outputs, or both."""

    def __init__(
        self,
        scale: float = 1.0,
        mode: str = "fan_in",
        distribution: str = "truncated_normal",
        seed: Any = None,
        dtype: Any = "float32",
    ) -> None:
        super().__init__(dtype)
        if mode not in ("fan_in", "fan_out", "fan_avg"):
            raise ValueError(f"`mode` must be 'fan_in', 'fan_out' or 'fan_avg'. Received: {mode}")
        if distribution not in ("normal", "truncated_normal", "untruncated_normal", "uniform"):
            raise ValueError(f"Invalid `distribution`: {distribution}")
        self.scale, self.mode, self.distribution, self.seed = scale, mode, distribution, seed

    def _make(self, shape: Any, dtype: Any) -> Any:
        variance = self.scale / max(1.0, _fans(TensorShape(shape).as_list())[self.mode])
        if self.distribution == "uniform":
            limit = math.sqrt(3.0 * variance)
            return random_ops.uniform(shape, -limit, limit, dtype, self.seed)
        if self.distribution == "untruncated_normal":
            return random_ops.normal(shape, 0.0, math.sqrt(variance), dtype, self.seed)
        stddev = math.sqrt(variance) / _TRUNCATED_STDDEV
        return random_ops.truncated_normal(shape, 0.0, stddev, dtype, self.seed)


class UniformUnitScaling(Initializer):
    def __init__(self, factor: float = 1.0, seed: Any = None, dtype: Any = "float32") -> None:
        super().__init__(dtype)
        self.factor, self.seed = factor, seed

    def _make(self, shape: Any, dtype: Any) -> Any:
        inputs = max(1, math.prod(TensorShape(shape).as_list()[:-1]))
        limit = self.factor * math.sqrt(3 / inputs)
        return random_ops.uniform(shape, -limit, limit, dtype, self.seed)


def _fans(dims: list[int]) -> dict[str, float]:
    """The last two axes are inputs and outputs, and any before them a kernel's window."""
    window = math.prod(dims[:-2])
    inputs, outputs = dims[-2:] if len(dims) > 1 else (math.prod(dims),) * 2
    fan_in, fan_out = inputs * window, outputs * window
    return {"fan_in": fan_in, "fan_out": fan_out, "fan_avg": (fan_in + fan_out) / 2}


def _scaling(name: str, scale: float, mode: str, distribution: str) -> type[VarianceScaling]:
    class Preset(VarianceScaling):
        def __init__(self, seed: Any = None, dtype: Any = "float32") -> None:
            super().__init__(scale, mode, distribution, seed, dtype)

    Preset.__name__ = name
    return Preset


GlorotUniform = _scaling("GlorotUniform", 1.0, "fan_avg", "uniform")
GlorotNormal = _scaling("GlorotNormal", 1.0, "fan_avg", "truncated_normal")
HeUniform = _scaling("HeUniform", 2.0, "fan_in", "uniform")
HeNormal = _scaling("HeNormal", 2.0, "fan_in", "truncated_normal")
LecunUniform = _scaling("LecunUniform", 1.0, "fan_in", "uniform")
LecunNormal = _scaling("LecunNormal", 1.0, "fan_in", "truncated_normal")


def contrib_variance_scaling(
    factor: float = 2.0,
    mode: str = "FAN_IN",
    uniform: bool = False,
    seed: Any = None,
    dtype: Any = "float32",
) -> VarianceScaling:
    if uniform:
        return VarianceScaling(factor, mode.lower(), "uniform", seed, dtype)
    # It makes up for truncation with a rounder number than VarianceScaling does.
    scale = 1.3 * factor * _TRUNCATED_STDDEV**2
    return VarianceScaling(scale, mode.lower(), "truncated_normal", seed, dtype)


def xavier(uniform: bool = True, seed: Any = None, dtype: Any = "float32") -> VarianceScaling:
    return contrib_variance_scaling(1.0, "FAN_AVG", uniform, seed, dtype)
