"""Describes values by kind, dtype and shape, and reads them without running the job's code."""

from __future__ import annotations

import ast
import inspect
import operator
import sys
import types
from typing import Any, Callable

from .stacks import MISSING

# From the least general to the most.
VALUE_KINDS = "other none text mapping range bool int float array eager tensor variable operation"
KIND_RANKS = {kind: rank for rank, kind in enumerate(VALUE_KINDS.split())}
NUMBER_DTYPES = {bool: "bool", int: "int32", float: "float32"}
MOST_ITEMS = 16
MOST_COMPARED = 4096
ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def is_a(value: Any, module: str, *names: str) -> bool:
    """Unlike `isinstance`, this asks a proxy nothing, and imports nothing."""
    classes = vars(sys.modules[module]) if module in sys.modules else {}
    return any(name in classes and classes[name] in type(value).__mro__ for name in names)


def is_array(value: Any) -> bool:
    return type(value).__module__ == "numpy" and is_a(value, "numpy", "ndarray", "generic")


def tensor_kind(value: Any) -> str | None:
    ops = "tensorflow.python.framework.ops"
    if is_a(value, ops, "EagerTensor"):
        return "eager"
    if is_a(value, ops, "Tensor", "SymbolicTensor"):
        return "tensor"
    if is_a(value, "tensorflow.python.ops.variables", "Variable") or is_a(
        value, "keras.src.backend.common.variables", "Variable", "KerasVariable"
    ):
        return "variable"
    return "operation" if is_a(value, ops, "Operation") else None


def dims_of(shape: Any) -> list[int] | None:
    if not isinstance(shape, tuple):
        shape = shape.as_list() if shape.ndims is not None else None
    return shape if shape is None else [-1 if size is None else int(size) for size in shape]


def dtype_of(tensor: Any) -> str:
    dtype = tensor.dtype
    return dtype if isinstance(dtype, str) else getattr(dtype, "base_dtype", dtype).name


def comes_from_gradient(tensor: Any) -> bool:
    """Whether it is a gradient, or a few ops on from one, as a clipped one is."""
    ops = [tensor.op]
    for op in ops:
        if any(part.startswith(("gradients", "gradient_tape")) for part in op.name.split("/")[:-1]):
            return True
        ops += [made.op for made in op.inputs][: 48 - len(ops)]
    return False


