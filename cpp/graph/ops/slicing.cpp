// Ops that read or write a regular part of a tensor.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"
#include "graph/strided_slice.h"

namespace graphloop::graph::ops {
namespace {

int64_t slice_size(int64_t size, std::optional<int64_t> begin, std::optional<int64_t> count) {
  if (!count) return kUnknown;
  if (*count < -1) reject("Slice size must be >= -1, but is ", *count);
  if (!begin || size == kUnknown) return *count;
  if (*begin < 0 || *begin > size || *count > size - *begin) {
    reject("A slice of ", *count, " from ", *begin, " does not fit a dimension of size ", size);
  }
  return *count == -1 ? size - *begin : *count;
}

void slice_shape(ShapeContext& c) {
  const int64_t rank =
      merge_dims(merge_shapes(with_rank(c.input(1), 1), c.input(2))[0], c.input(0).rank());
  if (rank == kUnknown || rank > Shape::kMaxRank) return;
  Shape shape = with_rank(c.input(0), static_cast<int>(rank));
  const PartialInts unknown(shape.dims().size());
  const PartialInts begin = c.partial_ints(1).value_or(unknown);
  const PartialInts counts = c.partial_ints(2).value_or(unknown);
  for (size_t i = 0; i < unknown.size(); ++i) {
    int64_t& size = shape[static_cast<int>(i)];
    size = slice_size(size, begin[i], counts[i]);
  }
  c.set_output(shape);
}

void slice_gradient(G g) {
  const Value begin = g.input(1);
  const Value column = op("Pack", {rank_of(g.input()), index_scalar(begin, 1)});
  const Value spare = shape_of(g.input(), begin.dtype()) - shape_of(g.output(), begin.dtype());
  const Values sides{reshape(begin, column), reshape(spare - begin, column)};
  g.set(op("Pad", {g.grad(), concat(sides, index_scalar(begin, 1))}));
}

/// The shape of what inputs 1 to 3 select from a tensor of this shape.
Shape selected_shape(const ShapeContext& c, const Shape& whole) {
  const std::optional<PartialInts> begin = c.partial_ints(1);
  const std::optional<PartialInts> end = c.partial_ints(2);
  const std::optional<PartialInts> strides = c.partial_ints(3);
  if (!whole.has_rank() || !begin || !end || !strides) return Shape::unknown_rank();
  return resolve_strided_slice(whole, *begin, *end, *strides, c.attrs()).shape;
}

void strided_slice_shape(ShapeContext& c) { c.set_output(selected_shape(c, c.input(0))); }

/// TensorFlow makes new constants for the bounds that it knows.
Value fresh_if_known(Value bound) {
  const std::optional<Ints> known = bound.ints();
  return known ? index_vector(bound, *known, bound.dtype()) : bound;
}

void strided_slice_gradient(G g) {
  g.set(op("StridedSliceGrad",
           {fresh_if_known(shape_of(g.input(), g.input(1).dtype())), fresh_if_known(g.input(1)),
            fresh_if_known(g.input(2)), fresh_if_known(g.input(3)), g.grad()},
           g.attrs_for("StridedSliceGrad")));
}

void strided_slice_grad_gradient(G g) {
  g.set(4, op("StridedSlice", {g.grad(), g.input(1), g.input(2), g.input(3)},
              g.attrs_for("StridedSlice")));
}

void slice_assign_shape(ShapeContext& c) {
  broadcast(selected_shape(c, c.input(0)), c.input(4));
  unchanged_shape(c);
}

void reverse_shape(ShapeContext& c) {
  with_rank(c.input(1), 1);
  if (c.input(0).has_rank()) {
    for (const int64_t axis : c.ints(1).value_or(Ints{})) checked_axis(axis, c.input(0).rank());
  }
  c.set_output(c.input(0));
}

constexpr auto kSlicingOps = std::to_array<Entry>({
    {"Slice", "(input: T, begin: Index, size: Index) -> (output: T) [T: type, Index: {index}]",
     slice_shape, slice_gradient},
    {"StridedSlice",
     "(input: T, begin: Index, end: Index, strides: Index) -> (output: T) [T: type, Index: "
     "{index}, begin_mask: int=0, end_mask: int=0, ellipsis_mask: int=0, new_axis_mask: int=0, "
     "shrink_axis_mask: int=0]",
     strided_slice_shape, strided_slice_gradient},
    {"StridedSliceGrad",
     "(shape: Index, begin: Index, end: Index, strides: Index, dy: T) -> (output: T) [T: type, "
     "Index: {index}, begin_mask: int=0, end_mask: int=0, ellipsis_mask: int=0, new_axis_mask: "
     "int=0, shrink_axis_mask: int=0]",
     shape_from_first_input, strided_slice_grad_gradient},
    {"StridedSliceAssign",
     "(ref: &T, begin: Index, end: Index, strides: Index, value: T) -> (output_ref: &T) [T: type, "
     "Index: {index}, begin_mask: int=0, end_mask: int=0, ellipsis_mask: int=0, new_axis_mask: "
     "int=0, shrink_axis_mask: int=0]",
     slice_assign_shape, nullptr, State::kOrdered},
    {"ResourceStridedSliceAssign",
     "(ref: resource, begin: Index, end: Index, strides: Index, value: T) -> () [T: type, Index: "
     "{index}, begin_mask: int=0, end_mask: int=0, ellipsis_mask: int=0, new_axis_mask: int=0, "
     "shrink_axis_mask: int=0]",
     unknown_shape, nullptr, State::kOrdered},
    {"ReverseV2",
     "(tensor: T, axis: Tidx) -> (output: T) [Tidx: {index}=int32, T: {number|bool|string}]",
     reverse_shape, [](G g) { g.set(op("ReverseV2", {g.grad(), g.input(1)})); }},
    {"ReverseSequence",
     "(input: T, seq_lengths: Tlen) -> (output: T) [seq_dim: int, batch_dim: int=0, T: type, Tlen: "
     "{index}=int64]",
     unchanged_shape,
     [](G g) {
       g.set(op("ReverseSequence", {g.grad(), g.input(1)}, g.attrs_for("ReverseSequence")));
     }},
    {"Roll",
     "(input: T, shift: Tshift, axis: Taxis) -> (output: T) [T: type, Tshift: {index}, Taxis: "
     "{index}]",
     unchanged_shape, [](G g) { g.set(op("Roll", {g.grad(), -g.input(1), g.input(2)})); }},
});

}  // namespace

std::span<const Entry> slicing_ops() { return kSlicingOps; }

}  // namespace graphloop::graph::ops
