"""`tf.train.Supervisor`, which completes a graph, finalizes it, and opens sessions on it."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from _tensorflow import default_graph, error_class

from tensorflow._src import checkpoints, summary, variable_guards, variables
from tensorflow._src.arguments import refuse
from tensorflow._src.coordinator import Coordinator
from tensorflow._src.dependencies import group
from tensorflow._src.global_step import get_global_step
from tensorflow._src.saver import Saver
from tensorflow._src.sessions import Session


def _is_default(argument: Any) -> bool:
    return argument is Supervisor.USE_DEFAULT


class Supervisor:
    """It has no threads, so it restores from `logdir` but saves there only when asked to."""

    USE_DEFAULT = 0

    def __init__(
        self,
        graph: Any = None,
        *,
        is_chief: bool = True,
        init_op: Any = USE_DEFAULT,
        init_feed_dict: Any = None,
        local_init_op: Any = USE_DEFAULT,
        logdir: Any = None,
        summary_op: Any = USE_DEFAULT,
        saver: Any = USE_DEFAULT,
        global_step: Any = USE_DEFAULT,
        save_summaries_secs: Any = 120,
        save_model_secs: Any = 600,
        checkpoint_basename: str = "model.ckpt",
        init_fn: Any = None,
    ) -> None:
        del save_summaries_secs, save_model_secs
        refuse("tf.train.Supervisor", is_chief=not is_chief)
        self.graph = graph or default_graph()
        with self.graph.as_default():
            self.ready_op = variable_guards.report_uninitialized_variables()
            if _is_default(local_init_op):
                parts = variables.local_variables_initializer(), variables.tables_initializer()
                local_init_op = group(*parts)
            if _is_default(saver):
                saver = Saver() if variables.global_variables() else None
            self.summary_op = summary.merge_all() if _is_default(summary_op) else summary_op
            self.global_step = get_global_step() if _is_default(global_step) else global_step
            if _is_default(init_op):
                init_op = variables.global_variables_initializer()
        self.graph.finalize()
        self.init_op, self.local_init_op, self.saver = init_op, local_init_op, saver
        self.init_feed_dict, self._init_fn, self._logdir = init_feed_dict, init_fn, logdir
        self.save_path = logdir and os.path.join(logdir, checkpoint_basename)
        self.coord = Coordinator()
        self.should_stop, self.request_stop = self.coord.should_stop, self.coord.request_stop

    def prepare_or_wait_for_session(self, master: str = "", config: Any = None) -> Session:
        self.coord.clear_stop()
        session = Session(master, self.graph, config)
        if self._logdir:
            os.makedirs(self._logdir, exist_ok=True)
        latest = self._logdir and self.saver and checkpoints.latest_checkpoint(self._logdir)
        if latest:
            self.saver.restore(session, latest)
        else:
            if self.init_op is not None:
                session.run(self.init_op, self.init_feed_dict)
            if self._init_fn is not None:
                self._init_fn(session)
        if self.local_init_op is not None:
            session.run(self.local_init_op)
        return session

    @contextlib.contextmanager
    def managed_session(self, master: str = "", config: Any = None) -> Iterator[Session]:
        session = self.prepare_or_wait_for_session(master, config)
        try:
            with contextlib.suppress(error_class("OutOfRangeError")):
                yield session
        finally:
            self.stop()
            session.close()

    def stop(self) -> None:
        self.request_stop()
