"""The methods of `complex`, which the class takes on when its first number is made."""

from __future__ import annotations

import math
from typing import Any


def _parts(value: Any) -> tuple[float, float] | None:
    if isinstance(value, complex):
        return value.real, value.imag
    is_real = isinstance(value, (int, float)) or getattr(value, "ndim", None) == 0
    return (float(value), 0.0) if is_real and not hasattr(value, "numpy") else None


def _parse(text: str) -> tuple[float, float]:
    text = text.strip().removeprefix("(").removesuffix(")").lower()
    if not text.endswith("j"):
        return float(text), 0.0
    signs = [at for at, each in enumerate(text) if each in "+-" and text[at - 1] != "e"]
    at = signs[-1] if signs else 0
    imag = text[at:-1]
    return float(text[:at] or 0), float(imag + "1" * (imag in ("", "+", "-")))


def _initialize(self: Any, real: Any = 0.0, imag: Any = None) -> None:
    if isinstance(real, str):
        a, b = _parse(real)
    else:
        a, b = _parts(real.__complex__() if hasattr(real, "__complex__") else real) or (real, 0.0)
    if isinstance(imag, complex):
        a, b = a - imag.imag, b + imag.real
    elif imag is not None:
        b = b + imag if isinstance(real, complex) else imag
    vars(self).update(real=float(a), imag=float(b))


def _quotient(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    if not c and not d:
        raise ZeroDivisionError("complex division by zero")
    if abs(c) < abs(d):
        a, b, c, d = b, -a, d, -c
    ratio = d / c
    scale = c + d * ratio
    return (a + b * ratio) / scale, (b - a * ratio) / scale


def _power(a: float, b: float, c: float, d: float) -> tuple[float, float]:
    if not d and c.is_integer() and abs(c) <= 100:
        result, square, count = complex(1), complex(a, b), int(abs(c))
        while count:
            result, square, count = (
                result * square if count & 1 else result,
                square * square,
                count >> 1,
            )
        result = result if c >= 0 else 1 / result
        return result.real, result.imag
    if not a and not b:
        if d or c < 0:
            raise ZeroDivisionError("0.0 to a negative or complex power")
        return 0.0, 0.0
    radius, angle = math.hypot(a, b), math.atan2(b, a)
    length, phase = radius**c / math.exp(angle * d), angle * c + d * math.log(radius)
    return length * math.cos(phase), length * math.sin(phase)


def _add_operator(name: str, formula: Any) -> None:
    def apply(x: Any, y: Any) -> Any:
        left, right = _parts(x), _parts(y)
        return complex(*formula(*left, *right)) if left and right else NotImplemented

    setattr(complex, f"__{name}__", apply)
    setattr(complex, f"__r{name}__", lambda self, other: apply(other, self))


def _text(self: Any) -> str:
    real, imag = [repr(part).removesuffix(".0") for part in (self.real, self.imag)]
    return f"{imag}j" if real == "0" else f"({real}{'+' * (imag[0] != '-')}{imag}j)"


def _format(self: Any, spec: str) -> str:
    if spec and spec[0] != ".":
        raise NotImplementedError(f"graphloop cannot format a complex number as '{spec}'")
    return f"{self.real:{spec}}{self.imag:+{spec}}j" if spec else _text(self)


def _equals(self: Any, other: Any) -> Any:
    return NotImplemented if _parts(other) is None else _parts(self) == _parts(other)


_add_operator("add", lambda a, b, c, d: (a + c, b + d))
_add_operator("sub", lambda a, b, c, d: (a - c, b - d))
_add_operator("mul", lambda a, b, c, d: (a * c - b * d, a * d + b * c))
_add_operator("truediv", _quotient)
_add_operator("pow", _power)
_METHODS: dict[str, Any] = {
    "__init__": _initialize,
    "__repr__": _text,
    "__format__": _format,
    "__eq__": _equals,
    "__hash__": lambda z: hash(z.real) + 1000003 * hash(z.imag),
    "__bool__": lambda z: bool(z.real or z.imag),
    "__abs__": lambda z: math.hypot(z.real, z.imag),
    "__neg__": lambda z: complex(-z.real, -z.imag),
    "__pos__": lambda z: z,
    "conjugate": lambda z: complex(z.real, -z.imag),
}
for _name, _method in _METHODS.items():
    setattr(complex, _name, _method)
