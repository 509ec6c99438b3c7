"""`keras.callbacks`: the hooks of `fit`, `evaluate` and `predict`, and the built-in ones."""

from __future__ import annotations

import math
import time
from typing import Any

import _run

from keras._src import state, variables
from keras._src.configs import REQUIRED, Configured, Only

_KINDS = "train", "test", "predict"
_HOOKS = [f"on_{what}_{when}" for what in ("epoch", *_KINDS) for when in ("begin", "end")]
_BATCH_HOOKS = [f"on_{kind}_batch_{when}" for kind in _KINDS for when in ("begin", "end")]


def _ignore(self: Any, *args: Any, **kwargs: Any) -> None:
    """A hook that a callback does not use."""


class Callback(Configured):
    model: Any = None
    params: Any = None

    def set_model(self, model: Any) -> None:
        self.model = model

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params


def _broadcast(hook: str) -> Any:
    def run(self: CallbackList, *args: Any, logs: Any = None) -> None:
        args = (*args, logs or {})[: 2 if "epoch" in hook or "batch" in hook else 1]
        for callback in self.callbacks:
            getattr(callback, hook)(*args)

    return run


class CallbackList(Callback):
    def __init__(
        self, callbacks: Any = None, add_history: bool = False, model: Any = None, **params: Any
    ) -> None:
        is_list = isinstance(callbacks, (list, tuple))
        self.callbacks = list(callbacks) if is_list else [callbacks] * bool(callbacks)
        if params.pop("add_progbar", False):
            self.callbacks.append(ProgbarLogger())
        if add_history and not any(isinstance(each, History) for each in self.callbacks):
            self.callbacks.append(History())
        self._listeners: dict[str, list[Any]] = {}
        self.set_model(model)
        self.set_params(params)

    def append(self, callback: Any) -> None:
        self.callbacks.append(callback)

    def set_model(self, model: Any) -> None:
        for callback in self.callbacks if model is not None else ():
            callback.set_model(model)

    def set_params(self, params: dict[str, Any]) -> None:
        for callback in self.callbacks:
            callback.set_params(params)

    def on_batch(self, kind: str, when: str, index: int, logs: Any) -> None:
        """Logs are turned into numbers only if a callback will see them."""
        hook = f"on_{kind}_batch_{when}"
        if hook not in self._listeners:
            names = [hook, f"on_batch_{when}"] if kind == "train" else [hook]
            used = [[getattr(each, name) for name in names] for each in self.callbacks]
            chosen = [[m for m in ms if getattr(m, "__func__", m) is not _ignore] for ms in used]
            self._listeners[hook] = [methods[0] for methods in chosen if methods]
        if self._listeners[hook]:
            logs = logs if kind == "predict" else plain_logs(logs or {})
        for listener in self._listeners[hook]:
            listener(index, logs)


for _hook in *_HOOKS, *_BATCH_HOOKS, "on_batch_begin", "on_batch_end":
    setattr(Callback, _hook, _ignore)
    setattr(CallbackList, _hook, _broadcast(_hook))


def listed(
    callbacks: Any, model: Any, feed: Any, verbose: Any, epochs: int = 1, has_history: bool = False
) -> CallbackList:
    if isinstance(callbacks, CallbackList):
        return callbacks
    params = {"verbose": verbose, "epochs": epochs, "steps": feed.steps or feed.size}
    return CallbackList(callbacks, has_history, model, add_progbar=verbose != 0, **params)


def plain_logs(logs: dict[str, Any]) -> dict[str, Any]:
    """With numbers for tensors. Keras 3 sorts them by name."""
    plain = {}
    for name in logs if state.is_keras2() else sorted(logs):
        value = logs[name]
        if isinstance(value, dict):
            plain.update(plain_logs(value))
        elif state.in_graph() or not hasattr(value, "shape"):
            plain[name] = value
        else:
            plain[name] = value if len(value.shape) else float(value)
    return plain


class History(Callback):
    def _setup(self) -> None:
        self.history: dict[str, list[Any]] = {}

    def set_model(self, model: Any) -> None:
        self.model, model.history = model, self

    def on_train_begin(self, logs: Any = None) -> None:
        self.epoch: list[int] = []

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.epoch.append(epoch)
        for name, value in (logs or {}).items():
            self.history.setdefault(name, []).append(value)


