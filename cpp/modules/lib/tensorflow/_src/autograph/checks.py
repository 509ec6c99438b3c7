"""The rules that Python variables must keep to in order to pass through graph control flow."""

from __future__ import annotations

from typing import Any

from _tensorflow import Tensor, TensorShape, convert, op

from tensorflow._src import nest
from tensorflow._src.core import is_tensor
from tensorflow._src.tensor_spec import dims_of, is_subshape

RETURN_VALUE = "retval_"


def condition(value: Any, statement: str) -> Tensor:
    tensor = convert(value)
    dims = dims_of(tensor.shape)
    if not tensor.dtype.is_bool or any(size not in (1, None) for size in dims or ()):
        raise ValueError(
            f"condition of {statement} expected to be `tf.bool` scalar, got {tensor}; to use as "
            "boolean Tensor, use `tf.cast`; to check for None, use `is not None`"
        )
    return tensor if dims == () else op("Reshape", None, tensor, convert((), "int32"))


def _as_tensor(value: Any) -> Any:
    """A tensor for a Python number or string, or for an array. Anything else as it is."""
    is_array = hasattr(value, "ndim") and not is_tensor(value)
    return convert(value) if is_array or isinstance(value, (int, float, str)) else value


def _same_structure(a: Any, b: Any, complaint: str) -> None:
    try:
        nest.assert_same_structure(a, b)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{complaint}:\n\n{error}") from None


def defined_in_branch(name: str, branch: str) -> ValueError:
    if name == RETURN_VALUE:
        return ValueError(f"the {branch} branch must also have a return statement.")
    return ValueError(f"'{name}' must also be initialized in the {branch} branch")


def same_in_branches(name: str, main: Any, other: Any) -> None:
    complaint = f"'{name}' must have the same nested structure in the main and else branches"
    _same_structure(main, other, complaint)
    for left, right in zip(nest.flatten(main), nest.flatten(other)):
        if left is None or right is None:
            branch = "main" if left is None else "else"
            raise ValueError(f"'{name}' is None at the end of the {branch} branch.")
        left, right = _as_tensor(left), _as_tensor(right)
        if is_tensor(left) and is_tensor(right) and left.dtype != right.dtype:
            raise TypeError(
                f"'{name}' has dtype {left.dtype.name} in the main branch, but dtype "
                f"{right.dtype.name} in the else branch"
            )


def same_after_turn(name: str, first: Any, before: Any, after: Any, invariant: Any) -> None:
    """`first` is the value before the loop; `before` and `after` are those around the body."""
    complaint = f"'{name}' does not have the same nested structure after one iteration"
    _same_structure(before, after, complaint)
    leaves = nest.flatten(first)
    shapes = [None] * len(leaves) if invariant is None else nest.flatten_up_to(first, invariant)
    for start, entry, end, shape in zip(leaves, nest.flatten(before), nest.flatten(after), shapes):
        if end is None:
            raise ValueError(f"'{name}' is None at the end of the iteration.")
        start, end = _as_tensor(start), _as_tensor(end)
        if is_tensor(entry) and is_tensor(end):
            _same_type_after_turn(name, start, entry, end, shape)


def _same_type_after_turn(name: str, start: Any, entry: Any, end: Any, invariant: Any) -> None:
    if entry.dtype != end.dtype:
        raise TypeError(
            f"'{name}' has dtype {entry.dtype.name} before the loop, but dtype {end.dtype.name} "
            "after one iteration"
        )
    if invariant is None:
        if not is_subshape(dims_of(end.shape), dims_of(entry.shape)):
            raise ValueError(
                f"'{name}' has shape {entry.shape} before the loop, but shape {end.shape} after "
                "one iteration. Use tf.autograph.experimental.set_loop_options to set shape "
                "invariants."
            )
        return
    invariant = TensorShape(invariant)
    for value, when in (start, "before the loop"), (end, "after one iteration"):
        if not is_subshape(dims_of(value.shape), dims_of(invariant)):
            raise ValueError(
                f"'{name}' has shape {value.shape} {when}, which does not conform with the shape "
                f"invariant {invariant}."
            )
