"""`tf.graph_util`: a part of a GraphDef, and that part with its variables as constants."""

from __future__ import annotations

from typing import Any

from tensorflow._src.graph_def import GraphDef, NodeDef
from tensorflow._src.graph_files.schema import AttrValue
from tensorflow._src.graph_files.structure import source_of
from tensorflow._src.graph_files.values import make_tensor_proto, number_of

_VARIABLES = "Variable", "VariableV2", "VarHandleOp"


def extract_sub_graph(graph_def: Any, dest_nodes: Any) -> GraphDef:
    if not isinstance(graph_def, GraphDef):
        raise TypeError(f"graph_def must be a GraphDef, but got {type(graph_def).__name__}.")
    if isinstance(dest_nodes, str):
        raise TypeError("dest_nodes must be an iterable of strings, but got a string.")
    nodes = {node.name: node for node in graph_def.node}
    pending, kept = list(dest_nodes), set()
    for name in pending:
        assert name in nodes, f"{name} is not in graph"
        if name not in kept:
            kept.add(name)
            pending += map(source_of, nodes[name].input)
            if "_class" in nodes[name].attr:
                groups = [each.decode()[5:] for each in nodes[name].attr["_class"].list.s]
                pending += [each for each in groups if each in nodes]
    wanted = [node for node in graph_def.node if node.name in kept]
    return GraphDef(node=wanted, library=graph_def.library, versions=graph_def.versions)


def _become(node: Any, op: str, **attrs: Any) -> None:
    node.op = op
    node.attr.clear()
    node.attr.update(attrs)


def _constant(node: Any, value: Any, dtype: Any) -> None:
    tensor = make_tensor_proto(value, dtype)
    _become(node, "Const", dtype=AttrValue(type=tensor.dtype), value=AttrValue(tensor=tensor))


def _value_of(sess: Any, node: Any) -> Any:
    """The variable, or the tensor, that a session can fetch."""
    if node.op != "VarHandleOp":
        return sess.graph.get_tensor_by_name(node.name + ":0")
    return sess.graph.get_tensor_by_name(node.name + "/Read/ReadVariableOp:0")


def convert_variables_to_constants(
    sess: Any,
    input_graph_def: Any,
    output_node_names: Any,
    variable_names_whitelist: Any = None,
    variable_names_blacklist: Any = None,
) -> GraphDef:
    frozen = extract_sub_graph(input_graph_def, output_node_names)
    variables = [
        node
        for node in frozen.node
        if node.op in _VARIABLES
        and (variable_names_whitelist is None or node.name in variable_names_whitelist)
        and node.name not in (variable_names_blacklist or ())
    ]
    # What gives a handle, and the dtype that it will give in its place.
    handles = {node.name: node.attr["dtype"] for node in variables if node.op == "VarHandleOp"}
    tensors = [_value_of(sess, node) for node in variables]
    for node, tensor, value in zip(variables, tensors, sess.run(tensors) if tensors else []):
        _constant(node, value, tensor.dtype.base_dtype)
    for node in list(frozen.node):
        dtype = handles.get(source_of(node.input[0])) if node.input else None
        if dtype is None:
            if any(each in handles for each in node.input):
                raise NotImplementedError(
                    f"graphloop cannot freeze a variable that {node.op} takes"
                )
        elif node.op == "ReadVariableOp":
            _become(node, "Identity", T=dtype)
        elif node.op in ("Identity", "Enter", "Switch"):
            node.attr["T"] = handles[node.name] = dtype
        elif node.op == "ResourceGather":
            axis = NodeDef(name=node.name + "/axis")
            _constant(axis, node.attr["batch_dims"].i, "int32")
            frozen.node.append(axis)
            node.input.insert(2, axis.name)
            kept = {key: node.attr[key] for key in ("Tindices", "batch_dims")}
            _become(
                node, "GatherV2", Tparams=dtype, Taxis=AttrValue(type=number_of("int32")), **kept
            )
        else:
            raise NotImplementedError(f"graphloop cannot freeze a variable that {node.op} takes")
    return frozen
