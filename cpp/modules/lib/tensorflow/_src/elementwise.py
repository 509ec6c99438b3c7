"""Arithmetic, comparison and casts: the ops that work on each element alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import DType, SymbolicTensor, Tensor, VariableCore, as_dtype, convert, op, scope

_QUOTIENT_TYPES = {
    "int8": "float32",
    "uint8": "float32",
    "int16": "float32",
    "uint16": "float32",
    "int32": "float64",
    "int64": "float64",
}


def _unary(op_type: str) -> Callable[..., Any]:
    def apply(x: Any, name: Any = None) -> Any:
        return op(op_type, name, x)

    return apply


def _binary(op_type: str) -> Callable[..., Any]:
    def apply(x: Any, y: Any, name: Any = None) -> Any:
        return op(op_type, name, x, y)

    return apply


def _cast_to(dtype: str, default_name: str) -> Callable[..., Any]:
    def apply(x: Any, name: Any = default_name) -> Any:
        return cast(x, dtype, name)

    return apply


absolute = _unary("Abs")
ceil = _unary("Ceil")
cos = _unary("Cos")
erfc = _unary("Erfc")
exp = _unary("Exp")
floor = _unary("Floor")
is_finite = _unary("IsFinite")
log = _unary("Log")
log1p = _unary("Log1p")
logical_not = _unary("LogicalNot")
negative = _unary("Neg")
rsqrt = _unary("Rsqrt")
sigmoid = _unary("Sigmoid")
sqrt = _unary("Sqrt")
square = _unary("Square")
tanh = _unary("Tanh")

equal = _binary("Equal")
less = _binary("Less")
less_equal = _binary("LessEqual")
logical_and = _binary("LogicalAnd")
logical_or = _binary("LogicalOr")
maximum = _binary("Maximum")
minimum = _binary("Minimum")
multiply = _binary("Mul")
not_equal = _binary("NotEqual")
power = _binary("Pow")
squared_difference = _binary("SquaredDifference")
subtract = _binary("Sub")

to_float = _cast_to("float32", "ToFloat")
to_double = _cast_to("float64", "ToDouble")
to_int32 = _cast_to("int32", "ToInt32")
to_int64 = _cast_to("int64", "ToInt64")


def is_tensor(x: Any) -> bool:
    return isinstance(x, (Tensor, VariableCore))


def cast(x: Any, dtype: Any, name: Any = None) -> Any:
    target = as_dtype(dtype).base_dtype
    if is_tensor(x) and x.dtype is target:
        return x
    with scope(name, "Cast", x) as name:
        x = convert(x, name="x")
        return x if x.dtype is target else op("Cast", name, x, DstT=target)


def add(x: Any, y: Any, name: Any = None) -> Any:
    with scope(name, "Add", x) as name:
        x = convert(x, name="x")
        y = convert(y, name="y", hint=x.dtype)
        return op("Add" if x.dtype == "string" else "AddV2", name, x, y)


def _common_type(x: Tensor, y: Tensor) -> DType:
    if x.dtype.base_dtype is not y.dtype.base_dtype:
        raise TypeError(f"`x` and `y` must have the same dtype, got {x.dtype!r} != {y.dtype!r}.")
    return x.dtype.base_dtype


def _true_quotient(op_type: str, name: Any, x: Any, y: Any) -> Any:
    x = convert(x, name="x")
    y = convert(y, name="y", hint=x.dtype)
    wider = _QUOTIENT_TYPES.get(_common_type(x, y).name)
    if wider:
        x, y = cast(x, wider), cast(y, wider)
    return op(op_type, name, x, y)


def truediv(x: Any, y: Any, name: Any = None) -> Any:
    with scope(name, "truediv", x, y) as name:
        return _true_quotient("RealDiv", name, x, y)


def divide(x: Any, y: Any, name: Any = None) -> Any:
    if name is None and not is_tensor(x):
        x = convert(x, y.dtype.base_dtype if is_tensor(y) else None)
    return truediv(x, y, name)


def divide_no_nan(x: Any, y: Any, name: Any = None) -> Any:
    with scope(name, "div_no_nan", x, y) as name:
        if is_tensor(y) and not is_tensor(x):
            y = convert(y, name="y")
            x = convert(x, y.dtype.base_dtype, "x")
        return _true_quotient("DivNoNan", name, x, y)


def multiply_no_nan(x: Any, y: Any, name: Any = None) -> Any:
    return op("MulNoNan", name or "multiply_no_nan", x, y)


def xdivy(x: Any, y: Any, name: Any = None) -> Any:
    with scope(name, "xdivy", x):
        return op("Xdivy", None, x, y)


def xlog1py(x: Any, y: Any, name: Any = None) -> Any:
    with scope(name, "xlog1py", x):
        return op("Xlog1py", None, x, y)


def reciprocal_no_nan(x: Any, name: Any = None) -> Any:
    with scope(name, "reciprocal_no_nan", x) as name:
        x = convert(x, name="x")
        return op("DivNoNan", name, convert(1, x.dtype.base_dtype, "one"), x)


def polyval(coeffs: list[Any], x: Any, name: Any = None) -> Any:
    with scope(name, "polyval", coeffs, x):
        x = convert(x, name="x")
        total, *rest = [convert(each, name=f"coeff_{i}") for i, each in enumerate(coeffs)]
        for coefficient in rest:
            total = coefficient + total * x
        return total


def is_symbolic_tensor(tensor: Any) -> bool:
    return isinstance(tensor, SymbolicTensor)


def div(x: Any, y: Any, name: Any = None) -> Any:
    """Python 2's division: it floors integers."""
    with scope(name, "div", x, y) as name:
        x = convert(x, name="x")
        y = convert(y, x.dtype.base_dtype, "y")
        return op("RealDiv" if x.dtype.is_floating else "FloorDiv", name, x, y)


def floordiv(x: Any, y: Any, name: Any = None) -> Any:
    return op("FloorDiv", name or "floordiv", x, y)


def atan2(y: Any, x: Any, name: Any = None) -> Any:
    return op("Atan2", name, y, x)


def sign(x: Any, name: Any = None) -> Any:
    return op("Sign", name, convert(x))


def round_half_even(x: Any, name: Any = None) -> Any:
    x = convert(x, name="x")
    return x if x.dtype.is_integer else op("Round", name, x)


def logical_xor(x: Any, y: Any, name: Any = "LogicalXor") -> Any:
    return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name)


def log_sigmoid(x: Any, name: Any = None) -> Any:
    with scope(name, "LogSigmoid", x) as name:
        return negative(op("Softplus", None, -convert(x, name="x")), name)


def scalar_mul(scalar: Any, x: Any, name: Any = None) -> Any:
    scalar = convert(scalar, as_dtype(x.dtype).base_dtype, "scalar")
    if scalar.shape.rank != 0:
        raise ValueError(f"The input scalar must be a 0-D value. Received shape {scalar.shape}.")
    return multiply(scalar, x, name)


def xor_operator(x: Any, y: Any) -> Any:
    with scope(None, "xor", x, y) as name:
        return logical_xor(x if is_tensor(x) else convert(x, y.dtype, "x"), y, name)
