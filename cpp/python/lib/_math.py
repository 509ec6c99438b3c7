"""The functions of `math` and `int` that loop over integers or iterables, and so must pause."""

from __future__ import annotations

import math
from typing import Any


def _integer(value: Any) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"'{type(value).__name__}' object cannot be interpreted as an integer")
    return value.__index__()


def _natural(value: Any, complaint: str) -> int:
    if _integer(value) < 0:
        raise ValueError(complaint)
    return _integer(value)


def prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for item in iterable:
        start = start * item
    return start


def factorial(n: int) -> int:
    return prod(range(2, _natural(n, "factorial() not defined for negative values") + 1))


def perm(n: int, k: int | None = None) -> int:
    n = _natural(n, "n must be a non-negative integer")
    k = n if k is None else _natural(k, "k must be a non-negative integer")
    return prod(range(n - k + 1, n + 1)) if k <= n else 0


def comb(n: int, k: int) -> int:
    k = min(k, n - k) if 0 <= k <= n else k
    ordered = perm(n, k)
    return ordered and ordered // factorial(k)


def gcd(*integers: int) -> int:
    divisor = 0
    for rest in map(_integer, integers):
        while rest:
            divisor, rest = rest, divisor % rest
    return abs(divisor)


def lcm(*integers: int) -> int:
    multiple = 1
    for each in map(_integer, integers):
        multiple = each and abs(multiple * each) // gcd(multiple, each)
    return multiple


def isqrt(n: int) -> int:
    n = _natural(n, "isqrt() argument must be nonnegative")
    root = 1 << (n.bit_length() + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root


def fsum(iterable: Any) -> float:
    """Exact: every finite float is a whole multiple of 2 ** -1074."""
    exact, special = 0, 0.0
    for item in iterable:
        if math.isfinite(item):
            numerator, denominator = float(item).as_integer_ratio()
            exact += numerator << 1075 - denominator.bit_length()
        else:
            special += float(item)
    return special or exact / (1 << 1074)


def dist(p: Any, q: Any) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    return math.hypot(*[a - b for a, b in zip(p, q)])


def sumprod(p: Any, q: Any) -> Any:
    return sum([a * b for a, b in zip(p, q, strict=True)])


def _modular_inverse(value: int, modulus: int) -> int:
    factor, next_factor, rest = 1, 0, modulus
    while rest:
        quotient = value // rest
        value, rest = rest, value - quotient * rest
        factor, next_factor = next_factor, factor - quotient * next_factor
    if value != 1:
        raise ValueError("base is not invertible for the given modulus")
    return factor


def modular_power(base: int, exponent: int, modulus: int) -> int:
    if not all(isinstance(each, int) for each in (base, exponent, modulus)):
        raise TypeError("pow() 3rd argument not allowed unless all arguments are integers")
    if modulus == 0:
        raise ValueError("pow() 3rd argument cannot be 0")
    if exponent < 0:
        base = _modular_inverse(base, abs(modulus))
    result = 1
    for bit in f"{abs(exponent):b}":
        result = result * result * (base if bit == "1" else 1) % modulus
    return result


def to_bytes(value: int, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
    if value < 0 and not signed:
        raise OverflowError("can't convert negative int to unsigned")
    if value and max(value, ~value).bit_length() + signed > 8 * length:
        raise OverflowError("int too big to convert")
    data = bytes([value >> 8 * index & 0xFF for index in range(length)])
    return data[::-1] if byteorder == "big" else data


def from_bytes(data: bytes, byteorder: str = "big", *, signed: bool = False) -> int:
    value = int(bytes(data if byteorder == "big" else data[::-1]).hex() or "0", 16)
    is_negative = signed and value and value.bit_length() == 8 * len(data)
    return value - (1 << 8 * len(data)) if is_negative else value
