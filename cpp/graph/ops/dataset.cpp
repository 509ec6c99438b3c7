// The datasets and iterators of tf.data.
#include <array>

#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kCountedDataset =
    "(input_dataset: variant, count: int64) -> (handle: variant) [output_types: types, "
    "output_shapes: shapes, metadata: string='']";

constexpr auto kDatasetOps = std::to_array<Entry>({
    {"TensorSliceDataset",
     "(components: Toutput_types) -> (handle: variant) [Toutput_types: types, output_shapes: "
     "shapes, is_files: bool=false, metadata: string='', replicate_on_split: bool=false]",
     scalar_shape, no_gradient, State::kHandle},
    {"TensorDataset",
     "(components: Toutput_types) -> (handle: variant) [Toutput_types: types, output_shapes: "
     "shapes, metadata: string='']",
     scalar_shape, no_gradient, State::kHandle},
    {"RangeDataset",
     "(start: int64, stop: int64, step: int64) -> (handle: variant) [output_types: types, "
     "output_shapes: shapes, metadata: string='', replicate_on_split: bool=false]",
     scalar_shape, no_gradient, State::kHandle},
    {"BatchDatasetV2",
     "(input_dataset: variant, batch_size: int64, drop_remainder: bool) -> (handle: variant) "
     "[parallel_copy: bool=false, output_types: types, output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"ShuffleDataset",
     "(input_dataset: variant, buffer_size: int64, seed: int64, seed2: int64) -> (handle: variant) "
     "[reshuffle_each_iteration: bool=true, output_types: types, output_shapes: shapes, metadata: "
     "string='']",
     scalar_shape, no_gradient},
    {"RepeatDataset", kCountedDataset, scalar_shape, no_gradient},
    {"TakeDataset", kCountedDataset, scalar_shape, no_gradient},
    {"SkipDataset", kCountedDataset, scalar_shape, no_gradient},
    {"MapDataset",
     "(input_dataset: variant, other_arguments: Targuments) -> (handle: variant) [f: func, "
     "Targuments: types, output_types: types, output_shapes: shapes, use_inter_op_parallelism: "
     "bool=true, preserve_cardinality: bool=false, force_synchronous: bool=false, metadata: "
     "string='']",
     scalar_shape, no_gradient},
    {"FilterDataset",
     "(input_dataset: variant, other_arguments: Targuments) -> (handle: variant) [predicate: func, "
     "Targuments: types, output_types: types, output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"ZipDataset",
     "(input_datasets: N*variant) -> (handle: variant) [output_types: types, output_shapes: "
     "shapes, N: int, metadata: string='']",
     scalar_shape, no_gradient},
    {"PrefetchDataset",
     "(input_dataset: variant, buffer_size: int64) -> (handle: variant) [output_types: types, "
     "output_shapes: shapes, slack_period: int=0, legacy_autotune: bool=true, buffer_size_min: "
     "int=0, metadata: string='']",
     scalar_shape, no_gradient},
    {"UnbatchDataset",
     "(input_dataset: variant) -> (handle: variant) [output_types: types, output_shapes: shapes, "
     "metadata: string='']",
     scalar_shape, no_gradient},
    {"ShardDataset",
     "(input_dataset: variant, num_shards: int64, index: int64) -> (handle: variant) "
     "[require_non_empty: bool=false, output_types: types, output_shapes: shapes, metadata: "
     "string='']",
     scalar_shape, no_gradient},
    {"CacheDataset",
     "(input_dataset: variant, filename: string) -> (handle: variant) [output_types: types, "
     "output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"ConcatenateDataset",
     "(input_dataset: variant, another_dataset: variant) -> (handle: variant) [output_types: "
     "types, output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"FlatMapDataset",
     "(input_dataset: variant, other_arguments: Targuments) -> (handle: variant) [f: func, "
     "Targuments: types, output_types: types, output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"TakeWhileDataset",
     "(input_dataset: variant, other_arguments: Targuments) -> (handle: variant) [predicate: func, "
     "Targuments: types, output_types: types, output_shapes: shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"ScanDataset",
     "(input_dataset: variant, initial_state: Tstate, other_arguments: Targuments) -> (handle: "
     "variant) [f: func, Tstate: types, Targuments: types, output_types: types, output_shapes: "
     "shapes, metadata: string='']",
     scalar_shape, no_gradient},
    {"ReduceDataset",
     "(input_dataset: variant, initial_state: Tstate, other_arguments: Targuments) -> (components: "
     "output_types) [f: func, Tstate: types, Targuments: types, output_types: types, "
     "output_shapes: shapes, metadata: string='']",
     shapes_from_attr, no_gradient, State::kOrdered},
    {"DatasetCardinality", "(input_dataset: variant) -> (cardinality: int64)", scalar_shape,
     no_gradient},

    {"AnonymousIteratorV3", "() -> (handle: resource) [output_types: types, output_shapes: shapes]",
     scalar_shape, no_gradient, State::kHandle},
    {"IteratorV2",
     "() -> (handle: resource) [shared_name: string, container: string, output_types: types, "
     "output_shapes: shapes]",
     scalar_shape, no_gradient, State::kHandle},
    {"OneShotIterator",
     "() -> (handle: resource) [dataset_factory: func, output_types: types, output_shapes: shapes, "
     "container: string='', shared_name: string='']",
     scalar_shape, no_gradient, State::kHandle},
    {"IteratorToStringHandle", "(resource_handle: resource) -> (string_handle: string)",
     scalar_shape, no_gradient, State::kHandle},
    {"MakeIterator", "(dataset: variant, iterator: resource) -> ()", unknown_shape, no_gradient,
     State::kOrdered},
    {"IteratorGetNext",
     "(iterator: resource) -> (components: output_types) [output_types: types, output_shapes: "
     "shapes]",
     shapes_from_attr, no_gradient, State::kOrdered},
    {"IteratorGetNextAsOptional",
     "(iterator: resource) -> (optional: variant) [output_types: types, output_shapes: shapes]",
     scalar_shape, no_gradient, State::kOrdered},
    {"OptionalHasValue", "(optional: variant) -> (has_value: bool)", scalar_shape, no_gradient},
    {"OptionalGetValue",
     "(optional: variant) -> (components: output_types) [output_types: types, output_shapes: "
     "shapes]",
     shapes_from_attr, no_gradient},
});

}  // namespace

std::span<const Entry> dataset_ops() { return kDatasetOps; }

}  // namespace graphloop::graph::ops
