"""The layers that run over a sequence: the RNNs, `Bidirectional` and `TimeDistributed`."""

from __future__ import annotations

from typing import Any

import _tracing
from tensorflow._src import nest

from keras._src import calls, saving, state, variables
from keras._src.configs import REQUIRED, Only
from keras._src.input_spec import InputSpec
from keras._src.layer import Layer
from keras._src.layers import cells
from keras._src.state import dims, tf
from keras._src.symbolic import is_shape

_RUN = dict.fromkeys("return_sequences return_state go_backwards stateful unroll".split(), False)
_RUN.update(zero_output_for_mask=False)


class RNN(Layer):
    _options: dict[str, Any] = dict(cell=REQUIRED, **_RUN, time_major=Only(False))
    states: Any = None
    _unroller: Any = None

    def _set_option(self, name: str, value: Any) -> None:
        is_stack = name == "cell" and isinstance(value, (list, tuple))
        setattr(self, name, cells.StackedRNNCells(value) if is_stack else value)
        if name == "unroll" and value:
            self._unroller = _tracing.Unroller()

    def build(self, sequences_shape: Any = None) -> None:
        shape = dims(sequences_shape if is_shape(sequences_shape) else sequences_shape[0])
        if not getattr(self.cell, "built", True):
            self.cell.build(tf.TensorShape((shape[0], *shape[2:])))
        if self.stateful and shape[0] is None:
            raise ValueError("When using `stateful=True` in a RNN, the batch size must be static.")
        if self.stateful:
            vars(self)["states"] = nest.map_structure(
                lambda size: variables.create(
                    lambda: tf.zeros([shape[0], size]), "rnn_state", False
                ),
                cells.state_sizes(self.cell),
            )

    def reset_states(self, states: Any = None) -> None:
        import numpy as np

        own = nest.flatten(self.states or [])
        values = [np.zeros(dims(v.shape)) for v in own] if states is None else nest.flatten(states)
        variables.batch_set_value(zip(own, values))

    reset_state = reset_states

    def get_initial_state(self, batch_size: Any) -> Any:
        if tf.is_tensor(batch_size) and batch_size.shape.rank:
            batch_size = tf.shape(batch_size)[0]  # Keras 2 is given the inputs.
        if hasattr(self.cell, "get_initial_state"):
            extra = {"inputs": None, "dtype": self._dtype} if state.is_keras2() else {}
            return self.cell.get_initial_state(batch_size=batch_size, **extra)
        return cells.zero_state(self.cell, batch_size, self._dtype)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return nest.flatten(mask)[0] if self.return_sequences else None

    def call(
        self, sequences: Any, initial_state: Any = None, mask: Any = None, training: Any = None
    ) -> Any:
        if nest.is_nested(sequences):
            sequences, *initial_state = sequences
        if initial_state is None:
            initial_state = self.states or self.get_initial_state(tf.keras.ops.shape(sequences)[0])
        given = list(initial_state) if nest.is_nested(initial_state) else [initial_state]
        states = nest.map_structure(lambda x: variables.as_tensor(x, self._dtype), given)
        sequences = tf.cast(sequences, self._dtype)
        self._draw_masks(sequences, states, training)
        try:
            output, states = self._scan(sequences, states, nest.flatten(mask)[0], training)
        finally:
            for cell in self._dropping_cells():
                cell.reset_masks()
        for variable, value in zip(nest.flatten(self.states or []), nest.flatten(states)):
            calls.note_effect("state", variable.assign(value))
        if not self.return_state:
            return output
        return [output, *states] if state.is_keras2() else (output, *states)

    def _dropping_cells(self) -> list[Any]:
        return [cell for cell in getattr(self.cell, "cells", [self.cell]) if hasattr(cell, "masks")]

    def _draw_masks(self, sequences: Any, states: list[Any], training: Any) -> None:
        """Before the loop, so that every step has the same."""
        first = sequences[:, 0]
        for cell in self._dropping_cells():
            cell.reset_masks()
            if cell.dropout or cell.recurrent_dropout:
                batch = tf.shape(first)[0]
                cell.masks("dropout", tf.ones([batch, cell.kernel.shape[0]], first.dtype), training)
                cell.masks("recurrent_dropout", tf.ones([batch, cell.units], first.dtype), training)

    def _scan(self, sequences: Any, states: Any, mask: Any, training: Any) -> tuple[Any, Any]:
        """The output, or all of them, and the last states."""

        def advance(x: Any, keeps: Any, previous: Any, states: Any) -> tuple[Any, Any]:
            output, new = self.cell(x, states, training=training)
            new = nest.flatten(new)
            if keeps is not None:
                is_zero = previous is None or self.zero_output_for_mask
                output = tf.where(keeps, output, tf.zeros_like(output) if is_zero else previous)
                new = [tf.where(keeps, a, b) for a, b in zip(new, nest.flatten(states))]
            return output, nest.pack_sequence_as(states, new)

        parts = [sequences] if mask is None else [sequences, tf.cast(mask, "bool")[..., None]]
        parts = [_swap_first_axes(x) for x in parts]
        parts = [tf.reverse(x, [0]) for x in parts] if self.go_backwards else parts
        if self.unroll and dims(sequences.shape)[1] is None:
            raise ValueError("Cannot unroll a RNN if the time dimension is undefined.")
        run = _unrolled if self.unroll or tf.executing_eagerly() else _looped
        if self._unroller:
            self._unroller.begin()
        output, states = run(advance, parts, states, self.return_sequences)
        if self._unroller and self.unroll:
            self._unroller.end(dims(sequences.shape)[1])
        return _swap_first_axes(output) if self.return_sequences else output, states