class Describer:
    """Equal data gets the same `content`. That is a serial number, and tells nothing of it."""

    def __init__(self) -> None:
        self._serials: dict[Any, int] = {}

    def content_of(self, data: Any) -> int:
        array = sys.modules["numpy"].asarray(data)
        if array.dtype.kind not in "biuf" or array.size > MOST_COMPARED:
            return 0
        key = tuple(f"{number:.4g}" for number in array.flat[:MOST_ITEMS].tolist())
        return self._serials.setdefault(hash(key), len(self._serials) % 4000 + 1)

    def describe(self, value: Any, depth: int = 0) -> tuple[dict[str, Any], Any]:
        """A sample for the record, and what tells this value from others that look like it."""
        cls = type(value)
        if cls in NUMBER_DTYPES:
            content = self.content_of(value)
            return {"kind": cls.__name__, "dtype": NUMBER_DTYPES[cls], "content": content}, value
        if cls in (str, bytes) or value is None:
            return {"kind": "none" if value is None else "text"}, hash(value)
        if cls is range:
            return {
                "kind": "range",
                "length": max(0, -(-(value.stop - value.start) // value.step)),
            }, value
        if issubclass(cls, dict):
            return {"kind": "mapping", "length": dict.__len__(value)}, None
        if issubclass(cls, (list, tuple)):
            return self._describe_items(value, list if issubclass(cls, list) else tuple, depth)
        if is_array(value):
            sample = {"kind": "array", "dtype": value.dtype.name, "shape": list(value.shape)}
            return {**sample, "content": self.content_of(value)}, value.flat[:64].tobytes()
        kind = tensor_kind(value)
        if kind is None or kind == "operation":
            is_method = cls is types.MethodType
            return {"kind": kind or "other"}, id(value.__self__ if is_method else value)
        return {"kind": kind, "dtype": dtype_of(value), "shape": dims_of(value.shape)}, id(value)

    def _describe_items(self, value: Any, cls: Any, depth: int) -> tuple[dict[str, Any], Any]:
        """As if they were stacked."""
        length = cls.__len__(value)
        items = cls.__getitem__(value, slice(MOST_ITEMS >> depth if depth < 4 else 0))
        described = [self.describe(item, depth + 1) for item in items]
        samples = [sample for sample, _ in described] or [{"kind": "other", "ragged": True}]
        whole = dict(max(samples, key=lambda sample: KIND_RANKS[sample["kind"]]))
        shape = samples[0].get("shape", [])
        is_data = all(5 <= KIND_RANKS[sample["kind"]] <= 8 for sample in samples)
        whole["ragged"] = any(
            sample.get("ragged")
            or sample.get("shape", []) != shape
            or (not is_data and sample.get("dtype") != whole.get("dtype"))
            for sample in samples
        )
        whole.update(isList=True, length=length, shape=None if shape is None else [length, *shape])
        if is_data and not whole["ragged"]:
            whole["content"] = self.content_of(items)
        return whole, [identity for _, identity in described]


def read_attribute(owner: Any, name: str) -> Any:
    if is_array(owner):
        return getattr(owner, name) if name in ("shape", "size", "ndim", "T") else MISSING
    value = inspect.getattr_static(owner, name, MISSING)
    return MISSING if hasattr(type(value), "__get__") else value


def read_item(owner: Any, index: Any) -> Any:
    parts = index if type(index) is tuple else (index,)
    if not all(type(part) in (int, str, slice, type(None)) for part in parts):
        return MISSING
    if is_array(owner):
        return owner[index]
    for cls in (list, tuple, dict):
        if issubclass(type(owner), cls):
            return dict.get(owner, index, MISSING) if cls is dict else cls.__getitem__(owner, index)  # type: ignore[index]
    return MISSING


def call_builtin(function: Any, arguments: list[Any]) -> Any:
    if function is len:
        is_safe = all(type(one) in (list, tuple, dict, range) or is_array(one) for one in arguments)
    else:
        is_known = any(function is known for known in (range, int, float, min, max, abs))
        is_safe = is_known and all(type(one) in NUMBER_DTYPES for one in arguments)
    return function(*arguments) if is_safe else MISSING


def value_of(node: Any, variable: Callable[[str], Any], known: dict[Any, Any]) -> Any:
    """What an expression gives, if that can be had with no side effect; or MISSING."""
    if node not in known:
        try:
            known[node] = _evaluate(node, variable, lambda part: value_of(part, variable, known))
        except (ArithmeticError, LookupError, TypeError, ValueError):
            known[node] = MISSING
    return known[node]


def _evaluate(node: Any, variable: Callable[[str], Any], value: Callable[[Any], Any]) -> Any:
    def values(*nodes: Any) -> list[Any]:
        found = [None if part is None else value(part) for part in nodes]
        if any(one is MISSING for one in found):
            raise LookupError
        return found

    kind = type(node).__name__
    if kind in ("Name", "arg"):
        found = variable(node.id if kind == "Name" else node.arg)
        return MISSING if type(found).__name__ == "Undefined" else found
    if kind in ("Constant", "Num", "Str", "NameConstant"):
        return ast.literal_eval(node)
    if kind == "Index":
        return value(node.value)
    if kind == "Attribute":
        return read_attribute(values(node.value)[0], node.attr)
    if kind == "Subscript":
        return read_item(*values(node.value, node.slice))
    if kind == "Slice":
        bounds = values(node.lower, node.upper, node.step)
        return slice(*bounds) if all(type(one) in (int, type(None)) for one in bounds) else MISSING
    if kind in ("List", "Tuple", "ExtSlice"):
        items = values(*(node.dims if kind == "ExtSlice" else node.elts))
        return items if kind == "List" else tuple(items)
    if kind == "Call" and isinstance(node.func, ast.Name) and not node.keywords:
        return call_builtin(value(node.func), values(*node.args))
    if kind == "UnaryOp" and isinstance(node.op, ast.USub):
        return -value(node.operand) if type(value(node.operand)) in NUMBER_DTYPES else MISSING
    if kind == "BinOp":
        operands = values(node.left, node.right)
        if all(type(one) in NUMBER_DTYPES for one in operands):
            return ARITHMETIC[type(node.op)](*operands)
    return MISSING
