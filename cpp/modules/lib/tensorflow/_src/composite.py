"""Values that stand for one tensor as they pass through a loop, a branch or a call."""

from __future__ import annotations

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


def to_tensor(value: Any) -> Tensor:
    return value._component() if isinstance(value, Composite) else convert(value)


def from_tensor(original: Any, tensor: Tensor) -> Any:
    return original._with_component(tensor) if isinstance(original, Composite) else tensor


def rebuild(structure: Any, tensors: Any) -> Any:
    """`structure` with these tensors for its leaves. A None takes none, and stays."""
    remaining = iter(tensors)
    return nest.map_structure(
        lambda leaf: None if leaf is None else from_tensor(leaf, next(remaining)), structure
    )


def read_variables(structure: Any) -> Any:
    """Replaces each resource variable by its value. A ref variable is already a node's output."""

    def read(leaf: Any) -> Any:
        return convert(leaf) if isinstance(leaf, VariableCore) and not leaf.dtype.is_ref else leaf

    return nest.map_structure(read, structure)
