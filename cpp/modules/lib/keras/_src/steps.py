"""How a model runs one batch: through the traces that Keras makes, or in its 1.x session."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from _tensorflow import convert
from tensorflow._src import nest
from tensorflow._src.autograph import Conversion
from tensorflow._src.graph_class import Block

from keras._src import feeds, state, variables
from keras._src.state import dims, tf, v1


def as_compiled(model: Any) -> Block:
    """Keras 2 trains the layers that were trainable when the model was compiled."""

    def enter() -> tuple[None, Callable[[], None]]:
        flags = model._compiled_flags if state.is_keras2() else []
        now = [(layer, layer._trainable) for layer, _ in flags]
        _set_flags(flags)
        return None, lambda: _set_flags(now)

    return Block(enter)


def _set_flags(flags: list[Any]) -> None:
    for layer, flag in flags:
        vars(layer)["_trainable"] = flag


def _tensors(batch: Any) -> Any:
    return nest.map_structure(lambda x: None if x is None else convert(x), batch)


class TracedStep:
    """`kind` is "train", "test" or "predict". The functions have the names of Keras's own."""

    def __init__(self, model: Any, kind: str) -> None:
        def one_step_on_data(data: Any) -> Any:
            return getattr(model, kind + "_step")(data)

        def one_step_on_data_distributed(data: Any) -> Any:
            return one_step_on_data(data[0])

        def multi_step_on_iterator(iterator: Any) -> Any:
            return self._inner(iterator)

        def whole_step(iterator: Any) -> Any:
            with as_compiled(model), Conversion(True):
                return one_step_on_data(iterator)

        def traced(function: Any, compiles: bool = False) -> Any:
            if model.run_eagerly:
                return function
            return tf.function(function, None, False, compiles, reduce_retracing=True)

        self._is_eager = model.run_eagerly
        self._takes_list = kind == "predict" and not state.is_keras2()
        if state.is_keras2():
            whole_step.__name__ = kind + "_function"
            self._inner = self._outer = traced(whole_step, model.jit_compile)
        elif kind == "predict":
            self._inner = self._outer = traced(one_step_on_data_distributed, model.jit_compile)
        else:
            self._inner = traced(one_step_on_data, model.jit_compile)
            self._outer = traced(multi_step_on_iterator)

    def on_batch(self, batch: Any) -> Any:
        if self._is_eager or tf.config.functions_run_eagerly():
            batch = _tensors(batch)
        return self._inner([batch] if self._takes_list else batch)

    def __call__(self, iterator: Any) -> Any:
        return self.on_batch(next(iterator))

    def over(self, feed: feeds.Feed) -> Callable[[Any], Any]:
        """The step for the batches of a feed, which has one trace for all of them."""
        if self._is_eager or self._takes_list or tf.config.functions_run_eagerly():
            return self.on_batch
        spec = feed.traced_spec()
        concrete = self._outer.get_concrete_function(spec)
        specs = nest.flatten(spec)
        return lambda batch: concrete.call(
            [_fitted(x, wanted) for x, wanted in zip(nest.flatten(batch), specs) if wanted]
        )


def _fitted(value: Any, spec: Any) -> Any:
    tensor = convert(value, spec.dtype)
    if not spec.shape.is_compatible_with(tensor.shape):
        raise tf.errors.InvalidArgumentError(
            None, None, f"A batch has shape {tensor.shape} where {spec.shape} was expected."
        )
    return tensor


class Function:
    """`keras.backend.function` in a 1.x graph."""

    def __init__(self, inputs: Any, outputs: Any, updates: Any = None, name: Any = None) -> None:
        self.inputs, self.outputs = nest.flatten(inputs), outputs
        with tf.control_dependencies(nest.flatten(outputs)[:1]):
            ops = [v1.assign(*u) if isinstance(u, tuple) else u for u in updates or ()]
            self._updates = tf.group(*ops)

    def __call__(self, inputs: Any) -> Any:
        is_one = len(self.inputs) == 1 and not (nest.is_nested(inputs) and len(inputs) == 1)
        values = [inputs] if is_one else inputs
        fed = {x: value for x, value in zip(self.inputs, values) if tf.is_tensor(x)}
        return variables.get_session().run((self.outputs, self._updates), fed)[0]


class GraphModel:
    """A model's tensors in a 1.x graph, with the losses and updates of the calls that made them."""

    def __init__(self, model: Any, x: Any = None) -> None:
        if model._ends is None and hasattr(model, "_stack"):
            model.build((None, *np.shape(nest.flatten(x)[0])[1:]))
        if model._ends is not None:
            self.inputs, self.outputs = model.inputs, model.output
            nodes = model._network.nodes
        else:
            given = nest.map_structure(_placeholder_for, x)
            self.inputs = nest.flatten(given)
            self.outputs = model(list(given) if isinstance(given, tuple) else given)
            nodes = model._inbound_nodes[-1:]
        self._model = model
        self._effects = [effect for node in nodes for effect in node.effects]

    def effects(self, kind: str) -> list[Any]:
        chosen = [effect for effect in self._effects if effect[0] == kind]
        return [value for _, value, layer in chosen if kind != "update" or layer.trainable]

    def values(self, x: Any) -> list[Any]:
        given = nest.flatten(x) if self._model._ends is None else self._model._arrange(x)
        return [_at_rank(value, tensor) for value, tensor in zip(given, self.inputs)]


