"""`tf.Graph`: its collections, and the `with` blocks that steer how its nodes are made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import (
    GraphCore,
    Operation,
    SlicesCore,
    Tensor,
    pop_graph,
    push_graph,
)


class Block:
    """A `with` block. `enter` gives its target, and a function that undoes what it did."""

    def __init__(self, enter: Callable[[], tuple[Any, Callable[[], Any]]]) -> None:
        self._enter = enter
        self._undo: list[Callable[[], Any]] = []

    def __enter__(self) -> Any:
        target, undo = self._enter()
        self._undo.append(undo)
        return target

    def __exit__(self, *error: object) -> None:
        self._undo.pop()()


def setting(owner: Any, **values: Any) -> Block:
    """A block in which attributes of `owner` have other values."""

    def assign(attributes: dict[str, Any]) -> None:
        for name, value in attributes.items():
            setattr(owner, name, value)

    def enter() -> tuple[None, Callable[[], None]]:
        saved = {name: getattr(owner, name) for name in values}
        assign(values)
        return None, lambda: assign(saved)

    return Block(enter)


class Graph(GraphCore):
    """The native half makes the default graph without calling Python, so state starts here."""

    seed: int | None = None
    _seeded_ops = 0

    def as_default(self) -> Block:
        def enter() -> tuple[Graph, Callable[[], None]]:
            push_graph(self)
            return self, pop_graph

        return Block(enter)

    def name_scope(self, name: str | None) -> Block:
        def enter() -> tuple[str, Callable[[], None]]:
            outer = self._name_scope
            inner = self._name_scope = self.unique_name(name) + "/" if name else ""
            return inner, lambda: setattr(self, "_name_scope", outer)

        return Block(enter)

    def get_name_scope(self) -> str:
        return self._name_scope.removesuffix("/")

    def control_dependencies(self, control_inputs: Any) -> Block:
        nodes = None if control_inputs is None else [self._control(c) for c in control_inputs]

        def enter() -> tuple[None, Callable[[], None]]:
            self._push_controls(nodes)
            return None, self._pop_controls

        return Block(enter)

    def _control(self, control: Any) -> Any:
        if isinstance(control, SlicesCore):
            control = control.values
        if isinstance(control, Tensor) and self.building_function:
            return control
        if hasattr(control, "_parent_op"):
            return control.op
        return self.as_graph_element(control)

    def device(self, device_name_or_function: Any) -> Block:
        from tensorflow._src import devices

        return setting(self, _device=devices.merge(self._device, device_name_or_function))

    def is_fetchable(self, tensor_or_op: Any) -> bool:
        return not getattr(tensor_or_op, "op", tensor_or_op)._in_control_flow

    is_feedable = is_fetchable

    def colocate_with(self, op: Any, ignore_existing: bool = False) -> Block:
        groups = set() if ignore_existing else set(self._colocation)
        if op is None or self.building_function:
            return setting(self, _colocation=sorted(groups))
        node = op if isinstance(op, Operation) else op.op
        return setting(self, _colocation=sorted(groups | set(node._groups)), _device=node.device)

    def as_graph_element(
        self, obj: Any, allow_tensor: bool = True, allow_operation: bool = True
    ) -> Any:
        element = self._element(obj)
        if not (allow_tensor if isinstance(element, Tensor) else allow_operation):
            found = "a Tensor" if isinstance(element, Tensor) else "an Operation"
            raise ValueError(f"{obj!r} refers to {found}, which is not what was asked for.")
        return element

    def get_operation_by_name(self, name: str) -> Any:
        return self.as_graph_element(name, allow_tensor=False)

    def get_tensor_by_name(self, name: str) -> Any:
        return self.as_graph_element(name, allow_operation=False)

    def as_graph_def(self, add_shapes: bool = False) -> Any:
        from tensorflow._src import arguments, graph_def

        arguments.refuse("as_graph_def", add_shapes=add_shapes)
        return graph_def.GraphDef.of(self)

    @property
    def _nodes_by_name(self) -> dict[str, Operation]:
        """Private in TensorFlow too, but a well-known way to count a graph's nodes."""
        return {node.name: node for node in self.get_operations()}

    @property
    def collections(self) -> list[Any]:
        return list(self._collections)

    def get_all_collection_keys(self) -> list[str]:
        return [key for key in self._collections if isinstance(key, str)]

    def get_collection_ref(self, name: Any) -> list[Any]:
        return self._collections.setdefault(name, [])

    def get_collection(self, name: Any, scope: str | None = None) -> list[Any]:
        items = self._collections.get(name, ())
        if scope is None:
            return list(items)
        matches = _prefix_matcher(scope)
        return [item for item in items if hasattr(item, "name") and matches(item.name)]

    def add_to_collection(self, name: Any, value: Any) -> None:
        self._check_not_finalized()
        self.get_collection_ref(name).append(value)

    def add_to_collections(self, names: Any, value: Any) -> None:
        for name in [names] if isinstance(names, str) else dict.fromkeys(names):
            self.add_to_collection(name, value)

    def clear_collection(self, name: Any) -> None:
        self._check_not_finalized()
        self._collections.pop(name, None)


def _prefix_matcher(pattern: str) -> Callable[[str], Any]:
    """A scope is a regular expression, but is seldom worth loading `re` for."""
    if not any(c in pattern for c in r".^$*+?{}[]\|()"):
        return lambda name: name.startswith(pattern)
    import re

    return re.compile(pattern).match
