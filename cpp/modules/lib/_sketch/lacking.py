"""What is known of the calls that graphloop cannot make: which of them add nodes.

How many nodes is never known. One stands for them all, and the finding then says "at least".
"""

from __future__ import annotations

# Parts of TensorFlow, by their public name or by graphloop's, that add no nodes.
_WITHOUT_NODES = frozenset(
    """app checkpoints compat config debugging dependencies devices distribute errors estimator
    examples experimental flags function gfile graph_class graph_def graph_util graphs input_data
    learn lite logging logs messages module monitored_session nest object_checkpoints profiler
    protos python_io saved_model schema session_hooks sessions tape tensor_spec test text timeline
    values variable_scope""".split()
)
_ACTIONS = frozenset(
    """close eval flush global_step load numpy run save restore latest_checkpoint write_graph
    export_meta_graph start_queue_runners summary_iterator tf_record_iterator
    list_variables load_variable make_ndarray make_tensor_proto record_summaries
    trainable_variables global_variables local_variables all_variables arg_scope name_scope device
    add_summary add_graph add_to_collection add_run_metadata reset_default_graph""".split()
)
_ACTION_PREFIXES = "get_", "set_", "is_", "as_", "enable_", "disable_", "assert_has", "assert_is"
_BUILDERS = frozenset(
    """Saver Variable RefVariable ResourceVariable get_variable get_next import_graph_def
    import_meta_graph""".split()
)

# Methods that add nodes whatever unknown object they are called on.
BUILDING_METHODS = frozenset(
    """assign assign_add assign_sub scatter_update minimize compute_gradients apply_gradients
    get_next make_one_shot_iterator make_initializable_iterator make_initializer""".split()
)

# Methods that add nodes if the object is TensorFlow's: a distribution, a queue or a lookup table.
GRAPH_OBJECT_METHODS = frozenset(
    """sample prob log_prob entropy kl_divergence mean mode enqueue enqueue_many dequeue
    dequeue_many dequeue_up_to lookup""".split()
)


def builds_nodes(module: str, name: str, is_method: bool = False) -> bool:
    """Of a function, method or class of TensorFlow's. `module` is the last part of its name."""
    if name in _BUILDERS:
        return True
    if module in _WITHOUT_NODES or name in _ACTIONS or name.startswith(_ACTION_PREFIXES):
        return False
    return not name[0].isupper() and not (is_method and module == "summary")
