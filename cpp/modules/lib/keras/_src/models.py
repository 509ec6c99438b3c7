"""`Model`, `Sequential` and `Input`. `training.py` has `compile`, and `fitting.py` has `fit`."""

from __future__ import annotations

from typing import Any

import _run
from tensorflow._src import namespaces, nest
from tensorflow._src.graph_class import setting

from keras._src import configs, input_spec, network, state, symbolic
from keras._src.configs import Only
from keras._src.fitting import Fitter
from keras._src.layer import Layer
from keras._src.state import dims, tf, v1
from keras._src.symbolic import KerasTensor, mask_of, with_mask
from keras._src.tracking import distinct
from keras._src.variables import as_tensor


class InputLayer(Layer):
    shape: Any
    _options = dict(shape=None, batch_size=None, batch_shape=None, input_tensor=None)
    _options.update(sparse=Only(None, False), ragged=Only(None, False), optional=Only(False))

    def _default_name(self) -> str:
        if state.is_keras2():
            return f"input_{state.get_uid('input')}"
        return state.auto_name("InputLayer")

    def _take_input_shape(self, given: dict[str, Any]) -> None:
        super()._take_input_shape(given)
        if self.shape is not None:
            if isinstance(self.shape, int):
                state.only_in_keras2(ValueError(f"Cannot convert '{self.shape}' to a shape."))
                self.shape = (self.shape,)
            self._batch_shape = (self.batch_size, *self.shape)
        elif self.batch_shape is not None:
            self._batch_shape = self.batch_shape
        elif self._batch_shape is not None and self.batch_size is not None:
            self._batch_shape = (self.batch_size, *self._batch_shape[1:])

    def _setup(self) -> None:
        tensor = self.input_tensor
        if tensor is None and self._batch_shape is None:
            raise ValueError("You must pass a `shape` argument.")
        self._batch_shape = self.batch_shape = dims(
            self._batch_shape if tensor is None else tensor.shape
        )
        if tensor is None and state.in_graph():
            tensor = v1.placeholder(self._dtype, self.batch_shape, self.name)
        elif tensor is None:
            tensor = KerasTensor(self.batch_shape, self._dtype, self.name)
            if state.accepts_keras2():
                namespaces.start_dispatching()
        self._dtype = state.dtype_name(tensor.dtype)
        symbolic.Node(self, (), {}, tensor)

    def call(self, inputs: Any) -> Any:
        return inputs

    def get_config(self) -> dict[str, Any]:
        return {"batch_shape": self.batch_shape, "dtype": self._dtype, "name": self.name}


def Input(
    shape: Any = None,
    batch_size: Any = None,
    *args: Any,
    tensor: Any = None,
    **kwargs: Any,
) -> Any:
    kwargs.update(zip(("name", "dtype") if state.is_keras2() else ("dtype", "sparse"), args))
    return InputLayer(shape, batch_size, input_tensor=tensor, **kwargs).output


def _is_functional(args: Any, kwargs: dict[str, Any]) -> bool:
    return len(args) + ("inputs" in kwargs) + ("outputs" in kwargs) >= 2


