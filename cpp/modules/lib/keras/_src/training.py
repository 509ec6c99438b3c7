"""A model's `compile`, its metrics, and the steps that a subclass may replace."""

from __future__ import annotations

from typing import Any

from tensorflow._src import nest
from tensorflow._src.arguments import refuse
from tensorflow._src.parameters import Parameters

from keras._src import configs, state
from keras._src.layer import Layer
from keras._src.state import tf
from keras._src.tracking import distinct


def load(module: str) -> Any:
    """A model that is only called needs none of the code that trains."""
    return __import__("keras._src." + module, fromlist=["__name__"])


class Trainer(Layer):
    compiled = False
    run_eagerly = False
    jit_compile = False
    stop_training = False
    optimizer: Any = None
    history: Any = None
    train_function: Any = None
    test_function: Any = None
    predict_function: Any = None
    _loss_tracker: Any = None
    _compile_loss: Any = None
    _compile_metrics: Any = None
    _compiled_flags: Any = ()
    _in_graph: Any = None
    _batches_run = 0
    _loss_in_graph: Any = None

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = None,
        *args: Any,
        loss_weights: Any = None,
        metrics: Any = None,
        weighted_metrics: Any = None,
        run_eagerly: Any = False,
        steps_per_execution: Any = 1,
        jit_compile: Any = "auto",
        auto_scale_loss: bool = True,
        **others: Any,
    ) -> None:
        refuse("Model.compile", **others, steps_per_execution=steps_per_execution not in (1, None))
        if args:
            first, second = (*args, None)[:2]
            metrics, loss_weights = (
                (first, second) if state.is_keras2() else (second or metrics, first)
            )
        compiled, own = load("compiled"), vars(self)
        self.optimizer = load("optimizer").get(optimizer)
        own.update(loss=loss, compiled=True, _loss_in_graph=None, _compile_metrics=None)
        own.update(run_eagerly=bool(run_eagerly), jit_compile=jit_compile is True)
        own.update(train_function=None, test_function=None, predict_function=None)
        own["_compile_loss"] = compiled.CompiledLoss(loss, loss_weights, self) if loss else None
        if metrics or weighted_metrics:
            own["_compile_metrics"] = compiled.CompiledMetrics(metrics, weighted_metrics, self)
        own["_compiled_flags"] = [(layer, layer._trainable) for layer in self._flatten_layers()]
        if not state.in_graph():
            own["_loss_tracker"] = tf.keras.metrics.Mean(name="loss")
        elif self._ends is not None:
            self._graph_loss()

    def _graph_model(self, x: Any = None) -> Any:
        if self._in_graph is None:
            self._in_graph = load("steps").GraphModel(self, x)
        return self._in_graph

    def _graph_loss(self, x: Any = None, sample_weight: Any = None) -> Any:
        known = self._loss_in_graph
        if known is None or known.is_weighted != (sample_weight is not None):
            self._loss_in_graph = load("steps").GraphLoss(self, self._graph_model(x), sample_weight)
        return self._loss_in_graph

    @property
    def total_loss(self) -> Any:
        return self._loss_in_graph.logs["loss"]

    # ---- Metrics ----

    @property
    def metrics(self) -> list[Any]:
        compiled = [self._compile_metrics] if self._compile_metrics else []
        parts = self._compile_loss.metrics if self._compile_loss else []
        if state.is_keras2():
            listed = parts + [metric for each in compiled for metric in each.metrics]
        else:
            listed = compiled + parts
        is_tracked = self._loss_tracker and (self._compile_loss or self._has_added_losses)
        tracker = [self._loss_tracker] if is_tracked or not state.is_keras2() else []
        return distinct([*filter(None, tracker), *listed, *super().metrics])

    _has_added_losses = False

    @property
    def metrics_names(self) -> list[str]:
        if self._loss_in_graph is not None:
            return list(self._loss_in_graph.logs)
        return [metric.name for metric in self.metrics]

    def reset_metrics(self) -> None:
        for metric in self.metrics:
            metric.reset_state()

    def get_metrics_result(self) -> dict[str, Any]:
        results = {}
        for metric in self.metrics:
            result = metric.result()
            results.update(result if isinstance(result, dict) else {metric.name: result})
        return results

    @property
    def compiled_metrics(self) -> Any:
        return self._compile_metrics or load("compiled").CompiledMetrics(None, None, self)

    def compiled_loss(
        self, y: Any, y_pred: Any, sample_weight: Any = None, regularization_losses: Any = None
    ) -> Any:
        added = (regularization_losses or []) if state.is_keras2() else self.losses
        parts = [self._compile_loss(y, y_pred, sample_weight)] if self._compile_loss else []
        parts += [tf.reduce_sum(tf.cast(each, state.settings.floatx)) for each in added]
        if not parts:
            raise ValueError("No loss to compute. Provide a `loss` argument in `compile()`.")
        total = parts[0] if len(parts) == 1 else tf.reduce_sum(parts)
        if state.is_keras2():
            self._has_added_losses = True
            self._track_loss(total, y_pred)
        return total

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> Any:
        return self.compiled_loss(y, y_pred, sample_weight, state.is_keras2() and self.losses)

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        if self._compile_metrics is not None:
            self._compile_metrics.update_state(y, y_pred, sample_weight)
        return self.get_metrics_result()

    def _track_loss(self, loss: Any, batch: Any) -> None:
        first = next(each for each in nest.flatten(batch) if each is not None)
        self._loss_tracker.update_state(loss, tf.shape(first)[0])

    # ---- One step ----

    def _forward(self, data: Any, training: bool) -> tuple[Any, Any]:
        """The loss, and the arguments of `compute_metrics`."""
        x, y, sample_weight = tf.keras.utils.unpack_x_y_sample_weight(data)
        y_pred = self._output_for(x, training)
        takes_training = "training" in Parameters(self.compute_loss).positional
        loss = self.compute_loss(x, y, y_pred, sample_weight, *[training] * takes_training)
        if not state.is_keras2():
            self._track_loss(loss, x)
        return loss, (x, y, y_pred, sample_weight)

    def _output_for(self, x: Any, training: bool) -> Any:
        is_told = state.is_keras2() or "training" in self._parameters.positional
        return self(x, training=training) if is_told else self(x)

    def train_step(self, data: Any) -> Any:
        with tf.GradientTape() as tape:
            loss, seen = self._forward(data, True)
        if weights := self.trainable_weights:
            self.optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return self.compute_metrics(*seen)

    def test_step(self, data: Any) -> Any:
        return self.compute_metrics(*self._forward(data, False)[1])

    def predict_step(self, data: Any) -> Any:
        return self._output_for(tf.keras.utils.unpack_x_y_sample_weight(data)[0], False)

    def _step(self, kind: str, force: bool = False) -> Any:
        if kind != "predict" and not self.compiled:
            error = RuntimeError if state.is_keras2() else ValueError
            raise error("You must call `compile()` before using the model.")
        if force or getattr(self, kind + "_function") is None:
            steps = load("steps")
            made = (steps.GraphStep if state.in_graph() else steps.TracedStep)(self, kind)
            setattr(self, kind + "_function", made)
        return getattr(self, kind + "_function")

    def make_train_function(self, force: bool = False) -> Any:
        return self._step("train", force)

    def make_test_function(self, force: bool = False) -> Any:
        return self._step("test", force)

    def make_predict_function(self, force: bool = False) -> Any:
        return self._step("predict", force)

    def _make_predict_function(self) -> None:
        if state.in_graph():
            self._step("predict").prepare()

    def get_compile_config(self) -> dict[str, Any]:
        loss, weights = self._compile_loss.given if self._compile_loss else (None, None)
        plain, weighted = self._compile_metrics.given if self._compile_metrics else (None, None)
        config = dict(optimizer=self.optimizer, loss=loss, loss_weights=weights, metrics=plain)
        config.update(weighted_metrics=weighted, run_eagerly=self.run_eagerly)
        return configs.serialize(config) if self.compiled else {}
