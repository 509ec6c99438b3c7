"""Reads a pickle, which is a program for a small stack machine."""

from __future__ import annotations

import struct
from pickle import UnpicklingError
from typing import Any

_CONSTANTS = {0x4E: None, 0x88: True, 0x89: False, 0x29: ()}
_EMPTY: dict[int, Any] = {0x5D: list, 0x7D: dict, 0x8F: set}
_NUMBERS = {0x4A: "<i", 0x4B: "<B", 0x4D: "<H", 0x47: ">d"}
# The bytes that hold the length of what follows, and what that is.
_COUNTED = {
    0x8C: (1, "text"),
    0x58: (4, "text"),
    0x8D: (8, "text"),
    0x43: (1, "bytes"),
    0x42: (4, "bytes"),
    0x8E: (8, "bytes"),
    0x96: (8, "bytes"),
    0x55: (1, "old text"),
    0x54: (4, "old text"),
    0x8A: (1, "int"),
    0x8B: (4, "int"),
}
_OLD_MODULES = {"__builtin__": "builtins", "copy_reg": "copyreg"}


class _Unbuilt:
    """An array or a dtype of NumPy's, until its state comes."""

    def __init__(self, build: Any) -> None:
        self.build = build
        self.place: int | None = None  # In the memo.


def _array_from_buffer(data: Any, dtype: Any, shape: Any, order: str) -> Any:
    import numpy as np

    if isinstance(data, list):
        flat = np.empty(len(data), object)
        for index, item in enumerate(data):
            flat[index] = item
    elif dtype.kind in "SU":
        width = dtype.itemsize
        items = [data[at : at + width] for at in range(0, len(data), width)]
        if dtype.kind == "U":
            items = ["".join(map(chr, np.frombuffer(item, "uint32").tolist())) for item in items]
        flat = np.array(
            [item.rstrip("\0" if dtype.kind == "U" else b"\0") for item in items], dtype
        )
    else:
        flat = np.frombuffer(data.encode("latin-1") if isinstance(data, str) else data, dtype)
    return (flat.reshape(shape[::-1]).T if order == "F" else flat.reshape(shape)).copy()


def _build_array(state: Any) -> Any:
    shape, dtype, by_columns, data = state[-4:]
    return _array_from_buffer(data, dtype, shape, "F" if by_columns else "C")


def _dtype(code: Any, *flags: Any) -> Any:
    import numpy as np

    def build(state: Any) -> Any:
        if state[1] in (">", b">"):
            raise NotImplementedError("graphloop cannot unpickle a big-endian array")
        return np.dtype("object" if code[0] == "O" else code)

    code = code.decode() if isinstance(code, bytes) else code
    return _Unbuilt(build) if flags else np.dtype(code)


# What NumPy's and Python's own pickles call, by the first part of its module and its name.
_HELPERS: dict[tuple[str, str], Any] = {
    ("numpy", "_reconstruct"): lambda *_: _Unbuilt(_build_array),
    ("numpy", "_frombuffer"): _array_from_buffer,
    ("numpy", "scalar"): lambda dtype, data: _array_from_buffer(data, dtype, (), "C")[()],
    ("numpy", "dtype"): _dtype,
    ("_codecs", "encode"): lambda text, encoding: text.encode("latin-1"),
    ("copyreg", "_reconstructor"): lambda cls, base, value: (
        object.__new__(cls) if base is object else base.__new__(cls, value)
    ),
}


def _find(module: str, name: str) -> Any:
    module = _OLD_MODULES.get(module, module)
    if helper := _HELPERS.get((module.partition(".")[0], name)):
        return helper
    found = __import__(module, fromlist=["__name__"])
    for part in name.split("."):
        found = getattr(found, part)
    return found


