"""The layers that prepare numbers and images, and learn from `adapt` in place of gradients."""

from __future__ import annotations

from typing import Any

import numpy as np
from tensorflow._src import nest

from keras._src import state
from keras._src.configs import REQUIRED, Only
from keras._src.layer import Layer
from keras._src.layers.convolution import CHANNELS_LAST
from keras._src.layers.normalization import axes_of
from keras._src.state import dims, tf


class Rescaling(Layer):
    _options = dict(scale=REQUIRED, offset=0.0)
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        scale, offset = [tf.cast(x, self._dtype) for x in (self.scale, self.offset)]
        return tf.cast(inputs, self._dtype) * scale + offset


class Resizing(Layer):
    _options = dict(height=REQUIRED, width=REQUIRED, interpolation="bilinear")
    _options.update(crop_to_aspect_ratio=Only(False), data_format=CHANNELS_LAST)

    def call(self, inputs: Any) -> Any:
        resized = tf.image.resize(inputs, [self.height, self.width], self.interpolation)
        return tf.cast(resized, self._dtype)


class Normalization(Layer):
    _options = dict(axis=-1, mean=None, variance=None, invert=False)
    supports_masking = True

    def build(self, input_shape: Any = None) -> None:
        shape = dims(input_shape)
        kept = axes_of(() if self.axis is None else self.axis, len(shape))
        self._others = tuple(axis for axis in range(len(shape)) if axis not in kept)
        self._aligned = [1 if axis in self._others else size for axis, size in enumerate(shape)]
        self._given = self.mean, self.variance
        if self.mean is None:
            sizes = [shape[axis] for axis in kept]
            self.adapt_mean = self._add_weight("mean", sizes, "zeros", trainable=False)
            self.adapt_variance = self._add_weight("variance", sizes, "ones", trainable=False)
            self.count = self._add_weight("count", (), "zeros", trainable=False, dtype="int64")

    def adapt(self, data: Any) -> None:
        if hasattr(data, "element_spec"):
            data = np.concatenate([nest.flatten(batch)[0] for batch in data.as_numpy_iterator()])
        data = np.asarray(data, "float64")
        if not self.built:
            self.build(data.shape)
        others = tuple(range(data.ndim)) if self.axis is None else self._others
        self.set_weights([np.asarray(x) for x in (data.mean(others), data.var(others), 0)])
        if not state.in_graph():
            vars(self).update(zip(("mean", "variance"), self._statistics()))

    def _statistics(self) -> list[Any]:
        values = self._weights + self._frozen_weights or self._given
        return [
            tf.reshape(x, self._aligned)
            if x.shape.num_elements() > 1 or self._frozen_weights
            else x
            for x in [tf.cast(each, self._dtype) for each in values[:2]]
        ]

    def call(self, inputs: Any) -> Any:
        x, (mean, variance) = tf.cast(inputs, self._dtype), self._statistics()
        spread = tf.maximum(tf.sqrt(variance), state.settings.epsilon)
        return mean + x * spread if self.invert else (x - mean) / spread

    def _option(self, name: str) -> Any:
        is_learned = self._frozen_weights and name in ("mean", "variance")
        return None if is_learned else getattr(self, name)


class CategoryEncoding(Layer):
    _options = dict(num_tokens=REQUIRED, output_mode="multi_hot", sparse=Only(False))
    _converts_inputs = False

    def call(self, inputs: Any) -> Any:
        ids = tf.cast(inputs, "int32")
        if self.output_mode == "one_hot":
            is_column = len(ids.shape) > 1 and dims(ids.shape)[-1] == 1
            return tf.one_hot(ids[..., 0] if is_column else ids, self.num_tokens, dtype=self._dtype)
        reduce = tf.reduce_sum if self.output_mode == "count" else tf.reduce_max
        return reduce(tf.one_hot(ids, self.num_tokens, dtype=self._dtype), -2)
