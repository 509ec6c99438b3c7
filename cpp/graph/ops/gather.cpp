// Ops that read, write or find elements by their indices.
#include <algorithm>
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kTensorScatter =
    "(tensor: T, indices: Tindices, updates: T) -> (output: T) [T: type, Tindices: {index}, "
    "bad_indices_policy: string='']";

int batch_dims_of(int64_t batch_dims, const Shape& indices) {
  if (batch_dims < 0 && !indices.has_rank())
    reject("A negative batch_dims needs indices of known rank");
  if (batch_dims < 0) return checked_axis(batch_dims, indices.rank());
  return checked_axis(batch_dims, (indices.has_rank() ? indices.rank() : Shape::kMaxRank) + 1);
}

Shape gathered_shape(const Shape& params, const Shape& indices, std::optional<int64_t> given_axis,
                     int64_t given_batch_dims) {
  check_rank_at_least(params, 1);
  if (!params.has_rank() || !indices.has_rank()) return Shape::unknown_rank();
  const int batch_dims = batch_dims_of(given_batch_dims, indices);
  if (!given_axis) return Shape::of_rank(params.rank() + indices.rank() - 1 - batch_dims);
  const int axis = checked_axis(*given_axis, params.rank());
  if (axis < batch_dims) reject("batch_dims (", batch_dims, ") must not exceed axis (", axis, ")");
  merge_shapes(leading_dims(params, batch_dims), leading_dims(indices, batch_dims));
  return leading_dims(params, axis)
      .concat(dims_from(indices, batch_dims))
      .concat(dims_from(params, axis + 1));
}

void gather_shape(ShapeContext& c) {
  c.set_output(gathered_shape(c.input(0), c.input(1), c.scalar(2), c.attr<int64_t>("batch_dims")));
}

void resource_gather_shape(ShapeContext& c) {
  const int64_t batch_dims = c.attr<int64_t>("batch_dims");
  c.set_output(gathered_shape(held_shape(c.type(0)), c.input(1), batch_dims, batch_dims));
}

void gather_rows_gradient(G g) {
  const Value shape = shape_of(g.input());
  const Value count = expand_dims(size_of(g.input(1)), 0);
  const Value rows = concat({count, elements_from(shape, 1)}, scalar(shape, 0));
  g.set_slices(0, reshape(g.grad(), rows), reshape(g.input(1), count), shape);
}

/// Adds up `values`, of shape [batch..., picks, rest...], into `shape`: [batch..., rows, rest...].
/// The batches are laid end to end, so each one's indices are offset by the rows before it.
Value sum_picked_rows(Value values, Value indices, Value shape, int batch_dims) {
  const Value zero = scalar(shape, 0);
  const Value batches =
      op("Prod", {elements_before(shape, index_vector(shape, {batch_dims})), zero});
  const Value rows = element_of(shape, batch_dims);
  const Value picks =
      reshape(cast_to(indices, DType::kInt32), op("Pack", {batches, scalar(shape, -1)}));
  const Value ids = reshape(picks + expand_dims(range(batches) * rows, -1), Ints{-1});
  const Value flat =
      reshape(values, concat({shape_of(ids), elements_from(shape, batch_dims + 1)}, zero));
  return reshape(op("UnsortedSegmentSum", {flat, ids, batches * rows}), shape);
}

/// Brings the axis to just after the batch, adds up the rows, and puts it back.
void gather_along_axis_gradient(G g, Value given_axis) {
  const int batch_dims = batch_dims_of(g.attr<int64_t>("batch_dims"), g.input(1).shape());
  const Value shape = shape_of(g.input());
  const Value rank = size_of(shape);
  const Value zero = scalar(rank, 0);
  const Value axis = (cast_to(given_axis, DType::kInt32) + rank) % rank;
  const Value at_axis = op("Pack", {axis});
  const Value sizes = concat({elements_before(shape, at_axis), index_vector(shape, {-1}),
                              elements_from(shape, 1 + at_axis)},
                             zero);
  const Value batch_end = scalar(rank, batch_dims);
  const Value order =
      concat({range(batch_end), at_axis, range(batch_end, axis), range(1 + axis, rank)}, zero);
  const Value values = op("Transpose", {reshape(g.grad(), sizes), order});
  const Value sums = sum_picked_rows(values, g.input(1), gather(shape, order), batch_dims);
  g.set(op("Transpose", {sums, op("InvertPermutation", {order})}));
}

