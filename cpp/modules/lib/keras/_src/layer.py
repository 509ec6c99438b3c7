"""`Layer`, the base of every layer, model and cell: its weights, its losses and its config.

`calls.py` has what happens when one is called.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import _run
from _tensorflow import VariableCore
from tensorflow._src import nest
from tensorflow._src.module import Module
from tensorflow._src.parameters import Parameters

from keras._src import calls, configs, state, symbolic, variables
from keras._src.state import tf
from keras._src.tracking import Tracker, distinct, has

_SHAPE_ARGUMENTS = "input_shape", "input_dim", "batch_input_shape", "batch_size", "input_length"


class Layer(Tracker):
    built = False
    supports_masking = False
    stateful = False
    autocast = True
    input_spec: Any = None
    activity_regularizer: Any = None
    _trainable = True
    _converts_inputs = True
    _batch_shape: Any = None  # Of a first layer that was given its input's shape.
    _initial_weights: Any = None
    _is_locked = False
    _parent_path: Any = None

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        layer = super().__new__(cls, *args, **kwargs)
        owned = "_layers", "_weights", "_frozen_weights", "_metrics", "_seed_generators"
        for name in (*owned, "_losses", "_updates", "_inbound_nodes"):
            vars(layer)[name] = []
        vars(layer)["build"] = lambda *args, **kwargs: calls.build(layer, args, kwargs)
        return layer

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        if args and not self._options:
            state.only_in_keras2(TypeError("Layer.__init__() takes only keyword arguments."))
            args, kwargs = (), dict(zip(("trainable", "name", "dtype"), args)) | kwargs
        self.name = kwargs.pop("name", None) or self._default_name()
        self._dtype = state.dtype_name(kwargs.pop("dtype", None))
        self._trainable = bool(kwargs.pop("trainable", True))
        self._parameters = Parameters(self.call)
        self.autocast = kwargs.pop("autocast", self.autocast)
        if type(self).compute_mask is not Layer.compute_mask:
            self.supports_masking = True
        others = self._configure(args, kwargs)
        if "activity_regularizer" in others:
            given = others.pop("activity_regularizer")
            self.activity_regularizer = configs.resolve("regularizers", given)
        self._take_input_shape({key: others.pop(key) for key in _SHAPE_ARGUMENTS if key in others})
        if others:
            error = ValueError(
                f"Unrecognized keyword arguments passed to {type(self).__name__}: {others}"
            )
            if set(others) - {"weights"}:
                raise _run.unsupported(error)
            state.only_in_keras2(error)
            self._initial_weights = others["weights"]
        self._setup()
        if type(self).build is Layer.build and self._is_builtin():
            self.built = not state.is_keras2()

    def _default_name(self) -> str:
        return state.auto_name(type(self).__name__)

    def _name_scope(self) -> str:
        return self.name

    def _is_builtin(self) -> bool:
        return configs.is_builtin(type(self))

    def _take_input_shape(self, given: dict[str, Any]) -> None:
        if older := set(given) - {"input_shape", "input_dim"}:
            kind = type(self).__name__
            state.only_in_keras2(ValueError(f"Unrecognized keyword arguments for {kind}: {older}"))
        shape = given.get("input_shape")
        if shape is None and given.get("input_dim") is not None:
            shape = (given["input_dim"],)
        if shape is not None:
            self._batch_shape = (given.get("batch_size"), *shape)
        if given.get("batch_input_shape") is not None:
            self._batch_shape = tuple(given["batch_input_shape"])

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return calls.call(self, args, kwargs)

    def build(self, input_shape: Any = None) -> None:
        if state.is_keras2():
            self.built = True

    def call(self, *args: Any, **kwargs: Any) -> Any:
        if state.is_keras2():
            return args[0]
        raise _run.mistake(NotImplementedError(f"{type(self).__name__} has no `call` method."))

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask

    def compute_output_shape(self, input_shape: Any) -> Any:
        inputs = symbolic.map_shapes(
            lambda s: symbolic.KerasTensor(s, self._dtype, "x"), input_shape
        )
        return symbolic.shapes_of(symbolic.infer(self, (inputs,), {}))

    def compute_output_spec(self, *args: Any, **kwargs: Any) -> Any:
        return calls.infer_outputs(self, args, kwargs)

    # ---- Weights ----

    def add_weight(self, *args: Any, **kwargs: Any) -> Any:
        order = ["shape", "initializer", "dtype"]
        if state.is_keras2() or (args and isinstance(args[0], str)):
            state.only_in_keras2(ValueError("The first argument of `add_weight` is the shape."))
            order = ["name", "shape", "dtype", "initializer", "regularizer", "trainable"]
        return self._add_weight(**dict(zip(order, args)), **kwargs)

    add_variable = add_weight

    def _add_weight(
        self,
        name: str | None = None,
        shape: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        constraint: Any = None,
        trainable: bool | None = True,
        dtype: Any = None,
        autocast: bool = True,
        aggregation: Any = None,
    ) -> Any:
        dtype = state.dtype_name(dtype or self._dtype)
        shape = () if shape is None else state.dims(shape)
        if None in shape:
            raise ValueError(f"Shapes used to initialize variables must be fully-defined: {shape}")
        default = "glorot_uniform" if "float" in dtype else "zeros"
        fill = configs.resolve("initializers", default if initializer is None else initializer)
        name = name or ("Variable" if state.is_keras2() else state.auto_name("variable"))
        trainable = trainable is None or bool(trainable)
        with calls.within(self) if not state.is_keras2() else calls.unchanged():
            weight = variables.create(
                lambda: variables.as_tensor(fill(shape, dtype=dtype), dtype), name, trainable
            )
        weight.regularizer = configs.resolve("regularizers", regularizer)
        weight.constraint = configs.resolve("constraints", constraint)
        self._track(weight)
        return weight

    def _part(self, name: str, shape: Any, stem: str = "", **others: Any) -> Any:
        """A built-in layer's weight, which has options named after it."""
        kinds = "initializer", "regularizer", "constraint"
        chosen: Any = {kind: getattr(self, f"{stem or name}_{kind}", None) for kind in kinds}
        return self._add_weight(name, shape, **(chosen | others))

    def _track(self, value: Any) -> None:
        if isinstance(value, VariableCore):
            is_tracked = isinstance(value, variables.Variable) or state.is_keras2()
            if is_tracked and not has(self._weights + self._frozen_weights, value):
                weight: Any = value
                self._adopt(self._weights if weight.trainable else self._frozen_weights, weight)
                if not (self._trainable or state.is_keras2()):
                    weight.trainable = False
        elif isinstance(value, Layer):
            self._adopt(self._layers, value)
        elif isinstance(value, Module) and state.is_keras2():
            self._watch(value.variables)
        elif kind := getattr(type(value), "_tracked_in", None):
            self._adopt(getattr(self, kind), value)

    def _adopt(self, owned: list[Any], value: Any) -> None:
        if has(owned, value):
            return
        if self._is_locked:
            state.only_in_keras2(
                ValueError(
                    "You cannot add new elements of state (variables or sub-layers) to a layer "
                    "that is already built. Create them in `__init__()` or in `build()`."
                )
            )
        owned.append(value)

    def _flatten_layers(self) -> list[Any]:
        return distinct([self, *(each for one in self._layers for each in one._flatten_layers())])

    def _gathered(self, name: str) -> list[Any]:
        return [item for layer in self._layers for item in getattr(layer, name)]

    @property
    def weights(self) -> list[Any]:
        if state.is_keras2():
            return self.trainable_weights + self.non_trainable_weights
        return distinct(self._weights + self._frozen_weights + self._gathered("weights"))

    @property
    def trainable_weights(self) -> list[Any]:
        if not self._trainable:
            return []
        own = self._weights if state.is_keras2() else self._weights + self._frozen_weights
        return distinct([w for w in own if w.trainable] + self._gathered("trainable_weights"))

    @property
    def non_trainable_weights(self) -> list[Any]:
        trained = set(map(id, self.trainable_weights))
        layers = self._flatten_layers()
        every = [weight for one in layers for weight in one._weights + one._frozen_weights]
        return distinct(weight for weight in every if id(weight) not in trained)

    @property
    def variables(self) -> list[Any]:
        if state.is_keras2():
            return self.weights
        seeds = [generator.state for generator in self._seed_generators]
        return distinct(self._weights + self._frozen_weights + seeds + self._gathered("variables"))

    @property
    def trainable_variables(self) -> list[Any]:
        return self.trainable_weights

    @property
    def non_trainable_variables(self) -> list[Any]:
        trained = set(map(id, self.trainable_weights))
        return [variable for variable in self.variables if id(variable) not in trained]

    @property
    def trainable(self) -> bool:
        return self._trainable

    @trainable.setter
    def trainable(self, value: Any) -> None:
        self._trainable = bool(value)
        for weight in () if state.is_keras2() else self._weights:
            weight.trainable = bool(value)
        for layer in self._layers:
            layer.trainable = value

    def get_weights(self) -> list[Any]:
        return variables.batch_get_value(self.weights)

    def set_weights(self, weights: Any) -> None:
        variables.set_weights(self.name, self.weights, weights)

    def count_params(self) -> int:
        if not self.built:
            raise ValueError(
                f"You tried to call `count_params` on '{self.name}', which is unbuilt."
            )
        return sum(weight.shape.num_elements() for weight in self.weights)

    def _saved_children(self) -> dict[str, Any]:
        own = {f"weight-{i}": each for i, each in enumerate(self._weights + self._frozen_weights)}
        inner = {f"layer-{i}": each for i, each in enumerate(self._layers)}
        public = {name: each for name, each in vars(self).items() if name[0] != "_"}
        return own | inner | public

    def _module_members(self) -> list[Any]:
        return self.weights if state.is_keras2() else []

    # ---- Losses, updates and metrics ----

    def add_loss(self, loss: Any) -> None:
        for each in nest.flatten(loss):
            if callable(each):
                state.only_in_keras2(ValueError("`add_loss()` takes a tensor, not a function."))
                self._standing_losses = (*self._standing_losses, each)
            elif not state.call.inferring:
                state.call.any_losses = True
                self._losses.append(each)
                calls.note_effect("loss", each)

    _standing_losses: tuple[Callable[[], Any], ...] = ()

    def _penalties(self) -> list[Any]:
        """The losses that depend on no input."""
        weights = self.weights if state.is_keras2() else self.trainable_weights
        own = [loss() for layer in self._flatten_layers() for loss in layer._standing_losses]
        return own + [w.regularizer(w) for w in weights if getattr(w, "regularizer", None)]

    @property
    def losses(self) -> list[Any]:
        added = [loss for layer in self._flatten_layers() for loss in layer._losses]
        return added + self._penalties()

    def add_update(self, updates: Any) -> None:
        """Outside a 1.x graph, an assignment has run by the time that it gets here."""
        for each in nest.flatten(updates):
            update = each() if callable(each) else each
            if state.in_graph() and not tf.inside_function():
                update = update[0].assign(update[1]) if isinstance(update, tuple) else update
                self._updates.append(update)
                calls.note_effect("update", update)

    @property
    def updates(self) -> list[Any]:
        return [update for layer in self._flatten_layers() for update in layer._updates]

    def add_metric(self, value: Any, name: str, aggregation: Any = None) -> None:
        state.only_in_keras2(NotImplementedError("Layer `add_metric()` is gone in Keras 3."))
        if state.in_graph() or symbolic.holds_symbolic(value):
            raise NotImplementedError("graphloop does not support `add_metric` on symbolic tensors")
        if not any(metric.name == name for metric in self._metrics):
            self._metrics.append(tf.keras.metrics.Mean(name))
        next(metric for metric in self._metrics if metric.name == name).update_state(value)

    @property
    def metrics(self) -> list[Any]:
        return distinct(metric for layer in self._flatten_layers() for metric in layer._metrics)

    # ---- What it was called on ----

    def _node(self, index: int = 0) -> Any:
        if not self._inbound_nodes:
            raise AttributeError(f"The layer {self.name} has never been called, so has no input.")
        return self._inbound_nodes[index]

    def get_input_at(self, node_index: int) -> Any:
        node = self._node(node_index)
        return node.inputs if len(node.inputs) > 1 else (node.inputs or node.outputs)[0]

    def get_output_at(self, node_index: int) -> Any:
        return self._node(node_index).result

    @property
    def input(self) -> Any:
        return self.get_input_at(0)

    @property
    def output(self) -> Any:
        return self.get_output_at(0)

    @property
    def input_shape(self) -> Any:
        return nest.map_structure(lambda x: state.dims(x.shape), self.input)

    @property
    def output_shape(self) -> Any:
        return nest.map_structure(lambda x: state.dims(x.shape), self.output)

    @property
    def dtype(self) -> str:
        return self._dtype

    compute_dtype = variable_dtype = dtype

    # ---- Configs ----

    def get_config(self) -> dict[str, Any]:
        config: dict[str, Any] = {"name": self.name, "trainable": self._trainable}
        config["dtype"] = self._dtype
        if state.is_keras2() and self._batch_shape is not None:
            config["batch_input_shape"] = self._batch_shape
        if self.activity_regularizer is not None:
            config["activity_regularizer"] = configs.serialize(self.activity_regularizer)
        cls = type(self)
        if configs.is_builtin(cls.get_config) and not configs.is_builtin(cls.__init__):
            return self._given_arguments()
        return config | super().get_config()

    def __deepcopy__(self, memo: Any) -> Any:
        from keras._src import saving

        return saving.copy_of(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} name={self.name}, built={self.built}>"
