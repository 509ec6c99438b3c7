"""`tf.debugging.assert_equal` and its kin."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, error_class, executing_eagerly, op, scope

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


def assert_all_finite(x: Any, message: str, name: Any = None) -> Any:
    with scope(name, "VerifyFinite", x):
        x = convert(x, name="x")
        with colocate_with(x):
            return with_dependencies([op("CheckNumerics", None, x, message=message)], x)


def verify_tensor_all_finite(t: Any, msg: str, name: Any = None) -> Any:
    return assert_all_finite(t, msg, name)
