// Ops that group the rows of a tensor by their ids: segment reductions and partitions.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kSortedSegments =
    "(data: T, segment_ids: Tindices) -> (output: T) [T: {number}, Tindices: {index}]";
constexpr std::string_view kUnsortedSegments =
    "(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T) [T: {number}, "
    "Tindices: {index}, Tnumsegments: {index}=int32]";

/// Every output has `rows` of what one id stands for.
void set_grouped_shape(ShapeContext& c, int64_t rows) {
  const Shape& ids = c.input(1);
  if (!ids.has_rank()) return;
  merge_shapes(leading_dims(c.input(0), ids.rank()), ids);
  for (TensorType& output : c.outputs()) {
    output.shape = Shape{rows}.concat(dims_from(c.input(0), ids.rank()));
  }
}

void unsorted_segment_shape(ShapeContext& c) {
  const int64_t segments = c.scalar(2).value_or(kUnknown);
  if (segments < kUnknown) reject("The number of segments, ", segments, ", must be >= 0");
  set_grouped_shape(c, segments);
}

void segment_shape(ShapeContext& c) {
  merge_dims(dim_of(c.input(0), 0), with_rank(c.input(1), 1)[0]);
  c.set_output(Shape{kUnknown}.concat(dims_from(c.input(0), 1)));
}

/// The row of `by_segment` that each id names. A negative id was dropped: it reads a row of zeros,
/// which is put before the rest.
Value rows_by_id(G g, Value by_segment) {
  const Value ids = g.input(1);
  if (g.num_inputs() == 2) return gather(by_segment, ids);
  const Value axis = index_scalar(ids, 0);
  const Value zeros =
      op("UnsortedSegmentSum", {zeros_like(g.input()), zeros_like(ids), index_scalar(ids, 1)});
  const Value rows = op("Maximum", {1 + ids, scalar(ids, 0)});
  return op("GatherV2", {concat({zeros, by_segment}, axis), rows, axis});
}

/// Each segment's gradient, shared among its elements in proportion to `weights`.
Value shared_by_weight(G g, Value weights) {
  const Value totals = g.num_inputs() == 2
                           ? op("SegmentSum", {weights, g.input(1)})
                           : op("UnsortedSegmentSum", {weights, g.input(1), g.input(2)});
  return rows_by_id(g, op("DivNoNan", {g.grad(), totals}));
}

void segment_sum_gradient(G g) { g.set(rows_by_id(g, g.grad())); }

void segment_extremum_gradient(G g) {
  const Value chosen = op("Equal", {g.input(), rows_by_id(g, g.output())});
  const Value shares = shared_by_weight(g, cast_to(chosen, g.grad().dtype()));
  g.set(op("SelectV2", {chosen, shares, scalar(shares, 0)}));
}

void partition_gradient(G g) {
  const Value ids = g.input(1);
  const Value places = reshape(range(size_of(ids)), shape_of(ids));
  Values parts = op_list("DynamicPartition", std::array{places, ids},
                         {{"num_partitions", g.attr<int64_t>("num_partitions")}});
  for (const Value grad : g.grads()) parts.push_back(grad);
  g.set(reshape(op_list("DynamicStitch", parts)[0], shape_of(g.input())));
}

constexpr auto kSegmentOps = std::to_array<Entry>({
    {"SegmentSum", kSortedSegments, segment_shape, segment_sum_gradient},
    {"SegmentMean", kSortedSegments, segment_shape,
     [](G g) { g.set(shared_by_weight(g, ones_like(g.input()))); }},
    {"SegmentMax", kSortedSegments, segment_shape, segment_extremum_gradient},
    {"SegmentMin", kSortedSegments, segment_shape, segment_extremum_gradient},
    {"SegmentProd", kSortedSegments, segment_shape},
    {"UnsortedSegmentSum", kUnsortedSegments, unsorted_segment_shape, segment_sum_gradient},
    {"UnsortedSegmentMax", kUnsortedSegments, unsorted_segment_shape, segment_extremum_gradient},
    {"UnsortedSegmentMin", kUnsortedSegments, unsorted_segment_shape, segment_extremum_gradient},
    {"UnsortedSegmentProd", kUnsortedSegments, unsorted_segment_shape},
    {"DynamicPartition",
     "(data: T, partitions: int32) -> (outputs: num_partitions*T) [num_partitions: int, T: type]",
     [](ShapeContext& c) { set_grouped_shape(c, kUnknown); }, partition_gradient},
});

}  // namespace

std::span<const Entry> segment_ops() { return kSegmentOps; }

}  // namespace graphloop::graph::ops
