"""Public names of what fewer programs use: callbacks, saved models, text, and compound tensors."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = [
    ("core", "tf tf.dtypes", "float16 half=float16"),
    ("custom_gradient", "tf", "custom_gradient recompute_grad grad_pass_through"),
    ("script_ops", "tf", "py_function numpy_function"),
    ("script_ops", "v1", "py_func"),
    ("importing", "tf tf.graph_util", "import_graph_def"),
    ("importing", "v1", "wrap_function"),
    ("graph_def", "v1 tf.core.framework.graph_pb2", "GraphDef"),
    ("graph_def", "v1 tf.core.framework.node_def_pb2", "NodeDef"),
    ("graph_files.schema", "v1 tf.core.framework.attr_value_pb2", "AttrValue"),
    ("graph_files.schema", "v1 tf.core.protobuf.meta_graph_pb2", "MetaGraphDef"),
    ("graph_files.meta_graph", "v1.train", "export_meta_graph import_meta_graph"),
    (
        "graph_files.graph_util",
        "v1.graph_util tf.python.framework.graph_util",
        "convert_variables_to_constants extract_sub_graph",
    ),
    ("graph_files.values", "tf", "make_ndarray make_tensor_proto"),
    ("tensor_spec", "tf", "TypeSpec"),
    ("trace_types", "tf.types.experimental", "TraceType"),
    ("autograph", "tf.autograph", "to_code"),
    ("object_checkpoints", "tf.train", "list_variables"),
    (
        "saved_model",
        "tf.saved_model",
        "save SaveOptions contains_saved_model SERVING DEFAULT_SERVING_SIGNATURE_DEF_KEY",
    ),
    ("saved_model", "v2.saved_model", "load"),
    (
        "summary_v2",
        "v2.summary",
        "SummaryWriter create_file_writer create_noop_writer record_if should_record_summaries "
        "flush write scalar=write histogram=write image=write text=write trace_on=ignore "
        "trace_off=ignore trace_export=ignore",
    ),
    ("summary_v2", "v2.summary.experimental", "set_step get_step"),
    ("summary_v2", "v2.profiler.experimental", "start=ignore stop=ignore"),
    (
        "distribute",
        "tf.distribute",
        "Strategy OneDeviceStrategy MirroredStrategy ReduceOp InputContext get_strategy "
        "has_strategy in_cross_replica_context get_replica_context",
    ),
    ("distribute", "tf", "VariableAggregation VariableSynchronization"),
    ("distribute", "tf.nn", "compute_average_loss scale_regularization_loss"),
    ("data.datasets", "tf.data", "DatasetSpec"),
    ("data.datasets", "tf.data.experimental", "INFINITE_CARDINALITY UNKNOWN_CARDINALITY"),
    ("data.iterators", "v2.data", "Iterator=OwnedIterator IteratorSpec"),
    ("data.sources", "tf.data", "TextLineDataset FixedLengthRecordDataset"),
    ("data.sources", "tf.data.experimental", "CsvDataset make_csv_dataset Counter=counter"),
    ("data.steps", "tf.data", "Options"),
    ("data.steps", "tf.data.experimental", "AutoShardPolicy"),
    ("parsing", "tf.io v1", "decode_csv decode_raw read_file write_file"),
    ("gfile", "tf.io.gfile", "copy rename join glob mkdir=makedirs"),
    ("gfile", "v1.gfile", "Copy=copy Rename=rename Glob=glob"),
    (
        "text_ops",
        "tf.strings",
        "lower upper strip to_number to_hash_bucket to_hash_bucket_fast regex_full_match "
        "regex_replace bytes_split unicode_split unicode_decode unicode_encode "
        "unicode_split_with_offsets unicode_decode_with_offsets unsorted_segment_join ngrams "
        "reduce_join",
    ),
    ("text_ops", "v2.strings", "length split substr"),
    (
        "text_ops",
        "v1",
        "regex_replace string_strip=strip string_to_hash_bucket_fast=to_hash_bucket_fast",
    ),
    (
        "lookup",
        "tf.lookup",
        "KeyValueTensorInitializer TextFileIndex TextFileInitializer StaticHashTable "
        "StaticVocabularyTable",
    ),
    ("lookup", "tf.lookup.experimental", "MutableHashTable"),
    ("ragged.tensors", "tf", "RaggedTensor RaggedTensorSpec"),
    ("ragged.partitions", "tf.ragged", "row_splits_to_segment_ids segment_ids_to_row_splits"),
    ("ragged.conversion", "tf.ragged", "constant range=range_ stack_dynamic_partitions"),
    ("ragged.shaping", "tf.ragged", "stack boolean_mask"),
    ("ragged.operations", "tf.ragged", "map_flat_values"),
    ("sparse", "tf tf.sparse", "SparseTensor"),
    ("sparse", "tf", "SparseTensorSpec"),
    ("sparse", "v1", "sparse_placeholder=placeholder"),
    ("sparse", "v1.sparse", "placeholder"),
    ("compound_feeds", "v1", "SparseTensorValue"),
    ("random_generators", "tf.random", "Generator get_global_generator set_global_generator"),
    (
        "sparse_ops",
        "tf.sparse",
        "from_dense to_dense reorder map_values transpose expand_dims reshape retain "
        "slice=take_slice maximum minimum softmax sparse_dense_matmul eye",
    ),
    ("sparse_ops", "v2.sparse", "split concat add reduce_sum reduce_max"),
    (
        "sparse_ops",
        "v1",
        "sparse_tensor_to_dense=to_dense sparse_tensor_dense_matmul=sparse_dense_matmul "
        "sparse_reorder=reorder",
    ),
    ("sparse_ops", "v2.nn", "embedding_lookup_sparse"),
    ("complex_tensors", "tf tf.dtypes", "complex64 complex128 complex=from_parts"),
    ("complex_tensors", "v1 tf.math", "real imag conj angle"),
    ("complex_tensors", "tf.signal", "fft ifft rfft"),
    (
        "image_colours",
        "tf.image",
        "adjust_brightness adjust_gamma adjust_contrast adjust_hue adjust_saturation rgb_to_hsv "
        "hsv_to_rgb grayscale_to_rgb rgb_to_yiq rgb_to_yuv random_brightness random_hue "
        "random_contrast random_saturation stateless_random_brightness stateless_random_hue "
        "stateless_random_contrast stateless_random_saturation",
    ),
    (
        "image_geometry",
        "tf.image",
        "crop_to_bounding_box pad_to_bounding_box resize_with_crop_or_pad central_crop transpose "
        "rot90 image_gradients sobel_edges total_variation psnr stateless_random_crop "
        "stateless_random_flip_left_right stateless_random_flip_up_down",
    ),
    ("image_geometry", "v1.image", "resize_image_with_crop_or_pad=resize_with_crop_or_pad"),
    (
        "derived_ops",
        "tf",
        "histogram_fixed_width histogram_fixed_width_bins searchsorted broadcast_static_shape "
        "bitcast edit_distance saturate_cast",
    ),
    ("derived_ops", "v1 tf.math", "bincount is_non_decreasing is_strictly_increasing"),
    ("derived_ops", "tf.linalg", "eigvalsh slogdet logdet cross set_diag"),
    ("derived_ops", "tf.signal", "frame"),
    ("bitwise", "tf.bitwise", "bitwise_and bitwise_or bitwise_xor left_shift right_shift invert"),
    ("checks", "tf.debugging", "assert_type"),
    ("checks", "v2.debugging", "assert_rank assert_shapes assert_near"),
    ("devices", "tf.config", "get_visible_devices=list_physical_devices"),
    (
        "devices",
        "tf.test",
        "is_built_with_gpu_support=is_built_with_cuda is_built_with_rocm=is_built_with_cuda",
    ),
    ("testing", "tf.test", "TestCase"),
]
