"""`keras.random`. Keras 3 draws with stateless ops, from seeds that Python's `random` gives."""

from __future__ import annotations

import random
from typing import Any

from keras._src import state, variables
from keras._src.state import dtype_name, tf
from keras._src.symbolic import op


def new_seed() -> int:
    source = state.settings.seeds if state.is_keras2() else None
    return (source or random).randint(1, 10**9)


class SeedGenerator:
    _tracked_in = "_seed_generators"

    def __init__(self, seed: int | None = None, name: str | None = None) -> None:
        self._initial_seed = self._next_op_seed = seed
        self._is_stateful = state.is_keras2()
        if self._is_stateful:
            return
        self.name = name or state.auto_name("SeedGenerator")
        first = new_seed() if seed is None else seed
        if not isinstance(first, int):
            raise ValueError(f"Argument `seed` must be an integer. Received: seed={seed}")
        self.state = variables.create(
            lambda: tf.constant([first, 0], "int64"), "seed_generator_state", False, self.name
        )

    def next(self, ordered: bool = True) -> Any:
        current = self.state * 1
        self.state.assign(current + [0, 1] if ordered else (current + 1) * 5387 % 933199)
        return current

    def _op_seed(self) -> int | None:
        """Keras 2's layers use TensorFlow's stateful ops, and count up from the seed given."""
        seed = self._next_op_seed
        self._next_op_seed = None if seed is None else seed + 1
        return seed

    def get_config(self) -> dict[str, Any]:
        return {"seed": self._initial_seed}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> SeedGenerator:
        return cls(**config)


def _pair(seed: Any) -> Any:
    if isinstance(seed, int):
        return tf.constant([seed % (2**31 - 2), 0])
    if seed is None:
        scope = state.scope()
        scope.seed_generator = scope.seed_generator or SeedGenerator()
        drawn = scope.seed_generator.next(ordered=False)
    elif isinstance(seed, SeedGenerator):
        drawn = seed.next()
    else:
        raise ValueError(f"Argument `seed` must be an integer or a `SeedGenerator`, not {seed}")
    return tf.cast(drawn % (2**31 - 2), "int32")


def _draw(kind: str, first: Any, seed: Any, **options: Any) -> Any:
    if seed is None and state.is_keras2():
        seed = SeedGenerator()
    if getattr(seed, "_is_stateful", False):
        return getattr(tf.random, kind)(first, seed=seed._op_seed(), **options)
    return getattr(tf.random, "stateless_" + kind)(first, seed=_pair(seed), **options)


def normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return _draw("normal", shape, seed, mean=mean, stddev=stddev, dtype=dtype_name(dtype))


def truncated_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return _draw("truncated_normal", shape, seed, mean=mean, stddev=stddev, dtype=dtype_name(dtype))


def uniform(
    shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    if "float" not in dtype_name(dtype):
        raise ValueError(f"`keras.random.uniform` requires a floating point `dtype`, not {dtype}")
    return _draw("uniform", shape, seed, minval=minval, maxval=maxval, dtype=dtype_name(dtype))


def randint(shape: Any, minval: Any, maxval: Any, dtype: Any = "int32", seed: Any = None) -> Any:
    wide = "int32" if dtype_name(dtype) == "int32" else "int64"
    return tf.cast(_draw("uniform", shape, seed, minval=minval, maxval=maxval, dtype=wide), dtype)


def categorical(logits: Any, num_samples: Any, dtype: Any = "int32", seed: Any = None) -> Any:
    return tf.cast(_draw("categorical", logits, seed, num_samples=num_samples), dtype)


def shuffle(x: Any, axis: int = 0, seed: Any = None) -> Any:
    return tf.gather(x, tf.argsort(uniform([tf.shape(x)[axis]], seed=seed)), axis=axis)


@op
def dropout(inputs: Any, rate: Any, noise_shape: Any = None, seed: Any = None) -> Any:
    if not tf.is_tensor(rate) and rate in (0, 1):
        return tf.zeros_like(inputs) if rate else inputs
    if noise_shape is not None and not tf.is_tensor(noise_shape):
        sizes = tf.shape(inputs)
        noise_shape = [sizes[axis] if n is None else n for axis, n in enumerate(noise_shape)]
    if state.is_keras2():
        op_seed = seed._op_seed() if isinstance(seed, SeedGenerator) else seed
        return tf.nn.dropout(inputs, rate, noise_shape, op_seed)
    return tf.nn.experimental.stateless_dropout(inputs, rate, _pair(seed), noise_shape=noise_shape)


def set_random_seed(seed: int) -> None:
    import numpy as np

    if not isinstance(seed, int):
        raise ValueError(f"Expected `seed` argument to be an integer. Received: seed={seed}")
    state.scope().seed_generator = None
    state.settings.seeds = random.Random(seed)
    random.seed(seed)
    np.random.seed(seed)
    tf.random.set_seed(seed)
