"""Convolution and pooling layers, in one dimension or two."""

from __future__ import annotations

from typing import Any

from keras._src import state
from keras._src.configs import REQUIRED, Only
from keras._src.input_spec import InputSpec
from keras._src.layer import Layer
from keras._src.layers.core import KERNEL_AND_BIAS, last_size, positive, weight_options
from keras._src.ops import nn
from keras._src.state import tf

CHANNELS_LAST = Only("channels_last", None)
_WINDOW: dict[str, Any] = dict(kernel_size=REQUIRED, strides=1, padding="valid", data_format=None)


class _Windowed(Layer):
    padding: Any
    data_format: Any
    rank: int

    def _setup(self) -> None:
        for name in {"kernel_size", "pool_size", "strides", "dilation_rate"} & set(self._options):
            sizes = getattr(self, name)
            setattr(self, name, nn.per_axis(self.pool_size if sizes is None else sizes, self.rank))
        if "padding" in self._options:
            self.padding = self.padding.lower()
            if self.padding not in ("valid", "same", *["causal"] * (self.rank == 1)):
                raise ValueError(f"`padding` must be 'valid' or 'same'. Received: {self.padding}")
        self.data_format = nn.checked_format(self.data_format)
        self.input_spec = InputSpec(ndim=self.rank + 2)

    @property
    def _channel_axis(self) -> int:
        return -1 if self.data_format == "channels_last" else 1


class _Conv(_Windowed):
    filters: Any
    _options = dict(filters=REQUIRED, **_WINDOW, dilation_rate=1, groups=1, **KERNEL_AND_BIAS)

    def build(self, input_shape: Any = None) -> None:
        channels = last_size(self, input_shape, self._channel_axis)
        self.input_spec = InputSpec(ndim=self.rank + 2, axes={self._channel_axis: channels})
        width = self._build_kernels(channels)
        self.bias = self._part("bias", (width,)) if self.use_bias else None

    def _build_kernels(self, channels: int) -> int:
        """Gives the number of output channels."""
        self.filters = positive(self.filters, "filters")
        if channels % self.groups or self.filters % self.groups:
            raise ValueError("The channels and the filters must be evenly divisible by `groups`.")
        self.kernel = self._part(
            "kernel", (*self.kernel_size, channels // self.groups, self.filters)
        )
        return self.filters

    def _window(self) -> tuple[Any, ...]:
        padding = "valid" if self.padding == "causal" else self.padding
        return self.strides, padding, self.data_format, self.dilation_rate

    def convolution_op(self, inputs: Any, kernel: Any) -> Any:
        return nn.conv(inputs, kernel, *self._window())

    def _convolve(self, inputs: Any) -> Any:
        return self.convolution_op(inputs, self.kernel)

    def call(self, inputs: Any) -> Any:
        if self.padding == "causal":
            pads = [[0, 0], [0, 0]]
            before = self.dilation_rate[0] * (self.kernel_size[0] - 1)
            pads.insert(1 if self._channel_axis < 0 else 2, [before, 0])
            inputs = tf.pad(inputs, pads)
        y = self._convolve(tf.cast(inputs, self._dtype))
        if self.bias is not None and self._channel_axis < 0:
            y = tf.nn.bias_add(y, self.bias)
        elif self.bias is not None:
            y += tf.reshape(self.bias, [-1] + [1] * self.rank)
        return self.activation(y)


class _ConvTranspose(_Conv):
    _options = dict(filters=REQUIRED, kernel_size=REQUIRED, strides=1, padding="valid")
    _options.update(output_padding=None, data_format=None, dilation_rate=1, **KERNEL_AND_BIAS)

    def _build_kernels(self, channels: int) -> int:
        self.kernel = self._part("kernel", (*self.kernel_size, self.filters, channels))
        return self.filters

    def _convolve(self, inputs: Any) -> Any:
        strides, padding, *others = self._window()
        return nn.conv_transpose(
            inputs, self.kernel, strides, padding, self.output_padding, *others
        )


_DEPTHWISE: dict[str, Any] = dict(depth_multiplier=1, activation=None, use_bias=True)


class _DepthwiseConv(_Conv):
    _options = dict(kernel_size=REQUIRED, strides=1, padding="valid", depth_multiplier=1)
    _options.update(data_format=None, dilation_rate=1, **_DEPTHWISE)
    _options.update(weight_options(depthwise="glorot_uniform", bias="zeros"))

    def _build_kernels(self, channels: int) -> int:
        name = "depthwise_kernel" if state.is_keras2() else "kernel"
        shape = (*self.kernel_size, channels, self.depth_multiplier)
        self.kernel = self.depthwise_kernel = self._part(name, shape, "depthwise")
        return channels * self.depth_multiplier

    def _convolve(self, inputs: Any) -> Any:
        return nn.depthwise_conv(inputs, self.kernel, *self._window())


class _SeparableConv(_Conv):
    _options = dict(filters=REQUIRED, **_WINDOW, dilation_rate=1, **_DEPTHWISE)
    _options.update(
        weight_options(depthwise="glorot_uniform", pointwise="glorot_uniform", bias="zeros")
    )

    def _build_kernels(self, channels: int) -> int:
        shape = (*self.kernel_size, channels, self.depth_multiplier)
        self.depthwise_kernel = self._part("depthwise_kernel", shape, "depthwise")
        shape = (*[1] * self.rank, channels * self.depth_multiplier, self.filters)
        self.pointwise_kernel = self._part("pointwise_kernel", shape, "pointwise")
        return self.filters

    def _convolve(self, inputs: Any) -> Any:
        kernels = self.depthwise_kernel, self.pointwise_kernel
        return nn.separable_conv(inputs, *kernels, *self._window())


class _MaxPooling(_Windowed):
    _options = dict(pool_size=2, strides=None, padding="valid", data_format=None)
    _pool: Any = staticmethod(nn.max_pool)

    def call(self, inputs: Any) -> Any:
        return self._pool(inputs, self.pool_size, self.strides, self.padding, self.data_format)


class _AveragePooling(_MaxPooling):
    _pool = staticmethod(nn.average_pool)


class _GlobalMaxPooling(_Windowed):
    _options = dict(data_format=None, keepdims=False)

    def _axes(self) -> list[int]:
        first = 1 if self._channel_axis < 0 else 2
        return list(range(first, first + self.rank))

    def call(self, inputs: Any) -> Any:
        return tf.reduce_max(inputs, self._axes(), self.keepdims)


class _GlobalAveragePooling(_GlobalMaxPooling):
    def call(self, inputs: Any, mask: Any = None) -> Any:
        if mask is None or self.rank > 1:
            return tf.reduce_mean(inputs, self._axes(), self.keepdims)
        kept = tf.expand_dims(tf.cast(mask, inputs.dtype), self._channel_axis)
        total, count = [
            tf.reduce_sum(x, self._axes(), self.keepdims) for x in (inputs * kept, kept)
        ]
        return total / count


def __getattr__(name: str) -> Any:
    """`Conv2D`, `Conv1DTranspose` and the rest: each is one of the classes above with a rank."""
    rank = 1 if "1D" in name else 2
    base = globals().get("_" + name.replace(f"{rank}D", ""))
    if name.startswith("_") or base is None:
        raise AttributeError(name)
    made = globals()[name] = type(name, (base,), {"rank": rank, "__module__": __name__})
    return made
