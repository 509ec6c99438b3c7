// Kernels that group the rows of a tensor by their ids: segment reductions and partitions.
#include <algorithm>
#include <limits>
#include <utility>

#include "exec/eigen/copy.h"
#include "exec/eigen/elementwise.h"
#include "exec/eigen/indexing.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

/// The shape of what each id in input 1 stands for in input 0.
Shape row_shape(const Context& c) {
  const Shape& data = c.input(0).shape();
  const Shape& ids = c.input(1).shape();
  if (ids.rank() > data.rank() || data.slice(0, ids.rank()) != ids) {
    invalid("data.shape = ", data.to_string(),
            " does not start with segment_ids.shape = ", ids.to_string());
  }
  return data.slice(ids.rank(), data.rank());
}

/// An unsorted reduction has the number of segments as an input.
bool has_sorted_ids(const Context& c) { return c.input_count() == 2; }

int64_t segment_count(const Context& c) {
  if (!has_sorted_ids(c)) {
    if (c.int_input(2) < 0) invalid("num_segments must not be negative, but is ", c.int_input(2));
    return c.int_input(2);
  }
  check_rank(c.input(1), 1, "segment_ids");
  const std::vector<int64_t> ids = c.input(1).to_ints();
  if (!std::ranges::is_sorted(ids)) invalid("segment ids are not increasing");
  if (!ids.empty() && ids.front() < 0) invalid("segment ids must be >= 0");
  return ids.empty() ? 0 : std::min(ids.back(), INT64_MAX - 1) + 1;
}

Tensor value_of_empty_segment(const Context& c, std::string_view combiner) {
  const bool is_lowest = !has_sorted_ids(c) && combiner == "Maximum";
  const bool is_greatest = !has_sorted_ids(c) && combiner == "Minimum";
  const bool is_one = combiner == "Mul";
  Tensor value(c.budget(), c.input(0).dtype(), {});
  visit(value.dtype(), [&]<typename T>(T) {
    T& element = *value.mutable_data<T>() = is_one ? 1 : 0;
    if (is_lowest) element = std::numeric_limits<T>::lowest();
    if (is_greatest) element = std::numeric_limits<T>::max();
  });
  return value;
}

/// A negative id drops its row. Returns how many rows each segment has.
Tensor reduce_segments(Context& c, std::string_view combiner) {
  const Tensor& data = c.input(0);
  const Tensor& ids = c.input(1);
  const Shape row = row_shape(c);
  const int64_t segments = segment_count(c);
  TensorWriter writer(c.pool(), data.dtype(), Shape{segments}.concat(row));
  writer.fill(value_of_empty_segment(c, combiner));
  Tensor results = writer.finish();
  Tensor counts = zeros(c.pool(), DType::kInt32, {segments});
  const Combiner combine(c.services(), combiner, data.dtype());
  const int64_t row_bytes = row.num_elements() * dtype_size(data.dtype());
  for (int64_t i = 0; i < ids.size(); ++i) {
    if (ids.int_at(i) < 0) continue;
    const int64_t segment = checked_index(ids, i, segments);
    std::byte* result = results.mutable_bytes() + segment * row_bytes;
    if (counts.mutable_data<int32_t>()[segment]++ == 0 && has_sorted_ids(c)) {
      std::copy_n(data.bytes() + i * row_bytes, row_bytes, result);
    } else {
      combine.run(result, result, {data.bytes() + i * row_bytes}, row.num_elements());
    }
  }
  c.set_output(0, std::move(results));
  return counts;
}

void average_segments(Context& c) {
  Tensor counts = reduce_segments(c, "AddV2");
  for (int32_t& count : counts.mutable_values<int32_t>()) count = std::max(count, 1);
  const Tensor sums = c.output(0);
  Shape column = counts.shape();
  while (column.rank() < sums.rank()) column.push_back(1);
  c.set_output(0, c.run_op("Div", {sums, cast(c.budget(), counts, sums.dtype()).reshaped(column)}));
}

void partition_rows(Context& c) {
  const Tensor& ids = c.input(1);
  const Tensor rows = c.input(0).reshaped(Shape{ids.size()}.concat(row_shape(c)));
  std::vector<std::vector<int64_t>> members(c.output_count());
  for (int64_t i = 0; i < ids.size(); ++i) {
    members[checked_index(ids, i, std::ssize(members))].push_back(i);
  }
  for (size_t part = 0; part < members.size(); ++part) {
    c.set_output(part, gather(c.pool(), rows, Tensor::vector(c.budget(), members[part]), 0));
  }
}

void sum_segments(Context& c) { reduce_segments(c, "AddV2"); }
void multiply_segments(Context& c) { reduce_segments(c, "Mul"); }
void greatest_of_segments(Context& c) { reduce_segments(c, "Maximum"); }
void least_of_segments(Context& c) { reduce_segments(c, "Minimum"); }

constexpr KernelDef kSegmentKernels[] = {
    {"SegmentSum", sum_segments},
    {"SegmentProd", multiply_segments},
    {"SegmentMax", greatest_of_segments},
    {"SegmentMin", least_of_segments},
    {"SegmentMean", average_segments},
    {"UnsortedSegmentSum", sum_segments},
    {"UnsortedSegmentProd", multiply_segments},
    {"UnsortedSegmentMax", greatest_of_segments},
    {"UnsortedSegmentMin", least_of_segments},
    {"DynamicPartition", partition_rows},
};

}  // namespace

std::span<const KernelDef> segment_kernels() { return kSegmentKernels; }

}  // namespace graphloop::exec
