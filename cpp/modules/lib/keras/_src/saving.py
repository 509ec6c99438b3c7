"""Saving, loading and cloning. A saved file holds the weights and the number of a config that the
run keeps, so it can be copied and loaded again, but only within the run."""

from __future__ import annotations

import os
from typing import Any

import _run
import numpy as np
from tensorflow._src import nest
from tensorflow._src.arguments import refuse
from tensorflow._src.graph_class import setting

from keras._src import configs, state, symbolic, variables
from keras._src.models import Input, InputLayer, Model, Sequential

_MARK = b"graphloop keras "
_records: list[dict[str, Any]] = []


def _write(path: Any, record: dict[str, Any], weights: list[Any], overwrite: bool) -> None:
    refuse("saving a model", overwrite=not overwrite and os.path.exists(path))
    arrays = [np.asarray(value) for value in variables.batch_get_value(weights)]
    record["arrays"] = [(array.shape, array.dtype, array.nbytes) for array in arrays]
    header = _MARK + f"{len(_records)}\n".encode()
    with open(path, "wb") as file:
        file.write(b"".join([header, *[array.tobytes() for array in arrays]]))
    _records.append(record)


def _read(path: Any) -> tuple[dict[str, Any], list[Any]]:
    if str(path).endswith(".keras") and not os.path.exists(path) and not state.is_keras2():
        raise _run.missing_input(ValueError(f"File not found: filepath={path}."))
    with open(path, "rb") as file:
        header, _, data = file.read().partition(b"\n")
    number = int(header[len(_MARK) :]) if header.startswith(_MARK) else len(_records)
    if number >= len(_records):
        raise NotImplementedError(f"graphloop loads only what this run saved, and not '{path}'")
    arrays, start = [], 0
    for shape, dtype, size in _records[number]["arrays"]:
        arrays.append(np.frombuffer(data[start : start + size], dtype).reshape(shape))
        start += size
    return _records[number], arrays


def _layout(model: Any) -> dict[str, Any]:
    """Each layer's name and number of weights, and how many of all the weights are the model's."""
    layers = [(layer.name, len(_weights_of(layer))) for layer in model._layers]
    return {"layers": layers, "count": len(_weights_of(model))}


def _weights_of(model: Any) -> list[Any]:
    """In an order that freezing a layer does not change."""
    layers = model._flatten_layers()
    every = [weight for layer in layers for weight in layer._weights + layer._frozen_weights]
    return list({id(weight): weight for weight in every}.values())


def _optimizer_state(model: Any) -> list[Any]:
    return list(getattr(model.optimizer, "variables", ())) if model.compiled else []


def _description(model: Any) -> dict[str, Any]:
    return {"config": configs.serialize(model), "inputs": vars(model).get("_first_inputs")}


def _rebuilt(record: dict[str, Any]) -> Any:
    model = configs.deserialize(record["config"])
    if not model.built and record["inputs"] is not None:
        with setting(state.call, depth=1):
            symbolic.infer(model, (record["inputs"],), {}, keep=False)
    return model


def save_model(
    model: Any,
    filepath: Any,
    overwrite: bool = True,
    include_optimizer: bool = True,
    save_format: Any = None,
    **others: Any,
) -> None:
    refuse("Model.save", **others)
    if not str(filepath).endswith((".keras", ".h5", ".hdf5")):
        state.only_in_keras2(ValueError("Invalid filepath extension: use `.keras` or `.h5`."))
    record = _description(model) | _layout(model)
    record["compile"] = model.get_compile_config() if include_optimizer else {}
    # Keras 3 starts the optimizer afresh when it loads the older format.
    keeps_state = include_optimizer and (state.is_keras2() or str(filepath).endswith(".keras"))
    saved = _weights_of(model) + (_optimizer_state(model) if keeps_state else [])
    _write(filepath, record, saved, overwrite)


def load_model(
    filepath: Any, custom_objects: Any = None, compile: bool = True, safe_mode: bool = True
) -> Any:
    record, arrays = _read(filepath)
    if "config" not in record:
        raise ValueError(f"No model config found in the file at {filepath}.")
    with configs.custom_object_scope(custom_objects):
        model = _rebuilt(record)
        if compile and record["compile"]:
            model.compile(**configs.deserialize(record["compile"]))
    _restore(model, arrays, record["count"])
    return model


