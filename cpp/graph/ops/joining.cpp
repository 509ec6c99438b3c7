// Ops that join tensors, part them, repeat them or pad them.
#include <algorithm>
#include <array>
#include <utility>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

void pack_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  for (size_t i = 1; i < c.num_inputs(); ++i) shape = merge_shapes(shape, c.input(i));
  if (!shape.has_rank()) return;
  shape.insert(checked_axis(c.attr<int64_t>("axis"), shape.rank() + 1), c.attr<int64_t>("N"));
  c.set_output(shape);
}

void pack_gradient(G g) {
  const Values parts = op_list("Unpack", Values{g.grad()},
                               {{"num", g.attr<int64_t>("N")}, {"axis", g.attr<int64_t>("axis")}});
  for (size_t i = 0; i < parts.size(); ++i) g.set(i, parts[i]);
}

void unpack_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  if (!shape.has_rank()) return;
  const int axis = checked_axis(c.attr<int64_t>("axis"), shape.rank());
  merge_dims(shape[axis], c.attr<int64_t>("num"));
  shape.erase(axis);
  for (TensorType& output : c.outputs()) output.shape = shape;
}

void unpack_gradient(G g) { g.set(op_list("Pack", g.grads(), g.attrs_for("Pack"))[0]); }

void concat_shape(ShapeContext& c) {
  const size_t count = c.num_inputs() - 1;
  int rank = -1;
  for (size_t i = 0; i < count && rank < 0; ++i) rank = c.input(i).rank();
  if (rank < 0) return;
  if (rank == 0) reject("Can't concatenate scalars (use tf.stack instead)");
  const std::optional<int64_t> given_axis = c.scalar(count);
  Shape shape = Shape::of_rank(rank);
  if (!given_axis) return c.set_output(shape);

  const int axis = checked_axis(*given_axis, rank);
  int64_t total = 0;
  for (size_t i = 0; i < count; ++i) {
    Shape part = with_rank(c.input(i), rank);
    total = add_dims(total, std::exchange(part[axis], kUnknown));
    shape = merge_shapes(shape, part);
  }
  shape[axis] = total;
  c.set_output(shape);
}

/// Each part gets the slices that lie within it.
void share_rows(G g) {
  const Value indices = g.row_indices();
  Value start = scalar(indices, 0);
  for (size_t i = 0; i + 1 < g.num_inputs(); ++i) {
    const Value shape = shape_of(g.input(i));
    const Value end = start + cast_to(element_of(shape, 0), indices.dtype());
    const Value within =
        op("LogicalAnd", {op("GreaterEqual", {indices, start}), op("Less", {indices, end})});
    const Value chosen = reshape(op("Where", {within}), Ints{-1});
    g.set_slices(i, gather(g.rows(), chosen), gather(indices, chosen) - start, shape);
    start = end;
  }
}

/// Each part gets its own stretch of every slice.
void share_columns(G g, int64_t axis) {
  const Value axes = range(rank_of(g.input()));
  const Value along = cast_to(op("Equal", {axes, index_scalar(axes, axis)}), DType::kInt32);
  Value begin = fill_as(axes, 0);
  for (size_t i = 0; i + 1 < g.num_inputs(); ++i) {
    const Value shape = shape_of(g.input(i));
    const Value size =
        concat({index_vector(shape, {-1}), elements_from(shape, 1)}, scalar(shape, 0));
    g.set_slices(i, op("Slice", {g.rows(), begin, size}), g.row_indices(), shape);
    begin = begin + (shape * along);
  }
}

