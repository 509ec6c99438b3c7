"""`tf.nest`: nested lists, tuples and dicts, taken apart and put back together.

A dict's values come in the order of its sorted keys. Anything else, None included, is a leaf.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from _tensorflow import SlicesCore

_NESTS = (list, tuple, dict)


class Compound:
    """A ragged, sparse or complex tensor, which is made of several dense ones."""

    __array_priority__ = 100
    dtype: Any

    @property
    def _type_spec(self) -> Any:
        raise NotImplementedError

    def _components(self) -> list[Any]:
        raise NotImplementedError

    def _map(self, function: Callable[[Any], Any]) -> Any:
        return self._type_spec._rebuild(map(function, self._components()))

    def _rows(self) -> list[Any]:
        return self.__array__()

    def _printed(self, summarize: int) -> Any:
        """The string tensor that `tf.print` shows."""
        return self.__array__()

    def __array__(self, dtype: Any = None) -> Any:
        raise NotImplementedError(f"graphloop does not support a {type(self).__name__} here")


# The leaves that have `_components` and `_map`.
SEVERAL = SlicesCore, Compound


def is_nested(seq: Any) -> bool:
    return isinstance(seq, _NESTS)


def children(structure: Any) -> Any:
    """The items one level down, in the order of `flatten`."""
    if not isinstance(structure, dict):
        return structure
    try:
        keys = sorted(structure)
    except TypeError:
        raise TypeError("nest only supports dicts with sortable keys.") from None
    return [structure[key] for key in keys]


def like(structure: Any, items: list[Any]) -> Any:
    """A container of `structure`'s type whose `children` are `items`."""
    kind = type(structure)
    if isinstance(structure, dict):
        by_key = dict(zip(sorted(structure), items))
        result = (
            kind(structure.default_factory) if hasattr(structure, "default_factory") else kind()
        )
        for key in structure:
            result[key] = by_key[key]
        return result
    return kind(*items) if hasattr(structure, "_fields") else kind(items)


def _expanded(structure: Any) -> Any:
    """Each leaf of several tensors as a list of them."""
    return map_structure(
        lambda leaf: leaf._components() if isinstance(leaf, SEVERAL) else leaf, structure
    )


def flatten(structure: Any, expand_composites: bool = False) -> list[Any]:
    if expand_composites:
        structure = _expanded(structure)
    if not isinstance(structure, _NESTS):
        return [structure]
    leaves = []
    for child in children(structure):
        if isinstance(child, _NESTS):
            leaves.extend(flatten(child))
        else:
            leaves.append(child)
    return leaves


def _pack(structure: Any, leaves: Iterator[Any]) -> Any:
    if not isinstance(structure, _NESTS):
        return next(leaves)
    return like(structure, [_pack(child, leaves) for child in children(structure)])


def pack_sequence_as(structure: Any, flat_sequence: Any, expand_composites: bool = False) -> Any:
    wanted = len(flatten(structure, expand_composites))
    if wanted != len(flat_sequence):
        raise ValueError(
            f"Could not pack sequence. Structure had {wanted} atoms, but flat_sequence had "
            f"{len(flat_sequence)} items. Structure: {structure}, flat_sequence: {flat_sequence}."
        )
    leaves = iter(flat_sequence)
    if not expand_composites:
        return _pack(structure, leaves)
    return map_structure(
        lambda leaf: (
            leaf._map(lambda _: next(leaves)) if isinstance(leaf, SEVERAL) else next(leaves)
        ),
        structure,
    )


def _same_type(a: Any, b: Any) -> bool:
    if hasattr(a, "_fields") and hasattr(b, "_fields"):
        return type(a).__name__ == type(b).__name__ and a._fields == b._fields
    return type(a) is type(b) or (isinstance(a, dict) and isinstance(b, dict))


def _difference(a: Any, b: Any, check_types: bool) -> tuple[type[Exception], str] | None:
    """The error that the first difference between two structures calls for, and its reason."""
    if is_nested(a) != is_nested(b):
        sequence, leaf = (a, b) if is_nested(a) else (b, a)
        return ValueError, f"Substructure {sequence!r} is a sequence, while {leaf!r} is not"
    if not is_nested(a):
        return None
    if check_types and not _same_type(a, b):
        return TypeError, f"The first has type {type(a).__name__}, the second {type(b).__name__}"
    if isinstance(a, dict) and isinstance(b, dict) and set(a) != set(b):
        return ValueError, f"The first has keys {list(a)}, the second {list(b)}"
    if len(a) != len(b):
        return ValueError, f"The first has {len(a)} elements, the second {len(b)}"
    for left, right in zip(children(a), children(b)):
        if difference := _difference(left, right, check_types):
            return difference
    return None


def assert_same_structure(
    nest1: Any, nest2: Any, check_types: bool = True, expand_composites: bool = False
) -> None:
    if difference := _difference(nest1, nest2, check_types):
        error, reason = difference
        raise error(
            "The two structures don't have the same nested structure.\n\n"
            f"First structure: {nest1}\n\nSecond structure: {nest2}\n\nMore specifically: {reason}"
        )


def map_structure(
    func: Callable[..., Any],
    *structure: Any,
    check_types: bool = True,
    expand_composites: bool = False,
) -> Any:
    if not callable(func):
        raise TypeError(f"func must be callable, got: {func}")
    if not structure:
        raise ValueError("Must provide at least one structure")
    first = structure[0]
    for other in structure[1:]:
        assert_same_structure(first, other, check_types)
    results = [
        func(*leaves) for leaves in zip(*[flatten(each, expand_composites) for each in structure])
    ]
    return (
        pack_sequence_as(first, results, True) if expand_composites else _pack(first, iter(results))
    )


def flatten_up_to(shallow: Any, deep: Any) -> list[Any]:
    """The parts of `deep` that stand where `shallow` has its leaves, each kept whole."""
    if not is_nested(shallow):
        return [deep]
    if not is_nested(deep) or len(deep) != len(shallow):
        raise ValueError(
            "The two structures don't have the same nested structure.\n\n"
            f"First structure: {shallow}\n\nSecond structure: {deep}"
        )
    pairs = zip(children(shallow), children(deep))
    return [part for left, right in pairs for part in flatten_up_to(left, right)]
