"""Attaches the probe to TensorFlow and Keras as they load, and keeps it out of their way."""

from __future__ import annotations

import atexit
import functools
import os
import signal
import sys
import threading
import time
import traceback
from types import FrameType
from typing import Any, Callable

from .part import Part

OPS = "tensorflow.python.framework.ops"
SESSION = "tensorflow.python.client.session"
FUNC_GRAPH = "tensorflow.python.framework.func_graph"
EAGER = "tensorflow.python.eager"
# Without these the record would be wrong. The others only add to it, and differ between versions.
REQUIRED_HOOKS = [
    (OPS, "Graph._create_op_helper", "node"),
    (OPS, "Graph.finalize", "finalize"),
    (SESSION, "_FetchHandler.targets", "run"),
    (SESSION, "BaseSession._Callable.__call__", "callable"),
    (FUNC_GRAPH, "FuncGraph.as_default", "trace"),
]
# It is asked twice for every node, so it is attached only once a graph has been finalized.
REFUSAL_HOOK = (OPS, "Graph._check_not_finalized", "refusal")
OPTIONAL_HOOKS = [
    (OPS, "Graph.__init__", "graph"),
    (OPS, "Operation._set_attr", "attribute"),
    (OPS, "_DefaultGraphStack.reset", "call_of_note"),
    (f"{EAGER}.polymorphic_function.polymorphic_function", "Function.__init__", "function"),
    (f"{EAGER}.polymorphic_function.concrete_function", "ConcreteFunction._call_flat", "call"),
    (f"{EAGER}.def_function", "Function.__init__", "function"),
    (f"{EAGER}.function", "ConcreteFunction._call_flat", "call"),
    ("tensorflow.python.data.ops.dataset_ops", "DatasetV2.__init__", "dataset"),
    ("tensorflow.python.saved_model.load", "Loader.__init__", "call_of_note"),
    ("tensorflow.python.saved_model.save", "_SaveableView.__init__", "call_of_note"),
    ("keras.src.layers.layer", "Layer._initialize_tracker", "layer"),
    ("keras.src.trainers.trainer", "Trainer.compile", "call_of_note"),
    *(
        hook
        for keras in ("tf_keras.src", "keras.src", "keras", "tensorflow.python.keras")
        for hook in [
            (f"{keras}.engine.base_layer", "Layer._init_set_name", "layer"),
            (f"{keras}.engine.base_layer_v1", "Layer._init_set_name", "layer"),
            (f"{keras}.engine.training", "Model._reset_compile_cache", "call_of_note"),
        ]
    ),
]


class Tap:
    """Stands for a method, and tells of each use. Unlike a wrapper, it is in no traceback."""

    def __init__(self, method: Any, tell: Callable[[Any, FrameType], None]) -> None:
        self.method, self.tell = method, tell

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            self.tell(instance, sys._getframe(1))
        return self.method.__get__(instance, owner)


class TraceContext:
    """Goes around the `with` in which TensorFlow calls the function that it traces."""

    def __init__(self, hooks: Hooks, graph: Any, context: Any) -> None:
        self.hooks, self.graph, self.context = hooks, graph, context

    def __enter__(self) -> Any:
        frame = sys._getframe(1)
        self.rows = self.hooks.guarded(lambda part: [part.tracing.begin(self.graph, frame)])
        return self.context.__enter__()

    def __exit__(self, *failure: Any) -> Any:
        if self.rows:
            has_failed = failure[0] is not None
            self.hooks.guarded(lambda part: part.tracing.end(self.graph, self.rows[0], has_failed))
        return self.context.__exit__(*failure)


