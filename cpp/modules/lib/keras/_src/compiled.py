"""The losses and metrics given to `compile`, matched to a model's outputs at their first use."""

from __future__ import annotations

from typing import Any

import _tensorflow
from tensorflow._src import nest

from keras._src import configs, losses, metrics, state
from keras._src.state import dims, tf


class Outputs:
    """The names of a model's outputs, and the ways in which a value may be given for each."""

    def __init__(self, y_pred: Any, names: list[str] | None) -> None:
        self.count = len(nest.flatten(y_pred))
        self.names: Any = sorted(y_pred) if isinstance(y_pred, dict) else names
        if self.names is None and state.is_keras2():
            self.names = [f"output_{index + 1}" for index in range(self.count)]

    def spread(self, given: Any, what: str) -> list[Any]:
        if isinstance(given, dict) and self.names:
            if unknown := [name for name in given if name not in self.names]:
                raise ValueError(
                    f"The {what} has the keys {unknown}, but the outputs {self.names}."
                )
            return [given.get(name) for name in self.names]
        if not nest.is_nested(given):
            return [given] * self.count
        if len(given) != self.count:
            raise ValueError(f"The {what} has {len(given)} entries, for {self.count} outputs.")
        return list(nest.children(given))

    def prefix(self, index: int) -> str:
        return f"{self.names[index]}_" if self.count > 1 and self.names else ""


