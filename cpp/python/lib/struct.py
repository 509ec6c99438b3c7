"""Numbers and bytes, packed into records."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

_SIZES = dict(zip("xcbB?hHiIlLqQefds", (1, 1, 1, 1, 1, 2, 2, 4, 4, 4, 4, 8, 8, 2, 4, 8, 1)))
_FRACTION_BITS = {"e": 10, "f": 23, "d": 52}


class error(Exception):
    pass


def _fields(format: str) -> tuple[Any, list[tuple[str, int, int]], int]:
    """The byte order; the code, offset and size of each value; and the size of the whole."""
    order = format[0] if format[:1] in ("<", ">", "!", "=", "@") else "@"
    fields, offset, digits = [], 0, ""
    for code in format.removeprefix(order).replace(" ", ""):
        if code.isdigit():
            digits += code
            continue
        if code not in _SIZES:
            raise error("bad char in struct format")
        count, digits = int(digits or 1), ""
        size = 8 if order == "@" and code in "lL" else _SIZES[code]
        offset += -offset % size if order == "@" else 0
        if code == "s":
            fields.append((code, offset, count))
        elif code != "x":
            fields += [(code, offset + index * size, size) for index in range(count)]
        offset += count * size
    return "big" if order in ">!" else "little", fields, offset


def _float_bits(value: float, size: int, width: int) -> int:
    top = (1 << (8 * size - 1 - width)) - 1
    sign = int(math.copysign(1, value) < 0) << (8 * size - 1)
    if not math.isfinite(value):
        return sign | top << width | math.isnan(value) << (width - 1)
    exponent = max(math.frexp(value)[1] - 1, 1 - top // 2) if value else 1 - top // 2
    bits = ((exponent + top // 2 - 1) << width) + round(math.ldexp(abs(value), width - exponent))
    if bits >= top << width:
        raise OverflowError("float too large to pack")
    return sign | bits


def _float_from(bits: int, size: int, width: int) -> float:
    top = (1 << (8 * size - 1 - width)) - 1
    exponent, fraction = bits >> width & top, bits & ((1 << width) - 1)
    if exponent == top:
        value = math.nan if fraction else math.inf
    else:
        value = math.ldexp(fraction | bool(exponent) << width, max(exponent, 1) - top // 2 - width)
    return -value if bits >> (8 * size - 1) else value


def calcsize(format: str) -> int:
    return _fields(format)[2]


def pack(format: str, *values: Any) -> bytes:
    order, fields, total = _fields(format)
    if len(values) != len(fields):
        raise error(f"pack expected {len(fields)} items for packing (got {len(values)})")
    parts, end = [], 0
    for (code, offset, size), value in zip(fields, values):
        if code in "sc":
            data = value[:size].ljust(size, b"\0")
        elif code in _FRACTION_BITS:
            data = _float_bits(float(value), size, _FRACTION_BITS[code]).to_bytes(size, order)
        else:
            try:
                number = int(bool(value)) if code == "?" else value.__index__()
                data = number.to_bytes(size, order, signed=code.islower())
            except (AttributeError, OverflowError):
                raise error(f"'{code}' format cannot hold {value!r}") from None
        parts += [bytes(offset - end), data]
        end = offset + size
    return b"".join(parts) + bytes(total - end)


def unpack(format: str, buffer: bytes) -> tuple[Any, ...]:
    order, fields, total = _fields(format)
    if len(buffer) != total:
        raise error(f"unpack requires a buffer of {total} bytes")

    def read(code: str, data: bytes) -> Any:
        if code in "sc":
            return data
        if code in _FRACTION_BITS:
            return _float_from(int.from_bytes(data, order), len(data), _FRACTION_BITS[code])
        return any(data) if code == "?" else int.from_bytes(data, order, signed=code.islower())

    return tuple(read(code, buffer[offset : offset + size]) for code, offset, size in fields)


def unpack_from(format: str, buffer: bytes, offset: int = 0) -> tuple[Any, ...]:
    return unpack(format, buffer[offset:][: calcsize(format)])


def iter_unpack(format: str, buffer: bytes) -> Iterator[tuple[Any, ...]]:
    size = calcsize(format)
    return (unpack(format, buffer[at : at + size]) for at in range(0, len(buffer), size))
