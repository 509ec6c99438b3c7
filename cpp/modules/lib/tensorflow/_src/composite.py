"""Values that stand for tensors as they pass through a loop, a branch or a call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _tensorflow import Tensor, VariableCore, convert

from tensorflow._src import nest


class Composite:
    """A Python object whose changing part is a single tensor: a TensorArray or a Dataset."""

    def _component(self) -> Tensor:
        raise NotImplementedError

    def _with_component(self, tensor: Tensor) -> Any:
        """The same kind of object, around another tensor."""
        raise NotImplementedError

    def _type_key(self) -> Any:
        """Equal for two objects that one trace serves."""
        raise NotImplementedError


def identity_of(variable: Any) -> Tensor:
    """The variable's own handle, even if this is what stands for it as a tf.function's argument."""
    return getattr(variable, "_stands_for", variable._handle)


def components(value: Any) -> list[Any]:
    """What a leaf is made of, which for anything but slices and compounds is one thing."""
    if isinstance(value, nest.SEVERAL):
        return value._components()
    return [value._component() if isinstance(value, Composite) else value]


def to_tensors(value: Any) -> list[Tensor]:
    parts = components(value)
    return parts if isinstance(value, Composite) else [convert(part) for part in parts]


def from_tensors(original: Any, tensors: Iterator[Tensor]) -> Any:
    """A leaf like `original`, which takes as many of `tensors` as it has components."""
    if isinstance(original, nest.SEVERAL):
        return original._map(lambda _: next(tensors))
    tensor = next(tensors)
    return original._with_component(tensor) if isinstance(original, Composite) else tensor


def rebuild(structure: Any, tensors: Any) -> Any:
    """`structure` with these tensors for its leaves. A None takes none, and stays."""
    remaining = iter(tensors)
    return nest.map_structure(
        lambda leaf: None if leaf is None else from_tensors(leaf, remaining), structure
    )


def read_variables(structure: Any) -> Any:
    """Replaces each resource variable by its value. A ref variable is already a node's output."""

    def read(leaf: Any) -> Any:
        return convert(leaf) if isinstance(leaf, VariableCore) and not leaf.dtype.is_ref else leaf

    return nest.map_structure(read, structure)