class Model(Fitter):
    _graph: Any
    inputs: Any = None
    outputs: Any = None
    _ends: Any = None  # The inputs and the outputs of a functional model, as they were given.
    _symbolic_losses: tuple[Any, ...] = ()

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        kind = Functional if cls is Model and _is_functional(args, kwargs) else cls
        return Layer.__new__(kind, *args, **kwargs)

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if not _is_functional(args, kwargs):
            super().__init__(*args, **kwargs)
            return
        kwargs.update(zip(("inputs", "outputs", "name"), args))
        inputs, outputs = kwargs.pop("inputs"), kwargs.pop("outputs")
        super().__init__(**kwargs)
        for end in nest.flatten((inputs, outputs)):
            if not isinstance(end, (KerasTensor, tf.Tensor) if state.in_graph() else KerasTensor):
                raise ValueError(
                    f"All `inputs` and `outputs` must be KerasTensors. Received: {end}"
                )
        self._connect(inputs, outputs)
        self._layers.extend(self._network.layers)
        names = [operation.name for operation in self._network.layers]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f'The name "{twice}" is used more than once in the model.')
        self.built = True
        self._converts_inputs = False
        if not self._trainable:
            self.trainable = False

    def _default_name(self) -> str:
        is_plain = type(self) is Functional and state.is_keras2()
        return state.auto_name("Model" if is_plain else type(self).__name__)

    def _connect(self, inputs: Any, outputs: Any) -> None:
        if isinstance(outputs, (list, tuple)) and len(outputs) == 1:
            outputs = outputs[0]
        flat = {"inputs": nest.flatten(inputs), "outputs": nest.flatten(outputs)}
        vars(self).update(flat, _ends=(inputs, outputs), _graph=None)

    @property
    def _network(self) -> network.Network:
        if self._graph is None:
            self._graph = network.Network(self.inputs, [*self.outputs, *self._symbolic_losses])
        return self._graph

    @property
    def layers(self) -> list[Any]:
        return list(self._layers)

    @property
    def weights(self) -> list[Any]:
        if not state.is_keras2():
            return super().weights
        return distinct(self._gathered("weights") + self._weights + self._frozen_weights)

    @property
    def input(self) -> Any:
        if self._ends is None:
            return super().input
        is_one = len(self.inputs) == 1 and not isinstance(self._ends[0], dict)
        return self.inputs[0] if is_one else self._ends[0]

    @property
    def output(self) -> Any:
        return super().output if self._ends is None else self._ends[1]

    @property
    def input_names(self) -> list[str]:
        return [_maker_name(tensor) for tensor in self.inputs]

    @property
    def output_names(self) -> Any:
        return self._ends and [_maker_name(tensor) for tensor in self.outputs]

    def get_layer(self, name: str | None = None, index: int | None = None) -> Any:
        if (name is None) == (index is None):
            raise ValueError("Provide either a layer name or a layer index.")
        for position, layer in enumerate(self.layers):
            if layer.name == name or index in (position, position - len(self.layers)):
                return layer
        names = [layer.name for layer in self.layers]
        raise ValueError(f"No such layer: {name or index}. Existing layers are: {names}.")

    def build(self, input_shape: Any = None) -> None:
        if state.is_keras2() and self._ends is None and input_shape is not None:
            if type(self).build is Model.build:
                inputs = symbolic.map_shapes(
                    lambda s: KerasTensor(s, self._dtype, "x"), input_shape
                )
                with setting(state.call, path=(), depth=1):
                    symbolic.infer(self.call, (inputs,), {}, keep=False)

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._ends is None:
            raise _run.mistake(NotImplementedError(f"{type(self).__name__} has no `call` method."))
        tensors = self._conform(inputs)
        for tensor, each in zip(tensors, nest.flatten(mask)):
            with_mask(tensor, each)
        results = self._network.run(tensors, training)
        count = len(self.outputs)
        super().add_loss(results[count:])
        return nest.pack_sequence_as(self._ends[1], results[:count])

    def _arrange(self, inputs: Any) -> list[Any]:
        """What was given for each of the model's inputs."""
        if isinstance(inputs, dict):
            is_keyed = isinstance(self._ends[0], dict)
            names = sorted(self._ends[0]) if is_keyed else self.input_names
            if lacking := [name for name in names if name not in inputs]:
                raise ValueError(f'Missing data for input "{lacking[0]}". Got keys {list(inputs)}.')
            return [inputs[name] for name in names]
        given = nest.flatten(inputs)
        if len(given) != len(self.inputs):
            raise ValueError(
                f'Layer "{self.name}" expects {len(self.inputs)} input(s), but it received '
                f"{len(given)} input tensors."
            )
        return given

    def _conform(self, inputs: Any, checks_sizes: bool = True) -> list[Any]:
        """The inputs as tensors of the dtypes and ranks that the model was made for."""
        tensors = []
        for value, wanted in zip(self._arrange(inputs), self.inputs):
            x = as_tensor(value, wanted.dtype if checks_sizes else None)
            extra = 0 if x.shape.rank is None else x.shape.rank - len(wanted.shape)
            if extra == 1 and dims(x.shape)[-1] == 1:
                x = tf.squeeze(x, -1)
            elif extra == -1 and dims(wanted.shape)[-1] == 1:
                x = tf.expand_dims(x, -1)
            elif extra and not state.is_keras2():
                raise ValueError(
                    f"Invalid input shape for the model '{self.name}'. Expected shape "
                    f"{wanted.shape}, but input has incompatible shape {x.shape}"
                )
            if checks_sizes and not hasattr(self, "_stack"):
                spec = input_spec.InputSpec(shape=(None, *dims(wanted.shape)[1:]))
                input_spec.check(spec, x, self.name)
            tensors.append(with_mask(x, mask_of(value)))
        return tensors

    def add_loss(self, loss: Any) -> None:
        if self._ends is None or state.call.depth or callable(loss):
            return super().add_loss(loss)
        state.only_in_keras2(NotImplementedError("A functional model takes no symbolic loss."))
        self._symbolic_losses = (*self._symbolic_losses, *nest.flatten(loss))
        self._graph = None
        self._watch(self._network.layers)

    def reset_states(self) -> None:
        for layer in self._flatten_layers():
            if layer.stateful and not isinstance(layer, Model):
                layer.reset_states()

    def summary(self, *args: Any, **kwargs: Any) -> None:
        from keras._src import summary

        summary.show(self, *args, **kwargs)

    def save(self, filepath: Any, overwrite: bool = True, **kwargs: Any) -> None:
        tf.keras.models.save_model(self, filepath, overwrite, **kwargs)

    def save_weights(self, filepath: Any, overwrite: bool = True, save_format: Any = None) -> None:
        tf.keras.saving.save_weights(self, filepath, overwrite)

    def load_weights(self, filepath: Any, *args: Any, **kwargs: Any) -> Any:
        return tf.keras.saving.load_weights(self, filepath, *args, **kwargs)

    def to_json(self, **kwargs: Any) -> str:
        import json

        try:
            return json.dumps(configs.serialize(self), **kwargs)
        except TypeError:
            raise NotImplementedError("graphloop cannot write a function as JSON") from None

    def get_config(self) -> dict[str, Any]:
        if self._ends is None or not configs.is_builtin(type(self).__init__):
            return super().get_config()
        if self._symbolic_losses:
            raise NotImplementedError("graphloop cannot save a model that has a symbolic loss")
        own = {"name": self.name, "trainable": self._trainable}
        return own | self._network.get_config(*self._ends)

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
        with configs.custom_object_scope(custom_objects):
            if "input_layers" not in config:
                return super().from_config(config)
            model = cls(*network.from_config(config), name=config.get("name"))
        model._trainable = config.get("trainable", True)
        return model


