"""Public names of types, graphs, sessions, variables, and the things around a training script."""

from __future__ import annotations

_DTYPES = (
    "DType as_dtype bool=boolean float32 float64 double=float64 int8 int16 int32 int64 uint8 "
    "uint16 uint32 uint64 string resource variant"
)
_GRAPH_STATE = (
    "GraphKeys get_collection get_collection_ref add_to_collection add_to_collections "
    "colocate_with executing_eagerly_outside_functions"
)
_ERRORS = (
    "OpError AbortedError AlreadyExistsError CancelledError DataLossError DeadlineExceededError "
    "FailedPreconditionError InternalError InvalidArgumentError NotFoundError OutOfRangeError "
    "PermissionDeniedError ResourceExhaustedError UnauthenticatedError UnavailableError "
    "UnimplementedError UnknownError OperatorNotAllowedInGraphError InaccessibleTensorError"
)
_INITIALIZERS = (
    "zeros=Zeros ones=Ones constant=Constant variance_scaling=VarianceScaling "
    "glorot_uniform=GlorotUniform glorot_normal=GlorotNormal he_uniform=HeUniform "
    "he_normal=HeNormal lecun_uniform=LecunUniform lecun_normal=LecunNormal"
)

ROWS: list[tuple[str, str, str]] = [
    ("core", "tf tf.dtypes", _DTYPES),
    ("core", "tf", "Tensor Operation Graph TensorShape newaxis executing_eagerly get_static_value"),
    ("core", "tf", "__version__=VERSION is_tensor is_symbolic_tensor"),
    ("core", "v1 tf.version", "VERSION"),
    ("core", "v2", "constant convert_to_tensor"),
    ("core", "v1", "constant=constant_v1 convert_to_tensor=convert_to_tensor_v1 Dimension"),
    ("core", "v1", "get_default_graph=default_graph reset_default_graph get_default_session"),
    ("core", "v1", "disable_eager_execution enable_eager_execution"),
    ("core", "v1", "disable_v2_behavior"),
    ("core", "tf", "enable_v2_behavior"),
    ("core", "v1 tf.compat", "dimension_value"),
    ("graphs", "tf", "name_scope control_dependencies device init_scope inside_function"),
    (
        "core",
        "tf.python.framework.ops",
        "Graph Tensor Operation reset_default_graph get_default_graph=default_graph "
        "convert_to_tensor=convert_to_tensor_v1 disable_eager_execution",
    ),
    ("core", "tf.python.framework.dtypes", _DTYPES),
    ("graphs", "tf.python.framework.ops", "name_scope control_dependencies " + _GRAPH_STATE),
    ("graphs", "v2", "get_current_name_scope"),
    ("graphs", "v1", _GRAPH_STATE),
    ("graph_def", "tf.io v1.train", "write_graph"),
    ("dependencies", "tf", "group no_op"),
    ("dependencies", "v1", "tuple=gate"),
    ("dependencies", "v2", "tuple=gate_v2"),
    ("sessions", "v1", "Session InteractiveSession"),
    ("protos", "v1", "ConfigProto GPUOptions GraphOptions OptimizerOptions RunOptions RunMetadata"),
    ("variables", "tf", "variable_creator_scope"),
    ("variables", "v2", "Variable"),
    (
        "variables",
        "v1",
        "Variable=VariableV1 global_variables local_variables trainable_variables model_variables "
        "moving_average_variables variables_initializer global_variables_initializer "
        "local_variables_initializer tables_initializer is_variable_initialized "
        "initialize_all_tables=tables_initializer "
        "enable_resource_variables disable_resource_variables all_variables=global_variables "
        "initialize_variables=variables_initializer "
        "initialize_all_variables=global_variables_initializer "
        "initialize_local_variables=local_variables_initializer",
    ),
    (
        "variables",
        "v1.initializers",
        "variables=variables_initializer global_variables=global_variables_initializer "
        "local_variables=local_variables_initializer",
    ),
    ("variable_guards", "v1", "report_uninitialized_variables"),
    (
        "variable_scope",
        "v1",
        "variable_scope get_variable get_local_variable get_variable_scope VariableScope "
        "AUTO_REUSE make_template=Template",
    ),
    (
        "state_ops",
        "v1",
        "assign assign_add assign_sub scatter_update scatter_add scatter_sub scatter_mul "
        "scatter_div scatter_min scatter_max scatter_nd_update scatter_nd_add scatter_nd_sub",
    ),
    ("indexed_slices", "tf", "IndexedSlices"),
    ("indexed_slices", "v1", "convert_to_tensor_or_indexed_slices"),
    ("initializers", "tf", "zeros_initializer=Zeros ones_initializer=Ones"),
    ("initializers", "tf", "constant_initializer=Constant"),
    ("initializers", "v1.initializers", _INITIALIZERS),
    (
        "initializers",
        "v1",
        "random_uniform_initializer=RandomUniform random_normal_initializer=RandomNormal "
        "truncated_normal_initializer=TruncatedNormal variance_scaling_initializer=VarianceScaling "
        "glorot_uniform_initializer=GlorotUniform glorot_normal_initializer=GlorotNormal "
        "uniform_unit_scaling_initializer=UniformUnitScaling",
    ),
    (
        "initializers",
        "v1.initializers",
        "random_uniform=RandomUniform random_normal=RandomNormal truncated_normal=TruncatedNormal",
    ),
    (
        "initializers",
        "v2",
        "random_uniform_initializer=RandomUniformV2 random_normal_initializer=RandomNormalV2",
    ),
    (
        "initializers",
        "v1.contrib.layers v1.contrib.slim",
        "xavier_initializer=xavier xavier_initializer_conv2d=xavier "
        "variance_scaling_initializer=contrib_variance_scaling",
    ),
    ("saver", "v1.train", "Saver"),
    ("coordinator", "tf.train", "Coordinator"),
    ("coordinator", "v1.train", "start_queue_runners"),
    ("supervisor", "v1.train", "Supervisor"),
    ("checkpoints", "tf.train", "latest_checkpoint get_checkpoint_state"),
    ("checkpoints", "v1.train", "checkpoint_exists remove_checkpoint"),
    ("object_checkpoints", "tf.train", "Checkpoint CheckpointManager"),
    ("moving_averages", "tf.train", "ExponentialMovingAverage"),
    (
        "monitored_session",
        "v1.train",
        "MonitoredTrainingSession MonitoredSession SingularMonitoredSession Scaffold "
        "ChiefSessionCreator",
    ),
    (
        "session_hooks",
        "v1.train",
        "SessionRunHook SessionRunArgs StopAtStepHook CheckpointSaverHook",
    ),
    ("summary", "v1.summary", "scalar histogram image merge merge_all FileWriter Summary"),
    ("summary", "v1.train", "SummaryWriter=FileWriter"),
    (
        "summary",
        "v1",
        "Summary scalar_summary=scalar histogram_summary=histogram image_summary=image "
        "merge_summary=merge merge_all_summaries=merge_all",
    ),
    ("errors", "tf.errors", _ERRORS),
    ("errors", "v1", "OpError"),
    ("flags", "v1.app", "run"),
    (
        "flags",
        "v1.flags v1.app.flags",
        "FLAGS DEFINE_string DEFINE_integer DEFINE_float DEFINE_boolean DEFINE_list DEFINE_enum "
        "DEFINE_bool=DEFINE_boolean",
    ),
    ("logs", "tf", "get_logger"),
    (
        "logs",
        "v1.logging",
        "debug info warning warn=warning error fatal log set_verbosity get_verbosity "
        "DEBUG INFO WARN=WARNING ERROR FATAL",
    ),
    ("gfile", "tf.io.gfile", "GFile exists isdir listdir makedirs remove rmtree"),
    (
        "gfile",
        "v1.gfile tf.python.platform.gfile",
        "GFile FastGFile=GFile Open=GFile Exists=exists IsDirectory=isdir ListDirectory=listdir "
        "MakeDirs=makedirs MkDir=makedirs Remove=remove DeleteRecursively=rmtree",
    ),
    ("devices", "tf.config tf.config.experimental", "list_physical_devices"),
    ("devices", "tf.config tf.config.experimental", "set_visible_devices=tune"),
    ("devices", "tf.config.experimental", "set_memory_growth=tune"),
    ("devices", "tf.config.optimizer", "set_jit=tune"),
    (
        "devices",
        "tf.config.threading",
        "set_inter_op_parallelism_threads=tune set_intra_op_parallelism_threads=tune",
    ),
    ("devices", "tf.debugging", "set_log_device_placement=tune"),
    ("devices", "tf.config tf.config.experimental", "list_logical_devices"),
    ("devices", "tf.python.client.device_lib", "list_local_devices=list_logical_devices"),
    ("devices", "tf.config", "set_soft_device_placement=tune"),
    ("devices", "tf.test", "is_gpu_available is_built_with_cuda gpu_device_name"),
    ("strings", "tf.compat", "as_bytes as_text as_str=as_text"),
]