class Hooks:
    def __init__(self) -> None:
        self._folder = os.environ.get("GRAPHLOOP_FOLDER") or os.getcwd()
        self._path = os.path.abspath(os.environ.get("GRAPHLOOP_RECORD") or "run.graphloop")
        self._stop_at = float(os.environ.get("GRAPHLOOP_STOP_AT") or "inf")
        # Under `graphloop record` no process knows whether it is the only one.
        self._writes_a_part = "GRAPHLOOP_FOLDER" in os.environ or is_a_worker()
        self._is_on = True
        self._waiting = [*REQUIRED_HOOKS, *OPTIONAL_HOOKS]
        self._start_afresh()
        sys.meta_path.insert(0, self)
        self.find_spec()
        atexit.register(self._finish)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)
        # A notebook's process lives on, and its user will want the record after any cell.
        shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
        if shell is not None:
            shell.events.register("post_run_cell", lambda *_: self._finish())

    def _start_afresh(self) -> None:
        self._part: Part | None = None
        self._lock = threading.RLock()
        self._is_busy = False

    def _after_fork(self) -> None:
        self._start_afresh()
        self._writes_a_part = True
        leave = os._exit

        def finish_and_leave(status: int) -> Any:
            self._finish()
            leave(status)

        os._exit = finish_and_leave  # type: ignore[assignment]

    def _open_part(self) -> Part:
        if self._part is None:
            suffix = f".{os.urandom(6).hex()}.part" if self._writes_a_part else ""
            self._part = Part(self._path + suffix, self._folder)
        return self._part

    def find_spec(self, *_: Any) -> None:
        """Python asks this at each import. It finds nothing, and attaches to what has loaded."""
        for hook in [hook for hook in self._waiting if hook[0] in sys.modules]:
            module = sys.modules[hook[0]]
            if hook in self._waiting and not getattr(module.__spec__, "_initializing", False):
                self._waiting.remove(hook)
                self._attach(module, hook)

    def _attach(self, owner: Any, hook: tuple[str, str, str]) -> None:
        *classes, name = hook[1].split(".")
        for cls in classes:
            owner = getattr(owner, "__dict__", {}).get(cls)
        method = getattr(owner, "__dict__", {}).get(name)
        if callable(method):
            wrap = getattr(self, f"_wrap_{hook[2]}", None)
            if wrap is not None:
                setattr(owner, name, functools.wraps(method)(wrap(method)))
            else:
                setattr(owner, name, Tap(method, getattr(self, f"_on_{hook[2]}")))
        elif hook in REQUIRED_HOOKS:
            self._step_aside(f"this TensorFlow has no {hook[1]}")

    def _step_aside(self, why: str) -> None:
        if not self._is_on:
            return
        self._is_on = False
        print(f"graphloop: recording has stopped, because {why}. The job goes on.", file=sys.stderr)
        try:
            self._open_part().problem = why
            self._open_part().write()
        except Exception:  # It has been said, and the job must not hear of it.
            pass

    def guarded(self, note: Callable[[Part], Any]) -> Any:
        """Nothing that goes wrong here reaches the job. The job's own signal handlers may raise."""
        if not self._is_on:
            return None
        with self._lock:
            if self._is_busy:
                return None
            self._is_busy = True
            try:
                part = self._part or self._open_part()
                result = note(part)
                now = time.monotonic()
                if now >= part.due or part.recorder.bytes >= part.due_bytes:
                    self._catch_up(part, now)
                return result
            except (RecursionError, MemoryError):
                return None
            except Exception as failure:
                frames = (frame for frame, _ in traceback.walk_tb(failure.__traceback__))
                if any(map(is_a_signal_handler, frames)):
                    raise
                self._step_aside(cause_of(failure))
                return None
            finally:
                self._is_busy = False

    def _catch_up(self, part: Part, now: float) -> None:
        part.catch_up(now)
        left = self._stop_at - time.time()
        part.due = min(part.due, now + left)
        if left <= 0:
            self._stop_at = float("inf")
            part.write()
            sys.stdout.flush()
            os.kill(os.getpid(), signal.SIGTERM)

    def _finish(self) -> None:
        def write(part: Part) -> None:
            part.ending = "finished"
            part.recorder.measure_graphs()
            part.write()

        if OPS in sys.modules:
            self.guarded(write)

    def save(self) -> str:
        self.guarded(Part.write)
        return self._open_part().path

    def _wrap_node(self, method: Any) -> Any:
        def create_op_helper(graph: Any, op: Any, *args: Any, **kwargs: Any) -> None:
            method(graph, op, *args, **kwargs)
            frame = sys._getframe(1)
            self.guarded(lambda part: part.recorder.on_node(graph, op, frame))

        return create_op_helper

    def _wrap_attribute(self, method: Any) -> Any:
        def set_attr(op: Any, attr_name: str, attr_value: Any) -> None:
            self.guarded(lambda part: part.recorder.on_attribute(op, attr_name, attr_value))
            method(op, attr_name, attr_value)

        return set_attr

    def _wrap_trace(self, method: Any) -> Any:
        def as_default(graph: Any) -> Any:
            caller = sys._getframe(1).f_code.co_name
            if caller == "func_graph_from_py_func":
                return TraceContext(self, graph, method(graph))
            if caller == "_create_concrete_function":
                self.guarded(lambda part: part.tracing.set_aside(graph))
            return method(graph)

        return as_default

    def _on_graph(self, graph: Any, frame: FrameType) -> None:
        """A SavedModel is put together in a graph that is then thrown away."""
        if frame.f_globals.get("__name__") == "tensorflow.python.saved_model.save":
            self.guarded(lambda part: part.recorder.roots.setdefault(graph, (None, False)))

    def _on_finalize(self, *_: Any) -> None:
        self._attach(sys.modules[OPS], REFUSAL_HOOK)

    def _on_refusal(self, graph: Any, frame: FrameType) -> None:
        if graph._finalized:
            self.guarded(lambda part: part.recorder.on_refusal(graph, frame))

    def _skips_step(self) -> bool:
        """A healthy job comes here at every step, and nowhere else."""
        part = self._part
        if part is None:
            return False
        pace = part.recorder.pace
        if pace.skipped >= pace.stride or time.monotonic() >= part.due:
            return False
        pace.skipped += 1
        return True

    def _on_run(self, handler: Any, frame: FrameType) -> None:
        if not self._skips_step() and frame.f_code.co_name == "_run":
            self.guarded(lambda part: part.recorder.on_run(frame.f_locals["self"], handler, frame))

    def _on_callable(self, runner: Any, frame: FrameType) -> None:
        if not self._skips_step():
            self.guarded(lambda part: part.recorder.on_run(runner._session, None, frame))

    def _on_call(self, function: Any, frame: FrameType) -> None:
        if not self._skips_step():
            self.guarded(lambda part: part.recorder.on_call(function._func_graph, frame))

    def _on_function(self, function: Any, frame: FrameType) -> None:
        self.guarded(lambda part: part.tracing.on_function(function, frame))

    def _on_call_of_note(self, _: Any, frame: FrameType) -> None:
        """One that makes no node, though the rules count how often it is made."""
        self.guarded(lambda part: part.recorder.locate(frame))

    def _on_layer(self, layer: Any, frame: FrameType) -> None:
        def note(part: Part) -> None:
            part.recorder.repeats.layers.put(layer, part.recorder.locate(frame)[0])

        self.guarded(note)

    def _on_dataset(self, dataset: Any, frame: FrameType) -> None:
        def note(part: Part) -> None:
            part.recorder.repeats.on_dataset(dataset, *part.recorder.locate(frame))

        self.guarded(note)


def is_a_worker() -> bool:
    """Whether `multiprocessing` or `tf.distribute` has other processes that run the same script."""
    processes = sys.modules.get("multiprocessing.process")
    is_a_child = processes is not None and processes.current_process().name != "MainProcess"
    return is_a_child or "TF_CONFIG" in os.environ


def cause_of(failure: Exception) -> str:
    """An exception's own text is left out, since it may quote a value."""
    if isinstance(failure, OSError):
        return f"the record cannot be written ({failure.strerror})"
    frames = traceback.extract_tb(failure.__traceback__)
    last = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    return f"TensorFlow is not as it expects ({type(failure).__name__} at its line {last.lineno})"


def is_a_signal_handler(frame: FrameType) -> bool:
    handlers = map(signal.getsignal, range(1, signal.NSIG))
    return any(getattr(handler, "__code__", None) is frame.f_code for handler in handlers)
