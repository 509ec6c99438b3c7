"""`keras.losses`: functions that give a loss for each sample, and classes that reduce those."""

from __future__ import annotations

import math
from typing import Any

import _run
import _tensorflow
from _tensorflow import convert
from tensorflow._src import nest
from tensorflow._src.parameters import Parameters

from keras._src import configs, state
from keras._src.configs import Configured
from keras._src.state import dims, settings, tf
from keras._src.symbolic import mask_of, op, with_mask
from keras._src.variables import as_tensor

get = configs.getter("losses")


class Reduction:
    AUTO, NONE, SUM, SUM_OVER_BATCH_SIZE = "auto", "none", "sum", "sum_over_batch_size"


_MEANS = "auto", "sum_over_batch_size", "mean"


def to_same_rank(a: Any, b: Any) -> tuple[Any, Any]:
    """Adds or drops a last axis of size 1, where that is all that keeps the ranks apart."""
    if None in (a.shape.rank, b.shape.rank):
        return a, b
    if b.shape.rank == a.shape.rank + 1:
        b, a = to_same_rank(b, a)
    elif a.shape.rank == b.shape.rank + 1 and dims(a.shape)[-1] == 1:
        return (a, tf.expand_dims(b, -1)) if b.shape.rank == 1 else (tf.squeeze(a, -1), b)
    return a, b


def element_count(values: Any, dtype: Any) -> Any:
    if state.is_keras2() or values.shape.rank is None or tf.executing_eagerly():
        return tf.cast(tf.size(values), dtype)
    return tf.cast(tf.reduce_prod(convert(tf.keras.ops.shape(values), "int32")), dtype)


def masked_weights(weights: Any, mask: Any, dtype: Any, rescales: bool) -> Any:
    weights = None if weights is None else as_tensor(weights, dtype)
    if mask is None:
        return weights
    kept = tf.cast(mask, dtype)
    if rescales:
        kept *= tf.math.divide_no_nan(tf.cast(tf.size(kept), dtype), tf.reduce_sum(kept))
    return kept if weights is None else tf.multiply(*to_same_rank(kept, weights))


class Loss(Configured):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        order = ("reduction", "name") if state.is_keras2() else ("name", "reduction", "dtype")
        kwargs.update(zip(order, args))
        self.name = kwargs.pop("name", None) or state.auto_name(type(self).__name__)
        self.reduction = kwargs.pop("reduction", "sum_over_batch_size")
        self.dtype = state.dtype_name(kwargs.pop("dtype", None))
        self._refuse_others(kwargs)
        if self.reduction not in (*_MEANS, "sum", "none", None, "mean_with_sample_weight"):
            raise ValueError(f"Invalid value for argument `reduction`: {self.reduction}")

    def call(self, y_true: Any, y_pred: Any) -> Any:
        raise _run.mistake(NotImplementedError(f"{type(self).__name__} has no `call` method."))

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        mask = mask_of(y_pred) if tf.is_tensor(y_pred) else None
        with _tensorflow.scope(self.name):
            y_pred = _tensors(y_pred, None if state.is_keras2() else self.dtype)
            dtype = nest.flatten(y_pred)[0].dtype.base_dtype
            values = convert(self.call(_tensors(y_true, dtype), y_pred))
            if mask_of(values) is not None:
                mask = mask_of(values) if mask is None else mask & mask_of(values)
            weights = masked_weights(sample_weight, mask, values.dtype, self.reduction in _MEANS)
            if weights is not None:
                values, weights = to_same_rank(values, weights)
                values *= weights
            return self._reduce(values, weights)

    def _reduce(self, values: Any, weights: Any) -> Any:
        if self.reduction in ("none", None) or values.shape.rank == 0:
            return values
        total = tf.reduce_sum(values)
        if self.reduction == "sum":
            return total
        is_weighed = self.reduction == "mean_with_sample_weight" and weights is not None
        count = tf.reduce_sum(weights) if is_weighed else element_count(values, total.dtype)
        return tf.math.divide_no_nan(total, count)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "reduction": self.reduction}


