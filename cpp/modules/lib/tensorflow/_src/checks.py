"""`tf.debugging.assert_equal` and its kin."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, error_class, executing_eagerly, op, scope

from tensorflow._src.core import is_tensor
from tensorflow._src.dependencies import no_op, with_dependencies
from tensorflow._src.graphs import colocate_with
from tensorflow._src.reductions import reduce_all


def _assertion(word: str, op_type: str, symbol: str) -> tuple[Callable[..., Any], ...]:
    """The 1.x and the 2.x function, which order their arguments differently."""

    def v1(
        x: Any,
        y: Any,
        data: Any = None,
        summarize: Any = None,
        message: Any = None,
        name: Any = None,
    ) -> Any:
        from tensorflow._src.printing import assert_

        if op_type == "Equal":
            # TensorFlow opens a scope, and so spends a name, to look for a shortcut.
            with scope(name, "assert_equal", x, y):
                if x is y:
                    return no_op()
        with scope(name, "assert_" + word, x, y):
            x, y = convert(x, name="x"), convert(y, name="y")
            holds = reduce_all(op(op_type, None, x, y))
            preface = [] if message is None else [message]
            claim = f"Condition x {symbol} y did not hold element-wise:"
            if not executing_eagerly():
                shown = [claim, f"x ({x.name}) = ", x, f"y ({y.name}) = ", y]
                return assert_(holds, preface + list(data or shown), summarize)
            if holds:
                return None
            lines = [*preface, claim, f"x = {x.numpy()}", f"y = {y.numpy()}"]
            raise error_class("InvalidArgumentError")(None, None, "\n".join(map(str, lines)))

    def v2(x: Any, y: Any, message: Any = None, summarize: Any = None, name: Any = None) -> Any:
        return v1(x, y, None, summarize, message, name)

    return v1, v2


assert_equal_v1, assert_equal = _assertion("equal", "Equal", "==")
assert_none_equal_v1, assert_none_equal = _assertion("none_equal", "NotEqual", "!=")
assert_less_v1, assert_less = _assertion("less", "Less", "<")
assert_less_equal_v1, assert_less_equal = _assertion("less_equal", "LessEqual", "<=")
assert_greater_v1, assert_greater = _assertion("greater", "Greater", ">")
assert_greater_equal_v1, assert_greater_equal = _assertion("greater_equal", "GreaterEqual", ">=")


def _sign_assertion(word: str, symbol: str) -> tuple[Callable[..., Any], ...]:
    def v1(
        x: Any, data: Any = None, summarize: Any = None, message: Any = None, name: Any = None
    ) -> Any:
        with scope(name, "assert_" + word, x):
            x = convert(x, name="x")
            claim = f"Condition x {symbol} 0 did not hold element-wise:"
            shown = data or [message or "", claim, "x = ", x]
            zero = convert(0, x.dtype)
            check = assert_less_equal_v1 if "=" in symbol else assert_less_v1
            return check(*((zero, x) if ">" in symbol else (x, zero)), shown, summarize)

    def v2(x: Any, message: Any = None, summarize: Any = None, name: Any = None) -> Any:
        return v1(x, None, summarize, message, name)

    return v1, v2


assert_positive_v1, assert_positive = _sign_assertion("positive", ">")
assert_negative_v1, assert_negative = _sign_assertion("negative", "<")
assert_non_negative_v1, assert_non_negative = _sign_assertion("non_negative", ">=")
assert_non_positive_v1, assert_non_positive = _sign_assertion("non_positive", "<=")


def assert_type(tensor: Any, tf_type: Any, message: Any = None, name: Any = None) -> None:
    dtype = tensor.dtype if is_tensor(tensor) else convert(tensor).dtype
    if dtype != tf_type:
        raise TypeError(f"{message or ''} tensor must be of type {tf_type!r}; got {dtype!r}")


def assert_rank(x: Any, rank: int, message: Any = None, name: Any = None) -> Any:
    x = convert(x, name="x")
    if x.shape.rank is None:
        return assert_equal(op("Rank", None, x), rank, message)
    if x.shape.rank != rank:
        raise ValueError(f"{message or ''} Tensor must have rank {rank}, but has shape {x.shape}")
    return None if executing_eagerly() else no_op()


def assert_shapes(
    shapes: Any, data: Any = None, summarize: Any = None, message: Any = None
) -> None:
    """Each size is a number, a name that stands for the same number throughout, or None."""
    named: dict[Any, int] = {}
    for value, sizes in shapes.items() if isinstance(shapes, dict) else shapes:
        shape = convert(value).shape
        if not shape.is_fully_defined() or any(size in (..., "*") for size in sizes):
            raise NotImplementedError("graphloop's assert_shapes takes only shapes that are known")
        fits = len(sizes) == shape.rank or (len(sizes) <= 1 and shape.num_elements() == 1)
        for size, actual in zip(sizes, shape.as_list()):
            wanted = size if isinstance(size, int) else named.setdefault(size, actual)
            fits = fits and (size in (None, ".") or wanted == actual)
        if not fits:
            raise ValueError(f"{message or ''} Specified {sizes}, but received shape {shape}.")


def assert_near(
    x: Any, y: Any, rtol: Any = None, atol: Any = None, message: Any = None, name: Any = None
) -> Any:
    with scope(name, "assert_near", x, y):
        x = convert(x, name="x")
        y = convert(y, x.dtype, "y")
        slack = 10 * 2.0 ** {2: -10, 4: -23, 8: -52}[x.dtype.size]
        tolerance = (slack if atol is None else atol) + (slack if rtol is None else rtol) * abs(y)
        return assert_less_equal(abs(x - y), tolerance, message)


def assert_all_finite(x: Any, message: str, name: Any = None) -> Any:
    with scope(name, "VerifyFinite", x):
        x = convert(x, name="x")
        with colocate_with(x):
            return with_dependencies([op("CheckNumerics", None, x, message=message)], x)


def verify_tensor_all_finite(t: Any, msg: str, name: Any = None) -> Any:
    return assert_all_finite(t, msg, name)
