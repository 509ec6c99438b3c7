"""The numeric tower, for `isinstance`."""

from abc import ABCMeta


class _Level(ABCMeta):
    """NumPy's scalars are known by name, so that importing NumPy need not load this module."""

    def __subclasscheck__(cls, subclass: type) -> bool:
        ancestors = [f"{base.__module__}.{base.__name__}" for base in subclass.__mro__]
        if "numpy.integer" in ancestors or "numpy.floating" in ancestors:
            subclass = int if "numpy.integer" in ancestors else float
        return super().__subclasscheck__(subclass)


class Number(metaclass=_Level):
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
