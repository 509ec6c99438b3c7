"""What happens when a layer is called: conversion, building, `training`, masks and losses."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _tensorflow
from _tensorflow import Tensor, convert
from tensorflow._src import core, nest
from tensorflow._src.autograph import Conversion
from tensorflow._src.graph_class import Block, setting
from tensorflow._src.parameters import Parameters

from keras._src import configs, input_spec, state, symbolic
from keras._src.state import tf
from keras._src.symbolic import KerasTensor, is_tensor, mask_of, with_mask


def unchanged() -> Block:
    return setting(state.call)


def within(layer: Any) -> Block:
    """A block in which new weights have the layer's name in their path."""
    path = state.call.path
    if path and path[-1] is layer:
        return unchanged()
    if layer._parent_path is None:
        vars(layer)["_parent_path"] = path
    return setting(state.call, path=(*(path or layer._parent_path), layer))


def note_effect(kind: str, value: Any) -> None:
    if state.call.depth and state.in_graph():
        state.call.effects.append((kind, value, state.call.path[-1]))


def in_phase(training: Any, train: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    if training is None and state.is_keras2():
        training = state.learning_phase()
    if not isinstance(training, (_tensorflow.SymbolicTensor, _tensorflow.VariableCore)):
        return train() if training else otherwise()
    return tf.cond(tf.cast(training, "bool"), train, otherwise)


def build(layer: Any, args: Any, kwargs: Any) -> None:
    with within(layer):
        type(layer).build(layer, *args, **kwargs)
    layer.built = True
    layer._is_locked = not hasattr(layer, "_stack")
    if layer._initial_weights is not None:
        layer.set_weights(layer._initial_weights)
        layer._initial_weights = None


def call(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if "_parameters" not in vars(layer):
        raise RuntimeError(
            f"In layer '{type(layer).__name__}', you forgot to call `super().__init__()`."
        )
    is_plain = (
        len(args) == 1 and isinstance(args[0], Tensor) and len(kwargs) == ("training" in kwargs)
    )
    if not is_plain and symbolic.holds_symbolic((args, kwargs)):
        named = _named(layer, args, kwargs)
        _prepare(layer, named)
        result = layer.compute_output_spec(*args, **kwargs)
        return symbolic.Node(layer, args, kwargs, result).result
    current = state.call
    if current.depth:
        return run(layer, args, kwargs)
    if not state.in_graph() or tf.inside_function():
        core.model_calls[0] += 1
        if current.any_losses and not current.inferring:
            for each in layer._flatten_layers():
                each._losses.clear()
        return run(layer, args, kwargs)
    with setting(current, effects=[]):
        given = set(map(id, nest.flatten((args, kwargs))))
        result = nest.map_structure(
            lambda x: with_mask(tf.identity(x), mask_of(x)) if id(x) in given else x,
            run(layer, args, kwargs),
        )
        symbolic.Node(layer, args, kwargs, result).effects = current.effects
    return result


def infer_outputs(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    rule = type(layer).compute_output_shape
    if configs.is_builtin(rule) and getattr(layer, "_output_shape", None) is None:
        return symbolic.infer(lambda *args, **kwargs: run(layer, args, kwargs), args, kwargs)
    named = _named(layer, args, kwargs)
    shapes = _with_shapes(layer.compute_output_shape, layer.compute_output_shape, named)
    result = symbolic.map_shapes(lambda shape: KerasTensor(shape, layer.dtype), shapes)
    if layer.supports_masking and is_tensor(result):
        with_mask(result, nest.flatten(mask_of(next(iter(named.values()))))[0])
    return result


def _named(layer: Any, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """The arguments by name, the inputs first."""
    names = layer._parameters.positional or ["inputs"]
    named = dict(zip(names, args)) if args else {n: kwargs[n] for n in names[:1] if n in kwargs}
    if not named:
        raise TypeError(f"The call of layer '{layer.name}' lacks its argument '{names[0]}'")
    return named | kwargs


def _converted(layer: Any, value: Any) -> Any:
    if not is_tensor(value):
        if not hasattr(value, "__array__"):
            return value
        value = convert(value)
    dtype = _tensorflow.as_dtype(value.dtype).base_dtype
    if dtype.name == layer._dtype or not (dtype.is_floating and layer.autocast):
        return value
    if not _tensorflow.is_tf2() or "float" not in layer._dtype:
        return value
    return with_mask(tf.cast(value, layer._dtype), mask_of(value))


def _convert_inputs(layer: Any, args: Any, kwargs: Any) -> tuple[Any, Any]:
    if state.is_keras2() and args:
        first = nest.map_structure(
            lambda x: convert(x) if isinstance(x, (int, float)) else x, args[0]
        )
        args = (first, *args[1:])
    args, kwargs = nest.map_structure(lambda value: _converted(layer, value), (args, kwargs))
    for value in nest.flatten(args):
        if isinstance(value, (int, float, str)):
            state.only_in_keras2(
                ValueError(
                    "Only input tensors may be passed as positional arguments. This should be "
                    f"passed as a keyword argument: {value!r}."
                )
            )
    return args, kwargs


def _with_shapes(method: Any, definition: Any, named: dict[str, Any]) -> Any:
    """Calls `build` or its like with the inputs' shape, or with each `NAME_shape` it takes."""
    wanted = Parameters(definition).positional
    if len(wanted) <= 1 or not all(name.endswith("_shape") for name in wanted):
        return method(symbolic.shapes_of(next(iter(named.values()))))
    given = [name for name in wanted if named.get(name[:-6]) is not None]
    return method(**{name: symbolic.shapes_of(named[name[:-6]]) for name in given})


def _prepare(layer: Any, named: dict[str, Any]) -> None:
    first = next(iter(named.values()))
    if layer.input_spec is not None:
        input_spec.check(layer.input_spec, first, layer.name)
    if layer.built:
        return
    vars(layer)["_first_inputs"] = nest.map_structure(
        lambda x: KerasTensor(x.shape, x.dtype, "x") if _is_ranked(x) else None, first
    )
    if not _tensorflow.is_tf2() and is_tensor(first) and first.dtype.is_floating:
        layer._dtype = state.dtype_name(first.dtype)
    definition = type(layer).build
    if getattr(definition, "__qualname__", "") not in ("Layer.build", "Model.build"):
        _with_shapes(layer.build, definition.__get__(layer, type(layer)), named)
    elif not state.is_keras2():
        if not any(not each.built for each in layer._layers) or _build_by_running(layer, named):
            layer.build(None)


def _is_ranked(value: Any) -> bool:
    return is_tensor(value) and getattr(value.shape, "rank", 0) is not None


def _build_by_running(layer: Any, named: dict[str, Any]) -> bool:
    """Keras 3 builds a layer's parts before it runs, by a call that computes nothing."""
    taken = layer._parameters.positional
    kwargs = {name: value for name, value in named.items() if name != "training" or name in taken}
    args = (kwargs.pop(next(iter(kwargs))),)
    try:
        with within(layer), setting(state.call, depth=state.call.depth + 1):
            symbolic.infer(layer.call, args, kwargs, keep=False)
    except Exception:
        return False  # The call itself shows the error, unless it only needs to be eager.
    return True


def run(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if _tensorflow.executing_eagerly():
        return _run_in_scope(layer, args, dict(kwargs))
    # Keras 2 has AutoGraph convert a program's `call`, and Keras 3 never does.
    with (
        _tensorflow.scope(layer._name_scope()),
        Conversion(state.is_keras2() and tf.inside_function()),
    ):
        return _run_in_scope(layer, args, dict(kwargs))


def _run_in_scope(layer: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if layer._converts_inputs:
        if len(args) == 1 and isinstance(args[0], Tensor) and len(kwargs) == ("training" in kwargs):
            args = (_converted(layer, args[0]),)
        else:
            args, kwargs = _convert_inputs(layer, args, kwargs)
    named = _named(layer, args, kwargs)
    _prepare(layer, named)
    first = next(iter(named.values()))
    training = _pass_training(layer._parameters, named, kwargs)
    mask = _pass_masks(layer._parameters, named, kwargs)
    current = state.call
    before = current.depth, current.training, current.path
    path = current.path
    current.depth, current.training = current.depth + 1, training
    current.path = path if path and path[-1] is layer else (*path, layer)
    try:
        result = layer.call(*args, **kwargs)
        if layer.activity_regularizer is not None:
            for output in nest.flatten(result):
                penalty = layer.activity_regularizer(output)
                layer.add_loss(penalty / tf.cast(tf.shape(output)[0], penalty.dtype))
    finally:
        current.depth, current.training, current.path = before
    vars(layer)["built"] = True
    if layer.supports_masking:
        _set_masks(layer, first, result, mask)
    return result


def _pass_training(parameters: Parameters, named: dict[str, Any], kwargs: dict[str, Any]) -> Any:
    """The caller's choice, or that of the enclosing layer, or the default of `call`."""
    training = named.get("training")
    if training is None:
        training = state.call.training
    if training is None:
        training = parameters.defaults.get("training")
    is_positional = "training" in named and "training" not in kwargs
    if "training" in parameters.positional or "training" in parameters.keyword_only:
        is_needed = "training" not in parameters.defaults and state.is_keras2()
        if not is_positional and (training is not None or is_needed):
            kwargs["training"] = training
    else:
        kwargs.pop("training", None)
    return training


def _pass_masks(parameters: Parameters, named: dict[str, Any], kwargs: dict[str, Any]) -> Any:
    """Gives `call` the masks that it takes. The result is that of the inputs."""
    mask = named.get("mask")
    if mask is None:
        mask = mask_of(next(iter(named.values())))
        is_open = "mask" in kwargs or "mask" not in named
        if "mask" in parameters.positional and is_open:
            kwargs["mask"] = mask if any(m is not None for m in nest.flatten(mask)) else None
    for name, value in named.items():
        if name + "_mask" in parameters.positional and named.get(name + "_mask") is None:
            kwargs[name + "_mask"] = mask_of(value)
    return mask


def _set_masks(layer: Any, inputs: Any, result: Any, mask: Any) -> None:
    outputs = nest.flatten(result)
    if any(mask_of(output) is None for output in outputs):
        for output, each in zip(outputs, nest.flatten(layer.compute_mask(inputs, mask))):
            if is_tensor(output) and mask_of(output) is None:
                with_mask(output, each)
