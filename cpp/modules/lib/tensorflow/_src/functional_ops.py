"""`map_fn`, `scan`, `foldl` and `foldr`: loops over the rows of tensors, through TensorArrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import Tensor, TensorShape, constant, convert, scope

from tensorflow._src import array_ops, composite, nest
from tensorflow._src.tensor_array import TensorArray
from tensorflow._src.tensor_spec import TensorSpec, dims_of
from tensorflow._src.while_loops import while_loop


def _check_callable(fn: Any) -> None:
    if not callable(fn):
        raise TypeError(f"{fn!r} is not callable. Please provide a callable function.")


def _rows(elems: Any) -> tuple[list[Tensor], int | None]:
    """The tensors of `elems`, and their common length if it is known."""
    tensors = [convert(elem, None, "elem") for elem in nest.flatten(elems)]
    if not tensors:
        raise ValueError(f"elems must be a Tensor or a sequence of Tensors. Got {elems}.")
    if any(tensor.shape.rank == 0 for tensor in tensors):
        raise ValueError("Elements in elems must be 1+ dimensional Tensors, not scalars")
    lengths = [(dims_of(tensor.shape) or [None])[0] for tensor in tensors]
    if len(set(lengths) - {None}) > 1:
        raise ValueError(f"The tensors in elems must have the same length, got {lengths}")
    return tensors, lengths[0]


def _stack(array: Any, length: int | None) -> Tensor:
    tensor = array.stack()
    tensor.set_shape(TensorShape([length]).concatenate(tensor.shape[1:]))
    return tensor


def map_fn(
    fn: Callable[[Any], Any],
    elems: Any,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    name: str | None = None,
    fn_output_signature: Any = None,
) -> Any:
    _check_callable(fn)
    signature = dtype if fn_output_signature is None else fn_output_signature
    elems = composite.read_variables(elems)
    with scope(name, "map", *nest.flatten(elems)):
        tensors, length = _rows(elems)
        if signature is None:
            signature = nest.pack_sequence_as(elems, [tensor.dtype for tensor in tensors])
        specs = [
            each if isinstance(each, TensorSpec) else TensorSpec(None, each)
            for each in nest.flatten(signature)
        ]
        n = length or array_ops.shape(tensors[0])[0]
        inputs = [TensorArray(tensor.dtype, n) for tensor in tensors]
        inputs = [array.unstack(tensor) for array, tensor in zip(inputs, tensors)]
        start = constant(0)
        outputs = [
            TensorArray(spec.dtype, n, infer_shape=infer_shape, element_shape=spec.shape)
            for spec in specs
        ]

        def step(i: Any, arrays: list[Any]) -> Any:
            result = fn(nest.pack_sequence_as(elems, [array.read(i) for array in inputs]))
            nest.assert_same_structure(signature, result)
            arrays = [array.write(i, value) for array, value in zip(arrays, nest.flatten(result))]
            return i + 1, arrays

        options = None, parallel_iterations or 10, back_prop
        _, outputs = while_loop(
            lambda i, _: i < n, step, (start, outputs), *options, maximum_iterations=n
        )
        return nest.pack_sequence_as(signature, [_stack(array, length) for array in outputs])


def _fold_inputs(elems: Any) -> tuple[Any, Callable[[Any], Any]]:
    """The number of rows, and a function that reads one."""
    tensors, length = _rows(elems)
    n = length or array_ops.shape(tensors[0])[0]

    arrays = nest.map_structure(lambda elem: TensorArray(elem.dtype, n).unstack(elem), elems)
    return n, lambda i: nest.map_structure(lambda array: array.read(i), arrays)


def foldl(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    _check_callable(fn)
    with scope(name, "foldl", *nest.flatten(elems)):
        n, read = _fold_inputs(elems)
        first = read(0) if initializer is None else initializer
        start = constant(1 if initializer is None else 0)

        def step(i: Any, total: Any) -> Any:
            total = fn(total, read(i))
            return [i + 1, total]

        options = None, parallel_iterations, back_prop
        loop_vars = [start, first]
        return while_loop(lambda i, _: i < n, step, loop_vars, *options, maximum_iterations=n)[1]


def foldr(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    name: str | None = None,
) -> Any:
    _check_callable(fn)
    with scope(name, "foldr", *nest.flatten(elems)):
        n, read = _fold_inputs(elems)
        start = n - 1 if initializer is None else n
        last = read(start) if initializer is None else initializer

        def step(i: Any, total: Any) -> Any:
            i -= 1
            return [i, fn(total, read(i))]

        options = None, parallel_iterations, back_prop
        loop_vars = [start, last]
        return while_loop(lambda i, _: i > 0, step, loop_vars, *options, maximum_iterations=n)[1]


def scan(
    fn: Callable[[Any, Any], Any],
    elems: Any,
    initializer: Any = None,
    parallel_iterations: int = 10,
    back_prop: bool = True,
    swap_memory: bool = False,
    infer_shape: bool = True,
    reverse: bool = False,
    name: str | None = None,
) -> Any:
    _check_callable(fn)
    structure = elems if initializer is None else initializer
    with scope(name, "scan", *nest.flatten(elems)):
        tensors, length = _rows(elems)
        n = array_ops.shape(tensors[0])[0] if length is None else length
        inputs = [TensorArray(t.dtype, n, element_shape=t.shape[1:]) for t in tensors]
        inputs = [array.unstack(tensor) for array, tensor in zip(inputs, tensors)]
        if initializer is None:
            first = [array.read(n - 1 if reverse else 0) for array in inputs]
        else:
            first = [convert(value) for value in nest.flatten(initializer)]
        outputs = [
            TensorArray(
                t.dtype, n, infer_shape=infer_shape, element_shape=t.shape if infer_shape else None
            )
            for t in first
        ]
        done = 1 if initializer is None else 0
        if done:
            outputs = [array.write(n - 1 if reverse else 0, t) for array, t in zip(outputs, first)]

        def step(i: Any, state: list[Any], arrays: list[Any]) -> Any:
            row = nest.pack_sequence_as(elems, [array.read(i) for array in inputs])
            result = fn(nest.pack_sequence_as(structure, state), row)
            nest.assert_same_structure(structure, result)
            state = nest.flatten(result)
            arrays = [array.write(i, value) for array, value in zip(arrays, state)]
            return (i - 1 if reverse else i + 1), state, arrays

        def has_more(i: Any, *_: Any) -> Any:
            return i >= 0 if reverse else i < n

        loop_vars = (n - 1 - done if reverse else done), first, outputs
        options = None, parallel_iterations, back_prop
        outputs = while_loop(has_more, step, loop_vars, *options, maximum_iterations=n)[2]
        return nest.pack_sequence_as(structure, [_stack(array, length) for array in outputs])
