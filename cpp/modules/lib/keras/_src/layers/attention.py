"""The attention layers."""

from __future__ import annotations

from typing import Any

from keras._src import calls, random, state
from keras._src.configs import REQUIRED, Only
from keras._src.layer import Layer
from keras._src.layers.activation import Softmax
from keras._src.layers.core import EinsumDense, weight_options
from keras._src.layers.regularization import Dropout
from keras._src.state import dims, tf
from keras._src.symbolic import mask_of


def _all_of(masks: list[Any]) -> Any:
    total = None
    for mask in masks:
        if mask is not None:
            total = tf.cast(mask, "bool") if total is None else total & tf.cast(mask, "bool")
    return total


def _causal_mask(query: Any, value: Any) -> Any:
    return (tf.range(tf.shape(query)[1])[:, None] >= tf.range(tf.shape(value)[1]))[None]


class Attention(Layer):
    _options: dict[str, Any] = dict(use_scale=False, score_mode="dot", dropout=0.0, seed=None)

    def _setup(self) -> None:
        if self.dropout:
            self.seed_generator = random.SeedGenerator(self.seed)

    def build(self, input_shape: Any = None) -> None:
        self.scale = self._part("scale", (), initializer="ones") if self.use_scale else None
        if self.score_mode == "concat":
            self.concat_score_weight = self._part("concat_score_weight", (), initializer="ones")

    def _scores(self, query: Any, key: Any) -> Any:
        scale = 1.0 if self.scale is None else self.scale
        if self.score_mode == "dot":
            return tf.matmul(query, key, transpose_b=True) * scale
        pairs = tf.expand_dims(query, -2) + tf.expand_dims(key, -3)
        return self.concat_score_weight * tf.reduce_sum(tf.tanh(scale * pairs), -1)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask[0] if mask else None

    def call(
        self,
        inputs: Any,
        mask: Any = None,
        training: Any = None,
        return_attention_scores: bool = False,
        use_causal_mask: bool = False,
    ) -> Any:
        if not isinstance(inputs, (list, tuple)) or len(inputs) not in (2, 3):
            raise ValueError("This layer must be called on [query, value] or [query, value, key].")
        query, value, key = inputs[0], inputs[1], inputs[-1]
        of_query, of_value = mask[:2] if mask else (None, None)
        scores = self._scores(query, key)
        allowed = _all_of(
            [
                None if of_value is None else tf.expand_dims(of_value, -2),
                _causal_mask(query, value) if use_causal_mask else None,
            ]
        )
        if allowed is not None:
            scores -= 1e9 * tf.cast(~allowed, scores.dtype)
        shares = weights = tf.nn.softmax(scores)
        if self.dropout:
            seed = self.seed_generator
            weights = calls.in_phase(
                training, lambda: random.dropout(shares, self.dropout, None, seed), lambda: shares
            )
        result = tf.matmul(weights, value)
        if of_query is not None:
            result *= tf.cast(tf.expand_dims(of_query, -1), result.dtype)
        return (result, weights) if return_attention_scores else result


class AdditiveAttention(Attention):
    _options = dict(use_scale=True, dropout=0.0, seed=None)

    def build(self, input_shape: Any = None) -> None:
        self.scale = self._part("scale", dims(input_shape[1])[-1:]) if self.use_scale else 1.0

    def _scores(self, query: Any, key: Any) -> Any:
        pairs = tf.expand_dims(query, -2) + tf.expand_dims(key, -3)
        return tf.reduce_sum(self.scale * tf.tanh(pairs), -1)


_WEIGHTS = weight_options(kernel="glorot_uniform", bias="zeros")


class MultiHeadAttention(Layer):
    _options = dict(num_heads=REQUIRED, key_dim=REQUIRED, value_dim=None, dropout=0.0)
    _options.update(use_bias=True, output_shape=None, attention_axes=Only(None))
    _options.update(_WEIGHTS, seed=None)

    def _set_option(self, name: str, value: Any) -> None:
        setattr(self, "_last_sizes" if name == "output_shape" else name, value)

    def _option(self, name: str) -> Any:
        return self._last_sizes if name == "output_shape" else getattr(self, name)

    def _projection(self, name: str, equation: str, shape: Any, sizes: Any, biased: str) -> Any:
        options = {key: getattr(self, key) for key in _WEIGHTS}
        for key in "kernel_initializer", "bias_initializer":
            options[key] = type(options[key]).from_config(options[key].get_config())
        axes = biased if self.use_bias else None
        layer = EinsumDense(equation, (None, *sizes), None, axes, name=name, **options)
        layer.build(shape)
        return layer

    def build(
        self, query_shape: Any = None, value_shape: Any = None, key_shape: Any = None
    ) -> None:
        if len(query_shape) != 3 or len(value_shape) != 3:
            raise NotImplementedError("graphloop's MultiHeadAttention takes only inputs of rank 3")
        heads, width = self.num_heads, self.value_dim or self.key_dim
        key_shape = value_shape if key_shape is None else key_shape
        spread = "abc,cde->abde"
        self.query_dense = self._projection(
            "query", spread, query_shape, (heads, self.key_dim), "de"
        )
        self.key_dense = self._projection("key", spread, key_shape, (heads, self.key_dim), "de")
        self.value_dense = self._projection("value", spread, value_shape, (heads, width), "de")
        self._softmax = Softmax()
        self._dropout_layer = Dropout(self.dropout, seed=self.seed)
        sizes = tf.TensorShape(self._last_sizes or dims(query_shape)[-1]).as_list()
        last = "efgh"[: len(sizes)]
        self.output_dense = self._projection(
            "attention_output", f"abcd,cd{last}->ab{last}", (None, None, heads, width), sizes, last
        )

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask

    def call(
        self,
        query: Any,
        value: Any,
        key: Any = None,
        query_mask: Any = None,
        value_mask: Any = None,
        key_mask: Any = None,
        attention_mask: Any = None,
        return_attention_scores: bool = False,
        training: Any = None,
        use_causal_mask: bool = False,
    ) -> Any:
        key = value if key is None else key
        sides = (
            (query_mask, 2),
            (value_mask, 1),
            (mask_of(key) if key_mask is None else key_mask, 1),
        )
        masks = [None if mask is None else tf.expand_dims(mask, axis) for mask, axis in sides]
        causal = _causal_mask(query, value) if use_causal_mask else None
        allowed = _all_of([*masks, causal, attention_mask])
        while allowed is not None and len(allowed.shape) < 4:
            allowed = tf.expand_dims(allowed, -3)
        queries, keys = self.query_dense(query) * self.key_dim**-0.5, self.key_dense(key)
        scores = tf.einsum("aecd,abcd->acbe", keys, queries)
        if allowed is not None:
            scores = tf.where(allowed, scores, -1e9)
        # A query that may attend to nothing gets zeros only where Keras 3 uses its Softmax layer.
        zeroes = (self.dropout or return_attention_scores) and not state.is_keras2()
        shares = self._softmax(scores, mask=allowed if zeroes else None)
        weights = self._dropout_layer(shares, training=training)
        result = self.output_dense(tf.einsum("acbe,aecd->abcd", weights, self.value_dense(value)))
        return (result, shares) if return_attention_scores else result
