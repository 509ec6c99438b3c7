"""Complex tensors, each a pair of real ones. They have arithmetic, the ops that move elements, and
Fourier transforms. No array of NumPy's can hold one."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import _run
from _tensorflow import EagerTensor, TensorShape, as_dtype, convert, op

from tensorflow._src import array_ops, dispatch, elementwise, fills, linalg, nest
from tensorflow._src.core import is_tensor
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec
from tensorflow._src.variables import Variable

NODES_DIFFER = True

# The functions that treat the two parts of their first argument alike.
_LINEAR = (
    "broadcast_to cumsum expand_dims gather negative reduce_mean reduce_sum reshape reverse roll "
    "slice squeeze tile zeros_like"
).split()


class ComplexType:
    is_complex = True
    is_floating = is_integer = is_bool = False

    def __init__(self, part: str) -> None:
        self.real_dtype = as_dtype(part)
        self.size = 2 * self.real_dtype.size
        self.name = f"complex{8 * self.size}"
        self.base_dtype = self

    def __repr__(self) -> str:
        return f"tf.{self.name}"

    def __str__(self) -> str:
        return f"<dtype: '{self.name}'>"

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, str) and other == self.name)

    def __hash__(self) -> int:
        return hash(self.name)

    @staticmethod
    def _dispatch(name: str, is_elementwise: bool, function: Any) -> Callable[..., Any]:
        if name in ("zeros", "ones"):
            return lambda shape, dtype: _cast(function(shape), dtype)
        if name in ("constant", "convert_to_tensor"):
            return constant
        return _cast if name == "cast" else dispatch.refuse(name, "complex dtype")


complex64, complex128 = ComplexType("float32"), ComplexType("float64")


class ComplexTensor(nest.Compound):
    def __init__(self, real: Any, imag: Any) -> None:
        dispatch.note_approximation("What is done with a complex tensor")
        self._real, self._imag = real, imag
        self.shape: TensorShape = real.shape
        self.dtype = complex64 if real.dtype == "float32" else complex128

    def numpy(self) -> Any:
        if self.shape.rank != 0:
            raise NotImplementedError(
                "graphloop's NumPy has no complex arrays. Take tf.math.real and imag."
            )
        return complex(self)

    def __complex__(self) -> complex:
        return complex(float(self._real), float(self._imag))

    def _text(self, separator: str, indent: str) -> str:
        import numpy as np

        if self.shape.rank == 0:
            return repr(
                complex(self)
                if indent
                else complex(*[float(str(part.numpy())) for part in self._components()])
            )
        if (self.shape.num_elements() or 0) > 1000:
            raise NotImplementedError("graphloop cannot print so large a complex tensor")
        reals, imags = [
            np.array2string(part.numpy().ravel(), separator="|")[1:-1].split("|")
            for part in self._components()
        ]
        cells = [
            f"{a.strip()}{'' if '-' in b.strip()[:1] else '+'}{b.strip()}j"
            for a, b in zip(reals, imags)
        ]
        width = max(map(len, cells))
        cells = [cell.rjust(width) for cell in cells]
        for depth, size in enumerate(reversed(self.shape.as_list())):
            gap = separator + (
                "\n" * depth + indent + " " * (len(self.shape) - depth) if depth else " "
            )
            cells = [f"[{gap.join(cells[at : at + size])}]" for at in range(0, len(cells), size)]
        return cells[0]

    def __repr__(self) -> str:
        if not isinstance(self._real, EagerTensor):
            return f"<tf.Tensor '{self._real.name}' shape={self.shape} dtype={self.dtype.name}>"
        text = self._text(",", " " * 6)
        if self.shape.rank:
            text = (
                "\n" * ("\n" in text)
                + f"array({text}{', dtype=complex64' * (self.dtype is complex64)})"
            )
        return f"<tf.Tensor: shape={self.shape}, dtype={self.dtype.name}, numpy={text}>"

    def __str__(self) -> str:
        if not isinstance(self._real, EagerTensor):
            return f'Tensor("{self._real.name}", shape={self.shape}, dtype={self.dtype.name})'
        text = self._text("", "")
        text = "\n" * ("\n" in text) + text
        return f"tf.Tensor({text}, shape={self.shape}, dtype={self.dtype.name})"

    def __getattr__(self, name: str) -> Any:
        raise _run.unsupported(AttributeError(f"graphloop's complex tensors have no '{name}'"))

    def __getitem__(self, key: Any) -> ComplexTensor:
        return ComplexTensor(self._real[key], self._imag[key])

    def __iter__(self) -> Any:
        return map(ComplexTensor, self._real, self._imag)

    def __len__(self) -> int:
        return len(self._real)

    def __bool__(self) -> bool:
        return bool(self._real) or bool(self._imag)

    def __neg__(self) -> ComplexTensor:
        return ComplexTensor(-self._real, -self._imag)

    def __abs__(self) -> Any:
        real, imag = [elementwise.cast(part, "float64") for part in self._components()]
        return elementwise.cast(elementwise.sqrt(real * real + imag * imag), self.dtype.real_dtype)

    def __pow__(self, exponent: Any) -> ComplexTensor:
        if type(exponent) is int and 0 < exponent < 5:
            return self if exponent == 1 else _multiply(self, self ** (exponent - 1))
        return _exp(_multiply(_log(self), exponent))

    @property
    def _type_spec(self) -> Any:
        return _ComplexSpec(self.shape, self.dtype)

    def _components(self) -> list[Any]:
        return [self._real, self._imag]

    @staticmethod
    def _dispatch(name: str, is_elementwise: bool, function: Any) -> Callable[..., Any]:
        if name in _LINEAR:
            return lambda z, *args, **kwargs: ComplexTensor(
                *[function(part, *args, **kwargs) for part in z._components()]
            )
        if name in ("stack", "concat"):
            return lambda values, *args, **kwargs: ComplexTensor(
                *[
                    function(list(parts), *args, **kwargs)
                    for parts in zip(*[z._components() for z in values])
                ]
            )
        if name in ("shape", "size", "rank"):
            return lambda z, *args, **kwargs: function(z._real, *args, **kwargs)
        return _HANDLERS.get(name) or dispatch.refuse(name, "complex tensor")


class ComplexVariable(ComplexTensor):
    def __init__(self, initial_value: Any, dtype: Any, name: Any) -> None:
        self._parts: Any = [
            Variable(part, False, name=name)
            for part in constant(initial_value, dtype)._components()
        ]
        self.name, self.shape = self._parts[0].name, self._parts[0].shape
        self.dtype = complex64 if self._parts[0].dtype == "float32" else complex128

    _real = property(lambda self: convert(self._parts[0]))
    _imag = property(lambda self: convert(self._parts[1]))

    def assign(self, value: Any) -> ComplexVariable:
        for variable, part in zip(self._parts, constant(value, self.dtype)._components()):
            variable.assign(part)
        return self

    def assign_add(self, delta: Any) -> ComplexVariable:
        return self.assign(_OPERATORS["add"](self, delta))

    def __repr__(self) -> str:
        value = super().__repr__().partition("numpy=")[2]
        return (
            f"<tf.Variable '{self.name}' shape={self.shape} dtype={self.dtype.name}, numpy={value}"
        )

    __str__ = __repr__


class _ComplexSpec(TypeSpec):
    value_type = ComplexTensor

    def __init__(self, shape: TensorShape, dtype: ComplexType) -> None:
        self.shape, self.dtype = shape, dtype

    def _parts(self) -> list[TensorSpec]:
        return [TensorSpec(self.shape, self.dtype.real_dtype)] * 2

    def _rebuild(self, tensors: Any) -> ComplexTensor:
        return ComplexTensor(next(tensors), next(tensors))

    def _kind(self) -> Any:
        return self.dtype

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name=None)"


def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = None) -> ComplexTensor:
    from _tensorflow import constant as real_constant

    if isinstance(value, ComplexTensor):
        return value
    if is_tensor(value) or dtype not in (None, complex64, complex128):
        raise TypeError(f"Cannot convert {value!r} to a tensor of dtype {dtype!r}")
    part = "float32" if dtype == complex64 else "float64"
    numbers = value.tolist() if hasattr(value, "tolist") else value
    parts = [nest.map_structure(operator.attrgetter(name), numbers) for name in ("real", "imag")]
    return ComplexTensor(*[real_constant(each, part, shape) for each in parts])


def from_parts(real: Any, imag: Any, name: Any = None) -> ComplexTensor:
    real, imag = convert(real), convert(imag)
    if real.dtype is not imag.dtype or real.dtype.name not in ("float32", "float64"):
        raise TypeError(
            f"Both parts must be float32 or float64. Got {real.dtype} and {imag.dtype}."
        )
    if real.shape != imag.shape or not real.shape.is_fully_defined():
        real, imag = real + fills.zeros_like(imag), imag + fills.zeros_like(real)
    return ComplexTensor(real, imag)


def _cast(x: Any, dtype: Any, name: Any = None) -> Any:
    if dtype not in (complex64, complex128):
        return elementwise.cast(x._real, dtype)
    part = "float32" if dtype == complex64 else "float64"
    return ComplexTensor(elementwise.cast(real(x), part), elementwise.cast(imag(x), part))


def is_complex(value: Any) -> bool:
    return any(isinstance(leaf, (complex, ComplexTensor)) for leaf in nest.flatten(value))


def _tensor(value: Any) -> Any:
    return (
        value
        if isinstance(value, ComplexTensor)
        else constant(value)
        if is_complex(value)
        else convert(value)
    )


def real(input: Any, name: Any = None) -> Any:
    z = _tensor(input)
    return z._real if isinstance(z, ComplexTensor) else z


def imag(input: Any, name: Any = None) -> Any:
    z = _tensor(input)
    return z._imag if isinstance(z, ComplexTensor) else fills.zeros_like(z)


def conj(x: Any, name: Any = None) -> Any:
    z = _tensor(x)
    return ComplexTensor(z._real, -z._imag) if isinstance(z, ComplexTensor) else z


def angle(input: Any, name: Any = None) -> Any:
    return elementwise.atan2(imag(input), real(input))


def _of_both(formula: Callable[..., Any]) -> Callable[..., Any]:
    """`formula` takes the operands' parts. It gives those of the result, or a real tensor."""

    def apply(x: Any, y: Any, name: Any = None) -> Any:
        dtype = (x if isinstance(x, ComplexTensor) else y).dtype
        x, y = constant(x, dtype), constant(y, dtype)
        result = formula(*x._components(), *y._components())
        return ComplexTensor(*result) if isinstance(result, tuple) else result

    return apply


