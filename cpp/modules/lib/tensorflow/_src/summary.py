"""1.x summaries. Their ops are made as TensorFlow makes them, and nothing is written."""

from __future__ import annotations

from typing import Any

import _tensorflow
from _tensorflow import op, scope

from tensorflow._src import graphs
from tensorflow._src.graph_class import Graph
from tensorflow._src.graphs import GraphKeys


def _clean(name: str) -> str:
    allowed = [c if c.isalnum() or c in "-/._" else "_" for c in name]
    return "".join(allowed).lstrip("/")


def _summary(op_type: str, name: str, value: Any, keys: Any, family: Any, **attrs: Any) -> Any:
    name = _clean(f"{family}/{name}" if family else name)
    with scope(name, None, value) as own_name:
        tag = str(own_name).rstrip("/")
        summary = op(op_type, own_name, f"{family}/{tag}" if family else tag, value, **attrs)
    graphs.add_to_collections([GraphKeys.SUMMARIES] if keys is None else keys, summary)
    return summary


def scalar(name: str, tensor: Any, collections: Any = None, family: Any = None) -> Any:
    return _summary("ScalarSummary", name, tensor, collections, family)


def histogram(name: str, values: Any, collections: Any = None, family: Any = None) -> Any:
    return _summary("HistogramSummary", name, values, collections, family)


def image(
    name: str, tensor: Any, max_outputs: int = 3, collections: Any = None, family: Any = None
) -> Any:
    return _summary("ImageSummary", name, tensor, collections, family, max_images=max_outputs)


def merge(inputs: Any, collections: Any = None, name: Any = None) -> Any:
    with scope(name, "Merge", inputs):
        merged = op("MergeSummary", name, list(inputs))
    graphs.add_to_collections(collections or (), merged)
    return merged


def merge_all(key: str = GraphKeys.SUMMARIES, scope: Any = None, name: Any = None) -> Any:
    summaries = graphs.get_collection(key, scope)
    return merge(summaries, name=name) if summaries else None


class FileWriter:
    """Takes what a FileWriter takes and drops it, which the report says once."""

    def __init__(self, logdir: Any, graph: Any = None, *, graph_def: Any = None, **_: Any) -> None:
        del graph_def
        _tensorflow.note("Summaries are computed, but no event files are written.")
        self._logdir = logdir
        if graph is not None:
            self.add_graph(graph)

    def get_logdir(self) -> Any:
        return self._logdir

    def add_graph(self, graph: Any, global_step: Any = None) -> None:
        """TensorFlow serialises the graph here, which is where a large one fails."""
        del global_step
        if isinstance(graph, Graph):
            graph.as_graph_def()

    def _drop(self, *args: Any, **kwargs: Any) -> None:
        del args, kwargs

    add_summary = add_run_metadata = flush = close = reopen = __exit__ = _drop

    def __enter__(self) -> FileWriter:
        return self


class Summary:
    """The protocol buffer that programs fill by hand to log a number."""

    class Value:
        def __init__(self, tag: str = "", simple_value: float = 0.0) -> None:
            self.tag = tag
            self.simple_value = simple_value

    class _Values(list[Any]):
        def add(self, **fields: Any) -> Any:
            self.append(Summary.Value(**fields))
            return self[-1]

    def __init__(self, value: Any = ()) -> None:
        self.value = Summary._Values(value)