def _swap_first_axes(x: Any) -> Any:
    return tf.transpose(x, [1, 0, *range(2, len(x.shape))])


def _unrolled(advance: Any, parts: list[Any], states: Any, keeps_all: bool) -> tuple[Any, Any]:
    outputs: list[Any] = [None]
    for x, *keeps in zip(*map(tf.unstack, parts)):
        output, states = advance(x, keeps[0] if keeps else None, outputs[-1], states)
        outputs.append(output)
    return tf.stack(outputs[1:]) if keeps_all else outputs[-1], states


def _looped(advance: Any, parts: list[Any], states: Any, keeps_all: bool) -> tuple[Any, Any]:
    def body(time: Any, written: Any, previous: Any, states: Any) -> Any:
        x, *keeps = [source.read(time) for source in sources]
        output, new = advance(
            x, keeps[0] if keeps else None, previous[0] if keeps else None, states
        )
        nest.map_structure(lambda old, fresh: fresh.set_shape(old.shape), states, new)
        output.set_shape(first.shape)
        return time + 1, written.write(time if keeps_all else 0, output), [output] * len(keeps), new

    known = dims(parts[0].shape)[0]
    steps = tf.shape(parts[0])[0] if known is None else known
    sources = [tf.TensorArray(x.dtype, steps, element_shape=x.shape[1:]).unstack(x) for x in parts]
    # As in Keras, one step outside the loop gives the shape of the outputs.
    first, _ = advance(parts[0][0], None, None, states)
    written = tf.TensorArray(first.dtype, steps if keeps_all else 1, element_shape=first.shape)
    start = tf.constant(0), written, [tf.zeros_like(first) for _ in parts[1:]], states
    _, written, _, states = tf.while_loop(lambda time, *_: time < steps, body, start)
    outputs = written.stack()
    outputs.set_shape([known if keeps_all else 1, *dims(first.shape)])
    return outputs if keeps_all else outputs[-1], states


