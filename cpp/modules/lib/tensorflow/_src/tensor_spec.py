"""`tf.TensorSpec` and its base: the dtype and shape of a value, and the order among shapes."""

from __future__ import annotations

from typing import Any

from _tensorflow import DType, Tensor, TensorShape, as_dtype, convert

# A shape as plain values, which hash and compare cheaply. None is an unknown rank or size.
Dims = Any


def dims_of(shape: TensorShape) -> Dims:
    return None if shape.rank is None else tuple(shape.as_list())


def is_subshape(dims: Dims, general: Dims) -> bool:
    """Whether every tensor of shape `dims` also has the shape `general`."""
    if general is None:
        return True
    if dims is None or len(dims) != len(general):
        return False
    return all(wide is None or size == wide for size, wide in zip(dims, general))


def common_shape(a: Dims, b: Dims) -> Dims:
    """The most specific shape of which both are subshapes."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple(x if x == y else None for x, y in zip(a, b))


class TypeSpec:
    """The type of a tensor, or of a value that is made of tensors."""

    value_type: Any

    def _parts(self) -> list[TensorSpec]:
        """The spec of each of those tensors."""
        raise NotImplementedError

    def _rebuild(self, tensors: Any) -> Any:
        """The value, which takes as many from an iterator as it has parts."""
        raise NotImplementedError

    def _kind(self) -> Any:
        """All that the shapes of its parts do not say."""
        raise NotImplementedError

    def _with_shape(self, shape: Any) -> Any:
        raise NotImplementedError("graphloop cannot batch, split or join elements of " + repr(self))

    def _stack(self, rows: list[Any]) -> Any:
        """A batch of such values."""
        raise NotImplementedError(f"graphloop cannot batch elements of {self!r}")

    @staticmethod
    def from_value(value: Any) -> Any:
        return type_spec_from_value(value)

    def is_compatible_with(self, spec_or_value: Any) -> bool:
        other = type_spec_from_value(spec_or_value)
        if type(other) is not type(self) or len(self._parts()) != len(other._parts()):
            return False
        return all(map(TensorSpec.is_compatible_with, self._parts(), other._parts()))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))


class TensorSpec(TypeSpec):
    value_type = Tensor

    def __init__(self, shape: Any, dtype: Any = "float32", name: str | None = None) -> None:
        self.shape = TensorShape(shape)
        self.dtype: DType = as_dtype(dtype)
        self.name = name

    @classmethod
    def from_tensor(cls, tensor: Any, name: str | None = None) -> TensorSpec:
        return cls(tensor.shape, tensor.dtype, name)

    @classmethod
    def from_spec(cls, spec: TensorSpec, name: str | None = None) -> TensorSpec:
        return cls(spec.shape, spec.dtype, name or spec.name)

    def is_compatible_with(self, spec_or_tensor: Any) -> bool:  # type: ignore[override]
        other = spec_or_tensor
        if has_own_spec(other):
            return False
        dtype = getattr(other.dtype, "base_dtype", None)  # An array's has none.
        return self.dtype is dtype and self.shape.is_compatible_with(other.shape)

    def is_subtype_of(self, other: Any) -> bool:
        return (
            isinstance(other, TensorSpec)
            and self.dtype is other.dtype
            and is_subshape(dims_of(self.shape), dims_of(other.shape))
        )

    def _parts(self) -> list[TensorSpec]:
        return [self]

    def _rebuild(self, tensors: Any) -> Any:
        return next(tensors)

    def _with_shape(self, shape: Any) -> Any:
        return TensorSpec(shape, self.dtype)

    def _key(self) -> tuple[Any, ...]:
        return dims_of(self.shape), self.dtype.name, self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TensorSpec) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"TensorSpec(shape={self.shape}, dtype={self.dtype!r}, name={self.name!r})"


def type_spec_from_value(value: Any) -> Any:
    if isinstance(value, TypeSpec):
        return value
    if hasattr(value, "_type_spec"):
        return value._type_spec
    return TensorSpec.from_tensor(value if isinstance(value, Tensor) else convert(value))


def has_own_spec(value: Any) -> bool:
    """Whether this is a compound tensor, a dataset or an iterator, or the spec of one."""
    if isinstance(value, TypeSpec):
        return not isinstance(value, TensorSpec)
    return hasattr(type(value), "_type_spec")