def _restore(model: Any, arrays: list[Any], count: int) -> None:
    variables.set_weights(model.name, _weights_of(model), arrays[:count])
    if len(arrays) > count + 2 and model.compiled:
        model.optimizer.build(model.trainable_weights)
    if len(own := _optimizer_state(model)) == len(arrays) - count:
        variables.set_weights(model.name, own, arrays[count:])


def save_weights(model: Any, filepath: Any, overwrite: bool = True) -> None:
    if not str(filepath).endswith(".weights.h5"):
        state.only_in_keras2(ValueError("The filename must end in `.weights.h5`."))
    if not model.built:
        raise ValueError("You are saving a model that has not yet been built.")
    os.makedirs(os.path.dirname(str(filepath)) or ".", exist_ok=True)
    extra = [] if state.is_keras2() else _optimizer_state(model)
    _write(filepath, _layout(model), _weights_of(model) + extra, overwrite)


class _Status:
    """What Keras 2's `load_weights` returns for a checkpoint. All of it has been matched."""

    def expect_partial(self) -> _Status:
        return self

    assert_consumed = assert_existing_objects_matched = expect_partial


def load_weights(
    model: Any, filepath: Any, skip_mismatch: bool = False, by_name: bool = False
) -> Any:
    refuse("Model.load_weights", skip_mismatch=skip_mismatch)
    record, arrays = _read(filepath)
    if not model.built:
        error = "You are loading weights into a model that has not yet been built."
        raise _run.unsupported(ValueError(error)) if state.is_keras2() else ValueError(error)
    if by_name:
        own = {layer.name: layer for layer in model._layers}
        for name, count in record["layers"]:
            if name in own:
                variables.set_weights(name, _weights_of(own[name]), arrays[:count])
            del arrays[:count]
        return None
    count = record["count"]
    has_state = not state.is_keras2() and len(_optimizer_state(model)) == len(arrays) - count
    _restore(model, arrays if has_state else arrays[:count], count)
    return _Status() if state.is_keras2() else None


def model_from_config(config: dict[str, Any], custom_objects: Any = None) -> Any:
    return configs.deserialize(config, custom_objects)


def model_from_json(json_string: str, custom_objects: Any = None) -> Any:
    import json

    return configs.deserialize(json.loads(json_string), custom_objects)


def _own_classes(layer: Any) -> dict[str, Any]:
    kinds = [type(each) for each in layer._flatten_layers()]
    return {kind.__name__: kind for kind in kinds if not configs.is_builtin(kind)}


def clone_layer(layer: Any, **changes: Any) -> Any:
    with configs.custom_object_scope(_own_classes(layer)):
        return type(layer).from_config(layer.get_config() | changes)


def copy_of(layer: Any) -> Any:
    with configs.custom_object_scope(_own_classes(layer)):
        copy = _rebuilt(_description(layer))
    variables.set_weights(
        copy.name, _weights_of(copy), variables.batch_get_value(_weights_of(layer))
    )
    return copy


def clone_model(model: Any, input_tensors: Any = None, clone_function: Any = None) -> Any:
    refuse("clone_model", input_tensors=input_tensors)
    clone = clone_function or clone_layer
    if isinstance(model, Sequential):
        source = [clone_layer(model._source)] if model._source else []
        return Sequential(source + [clone(layer) for layer in model.layers], name=model.name)
    if model._ends is None:
        return clone_layer(model)
    graph = model._network
    copies = {
        each: clone(each) if each in graph.layers and not isinstance(each, InputLayer) else each
        for each in graph.operations
    }
    inputs = [
        Input(batch_shape=x.shape, dtype=x.dtype, name=name)
        for x, name in zip(model.inputs, model.input_names)
    ]
    flat = inputs, graph.run(inputs, None, copies)[: len(model.outputs)]
    return Model(*map(nest.pack_sequence_as, model._ends, flat), name=model.name)
