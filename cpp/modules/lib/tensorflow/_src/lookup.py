"""`tf.lookup`: tables from keys to values, which are Python's dicts."""

from __future__ import annotations

from typing import Any

from _tensorflow import as_dtype, constant, convert, error_class, executing_eagerly, op

from tensorflow._src import callbacks, dispatch, gfile, graphs, nest


class KeyValueTensorInitializer:
    def __init__(
        self,
        keys: Any,
        values: Any,
        key_dtype: Any = None,
        value_dtype: Any = None,
        name: Any = None,
    ) -> None:
        with graphs.init_scope():
            self._tensors = [
                convert(keys, key_dtype, "keys"),
                convert(values, value_dtype, "values"),
            ]
        self.key_dtype, self.value_dtype = [each.dtype for each in self._tensors]

    def _items(self, keys: Any, values: Any) -> Any:
        if keys.shape != values.shape:
            raise callbacks.invalid(
                f"Keys and values must have the same size: {keys.shape} vs {values.shape}"
            )
        return zip(_listed(keys), _listed(values))


class TextFileIndex:
    WHOLE_LINE = -2
    LINE_NUMBER = -1


class TextFileInitializer:
    def __init__(
        self,
        filename: Any,
        key_dtype: Any,
        key_index: int,
        value_dtype: Any,
        value_index: int,
        vocab_size: int | None = None,
        delimiter: str = "\t",
        name: Any = None,
    ) -> None:
        with graphs.init_scope():
            self._tensors = [convert(filename, "string")]
        self.key_dtype, self.value_dtype = as_dtype(key_dtype), as_dtype(value_dtype)
        self._columns = (key_index, self.key_dtype), (value_index, self.value_dtype)
        self._size, self._delimiter = vocab_size, delimiter.encode()

    def _items(self, filename: Any) -> Any:
        def field(number: int, line: bytes, index: int, dtype: Any) -> Any:
            if index == TextFileIndex.LINE_NUMBER:
                return number
            text = line if index == TextFileIndex.WHOLE_LINE else line.split(self._delimiter)[index]
            return (
                text if dtype == "string" else (int if dtype.is_integer else float)(text.decode())
            )

        lines = gfile.read(filename.numpy()).splitlines()[: self._size]
        return [[field(*line, *column) for column in self._columns] for line in enumerate(lines)]


def _listed(tensor: Any) -> list[Any]:
    return tensor.__array__().ravel().tolist()


def _stateful(name: str, function: Any, inputs: list[Any], dtypes: list[Any]) -> Any:
    """An op that reads or changes a table, in the order of the program."""
    if executing_eagerly():
        return function(inputs)
    dispatch.note_approximation("A lookup table")
    token = callbacks.Callback(function).lasting_token()
    outputs = op("PyFunc", name, inputs, token=token, Tout=dtypes)
    graph = graphs.default_graph()
    return outputs or graph._operation(graph.version - 1)


class _Table:
    def __init__(self, key_dtype: Any, value_dtype: Any, default_value: Any) -> None:
        self.key_dtype, self.value_dtype = as_dtype(key_dtype), as_dtype(value_dtype)
        with graphs.init_scope():
            self.default_value = convert(default_value, self.value_dtype)
        if self.default_value.shape.rank != 0:
            raise NotImplementedError("graphloop's lookup tables hold only scalars")
        self._entries: Any = {}

    def _ready(self) -> dict[Any, Any]:
        if self._entries is None:
            raise error_class("FailedPreconditionError")(None, None, "Table not initialized.")
        return self._entries

    def _keys(self, keys: Any) -> Any:
        keys = convert(keys, hint=self.key_dtype)
        if keys.dtype is not self.key_dtype:
            raise TypeError(
                f"Dtype of argument `keys` must be {self.key_dtype}, received: {keys.dtype}"
            )
        return keys

    def _missing(self, key: Any, default: Any) -> Any:
        return default

    def lookup(self, keys: Any, name: Any = None) -> Any:
        def find(tensors: list[Any]) -> list[Any]:
            entries, [default] = self._ready(), _listed(tensors[1])
            found = [
                entries[key] if key in entries else self._missing(key, default)
                for key in _listed(tensors[0])
            ]
            return [constant(found, self.value_dtype, tensors[0].shape)]

        if isinstance(keys, nest.Compound):
            compound: Any = keys
            return compound.with_values(self.lookup(compound.values))
        keys = self._keys(keys)
        [values] = _stateful(
            name or "LookupTableFindV2", find, [keys, self.default_value], [self.value_dtype]
        )
        values.set_shape(keys.shape)
        return values

    __getitem__ = lookup

    def size(self, name: Any = None) -> Any:
        [size] = _stateful(
            "LookupTableSizeV2", lambda _: [constant(len(self._ready()), "int64")], [], ["int64"]
        )
        size.set_shape([])
        return size


class StaticHashTable(_Table):
    def __init__(self, initializer: Any, default_value: Any, name: Any = None) -> None:
        def fill(tensors: list[Any]) -> list[Any]:
            self._entries = {}
            for key, value in initializer._items(*tensors):
                if self._entries.setdefault(key, value) != value:
                    message = f"HashTable has different value for same key. Key {key!r}"
                    raise error_class("FailedPreconditionError")(None, None, message)
            return []

        super().__init__(initializer.key_dtype, initializer.value_dtype, default_value)
        self._entries = None
        with graphs.init_scope():
            self.initializer = _stateful("LookupTableImportV2", fill, initializer._tensors, [])
            if not executing_eagerly():
                graphs.add_to_collection(graphs.GraphKeys.TABLE_INITIALIZERS, self.initializer)


class StaticVocabularyTable(StaticHashTable):
    def __init__(
        self, initializer: Any, num_oov_buckets: int, lookup_key_dtype: Any = None, name: Any = None
    ) -> None:
        if num_oov_buckets <= 0:
            raise ValueError("`num_oov_buckets` must be > 0; use StaticHashTable.")
        if initializer.value_dtype != "int64":
            raise TypeError(
                f"Invalid `value_dtype`: expected int64, got {initializer.value_dtype}."
            )
        super().__init__(initializer, -1)
        self._buckets = num_oov_buckets

    def _missing(self, key: Any, default: Any) -> Any:
        from tensorflow._src.fingerprints import fingerprint

        return (
            len(self._entries)
            + fingerprint(key if isinstance(key, bytes) else b"%d" % key) % self._buckets
        )

    def size(self, name: Any = None) -> Any:
        return super().size() + self._buckets


class MutableHashTable(_Table):
    def __init__(
        self, key_dtype: Any, value_dtype: Any, default_value: Any, name: Any = None
    ) -> None:
        super().__init__(key_dtype, value_dtype, default_value)

    def insert(self, keys: Any, values: Any, name: Any = None) -> Any:
        def add(tensors: list[Any]) -> list[Any]:
            self._entries.update(zip(*map(_listed, tensors), strict=True))
            return []

        inputs = [self._keys(keys), convert(values, self.value_dtype)]
        return _stateful("LookupTableInsertV2", add, inputs, []) or None

    def remove(self, keys: Any, name: Any = None) -> Any:
        def drop(tensors: list[Any]) -> list[Any]:
            for key in _listed(tensors[0]):
                self._entries.pop(key, None)
            return []

        return _stateful("LookupTableRemoveV2", drop, [self._keys(keys)], []) or None
