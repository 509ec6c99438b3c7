"""The layers of `tf.contrib.layers` and `slim`: those of `tf.layers` with other defaults."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert

from tensorflow._src import initializers, layers, nn_ops


def _weighted(
    kind: Any,
    default_name: str,
    inputs: Any,
    shape: dict[str, Any],
    activation_fn: Callable[[Any], Any] | None = nn_ops.relu,
    *,
    weights_initializer: Any = initializers.GlorotUniform,
    weights_regularizer: Any = None,
    biases_initializer: Any = initializers.Zeros,
    biases_regularizer: Any = None,
    reuse: Any = None,
    trainable: bool = True,
    scope: Any = None,
) -> Any:
    layer = kind(
        **shape,
        activation=activation_fn,
        use_bias=biases_initializer is not None,
        kernel_initializer=weights_initializer,
        bias_initializer=biases_initializer,
        kernel_regularizer=weights_regularizer,
        bias_regularizer=biases_regularizer,
        trainable=trainable,
        name=default_name,
        _scope=scope,
        _reuse=reuse,
    )
    layer._weight_names = {"kernel": "weights", "bias": "biases"}
    return layer(convert(inputs))


def fully_connected(inputs: Any, num_outputs: int, *args: Any, **kwargs: Any) -> Any:
    shape = {"units": num_outputs}
    return _weighted(layers.Dense, "fully_connected", inputs, shape, *args, **kwargs)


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
    shape = dict(filters=num_outputs, kernel_size=kernel_size, strides=stride, padding=padding)
    return _weighted(layers.Conv2D, "Conv", inputs, shape | {"dilation_rate": rate}, **kwargs)


def max_pool2d(
    inputs: Any, kernel_size: Any, stride: Any = 2, padding: str = "VALID", *, scope: Any = None
) -> Any:
    return layers.max_pooling2d(inputs, kernel_size, stride, padding, name=scope or "MaxPool2D")


def avg_pool2d(
    inputs: Any, kernel_size: Any, stride: Any = 2, padding: str = "VALID", *, scope: Any = None
) -> Any:
    return layers.average_pooling2d(inputs, kernel_size, stride, padding, name=scope or "AvgPool2D")


def flatten(inputs: Any, *, scope: Any = None) -> Any:
    return layers.flatten(inputs, name=f"{scope or 'Flatten'}/flatten")


def dropout(
    inputs: Any,
    keep_prob: Any = 0.5,
    noise_shape: Any = None,
    is_training: Any = True,
    *,
    scope: Any = None,
    seed: Any = None,
) -> Any:
    return layers.dropout(
        inputs, 1 - keep_prob, noise_shape, seed, is_training, name=scope or "Dropout"
    )
