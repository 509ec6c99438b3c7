"""Iterators over datasets: a session steps the 1.x kind, and Python the 2.x kind."""

from __future__ import annotations

from typing import Any

import _run
import _tensorflow
import _tracing
from _tensorflow import Tensor, op, scope

from tensorflow._src import composite, core, errors, nest
from tensorflow._src.data import elements
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec

_LONG = 50


class LegacyStructure:
    """The 1.x view of an `element_spec`."""

    element_spec: Any

    @property
    def output_types(self) -> Any:
        return get_output_types(self)

    @property
    def output_shapes(self) -> Any:
        return get_output_shapes(self)


def get_output_types(dataset_or_iterator: Any) -> Any:
    return nest.map_structure(lambda spec: spec.dtype, dataset_or_iterator.element_spec)


def get_output_shapes(dataset_or_iterator: Any) -> Any:
    return nest.map_structure(lambda spec: spec.shape, dataset_or_iterator.element_spec)


class _IteratorBase(LegacyStructure):
    def __init__(self, handle: Tensor, element_spec: Any) -> None:
        self._handle = handle
        self.element_spec = element_spec

    def get_next(self, name: Any = None) -> Any:
        tensors = op("IteratorGetNext", name, self._handle, **elements.attrs(self.element_spec))
        return elements.from_tensors(self.element_spec, tensors)

    def get_next_as_optional(self) -> Optional:
        attrs = elements.attrs(self.element_spec)
        return Optional(op("IteratorGetNextAsOptional", None, self._handle, **attrs), self)


class Optional:
    def __init__(self, variant: Tensor, source: _IteratorBase) -> None:
        self._variant = variant
        self.element_spec = source.element_spec

    def has_value(self, name: Any = None) -> Tensor:
        return op("OptionalHasValue", name, self._variant)

    def get_value(self, name: Any = None) -> Any:
        tensors = op("OptionalGetValue", name, self._variant, **elements.attrs(self.element_spec))
        return elements.from_tensors(self.element_spec, tensors)


class Iterator(_IteratorBase):
    def __init__(self, handle: Tensor, element_spec: Any, initializer: Any = None) -> None:
        super().__init__(handle, element_spec)
        self._initializer = initializer
        op("IteratorToStringHandle", None, handle)

    @staticmethod
    def from_structure(
        output_types: Any, output_shapes: Any = None, shared_name: str | None = None
    ) -> Iterator:
        dtypes = nest.flatten(output_types)
        shapes = [None] * len(dtypes)
        if output_shapes is not None:
            shapes = nest.flatten_up_to(output_types, output_shapes)
        specs = nest.pack_sequence_as(output_types, list(map(TensorSpec, shapes, dtypes)))
        return Iterator(_new_handle(specs, shared_name), specs)

    @property
    def initializer(self) -> Any:
        if self._initializer is None:
            raise ValueError(
                "The iterator does not have an initializer. To get one, use "
                "`make_initializable_iterator` or `Iterator.make_initializer`."
            )
        return self._initializer

    def make_initializer(self, dataset: Any, name: Any = None) -> Any:
        nest.assert_same_structure(self.element_spec, dataset.element_spec)
        for mine, theirs in zip(
            nest.flatten(self.element_spec), nest.flatten(dataset.element_spec)
        ):
            if not mine.is_compatible_with(theirs):
                raise TypeError(f"Expected elements like {mine}, but the dataset has {theirs}.")
        with scope(name, "make_initializer") as own_name:
            return op("MakeIterator", own_name, dataset._variant, self._handle)


class OwnedIterator(_IteratorBase, composite.Composite):
    # Once stand-in data is loaded, a long loop that runs a model takes only this many turns.
    most_turns: int | None = None
    _loop: Any = None
    _turns = 0

    @staticmethod
    def over(dataset: Any) -> OwnedIterator:
        handle = op("AnonymousIteratorV3", None, **elements.attrs(dataset.element_spec))
        op("MakeIterator", None, dataset._variant, handle)
        iterator = OwnedIterator(handle, dataset.element_spec)
        if iterator.most_turns and _tensorflow.executing_eagerly():
            if not 0 <= int(dataset.cardinality()) <= _LONG:
                iterator._loop = _run.caller(), core.model_calls[0]
        return iterator

    def _is_cut_short(self) -> bool:
        """A loop takes its elements on the line that made its iterator. Any other goes on."""
        self._turns += 1
        place, calls = self._loop
        is_busy = core.model_calls[0] - calls >= self._turns - 1
        return self._turns > (self.most_turns or 0) and is_busy and _run.caller() == place

    def __iter__(self) -> OwnedIterator:
        return self

    def __next__(self) -> Any:
        if self._loop is not None and self._is_cut_short():
            raise StopIteration
        try:
            return self.get_next()
        except errors.OutOfRangeError:
            raise StopIteration from None

    next = __next__

    def _component(self) -> Tensor:
        return self._handle

    def _with_component(self, tensor: Tensor) -> OwnedIterator:
        return OwnedIterator(tensor, self.element_spec)

    @property
    def _type_spec(self) -> IteratorSpec:
        return IteratorSpec(self.element_spec)


class IteratorSpec(TypeSpec):
    value_type = OwnedIterator

    def __init__(self, element_spec: Any) -> None:
        self.element_spec = element_spec

    def _parts(self) -> list[TensorSpec]:
        return [TensorSpec([], "resource")]

    def _rebuild(self, tensors: Any) -> OwnedIterator:
        return OwnedIterator(next(tensors), self.element_spec)

    def _kind(self) -> Any:
        return repr(self.element_spec)

    def __repr__(self) -> str:
        return f"IteratorSpec({self.element_spec},)"


class NumpyIterator:
    def __init__(self, iterator: OwnedIterator) -> None:
        self._iterator = iterator

    def __iter__(self) -> NumpyIterator:
        return self

    def __next__(self) -> Any:
        return nest.map_structure(_as_numpy, self._iterator.next())

    next = __next__


def _as_numpy(leaf: Any) -> Any:
    return leaf if isinstance(leaf, nest.Compound) else leaf.numpy()


def _new_handle(specs: Any, shared_name: str | None) -> Tensor:
    return op(
        "IteratorV2", None, container="", shared_name=shared_name or "", **elements.attrs(specs)
    )


def make_initializable_iterator(dataset: Any, shared_name: str | None = None) -> Iterator:
    if _tensorflow.executing_eagerly():
        raise RuntimeError(
            "`make_initializable_iterator()` is not supported in eager mode. Use Python-style "
            "iteration instead."
        )
    handle = _new_handle(dataset.element_spec, shared_name)
    initializer = op("MakeIterator", None, dataset._variant, handle)
    return Iterator(handle, dataset.element_spec, initializer)


def make_one_shot_iterator(dataset: Any) -> Any:
    """The iterator carries its own copy of the pipeline, and so needs no initializer."""
    if _tensorflow.executing_eagerly():
        return OwnedIterator.over(dataset)
    try:
        factory = elements.trace("factory", lambda: _tracing.lift(dataset._variant, [], [])[0])
        is_closed = not any(
            node.type in ("VariableV2", "VarHandleOp") for node in factory.graph.get_operations()
        )
    except LookupError:
        is_closed = False
    if not is_closed:
        raise ValueError(
            "A one-shot iterator cannot capture a placeholder or a variable. Use "
            "`make_initializable_iterator()` instead."
        )
    attrs = elements.attrs(dataset.element_spec)
    handle = factory.as_attribute("OneShotIterator", "dataset_factory", **attrs)
    return Iterator(handle, dataset.element_spec)
