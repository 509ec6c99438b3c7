"""`tf.train.Saver`. Its checkpoints live in the run's own files, which are only in memory."""

from __future__ import annotations

import os
from typing import Any

import _paths
import _run
from _tensorflow import VariableCore, constant, convert, default_graph, op, scope

from tensorflow._src import array_ops, checkpoints, graphs, state_ops, variables
from tensorflow._src.arguments import refuse
from tensorflow._src.core import is_tensor
from tensorflow._src.dependencies import group, with_dependencies


class Saver:
    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        *,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
    ) -> None:
        # None of these can be seen.
        del keep_checkpoint_every_n_hours, restore_sequentially, write_version, save_relative_paths
        refuse("tf.train.Saver", reshape=reshape)
        self._variables = _by_name(variables.global_variables() if var_list is None else var_list)
        self._max_to_keep = max_to_keep
        self._save: Any = None
        self._step_format = "{}-{:08d}" if pad_step_number else "{}-{:d}"
        self.last_checkpoints: list[str] = []
        if self._variables:
            self._build(name, sharded)
        elif not allow_empty:
            raise ValueError("No variables to save")

    @classmethod
    def _of_nodes(cls, *nodes: Any, max_to_keep: int) -> Saver:
        """One whose path, save and restore nodes were imported."""
        saver = cls([], max_to_keep=max_to_keep, allow_empty=True)
        saver._path, saver._save, saver._restore = nodes
        return saver

    def _build(self, name: str | None, sharded: bool) -> None:
        with scope(name, "save", list(self._variables.values())):
            default = array_ops.placeholder_with_default("model", (), "filename")
            self._path = array_ops.placeholder_with_default(default, (), "Const")
            if sharded:
                self._save = self._add_sharded_save()
                self._restore = group(self._add_restore("restore_shard"), name="restore_all")
            else:
                self._save = self._add_save(self._path)
                self._restore = self._add_restore("restore_all")

    def _add_save(self, path: Any) -> Any:
        names = list(self._variables)
        tensors = [default_graph().as_graph_element(each) for each in self._variables.values()]
        return with_dependencies(
            [op("SaveV2", None, path, names, [""] * len(names), tensors)], path
        )

    def _add_sharded_save(self) -> Any:
        """Writes the one shard under a temporary name, and then moves it into place."""
        with graphs.device("CPU"):
            is_remote = op("StaticRegexFullMatch", None, self._path, pattern="^s3://.*")
            suffix = array_ops.where_v1(is_remote, constant(".part"), constant("_temp/part"))
            prefix = op("StringJoin", None, [self._path, suffix])
        shards = constant(1, name="num_shards")
        with graphs.device("/cpu:0"):
            shard = op("ShardedFilename", None, prefix, 0, shards)
            with graphs.control_dependencies([self._add_save(shard)]):
                merged = op("MergeV2Checkpoints", None, [shard], self._path)
                with graphs.control_dependencies([merged]):
                    return array_ops.identity(self._path)

    def _add_restore(self, name: str) -> Any:
        names, saved = list(self._variables), list(self._variables.values())
        dtypes = [variable.dtype.base_dtype for variable in saved]
        with graphs.device("/cpu:0"):
            values = op("RestoreV2", None, self._path, names, [""] * len(names), dtypes=dtypes)
        return group(*map(_restore_into, saved, values), name=name)

    def save(
        self,
        sess: Any,
        save_path: Any,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
    ) -> str | None:
        path = str(save_path)
        if global_step is not None:
            step = sess.run(global_step) if is_tensor(global_step) else global_step
            path = self._step_format.format(path, int(step))
        if self._save is None:
            return None
        sess.run(self._save, {self._path: path})
        if write_state:
            kept = checkpoints.keep_newest(self.last_checkpoints, path, self._max_to_keep)
            checkpoints.write_state(os.path.dirname(path), kept, latest_filename)
            self.last_checkpoints = kept
        if write_meta_graph:
            self._write_meta_graph(sess.graph, f"{path}.{meta_graph_suffix}")
        return path

    def _write_meta_graph(self, graph: Any, path: str) -> None:
        """Few programs read it, and one that grows would spend its time in writing them."""
        definition = graph.as_graph_def()
        collections = {key: graph.get_collection(key) for key in graph.collections}

        def contents() -> bytes:
            from tensorflow._src.graph_files.meta_graph import meta_graph_of

            return meta_graph_of(definition, collections, self.as_saver_def()).SerializeToString()

        _paths.write_later(path, contents)

    def as_saver_def(self) -> Any:
        from tensorflow._src.graph_files.meta_graph import saver_def_of

        return None if self._save is None else saver_def_of(self)

    saver_def = property(as_saver_def)

    def export_meta_graph(
        self,
        filename: Any = None,
        collection_list: Any = None,
        as_text: bool = False,
        export_scope: Any = None,
        clear_devices: bool = False,
    ) -> Any:
        from tensorflow._src.graph_files.meta_graph import export_meta_graph

        described = self.as_saver_def(), collection_list, as_text, None, export_scope
        return export_meta_graph(filename, None, None, *described, clear_devices)

    def recover_last_checkpoints(self, checkpoint_paths: Any) -> None:
        self.last_checkpoints = list(filter(checkpoints.checkpoint_exists, checkpoint_paths))

    def restore(self, sess: Any, save_path: Any) -> None:
        if save_path is None:
            raise _run.missing_input(ValueError("Can't load save_path when it is None."))
        if not checkpoints.checkpoint_exists(str(save_path)):
            raise _run.missing_input(
                ValueError(f"The passed save_path is not a valid checkpoint: {save_path}")
            )
        if self._save is not None:
            sess.run(self._restore, {self._path: str(save_path)})


def _by_name(var_list: Any) -> dict[str, Any]:
    named = dict(var_list) if isinstance(var_list, dict) else {v.op.name: v for v in var_list}
    for variable in named.values():
        if not isinstance(variable, VariableCore) and not convert(variable).dtype.is_ref:
            raise TypeError(f"Can only save and restore variables, not {variable}")
    return {name: named[name] for name in sorted(named)}


def _restore_into(variable: Any, value: Any) -> Any:
    if variable.dtype.is_ref:
        return state_ops.assign(variable, value, variable.shape.is_fully_defined())
    return op("AssignVariableOp", None, variable.handle, array_ops.identity(value))
