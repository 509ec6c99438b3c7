"""The recurrent cells: one step of a simple RNN, an LSTM or a GRU."""

from __future__ import annotations

from typing import Any

from tensorflow._src import nest

from keras._src import calls, random, state
from keras._src.configs import REQUIRED
from keras._src.layer import Layer
from keras._src.layers.core import last_size, positive, weight_options
from keras._src.state import tf

_WEIGHTS = weight_options(kernel="glorot_uniform", recurrent="orthogonal", bias="zeros")
del _WEIGHTS["activity_regularizer"]
_DROPOUT: dict[str, Any] = dict(dropout=0.0, recurrent_dropout=0.0, seed=None)
_GATED: dict[str, Any] = dict(units=REQUIRED, activation="tanh", recurrent_activation="sigmoid")
_GATED.update(use_bias=True, **_WEIGHTS, **_DROPOUT, implementation=2)


def state_sizes(cell: Any) -> list[Any]:
    return list(cell.state_size) if nest.is_nested(cell.state_size) else [cell.state_size]


def zero_state(cell: Any, batch_size: Any, dtype: Any) -> list[Any]:
    def zeros(size: Any) -> Any:
        return tf.zeros([batch_size, *tf.TensorShape(size).as_list()], dtype)

    return nest.map_structure(zeros, state_sizes(cell))


