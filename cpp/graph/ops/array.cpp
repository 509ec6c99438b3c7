// Ops that make a tensor, pass one on, ask for its shape, or give it another.
#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kIdentity = "(input: T) -> (output: T) [T: type]";
constexpr std::string_view kMeasure =
    "(input: T) -> (output: out_type) [T: type, out_type: {index}=int32]";

void checked_against_attr_shape(ShapeContext& c) {
  merge_shapes(c.input(0), c.attr<Shape>("shape"));
  shape_from_attr(c);
}

void ensure_shape_shape(ShapeContext& c) {
  c.set_output(merge_shapes(c.input(0), c.attr<Shape>("shape")));
}

void identity_n_shape(ShapeContext& c) {
  for (size_t i = 0; i < c.num_inputs(); ++i) {
    c.set_output(c.input(i), i);
    c.outputs()[i].handle = c.type(i).handle;
  }
}

void identity_n_gradient(G g) {
  for (uint32_t i = 0; i < g.num_inputs(); ++i) g.set(i, g.gradient(i));
}

void check_numerics_gradient(G g) {
  const std::string message = "Not a number (NaN) or infinity (Inf) values detected in gradient. " +
                              g.attr<std::string>("message");
  g.set(op("CheckNumerics", {g.grad()}, {{"message", message}}));
}

void prevent_gradient(G g) {
  throw Error("LookupError",
              cat("Gradient explicitly disabled. Reason: ", g.attr<std::string>("message")));
}

void shape_op_shape(ShapeContext& c) {
  for (size_t i = 0; i < c.num_inputs(); ++i) c.set_output({c.input(i).rank()}, i);
}

/// The size that the one open axis of `shape` must have to hold `elements`.
int64_t remaining_size(const Shape& shape, int open_axis, int64_t elements) {
  Shape rest = shape;
  rest.erase(open_axis);
  const int64_t known = rest.num_elements();
  if (known == kUnknown || known == 0) return kUnknown;
  if (elements % known != 0) {
    reject("Dimension size must be evenly divisible by ", known, " but is ", elements);
  }
  return elements / known;
}

void reshape_shape(ShapeContext& c) {
  const bool is_one_size = c.input(1).is_scalar();
  Shape shape = is_one_size ? shape_from({c.scalar(1)}) : c.input_as_shape(1);
  const std::optional<PartialInts> sizes = c.partial_ints(1);
  if (sizes && std::count(sizes->begin(), sizes->end(), kUnknown) > 1) {
    reject("Only one input size may be -1");
  }
  const int64_t elements = c.input(0).num_elements();
  if (elements != kUnknown && shape.is_fully_known() && shape.num_elements() != elements) {
    reject("Cannot reshape a tensor with ", elements, " elements to shape ", shape.to_string(),
           " (", shape.num_elements(), " elements)");
  }
  const auto* open = std::find(shape.begin(), shape.end(), kUnknown);
  if (elements != kUnknown && open != shape.end()) {
    const auto axis = static_cast<int>(open - shape.begin());
    shape[axis] = remaining_size(shape, axis, elements);
  }
  c.set_output(shape);
}

void reshape_to_input(G g) { g.set(reshape(g.grad(), shape_of(g.input()))); }

void reshape_gradient(G g) {
  const Shape& input = g.input().shape();
  const bool one_open_axis = std::count(input.begin(), input.end(), kUnknown) == 1 &&
                             std::count(input.begin(), input.end(), 0) == 0;
  if (!one_open_axis) return reshape_to_input(g);
  g.set(reshape(g.grad(), Ints(input.begin(), input.end())));
}

void expand_dims_shape(ShapeContext& c) {
  const std::optional<int64_t> axis = c.scalar(1);
  Shape shape = c.input(0);
  if (!axis || !shape.has_rank()) return;
  shape.insert(checked_axis(*axis, shape.rank() + 1), 1);
  c.set_output(shape);
}

void squeeze_shape(ShapeContext& c) {
  Shape shape = c.input(0);
  Ints axes = c.attr<Ints>("squeeze_dims");
  if (!shape.has_rank() || (axes.empty() && !shape.is_fully_known())) return;
  for (int64_t& axis : axes) axis = checked_axis(axis, shape.rank());
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    const bool named = std::find(axes.begin(), axes.end(), axis) != axes.end();
    if (named && shape[axis] != 1 && shape[axis] != kUnknown) {
      reject("Can not squeeze dim[", axis, "], expected a dimension of 1, got ", shape[axis]);
    }
    if (named || (axes.empty() && shape[axis] == 1)) shape.erase(axis);
  }
  c.set_output(shape);
}

void transpose_shape(ShapeContext& c) {
  const std::optional<Ints> order = c.ints(1);
  if (!order) {
    if (c.input(0).has_rank()) c.set_output(Shape::of_rank(c.input(0).rank()));
    return;
  }
  if (c.input(0).has_rank()) merge_dims(c.input(0).rank(), std::ssize(*order));
  const Shape input = with_rank(c.input(0), static_cast<int>(order->size()));
  Shape shape;
  std::array<bool, Shape::kMaxRank> taken{};
  for (const int64_t each : *order) {
    const int axis = checked_axis(each, input.rank());
    if (std::exchange(taken[static_cast<size_t>(axis)], true)) {
      reject("Axis ", axis, " is in the permutation twice");
    }
    shape.push_back(input[axis]);
  }
  c.set_output(shape);
}

