"""Writes a pickle."""

from __future__ import annotations

import struct
import sys
import types
from copy import _slot_names  # type: ignore[attr-defined]
from pickle import PicklingError
from typing import Any

_SINGLETONS = {None: b"N", True: b"\x88", False: b"\x89"}


def _is_numpy(value: Any) -> bool:
    return type(value).__module__ == "numpy"


class Writer:
    def __init__(self) -> None:
        self._parts: list[bytes] = []
        # By `id`: the place in the reader's memo, and the object, which keeps that id its own.
        self._memo: dict[int, tuple[int, Any]] = {}

    def finish(self, value: Any) -> bytes:
        self._save(value)
        body = b"".join(self._parts) + b"."
        return b"\x80\x04" + (b"\x95" + len(body).to_bytes(8, "little")) * (len(body) > 3) + body

    def _write(self, *parts: bytes) -> None:
        self._parts += parts

    def _remember(self, value: Any) -> None:
        self._memo[id(value)] = len(self._memo), value
        self._write(b"\x94")

    def _counted(self, short: bytes, long: bytes, count: int) -> None:
        self._write(short + bytes([count]) if count < 256 else long + count.to_bytes(4, "little"))

    def _save(self, value: Any) -> None:
        kind = type(value)
        if value is None or kind is bool:
            self._write(_SINGLETONS[value])
        elif kind is int:
            self._save_int(value)
        elif kind is float:
            self._write(b"G", struct.pack(">d", value))
        elif id(value) in self._memo:
            self._counted(b"h", b"j", self._memo[id(value)][0])
        elif kind in (str, bytes):
            data = value.encode() if kind is str else value
            self._counted(*((b"\x8c", b"X") if kind is str else (b"C", b"B")), len(data))
            self._write(data)
            self._remember(value)
        elif kind is tuple:
            self._save_tuple(value)
        elif kind in (list, dict):
            self._write(b"]" if kind is list else b"}")
            self._remember(value)
            self._save_items(value)
        elif isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
            self._save_global(value)
        else:
            self._save_object(value)

    def _save_int(self, value: int) -> None:
        if 0 <= value < 65536:
            self._write(
                b"K" + bytes([value]) if value < 256 else b"M" + value.to_bytes(2, "little")
            )
        elif -(2**31) <= value < 2**31:
            self._write(b"J", value.to_bytes(4, "little", signed=True))
        else:
            size = value.bit_length() // 8 + 1
            self._counted(b"\x8a", b"\x8b", size)
            self._write(value.to_bytes(size, "little", signed=True))

    def _save_all(self, before: bytes, values: Any, after: bytes) -> None:
        self._write(before)
        for value in values:
            self._save(value)
        self._write(after)

    def _save_tuple(self, value: tuple[Any, ...]) -> None:
        if len(value) > 3:
            self._save_all(b"(", value, b"t")
        else:
            self._save_all(b"", value, (b")", b"\x85", b"\x86", b"\x87")[len(value)])
        if id(value) in self._memo:
            # It was reached again through one of its own items, and that copy is the one to keep.
            self._write(b"0")
            self._save(value)
        elif value:
            self._remember(value)

    def _save_items(self, value: Any) -> None:
        is_dict = isinstance(value, dict)
        items = [part for pair in value.items() for part in pair] if is_dict else value
        if len(value) > 1:
            self._save_all(b"(", items, b"u" if is_dict else b"e")
        elif len(value):
            self._save_all(b"", items, b"s" if is_dict else b"a")

    def _save_global(self, value: Any) -> None:
        module, name = value.__module__, value.__qualname__
        found = sys.modules.get(module)
        for part in name.split("."):
            found = getattr(found, part, None)
        if "<locals>" in name:
            raise AttributeError(f"Can't get local object '{name}'")
        if found is not value:
            if module.partition(".")[0] in ("builtins", "tensorflow", "numpy", "keras"):
                raise NotImplementedError(f"graphloop cannot pickle {value!r}")
            raise PicklingError(f"Can't pickle {value!r}: it's not found as {module}.{name}")
        self._save_all(b"", (module, name), b"\x93")
        self._remember(value)

    def _save_call(self, module: str, name: str, *args: Any) -> None:
        self._save_all(b"", (module, name), b"\x93")
        self._save_all(b"", [args], b"R")

    def _save_object(self, value: Any) -> None:
        items: Any
        kind, state, items = type(value), None, None
        if hasattr(kind, "__reduce_ex__") or hasattr(kind, "__reduce__"):
            recipe = (
                value.__reduce_ex__(4) if hasattr(kind, "__reduce_ex__") else value.__reduce__()
            )
            self._save_all(b"", recipe[:2], b"R")
            state = recipe[2] if len(recipe) > 2 else None
        elif _is_numpy(value):
            self._save_numpy(value)
        elif (recipe := _recipe(value)) is not None:
            self._save_all(b"", recipe, b"R")
            items = value if isinstance(value, dict) else None
        else:
            arguments = _arguments_of_new(value)
            self._save_all(b"", (kind, arguments), b"\x81")
            state = value.__getstate__() if hasattr(kind, "__getstate__") else _state(value)
            items = value if isinstance(value, (list, dict)) else None
        self._remember(value)
        if items is not None:
            self._save_items(items)
        if state is not None:
            self._save_all(b"", [state], b"b")

    def _save_numpy(self, value: Any) -> None:
        if not hasattr(value, "shape"):
            if not hasattr(value, "itemsize"):
                raise NotImplementedError(f"graphloop cannot pickle {value!r}")
            self._save_call("numpy", "dtype", value.str)
        elif value.dtype.kind not in "biuf":
            self._save_call("numpy", "array", value.tolist(), value.dtype)
        elif type(value).__name__ == "ndarray":
            arguments = value.tobytes(), value.dtype, value.shape, "C"
            self._save_call("numpy._core.numeric", "_frombuffer", *arguments)
        else:
            self._save_call("numpy._core.multiarray", "scalar", value.dtype, value.tobytes())


def _recipe(value: Any) -> tuple[Any, tuple[Any, ...]] | None:
    """A callable and its arguments, for the library's classes that are not made of attributes."""
    kind = type(value)
    if kind in (set, frozenset):
        return kind, (list(value),)
    if kind in (range, slice):
        return kind, (value.start, value.stop, value.step)
    if kind is complex:
        return kind, (value.real, value.imag)
    if isinstance(value, BaseException):
        return kind, value.args
    if isinstance(value, types.MethodType):
        return getattr, (value.__self__, value.__name__)
    if hasattr(kind, "__members__"):
        return kind, (value.value,)
    return None


def _arguments_of_new(value: Any) -> tuple[Any, ...]:
    if hasattr(value, "__getnewargs__"):
        return value.__getnewargs__()
    if hasattr(value, "_fields") and isinstance(value, tuple):
        return tuple(value)
    base: Any
    for base in int, float, str, bytes, tuple, frozenset, set:
        if isinstance(value, base):
            return (base(value),)
    if isinstance(value, types.GeneratorType):
        raise TypeError("cannot pickle 'generator' object")
    is_plain = isinstance(value, (list, dict)) or type(value).__new__ is object.__new__
    if not is_plain and not isinstance(type(value).__new__, types.FunctionType):
        raise NotImplementedError(f"graphloop cannot pickle a '{type(value).__name__}' object")
    return ()


def _state(value: Any) -> Any:
    attributes = dict(getattr(value, "__dict__", ())) or None
    slots = {
        name: getattr(value, name) for name in _slot_names(type(value)) if hasattr(value, name)
    }
    return (attributes, slots) if slots else attributes
