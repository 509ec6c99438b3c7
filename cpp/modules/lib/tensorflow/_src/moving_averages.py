"""`tf.train.ExponentialMovingAverage`."""

from __future__ import annotations

from typing import Any

from _tensorflow import convert, executing_eagerly, scope

from tensorflow._src import elementwise, fills, graphs, state_ops, variables
from tensorflow._src.arguments import refuse
from tensorflow._src.dependencies import group
from tensorflow._src.variable_scope import get_variable_scope


def assign_moving_average(variable: Any, value: Any, decay: Any) -> Any:
    with scope(None, "AssignMovingAvg", variable, value, decay) as name:
        step = elementwise.cast(convert(1.0 - decay, name="decay"), variable.dtype)
        return state_ops.assign_sub(variable, (variable - value) * step, name=name)


class ExponentialMovingAverage:
    def __init__(
        self,
        decay: Any,
        num_updates: Any = None,
        zero_debias: bool = False,
        name: str = "ExponentialMovingAverage",
    ) -> None:
        refuse("ExponentialMovingAverage", zero_debias=zero_debias)
        self.name = name
        self._decay = decay
        self._num_updates = num_updates
        self._averages: dict[Any, Any] = {}

    def apply(self, var_list: Any = None) -> Any:
        tracked = variables.trainable_variables() if var_list is None else list(var_list)
        for value in tracked:
            if value.ref() not in self._averages:
                self._averages[value.ref()] = self._new_average(value)
        with scope(self.name) as name:
            decay = convert(self._decay, "float32", "decay")
            if self._num_updates is not None:
                count = elementwise.cast(self._num_updates, "float32", "num_updates")
                decay = elementwise.minimum(decay, (1.0 + count) / (10.0 + count))
            updates = [assign_moving_average(self.average(each), each, decay) for each in tracked]
            return group(*updates, name=name)

    def _new_average(self, value: Any) -> Any:
        """A variable's average starts at its value, and a tensor's at zero."""
        with graphs.init_scope(), graphs.colocate_with(value):
            if not isinstance(value, variables.Variable):
                start = lambda: fills.zeros(value.shape, value.dtype)  # noqa: E731
            elif executing_eagerly():
                start = convert(value)
            else:
                start = value.initialized_value()
                graphs.add_to_collection(graphs.GraphKeys.MOVING_AVERAGE_VARIABLES, value)
            name = get_variable_scope()._qualified(self.average_name(value))
            with graphs.name_scope(None):
                return variables.VariableV1(start, trainable=False, name=name)

    def average(self, var: Any) -> Any:
        return self._averages.get(var.ref())

    def average_name(self, var: Any) -> str:
        known = self.average(var)
        if known is not None:
            return known.name.partition(":")[0]
        return f"{var.name.partition(':')[0]}/{self.name}"

    def variables_to_restore(self, moving_avg_variables: Any = None) -> dict[str, Any]:
        averaged = moving_avg_variables
        if averaged is None:
            averaged = variables.trainable_variables() + variables.moving_average_variables()
        plain = [v for v in variables.global_variables() if all(v is not a for a in averaged)]
        return {v.op.name: v for v in plain} | {self.average_name(v): v for v in averaged}