def _exp(x: ComplexTensor, name: Any = None) -> ComplexTensor:
    length = elementwise.exp(x._real)
    return ComplexTensor(length * elementwise.cos(x._imag), length * op("Sin", None, x._imag))


def _log(x: ComplexTensor, name: Any = None) -> ComplexTensor:
    return ComplexTensor(elementwise.log(abs(x)), angle(x))


def _sqrt(x: ComplexTensor, name: Any = None) -> ComplexTensor:
    real, imag = [elementwise.sqrt((abs(x) + sign * x._real) / 2) for sign in (1, -1)]
    return ComplexTensor(real, array_ops.where(x._imag < 0, -imag, imag))


def _transpose(a: ComplexTensor, perm: Any = None, conjugate: bool = False) -> ComplexTensor:
    return ComplexTensor(
        *[array_ops.transpose(part, perm) for part in (conj(a) if conjugate else a)._components()]
    )


_multiply = _of_both(lambda a, b, c, d: (a * c - b * d, a * d + b * c))
_OPERATORS = {
    "add": _of_both(lambda a, b, c, d: (a + c, b + d)),
    "sub": _of_both(lambda a, b, c, d: (a - c, b - d)),
    "mul": _multiply,
    "truediv": _of_both(
        lambda a, b, c, d: ((a * c + b * d) / (c * c + d * d), (b * c - a * d) / (c * c + d * d))
    ),
    "matmul": _of_both(lambda a, b, c, d: (a @ c - b @ d, a @ d + b @ c)),
    "eq": _of_both(lambda a, b, c, d: elementwise.equal(a, c) & elementwise.equal(b, d)),
    "ne": _of_both(lambda a, b, c, d: elementwise.not_equal(a, c) | elementwise.not_equal(b, d)),
}
_HANDLERS: dict[str, Any] = {
    "abs": abs,
    "cast": _cast,
    "convert_to_tensor": constant,
    "exp": _exp,
    "log": _log,
    "pow": operator.pow,
    "sqrt": _sqrt,
    "square": lambda x: x * x,
    "transpose": _transpose,
    **dict(zip("add subtract multiply divide matmul equal not_equal".split(), _OPERATORS.values())),
}
for _name, _function in _OPERATORS.items():
    setattr(ComplexTensor, f"__{_name}__", _function)
    setattr(ComplexTensor, f"__r{_name}__", lambda self, other, apply=_function: apply(other, self))
