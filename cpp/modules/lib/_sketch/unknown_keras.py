"""Keras on unknown data. It is the same code, given stand-ins for the sizes and batches that it
needs, so that it builds and traces where it would. Importing this module makes the changes."""

from __future__ import annotations

from typing import Any

import _sketching
import _tensorflow
import numpy as np
from keras._src import (
    backend,
    callbacks,
    calls,
    configs,
    datasets,
    saving,
    state,
    symbolic,
    variables,
)
from keras._src.fitting import Fitter
from keras._src.layer import Layer
from keras._src.models import Model, Sequential
from keras._src.state import dims, tf
from keras._src.training import Trainer
from tensorflow._src import nest
from tensorflow._src.graph_class import Graph
from tensorflow._src.parameters import Parameters

from _sketch import foreign
from _sketch.control import RUNNING_TURNS
from _sketch.opaque import Opaque, add_nodes, holds_opaque
from _sketch.patches import replace

_SIZE = 4
_ROWS = 2
# More elements than this are not computed.
_LARGE = 10_000
# For a required option whose value is unknown, where `_SIZE` will not do.
_STAND_INS = dict(rate=0.5, stddev=0.5, kernel_size=1, target_shape=(-1,), activation=None)

_own_graph: list[Any] = []


def _sized(value: Any) -> Any:
    return nest.map_structure(lambda x: _SIZE if isinstance(x, Opaque) else x, value)


