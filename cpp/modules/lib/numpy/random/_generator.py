"""`default_rng`: PCG64, seeded through a SeedSequence."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy._arguments import check_choice
from numpy.random._sampling import Sampler, drawn

_WORD = 0xFFFFFFFF


class _Hasher:
    """The multiplicative hash of O'Neill's seed_seq, whose multiplier moves on with each use."""

    def __init__(self, constant: int, step: int) -> None:
        self._constant, self._step = constant, step

    def __call__(self, word: int) -> int:
        word ^= self._constant
        self._constant = self._constant * self._step & _WORD
        word = word * self._constant & _WORD
        return word ^ word >> 16


def _mixed(x: int, y: int) -> int:
    word = (0xCA01F9DD * x - 0x4973F715 * y) & _WORD
    return word ^ word >> 16


def _words(entropy: Any) -> list[int]:
    if hasattr(entropy, "__len__"):
        return [word for part in entropy for word in _words(part)]
    number = entropy.__index__()
    if number < 0:
        raise ValueError("expected non-negative integer")
    return [number >> shift & _WORD for shift in range(0, max(number.bit_length(), 1), 32)]


class SeedSequence:
    def __init__(self, entropy: Any = None) -> None:
        self.entropy = _numpy._BitGenerator.fresh_seed() if entropy is None else entropy
        self._is_seeded = entropy is not None
        words = _words(self.entropy)
        hashed = _Hasher(0x43B0D7E5, 0x931E8875)
        pool = [hashed(word) for word in (words + [0] * 4)[:4]]
        for source in range(4):
            for target in range(4):
                if source != target:
                    pool[target] = _mixed(pool[target], hashed(pool[source]))
        for word in words[4:]:
            pool = [_mixed(held, hashed(word)) for held in pool]
        self._pool = pool

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> np.ndarray:
        hashed = _Hasher(0x8B51F9DD, 0x58F38DED)
        count = n_words * np.dtype(dtype).itemsize // 4
        words = np.array([hashed(self._pool[i % 4]) for i in range(count)], np.uint32)
        return np.frombuffer(words, dtype)


class PCG64:
    def __init__(self, seed: Any = None) -> None:
        sequence = seed if isinstance(seed, SeedSequence) else SeedSequence(seed)
        self._is_seeded = sequence._is_seeded
        self._bits = _numpy._BitGenerator.pcg64(sequence.generate_state(4, np.uint64))


class Generator(Sampler):
    def __init__(self, bit_generator: PCG64) -> None:
        self.bit_generator = bit_generator
        self._bits = bit_generator._bits
        self._is_seeded = bit_generator._is_seeded

    def multivariate_normal(
        self, mean: Any, cov: Any, size: Any = None, *, method: str = "svd"
    ) -> np.ndarray:
        check_choice("method", method, "svd", "eigh", "cholesky")
        return self._correlated(mean, cov, size, method)

    def random(self, size: Any = None, dtype: Any = np.float64) -> Any:
        shape = () if size is None else size
        if np.dtype(dtype) == np.float32:
            words = self._bits.integers(shape, _WORD, np.uint32)
            return drawn((words >> 8).astype(np.float32) / 2**24, size)
        return drawn(self._bits.uniform(shape), size)

    def standard_normal(self, size: Any = None, dtype: Any = np.float64) -> Any:
        shape = () if size is None else size
        if np.dtype(dtype) == np.float32:
            return drawn(self._bits.single_normal(shape).astype(np.float32), size)
        return drawn(self._bits.normal(shape), size)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        draws = self._integers(low, high, size, dtype, endpoint)
        return drawn(draws, size) if dtype in (int, bool) or size is not None else draws[()]

    def _distinct(self, population: int, count: int, shuffle: bool) -> np.ndarray:
        """The tail of a shuffle for much of a large population, and else Floyd's method."""
        if population > 10000 and count > population // (50 if shuffle else 20):
            picked = list(range(population))
            self._shuffle_tail(picked, max(population - count, 1))
            return np.array(picked[population - count :], np.int64)
        bounds = np.arange(population - count, population)
        seen: dict[int, None] = {}
        for bound, draw in zip(bounds.tolist(), self._up_to(bounds)):
            seen[bound if draw in seen else draw] = None
        picked = list(seen)
        if shuffle:
            self._shuffle_tail(picked, 1)
        return np.array(picked, np.int64)

    def _up_to(self, bounds: np.ndarray) -> list[int]:
        return self._bits.integers(bounds.shape, bounds, np.int64).tolist()

    def _shuffle_tail(self, items: list[int], first: int) -> None:
        places = np.arange(len(items) - 1, first - 1, -1)
        for i, j in zip(places.tolist(), self._up_to(places)):
            items[i], items[j] = items[j], items[i]

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        a = np.asarray(a)
        population = a.shape[axis] if a.ndim else a.__index__()
        positions = self._positions(
            population, size, replace, p, lambda count: self._distinct(population, count, shuffle)
        )
        return a.take(positions, axis) if a.ndim else drawn(positions, size)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        self._shuffle(x, axis)

    def permutation(self, x: Any, axis: int = 0) -> np.ndarray:
        return self._permutation(x, axis)


def default_rng(seed: Any = None) -> Generator:
    if isinstance(seed, Generator):
        return seed
    return Generator(seed if isinstance(seed, PCG64) else PCG64(seed))
