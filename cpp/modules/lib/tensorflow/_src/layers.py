"""The functions of `tf.layers`, which make their own variables in a variable scope."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import convert, scope

from tensorflow._src import array_ops, elementwise, graphs, initializers, nn_ops
from tensorflow._src.core import is_tensor
from tensorflow._src.namespaces import namespace
from tensorflow._src.variable_scope import get_variable, variable_scope


def _layer_scope(name: str | None, default_name: str, reuse: Any, inputs: Any) -> variable_scope:
    """A layer that reuses variables cannot take a new name for itself."""
    return variable_scope(
        name or (default_name if reuse else None), default_name, [inputs], reuse=reuse
    )


def _last_size(inputs: Any, layer: str) -> int:
    size = inputs.shape.as_list()[-1] if inputs.shape.rank else None
    if size is None:
        raise ValueError(f"The last dimension of the inputs to `{layer}` should be defined.")
    return size


def _pair(value: Any) -> list[int]:
    return list(value) if hasattr(value, "__len__") else [value, value]


def _check_channels_last(data_format: str) -> None:
    if data_format != "channels_last":
        raise NotImplementedError(f"graphloop does not support data_format='{data_format}'")


def _activation_named(name: str) -> Any:
    return None if name == "linear" else getattr(namespace("v2.nn"), name)


class Weights:
    """The arguments that every layer with a kernel and a bias takes."""

    names = ("kernel", "bias")

    def __init__(
        self,
        activation: Callable[[Any], Any] | None = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = initializers.Zeros,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: str | None = None,
        reuse: Any = None,
    ) -> None:
        self._activation = (
            _activation_named(activation) if isinstance(activation, str) else activation
        )
        self._use_bias = use_bias
        self._kernel = (kernel_initializer, kernel_regularizer, kernel_constraint)
        self._bias = (bias_initializer, bias_regularizer, bias_constraint)
        self._activity_regularizer = activity_regularizer
        self._trainable = trainable
        self.name = name
        self.reuse = reuse

    def apply(self, x: Any, shape: list[int], units: int, product: Callable[[Any], Any]) -> Any:
        """Gets a kernel of `shape` and a bias, and gives activation(product(kernel) + bias)."""
        kernel = self._variable(self.names[0], shape, x.dtype, *self._kernel)
        bias = (
            self._variable(self.names[1], [units], x.dtype, *self._bias) if self._use_bias else None
        )
        outputs = product(kernel)
        if bias is not None:
            outputs = nn_ops.bias_add(outputs, bias)
        if self._activation is not None:
            outputs = self._activation(outputs)
        if self._activity_regularizer is not None:
            batch = elementwise.cast(array_ops.shape(outputs)[0], outputs.dtype)
            penalty = self._activity_regularizer(outputs) / batch
            graphs.add_to_collection(graphs.GraphKeys.REGULARIZATION_LOSSES, penalty)
        return outputs

    def _variable(
        self, name: str, shape: Any, dtype: Any, initializer: Any, regularizer: Any, constraint: Any
    ) -> Any:
        described = (name, shape, dtype.base_dtype, initializer, regularizer, self._trainable)
        return get_variable(*described, constraint=constraint)


def apply_dense(inputs: Any, units: int, weights: Weights, default_name: str) -> Any:
    from tensorflow._src import contractions, linalg

    def product(kernel: Any) -> Any:
        rank = x.shape.rank
        return linalg.matmul(x, kernel) if rank == 2 else contractions.tensordot(x, kernel, 1)

    with _layer_scope(weights.name, default_name, weights.reuse, inputs):
        x = convert(inputs)
        return weights.apply(x, [_last_size(x, "Dense"), int(units)], int(units), product)


def dense(inputs: Any, units: int, *args: Any, **kwargs: Any) -> Any:
    return apply_dense(inputs, units, Weights(*args, **kwargs), "dense")


def apply_conv2d(
    inputs: Any, filters: int, kernel_size: Any, weights: Weights, default_name: str, **window: Any
) -> Any:
    from tensorflow._src import windows

    with _layer_scope(weights.name, default_name, weights.reuse, inputs):
        x = convert(inputs)
        shape = [*_pair(kernel_size), _last_size(x, "Conv2D"), filters]
        return weights.apply(x, shape, filters, lambda kernel: windows.conv2d(x, kernel, **window))


def conv2d(
    inputs: Any,
    filters: int,
    kernel_size: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: str = "channels_last",
    dilation_rate: Any = 1,
    *args: Any,
    **kwargs: Any,
) -> Any:
    _check_channels_last(data_format)
    window = {"strides": strides, "padding": padding.upper(), "dilations": dilation_rate}
    return apply_conv2d(inputs, filters, kernel_size, Weights(*args, **kwargs), "conv2d", **window)


def conv1d(
    inputs: Any,
    filters: int,
    kernel_size: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: str = "channels_last",
    dilation_rate: Any = 1,
    *args: Any,
    **kwargs: Any,
) -> Any:
    from tensorflow._src import windows

    def product(kernel: Any) -> Any:
        return windows.conv1d(x, kernel, strides, padding.upper(), dilations=dilation_rate)

    _check_channels_last(data_format)
    weights = Weights(*args, **kwargs)
    with _layer_scope(weights.name, "conv1d", weights.reuse, inputs):
        x = convert(inputs)
        shape = [_pair(kernel_size)[0], _last_size(x, "Conv1D"), filters]
        return weights.apply(x, shape, filters, product)


def conv2d_transpose(
    inputs: Any,
    filters: int,
    kernel_size: Any,
    strides: Any = 1,
    padding: str = "valid",
    data_format: str = "channels_last",
    *args: Any,
    **kwargs: Any,
) -> Any:
    from tensorflow._src import windows

    def enlarged(size: int, window: int, stride: int) -> int:
        return size * stride + (max(window - stride, 0) if padding.lower() == "valid" else 0)

    def product(kernel: Any) -> Any:
        sides = map(enlarged, x.shape.as_list()[1:3], _pair(kernel_size), _pair(strides))
        shape = array_ops.stack([array_ops.shape(x)[0], *sides, filters])
        return windows.conv2d_transpose(x, kernel, shape, strides, padding.upper())

    _check_channels_last(data_format)
    weights = Weights(*args, **kwargs)
    with _layer_scope(weights.name, "conv2d_transpose", weights.reuse, inputs):
        x = convert(inputs)
        shape = [*_pair(kernel_size), filters, _last_size(x, "Conv2DTranspose")]
        return weights.apply(x, shape, filters, product)


def _pooling(function: str, default_name: str) -> Callable[..., Any]:
    def pool(
        inputs: Any,
        pool_size: Any,
        strides: Any,
        padding: str = "valid",
        data_format: str = "channels_last",
        name: str | None = None,
    ) -> Any:
        from tensorflow._src import windows

        _check_channels_last(data_format)
        with scope(name, default_name, inputs):
            return getattr(windows, function)(inputs, pool_size, strides, padding.upper())

    return pool


max_pooling2d = _pooling("max_pool", "max_pooling2d")
average_pooling2d = _pooling("avg_pool", "average_pooling2d")


def flatten(inputs: Any, name: str | None = None) -> Any:
    with scope(name, "flatten", inputs):
        x = convert(inputs)
        width = x.shape[1:].num_elements()
        return array_ops.reshape(x, [-1, width] if width else [array_ops.shape(x)[0], -1])


def by_phase(training: Any, in_training: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    if not is_tensor(training):
        return in_training() if training else otherwise()
    from tensorflow._src.conds import cond

    return cond(training, in_training, otherwise)


def dropout(
    inputs: Any,
    rate: Any = 0.5,
    noise_shape: Any = None,
    seed: Any = None,
    training: Any = False,
    name: str | None = None,
) -> Any:
    with scope(name, "dropout", inputs):
        return by_phase(
            training,
            lambda: nn_ops.dropout(inputs, rate, noise_shape, seed),
            lambda: array_ops.identity(inputs),
        )


def batch_normalization(
    inputs: Any,
    axis: int = -1,
    momentum: float = 0.99,
    epsilon: float = 1e-3,
    center: bool = True,
    scale: bool = True,
    beta_initializer: Any = initializers.Zeros,
    gamma_initializer: Any = initializers.Ones,
    moving_mean_initializer: Any = initializers.Zeros,
    moving_variance_initializer: Any = initializers.Ones,
    *,
    training: Any = False,
    trainable: bool = True,
    name: str | None = None,
    reuse: Any = None,
) -> Any:
    """The ops that update the moving statistics go into the UPDATE_OPS collection."""

    def per_channel(name: str, initializer: Any, learned: bool) -> Any:
        return get_variable(name, [channels], x.dtype, initializer, trainable=learned)

    with _layer_scope(name, "batch_normalization", reuse, inputs):
        x = convert(inputs)
        if axis not in (-1, len(x.shape) - 1):
            raise NotImplementedError("graphloop's batch_normalization supports only the last axis")
        channels = _last_size(x, "BatchNormalization")
        gamma = per_channel("gamma", gamma_initializer, trainable) if scale else None
        beta = per_channel("beta", beta_initializer, trainable) if center else None
        moving = [
            per_channel("moving_mean", moving_mean_initializer, False),
            per_channel("moving_variance", moving_variance_initializer, False),
        ]
        mean, variance = (
            moving if training is False else _tracked_moments(x, moving, momentum, training)
        )
        return nn_ops.batch_normalization(x, mean, variance, beta, gamma, epsilon)


def _tracked_moments(x: Any, moving: list[Any], momentum: float, training: Any) -> list[Any]:
    from tensorflow._src.moving_averages import assign_moving_average

    of_batch = nn_ops.moments(x, list(range(len(x.shape) - 1)))
    current = by_phase(training, lambda: list(of_batch), lambda: [convert(v) for v in moving])
    for average, value in zip(moving, current):
        update = assign_moving_average(average, value, momentum)
        graphs.add_to_collection(graphs.GraphKeys.UPDATE_OPS, update)
    return current
