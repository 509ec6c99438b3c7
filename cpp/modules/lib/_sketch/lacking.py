"""What is known of the calls that graphloop cannot make: which add nodes, and which run a graph.

How many nodes is never known. One stands for them all, and the finding then says "at least".
"""

from __future__ import annotations

# Parts of TensorFlow, by their public name or by graphloop's, that add no nodes.
_WITHOUT_NODES = frozenset(
    """app checkpoints compat config debugging dependencies devices distribute errors estimator
    examples experimental flags function gfile graph_class graph_def graph_util graphs input_data
    learn lite logging logs module monitored_session nest object_checkpoints profiler protos
    python_io saved_model session_hooks sessions tape tensor_spec test timeline
    variable_scope""".split()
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

KERAS_MODELS = frozenset("Sequential Model load_model model_from_json clone_model".split())
KERAS_FITS = frozenset("fit fit_generator".split())
KERAS_RUNS = KERAS_FITS | frozenset(
    """predict predict_classes predict_on_batch predict_generator evaluate train_on_batch
    test_on_batch""".split()
)
# Of `keras.backend`: what runs the graph, and what needs a graph even in TensorFlow 2.
BACKEND_RUNS = frozenset("eval get_value set_value batch_get_value batch_set_value".split())
BACKEND_SYMBOLIC = frozenset("gradients function placeholder".split())
BACKEND_SETTINGS = frozenset(
    """backend epsilon floatx image_data_format image_dim_ordering int_shape ndim learning_phase
    cast_to_floatx count_params dtype""".split()
)


def builds_nodes(module: str, name: str, is_method: bool = False) -> bool:
    """Of a function, method or class of TensorFlow's. `module` is the last part of its name."""
    if name in _BUILDERS:
        return True
    if module in _WITHOUT_NODES or name in _ACTIONS or name.startswith(_ACTION_PREFIXES):
        return False
    return not name[0].isupper() and not (is_method and module == "summary")
