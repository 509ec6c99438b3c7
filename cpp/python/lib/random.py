"""Random values. Each function draws as CPython's does, so a seed gives CPython's sequence."""

from __future__ import annotations

import _random
import math
from typing import Any


def _require_sequence(population: Any) -> None:
    if isinstance(population, (set, frozenset, dict)):
        raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")


class Random(_random.Random):
    def __init__(self, x: Any = None) -> None:
        self.seed(x)

    def seed(self, a: Any = None) -> None:
        if isinstance(a, (str, bytes)):
            raise NotImplementedError("graphloop seeds `random` with numbers only")
        super().seed(hash(a) % 2**64 if isinstance(a, float) else a)
        self._spare_gauss: float | None = None

    def getstate(self) -> Any:
        return 3, super().getstate(), self._spare_gauss

    def setstate(self, state: Any) -> None:
        _, words, self._spare_gauss = state
        super().setstate(words)

    def __deepcopy__(self, memo: object = None) -> Random:
        duplicate = type(self).__new__(type(self))
        vars(duplicate).update(vars(self))
        duplicate.setstate(self.getstate())
        return duplicate

    __copy__ = __deepcopy__

    def _below(self, limit: int) -> int:
        bits = limit.bit_length()
        while (drawn := self.getrandbits(bits)) >= limit:
            pass
        return drawn

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if stop is None:
            start, stop = 0, start
        for bound in start, stop, step:
            if not hasattr(bound, "__index__"):
                kind = type(bound).__name__
                raise TypeError(f"'{kind}' object cannot be interpreted as an integer")
        start, stop, step = int(start), int(stop), int(step)
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError(f"empty range in randrange({start}, {stop})")
        return start + step * self._below(count)

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def choice(self, seq: Any) -> Any:
        if not len(seq):
            raise IndexError("Cannot choose from an empty sequence")
        return seq[self._below(len(seq))]

    def shuffle(self, x: Any) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Any, k: int) -> list[Any]:
        _require_sequence(population)
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("Sample larger than population or is negative")
        # CPython redraws repeats when a set of k items is smaller than a list of the population.
        if size > 21 + (4 ** math.ceil(math.log(k * 3, 4)) if k > 5 else 0):
            chosen: dict[int, Any] = {}
            while len(chosen) < k:
                index = self._below(size)
                chosen[index] = population[index]
            return list(chosen.values())
        pool, drawn = list(population), []
        for left in range(size, size - k, -1):
            index = self._below(left)
            drawn.append(pool[index])
            pool[index] = pool[left - 1]
        return drawn

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(self.random() * size)] for _ in range(k)]
        from bisect import bisect
        from itertools import accumulate

        sums = list(accumulate(weights) if cum_weights is None else cum_weights)
        if len(sums) != size:
            raise ValueError("The number of weights does not match the population")
        if sums[-1] <= 0:
            raise ValueError("Total of weights must be greater than zero")
        return [population[bisect(sums, self.random() * sums[-1], 0, size - 1)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        draw = self.random()
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if draw > peak:
            return high + (low - high) * math.sqrt((1.0 - draw) * (1.0 - peak))
        return low + (high - low) * math.sqrt(draw * peak)

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Box and Muller's method, which makes two values at a time."""
        z, self._spare_gauss = self._spare_gauss, None
        if z is None:
            angle = self.random() * math.tau
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            z, self._spare_gauss = math.cos(angle) * radius, math.sin(angle) * radius
        return mu + z * sigma

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """Kinderman and Monahan's ratio of uniforms."""
        while True:
            top, bottom = self.random(), 1.0 - self.random()
            z = 4 * math.exp(-0.5) / math.sqrt(2.0) * (top - 0.5) / bottom
            if z * z / 4.0 <= -math.log(bottom):
                return mu + z * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return math.exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -math.log(1.0 - self.random()) / lambd


_shared = Random()
_FUNCTIONS = """choice choices expovariate gauss getrandbits getstate lognormvariate normalvariate
randint random randrange sample seed setstate shuffle triangular uniform"""
globals().update({name: getattr(_shared, name) for name in _FUNCTIONS.split()})