void concat_gradient(G g) {
  const size_t count = g.num_inputs() - 1;
  if (const std::optional<Ints> given = g.input(count).ints(); g.is_sparse() && given) {
    const int64_t known = given->front() + (given->front() < 0 ? g.input().rank() : 0);
    if (known >= 0) return known == 0 ? share_rows(g) : share_columns(g, known);
  }
  const Value axis = cast_to(g.input(count), DType::kInt32) % rank_of(g.input());
  Values parts;
  for (size_t i = 0; i < count; ++i) parts.push_back(g.input(i));
  Values shapes;
  if (std::all_of(parts.begin(), parts.end(),
                  [](Value part) { return part.shape().is_fully_known(); })) {
    for (const Value part : parts) shapes.push_back(shape_of(part));
  } else {
    shapes = op_list("ShapeN", parts);
  }

  // Like TensorFlow, slice a few parts out one by one, and split many at once.
  constexpr size_t kMostSliced = 16;
  if (count > kMostSliced) {
    const Value table = op_list("Pack", shapes, {{"axis", int64_t{1}}})[0];
    const Value sizes = gather(table, axis);
    parts = op_list("SplitV", Values{g.grad(), sizes, axis},
                    {{"num_split", static_cast<int64_t>(count)}});
  } else {
    Values operands{axis};
    operands.insert(operands.end(), shapes.begin(), shapes.end());
    const Values offsets = op_list("ConcatOffset", operands);
    for (size_t i = 0; i < count; ++i) parts[i] = op("Slice", {g.grad(), offsets[i], shapes[i]});
  }
  for (size_t i = 0; i < count; ++i) g.set(i, parts[i]);
}

void concat_offset_shape(ShapeContext& c) {
  for (size_t i = 1; i < c.num_inputs(); ++i) c.set_output(c.input(i), i - 1);
}

/// Gives each output the shape of `value`, but for the axis, which is returned if it is known.
std::optional<int> split_along(ShapeContext& c, const Shape& value, std::optional<int64_t> axis) {
  if (c.outputs().empty()) reject("Number of ways to split should be > 0");
  if (!value.has_rank()) return std::nullopt;
  for (TensorType& output : c.outputs()) output.shape = axis ? value : Shape::of_rank(value.rank());
  return axis ? std::optional(checked_axis(*axis, value.rank())) : std::nullopt;
}

void split_shape(ShapeContext& c) {
  const std::optional<int> axis = split_along(c, c.input(1), c.scalar(0));
  if (!axis || c.input(1)[*axis] == kUnknown) return;
  const int64_t size = c.input(1)[*axis];
  const int64_t count = std::ssize(c.outputs());
  if (size % count != 0) {
    reject("Dimension size must be evenly divisible by ", count, " but is ", size);
  }
  for (TensorType& output : c.outputs()) output.shape[*axis] = size / count;
}

/// Works out the one size that is -1, if the total is known.
void complete_sizes(Ints& sizes, int64_t total) {
  if (std::count(sizes.begin(), sizes.end(), -1) > 1) reject("size_splits can only have one -1");
  int64_t sum = 0;
  for (const int64_t size : sizes) {
    if (size < -1) reject("Split size must be >= 0, but is ", size);
    sum = add_dims(sum, std::max(size, int64_t{0}));
  }
  if (total == kUnknown) return;
  const auto open = std::find(sizes.begin(), sizes.end(), -1);
  if (open == sizes.end() ? sum != total : sum > total) {
    reject("can't split axis of size ", total, " into pieces that add up to ", sum);
  }
  if (open != sizes.end()) *open = total - sum;
}

void split_v_shape(ShapeContext& c) {
  merge_dims(with_rank(c.input(1), 1)[0], std::ssize(c.outputs()));
  const std::optional<int> axis = split_along(c, c.input(0), c.scalar(2));
  if (!axis) return;
  std::optional<Ints> sizes = c.ints(1);
  if (sizes) complete_sizes(*sizes, c.input(0)[*axis]);
  for (size_t i = 0; i < c.outputs().size(); ++i) {
    c.outputs()[i].shape[*axis] = sizes ? (*sizes)[i] : kUnknown;
  }
}

void tile_shape(ShapeContext& c) {
  const Shape multiples = c.input_as_shape(1);
  const int rank = multiples.has_rank() ? multiples.rank() : c.input(0).rank();
  if (rank < 0) return;
  Shape shape = with_rank(c.input(0), rank);
  for (int axis = 0; axis < rank; ++axis)
    shape[axis] = multiply_dims(shape[axis], dim_of(multiples, axis));
  c.set_output(shape);
}

