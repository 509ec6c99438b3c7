"""`keras.regularizers`: penalties on weights and outputs."""

from __future__ import annotations

from typing import Any

from keras._src import configs
from keras._src.configs import Configured
from keras._src.state import tf

get = configs.getter("regularizers")


class Regularizer(Configured):
    def __call__(self, x: Any) -> Any:
        return 0.0


class L1L2(Regularizer):
    _options = dict(l1=0.0, l2=0.0)
    l1 = l2 = 0.0

    def _refuse_others(self, others: dict[str, Any]) -> None:
        if "l" in others and len(self._options) == 1:  # Keras 2's name for the only factor.
            setattr(self, next(iter(self._options)), others.pop("l"))
        super()._refuse_others(others)

    def __call__(self, x: Any) -> Any:
        measures = (self.l1, tf.abs), (self.l2, tf.square)
        terms = [factor * tf.reduce_sum(measure(x)) for factor, measure in measures if factor]
        return sum(terms[1:], terms[0]) if terms else tf.constant(0.0)


class L1(L1L2):
    _options = dict(l1=0.01)


class L2(L1L2):
    _options = dict(l2=0.01)


class OrthogonalRegularizer(Regularizer):
    _options = dict(factor=0.01, mode="rows")

    def __call__(self, x: Any) -> Any:
        rows = tf.math.l2_normalize(x if self.mode == "rows" else tf.transpose(x), 1)
        size = int(rows.shape[0])
        overlaps = tf.matmul(rows, rows, transpose_b=True) * (1.0 - tf.eye(size, dtype=rows.dtype))
        return self.factor * tf.reduce_sum(tf.abs(overlaps)) / (size * (size - 1.0))
