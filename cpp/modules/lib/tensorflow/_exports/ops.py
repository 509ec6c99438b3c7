"""Public names of the ops."""

from __future__ import annotations

ROWS: list[tuple[str, str, str]] = [
    (
        "elementwise",
        "tf tf.math",
        "abs=absolute add atan2 cos divide equal exp floor less less_equal logical_and logical_not "
        "logical_or maximum minimum multiply negative not_equal pow=power round=round_half_even "
        "scalar_mul sigmoid sign sqrt square subtract tanh truediv",
    ),
    (
        "elementwise",
        "v1 tf.math",
        "ceil erfc floordiv is_finite log log1p log_sigmoid logical_xor rsqrt squared_difference",
    ),
    ("elementwise", "tf tf.dtypes", "cast"),
    (
        "elementwise",
        "tf.math",
        "divide_no_nan multiply_no_nan reciprocal_no_nan xdivy xlog1py polyval",
    ),
    ("raw_ops", "v1", "inv=Reciprocal"),
    ("elementwise", "tf.nn", "sigmoid tanh"),
    (
        "elementwise",
        "v1",
        "div div_no_nan=divide_no_nan to_float to_double to_int32 to_int64 "
        "mul=multiply sub=subtract neg=negative",
    ),
    (
        "reductions",
        "tf tf.math",
        "reduce_sum reduce_mean reduce_prod reduce_max reduce_min reduce_all reduce_any "
        "reduce_logsumexp add_n cumsum",
    ),
    ("reductions", "v1 v1.math", "count_nonzero=count_nonzero_v1"),
    ("reductions", "v1 tf.math", "cumprod count_nonzero"),
    (
        "segments",
        "v1 tf.math",
        "segment_sum segment_mean segment_max segment_min segment_prod unsorted_segment_sum "
        "unsorted_segment_mean unsorted_segment_max unsorted_segment_min unsorted_segment_prod "
        "unsorted_segment_sqrt_n",
    ),
    ("segments", "tf", "dynamic_partition"),
    ("reductions", "tf.math", "reduce_std reduce_variance"),
    ("reductions", "v1 v1.math", "argmax=argmax_v1 argmin=argmin_v1 accumulate_n=accumulate_n_v1"),
    ("reductions", "v1", "arg_max arg_min"),
    ("reductions", "v2 v2.math", "argmax argmin"),
    ("reductions", "v2.math", "accumulate_n"),
    ("fills", "tf", "zeros ones fill range=arange linspace meshgrid one_hot sequence_mask"),
    ("fills", "v1", "zeros_like=zeros_like_v1 ones_like=ones_like_v1 lin_space=linspace"),
    ("fills", "v2", "zeros_like ones_like"),
    (
        "array_ops",
        "tf",
        "identity identity_n stop_gradient ensure_shape rank reshape expand_dims squeeze repeat "
        "broadcast_to tile reverse concat stack unstack split slice=take_slice roll "
        "reverse_sequence shape_n broadcast_dynamic_shape",
    ),
    (
        "array_ops",
        "v1",
        "placeholder placeholder_with_default shape=shape_v1 size=size_v1 transpose pad "
        "where=where_v1 where_v2=where reverse_v2=reverse pack=stack unpack=unstack "
        "select=where_v1",
    ),
    ("array_ops", "v2", "shape size transpose=transpose_v2 pad=pad_v2 where"),
    ("array_ops", "v1 tf.debugging", "check_numerics"),
    (
        "indexing",
        "tf",
        "scatter_nd tensor_scatter_nd_update tensor_scatter_nd_add tensor_scatter_nd_sub "
        "tensor_scatter_nd_max tensor_scatter_nd_min dynamic_stitch unique unique_with_counts",
    ),
    (
        "indexing",
        "v1",
        "gather=gather_v1 gather_nd boolean_mask tensor_scatter_update=tensor_scatter_nd_update "
        "tensor_scatter_add=tensor_scatter_nd_add tensor_scatter_sub=tensor_scatter_nd_sub",
    ),
    ("indexing", "v2", "gather gather_nd=gather_nd_v2 boolean_mask=boolean_mask_v2"),
    ("indexing", "v1 tf.math", "invert_permutation"),
    ("slicing", "tf", "strided_slice"),
    ("sorting", "tf", "sort argsort"),
    ("sorting", "tf.math tf.nn", "top_k"),
    ("linalg", "tf tf.linalg", "matmul eye norm"),
    (
        "linalg",
        "tf.linalg",
        "matvec matrix_transpose diag=matrix_diag diag_part=matrix_diag_part tensor_diag=diag "
        "tensor_diag_part=diag_part band_part trace inv=inverse det=determinant solve cholesky "
        "triangular_solve cholesky_solve normalize",
    ),
    (
        "linalg",
        "v1",
        "matrix_transpose matrix_diag matrix_diag_part diag diag_part trace cholesky "
        "matrix_band_part=band_part matrix_inverse=inverse matrix_determinant=determinant "
        "matrix_solve=solve batch_matmul=matmul matrix_triangular_solve=triangular_solve "
        "cholesky_solve",
    ),
    ("contractions", "tf tf.linalg", "tensordot einsum"),
    ("clip_ops", "tf", "clip_by_value clip_by_norm clip_by_global_norm"),
    ("clip_ops", "v1 tf.linalg", "global_norm"),
    ("random_ops", "tf.random", "normal truncated_normal uniform shuffle categorical"),
    ("random_ops", "v2.random", "set_seed"),
    (
        "stateless_random",
        "tf.random",
        "stateless_normal=normal stateless_truncated_normal=truncated_normal "
        "stateless_uniform=uniform stateless_categorical=categorical split fold_in",
    ),
    (
        "stateless_random",
        "tf.random.experimental",
        "stateless_split=split stateless_fold_in=fold_in",
    ),
    ("stateless_random", "tf.nn.experimental", "stateless_dropout=dropout"),
    ("random_ops", "v1 v1.random", "set_random_seed=set_seed get_seed multinomial"),
    (
        "random_ops",
        "v1",
        "random_normal=normal truncated_normal random_uniform=uniform random_shuffle=shuffle",
    ),
    (
        "nn_ops",
        "tf.nn",
        "elu relu relu6 selu softplus softsign leaky_relu gelu silu swish=silu softmax "
        "log_softmax bias_add l2_loss l2_normalize batch_normalization",
    ),
    ("nn_ops", "tf.math", "softplus softsign softmax log_softmax l2_normalize"),
    ("nn_ops", "v1.nn", "crelu=crelu_v1 relu_layer"),
    ("nn_ops", "v2.nn", "crelu"),
    ("nn_ops", "v1.math", "in_top_k=in_top_k_v1"),
    ("nn_ops", "tf.linalg", "l2_normalize"),
    ("nn_ops", "v2.nn", "moments dropout embedding_lookup"),
    ("nn_ops", "v2.nn v2.math", "in_top_k"),
    (
        "nn_ops",
        "v1.nn",
        "moments=moments_v1 dropout=dropout_v1 embedding_lookup=embedding_lookup_v1 "
        "in_top_k=in_top_k_v1 xw_plus_b",
    ),
    (
        "cross_entropy",
        "tf.nn",
        "sparse_softmax_cross_entropy_with_logits=sparse_softmax_cross_entropy "
        "sigmoid_cross_entropy_with_logits=sigmoid_cross_entropy "
        "weighted_cross_entropy_with_logits=weighted_cross_entropy",
    ),
    (
        "cross_entropy",
        "v1.nn",
        "softmax_cross_entropy_with_logits=softmax_cross_entropy_v1 "
        "softmax_cross_entropy_with_logits_v2=softmax_cross_entropy",
    ),
    ("cross_entropy", "v2.nn", "softmax_cross_entropy_with_logits=softmax_cross_entropy"),
    ("windows", "tf.nn", "conv2d_transpose max_pool2d"),
    ("windows", "v1.nn", "conv1d=conv1d_v1 conv2d=conv2d_v1 max_pool avg_pool avg_pool2d=avg_pool"),
    ("windows", "v2.nn", "conv1d conv2d max_pool=max_pool2d avg_pool avg_pool2d"),
    (
        "windows",
        "tf.nn",
        "depthwise_conv2d local_response_normalization lrn=local_response_normalization",
    ),
    ("rnn", "v1.nn", "static_rnn dynamic_rnn static_bidirectional_rnn bidirectional_dynamic_rnn"),
    ("rnn", "v1.contrib.rnn", "static_rnn static_bidirectional_rnn"),
    (
        "rnn_cells",
        "v1.nn.rnn_cell v1.contrib.rnn",
        "RNNCell BasicRNNCell BasicLSTMCell LSTMCell GRUCell MultiRNNCell DropoutWrapper "
        "LSTMStateTuple",
    ),
    (
        "image",
        "tf.image",
        "convert_image_dtype flip_left_right flip_up_down per_image_standardization "
        "rgb_to_grayscale",
    ),
    ("image", "v2.image", "resize ResizeMethod"),
    (
        "image",
        "v1.image",
        "resize=resize_v1 resize_images=resize_v1 resize_bilinear resize_nearest_neighbor "
        "ResizeMethod=ResizeMethodV1",
    ),
    (
        "layers",
        "v1.layers",
        "dense conv1d conv2d conv2d_transpose max_pooling2d average_pooling2d flatten dropout "
        "batch_normalization separable_conv2d max_pooling1d average_pooling1d Layer Dense Conv1D "
        "Conv2D Conv2DTranspose SeparableConv2D MaxPooling1D MaxPooling2D AveragePooling1D "
        "AveragePooling2D Flatten Dropout BatchNormalization",
    ),
    (
        "contrib_layers",
        "v1.contrib.layers v1.contrib.slim",
        "fully_connected conv2d convolution2d=conv2d max_pool2d avg_pool2d flatten dropout",
    ),
    ("regularizers", "v1.contrib.layers v1.contrib.slim", "l1_regularizer l2_regularizer"),
    (
        "losses",
        "v1.losses",
        "Reduction compute_weighted_loss mean_squared_error absolute_difference huber_loss "
        "cosine_distance log_loss hinge_loss softmax_cross_entropy sigmoid_cross_entropy "
        "sparse_softmax_cross_entropy add_loss get_losses get_regularization_losses "
        "get_regularization_loss get_total_loss",
    ),
    ("augmentation", "tf.image", "random_crop random_flip_left_right random_flip_up_down"),
    ("augmentation", "v1", "random_crop"),
    ("statistics", "v1 v1.math", "confusion_matrix=confusion_matrix_v1"),
    ("statistics", "v2.math", "confusion_matrix"),
    ("statistics", "tf.math tf.nn", "zero_fraction"),
    ("metrics", "v1.metrics", "mean accuracy mean_absolute_error mean_squared_error"),
    (
        "checks",
        "v1 v1.debugging",
        "assert_equal=assert_equal_v1 assert_less=assert_less_v1 assert_greater=assert_greater_v1 "
        "assert_less_equal=assert_less_equal_v1 assert_greater_equal=assert_greater_equal_v1 "
        "assert_none_equal=assert_none_equal_v1 assert_positive=assert_positive_v1 "
        "assert_negative=assert_negative_v1 assert_non_negative=assert_non_negative_v1 "
        "assert_non_positive=assert_non_positive_v1",
    ),
    ("checks", "v2 v2.debugging", "assert_equal assert_less assert_greater"),
    (
        "checks",
        "v2.debugging",
        "assert_less_equal assert_greater_equal assert_none_equal assert_positive assert_negative "
        "assert_non_negative assert_non_positive assert_all_finite",
    ),
    ("checks", "v1", "verify_tensor_all_finite"),
    ("strings", "tf tf.strings", "as_string"),
    ("strings", "tf.strings", "join"),
    ("strings", "v1", "string_join=join"),
]
