"""`tf.while_loop`: run eagerly, built from 1.x nodes, or traced into a 2.x While."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing
from _tensorflow import SlicesCore, Tensor, TensorShape, constant, convert, op, scope

from tensorflow._src import composite, func_graphs, nest
from tensorflow._src.func_graphs import FuncGraph


def while_loop(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
    maximum_iterations: Any = None,
    return_same_structure: bool = False,
) -> Any:
    if not callable(cond):
        raise TypeError("'cond' must be callable.")
    if not callable(body):
        raise TypeError("'body' must be callable.")
    if parallel_iterations < 1:
        raise TypeError("'parallel_iterations' must be a positive integer.")
    loop_vars = composite.read_variables(loop_vars)
    loop = _Loop(cond, body, loop_vars, shape_invariants, parallel_iterations, back_prop)
    eager = _tensorflow.executing_eagerly()
    with scope(name, "while", *nest.flatten(loop_vars)) as own_name:
        if not eager and func_graphs.uses_functions():
            return _unpack(loop.trace(maximum_iterations, own_name), return_same_structure)
        if not loop_vars:
            raise ValueError("'loop_vars' must be provided.")
        may_unpack = len(loop_vars) == 1 and not return_same_structure
        if maximum_iterations is not None:
            loop.add_counter(maximum_iterations, may_unpack)
            return (loop.run(False) if eager else func_graphs.in_frames(loop.build))[1]
        if eager:
            return loop.run(may_unpack)
        return _unpack(func_graphs.in_frames(loop.build), return_same_structure)


def while_loop_v2(
    cond: Callable[..., Any],
    body: Callable[..., Any],
    loop_vars: Any,
    shape_invariants: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    maximum_iterations: Any = None,
    name: str | None = None,
) -> Any:
    options = shape_invariants, parallel_iterations, back_prop, swap_memory
    return while_loop(cond, body, loop_vars, *options, name, maximum_iterations, True)


def _unpack(result: Any, keep_structure: bool) -> Any:
    leaves = nest.flatten(result)
    return leaves[0] if len(leaves) == 1 and not keep_structure else result


class _Loop:
    def __init__(
        self,
        cond: Callable[..., Any],
        body: Callable[..., Any],
        variables: Any,
        invariants: Any,
        parallel_iterations: int,
        back_prop: bool,
    ) -> None:
        self.cond = cond
        self.body = body
        self.variables = variables
        self.invariants = invariants
        self.parallel_iterations = parallel_iterations
        self.back_prop = back_prop

    def add_counter(self, maximum: Any, single: bool) -> None:
        """Makes the variables `(counter, variables)`, and stops the loop at `maximum` turns."""
        maximum = convert(maximum, None, "maximum_iterations")
        if maximum.shape.rank != 0:
            raise ValueError(f"'maximum_iterations' must be a scalar, got shape {maximum.shape}")
        cond, body = self.cond, self.body

        def spread(state: Any) -> Any:
            return [state] if single else state

        counter = constant(0, maximum.dtype, None, "iteration_counter")
        self.variables = counter, self.variables[0] if single else self.variables
        self.cond = lambda i, state: op("LogicalAnd", None, i < maximum, cond(*spread(state)))
        self.body = lambda i, state: (i + 1, body(*spread(state)))
        if self.invariants is not None:
            self.invariants = TensorShape([]), self.invariants

    def run(self, may_unpack: bool) -> Any:
        state = self.variables
        bare = False
        while self.cond(*state):
            state = self.body(*state)
            if may_unpack and not isinstance(state, (list, tuple)):
                state, bare = (state,), True
            nest.assert_same_structure(list(self.variables), list(state))
        state = nest.map_structure(
            lambda leaf: (
                leaf if isinstance(leaf, (composite.Composite, nest.SEVERAL)) else convert(leaf)
            ),
            state,
        )
        return state[0] if bare else state

    def build(self) -> Any:
        initial = _tensors(self.variables)
        options = self._shapes(initial), self.parallel_iterations, self.back_prop
        current = _tracing.begin_loop(initial, *options)
        current = _tracing.begin_loop_body(convert(self.cond(*self._arguments(current))))
        result = composite.read_variables(self._next(current))
        nest.assert_same_structure(list(self.variables), list(result))
        return composite.rebuild(result, _tracing.end_loop(_tensors(result)))

    def trace(self, maximum: Any, name: Any) -> Any:
        initial = _tensors(self.variables)
        shapes = [TensorShape([]), TensorShape([]), *self._shapes(initial)]
        limit = convert(-1 if maximum is None else maximum, "int32", "maximum_iterations")
        initial = [constant(0, None, None, "loop_counter"), limit, *initial]

        with FuncGraph(func_graphs.function_name(name, "cond")) as cond:
            counter, limit, *current = map(cond.add_input, initial, shapes)
            holds = func_graphs.scalar_predicate(self.cond(*self._arguments(current)))
            if maximum is not None:
                holds = op("LogicalAnd", None, counter < limit, holds)
            cond.set_outputs(holds)

        with FuncGraph(func_graphs.function_name(name, "body")) as body:
            counter, limit, *current = map(body.add_input, initial, shapes)
            result = self._next(current)
            nest.assert_same_structure(result, self.variables, check_types=False)
            body.set_outputs([counter + 1, limit, *nest.flatten(result)])

        parts = cond.parts(), body.parts()
        outputs = _tracing.add_while(initial, *parts, name, self.parallel_iterations)
        if not _tensorflow.default_graph().building_function:
            outputs = [op("Identity", None, output) for output in outputs]
        outputs = outputs[2 : len(initial)]
        if not self.back_prop:
            outputs = [op("StopGradient", None, output) for output in outputs]
        return composite.rebuild(self.variables, outputs)

    def _arguments(self, tensors: list[Tensor]) -> Any:
        return composite.rebuild(self.variables, tensors)

    def _next(self, tensors: list[Tensor]) -> Any:
        result = self.body(*self._arguments(tensors))
        return result if nest.is_nested(result) else [result]

    def _shapes(self, initial: list[Tensor]) -> list[TensorShape]:
        """The shape that each variable keeps from turn to turn."""
        shapes = [tensor.shape for tensor in initial]
        index = 0
        for leaf in nest.flatten(self.variables):
            if isinstance(leaf, nest.Compound):
                if self.invariants is not None:
                    raise NotImplementedError(
                        f"graphloop does not support shape_invariants with a {type(leaf).__name__}"
                    )
                parts = leaf._type_spec._parts()
                shapes[index : index + len(parts)] = [part.shape for part in parts]
            index += len(composite.components(leaf)) if isinstance(leaf, nest.SEVERAL) else 1
        if self.invariants is None:
            return shapes
        given = nest.flatten_up_to(self.variables, self.invariants)
        index = 0
        for leaf, invariant in zip(nest.flatten(self.variables), given):
            if invariant is not None and not isinstance(leaf, composite.Composite):
                shapes[index] = TensorShape(getattr(invariant, "shape", invariant))
                if isinstance(leaf, SlicesCore):
                    shapes[index + 1] = shapes[index][:1]
            index += len(composite.components(leaf)) if isinstance(leaf, SlicesCore) else 1
        return shapes


def _tensors(structure: Any) -> list[Tensor]:
    return [part for leaf in nest.flatten(structure) for part in composite.to_tensors(leaf)]
