"""The parts of six that scripts for both Pythons use."""

from __future__ import annotations

from typing import Any

from six import moves as moves

PY2, PY3 = False, True
string_types, integer_types, class_types = (str,), (int,), (type,)
text_type, binary_type = str, bytes
next, callable, print_, u, unichr = next, callable, print, str, chr


def iterkeys(mapping: Any) -> Any:
    return iter(mapping.keys())


def itervalues(mapping: Any) -> Any:
    return iter(mapping.values())


def iteritems(mapping: Any) -> Any:
    return iter(mapping.items())


def b(text: str) -> bytes:
    return text.encode("latin-1")


def ensure_text(text: Any, encoding: str = "utf-8") -> str:
    return text.decode(encoding) if isinstance(text, bytes) else text


def ensure_binary(text: Any, encoding: str = "utf-8") -> bytes:
    return text.encode(encoding) if isinstance(text, str) else text


ensure_str = ensure_text


def with_metaclass(meta: Any, *bases: type) -> Any:
    return meta("Base", bases, {})


def add_metaclass(meta: Any) -> Any:
    return lambda cls: meta(cls.__name__, (cls,), dict(vars(cls)))
