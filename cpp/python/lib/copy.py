"""Shallow and deep copies."""

from __future__ import annotations

from typing import Any

_ATOMS = (
    *(type(None), int, float, bool, str, bytes, range, slice, type, property),
    *(type(len), type(lambda: None), type(...), type(NotImplemented)),
)


def _slot_names(cls: type) -> list[str]:
    names = []
    for base in cls.__mro__:
        slots = getattr(base, "__slots__", ())
        for name in [slots] if isinstance(slots, str) else slots:
            if not name.endswith("__"):
                private = "_" + base.__name__.lstrip("_") if name.startswith("__") else ""
                names.append(private + name)
    return names


def _rebuild(original: Any, convert: Any, memo: dict[int, Any]) -> Any:
    cls: Any = type(original)
    slots = _slot_names(cls)
    if isinstance(original, (tuple, frozenset)):
        base: Any = tuple if isinstance(original, tuple) else frozenset
        duplicate = base.__new__(cls, [convert(item) for item in original])
    elif isinstance(original, (list, dict, set)) or hasattr(original, "__dict__") or slots:
        # Known to the memo before its parts are copied, since they may refer back to it.
        duplicate = memo[id(original)] = cls.__new__(cls)
    else:
        raise TypeError(f"cannot copy '{cls.__name__}' object")
    for name, value in getattr(original, "__dict__", {}).items():
        duplicate.__dict__[name] = convert(value)
    for name in slots:
        if hasattr(original, name) and name not in getattr(original, "__dict__", ()):
            object.__setattr__(duplicate, name, convert(getattr(original, name)))
    if isinstance(original, BaseException):
        duplicate.args = convert(original.args)
    elif isinstance(original, list):
        list.extend(duplicate, [convert(item) for item in original])
    elif isinstance(original, set):
        set.update(duplicate, [convert(item) for item in original])
    elif isinstance(original, dict):
        dict.update(duplicate, [(convert(key), convert(value)) for key, value in original.items()])
    return duplicate


def copy(x: Any) -> Any:
    if isinstance(x, _ATOMS):
        return x
    return x.__copy__() if hasattr(x, "__copy__") else _rebuild(x, lambda part: part, {})


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    if isinstance(x, _ATOMS):
        return x
    known = {} if memo is None else memo
    if id(x) not in known:
        if hasattr(x, "__deepcopy__"):
            known[id(x)] = x.__deepcopy__(known)
        elif hasattr(x, "__func__") and hasattr(x, "__self__"):
            known[id(x)] = getattr(deepcopy(x.__self__, known), x.__name__)
        else:
            known[id(x)] = _rebuild(x, lambda part: deepcopy(part, known), known)
        # Keeping the original alive keeps its id from being used again.
        known.setdefault(id(known), []).append(x)
    return known[id(x)]
