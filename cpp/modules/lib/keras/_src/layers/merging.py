"""The layers that make one tensor of several, and the function that applies each."""

from __future__ import annotations

from typing import Any

from keras._src import state
from keras._src.configs import REQUIRED
from keras._src.layer import Layer
from keras._src.state import tf
from keras._src.symbolic import mask_of


class _Merge(Layer):
    def build(self, input_shape: Any = None) -> None:
        if not isinstance(input_shape, (list, tuple)) or not hasattr(input_shape[0], "__len__"):
            raise ValueError(f"A merge layer should be called on a list of inputs: {input_shape}")

    def _pair(self, x: Any, y: Any) -> Any:
        raise NotImplementedError

    def call(self, inputs: Any) -> Any:
        rank = max(len(x.shape) for x in inputs)
        total = None
        for x in inputs:
            while len(x.shape) < rank:
                x = tf.expand_dims(x, 1)
            total = x if total is None else self._pair(total, x)
        return total

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        """Keras 2 keeps the steps that every mask keeps, and Keras 3 those that any input has."""
        masks = [each for each in mask or () if each is not None]
        if not masks or (len(masks) < len(mask) and not state.is_keras2()):
            return None
        return (tf.reduce_all if state.is_keras2() else tf.reduce_any)(masks, 0)


class Add(_Merge):
    def _pair(self, x: Any, y: Any) -> Any:
        return tf.keras.ops.add(x, y)


class Subtract(_Merge):
    def _pair(self, x: Any, y: Any) -> Any:
        return tf.keras.ops.subtract(x, y)

    def call(self, inputs: Any) -> Any:
        if len(inputs) != 2:
            raise ValueError("A `Subtract` layer should be called on exactly 2 inputs.")
        return super().call(inputs)


class Multiply(_Merge):
    def _pair(self, x: Any, y: Any) -> Any:
        return tf.keras.ops.multiply(x, y)

    def call(self, inputs: Any) -> Any:
        """Keras 3 takes a masked value for 1, and gives 0 where all are masked."""
        masks = [None if state.is_keras2() else mask_of(x) for x in inputs]
        kept = [x if m is None else tf.where(m[..., None], x, 1.0) for x, m in zip(inputs, masks)]
        product, mask = super().call(kept), self.compute_mask(inputs, masks)
        return product if mask is None else tf.where(mask[..., None], product, 0.0)


class Average(Add):
    def call(self, inputs: Any) -> Any:
        return super().call(inputs) / len(inputs)


class Maximum(_Merge):
    def _pair(self, x: Any, y: Any) -> Any:
        return tf.keras.ops.maximum(x, y)


class Minimum(_Merge):
    def _pair(self, x: Any, y: Any) -> Any:
        return tf.keras.ops.minimum(x, y)


class Concatenate(_Merge):
    _options = dict(axis=-1)

    def call(self, inputs: Any) -> Any:
        return tf.keras.ops.concatenate(list(inputs), self.axis)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        if all(each is None for each in mask or ()):
            return None
        whole = [
            tf.ones_like(x, "bool") if m is None else tf.broadcast_to(m[..., None], tf.shape(x))
            for x, m in zip(inputs, mask)
        ]
        reduce = tf.reduce_all if state.is_keras2() else tf.reduce_any
        return reduce(tf.concat(whole, self.axis), -1)


class Dot(_Merge):
    _options = dict(axes=REQUIRED, normalize=False)

    def call(self, inputs: Any) -> Any:
        if len(inputs) != 2:
            raise ValueError("A `Dot` layer should be called on exactly 2 inputs.")
        axes = (self.axes,) * 2 if isinstance(self.axes, int) else self.axes
        if self.normalize:
            inputs = [tf.math.l2_normalize(x, axis) for x, axis in zip(inputs, axes)]
        return batch_dot(inputs[0], inputs[1], axes)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return None


def batch_dot(x: Any, y: Any, axes: Any = None) -> Any:
    left, right = list("bcdefg"[: len(x.shape)]), list("bmnopq"[: len(y.shape)])
    if axes is None:
        axes = -1, -1 if len(right) == 2 else -2
    first, second = (axes, axes) if isinstance(axes, int) else axes
    left[first] = right[second] = "z"
    kept = "".join(left + right[1:]).replace("z", "")
    result = tf.einsum(f"{''.join(left)},{''.join(right)}->{kept}", x, y)
    return tf.expand_dims(result, 1) if kept == "b" else result


def __getattr__(name: str) -> Any:
    """`add(inputs)` is `Add()(inputs)`, and so on."""
    if not name.islower() or name.title() not in globals():
        raise AttributeError(name)
    return lambda inputs, *args, **kwargs: globals()[name.title()](*args, **kwargs)(inputs)
