"""Averages and spreads, in floating point."""

from __future__ import annotations

import math
from typing import Any


class StatisticsError(ValueError):
    pass


def _at_least(count: int, data: Any, name: str) -> list[Any]:
    values = list(data)
    if len(values) < count:
        amount = "one data point" if count == 1 else "two data points"
        raise StatisticsError(f"{name} requires at least {amount}")
    return values


def _divide(terms: list[Any], count: int) -> Any:
    """Like CPython's exact arithmetic, keeps an int when ints divide evenly."""
    if all(isinstance(term, int) for term in terms) and sum(terms) % count == 0:
        return sum(terms) // count
    return math.fsum(terms) / count


def mean(data: Any) -> Any:
    values = _at_least(1, data, "mean")
    return _divide(values, len(values))


def fmean(data: Any) -> float:
    return float(mean(data))


def median(data: Any) -> Any:
    values = sorted(_at_least(1, data, "median"))
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


def mode(data: Any) -> Any:
    values = _at_least(1, data, "mode")
    return max(values, key=values.count)


def _spread(data: Any, correction: int, name: str) -> Any:
    values = _at_least(1 + correction, data, name)
    centre = mean(values)
    return _divide([(value - centre) ** 2 for value in values], len(values) - correction)


def variance(data: Any) -> Any:
    return _spread(data, 1, "variance")


def pvariance(data: Any) -> Any:
    return _spread(data, 0, "pvariance")


def stdev(data: Any) -> float:
    return math.sqrt(variance(data))


def pstdev(data: Any) -> float:
    return math.sqrt(pvariance(data))