def _tensors(value: Any, dtype: Any) -> Any:
    """A list of numbers is one tensor, and a structure of tensors stays a structure."""
    if nest.is_nested(value) and any(map(tf.is_tensor, nest.flatten(value))):
        return nest.map_structure(lambda each: as_tensor(each, dtype), value)
    return as_tensor(value, dtype)


class LossFunctionWrapper(Loss):
    def __init__(
        self,
        fn: Any,
        reduction: Any = "sum_over_batch_size",
        name: Any = None,
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(name=name, reduction=reduction, dtype=dtype)
        self.fn, self._fn_kwargs = fn, kwargs

    def call(self, y_true: Any, y_pred: Any) -> Any:
        if tf.is_tensor(y_true) and tf.is_tensor(y_pred):
            y_true, y_pred = to_same_rank(y_true, y_pred)
        return self.fn(y_true, y_pred, **self._fn_kwargs)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | self._fn_kwargs


def of_pair(function: Any) -> Any:
    """Has `function` get its first two arguments as tensors of the predictions' dtype."""

    def converted(y_true: Any, y_pred: Any, *args: Any, **kwargs: Any) -> Any:
        y_pred = convert(y_pred)
        return function(as_tensor(y_true, y_pred.dtype.base_dtype), y_pred, *args, **kwargs)

    converted.__module__ = function.__module__
    result: Any = op(converted, function.__name__)
    result._options = Parameters(function).defaults
    return result


def _mean(values: Any, axis: Any = -1) -> Any:
    is_promoted = not values.dtype.is_floating and not state.is_keras2()
    return tf.reduce_mean(tf.cast(values, settings.floatx) if is_promoted else values, axis)


def _difference(y_true: Any, y_pred: Any) -> Any:
    return tf.subtract(*to_same_rank(y_true, y_pred))


def _clipped(probabilities: Any) -> Any:
    return tf.clip_by_value(probabilities, settings.epsilon, 1.0 - settings.epsilon)


def _logits_of(output: Any, from_logits: bool, op_type: str) -> Any:
    """The logits, if they are at hand: a loss is more exact from them than from probabilities."""
    if hasattr(output, "_keras_logits"):
        return output._keras_logits
    if tf.is_symbolic_tensor(output) and output.op.type == op_type:
        return output.op.inputs[0]
    return output if from_logits else None


def _check_shapes(target: Any, output: Any) -> None:
    if not target.is_compatible_with(output):
        raise ValueError(
            "Arguments `target` and `output` must have the same shape. Received: "
            f"target.shape={target}, output.shape={output}"
        )


@of_pair
def mean_squared_error(y_true: Any, y_pred: Any) -> Any:
    if state.is_keras2():
        return _mean(tf.math.squared_difference(y_pred, y_true))
    return _mean(tf.square(_difference(y_true, y_pred)))


@of_pair
def mean_absolute_error(y_true: Any, y_pred: Any) -> Any:
    return _mean(tf.abs(y_pred - y_true if state.is_keras2() else _difference(y_true, y_pred)))


@of_pair
def mean_absolute_percentage_error(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = to_same_rank(y_true, y_pred)
    return 100.0 * _mean(tf.abs((y_true - y_pred) / tf.maximum(tf.abs(y_true), settings.epsilon)))


@of_pair
def mean_squared_logarithmic_error(y_true: Any, y_pred: Any) -> Any:
    logs = [tf.math.log(tf.maximum(y, settings.epsilon) + 1.0) for y in (y_true, y_pred)]
    return _mean(tf.square(_difference(*logs)))


@of_pair
def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Any:
    units = [tf.math.l2_normalize(y, axis) for y in to_same_rank(y_true, y_pred)]
    return -tf.reduce_sum(units[0] * units[1], axis)


@of_pair
def huber(y_true: Any, y_pred: Any, delta: float = 1.0) -> Any:
    size = tf.abs(_difference(y_pred, y_true))
    return _mean(tf.where(size <= delta, 0.5 * tf.square(size), delta * size - 0.5 * delta**2))


@of_pair
def log_cosh(y_true: Any, y_pred: Any) -> Any:
    error = _difference(y_pred, y_true)
    return _mean(error + tf.nn.softplus(-2.0 * error) - math.log(2.0))


def _margins(y_true: Any, y_pred: Any) -> Any:
    is_binary = tf.reduce_all(tf.equal(y_true, 0) | tf.equal(y_true, 1))
    return tf.maximum(1.0 - tf.where(is_binary, 2.0 * y_true - 1.0, y_true) * y_pred, 0.0)


@of_pair
def hinge(y_true: Any, y_pred: Any) -> Any:
    return _mean(_margins(y_true, y_pred))


@of_pair
def squared_hinge(y_true: Any, y_pred: Any) -> Any:
    return _mean(tf.square(_margins(y_true, y_pred)))


@of_pair
def categorical_hinge(y_true: Any, y_pred: Any) -> Any:
    best_wrong = tf.reduce_max((1.0 - y_true) * y_pred, -1)
    return tf.maximum(best_wrong - tf.reduce_sum(y_true * y_pred, -1) + 1.0, 0.0)


@of_pair
def kl_divergence(y_true: Any, y_pred: Any) -> Any:
    y_true, y_pred = [tf.clip_by_value(y, settings.epsilon, 1) for y in (y_true, y_pred)]
    return tf.reduce_sum(y_true * tf.math.log(y_true / y_pred), -1)


@of_pair
def poisson(y_true: Any, y_pred: Any) -> Any:
    return _mean(y_pred - y_true * tf.math.log(y_pred + settings.epsilon))


@of_pair
def dice(y_true: Any, y_pred: Any, axis: Any = None) -> Any:
    sizes = tf.reduce_sum(y_true, axis) + tf.reduce_sum(y_pred, axis)
    return 1 - 2.0 * tf.reduce_sum(y_true * y_pred, axis) / (sizes + settings.epsilon)


def _smoothed(y_true: Any, smoothing: Any, classes: Any) -> Any:
    return y_true * (1.0 - smoothing) + smoothing / classes if smoothing else y_true


@of_pair
def binary_terms(target: Any, output: Any, from_logits: bool = False) -> Any:
    _check_shapes(target.shape, output.shape)
    if (logits := _logits_of(output, from_logits, "Sigmoid")) is not None:
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=target, logits=logits)
    kept, extra = _clipped(output), settings.epsilon * state.is_keras2()
    return -(target * tf.math.log(kept + extra) + (1 - target) * tf.math.log(1 - kept + extra))


@of_pair
def binary_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0.0, axis: int = -1
) -> Any:
    return _mean(binary_terms(_smoothed(y_true, label_smoothing, 2), y_pred, from_logits), axis)


