"""Arithmetic, comparison and casts: the ops that work on each element alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import DType, SlicesCore, Tensor, as_dtype, convert, op, scope

from tensorflow._src.core import is_tensor
from tensorflow._src.raw_ops import binary, unary


def _cast_to(dtype: str, default_name: str) -> Callable[..., Any]:
    def apply(x: Any, name: Any = default_name) -> Any:
        return cast(x, dtype, name)

    return apply


absolute = unary("Abs")
ceil = unary("Ceil")
cos = unary("Cos")
erfc = unary("Erfc")
exp = unary("Exp")
floor = unary("Floor")
is_finite = unary("IsFinite")
log = unary("Log")
log1p = unary("Log1p")
logical_not = unary("LogicalNot")
negative = unary("Neg")
rsqrt = unary("Rsqrt")
sigmoid = unary("Sigmoid")
sqrt = unary("Sqrt")
square = unary("Square")
tanh = unary("Tanh")

equal = binary("Equal")
less = binary("Less")
less_equal = binary("LessEqual")
logical_and = binary("LogicalAnd")
logical_or = binary("LogicalOr")
maximum = binary("Maximum")
minimum = binary("Minimum")
multiply = binary("Mul")
not_equal = binary("NotEqual")
power = binary("Pow")
squared_difference = binary("SquaredDifference")
subtract = binary("Sub")

to_float = _cast_to("float32", "ToFloat")
to_double = _cast_to("float64", "ToDouble")
to_int32 = _cast_to("int32", "ToInt32")
to_int64 = _cast_to("int64", "ToInt64")


def cast(x: Any, dtype: Any, name: Any = None) -> Any:
    target = as_dtype(dtype).base_dtype
    if is_tensor(x) and x.dtype is target:
        return x
    with scope(name, "Cast", x) as name:
        if isinstance(x, SlicesCore):
            return x._with_values(cast(x.values, target, name))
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
    dtype = _common_type(x, y)
    if dtype.is_integer:
        wider = "float32" if dtype.size < 4 else "float64"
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
        if not coeffs:
            return op("ZerosLike", None, x)
        total, *rest = [convert(each, name=f"coeff_{i}") for i, each in enumerate(coeffs)]
        for coefficient in rest:
            total = coefficient + total * x
        return total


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
    if isinstance(x, SlicesCore):
        return x._with_values(multiply(scalar, x.values, name))
    return multiply(scalar, x, name)


def xor_operator(x: Any, y: Any) -> Any:
    with scope(None, "xor", x, y) as name:
        return logical_xor(x if is_tensor(x) else convert(x, y.dtype, "x"), y, name)
