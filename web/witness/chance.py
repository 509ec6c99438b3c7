"""Has both versions of a job draw the same random numbers."""

from __future__ import annotations

import collections
import itertools
import random
import sys
import weakref
import zlib
from typing import Any

from .setting import LOADING, OPS, SETTING, patch

RANDOM_OPS = "tensorflow.python.ops.gen_random_ops"


def seed_of(*key: Any) -> int:
    return zlib.crc32(repr(key).encode()) % (2**31 - 2) + 1


def seed_generators(default_rng: Any) -> Any:
    made = itertools.count()
    return lambda seed=None: default_rng(next(made) if seed is None else seed)


def seed_ops(get_seed: Any) -> Any:
    """TensorFlow seeds an op by its place in the graph, which a fix moves. We count by function."""
    unseeded: collections.Counter[str] = collections.Counter()
    by_graph: weakref.WeakKeyDictionary[Any, Any] = weakref.WeakKeyDictionary()

    def seed_by_count(op_seed: Any) -> Any:
        if op_seed is not None:
            return get_seed(op_seed)
        context = sys.modules["tensorflow.python.eager.context"]
        is_eager = context.executing_eagerly()
        graph = sys.modules[OPS].get_default_graph()
        is_seeded = (context.global_seed() if is_eager else graph.seed) is not None
        if is_seeded and (is_eager or graph.building_function):
            return get_seed(None)
        counts = by_graph.setdefault(graph, collections.Counter()) if is_seeded else unseeded
        function = sys._getframe(1).f_code.co_name
        counts[function] += 1
        return get_seed(seed_of(function, counts[function]))

    return seed_by_count


def draw_by_count(name: str, draw: Any) -> None:
    """No seed makes one op that runs n times draw what n ops do. So NumPy draws in their place."""
    counts: collections.Counter[Any] = collections.Counter()

    def wrap(original: Any) -> Any:
        def random_op(shape: Any, dtype: Any, **others: Any) -> Any:
            tf, numpy = sys.modules["tensorflow"], sys.modules["numpy"]
            plain = tf.as_dtype(dtype).as_numpy_dtype

            def next_draw(sizes: Any) -> Any:
                key = tuple(numpy.asarray(sizes).tolist())
                counts[key] += 1
                source = numpy.random.RandomState(seed_of(name, key, counts[key]))
                return numpy.asarray(draw(source, key), plain)

            drawn = tf.numpy_function(next_draw, [shape], dtype)
            drawn.set_shape(original(shape, dtype, **others).shape)
            return drawn

        return random_op

    patch(RANDOM_OPS, name, wrap)


def install() -> None:
    random.seed(0)
    LOADING.after("numpy.random", lambda module: module.seed(0))
    patch("numpy.random", "default_rng", seed_generators)
    patch("tensorflow.python.framework.random_seed", "get_seed", seed_ops)
    if SETTING["manner"] == "counted":
        draw_by_count("random_uniform", lambda source, shape: source.uniform(size=shape))
        draw_by_count("random_standard_normal", lambda source, shape: source.normal(size=shape))
        draw_by_count("truncated_normal", lambda source, shape: source.uniform(-2, 2, shape))
