"""The layers that rescale their inputs by a mean and a variance."""

from __future__ import annotations

from typing import Any

from keras._src import calls, state
from keras._src.configs import Only
from keras._src.layer import Layer
from keras._src.state import dims, tf

_SCALE: dict[str, Any] = dict(epsilon=1e-3, center=True, scale=True, beta_initializer="zeros")
_SCALE.update(gamma_initializer="ones")
_LIMITS = dict.fromkeys(
    "beta_regularizer gamma_regularizer beta_constraint gamma_constraint".split()
)


def axes_of(axis: Any, rank: int) -> list[int]:
    return sorted(each % rank for each in ([axis] if isinstance(axis, int) else axis))


class _Rescaler(Layer):
    supports_masking = True

    def build(self, input_shape: Any = None) -> None:
        shape = dims(input_shape)
        self._axes = axes_of(self.axis, len(shape))
        self._sizes = [shape[axis] for axis in self._axes]
        self.gamma = self._part("gamma", self._sizes) if self.scale else None
        self.beta = self._part("beta", self._sizes) if self.center else None

    def _aligned(self, weight: Any, rank: int) -> Any:
        """In a shape that broadcasts against the inputs."""
        if weight is None or self._axes[0] == rank - len(self._axes):
            return weight
        sizes = dict(zip(self._axes, self._sizes))
        return tf.reshape(weight, [sizes.get(axis, 1) for axis in range(rank)])

    def _rescale(self, x: Any, mean: Any, variance: Any) -> Any:
        beta, gamma = [self._aligned(weight, len(x.shape)) for weight in (self.beta, self.gamma)]
        return tf.nn.batch_normalization(x, mean, variance, beta, gamma, self.epsilon)


class BatchNormalization(_Rescaler):
    _options = dict(axis=-1, momentum=0.99, **_SCALE, moving_mean_initializer="zeros")
    _options.update(moving_variance_initializer="ones", **_LIMITS, synchronized=False)
    _options.update(renorm=Only(False), fused=Only(None, True, False))

    def build(self, input_shape: Any = None) -> None:
        super().build(input_shape)
        self.moving_mean = self._part("moving_mean", self._sizes, trainable=False)
        self.moving_variance = self._part("moving_variance", self._sizes, trainable=False)

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        x, moving = tf.cast(inputs, self._dtype), [self.moving_mean, self.moving_variance]
        training = self._trains(training)
        if not tf.is_tensor(training) and not training:
            return self._rescale(x, *[self._aligned(each, len(x.shape)) for each in moving])
        of_batch = self._moments(x, mask)
        used = calls.in_phase(training, lambda: of_batch, lambda: list(map(tf.identity, moving)))
        targets = list(used)
        if state.is_keras2() and len(x.shape) == 4 and self.fused is not False:
            # TensorFlow's fused op keeps the unbiased variance.
            count = tf.cast(tf.size(x) // tf.size(used[1]), x.dtype)
            factor = calls.in_phase(training, lambda: count / tf.maximum(count - 1, 1), lambda: 1.0)
            targets[1] = used[1] * factor
        for average, value in zip(moving, targets):
            self.add_update(average.assign(average * self.momentum + value * (1.0 - self.momentum)))
        return self._rescale(x, *[self._aligned(each, len(x.shape)) for each in used])

    def _trains(self, training: Any) -> Any:
        if training is None and state.is_keras2():
            training = state.learning_phase()
        # In 1.x a frozen layer still normalises by the batch.
        return training if self.trainable or not state.is_tf2() else False

    def _moments(self, x: Any, mask: Any) -> list[Any]:
        others = [axis for axis in range(len(x.shape)) if axis not in self._axes]
        if mask is None:
            return list(tf.nn.moments(x, others))
        kept = tf.broadcast_to(tf.cast(mask, x.dtype)[..., None], tf.shape(x))
        count = tf.reduce_sum(kept, others) + state.settings.epsilon
        mean = tf.reduce_sum(x * kept, others) / count
        spread = tf.square(x - self._aligned(mean, len(x.shape))) * kept
        return [mean, tf.reduce_sum(spread, others) / count]


class LayerNormalization(_Rescaler):
    _options = dict(axis=-1, **_SCALE, **_LIMITS, rms_scaling=Only(False))

    def call(self, inputs: Any) -> Any:
        x = tf.cast(inputs, self._dtype)
        return self._rescale(x, *tf.nn.moments(x, self._axes, keepdims=True))


class GroupNormalization(_Rescaler):
    _options = dict(groups=32, axis=Only(-1), **_SCALE, **_LIMITS)

    def call(self, inputs: Any) -> Any:
        channels = self._sizes[0]
        groups = channels if self.groups == -1 else self.groups
        if channels % groups:
            raise ValueError(f"The {channels} channels must be a multiple of the {groups} groups.")
        grouped = tf.reshape(inputs, [tf.shape(inputs)[0], -1, groups, channels // groups])
        mean, variance = tf.nn.moments(grouped, [1, 3], keepdims=True)
        y = tf.reshape((grouped - mean) * tf.math.rsqrt(variance + self.epsilon), tf.shape(inputs))
        y.set_shape(inputs.shape)
        y = y * self.gamma if self.scale else y
        return y + self.beta if self.center else y


class UnitNormalization(Layer):
    _options = dict(axis=-1)
    supports_masking = True

    def call(self, inputs: Any) -> Any:
        return tf.math.l2_normalize(tf.cast(inputs, self._dtype), self.axis)
