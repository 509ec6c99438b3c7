"""The value that stands for anything unknown, and the nodes that stand for unknown ops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import _sketching
import _tensorflow

# How many items an unknown collection is taken to have.
FEW = 3
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor".split()

# The profile tells values apart by address, so the first many must not share one.
_MOST_KEPT = 20_000
_kept: list[Opaque] = []


class Opaque:
    """Anything done to it succeeds, and gives another. The label says where it came from, such as
    "gym.make().step", and is all there is to judge a call by. Where an op in a graph wants a
    tensor, it becomes one of unknown shape."""

    __array_priority__ = 100  # An array gives way to it, and does not visit each element.
    _label = "?"
    _symbolic = False  # It is a tensor or an op of a graph.
    _owner_symbolic = False  # It is an attribute of one.
    _computed = False  # An operator made it, which was an op if its operands were tensors.
    _counts = False  # As a loop's iterable it gives 0, 1, 2... (or pairs that start so).
    _pairs = False
    _loaded = False  # It is the whole of an array from a file.
    _length: int | None = None
    _tensor: Any = None

    def __init__(self, label: str = "?") -> None:
        self._label = label if len(label) < 120 else label[:20] + label[-100:]
        if len(_kept) < _MOST_KEPT:
            _kept.append(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in ("__version__", "__name__"):
            raise AttributeError(name)
        member = Opaque(f"{self._label}.{name}")
        member._owner_symbolic = self._symbolic
        member._loaded = self._loaded and name == "astype"
        setattr(self, name, member)
        return member

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        from _sketch import foreign

        return foreign.call(self, args, kwargs)

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        from _sketch import foreign

        return (foreign.base_class(self._label),)

    def __getitem__(self, key: Any) -> Opaque:
        # With a plain index, it may as well be a list of tensors.
        if self._symbolic and isinstance(key, (slice, tuple)):
            return add_nodes()
        part = self._part()
        part._computed = isinstance(key, tuple) and any(isinstance(each, slice) for each in key)
        return part

    def __setitem__(self, key: Any, value: Any) -> None:
        pass

    def __delitem__(self, key: Any) -> None:
        pass

    def __iter__(self) -> Iterator[Any]:
        return iter([self._item(index) for index in range(self._length or FEW)])

    def __next__(self) -> Opaque:
        return self._part()

    def __contains__(self, item: Any) -> bool:
        return True

    def __enter__(self) -> Opaque:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __eq__(self, other: object) -> Any:
        return False if other is None else Opaque()  # As `is None` has it.

    def __hash__(self) -> int:
        # Two from the same source may be equal, so they are never two keys of a cache.
        return hash(self._label)

    def __int__(self) -> int:
        return 1

    def __float__(self) -> float:
        return 1.0

    def __format__(self, spec: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return "unknown"

    def _part(self) -> Opaque:
        part = Opaque(self._label + "[]")
        part._symbolic = self._symbolic
        return part

    def _item(self, index: int) -> Any:
        if self._pairs:
            return index, self._part()
        return index if self._counts else self._part()

    def _arithmetic(self, other: Any = None) -> Opaque:
        if self._symbolic or is_symbolic(other):
            return add_nodes()
        result = Opaque(self._label + "+")
        result._computed = True
        return result

    def _comparison(self, other: Any) -> Opaque:
        return Opaque()


def _operator(name: str) -> Any:
    """Beside a tensor of a graph, this is the tensor's own operator."""

    def operate(self: Opaque, other: Any) -> Any:
        is_tensor = isinstance(other, (_tensorflow.Tensor, _tensorflow.VariableCore))
        if is_tensor and not _tensorflow.executing_eagerly():
            try:
                own = _tensorflow.convert(self, other.dtype.base_dtype)
                return getattr(own, name)(other)
            except (TypeError, ValueError):
                pass
        return self._arithmetic(other)

    return operate


for _name in ARITHMETIC:
    setattr(Opaque, f"__{_name}__", _operator(f"__{_name}__"))
    setattr(Opaque, f"__r{_name}__", _operator(f"__r{_name}__"))
for _name in "neg", "pos", "abs", "invert", "lshift", "rshift":
    setattr(Opaque, f"__{_name}__", Opaque._arithmetic)
for _name in "lt", "le", "ne", "gt", "ge":
    setattr(Opaque, f"__{_name}__", Opaque._comparison)


def own_value(name: str) -> Opaque:
    """For a variable of the program's. The mark keeps its name from being taken for a library's."""
    return Opaque("?" + name)


def is_symbolic(value: Any) -> bool:
    if isinstance(value, Opaque):
        return value._symbolic
    return isinstance(value, (_tensorflow.Tensor, _tensorflow.Operation, _tensorflow.VariableCore))


def leaves(value: Any, depth: int = 3) -> list[Any]:
    """What lists, tuples and dicts hold. Of a long one only the ends are looked at."""
    if depth == 0 or not isinstance(value, (list, tuple, dict)):
        return [value]
    items = list(value.values()) if isinstance(value, dict) else value
    if len(items) > 16:
        items = [*items[:8], *items[-8:]]
    return [leaf for item in items for leaf in leaves(item, depth - 1)]


def holds_opaque(value: Any) -> bool:
    return Opaque in map(type, leaves(value, 4))


def add_nodes(name: str = "op", kind: str = "ops") -> Opaque:
    """Stands for what the function of this name would build. Eagerly it adds nothing."""
    result = Opaque(f"{name}()")
    if not _tensorflow.executing_eagerly():
        result._tensor = _sketching.unknown(kind)
        result._symbolic = True
    return result
