"""`tf.saved_model`, within one run.

The variables go to a checkpoint, and the graphs to `saved_model.pb`, which so has a likely size.
What `load` needs of the objects and their functions stays in memory, under a number in that file.
"""

from __future__ import annotations

import copy
import os
from typing import Any

import _tracing
from _tensorflow import VariableCore, error_class, executing_eagerly, note, op

from tensorflow._src import nest
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.function import Function, function
from tensorflow._src.module import Module, Trackable
from tensorflow._src.object_checkpoints import Checkpoint
from tensorflow._src.resource_variables import ResourceVariable
from tensorflow._src.tensor_spec import TensorSpec
from tensorflow._src.variables import Variable

DEFAULT_SERVING_SIGNATURE_DEF_KEY = "serving_default"
SERVING = "serve"
_HEADER = b"graphloop SavedModel "
_saved: list[_Snapshot] = []


class SaveOptions:
    """Custom gradients are always saved, and the other options are about devices and files."""

    def __init__(self, **options: Any) -> None:
        vars(self).update(options)


class _Object:
    def __init__(self) -> None:
        self.attributes: dict[str, Any] = {}


class _Function:
    def __init__(self, original: Function) -> None:
        self.name = original.__name__
        self.parameters, self.declared = original._parameters, original._declared
        self.input_signature = original.input_signature
        calls = [trace.structured_input_signature for trace in original._traces]
        if original.input_signature is not None:
            calls = [(original.input_signature, {})]
        # TensorFlow traces each function afresh, for the file alone.
        traces = [original._add_trace(original._signature(*call), []) for call in calls]
        # The narrowest trace that fits is the one to call.
        self.traces = sorted(traces, key=lambda trace: repr(trace.shapes).count("None"))


def _is_trackable(value: Any) -> bool:
    return isinstance(value, (Module, Checkpoint, Trackable, _UserObject))


class _Snapshot:
    """What an object leads to, with a `_Function` or an `_Object` for each of those."""

    def __init__(self, root: Any) -> None:
        self.handles: dict[int, Any] = {}
        self.traces: list[ConcreteFunction] = []
        self._objects: dict[int, _Object] = {}
        self.root = self.take(root)
        self._objects.clear()
        self.signatures: dict[str, ConcreteFunction] = {}

    def take(self, value: Any) -> Any:
        """None for what is not saved."""
        if isinstance(value, Function):
            saved = _Function(value)
            return saved if [self.take(trace) for trace in saved.traces] else None
        if isinstance(value, ConcreteFunction):
            self.traces.append(value)
            self.take(value.variables)
            return value
        if isinstance(
            variable := getattr(value, "__dict__", {}).get("_value", value), VariableCore
        ):
            self.handles[id(variable._handle)] = variable._handle
            return variable
        if nest.is_nested(value):
            items = [
                self.take(item) for item in (value.values() if isinstance(value, dict) else value)
            ]
            if all(item is None for item in items):
                return None
            return dict(zip(value, items)) if isinstance(value, dict) else nest.like(value, items)
        if _is_trackable(value):
            return self._objects.get(id(value)) or self._take_object(value)
        return value if hasattr(type(value), "lookup") else None

    def _take_object(self, value: Any) -> _Object:
        saved = self._objects[id(value)] = _Object()
        attributes = value._saved_children() if isinstance(value, Trackable) else vars(value)
        members = {
            name: each for cls in type(value).__mro__[::-1] for name, each in vars(cls).items()
        }
        methods = {
            name: getattr(value, name)
            for name, each in members.items()
            if isinstance(each, Function)
        }
        for name, member in sorted((methods | attributes).items()):
            if (taken := self.take(member)) is not None:
                saved.attributes[name] = taken
        return saved


def _signature(source: Any, name: str) -> ConcreteFunction:
    """A function that takes tensors by name, and gives a dict of them."""
    trace = source
    if isinstance(source, Function) and source.input_signature is not None:
        trace = source.get_concrete_function()
    if not isinstance(trace, ConcreteFunction):
        raise ValueError(
            "Expected a TensorFlow function for which to generate a signature, but got "
            f"{source}. Only `tf.functions` with an input signature or concrete functions can be "
            "used as a signature."
        )
    inputs = trace.inputs[: len(trace.shapes)]
    specs = {each.op.name: TensorSpec.from_tensor(each, each.op.name) for each in inputs}

    def signature_wrapper(**tensors: Any) -> dict[str, Any]:
        outputs = trace.call([tensors[key] for key in specs])
        if isinstance(outputs, dict):
            return outputs
        return {f"output_{index}": each for index, each in enumerate(nest.flatten(outputs))}

    signature_wrapper.__name__ += name
    return function(signature_wrapper, autograph=False).get_concrete_function(**specs)


def _signatures(root: Any, given: Any) -> dict[str, ConcreteFunction]:
    if isinstance(given, dict):
        return {key: _signature(each, f"_{key}") for key, each in given.items()}
    if given is not None:
        return {DEFAULT_SERVING_SIGNATURE_DEF_KEY: _signature(given, "")}
    # With none given, an object's only function serves, if it has one signature.
    candidates = [
        each.traces[0] if isinstance(each, _Function) else each
        for each in root.attributes.values()
        if isinstance(each, ConcreteFunction)
        or (isinstance(each, _Function) and each.input_signature is not None)
    ]
    return _signatures(root, candidates[0]) if len(candidates) == 1 else {}