class Reader:
    def __init__(self, file: Any, encoding: str) -> None:
        self._file = file
        self._encoding = encoding
        self._stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[int, Any] = {}

    def load(self) -> Any:
        code = self._file.read(1)
        if not code:
            raise EOFError("Ran out of input")
        while code != b".":
            self._step(code[0])
            code = self._read(1)
        return self._stack.pop()

    def _read(self, count: int) -> bytes:
        data = self._file.read(count)
        if len(data) < count:
            raise UnpicklingError("pickle data was truncated")
        return data

    def _number(self, size: int) -> int:
        return int.from_bytes(self._read(size), "little")

    def _line(self) -> str:
        return self._file.readline()[:-1].decode("latin-1")

    def _take(self, count: int | None = None) -> list[Any]:
        """The last `count` values, or those since the last mark."""
        start = self._marks.pop() if count is None else len(self._stack) - count
        values = self._stack[start:]
        del self._stack[start:]
        return values

    def _counted(self, size: int, kind: str) -> Any:
        data = self._read(self._number(size))
        if kind == "int":
            return int.from_bytes(data, "little", signed=True)
        if kind == "bytes" or (kind == "old text" and self._encoding == "bytes"):
            return data
        return data.decode("utf-8" if kind == "text" else self._encoding)

    def _step(self, code: int) -> None:
        stack, letter = self._stack, chr(code)
        if code in _CONSTANTS:
            stack.append(_CONSTANTS[code])
        elif code in _EMPTY:
            stack.append(_EMPTY[code]())
        elif code in _NUMBERS:
            layout = _NUMBERS[code]
            stack += struct.unpack(layout, self._read(struct.calcsize(layout)))
        elif code in _COUNTED:
            stack.append(self._counted(*_COUNTED[code]))
        elif letter in "\x94qrp":
            place = len(self._memo) if code == 0x94 else self._place(letter)
            self._memo[place] = stack[-1]
            if isinstance(stack[-1], _Unbuilt):
                stack[-1].place = place
        elif letter in "hjg":
            stack.append(self._memo[self._place(letter)])
        elif letter == "(":
            self._marks.append(len(stack))
        elif letter in "\x80\x95":
            self._read(1 if code == 0x80 else 8)
        elif letter in "01":
            self._take(1 if letter == "0" else None)
        elif letter in "aesu\x90":
            self._add_items(letter)
        elif letter == "b":
            self._build(stack.pop())
        else:
            stack.append(self._make(letter))

    def _place(self, letter: str) -> int:
        return int(self._line()) if letter in "pg" else self._number(1 if letter in "qh" else 4)

    def _add_items(self, letter: str) -> None:
        items = self._take({"a": 1, "s": 2}.get(letter))
        target = self._stack[-1]
        if letter in "su":
            for key, value in zip(items[::2], items[1::2]):
                target[key] = value
        else:
            (target.extend if letter in "ae" else target.update)(items)

    def _make(self, letter: str) -> Any:
        if letter in "\x85\x86\x87":
            return tuple(self._take(ord(letter) - 0x84))
        if letter in "tl\x91":
            return {"t": tuple, "l": list}.get(letter, frozenset)(self._take())
        if letter == "d":
            items = self._take()
            return dict(zip(items[::2], items[1::2]))
        if letter in "c\x93":
            return _find(*(self._take(2) if letter != "c" else (self._line(), self._line())))
        if letter in "R\x81":
            maker, arguments = self._take(2)
            return maker(*arguments) if letter == "R" else maker.__new__(maker, *arguments)
        if letter in "ILF":
            text = self._line().removesuffix("L")
            return float(text) if letter == "F" else {"00": False, "01": True}.get(text, int(text))
        if letter in "VS" and "\\" not in (text := self._line()):
            return text if letter == "V" else text[1:-1]
        if letter in "VSioPQ2\x82\x83\x84\x92\x97\x98":
            raise NotImplementedError(f"graphloop cannot read the pickle instruction {letter!r}")
        raise UnpicklingError(f"invalid load key, {letter!r}.")

    def _build(self, state: Any) -> None:
        target = self._stack[-1]
        if isinstance(target, _Unbuilt):
            self._stack[-1] = target.build(state)
            if target.place is not None:
                self._memo[target.place] = self._stack[-1]
        elif hasattr(type(target), "__setstate__"):
            target.__setstate__(state)
        else:
            attributes, slots = state if isinstance(state, tuple) else (state, {})
            if attributes:
                vars(target).update(attributes)
            for name, value in slots.items():
                setattr(target, name, value)