class Progbar(Configured):
    """It draws only its last state, since the output is no terminal."""

    _options = dict(target=REQUIRED, width=20, verbose=1, interval=0.05, stateful_metrics=())
    _options.update(unit_name="step")

    def _setup(self) -> None:
        self._start, self._seen = time.time(), 0
        self._sums: dict[str, Any] = {}

    def add(self, n: int, values: Any = None) -> None:
        self.update(self._seen + n, values)

    def update(self, current: int, values: Any = None, finalize: Any = None) -> None:
        for name, value in values or ():
            is_latest = name in (self.stateful_metrics or ())
            total, count = (0.0, 0) if is_latest else self._sums.get(name, (0.0, 0))
            steps = max(current - self._seen, 1)
            self._sums[name] = total + _mean(value) * steps, count + steps
        self._seen = current
        if self.verbose and (finalize or (finalize is None and current == self.target)):
            print(self._line(current))

    def _line(self, current: int) -> str:
        seconds = time.time() - self._start
        each = seconds / max(current, 1)
        scale, unit = (1, "s") if each >= 1 else (1e3, "ms") if each >= 1e-3 else (1e6, "us")
        times = f"{seconds:.0f}s", f"{each * scale:.0f}{unit}/{self.unit_name}"
        bar = f"[{'=' * 30}] -" if state.is_keras2() else "━" * self.width
        head = f"- {times[0]} - {times[1]}" if self.verbose == 2 else f"{bar} {' '.join(times)}"
        means = {name: total / count for name, (total, count) in self._sums.items()}
        tail = [
            f" - {k}: {v:.4f}" if abs(v) > 1e-3 else f" - {k}: {v:.4e}" for k, v in means.items()
        ]
        return f"{current}/{self.target or current} {head}{''.join(tail)}"


def _mean(value: Any) -> float:
    return float(value.__array__().mean() if hasattr(value, "__array__") else value)


class ProgbarLogger(Callback):
    _is_fitting = False

    def _begin(self, logs: Any = None) -> None:
        self._bar = Progbar(self.params["steps"], verbose=self.params["verbose"])

    def _end(self, logs: Any = None) -> None:
        self._bar.update(self.params["steps"] or self.model._batches_run, logs.items(), True)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._is_fitting = True
        self._begin()
        if self.params["epochs"] > 1:
            print(f"Epoch {epoch + 1}/{self.params['epochs']}")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self._end(logs)

    def on_test_begin(self, logs: Any = None) -> None:
        if not self._is_fitting:
            self._begin()

    def on_test_end(self, logs: Any = None) -> None:
        if not self._is_fitting:
            self._end(logs)

    on_predict_begin = _begin
    on_predict_end = _end


class LambdaCallback(Callback):
    def __init__(self, on_epoch_begin: Any = None, on_epoch_end: Any = None, **hooks: Any) -> None:
        hooks.update(on_epoch_begin=on_epoch_begin, on_epoch_end=on_epoch_end)
        vars(self).update({name: hook for name, hook in hooks.items() if hook is not None})


class _Monitor(Callback):
    """A callback that follows whether one of the logs improves."""

    def _start(self, best: Any = None) -> None:
        rises = any(word in self.monitor for word in ("acc", "auc", "precision", "recall", "f1"))
        self._sign = 1 if self.mode == "max" or (self.mode != "min" and rises) else -1
        self.best = -self._sign * math.inf if best is None else best

    def _beats(self, value: Any, other: Any, margin: float = 0.0) -> bool:
        return self._sign * value - abs(margin) > self._sign * other

    def _say(self, text: str) -> None:
        if self.verbose:
            print(text)


class EarlyStopping(_Monitor):
    _options = dict(monitor="val_loss", min_delta=0, patience=0, verbose=0, mode="auto")
    _options.update(baseline=None, restore_best_weights=False, start_from_epoch=0)

    def on_train_begin(self, logs: Any = None) -> None:
        self.wait = self.stopped_epoch = self.best_epoch = 0
        self.best_weights = None
        self._start()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        current = logs.get(self.monitor)
        if current is None or epoch < self.start_from_epoch:
            return
        improves = self._beats(current, self.best, self.min_delta)
        if self.restore_best_weights and (improves or self.best_weights is None):
            self.best_weights, self.best_epoch = self.model.get_weights(), epoch
        self.wait += 1
        if improves:
            self.best, self.best_epoch = current, epoch
            if self.baseline is None or self._beats(current, self.baseline, self.min_delta):
                self.wait = 0
        elif self.wait >= self.patience and epoch > 0:
            self.stopped_epoch, self.model.stop_training = epoch, True

    def on_train_end(self, logs: Any = None) -> None:
        if self.stopped_epoch:
            self._say(f"Epoch {self.stopped_epoch + 1}: early stopping")
        if self.best_weights is not None and (self.stopped_epoch or not state.is_keras2()):
            best = self.best_epoch + 1
            self._say(f"Restoring model weights from the end of the best epoch: {best}.")
            self.model.set_weights(self.best_weights)


