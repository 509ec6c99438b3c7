"""`keras.backend`: the settings, and the functions that Keras 2 programs compute with.

Those that `keras.ops` also has are listed with it in `tensorflow._exports.keras`.
"""

from __future__ import annotations

from typing import Any

import _run
import numpy as np
from _tensorflow import convert
from tensorflow._src import nest

from keras._src import calls, state, variables
from keras._src.state import dims, dtype_name, settings, tf, v1
from keras._src.symbolic import op


def backend() -> str:
    return "tensorflow"


def floatx() -> str:
    return settings.floatx


def set_floatx(value: str) -> None:
    if value not in ("float32", "float64"):
        raise NotImplementedError(f"graphloop does not support floatx='{value}'")
    settings.floatx = value


def epsilon() -> float:
    return settings.epsilon


def set_epsilon(value: float) -> None:
    settings.epsilon = value


def image_data_format() -> str:
    return "channels_last"


def set_image_data_format(data_format: str) -> None:
    if data_format != "channels_last":
        raise NotImplementedError("graphloop supports channels_first only as a layer's own option")


def set_learning_phase(value: Any) -> None:
    state.scope().learning_phase = value


def reset_uids() -> None:
    state.scope().counts.clear()


def cast_to_floatx(x: Any) -> Any:
    return tf.cast(x, settings.floatx) if tf.is_tensor(x) else np.asarray(x, settings.floatx)


def int_shape(x: Any) -> Any:
    return None if getattr(x.shape, "rank", 0) is None else dims(x.shape)


def count_params(x: Any) -> int:
    return tf.TensorShape(x.shape).num_elements()


def eval(x: Any) -> Any:
    return variables.get_value(x)


def variable(value: Any, dtype: Any = None, name: Any = None, constraint: Any = None) -> Any:
    made = tf.Variable(lambda: variables.as_tensor(value, dtype_name(dtype)), name=name)
    made.constraint = constraint
    if state.in_graph():
        state.scope().unchecked.append(made)
    return made


def constant(value: Any, dtype: Any = None, shape: Any = None, name: Any = None) -> Any:
    return tf.constant(value, dtype_name(dtype), shape, name or "Const")


def zeros(shape: Any, dtype: Any = None, name: Any = None) -> Any:
    made = tf.zeros(shape, dtype_name(dtype))
    return variable(made, dtype, name) if made.shape.is_fully_defined() else made


def placeholder(shape: Any = None, ndim: Any = None, dtype: Any = None, name: Any = None) -> Any:
    shape = (None,) * ndim if shape is None and ndim else shape
    if state.in_graph():
        return v1.placeholder(dtype_name(dtype), shape, name)
    return tf.keras.Input(batch_shape=shape, dtype=dtype, name=name)


def gradients(loss: Any, variables: Any) -> Any:
    if tf.executing_eagerly():
        error = (
            "tf.gradients is not supported when eager execution is enabled. Use tf.GradientTape."
        )
        raise _run.unsupported(RuntimeError(error))
    return v1.gradients(loss, variables)


def function(inputs: Any, outputs: Any, updates: Any = None, name: Any = None) -> Any:
    if state.in_graph():
        from keras._src.steps import Function

        return Function(inputs, outputs, updates, name)
    state.only_in_keras2(AttributeError("module 'keras.backend' has no attribute 'function'"))
    if updates:
        raise ValueError("`updates` argument is not supported during eager execution.")
    model = tf.keras.Model(inputs, outputs)

    def run(values: Any) -> Any:
        results = [each.numpy() for each in nest.flatten(model(values))]
        return nest.pack_sequence_as(outputs, results)

    return run


def update(x: Any, new_x: Any) -> Any:
    return x.assign(new_x)


def update_add(x: Any, increment: Any) -> Any:
    return x.assign_add(increment)


def update_sub(x: Any, decrement: Any) -> Any:
    return x.assign_sub(decrement)


def _thunk(value: Any) -> Any:
    return value if callable(value) else lambda: value


def in_train_phase(x: Any, alt: Any, training: Any = None) -> Any:
    return calls.in_phase(training, _thunk(x), _thunk(alt))


def switch(condition: Any, then_expression: Any, else_expression: Any) -> Any:
    condition = tf.cast(condition, "bool")
    if not condition.shape.rank:
        return tf.cond(condition, _thunk(then_expression), _thunk(else_expression))
    chosen = convert(_thunk(then_expression)())
    while len(condition.shape) < len(chosen.shape):
        condition = tf.expand_dims(condition, -1)
    return tf.where(condition, chosen, _thunk(else_expression)())


def _seeds(seed: Any) -> Any:
    """With no seed, Keras 2 takes one from NumPy."""
    return np.random.randint(10**7) if seed is None else seed


def random_normal(
    shape: Any, mean: Any = 0.0, stddev: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return tf.random.normal(shape, mean, stddev, dtype_name(dtype), _seeds(seed))


def random_uniform(
    shape: Any, minval: Any = 0.0, maxval: Any = 1.0, dtype: Any = None, seed: Any = None
) -> Any:
    return tf.random.uniform(shape, minval, maxval, dtype_name(dtype), _seeds(seed))


def dropout(x: Any, level: Any, noise_shape: Any = None, seed: Any = None) -> Any:
    return tf.nn.dropout(x, level, noise_shape, _seeds(seed))


shape = op(lambda x: tf.shape(x), "shape")
sqrt = op(lambda x: tf.sqrt(tf.maximum(x, 0.0)), "sqrt")
pow_ = op(lambda x, a: tf.pow(x, a), "pow")
clip = op(lambda x, min_value, max_value: _clip(x, min_value, max_value), "clip")
gather = op(lambda reference, indices: tf.gather(reference, indices), "gather")
argmax = op(lambda x, axis=-1: tf.argmax(x, axis), "argmax")
argmin = op(lambda x, axis=-1: tf.argmin(x, axis), "argmin")
expand_dims = op(lambda x, axis=-1: tf.expand_dims(x, axis), "expand_dims")
concatenate = op(lambda tensors, axis=-1: tf.concat(list(tensors), axis), "concatenate")
reshape = op(lambda x, shape: tf.reshape(x, shape), "reshape")
permute_dimensions = op(lambda x, pattern: tf.transpose(x, pattern), "permute_dimensions")
batch_flatten = op(lambda x: tf.keras.layers.Flatten(name="flatten").call(x), "batch_flatten")
repeat = op(lambda x, n: tf.tile(tf.expand_dims(x, 1), [1, n, 1]), "repeat")
repeat_elements = op(lambda x, rep, axis: tf.repeat(x, rep, axis), "repeat_elements")
reverse = op(lambda x, axes: tf.keras.ops.flip(x, axes), "reverse")
cumsum = op(lambda x, axis=0: tf.cumsum(x, axis), "cumsum")
bias_add = op(lambda x, bias: x + bias, "bias_add")
l2_normalize = op(lambda x, axis=None: tf.math.l2_normalize(x, axis), "l2_normalize")
identity = op(lambda x, name=None: tf.identity(x, name), "identity")
stop_gradient = op(
    lambda variables: nest.map_structure(tf.stop_gradient, variables), "stop_gradient"
)


def _clip(x: Any, low: Any, high: Any) -> Any:
    return tf.clip_by_value(x, -np.inf if low is None else low, np.inf if high is None else high)
