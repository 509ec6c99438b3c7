"""`tf.custom_gradient`: a function that brings its own rule for its gradient.

Eagerly the rule is called when a tape needs it. In a graph it is traced at once, and its nodes are
copied into each gradient that passes that way (graph/ops/python.cpp).
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import _tracing
from _tensorflow import Tensor, convert, default_graph, executing_eagerly, op

from tensorflow._src import callbacks, composite, dispatch, graphs, nest
from tensorflow._src.core import is_tensor
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.parameters import Parameters
from tensorflow._src.resource_variables import ResourceVariable
from tensorflow._src.tape import GradientTape


def custom_gradient(f: Any = None) -> Any:
    if f is None:
        return custom_gradient

    @functools.wraps(f)
    def decorated(*args: Any, **kwargs: Any) -> Any:
        return (_eagerly if executing_eagerly() else _in_graph)(f, args, kwargs)

    return decorated


def _tensors_of(args: Any) -> list[Any]:
    """A tensor for each leaf, or None for one that makes none, as `self` does."""
    return [
        convert(leaf)
        if is_tensor(leaf) or isinstance(leaf, float) or hasattr(leaf, "ndim")
        else None
        for leaf in nest.flatten(args)
    ]


def _with_variables(rule: Any, variables: list[Any], args: Any) -> Callable[..., list[Any]]:
    """`rule` as a function that gives a flat list: for the arguments, and then the variables."""
    parameters = Parameters(rule)
    names = parameters.positional + parameters.keyword_only
    if variables and "variables" not in names and not parameters._takes_keywords:
        raise TypeError(
            "@tf.custom_gradient grad_fn must accept keyword argument 'variables', since function "
            f"uses variables: {variables}"
        )
    leaves = nest.flatten(args)
    # The instance of a method has no gradient of its own.
    skipped = int(bool(leaves) and hasattr(leaves[0], "__dict__") and not is_tensor(leaves[0]))

    def flat_rule(*upstream: Any) -> list[Any]:
        grads, of_variables = (
            rule(*upstream, variables=variables) if variables else (rule(*upstream), [])
        )
        if len(of_variables) != len(variables):
            raise ValueError(
                "Must return gradient for each variable from @custom_gradient grad_fn."
            )
        grads = nest.flatten(grads)
        grads = [None] * (skipped and len(grads) < len(leaves)) + grads
        if len(grads) != len(leaves):
            raise ValueError(
                f"custom_gradient function expected to return {len(leaves)} gradients, but "
                f"returned {len(grads)} instead."
            )
        return [*grads, *of_variables]

    return flat_rule


def _eagerly(f: Any, args: Any, kwargs: Any) -> Any:
    with GradientTape() as watcher:
        result, rule = f(*args, **kwargs)
    passed = {id(getattr(leaf, "_handle", None)) for leaf in nest.flatten((args, kwargs))}
    variables = [each for each in watcher.watched_variables() if id(each._handle) not in passed]
    flat_rule = _with_variables(rule, variables, args)
    outputs = [convert(leaf) for leaf in nest.flatten(result)]
    if not _tracing.is_taping():
        return nest.pack_sequence_as(result, outputs)
    sources = [*_tensors_of(args), *map(convert, variables)]
    wanted = [i for i, each in enumerate(sources) if each is not None and each.dtype.is_floating]

    def gradient(tensors: list[Tensor]) -> list[Tensor]:
        given = iter(tensors[len(outputs) :])
        grads = flat_rule(*[next(given) if each.dtype.is_floating else None for each in outputs])
        return [
            callbacks.zeros_for(sources[i])
            if grads[i] is None
            else convert(grads[i], sources[i].dtype)
            for i in wanted
        ]

    return nest.pack_sequence_as(
        result, callbacks.record([sources[i] for i in wanted], outputs, gradient)
    )


def _variable_behind(handle: Any) -> Any:
    """The trainable variable, if any, that a graph's handle stands for."""
    while getattr(getattr(handle, "graph", None), "building_function", False):
        outer = [outer for outer, inner in _tracing.captures(handle.graph) if inner is handle]
        if not outer:
            return None
        handle = outer[0]
    if described := _tracing.describe_handle(handle):
        return ResourceVariable.owner_of(handle, *described) if described[3] else None
    trainable = handle.graph.get_collection(graphs.GraphKeys.TRAINABLE_VARIABLES)
    return next((variable for variable in trainable if variable._handle is handle), None)


def _in_graph(f: Any, args: Any, kwargs: Any) -> Any:
    if kwargs:
        raise ValueError(
            "The custom_gradient decorator currently supports keywords arguments only when eager "
            "execution is enabled."
        )
    dispatch.note_approximation("tf.custom_gradient")
    args = composite.read_variables(args)
    sources = _tensors_of(args)
    graph = default_graph()
    first = graph.version
    result, rule = f(*args)
    used = [each for node in range(first, graph.version) for each in graph._operation(node).inputs]
    handles = {id(each): each for each in used if each.dtype == "resource"}.values()
    variables = [each for each in map(_variable_behind, handles) if each is not None]
    flat_rule = _with_variables(rule, variables, args)
    sources += [variable._handle for variable in variables]
    results = [op("Identity", None, leaf) for leaf in nest.flatten(result)]

    others: list[Any] = []
    targets, failure = [], ""
    with FuncGraph("custom_gradient") as traced:
        upstream = [traced.add_input(each.dtype, each.shape) for each in results]
        try:
            grads = flat_rule(*upstream)
        except Exception as error:
            # TensorFlow would not have called the rule yet, and may never.
            grads, failure = [], f"The custom gradient raised {type(error).__name__}: {error}"
        for source, grad in zip(sources, grads):
            if source is not None and grad is not None:
                targets.append(len(results) + len(others))
                others.append(source)
                hint = source.dtype if source.dtype.is_floating else None
                traced.outputs.append(_tracing.capture(convert(grad, hint=hint)))
    if failure:
        others = [source for source in sources if source is not None]
    for outer, inner in _tracing.captures(traced):
        others.append(outer)
        traced.inputs.append(inner)
    outputs = _tracing.Function(*traced.parts()).apply(
        "CustomGradient",
        "rule",
        results,
        others,
        T=[each.dtype for each in results],
        targets=targets,
        failure=failure,
    )
    return nest.pack_sequence_as(result, outputs)


def recompute_grad(f: Any) -> Any:
    """The function runs again for its gradient, in place of keeping what it computed."""

    @functools.wraps(f)
    def recomputed(*args: Any, **kwargs: Any) -> Any:
        @custom_gradient
        def forward(*args: Any) -> Any:
            def rule(*upstream: Any, variables: Any = None) -> Any:
                with GradientTape() as tape:
                    copies = nest.map_structure(lambda leaf: op("Identity", None, leaf), args)
                    tape.watch([copies, variables or []])
                    result = f(*copies, **kwargs)
                grads = tape.gradient(result, [copies, variables or []], list(upstream), "zero")
                return grads if variables else grads[0]

            return f(*args, **kwargs), rule

        return forward(*args)

    return recomputed


def grad_pass_through(f: Any) -> Any:
    @custom_gradient
    def passing(*args: Any) -> Any:
        def rule(*upstream: Any, variables: Any = None) -> Any:
            return (upstream, [None] * len(variables)) if variables else upstream

        return f(*args), rule

    return passing
