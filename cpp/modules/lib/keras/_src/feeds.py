"""The batches that `fit` and its like take from arrays, a dataset, a generator or a `PyDataset`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import _run
import numpy as np
from _tensorflow import op
from tensorflow._src import nest, random_ops

from keras._src import state
from keras._src.state import tf, v1

# What is learned from stand-in data means nothing, so it is not worth the wait.
STAND_IN_BATCHES = 10


class PyDataset:
    def __init__(
        self, workers: int = 1, use_multiprocessing: bool = False, max_queue_size: int = 10
    ) -> None:
        """Batches are made one at a time, so the arguments that ask for more change nothing."""

    def __getitem__(self, index: int) -> Any:
        raise _run.mistake(NotImplementedError("A PyDataset must have `__getitem__`."))

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))  # type: ignore[arg-type]

    def on_epoch_begin(self) -> None:
        """A subclass may shuffle its data here."""

    on_epoch_end = on_epoch_begin


def unpack_x_y_sample_weight(data: Any) -> tuple[Any, Any, Any]:
    if not isinstance(data, (list, tuple)):
        return data, None, None
    if not 1 <= len(data) <= 3:
        raise ValueError("Data should be `x`, `(x,)`, `(x, y)`, or `(x, y, sample_weight)`.")
    x, y, weight = (*data, None, None)[:3]
    return x, y, weight


def pack_x_y_sample_weight(x: Any, y: Any = None, sample_weight: Any = None) -> Any:
    if y is None:
        return (x,) if isinstance(x, (list, tuple)) else x
    return (x, y) if sample_weight is None else (x, y, sample_weight)


def _map(function: Any, data: Any) -> Any:
    return nest.map_structure(lambda leaf: None if leaf is None else function(leaf), data)


def as_arrays(data: Any) -> Any:
    """With tuples for lists. To Keras 2, a list of numbers is one array."""
    if isinstance(data, (list, tuple)) and data and _is_plain(data[0], isinstance(data, list)):
        state.only_in_keras2(ValueError(f"Unrecognized data type: {type(data)}"))
        return np.array(data)
    if isinstance(data, dict):
        return {key: as_arrays(each) for key, each in data.items()}
    if isinstance(data, (list, tuple)):
        return tuple(map(as_arrays, data))
    if data is not None and not hasattr(data, "__array__"):
        raise ValueError(f"Unrecognized data type: {data} (of type {type(data)})")
    return data if data is None or tf.is_symbolic_tensor(data) else np.asarray(data)


def _is_plain(first: Any, may_nest: bool) -> bool:
    while may_nest and isinstance(first, list) and first:
        first = first[0]
    return isinstance(first, (int, float, str, np.number))


def split(data: Any, share: float) -> tuple[Any, Any]:
    """The first rows to train on, and the last `share` of them to validate on."""
    if not isinstance(data[0], (list, tuple, dict)) and not hasattr(data[0], "__array__"):
        raise ValueError("Argument `validation_split` is only supported for tensors or arrays.")
    data = tuple(map(as_arrays, data))
    rows = len(nest.flatten(data)[0])
    cut = int(rows * (1.0 - share))
    if cut in (0, rows):
        raise ValueError(f"{rows} samples are too few for `validation_split={share}`.")
    return _map(lambda array: array[:cut], data), _map(lambda array: array[cut:], data)


def class_weights(y: Any, weights: dict[int, float]) -> Any:
    labels = np.asarray(y)
    if labels.ndim > 1:
        labels = labels.argmax(-1) if labels.shape[-1] > 1 else labels[..., 0]
    labels = np.round(labels).astype("int32")
    table = [weights.get(label, 1.0) for label in range(int(labels.max()) + 1)]
    return np.array(table, state.settings.floatx)[labels]


class Feed:
    """`spec` is what a trace may assume of every batch, and `size` their number, if it is known."""

    spec: Any = None
    size: int | None = None
    steps: int | None = None
    most: int | None = None
    class_weight: Any = None
    _unfinished: Iterator[Any] | None = None

    def _batches(self) -> Iterator[Any]:
        raise NotImplementedError

    def _between_epochs(self, hook: str) -> None:
        """Tells the source that an epoch begins or ends."""

    def restart(self) -> None:
        self._unfinished = None

    def epoch(self) -> Iterator[Any]:
        """With a number of `steps`, an epoch goes on from where the one before it stopped."""
        self._between_epochs("on_epoch_begin")
        if self._unfinished is None or self.steps is None:
            self._unfinished, self._taken = self._batches(), 0
        limits = [limit for limit in (self.steps, self.most) if limit is not None]
        before = self._taken
        for batch in itertools.islice(self._unfinished, min(limits, default=None)):
            self._taken += 1
            yield self._weighted(batch)
        if self._taken == self.size or self._taken - before < min(limits, default=0):
            self._unfinished = None
        self._between_epochs("on_epoch_end")

    def _weighted(self, batch: Any) -> Any:
        if self.class_weight is None:
            return batch
        x, y, _ = unpack_x_y_sample_weight(batch)
        return x, y, class_weights(y, self.class_weight)

    def traced_spec(self) -> Any:
        if self.class_weight is None:
            return self.spec
        x, y, _ = unpack_x_y_sample_weight(self.spec)
        return x, y, tf.TensorSpec(y.shape[: max(1, len(y.shape) - 1)], state.settings.floatx)


class _Arrays(Feed):
    def __init__(self, data: Any, batch_size: int, shuffle: Any) -> None:
        sizes = {len(array) for array in nest.flatten(data) if array is not None}
        if len(sizes) != 1:
            raise ValueError(f"Data cardinality is ambiguous. The arrays have {sizes} samples.")
        if shuffle == "batch":
            raise NotImplementedError("graphloop does not support shuffle='batch'")
        self._data, self._rows, self._batch_size = data, sizes.pop(), int(batch_size)
        self._shuffles, self._order = shuffle, None
        self.size = -(-self._rows // self._batch_size)
        rows = None if self._rows % self._batch_size else self._batch_size
        self.spec = _map(lambda a: tf.TensorSpec((rows, *a.shape[1:]), _dtype_for(a)), data)

    def _batches(self) -> Iterator[Any]:
        order = self._shuffled() if self._shuffles and self._rows > 1 else None
        arrays = [(a, a is not None and _dtype_for(a)) for a in nest.flatten(self._data)]
        for start in range(0, self._rows, self._batch_size):
            rows = slice(start, start + self._batch_size)
            picked = rows if order is None else order[rows]
            parts = [a if a is None else _cast(a[picked], dtype) for a, dtype in arrays]
            yield nest.pack_sequence_as(self._data, parts)

    def _shuffled(self) -> Any:
        if state.in_graph():
            order = np.arange(self._rows)
            np.random.shuffle(order)
            return order
        seed = random_ops.eager_seed()
        if seed is None:
            return tf.random.shuffle(np.arange(self._rows)).numpy()
        if self._order is None or state.is_keras2():
            self._epochs = 0 if self._order is None else self._epochs + 1
            self._order = _seeded_order(self._rows, seed, self._epochs)
        return self._order


def _seeded_order(rows: int, seed: int, earlier: int) -> Any:
    """What the first random op of a trace gives. Keras 3 starts that op afresh in each epoch."""
    first, second = (seed % (2**31 - 1), 0) if seed else (0, 2**31 - 1)
    place = [[first], [earlier * ((rows + 2) // 4), second]]
    key, counter = [np.array(each, "uint64") for each in place]
    draws = op("StatelessRandomUniformFullIntV2", None, [rows - 1], key, counter, 1, dtype="uint32")
    order = list(range(rows))
    for index, draw in enumerate(draws.numpy().tolist()):
        other = index + draw % (rows - index)
        order[index], order[other] = order[other], order[index]
    return np.array(order)


def _dtype_for(array: Any) -> str:
    kind = array.dtype.kind
    return state.settings.floatx if kind == "f" else "string" if kind in "OUS" else array.dtype.name


def _cast(array: Any, dtype: Any) -> Any:
    return array if dtype in ("string", array.dtype.name) else array.astype(dtype)


class _Dataset(Feed):
    def __init__(self, dataset: Any) -> None:
        self._dataset, self.spec = dataset, dataset.element_spec
        if state.in_graph():
            self._iterator = v1.data.make_initializable_iterator(dataset)
            self._next = self._iterator.get_next()
        elif (size := int(dataset.cardinality())) >= 0:
            self.size = size

    def _batches(self) -> Iterator[Any]:
        session = tf.keras.backend.get_session() if state.in_graph() else None
        iterator = session.run(self._iterator.initializer) if session else iter(self._dataset)
        try:
            while True:
                yield session.run(self._next) if session else iterator.get_next()
        except tf.errors.OutOfRangeError:
            return


class _Generator(Feed):
    def __init__(self, source: Any) -> None:
        seen = [_tuples(batch) for batch in itertools.islice(source, 2)]
        self._source = itertools.chain(seen, map(_tuples, source))
        self.spec = _common_spec(seen)

    def _batches(self) -> Iterator[Any]:
        return self._source


class _Indexed(Feed):
    def __init__(self, source: Any, shuffle: Any) -> None:
        self._source, self._shuffles, self.size = source, shuffle, len(source)
        count = 1 if state.is_keras2() else 2
        self.spec = _common_spec([_tuples(source[i]) for i in range(min(count, len(source)))])

    def _batches(self) -> Iterator[Any]:
        import random

        order = list(range(len(self._source)))
        if self._shuffles:
            random.shuffle(order)
        return (_tuples(self._source[index]) for index in order)

    def _between_epochs(self, hook: str) -> None:
        getattr(self._source, hook)()


def _tuples(batch: Any) -> Any:
    if isinstance(batch, list):
        batch = (tuple(batch),) if state.is_keras2() else tuple(batch)
    return as_arrays(batch)


def _common_spec(batches: list[Any]) -> Any:
    """A size that differs among the first batches is left open. In Keras 2 every size is."""

    def spec(*arrays: Any) -> Any:
        if arrays[0] is None:
            return None
        sizes = [set(each) for each in zip(*[array.shape[1:] for array in arrays])]
        known = [each.pop() if len(each) == 1 and not state.is_keras2() else None for each in sizes]
        return tf.TensorSpec([None, *known], tf.as_dtype(arrays[0].dtype))

    if not batches:
        raise ValueError("The generator gave no batches.")
    return nest.map_structure(spec, *batches)


def of(
    data: tuple[Any, Any, Any],
    batch_size: Any = None,
    steps: Any = None,
    shuffle: Any = False,
    class_weight: Any = None,
    is_whole: bool = False,
) -> Feed:
    x, y, sample_weight = data
    if class_weight is not None and sample_weight is not None:
        raise ValueError("You cannot use `class_weight` and `sample_weight` at the same time.")
    feed: Feed
    if isinstance(x, (list, tuple, dict)) or hasattr(x, "__array__"):
        arrays = pack_x_y_sample_weight(*map(as_arrays, data))
        if tf.is_symbolic_tensor(nest.flatten(arrays)[0]):
            raise NotImplementedError("graphloop's Keras takes arrays here, not a graph's tensors")
        by_steps = steps and -(-len(nest.flatten(arrays)[0]) // steps)
        feed = _Arrays(arrays, batch_size or by_steps or 32, shuffle)
    elif y is not None or sample_weight is not None:
        raise ValueError("With a dataset or a generator as `x`, the targets must be part of it.")
    elif hasattr(x, "element_spec"):
        feed = _Dataset(x)
    elif isinstance(x, PyDataset):
        feed = _Indexed(x, shuffle)
    elif hasattr(x, "__next__"):
        feed = _Generator(x)
    else:
        raise ValueError(f"Unrecognized data type: x={x} (of type {type(x)})")
    feed.steps, feed.class_weight = steps and int(steps), class_weight
    if state.settings.has_stand_in_data and not is_whole:
        feed.most = STAND_IN_BATCHES
    return feed
