"""`tf.random.Generator`: Philox's counter and key, in a variable that each draw advances."""

from __future__ import annotations

from typing import Any

from _tensorflow import as_dtype, convert, op

from tensorflow._src import dispatch, elementwise, graphs, random_ops
from tensorflow._src.module import Module
from tensorflow._src.variables import Variable

_PHILOX = 1
_COUNTS_PER_NUMBER = 256
_global: list[Generator] = []


def _state_from(seed: Any) -> list[int]:
    if isinstance(seed, int):
        seed = [seed >> shift for shift in (0, 64, 128)]
    words = [0, 0, 0, *map(int, seed[:3])][-3:]
    return [(word + 2**63) % 2**64 - 2**63 for word in words]


class Generator(Module):
    algorithm = _PHILOX

    def __init__(self, copy_from: Any = None, state: Any = None, alg: Any = None) -> None:
        if alg not in (None, "philox", _PHILOX):
            raise NotImplementedError(f"graphloop does not support the random algorithm {alg!r}")
        super().__init__()
        state = state if copy_from is None else copy_from.state
        self.state: Any = Variable(state, False, name="StateVar", dtype="int64")

    @classmethod
    def from_seed(cls, seed: Any, alg: Any = None) -> Generator:
        return cls(None, _state_from(seed), alg)

    @classmethod
    def from_state(cls, state: Any, alg: Any) -> Generator:
        return cls(None, state, alg)

    @classmethod
    def from_non_deterministic_state(cls, alg: Any = None) -> Generator:
        return cls(None, op("RandomUniformInt", None, [3], convert(0, "int64"), 2**62), alg)

    def reset(self, state: Any) -> None:
        self.state.assign(state)

    def reset_from_seed(self, seed: Any) -> None:
        self.reset(_state_from(seed))

    def _draw(self, op_type: str, shape: Any, *bounds: Any, dtype: Any) -> Any:
        dispatch.note_approximation("tf.random.Generator")
        shape, state = random_ops.shape_tensor(shape), convert(self.state)
        count = op("Prod", None, elementwise.cast(shape, "int64"), 0)
        self.state.assign(state + count * [_COUNTS_PER_NUMBER, 0, 0])
        words = elementwise.cast(state, "uint64")
        return op(op_type, None, shape, words[2:], words[:2], _PHILOX, *bounds, dtype=dtype)

    def normal(
        self,
        shape: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = "float32",
        name: Any = None,
    ) -> Any:
        return self._draw("StatelessRandomNormalV2", shape, dtype=dtype) * stddev + mean

    def truncated_normal(
        self,
        shape: Any,
        mean: Any = 0.0,
        stddev: Any = 1.0,
        dtype: Any = "float32",
        name: Any = None,
    ) -> Any:
        return self._draw("StatelessTruncatedNormalV2", shape, dtype=dtype) * stddev + mean

    def uniform(
        self,
        shape: Any,
        minval: Any = 0,
        maxval: Any = None,
        dtype: Any = "float32",
        name: Any = None,
    ) -> Any:
        if as_dtype(dtype).is_integer and (minval is None) != (maxval is None):
            raise ValueError("For an integer `dtype`, give both `minval` and `maxval`, or neither.")
        if minval is None:
            return self._draw("StatelessRandomUniformFullIntV2", shape, dtype=dtype)
        low, high = convert(minval, dtype), convert(1 if maxval is None else maxval, dtype)
        if as_dtype(dtype).is_integer:
            return self._draw("StatelessRandomUniformIntV2", shape, low, high, dtype=dtype)
        return self._draw("StatelessRandomUniformV2", shape, dtype=dtype) * (high - low) + low

    def make_seeds(self, count: int = 1) -> Any:
        keys = self.uniform([count], None, None, "int64")
        return convert([keys, 0 * keys])

    def split(self, count: int = 1) -> list[Generator]:
        return [Generator(None, convert([0, 0, key])) for key in self.make_seeds(count)[0]]


def get_global_generator() -> Generator:
    if not _global:
        with graphs.init_scope():
            _global.append(Generator.from_non_deterministic_state())
    return _global[0]


def set_global_generator(generator: Generator) -> None:
    _global[:] = [generator]
