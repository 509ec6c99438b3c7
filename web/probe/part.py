"""Keeps one process's part of the record on disk as the job goes, with its memory and step time."""

from __future__ import annotations

import json
import mmap
import os
import platform
import sys
import time
from typing import Any

from .recorder import Recorder
from .rows import Rows
from .tracing import Tracing

FORMAT_VERSION = 1
MOST_MOMENTS = 256
# The job runs this many times as long as the last writing took before it is written again.
WRITING_RATIO_GROWN = 100
WRITING_RATIO_STEADY = 1000


def resident_bytes() -> int:
    """Where there is no /proc it is the peak so far, and on Windows 0."""
    if sys.platform == "linux":
        with open("/proc/self/statm") as sizes:
            return int(sizes.read().split()[1]) * mmap.PAGESIZE
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class Part:
    def __init__(self, path: str, folder: str) -> None:
        self.path, self._folder = path, folder
        self.recorder = Recorder()
        self.tracing = Tracing(self.recorder)
        self.ending = "unfinished"
        self.problem = ""
        self.due = self.due_bytes = 0.0
        self._began = time.time()
        self._start = time.monotonic()
        self._moments: list[list[float]] = []
        self._written_at = self._writing_took = 0.0
        self._written_bytes = 0

    def _moment(self, now: float) -> list[float]:
        done = self.recorder
        seconds = round(now - self._start, 5)
        return [
            seconds,
            done.turns,
            done.pace.steps + done.pace.skipped,
            done.nodes,
            done.bytes,
            resident_bytes(),
        ]

    def catch_up(self, now: float) -> None:
        """Call once `due` has passed, or the graphs have `due_bytes`."""
        size = self.recorder.bytes
        if len(self._moments) == MOST_MOMENTS:
            del self._moments[1::2]
        self._moments.append(self._moment(now))
        self.due = now + min(5, max(0.05, (now - self._start) / 16))
        self.due_bytes = 1.2 * size + 1
        ratio = WRITING_RATIO_GROWN if size > self._written_bytes else WRITING_RATIO_STEADY
        # What has just doubled the graph may be about to end the job.
        has_doubled = size > 2 * self._written_bytes + (1 << 18)
        if has_doubled or now - self._written_at > max(0.1, ratio * self._writing_took):
            self.write()

    def _contents(self, now: float) -> dict[str, Any]:
        recorder = self.recorder
        context = sys.modules.get("tensorflow.python.eager.context")
        is_eager = getattr(context, "default_execution_mode", True)
        rows = Rows(recorder, self.tracing, self._folder, bool(recorder.runs or not is_eager))
        main = getattr(sys.modules["__main__"], "__spec__", None)
        return {
            "graphloop": FORMAT_VERSION,
            "python": platform.python_version(),
            "tensorflow": getattr(sys.modules.get("tensorflow"), "__version__", ""),
            "module": main.name.replace(".__main__", "") if main else "",
            "began": round(self._began, 3),
            "ending": self.ending,
            "problem": self.problem,
            "sessionRuns": recorder.session_runs and recorder.session_runs + recorder.pace.skipped,
            "unownedNodes": recorder.unowned,
            "graphsLeftOut": recorder.left_out,
            "moments": [*self._moments, self._moment(now)],
            "graphs": rows.graphs(),
            "library": rows.library(),
            "costs": rows.costs(),
            "profile": rows.profile(),
        }

    def write(self) -> None:
        """The file is replaced in one step, so that a kill at any moment leaves a whole one."""
        now = time.monotonic()
        text = json.dumps(self._contents(now), separators=(",", ":"))
        draft = f"{self.path}.draft"
        with open(draft, "w") as file:
            file.write(text + "\n")
        os.replace(draft, self.path)
        self._written_at, self._written_bytes = time.monotonic(), self.recorder.bytes
        self._writing_took = self._written_at - now