class CompiledLoss:
    def __init__(self, loss: Any, weights: Any, model: Any) -> None:
        self.given = loss, weights
        self.metrics: list[Any] = []
        self.functions: list[Any] = []
        self.parts: dict[str, Any] = {}
        self._model = model
        for each in nest.flatten(loss):
            configs.resolve("losses", each)

    def prepare(self, y_pred: Any) -> None:
        if self.functions:
            return
        self.outputs = Outputs(y_pred, self._model.output_names)
        self.functions = [_as_loss(each) for each in self.outputs.spread(self.given[0], "`loss`")]
        self._weights = self.outputs.spread(self.given[1], "`loss_weights`")
        self._names = [
            (self.outputs.prefix(index) or f"{function.name}_") + "loss" if function else ""
            for index, function in enumerate(self.functions)
        ]
        if self.outputs.count > 1 and not state.in_graph():
            self.metrics = [metrics.Mean(name) for name in self._names if name]

    def __call__(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> Any:
        self.prepare(y_pred)
        targets = self.targets(y_true)
        weights = self.outputs.spread(sample_weight, "`sample_weight`")
        trackers, total = iter(self.metrics), None
        for index, output in enumerate(nest.flatten(y_pred)):
            if self.functions[index] is None:
                continue
            if targets[index] is None:
                raise ValueError("The model has a loss, but was given no targets for it.")
            value = self.functions[index](targets[index], output, weights[index])
            if self.outputs.count > 1:
                self.parts[self._names[index]] = value
            if self.metrics:
                size = tf.shape(output)[0] if state.is_keras2() else dims(output.shape)[0]
                next(trackers).update_state(value, size)
            if self._weights[index] is not None:
                value = value * self._weights[index]
            total = value if total is None else total + value
        return total

    def targets(self, y_true: Any) -> list[Any]:
        """Outputs without a loss may be left out."""
        used = [function is not None for function in self.functions]
        given = nest.flatten(y_true)
        if not isinstance(y_true, dict) and len(given) == sum(used):
            return [given.pop(0) if is_used else None for is_used in used]
        return self.outputs.spread(y_true, "target")


def _as_loss(identifier: Any) -> Any:
    loss = configs.resolve("losses", identifier)
    if loss is None or isinstance(loss, losses.Loss):
        return loss
    return losses.LossFunctionWrapper(loss, name=_name_of(loss))


def _name_of(function: Any) -> str:
    name = getattr(function, "__name__", None)
    return state.snake_case(type(function).__name__) if name is None else name.strip("<>")


class CompiledMetrics(metrics.Metric):
    def __init__(self, plain: Any, weighted: Any, model: Any) -> None:
        super().__init__(name="compile_metrics")
        vars(self).update(given=(plain, weighted), _model=model, _entries=None)
        for each in plain, weighted:
            if not (each is None or nest.is_nested(each)):
                state.only_in_keras2(ValueError("`metrics` must be a list, tuple, or dict."))

    @property
    def metrics(self) -> list[Any]:
        return list(self._metrics)

    def _build(self, y_true: Any, y_pred: Any) -> None:
        outputs = Outputs(y_pred, self._model.output_names)
        pairs = list(zip(outputs.spread(y_true, "target"), nest.flatten(y_pred)))
        entries: dict[str, Any] = {}
        for is_weighted, given in enumerate(self.given):
            for index, identifiers in enumerate(self._per_output(given, outputs)):
                for identifier in filter(None, nest.flatten(identifiers)):
                    metric = self._as_metric(identifier, index, *pairs[index])
                    if any(metric is each for each in self._metrics):
                        metric = type(metric).from_config(metric.get_config())
                    stem = outputs.prefix(index)
                    stem += "weighted_" * (is_weighted and stem + metric.name in entries)
                    name = stem = stem + metric.name
                    while name in entries:
                        name = f"{stem}_{sum(key.startswith(stem) for key in entries)}"
                    if state.is_keras2():
                        metric.name = name
                    entries[name] = metric, index, is_weighted
                    self._metrics.append(metric)
        vars(self).update(_entries=entries, _outputs=outputs)

    @staticmethod
    def _per_output(given: Any, outputs: Outputs) -> list[Any]:
        if outputs.count == 1 or not given:
            return [given] * outputs.count
        if state.is_keras2() and not isinstance(given, dict):
            if not any(map(nest.is_nested, given)):
                return [given] * outputs.count
        return outputs.spread(given, "`metrics`")

    def _as_metric(self, identifier: Any, index: int, y_true: Any, y_pred: Any) -> Any:
        name = identifier if isinstance(identifier, str) else None
        is_accuracy = str(name).lower() in ("accuracy", "acc")
        if is_accuracy or name in ("crossentropy", "ce"):
            suffix = "_accuracy" if is_accuracy else "_crossentropy"
            identifier = self._kind_of_labels(index, y_true, y_pred) + suffix
        metric = configs.resolve("metrics", identifier)
        if not _tensorflow.is_tf2():
            name = "acc" if is_accuracy else None
        if isinstance(metric, metrics.Metric):
            metric.name = name or metric.name
            return metric
        return metrics.MeanMetricWrapper(metric, name or getattr(metric, "name", _name_of(metric)))

    def _kind_of_labels(self, index: int, y_true: Any, y_pred: Any) -> str:
        labels, scores = dims(y_true.shape), dims(y_pred.shape)
        is_sparse = len(labels) < len(scores) or labels[-1] == 1
        is_binary = scores[-1] == 1
        if state.in_graph():  # Targets have no shape there, so the loss tells.
            loss = getattr(self._model._compile_loss.functions[index], "fn", None)
            is_sparse = loss is losses.sparse_categorical_crossentropy
            is_binary |= loss is losses.binary_crossentropy
        return "binary" if is_binary else "sparse_categorical" if is_sparse else "categorical"

    def update_state(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
        if self._entries is None:
            self._build(y_true, y_pred)
        targets, outputs = self._outputs.spread(y_true, "target"), nest.flatten(y_pred)
        weights = self._outputs.spread(sample_weight, "`sample_weight`")
        for metric, index, is_weighted in self._entries.values():
            weighting = {"sample_weight": weights[index]} if is_weighted else {}
            metric.update_state(targets[index], outputs[index], **weighting)

    def result(self) -> dict[str, Any]:
        return {name: entry[0].result() for name, entry in (self._entries or {}).items()}

    def reset_state(self) -> None:
        for metric in self._metrics:
            metric.reset_state()
