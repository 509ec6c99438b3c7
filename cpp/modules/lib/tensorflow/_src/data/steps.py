"""Steps that regroup the elements of datasets: windows, interleaving and their kin."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from _tensorflow import convert, error_class, note

from tensorflow._src import callbacks, nest
from tensorflow._src.data import elements
from tensorflow._src.data.datasets import Dataset, DatasetSpec
from tensorflow._src.data.generated import call, generated, of_list
from tensorflow._src.tensor_spec import TensorSpec

_AUTOMATIC_CYCLE = 4


def window(
    dataset: Dataset,
    size: Any,
    shift: Any = None,
    stride: Any = 1,
    drop_remainder: Any = False,
    name: Any = None,
) -> Dataset:
    specs = nest.flatten(dataset.element_spec)

    def windows(held: list[Any]) -> list[Dataset]:
        return list(map(of_list, map(list, zip(*held)), specs))

    def generate(source: Dataset, *numbers: Any) -> Iterator[Any]:
        size, shift, stride, drops = map(int, numbers)
        span, skips = (size - 1) * stride + 1, 0
        held: list[Any] = []
        for element in source:
            if skips:
                skips -= 1
                continue
            held.append(nest.flatten(element))
            if len(held) == span:
                yield windows(held[::stride])
                held, skips = held[shift:], max(shift - span, 0)
        while held and not drops:
            yield windows(held[::stride])
            held = held[shift:]

    def length(source: Dataset, *numbers: Any) -> int:
        size, shift, stride, drops = map(int, numbers)
        if min(size, shift, stride) <= 0:
            raise callbacks.invalid("Window size, shift and stride must be greater than zero.")
        count = int(source.cardinality())
        starts = count - (size - 1) * stride * drops
        return count if count < 0 else max(-(-starts // shift), 0)

    numbers = [convert(each, "int64") for each in (size, size if shift is None else shift, stride)]
    nested = nest.map_structure(DatasetSpec, dataset.element_spec)
    return generated("WindowDataset", nested, [dataset, *numbers, drop_remainder], generate, length)


def _dataset_from(function: Any) -> Dataset:
    result = function.structured_outputs
    if not isinstance(result, Dataset):
        raise TypeError(f"The function must return a `Dataset`. Got {result}.")
    return result


def interleave(
    dataset: Dataset,
    map_func: Callable[..., Any],
    cycle_length: Any = None,
    block_length: Any = None,
    num_parallel_calls: Any = None,
    deterministic: Any = None,
    name: Any = None,
) -> Dataset:
    function = elements.trace_on_element("interleave", map_func, dataset.element_spec)

    def generate(source: Dataset, cycle: Any, block: Any, *captures: Any) -> Iterator[Any]:
        if cycle < 0:
            note(
                f"`interleave` takes turns among {_AUTOMATIC_CYCLE} datasets here. Without a "
                "cycle_length, TensorFlow goes by the number of cores."
            )
        sources, has_more = iter(source), True
        slots: list[Any] = [None] * (_AUTOMATIC_CYCLE if cycle < 0 else int(cycle))
        while has_more or any(slots):
            for index, slot in enumerate(slots):
                if slot is None and has_more:
                    element = next(sources, None)
                    has_more = element is not None
                    slot = slots[index] = (
                        iter(call(function, element, captures)) if has_more else None
                    )
                for _ in range(int(block) if slot else 0):
                    if (element := next(slot, None)) is None:
                        slots[index] = None
                        break
                    yield element

    def length(source: Dataset, cycle: Any, block: Any, *_: Any) -> int:
        if cycle == 0 or cycle < -1 or block <= 0:
            raise callbacks.invalid("cycle_length and block_length must be > 0")
        return -2

    cycle = convert(-1 if cycle_length is None else cycle_length, "int64", "cycle_length")
    block = convert(1 if block_length is None else block_length, "int64", "block_length")
    kind = "InterleaveDataset" if num_parallel_calls is None else "ParallelInterleaveDataset"
    inputs = [dataset, cycle, block, *function.captured_inputs]
    return generated(kind, _dataset_from(function).element_spec, inputs, generate, length)


def group_by_window(
    dataset: Dataset,
    key_func: Callable[..., Any],
    reduce_func: Callable[[Any, Dataset], Dataset],
    window_size: Any = None,
    window_size_func: Any = None,
    name: Any = None,
) -> Dataset:
    if (window_size is None) == (window_size_func is None):
        raise ValueError("Either `window_size` or `window_size_func` must be specified.")

    def key_func_wrapper(*element: Any) -> Any:
        return convert(key_func(*element), "int64")

    def window_size_func_wrapper(key: Any) -> Any:
        return convert(window_size if window_size_func is None else window_size_func(key), "int64")

    specs, key_spec = dataset.element_spec, TensorSpec([], "int64")
    functions = [
        elements.trace_on_element("group_by_window", *each)
        for each in (
            (key_func_wrapper, specs),
            (window_size_func_wrapper, key_spec),
            (reduce_func, (key_spec, DatasetSpec(specs))),
        )
    ]

    def generate(source: Dataset, *captures: Any) -> Iterator[Any]:
        def run(index: int, argument: Any) -> Any:
            first = sum(len(each.captured_inputs) for each in functions[:index])
            own = captures[first:][: len(functions[index].captured_inputs)]
            return call(functions[index], argument, own)

        def reduced(key: int) -> Any:
            return run(2, (convert(key, "int64"), of_list(groups.pop(key), specs)))

        groups: dict[int, list[Any]] = {}
        for element in source:
            key = run(0, element)
            groups.setdefault(int(key), []).append(element)
            if len(groups[int(key)]) == int(run(1, key)):
                yield from reduced(int(key))
        for key in sorted(groups):
            yield from reduced(key)

    inputs = [dataset, *[each for function in functions for each in function.captured_inputs]]
    return generated(
        "GroupByWindowDataset", _dataset_from(functions[2]).element_spec, inputs, generate
    )


def choose_from_datasets(
    datasets: list[Dataset], choice_dataset: Dataset, stop_on_empty_dataset: bool = True
) -> Dataset:
    def generate(choices: Dataset, *sources: Dataset) -> Iterator[Any]:
        iterators, ended = [iter(source) for source in sources], set()
        for choice in map(int, choices):
            if (element := next(iterators[choice], None)) is not None:
                yield element
            else:
                ended.add(choice)
            if len(ended) >= (1 if stop_on_empty_dataset else len(sources)):
                return

    specs = datasets[0].element_spec
    if any(each.element_spec != specs for each in datasets):
        raise NotImplementedError("graphloop chooses only among datasets of one `element_spec`")
    return generated("DirectedInterleaveDataset", specs, [choice_dataset, *datasets], generate)


def unique(dataset: Dataset, name: Any = None) -> Dataset:
    def generate(source: Dataset) -> Iterator[Any]:
        seen = set()
        for element in source:
            if (key := repr(element.__array__().tolist())) not in seen:
                seen.add(key)
                yield element

    return generated("UniqueDataset", dataset.element_spec, [dataset], generate)


def ignore_errors(dataset: Dataset, log_warning: bool = False, name: Any = None) -> Dataset:
    def generate(source: Dataset) -> Iterator[Any]:
        iterator = iter(source)
        while True:
            try:
                yield iterator.get_next()
            except error_class("OutOfRangeError"):
                return
            except error_class("UnimplementedError"):
                raise
            except error_class("OpError"):
                continue

    return generated("IgnoreErrorsDataset", dataset.element_spec, [dataset], generate)


class Options:
    """Every option is about speed or order, and steps run here one at a time and in order."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        is_group = name in (
            "autotune",
            "threading",
            "experimental_distribute",
            "experimental_optimization",
        )
        return vars(self).setdefault(name, Options()) if is_group else None


class AutoShardPolicy:
    OFF, AUTO, FILE, DATA, HINT = range(-1, 4)


def with_options(dataset: Dataset, options: Options, name: Any = None) -> Dataset:
    result = Dataset("OptionsDataset", dataset._variant, dataset.element_spec)
    vars(result)["_options"] = options
    return result


def options(dataset: Dataset) -> Options:
    if "_options" not in vars(dataset):
        raise NotImplementedError(
            "graphloop knows the options only of what `with_options` returned"
        )
    return dataset._options
