"""The metrics that count true and false positives, or keep other sums over all samples."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert

from keras._src import state
from keras._src.configs import REQUIRED, Only
from keras._src.losses import to_same_rank
from keras._src.metrics import Metric
from keras._src.state import dims, settings, tf
from keras._src.variables import as_tensor

# For each count, whether the label is true and whether the prediction is.
_COUNTS = {
    "true_positives": (True, True),
    "true_negatives": (False, False),
    "false_positives": (False, True),
    "false_negatives": (True, False),
}


def _ratio(part: Any, rest: Any) -> Any:
    return tf.math.divide_no_nan(part, part + rest)


def _spread(weights: Any, like: Any) -> Any:
    if weights is None:
        return tf.ones_like(like)
    weights = as_tensor(weights, like.dtype)
    while 0 < weights.shape.rank < like.shape.rank:
        weights = tf.expand_dims(weights, -1)
    return tf.broadcast_to(to_same_rank(weights, like)[0], tf.shape(like))


def _evenly(count: int) -> list[float]:
    inner = [index / (count - 1) for index in range(1, count - 1)]
    return [-settings.epsilon, *inner, 1.0 + settings.epsilon]


class _Counter(Metric):
    _counted: Any = tuple(_COUNTS)
    top_k: Any = None
    class_id: Any = None

    def _levels(self) -> list[float]:
        if self.thresholds is None:
            return [0.5 if self.top_k is None else -1e10]
        return list(self.thresholds) if hasattr(self.thresholds, "__len__") else [self.thresholds]

    def _setup(self) -> None:
        for name in self._counted:
            setattr(self, name, self.add_variable((len(self._levels()),), name=name))

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        y_true, y_pred = to_same_rank(as_tensor(y_true, self.dtype), as_tensor(y_pred, self.dtype))
        if getattr(self, "from_logits", False):
            y_pred = tf.sigmoid(y_pred)
        weights = _spread(sample_weight, y_pred)
        if self.top_k is not None:
            best = tf.one_hot(tf.math.top_k(y_pred, self.top_k)[1], tf.shape(y_pred)[-1])
            y_pred = tf.where(tf.reduce_sum(best, -2) > 0, y_pred, -1e10)
        if self.class_id is not None:
            y_true, y_pred, weights = [x[..., self.class_id] for x in (y_true, y_pred, weights)]
        labels, scores, weights = [tf.reshape(x, [1, -1]) for x in (y_true, y_pred, weights)]
        truths = tf.not_equal(labels, 0)
        guesses = scores > tf.constant([[level] for level in self._levels()], self.dtype)
        for name in self._counted:
            truth, guess = _COUNTS[name]
            chosen = (truths if truth else ~truths) & (guesses if guess else ~guesses)
            getattr(self, name).assign_add(tf.reduce_sum(tf.cast(chosen, self.dtype) * weights, 1))

    def result(self) -> Any:
        counts = [convert(getattr(self, name)) for name in self._counted]
        values = counts[0] if len(counts) == 1 else _ratio(*counts)
        return values[0] if len(self._levels()) == 1 else values


class TruePositives(_Counter):
    _options = dict(thresholds=None, name=None, dtype=None)
    _counted = ("true_positives",)


class TrueNegatives(TruePositives):
    _counted = ("true_negatives",)


class FalsePositives(TruePositives):
    _counted = ("false_positives",)


class FalseNegatives(TruePositives):
    _counted = ("false_negatives",)


class Precision(_Counter):
    _options = dict(thresholds=None, top_k=None, class_id=None, name=None, dtype=None)
    _counted = "true_positives", "false_positives"


class Recall(Precision):
    _counted = "true_positives", "false_negatives"


class AUC(_Counter):
    _options = dict(num_thresholds=200, curve="ROC", summation_method=Only("interpolation"))
    _options.update(name=None, dtype=None, thresholds=None, multi_label=Only(False))
    _options.update(num_labels=Only(None), label_weights=Only(None), from_logits=False)

    def _levels(self) -> list[float]:
        if self.thresholds is None:
            return _evenly(self.num_thresholds)
        return [-settings.epsilon, *sorted(self.thresholds), 1.0 + settings.epsilon]

    def result(self) -> Any:
        hits, misses = convert(self.true_positives), convert(self.false_negatives)
        if self.curve.upper() == "ROC":
            x, y = _ratio(self.false_positives, self.true_negatives), _ratio(hits, misses)
            return tf.reduce_sum((x[:-1] - x[1:]) * (y[:-1] + y[1:]) / 2.0)
        # Between two thresholds the counts are taken to be linear, and precision then is not.
        guesses, divide = hits + self.false_positives, tf.math.divide_no_nan
        gained = hits[:-1] - hits[1:]
        slope = divide(gained, tf.maximum(guesses[:-1] - guesses[1:], 0))
        growth = tf.where(guesses[1:] > 0, divide(guesses[:-1], guesses[1:]), 1.0)
        areas = slope * (gained + (hits[1:] - slope * guesses[1:]) * tf.math.log(growth))
        return tf.reduce_sum(divide(areas, hits[1:] + misses[1:]))


class _BestAt(_Counter):
    """The best of one rate, among the thresholds at which another reaches a given value."""

    _wanted: str

    def _levels(self) -> list[float]:
        return (
            [0.5] if self.num_thresholds == 1 else [0.0, *_evenly(self.num_thresholds)[1:-1], 1.0]
        )

    def _rate(self, name: str) -> Any:
        if name == "specificity":
            return _ratio(self.true_negatives, self.false_positives)
        others = self.false_positives if name == "precision" else self.false_negatives
        return _ratio(self.true_positives, others)

    def result(self) -> Any:
        fixed = next(iter(self._options))
        reached = self._rate(fixed) >= getattr(self, fixed)
        return tf.reduce_max(tf.where(reached, self._rate(self._wanted), 0.0))


def _best_at(wanted: str, fixed: str) -> Any:
    options = {
        fixed: REQUIRED,
        "num_thresholds": 200,
        "class_id": None,
        "name": None,
        "dtype": None,
    }
    members = {"_options": options, "_wanted": wanted, "__module__": __name__}
    return type(f"{wanted.title()}At{fixed.title()}", (_BestAt,), members)


PrecisionAtRecall = _best_at("precision", "recall")
RecallAtPrecision = _best_at("recall", "precision")
SensitivityAtSpecificity = _best_at("sensitivity", "specificity")
SpecificityAtSensitivity = _best_at("specificity", "sensitivity")


class IoU(Metric):
    _options: dict[str, Any] = dict(num_classes=REQUIRED, target_class_ids=REQUIRED, name=None)
    _options.update(dtype=None, ignore_class=None, sparse_y_true=True, sparse_y_pred=True, axis=-1)
    target_class_ids: Any = None

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        """Keras 3 counts in integers unless told otherwise, and so cuts weights to whole ones."""
        has_dtype = kwargs.get("dtype") is not None or "dtype" in list(self._options)[: len(args)]
        if not has_dtype and not state.is_keras2():
            kwargs["dtype"] = "int64"
        super().__init__(*args, **kwargs)

    def _setup(self) -> None:
        self.total_cm = self.add_variable((self.num_classes,) * 2, name="total_confusion_matrix")

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        pairs = (y_true, self.sparse_y_true), (y_pred, self.sparse_y_pred)
        truth, guess = [
            tf.cast(as_tensor(y if is_sparse else tf.argmax(y, self.axis), "float32"), "float64")
            for y, is_sparse in pairs
        ]
        weights = tf.cast(tf.cast(_spread(sample_weight, truth), self.dtype), "float64")
        if self.ignore_class is not None:
            weights *= tf.cast(tf.not_equal(truth, self.ignore_class), "float64")
        rows, columns = [
            tf.one_hot(tf.cast(tf.reshape(y, [-1]), "int32"), self.num_classes, dtype="float64")
            for y in (truth, guess)
        ]
        counts = tf.matmul(rows * tf.reshape(weights, [-1, 1]), columns, True)
        updated = self.total_cm.assign_add(tf.cast(counts, self.dtype))
        return updated if state.is_keras2() else convert(updated)

    def result(self) -> Any:
        counts = tf.cast(self.total_cm, self.dtype if state.is_keras2() else "float32")
        both = tf.linalg.diag_part(counts)
        either = tf.reduce_sum(counts, 0) + tf.reduce_sum(counts, 1) - both
        if self.target_class_ids is not None:
            both, either = [tf.gather(x, list(self.target_class_ids)) for x in (both, either)]
        present = tf.reduce_sum(tf.cast(either > 0, counts.dtype))
        return tf.math.divide_no_nan(tf.reduce_sum(tf.math.divide_no_nan(both, either)), present)


class MeanIoU(IoU):
    _options = {name: value for name, value in IoU._options.items() if name != "target_class_ids"}


class FBetaScore(Metric):
    _options: dict[str, Any] = dict(average=None, beta=1.0, threshold=None, name="fbeta_score")
    _options.update(dtype=None)
    beta = 1.0

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        y_true, y_pred = as_tensor(y_true, self.dtype), as_tensor(y_pred, self.dtype)
        if y_true.shape.rank != 2 or y_pred.shape.rank != 2:
            raise ValueError("FBetaScore expects 2D inputs with shape (batch_size, output_dim).")
        if not self._variables:
            self._sums = self.add_variable((3, dims(y_pred.shape)[1]), name="counts")
        if self.threshold is None:
            guessed = (y_pred >= tf.reduce_max(y_pred, -1, True)) & (tf.abs(y_pred) > 1e-9)
        else:
            guessed = y_pred > self.threshold
        guesses, weights = tf.cast(guessed, self.dtype), _spread(sample_weight, y_pred)
        self._sums.assign_add(tf.reduce_sum(weights * [guesses * y_true, guesses, y_true], 1))

    def result(self) -> Any:
        sums = tf.reduce_sum(self._sums, 1) if self.average == "micro" else self._sums
        hits, guesses, truths = tf.unstack(sums)
        precision, recall = hits / (guesses + settings.epsilon), hits / (truths + settings.epsilon)
        mixed = self.beta**2 * precision + recall + settings.epsilon
        scores = (1 + self.beta**2) * precision * recall / mixed
        if self.average == "weighted":
            return tf.reduce_sum(scores * tf.math.divide_no_nan(truths, tf.reduce_sum(truths)))
        return scores if self.average is None else tf.reduce_mean(scores)


class F1Score(FBetaScore):
    _options = dict(average=None, threshold=None, name="f1_score", dtype=None)


class R2Score(Metric):
    _options = dict(class_aggregation=Only("uniform_average"), num_regressors=Only(0))
    _options.update(name="r2_score", dtype=None)

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        y_true, y_pred = to_same_rank(as_tensor(y_true, self.dtype), as_tensor(y_pred, self.dtype))
        if not self._variables:
            self._sums = self.add_variable((4, *state.dims(y_pred.shape)[1:]), name="sums")
        terms = [tf.ones_like(y_true), y_true, y_true**2, (y_true - y_pred) ** 2]
        self._sums.assign_add(tf.reduce_sum(_spread(sample_weight, y_pred) * terms, 1))

    def result(self) -> Any:
        count, total, squares, errors = tf.unstack(self._sums)
        scores = 1 - errors / (squares - total * total / count)
        return tf.reduce_mean(tf.where(tf.math.is_inf(scores), 0.0, scores))
