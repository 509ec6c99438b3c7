"""`keras.metrics`: the base class, and the metrics that are a mean or a sum over samples."""

from __future__ import annotations

from typing import Any

import _run
from _tensorflow import VariableCore, convert

from keras._src import configs, losses, state, variables
from keras._src.configs import REQUIRED
from keras._src.losses import element_count, masked_weights, of_pair, to_same_rank
from keras._src.state import dims, tf
from keras._src.symbolic import mask_of
from keras._src.tracking import Tracker, distinct, has
from keras._src.variables import as_tensor

get = configs.getter("metrics")


class Metric(Tracker):
    _tracked_in = "_metrics"
    _options: dict[str, Any] = {}
    _default_name: Any = None

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        metric = super().__new__(cls, *args, **kwargs)
        vars(metric).update(_variables=[], _metrics=[])
        return metric

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if not self._options:
            kwargs.update(zip(("name", "dtype") if state.is_keras2() else ("dtype", "name"), args))
            args = ()
        others = self._configure(args, kwargs)
        name = others.pop("name", None) or vars(self).get("name") or self._default_name
        self.name = name or state.auto_name(type(self).__name__)
        self.dtype = state.dtype_name(others.pop("dtype", None) or vars(self).get("dtype"))
        self._refuse_others(others)
        self._setup()
        if state.in_graph():
            update, gather = self.update_state, variables.assignments_of
            vars(self)["update_state"] = lambda *a, **k: gather(lambda: update(*a, **k))

    def _track(self, value: Any) -> None:
        if isinstance(value, (VariableCore, Metric)):
            owned = self._metrics if isinstance(value, Metric) else self._variables
            owned.extend([] if has(owned, value) else [value])

    def add_variable(
        self, shape: Any = (), initializer: Any = "zeros", dtype: Any = None, name: Any = None
    ) -> Any:
        fill, dtype = configs.resolve("initializers", initializer), dtype or self.dtype
        name = name or state.auto_name("variable")
        made = variables.create(lambda: fill(shape, dtype=dtype), name, False, self.name)
        self._track(made)
        return made

    def add_weight(self, *args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], str):
            state.only_in_keras2(ValueError("The first argument of `add_weight` is the shape."))
            kwargs["name"], args = args[0], args[1:]
        return self.add_variable(*args, **kwargs)

    @property
    def variables(self) -> list[Any]:
        return distinct(self._variables + [v for each in self._metrics for v in each.variables])

    def _saved_children(self) -> dict[str, Any]:
        return {str(index): variable for index, variable in enumerate(self.variables)}

    def update_state(self, *args: Any, **kwargs: Any) -> Any:
        raise _run.mistake(NotImplementedError(f"{type(self).__name__} has no `update_state`."))

    def result(self) -> Any:
        raise _run.mistake(NotImplementedError(f"{type(self).__name__} has no `result`."))

    def reset_state(self) -> None:
        if state.is_keras2() and "reset_states" in vars(type(self)):
            return self.reset_states()
        variables.batch_set_value((each, _zeros(each)) for each in self.variables)

    def reset_states(self) -> None:
        kind = type(self).__name__
        state.only_in_keras2(AttributeError(f"'{kind}' object has no attribute 'reset_states'"))
        self.reset_state()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        update = self.update_state(*args, **kwargs)
        with tf.control_dependencies([update] if state.in_graph() else []):
            return self.result()

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"name": self.name, "dtype": self.dtype}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}>"


def _zeros(variable: Any) -> Any:
    if not variable.shape.rank:
        return 0
    import numpy as np

    return np.zeros(dims(variable.shape))


class Sum(Metric):
    _options = dict(name="sum", dtype=None)

    def _setup(self) -> None:
        self.total = self.add_variable(name="total")

    def _weighed(self, values: Any, weights: Any, reduce: Any) -> tuple[Any, Any]:
        """A value for each sample, and its weight. Keras 2 counts each element as a sample."""
        values = as_tensor(values, self.dtype)
        if weights is not None:
            values, weights = to_same_rank(values, as_tensor(weights, self.dtype))
            if 0 < weights.shape.rank < values.shape.rank:
                values = reduce(values, list(range(weights.shape.rank, values.shape.rank)))
            weights = tf.broadcast_to(weights, tf.shape(values))
            values *= weights
        inner = list(range(1, values.shape.rank or 0))
        if not inner or state.is_keras2():
            return values, weights
        return reduce(values, inner), None if weights is None else reduce(weights, inner)

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        self.total.assign_add(tf.reduce_sum(self._weighed(values, sample_weight, tf.reduce_sum)[0]))

    def result(self) -> Any:
        return convert(self.total)


class Mean(Sum):
    _options = dict(name="mean", dtype=None)

    def _setup(self) -> None:
        super()._setup()
        self.count = self.add_variable(name="count")

    def update_state(self, values: Any, sample_weight: Any = None) -> Any:
        values, weights = self._weighed(values, sample_weight, tf.reduce_mean)
        self.total.assign_add(tf.reduce_sum(values))
        count = element_count(values, self.dtype) if weights is None else tf.reduce_sum(weights)
        self.count.assign_add(tf.cast(count, self.dtype))

    def result(self) -> Any:
        return tf.math.divide_no_nan(self.total, self.count)


