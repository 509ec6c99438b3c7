"""Convolution and pooling: the ops that slide a window over an image or a sequence."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, op, scope

from tensorflow._src import array_ops
from tensorflow._src.arguments import renamed


def _per_axis(value: Any, spatial_axes: int = 2) -> list[int]:
    """One number, one for each spatial axis, or one for every axis, as one for every axis."""
    if value is None:
        value = 1
    sizes = list(value) if hasattr(value, "__len__") else [value]
    if len(sizes) == spatial_axes + 2:
        return sizes
    if len(sizes) not in (1, spatial_axes):
        raise ValueError(f"Expected 1, {spatial_axes} or {spatial_axes + 2} sizes. Got: {value}")
    return [1, *sizes * (spatial_axes // len(sizes)), 1]


def _check_layout(data_format: str | None) -> None:
    if data_format not in (None, "NHWC", "NWC"):
        raise NotImplementedError(f"graphloop does not support data_format='{data_format}'")


def _padding_attrs(padding: Any) -> dict[str, Any]:
    if isinstance(padding, str):
        return {"padding": padding}
    return {"padding": "EXPLICIT", "explicit_paddings": [size for pair in padding for size in pair]}


def conv2d(
    input: Any,
    filters: Any,
    strides: Any,
    padding: Any,
    data_format: str | None = "NHWC",
    dilations: Any = None,
    name: Any = None,
) -> Any:
    _check_layout(data_format)
    steps = {"strides": _per_axis(strides), "dilations": _per_axis(dilations)}
    return op("Conv2D", name, input, filters, **steps, **_padding_attrs(padding))


def conv2d_v1(
    input: Any,
    filter: Any = None,
    strides: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Any = None,
    name: Any = None,
    filters: Any = None,
) -> Any:
    del use_cudnn_on_gpu
    filters = renamed("filters", filters, "filter", filter)
    return conv2d(input, filters, strides, padding, data_format, dilations, name)


def conv1d(
    input: Any,
    filters: Any,
    stride: Any,
    padding: str,
    data_format: str | None = None,
    dilations: Any = None,
    name: Any = None,
) -> Any:
    with scope(name, "conv1d", input, filters) as name:
        strides, dilations = [1, *_per_axis(stride, 1)], [1, *_per_axis(dilations, 1)]
        image, filters = array_ops.expand_dims(input, -3), array_ops.expand_dims(filters, 0)
        result = conv2d(image, filters, strides, padding, data_format, dilations, name)
        return array_ops.squeeze(result, [-3])


def conv1d_v1(
    value: Any = None,
    filters: Any = None,
    stride: Any = None,
    padding: Any = None,
    use_cudnn_on_gpu: Any = None,
    data_format: str | None = None,
    name: Any = None,
    input: Any = None,
    dilations: Any = None,
) -> Any:
    del use_cudnn_on_gpu
    value = renamed("input", input, "value", value)
    return conv1d(value, filters, stride, padding, data_format, dilations, name)


def conv2d_transpose(
    input: Any = None,
    filters: Any = None,
    output_shape: Any = None,
    strides: Any = None,
    padding: Any = "SAME",
    data_format: str = "NHWC",
    dilations: Any = None,
    name: Any = None,
    value: Any = None,
    filter: Any = None,
) -> Any:
    _check_layout(data_format)
    value = renamed("input", input, "value", value)
    filters = renamed("filters", filters, "filter", filter)
    attrs = {"strides": _per_axis(strides), "dilations": _per_axis(dilations)}
    attrs |= _padding_attrs(padding)
    return op(
        "Conv2DBackpropInput", name or "conv2d_transpose", output_shape, filters, value, **attrs
    )


def depthwise_conv2d(
    input: Any,
    filter: Any,
    strides: Any,
    padding: Any,
    *,
    rate: Any = None,
    name: Any = None,
    data_format: str | None = None,
    dilations: Any = None,
) -> Any:
    _check_layout(data_format)
    if any(each != 1 for each in renamed("dilations", dilations, "rate", rate) or ()):
        raise NotImplementedError("graphloop does not support dilation in depthwise_conv2d")
    with scope(name, "depthwise", input, filter) as name:
        input, filter = convert(input, name="tensor_in"), convert(filter, name="filter_in")
        # Unused without dilation, but among the nodes that TensorFlow makes.
        array_ops.shape(filter)
        convert([1, 1], name="dilation_rate")
        attrs = {"strides": strides, **_padding_attrs(padding)}
        return op("DepthwiseConv2dNative", name, input, filter, **attrs)


def local_response_normalization(
    input: Any,
    depth_radius: int = 5,
    bias: float = 1,
    alpha: float = 1,
    beta: float = 0.5,
    name: Any = None,
) -> Any:
    return op("LRN", name, input, depth_radius=depth_radius, bias=bias, alpha=alpha, beta=beta)


def _pooling(op_type: str, default_name: str) -> Callable[..., Any]:
    def pool(
        value: Any = None,
        ksize: Any = None,
        strides: Any = None,
        padding: Any = None,
        data_format: str | None = "NHWC",
        name: Any = None,
        input: Any = None,
    ) -> Any:
        _check_layout(data_format)
        window = {"ksize": _per_axis(ksize), "strides": _per_axis(strides)}
        value = renamed("input", input, "value", value)
        return op(op_type, name or default_name, value, **window, **_padding_attrs(padding))

    return pool


max_pool = _pooling("MaxPool", "MaxPool")
max_pool2d = _pooling("MaxPool", "MaxPool2d")
avg_pool = _pooling("AvgPool", "AvgPool")
avg_pool2d = _pooling("AvgPool", "AvgPool2D")
