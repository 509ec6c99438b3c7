"""`tf.summary` of 2.x, and the profiler. Their inputs are computed, and nothing is written."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from _tensorflow import constant, convert, executing_eagerly, note, op

from tensorflow._src import gfile
from tensorflow._src.graph_class import Block, setting

NODES_DIFFER = True


class _State:
    writer: Any = None
    step: Any = None
    records: Any = True


_state = _State()


class SummaryWriter:
    def as_default(self, step: Any = None) -> Block:
        def enter() -> tuple[SummaryWriter, Callable[[], None]]:
            block = setting(_state, writer=self, step=_state.step if step is None else step)
            block.__enter__()
            return self, block.__exit__

        return Block(enter)

    def set_as_default(self, step: Any = None) -> None:
        self.as_default(step).__enter__()

    def flush(self) -> None:
        """There is nothing to write."""

    init = close = flush


def create_file_writer(logdir: Any, *args: Any, **kwargs: Any) -> SummaryWriter:
    note("Summaries are computed, but no event files are written.")
    gfile.makedirs(logdir)
    return SummaryWriter()


def create_noop_writer() -> SummaryWriter:
    return SummaryWriter()


def record_if(condition: Any) -> Block:
    return setting(_state, records=condition)


def should_record_summaries() -> Any:
    records = _state.records() if callable(_state.records) else _state.records
    return constant(False) if _state.writer is None else op("LogicalAnd", None, True, records)


def set_step(step: Any) -> None:
    _state.step = step


def get_step() -> Any:
    return _state.step


def write(name: str, data: Any, step: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Stands for each kind of summary, and tells whether TensorFlow would have written it."""
    data = convert(data)
    records = should_record_summaries()
    if _state.writer is None:
        return records
    step = _state.step if step is None else step
    if step is None and (not executing_eagerly() or records):
        raise ValueError(
            "No step set. Please specify one either through the `step` argument or through "
            "tf.summary.experimental.set_step()"
        )
    op(
        "IdentityN",
        "write_summary",
        [op("Identity", None, data), 0 if step is None else step, name],
    )
    return records


def ignore(*args: Any, **kwargs: Any) -> None:
    """Stands for the calls that start, stop and export traces for TensorBoard."""
    note("No trace or profile is written for TensorBoard.")


def flush(writer: Any = None, name: Any = None) -> None:
    """There is nothing to write."""
