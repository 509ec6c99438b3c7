"""Datasets whose elements come from outside the graph: from generators and from files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import _run
from _tensorflow import Tensor, as_dtype, constant, convert

from tensorflow._src import array_ops, callbacks, gfile, nest
from tensorflow._src.arguments import refuse
from tensorflow._src.data.datasets import Dataset
from tensorflow._src.data.generated import generated
from tensorflow._src.parsing import Table, known, number_in
from tensorflow._src.tensor_spec import TensorSpec

_LINE = TensorSpec([], "string")


def _checked(value: Any, spec: Any) -> Any:
    if isinstance(spec, TensorSpec) and not isinstance(value, Tensor):
        if spec.dtype.is_integer or spec.dtype.is_bool:
            import numpy as np

            value = np.asarray(value)  # Which lets a float become an integer.
        value = convert(value, spec.dtype)
    if not spec.is_compatible_with(value):
        raise TypeError(f"`generator` yielded {value!r} where an element of {spec} was expected.")
    return value


def from_generator(
    generator: Callable[..., Any],
    output_types: Any = None,
    output_shapes: Any = None,
    args: Any = None,
    output_signature: Any = None,
    name: Any = None,
) -> Dataset:
    if not callable(generator):
        raise TypeError("`generator` must be a Python callable.")
    if (output_signature is None) == (output_types is None):
        raise TypeError("Provide either the `output_signature` argument or `output_types`.")
    specs = output_signature
    if specs is None:
        dtypes = nest.flatten(output_types)
        shapes = [None] * len(dtypes)
        if output_shapes is not None:
            shapes = nest.flatten_up_to(output_types, output_shapes)
        specs = nest.pack_sequence_as(output_types, list(map(TensorSpec, shapes, dtypes)))
    flat = nest.flatten(specs)
    arguments = [convert(each) for each in args or ()]

    def generate(*arguments: Any) -> Iterator[Any]:
        try:
            for element in generator(*[each.numpy() for each in arguments]):
                yield list(map(_checked, nest.flatten_up_to(specs, element), flat))
        except Exception as error:
            raise callbacks.as_op_error(error) from error

    def flat_map_fn(_: Any) -> Dataset:
        return generated("GeneratorDataset", specs, arguments, generate)

    return Dataset.from_tensors(0).flat_map(flat_map_fn)


def counter(start: Any = 0, step: Any = 1, dtype: Any = "int64", name: Any = None) -> Dataset:
    start, step = convert(start, dtype, "start"), convert(step, dtype, "step")
    return Dataset.from_tensors(0).repeat().scan(start, lambda state, _: (state + step, state))


def list_files(
    file_pattern: Any, shuffle: Any = None, seed: Any = None, name: Any = None
) -> Dataset:
    names = sorted(gfile.glob(known(file_pattern, "string").numpy()))
    if not names:
        raise _run.missing_input(callbacks.invalid(f"No files matched pattern: {file_pattern}"))
    files = Dataset.from_tensor_slices(names)
    return files.shuffle(len(names), seed) if shuffle is None or shuffle else files


class _OfFiles(Dataset):
    """The elements that `read` finds in the bytes of each file in turn."""

    def _read_all(self, filenames: Any, specs: Any, read: Callable[[bytes], Any]) -> None:
        def read_one_file(filename: Any) -> Dataset:
            return generated(
                type(self).__name__, specs, [filename], lambda name: read(gfile.read(name.numpy()))
            )

        if not isinstance(filenames, Dataset):
            names = nest.map_structure(
                lambda each: str(each) if hasattr(each, "__fspath__") else each, filenames
            )
            filenames = Dataset.from_tensor_slices(
                array_ops.reshape(convert(names, "string"), [-1])
            )
        super().__init__(type(self).__name__, filenames.flat_map(read_one_file)._variant, specs)


def _lines(data: bytes) -> list[bytes]:
    return data.replace(b"\r", b"").removesuffix(b"\n").split(b"\n") if data else []


class TextLineDataset(_OfFiles):
    def __init__(
        self,
        filenames: Any,
        compression_type: Any = None,
        buffer_size: Any = None,
        num_parallel_reads: Any = None,
        name: Any = None,
    ) -> None:
        options = {
            "compression_type": compression_type or None,
            "num_parallel_reads": num_parallel_reads,
        }
        refuse("TextLineDataset", **options)
        self._read_all(filenames, _LINE, lambda data: map(constant, _lines(data)))


class FixedLengthRecordDataset(_OfFiles):
    def __init__(
        self, filenames: Any, record_bytes: int, header_bytes: int = 0, footer_bytes: int = 0
    ) -> None:
        def records(data: bytes) -> Iterator[Any]:
            body = data[header_bytes : len(data) - footer_bytes]
            if len(body) % record_bytes:
                raise callbacks.invalid("The file is not a whole number of records long.")
            return (
                constant(body[at : at + record_bytes]) for at in range(0, len(body), record_bytes)
            )

        self._read_all(filenames, _LINE, records)


class CsvDataset(_OfFiles):
    def __init__(
        self,
        filenames: Any,
        record_defaults: Any,
        compression_type: Any = None,
        buffer_size: Any = None,
        header: bool = False,
        field_delim: str = ",",
        use_quote_delim: bool = True,
        na_value: str = "",
        select_cols: Any = None,
    ) -> None:
        refuse("CsvDataset", compression_type=compression_type or None)
        table = Table(record_defaults, field_delim, use_quote_delim, na_value, select_cols)

        def records(data: bytes) -> Iterator[Any]:
            for fields in table.records(data)[int(header) :]:
                yield list(map(constant, table.values(fields), table.dtypes))

        self._read_all(filenames, tuple(TensorSpec([], each) for each in table.dtypes), records)


def _inferred_default(column: list[bytes]) -> Any:
    """The zero of the narrowest type that holds every field."""
    for dtype in map(as_dtype, ("int32", "int64", "float32")):
        if all(number_in(field, dtype) is not None for field in column) and column:
            return constant([0], dtype)
    return constant([""])


def make_csv_dataset(
    file_pattern: Any,
    batch_size: int,
    column_names: Any = None,
    column_defaults: Any = None,
    label_name: str | None = None,
    select_columns: Any = None,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    header: bool = True,
    num_epochs: int | None = None,
    shuffle: bool = True,
    shuffle_buffer_size: int = 10000,
    shuffle_seed: int | None = None,
    num_rows_for_inference: int | None = 100,
    ignore_errors: bool = False,
) -> Dataset:
    from collections import OrderedDict

    refuse("make_csv_dataset", ignore_errors=ignore_errors)
    files = list_files(file_pattern, False)
    first = gfile.read(gfile.glob(file_pattern)[0])
    rows = Table([], field_delim, use_quote_delim).records(first)
    names = list(column_names or [name.decode() for name in rows[0]])
    chosen = sorted(names.index(c) if isinstance(c, str) else c for c in select_columns or names)
    sample = rows[int(header) :][:num_rows_for_inference]
    if column_defaults is None:
        missing = b"", na_value.encode()
        column_defaults = [
            _inferred_default([row[i] for row in sample if row[i] not in missing]) for i in chosen
        ]
    if label_name is not None and label_name not in [names[i] for i in chosen]:
        raise ValueError(f"`label_name` provided must be one of the columns: {names}.")

    def filename_to_dataset(filename: Any) -> Dataset:
        options = header, field_delim, use_quote_delim, na_value, select_columns and chosen
        return CsvDataset(filename, column_defaults, None, None, *options)

    def map_fn(*columns: Any) -> Any:
        features = OrderedDict(zip([names[i] for i in chosen], columns))
        return features if label_name is None else (features, features.pop(label_name))

    if shuffle:
        files = files.shuffle(files.cardinality(), shuffle_seed)
    dataset = files.flat_map(filename_to_dataset)
    if shuffle:
        dataset = dataset.shuffle(shuffle_buffer_size, shuffle_seed)
    return dataset.repeat(num_epochs).batch(batch_size, num_epochs is None).map(map_fn).prefetch(-1)
