"""The layers that rearrange, repeat, pad or crop their inputs."""

from __future__ import annotations

import math
from typing import Any

from keras._src.configs import REQUIRED
from keras._src.input_spec import InputSpec
from keras._src.layer import Layer
from keras._src.layers.convolution import CHANNELS_LAST
from keras._src.ops import nn
from keras._src.state import dims, tf


class Flatten(Layer):
    _options = dict(data_format=CHANNELS_LAST)

    def call(self, inputs: Any) -> Any:
        width = inputs.shape[1:].num_elements()
        return tf.reshape(inputs, [-1, width] if width else [tf.shape(inputs)[0], -1])


class Reshape(Layer):
    _options = dict(target_shape=REQUIRED)

    def call(self, inputs: Any) -> Any:
        target, size = [int(n) for n in self.target_shape], inputs.shape[1:].num_elements()
        if size is not None:
            known = math.prod(n for n in target if n != -1)
            target = [size // known if n == -1 else n for n in target]
            if math.prod(target) != size:
                raise ValueError(
                    "The total size of the tensor must be unchanged. Received: input_shape="
                    f"{dims(inputs.shape)[1:]}, target_shape={self.target_shape}"
                )
        result = tf.reshape(inputs, [tf.keras.ops.shape(inputs)[0], *target])
        result.set_shape([None, *[None if n == -1 else n for n in target]])
        return result


class Permute(Layer):
    _options = dict(dims=REQUIRED)

    def call(self, inputs: Any) -> Any:
        return tf.transpose(inputs, [0, *self.dims])


class RepeatVector(Layer):
    _options = dict(n=REQUIRED)
    input_spec = InputSpec(ndim=2)

    def call(self, inputs: Any) -> Any:
        return tf.tile(tf.expand_dims(inputs, 1), [1, self.n, 1])


class UpSampling1D(Layer):
    _options = dict(size=2)
    input_spec = InputSpec(ndim=3)

    def call(self, inputs: Any) -> Any:
        _, steps, width = dims(inputs.shape)
        result = tf.repeat(inputs, self.size, 1)
        result.set_shape([None, steps and steps * self.size, width])
        return result


class UpSampling2D(Layer):
    _options = dict(size=(2, 2), data_format=CHANNELS_LAST, interpolation="nearest")
    input_spec = InputSpec(ndim=4)

    def call(self, inputs: Any) -> Any:
        sides = zip(tf.keras.ops.shape(inputs)[1:3], nn.per_axis(self.size, 2))
        return tf.image.resize(
            inputs, [side * factor for side, factor in sides], self.interpolation
        )


def _borders(value: Any, rank: int) -> list[tuple[int, ...]]:
    """What is before and after, along each axis of a sequence or an image."""
    sides = [value] * rank if rank == 1 or isinstance(value, int) else value
    return [(side, side) if isinstance(side, int) else tuple(side) for side in sides]


class ZeroPadding1D(Layer):
    _options: dict[str, Any] = dict(padding=1, data_format=CHANNELS_LAST)
    input_spec = InputSpec(ndim=3)

    def call(self, inputs: Any) -> Any:
        return tf.pad(inputs, [(0, 0), *_borders(self.padding, len(inputs.shape) - 2), (0, 0)])


class ZeroPadding2D(ZeroPadding1D):
    _options = dict(padding=(1, 1), data_format=CHANNELS_LAST)
    input_spec = InputSpec(ndim=4)


class Cropping1D(Layer):
    _options: dict[str, Any] = dict(cropping=(1, 1))
    input_spec = InputSpec(ndim=3)

    def call(self, inputs: Any) -> Any:
        borders = _borders(self.cropping, len(inputs.shape) - 2)
        return inputs[(slice(None), *[slice(before, -after or None) for before, after in borders])]


class Cropping2D(Cropping1D):
    _options = dict(cropping=((0, 0), (0, 0)), data_format=CHANNELS_LAST)
    input_spec = InputSpec(ndim=4)