void gather_gradient(G g) {
  if (g.input(2).ints() == Ints{0}) return gather_rows_gradient(g);
  gather_along_axis_gradient(g, g.input(2));
}

void resource_gather_gradient(G g) {
  const int batch_dims = batch_dims_of(g.attr<int64_t>("batch_dims"), g.input(1).shape());
  if (batch_dims == 0) return gather_rows_gradient(g);
  gather_along_axis_gradient(g, index_scalar(g.grad(), batch_dims));
}

void gather_nd_shape(ShapeContext& c) { c.set_output(indexed_shape(c.input(0), c.input(1))); }

void gather_nd_gradient(G g) {
  const Value indices = g.input(1);
  const Value shape = shape_of(g.input(), indices.dtype());
  if (indices.rank() == 2 && indices.shape()[1] == 1) {
    return g.set_slices(0, g.grad(), reshape(indices, Ints{-1}), shape);
  }
  g.set(op("ScatterNd", {indices, g.grad(), shape}));
}

void scatter_nd_shape(ShapeContext& c) {
  const Shape shape = c.input_as_shape(2);
  merge_shapes(c.input(1), indexed_shape(shape, c.input(0)));
  c.set_output(shape);
}

void tensor_scatter_gradient(G g, bool overwrites) {
  const Value indices = g.input(1);
  g.set(2, op("GatherNd", {g.grad(), indices}));
  g.set(0, overwrites ? op("TensorScatterUpdate", {g.grad(), indices, zeros_like(g.input(2))})
                      : op("Identity", {g.grad()}));
}

void one_hot_shape(ShapeContext& c) {
  const std::optional<int64_t> depth = c.scalar(1);
  if (depth && *depth < 0) reject("Depth must be >= 0, but is ", *depth);
  Shape shape = c.input(0);
  if (!shape.has_rank()) return;
  shape.insert(checked_axis(c.attr<int64_t>("axis"), shape.rank() + 1), depth.value_or(kUnknown));
  c.set_output(shape);
}

void where_shape(ShapeContext& c) { c.set_output({kUnknown, c.input(0).rank()}); }

void unique_shape(ShapeContext& c) {
  for (TensorType& output : c.outputs()) output.shape = {kUnknown};
  c.set_output(with_rank(c.input(0), 1), 1);
}

void stitch_shape(ShapeContext& c) {
  const size_t count = c.num_inputs() / 2;
  Shape row = Shape::unknown_rank();
  int64_t rows = 0;
  for (size_t i = 0; i < count; ++i) {
    const Shape& indices = c.input(i);
    if (indices.has_rank()) {
      merge_shapes(leading_dims(c.input(count + i), indices.rank()), indices);
      row = merge_shapes(row, dims_from(c.input(count + i), indices.rank()));
    }
    const std::optional<Ints> known = c.ints(i);
    if (!known) rows = kUnknown;
    if (!known || rows == kUnknown) continue;
    for (const int64_t index : *known) rows = std::max(rows, index + 1);
  }
  c.set_output(Shape{rows}.concat(row));
}

void stitch_gradient(G g) {
  const size_t count = g.num_inputs() / 2;
  for (size_t i = 0; i < count; ++i) {
    g.set(count + i, gather(g.grad(), g.input(i)));
  }
}

void top_k_shape(ShapeContext& c) {
  const std::optional<int64_t> k = c.scalar(1);
  const int64_t size = dim_of(c.input(0), -1);
  if (k && (*k < 0 || (size != kUnknown && size < *k))) {
    reject("input must have last dimension >= k = ", *k, " but is ", size);
  }
  for (TensorType& output : c.outputs()) {
    output.shape = leading_dims(c.input(0), -1).concat({k.value_or(kUnknown)});
  }
}

