"""JSON to and from Python's values."""

from __future__ import annotations

from json._encoder import JSONEncoder as JSONEncoder
from json._reader import JSONDecodeError as JSONDecodeError
from json._reader import Reader
from typing import Any


def dumps(obj: Any, *, cls: Any = None, **options: Any) -> str:
    return (cls or JSONEncoder)(**options).encode(obj)


def dump(obj: Any, fp: Any, **options: Any) -> None:
    fp.write(dumps(obj, **options))


def loads(s: str | bytes, *, object_hook: Any = None, object_pairs_hook: Any = None) -> Any:
    def make_object(pairs: list[tuple[str, Any]]) -> Any:
        return dict(pairs) if object_hook is None else object_hook(dict(pairs))

    if not isinstance(s, (str, bytes)):
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    text = s.decode() if isinstance(s, bytes) else s
    return Reader(text, object_pairs_hook or make_object).document()


def load(fp: Any, **options: Any) -> Any:
    return loads(fp.read(), **options)