class MeanMetricWrapper(Mean):
    _options = dict(fn=REQUIRED, name=None, dtype=None)

    def _refuse_others(self, others: dict[str, Any]) -> None:
        vars(self)["_fn_kwargs"] = others

    def _values(self, y_true: Any, y_pred: Any) -> Any:
        return self.fn(y_true, y_pred, **self._fn_kwargs)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:  # type: ignore[override]
        mask = mask_of(y_pred) if tf.is_tensor(y_pred) else None
        if state.is_keras2():
            y_true, y_pred = to_same_rank(
                as_tensor(y_true, self.dtype), as_tensor(y_pred, self.dtype)
            )
        weights = masked_weights(sample_weight, mask, self.dtype, False)
        Mean.update_state(self, self._values(y_true, y_pred), weights)


def _hits(matches: Any) -> Any:
    return tf.cast(matches, state.settings.floatx)


def _labels(y_true: Any, y_pred: Any) -> Any:
    """Without a last axis of size 1."""
    is_column = y_true.shape.rank == y_pred.shape.rank and dims(y_true.shape)[-1] in (1, None)
    return tf.squeeze(y_true, -1) if is_column else y_true


@of_pair
def accuracy(y_true: Any, y_pred: Any) -> Any:
    return _hits(tf.equal(*to_same_rank(y_true, y_pred)))


@of_pair
def binary_accuracy(y_true: Any, y_pred: Any, threshold: float = 0.5) -> Any:
    y_true, y_pred = to_same_rank(y_true, y_pred)
    hits = _hits(tf.equal(y_true, tf.cast(y_pred > threshold, y_true.dtype)))
    return tf.reduce_mean(hits, -1) if state.is_keras2() else hits


@of_pair
def categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    return _hits(tf.equal(tf.argmax(y_true, -1), tf.argmax(y_pred, -1)))


@of_pair
def sparse_categorical_accuracy(y_true: Any, y_pred: Any) -> Any:
    return _hits(tf.equal(_labels(y_true, y_pred), tf.cast(tf.argmax(y_pred, -1), y_true.dtype)))


def _within_top(labels: Any, y_pred: Any, k: int) -> Any:
    rows = tf.reshape(tf.cast(y_pred, "float32"), [-1, tf.shape(y_pred)[-1]])
    found = tf.math.in_top_k(tf.reshape(tf.cast(labels, "int32"), [-1]), rows, k)
    return _hits(tf.reshape(found, tf.shape(labels)))


@of_pair
def top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Any:
    return _within_top(tf.argmax(y_true, -1), y_pred, k)


@of_pair
def sparse_top_k_categorical_accuracy(y_true: Any, y_pred: Any, k: int = 5) -> Any:
    return _within_top(_labels(y_true, y_pred), y_pred, k)


@of_pair
def cosine_similarity(y_true: Any, y_pred: Any, axis: int = -1) -> Any:
    return -losses.cosine_similarity(y_true, y_pred, axis)


def _class_of(kind: str, function: Any, name: str = "", first: bool = False) -> Any:
    """The mean of a function, whose options follow the name and dtype unless they come `first`."""
    own = function._options
    common = {"name": name or function.__name__, "dtype": None}

    def values(self: Any, y_true: Any, y_pred: Any) -> Any:
        return function(y_true, y_pred, **{key: getattr(self, key) for key in own})

    members = {"_options": own | common if first else common | own, "_values": values}
    members |= {"_refuse_others": Metric._refuse_others, "__module__": __name__}
    return type(kind, (MeanMetricWrapper,), members)


Accuracy = _class_of("Accuracy", accuracy)
BinaryAccuracy = _class_of("BinaryAccuracy", binary_accuracy)
CategoricalAccuracy = _class_of("CategoricalAccuracy", categorical_accuracy)
SparseCategoricalAccuracy = _class_of("SparseCategoricalAccuracy", sparse_categorical_accuracy)
TopKCategoricalAccuracy = _class_of("TopKCategoricalAccuracy", top_k_categorical_accuracy, "", True)
SparseTopKCategoricalAccuracy = _class_of(
    "SparseTopKCategoricalAccuracy", sparse_top_k_categorical_accuracy, "", True
)
CosineSimilarity = _class_of("CosineSimilarity", cosine_similarity)
LogCoshError = _class_of("LogCoshError", losses.log_cosh, "logcosh")
KLDivergence = _class_of("KLDivergence", losses.kl_divergence)
for _kind in (
    "MeanSquaredError MeanAbsoluteError MeanAbsolutePercentageError MeanSquaredLogarithmicError "
    "Hinge SquaredHinge CategoricalHinge Poisson BinaryCrossentropy CategoricalCrossentropy "
    "SparseCategoricalCrossentropy"
).split():
    globals()[_kind] = _class_of(_kind, getattr(losses, state.snake_case(_kind)))


class RootMeanSquaredError(MeanMetricWrapper):
    _options = dict(name="root_mean_squared_error", dtype=None)
    _refuse_others = Metric._refuse_others

    def _values(self, y_true: Any, y_pred: Any) -> Any:
        pair = to_same_rank(as_tensor(y_true, self.dtype), as_tensor(y_pred, self.dtype))
        return tf.math.squared_difference(*pair)

    def result(self) -> Any:
        return tf.sqrt(super().result())
