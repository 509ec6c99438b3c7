"""`tf.Session` and `tf.InteractiveSession`. Running itself is native."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import SessionCore, default_graph, pop_graph, push_graph

from tensorflow._src.arguments import refuse
from tensorflow._src.core import default_sessions
from tensorflow._src.graph_class import Block, Graph


class BaseSession(SessionCore):
    def __init__(self, target: str = "", graph: Any = None, config: Any = None) -> None:
        del config  # Its options concern devices and threads, and change no result.
        if not isinstance(target, str):
            raise TypeError(f"Argument `target` must be a string, but got {type(target).__name__}")
        refuse("tf.Session", target=target or None)
        if not (graph is None or isinstance(graph, Graph)):
            raise TypeError(f"Argument `graph` must be a tf.Graph, but got {type(graph).__name__}")
        self._open(default_graph() if graph is None else graph)

    @property
    def graph_def(self) -> Any:
        return self.graph.as_graph_def()

    def as_default(self) -> Block:
        def enter() -> tuple[BaseSession, Callable[[], Any]]:
            default_sessions.append(self)
            return self, lambda: _stop_being_default(self)

        return Block(enter)

    def list_devices(self) -> list[Any]:
        from tensorflow._src.devices import list_logical_devices

        return list_logical_devices()

    def make_callable(self, fetches: Any, feed_list: Any = ()) -> Callable[..., Any]:
        return lambda *values: self.run(fetches, dict(zip(feed_list, values, strict=True)))


def _stop_being_default(session: BaseSession) -> None:
    """An InteractiveSession may have been opened since, and stays."""
    del default_sessions[-1 - default_sessions[::-1].index(session)]


class Session(BaseSession):
    def __enter__(self) -> Session:
        push_graph(self.graph)
        default_sessions.append(self)
        return self

    def __exit__(self, *error: object) -> None:
        _stop_being_default(self)
        pop_graph()
        self.close()


class InteractiveSession(BaseSession):
    def __init__(self, target: str = "", graph: Any = None, config: Any = None) -> None:
        super().__init__(target, graph, config)
        default_sessions.append(self)
        self._has_own_graph = graph is not None
        if self._has_own_graph:
            push_graph(graph)

    def close(self) -> None:
        if not self._closed:
            _stop_being_default(self)
            if self._has_own_graph:
                pop_graph()
        super().close()
