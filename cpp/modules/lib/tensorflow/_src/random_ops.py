"""Random tensors, and the two seeds that each random op is given."""

from __future__ import annotations

from typing import Any

import _tensorflow
from _tensorflow import as_dtype, convert, default_graph, executing_eagerly, op, scope

from tensorflow._src.elementwise import add, multiply

_LARGEST_SEED = 2**31 - 1
_DEFAULT_GRAPH_SEED = 87654321


class _EagerSeeds:
    seed: int | None = None
    op_seeds: Any = None


_eager = _EagerSeeds()


def set_seed(seed: int | None) -> None:
    if not executing_eagerly():
        default_graph().seed = seed
        return
    import random

    _eager.seed = seed
    _eager.op_seeds = random.Random(None if seed is None else int(seed))
    _tensorflow.restart_seeded_ops()


def eager_seed() -> int | None:
    return _eager.seed


def _global_seed() -> int | None:
    if not executing_eagerly() and default_graph().seed is not None:
        return default_graph().seed
    outermost = _tensorflow.outermost_graph()
    return _eager.seed if outermost is None else outermost.seed


def _next_op_seed() -> int:
    if executing_eagerly():
        return _eager.op_seeds.randint(0, _LARGEST_SEED)
    graph = default_graph()
    graph._seeded_ops += 1
    return graph._seeded_ops - 1


def get_seed(op_seed: int | None) -> tuple[int | None, int | None]:
    seed = _global_seed()
    if seed is None and op_seed is None:
        return None, None
    first = _DEFAULT_GRAPH_SEED if seed is None else int(seed) % _LARGEST_SEED
    second = _next_op_seed() if op_seed is None else int(op_seed)
    second %= _LARGEST_SEED
    # Two zeros would mean "unseeded" to the op.
    return (first, second) if first or second else (0, _LARGEST_SEED)


def _draw(op_type: str, name: Any, seed: int | None, *inputs: Any, **attrs: Any) -> Any:
    first, second = get_seed(seed)
    if (
        first is not None
        and not executing_eagerly()
        and getattr(default_graph(), "is_compiled", False)
    ):
        _tensorflow.note(
            "Seeded draws under jit_compile are those that TensorFlow makes without XLA."
        )
    return op(op_type, name, *inputs, seed=first, seed2=second, **attrs)


def shape_tensor(shape: Any) -> Any:
    return convert(
        shape, "int32" if isinstance(shape, (list, tuple)) and not shape else None, "shape"
    )


def _bell(
    op_type: str, shape: Any, mean: Any, stddev: Any, dtype: Any, seed: Any, name: Any
) -> Any:
    shape = shape_tensor(shape)
    mean, stddev = convert(mean, dtype, "mean"), convert(stddev, dtype, "stddev")
    return add(_draw(op_type, None, seed, shape, dtype=dtype) * stddev, mean, name)


def normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = "float32",
    seed: int | None = None,
    name: Any = None,
) -> Any:
    with scope(name, "random_normal", shape, mean, stddev) as name:
        return _bell("RandomStandardNormal", shape, mean, stddev, dtype, seed, name)


def truncated_normal(
    shape: Any,
    mean: Any = 0.0,
    stddev: Any = 1.0,
    dtype: Any = "float32",
    seed: int | None = None,
    name: Any = None,
) -> Any:
    with scope(name, "truncated_normal", shape, mean, stddev) as name:
        return _bell("TruncatedNormal", shape, mean, stddev, dtype, seed, name)


def uniform(
    shape: Any,
    minval: Any = 0,
    maxval: Any = None,
    dtype: Any = "float32",
    seed: int | None = None,
    name: Any = None,
) -> Any:
    dtype = as_dtype(dtype)
    if maxval is None:
        if dtype.is_integer:
            raise ValueError(f"Must specify maxval for integer dtype {dtype!r}")
        maxval = 1
    with scope(name, "random_uniform", shape, minval, maxval) as name:
        shape = shape_tensor(shape)
        from_zero = isinstance(minval, int) and minval == 0
        if from_zero and isinstance(maxval, int) and maxval == 1 and not dtype.is_integer:
            return _draw("RandomUniform", None, seed, shape, dtype=dtype)
        minval, maxval = convert(minval, dtype, "min"), convert(maxval, dtype, "max")
        if dtype.is_integer:
            return _draw("RandomUniformInt", name, seed, shape, minval, maxval)
        unit = _draw("RandomUniform", None, seed, shape, dtype=dtype)
        return multiply(unit, maxval) if from_zero else add(unit * (maxval - minval), minval, name)


def shuffle(value: Any, seed: int | None = None, name: Any = None) -> Any:
    return _draw("RandomShuffle", name, seed, value)


def categorical(
    logits: Any, num_samples: Any, dtype: Any = None, seed: int | None = None, name: Any = None
) -> Any:
    with scope(name, "categorical", logits):
        logits = convert(logits, name="logits")
        return _draw("Multinomial", None, seed, logits, num_samples, output_dtype=dtype)


def multinomial(
    logits: Any, num_samples: Any, seed: Any = None, name: Any = None, output_dtype: Any = None
) -> Any:
    return categorical(logits, num_samples, output_dtype, seed, name or "multinomial")
