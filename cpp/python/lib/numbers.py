"""The numeric tower, for `isinstance`."""

from abc import ABC


class Number(ABC):  # noqa: B024
    pass


class Complex(Number):
    pass


class Real(Complex):
    pass


class Rational(Real):
    pass


class Integral(Rational):
    pass


Real.register(float)
Integral.register(int)
