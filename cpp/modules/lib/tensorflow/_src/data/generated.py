"""A step of a pipeline that is a Python generator. It is one node, as TensorFlow's steps are."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from _tensorflow import constant, convert, op

from tensorflow._src import callbacks, composite, dispatch
from tensorflow._src.data import elements
from tensorflow._src.data.datasets import UNKNOWN_CARDINALITY, Dataset
from tensorflow._src.tensor_spec import has_own_spec

_ASKS_LENGTH, _STARTS_PASS = -1, 0


def generated(
    kind: str,
    specs: Any,
    inputs: list[Any],
    generate: Callable[..., Iterator[Any]],
    length: Callable[..., int] = lambda *_: UNKNOWN_CARDINALITY,
) -> Dataset:
    """Both functions get `inputs`, which may be datasets and tensors, as eager values."""
    dispatch.note_approximation(kind)
    inputs = [each if has_own_spec(each) else convert(each) for each in inputs]
    # Only their kinds are kept, so that a pipeline which is dropped takes its data with it.
    kinds = elements.specs_of(inputs)
    passes: dict[int, Iterator[Any]] = {}
    started = 0

    def answer(tensors: list[Any]) -> list[Any]:
        nonlocal started
        number = int(tensors[0])
        if number == _ASKS_LENGTH:
            return [constant(length(*elements.from_tensors(kinds, tensors[1:])), "int64")]
        if number == _STARTS_PASS:
            started += 1
            passes[started] = generate(*elements.from_tensors(kinds, tensors[1:]))
            return [constant(started, "int64")]
        for element in passes.get(number, ()):
            return elements.to_tensors(element)
        passes.pop(number, None)
        return []

    tensors = [part for each in inputs for part in composite.components(each)]
    token = callbacks.Callback(answer).lasting_token()
    return Dataset(
        kind, op("PythonDataset", kind, tensors, token=token, **elements.attrs(specs)), specs
    )


def of_list(items: list[Any], specs: Any) -> Dataset:
    """A dataset of elements that are at hand, within a generator."""
    columns = list(zip(*map(elements.to_tensors, items)))
    if (
        items
        and elements.is_dense(specs)
        and all(each.shape == column[0].shape for column in columns for each in column)
    ):
        stacked = [op("Pack", None, list(column)) for column in columns]
        return Dataset("VariantDataset", Dataset.from_tensor_slices(tuple(stacked))._variant, specs)
    return generated("VariantDataset", specs, [], lambda: iter(items), lambda: len(items))


def call(function: Any, element: Any, captures: Any) -> Any:
    """Calls a traced function within a generator, which was given its captures as inputs."""
    results = function._function.call([*elements.to_tensors(element), *captures])
    return composite.rebuild(function.structured_outputs, results)


def chunks(items: Any, size: int, drops_remainder: bool) -> Iterator[list[Any]]:
    if size <= 0:
        raise callbacks.invalid("Batch size must be greater than zero.")
    chunk = []
    for item in items:
        chunk.append(item)
        if len(chunk) == size:
            yield chunk
            chunk = []
    if chunk and not drops_remainder:
        yield chunk
