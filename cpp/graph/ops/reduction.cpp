// Ops that combine the elements along some axes: reductions and scans.
#include <algorithm>
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kReduction =
    "(input: T, reduction_indices: Tidx) -> (output: T) [keep_dims: bool=false, T: {number}, Tidx: "
    "{index}=int32]";
constexpr std::string_view kLogicalReduction =
    "(input: bool, reduction_indices: Tidx) -> (output: bool) [keep_dims: bool=false, Tidx: "
    "{index}=int32]";
constexpr std::string_view kArgReduction =
    "(input: T, dimension: Tidx) -> (output: output_type) [T: {number|bool}, Tidx: {index}=int32, "
    "output_type: {index}=int64]";
constexpr std::string_view kScan =
    "(x: T, axis: Tidx) -> (out: T) [exclusive: bool=false, reverse: bool=false, T: {number}, "
    "Tidx: {index}=int32]";

Shape reduce(const Shape& input, const Ints& axes, bool keep_dims) {
  std::array<bool, Shape::kMaxRank> reduced{};
  for (const int64_t axis : axes) {
    if (axis < -input.rank() || axis >= input.rank()) {
      reject("Invalid reduction dimension ", axis, " for input with ", input.rank(),
             " dimensions.");
    }
    reduced[static_cast<size_t>(checked_axis(axis, input.rank()))] = true;
  }
  Shape shape;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!reduced[static_cast<size_t>(axis)]) {
      shape.push_back(input[axis]);
    } else if (keep_dims) {
      shape.push_back(1);
    }
  }
  return shape;
}

void reduction_shape(ShapeContext& c) {
  if (!c.input(0).has_rank()) return;
  const bool keep_dims = c.attr<bool>("keep_dims");
  if (const std::optional<Ints> axes = c.ints(1)) {
    c.set_output(reduce(c.input(0), *axes, keep_dims));
  } else if (keep_dims) {
    c.set_output(Shape::of_rank(c.input(0).rank()));
  }
}

void arg_reduction_shape(ShapeContext& c) {
  if (!c.input(0).has_rank()) return;
  check_rank_at_least(c.input(0), 1);
  const std::optional<int64_t> axis = c.scalar(1);
  c.set_output(axis ? reduce(c.input(0), {*axis}, false) : Shape::of_rank(c.input(0).rank() - 1));
}

void scan_shape(ShapeContext& c) {
  const std::optional<int64_t> axis = c.scalar(1);
  if (axis && c.input(0).has_rank()) checked_axis(*axis, c.input(0).rank());
  c.set_output(c.input(0));
}

/// The reduced axes, counted from the front.
Value positive_axes(G g, Value rank) { return (cast_to(g.input(1), DType::kInt32) + rank) % rank; }

/// The input's shape, with 1 for each reduced axis.
Value kept_shape(G g, Value input_shape) {
  const std::optional<Ints> known_axes = g.input(1).ints();
  if (known_axes && g.input().shape().is_fully_known()) {
    const Shape kept = reduce(g.input().shape(), *known_axes, true);
    return index_vector(input_shape, {kept.begin(), kept.end()});
  }
  const Value rank = size_of(input_shape);
  const Value axes = positive_axes(g, rank);
  const Value all_axes = range(rank);
  const Value ones = op("Fill", {shape_of(axes), scalar(rank, 1)});
  return op("DynamicStitch", {all_axes, axes, input_shape, ones});
}

/// `value`, which has the output's shape, with the reduced axes put back as 1s.
Value with_kept_dims(G g, Value value, Value input_shape) {
  return g.attr<bool>("keep_dims") ? value : reshape(value, kept_shape(g, input_shape));
}

/// The output's gradient, repeated along the reduced axes.
Value spread_grad(G g) {
  const Shape& input = g.input().shape();
  const std::optional<Ints> axes = g.input(1).ints();
  if (axes && input.has_rank() && reduce(input, *axes, false).is_scalar()) {
    const Value grad = reshape(g.grad(), Ints(input.dims().size(), 1));
    return op("Tile", {grad, shape_of(g.input())});
  }
  if (axes && input.is_fully_known()) {
    const Shape kept = reduce(input, *axes, true);
    Ints multiples;
    for (int axis = 0; axis < input.rank(); ++axis)
      multiples.push_back(kept[axis] == 1 ? input[axis] : 1);
    const Value grad = reshape(g.grad(), Ints(kept.begin(), kept.end()));
    return op("Tile", {grad, index_vector(grad, multiples)});
  }
  const Value input_shape = shape_of(g.input());
  return op("BroadcastTo", {with_kept_dims(g, g.grad(), input_shape), input_shape});
}

