"""`MonitoredTrainingSession`: a session that initialises or restores itself, and calls hooks."""

from __future__ import annotations

import os
from typing import Any

from _tensorflow import default_graph, error_class, pop_graph, push_graph

from tensorflow._src import array_ops, checkpoints, graphs, summary, variables
from tensorflow._src.arguments import refuse
from tensorflow._src.dependencies import group, no_op
from tensorflow._src.saver import Saver
from tensorflow._src.session_hooks import CheckpointSaverHook, SessionRunContext, SessionRunValues
from tensorflow._src.sessions import Session
from tensorflow._src.variable_guards import report_uninitialized_variables


class Scaffold:
    """The ops that a training session needs, made just before the graph is finalized."""

    def __init__(
        self,
        init_op: Any = None,
        init_feed_dict: Any = None,
        init_fn: Any = None,
        *,
        local_init_op: Any = None,
        summary_op: Any = None,
        saver: Any = None,
    ) -> None:
        self.init_op = init_op
        self.init_feed_dict = init_feed_dict
        self.init_fn = init_fn
        self.local_init_op = local_init_op
        self.summary_op = summary_op
        self.saver = saver
        self.ready_op = None

    def finalize(self) -> Scaffold:
        """Later sessions of the same graph find the ops that the first one made."""
        graph = default_graph()
        earlier = getattr(graph, "_scaffold", None)
        for name, make in _SCAFFOLD_PARTS.items():
            if getattr(self, name, None) is None:
                setattr(self, name, make() if earlier is None else getattr(earlier, name))
        graph._scaffold = self
        graph.finalize()
        return self


def _report(var_list: Any = None) -> Any:
    no_resources = report_uninitialized_variables([], "report_uninitialized_resources")
    return array_ops.concat([report_uninitialized_variables(var_list), no_resources], 0)


def _default_saver() -> Saver:
    known = graphs.get_collection(graphs.GraphKeys.SAVERS)
    return known[0] if known else Saver(sharded=True, allow_empty=True)


_SCAFFOLD_PARTS = {
    "init_op": lambda: group(variables.global_variables_initializer(), no_op("init")),
    "ready_op": _report,
    "ready_for_local_init_op": lambda: _report(variables.global_variables()),
    "local_init_op": lambda: group(
        variables.local_variables_initializer(), variables.tables_initializer(), no_op("init")
    ),
    "summary_op": summary.merge_all,
    "saver": _default_saver,
}


class ChiefSessionCreator:
    def __init__(
        self, scaffold: Any = None, master: str = "", config: Any = None, checkpoint_dir: Any = None
    ) -> None:
        self._scaffold = scaffold or Scaffold()
        self._master = master
        self._config = config
        self._checkpoint_dir = checkpoint_dir

    def create_session(self) -> Session:
        scaffold = self._scaffold.finalize()
        session = Session(self._master, config=self._config)
        latest = self._checkpoint_dir and checkpoints.latest_checkpoint(self._checkpoint_dir)
        if latest:
            scaffold.saver.restore(session, latest)
        else:
            session.run(scaffold.init_op, scaffold.init_feed_dict)
            if scaffold.init_fn is not None:
                scaffold.init_fn(scaffold, session)
        session.run(scaffold.local_init_op)
        return session


class MonitoredSession:
    def __init__(self, session_creator: Any = None, hooks: Any = None) -> None:
        self._hooks = list(hooks or ())
        self._was_finalized = default_graph().finalized
        for hook in self._hooks:
            hook.begin()
        self._session = (session_creator or ChiefSessionCreator()).create_session()
        self.graph = self._session.graph
        self._stopping = False
        for hook in self._hooks:
            hook.after_create_session(self._session, None)

    def run(
        self, fetches: Any, feed_dict: Any = None, options: Any = None, run_metadata: Any = None
    ) -> Any:
        if self._stopping:
            raise RuntimeError("Run called even after should_stop requested.")
        if not self._hooks:
            return self._session.run(fetches, feed_dict, options, run_metadata)
        context = SessionRunContext(fetches, feed_dict, self._session)
        requests = [hook.before_run(context) for hook in self._hooks]
        feeds = dict(feed_dict or {})
        for request in filter(None, requests):
            feeds.update(request.feed_dict or {})
        asked = {i: r.fetches for i, r in enumerate(requests) if r and r.fetches is not None}
        result, answers = self._session.run([fetches, asked], feeds, options, run_metadata)
        for i, hook in enumerate(self._hooks):
            hook.after_run(context, SessionRunValues(answers.get(i)))
        self._stopping = context.stop_requested
        return result

    def should_stop(self) -> bool:
        return self._stopping

    def raw_session(self) -> Session:
        return self._session

    def close(self, failed: bool = False) -> None:
        try:
            for hook in () if failed else self._hooks:
                hook.end(self._session)
        finally:
            self._stopping = True
            self._session.close()
            if not self._was_finalized:
                self.graph._unsafe_unfinalize()

    def __enter__(self) -> MonitoredSession:
        push_graph(self.graph)
        return self

    def __exit__(self, kind: Any, *error: object) -> bool:
        """The end of the input is the ordinary way for training to stop."""
        pop_graph()
        ended = kind is None or issubclass(kind, (error_class("OutOfRangeError"), StopIteration))
        self.close(failed=not ended)
        return ended


def SingularMonitoredSession(hooks: Any = None, *args: Any, **kwargs: Any) -> MonitoredSession:
    return MonitoredSession(ChiefSessionCreator(*args, **kwargs), hooks)


def MonitoredTrainingSession(
    master: str = "",
    is_chief: bool = True,
    checkpoint_dir: Any = None,
    scaffold: Any = None,
    hooks: Any = None,
    chief_only_hooks: Any = None,
    save_checkpoint_secs: Any = 600,
    save_summaries_steps: Any = None,
    save_summaries_secs: Any = None,
    config: Any = None,
    stop_grace_period_secs: Any = None,
    log_step_count_steps: Any = None,
    save_checkpoint_steps: Any = None,
) -> MonitoredSession:
    # Summaries and step rates are not written, and there are no threads to wait for.
    del save_summaries_steps, save_summaries_secs, stop_grace_period_secs, log_step_count_steps
    refuse("MonitoredTrainingSession", is_chief=not is_chief)
    scaffold = scaffold or Scaffold()
    hooks = [*(chief_only_hooks or ()), *(hooks or ())]
    if checkpoint_dir and (save_checkpoint_secs or save_checkpoint_steps):
        os.makedirs(checkpoint_dir, exist_ok=True)
        secs = None if save_checkpoint_steps else save_checkpoint_secs
        hooks.append(
            CheckpointSaverHook(checkpoint_dir, secs, save_checkpoint_steps, scaffold=scaffold)
        )
    return MonitoredSession(ChiefSessionCreator(scaffold, master, config, checkpoint_dir), hooks)
