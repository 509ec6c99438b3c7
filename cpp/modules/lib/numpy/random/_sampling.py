"""The distributions that RandomState and Generator draw in the same way."""

from __future__ import annotations

from typing import Any

import _numpy

import numpy as np


def shape_for(size: Any, *parameters: Any) -> Any:
    if size is not None:
        return size
    if all(isinstance(parameter, (int, float)) for parameter in parameters):
        return ()
    return np.broadcast_shapes(*[np.shape(parameter) for parameter in parameters])


def drawn(draws: Any, size: Any) -> Any:
    """With no size, a single draw is a Python number."""
    return draws.item() if size is None and draws.ndim == 0 else draws


def at_least_zero(name: str, value: Any) -> np.ndarray:
    value = np.asarray(value, float)
    if (value < 0).any():
        raise ValueError(f"{name} < 0")
    return value


def positive(name: str, value: Any) -> np.ndarray:
    if np.any(np.less_equal(value, 0)):
        raise ValueError(f"{name} <= 0")
    return np.asarray(value, float)


class Sampler:
    _bits: _numpy._BitGenerator
    _is_seeded: bool

    def _scaled(self, draws: np.ndarray, loc: Any, scale: Any, size: Any) -> Any:
        np.multiply(draws, at_least_zero("scale", scale), draws)
        return drawn(np.add(draws, np.asarray(loc, float), draws), size)

    def _each(self, size: Any, draw: Any, *parameters: Any) -> Any:
        """One element at a time, for draws that interleave two distributions."""
        draws = np.empty(shape_for(size, *parameters))
        columns = [np.broadcast_to(one, draws.shape).reshape(-1).tolist() for one in parameters]
        draws.reshape(-1)[:] = [draw(*row) for row in zip(*columns)]
        return drawn(draws, size)

    def _integers(self, low: Any, high: Any, size: Any, dtype: Any, endpoint: bool) -> np.ndarray:
        dtype = np.dtype(dtype)
        if dtype.kind not in "biu":
            raise TypeError(f"Unsupported dtype {dtype!r} for randint")
        low, high = (0, low) if high is None else (low, high)
        low, high = (
            np.asarray(x, np.int64) if hasattr(x, "__len__") and np.ndim(x) else int(x)
            for x in (low, high)
        )
        last = high if endpoint else high - 1
        shape = shape_for(size, low, last)
        if np.any(last < low) and np.empty(shape, bool).size:
            raise ValueError("low >= high" if np.any(low) else "high <= 0")
        bits = 1 if dtype.kind == "b" else 8 * dtype.itemsize
        least = -(1 << bits - 1) if dtype.kind == "i" else 0
        if np.any(low < least) or np.any(last > least + (1 << bits) - 1):
            raise ValueError(
                f"{'low' if np.any(low < least) else 'high'} is out of bounds for {dtype}"
            )
        # The distance between two int64 may fit only a uint64.
        most = (last - low).astype(np.uint64) if np.ndim(last - low) else abs(last - low)
        offsets = self._bits.integers(shape, most, dtype)
        return np.asarray(offsets.astype(dtype) + np.asarray(low, dtype))

    def _weighted(self, weights: np.ndarray, shape: Any) -> Any:
        totals = weights.cumsum()
        return (totals / totals[-1]).searchsorted(self._bits.uniform(shape), "right")

    def _weighted_distinct(self, weights: np.ndarray, count: int) -> np.ndarray:
        if (weights > 0).sum() < count:
            raise ValueError("Fewer non-zero entries in p than size")
        found: list[int] = []
        while len(found) < count:
            weights[found] = 0
            found += dict.fromkeys(self._weighted(weights, count - len(found)).tolist())
        return np.array(found, np.int64)

    def _positions(self, population: int, size: Any, replace: bool, p: Any, distinct: Any) -> Any:
        """What `choice` picks. `distinct(count)` draws evenly without replacement."""
        shape = () if size is None else size
        count = np.empty(shape, bool).size
        if population <= 0 < count:
            raise ValueError("a must be greater than 0, or not empty, unless no samples are taken")
        if not replace and count > population:
            raise ValueError("Cannot take a larger sample than population when 'replace=False'")
        if p is None:
            if replace:
                return self._integers(0, population, shape, np.int64, False)
            return distinct(count).reshape(shape)
        weights = np.array(p, float)
        if weights.shape != (population,):
            raise ValueError("'a' and 'p' must have same size, and 'p' must be 1-dimensional")
        if not (weights >= 0).all():
            raise ValueError("probabilities are not non-negative, or contain NaN")
        if abs(weights.sum() - 1) > (3.5e-4 if np.asarray(p).dtype == np.float32 else 1.5e-8):
            raise ValueError("probabilities do not sum to 1")
        if replace:
            return np.asarray(self._weighted(weights, shape))
        return self._weighted_distinct(weights, count).reshape(shape)

    def _shuffle(self, x: Any, axis: int = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = x.take(self._bits.permutation(x.shape[axis]), axis)
            return
        shuffled = [x[place] for place in self._bits.permutation(len(x)).tolist()]
        for place, item in enumerate(shuffled):
            x[place] = item

    def _permutation(self, x: Any, axis: int = 0) -> np.ndarray:
        if isinstance(x, (int, np.integer)):
            return self._bits.permutation(max(x, 0))
        x = np.asarray(x)
        return x.take(self._bits.permutation(x.shape[axis]), axis)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        draws = self._bits.uniform(shape_for(size, low, high))
        np.multiply(draws, np.subtract(high, low, dtype=float), draws)
        return drawn(np.add(draws, np.asarray(low, float), draws), size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._scaled(self._bits.normal(shape_for(size, loc, scale)), loc, scale, size)

    def lognormal(self, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
        return drawn(np.exp(self.normal(mean, sigma, size)), size)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._scaled(self._bits.exponential(shape_for(size, scale)), 0, scale, size)

    def standard_exponential(self, size: Any = None) -> Any:
        return self.exponential(1.0, size)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        draws = self._bits.gamma(shape_for(size, shape, scale), at_least_zero("shape", shape))
        return self._scaled(draws, 0, scale, size)

    def standard_gamma(self, shape: Any, size: Any = None) -> Any:
        return self.gamma(shape, 1.0, size)

    def chisquare(self, df: Any, size: Any = None) -> Any:
        return self.gamma(positive("df", df) / 2, 2.0, size)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        return drawn(
            self._bits.beta(shape_for(size, a, b), positive("a", a), positive("b", b)), size
        )

    def standard_t(self, df: Any, size: Any = None) -> Any:
        def draw(freedom: float) -> float:
            return (freedom / 2) ** 0.5 * self.normal() / self.gamma(freedom / 2) ** 0.5

        return self._each(size, draw, positive("df", df))

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        u = self._bits.uniform(shape_for(size, loc, scale))
        return self._scaled(np.where(u >= 0.5, -np.log(2 - u - u), np.log(u + u)), loc, scale, size)

    def logistic(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        u = self._bits.uniform(shape_for(size, loc, scale))
        return self._scaled(np.log(u / (1 - u), u), loc, scale, size)

    def gumbel(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        u = self._bits.uniform(shape_for(size, loc, scale))
        return self._scaled(np.negative(np.log(-np.log(1 - u)), u), loc, scale, size)

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        if not np.all(np.greater_equal(lam, 0) & np.less(lam, 9e18)):
            raise ValueError("lam < 0, lam is NaN or lam value too large")
        return drawn(self._bits.poisson(shape_for(size, lam), lam).astype(np.int64), size)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        if not np.all(np.greater_equal(p, 0) & np.less_equal(p, 1)):
            raise ValueError("p < 0, p > 1 or p is NaN")
        trials = at_least_zero("n", np.asarray(n, np.int64))
        return drawn(self._bits.binomial(shape_for(size, n, p), trials, p).astype(np.int64), size)

    def multinomial(self, n: int, pvals: Any, size: Any = None) -> np.ndarray:
        chances = at_least_zero("pvals", pvals)
        if chances[:-1].sum() > 1 + 1e-12:
            raise ValueError("sum(pvals[:-1]) > 1.0")
        counts = np.zeros(_extended(size, len(chances)), np.int64)
        for row in counts.reshape(-1, len(chances)):
            left, mass = n, 1.0
            for outcome, chance in enumerate(chances[:-1].tolist()):
                row[outcome] = count = self.binomial(left, min(chance / mass, 1.0))
                left, mass = left - count, mass - chance
                if left <= 0:
                    break
            row[-1] = left
        return counts

    def dirichlet(self, alpha: Any, size: Any = None) -> np.ndarray:
        draws = self._bits.gamma(_extended(size, len(alpha)), positive("alpha", alpha))
        return draws * (1 / draws.sum(-1, keepdims=True))

    def multivariate_normal(self, mean: Any, cov: Any, size: Any = None) -> np.ndarray:
        return self._correlated(mean, cov, size, "svd")

    def _correlated(self, mean: Any, cov: Any, size: Any, method: str) -> np.ndarray:
        cov = np.asarray(cov, float)
        if cov.shape != (len(mean), len(mean)):
            raise ValueError("mean and cov must have same length, and cov must be square")
        factor = np.linalg.cholesky(cov).T if method == "cholesky" else self._axes(cov, method)
        return self._bits.normal(_extended(size, len(mean))) @ factor + mean

    def _axes(self, cov: np.ndarray, method: str) -> np.ndarray:
        """The principal axes as rows, each as long as its standard deviation."""
        if method == "svd":
            _, variances, axes = np.linalg._singular_triples(cov)
        else:
            variances, columns = np.linalg._eigenpairs(cov, "L")
            axes = columns.T
        if self._is_seeded and not np.linalg._has_numpys_vectors(cov, variances, True):
            raise NotImplementedError(
                "graphloop cannot repeat NumPy's seeded multivariate_normal for a covariance that "
                "is not diagonal, and has equal eigenvalues or more than 25 rows. Multiply "
                "standard normal draws by np.linalg.cholesky(cov).T, or leave out the seed."
            )
        return np.sqrt(abs(variances))[:, None] * axes


def _extended(size: Any, length: int) -> list[int]:
    return [length] if size is None else [*np.ravel(size), length]
