"""`tf.data.Dataset`: where elements come from, and the steps that transform them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
import _tensorflow
import _tracing
from _tensorflow import Tensor, TensorShape, constant_value, convert, op

from tensorflow._src import composite, errors, nest, random_ops
from tensorflow._src.data import elements, folds, iterators
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec, common_shape, dims_of

AUTOTUNE = -1
INFINITE_CARDINALITY = -1
UNKNOWN_CARDINALITY = -2


def _int64(value: Any, name: str) -> Tensor:
    return convert(value, "int64", name)


def _step(kind: str, specs: Any, *inputs: Any, **attrs: Any) -> Dataset:
    return Dataset(kind, op(kind, None, *inputs, **attrs, **elements.attrs(specs)), specs)


def _source(kind: str, element: Any, specs: Any) -> Dataset:
    shapes = elements.attrs(specs)["output_shapes"]
    return Dataset(kind, op(kind, None, elements.to_tensors(element), output_shapes=shapes), specs)


def _later(module: str, name: str) -> Any:
    """A method whose module is loaded only when it is called."""

    def method(*args: Any, **kwargs: Any) -> Any:
        return getattr(__import__(f"tensorflow._src.data.{module}", fromlist=[name]), name)(
            *args, **kwargs
        )

    method.__name__ = name
    return method


class Dataset(composite.Composite, iterators.LegacyStructure):
    """Steps run one at a time, so the arguments that ask for parallelism change nothing."""

    _concatenations = 0  # The longest chain of them that ends here.

    def __init__(self, kind: str, variant: Tensor, element_spec: Any) -> None:
        self._kind = kind
        self._variant = variant
        self.element_spec = element_spec

    from_generator = staticmethod(_later("sources", "from_generator"))
    list_files = staticmethod(_later("sources", "list_files"))
    counter = staticmethod(_later("sources", "counter"))
    choose_from_datasets = staticmethod(_later("steps", "choose_from_datasets"))
    padded_batch = _later("batching", "padded_batch")
    ragged_batch = _later("batching", "ragged_batch")
    rebatch = _later("batching", "rebatch")
    bucket_by_sequence_length = _later("batching", "bucket_by_sequence_length")
    window = _later("steps", "window")
    interleave = _later("steps", "interleave")
    group_by_window = _later("steps", "group_by_window")
    unique = _later("steps", "unique")
    ignore_errors = _later("steps", "ignore_errors")
    with_options = _later("steps", "with_options")
    options = _later("steps", "options")

    @staticmethod
    def from_tensors(tensors: Any, name: Any = None) -> Dataset:
        element = elements.normalize(tensors)
        return _source("TensorDataset", element, elements.specs_of(element))

    @staticmethod
    def from_tensor_slices(tensors: Any, name: Any = None) -> Dataset:
        element = elements.normalize(tensors)
        if not elements.is_dense(elements.specs_of(element)):
            return _later("batching", "slices")(element)
        rows = TensorShape([None])
        for tensor in nest.flatten(element):
            if tensor.shape.rank == 0:
                raise ValueError("Unbatching a tensor is only supported for rank >= 1")
            rows = rows.merge_with(tensor.shape[:1])
        specs = elements.reshaped(elements.specs_of(element), lambda shape: shape[1:])
        return _source("TensorSliceDataset", element, specs)

    @staticmethod
    def range(*args: Any, output_type: Any = "int64", name: Any = None) -> Dataset:
        if not 1 <= len(args) <= 3:
            raise ValueError(f"Invalid `args`. It should hold 1 to 3 values, but has {len(args)}.")
        bounds = [0, *args, 1] if len(args) == 1 else [*args, 1][:3]
        inputs = map(_int64, bounds, ("start", "stop", "step"))
        return _step("RangeDataset", TensorSpec([], output_type), *inputs)

    @staticmethod
    def zip(*args: Any, datasets: Any = None, name: Any = None) -> Dataset:
        if datasets is None:
            datasets = args[0] if len(args) == 1 else args
        parts = nest.flatten(datasets)
        if isinstance(datasets, list) or not all(isinstance(part, Dataset) for part in parts):
            raise TypeError(f"Dataset.zip takes a tuple or dict of datasets, got {datasets}")
        specs = nest.map_structure(lambda part: part.element_spec, datasets)
        return _step("ZipDataset", specs, [part._variant for part in parts])

    def _then(self, kind: str, *inputs: Any, **attrs: Any) -> Dataset:
        return _step(kind, self.element_spec, self._variant, *inputs, **attrs)

    def batch(
        self,
        batch_size: Any,
        drop_remainder: Any = False,
        num_parallel_calls: Any = None,
        deterministic: Any = None,
        name: Any = None,
    ) -> Dataset:
        if not elements.is_dense(self.element_spec):
            return _later("batching", "batch")(self, batch_size, drop_remainder)
        size = _int64(batch_size, "batch_size")
        drops = convert(drop_remainder, "bool", "drop_remainder")
        rows = TensorShape([constant_value(size) if constant_value(drops) else None])
        specs = elements.reshaped(self.element_spec, rows.concatenate)
        return _step("BatchDatasetV2", specs, self._variant, size, drops)

    def unbatch(self, name: Any = None) -> Dataset:
        if not elements.is_dense(self.element_spec):
            return _later("batching", "unbatch")(self)
        specs = elements.reshaped(self.element_spec, lambda shape: shape[1:])
        return _step("UnbatchDataset", specs, self._variant)

    def shuffle(
        self,
        buffer_size: Any,
        seed: Any = None,
        reshuffle_each_iteration: bool | None = None,
        name: Any = None,
    ) -> Dataset:
        size = _int64(buffer_size, "buffer_size")
        seeds = map(_int64, [each or 0 for each in random_ops.get_seed(seed)], ("seed", "seed2"))
        return self._then(
            "ShuffleDataset", size, *seeds, reshuffle_each_iteration=reshuffle_each_iteration
        )

    def repeat(self, count: Any = None, name: Any = None) -> Dataset:
        return self._then("RepeatDataset", _int64(-1 if count is None else count, "count"))

    def take(self, count: Any, name: Any = None) -> Dataset:
        return self._then("TakeDataset", _int64(count, "count"))

    def skip(self, count: Any, name: Any = None) -> Dataset:
        return self._then("SkipDataset", _int64(count, "count"))

    def shard(self, num_shards: Any, index: Any, name: Any = None) -> Dataset:
        return self._then("ShardDataset", _int64(num_shards, "num_shards"), _int64(index, "index"))

    def prefetch(self, buffer_size: Any, name: Any = None) -> Dataset:
        size = AUTOTUNE if buffer_size is None else buffer_size
        return self._then("PrefetchDataset", _int64(size, "buffer_size"))

    def cache(self, filename: str = "", name: Any = None) -> Dataset:
        if filename:
            raise NotImplementedError("graphloop does not support `filename` in Dataset.cache")
        return self._then("CacheDataset", convert(filename, None, "filename"))

    def concatenate(self, dataset: Dataset, name: Any = None) -> Dataset:
        def common(mine: TensorSpec, theirs: TensorSpec) -> TensorSpec:
            if mine == theirs:
                return mine
            if mine.dtype is not theirs.dtype:
                raise TypeError(f"Incompatible dataset elements: {mine} vs. {theirs}")
            return mine._with_shape(common_shape(dims_of(mine.shape), dims_of(theirs.shape)))

        specs = nest.map_structure(common, self.element_spec, dataset.element_spec)
        joined = _step("ConcatenateDataset", specs, self._variant, dataset._variant)
        if _tensorflow.executing_eagerly():
            joined._concatenations = 1 + max(self._concatenations, dataset._concatenations)
            _tracing.note_concatenation(joined._concatenations)
        return joined

    def enumerate(self, start: Any = 0, name: Any = None) -> Dataset:
        return Dataset.zip((Dataset.range(start, 2**63 - 1), self))

    def _calling(self, kind: str, attr: str, function: Any, specs: Any) -> Dataset:
        inputs = self._variant, function.captured_inputs
        variant = function.as_attribute(kind, attr, *inputs, **elements.attrs(specs))
        return Dataset(kind, variant, specs)

    def map(
        self,
        map_func: Callable[..., Any],
        num_parallel_calls: Any = None,
        deterministic: Any = None,
        name: Any = None,
    ) -> Dataset:
        function = elements.trace_on_element("map", map_func, self.element_spec)
        specs = elements.specs_of(function.structured_outputs)
        mapped = self._calling("MapDataset", "f", function, specs)
        mapped._kind = "MapDataset" if num_parallel_calls is None else "ParallelMapDataset"
        return mapped

    def flat_map(self, map_func: Callable[..., Any], name: Any = None) -> Dataset:
        function = elements.trace_on_element("flat_map", map_func, self.element_spec)
        result = function.structured_outputs
        if not isinstance(result, Dataset):
            raise TypeError(f"The `map_func` argument must return a `Dataset`. Got {result}.")
        return self._calling("FlatMapDataset", "f", function, result.element_spec)

    def _selecting(self, kind: str, step: str, predicate: Callable[..., Any]) -> Dataset:
        function = elements.trace_on_element(step, predicate, self.element_spec)
        result = function.structured_outputs
        if not isinstance(result, Tensor) or not TensorSpec([], "bool").is_compatible_with(result):
            raise ValueError(f"`predicate` must return a scalar `tf.bool` tensor, got {result}.")
        return self._calling(kind, "predicate", function, self.element_spec)

    def filter(self, predicate: Callable[..., Any], name: Any = None) -> Dataset:
        return self._selecting("FilterDataset", "filter", predicate)

    def take_while(self, predicate: Callable[..., Any], name: Any = None) -> Dataset:
        return self._selecting("TakeWhileDataset", "take_while", predicate)

    def scan(self, initial_state: Any, scan_func: Callable[..., Any], name: Any = None) -> Dataset:
        return Dataset("ScanDataset", *folds.scan(self, initial_state, scan_func))

    def reduce(self, initial_state: Any, reduce_func: Callable[..., Any], name: Any = None) -> Any:
        return folds.reduce(self, initial_state, reduce_func)

    def apply(self, transformation_func: Callable[[Dataset], Dataset]) -> Dataset:
        return transformation_func(self)

    def cardinality(self) -> Tensor:
        return op("DatasetCardinality", None, self._variant)

    def make_one_shot_iterator(self) -> Any:
        return iterators.make_one_shot_iterator(self)

    def make_initializable_iterator(self, shared_name: str | None = None) -> Any:
        return iterators.make_initializable_iterator(self, shared_name)

    def as_numpy_iterator(self) -> Any:
        return iterators.NumpyIterator(iter(self))

    def get_single_element(self, name: Any = None) -> Any:
        iterator = iter(self)
        if not _tensorflow.executing_eagerly():
            return next(iterator)
        found = [element for _, element in zip(range(2), iterator)]
        if len(found) != 1:
            problem = "had more than one element" if found else "was empty"
            raise errors.InvalidArgumentError(None, None, f"Dataset {problem}.")
        return found[0]

    def __iter__(self) -> Any:
        if (
            not _tensorflow.executing_eagerly()
            and not _tensorflow.default_graph().building_function
        ):
            raise RuntimeError(
                "`tf.data.Dataset` only supports Python-style iteration in eager mode or within "
                "tf.function."
            )
        return iterators.OwnedIterator.over(self)

    def __len__(self) -> int:
        if not _tensorflow.executing_eagerly():
            raise TypeError("`tf.data.Dataset` only supports `len` in eager mode.")
        length = int(self.cardinality())
        if length == INFINITE_CARDINALITY:
            raise TypeError("The dataset is infinite.")
        if length == UNKNOWN_CARDINALITY:
            raise TypeError("The dataset length is unknown.")
        return length

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        raise _run.unsupported(
            AttributeError(f"graphloop's tf.data.Dataset has no attribute '{name}'")
        )

    def __repr__(self) -> str:
        if type(self) is not Dataset:
            return f"<{type(self).__name__}V2 element_spec={self.element_spec}>"
        kind = self._kind.removesuffix("V2")
        return f"<{'_' * (kind != 'CacheDataset')}{kind} element_spec={self.element_spec}>"

    def _component(self) -> Tensor:
        return self._variant

    def _with_component(self, tensor: Tensor) -> Dataset:
        return Dataset("VariantDataset", tensor, self.element_spec)

    @property
    def _type_spec(self) -> DatasetSpec:
        return DatasetSpec(self.element_spec)


class DatasetSpec(TypeSpec):
    value_type = Dataset

    def __init__(self, element_spec: Any) -> None:
        self.element_spec = element_spec

    def _parts(self) -> list[TensorSpec]:
        return [TensorSpec([], "variant")]

    def _rebuild(self, tensors: Any) -> Dataset:
        return Dataset("VariantDataset", next(tensors), self.element_spec)

    def _kind(self) -> Any:
        return repr(self.element_spec)

    def __repr__(self) -> str:
        return f"DatasetSpec({self.element_spec}, TensorShape([]))"


def cardinality(dataset: Dataset) -> Tensor:
    return dataset.cardinality()