def _write_variables(variables: list[Any], prefix: str) -> None:
    keys = ["graph", *map(str, range(len(variables)))]
    os.makedirs(os.path.dirname(prefix), exist_ok=True)
    op("SaveV2", None, prefix, keys, [""] * len(keys), ["", *variables])


def _read_variables(variables: list[Any], prefix: Any) -> list[Any]:
    keys, dtypes = [str(i) for i in range(len(variables))], [each.dtype for each in variables]
    return keys and op("RestoreV2", None, prefix, keys, [""] * len(keys), dtypes=dtypes)


def _variables_of(snapshot: _Snapshot) -> list[Any]:
    described: Any = [(each, _tracing.describe_handle(each)) for each in snapshot.handles.values()]
    return [ResourceVariable.from_handle(handle, *rest) for handle, rest in described]


def _require_eager() -> None:
    if not executing_eagerly():
        raise NotImplementedError("graphloop supports tf.saved_model only in eager code")


def save(obj: Any, export_dir: Any, signatures: Any = None, options: Any = None) -> None:
    _require_eager()
    if not _is_trackable(obj):
        raise ValueError(
            "Expected an object of type `Trackable`, such as `tf.Module` or a subclass of the "
            f"`Trackable` class, for export. Got {obj} with type {type(obj)}."
        )
    note(
        "A SavedModel can be loaded only by the run that saved it. Its size, and the counts of "
        "nodes in its functions, may differ."
    )
    snapshot = _Snapshot(obj)
    snapshot.signatures = _signatures(snapshot.root, signatures)
    snapshot.take(snapshot.signatures)
    folder = os.fspath(export_dir)
    os.makedirs(os.path.join(folder, "assets"), exist_ok=True)
    _write_variables(_variables_of(snapshot), os.path.join(folder, "variables", "variables"))
    with open(os.path.join(folder, "saved_model.pb"), "wb") as file:
        file.write(_HEADER + b"%d\n" % len(_saved))
        for trace in snapshot.traces:
            if trace not in snapshot.signatures.values():
                file.write(trace.graph._binary())
    _saved.append(snapshot)


class _UserObject:
    """It has only the attributes that were saved."""


class _CallableObject(_UserObject):
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return vars(self)["__call__"](*args, **kwargs)


class _Loader:
    def __init__(self, snapshot: _Snapshot, folder: str) -> None:
        saved = _variables_of(snapshot)
        values = _read_variables(saved, os.path.join(folder, "variables", "variables"))
        self._made: dict[int, Any] = {
            id(old._handle): Variable(value, old.trainable, name=old.name[:-2], shape=old.shape)
            for old, value in zip(saved, values)
        }

    def restore(self, saved: Any) -> Any:
        if isinstance(saved, VariableCore):
            return self._made[id(saved._handle)]
        if isinstance(saved, ConcreteFunction):
            trace = copy.copy(saved)
            trace.captured_inputs = [
                self._made[id(each)]._handle if id(each) in self._made else each
                for each in saved.captured_inputs
            ]
            return trace
        if isinstance(saved, _Function):
            return self._restore_function(saved)
        if isinstance(saved, _Object) and id(saved) not in self._made:
            kind = _CallableObject if "__call__" in saved.attributes else _UserObject
            restored = self._made[id(saved)] = kind()
            vars(restored).update(self.restore(saved.attributes))
        if isinstance(saved, dict):
            return {key: self.restore(each) for key, each in saved.items()}
        if nest.is_nested(saved):
            return nest.like(saved, [self.restore(each) for each in saved])
        return self._made.get(id(saved), saved)

    def _restore_function(self, saved: _Function) -> Function:
        traces = self.restore(saved.traces)

        def restored_function_body(*args: Any, **kwargs: Any) -> Any:
            for trace in traces:
                try:
                    return trace.call_as_traced(args, kwargs)
                except (TypeError, ValueError, error_class("InvalidArgumentError")):
                    continue
            raise ValueError(
                "Could not find matching concrete function to call loaded from the SavedModel. "
                f"Got: {args} and {kwargs}. Expected these arguments to match one of: "
                + "; ".join(str(trace.function_type) for trace in traces)
            )

        restored = function(restored_function_body, autograph=False)
        restored._parameters, restored._declared = saved.parameters, saved.declared
        restored.input_signature = saved.input_signature
        return restored


def contains_saved_model(export_dir: Any) -> bool:
    return os.path.isfile(os.path.join(export_dir, "saved_model.pb"))


def load(export_dir: Any, tags: Any = None, options: Any = None) -> Any:
    folder = os.fspath(export_dir)
    if not contains_saved_model(folder):
        raise OSError(f"SavedModel file does not exist at: {folder}/saved_model.pb")
    _require_eager()
    with open(os.path.join(folder, "saved_model.pb"), "rb") as file:
        header = file.readline()
    number = int(header[len(_HEADER) :].decode()) if header.startswith(_HEADER) else len(_saved)
    if number >= len(_saved):
        raise NotImplementedError("graphloop can load only a SavedModel that this run saved")
    loader = _Loader(_saved[number], folder)
    root: Any = loader.restore(_saved[number].root)
    root.signatures = loader.restore(_saved[number].signatures)
    return root
