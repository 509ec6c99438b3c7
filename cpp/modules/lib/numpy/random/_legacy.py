"""RandomState: the Mersenne Twister, with the streams that NumPy has promised never to change."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np
from numpy.random._sampling import Sampler, drawn


class RandomState(Sampler):
    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        key = np.asarray(_numpy._BitGenerator.fresh_seed() if seed is None else seed)
        if key.dtype.kind not in "biuO":
            raise TypeError(f"Cannot cast a seed from {key.dtype!r} to dtype('int64') safely")
        if np.any(key < 0) or np.any(key >= 2**32):
            raise ValueError("Seed must be between 0 and 2**32 - 1")
        self._is_seeded = seed is not None
        self._bits = _numpy._BitGenerator.mt19937(
            key.reshape(()) if key.size == 1 and key is seed else key
        )

    def get_state(self) -> tuple[str, np.ndarray, int, int, float]:
        key, position, spare = self._bits.state()
        return "MT19937", key, position, int(spare is not None), spare or 0.0

    def set_state(self, state: tuple[str, np.ndarray, int, int, float]) -> None:
        _, key, position, has_spare, spare = state
        self._bits = _numpy._BitGenerator.restore(key, position, spare if has_spare else None)

    def random_sample(self, size: Any = None) -> Any:
        return self._bits.uniform(()).item() if size is None else self._bits.uniform(size)

    random = random_sample

    def standard_normal(self, size: Any = None) -> Any:
        return self._bits.normal(()).item() if size is None else self._bits.normal(size)

    def rand(self, *args: int) -> Any:
        return self.random_sample(args or None)

    def randn(self, *args: int) -> Any:
        return self.standard_normal(args or None)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        if size is None and dtype is int and type(low) is int and type(high) in (int, type(None)):
            # One draw a step is the commonest use, and needs none of the array machinery.
            start, stop = (0, low) if high is None else (low, high)
            if -(2**63) <= start < stop <= 2**63:
                return start + self._bits.integers((), stop - start - 1, int).item()
        draws = self._integers(low, high, size, dtype, False)
        return drawn(draws, size) if dtype in (int, bool) or size is not None else draws[()]

    def random_integers(self, low: int, high: int | None = None, size: Any = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self.randint(low, high + 1, size, np.int64)

    def bytes(self, length: int) -> Any:
        return self.randint(0, 2**32, (length + 3) // 4, np.uint32).tobytes()[:length]

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        a = np.asarray(a)
        if a.ndim > 1 or (a.ndim == 0 and a.dtype.kind not in "iu"):
            raise ValueError("a must be 1-dimensional or an integer")
        population = len(a) if a.ndim else int(a)
        positions = self._positions(
            population, size, replace, p, lambda count: self._bits.permutation(population)[:count]
        )
        return a[positions] if a.ndim else drawn(positions, size)

    def shuffle(self, x: Any) -> None:
        self._shuffle(x)

    def permutation(self, x: Any) -> np.ndarray:
        return self._permutation(x)