/// Scatters into the flattened input, where each row's indices are offset by the rows before it.
void top_k_gradient(G g) {
  const Value shape = shape_of(g.input());
  const Value width = element_of(shape, -1);
  const Value k = element_of(shape_of(g.output(1)), -1);
  const Value columns =
      reshape(cast_to(g.output(1), DType::kInt32), op("Pack", {scalar(k, -1), k}));
  const Value offsets = expand_dims(range(element_of(shape_of(columns), 0)) * width, -1);
  const Value positions = reshape(columns + offsets, Ints{-1, 1});
  const Value size = op("Pack", {size_of(g.input())});
  g.set(reshape(op("ScatterNd", {positions, reshape(g.grad(), Ints{-1}), size}), shape));
}

constexpr auto kGatherOps = std::to_array<Entry>({
    {"GatherV2",
     "(params: Tparams, indices: Tindices, axis: Taxis) -> (output: Tparams) [batch_dims: int=0, "
     "Tparams: type, Tindices: {index}, Taxis: {index}]",
     gather_shape, gather_gradient},
    {"ResourceGather",
     "(resource: resource, indices: Tindices) -> (output: dtype) [batch_dims: int=0, "
     "validate_indices: bool=true, dtype: type, Tindices: {index}]",
     resource_gather_shape, resource_gather_gradient, State::kOrdered},
    {"GatherNd",
     "(params: Tparams, indices: Tindices) -> (output: Tparams) [Tparams: type, Tindices: {index}, "
     "bad_indices_policy: string='']",
     gather_nd_shape, gather_nd_gradient},
    {"ScatterNd",
     "(indices: Tindices, updates: T, shape: Tindices) -> (output: T) [T: type, Tindices: {index}, "
     "bad_indices_policy: string='']",
     scatter_nd_shape, [](G g) { g.set(1, op("GatherNd", {g.grad(), g.input(0)})); }},
    {"TensorScatterUpdate", kTensorScatter, scatter_nd_into_shape,
     [](G g) { tensor_scatter_gradient(g, true); }},
    {"TensorScatterAdd", kTensorScatter, scatter_nd_into_shape,
     [](G g) { tensor_scatter_gradient(g, false); }},
    {"TensorScatterSub", kTensorScatter, scatter_nd_into_shape,
     [](G g) {
       g.set(0, op("Identity", {g.grad()}));
       g.set(2, -op("GatherNd", {g.grad(), g.input(1)}));
     }},
    {"TensorScatterMax", kTensorScatter, scatter_nd_into_shape},
    {"TensorScatterMin", kTensorScatter, scatter_nd_into_shape},
    {"OneHot",
     "(indices: TI, depth: int32, on_value: T, off_value: T) -> (output: T) [axis: int=-1, T: "
     "type, TI: {index|int8|uint8}=int64]",
     one_hot_shape, no_gradient},
    {"Where", "(input: T) -> (index: int64) [T: {number|bool}=bool]", where_shape, no_gradient},
    {"Unique", "(x: T) -> (y: T, idx: out_idx) [T: type, out_idx: {index}=int32]", unique_shape},
    {"UniqueWithCounts",
     "(x: T) -> (y: T, idx: out_idx, count: out_idx) [T: type, out_idx: {index}=int32]",
     unique_shape},
    {"DynamicStitch", "(indices: N*int32, data: N*T) -> (merged: T) [N: int, T: type]",
     stitch_shape, stitch_gradient},
    {"TopKV2",
     "(input: T, k: Tk) -> (values: T, indices: index_type) [sorted: bool=true, T: {number}, Tk: "
     "{index}=int32, index_type: {index}=int32]",
     top_k_shape, top_k_gradient},
});

}  // namespace

std::span<const Entry> gather_ops() { return kGatherOps; }

}  // namespace graphloop::graph::ops
