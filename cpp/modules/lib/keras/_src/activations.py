"""`keras.activations`, which are in `keras.ops` too."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert

from keras._src import configs, state
from keras._src.state import tf
from keras._src.symbolic import op

get = configs.getter("activations")


def linear(x: Any) -> Any:
    return x


@op
def relu(
    x: Any,
    negative_slope: Any = 0.0,
    max_value: Any = None,
    threshold: Any = 0.0,
    alpha: Any = None,
) -> Any:
    x, slope = convert(x), negative_slope if alpha is None else alpha
    if slope and max_value is None and not threshold:
        return tf.nn.leaky_relu(x, slope)
    kept = x * tf.cast(x > threshold, x.dtype) if threshold else tf.nn.relu(x)
    if max_value is not None:
        kept = tf.clip_by_value(kept, 0, max_value)
    return kept - slope * tf.nn.relu(threshold - x) if slope else kept


@op
def leaky_relu(x: Any, negative_slope: float = 0.2) -> Any:
    return tf.nn.leaky_relu(x, negative_slope)


@op
def elu(x: Any, alpha: float = 1.0) -> Any:
    result = tf.nn.elu(x)
    return result if alpha == 1 else tf.where(result > 0, result, alpha * result)


@op
def celu(x: Any, alpha: float = 1.0) -> Any:
    return alpha * tf.nn.elu(convert(x) / alpha)


@op
def gelu(x: Any, approximate: bool = False) -> Any:
    return tf.nn.gelu(x, approximate)


@op
def softmax(x: Any, axis: Any = -1) -> Any:
    """The result keeps its logits, for a loss to use in its place."""
    x = convert(x)
    if isinstance(axis, int):
        result = tf.nn.softmax(x, axis)
    else:
        result = tf.exp(x - tf.reduce_logsumexp(x, axis, True))
    result._keras_logits = x
    return result


@op
def log_softmax(x: Any, axis: int = -1) -> Any:
    return tf.nn.log_softmax(x, axis)


@op
def sigmoid(x: Any) -> Any:
    x = convert(x)
    result = tf.sigmoid(x)
    result._keras_logits = x
    return result


@op
def hard_sigmoid(x: Any) -> Any:
    if state.is_keras2():
        return tf.clip_by_value(convert(x) * 0.2 + 0.5, 0.0, 1.0)
    return tf.nn.relu6(convert(x) + 3.0) / 6.0


@op
def hard_silu(x: Any) -> Any:
    return convert(x) * tf.nn.relu6(convert(x) + 3.0) / 6.0


@op
def hard_tanh(x: Any) -> Any:
    return tf.clip_by_value(x, -1.0, 1.0)


@op
def mish(x: Any) -> Any:
    return convert(x) * tf.tanh(tf.nn.softplus(x))


@op
def glu(x: Any, axis: int = -1) -> Any:
    values, gates = tf.split(x, 2, axis)
    return values * tf.sigmoid(gates)


def _tensorflows(name: str, namespace: str = "nn", own: str = "") -> Any:
    return op(lambda x: getattr(getattr(tf, namespace), own or name)(x), name)


tanh = _tensorflows("tanh")
selu = _tensorflows("selu")
silu = _tensorflows("silu")
relu6 = _tensorflows("relu6")
softplus = _tensorflows("softplus")
softsign = _tensorflows("softsign")
log_sigmoid = _tensorflows("log_sigmoid", "math")
exponential = _tensorflows("exponential", "math", "exp")
