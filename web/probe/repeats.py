"""What libraries repeat with no loop of the user's: a layer's steps, a chain of datasets."""

from __future__ import annotations

from typing import Any

from .growth import Stack
from .notes import Notes
from .turns import Position


class Repeats:
    def __init__(self) -> None:
        self.rows: dict[tuple[str, Stack], dict[str, Any]] = {}
        self.layers = Notes()  # The stack that made each.
        self._depths = Notes()
        self._unrolling = Notes()  # By the tensor of the first step.

    def on_node(self, frame: Any, stack: Stack, position: Position, size: int) -> None:
        """Keras's recurrent layers go over their steps in a function called `rnn`."""
        while frame is not None and frame.f_code.co_name != "rnn":
            frame = frame.f_back
        if frame is None or "keras" not in frame.f_globals.get("__name__", ""):
            return
        variables = frame.f_locals
        # This function is defined on the way into the unrolled form, anew in each call.
        call = variables.get("_get_input_tensor")
        if call is None:
            return
        row = self._unrolling.get(call)
        if row is None:
            row = self.rows["unrolled", stack] = {"nodes": 0, "bytes": 0}
            row.update(count=int(variables["time_steps"]), declared=self._declared(frame) or stack)
            row["loops"] = [turn.step for turn in position.loops]
            self._unrolling.put(call, row)
        row["nodes"] += 1
        row["bytes"] += size

    def _declared(self, frame: Any) -> Stack | None:
        while frame is not None:
            is_keras = "keras" in frame.f_globals.get("__name__", "")
            declared = self.layers.get(frame.f_locals.get("self")) if is_keras else None
            if declared is not None:
                return declared
            frame = frame.f_back
        return None

    def on_dataset(self, dataset: Any, stack: Stack, position: Position) -> None:
        parts = vars(dataset)
        inputs = ("_input_dataset", "_dataset", "_dataset_to_concatenate")
        depth = max(self._depths.get(parts.get(name), 0) for name in inputs)
        if "_dataset_to_concatenate" in parts:
            depth += 1
            row = self.rows.setdefault(("concatenation", stack), {"count": 0})
            row.update(count=max(depth, row["count"]), loops=[turn.step for turn in position.loops])
        if depth:
            self._depths.put(dataset, depth)