dispatch.enlist(ComplexTensor)


def _transform(z: ComplexTensor, sign: int, columns: Any = None) -> ComplexTensor:
    """Along the last axis, as a product with the whole matrix of the transform."""
    size = z.shape[-1]
    if size is None:
        raise NotImplementedError("graphloop's Fourier transforms need a length that is known")
    steps = fills.arange(size, dtype="int64")
    turns = elementwise.cast(steps[:, None] * steps[:columns] % size, "float64") * (
        sign * 2 * math.pi / size
    )
    cos, sin = elementwise.cos(turns), op("Sin", None, turns)
    a, b = [elementwise.cast(part, "float64")[..., None, :] for part in z._components()]
    parts = (
        linalg.matmul(a, cos) - linalg.matmul(b, sin),
        linalg.matmul(a, sin) + linalg.matmul(b, cos),
    )
    return _cast(
        ComplexTensor(*[part[..., 0, :] / (size if sign > 0 else 1) for part in parts]), z.dtype
    )


def fft(input: Any, name: Any = None) -> ComplexTensor:
    return _transform(constant(input, getattr(input, "dtype", complex64)), -1)


def ifft(input: Any, name: Any = None) -> ComplexTensor:
    return _transform(constant(input, getattr(input, "dtype", complex64)), 1)


def rfft(input_tensor: Any, name: Any = None) -> ComplexTensor:
    signal = convert(input_tensor, hint="float32")
    return _transform(
        ComplexTensor(signal, fills.zeros_like(signal)), -1, (signal.shape[-1] or 0) // 2 + 1
    )
