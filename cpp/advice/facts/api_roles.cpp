// The roles of libraries' symbols. A name that starts with a dot is a method or an attribute of
// one of their objects, and one that ends in `*` stands for all that start so. A symbol has the
// roles of every row that names it.
#include "advice/facts/api.h"

namespace graphloop::advice {
namespace {

struct RoleRow {
  Roles roles;
  std::string_view prefix;
  std::string_view names;
};

constexpr Roles kTensorMethod = kTensorFlow | kPure;

/// Before the name of a method that has these roles only on an object of TensorFlow's.
constexpr std::string_view kOwnMethod = "(tf).";

constexpr RoleRow kRoleRows[] = {
    // Python.
    {kPure, "",
     "abs divmod pow round sum zip enumerate map type object super slice isinstance getattr "
     "complex bytes operator.* itertools.* functools.* collections.* copy.* string.* re.* "
     "typing.* dataclasses.* enum.* abc.* contextlib.* statistics.* json.dumps Exception "
     "ValueError TypeError RuntimeError KeyError NotImplementedError argparse.*"},
    {kPure | kHolds, "",
     "list tuple set frozenset dict sorted reversed filter iter copy.* collections.deque "
     "collections.OrderedDict collections.defaultdict itertools.chain itertools.cycle "
     "itertools.islice .copy .values .items .keys"},
    {kHolds, "", "tqdm.tqdm tqdm.auto.tqdm"},
    {kPure | kPicks, "", "min max .get"},
    {kMutates | kPicks, "", "next .pop .popleft .setdefault"},
    {kMutates, "",
     ".append .appendleft .extend .insert .remove .clear .sort .reverse .update .add .discard "
     ".popitem .fill .resize .put .itemset .shuffle .send .next .__next__ .rotate "
     "random.shuffle np.random.shuffle np.copyto np.put* np.place np.fill_diagonal np.add.at"},
    {kReflects, "", "exec eval globals locals vars setattr delattr .__dict__ .__setattr__"},
    {kPure | kWraps, "",
     "staticmethod classmethod property functools.lru_cache functools.cache abc.abstractmethod"},
    {kActs, "",
     "print input open exit random.* time.* timeit.* datetime.* logging.* warnings.* sys.* os.* "
     "tqdm.* matplotlib.* np.random.* np.save* np.set_printoptions"},
    {kActs | kLoads, "",
     "np.load* np.genfromtxt np.fromfile json.load* pickle.load* ast.literal_eval"},
    {kPure | kGivesInt, "",
     "int len ord hash math.ceil math.floor math.factorial math.gcd math.comb math.isqrt "
     "math.trunc .index .count .find .ndim .ndims .rank .size .num_elements"},
    {kGivesInt, "", "random.randint random.randrange"},
    {kPure | kGivesFloat, "", "float math.*"},
    {kGivesFloat, "", "time.time time.perf_counter random.random random.uniform random.gauss"},
    {kPure | kGivesBool, "",
     "bool isinstance hasattr callable any all math.isnan math.isinf math.isfinite math.isclose "
     ".startswith .endswith"},
    {kPure | kGivesText, "",
     "str repr format chr os.path.join os.path.basename .format .join .strip .lower .upper "
     ".replace .decode .name sys.argv os.environ"},
    {kPure | kGivesSizes, "", "range xrange np.shape .shape .get_shape .as_list"},
    {kGivesSizes, "", "tqdm.trange"},

    // NumPy.
    {kNumPy | kGivesArray, "np.", "*"},
    {kPure, ".",
     "astype flatten tolist item dot sum mean std var min max argmax argmin argsort cumsum prod "
     "clip round repeat nonzero any all split dtype base_dtype"},
    {kPure | kViews, "",
     ".reshape .ravel .T .transpose .squeeze .swapaxes .view np.asarray np.reshape np.ravel "
     "np.transpose np.squeeze np.expand_dims np.*split .diagonal"},
    {kPure | kViews, "np.",
     "flip* rot90 atleast_* moveaxis rollaxis swapaxes broadcast_* diag diagonal as*array asmatrix "
     "real "
     "imag lib.* nditer require einsum trim_zeros frombuffer matrix_transpose permute_dims "
     "unstack"},
    {kElementwise, "np.", "sin cos tan tanh exp log sqrt abs square minimum maximum power clip"},

    // TensorFlow.
    {kTensorFlow, "tf.", "*"},
    {kElementwise, "tf.",
     "add subtract multiply mul sub pow maximum minimum squared_difference mod floormod floordiv "
     "abs negative square sign identity stop_gradient clip_by_value zeros_like ones_like nn.relu "
     "nn.relu6"},
    {kElementwise | kReal, "tf.",
     "sin cos tan tanh sinh cosh atan atan2 exp expm1 log log1p sqrt rsqrt sigmoid erf floor ceil "
     "softplus divide_no_nan nn.tanh nn.sigmoid nn.softplus nn.elu nn.selu nn.leaky_relu nn.gelu "
     "nn.silu"},
    {kOneDType, "tf.",
     "matmul matvec tensordot concat stack pack add_n accumulate_n nn.bias_add nn.conv2d einsum"},
    {kKeepsDType, "tf.",
     "reshape transpose squeeze expand_dims tile slice reverse roll pad cumsum unstack split "
     "clip_by_norm"},
    {kKeepsDType | kReal, "tf.",
     "nn.softmax nn.log_softmax nn.l2_normalize l2_normalize nn.dropout nn.avg_pool nn.max_pool"},
    {kKeepsDType | kReduces, "tf.",
     "reduce_sum reduce_mean reduce_max reduce_min reduce_prod reduce_logsumexp norm"},
    {kKeepsDType | kGathers, "tf.", "gather gather_nd nn.embedding_lookup"},
    {kConverts, "tf.", "constant convert_to_tensor"},
    {kCasts, "tf.", "cast to_float to_double to_int32 to_int64"},
    {kReadsShape, "", ".shape .get_shape .ndim len np.shape tf.get_static_value"},
    {kMakesVariable | kCollects, "tf.", "Variable"},
    {kSharesVariable | kCollects, "tf.",
     "get_variable make_template layers.* contrib.layers.* nn.rnn_cell.* contrib.rnn.* "
     "keras.layers.* nn.dynamic_rnn nn.static_rnn train.get_or_create_global_step"},
    {kMakesVariable | kCollects | kKeepsMetric | kHasEffect, "tf.", "metrics.*"},
    {kMakesPlaceholder, "tf.", "placeholder* sparse_placeholder"},
    {kDraws, "tf.",
     "random.* random_* truncated_normal* multinomial nn.dropout layers.dropout image.random_* "
     "glorot_* initializers.*"},
    {kDraws, ".", "shuffle"},
    {kSeeds, "tf.",
     "set_random_seed random.set_seed random.set_random_seed keras.utils.set_random_seed"},
    {kUpdates | kHasEffect | kKeepsDType, "tf.",
     "assign* scatter_update scatter_add scatter_sub "
     "scatter_mul scatter_div scatter_min scatter_max scatter_nd_update scatter_nd_add "
     "scatter_nd_sub"},
    {kTensorMethod | kUpdates | kHasEffect, ".", "assign* scatter_*"},
    {kHasEffect, "tf.", "Print print Assert py_func py_function numpy_function"},
    {kTensorMethod | kHasEffect, ".", "get_next dequeue* enqueue*"},
    {kCollects, "tf.", "add_to_collection* summary.* losses.*"},
    {kReadsCollections, "tf.",
     "get_collection* global_variables* local_variables* trainable_variables all_variables "
     "initialize_all_variables initialize_local_variables tables_initializer summary.merge_all "
     "losses.get_* train.Saver"},
    {kInitializes, "",
     "tf.global_variables_initializer tf.local_variables_initializer tf.variables_initializer "
     "tf.initialize_* tf.initializers.global_variables .initializer"},
    {kDifferentiates, "tf.", "gradients hessians"},
    {kTensorMethod | kDifferentiates, ".", "gradient jacobian batch_jacobian compute_gradients"},
    {kTensorMethod | kTrains | kHasEffect, ".", "apply_gradients minimize"},
    {kDifferentiates, ".", "minimize"},
    {kTensorFlow | kRuns | kActs, ".", "run eval load save restore numpy"},
    {kGivesArray, ".", "run eval numpy"},
    {kOpensSession | kActs, "tf.", "Session InteractiveSession"},
    {kOpensSession | kFinalizes | kActs, "tf.train.", "Monitored* SingularMonitored* Supervisor"},
    {kTensorFlow | kActs, ".", "close add_summary flush"},
    {kTensorFlow | kFinalizes | kActs, ".", "finalize"},
    {kActs, "tf.",
     "summary.FileWriter train.latest_checkpoint train.list_variables io.gfile.* gfile.*"},
    {kResetsGraph | kActs, "tf.", "reset_default_graph keras.backend.clear_session"},
    {kMakesGraph, "tf.", "Graph"},
    {kTensorMethod | kEntersGraph | kScope, ".", "as_default"},
    {kScope, "tf.", "name_scope variable_scope device control_dependencies colocate_with"},
    {kNamesVariables, "tf.",
     "train.Saver train.Checkpoint global_variables all_variables get_collection* "
     "train.MonitoredTrainingSession train.Supervisor"},
    {kTensorMethod | kLooksUp, ".", "get_tensor_by_name get_operation_by_name as_graph_element"},
    {kExports, "",
     ".graph_def .as_graph_def .export_meta_graph tf.train.write_graph tf.io.write_graph "
     "tf.train.*_meta_graph tf.saved_model.* tf.graph_util.* tf.lite.*"},
    {kTensorMethod | kMeasuresGraph, ".",
     "get_operations _nodes_by_name node ByteSize experimental_get_tracing_count "
     "_get_tracing_count"},
    {kTraces | kWraps, "tf.", "function"},
    {kRecords, "tf.", "GradientTape"},
    {kTensorMethod | kInforms, ".", "watch set_shape reuse_variables"},
    {kHasEffect, "tf.", "io.*_file read_file write_file"},
    {kActs, "tf.",
     "summary.create_* summary.trace_* summary.flush summary.record_if summary.experimental.* "
     "profiler.* distribute.* saved_model.save saved_model.contains_saved_model"},
    {kMakesVariable | kCollects | kHasEffect, "tf.", "lookup.* random.Generator*"},
    {kDraws | kActs, "tf.data.", "Dataset.list_files experimental.make_csv_dataset"},
    {kMakesPlaceholder, "tf.", "import_graph_def"},

    // Keras and tf.data. A star import leaves open which of Keras's modules a name is from.
    {kMakesModel, "tf.keras.", "*Sequential *Model *clone_model *model_from_json"},
    {kLoadsModel | kActs | kTouchesNoFile, "tf.", "keras.*load_model saved_model.load"},
    {kMakesOptimizer, "tf.keras.",
     "*.SGD *.Adam *.AdamW *.RMSprop *.Adagrad *.Adadelta *.Adamax *.Nadam *.Ftrl *.Lion *.Lamb"},
    {kShowsNames | kActs, "tf.keras.", "*plot_model *.save_model"},
    {kUsesModel | kGivesArray | kActs | kTouchesNoFile, kOwnMethod,
     "predict predict_on_batch get_weights"},
    {kUsesModel | kLoads | kActs | kTouchesNoFile, kOwnMethod, "evaluate test_on_batch"},
    {kUsesModel | kGivesInt, kOwnMethod, "count_params"},
    {kSetsWeights | kActs, kOwnMethod, "fit train_on_batch set_weights load_weights"},
    {kShapesModel | kMutates, kOwnMethod, "add build compile"},
    {kShowsNames, kOwnMethod, "summary get_layer save export to_json get_config"},
    {kActs, kOwnMethod, "summary export save_weights adapt reset_state* reset_metrics"},
    {kMakesDataset, "tf.data.",
     "Dataset.from_tensor* Dataset.from_generator Dataset.range Dataset.zip TextLineDataset "
     "TFRecordDataset"},
    {kExtendsDataset, kOwnMethod,
     "batch padded_batch ragged_batch unbatch map flat_map interleave filter shuffle repeat take "
     "take_while skip shard prefetch window concatenate enumerate scan cache"},
    {kActs | kTouchesNoFile, "tf.", "data.Dataset.list_files keras.*_from_directory"},
    {kVectorizes, "", ".jacobian .batch_jacobian tf.vectorized_map"},
    {kTouchesNoFile, "",
     "print input random.* time.* datetime.* logging.* warnings.* sys.* tqdm.* np.random.* "
     "np.load* np.genfromtxt json.load* os.path.* os.listdir os.getenv os.environ.* .numpy "
     "tf.keras.backend.clear_session"},
};

bool matches_pattern(std::string_view name, std::string_view pattern) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  return name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
         name.ends_with(pattern.substr(star + 1));
}

}  // namespace

Roles roles_of(std::string_view symbol) {
  Roles roles = 0;
  for (const RoleRow& row : kRoleRows) {
    if (!symbol.starts_with(row.prefix)) continue;
    const std::string_view name = symbol.substr(row.prefix.size());
    for (std::string_view rest = row.names; !rest.empty();) {
      const std::string_view pattern = rest.substr(0, rest.find(' '));
      if (matches_pattern(name, pattern)) roles |= row.roles;
      rest.remove_prefix(std::min(rest.size(), pattern.size() + 1));
    }
  }
  // These share a prefix with the functions that add to collections.
  const bool only_reads = (roles & kReadsCollections) != 0 || symbol == "tf.summary.FileWriter";
  if (only_reads) return roles & ~Roles{kCollects};
  return (roles & kLoadsModel) != 0 ? roles & ~Roles{kExports} : roles;
}

Roles roles_on_tensorflow_object(std::string_view method) {
  return method.starts_with('.') ? roles_of(cat(kOwnMethod, method.substr(1))) : 0;
}

}  // namespace graphloop::advice
