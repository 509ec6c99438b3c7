"""The everyday functions of complex numbers."""

from __future__ import annotations

import math
from math import e as e
from math import pi as pi
from typing import Any


def phase(z: Any) -> float:
    return math.atan2(z.imag, z.real)


def polar(z: Any) -> tuple[float, float]:
    return float(abs(z)), phase(z)


def rect(r: float, phi: float) -> complex:
    return complex(r * math.cos(phi), r * math.sin(phi))


def exp(z: Any) -> complex:
    return rect(math.exp(z.real), z.imag)


def log(z: Any) -> complex:
    return complex(math.log(abs(z)), phase(z))


def sqrt(z: Any) -> complex:
    larger = math.sqrt((abs(z) + abs(z.real)) / 2)
    smaller = abs(z.imag) / (2 * larger) if larger else 0.0
    real, imag = (larger, smaller) if z.real >= 0 else (smaller, larger)
    return complex(real, math.copysign(imag, z.imag))
