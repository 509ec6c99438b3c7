"""The recurrent cells of 1.x. Each makes its variables in its first call, and keeps them."""

from __future__ import annotations

from collections import namedtuple
from typing import Any

from _tensorflow import TensorShape, constant, scope
from keras._src.scoped import ScopedLayer

from tensorflow._src import array_ops, fills, initializers, nest, nn_ops
from tensorflow._src.elementwise import add, multiply, sigmoid, tanh
from tensorflow._src.linalg import matmul
from tensorflow._src.variable_scope import variable_scope

LSTMStateTuple = namedtuple("LSTMStateTuple", ["c", "h"])


class RNNCell(ScopedLayer):
    """A subclass has `state_size` and `output_size`, and `call` or `__call__`."""

    state_size: Any
    output_size: Any
    _converts_inputs = False

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with scope(type(self).__name__ + "ZeroState", None, batch_size):
            return nest.map_structure(
                lambda n: fills.zeros([batch_size, n], dtype), self.state_size
            )


class _LayerCell(RNNCell):
    """A cell made of affine maps of its input and its state, side by side."""

    def __init__(self, num_units: int, activation: Any, reuse: Any, name: str | None) -> None:
        super().__init__(_reuse=reuse, name=name)
        self.state_size = self.output_size = num_units
        self._activation = activation or tanh
        self._kernel_initializer = None

    def _maps(self) -> list[tuple[str, int, Any]]:
        """For each map, the prefix of its variables, its width, and its bias's initializer."""
        raise NotImplementedError

    def build(self, input_shape: Any = None) -> None:
        depth = TensorShape(input_shape).as_list()[-1]
        if depth is None:
            raise ValueError(f"Expected inputs.shape[-1] to be known, saw shape: {input_shape}")
        self._affine_weights = [
            (
                self._add_weight(
                    prefix + "kernel", [depth + self.output_size, width], self._kernel_initializer
                ),
                self._add_weight(prefix + "bias", [width], bias_initializer),
            )
            for prefix, width, bias_initializer in self._maps()
        ]

    def _affine(self, index: int, inputs: Any, state: Any) -> Any:
        kernel, bias = self._affine_weights[index]
        return nn_ops.bias_add(matmul(array_ops.concat([inputs, state], 1), kernel), bias)


class BasicRNNCell(_LayerCell):
    def __init__(
        self, num_units: int, activation: Any = None, reuse: Any = None, name: str | None = None
    ) -> None:
        super().__init__(num_units, activation, reuse, name)

    def _maps(self) -> list[tuple[str, int, Any]]:
        return [("", self.output_size, initializers.Zeros)]

    def call(self, inputs: Any, state: Any) -> tuple[Any, Any]:
        output = self._activation(self._affine(0, inputs, state))
        return output, output


class GRUCell(BasicRNNCell):
    def _maps(self) -> list[tuple[str, int, Any]]:
        return [
            ("gates/", 2 * self.output_size, initializers.Constant(1.0)),
            ("candidate/", self.output_size, initializers.Zeros),
        ]

    def call(self, inputs: Any, state: Any) -> tuple[Any, Any]:
        reset, update = array_ops.split(sigmoid(self._affine(0, inputs, state)), 2, 1)
        candidate = self._activation(self._affine(1, inputs, reset * state))
        output = update * state + (1 - update) * candidate
        return output, output


class BasicLSTMCell(_LayerCell):
    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        state_is_tuple: bool = True,
        activation: Any = None,
        reuse: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__(num_units, activation, reuse, name)
        self.state_size = LSTMStateTuple(num_units, num_units) if state_is_tuple else 2 * num_units
        self._forget_bias = forget_bias
        self._state_is_tuple = state_is_tuple

    def _maps(self) -> list[tuple[str, int, Any]]:
        return [("", 4 * self.output_size, initializers.Zeros)]

    def call(self, inputs: Any, state: Any) -> tuple[Any, Any]:
        axis = constant(1)
        memory, output = state if self._state_is_tuple else array_ops.split(state, 2, axis)
        admit, candidate, forget, emit = array_ops.split(self._affine(0, inputs, output), 4, axis)
        kept = multiply(memory, sigmoid(add(forget, constant(self._forget_bias, forget.dtype))))
        memory = add(kept, multiply(sigmoid(admit), self._activation(candidate)))
        output = multiply(self._activation(memory), sigmoid(emit))
        if self._state_is_tuple:
            return output, LSTMStateTuple(memory, output)
        return output, array_ops.concat([memory, output], 1)


class LSTMCell(BasicLSTMCell):
    """Without peepholes, clipping or projection."""

    def __init__(self, num_units: int, *, initializer: Any = None, **options: Any) -> None:
        super().__init__(num_units, **options)
        self._kernel_initializer = initializer


class MultiRNNCell(RNNCell):
    def __init__(self, cells: Any, state_is_tuple: bool = True) -> None:
        if not state_is_tuple:
            raise NotImplementedError("graphloop's MultiRNNCell needs state_is_tuple=True")
        super().__init__()
        self._cells = list(cells)
        self.state_size = tuple(cell.state_size for cell in cells)
        self.output_size = self._cells[-1].output_size

    def call(self, inputs: Any, state: Any) -> tuple[Any, Any]:
        states = []
        for index, cell in enumerate(self._cells):
            with variable_scope(f"cell_{index}"):
                inputs, new_state = cell(inputs, state[index])
                states.append(new_state)
        return inputs, tuple(states)


class DropoutWrapper(RNNCell):
    def __init__(
        self,
        cell: Any,
        input_keep_prob: Any = 1.0,
        output_keep_prob: Any = 1.0,
        *,
        seed: Any = None,
    ) -> None:
        super().__init__()
        self._cell = cell
        self._keep = (input_keep_prob, output_keep_prob)
        self._seed = seed
        self.state_size, self.output_size = cell.state_size, cell.output_size

    def __call__(self, inputs: Any, state: Any) -> tuple[Any, Any]:  # type: ignore[override]
        output, state = self._cell(nn_ops.dropout_v1(inputs, self._keep[0], seed=self._seed), state)
        return nn_ops.dropout_v1(output, self._keep[1], seed=self._seed), state
