"""Hooks that a monitored session calls around each run."""

from __future__ import annotations

import os
import time
from typing import Any

from tensorflow._src import graphs


class SessionRunArgs:
    def __init__(self, fetches: Any, feed_dict: Any = None) -> None:
        self.fetches = fetches
        self.feed_dict = feed_dict


class SessionRunValues:
    def __init__(self, results: Any) -> None:
        self.results = results


class SessionRunContext:
    def __init__(self, fetches: Any, feed_dict: Any, session: Any) -> None:
        self.original_args = SessionRunArgs(fetches, feed_dict)
        self.session = session
        self.stop_requested = False

    def request_stop(self) -> None:
        self.stop_requested = True


class SessionRunHook:
    def begin(self) -> None:
        """The last moment at which the graph may grow."""

    def after_create_session(self, session: Any, coord: Any) -> None:
        """The variables have their first values."""

    def before_run(self, run_context: Any) -> SessionRunArgs | None:
        """May ask for more to be fetched or fed."""

    def after_run(self, run_context: Any, run_values: Any) -> None:
        """Gets what `before_run` asked for, and may request a stop."""

    def end(self, session: Any) -> None:
        """The session is about to close, and nothing has gone wrong."""


class _StepHook(SessionRunHook):
    def begin(self) -> None:
        steps = graphs.get_collection(graphs.GraphKeys.GLOBAL_STEP)
        if not steps:
            raise RuntimeError(f"Global step should be created to use {type(self).__name__}.")
        self._global_step = steps[0]

    def _step(self, session: Any) -> int:
        return int(session.run(self._global_step))


class StopAtStepHook(_StepHook):
    def __init__(self, num_steps: Any = None, last_step: Any = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Exactly one of num_steps and last_step must be specified.")
        self._num_steps = num_steps
        self._last_step = last_step

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._last_step is None:
            self._last_step = self._step(session) + self._num_steps

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._step(run_context.session) >= self._last_step:
            run_context.request_stop()


class CheckpointSaverHook(_StepHook):
    def __init__(
        self,
        checkpoint_dir: Any,
        save_secs: Any = None,
        save_steps: Any = None,
        saver: Any = None,
        checkpoint_basename: str = "model.ckpt",
        scaffold: Any = None,
    ) -> None:
        if (save_secs is None) == (save_steps is None):
            raise ValueError("Exactly one of save_secs and save_steps must be specified.")
        self._path = os.path.join(checkpoint_dir, checkpoint_basename)
        self._every_seconds = save_secs
        self._every_steps = save_steps
        self._saver = saver
        self._scaffold = scaffold

    def after_create_session(self, session: Any, coord: Any) -> None:
        self._save(session)

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._every_steps is None:
            due = time.time() >= self._saved_at + self._every_seconds
        else:
            due = self._step(run_context.session) >= self._saved_step + self._every_steps
        if due:
            self._save(run_context.session)

    def end(self, session: Any) -> None:
        if self._step(session) != self._saved_step:
            self._save(session)

    def _save(self, session: Any) -> None:
        self._saved_step, self._saved_at = self._step(session), time.time()
        saver = self._saver or (self._scaffold or session.graph._scaffold).saver
        saver.save(session, self._path, self._saved_step)
