"""The builtins that mean something else on a tensor or a dataset inside a tf.function."""

from __future__ import annotations

from typing import Any

import _tensorflow

from tensorflow._src import array_ops, elementwise, fills
from tensorflow._src.core import is_tensor
from tensorflow._src.tensor_spec import dims_of


def length(value: Any) -> Any:
    if not is_tensor(value):
        return value.size() if hasattr(value, "flow") else value.cardinality()
    dims = dims_of(value.shape)
    if dims and dims[0] is not None:
        return dims[0]
    if dims == ():
        raise ValueError("len requires a non-scalar tensor, got one of shape []")
    # TensorFlow takes the shape once to look at it, and again to use it.
    array_ops.shape(value)
    return array_ops.shape(value)[0]


def _range(*bounds: Any) -> Any:
    """Unlike `tf.range`, it is empty when the stop lies before the start."""
    if len(bounds) == 1:
        return fills.arange(elementwise.maximum(bounds[0], 0))
    if len(bounds) == 2:
        return fills.arange(bounds[0], elementwise.maximum(*bounds))
    return fills.arange(*bounds)


def _is_dataset(value: Any) -> bool:
    return hasattr(value, "cardinality")


def _enumerate(iterable: Any, start: int = 0) -> Any:
    return iterable.enumerate(start) if _is_dataset(iterable) else enumerate(iterable, start)


def _zip(*iterables: Any, strict: bool = False) -> Any:
    if all(map(_is_dataset, iterables)):
        return iterables[0].zip(iterables)
    return zip(*iterables, strict=strict)


_OVERLOADS: dict[Any, Any] = {
    abs: elementwise.absolute,
    float: lambda x: elementwise.cast(x, "float32"),
    int: lambda x: elementwise.cast(x, "int32"),
    len: length,
    range: _range,
    enumerate: _enumerate,
    zip: _zip,
}


def call(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    return (callee if _tensorflow.executing_eagerly() else _OVERLOADS[callee])(*args, **kwargs)
