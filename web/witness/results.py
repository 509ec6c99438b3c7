"""Logs a digest of each result that the job is given, and of the variables that it ends with."""

from __future__ import annotations

import ast
import atexit
import contextlib
import functools
import itertools
import json
import linecache
import os
import sys
import time
from typing import Any

from .digests import digests_of
from .setting import LOADING, OPS, SETTING, is_own, own_path, patch, unrecorded

SESSION = "tensorflow.python.client.session"
EAGER = "tensorflow.python.eager"
KERAS_CALLS = "fit evaluate predict train_on_batch test_on_batch predict_on_batch".split()
# Their results count where the job's own code makes the call.
CALLS = [
    (f"{EAGER}.polymorphic_function.polymorphic_function", "Function.__call__"),
    (f"{EAGER}.polymorphic_function.concrete_function", "ConcreteFunction.__call__"),
    (f"{EAGER}.def_function", "Function.__call__"),
    ("tensorflow.python.data.ops.iterator_ops", "OwnedIterator.__next__"),
    ("tensorflow.python.data.ops.dataset_ops", "NumpyIterator.__next__"),
    *(("keras.src.backend.tensorflow.trainer", f"TensorFlowTrainer.{c}") for c in KERAS_CALLS),
    *(
        (f"{keras}.engine.{module}", f"Model.{call}")
        for keras in ("tf_keras.src", "keras.src", "keras", "tensorflow.python.keras")
        for module in ("training", "training_v1")
        for call in KERAS_CALLS
    ),
]
MOST_LOGGED_BYTES = 32 << 20
# A session that is never closed is kept, until this many later ones are open.
MOST_OPEN_SESSIONS = 4


class Log:
    """Each process has a file, which is whole up to the moment when it is killed."""

    def __init__(self) -> None:
        self._file: Any = None
        self._process = self._bytes = 0

    @property
    def is_full(self) -> bool:
        return self._bytes > MOST_LOGGED_BYTES

    def write(self, **row: Any) -> None:
        if self._process != os.getpid():
            self._process, self._bytes = os.getpid(), 0
            name = f"{time.monotonic():020.6f}-{self._process}"
            self._file = open(os.path.join(SETTING["results"], name), "w", buffering=1)
        self._bytes += self._file.write(json.dumps(row) + "\n")


LOG = Log()
_session_serials = itertools.count()
_open_sessions: dict[Any, int] = {}  # In which order each was first run.


@functools.lru_cache(maxsize=None)
def statement_lines(filename: str) -> list[int]:
    tree = ast.parse("".join(linecache.getlines(filename)))
    return sorted({node.lineno for node in ast.walk(tree) if isinstance(node, ast.stmt)})


def note_result(frame: Any, result: Any) -> None:
    """The call is somewhere from its statement's first line to the one that Python is at."""
    values = [] if LOG.is_full else digests_of(result)
    if values:
        filename, line = frame.f_code.co_filename, frame.f_lineno
        first = max((one for one in statement_lines(filename) if one <= line), default=line)
        LOG.write(file=own_path(filename), lines=[first, line], values=values)
        if LOG.is_full:
            LOG.write(isFull=True)


def watch_call(method: Any) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        result = method(*args, **kwargs)
        if is_own(sys._getframe(1)):
            note_result(sys._getframe(1), result)
        return result

    return call


def without_summaries(fetches: Any, result: Any) -> Any:
    """A summary is bytes that hold floats, whose last digits may differ."""
    flatten = sys.modules["tensorflow.python.util.nest"].flatten
    asked, given = flatten(fetches), flatten(result)
    if len(asked) != len(given):
        return result
    kinds = [getattr(getattr(fetch, "op", None), "type", "") for fetch in asked]
    return [value for kind, value in zip(kinds, given) if "Summary" not in kind]


def watch_run(method: Any) -> Any:
    def run(session: Any, fetches: Any, *args: Any, **kwargs: Any) -> Any:
        result = method(session, fetches, *args, **kwargs)
        frame: Any = sys._getframe(1)
        # What Keras and a Saver run for themselves need not be the same in both versions.
        while frame is not None and not is_own(frame):
            module = frame.f_globals.get("__name__", "")
            if module == __name__ or "keras" in module or module.endswith(".saver"):
                return result
            frame = frame.f_back
        if frame is not None:
            note_result(frame, without_summaries(fetches, result))
            keep_open(session)
        return result

    return run


def keep_open(session: Any) -> None:
    if session not in _open_sessions:
        _open_sessions[session] = next(_session_serials)
        if len(_open_sessions) > MOST_OPEN_SESSIONS:
            note_session(next(iter(_open_sessions)))


def note_session(session: Any) -> None:
    """Keras numbers its variables by how many models were built, so those are left out."""
    if session not in _open_sessions:
        return
    serial = _open_sessions.pop(session)
    variables = {}

    def read() -> None:
        graph = session.graph
        for variable in graph.get_collection("variables") + graph.get_collection("local_variables"):
            try:
                if not hasattr(variable, "_keras_initialized"):
                    variables[variable.name] = digests_of(session.run(variable))
            except Exception:  # It was never initialized.
                pass

    unrecorded(read)
    if variables:
        LOG.write(serial=serial, variables=variables)


def watch_close(method: Any) -> Any:
    def close(session: Any) -> Any:
        note_session(session)
        return method(session)

    return close


def variables_of(value: Any) -> list[Any]:
    classes = {(cls.__module__.split(".")[0], cls.__name__) for cls in type(value).__mro__}
    if classes & {("tensorflow", "Variable"), ("keras", "Variable")}:
        return [value]
    if classes & {("keras", "Layer"), ("tf_keras", "Layer")}:
        return value.weights
    return value.variables if ("tensorflow", "Module") in classes else []


def note_ending() -> None:
    for session in [*_open_sessions]:
        note_session(session)
    if not sys.modules[OPS].executing_eagerly_outside_functions():
        return
    variables = {}
    for name, value in [*vars(sys.modules["__main__"]).items()]:
        try:
            digests = digests_of([variable.numpy() for variable in variables_of(value)])
        except Exception:  # It is not built, or belongs to a graph.
            continue
        if digests:
            variables[name] = digests
    LOG.write(globals=variables)


def refuse_nothing(check: Any) -> Any:
    """The probe still hears of each refusal."""

    def check_and_go_on(graph: Any) -> None:
        with contextlib.suppress(RuntimeError):
            check.__get__(graph)()

    return check_and_go_on


def install() -> None:
    for module, path in CALLS:
        patch(module, path, watch_call)
    patch(SESSION, "BaseSession.run", watch_run)
    patch(SESSION, "BaseSession.close", watch_close)
    # What is registered last runs first, and so before TensorFlow is taken down.
    LOADING.after("tensorflow", lambda _: atexit.register(note_ending))
    if SETTING["keepsGraphsOpen"]:
        patch(OPS, "Graph._check_not_finalized", refuse_nothing)