class ModelCheckpoint(_Monitor):
    _options = dict(filepath=REQUIRED, monitor="val_loss", verbose=0, save_best_only=False)
    _options.update(save_weights_only=False, mode="auto", save_freq="epoch")
    _options.update(initial_value_threshold=None, period=Only(1))

    def _setup(self) -> None:
        self._start(self.initial_value_threshold)
        self._epoch = self._batches = 0
        endings = (".weights.h5",) if self.save_weights_only else (".keras", ".h5")
        if not str(self.filepath).endswith(endings):
            state.only_in_keras2(ValueError(f"The filepath must end in `{endings[0]}`."))
        if self.save_freq != "epoch":
            self.on_train_batch_end = self._count_batch

    def _count_batch(self, batch: int, logs: Any = None) -> None:
        self._batches += 1
        if self._batches % self.save_freq == 0:
            self._save(logs | {"batch": batch + 1})

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch = epoch + 1

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.save_freq == "epoch":
            self._save(logs)

    def _save(self, logs: dict[str, Any]) -> None:
        import os

        path, current = str(self.filepath).format(epoch=self._epoch, **logs), logs.get(self.monitor)
        head, news = f"\nEpoch {self._epoch}: ", ""
        if self.save_best_only and current is not None:
            if not self._beats(current, self.best):
                return self._say(f"{head}{self.monitor} did not improve from {self.best:.5f}")
            before = (
                "None" if math.isinf(self.best) and not state.is_keras2() else f"{self.best:.5f}"
            )
            news, self.best = f"{self.monitor} improved from {before} to {current:.5f}, ", current
        self._say(f"{head}{news}saving model to {path}")
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        (self.model.save_weights if self.save_weights_only else self.model.save)(path)


def _rate(model: Any) -> float:
    return float(variables.get_value(model.optimizer.learning_rate))


def _log_rate(model: Any, logs: dict[str, Any]) -> None:
    logs["lr" if state.is_keras2() else "learning_rate"] = _rate(model)


class LearningRateScheduler(Callback):
    _options = dict(schedule=REQUIRED, verbose=0)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        try:
            rate = self.schedule(epoch, _rate(self.model))
        except TypeError:
            rate = self.schedule(epoch)
        self.model.optimizer.learning_rate = rate
        if self.verbose:
            print(f"\nEpoch {epoch + 1}: LearningRateScheduler setting learning rate to {rate}.")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        _log_rate(self.model, logs)


class ReduceLROnPlateau(_Monitor):
    _options = dict(monitor="val_loss", factor=0.1, patience=10, verbose=0, mode="auto")
    _options.update(min_delta=1e-4, cooldown=0, min_lr=0.0)

    def on_train_begin(self, logs: Any = None) -> None:
        self._start()
        self.wait = self.cooldown_counter = 0

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        import numpy as np

        _log_rate(self.model, logs)
        if (current := logs.get(self.monitor)) is None:
            return
        if self.cooldown_counter:
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self._beats(current, self.best, self.min_delta):
            self.best, self.wait = current, 0
        elif not self.cooldown_counter:
            self.wait += 1
            if self.wait >= self.patience and _rate(self.model) > float(np.float32(self.min_lr)):
                rate = max(_rate(self.model) * self.factor, self.min_lr)
                self.model.optimizer.learning_rate = rate
                self._say(
                    f"\nEpoch {epoch + 1}: ReduceLROnPlateau reducing learning rate to {rate}."
                )
                self.cooldown_counter, self.wait = self.cooldown, 0


class TerminateOnNaN(Callback):
    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        if not math.isfinite(logs.get("loss", 0.0)):
            print(f"Batch {batch}: Invalid loss, terminating training")
            self.model.stop_training = True


class CSVLogger(Callback):
    _options = dict(filename=REQUIRED, separator=",", append=False)

    def on_train_begin(self, logs: Any = None) -> None:
        import os

        self._has_header = self.append and os.path.exists(self.filename)
        open(self.filename, "a" if self.append else "w").close()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        names = sorted(logs)
        if not (state.is_keras2() or any(name.startswith("val_") for name in names)):
            names += ["val_" + name for name in names]
        rows = [["epoch", *names]] * (not self._has_header)
        rows.append([epoch, *[logs.get(name, "NA") for name in names]])
        self._has_header = True
        with open(self.filename, "a") as file:
            file.writelines(self.separator.join(map(str, row)) + "\n" for row in rows)


class TensorBoard(Callback):
    def __init__(self, log_dir: Any = "logs", *args: Any, **kwargs: Any) -> None:
        self.log_dir = log_dir
        _run.note("Keras's TensorBoard callback writes no logs here.")
