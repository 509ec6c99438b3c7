"""`tf.bitwise`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from _tensorflow import convert

from tensorflow._src.callbacks import compute
from tensorflow._src.core import is_tensor
from tensorflow._src.derived_ops import broadcast_static_shape

NODES_DIFFER = True


def _binary(op_type: str, kernel: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    def apply(x: Any, y: Any, name: Any = None) -> Any:
        x = convert(x, y.dtype if is_tensor(y) else None)
        y = convert(y, x.dtype)
        return compute(
            name or op_type, kernel, [x, y], (x.dtype, broadcast_static_shape(x.shape, y.shape))
        )

    return apply


def _within_width(shift: Any) -> Any:
    return np.clip(shift, 0, 8 * shift.itemsize - 1)


bitwise_and = _binary("BitwiseAnd", lambda x, y: x & y)
bitwise_or = _binary("BitwiseOr", lambda x, y: x | y)
bitwise_xor = _binary("BitwiseXor", lambda x, y: x ^ y)
left_shift = _binary("LeftShift", lambda x, y: x << _within_width(y))
right_shift = _binary("RightShift", lambda x, y: x >> _within_width(y))


def invert(x: Any, name: Any = None) -> Any:
    x = convert(x)
    return compute(name or "Invert", np.invert, [x], (x.dtype, x.shape))
