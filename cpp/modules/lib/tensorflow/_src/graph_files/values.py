"""Dtypes, shapes, tensors and attributes, to and from their messages."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from _tensorflow import TensorShape, as_dtype, constant, constant_v1

from tensorflow._src.graph_files.schema import DTYPES, FIRST_REF, TensorProto

_NAMES = [
    {"FLOAT": "float32", "DOUBLE": "float64", "HALF": "float16"}.get(name, name.lower())
    for name in DTYPES
]
_OWN_FIELDS = {"float32": "float_val", "float64": "double_val", "float16": "half_val"}
_LACKING = "invalid", "complex", "q", "bfloat"


def dtype_of(number: int) -> Any:
    name = _NAMES[number % FIRST_REF] if number % FIRST_REF < len(_NAMES) else "invalid"
    if name.startswith(_LACKING):
        raise NotImplementedError(f"graphloop cannot import dtype {number} ({name})")
    return as_dtype(name)


def number_of(dtype: Any) -> int:
    return _NAMES.index(as_dtype(dtype).base_dtype.name)


def shape_of(shape: Any) -> TensorShape:
    sizes = [None if dim.size < 0 else dim.size for dim in shape.dim]
    return TensorShape(None if shape.unknown_rank else sizes)


def _elements_field(dtype: str) -> str:
    own = dtype + "_val"
    return _OWN_FIELDS.get(dtype, own if own in TensorProto._fields else "int_val")


def _stored(tensor: Any) -> tuple[Any, list[int]]:
    """The elements that it holds, of which the last stands for all the rest; and its shape."""
    name, shape = dtype_of(tensor.dtype).name, shape_of(tensor.tensor_shape).as_list()
    if name in ("resource", "variant") or (name == "string" and tensor.tensor_content):
        raise NotImplementedError(f"graphloop cannot read this constant of dtype {name}")
    if tensor.tensor_content:
        return np.frombuffer(tensor.tensor_content, name).reshape(shape), shape
    listed = list(getattr(tensor, _elements_field(name))) or [b"" if name == "string" else 0]
    listed = listed[: math.prod(shape)]
    if name == "float16":
        return np.frombuffer(np.array(listed, "uint16").tobytes(), name), shape
    return np.array(listed, object if name == "string" else name), shape


def constant_of(tensor: Any, name: str) -> Any:
    elements, shape = _stored(tensor)
    if elements.size == math.prod(shape):
        return constant(elements.reshape(shape), dtype_of(tensor.dtype), None, name)
    return constant_v1(elements, dtype_of(tensor.dtype), shape, name)


def make_ndarray(tensor: Any) -> Any:
    elements, shape = _stored(tensor)
    if elements.size == math.prod(shape):
        return elements.reshape(shape).copy()
    return elements[np.minimum(np.arange(math.prod(shape)), elements.size - 1)].reshape(shape)


def make_tensor_proto(values: Any, dtype: Any = None, shape: Any = None) -> TensorProto:
    array = np.asarray(values)
    if dtype is None and not isinstance(values, (np.ndarray, np.generic)):
        dtype = {"float64": "float32", "int64": "int32"}.get(array.dtype.name)
    name = "string" if array.dtype.kind in "OSU" else as_dtype(dtype or array.dtype).name
    tensor = TensorProto(dtype=number_of(name))
    tensor.tensor_shape.Clear()
    sizes = array.shape if shape is None else TensorShape(shape).as_list()
    for size in sizes:
        tensor.tensor_shape.dim.add(size=size)
    if name == "string":
        texts = array.ravel().tolist()
        tensor.string_val.extend(each.encode() if isinstance(each, str) else each for each in texts)
    elif 1 < array.size == math.prod(sizes) and name != "bool":
        tensor.tensor_content = array.astype(name).tobytes()
    else:
        bits = np.frombuffer(array.astype(name).tobytes(), "uint16" if name == "float16" else name)
        getattr(tensor, _elements_field(name)).extend(bits.tolist())
    return tensor


def attribute_of(attr: Any) -> Any:
    """As an op takes it."""
    kind = attr.WhichOneof("value")
    if kind is None:
        return None
    holder = attr.list if kind == "list" else attr
    part = holder.WhichOneof("value")
    if part is None:
        return []
    if part in ("func", "tensor", "placeholder"):
        raise NotImplementedError(f"graphloop cannot import an attribute that holds a {part}")
    read = {"type": dtype_of, "shape": shape_of}.get(part, lambda value: value)
    value = getattr(holder, part)
    return [read(each) for each in value] if kind == "list" else read(value)
