"""The activations that are layers, since they have options or weights."""

from __future__ import annotations

from typing import Any

from keras._src import activations
from keras._src.layer import Layer
from keras._src.state import dims, tf


class ReLU(Layer):
    _options = dict(max_value=None, negative_slope=0.0, threshold=0.0)
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        return activations.relu(inputs, self.negative_slope, self.max_value, self.threshold)


class LeakyReLU(Layer):
    _options = dict(negative_slope=0.3)
    supports_masking = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if "alpha" in kwargs:
            kwargs["negative_slope"] = kwargs.pop("alpha")
        super().__init__(*args, **kwargs)

    def call(self, inputs: Any) -> Any:
        return tf.nn.leaky_relu(inputs, self.negative_slope)


class ELU(Layer):
    _options = dict(alpha=1.0)
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        return activations.elu(inputs, self.alpha)


class PReLU(Layer):
    _options = dict(alpha_initializer="zeros", alpha_regularizer=None, alpha_constraint=None)
    _options.update(shared_axes=None)
    supports_masking = True

    def build(self, input_shape: Any = None) -> None:
        shared = [self.shared_axes] if isinstance(self.shared_axes, int) else self.shared_axes or ()
        sizes = list(enumerate(dims(input_shape)))[1:]
        self.alpha = self._part("alpha", [1 if axis in shared else size for axis, size in sizes])

    def call(self, inputs: Any) -> Any:
        return tf.nn.relu(inputs) - self.alpha * tf.nn.relu(-inputs)


class Softmax(Layer):
    _options = dict(axis=-1)
    supports_masking = True

    def call(self, inputs: Any, mask: Any = None) -> Any:
        axis = self.axis[0] if not isinstance(self.axis, int) and len(self.axis) == 1 else self.axis
        if mask is None:
            return activations.softmax(inputs, axis)
        kept = tf.cast(mask, "bool")
        shares = activations.softmax(tf.where(kept, inputs, tf.cast(-1e9, inputs.dtype)), axis)
        return shares * tf.cast(kept, shares.dtype)
