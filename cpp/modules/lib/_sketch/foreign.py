"""Calls to opaque values, judged by their labels: sessions, and unsupported TensorFlow."""

from __future__ import annotations

from typing import Any

import _sketching
import _tensorflow
from tensorflow._src import namespaces
from tensorflow._src.graph_class import Graph

from _sketch import lacking
from _sketch.opaque import Opaque, add_nodes, is_symbolic, leaves

_REGISTERS_HANDLER = "route", "get", "post", "subscriber", "callback", "handler", "connect", "task"
# The methods that run a Keras model.
MODEL_USES = "fit evaluate predict train_on_batch test_on_batch predict_on_batch".split()

# The program's functions that a library was given to call again and again.
handlers: list[Any] = []


class Seen:
    """What the function that is being entered has done so far."""

    setup = False
    feeding = False
    renews = False
    calls = 0  # Of traces, since the sketch began.


def call(callee: Opaque, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    path, _, name = callee._label.rpartition(".")
    result = Opaque(callee._label + "()")
    given = [each for each in (*args, *kwargs.values()) if _sketching.is_users(each)]
    result._loaded = callee._loaded
    if path.startswith("sklearn") and name == "split":
        result._length = callee._length
    if path.startswith("sklearn") and name.endswith("Fold"):
        folds = kwargs.get("n_splits", args[0] if args else None)
        result.split._length = folds if isinstance(folds, int) else None
    Seen.setup |= name in ("save", "restore", "compile", "fit")
    is_own = callee._label.startswith("?")
    if given and (path or not is_own) and any(word in name.lower() for word in _REGISTERS_HANDLER):
        handlers.extend(given)
    if name in ("Thread", "Process") and _sketching.is_users(kwargs.get("target")):
        _start(kwargs["target"], kwargs.get("args", ()), name == "Process")
    is_definition = len(args) == 1 and not kwargs and (given or isinstance(args[0], type))
    if is_definition and _sketching.is_decorating():
        return args[0]
    if "feed_dict" in kwargs or (name in ("run", "eval") and _is_run(callee, path, args, kwargs)):
        fetches = args[0] if args and name == "run" else None
        is_fed = "feed_dict" in kwargs or len(args) > (name == "run")
        return run(_tensorflow.default_graph(), fetches, is_fed)
    root = path.partition(".")[0]
    is_other_library = (
        "(" not in path and _sketching.is_missing_module(root) and "keras" not in path
    )
    if name in lacking.BUILDING_METHODS and not is_other_library:
        return add_nodes(name)
    if path.startswith("tensorflow") and _uses_graph_object(path, name):
        return add_nodes(name)
    if (member := _from_keras(path, name)) is not None:
        from _sketch import calls

        return calls.call(member, *args, **kwargs)
    if name in MODEL_USES and not _tensorflow.executing_eagerly():
        return run(_tensorflow.default_graph(), None, name != "fit")
    if not path and args and all(map(is_symbolic, args)):
        return (
            add_nodes()
        )  # An unknown name that is given only tensors is a model, a layer or an op.
    if path.startswith("tensorflow") and "(" not in callee._label:
        builds = all(lacking.builds_nodes(part, name) for part in path.split("."))
        return add_nodes(name) if builds else result
    return _apply_layer(callee._label, args, result)


def _start(target: Any, args: Any, is_process: bool) -> None:
    """What another process builds is not in this one's graph."""
    if is_process and not _tensorflow.executing_eagerly():
        with Graph().as_default():
            target(*args)
    else:
        target(*args)


def _uses_graph_object(path: str, name: str) -> bool:
    """Whether this samples from a distribution, say, or applies a module of TensorFlow Hub."""
    return name == "Module()" or (path.endswith("()") and name in lacking.GRAPH_OBJECT_METHODS)


def _is_run(callee: Opaque, path: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if "session" in kwargs or "fetches" in kwargs:
        return True
    if callee._label.endswith("eval") and not _tensorflow.executing_eagerly():
        return path.startswith("?") or ("keras" not in path and path != "K")
    if callee._owner_symbolic or any(map(is_symbolic, leaves(args))):
        return True
    root = path.partition(".")[0]
    if root == "tensorflow" or _sketching.is_missing_module(root):
        return "sess" in path.lower()  # The library's own word for it, as in `get_session()`.
    return bool(path and args) and callee._label.endswith("run") and _may_be_fetches(args[0])


def _may_be_fetches(value: Any) -> bool:
    return not any(
        isinstance(leaf, (int, float)) or _sketching.is_users(leaf) for leaf in leaves(value)
    )


def run(graph: Any, fetches: Any, is_fed: bool) -> Any:
    """`Session.run`, which computes nothing."""
    Seen.feeding |= is_fed
    for fetch in leaves(fetches):
        if isinstance(fetch, Opaque) and fetch._computed:
            fetch._computed = False
            add_nodes()
    _sketching.note_run(graph)
    return _results(fetches)


def _results(fetches: Any) -> Any:
    if isinstance(fetches, dict):
        return {key: _results(fetch) for key, fetch in fetches.items()}
    return [_results(fetch) for fetch in fetches] if type(fetches) in (list, tuple) else Opaque()


def _apply_layer(label: str, args: tuple[Any, ...], result: Opaque) -> Opaque:
    """An unknown object that is itself called on a tensor is a layer, a cell or a model."""
    return add_nodes() if label.endswith("()") and any(map(is_symbolic, leaves(args))) else result


def _from_keras(path: str, name: str) -> Any:
    """What a fragment would have imported from Keras, or the maker of an unknown model."""
    if path.startswith("tensorflow.keras.applications") and name[0].isupper():
        from _sketch import unknown_keras

        return lambda *args, **kwargs: unknown_keras.model()
    places = ["backend"] if path == "K" else [] if path else ["models", "layers"]
    for place in places:
        is_likely = place != "layers" or name[0].isupper()
        if is_likely and namespaces.exists("v2.keras." + place, name):
            return getattr(namespaces.namespace("v2.keras." + place), name)
    return None


def base_class(label: str) -> type:
    """What a class derives from in place of an unknown one."""

    class Unknown:
        def __init__(self, /, *args: Any, **kwargs: Any) -> None:
            Seen.setup |= label.endswith("Model")

        def __getattr__(self, name: str) -> Any:
            if name.startswith("__") or name in ("dtype", "shape") or _sketching.is_set_later(name):
                raise AttributeError(name)
            return Opaque(f"{label}().{name}")

        def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
            return self.call(*args, **kwargs)

    return Unknown
