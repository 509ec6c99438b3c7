"""Random tensors that depend only on their seed, which is a pair of integers."""

from __future__ import annotations

from typing import Any

from _tensorflow import as_dtype, convert, op, scope

from tensorflow._src import array_ops, nn_ops
from tensorflow._src.elementwise import add
from tensorflow._src.random_ops import shape_tensor

_AUTO_SELECT = 3


def _draw(op_type: str, shape: Any, seed: Any, alg: Any, *bounds: Any, dtype: Any) -> Any:
    if alg not in (None, "auto_select", "philox"):
        raise NotImplementedError(f"graphloop does not support the random algorithm {alg!r}")
    key, counter = op("StatelessRandomGetKeyCounter", None, convert(seed, None, "seed"))
    return op(op_type, None, shape, key, counter, _AUTO_SELECT, *bounds, dtype=dtype)


def _bell(op_type: str, default_name: str) -> Any:
    def draw(
        shape: Any,
        seed: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = "float32",
        name: Any = None,
        alg: Any = None,
    ) -> Any:
        with scope(name, default_name, shape, seed, mean, stddev) as name:
            shape = shape_tensor(shape)
            mean, stddev = convert(mean, dtype, "mean"), convert(stddev, dtype, "stddev")
            return add(_draw(op_type, shape, seed, alg, dtype=dtype) * stddev, mean, name)

    return draw


normal = _bell("StatelessRandomNormalV2", "stateless_random_normal")
truncated_normal = _bell("StatelessTruncatedNormalV2", "stateless_truncated_normal")


def uniform(
    shape: Any,
    seed: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = "float32",
    name: Any = None,
    alg: Any = None,
) -> Any:
    dtype = as_dtype(dtype)
    if dtype.is_integer and (minval is None) != (maxval is None):
        raise ValueError("For an integer `dtype`, give both `minval` and `maxval`, or neither.")
    with scope(name, "stateless_random_uniform", shape, seed, minval, maxval) as name:
        shape = shape_tensor(shape)
        if minval is None:
            return _draw("StatelessRandomUniformFullIntV2", shape, seed, alg, dtype=dtype)
        low, high = (
            convert(minval, dtype, "min"),
            convert(1 if maxval is None else maxval, dtype, "max"),
        )
        if dtype.is_integer:
            return _draw("StatelessRandomUniformIntV2", shape, seed, alg, low, high, dtype=dtype)
        unit = _draw("StatelessRandomUniformV2", shape, seed, alg, dtype=dtype)
        return add(unit * (high - low), low, name)


def categorical(
    logits: Any, num_samples: Any, seed: Any, dtype: Any = "int64", name: Any = None
) -> Any:
    with scope(name, "stateless_categorical", logits, seed):
        logits = convert(logits, name="logits")
        return op("StatelessMultinomial", None, logits, num_samples, seed, output_dtype=dtype)


def split(seed: Any, num: Any = 2, alg: Any = None) -> Any:
    seed = convert(seed)
    return uniform([num, 2], seed, None, None, seed.dtype, alg=alg)


def fold_in(seed: Any, data: Any, alg: Any = None) -> Any:
    data = convert(data)
    return array_ops.stack([uniform([], seed, None, None, data.dtype, alg=alg), data])


def dropout(
    x: Any, rate: Any, seed: Any, rng_alg: Any = None, noise_shape: Any = None, name: Any = None
) -> Any:
    def sample(shape: Any, dtype: Any) -> Any:
        return uniform(shape, seed, dtype=dtype, alg=rng_alg)

    with scope(name, "stateless_dropout", x):
        return nn_ops.drop_by(sample, x, rate, noise_shape)
