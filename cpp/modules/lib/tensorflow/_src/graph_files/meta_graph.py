"""A graph with its collections and its Saver: `export_meta_graph` and `import_meta_graph`."""

from __future__ import annotations

import os
from typing import Any

import _run
from _tensorflow import Operation, Tensor, VariableCore, default_graph, executing_eagerly

from tensorflow._src import importing
from tensorflow._src.arguments import refuse
from tensorflow._src.graph_def import GraphDef
from tensorflow._src.graph_files import text, wire
from tensorflow._src.graph_files.schema import MetaGraphDef, SaverDef, VariableDef
from tensorflow._src.ref_variables import RefVariable
from tensorflow._src.resource_variables import ResourceVariable
from tensorflow._src.saver import Saver
from tensorflow._src.variables import global_variables

_OF_VARIABLES = (
    "variables local_variables trainable_variables model_variables moving_average_variables "
    "global_step metric_variables"
).split()
# TensorFlow's own records, which are made again with the nodes or are not needed.
_NOT_IMPORTED = "while_context", "cond_context", "savers", "queue_runners"


def _variable_def(variable: Any) -> bytes:
    return VariableDef(
        variable_name=variable._handle.name,
        initializer_name=variable.initializer.name,
        snapshot_name=variable.graph.as_graph_element(variable).name,
        is_resource=isinstance(variable, ResourceVariable),
        initial_value_name=getattr(variable.initial_value, "name", None),
        trainable=variable.trainable,
    ).SerializeToString()


def _export_collection(meta: Any, key: str, items: list[Any]) -> None:
    """One that holds anything else is left out, as it is by TensorFlow."""

    def are_all(*kinds: type) -> bool:
        return all(isinstance(each, kinds) for each in items)

    if key in _OF_VARIABLES and are_all(VariableCore):
        meta.collection_def[key].bytes_list.value.extend(map(_variable_def, items))
    elif are_all(Tensor, Operation, VariableCore):
        meta.collection_def[key].node_list.value.extend(each.name for each in items)
    elif are_all(str, bytes):
        encoded = [each.encode() if isinstance(each, str) else each for each in items]
        meta.collection_def[key].bytes_list.value.extend(encoded)
    elif are_all(int):
        meta.collection_def[key].int64_list.value.extend(items)
    elif are_all(int, float):
        meta.collection_def[key].float_list.value.extend(items)


def meta_graph_of(graph_def: Any, collections: dict[Any, list[Any]], saver_def: Any) -> Any:
    meta = MetaGraphDef(saver_def=saver_def)
    vars(meta)["graph_def"] = graph_def
    graph_def._is_present = True
    meta.meta_info_def.tensorflow_version = "graphloop"
    for key, items in collections.items():
        if isinstance(key, str) and items:
            _export_collection(meta, key, items)
    return meta


def saver_def_of(saver: Any) -> Any:
    return SaverDef(
        filename_tensor_name=saver._path.name,
        save_tensor_name=saver._save.name,
        restore_op_name=saver._restore.name,
        max_to_keep=saver._max_to_keep,
        keep_checkpoint_every_n_hours=10000.0,
        version=2,
    )


def export_meta_graph(
    filename: Any = None,
    meta_info_def: Any = None,
    graph_def: Any = None,
    saver_def: Any = None,
    collection_list: Any = None,
    as_text: bool = False,
    graph: Any = None,
    export_scope: Any = None,
    clear_devices: bool = False,
) -> Any:
    refuse("tf.train.export_meta_graph", meta_info_def=meta_info_def, export_scope=export_scope)
    if executing_eagerly() and graph is None:
        raise RuntimeError(
            "Exporting a meta graph is not supported when eager execution is enabled."
        )
    graph = graph or default_graph()
    keys = graph.collections if collection_list is None else collection_list
    definition = graph.as_graph_def() if graph_def is None else graph_def._copy()
    for node in definition.node if clear_devices else ():
        node.device = ""
    meta = meta_graph_of(definition, {key: graph.get_collection(key) for key in keys}, saver_def)
    if filename:
        os.makedirs(os.path.dirname(filename) or ".", exist_ok=True)
        with open(filename, "wb") as file:
            file.write(str(meta).encode() if as_text else meta.SerializeToString())
    return meta


def _read(path: Any) -> Any:
    if not os.path.isfile(path):
        raise _run.missing_input(OSError(f"File does not exist. Received: {path}."))
    with open(path, "rb") as file:
        data = file.read()
    try:
        is_text = data.lstrip().startswith((b"meta_info_def", b"graph_def", b"#"))
        return text.merge(data, MetaGraphDef()) if is_text else MetaGraphDef.FromString(data)
    except (wire.DecodeError, text.ParseError) as error:
        raise OSError(f"Cannot parse file {path}: {error}.") from None


def _variable_from(definition: Any, find: Any) -> Any:
    variable = VariableCore.__new__(ResourceVariable if definition.is_resource else RefVariable)
    handle, read = find(definition.variable_name), find(definition.snapshot_name)
    variable._bind(handle, (read if definition.is_resource else handle).dtype, read.shape, read)
    variable.name, variable.trainable = handle.name, definition.trainable
    variable.initializer = find(definition.initializer_name)
    if definition.initial_value_name:
        variable.initial_value = find(definition.initial_value_name)
    return variable


def _import_collections(meta: Any, find: Any) -> None:
    made: dict[bytes, Any] = {}
    for key in sorted(meta.collection_def):
        kind = meta.collection_def[key].WhichOneof("kind")
        if kind is None or key in _NOT_IMPORTED:
            continue
        for item in getattr(meta.collection_def[key], kind).value:
            if kind == "bytes_list" and key in _OF_VARIABLES:
                if item not in made:
                    made[item] = _variable_from(VariableDef.FromString(item), find)
                item = made[item]
            default_graph().add_to_collection(key, find(item) if kind == "node_list" else item)


def import_meta_graph(
    meta_graph_or_file: Any,
    clear_devices: bool = False,
    import_scope: str | None = None,
    input_map: Any = None,
) -> Saver | None:
    if executing_eagerly():
        raise RuntimeError(
            "Importing a meta graph is not supported when eager execution is enabled."
        )
    meta = meta_graph_or_file
    meta = meta if isinstance(meta, MetaGraphDef) else _read(meta)
    definition = meta.graph_def
    if definition._pending is not None:
        definition = GraphDef.FromString(definition._pending)  # This run may have its graph.
    for node in definition.node if clear_devices else ():
        node.device = ""
    find = importing.import_nodes(definition, input_map, import_scope or "")
    _import_collections(meta, find)
    if not meta.HasField("saver_def"):
        return Saver() if global_variables() else None
    saved = meta.saver_def
    names = saved.filename_tensor_name, saved.save_tensor_name, saved.restore_op_name
    return Saver._of_nodes(*map(find, names), max_to_keep=saved.max_to_keep)
