"""What a tf.function looks at in its arguments to decide whether an earlier trace serves."""

from __future__ import annotations

from typing import Any

from _tensorflow import SlicesCore, Tensor, VariableCore, convert

from tensorflow._src import nest
from tensorflow._src.composite import Composite, to_tensors
from tensorflow._src.tensor_spec import (
    Dims,
    TensorSpec,
    dims_of,
    has_own_spec,
    type_spec_from_value,
)

PLAIN = (int, float, str, bytes, type(None))


class TraceType:
    """The base of what a program's `__tf_tracing_type__` returns."""


class OwnType:
    """Such a type as part of a key. A trace serves the calls of its subtypes that come later."""

    made = 0

    def __init__(self, trace_type: Any) -> None:
        self.trace_type = trace_type
        self.serial = OwnType.made = OwnType.made + 1

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, OwnType):
            return False
        old, new = (self, other) if self.serial < other.serial else (other, self)
        return bool(
            new.trace_type == old.trace_type or new.trace_type.is_subtype_of(old.trace_type)
        )

    def __hash__(self) -> int:
        return 0


class Signature:
    """The arguments of one call, as a `key` that must be equal and `shapes` that must fit.

    The key has one description for each argument: ("tensor", dtype), ("variable", dtype,
    trainable, first alias), ("composite", type, details), ("value", value), ("object", object), or
    ("nest", type, keys, descriptions). `leaves` are the arguments that become inputs of the graph.
    """

    def __init__(self, values: list[Any], keywords: list[str]) -> None:
        self.values = values
        self.keywords = keywords
        self.leaves: list[Any] = []
        self.shapes: list[Dims] = []
        self.spec_names: dict[int, str] = {}
        self._aliases: dict[int, int] = {}
        self.descriptions = tuple([self._describe(value) for value in values])
        self.key = self.descriptions, tuple(keywords)

    def _describe(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, (Tensor, TensorSpec)):
            if isinstance(value, TensorSpec) and value.name:
                self.spec_names[len(self.leaves)] = value.name
            self._add(value, dims_of(value.shape))
            return "tensor", value.dtype.base_dtype
        if isinstance(value, (list, tuple, dict)):
            keys = tuple(sorted(value)) if isinstance(value, dict) else None
            return "nest", type(value), keys, tuple(map(self._describe, nest.children(value)))
        if isinstance(value, VariableCore):
            return self._describe_variable(value)
        if has_own_spec(value):
            spec = type_spec_from_value(value)
            parts = spec._parts()
            for leaf, part in zip(parts if spec is value else to_tensors(value), parts):
                self._add(leaf, dims_of(part.shape))
            return "composite", spec.value_type, spec._kind()
        if hasattr(type(value), "__tf_tracing_type__"):
            return "object", OwnType(value.__tf_tracing_type__(None))
        if isinstance(value, Composite):
            self._add(value, ())
            return "composite", type(value), value._type_key()
        if isinstance(value, SlicesCore):
            return "composite", type(value), tuple(map(self._describe, to_tensors(value)))
        if is_array(value):
            return self._describe(convert(value))
        if isinstance(value, PLAIN):
            return "value", value if value == value else "nan"
        try:
            hash(value)
        except TypeError:
            raise TypeError(
                f"Could not generate a TraceType for {value!r}, since it is not hashable. Pass "
                "tensors, or lists, tuples and dicts of them."
            ) from None
        return "object", value

    def _describe_variable(self, variable: Any) -> tuple[Any, ...]:
        if variable.dtype.is_ref:
            return self._describe(convert(variable))
        alias = self._aliases.setdefault(id(variable), len(self.leaves))
        self._add(variable, dims_of(variable.shape))
        return "variable", variable.dtype, variable.trainable, alias

    def _add(self, leaf: Any, dims: Dims) -> None:
        self.leaves.append(leaf)
        self.shapes.append(dims)

    def tensors(self) -> list[Any]:
        """What to pass for each input of the graph."""
        return [leaf if isinstance(leaf, Tensor) else _tensor_of(leaf) for leaf in self.leaves]


def _tensor_of(leaf: Any) -> Any:
    if isinstance(leaf, TensorSpec):
        raise TypeError(f"A tf.function cannot be called with {leaf}: use get_concrete_function.")
    return leaf._component() if isinstance(leaf, Composite) else leaf.handle


def is_array(value: Any) -> bool:
    """Whether this is an array or a scalar of NumPy's, which count as tensors."""
    return hasattr(value, "dtype") and hasattr(value, "shape") and not isinstance(value, type)


def is_input(leaf: Any) -> bool:
    """Whether `Signature` counts this among its `leaves`."""
    return isinstance(leaf, (Composite, SlicesCore)) or is_array(leaf) or has_own_spec(leaf)


def cast_to_spec(spec: Any, value: Any) -> Any:
    """`value` as a tensor that fits `spec`."""
    if has_own_spec(spec) or has_own_spec(value):
        if not spec.is_compatible_with(value):
            raise TypeError(
                "Binding inputs to tf.function failed due to "
                f"`Can not cast {type_spec_from_value(value)} to {spec}`."
            )
        return spec if isinstance(value, type(spec)) else spec._rebuild(iter(to_tensors(value)))
    try:
        tensor = value if isinstance(value, TensorSpec) else convert(value, None, None, spec.dtype)
    except (TypeError, ValueError) as error:
        reason = str(error)
    else:
        given = TensorSpec.from_tensor(tensor)
        if given.is_subtype_of(spec):
            return tensor
        reason = f"Can not cast {given} to {spec}"
    raise TypeError(f"Binding inputs to tf.function failed due to `{reason}`.")
