"""Arrays in the run's files: as text, and in the .npy and .npz formats."""

from __future__ import annotations

from typing import Any

import _run

import numpy as np
from numpy._arguments import as_tuple

_NPY_MAGIC = b"\x93NUMPY"
_ZIP_ENTRY, _ZIP_INDEX, _ZIP_END = b"PK\x03\x04", b"PK\x01\x02", b"PK\x05\x06"


def _is_path(file: Any) -> bool:
    return isinstance(file, str) or hasattr(file, "__fspath__")


def _write(file: Any, contents: Any, extension: str = "") -> None:
    if not _is_path(file):
        is_binary = isinstance(contents, str) and "b" in getattr(file, "mode", "")
        file.write(contents.encode() if is_binary else contents)
        return
    path = str(file) if str(file).endswith(extension) else str(file) + extension
    with open(path, "w" if isinstance(contents, str) else "wb") as opened:
        opened.write(contents)


def _rows(source: Any, comments: Any, delimiter: str | None, skip: int) -> list[list[str]]:
    """The fields of each line that has any."""
    if _is_path(source):
        with open(source) as opened:
            source = opened.read().splitlines()
    markers = [comments] if isinstance(comments, str) else comments or []
    rows = []
    for line in list(source)[skip:]:
        line = line.decode() if isinstance(line, bytes) else line
        for marker in markers:
            line = line.partition(marker)[0]
        if line.strip():
            rows.append(line.strip("\r\n").split(delimiter))
    return rows


def _table(
    rows: list[list[str]], dtype: Any, parse: Any, converters: Any, usecols: Any, ndmin: int
) -> np.ndarray:
    for number, row in enumerate(rows, 1):
        if usecols is None and len(row) != len(rows[0]):
            raise ValueError(
                f"the number of columns changed from {len(rows[0])} to {len(row)} at row {number}"
            )
    columns = range(len(rows[0]) if rows else 0) if usecols is None else as_tuple(usecols)
    if callable(converters):
        converters = dict.fromkeys(columns, converters)
    parsers = [(column, (converters or {}).get(column, parse)) for column in columns]
    table = np.array([[parser(row[column]) for column, parser in parsers] for row in rows], dtype)
    return table if ndmin == 2 else np.array(table.squeeze(), ndmin=ndmin)


def loadtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    converters: Any = None,
    skiprows: int = 0,
    usecols: Any = None,
    unpack: bool = False,
    ndmin: int = 0,
    encoding: str | None = None,
    max_rows: int | None = None,
) -> np.ndarray:
    rows = _rows(fname, comments, delimiter, skiprows)[:max_rows]
    parse = int if np.dtype(dtype) == bool else str
    table = _table(rows, dtype, parse, converters, usecols, ndmin)
    return table.T if unpack else table


def _parsed(field: str, parse: Any, fallback: Any) -> Any:
    try:
        return parse(field)
    except ValueError:
        return fallback


def _inferred_dtype(fields: list[str]) -> Any:
    for parse in (int, float):
        if all(_parsed(field, parse, None) is not None for field in fields if field.strip()):
            return parse
    raise NotImplementedError("genfromtxt(dtype=None) on columns of text is not supported")


def genfromtxt(
    fname: Any,
    dtype: Any = float,
    comments: Any = "#",
    delimiter: str | None = None,
    skip_header: int = 0,
    skip_footer: int = 0,
    converters: Any = None,
    *,
    filling_values: Any = None,
    usecols: Any = None,
    autostrip: bool = False,
    unpack: bool = False,
    max_rows: int | None = None,
    encoding: str | None = None,
    ndmin: int = 0,
) -> np.ndarray:
    rows = _rows(fname, comments, delimiter, skip_header)
    rows = rows[: len(rows) - skip_footer][:max_rows]
    dtype = np.dtype(dtype or _inferred_dtype([field for row in rows for field in row]))
    if filling_values is None:
        filling_values = np.nan if dtype.kind == "f" else -1

    def parse(field: str) -> Any:
        if dtype.kind in "OSU":
            return field.strip() if autostrip else field
        if dtype.kind == "b":
            return field.strip().upper() == "TRUE"
        return _parsed(field, int, None) or _parsed(field, float, filling_values)

    table = _table(rows, dtype, parse, converters, usecols, ndmin)
    return table.T if unpack else table


