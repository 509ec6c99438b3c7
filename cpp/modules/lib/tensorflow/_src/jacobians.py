"""A tape's Jacobians: the gradient of one element is built once, and vectorised over them all.

As in TensorFlow, eager code traces a new function for that at every call.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tracing
from _tensorflow import convert, executing_eagerly, note

from tensorflow._src import array_ops, fills, function, gradients, indexing, vectorize
from tensorflow._src.tape import GradientTape


def of_all(
    tape: GradientTape, target: Any, sources: list[Any], unconnected: str, at_once: bool
) -> list[Any]:
    target = convert(target)
    shape = array_ops.shape(target)

    def element(whole: Any, index: Any) -> Any:
        return indexing.gather(array_ops.reshape(whole, [-1]), index)

    count = target.shape.num_elements()
    count = array_ops.size(target) if count is None else count
    results = []
    for source, rows in zip(sources, _rows(tape, target, sources, element, count, at_once)):
        if rows is None:
            rows = gradients.fill_unconnected([None], [source], unconnected)[0]
            if rows is not None:
                rows = fills.zeros(array_ops.concat([shape, array_ops.shape(rows)], 0), rows.dtype)
        else:
            rows = array_ops.reshape(rows, array_ops.concat([shape, array_ops.shape(rows)[1:]], 0))
            rows.set_shape(target.shape.concatenate(source.shape))
        results.append(rows)
    return results


def of_batch(tape: GradientTape, target: Any, source: Any, at_once: bool) -> Any:
    target = convert(target)
    too_few_axes = target.shape.rank in (0, 1) or source.shape.rank in (0, 1)
    if too_few_axes or not target.shape[:1].is_compatible_with(source.shape[:1]):
        raise ValueError(
            f"Need first dimension of target shape ({target.shape}) and source shape "
            f"({source.shape}) to match, and a rank of at least 2."
        )
    shape = array_ops.shape(target)
    count = target.shape[1:].num_elements()
    count = array_ops.size(target) // shape[0] if count is None else count

    def column(whole: Any, index: Any) -> Any:
        flat = array_ops.reshape(whole, [array_ops.shape(whole)[0], count])
        return indexing.gather(flat, index, axis=1)

    [rows] = _rows(tape, target, [source], column, count, at_once)
    whole_shape = array_ops.concat([shape, array_ops.shape(source)[1:]], 0)
    if rows is None:
        return fills.zeros(whole_shape, target.dtype)
    rows = array_ops.transpose(array_ops.reshape(rows, [count, shape[0], -1]), [1, 0, 2])
    rows = array_ops.reshape(rows, whole_shape)
    rows.set_shape(target.shape.concatenate(source.shape[1:]))
    return rows


def _rows(
    tape: GradientTape,
    target: Any,
    sources: list[Any],
    pick: Callable[[Any, Any], Any],
    count: Any,
    at_once: bool,
) -> list[Any]:
    """For each source, the gradients of `pick(target, index)` at each index, stacked; or None."""
    if executing_eagerly() and not at_once and not tape._persistent:
        raise RuntimeError(
            "GradientTape must be created with persistent=True to compute the jacobian with eager "
            "execution enabled and with experimental_use_pfor set to False."
        )
    recording, inputs = tape._use(), [gradients.source_tensor(source) for source in sources]

    def row(index: Any) -> list[Any]:
        with GradientTape(watch_accessed_variables=False) as picking:
            whole = convert(target)
            picking.watch(whole)
            picked = pick(whole, index)
        grads = tape._gradients(
            recording, [target], sources, inputs, [picking.gradient(picked, whole)]
        )
        return [None if grad is None else convert(grad) for grad in grads]

    def f() -> Any:
        note(
            "A Jacobian is vectorised by other rules than TensorFlow's: counts of nodes may differ."
        )
        return vectorize.for_all(row, count, at_once=at_once)

    if not executing_eagerly():
        return f()
    if at_once:
        traced = function.function(f, autograph=False).get_concrete_function()
        # The trace holds small tensors as constants, where an outer tape would lose sight of them.
        if not _tracing.is_taping():
            return traced()
    columns = zip(*[row(index) for index in range(count)])
    return [None if grads[0] is None else array_ops.stack(list(grads)) for grads in columns]
