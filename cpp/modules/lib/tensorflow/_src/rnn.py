"""Runs a cell over a sequence: unrolled into the graph, or in a `tf.while_loop`."""

from __future__ import annotations

from typing import Any

from _tensorflow import constant, convert

from tensorflow._src import array_ops, fills, nest
from tensorflow._src.elementwise import cast
from tensorflow._src.variable_scope import variable_scope


def _size(x: Any, axis: int) -> Any:
    static = x.shape.as_list()[axis] if x.shape.rank else None
    return array_ops.shape(x)[axis] if static is None else static


def _first_state(cell: Any, initial_state: Any, batch_size: Any, dtype: Any) -> Any:
    if initial_state is not None:
        return initial_state
    if dtype is None:
        raise ValueError("If no initial_state is provided, argument `dtype` must be specified")
    return cell.zero_state(batch_size, dtype)


def _step(cell: Any, inputs: Any, state: Any, time: Any, lengths: Any) -> tuple[Any, Any]:
    """A sequence that has ended gives zeros, and keeps its state."""
    output, new_state = cell(inputs, state)
    if lengths is None:
        return output, new_state
    ended = time >= lengths
    kept = nest.map_structure(
        lambda old, new: array_ops.where_v1(ended, old, new), state, new_state
    )
    return array_ops.where_v1(ended, fills.zeros_like(output), output), kept


def static_rnn(
    cell: Any,
    inputs: Any,
    initial_state: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> tuple[list[Any], Any]:
    if not isinstance(inputs, (list, tuple)) or not inputs:
        raise TypeError("Argument `inputs` must be a sequence with one tensor for each step")
    with variable_scope(scope or "rnn") as variables:
        state = _first_state(cell, initial_state, _size(inputs[0], 0), dtype)
        lengths = None if sequence_length is None else cast(sequence_length, "int32")
        outputs = []
        for time, each in enumerate(inputs):
            if time > 0:
                variables.reuse_variables()
            output, state = _step(cell, each, state, time, lengths)
            outputs.append(output)
        return outputs, state


def static_bidirectional_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    *,
    scope: Any = None,
) -> tuple[list[Any], Any, Any]:
    with variable_scope(scope or "bidirectional_rnn"):
        ahead, last = static_rnn(cell_fw, inputs, initial_state_fw, dtype, scope="fw")
        back, first = static_rnn(cell_bw, inputs[::-1], initial_state_bw, dtype, scope="bw")
    return [array_ops.concat(pair, 1) for pair in zip(ahead, back[::-1])], last, first


def dynamic_rnn(
    cell: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    from tensorflow._src.tensor_array import TensorArray
    from tensorflow._src.while_loops import while_loop

    def by_time(x: Any) -> Any:
        return x if time_major else array_ops.transpose(x, [1, 0, *range(2, len(x.shape))])

    def advance(time: Any, written: Any, state: Any) -> tuple[Any, Any, Any]:
        current = unread.read(time)
        current.set_shape(sequence.shape[1:])
        output, new_state = _step(cell, current, state, time, lengths)
        nest.map_structure(lambda old, new: new.set_shape(old.shape), state, new_state)
        return time + 1, written.write(time, output), new_state

    with variable_scope(scope or "rnn"):
        sequence = by_time(convert(inputs))
        lengths = None if sequence_length is None else cast(sequence_length, "int32")
        state = _first_state(cell, initial_state, _size(sequence, 1), dtype)
        steps = array_ops.shape(sequence)[0]
        unread = TensorArray(sequence.dtype, steps).unstack(sequence)
        start = (constant(0, name="time"), TensorArray(dtype or sequence.dtype, steps), state)
        options: dict[str, Any] = {
            "parallel_iterations": parallel_iterations or 32,
            "swap_memory": swap_memory,
        }
        _, written, state = while_loop(lambda time, *_: time < steps, advance, start, **options)
        outputs = written.stack()
        outputs.set_shape(sequence.shape[:2].concatenate([cell.output_size]))
        return by_time(outputs), state


def bidirectional_dynamic_rnn(
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> tuple[Any, Any]:
    def backwards(x: Any) -> Any:
        steps = 0 if time_major else 1
        if sequence_length is None:
            return array_ops.reverse(x, [steps])
        return array_ops.reverse_sequence(x, sequence_length, steps, 1 - steps)

    options = (dtype, parallel_iterations, swap_memory, time_major)
    with variable_scope(scope or "bidirectional_rnn"):
        ahead, last = dynamic_rnn(
            cell_fw, inputs, sequence_length, initial_state_fw, *options, "fw"
        )
        inputs = backwards(inputs)
        back, first = dynamic_rnn(
            cell_bw, inputs, sequence_length, initial_state_bw, *options, "bw"
        )
    return (ahead, backwards(back)), (last, first)
