"""Public names of control flow, `tf.function`, gradients, optimizers and `tf.data`."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = [
    ("while_loops", "v1", "while_loop"),
    ("while_loops", "v2", "while_loop=while_loop_v2"),
    ("conds", "v1", "cond"),
    ("conds", "v2", "cond=cond_v2"),
    ("cases", "tf", "case switch_case"),
    ("tensor_array", "tf", "TensorArray"),
    ("functional_ops", "tf", "map_fn scan foldl foldr"),
    ("vectorize", "tf", "vectorized_map"),
    ("printing", "tf", "print=print_v2 Assert=assert_"),
    ("printing", "v1", "Print=print_v1"),
    ("printing", "tf.debugging", "Assert=assert_"),
    ("printing", "tf.strings", "format=string_format"),
    ("nest", "tf.nest", "flatten pack_sequence_as map_structure assert_same_structure is_nested"),
    ("tensor_spec", "tf", "TensorSpec type_spec_from_value"),
    ("function", "tf", "function"),
    (
        "function",
        "tf.config",
        "run_functions_eagerly functions_run_eagerly "
        "experimental_run_functions_eagerly=run_functions_eagerly",
    ),
    ("autograph", "tf.autograph", "set_verbosity"),
    ("autograph", "tf.autograph.experimental", "do_not_convert set_loop_options"),
    ("module", "tf", "Module"),
    ("data.datasets", "tf.data", "Dataset AUTOTUNE INFINITE_CARDINALITY UNKNOWN_CARDINALITY"),
    ("data.datasets", "tf.data.experimental", "AUTOTUNE cardinality"),
    (
        "data.iterators",
        "v1.data",
        "Iterator make_one_shot_iterator make_initializable_iterator get_output_types "
        "get_output_shapes",
    ),
    ("gradients", "v1", "gradients"),
    ("gradients", "v2", "gradients=gradients_v2"),
    ("gradients", "tf", "UnconnectedGradients AggregationMethod"),
    ("tape", "tf", "GradientTape"),
    ("optimizer", "v1.train", "Optimizer"),
    (
        "optimizers_v1",
        "v1.train",
        "GradientDescentOptimizer MomentumOptimizer AdagradOptimizer AdadeltaOptimizer "
        "RMSPropOptimizer AdamOptimizer",
    ),
    (
        "global_step",
        "v1.train",
        "global_step get_global_step create_global_step get_or_create_global_step",
    ),
    (
        "schedules",
        "v1.train",
        "exponential_decay natural_exp_decay inverse_time_decay polynomial_decay cosine_decay "
        "piecewise_constant piecewise_constant_decay=piecewise_constant",
    ),
]