Value product_of(Value sizes) { return op("Prod", {sizes, index_scalar(sizes, 0)}); }

void mean_gradient(G g) {
  const Value spread = spread_grad(g);
  const int64_t inputs = g.input().shape().num_elements();
  const int64_t outputs = g.output().shape().num_elements();
  if (inputs != kUnknown && outputs != kUnknown) {
    const int64_t count = inputs / std::max(outputs, int64_t{1});
    return g.set(spread / scalar(spread, static_cast<double>(count)));
  }
  const Value shape = shape_of(g.input());
  const Value axes = positive_axes(g, size_of(shape));
  const Value count = product_of(gather(shape, axes.rank() == 1 ? axes : reshape(axes, Ints{-1})));
  g.set(spread / cast_to(count, spread.dtype()));
}

/// Ties share the gradient equally.
void reduce_extremum_gradient(G g) {
  const Value kept = kept_shape(g, shape_of(g.input()));
  const Value extreme = reshape(g.output(), kept);
  const Value grad = reshape(g.grad(), kept);
  const Value chosen = cast_to(op("Equal", {extreme, g.input()}), grad.dtype());
  g.set(chosen / reshape(reduce_sum(chosen, g.input(1)), kept) * grad);
}

/// The axes below `rank` that are not among `axes`.
Value other_axes(Value axes, Value rank) {
  const Value uses = op("UnsortedSegmentSum", {ones_like(axes), axes, rank});
  return cast_to(reshape(op("Where", {op("Equal", {uses, scalar(uses, 0)})}), Ints{-1}),
                 DType::kInt32);
}

/// Each element's slope is the product of those before it times that of those after it, which
/// unlike a quotient holds where some are zero. The reduced axes are first made into one.
void prod_gradient(G g) {
  const Value shape = shape_of(g.input());
  const Value grad = op("BroadcastTo", {with_kept_dims(g, g.grad(), shape), shape});
  const Value rank = rank_of(g.input());
  const Value axes = reshape(positive_axes(g, rank), Ints{-1});
  const Value zero = scalar(rank, 0);
  const Value order = concat({axes, other_axes(axes, rank)}, zero);
  const Value moved = op("Transpose", {g.input(), order});
  const Value table =
      reshape(moved, op("Pack", {product_of(gather(shape, axes)),
                                 product_of(elements_from(gather(shape, order), shape_of(axes)))}));
  const Value before = op("Cumprod", {table, zero}, {{"exclusive", true}});
  const Value after = op("Cumprod", {table, zero}, {{"exclusive", true}, {"reverse", true}});
  const Value slopes = reshape(before * after, shape_of(moved));
  g.set(grad * op("Transpose", {slopes, op("InvertPermutation", {order})}));
}

Value reversed_cumsum(G g, Value x) {
  return op("Cumsum", {x, g.input(1)},
            {{"exclusive", g.attr<bool>("exclusive")}, {"reverse", !g.attr<bool>("reverse")}});
}

void cumprod_gradient(G g) {
  g.set(op("DivNoNan", {reversed_cumsum(g, g.output() * g.grad()), g.input()}));
}

constexpr auto kReductionOps = std::to_array<Entry>({
    {"Sum", kReduction, reduction_shape, [](G g) { g.set(spread_grad(g)); }},
    {"Mean", kReduction, reduction_shape, mean_gradient},
    {"Prod", kReduction, reduction_shape, prod_gradient},
    {"Max", kReduction, reduction_shape, reduce_extremum_gradient},
    {"Min", kReduction, reduction_shape, reduce_extremum_gradient},
    {"All", kLogicalReduction, reduction_shape, no_gradient},
    {"Any", kLogicalReduction, reduction_shape, no_gradient},
    {"ArgMax", kArgReduction, arg_reduction_shape, no_gradient},
    {"ArgMin", kArgReduction, arg_reduction_shape, no_gradient},
    {"Cumsum", kScan, scan_shape, [](G g) { g.set(reversed_cumsum(g, g.grad())); }},
    {"Cumprod", kScan, scan_shape, cumprod_gradient},
});

}  // namespace

std::span<const Entry> reduction_ops() { return kReductionOps; }

}  // namespace graphloop::graph::ops