def _placeholder_for(array: Any) -> Any:
    dtype = state.settings.floatx if array.dtype.kind == "f" else array.dtype
    return tf.keras.Input(array.shape[1:] or (1,), dtype=dtype)


def _at_rank(value: Any, tensor: Any) -> Any:
    return value[..., None] if np.ndim(value) + 1 == tensor.shape.rank else value


class GraphLoss:
    """What `compile` adds to a 1.x graph: the targets' placeholders, the loss and the metrics."""

    def __init__(self, model: Any, graph: GraphModel, sample_weight: Any = None) -> None:
        outputs = nest.flatten(graph.outputs)
        self.is_weighted = sample_weight is not None
        self._compiled = compiled = model._compile_loss
        self.targets, self.weights, parts = [], [], []
        if compiled is not None:
            compiled.prepare(graph.outputs)
            self.targets = [
                loss and v1.placeholder(y.dtype, [None] * y.shape.rank, name + "_target")
                for y, name, loss in zip(outputs, compiled.outputs.names, compiled.functions)
            ]
            self.weights = [
                None if w is None else v1.placeholder(outputs[0].dtype, [None] * w.ndim)
                for w in compiled.outputs.spread(sample_weight, "`sample_weight`")
            ]
            with tf.name_scope("loss"):
                parts.append(compiled(self.targets, graph.outputs, self.weights))
        parts += [*graph.effects("loss"), *model._symbolic_losses, *model._penalties()]
        if not parts:
            raise ValueError("The model cannot be compiled because it has no loss to optimize.")
        self.logs = {"loss": sum(parts[1:], parts[0]), **(compiled.parts if compiled else {})}
        self.averaged = list(self.logs)
        if (metrics := model._compile_metrics) is not None:
            with tf.name_scope("metrics"):
                counted = metrics.update_state(self.targets, graph.outputs, self.weights)
                with tf.control_dependencies([counted]):
                    self.logs.update(metrics.result())

    def values(self, y: Any, sample_weight: Any) -> list[Any]:
        if self._compiled is None:
            return []
        pairs = zip(self._compiled.targets(y), self.targets)
        targets = [None if tensor is None else _at_rank(value, tensor) for value, tensor in pairs]
        return targets + self._compiled.outputs.spread(sample_weight, "`sample_weight`")


class GraphStep:
    """Its nodes are made at the first batch, since a model may be built only then."""

    def __init__(self, model: Any, kind: str) -> None:
        self._model, self._kind = model, kind
        self._function: Any = None
        self._loss: Any = None

    def prepare(self, x: Any = None, sample_weight: Any = None) -> None:
        model, kind = self._model, self._kind
        graph = model._graph_model(x)
        if kind == "predict":
            if self._function is None:
                self._function = Function(graph.inputs, graph.outputs, graph.effects("state"))
            return
        loss = model._graph_loss(x, sample_weight)
        if loss is self._loss:
            return
        updates = graph.effects("state")
        if kind == "train":
            with as_compiled(model), tf.name_scope("training"):
                weights = model.trainable_weights
                updates += (
                    model.optimizer.get_updates(loss.logs["loss"], weights) if weights else []
                )
                updates += graph.effects("update")
        inputs = [*graph.inputs, *loss.targets, *loss.weights, state.learning_phase()]
        self._function, self._loss = Function(inputs, dict(loss.logs), updates), loss

    def on_batch(self, batch: Any) -> Any:
        x, y, sample_weight = feeds.unpack_x_y_sample_weight(batch)
        self.prepare(x, sample_weight)
        values = self._model._graph_model(x).values(x)
        if self._kind != "predict":
            values += [*self._loss.values(y, sample_weight), self._kind == "train"]
        return self._function(values)

    def over(self, feed: feeds.Feed) -> Callable[[Any], Any]:
        """No variable holds the mean of the losses in a 1.x graph, so it is kept here."""
        sums: dict[str, float] = {}
        seen = 0

        def step(batch: Any) -> Any:
            nonlocal seen
            logs, rows = self.on_batch(batch), dims(np.shape(nest.flatten(batch)[0]))[0]
            seen += rows
            for name in self._loss.averaged:
                sums[name] = sums.get(name, 0.0) + float(logs[name]) * rows
            return logs | {name: total / seen for name, total in sums.items()}

        return self.on_batch if self._kind == "predict" else step