def savetxt(
    fname: Any,
    X: Any,
    fmt: Any = "%.18e",
    delimiter: str = " ",
    newline: str = "\n",
    header: str = "",
    footer: str = "",
    comments: str = "# ",
) -> None:
    table = np.asarray(X)
    if table.ndim not in (1, 2):
        raise ValueError(f"Expected 1D or 2D array, got {table.ndim}D array instead")
    table = table[:, None] if table.ndim == 1 else table
    if isinstance(fmt, str):
        fmt = [fmt] * (table.shape[1] if fmt.count("%") == 1 else 1)
    head, foot = (
        [comments + text.replace("\n", "\n" + comments)] if text else []
        for text in (header, footer)
    )
    lines = head + [delimiter.join(fmt) % tuple(row) for row in table] + foot
    _write(fname, "".join(line + newline for line in lines))


def _little(*fields: tuple[int, int]) -> bytes:
    return b"".join(value.to_bytes(size, "little") for value, size in fields)


def _number(data: bytes, start: int, size: int) -> int:
    return int.from_bytes(data[start : start + size], "little")


def _npy_bytes(arr: Any) -> bytes:
    a = np.asarray(arr)
    if a.dtype.kind not in "biuf":
        raise NotImplementedError(f"saving an array of {a.dtype!r} is not supported")
    header = f"{{'descr': '{a.dtype.str}', 'fortran_order': False, 'shape': {a.shape}, }}"
    header += " " * (-(len(header) + 11) % 64) + "\n"
    return _NPY_MAGIC + _little((1, 2), (len(header), 2)) + header.encode() + a.tobytes()


def _npy_array(read: Any) -> np.ndarray:
    """Reads what follows the magic string."""
    size = 2 if read(2)[0] == 1 else 4
    header = read(_number(read(size), 0, size)).decode()
    descr = header.split("'")[3]
    if descr[1:2] not in ("b", "i", "u", "f"):
        raise NotImplementedError(f"loading an array of dtype {descr!r} is not supported")
    lengths = header.partition("(")[2].partition(")")[0].replace("L", "").split(",")
    shape = [int(length) for length in lengths if length.strip()]
    data = read(int(np.prod(shape)) * np.dtype(descr).itemsize)
    return np.frombuffer(data, descr).reshape(shape, order="F" if "True" in header else "C")


def save(file: Any, arr: Any, allow_pickle: bool = True) -> None:
    _write(file, _npy_bytes(arr), ".npy")


class NpzFile(dict[str, Any]):
    @property
    def files(self) -> list[str]:
        return list(self)

    def close(self) -> None:
        self.clear()

    def __enter__(self) -> NpzFile:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def savez(file: Any, *args: Any, **kwds: Any) -> None:
    """A zip archive without compression. Its files stay in the run, so checksums are left at 0."""
    entries = index = b""
    arrays = {**kwds, **{f"arr_{i}": array for i, array in enumerate(args)}}
    for key, array in arrays.items():
        name, data = f"{key}.npy".encode(), _npy_bytes(array)
        facts = _little((20, 2), (0, 12), (len(data), 4), (len(data), 4), (len(name), 2), (0, 2))
        index += _ZIP_INDEX + _little((20, 2)) + facts + _little((0, 10), (len(entries), 4)) + name
        entries += _ZIP_ENTRY + facts + name + data
    count = (len(arrays), 2)
    end = _ZIP_END + _little((0, 4), count, count, (len(index), 4), (len(entries), 4), (0, 2))
    _write(file, entries + index + end, ".npz")


def _npz_arrays(read: Any) -> NpzFile:
    """Reads what follows the first entry's signature."""
    arrays = NpzFile()
    while True:
        facts = read(26)
        if _number(facts, 4, 2) != 0:
            raise NotImplementedError("loading a compressed .npz file is not supported")
        name = read(_number(facts, 22, 2)).decode().removesuffix(".npy")
        read(_number(facts, 24, 2) + len(_NPY_MAGIC))
        arrays[name] = _npy_array(read)
        if read(4) != _ZIP_ENTRY:
            return arrays


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool = False, encoding: str = "") -> Any:
    if mmap_mode not in (None, "r", "c"):
        raise NotImplementedError(f"mmap_mode={mmap_mode!r} is not supported")
    if _is_path(file):
        with open(file, "rb") as opened:
            return load(opened)
    signature = file.read(4)
    if signature == _ZIP_ENTRY:
        return _npz_arrays(file.read)
    if signature + file.read(2) == _NPY_MAGIC:
        return _npy_array(file.read)
    raise _run.unsupported(
        ValueError("The file is neither .npy nor .npz, and pickled data is not supported.")
    )
