"""`tensor[...]`: from Python's subscripts to a StridedSlice node."""

from __future__ import annotations

from typing import Any

from _tensorflow import Dimension, Tensor, constant, convert, op, scope

from tensorflow._src import array_ops, indexing

_MASKS = (
    "begin_mask",
    "end_mask",
    "ellipsis_mask",
    "new_axis_mask",
    "shrink_axis_mask",
)


class _Subscript:
    """The bounds and bit masks of a StridedSlice, gathered one axis at a time."""

    def __init__(self, parts: Any) -> None:
        self.bounds: tuple[list[Any], ...] = ([], [], [])
        self.masks = dict.fromkeys(_MASKS, 0)
        for part in parts:
            if isinstance(part, slice):
                self._add_range(part)
            elif part is Ellipsis:
                self._add((0, 0, 1), "ellipsis_mask")
            elif part is None:
                self._add((0, 0, 1), "new_axis_mask")
            else:
                _check_index(part)
                self._add((part, part + 1, _like(1, _is_wide(part))), "shrink_axis_mask")

    def _add_range(self, part: slice) -> None:
        given = [_or_none(bound) for bound in (part.start, part.stop, part.step)]
        types = [bound.dtype.name for bound in given if isinstance(bound, Tensor)]
        dtype = "int64" if "int64" in types else "int32" if types else None
        bounds = [
            _like(default, dtype) if bound is None else _check_index(bound)
            for bound, default in zip(given, (0, 0, 1), strict=True)
        ]
        self._add(bounds, *[_MASKS[side] for side in (0, 1) if given[side] is None])

    def _add(self, bounds: Any, *masks: str) -> None:
        for mask in masks:
            self.masks[mask] |= 1 << len(self.bounds[0])
        for column, bound in zip(self.bounds, bounds, strict=True):
            column.append(bound)

    def tensors(self) -> list[Any]:
        if not self.bounds[0]:
            return [constant([], "int32")] * 3
        packed = [array_ops.stack(column) for column in self.bounds]
        if any(_is_wide(column) for column in packed):
            return [c if _is_wide(c) else op("Cast", None, c, DstT="int64") for c in packed]
        return packed


def _or_none(bound: Any) -> Any:
    return None if isinstance(bound, Dimension) and bound.value is None else bound


def _is_wide(index: Any) -> str | None:
    return "int64" if isinstance(index, Tensor) and index.dtype == "int64" else None


def _like(number: int, dtype: str | None) -> Any:
    return constant(number, dtype) if dtype else number


def _check_index(index: Any) -> Any:
    if isinstance(index, (int, Dimension)):
        return index
    dtype = getattr(index, "dtype", None)
    rank = index.shape.rank if isinstance(index, Tensor) else len(getattr(index, "shape", ()))
    if dtype is None or "int" not in dtype.name or rank:
        raise TypeError(
            "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
            f"tf.int32/tf.int64 tensors are valid indices, got {index!r}"
        )
    return index


def getitem(tensor: Any, key: Any, variable: Any = None) -> Any:
    tensor = convert(tensor)
    if isinstance(key, bool) or getattr(getattr(key, "dtype", None), "name", None) == "bool":
        return indexing.boolean_mask(tensor, key)
    subscript = _Subscript(key if isinstance(key, (list, tuple)) else [key])
    with scope(None, "strided_slice", tensor, *subscript.bounds) as name:
        begin, end, strides = subscript.tensors()
        return strided_slice(
            tensor, begin, end, strides, **subscript.masks, var=variable, name=name
        )


def strided_slice(
    input_: Any,
    begin: Any,
    end: Any,
    strides: Any = None,
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    new_axis_mask: int = 0,
    shrink_axis_mask: int = 0,
    var: Any = None,
    name: Any = None,
) -> Any:
    if strides is None:
        from tensorflow._src import fills

        strides = fills.ones_like_v1(begin)
    bits = (begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask)
    masks = dict(zip(_MASKS, bits, strict=True))
    result = op("StridedSlice", name, input_, begin, end, strides, **masks)
    if var is not None:
        default_name = f"{name or ''}_assign"

        def assign(val: Any, name: Any = None) -> Any:
            return var._assign_slice([begin, end, strides], val, name or default_name, masks)

        result.assign = assign
    return result
