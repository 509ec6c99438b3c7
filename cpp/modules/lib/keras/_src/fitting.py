"""A model's `fit`, `evaluate` and `predict`: the loops over batches, and their callbacks."""

from __future__ import annotations

from typing import Any

import _run
import _tensorflow
from tensorflow._src import nest

from keras._src import state
from keras._src.training import Trainer, load

_WORKER_OPTIONS = "workers", "use_multiprocessing", "max_queue_size"


def _check_others(method: str, others: dict[str, Any]) -> None:
    for name in others:
        error = TypeError(f"{method}() got an unexpected keyword argument '{name}'")
        if name not in _WORKER_OPTIONS:
            raise _run.unsupported(error)
        state.only_in_keras2(error)


class Fitter(Trainer):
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
        return load("callbacks").plain_logs(logs)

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
        feeds, data, checks = load("feeds"), (x, y, sample_weight), None
        if validation_split and validation_data is None:
            data, validation_data = feeds.split(data, validation_split)
        feed = feeds.of(data, batch_size, steps_per_epoch, shuffle, class_weight)
        callbacks = load("callbacks").listed(callbacks, self, feed, verbose, epochs, True)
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
            logs = load("callbacks").plain_logs(logs)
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
        feed = load("feeds").of((x, y, sample_weight), batch_size, steps)
        callbacks = load("callbacks").listed(callbacks, self, feed, verbose)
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
        feed = load("feeds").of((x, None, None), batch_size, steps, is_whole=True)
        is_quiet = verbose == "auto" and state.in_graph()
        callbacks = load("callbacks").listed(callbacks, self, feed, 0 if is_quiet else verbose)
        callbacks.on_predict_begin({})
        batches = self._run_epoch("predict", feed, callbacks)
        callbacks.on_predict_end({})
        if not batches:
            raise ValueError("`predict` was given no samples.")
        return nest.map_structure(lambda *parts: np.concatenate(_arrays(parts)), *batches)

    def _on_batch(self, kind: str, data: Any, return_dict: bool, resets: bool) -> Any:
        step, feeds = self._step(kind), load("feeds")
        if resets:
            self.reset_metrics()
        data = tuple(map(feeds.as_arrays, data))
        logs = step.on_batch(feeds.pack_x_y_sample_weight(*data) if state.is_keras2() else data)
        return self._listed(load("callbacks").plain_logs(logs), return_dict)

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
            sample_weight = load("feeds").class_weights(y, class_weight)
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
        outputs = self._step("predict").on_batch((load("feeds").as_arrays(x),))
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


def _arrays(parts: Any) -> list[Any]:
    return [part.numpy() if isinstance(part, _tensorflow.Tensor) else part for part in parts]


def _is_due(epoch: int, frequency: Any) -> bool:
    return epoch % frequency == 0 if isinstance(frequency, int) else epoch in frequency