class SimpleRNN(RNN):
    """It takes its cell's options too, and has them as attributes."""

    _options = dict(_RUN, time_major=Only(False), use_cudnn=Only("auto", False))
    _cell: Any = cells.SimpleRNNCell
    input_spec = InputSpec(ndim=3)

    def _configure(self, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
        own = {name: kwargs.pop(name) for name in self._cell._options if name in kwargs}
        name = state.snake_case(self._cell.__name__)
        self.cell = self._cell(
            *args, **own, name=name, dtype=self._dtype, trainable=self._trainable
        )
        vars(self).update({name: getattr(self.cell, name) for name in self._cell._options})
        return super()._configure((), kwargs)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if args and nest.is_nested(args[0]):
            args, kwargs = args[0][:1], {"initial_state": list(args[0][1:]), **kwargs}
        return super().__call__(*args, **kwargs)

    def get_config(self) -> dict[str, Any]:
        return self.cell.get_config() | super().get_config()


class LSTM(SimpleRNN):
    _cell = cells.LSTMCell


class GRU(SimpleRNN):
    _cell = cells.GRUCell


class Wrapper(Layer):
    _options = dict(layer=REQUIRED)

    def build(self, input_shape: Any = None) -> None:
        if not self.layer.built:
            self.layer.build(input_shape)


class TimeDistributed(Wrapper):
    def build(self, input_shape: Any = None) -> None:
        shape = dims(input_shape)
        if len(shape) < 3:
            raise ValueError(f"`TimeDistributed` needs at least 3 dimensions. Received: {shape}")
        super().build(tf.TensorShape((None, *shape[2:])))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        batch, steps, *rest = tf.keras.ops.shape(inputs)
        if isinstance(steps, int) and not state.is_keras2():
            # Keras 3 applies the layer once for each step, and so a trace grows with them.
            by_step = _swap_first_axes(inputs)
            return _swap_first_axes(
                tf.stack([self.layer(by_step[i], training=training) for i in range(steps)])
            )
        outputs = self.layer(tf.reshape(inputs, [-1, *rest]), training=training)
        result = tf.reshape(outputs, [batch, steps, *tf.keras.ops.shape(outputs)[1:]])
        result.set_shape(inputs.shape[:2].concatenate(outputs.shape[1:]))
        return result


class Bidirectional(Layer):
    backward_layer: Any
    _options = dict(layer=REQUIRED, merge_mode="concat", backward_layer=None)

    def _set_option(self, name: str, value: Any) -> None:
        vars(self)[name] = value  # The layer that was given is only a pattern for the two.

    def _setup(self) -> None:
        if self.merge_mode not in ("sum", "mul", "ave", "concat", None):
            raise ValueError(f"Invalid merge mode. Received: {self.merge_mode}.")
        pattern, stem = self.layer, self.layer.name.removeprefix("forward_")
        self.forward_layer = saving.clone_layer(pattern, name="forward_" + stem)
        backwards = not (state.is_keras2() and pattern.go_backwards)
        self.backward_layer = self.backward_layer or saving.clone_layer(
            pattern, name="backward_" + stem, go_backwards=backwards
        )
        for layer in self.forward_layer, self.backward_layer:
            layer.zero_output_for_mask = layer.return_sequences
        self.stateful, self.input_spec = pattern.stateful, pattern.input_spec
        self.return_sequences, self.return_state = pattern.return_sequences, pattern.return_state

    def build(self, sequences_shape: Any = None) -> None:
        for layer in self.forward_layer, self.backward_layer:
            layer.build(sequences_shape)

    def reset_states(self) -> None:
        for layer in self.forward_layer, self.backward_layer:
            layer.reset_states()

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        mask = self.forward_layer.compute_mask(inputs, mask)
        return [mask, mask] if self.merge_mode is None else mask

    def call(
        self, sequences: Any, initial_state: Any = None, mask: Any = None, training: Any = None
    ) -> Any:
        half = len(initial_state or ()) // 2
        starts = (initial_state[:half], initial_state[half:]) if half else (None, None)
        (ahead, *last), (back, *first) = [
            nest.flatten(layer(sequences, initial_state=start, mask=mask, training=training))
            for layer, start in zip((self.forward_layer, self.backward_layer), starts)
        ]
        back = tf.reverse(back, [1]) if self.return_sequences else back
        outputs = [*self._merge(ahead, back), *last, *first]
        return outputs[0] if len(outputs) == 1 else outputs if state.is_keras2() else tuple(outputs)

    def _merge(self, ahead: Any, back: Any) -> list[Any]:
        if self.merge_mode in ("sum", "ave"):
            return [ahead + back if self.merge_mode == "sum" else (ahead + back) / 2]
        if self.merge_mode == "concat":
            return [tf.concat([ahead, back], -1)]
        return [ahead * back] if self.merge_mode else [ahead, back]
