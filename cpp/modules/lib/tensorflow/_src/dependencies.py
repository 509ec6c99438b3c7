"""Nodes that exist only to order others: `tf.group`, `tf.tuple`, `tf.no_op`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _tensorflow import Operation, SlicesCore, convert, executing_eagerly, op, scope

from tensorflow._src.graphs import colocate_with, control_dependencies, device


def no_op(name: Any = None) -> Any:
    return None if executing_eagerly() else op("NoOp", name)


def _leaves(items: Any) -> Iterator[Any]:
    for item in items:
        if isinstance(item, dict):
            yield from _leaves(item[key] for key in sorted(item))
        elif isinstance(item, (list, tuple)):
            yield from _leaves(item)
        else:
            yield item


def _after(controls: list[Any], device_name: str, name: Any = None) -> Any:
    with control_dependencies(controls):
        if not device_name:
            return no_op(name)
        with device(device_name):
            return no_op(name)


def group(*inputs: Any, name: Any = None) -> Any:
    if executing_eagerly():
        return None
    with scope(name, "group_deps", inputs) as name:
        by_device: dict[str, list[Any]] = {}
        for item in _leaves(inputs):
            if not hasattr(item, "device"):
                raise TypeError(f"'inputs' should be zero or more (nested) Tensors. Got '{item}'.")
            by_device.setdefault(item.device, []).append(item)
        if len(by_device) == 1:
            device_name, controls = by_device.popitem()
            return _after(controls, device_name, name)
        return _after([_after(by_device[each], each) for each in sorted(by_device)], "", name)


def with_dependencies(dependencies: Any, output_tensor: Any, name: Any = None) -> Any:
    if executing_eagerly():
        return output_tensor
    with (
        scope(name, "control_dependency", dependencies, output_tensor) as name,
        colocate_with(output_tensor),
        control_dependencies(dependencies),
    ):
        if isinstance(output_tensor, SlicesCore):
            return output_tensor._with_values(op("Identity", name, output_tensor.values))
        tensor = convert(output_tensor)
        return op("RefIdentity" if tensor.dtype.is_ref else "Identity", name, tensor)


def gate(tensors: Any, name: Any = None, control_inputs: Any = None) -> Any:
    """`tf.tuple`: the same values, none of which is available until all are."""
    if executing_eagerly():
        return tensors
    with scope(name, "tuple", tensors):
        as_they_are = type(None), Operation, SlicesCore
        items = [t if isinstance(t, as_they_are) else convert(t) for t in tensors]
        waited_for = [item for item in [*items, *(control_inputs or ())] if item is not None]
        nodes = {item if isinstance(item, Operation) else item.op for item in waited_for}
        if not nodes:
            raise ValueError("'tensors' must have at least one Tensor.")
        barrier = group(*sorted(nodes, key=lambda node: node._id))
        return [None if item is None else _behind(barrier, item) for item in items]


def gate_v2(tensors: Any, control_inputs: Any = None, name: Any = None) -> Any:
    return gate(tensors, name, control_inputs)


def _behind(barrier: Any, item: Any) -> Any:
    if not isinstance(item, Operation):
        return with_dependencies([barrier], item)
    with control_dependencies([barrier]):
        return group(item)