def _configure(configure: Any, owner: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if not holds_opaque((args, kwargs)):
        return configure(owner, args, kwargs)
    _sketching.assume("An unknown size of a Keras layer is small, and other options are defaults.")
    given = dict(zip(owner._options, args)) | kwargs
    for name, value in list(given.items()):
        if not isinstance(value, Opaque):
            given[name] = _sized(value)
        elif name.endswith("shape") and name not in _STAND_INS:
            given[name] = (None, _SIZE) if "batch" in name else (_SIZE,)
        elif owner._options.get(name) is configs.REQUIRED or name == "input_dim":
            given[name] = _STAND_INS.get(name, _SIZE)
        else:
            del given[name]
    return configure(owner, (), given)


def _add_weight(add: Any, layer: Any, name: Any = None, shape: Any = None, **options: Any) -> Any:
    shape = (_SIZE,) if isinstance(shape, Opaque) else dims(_sized(shape or ()))
    is_costly = tf.executing_eagerly() and None not in shape and np.prod(shape) > _LARGE
    if is_costly or isinstance(options.get("initializer"), Opaque):
        options["initializer"] = "zeros"
    return add(layer, name, shape, **options)


def _call(call: Any, layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Within a model, a layer that cannot be applied passes its input on."""
    leaves = nest.flatten((args, kwargs))
    first: Any = next((x for x in leaves if symbolic.is_tensor(x)), None)
    is_symbolic = isinstance(first, symbolic.KerasTensor)
    is_eager = _tensorflow.executing_eagerly() and not is_symbolic
    is_large = is_eager and any(np.size(x) > _LARGE for x in leaves if hasattr(x, "__array__"))
    if not (is_large or holds_opaque(args)):
        try:
            return call(layer, args, kwargs)
        except Exception:
            _sketching.assume(f"The Keras layer `{type(layer).__name__}` could not be applied.")
    elif _sketching.is_users(layer.call) and not is_symbolic:
        return _enter(layer, [Opaque() for _ in args] if is_large else args, kwargs)
    if is_symbolic:
        layer.built = True
        return symbolic.Node(
            layer, (first,), {}, symbolic.KerasTensor(first.shape, first.dtype)
        ).result
    makes_weights = not layer.built and type(layer).build is not Layer.build
    layer.built = True
    result = add_nodes(layer.name, "model" if makes_weights else "ops")
    return first if state.call.path and first is not None and not is_eager else result


def _enter(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """A layer of the program's is sketched like any of its code."""
    if not layer.built and _sketching.is_users(type(layer).build):
        names, _ = _sketching.required(type(layer).build)
        layer.build(*[Opaque("shape") for _ in names[1:]])
    taken = layer._parameters.positional
    return layer.call(*args, **{k: v for k, v in kwargs.items() if k != "training" or k in taken})


def _start_model(start: Any, model: Any, *args: Any, **kwargs: Any) -> None:
    """Outputs that are unknown are made from the inputs, or from a new one."""
    foreign.Seen.setup = True
    given = dict(zip(("inputs", "outputs", "name"), args)) | kwargs
    if "outputs" in given and holds_opaque([given.get("inputs"), given["outputs"]]):
        inputs = tf.keras.Input((_SIZE,)) if holds_opaque(given["inputs"]) else given["inputs"]
        outputs = tf.keras.layers.Dense(1)(nest.flatten(inputs)[0])
        return start(model, inputs, outputs)
    return start(model, *args, **kwargs)


def _add(add: Any, model: Any, layer: Any, **options: Any) -> None:
    if not isinstance(layer, Opaque):
        add(model, layer, **options)


def model() -> Any:
    """Stands for a model that is loaded, or that a library builds."""
    _sketching.assume("A Keras model that is not here has one small layer.")
    made = Sequential([tf.keras.Input((_SIZE,)), tf.keras.layers.Dense(1)])
    made.compile("sgd", "mse")
    return made


def _load(load: Any, *args: Any, **kwargs: Any) -> Any:
    return model()


def _compile(compile: Any, model: Any, *args: Any, **kwargs: Any) -> None:
    foreign.Seen.setup = True
    given = dict(zip(("optimizer", "loss"), args)) | kwargs
    known = {name: value for name, value in given.items() if not holds_opaque(value)}
    try:
        compile(model, **{"loss": "mse" if "loss" in given else None} | known)
    except Exception:
        compile(model, "sgd", "mse")


def _zeros(tensor: Any, last: Any = None) -> Any:
    sizes = [size or _SIZE for size in dims(tensor.shape)[1:]]
    return np.zeros([_ROWS, *sizes[:-1], *([last] if last else sizes[-1:])], "float32")


def _batch(model: Any) -> tuple[Any, Any]:
    if model._ends is None:
        return np.zeros((_ROWS, _SIZE), "float32"), np.zeros((_ROWS, 1), "float32")
    loss = getattr(model, "loss", None)
    last = 1 if "sparse" in str(getattr(loss, "name", loss)) else None
    x, y = nest.map_structure(_zeros, model.input), [_zeros(each, last) for each in model.outputs]
    return x, y[0] if len(y) == 1 else y


def _use(method: Any, model: Any, *args: Any, **kwargs: Any) -> Any:
    """`fit` and its like take one batch, and what they give is unknown."""
    names = Parameters(method).positional[1:]
    given = dict(zip(names, args)) | kwargs
    is_fit = "epochs" in names
    foreign.Seen.setup |= is_fit
    foreign.Seen.feeding |= not is_fit
    data: dict[str, Any] = {name: given[name] for name in ("x", "y") if name in given}
    if not all(hasattr(x, "__array__") or x is None for x in nest.flatten(data)):
        data = dict(zip(("x", "y"), _batch(model)))
    options: dict[str, Any] = dict(data, verbose=0, steps=1, steps_per_epoch=1, shuffle=False)
    if is_fit:
        listed = given.get("callbacks")
        own = [c for c in listed if _is_programs(c)] if isinstance(listed, (list, tuple)) else []
        epochs = given.get("epochs", 1)
        hooks = [getattr(each, name) for each in own for name in dir(each) if "batch" in name]
        is_open = not isinstance(epochs, int) or any(map(_sketching.is_users, hooks))
        turns = RUNNING_TURNS + 1 if is_open else min(epochs, RUNNING_TURNS + 1)
        options.update(callbacks=own, epochs=turns if own else 1)
    if "batch_size" in names:
        options["batch_size"] = given["batch_size"] if type(given.get("batch_size")) is int else 32
    try:
        method(model, **{name: value for name, value in options.items() if name in names})
    except Exception:
        pass  # At the latest it fails on the results, which are unknown.
    return Opaque(method.__name__ + "()")


def _is_programs(callback: Any) -> bool:
    is_own = not configs.is_builtin(type(callback)) and not isinstance(callback, Opaque)
    return is_own or isinstance(callback, callbacks.LambdaCallback)


def _read(get: Any, tensors: Any) -> Any:
    if state.in_graph():
        return foreign.run(_tensorflow.default_graph(), list(tensors), False)
    return [Opaque() for _ in tensors] if holds_opaque(tensors) else get(tensors)


def _write(put: Any, pairs: Any) -> None:
    pairs = list(pairs)
    known = [pair for pair in pairs if not isinstance(pair[0], Opaque)]
    if state.in_graph():
        put(known) if known else foreign.run(_tensorflow.default_graph(), None, True)
    elif not holds_opaque(pairs):
        put(pairs)


def _function(function: Any, inputs: Any, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    """Only Keras 2 has it, which keeps a graph for its models' tensors even when it is eager."""
    if state.in_graph() or not holds_opaque((inputs, outputs)):
        return function(inputs, outputs, *args, **kwargs)
    _own_graph[:] = _own_graph or [Graph()]
    foreign.Seen.renews = True
    graph = _own_graph[0]
    with graph.as_default():
        add_nodes()
    return lambda values: foreign.run(graph, outputs, True)


def _clear(clear: Any, *args: Any, **kwargs: Any) -> None:
    _own_graph.clear()
    clear(*args, **kwargs)


def _unknown_data(*_: Any, **__: Any) -> Any:
    _sketching.assume("A large data set has unknown contents.")
    return Opaque("data")


def _nothing(*_: Any, **__: Any) -> Any:
    foreign.Seen.setup = True
    return Opaque()


state.settings.accepts_both = True
replace(configs.Configured, "_configure", _configure)
replace(
    Layer,
    "_add_weight",
    lambda add, layer, *args, **kwargs: _add_weight(
        add, layer, **dict(zip(("name", "shape", "initializer"), args)), **kwargs
    ),
)
replace(backend, "function", _function)
replace(state, "clear_session", _clear)
replace(calls, "call", _call)
replace(Model, "__init__", _start_model)
replace(Sequential, "add", _add)
replace(Trainer, "compile", _compile)
replace(callbacks, "plain_logs", lambda plain, logs: {"loss": Opaque("loss")})
replace(variables, "batch_get_value", _read)
replace(variables, "get_value", lambda get, x: _read(None, [x])[0] if holds_opaque(x) else get(x))
replace(variables, "batch_set_value", _write)
for _name in foreign.MODEL_USES:
    replace(Fitter, _name, _use)
for _name in "load_model", "model_from_json", "model_from_config":
    replace(saving, _name, _load)
for _name in "save_model", "save_weights", "load_weights":
    replace(saving, _name, _nothing)
for _name in "_images", "_texts", "_table", "read_data_sets":
    replace(datasets, _name, _unknown_data)
