"""`tf.RaggedTensor`: values, and the places where they split into rows."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from _tensorflow import EagerTensor, TensorShape, as_dtype, constant_value, convert, op

from tensorflow._src import array_ops, dispatch, elementwise, fills, nest, reductions
from tensorflow._src.callbacks import compute
from tensorflow._src.ragged import partitions
from tensorflow._src.tensor_spec import TensorSpec, TypeSpec


def _later(module: str, name: str) -> Any:
    """A method from a module that imports this one."""
    return lambda *args, **kwargs: getattr(
        __import__(f"tensorflow._src.ragged.{module}", fromlist=[name]), name
    )(*args, **kwargs)


def as_tensor(value: Any, hint: Any = None) -> Any:
    return value if isinstance(value, RaggedTensor) else convert(value, hint=hint)


def row_count(value: Any, dtype: Any = "int64") -> Any:
    return (
        value.nrows(dtype) if isinstance(value, RaggedTensor) else array_ops.shape(value, dtype)[0]
    )


class RaggedTensor(nest.Compound):
    """`width` is the length of every row, where that is so by construction."""

    def __init__(self, values: Any, row_splits: Any, width: int | None = None) -> None:
        dispatch.note_approximation("What is done with a RaggedTensor")
        self.values = values
        self.row_splits = row_splits
        self._width = width

    @classmethod
    def from_row_splits(
        cls, values: Any, row_splits: Any, name: Any = None, validate: bool = True
    ) -> Any:
        values, splits = as_tensor(values), partitions.as_indices(row_splits)
        return cls(values, partitions.checked(splits, row_count(values)) if validate else splits)

    @classmethod
    def from_row_lengths(
        cls, values: Any, row_lengths: Any, name: Any = None, validate: bool = True
    ) -> Any:
        splits = partitions.splits_of(partitions.as_indices(row_lengths))
        return cls.from_row_splits(values, splits, name, validate)

    @classmethod
    def from_row_starts(
        cls, values: Any, row_starts: Any, name: Any = None, validate: bool = True
    ) -> Any:
        starts = partitions.as_indices(row_starts)
        splits = array_ops.concat([starts, [row_count(as_tensor(values), starts.dtype)]], 0)
        return cls.from_row_splits(values, splits, name, validate)

    @classmethod
    def from_row_limits(
        cls, values: Any, row_limits: Any, name: Any = None, validate: bool = True
    ) -> Any:
        splits = array_ops.concat([[0], partitions.as_indices(row_limits)], 0)
        return cls.from_row_splits(values, splits, name, validate)

    @classmethod
    def from_value_rowids(
        cls,
        values: Any,
        value_rowids: Any,
        nrows: Any = None,
        name: Any = None,
        validate: bool = True,
    ) -> Any:
        splits = partitions.segment_ids_to_row_splits(value_rowids, nrows)
        return cls.from_row_splits(values, splits, name, validate)

    @classmethod
    def from_uniform_row_length(
        cls,
        values: Any,
        uniform_row_length: Any,
        nrows: Any = None,
        validate: bool = True,
        name: Any = None,
    ) -> Any:
        values, width = as_tensor(values), partitions.as_indices(uniform_row_length, "int64")
        rows = row_count(values) // elementwise.maximum(width, 1) if nrows is None else nrows
        splits = fills.arange(partitions.as_indices(rows, "int64") + 1) * width
        result = cls.from_row_splits(values, splits, name, validate)
        result._width = None if constant_value(width) is None else int(constant_value(width))
        return result

    @classmethod
    def from_nested_row_splits(
        cls, flat_values: Any, nested_row_splits: Any, name: Any = None, validate: bool = True
    ) -> Any:
        for splits in reversed(nested_row_splits):
            flat_values = cls.from_row_splits(flat_values, splits, name, validate)
        return flat_values

    @classmethod
    def from_nested_row_lengths(
        cls, flat_values: Any, nested_row_lengths: Any, name: Any = None, validate: bool = True
    ) -> Any:
        for lengths in reversed(nested_row_lengths):
            flat_values = cls.from_row_lengths(flat_values, lengths, name, validate)
        return flat_values

    from_tensor = staticmethod(_later("conversion", "from_tensor"))
    from_sparse = staticmethod(_later("conversion", "from_sparse"))
    to_tensor = _later("conversion", "to_tensor")
    to_sparse = _later("conversion", "to_sparse")
    merge_dims = _later("shaping", "merge_dims")
    __getitem__ = _later("shaping", "getitem")

    def _levels(self) -> list[RaggedTensor]:
        return [self, *(self.values._levels() if isinstance(self.values, RaggedTensor) else ())]

    dtype = property(lambda self: self.values.dtype)
    flat_values = property(lambda self: self._levels()[-1].values)
    ragged_rank = property(lambda self: len(self._levels()))
    nested_row_splits = property(lambda self: tuple(each.row_splits for each in self._levels()))

    @property
    def shape(self) -> TensorShape:
        splits = self.row_splits.shape.with_rank(1).as_list()[0]
        return TensorShape([splits and splits - 1, self._width]).concatenate(self.values.shape[1:])

    def get_shape(self) -> TensorShape:
        return self.shape

    @property
    def uniform_row_length(self) -> Any:
        return None if self._width is None else convert(self._width, self.row_splits.dtype)

    def nrows(self, out_type: Any = None, name: Any = None) -> Any:
        return array_ops.shape(self.row_splits, out_type or self.row_splits.dtype)[0] - 1

    def row_starts(self, name: Any = None) -> Any:
        return self.row_splits[:-1]

    def row_limits(self, name: Any = None) -> Any:
        return self.row_splits[1:]

    def row_lengths(self, axis: int = 1, name: Any = None) -> Any:
        axis %= len(self.shape)
        if axis < 2:
            return partitions.lengths_of(self.row_splits) if axis else self.nrows()
        if isinstance(self.values, RaggedTensor):
            return self.with_values(self.values.row_lengths(axis - 1))
        sizes = array_ops.shape(self.values, self.row_splits.dtype)
        return self.with_values(fills.fill(sizes[: axis - 1], sizes[axis - 1]))

    def nested_row_lengths(self, name: Any = None) -> tuple[Any, ...]:
        return tuple(each.row_lengths() for each in self._levels())

    def value_rowids(self, name: Any = None) -> Any:
        return partitions.row_splits_to_segment_ids(self.row_splits)

    def nested_value_rowids(self, name: Any = None) -> tuple[Any, ...]:
        return tuple(each.value_rowids() for each in self._levels())

    def bounding_shape(self, axis: Any = None, name: Any = None, out_type: Any = None) -> Any:
        dtype = self.row_splits.dtype
        widths = [
            elementwise.maximum(reductions.reduce_max(each), 0)
            for each in self.nested_row_lengths()
        ]
        sizes = array_ops.concat(
            [[self.nrows(), *widths], array_ops.shape(self.flat_values, dtype)[1:]], 0
        )
        sizes = elementwise.cast(sizes, out_type or dtype)
        return sizes if axis is None else op("GatherV2", None, sizes, axis, 0)

    def with_values(self, new_values: Any) -> RaggedTensor:
        return RaggedTensor(as_tensor(new_values), self.row_splits, self._width)

    def with_flat_values(self, new_values: Any) -> RaggedTensor:
        is_nested = isinstance(self.values, RaggedTensor)
        return self.with_values(
            self.values.with_flat_values(new_values) if is_nested else new_values
        )

    def with_row_splits_dtype(self, dtype: Any) -> RaggedTensor:
        is_nested = isinstance(self.values, RaggedTensor)
        values = self.values.with_row_splits_dtype(dtype) if is_nested else self.values
        return RaggedTensor(values, elementwise.cast(self.row_splits, dtype), self._width)

    def _divide(self, items: Any) -> list[Any]:
        if not isinstance(self.row_splits, EagerTensor):
            raise ValueError("The rows of a RaggedTensor can be listed only in eager mode.")
        splits = self.row_splits.numpy().tolist()
        return [items[start:end] for start, end in zip(splits, splits[1:])]

    def _rows(self) -> list[Any]:
        return self._divide(self.values)

    def to_list(self) -> list[Any]:
        self._divide([])
        is_nested = isinstance(self.values, RaggedTensor)
        return self._divide(self.values.to_list() if is_nested else self.values.numpy().tolist())

    def numpy(self) -> Any:
        import numpy as np

        self._divide([])
        values = self.values.numpy()
        rows = self._divide(values)
        if len(set(map(len, rows))) < 2:
            return values.reshape(len(rows), len(rows[0]) if rows else 0, *values.shape[1:])
        result = np.empty(len(rows), object)
        for index, row in enumerate(rows):
            result[index] = row
        return result

    def _text(self) -> str:
        """The rows as NumPy prints an array of objects."""
        items = self.flat_values.numpy()
        if self.dtype == "string":
            rows: Any = items.tolist()
        else:
            rows = _nested_texts(items)
        for level in reversed(self._levels()):
            rows = level._divide(rows)
        return _wrapped(rows)

    def __repr__(self) -> str:
        if isinstance(self.row_splits, EagerTensor) and isinstance(self.flat_values, EagerTensor):
            return f"<tf.RaggedTensor {self._text()}>"
        return f"tf.RaggedTensor(values={self.values!s}, row_splits={self.row_splits!s})"

    def _printed(self, summarize: int) -> Any:
        def kernel(*parts: Any) -> str:
            tensors = map(convert, parts, [part.dtype for part in spec._parts()])
            return repr(spec._rebuild(tensors))

        spec = self._type_spec
        return compute("RaggedToString", kernel, self._components(), ("string", []))

    def __iter__(self) -> Any:
        return iter(self._rows())

    def __bool__(self) -> bool:
        raise TypeError("RaggedTensor may not be used as a boolean.")

    def __hash__(self) -> int:
        raise TypeError("RaggedTensor is unhashable.")

    @property
    def _type_spec(self) -> RaggedTensorSpec:
        return RaggedTensorSpec(self.shape, self.dtype, self.ragged_rank, self.row_splits.dtype)

    def _components(self) -> list[Any]:
        return [self.flat_values, *self.nested_row_splits]

    _dispatch = staticmethod(_later("operations", "handler"))


class _Text(str):
    def __repr__(self) -> str:
        return str(self)


def _nested_texts(items: Any) -> list[Any]:
    return [_nested_texts(each) if each.ndim else _Text(each) for each in items]


def _wrapped(rows: list[Any]) -> str:
    """A row to a line, unless they all fit on one."""
    is_short = len(text := repr(rows)) <= 75 and len(set(map(len, rows))) != 1
    return text if is_short or len(rows) < 2 else "[" + ",\n ".join(map(repr, rows)) + "]"


def _add_operator(name: str, function: Callable[..., Any], reflects: bool = True) -> None:
    def apply(*operands: Any) -> Any:
        from tensorflow._src.ragged import operations

        return (
            operations.compare(function, *operands)
            if name in ("eq", "ne")
            else operations.on_elements(function, *operands)
        )

    setattr(RaggedTensor, f"__{name}__", apply)
    if reflects:
        setattr(RaggedTensor, f"__r{name}__", lambda self, other: apply(other, self))


for _name in "add sub mul truediv floordiv mod pow and or xor".split():
    _add_operator(_name, getattr(operator, _name + "_" * (_name in ("and", "or"))))
for _name in "eq ne lt le gt ge neg abs invert".split():
    _add_operator(_name, getattr(operator, _name), False)
dispatch.enlist(RaggedTensor)


class RaggedTensorSpec(TypeSpec):
    def __init__(
        self,
        shape: Any = None,
        dtype: Any = "float32",
        ragged_rank: int | None = None,
        row_splits_dtype: Any = "int64",
    ) -> None:
        self.shape, self.dtype = TensorShape(shape), as_dtype(dtype)
        if ragged_rank is None and self.shape.rank is None:
            raise ValueError("Must specify ragged_rank or a shape with a known rank.")
        self.ragged_rank = len(self.shape) - 1 if ragged_rank is None else ragged_rank
        self.row_splits_dtype = as_dtype(row_splits_dtype)
        self.value_type = RaggedTensor if self.ragged_rank else TensorSpec.value_type

    def _sizes(self) -> list[Any]:
        """Of the outermost axis, and of each that has splits."""
        return (self.shape.as_list() if self.shape else [None] * (self.ragged_rank + 1))[
            : self.ragged_rank + 1
        ]

    def _parts(self) -> list[TensorSpec]:
        if not self.ragged_rank:
            return [TensorSpec(self.shape, self.dtype)]
        rows = self._sizes()[0]
        counts = [None if rows is None else rows + 1] + [None] * (self.ragged_rank - 1)
        values = TensorShape([None]).concatenate(self.shape[self.ragged_rank + 1 :])
        return [
            TensorSpec(values, self.dtype),
            *[TensorSpec([n], self.row_splits_dtype) for n in counts],
        ]

    def _rebuild(self, tensors: Any) -> Any:
        values, *nested = [next(tensors) for _ in self._parts()]
        for splits, width in zip(nested[::-1], self._sizes()[::-1]):
            values = RaggedTensor(values, splits, width)
        return values

    def _kind(self) -> Any:
        return self.dtype, self.row_splits_dtype, tuple(self._sizes()[1:])

    def _with_shape(self, shape: Any) -> Any:
        added = len(TensorShape(shape)) - len(self.shape)
        return RaggedTensorSpec(shape, self.dtype, self.ragged_rank + added, self.row_splits_dtype)

    def _stack(self, rows: list[Any]) -> Any:
        from tensorflow._src.ragged import conversion, shaping

        return shaping.stack_rows(
            [conversion.with_ragged_rank(row, self.ragged_rank) for row in rows]
        )

    def is_compatible_with(self, spec_or_value: Any) -> bool:
        if not self.ragged_rank:
            return self._parts()[0].is_compatible_with(spec_or_value)
        return super().is_compatible_with(spec_or_value)

    def __repr__(self) -> str:
        return f"RaggedTensorSpec{self.shape, self.dtype, self.ragged_rank, self.row_splits_dtype}"

    _dispatch = staticmethod(_later("operations", "handler"))