/// Reads each axis as (repeat, position), and sums over the repeats.
void tile_gradient(G g) {
  const Value table = op("Pack", {g.input(1), shape_of(g.input(), g.input(1).dtype())});
  const Value shape = reshape(op("Transpose", {table, index_vector(table, {1, 0})}), Ints{-1});
  const Value end = size_of(shape);
  g.set(reduce_sum(reshape(g.grad(), shape), op("Range", {scalar(end, 0), end, scalar(end, 2)})));
}

void pad_shape(ShapeContext& c) {
  const Shape table = merge_shapes(c.input(1), {c.input(0).rank(), 2});
  if (table[0] == kUnknown || table[0] > Shape::kMaxRank) return;
  Shape shape = with_rank(c.input(0), static_cast<int>(table[0]));
  const PartialInts paddings = c.partial_ints(1).value_or(PartialInts(2 * shape.dims().size()));
  for (size_t i = 0; i < paddings.size(); ++i) {
    if (paddings[i].value_or(0) < 0) reject("Paddings must be non-negative");
    int64_t& size = shape[static_cast<int>(i / 2)];
    size = add_dims(size, paddings[i].value_or(kUnknown));
  }
  c.set_output(shape);
}

void pad_gradient(G g) {
  const Value paddings = g.input(1);
  const Value column = op("Pack", {rank_of(g.input()), index_scalar(paddings, 1)});
  const Value before =
      reshape(op("Slice", {paddings, index_vector(paddings, {0, 0}), column}), Ints{-1});
  g.set(op("Slice", {g.grad(), before, shape_of(g.input(), before.dtype())}));
}

/// Pads the elements' positions in the same way, to learn where each gradient belongs.
void mirror_pad_gradient(G g) {
  const Value shape = shape_of(g.input());
  const Value size = size_of(g.input());
  const Value positions = reshape(range(size), shape);
  const Value sources = op("MirrorPad", {positions, g.input(1)}, g.attrs_for("MirrorPad"));
  g.set(reshape(op("UnsortedSegmentSum", {g.grad(), sources, size}), shape));
}

constexpr auto kJoiningOps = std::to_array<Entry>({
    {"Pack", "(values: N*T) -> (output: T) [N: int, T: type, axis: int=0]", pack_shape,
     pack_gradient},
    {"Unpack", "(value: T) -> (output: num*T) [num: int, T: type, axis: int=0]", unpack_shape,
     unpack_gradient},
    {"ConcatV2", "(values: N*T, axis: Tidx) -> (output: T) [N: int, T: type, Tidx: {index}=int32]",
     concat_shape, concat_gradient},
    {"ConcatOffset",
     "(concat_dim: int32, shape: N*shape_type) -> (offset: N*shape_type) [N: int, shape_type: "
     "{index}=int32]",
     concat_offset_shape, no_gradient},
    {"Split", "(split_dim: int32, value: T) -> (output: num_split*T) [num_split: int, T: type]",
     split_shape, [](G g) { g.set(1, concat(g.grads(), g.input(0))); }},
    {"SplitV",
     "(value: T, size_splits: Tlen, split_dim: int32) -> (output: num_split*T) [num_split: int, T: "
     "type, Tlen: {index}=int64]",
     split_v_shape, [](G g) { g.set(concat(g.grads(), g.input(2))); }},
    {"Tile",
     "(input: T, multiples: Tmultiples) -> (output: T) [T: type, Tmultiples: {index}=int32]",
     tile_shape, tile_gradient},
    {"Pad", "(input: T, paddings: Tpaddings) -> (output: T) [T: type, Tpaddings: {index}=int32]",
     pad_shape, pad_gradient},
    {"PadV2",
     "(input: T, paddings: Tpaddings, constant_values: T) -> (output: T) [T: type, Tpaddings: "
     "{index}=int32]",
     pad_shape, pad_gradient},
    {"MirrorPad",
     "(input: T, paddings: Tpaddings) -> (output: T) [T: type, Tpaddings: {index}=int32, mode: "
     "string]",
     pad_shape, mirror_pad_gradient},
});

}  // namespace

std::span<const Entry> joining_ops() { return kJoiningOps; }

}  // namespace graphloop::graph::ops
