"""`for` and `while` over tensors, as one `tf.while_loop` whose variables are the region's state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
import _tensorflow
from _tensorflow import SymbolicTensor, TensorShape, constant_value, op

from tensorflow._src import conds, elementwise, fills, nest
from tensorflow._src.autograph import checks
from tensorflow._src.core import is_tensor
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.while_loops import while_loop


def while_stmt(region: Any) -> bool:
    """Whether the loop is over. If not, it is a Python loop whose first test held."""
    if _tensorflow.executing_eagerly():
        return not region.test()
    # Only the test's value tells which kind of loop this is, and its nodes must not be kept.
    with FuncGraph("tmp"):
        first = region.test()
    if not is_tensor(first):
        return not first
    GraphLoop(region).stage(region.test, region.body)
    return True


def loop_test(test: Any, region: Any) -> bool:
    if not is_tensor(test) or _tensorflow.executing_eagerly():
        return bool(test)
    if region.source.startswith("for"):
        raise _run.mistake(
            NotImplementedError(
                "break and return statements which depend on a TF condition are not supported in "
                "Python for loops. Did you intend to make it a TF loop, over tf.range?"
            )
        )
    raise _run.mistake(
        NotImplementedError(
            "The condition of while loop started as non-Tensor, then changed to Tensor. This may "
            "happen either because variables changed type, or when a break or return statement "
            "inside the loop depends on a Tensor condition. In both cases, changing to a TF loop "
            "should remove the error."
        )
    )


def for_stmt(iterable: Any, region: Any) -> Any:
    if _tensorflow.executing_eagerly():
        return iter(iterable)
    if isinstance(iterable, SymbolicTensor) and iterable.op.type == "Range":
        _for_range(region, *iterable.op.inputs)
    elif is_tensor(iterable):
        _for_rows(region, iterable)
    else:
        from tensorflow._src.autograph import dataset_loops

        dataset_loops.for_elements(region, iterable)
    return None


def guarded(region: Any, has_more: Any) -> Any:
    """`has_more`, and no `break` or `return` so far."""
    return conds.cond(has_more, region.test, lambda: False) if region.has_test else has_more


def _for_range(region: Any, start: Any, limit: Any, delta: Any) -> None:
    def test(counter: Any) -> Any:
        step = constant_value(delta)
        if step is not None:
            return guarded(region, counter < limit if step >= 0 else counter > limit)
        rising = op("LogicalAnd", None, delta >= 0, counter < limit)
        falling = op("LogicalAnd", None, delta < 0, counter > limit)
        return guarded(region, op("LogicalOr", None, rising, falling))

    def body(counter: Any) -> Any:
        region.body(counter)
        return [counter + delta]

    _count_turns(start, limit, delta)
    loop = GraphLoop(region)
    loop.define_target(start)
    loop.stage(test, body, start)


def _count_turns(start: Any, limit: Any, delta: Any) -> None:
    """TensorFlow adds these nodes as a hint for XLA, and leaves them unused otherwise."""
    distance = limit - start
    whole = distance // delta
    is_partial = op("NotEqual", None, distance % delta, fills.zeros_like(whole))
    turns = whole + elementwise.cast(is_partial, distance.dtype)
    elementwise.cast(op("Maximum", None, turns, fills.zeros_like(turns)), "int32")


def _for_rows(region: Any, tensor: Any) -> None:
    from tensorflow._src.autograph import overloads
    from tensorflow._src.tensor_array import TensorArray

    length = overloads.length(tensor)
    rows = TensorArray(tensor.dtype, length).unstack(tensor)

    def body(index: Any) -> Any:
        region.body(rows.read(index))
        return [index + 1]

    GraphLoop(region).stage(lambda index: guarded(region, index < length), body, 0)


class GraphLoop:
    """A loop's Python variables, on their way through a `tf.while_loop`."""

    def __init__(self, region: Any) -> None:
        self.region = region
        self.initial = list(region.get_state())
        self.options = _loop_options(region)
        declared = {id(value): shape for value, shape in self.options.pop("shape_invariants", ())}
        self.invariants = [declared.get(id(value)) for value in self.initial]

    def define_target(self, value: Any) -> None:
        """Gives the target of a `for` a value before the loop, if it is used afterwards."""
        target = self.region.source.split()[1]
        for index, name in enumerate(self.region.names):
            if name == target and self.initial[index] is self.region.undefined:
                self.initial[index] = value

    def unset(self) -> list[int]:
        """The positions of the variables that have no value before the loop."""
        undefined = self.region.undefined
        return [i for i, value in enumerate(self.initial) if value is None or value is undefined]

    def stage(self, test: Callable[..., Any], body: Callable[..., Any], *own: Any) -> None:
        """`test` and `body` take the loop's `own` variables, and `body` gives their next values."""
        if not self.unset():
            self.region.set_state(self.run(test, body, list(own))[1])
            return
        from tensorflow._src.autograph import unset_variables

        unset_variables.stage(self, test, body, list(own))

    def run(self, test: Callable[..., Any], body: Callable[..., Any], own: list[Any]) -> Any:
        """The final values of `own`, and of the Python variables."""
        region = self.region

        def graph_test(own: list[Any], state: list[Any]) -> Any:
            region.set_state(state)
            return checks.condition(test(*own), "while loop")

        def graph_body(own: list[Any], state: list[Any]) -> Any:
            region.set_state(state)
            own = body(*own) or []
            return own, self.checked_state(state)

        if any(shape is not None for shape in self.invariants):
            self.options["shape_invariants"] = [None] * len(own), self._invariants_by_leaf()
        variables = own, self.initial
        return while_loop(
            graph_test, graph_body, variables, return_same_structure=True, **self.options
        )

    def checked_state(self, before: list[Any], keeps_shapes: bool = True) -> list[Any]:
        """The variables at the end of a turn that they began as `before`."""
        after = [None if v is self.region.undefined else v for v in self.region.get_state()]
        invariants = self.invariants
        if not keeps_shapes:
            invariants = nest.map_structure(lambda _: TensorShape(None), self.initial)
        for values in zip(self.region.names, self.initial, before, after, invariants):
            checks.same_after_turn(*values)
        return after

    def _invariants_by_leaf(self) -> list[Any]:
        return [
            nest.map_structure(lambda _: None, value) if shape is None else shape
            for value, shape in zip(self.initial, self.invariants)
        ]


def _loop_options(region: Any) -> dict[str, Any]:
    args, kwargs = region.first_call() or ((), {})
    names = "parallel_iterations", "swap_memory", "maximum_iterations", "shape_invariants"
    options = dict(zip(names, args), **kwargs)
    return {name: value for name, value in options.items() if value is not None}
