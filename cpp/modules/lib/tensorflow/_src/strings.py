"""The few ops on string tensors, and the helpers of `tf.compat` for Python's own strings."""

from __future__ import annotations

from typing import Any

from _tensorflow import op


def as_string(
    input: Any,
    precision: int = -1,
    scientific: bool = False,
    shortest: bool = False,
    width: int = -1,
    fill: str = "",
    name: Any = None,
) -> Any:
    style = {"precision": precision, "scientific": scientific, "shortest": shortest}
    return op("AsString", name, input, **style, width=width, fill=fill)


def join(inputs: Any, separator: str = "", name: Any = None) -> Any:
    return op("StringJoin", name, list(inputs), separator=separator)


def as_bytes(bytes_or_text: Any, encoding: str = "utf-8") -> bytes:
    return (
        bytes_or_text.encode(encoding) if isinstance(bytes_or_text, str) else bytes(bytes_or_text)
    )


def as_text(bytes_or_text: Any, encoding: str = "utf-8") -> str:
    return bytes_or_text if isinstance(bytes_or_text, str) else bytes_or_text.decode(encoding)
