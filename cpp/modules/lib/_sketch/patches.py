"""Changes to the libraries for a sketch: nothing is computed, and what is missing is opaque."""

from __future__ import annotations

import argparse
from typing import Any

import _sketching
import _tensorflow
from tensorflow._src import namespaces, nest, trace_types
from tensorflow._src.concrete_function import ConcreteFunction
from tensorflow._src.func_graphs import FuncGraph
from tensorflow._src.sessions import BaseSession

from _sketch import foreign
from _sketch.opaque import Opaque, add_nodes, holds_opaque


def replace(owner: Any, name: str, replacement: Any) -> None:
    """`replacement` gets the original as its first argument."""
    original = getattr(owner, name)

    def replaced(*args: Any, **kwargs: Any) -> Any:
        return replacement(original, *args, **kwargs)

    replaced.__name__ = name
    replaced.__module__ = getattr(original, "__module__", None) or __name__
    setattr(owner, name, replaced)


def _find_member(find: Any, path: str, name: str) -> Any:
    try:
        return find(path, name)
    except AttributeError:
        if name.startswith("_"):
            raise
    _sketching.assume("A TensorFlow call that cannot be made here adds a few nodes, or none.")
    return Opaque(f"tensorflow{path[2:]}.{name}")


def _load(load: Any, module: str) -> Any:
    """Keras is changed only in a sketch that uses it."""
    if module.startswith("keras.") or module.endswith(("layers", "rnn_cells")):
        __import__("_sketch.unknown_keras")
    return load(module)


def _run(_: Any, session: Any, fetches: Any, *args: Any, **kwargs: Any) -> Any:
    feeds = args[0] if args else kwargs.get("feed_dict")
    return foreign.run(session.graph, fetches, feeds is not None)


def _index(getitem: Any, tensor: Any, key: Any) -> Any:
    parts = key if isinstance(key, tuple) else (key,)
    bounds = [(each.start, each.stop) if isinstance(each, slice) else each for each in parts]
    try:
        return add_nodes() if holds_opaque(bounds) else getitem(tensor, key)
    except (TypeError, ValueError):
        return add_nodes()


def _call_trace(*_: Any) -> Any:
    foreign.Seen.calls += 1
    return add_nodes()


def _set_outputs(set_outputs: Any, graph: Any, outputs: Any, *args: Any, **kwargs: Any) -> Any:
    if holds_opaque(outputs):
        outputs = nest.map_structure(lambda x: 0.0 if isinstance(x, Opaque) else x, outputs)
    return set_outputs(graph, outputs, *args, **kwargs)


def _trace(trace: Any, concrete: Any, function: Any) -> None:
    """A trace that fails half-way still counts as one."""
    try:
        trace(concrete, function)
    except Exception:
        _sketching.assume(f"`{concrete.graph.name}` could be traced only in part.")


def _parse_arguments(parse: Any, parser: Any, *args: Any, **kwargs: Any) -> Any:
    for argument in parser._actions:
        if argument.required:
            _sketching.assume("Required command-line arguments have unknown values.")
            argument.required, argument.default = False, Opaque("option")
    return parse(parser, *args, **kwargs)


def apply() -> None:
    replace(namespaces, "_find", _find_member)
    replace(namespaces, "_load", _load)
    replace(BaseSession, "run", _run)
    replace(ConcreteFunction, "call", _call_trace)
    replace(ConcreteFunction, "trace", _trace)
    replace(FuncGraph, "set_outputs", _set_outputs)
    replace(trace_types, "is_array", lambda test, x: not isinstance(x, Opaque) and test(x))
    replace(argparse.ArgumentParser, "parse_known_args", _parse_arguments)
    replace(_tensorflow.Tensor, "__getitem__", _index)
