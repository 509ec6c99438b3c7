"""`tf.io`: files, and the numbers in their text or bytes."""

from __future__ import annotations

import os
from typing import Any

from _tensorflow import (
    DType,
    SymbolicTensor,
    TensorShape,
    as_dtype,
    constant,
    constant_value,
    convert,
    op,
    pop_graph,
    push_graph,
)

from tensorflow._src import callbacks, gfile
from tensorflow._src.callbacks import compute, invalid

NODES_DIFFER = True


def number_in(text: bytes, dtype: DType) -> Any:
    """None if the text is no number of that type."""
    try:
        number = float(text.decode()) if dtype.is_floating else int(text.decode())
    except ValueError:
        return None
    fits = dtype.is_floating or dtype.min <= number <= dtype.max
    return number if fits and b"_" not in text else None


def known(value: Any, dtype: Any = None) -> Any:
    """An argument that Python needs now, as an eager tensor."""
    if isinstance(value, SymbolicTensor):
        value, dtype = constant_value(value), value.dtype
        if value is None:
            raise NotImplementedError(
                "graphloop takes only a constant here, and no tensor of a graph"
            )
    push_graph(None)
    try:
        return convert(value, dtype)
    finally:
        pop_graph()


class Table:
    """The layout of a CSV file. A column's default is a dtype or is empty, if it has none."""

    def __init__(
        self, defaults: Any, delimiter: str, quotes: bool, missing: str = "", chosen: Any = None
    ) -> None:
        self.dtypes, self._defaults = [], []
        for default in defaults:
            tensor = known(
                [] if isinstance(default, DType) else default,
                default if isinstance(default, DType) else None,
            )
            self.dtypes.append(tensor.dtype)
            self._defaults.append(tensor.__array__().ravel().tolist())
        self._delimiter, self._quotes = delimiter.encode(), quotes
        self._missing, self._chosen = (b"", missing.encode()), chosen

    def records(self, data: bytes) -> list[list[bytes]]:
        # Between one quote and the next, neither a delimiter nor a line's end counts.
        pieces = data.split(b'"') if self._quotes else [data]
        records = [[b""]]
        for index, piece in enumerate(pieces):
            if index % 2:
                records[-1][-1] += b'"' * (index > 1 and not pieces[index - 1]) + piece
                continue
            first, *rest = [
                each.split(self._delimiter) for each in piece.replace(b"\r\n", b"\n").split(b"\n")
            ]
            records[-1][-1:] = [records[-1][-1] + first[0], *first[1:]]
            records += rest
        return records[:-1] if data.endswith(b"\n") else records

    def values(self, fields: list[bytes]) -> list[Any]:
        if self._chosen:
            fields = [fields[column] for column in self._chosen if column < len(fields)]
        if len(fields) != len(self.dtypes):
            raise invalid(f"Expect {len(self.dtypes)} fields but have {len(fields)} in record")
        values = []
        for column, (field, dtype) in enumerate(zip(fields, self.dtypes)):
            if field in self._missing:
                if not self._defaults[column]:
                    raise invalid(f"Field {column} is required but missing in record!")
                values.append(self._defaults[column][0])
            else:
                values.append(field if dtype == "string" else number_in(field, dtype))
            if values[-1] is None:
                raise invalid(f"Field {column} in record is not a valid {dtype.name}: {field!r}")
        return values


def decode_csv(
    records: Any,
    record_defaults: Any,
    field_delim: str = ",",
    use_quote_delim: bool = True,
    na_value: str = "",
    select_cols: Any = None,
    name: Any = None,
) -> list[Any]:
    table = Table(record_defaults, field_delim, use_quote_delim, na_value, select_cols)

    def kernel(lines: Any) -> list[Any]:
        rows = [table.values(table.records(line)[0]) for line in lines.ravel().tolist()]
        return [
            constant([row[column] for row in rows], dtype, lines.shape)
            for column, dtype in enumerate(table.dtypes)
        ]

    records = convert(records, "string")
    return compute(
        name or "DecodeCSV", kernel, [records], [(d, records.shape) for d in table.dtypes]
    )


def decode_raw(
    input_bytes: Any,
    out_type: Any,
    little_endian: bool = True,
    fixed_length: int | None = None,
    name: Any = None,
) -> Any:
    import numpy as np

    dtype = as_dtype(out_type)

    def kernel(texts: Any) -> Any:
        items = texts.ravel().tolist()
        if fixed_length is not None:
            items = [item[:fixed_length].ljust(fixed_length, b"\0") for item in items]
        size = len(items[0]) if items else 0
        if size % dtype.size or any(len(item) != size for item in items):
            raise invalid(f"DecodeRaw needs strings of one length, a multiple of {dtype.size}")
        data = np.frombuffer(b"".join(items), "uint8").reshape(-1, dtype.size)
        numbers = np.frombuffer((data if little_endian else data[:, ::-1]).tobytes(), dtype.name)
        return numbers.reshape(*texts.shape, size // dtype.size)

    texts = convert(input_bytes, "string")
    width = TensorShape([fixed_length and fixed_length // dtype.size])
    return compute(name or "DecodeRaw", kernel, [texts], (dtype, texts.shape.concatenate(width)))


def read_file(filename: Any, name: Any = None) -> Any:
    return compute(
        name or "ReadFile", lambda path: gfile.read(path.item()), [filename], ("string", [])
    )


def write_file(filename: Any, contents: Any, name: Any = None) -> None:
    def write(tensors: list[Any]) -> list[Any]:
        path = tensors[0].numpy().decode()
        gfile.makedirs(os.path.dirname(path) or ".")
        with gfile.GFile(path, "wb") as file:
            file.write(tensors[1].numpy())
        return []

    token = callbacks.Callback(write).lasting_token()
    op("PyFunc", name or "WriteFile", [filename, contents], token=token, Tout=[])
