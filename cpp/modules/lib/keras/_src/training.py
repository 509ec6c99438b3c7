"""A model's `compile`, `fit`, `evaluate` and `predict`, and the steps that they take."""

from __future__ import annotations

from typing import Any

import _run
import _tensorflow
from tensorflow._src import nest
from tensorflow._src.arguments import refuse
from tensorflow._src.parameters import Parameters

from keras._src import configs, state
from keras._src.layer import Layer
from keras._src.state import tf
from keras._src.tracking import distinct

_WORKER_OPTIONS = "workers", "use_multiprocessing", "max_queue_size"


def _load(module: str) -> Any:
    """A model that is only called needs none of the code that trains."""
    return __import__("keras._src." + module, fromlist=["__name__"])


def _check_others(method: str, others: dict[str, Any]) -> None:
    for name in others:
        error = TypeError(f"{method}() got an unexpected keyword argument '{name}'")
        if name not in _WORKER_OPTIONS:
            raise _run.unsupported(error)
        state.only_in_keras2(error)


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
        compiled, own = _load("compiled"), vars(self)
        self.optimizer = _load("optimizer").get(optimizer)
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
            self._in_graph = _load("steps").GraphModel(self, x)
        return self._in_graph

    def _graph_loss(self, x: Any = None, sample_weight: Any = None) -> Any:
        known = self._loss_in_graph
        if known is None or known.is_weighted != (sample_weight is not None):
            self._loss_in_graph = _load("steps").GraphLoss(
                self, self._graph_model(x), sample_weight
            )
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
        return self._compile_metrics or _load("compiled").CompiledMetrics(None, None, self)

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
            steps = _load("steps")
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

    # ---- Many steps ----

    def _run_epoch(self, kind: str, feed: Any, callbacks: Any) -> Any:
        """The logs at its end, or for "predict" the outputs of each batch."""
        step = None
        results: list[Any] = []
        for index, batch in enumerate(feed.epoch()):
            callbacks.on_batch(kind, "begin", index, None)
            step = step or self._step(kind).over(feed)
            result = step(batch)
            if kind != "predict":
                results.clear()
            results.append(result)
            vars(self)["_batches_run"] = index + 1
            callbacks.on_batch(
                kind, "end", index, {"outputs": result} if kind == "predict" else result
            )
            if kind == "train" and self.stop_training:
                break
        if kind == "predict":
            return results
        logs = results[0] if results else {}
        if not state.in_graph() and set(logs) == set(totals := self.get_metrics_result()):
            logs = totals
        return _load("callbacks").plain_logs(logs)

    def _listed(self, logs: dict[str, Any], return_dict: bool) -> Any:
        if return_dict:
            return logs
        names = [
            each.name for one in self.metrics for each in getattr(one, "metrics", None) or [one]
        ]
        names = [
            name for name in (self.metrics_names if state.is_keras2() else names) if name in logs
        ]
        values = [logs[name] for name in names + sorted(set(logs) - set(names))]
        return values[0] if len(values) == 1 else values

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: Any = None,
        epochs: int = 1,
        verbose: Any = "auto",
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: Any = True,
        class_weight: Any = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: Any = None,
        validation_steps: Any = None,
        validation_batch_size: Any = None,
        validation_freq: Any = 1,
        **others: Any,
    ) -> Any:
        if "nb_epoch" in others and (state.in_graph() or state.settings.accepts_both):
            epochs = others.pop("nb_epoch")
        _check_others("fit", others)
        self._step("train")
        feeds, data, checks = _load("feeds"), (x, y, sample_weight), None
        if validation_split and validation_data is None:
            data, validation_data = feeds.split(data, validation_split)
        feed = feeds.of(data, batch_size, steps_per_epoch, shuffle, class_weight)
        callbacks = _load("callbacks").listed(callbacks, self, feed, verbose, epochs, True)
        self.stop_training = False
        callbacks.on_train_begin({})
        logs = None
        for epoch in range(initial_epoch, epochs):
            self.reset_metrics()
            callbacks.on_epoch_begin(epoch, {})
            logs = self._run_epoch("train", feed, callbacks)
            if validation_data is not None and _is_due(epoch + 1, validation_freq):
                checks = checks or feeds.of(
                    feeds.unpack_x_y_sample_weight(validation_data),
                    validation_batch_size or batch_size,
                    validation_steps,
                )
                logs |= {"val_" + k: v for k, v in self._evaluate(checks, callbacks).items()}
            logs = _load("callbacks").plain_logs(logs)
            callbacks.on_epoch_end(epoch, logs if state.is_keras2() else dict(logs))
            if self.stop_training:
                break
        callbacks.on_train_end(logs)
        return self.history

    def _evaluate(self, feed: Any, callbacks: Any) -> dict[str, Any]:
        callbacks.on_test_begin({})
        self.reset_metrics()
        feed.restart()
        logs = self._run_epoch("test", feed, callbacks)
        callbacks.on_test_end(logs)
        return logs

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: Any = None,
        verbose: Any = "auto",
        sample_weight: Any = None,
        steps: Any = None,
        callbacks: Any = None,
        return_dict: bool = False,
        **others: Any,
    ) -> Any:
        _check_others("evaluate", others)
        self._step("test")
        feed = _load("feeds").of((x, y, sample_weight), batch_size, steps)
        callbacks = _load("callbacks").listed(callbacks, self, feed, verbose)
        return self._listed(self._evaluate(feed, callbacks), return_dict)

    def predict(
        self,
        x: Any,
        batch_size: Any = None,
        verbose: Any = "auto",
        steps: Any = None,
        callbacks: Any = None,
        **others: Any,
    ) -> Any:
        import numpy as np

        _check_others("predict", others)
        feed = _load("feeds").of((x, None, None), batch_size, steps, is_whole=True)
        is_quiet = verbose == "auto" and state.in_graph()
        callbacks = _load("callbacks").listed(callbacks, self, feed, 0 if is_quiet else verbose)
        callbacks.on_predict_begin({})
        batches = self._run_epoch("predict", feed, callbacks)
        callbacks.on_predict_end({})
        if not batches:
            raise ValueError("`predict` was given no samples.")
        return nest.map_structure(lambda *parts: np.concatenate(_arrays(parts)), *batches)

    def _on_batch(self, kind: str, data: Any, return_dict: bool, resets: bool) -> Any:
        step, feeds = self._step(kind), _load("feeds")
        if resets:
            self.reset_metrics()
        data = tuple(map(feeds.as_arrays, data))
        logs = step.on_batch(feeds.pack_x_y_sample_weight(*data) if state.is_keras2() else data)
        return self._listed(_load("callbacks").plain_logs(logs), return_dict)

    def train_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        class_weight: Any = None,
        return_dict: bool = False,
        reset_metrics: bool = True,
    ) -> Any:
        if class_weight is not None:
            sample_weight = _load("feeds").class_weights(y, class_weight)
        return self._on_batch("train", (x, y, sample_weight), return_dict, reset_metrics)

    def test_on_batch(
        self,
        x: Any,
        y: Any = None,
        sample_weight: Any = None,
        return_dict: bool = False,
        reset_metrics: bool = True,
    ) -> Any:
        return self._on_batch("test", (x, y, sample_weight), return_dict, reset_metrics)

    def predict_on_batch(self, x: Any) -> Any:
        outputs = self._step("predict").on_batch((_load("feeds").as_arrays(x),))
        return nest.pack_sequence_as(outputs, _arrays(nest.flatten(outputs)))

    # ---- What only Keras 2 has ----

    def _older(self, name: str) -> None:
        kind = type(self).__name__
        state.only_in_keras2(AttributeError(f"'{kind}' object has no attribute '{name}'"))

    def fit_generator(
        self,
        generator: Any,
        steps_per_epoch: Any = None,
        epochs: int = 1,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        self._older("fit_generator")
        kwargs.update(zip(("verbose", "callbacks", "validation_data", "validation_steps"), args))
        return self.fit(generator, steps_per_epoch=steps_per_epoch, epochs=epochs, **kwargs)

    def evaluate_generator(self, generator: Any, steps: Any = None, **kwargs: Any) -> Any:
        self._older("evaluate_generator")
        return self.evaluate(generator, steps=steps, **{"verbose": 0, **kwargs})

    def predict_generator(self, generator: Any, steps: Any = None, **kwargs: Any) -> Any:
        self._older("predict_generator")
        return self.predict(generator, steps=steps, **{"verbose": 0, **kwargs})

    def predict_proba(self, x: Any, batch_size: int = 32, verbose: Any = 0) -> Any:
        self._older("predict_proba")
        return self.predict(x, batch_size, verbose)

    def predict_classes(self, x: Any, batch_size: int = 32, verbose: Any = 0) -> Any:
        self._older("predict_classes")
        scores = self.predict(x, batch_size, verbose)
        return scores.argmax(-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")

    def get_compile_config(self) -> dict[str, Any]:
        loss, weights = self._compile_loss.given if self._compile_loss else (None, None)
        plain, weighted = self._compile_metrics.given if self._compile_metrics else (None, None)
        config = dict(optimizer=self.optimizer, loss=loss, loss_weights=weights, metrics=plain)
        config.update(weighted_metrics=weighted, run_eagerly=self.run_eagerly)
        return configs.serialize(config) if self.compiled else {}


def _arrays(parts: Any) -> list[Any]:
    return [part.numpy() if isinstance(part, _tensorflow.Tensor) else part for part in parts]


def _is_due(epoch: int, frequency: Any) -> bool:
    return epoch % frequency == 0 if isinstance(frequency, int) else epoch in frequency
