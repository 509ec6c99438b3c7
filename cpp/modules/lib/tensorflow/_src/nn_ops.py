"""Activations, normalisation, dropout and look-ups: `tf.nn` but for its losses and windows."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import constant, convert, executing_eagerly, op, scope

from tensorflow._src import array_ops, elementwise, indexing
from tensorflow._src.arguments import renamed
from tensorflow._src.core import is_tensor
from tensorflow._src.elementwise import cast


def _activation(op_type: str) -> Callable[..., Any]:
    def activate(features: Any, name: Any = None) -> Any:
        return op(op_type, name, features)

    return activate


elu = _activation("Elu")
relu = _activation("Relu")
relu6 = _activation("Relu6")
selu = _activation("Selu")
softplus = _activation("Softplus")
softsign = _activation("Softsign")


def leaky_relu(features: Any, alpha: float = 0.2, name: Any = None) -> Any:
    with scope(name, "LeakyRelu", features) as name:
        x = convert(features, name="features")
        return op("LeakyRelu", name, cast(x, "float32") if x.dtype.is_integer else x, alpha=alpha)


def gelu(features: Any, approximate: bool = False, name: Any = None) -> Any:
    with scope(name, "Gelu", features):
        x = convert(features, name="features")
        if not approximate:
            return 0.5 * x * elementwise.erfc(-x * cast(0.7071067811865476, x.dtype))
        cubic = cast(0.044715, x.dtype)
        half = 0.5 * x
        bent = 0.7978845608028654 * (x + cubic * elementwise.power(x, 3))
        return half * (1.0 + elementwise.tanh(bent))


def silu(features: Any, beta: Any = 1.0) -> Any:
    x = convert(features, name="features")
    beta = cast(convert(beta, name="beta"), x.dtype)
    # The two identities are where TensorFlow hangs a gradient that takes less memory.
    result = array_ops.identity(x * elementwise.sigmoid(beta * x))
    return result if executing_eagerly() else array_ops.identity_n([result, x, beta])[0]


def _along_axis(op_type: str, logits: Any, axis: Any, name: Any) -> Any:
    """Applies an op that works on the last axis, by exchanging `axis` with that one and back."""
    from tensorflow._src.fills import arange

    x = convert(logits)
    if axis is None or axis == -1 or axis + 1 == x.shape.rank:
        return op(op_type, name, x)
    if x.shape.rank is None or not -x.shape.rank <= axis < x.shape.rank:
        raise ValueError(f"`axis` = {axis} is not an axis of a tensor of shape {x.shape}")
    axis = axis if is_tensor(axis) else int(axis)
    first_rank = array_ops.rank(x)
    axis = axis + first_rank if axis < 0 else axis
    rank = array_ops.rank(x)
    axis %= x.shape.rank

    def exchanged(tensor: Any, name: Any) -> Any:
        last = elementwise.subtract(rank, 1)
        order = array_ops.concat([arange(axis), [last], arange(axis + 1, last), [axis]], 0)
        return array_ops.transpose(tensor, order, name)

    result = exchanged(op(op_type, None, exchanged(x, None)), name)
    result.set_shape(x.shape)
    return result


def softmax(logits: Any, axis: Any = None, name: Any = None, dim: Any = None) -> Any:
    return _along_axis("Softmax", logits, renamed("axis", axis, "dim", dim), name)


def log_softmax(logits: Any, axis: Any = None, name: Any = None, dim: Any = None) -> Any:
    return _along_axis("LogSoftmax", logits, renamed("axis", axis, "dim", dim), name)


def bias_add(value: Any, bias: Any, data_format: str | None = None, name: Any = None) -> Any:
    layout = "NCHW" if data_format and data_format.startswith("NC") else "NHWC"
    with scope(name, "BiasAdd", value, bias) as name:
        value = convert(value, name="input")
        return op("BiasAdd", name, value, convert(bias, value.dtype, "bias"), data_format=layout)


def xw_plus_b(x: Any, weights: Any, biases: Any, name: Any = None) -> Any:
    from tensorflow._src.linalg import matmul

    with scope(name, "xw_plus_b", x, weights, biases) as name:
        x, weights = convert(x, name="x"), convert(weights, name="weights")
        biases = convert(biases, name="biases")
        return bias_add(matmul(x, weights), biases, name=name)


def relu_layer(x: Any, weights: Any, biases: Any, name: Any = None) -> Any:
    from tensorflow._src.linalg import matmul

    with scope(name, "relu_layer", x, weights, biases) as name:
        x, weights = convert(x, name="x"), convert(weights, name="weights")
        biases = convert(biases, name="biases")
        return op("Relu", name, bias_add(matmul(x, weights), biases))


def crelu(features: Any, axis: Any = -1, name: Any = None) -> Any:
    with scope(name, "CRelu", features) as name:
        features = convert(features, name="features")
        return op("Relu", None, array_ops.concat([features, -features], axis, name))


def crelu_v1(features: Any, name: Any = None, axis: Any = -1) -> Any:
    return crelu(features, axis, name)


def l2_loss(t: Any, name: Any = None) -> Any:
    return op("L2Loss", name, t)


def l2_normalize(
    x: Any, axis: Any = None, epsilon: float = 1e-12, name: Any = None, dim: Any = None
) -> Any:
    from tensorflow._src.reductions import reduce_sum

    with scope(name, "l2_normalize", x) as name:
        x = convert(x, name="x")
        squares = reduce_sum(elementwise.square(x), renamed("axis", axis, "dim", dim), True)
        return elementwise.multiply(
            x, elementwise.rsqrt(elementwise.maximum(squares, epsilon)), name
        )


def moments(
    x: Any, axes: Any, shift: Any = None, keepdims: bool = False, name: Any = None
) -> tuple[Any, Any]:
    del shift  # TensorFlow does not use it either.
    with scope(name, "moments", x):
        mean = op("Mean", "mean", x, axes, keep_dims=True)
        squares = elementwise.squared_difference(x, array_ops.stop_gradient(mean))
        variance = op("Mean", "variance", squares, axes, keep_dims=True)
        if keepdims:
            return mean, variance
        return array_ops.squeeze(mean, axes), array_ops.squeeze(variance, axes)


def moments_v1(
    x: Any,
    axes: Any,
    shift: Any = None,
    name: Any = None,
    keep_dims: Any = None,
    keepdims: Any = None,
) -> tuple[Any, Any]:
    return moments(x, axes, shift, renamed("keepdims", keepdims, "keep_dims", keep_dims), name)


def batch_normalization(
    x: Any,
    mean: Any,
    variance: Any,
    offset: Any,
    scale: Any,
    variance_epsilon: Any,
    name: Any = None,
) -> Any:
    with scope(name, "batchnorm", x, mean, variance, scale, offset):
        gain = elementwise.rsqrt(variance + variance_epsilon)
        if scale is not None:
            gain = gain * scale
        scaled = x * cast(gain, x.dtype)
        return scaled + cast(-mean * gain if offset is None else offset - mean * gain, x.dtype)


def drop_by(sample: Callable[[Any, Any], Any], x: Any, rate: Any, noise_shape: Any) -> Any:
    """Dropout, given a function that draws uniform noise of a shape and a dtype."""
    if not is_tensor(rate) and not 0 <= rate < 1:
        raise ValueError(f"`rate` must be a scalar tensor or a float in [0, 1). Received: {rate}")
    x = convert(x, name="x")
    if not x.dtype.is_floating:
        raise ValueError(f"`x.dtype` must be a floating point type. Received: {x.dtype.name}")
    if is_tensor(rate):
        scaled = op("RealDiv", None, x, op("Sub", None, constant(1, x.dtype), rate))
    elif rate == 0:
        return x
    else:
        scaled = op("Mul", None, x, convert(1 / (1 - rate), x.dtype))
    kept = sample(array_ops.shape(x) if noise_shape is None else noise_shape, x.dtype) >= rate
    result = array_ops.where(kept, scaled, constant(0, x.dtype))
    result.set_shape(x.shape)
    return result


def dropout(x: Any, rate: Any, noise_shape: Any = None, seed: Any = None, name: Any = None) -> Any:
    from tensorflow._src import random_ops

    def sample(shape: Any, dtype: Any) -> Any:
        return random_ops.uniform(shape, dtype=dtype, seed=seed)

    with scope(name, "dropout", x):
        if not is_tensor(rate) and rate == 0:
            random_ops.get_seed(seed)
        return drop_by(sample, x, rate, noise_shape)


def dropout_v1(
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: Any = None,
    name: Any = None,
    rate: Any = None,
) -> Any:
    rate = renamed("rate", rate, "keep_prob", None if keep_prob is None else 1.0 - keep_prob)
    if rate is None:
        raise ValueError("`rate` must be provided.")
    return dropout(x, rate, noise_shape, seed, name)


def embedding_lookup(params: Any, ids: Any, max_norm: Any = None, name: Any = None) -> Any:
    from tensorflow._src import clip_ops, graphs

    if isinstance(params, list) and params and is_tensor(params[0]):
        if len(params) > 1:
            raise NotImplementedError("graphloop does not support partitioned embeddings")
        params = params[0]
    with scope(name, "embedding_lookup", params, ids) as name:
        if not hasattr(params, "sparse_read"):
            params = convert(params, name="params_0")
        ids = convert(ids, name="ids")
        with graphs.colocate_with(params):
            rows = indexing.gather(params, ids, name=name)
            if max_norm is not None:
                within_row = list(range(len(ids.shape), len(rows.shape)))
                rows = clip_ops.clip_by_norm(rows, max_norm, within_row)
        return array_ops.identity(rows)


def embedding_lookup_v1(
    params: Any,
    ids: Any,
    partition_strategy: str = "mod",
    name: Any = None,
    validate_indices: bool = True,
    max_norm: Any = None,
) -> Any:
    del partition_strategy, validate_indices  # There is one partition, and ids are always checked.
    return embedding_lookup(params, ids, max_norm, name)


def in_top_k_v1(predictions: Any, targets: Any, k: Any, name: Any = None) -> Any:
    with scope(name, "in_top_k"):
        return op("InTopKV2", name, predictions, targets, k)


def in_top_k(targets: Any, predictions: Any, k: Any, name: Any = None) -> Any:
    return in_top_k_v1(predictions, targets, k, name)