class _Cell(Layer):
    units: Any
    state_size: Any
    _gates = 1

    def _configure(self, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
        if self._gates == 1:  # It takes its seed before its initializers take theirs.
            self.seed_generator = random.SeedGenerator(kwargs.get("seed"))
        if self._gates > 1 and len(args) < 3 and not state.is_tf2():
            kwargs = {"recurrent_activation": "hard_sigmoid", "implementation": 1, **kwargs}
        return super()._configure(args, kwargs)

    def _setup(self) -> None:
        self.state_size = self.output_size = self.units = positive(self.units, "units")
        if self._gates > 1:
            self.seed_generator = random.SeedGenerator(self.seed)
        self.reset_masks()

    def build(self, input_shape: Any = None) -> None:
        width = self.units * self._gates
        self.kernel = self._part("kernel", (last_size(self, input_shape), width))
        self.recurrent_kernel = self._part("recurrent_kernel", (self.units, width), "recurrent")
        self.bias = self._make_bias(width) if self.use_bias else None

    def _make_bias(self, width: int) -> Any:
        return self._part("bias", (width,))

    def get_initial_state(
        self, inputs: Any = None, batch_size: Any = None, dtype: Any = None
    ) -> Any:
        if batch_size is None:
            batch_size = tf.shape(inputs)[0] if state.is_keras2() else inputs
        return zero_state(self, batch_size, dtype or self._dtype)

    def reset_masks(self) -> None:
        vars(self)["_masks"] = {}

    reset_dropout_mask = reset_recurrent_dropout_mask = reset_masks

    def masks(self, rate: str, like: Any, training: Any) -> list[Any]:
        """One sequence keeps its dropout masks. With recurrent dropout each gate has its own."""
        if rate not in self._masks:
            is_shared = not self.recurrent_dropout and getattr(self, "implementation", 2) == 2
            count = 1 if is_shared and not state.is_keras2() else self._gates

            def draw() -> Any:
                return random.dropout(
                    tf.ones_like(like), getattr(self, rate), None, self.seed_generator
                )

            drawn = [
                calls.in_phase(training, draw, lambda: tf.ones_like(like))
                if state.is_keras2()
                else draw()
                for _ in range(count if getattr(self, rate) else 0)
            ]
            self._masks[rate] = drawn[:1] if is_shared else drawn
        return self._masks[rate]

    def _product(self, x: Any, kernel: Any, rate: str, training: Any, first_gate: int = 0) -> Any:
        drops = getattr(self, rate) and (state.is_keras2() or training)
        masks = self.masks(rate, x, training) if drops else []
        if len(masks) < 2 and getattr(self, "implementation", 2) == 2:
            return tf.matmul(x * masks[0] if masks else x, kernel)
        starts = range(0, int(kernel.shape[1]), self.units)
        inputs = [x * mask for mask in masks[first_gate:]] or [x] * len(starts)
        products = [tf.matmul(v, kernel[:, at : at + self.units]) for v, at in zip(inputs, starts)]
        return tf.concat(products, 1)

    def _sum(self, inputs: Any, previous: Any, training: Any) -> Any:
        total = self._product(inputs, self.kernel, "dropout", training)
        total += self._product(previous, self.recurrent_kernel, "recurrent_dropout", training)
        return total if self.bias is None else tf.nn.bias_add(total, self.bias)


class SimpleRNNCell(_Cell):
    _options = dict(units=REQUIRED, activation="tanh", use_bias=True, **_WEIGHTS, **_DROPOUT)

    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:
        output = self.activation(self._sum(inputs, nest.flatten(states)[0], training))
        return output, [output] if nest.is_nested(states) else output


class LSTMCell(_Cell):
    _options = dict(_GATED, unit_forget_bias=True)
    _gates = 4

    def _setup(self) -> None:
        super()._setup()
        self.state_size = [self.units, self.units]

    def _make_bias(self, width: int) -> Any:
        def fill(shape: Any, dtype: Any) -> Any:
            before, after = [self.bias_initializer((n * self.units,), dtype) for n in (1, 2)]
            return tf.concat([before, tf.ones([self.units], dtype), after], 0)

        chosen = fill if self.unit_forget_bias else self.bias_initializer
        return self._part("bias", (width,), initializer=chosen)

    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:
        admit, forget, candidate, emit = tf.split(self._sum(inputs, states[0], training), 4, 1)
        gate = self.recurrent_activation
        memory = gate(forget) * states[1] + gate(admit) * self.activation(candidate)
        output = gate(emit) * self.activation(memory)
        return output, [output, memory]


class GRUCell(_Cell):
    reset_after: Any
    _options = dict(_GATED, reset_after=None)
    _gates = 3

    def _setup(self) -> None:
        super()._setup()
        if self.reset_after is None:
            self.reset_after = state.is_tf2()

    def _make_bias(self, width: int) -> Any:
        return self._part("bias", (2, width) if self.reset_after else (width,))

    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:
        previous, gate = nest.flatten(states)[0], self.recurrent_activation
        biases = (
            [] if self.bias is None else tf.unstack(self.bias) if self.reset_after else [self.bias]
        )

        def recurrent(x: Any, kernel: Any, first_gate: int = 0) -> Any:
            return self._product(x, kernel, "recurrent_dropout", training, first_gate)

        given = self._product(inputs, self.kernel, "dropout", training)
        update, reset, candidate = tf.split(given + biases[0] if biases else given, 3, 1)
        if self.reset_after:
            kept = recurrent(previous, self.recurrent_kernel)
            parts = tf.split(kept + biases[1] if biases else kept, 3, 1)
            candidate += gate(reset + parts[1]) * parts[2]
        else:
            gates, last = tf.split(self.recurrent_kernel, [2 * self.units, self.units], 1)
            parts = tf.split(recurrent(previous, gates), 2, 1)
            candidate += recurrent(gate(reset + parts[1]) * previous, last, 2)
        update = gate(update + parts[0])
        output = update * previous + (1 - update) * self.activation(candidate)
        return output, [output] if nest.is_nested(states) else output


class StackedRNNCells(Layer):
    _options = dict(cells=REQUIRED)

    @property
    def state_size(self) -> list[Any]:
        return [cell.state_size for cell in self.cells]

    @property
    def output_size(self) -> Any:
        return _output_size(self.cells[-1])

    def build(self, input_shape: Any = None) -> None:
        for cell in self.cells:
            if not cell.built:
                cell.build(input_shape)
            input_shape = (None, _output_size(cell))

    def call(self, inputs: Any, states: Any, training: Any = None) -> Any:
        new_states = []
        for cell, own in zip(self.cells, states):
            inputs, new = cell(inputs, own if nest.is_nested(own) else [own], training=training)
            new_states.append(nest.pack_sequence_as(own, nest.flatten(new)))
        return inputs, new_states


def _output_size(cell: Any) -> Any:
    return getattr(cell, "output_size", None) or state_sizes(cell)[0]
