// Sums of lists, ranges, products of matrices, and linear algebra.
#include <algorithm>
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/einsum.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"
#include "graph/range.h"

namespace graphloop::graph::ops {
namespace {

void add_n_shape(ShapeContext& c) {
  unchanged_shape(c);
  Shape shape = c.input(0);
  for (size_t i = 1; i < c.num_inputs(); ++i) shape = merge_shapes(shape, c.input(i));
  c.set_output(shape);
}

void accumulate_n_shape(ShapeContext& c) {
  add_n_shape(c);
  c.set_output(merge_shapes(c.outputs()[0].shape, c.attr<Shape>("shape")));
}

void add_n_gradient(G g) {
  for (size_t i = 0; i < g.num_inputs(); ++i) g.set(i, g.gradient());
}

/// The condition is like the choices, or a scalar, or a vector that chooses rows.
void select_shape(ShapeContext& c) {
  Shape shape = merge_shapes(c.input(1), c.input(2));
  const Shape& condition = c.input(0);
  if (condition.rank() > 1) shape = merge_shapes(shape, condition);
  if (condition.rank() == 1 && shape.has_rank()) {
    check_rank_at_least(shape, 1);
    shape[0] = merge_dims(shape[0], condition[0]);
  }
  c.set_output(shape);
}

void select_gradient(G g) {
  const Value zeros = zeros_like(g.input(1));
  g.set(1, op("Select", {g.input(0), g.grad(), zeros}));
  g.set(2, op("Select", {g.input(0), zeros, g.grad()}));
}

int64_t known_range_size(const ShapeContext& c) {
  if (!is_floating(c.type(0).dtype)) {
    const std::array bounds{c.scalar(0), c.scalar(1), c.scalar(2)};
    const auto& [start, limit, delta] = bounds;
    return start && limit && delta ? range_size(*start, *limit, *delta) : kUnknown;
  }
  const std::array bounds{c.value(0), c.value(1), c.value(2)};
  const auto& [start, limit, delta] = bounds;
  return start && limit && delta ? range_size(*start, *limit, *delta) : kUnknown;
}

void range_shape(ShapeContext& c) {
  for (size_t i = 0; i < c.num_inputs(); ++i) with_rank(c.input(i), 0);
  c.set_output({known_range_size(c)});
}

void lin_space_shape(ShapeContext& c) {
  const std::optional<int64_t> size = c.scalar(2);
  if (size && *size <= 0) reject("Requires num > 0: ", *size);
  c.set_output({size.value_or(kUnknown)});
}

/// The last two axes multiply, and those before them broadcast.
Shape product_shape(const Shape& a, bool transpose_a, const Shape& b, bool transpose_b) {
  merge_dims(dim_of(a, transpose_a ? -2 : -1), dim_of(b, transpose_b ? -1 : -2));
  return broadcast(leading_dims(a, -2), leading_dims(b, -2))
      .concat({dim_of(a, transpose_a ? -1 : -2), dim_of(b, transpose_b ? -2 : -1)});
}

void matmul_shape(ShapeContext& c) {
  c.set_output(product_shape(with_rank(c.input(0), 2), c.attr<bool>("transpose_a"),
                             with_rank(c.input(1), 2), c.attr<bool>("transpose_b")));
}

void batch_matmul_shape(ShapeContext& c) {
  c.set_output(product_shape(c.input(0), c.attr<bool>("adj_x"), c.input(1), c.attr<bool>("adj_y")));
}

Value matmul(Value a, bool transpose_a, Value b, bool transpose_b) {
  if (a.rank() == 2 && b.rank() == 2) {
    return op("MatMul", {a, b}, {{"transpose_a", transpose_a}, {"transpose_b", transpose_b}});
  }
  return op("BatchMatMulV2", {a, b}, {{"adj_x", transpose_a}, {"adj_y", transpose_b}});
}

std::pair<Value, Value> product_gradients(G g, bool transpose_a, bool transpose_b) {
  const Value a = g.input(0);
  const Value b = g.input(1);
  std::pair<Value, Value> grads;
  if (g.wants(0)) {
    grads.first = transpose_a ? matmul(b, transpose_b, g.grad(), true)
                              : matmul(g.grad(), false, b, !transpose_b);
  }
  if (g.wants(1)) {
    grads.second = transpose_b ? matmul(g.grad(), true, a, transpose_a)
                               : matmul(a, !transpose_a, g.grad(), false);
  }
  return grads;
}

void matmul_gradient(G g) {
  const auto [da, db] =
      product_gradients(g, g.attr<bool>("transpose_a"), g.attr<bool>("transpose_b"));
  g.set(0, da);
  g.set(1, db);
}

Value batch_of(Value shape) { return elements_before(shape, index_vector(shape, {-2})); }

/// Sets both inputs' gradients, either of which may be none, from ones with the output's batch.
void set_summed_over_batch(G g, Value da, Value db) {
  const Shape batch = leading_dims(g.input(0).shape(), -2);
  if (!batch.is_fully_known() || batch != leading_dims(g.input(1).shape(), -2)) {
    const Values shapes{shape_of(g.input(0)), shape_of(g.input(1))};
    const Values axes =
        op_list("BroadcastGradientArgs", Values{batch_of(shapes[0]), batch_of(shapes[1])});
    if (da) da = reshape(reduce_sum(da, axes[0]), shapes[0]);
    if (db) db = reshape(reduce_sum(db, axes[1]), shapes[1]);
  }
  g.set(0, da);
  g.set(1, db);
}

void batch_matmul_gradient(G g) {
  const auto [da, db] = product_gradients(g, g.attr<bool>("adj_x"), g.attr<bool>("adj_y"));
  set_summed_over_batch(g, da, db);
}

void square_matrix_shape(ShapeContext& c) {
  const int64_t size = merge_dims(dim_of(c.input(0), -2), dim_of(c.input(0), -1));
  c.set_output(leading_dims(c.input(0), -2).concat({size, size}));
}

void determinant_shape(ShapeContext& c) {
  square_matrix_shape(c);
  c.set_output(leading_dims(c.input(0), -2));
}

void solve_shape(ShapeContext& c) {
  square_matrix_shape(c);
  c.set_output(product_shape(c.outputs()[0].shape, false, c.input(1), false));
}

void matrix_inverse_gradient(G g) {
  const bool adjoint = g.attr<bool>("adjoint");
  const Value inverse = g.output();
  g.set(-matmul(inverse, !adjoint, matmul(g.grad(), adjoint, inverse, !adjoint), false));
}

void determinant_gradient(G g) {
  const Value scale = expand_dims(expand_dims(g.grad() * g.output(), -1), -1);
  g.set(scale * op("MatrixInverse", {g.input()}, {{"adjoint", true}}));
}

void solve_gradient(G g) {
  const bool adjoint = g.attr<bool>("adjoint");
  const std::string_view name = g.node().op().name;
  Attrs transposed = g.attrs_for(name);
  transposed.set("adjoint", !adjoint);
  const Value db = op(name, {g.input(0), g.grad()}, transposed);
  Value da = -(adjoint ? matmul(g.output(), false, db, true) : matmul(db, false, g.output(), true));
  if (name == "MatrixTriangularSolve") {
    const bool lower = g.attr<bool>("lower");
    da = op("MatrixBandPart",
            {da, index_scalar(da, lower ? -1 : 0), index_scalar(da, lower ? 0 : -1)});
    return set_summed_over_batch(g, da, db);
  }
  g.set(0, da);
  g.set(1, db);
}

/// With A = L L', this is the symmetric part of inv(L)' P inv(L), where P is the lower triangle of
/// L' dL with its diagonal halved.
void cholesky_gradient(G g) {
  const Value product = matmul(g.output(), true, g.grad(), false);
  const auto band = [&](int64_t below) {
    return op("MatrixBandPart", {product, index_scalar(product, below), index_scalar(product, 0)});
  };
  const Value lower = band(-1);
  const Value middle = lower - (0.5 * band(0));
  const Value inverse = op("MatrixInverse", {g.output()});
  const Value one_way = matmul(inverse, true, matmul(middle, false, inverse, false), false);
  g.set(0.5 * (one_way + matmul(inverse, true, matmul(middle, true, inverse, false), false)));
}

void qr_shape(ShapeContext& c) {
  if (!c.input(0).has_rank()) return;
  check_rank_at_least(c.input(0), 2);
  Shape q = c.input(0);
  Shape r = q;
  const int last = q.rank() - 1;
  // An unknown size is negative, and so is then the lesser.
  q[last] = r[last - 1] =
      c.attr<bool>("full_matrices") ? q[last - 1] : std::min(q[last - 1], q[last]);
  c.set_output(q);
  c.set_output(r, 1);
}

constexpr auto kMathOps = std::to_array<Entry>({
    {"AddN", "(inputs: N*T) -> (sum: T) [N: int, T: {number|variant}]", add_n_shape,
     add_n_gradient},
    {"AccumulateNV2", "(inputs: N*T) -> (sum: T) [N: int, T: {number}, shape: shape]",
     accumulate_n_shape, add_n_gradient},
    {"Select", "(condition: bool, t: T, e: T) -> (output: T) [T: type]", select_shape,
     select_gradient},
    {"Range",
     "(start: Tidx, limit: Tidx, delta: Tidx) -> (output: Tidx) [Tidx: "
     "{signed|uint16|uint32}=int32]",
     range_shape, no_gradient},
    {"LinSpace", "(start: T, stop: T, num: Tidx) -> (output: T) [T: {real}, Tidx: {index}=int32]",
     lin_space_shape, no_gradient},
    {"MatMul",
     "(a: T, b: T) -> (product: T) [transpose_a: bool=false, transpose_b: bool=false, T: {number}, "
     "grad_a: bool=false, grad_b: bool=false]",
     matmul_shape, matmul_gradient},
    {"BatchMatMulV2",
     "(x: T, y: T) -> (output: T) [T: {number}, adj_x: bool=false, adj_y: bool=false, grad_x: "
     "bool=false, grad_y: bool=false]",
     batch_matmul_shape, batch_matmul_gradient},
    {"Einsum", "(inputs: N*T) -> (output: T) [equation: string, N: int, T: type]", einsum_shape,
     einsum_gradient},
    {"MatrixInverse", "(input: T) -> (output: T) [adjoint: bool=false, T: {real}]",
     square_matrix_shape, matrix_inverse_gradient},
    {"MatrixDeterminant", "(input: T) -> (output: T) [T: {real}]", determinant_shape,
     determinant_gradient},
    {"MatrixSolve", "(matrix: T, rhs: T) -> (output: T) [adjoint: bool=false, T: {real}]",
     solve_shape, solve_gradient},
    {"MatrixTriangularSolve",
     "(matrix: T, rhs: T) -> (output: T) [lower: bool=true, adjoint: bool=false, T: {real}]",
     solve_shape, solve_gradient},
    {"Cholesky", "(input: T) -> (output: T) [T: {real}]", square_matrix_shape, cholesky_gradient},
    {"Qr", "(input: T) -> (q: T, r: T) [full_matrices: bool=false, T: {real}]", qr_shape},
});

}  // namespace

std::span<const Entry> math_ops() { return kMathOps; }

}  // namespace graphloop::graph::ops
