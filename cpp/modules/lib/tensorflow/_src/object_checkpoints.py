"""`tf.train.Checkpoint` and its manager, for eager code.

A checkpoint numbers the objects that its root leads to, and holds the named edges between them and
each variable's value. Restoring walks the saved edges and the program's side by side.
"""

from __future__ import annotations

import os
from typing import Any

from _tensorflow import VariableCore, executing_eagerly, op

from tensorflow._src import checkpoints, errors, graphs, nest
from tensorflow._src.arguments import refuse
from tensorflow._src.data.iterators import OwnedIterator
from tensorflow._src.module import Module, Trackable
from tensorflow._src.optimizer import Optimizer as OptimizerV1
from tensorflow._src.variables import Variable


class Checkpoint:
    def __init__(self, root: Any = None, **kwargs: Any) -> None:
        refuse("tf.train.Checkpoint", root=root)
        for name, value in kwargs.items():
            if not _is_tracked(value):
                raise ValueError(f"`Checkpoint` was expecting {name} to be a trackable object.")
        vars(self).update(kwargs)

    @property
    def save_counter(self) -> Any:
        if "_save_counter" not in vars(self):
            self._save_counter = Variable(0, False, name="save_counter", dtype="int64")
        return self._save_counter

    def write(self, file_prefix: Any) -> str:
        _require_eager()
        objects, numbers, edges = [self], {id(self): 0}, []
        for number, parent in enumerate(objects):
            for name, child in _children(parent).items():
                if nest.is_nested(child) and not any(map(_is_tracked, nest.flatten(child))):
                    continue  # Plain data, such as a history of losses.
                if numbers.setdefault(id(child), len(objects)) == len(objects):
                    objects.append(child)
                dtype = child.dtype.name if isinstance(child, VariableCore) else ""
                edges.append(f"{number} {numbers[id(child)]} {dtype} {name}")
        saved = {str(n): each for n, each in enumerate(objects) if isinstance(each, VariableCore)}
        saved["edges"] = op("Identity", None, ["", *edges])
        path = str(file_prefix)
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        op("SaveV2", None, path, list(saved), [""] * len(saved), list(saved.values()))
        return path

    def save(self, file_prefix: Any) -> str:
        path = self.write(f"{file_prefix}-{self._count_save()}")
        checkpoints.write_state(os.path.dirname(path), [path], None)
        return path

    def read(self, save_path: Any) -> _Restoration:
        _require_eager()
        return _Restoration(self, save_path)

    def restore(self, save_path: Any) -> _Restoration:
        status = self.read(save_path)
        _ = self.save_counter
        return status

    def _count_save(self) -> int:
        _require_eager()
        return int(self.save_counter.assign_add(1))


class CheckpointManager:
    def __init__(
        self,
        checkpoint: Checkpoint,
        directory: Any,
        max_to_keep: int | None,
        *,
        checkpoint_name: str = "ckpt",
        **unsupported: Any,
    ) -> None:
        refuse("tf.train.CheckpointManager", **unsupported)
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(
                f"Expected a positive integer or `None` for `max_to_keep`, got {max_to_keep}."
            )
        self.checkpoint = checkpoint
        self.directory = directory
        self._max_to_keep = max_to_keep
        self._prefix = os.path.join(str(directory), checkpoint_name)
        state = checkpoints.get_checkpoint_state(directory)
        self.checkpoints = state.all_model_checkpoint_paths if state else []

    @property
    def latest_checkpoint(self) -> str | None:
        return self.checkpoints[-1] if self.checkpoints else None

    def save(self, checkpoint_number: Any = None) -> str:
        count = self.checkpoint._count_save()
        number = count if checkpoint_number is None else int(checkpoint_number)
        path = self.checkpoint.write(f"{self._prefix}-{number}")
        self.checkpoints = checkpoints.keep_newest(self.checkpoints, path, self._max_to_keep)
        checkpoints.write_state(str(self.directory), self.checkpoints, None)
        return path

    def restore_or_initialize(self) -> str | None:
        if self.checkpoints:
            self.checkpoint.restore(self.latest_checkpoint)
        return self.latest_checkpoint


