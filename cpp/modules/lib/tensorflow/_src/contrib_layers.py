"""The layers of `tf.contrib.layers` and `slim`: those of `tf.layers` with other defaults."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tensorflow._src import initializers, layers, nn_ops


class _Weights(layers.Weights):
    names = ("weights", "biases")

    def __init__(
        self,
        activation_fn: Callable[[Any], Any] | None = nn_ops.relu,
        *,
        weights_initializer: Any = initializers.GlorotUniform,
        weights_regularizer: Any = None,
        biases_initializer: Any = initializers.Zeros,
        biases_regularizer: Any = None,
        reuse: Any = None,
        trainable: bool = True,
        scope: Any = None,
    ) -> None:
        super().__init__(
            activation_fn,
            biases_initializer is not None,
            weights_initializer,
            biases_initializer,
            weights_regularizer,
            biases_regularizer,
            trainable=trainable,
            name=scope,
            reuse=reuse,
        )


def fully_connected(inputs: Any, num_outputs: int, *args: Any, **kwargs: Any) -> Any:
    return layers.apply_dense(inputs, num_outputs, _Weights(*args, **kwargs), "fully_connected")


def conv2d(
    inputs: Any,
    num_outputs: int,
    kernel_size: Any,
    stride: Any = 1,
    padding: str = "SAME",
    *,
    rate: Any = 1,
    **kwargs: Any,
) -> Any:
    window = {"strides": stride, "padding": padding, "dilations": rate}
    return layers.apply_conv2d(
        inputs, num_outputs, kernel_size, _Weights(**kwargs), "Conv", **window
    )


def max_pool2d(
    inputs: Any, kernel_size: Any, stride: Any = 2, padding: str = "VALID", *, scope: Any = None
) -> Any:
    return layers.max_pooling2d(inputs, kernel_size, stride, padding, name=scope or "MaxPool2D")


def avg_pool2d(
    inputs: Any, kernel_size: Any, stride: Any = 2, padding: str = "VALID", *, scope: Any = None
) -> Any:
    return layers.average_pooling2d(inputs, kernel_size, stride, padding, name=scope or "AvgPool2D")


def flatten(inputs: Any, *, scope: Any = None) -> Any:
    return layers.flatten(inputs, f"{scope or 'Flatten'}/flatten")


def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    *,
    scope: Any = None,
    seed: Any = None,
) -> Any:
    return layers.dropout(inputs, 1 - keep_prob, noise_shape, seed, is_training, scope or "Dropout")
