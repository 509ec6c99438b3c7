"""Public names of Keras. A module that starts with `keras.` is in `keras._src`."""

from __future__ import annotations

_LAYERS = "tf.keras.layers"
_LOSSES = "tf.keras.losses v2.losses"
_METRICS = "tf.keras.metrics v2.metrics"
_OPTIMIZERS = "tf.keras.optimizers v2.optimizers"
_SCHEDULES = "tf.keras.optimizers.schedules v2.optimizers.schedules"
_INITIALIZERS = "tf.keras.initializers v2.initializers"
_SAVING = "tf.keras.saving tf.keras.utils"
_OPS = "tf.keras.ops"
_BACKEND = "tf.keras.backend"

# Where Keras 2 and older releases kept things, and the namespace that has them here.
OLD_PLACES = {
    "layers": "core convolutional pooling normalization recurrent embeddings wrappers merge noise "
    "advanced_activations experimental preprocessing",
    "utils": "np_utils vis_utils generic_utils data_utils",
    "backend": "tensorflow_backend",
    "ops": "numpy nn",
    "optimizers": "experimental",
}

ROWS: list[tuple[str, str, str]] = [
    ("keras.state", "tf.keras", "__version__=version"),
    ("keras.models", "tf.keras tf.keras.models", "Model Sequential Input"),
    ("keras.models", "tf.keras.models", "Functional"),
    ("keras.models", _LAYERS, "Input InputLayer"),
    ("keras.layer", f"tf.keras {_LAYERS} tf.keras.engine tf.keras.engine.topology", "Layer"),
    ("keras.input_spec", f"tf.keras {_LAYERS} tf.keras.engine", "InputSpec"),
    ("keras.symbolic", "tf.keras", "KerasTensor"),
    ("keras.variables", "tf.keras", "Variable"),
    ("nest", "tf.keras.tree", "flatten is_nested map_structure pack_sequence_as"),
    ("graphs", "tf.keras " + _BACKEND, "name_scope"),
    (
        "keras.layers.core",
        _LAYERS,
        "Dense EinsumDense Embedding Identity Activation ActivityRegularization Masking Lambda",
    ),
    ("keras.layers.activation", _LAYERS, "ReLU LeakyReLU ELU PReLU Softmax"),
    (
        "keras.layers.convolution",
        _LAYERS,
        "Conv1D Conv2D Convolution1D=Conv1D Convolution2D=Conv2D Conv1DTranspose Conv2DTranspose "
        "Convolution2DTranspose=Conv2DTranspose DepthwiseConv1D DepthwiseConv2D SeparableConv1D "
        "SeparableConv2D MaxPooling1D MaxPooling2D MaxPool1D=MaxPooling1D MaxPool2D=MaxPooling2D "
        "AveragePooling1D AveragePooling2D AvgPool1D=AveragePooling1D AvgPool2D=AveragePooling2D "
        "GlobalMaxPooling1D GlobalMaxPooling2D GlobalMaxPool1D=GlobalMaxPooling1D "
        "GlobalMaxPool2D=GlobalMaxPooling2D GlobalAveragePooling1D GlobalAveragePooling2D "
        "GlobalAvgPool1D=GlobalAveragePooling1D GlobalAvgPool2D=GlobalAveragePooling2D",
    ),
    (
        "keras.layers.normalization",
        _LAYERS,
        "BatchNormalization LayerNormalization GroupNormalization UnitNormalization",
    ),
    (
        "keras.layers.regularization",
        _LAYERS,
        "Dropout SpatialDropout1D SpatialDropout2D GaussianNoise GaussianDropout AlphaDropout",
    ),
    (
        "keras.layers.merging",
        _LAYERS,
        "Add Subtract Multiply Average Maximum Minimum Concatenate Dot add subtract multiply "
        "average maximum minimum concatenate dot",
    ),
    (
        "keras.layers.reshaping",
        _LAYERS,
        "Flatten Reshape Permute RepeatVector UpSampling1D UpSampling2D ZeroPadding1D "
        "ZeroPadding2D Cropping1D Cropping2D",
    ),
    ("keras.layers.cells", _LAYERS, "SimpleRNNCell LSTMCell GRUCell StackedRNNCells"),
    (
        "keras.layers.recurrent",
        _LAYERS,
        "RNN SimpleRNN LSTM GRU Bidirectional TimeDistributed Wrapper",
    ),
    ("keras.layers.attention", _LAYERS, "Attention AdditiveAttention MultiHeadAttention"),
    ("keras.layers.preprocessing", _LAYERS, "Rescaling Resizing Normalization CategoryEncoding"),
    (
        "keras.initializers",
        _INITIALIZERS,
        "get Initializer Zeros Ones Constant Identity RandomNormal RandomUniform TruncatedNormal "
        "VarianceScaling GlorotUniform GlorotNormal HeUniform HeNormal LecunUniform LecunNormal "
        "Orthogonal zeros=Zeros ones=Ones zero=Zeros one=Ones constant=Constant identity=Identity "
        "random_normal=RandomNormal normal=RandomNormal random_uniform=RandomUniform "
        "uniform=RandomUniform truncated_normal=TruncatedNormal variance_scaling=VarianceScaling "
        "glorot_uniform=GlorotUniform glorot_normal=GlorotNormal he_uniform=HeUniform "
        "he_normal=HeNormal lecun_uniform=LecunUniform lecun_normal=LecunNormal "
        "orthogonal=Orthogonal",
    ),
    (
        "keras.regularizers",
        "tf.keras.regularizers",
        "get Regularizer L1 L2 L1L2 OrthogonalRegularizer l1=L1 l2=L2 l1_l2=L1L2",
    ),
    (
        "keras.constraints",
        "tf.keras.constraints",
        "get Constraint MaxNorm MinMaxNorm NonNeg UnitNorm max_norm=MaxNorm maxnorm=MaxNorm "
        "min_max_norm=MinMaxNorm non_neg=NonNeg unit_norm=UnitNorm",
    ),
    ("keras.activations", "tf.keras.activations", "get linear exponential mish"),
    (
        "keras.activations",
        "tf.keras.activations " + _OPS,
        "leaky_relu celu gelu log_softmax log_sigmoid hard_silu hard_swish=hard_silu hard_tanh glu "
        "selu silu swish=silu relu6",
    ),
    (
        "keras.activations",
        f"tf.keras.activations {_OPS} {_BACKEND}",
        "relu elu softmax sigmoid hard_sigmoid tanh softplus softsign",
    ),
    (
        "keras.losses",
        _LOSSES,
        "get Loss Reduction MeanSquaredError MeanAbsoluteError MeanAbsolutePercentageError "
        "MeanSquaredLogarithmicError CosineSimilarity Huber LogCosh Hinge SquaredHinge "
        "CategoricalHinge KLDivergence Poisson Dice BinaryCrossentropy BinaryFocalCrossentropy "
        "CategoricalCrossentropy CategoricalFocalCrossentropy SparseCategoricalCrossentropy "
        "cosine_similarity dice",
    ),
    (
        "keras.losses",
        f"{_LOSSES} {_METRICS}",
        "mean_squared_error mse=mean_squared_error MSE=mean_squared_error mean_absolute_error "
        "mae=mean_absolute_error MAE=mean_absolute_error mean_absolute_percentage_error "
        "mape=mean_absolute_percentage_error MAPE=mean_absolute_percentage_error "
        "mean_squared_logarithmic_error msle=mean_squared_logarithmic_error "
        "MSLE=mean_squared_logarithmic_error huber log_cosh logcosh=log_cosh hinge squared_hinge "
        "categorical_hinge kl_divergence kld=kl_divergence KLD=kl_divergence "
        "kullback_leibler_divergence=kl_divergence poisson binary_crossentropy "
        "bce=binary_crossentropy binary_focal_crossentropy categorical_crossentropy "
        "categorical_focal_crossentropy sparse_categorical_crossentropy",
    ),
    ("keras.losses", "tf.keras", "Loss"),
    ("keras.metrics", "tf.keras", "Metric"),
    (
        "keras.metrics",
        _METRICS,
        "get Metric Sum Mean MeanMetricWrapper Accuracy BinaryAccuracy CategoricalAccuracy "
        "SparseCategoricalAccuracy TopKCategoricalAccuracy SparseTopKCategoricalAccuracy "
        "CosineSimilarity LogCoshError KLDivergence MeanSquaredError MeanAbsoluteError "
        "MeanAbsolutePercentageError MeanSquaredLogarithmicError RootMeanSquaredError Hinge "
        "SquaredHinge CategoricalHinge Poisson BinaryCrossentropy CategoricalCrossentropy "
        "SparseCategoricalCrossentropy binary_accuracy categorical_accuracy "
        "sparse_categorical_accuracy top_k_categorical_accuracy sparse_top_k_categorical_accuracy "
        "root_mean_squared_error=RootMeanSquaredError cosine_similarity",
    ),
    (
        "keras.confusion",
        _METRICS,
        "TruePositives TrueNegatives FalsePositives FalseNegatives Precision Recall AUC "
        "precision=Precision recall=Recall auc=AUC PrecisionAtRecall RecallAtPrecision "
        "SensitivityAtSpecificity SpecificityAtSensitivity IoU MeanIoU FBetaScore F1Score R2Score",
    ),
    ("keras.optimizer", _OPTIMIZERS, "Optimizer get"),
    ("keras.optimizers", _OPTIMIZERS, "SGD Adam AdamW Adamax Nadam RMSprop Adagrad Adadelta Lion"),
    (
        "keras.optimizers",
        "tf.keras.optimizers.legacy v2.optimizers.legacy",
        "SGD=LegacySGD Adam=LegacyAdam Adamax=LegacyAdamax Nadam=LegacyNadam RMSprop=LegacyRMSprop "
        "Adagrad=LegacyAdagrad Adadelta=LegacyAdadelta",
    ),
    (
        "schedules",
        _SCHEDULES,
        "LearningRateSchedule ExponentialDecay InverseTimeDecay PolynomialDecay CosineDecay "
        "PiecewiseConstantDecay",
    ),
    (
        "keras.callbacks",
        "tf.keras.callbacks",
        "Callback CallbackList History ProgbarLogger LambdaCallback EarlyStopping ModelCheckpoint "
        "LearningRateScheduler ReduceLROnPlateau TerminateOnNaN CSVLogger TensorBoard",
    ),
    ("keras.callbacks", "tf.keras.utils", "Progbar"),
    ("keras.saving", "tf.keras.models tf.keras.saving", "save_model load_model"),
    ("keras.saving", "tf.keras.saving", "save_weights load_weights"),
    ("keras.saving", "tf.keras.models", "clone_model model_from_json model_from_config"),
    (
        "keras.configs",
        _SAVING,
        "register_keras_serializable get_custom_objects custom_object_scope get_registered_name "
        "CustomObjectScope=custom_object_scope serialize_keras_object=serialize "
        "deserialize_keras_object=deserialize",
    ),
    (
        "keras.configs",
        f"{_LAYERS} {_INITIALIZERS} {_OPTIMIZERS} {_LOSSES} {_METRICS} tf.keras.activations "
        "tf.keras.regularizers tf.keras.constraints",
        "serialize deserialize",
    ),
    (
        "keras.feeds",
        "tf.keras.utils",
        "PyDataset Sequence=PyDataset pack_x_y_sample_weight unpack_x_y_sample_weight",
    ),
    ("keras.utils", "tf.keras.utils", "to_categorical normalize pad_sequences plot_model get_file"),
    ("keras.utils", "tf.keras.preprocessing.sequence", "pad_sequences"),
    ("keras.utils", "tf.keras.preprocessing.text", "Tokenizer text_to_word_sequence"),
    ("keras.random", "tf.keras.utils", "set_random_seed"),
    (
        "keras.random",
        "tf.keras.random",
        "SeedGenerator normal truncated_normal uniform randint categorical shuffle dropout",
    ),
    ("keras.state", "tf.keras.utils " + _BACKEND, "clear_session"),
    ("keras.state", _BACKEND, "learning_phase get_uid"),
    ("keras.symbolic", "tf.keras.utils " + _BACKEND, "is_keras_tensor"),
    ("keras.symbolic", _OPS, "is_tensor"),
    (
        "keras.variables",
        _BACKEND,
        "get_session set_session get_value set_value batch_get_value batch_set_value",
    ),
    (
        "keras.backend",
        "tf.keras.config " + _BACKEND,
        "backend floatx set_floatx epsilon set_epsilon image_data_format set_image_data_format",
    ),
    (
        "keras.backend",
        _BACKEND,
        "set_learning_phase reset_uids cast_to_floatx int_shape count_params eval variable "
        "constant zeros placeholder gradients function update update_add update_sub in_train_phase "
        "switch random_normal random_uniform dropout shape sqrt pow=pow_ clip gather argmax argmin "
        "expand_dims concatenate reshape permute_dimensions batch_flatten repeat repeat_elements "
        "reverse cumsum bias_add l2_normalize identity stop_gradient",
    ),
    ("keras.layers.merging", _BACKEND, "batch_dot"),
    ("keras.ops.arrays", _BACKEND, "flatten=ravel"),
    (
        "keras.ops.arithmetic",
        f"{_OPS} {_BACKEND}",
        "abs=abs_ sign square exp log sqrt sin cos maximum minimum equal not_equal less less_equal "
        "greater greater_equal sum=sum_ prod max=max_ min=min_ mean std var all=all_ any=any_ "
        "round=round_ logsumexp dot",
    ),
    (
        "keras.ops.arithmetic",
        _OPS,
        "absolute negative logical_not isnan isinf isfinite expm1 log1p log2 log10 rsqrt tan sinh "
        "cosh arcsin arccos arctan arcsinh arccosh arctanh floor ceil erf reciprocal add subtract "
        "multiply power mod floor_divide divide true_divide divide_no_nan arctan2 logical_and "
        "logical_or logical_xor amax amin argmax argmin cumsum cumprod clip where count_nonzero "
        "norm matmul tensordot outer einsum",
    ),
    (
        "keras.ops.arrays",
        f"{_OPS} {_BACKEND}",
        "ndim dtype ones eye arange cast zeros_like ones_like transpose squeeze stack tile",
    ),
    (
        "keras.ops.arrays",
        _OPS,
        "shape convert_to_numpy convert_to_tensor array=convert_to_tensor zeros full linspace size "
        "copy stop_gradient reshape ravel broadcast_to unstack repeat sort argsort get_item tril "
        "triu concatenate expand_dims swapaxes moveaxis flip roll split pad take take_along_axis "
        "diag cond while_loop fori_loop vectorized_map",
    ),
    (
        "keras.ops.nn",
        _OPS,
        "conv depthwise_conv separable_conv conv_transpose max_pool average_pool moments normalize "
        "top_k in_top_k",
    ),
    (
        "keras.ops.nn",
        f"{_OPS} {_BACKEND}",
        "one_hot binary_crossentropy categorical_crossentropy sparse_categorical_crossentropy",
    ),
    ("keras.datasets", "tf.keras.datasets.mnist", "load_data=mnist"),
    ("keras.datasets", "tf.keras.datasets.fashion_mnist", "load_data=fashion_mnist"),
    ("keras.datasets", "tf.keras.datasets.cifar10", "load_data=cifar10"),
    ("keras.datasets", "tf.keras.datasets.cifar100", "load_data=cifar100"),
    ("keras.datasets", "tf.keras.datasets.boston_housing", "load_data=boston_housing"),
    ("keras.datasets", "tf.keras.datasets.imdb", "load_data=imdb get_word_index"),
    ("keras.datasets", "tf.keras.datasets.reuters", "load_data=reuters get_word_index"),
    (
        "keras.datasets",
        "v1.examples.tutorials.mnist.input_data v1.contrib.learn.python.learn.datasets.mnist",
        "read_data_sets",
    ),
]
