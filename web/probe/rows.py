"""Turns what was recorded into plain data, under the names of cpp/advice/profile/fields.h."""

from __future__ import annotations

import os
import sys
from typing import Any

from .growth import Graph, Stack
from .recorder import Recorder
from .sources import Source
from .stacks import Step
from .tracing import Tracing


class Rows:
    """One picture of a process. Files and places are numbered as they are first mentioned."""

    def __init__(self, recorder: Recorder, tracing: Tracing, folder: str, is_tf1: bool) -> None:
        self._is_tf1 = is_tf1
        self._recorder, self._tracing, self._folder = recorder, tracing, folder
        self._graphs = {graph: index for index, graph in enumerate(recorder.graphs)}
        self._files: dict[Source, int] = {}
        self._places: dict[Any, int] = {}
        self._addresses: list[list[Any]] = []
        scope = vars(sys.modules["__main__"])
        script = getattr(scope.get("__loader__"), "path", None)
        outermost = (stack.spots[0].source for stack in recorder.by_spots.values() if stack.spots)
        main = (script and recorder.stacks.source_of(script, scope)) or next(outermost, None)
        if main is not None:
            self._files[main] = 0
        self._main = main

    def _place(self, source: Source, node: Any) -> int:
        if node not in self._places:
            self._places[node] = len(self._places)
            file = self._files.setdefault(source, len(self._files))
            self._addresses.append([file, *source.addresses[node]])
        return self._places[node]

    def _plain(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._plain(item) for name, item in value.items() if item is not None}
        if isinstance(value, (list, set)):
            return [self._plain(item) for item in value]
        if isinstance(value, Stack):
            return [self._place(spot.source, spot.node) for spot in value.spots]
        if isinstance(value, Step):
            return self._place(value.source, value.node)
        if isinstance(value, Graph):
            return self._graphs[value]
        return self._place(*value) if isinstance(value, tuple) else value

    def _line_of(self, stack: Stack) -> int:
        return stack.lines.get(self._main, 0) if self._main else 0

    def _growth(self) -> list[dict[str, Any]]:
        return [
            {
                "stack": stack,
                "graph": graph,
                "firstNode": growth.first_node,
                "lastNode": growth.last_node,
                **{name: getattr(growth, name) for name in ("nodes", "bytes", "names", "loops")},
                **{"turns": growth.turns, "rounds": growth.rounds, **growth.row},
            }
            for graph in self._graphs
            for stack, growth in graph.growth.items()
        ]

    def _traces(self, are_own: bool) -> list[dict[str, Any]]:
        return [
            {**row, "nodes": graph.nodes + graph.inner, "bytes": graph.bytes, "calls": graph.calls}
            for row in self._tracing.rows
            for graph in [row["graph"]]
            if bool(row["definition"]) == are_own
        ]

    def _file(self, source: Source) -> dict[str, str]:
        if source.cell:
            path = f"cell-{source.cell}.py"
        elif os.path.splitdrive(source.path)[0] == os.path.splitdrive(self._folder)[0]:
            path = os.path.relpath(source.path, self._folder).replace(os.sep, "/")
        else:
            path = os.path.basename(source.path)
        return {
            "path": path,
            "module": source.module,
            "package": source.package,
            "text": source.text,
        }

    def profile(self) -> dict[str, Any]:
        """It lists the files, and so comes after all else that names one."""
        recorder = self._recorder
        graphs = [
            {"serial": serial, "name": graph.name, "isTrace": graph.is_trace}
            for graph, serial in self._graphs.items()
        ]
        for row, graph in zip(graphs, self._graphs):
            row.update(
                wasRun=bool(graph.calls or graph.nodes_when_run), isStateful=graph.is_stateful
            )
        runs = [{"graph": key[0], "stack": key[1], **row} for key, row in recorder.runs.items()]
        repeats = recorder.repeats.rows.items()
        profile = self._plain(
            {
                "tf1": self._is_tf1,
                "graphs": graphs,
                "growth": self._growth(),
                "runs": runs,
                "traces": self._traces(True),
                "library": self._traces(False),
                "repeats": [
                    {"kind": kind, "stack": stack, **row} for (kind, stack), row in repeats
                ],
            }
        )
        profile["values"] = [
            {"place": self._place(seen.source, node), "evaluations": seen.count.evaluations}
            for node, seen in recorder.sampler.seen.items()
        ]
        for row, seen in zip(profile["values"], recorder.sampler.seen.values()):
            row.update(seen.row, samples=max(1, seen.row["samples"]))
        return {"files": [*map(self._file, self._files)], "places": self._addresses, **profile}

    def graphs(self) -> list[dict[str, Any]]:
        """Each tf.Graph by creation, and then the user's traces by completion."""
        top_level = [graph for graph in self._graphs if self._is_tf1 and not graph.is_trace]
        traces = [row["graph"] for row in self._tracing.rows if row["definition"]]
        rows = []
        for graph in [*top_level, *traces, self._recorder.overflow]:
            lines: dict[int, int] = {}
            for stack, nodes in graph.by_stack.items():
                lines[self._line_of(stack)] = lines.get(self._line_of(stack), 0) + nodes
            row = {"name": graph.name, "nodes": graph.nodes, "ops": graph.ops, "bytes": graph.bytes}
            if graph.nodes:
                rows.append(
                    {**row, "lines": lines, **({"inner": graph.inner} if graph.is_trace else {})}
                )
        return rows

    def library(self) -> list[dict[str, Any]]:
        sizes = ("name", "nodes", "inner", "bytes")
        return [
            {
                "line": self._line_of(row["call"]),
                **{name: getattr(row["graph"], name) for name in sizes},
            }
            for row in self._tracing.rows
            if not row["definition"] and row["call"].spots
        ]

    def costs(self) -> list[list[int]]:
        """For each line that made nodes: its file, its number, the nodes and their bytes."""
        totals: dict[tuple[int, int], list[int]] = {}
        for stack in self._recorder.by_spots.values():
            for source, line in stack.lines.items() if stack.nodes else ():
                key = (self._files.setdefault(source, len(self._files)), line)
                total = totals.setdefault(key, [0, 0])
                total[:] = total[0] + stack.nodes, total[1] + stack.bytes
        return [[*key, *total] for key, total in sorted(totals.items())]