def _maker_name(tensor: Any) -> str:
    return tensor._keras_history[0].name if hasattr(tensor, "_keras_history") else tensor.op.name


class Functional(Model):
    pass


class Sequential(Model):
    def __init__(self, layers: Any = None, *args: Any, **kwargs: Any) -> None:
        kwargs.update(zip(("name",) if state.is_keras2() else ("trainable", "name"), args))
        vars(self)["_stack"] = []
        self._source: Any = None
        self._is_deferred = False
        super().__init__(**kwargs)
        given = [] if layers is None else layers if isinstance(layers, (list, tuple)) else [layers]
        for layer in given:
            self.add(layer, rebuild=False)
        self._count_rebuild()

    @property
    def layers(self) -> list[Any]:
        return list(self._stack)

    def add(self, layer: Any, rebuild: bool = True) -> None:
        if symbolic.is_keras_tensor(layer):
            layer = layer._keras_history[0]
        if not isinstance(layer, Layer):
            raise (TypeError if state.is_keras2() else ValueError)(
                f"Only instances of `keras.Layer` can be added to a Sequential model. Got: {layer}"
            )
        if any(other.name == layer.name and other is not layer for other in self._stack):
            raise ValueError(
                f"The name '{layer.name}' is already the name of a layer in this model."
            )
        if isinstance(layer, InputLayer):
            if self._source is not None or self._stack:
                raise ValueError(f"Sequential model '{self.name}' already has its input.")
            self._start(layer)
            return
        if not self._stack and self._source is None:
            shape = layer.inputs[0].shape if getattr(layer, "inputs", None) else layer._batch_shape
            if shape is not None:
                self._start(self._input_for(layer, shape))
        self._stack.append(layer)
        self._track(layer)
        self.built = self._source is not None
        if self.built:
            self._extend([layer])
        if rebuild:
            self._count_rebuild()

    def _count_rebuild(self) -> None:
        """Keras 3 makes a functional model each time, which shows in the names of later ones."""
        if self.built and not state.is_keras2():
            state.auto_name("Functional")

    def _input_for(self, layer: Any, shape: Any) -> InputLayer:
        name = layer.name + "_input" if state.is_keras2() else None
        dtype = layer.inputs[0].dtype if getattr(layer, "inputs", None) else layer.dtype
        return InputLayer(batch_shape=shape, dtype=dtype, name=name)

    def _start(self, source: InputLayer) -> None:
        vars(self)["_source"] = source
        self._connect(source.output, source.output)

    def _extend(self, layers: list[Any]) -> None:
        x = self._ends[1]
        with setting(state.call, path=() if state.is_keras2() else self._own_path(), depth=0):
            for layer in layers:
                x = layer(x)
        self._connect(self._source.output, x)

    def _own_path(self) -> tuple[Any, ...]:
        path = state.call.path
        return path if path and path[-1] is self else (*path, self)

    def pop(self, rebuild: bool = True) -> Any:
        if not self._stack:
            raise TypeError("There are no layers in the model.")
        layer = self._stack.pop()
        self._layers[:] = distinct(self._stack)
        if self._source is not None:
            self._connect(self._source.output, self._network.nodes[-1].inputs[0])
        return layer

    def build(self, input_shape: Any = None) -> None:
        if self._source is not None or input_shape is None or not symbolic.is_shape(input_shape):
            return
        if not self._stack:
            raise ValueError(f"Sequential model {self.name} cannot be built: it has no layers.")
        was_called = "_first_inputs" in vars(self)
        if was_called and state.in_graph():
            return
        shape = dims(input_shape)
        self._is_deferred = True
        source = self._input_for(self._stack[0], (None, *shape[1:]) if _frees(self) else shape)
        self._start(source)
        try:
            self._extend(self._stack)
        except NotImplementedError:
            vars(self).update(_source=None, _ends=None, inputs=None, outputs=None)
        else:
            state.auto_name("Functional")

    def call(self, inputs: Any, training: Any = None, mask: Any = None) -> Any:
        if self._source is not None:
            inputs = self._conform(inputs, not self._is_deferred)[0]
        if mask is not None and symbolic.is_tensor(inputs):
            with_mask(inputs, mask)
        for layer in self._stack:
            inputs = layer(inputs) if training is None else layer(inputs, training=training)
        return inputs

    def get_config(self) -> dict[str, Any]:
        if not configs.is_builtin(type(self).__init__):
            return Layer.get_config(self)
        layers = [self._source, *self._stack] if self._source else self._stack
        return {
            "name": self.name,
            "trainable": self._trainable,
            "layers": configs.serialize(layers),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> Any:
        if "layers" not in config:
            return super().from_config(config, custom_objects)
        return cls(configs.deserialize(config["layers"], custom_objects), name=config.get("name"))


def _frees(model: Sequential) -> bool:
    """Keras 2 leaves the batch's size open in a model that is built by its first call."""
    return state.is_keras2() and "_first_inputs" in vars(model)