void transpose_gradient(G g) {
  Value order = g.input(1);
  const Ints known = order.ints().value_or(Ints{-1});
  if (std::any_of(known.begin(), known.end(), [](int64_t axis) { return axis < 0; })) {
    order = order % cast_to(size_of(order), order.dtype());
  }
  g.set(op("Transpose", {g.grad(), op("InvertPermutation", {order})}));
}

void vector_shape(ShapeContext& c) { c.set_output(with_rank(c.input(0), 1)); }

void fill_shape(ShapeContext& c) {
  with_rank(c.input(1), 0);
  for (const std::optional<int64_t>& size : c.partial_ints(0).value_or(PartialInts{})) {
    if (size && *size < 0) reject("Fill dimensions must be >= 0, but one is ", *size);
  }
  shape_from_first_input(c);
}

void fill_gradient(G g) {
  g.set(1, reduce_sum(reshape(g.grad(), Ints{-1}), index_scalar(g.grad(), 0)));
}

void broadcast_to_shape(ShapeContext& c) {
  const Shape shape = c.input_as_shape(1);
  check_rank_at_least(shape, c.input(0).rank());
  c.set_output(c.input(0).has_rank() ? merge_shapes(shape, broadcast(c.input(0), shape)) : shape);
}

void broadcast_to_gradient(G g) {
  const Value shape = shape_of(g.input(), g.input(1).dtype());
  const Value axes = op_list("BroadcastGradientArgs", Values{g.input(1), shape})[1];
  g.set(reshape(reduce_sum(g.grad(), axes, true), shape));
}

void broadcast_args_shape(ShapeContext& c) {
  const int64_t first = with_rank(c.input(0), 1)[0];
  const int64_t second = with_rank(c.input(1), 1)[0];
  c.set_output({first == kUnknown || second == kUnknown ? kUnknown : std::max(first, second)});
}

void vectors_shape(ShapeContext& c) {
  for (TensorType& output : c.outputs()) output.shape = {kUnknown};
}

void diag_shape(ShapeContext& c) {
  check_rank_at_least(c.input(0), 1);
  c.set_output(c.input(0).concat(c.input(0)));
}

void diag_part_shape(ShapeContext& c) {
  const Shape& input = c.input(0);
  if (!input.has_rank()) return;
  if (input.is_scalar() || input.rank() % 2 != 0) reject("Input must have even and non-zero rank");
  c.set_output(
      merge_shapes(leading_dims(input, input.rank() / 2), dims_from(input, input.rank() / 2)));
}

/// The one diagonal that `k` names. TensorFlow also takes a band of them.
std::optional<int64_t> single_diagonal(const ShapeContext& c) {
  const std::optional<Ints> k = c.ints(1);
  if (k && (k->empty() || k->front() != k->back())) {
    throw Error("UnimplementedError", "graphloop takes one diagonal as `k`, not a band");
  }
  return k ? std::optional(k->front()) : std::nullopt;
}

void matrix_diag_shape(ShapeContext& c) {
  const std::optional<int64_t> k = single_diagonal(c);
  const std::optional<int64_t> rows = c.scalar(2);
  const std::optional<int64_t> columns = c.scalar(3);
  const int64_t length = dim_of(c.input(0), -1);
  Shape matrix = Shape::of_rank(2);
  if (k && rows && columns && length != kUnknown) {
    const Shape least{length + std::max(-*k, int64_t{0}), length + std::max(*k, int64_t{0})};
    const int64_t side = std::max(least[0], least[1]);
    matrix = *rows == -1 && *columns == -1
                 ? Shape{side, side}
                 : Shape{*rows == -1 ? least[0] : *rows, *columns == -1 ? least[1] : *columns};
    if (matrix[0] < least[0] || matrix[1] < least[1])
      reject("The diagonal does not fit the matrix");
  }
  c.set_output(leading_dims(c.input(0), -1).concat(matrix));
}

void matrix_diag_gradient(G g) {
  g.set(op("MatrixDiagPartV3", {g.grad(), g.input(1), scalar(g.grad(), 0)}));
}

void matrix_diag_part_shape(ShapeContext& c) {
  const std::optional<int64_t> k = single_diagonal(c);
  const int64_t rows = dim_of(c.input(0), -2);
  const int64_t columns = dim_of(c.input(0), -1);
  int64_t length = kUnknown;
  if (k && rows != kUnknown && columns != kUnknown) {
    length = std::min(rows + std::min(*k, int64_t{0}), columns - std::max(*k, int64_t{0}));
    if (length < 0) reject("The matrix has no diagonal ", *k);
  }
  c.set_output(leading_dims(c.input(0), -2).concat({length}));
}

