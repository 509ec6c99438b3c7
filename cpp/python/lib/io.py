"""Streams in memory, and `open` on the run's file system."""

from __future__ import annotations

from typing import Any

import _files
from _paths import fspath, os_error, read_file

SEEK_SET, SEEK_CUR, SEEK_END = 0, 1, 2


class UnsupportedOperation(OSError, ValueError):
    pass


class IOBase:
    """A position in a str or in bytes. Writes at the end are joined only when they are read."""

    def __init__(self, contents: Any) -> None:
        self._parts = [contents]
        self._size = len(contents)
        self._empty = contents[:0]
        self._position = 0
        self.closed = False

    def _require_open(self) -> None:
        if self.closed:
            raise ValueError("I/O operation on closed file.")

    def getvalue(self) -> Any:
        self._require_open()
        if len(self._parts) > 1:
            self._parts = [self._empty.join(self._parts)]
        return self._parts[0]

    def read(self, size: int | None = -1) -> Any:
        end = None if size is None or size < 0 else self._position + size
        data = self.getvalue()[self._position : end]
        self._position += len(data)
        return data

    def readline(self, size: int | None = -1) -> Any:
        stop = None if size is None or size < 0 else self._position + size
        end = self.getvalue().find("\n" if self._empty == "" else b"\n", self._position, stop)
        return self.read(size if end < 0 else end + 1 - self._position)

    def readlines(self) -> list[Any]:
        return list(self)

    def write(self, data: Any) -> int:
        self._require_open()
        if not isinstance(data, type(self._empty)):
            kind = type(data).__name__
            if self._empty == "":
                raise TypeError(f"write() argument must be str, not {kind}")
            raise TypeError(f"a bytes-like object is required, not '{kind}'")
        start, end = self._position, self._position + len(data)
        if start >= self._size:
            self._parts.append(data)
        else:
            self._parts = [self.getvalue()[:start], data, self.getvalue()[end:]]
        self._position, self._size = end, max(end, self._size)
        return len(data)

    def writelines(self, lines: Any) -> None:
        for line in lines:
            self.write(line)

    def seek(self, offset: int, whence: int = SEEK_SET) -> int:
        if offset < 0 and whence == SEEK_SET:
            raise ValueError(f"Negative seek position {offset}")
        self._position = max(min(offset + (0, self._position, self._size)[whence], self._size), 0)
        return self._position

    def tell(self) -> int:
        return self._position

    def truncate(self, size: int | None = None) -> int:
        self._parts = [self.getvalue()[: self._position if size is None else size]]
        self._size = len(self._parts[0])
        self.seek(self._position)
        return self._size

    def flush(self) -> None:
        self._require_open()

    def isatty(self) -> bool:
        return False

    def close(self) -> None:
        self.closed = True

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()


class StringIO(IOBase):
    def __init__(self, initial_value: str = "", newline: str | None = "\n") -> None:
        super().__init__(initial_value)


class BytesIO(IOBase):
    def __init__(self, initial_bytes: bytes = b"") -> None:
        super().__init__(initial_bytes)


class File(IOBase):
    """Writes reach the file system at once, so a file that is never closed loses nothing."""

    def __init__(self, name: str, mode: str, contents: Any, encoding: str) -> None:
        super().__init__(contents)
        self.name, self.mode, self.encoding = name, mode, encoding

    def _encoded(self, data: Any) -> bytes:
        return data if "b" in self.mode else data.encode(self.encoding)

    def read(self, size: int | None = -1) -> Any:
        if "r" not in self.mode and "+" not in self.mode:
            raise UnsupportedOperation("not readable")
        return super().read(size)

    def write(self, data: Any) -> int:
        if "r" in self.mode and "+" not in self.mode:
            raise UnsupportedOperation("not writable")
        if "a" in self.mode:
            self.seek(0, SEEK_END)
        at_end = self._position == self._size
        count = super().write(data)
        if not at_end:
            _files.write(self.name, self._encoded(self.getvalue()))
        elif self.name != "/dev/null":
            _files.append(self.name, self._encoded(data))
        return count

    def truncate(self, size: int | None = None) -> int:
        super().truncate(size)
        _files.write(self.name, self._encoded(self.getvalue()))
        return self._size


def open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
) -> File:
    name, encoding = fspath(file), encoding or "utf-8"
    action = mode.strip("btU+")
    if action not in ("r", "w", "a", "x"):
        raise ValueError(f"invalid mode: {mode!r}")
    if action == "x" and _files.is_file(name):
        raise os_error(17, name)
    if action == "w" or (action != "r" and not _files.is_file(name)):
        _files.write(name, b"")
    contents: Any = read_file(name)
    if "b" not in mode:
        contents = contents.decode(encoding, errors or "strict")
        if newline is None:
            contents = contents.replace("\r\n", "\n").replace("\r", "\n")
    opened = File(name, mode, contents, encoding)
    opened.seek(0, SEEK_END if action == "a" else SEEK_SET)
    return opened
