"""The ops of neural networks: convolution, pooling, normalisation and encodings."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import convert

from keras._src.state import dims, dtype_name, tf
from keras._src.symbolic import op


def per_axis(value: Any, rank: int) -> tuple[int, ...]:
    sizes = tuple(map(int, value if hasattr(value, "__len__") else [value] * rank))
    if len(sizes) != rank or min(sizes) <= 0:
        raise ValueError(f"Expected a tuple of {rank} positive integers. Received: {value}")
    return sizes


def checked_format(data_format: str | None) -> str:
    if data_format not in (None, "channels_last", "channels_first"):
        raise ValueError(
            f"`data_format` must be channels_first or channels_last, not {data_format}"
        )
    return data_format or "channels_last"


def _as_images(inputs: Any, data_format: Any, apply: Callable[..., Any], *kernels: Any) -> Any:
    """`apply` gets images with their channels last, kernels to match, and a function that gives
    sizes for all four axes. A sequence is an image of one row."""
    x, moves = convert(inputs), checked_format(data_format) == "channels_first"
    rank = len(x.shape) - 2
    if rank not in (1, 2):
        raise NotImplementedError("graphloop supports convolution and pooling in 1D and 2D only")
    x = tf.transpose(x, [0, *range(2, rank + 2), 1]) if moves else x
    if rank == 1:
        x, kernels = tf.expand_dims(x, 1), tuple(tf.expand_dims(each, 0) for each in kernels)
    y = apply(x, lambda value: [*[1] * (3 - rank), *per_axis(value, rank), 1], *kernels)
    y = tf.squeeze(y, [1]) if rank == 1 else y
    return tf.transpose(y, [0, rank + 1, *range(1, rank + 1)]) if moves else y


@op
def conv(
    inputs: Any,
    kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Any:
    def apply(x: Any, sizes: Any, kernel: Any) -> Any:
        groups = (dims(x.shape)[-1] or 0) // dims(kernel.shape)[2]
        window = sizes(strides), padding.upper(), "NHWC", sizes(dilation_rate)
        if groups < 2:
            return tf.nn.conv2d(x, kernel, *window)
        pairs = zip(tf.split(x, groups, -1), tf.split(kernel, groups, -1))
        return tf.concat([tf.nn.conv2d(*pair, *window) for pair in pairs], -1)

    return _as_images(inputs, data_format, apply, kernel)


@op
def depthwise_conv(
    inputs: Any,
    kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Any:
    def apply(x: Any, sizes: Any, kernel: Any) -> Any:
        window = dict(
            strides=sizes(strides), padding=padding.upper(), dilations=sizes(dilation_rate)
        )
        return _tensorflow.op("DepthwiseConv2dNative", "depthwise", x, kernel, **window)

    return _as_images(inputs, data_format, apply, kernel)


@op
def separable_conv(
    inputs: Any,
    depthwise_kernel: Any,
    pointwise_kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Any:
    spread = depthwise_conv(inputs, depthwise_kernel, strides, padding, data_format, dilation_rate)
    return conv(spread, pointwise_kernel, data_format=data_format)


@op
def conv_transpose(
    inputs: Any,
    kernel: Any,
    strides: Any = 1,
    padding: str = "valid",
    output_padding: Any = None,
    data_format: Any = None,
    dilation_rate: Any = 1,
) -> Any:
    def enlarged(size: Any, window: int, stride: int, dilation: int, extra: Any) -> Any:
        reach = (window - 1) * dilation + 1
        if extra is None:
            return size * stride + (max(reach - stride, 0) if padding == "valid" else 0)
        return (size - 1) * stride + reach + extra - (0 if padding == "valid" else reach // 2 * 2)

    def apply(x: Any, sizes: Any, kernel: Any) -> Any:
        batch, *sides, _ = tf.keras.ops.shape(x)
        steps, dilations = sizes(strides), sizes(dilation_rate)
        extras: Any = [None, None]
        if output_padding is not None:
            given = [output_padding] * 2 if isinstance(output_padding, int) else output_padding
            extras = [0, given[-1]] if len(inputs.shape) == 3 else given
        *window, filters, _ = dims(kernel.shape)
        shape = [batch, *map(enlarged, sides, window, steps[1:], dilations[1:], extras), filters]
        y = tf.nn.conv2d_transpose(x, kernel, shape, steps, padding.upper(), "NHWC", dilations)
        y.set_shape([size if isinstance(size, int) else None for size in shape])
        return y

    return _as_images(inputs, data_format, apply, kernel)


def _pooling(name: str, own: str) -> Any:
    def pool(
        inputs: Any,
        pool_size: Any,
        strides: Any = None,
        padding: str = "valid",
        data_format: Any = None,
    ) -> Any:
        def apply(x: Any, sizes: Any) -> Any:
            steps = sizes(pool_size if strides is None else strides)
            return getattr(tf.nn, own)(x, sizes(pool_size), steps, padding.upper())

        return _as_images(inputs, data_format, apply)

    return op(pool, name)


max_pool = _pooling("max_pool", "max_pool2d")
average_pool = _pooling("average_pool", "avg_pool")


@op
def moments(x: Any, axes: Any, keepdims: bool = False) -> Any:
    return tuple(tf.nn.moments(x, axes, keepdims=keepdims))


@op
def normalize(x: Any, axis: Any = -1, order: int = 2, epsilon: float = 1e-7) -> Any:
    x = convert(x)
    return x / tf.maximum(tf.reduce_sum(tf.abs(x) ** order, axis, True) ** (1 / order), epsilon)


@op
def one_hot(x: Any, num_classes: int, axis: int = -1, dtype: Any = None) -> Any:
    return tf.one_hot(tf.cast(x, "int64"), num_classes, axis=axis, dtype=dtype_name(dtype))


@op
def top_k(x: Any, k: int, sorted: bool = True) -> Any:
    return tuple(tf.math.top_k(x, k, sorted))


@op
def in_top_k(targets: Any, predictions: Any, k: int) -> Any:
    return tf.math.in_top_k(targets, predictions, k)


def binary_crossentropy(target: Any, output: Any, from_logits: bool = False) -> Any:
    return _losses().binary_terms(target, output, from_logits)


def categorical_crossentropy(
    target: Any, output: Any, from_logits: bool = False, axis: int = -1
) -> Any:
    return _losses().categorical_crossentropy(target, output, from_logits, axis=axis)


def sparse_categorical_crossentropy(
    target: Any, output: Any, from_logits: bool = False, axis: int = -1
) -> Any:
    return _losses().sparse_categorical_crossentropy(target, output, from_logits, axis=axis)


def _losses() -> Any:
    from keras._src import losses

    return losses