@of_pair
def binary_focal_crossentropy(
    y_true: Any,
    y_pred: Any,
    apply_class_balancing: bool = False,
    alpha: float = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: Any = 0.0,
    axis: int = -1,
) -> Any:
    y_true = _smoothed(y_true, label_smoothing, 2)
    chance = tf.keras.activations.sigmoid(y_pred) if from_logits else y_pred
    wrong = 1.0 - (y_true * chance + (1 - y_true) * (1 - chance))
    terms = wrong**gamma * binary_terms(y_true, chance)
    if apply_class_balancing:
        terms *= y_true * alpha + (1 - y_true) * (1 - alpha)
    return _mean(terms, axis)


@of_pair
def categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, label_smoothing: Any = 0.0, axis: int = -1
) -> Any:
    _check_shapes(y_true.shape, y_pred.shape)
    y_true = _smoothed(y_true, label_smoothing, label_smoothing and dims(y_pred.shape)[axis])
    if (logits := _logits_of(y_pred, from_logits, "Softmax")) is not None:
        return tf.nn.softmax_cross_entropy_with_logits(labels=y_true, logits=logits, axis=axis)
    shares = _clipped(y_pred / tf.reduce_sum(y_pred, axis, True))
    return -tf.reduce_sum(y_true * tf.math.log(shares), axis)