def list_variables(ckpt_dir_or_file: Any) -> list[tuple[str, list[int]]]:
    """Each variable's key is the shortest path to it."""
    path = checkpoints.latest_checkpoint(ckpt_dir_or_file) or ckpt_dir_or_file
    paths = {"0": ""}
    found: list[tuple[str, list[int]]] = [("_CHECKPOINTABLE_OBJECT_GRAPH", [])]
    try:
        edges = _read(path, {"edges": "string"})["edges"].numpy()[1:]
    except errors.NotFoundError:
        if not checkpoints.checkpoint_exists(str(path)):
            raise
        raise NotImplementedError(
            "graphloop cannot list the variables that a Saver wrote"
        ) from None
    for parent, child, dtype, name in [edge.decode().split(" ", 3) for edge in edges]:
        if child not in paths:
            paths[child] = f"{paths[parent]}{name.replace('_save_counter', 'save_counter')}/"
            if dtype:
                shape = _read(path, {child: dtype})[child].shape.as_list()
                found.append((paths[child] + ".ATTRIBUTES/VARIABLE_VALUE", shape))
    return sorted(found)


class _Restoration:
    """The status that `restore` returns. It goes on as the program's objects gain attributes."""

    def __init__(self, root: Checkpoint, path: Any) -> None:
        self._root = root
        self._edges: dict[str, dict[str, str]] = {}
        self._unused: dict[str, Any] = {}
        self._matched: set[int] = set()
        if path is None:
            return
        dtypes = {}
        for edge in _read(path, {"edges": "string"})["edges"].numpy()[1:]:
            parent, child, dtype, name = edge.decode().split(" ", 3)
            self._edges.setdefault(parent, {})[name] = child
            if dtype:
                dtypes[child] = dtype
        self._unused = _read(path, dtypes) if dtypes else {}
        self.match(root, "0")

    def match(self, target: Any, number: str) -> None:
        """Restores what `target` leads to from the saved object `number`. Each edge serves once."""
        self._matched.add(id(target))
        if isinstance(target, VariableCore) and number in self._unused:
            with graphs.init_scope():
                target.assign(self._unused.pop(number))  # type: ignore[attr-defined]
        edges = self._edges.get(number, {})
        for name, child in _children(target).items():
            if name in edges:
                self.match(child, edges.pop(name))
        if edges and nest.is_nested(target):
            raise NotImplementedError(
                "graphloop cannot restore a list or dict that lacks some of the saved items"
            )
        if edges:
            _waiting[id(target)] = target, self, number

    def expect_partial(self) -> _Restoration:
        return self

    def assert_existing_objects_matched(self) -> _Restoration:
        objects, seen = [self._root], set()
        for each in objects:
            if isinstance(each, VariableCore) and id(each) not in self._matched:
                if each is not vars(self._root).get("_save_counter"):
                    raise AssertionError(f"The checkpoint has no value for {each!r}")
            elif id(each) not in seen:
                seen.add(id(each))
                objects.extend(_children(each).values())
        return self

    def assert_consumed(self) -> _Restoration:
        if self._unused or not self._matched:
            raise AssertionError("Unresolved object in checkpoint, or no checkpoint specified.")
        return self.assert_existing_objects_matched()


def _require_eager() -> None:
    if not executing_eagerly():
        raise NotImplementedError("graphloop supports tf.train.Checkpoint only in eager code")


def _read(path: Any, dtypes: dict[str, str]) -> dict[str, Any]:
    names, slices = list(dtypes), [""] * len(dtypes)
    return dict(
        zip(names, op("RestoreV2", None, str(path), names, slices, dtypes=[*dtypes.values()]))
    )


def _is_tracked(value: Any) -> bool:
    if isinstance(value, (OwnedIterator, OptimizerV1)):
        raise NotImplementedError(f"graphloop cannot checkpoint this {type(value).__name__}")
    return isinstance(value, (VariableCore, *_HOLDERS)) or nest.is_nested(value)


def _children(parent: Any) -> dict[str, Any]:
    named: Any = ()
    if isinstance(parent, Trackable):
        named = parent._saved_children().items()
    elif isinstance(parent, _HOLDERS):
        named = vars(parent).items()
    elif nest.is_nested(parent):
        named = parent.items() if isinstance(parent, dict) else enumerate(parent)
    return {str(name): child for name, child in named if _is_tracked(child)}


def _set_and_restore(self: Any, name: str, value: Any) -> None:
    object.__setattr__(self, name, value)
    if waiting := _waiting.pop(id(self), None):
        target, restoration, number = waiting
        restoration.match(target, number)


_HOLDERS = Checkpoint, Module, Trackable
# By `id`, the objects that still lack something that was saved, such as a layer that is not built.
_waiting: dict[int, tuple[Any, _Restoration, str]] = {}
for _holder in _HOLDERS:
    _holder.__setattr__ = _set_and_restore  # type: ignore[method-assign]
