"""`for` over a dataset, which becomes a scan and a reduction, or over an iterator: a While."""

from __future__ import annotations

from typing import Any

from _tensorflow import constant

from tensorflow._src import composite, conds, nest
from tensorflow._src.autograph import loops, unset_variables
from tensorflow._src.data.datasets import Dataset
from tensorflow._src.data.iterators import OwnedIterator


def for_elements(region: Any, iterable: Any) -> None:
    if not isinstance(iterable, (Dataset, OwnedIterator)):
        raise TypeError("'TensorArray' object is not iterable")
    loop = loops.GraphLoop(region)
    unset_variables.refuse(loop)
    if isinstance(iterable, Dataset):
        _for_dataset(loop, iterable)
    else:
        _for_iterator(loop, iterable)


def _for_iterator(loop: loops.GraphLoop, iterator: OwnedIterator) -> None:
    region = loop.region

    def body(_: Any) -> Any:
        optional = iterator.get_next_as_optional()
        has_value = optional.has_value()
        before = list(region.get_state())

        def turn() -> Any:
            region.body(optional.get_value())
            return has_value, loop.checked_state(before)

        has_value, after = conds.cond(has_value, turn, lambda: (has_value, before), True)
        region.set_state(after)
        return [has_value]

    loop.stage(lambda has_more: loops.guarded(region, has_more), body, True)


def _for_dataset(loop: loops.GraphLoop, dataset: Dataset) -> None:
    """The scan's state is the flattened variables, or a dummy if there are none."""
    region = loop.region

    def flat(variables: Any) -> tuple[Any, ...]:
        return tuple(
            part for leaf in nest.flatten(variables) for part in composite.components(leaf)
        )

    def step(state: tuple[Any, ...], element: Any) -> Any:
        before = composite.rebuild(loop.initial, state)
        region.set_state(before)

        def turn() -> Any:
            region.body(element)
            return flat(loop.checked_state(before, keeps_shapes=False)) or state

        goes_on = region.test() if region.has_test else True
        after = conds.cond(goes_on, turn, lambda: state, True) if region.has_test else turn()
        return after, (after, goes_on)

    initial = flat(loop.initial) or (constant(0),)
    turns = dataset.scan(initial, step)
    if region.has_test:
        turns = turns.take_while(lambda _, goes_on: goes_on)
    final = turns.reduce(initial, lambda _, turn: turn[0])
    region.set_state(composite.rebuild(loop.initial, final))
