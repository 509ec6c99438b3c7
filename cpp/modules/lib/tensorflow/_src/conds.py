"""`tf.cond`: run eagerly, built from 1.x nodes, or traced into a 2.x If."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
import _tracing
from _tensorflow import Operation, Tensor, convert, op, scope

from tensorflow._src import composite, func_graphs, nest
from tensorflow._src.func_graphs import FuncGraph

Branch = Callable[[], Any]


def cond(
    pred: Any,
    true_fn: Branch | None = None,
    false_fn: Branch | None = None,
    strict: bool = False,
    name: str | None = None,
    fn1: Branch | None = None,
    fn2: Branch | None = None,
) -> Any:
    if_true, if_false = _branch("true_fn", true_fn, fn1), _branch("false_fn", false_fn, fn2)
    if _tensorflow.executing_eagerly():
        result = if_true() if convert(pred) else if_false()
        return result if strict else _unpack(result)
    if isinstance(pred, bool):
        raise TypeError("'pred' must not be a Python bool.")
    with scope(name, "cond", pred) as own_name:
        if func_graphs.uses_functions():
            return _trace(pred, if_true, if_false, own_name)
        return func_graphs.in_frames(lambda: _build(pred, if_true, if_false, strict))


def cond_v2(
    pred: Any, true_fn: Branch | None = None, false_fn: Branch | None = None, name: Any = None
) -> Any:
    return cond(pred, true_fn, false_fn, True, name)


def _branch(name: str, given: Branch | None, by_old_name: Branch | None) -> Branch:
    if given is not None and by_old_name is not None:
        raise TypeError(f"cond(): '{name}' may not be given under its old name as well")
    branch = by_old_name if given is None else given
    if branch is None:
        raise TypeError(f"cond(): '{name}' argument required")
    if not callable(branch):
        raise TypeError(f"'{name}' must be callable.")
    return branch


def _unpack(result: Any) -> Any:
    return result[0] if isinstance(result, (list, tuple)) and len(result) == 1 else result


def _build(pred: Any, if_true: Branch, if_false: Branch, strict: bool) -> Any:
    _tracing.begin_cond(convert(pred))
    true_result, true_tensors = _build_branch("true_fn", if_true, strict)
    _tracing.begin_else()
    false_result, false_tensors = _build_branch("false_fn", if_false, strict)
    try:
        nest.assert_same_structure(true_result, false_result)
    except (TypeError, ValueError) as error:
        raise type(error)(f"Incompatible results of 'true_fn' and 'false_fn': {error}") from None
    if not true_tensors:
        raise ValueError("'true_fn' and 'false_fn' must return at least one result.")
    return composite.rebuild(true_result, _tracing.end_cond(true_tensors, false_tensors))


def _build_branch(name: str, branch: Branch, strict: bool) -> tuple[Any, list[Tensor]]:
    result = composite.read_variables(branch())
    if result is None:
        raise ValueError(f"'{name}' must have a return value.")
    tensors = [
        _tracing.branch_result(part)
        for leaf in nest.flatten(result)
        for part in ([leaf] if isinstance(leaf, Operation) else composite.to_tensors(leaf))
    ]
    return (result if strict else _unpack(result)), tensors


def _trace(pred: Any, if_true: Branch, if_false: Branch, name: Any) -> Any:
    pred = func_graphs.scalar_predicate(pred)
    with FuncGraph(func_graphs.function_name(name, "true")) as true_graph:
        true_graph.set_outputs(if_true(), pred)
    with FuncGraph(func_graphs.function_name(name, "false")) as false_graph:
        false_graph.set_outputs(if_false(), pred)
    _check_same_outputs(true_graph.structured_outputs, false_graph.structured_outputs)
    outputs = _tracing.add_if(pred, true_graph.parts(), false_graph.parts(), name)
    outputs = [op("Identity", None, output) for output in outputs]
    return composite.rebuild(true_graph.structured_outputs, outputs)


def _check_same_outputs(true_result: Any, false_result: Any) -> None:
    try:
        nest.assert_same_structure(true_result, false_result)
        pairs = zip(nest.flatten(true_result), nest.flatten(false_result))
        if any((left is None) != (right is None) for left, right in pairs):
            raise ValueError("One of them gives None where the other gives a tensor.")
    except (TypeError, ValueError) as error:
        raise TypeError(
            "true_fn and false_fn arguments to tf.cond must have the same number, type, and "
            f"overall structure of return values.\n\n{error}"
        ) from None
