"""Notes each trace: whose function it is, who called it, and why it was needed."""

from __future__ import annotations

import collections
import itertools
from types import FrameType
from typing import Any

from .growth import LARGEST_SERIALISED_BYTES, Graph, Stack
from .notes import Notes
from .recorder import Recorder, is_eager_outside
from .signatures import reason_for, signature_of, unwrapped

MOST_DETAILED_TRACES = 16  # From one stack.


def feeds_keras(name: str, frame: FrameType | None) -> bool:
    """Whether a trace is part of the pipeline that Keras makes of the arrays that it is given."""
    while name.startswith("Dataset_") and frame is not None:
        if "keras" in frame.f_globals.get("__name__", ""):
            return True
        frame = frame.f_back
    return False


class Tracing:
    def __init__(self, recorder: Recorder) -> None:
        self.rows: list[dict[str, Any]] = []
        self._recorder = recorder
        self._functions = Notes()
        self._serials = itertools.count()
        self._counts: collections.Counter[Stack] = collections.Counter()

    def on_function(self, function: Any, frame: FrameType) -> None:
        stack, _ = self._recorder.locate(frame)
        self._functions.put(function, {"function": next(self._serials), "madeAt": stack})

    def _function_above(self, frame: Any) -> dict[str, Any]:
        """The note on the tf.function that is being traced."""
        while frame is not None and frame.f_globals.get("__name__", "").startswith("tensorflow"):
            note = self._functions.get(frame.f_locals.get("self"))
            if note is not None:
                return note
            frame = frame.f_back
        return {"function": next(self._serials)}

    def _definition_of(self, name: str, function: Any) -> Any:
        if function is None or function.__name__ != name:
            return None
        code = function.__code__
        source = self._recorder.stacks.source_of(code.co_filename, function.__globals__)
        node = source and source.definition_of(code)
        return node and (source, node)

    def begin(self, graph: Any, frame: FrameType) -> dict[str, Any] | None:
        """`frame` is TensorFlow's, about to call the Python function. A body gives no row."""
        recorder, given = self._recorder, frame.f_locals
        tracing = recorder.thread.tracing
        name, function = given["name"], unwrapped(given["python_func"])
        definition = self._definition_of(name, function)
        is_library = not tracing and is_eager_outside() and not feeds_keras(name, frame)
        stack, position = recorder.locate(frame)
        was_set_aside = recorder.roots.pop(graph, None) == (None, True)
        row = None
        if type(graph).__name__ == "FuncGraph" and (definition or is_library):
            root = recorder.new_graph(name, True)
            self._counts[stack] += 1
            root.is_detailed = self._counts[stack] <= MOST_DETAILED_TRACES
            recorder.roots[graph] = root, True
            owner = self._function_above(frame)
            signature = signature_of(function, given["args"] or (), given["kwargs"] or {})
            row = {"graph": root, "call": stack, "definition": definition}
            row.update(reason_for(owner.get("signature"), signature))
            row.update(function=owner["function"], madeAt=owner.get("madeAt", stack))
            row["loops"] = [turn.step for turn in position.loops]
            row["turn"] = position.loops[0].index if position.loops else 0
            owner["signature"] = signature
        tracing.append(recorder.root_of(graph)[0])
        for op in graph.get_operations() if was_set_aside else ():
            recorder.on_node(graph, op, frame)
        return row

    def set_aside(self, graph: Any) -> None:
        """Its parameters are made before it is known whose trace it is, and are counted then."""
        self._recorder.roots[graph] = None, True

    def end(self, graph: Any, row: dict[str, Any] | None, has_failed: bool) -> None:
        recorder = self._recorder
        recorder.thread.tracing.pop()
        root: Graph = row["graph"] if row else recorder.overflow
        if row is None or root is recorder.overflow:
            return
        root.is_complete = True
        if has_failed:
            recorder.graphs.remove(root)
            return
        self.rows.append(row)
        # It also holds the functions that it calls, which may have been traced long before.
        if graph._functions and root.bytes < LARGEST_SERIALISED_BYTES:
            whole = graph.as_graph_def()
            root.inner = sum(len(body.node_def) for body in whole.library.function)
            root.bytes = whole.ByteSize()