@of_pair
def categorical_focal_crossentropy(
    y_true: Any,
    y_pred: Any,
    alpha: Any = 0.25,
    gamma: float = 2.0,
    from_logits: bool = False,
    label_smoothing: Any = 0.0,
    axis: int = -1,
) -> Any:
    y_true = _smoothed(y_true, label_smoothing, label_smoothing and dims(y_pred.shape)[axis])
    y_pred = tf.nn.softmax(y_pred, axis) if from_logits else y_pred
    shares = _clipped(y_pred / tf.reduce_sum(y_pred, axis, True))
    return tf.reduce_sum((1.0 - shares) ** gamma * alpha * -y_true * tf.math.log(shares), axis)


@of_pair
def sparse_categorical_crossentropy(
    y_true: Any, y_pred: Any, from_logits: bool = False, ignore_class: Any = None, axis: int = -1
) -> Any:
    if axis not in (-1, len(y_pred.shape) - 1):
        raise NotImplementedError("graphloop supports only the last axis in this crossentropy")
    if y_true.shape.rank == y_pred.shape.rank and dims(y_true.shape)[-1] in (1, None):
        y_true = tf.squeeze(y_true, -1)
    _check_shapes(y_true.shape, y_pred.shape[:-1])
    logits = _logits_of(y_pred, from_logits, "Softmax")
    logits = tf.math.log(_clipped(y_pred)) if logits is None else logits
    kept = None if ignore_class is None else tf.not_equal(y_true, ignore_class)
    labels = tf.cast(y_true if kept is None else tf.where(kept, y_true, 0.0), "int64")
    values = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
    return values if kept is None else with_mask(tf.where(kept, values, 0.0), kept)


def _class_of(kind: str, function: Any, name: str = "") -> Any:
    """The class whose arguments are the function's options, and then those of every loss."""
    order = [*function._options, "reduction", "name", "dtype"]
    if function is sparse_categorical_crossentropy:
        order.remove("axis")

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        given = dict(zip(order, args)) | kwargs
        self._refuse_others({key: 0 for key in given if key not in (*order, "axis")})
        options = {"name": name or function.__name__} | function._options | given
        LossFunctionWrapper.__init__(self, function, **options)
        vars(self).update(self._fn_kwargs)

    return type(kind, (LossFunctionWrapper,), {"__init__": __init__, "__module__": __name__})


MeanSquaredError = _class_of("MeanSquaredError", mean_squared_error)
MeanAbsoluteError = _class_of("MeanAbsoluteError", mean_absolute_error)
MeanAbsolutePercentageError = _class_of(
    "MeanAbsolutePercentageError", mean_absolute_percentage_error
)
MeanSquaredLogarithmicError = _class_of(
    "MeanSquaredLogarithmicError", mean_squared_logarithmic_error
)
CosineSimilarity = _class_of("CosineSimilarity", cosine_similarity)
Huber = _class_of("Huber", huber, "huber_loss")
LogCosh = _class_of("LogCosh", log_cosh)
Hinge = _class_of("Hinge", hinge)
SquaredHinge = _class_of("SquaredHinge", squared_hinge)
CategoricalHinge = _class_of("CategoricalHinge", categorical_hinge)
KLDivergence = _class_of("KLDivergence", kl_divergence)
Poisson = _class_of("Poisson", poisson)
Dice = _class_of("Dice", dice)
BinaryCrossentropy = _class_of("BinaryCrossentropy", binary_crossentropy)
BinaryFocalCrossentropy = _class_of("BinaryFocalCrossentropy", binary_focal_crossentropy)
CategoricalCrossentropy = _class_of("CategoricalCrossentropy", categorical_crossentropy)
CategoricalFocalCrossentropy = _class_of(
    "CategoricalFocalCrossentropy", categorical_focal_crossentropy
)
SparseCategoricalCrossentropy = _class_of(
    "SparseCategoricalCrossentropy", sparse_categorical_crossentropy
)