void matrix_diag_part_gradient(G g) {
  const Values sizes =
      op_list("Unpack", Values{elements_from(shape_of(g.input()), -2)}, {{"num", int64_t{2}}});
  g.set(op("MatrixDiagV3", {g.grad(), g.input(1), sizes[0], sizes[1], scalar(g.grad(), 0)}));
}

void band_part_shape(ShapeContext& c) {
  check_rank_at_least(c.input(0), 2);
  c.set_output(c.input(0));
}

constexpr auto kArrayOps = std::to_array<Entry>({
    {"Const", "() -> (output: dtype) [dtype: type]", unknown_shape, no_gradient},
    {"Placeholder", "() -> (output: dtype) [dtype: type, shape: shape=?]", shape_from_attr,
     no_gradient},
    {"PlaceholderWithDefault", "(input: dtype) -> (output: dtype) [dtype: type, shape: shape]",
     checked_against_attr_shape, identity_gradient},
    {"Fill", "(dims: index_type, value: T) -> (output: T) [T: type, index_type: {index}=int32]",
     fill_shape, fill_gradient},
    {"ZerosLike", "(x: T) -> (y: T) [T: type]", unchanged_shape, no_gradient},
    {"OnesLike", "(x: T) -> (y: T) [T: {number|bool}]", unchanged_shape, no_gradient},

    {"Identity", kIdentity, unchanged_shape, identity_gradient},
    {"IdentityN", "(input: T) -> (output: T) [T: types]", identity_n_shape, identity_n_gradient},
    {"StopGradient", kIdentity, unchanged_shape, no_gradient},
    {"PreventGradient", "(input: T) -> (output: T) [T: type, message: string='']", unchanged_shape,
     prevent_gradient},
    {"CheckNumerics", "(tensor: T) -> (output: T) [T: {real}, message: string]", unchanged_shape,
     check_numerics_gradient, State::kOrdered},
    {"EnsureShape", "(input: T) -> (output: T) [shape: shape, T: type]", ensure_shape_shape,
     identity_gradient},

    {"Shape", kMeasure, shape_op_shape, no_gradient},
    {"ShapeN", "(input: N*T) -> (output: N*out_type) [N: int, T: type, out_type: {index}=int32]",
     shape_op_shape, no_gradient},
    {"Size", kMeasure, scalar_shape, no_gradient},
    {"Rank", "(input: T) -> (output: int32) [T: type]", scalar_shape, no_gradient},
    {"BroadcastArgs", "(s0: T, s1: T) -> (r0: T) [T: {index}=int32]", broadcast_args_shape,
     no_gradient},
    {"BroadcastGradientArgs", "(s0: T, s1: T) -> (r0: T, r1: T) [T: {index}=int32]", vectors_shape,
     no_gradient},
    {"InvertPermutation", "(x: T) -> (y: T) [T: {index}=int32]", vector_shape, no_gradient},

    {"Reshape", "(tensor: T, shape: Tshape) -> (output: T) [T: type, Tshape: {index}=int32]",
     reshape_shape, reshape_gradient},
    {"ExpandDims", "(input: T, dim: Tdim) -> (output: T) [T: type, Tdim: {index}=int32]",
     expand_dims_shape, reshape_to_input},
    {"Squeeze", "(input: T) -> (output: T) [T: type, squeeze_dims: ints=[]]", squeeze_shape,
     reshape_to_input},
    {"Transpose", "(x: T, perm: Tperm) -> (y: T) [T: type, Tperm: {index}=int32]", transpose_shape,
     transpose_gradient},
    {"BroadcastTo", "(input: T, shape: Tidx) -> (output: T) [T: type, Tidx: {index}=int32]",
     broadcast_to_shape, broadcast_to_gradient},

    {"Diag", "(diagonal: T) -> (output: T) [T: {real|index}]", diag_shape,
     [](G g) { g.set(op("DiagPart", {g.grad()})); }},
    {"DiagPart", "(input: T) -> (diagonal: T) [T: {real|index}]", diag_part_shape,
     [](G g) { g.set(op("Diag", {g.grad()})); }},
    {"MatrixDiagV3",
     "(diagonal: T, k: int32, num_rows: int32, num_cols: int32, padding_value: T) -> (output: T) "
     "[T: type, align: string='RIGHT_LEFT']",
     matrix_diag_shape, matrix_diag_gradient},
    {"MatrixDiagPartV3",
     "(input: T, k: int32, padding_value: T) -> (diagonal: T) [T: type, align: "
     "string='RIGHT_LEFT']",
     matrix_diag_part_shape, matrix_diag_part_gradient},
    {"MatrixBandPart",
     "(input: T, num_lower: Tindex, num_upper: Tindex) -> (band: T) [T: type, Tindex: "
     "{index}=int64]",
     band_part_shape, [](G g) { g.set(op("MatrixBandPart", {g.grad(), g.input(1), g.input(2)})); }},
});

}  // namespace

std::span<const Entry> array_ops() { return kArrayOps; }

}  // namespace graphloop::graph::ops
