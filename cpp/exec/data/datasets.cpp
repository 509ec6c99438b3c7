// The kernels that make datasets. Each checks its arguments, and works out the length if it can.
#include <algorithm>
#include <limits>

#include "exec/data/steps.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace data {

std::shared_ptr<const Dataset> dataset_in(const Tensor& variant) {
  auto dataset = std::dynamic_pointer_cast<const Dataset>(variant.payload());
  if (dataset == nullptr) invalid("Expected a dataset");
  return dataset;
}

namespace {

/// A pass recurses once for each step of a pipeline.
constexpr int kDeepestPipeline = 200;
constexpr int64_t kLongest = std::numeric_limits<int64_t>::max();

/// Sets the kernel's output to a dataset that reads from its first `input_count` inputs, and is as
/// long as the first of them.
Dataset& output_dataset(Context& context, Dataset::Step step, size_t input_count = 1) {
  const auto dataset = std::make_shared<Dataset>();
  dataset->step = step;
  for (size_t i = 0; i < input_count; ++i) dataset->inputs.push_back(dataset_in(context.handle(i)));
  // One that a function captures is read within this one too.
  for (size_t i = 0; i < context.input_count(); ++i) {
    if (const auto* source = dynamic_cast<const Dataset*>(context.handle(i).payload().get())) {
      dataset->depth = std::max(dataset->depth, source->depth + 1);
      dataset->holds_handles |= source->holds_handles;
    } else {
      dataset->holds_handles |= context.handle(i).payload() != nullptr;
    }
  }
  if (dataset->depth > kDeepestPipeline) {
    throw LimitError("pipeline", cat("a dataset has more than ", kDeepestPipeline, " steps"));
  }
  if (input_count > 0) dataset->length = dataset->inputs[0]->length;
  context.set_output(0, Tensor::from_payload(context.budget(), DType::kVariant, dataset));
  return *dataset;
}

void whole_dataset(Context& context) {
  Element tensors = context.inputs(0, context.input_count());
  Dataset& dataset = output_dataset(context, next_whole, 0);
  dataset.tensors = std::move(tensors);
  dataset.length = 1;
}

void slice_dataset(Context& context) {
  Element tensors = context.inputs(0, context.input_count());
  if (tensors.at(0).rank() == 0) invalid("All components must be at least 1-dimensional");
  Dataset& dataset = output_dataset(context, next_slice, 0);
  dataset.length = tensors[0].shape()[0];
  dataset.tensors = std::move(tensors);
}

void range_dataset(Context& context) {
  const int64_t start = context.int_input(0);
  const int64_t stop = context.int_input(1);
  const int64_t step = context.int_input(2);
  if (step == 0) invalid("step must be a non-zero integer.");
  const DType dtype = context.attr<graph::DTypes>("output_types").at(0);
  Dataset& dataset = output_dataset(context, next_in_range, 0);
  dataset.numbers = {start, step, static_cast<int64_t>(dtype)};
  const auto [low, high] = step > 0 ? std::pair(start, stop) : std::pair(stop, start);
  const uint64_t distance = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  const uint64_t stride = step > 0 ? static_cast<uint64_t>(step) : -static_cast<uint64_t>(step);
  dataset.length =
      high <= low
          ? 0
          : static_cast<int64_t>(std::min<uint64_t>(((distance - 1) / stride) + 1, kLongest));
}

void batch_dataset(Context& context) {
  const int64_t size = context.int_input(1);
  const int64_t drops = context.input(2).int_at(0);
  if (size <= 0) invalid("Batch size must be greater than zero.");
  Dataset& dataset = output_dataset(context, next_batch);
  dataset.numbers = {size, drops};
  int64_t& length = dataset.length;
  if (length > 0) length = (length / size) + (drops == 0 && length % size != 0 ? 1 : 0);
}

void unbatch_dataset(Context& context) {
  Dataset& dataset = output_dataset(context, next_unbatched);
  const Dataset& batches = *dataset.inputs[0];
  const bool all_full = batches.step == next_batch && batches.numbers[1] != 0;
  if (dataset.length > 0)
    dataset.length = all_full ? batches.length * batches.numbers[0] : kUnknownLength;
}

void shuffle_dataset(Context& context) {
  const int64_t size = context.int_input(1);
  if (size <= 0 && size != kUnknownLength) invalid("buffer_size must be greater than zero.");
  int64_t seed = context.int_input(2);
  int64_t seed2 = context.int_input(3);
  if ((seed == 0 && seed2 == 0) || context.services().options.choose_stream) {
    Philox bits =
        stream_of(context, {static_cast<uint64_t>(seed), static_cast<uint64_t>(seed2), 0});
    seed = bits.next();
    seed2 = bits.next();
  }
  Dataset& dataset = output_dataset(context, next_shuffled);
  dataset.numbers = {size, seed, seed2};
  if (context.attr<bool>("reshuffle_each_iteration")) dataset.seeds.emplace(seed, seed2, 0);
}

void repeat_dataset(Context& context) {
  const int64_t count = context.int_input(1);
  Dataset& dataset = output_dataset(context, next_repeated);
  dataset.numbers = {count};
  int64_t& length = dataset.length;
  if (count == 0 || length == 0) {
    length = 0;
  } else if (count < 0) {
    length = kInfinite;
  } else if (length > 0) {
    length = length > kLongest / count ? kLongest : length * count;
  }
}

/// Every `stride`th element from the `first`, and `count` of them at most unless that is negative.
void strided_dataset(Context& context, int64_t first, int64_t stride, int64_t count) {
  Dataset& dataset = output_dataset(context, next_strided);
  dataset.numbers = {first, stride, count};
  int64_t& length = dataset.length;
  if (length >= 0) length = length <= first ? 0 : ((length - first - 1) / stride) + 1;
  if (count >= 0 && (length == kInfinite || length > count)) length = count;
}

void take_dataset(Context& context) { strided_dataset(context, 0, 1, context.int_input(1)); }

void skip_dataset(Context& context) {
  const int64_t count = context.int_input(1);
  strided_dataset(context, std::max<int64_t>(count, 0), 1, count < 0 ? 0 : -1);
}

void shard_dataset(Context& context) {
  const int64_t shards = context.int_input(1);
  const int64_t index = context.int_input(2);
  if (index < 0 || index >= shards) invalid("Index must be between 0 and ", shards - 1);
  strided_dataset(context, index, shards, -1);
}

void same_dataset(Context& context) { context.set_output(0, context.handle(0)); }

void cache_dataset(Context& context) { output_dataset(context, next_cached); }

void concatenate_dataset(Context& context) {
  Dataset& dataset = output_dataset(context, next_joined, 2);
  const int64_t first = dataset.inputs[0]->length;
  const int64_t second = dataset.inputs[1]->length;
  if (first == kInfinite || second == kInfinite) {
    dataset.length = kInfinite;
  } else {
    dataset.length =
        first < 0 || second < 0 ? kUnknownLength : first + std::min(second, kLongest - first);
  }
}

void zip_dataset(Context& context) {
  Dataset& dataset = output_dataset(context, next_zipped, context.input_count());
  int64_t& length = dataset.length;
  for (const auto& input : dataset.inputs) {
    // An unknown length is the least of all.
    if (input->length == kInfinite) continue;
    length = length == kInfinite ? input->length : std::min(length, input->length);
  }
}

/// For an op whose inputs are a dataset, `state_count` tensors, and the function's captures.
Dataset& calling_dataset(Context& context, Dataset::Step step, std::string_view attribute,
                         size_t state_count = 0) {
  Element state = context.inputs(1, state_count);
  Element captures = context.inputs(1 + state_count, context.input_count() - 1 - state_count);
  Dataset& dataset = output_dataset(context, step);
  dataset.function = context.attr<graph::FunctionPtr>(attribute);
  dataset.tensors = std::move(state);
  dataset.captures = std::move(captures);
  return dataset;
}

void map_dataset(Context& context) { calling_dataset(context, next_mapped, "f"); }

void flat_map_dataset(Context& context) {
  calling_dataset(context, next_flat_mapped, "f").length = kUnknownLength;
}

void filter_dataset(Context& context) {
  calling_dataset(context, next_filtered, "predicate").length = kUnknownLength;
}

void take_while_dataset(Context& context) {
  calling_dataset(context, next_while, "predicate").length = kUnknownLength;
}

void scan_dataset(Context& context) {
  const size_t results = context.attr<graph::FunctionPtr>("f")->outputs.size();
  calling_dataset(context, next_scanned, "f",
                  results - context.attr<graph::DTypes>("output_types").size());
}

/// Python gives the length when it is asked for the pass -1.
void python_dataset(Context& context) {
  const auto& token = context.attr<std::string>("token");
  Element inputs = context.inputs(0, context.input_count());
  inputs.insert(inputs.begin(), Tensor::scalar<int64_t>(context.budget(), -1));
  const int64_t length = call_host(context, token, inputs).at(0).int_at(0);
  Dataset& dataset = output_dataset(context, next_from_python, 0);
  dataset.token = token;
  dataset.tensors.assign(inputs.begin() + 1, inputs.end());
  dataset.length = length;
}

void cardinality(Context& context) {
  context.set_output(
      0, Tensor::scalar<int64_t>(context.budget(), dataset_in(context.handle(0))->length));
}

constexpr KernelDef kDatasetKernels[] = {
    {"TensorDataset", whole_dataset},
    {"TensorSliceDataset", slice_dataset},
    {"RangeDataset", range_dataset},
    {"BatchDatasetV2", batch_dataset},
    {"UnbatchDataset", unbatch_dataset},
    {"ShuffleDataset", shuffle_dataset},
    {"RepeatDataset", repeat_dataset},
    {"TakeDataset", take_dataset},
    {"SkipDataset", skip_dataset},
    {"ShardDataset", shard_dataset},
    {"PrefetchDataset", same_dataset},
    {"CacheDataset", cache_dataset},
    {"ConcatenateDataset", concatenate_dataset},
    {"ZipDataset", zip_dataset},
    {"MapDataset", map_dataset},
    {"FlatMapDataset", flat_map_dataset},
    {"FilterDataset", filter_dataset},
    {"TakeWhileDataset", take_while_dataset},
    {"ScanDataset", scan_dataset},
    {"PythonDataset", python_dataset},
    {"DatasetCardinality", cardinality},
};

}  // namespace
}  // namespace data

std::span<const KernelDef> dataset_kernels() { return data::kDatasetKernels; }

}  // namespace graphloop::exec
