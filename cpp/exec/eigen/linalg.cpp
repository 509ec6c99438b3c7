// Small dense linear algebra, in double precision. Plain elimination is used, since Eigen's
// decompositions would add more to the download than these rare ops are worth.
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "base/time_limit.h"
#include "exec/eigen/copy.h"
#include "exec/kernel.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

/// A copy in float64 of a batch of square matrices, or of their transposes.
struct SquareMatrices {
  SquareMatrices(Context& c, const Tensor& x, bool transposed) {
    const int rank = x.rank();
    if (rank < 2 || x.shape()[rank - 1] != x.shape()[rank - 2]) {
      invalid("Input matrices must be square, but have shape ", x.shape().to_string());
    }
    side = x.shape()[rank - 1];
    batch = x.shape().slice(0, rank - 2);
    View view(x.shape());
    if (transposed) std::swap(view.strides[rank - 1], view.strides[rank - 2]);
    values = cast(c.budget(), gather_view(c.pool(), x, view, x.shape()), DType::kFloat64);
  }

  double* operator[](int64_t index) { return values.mutable_data<double>() + index * side * side; }

  Tensor values;
  Shape batch;
  int64_t side;
};

/// Gauss-Jordan elimination with row pivoting. Leaves the solution of `a x = b` in `b`, and returns
/// the determinant, or nothing if `a` is singular.
std::optional<double> eliminate(double* a, int64_t side, double* b, int64_t columns) {
  double determinant = 1;
  for (int64_t k = 0; k < side; ++k) {
    spend(side * (side + columns));
    int64_t best = k;
    for (int64_t row = k + 1; row < side; ++row) {
      if (std::abs(a[row * side + k]) > std::abs(a[best * side + k])) best = row;
    }
    const double pivot = a[best * side + k];
    if (pivot == 0) return std::nullopt;
    determinant *= best == k ? pivot : -pivot;
    if (best != k) {
      std::swap_ranges(a + k * side, a + (k + 1) * side, a + best * side);
      std::swap_ranges(b + k * columns, b + (k + 1) * columns, b + best * columns);
    }
    for (int64_t row = 0; row < side; ++row) {
      const double factor = a[row * side + k] / pivot;
      if (row == k) continue;
      for (int64_t i = k; i < side; ++i) a[row * side + i] -= factor * a[k * side + i];
      for (int64_t i = 0; i < columns; ++i) b[row * columns + i] -= factor * b[k * columns + i];
    }
  }
  for (int64_t i = 0; i < side * columns; ++i) b[i] /= a[i / columns * (side + 1)];
  return determinant;
}

/// `right` is a float64 tensor that may be overwritten.
void solve_into_output(Context& c, SquareMatrices& matrices, Tensor right) {
  const int64_t columns = right.shape()[right.rank() - 1];
  for (int64_t i = 0; i * matrices.side * columns < right.size(); ++i) {
    double* b = right.mutable_data<double>() + i * matrices.side * columns;
    if (!eliminate(matrices[i], matrices.side, b, columns)) invalid("Input is not invertible.");
  }
  c.set_output(0, cast(c.budget(), right, c.output_dtype(0)));
}

void matrix_inverse(Context& c) {
  SquareMatrices matrices(c, c.input(0), c.attr<bool>("adjoint"));
  Tensor identities = zeros(c.pool(), DType::kFloat64, matrices.values.shape());
  for (int64_t row = 0; row * matrices.side < identities.size(); ++row) {
    identities.mutable_data<double>()[row * matrices.side + row % matrices.side] = 1;
  }
  solve_into_output(c, matrices, std::move(identities));
}

void solve_with(Context& c, const Tensor& left, const Tensor& right) {
  SquareMatrices matrices(c, left, c.attr<bool>("adjoint"));
  check_same_shape(matrices.batch.concat({matrices.side}),
                   right.shape().slice(0, std::max(right.rank() - 1, 0)),
                   "The rows of the matrix and of the right-hand side");
  solve_into_output(c, matrices, cast(c.budget(), right, DType::kFloat64).clone(c.budget()));
}

/// Matrices, repeated to fill the batch that they and `other` broadcast to. A shape that does not
/// fit is left for the solver to refuse.
Tensor with_batch_of(Context& c, const Tensor& x, const Shape& other) {
  const Shape unit = other.slice(0, other.rank() - 2).concat({1, 1});
  return x.rank() < 2
             ? x
             : broadcast_to(c.pool(), x, broadcast_shapes(x.shape(), unit).value_or(x.shape()));
}

void triangular_solve(Context& c) {
  const bool lower = c.attr<bool>("lower");
  const auto bands = [&](bool all) { return Tensor::scalar(c.budget(), all ? -1 : 0); };
  const Tensor triangle = c.run_op("MatrixBandPart", {c.input(0), bands(lower), bands(!lower)});
  solve_with(c, with_batch_of(c, triangle, c.input(1).shape()),
             with_batch_of(c, c.input(1), triangle.shape()));
}

void matrix_determinant(Context& c) {
  SquareMatrices matrices(c, c.input(0), false);
  Tensor result = c.allocate(DType::kFloat64, matrices.batch);
  for (int64_t i = 0; i < result.size(); ++i) {
    result.mutable_data<double>()[i] =
        eliminate(matrices[i], matrices.side, nullptr, 0).value_or(0);
  }
  c.set_output(0, cast(c.budget(), result, c.output_dtype(0)));
}

/// False if the matrix is not positive definite.
bool factor_in_place(double* a, int64_t side) {
  for (int64_t row = 0; row < side; ++row) {
    spend(row * row);
    for (int64_t column = 0; column <= row; ++column) {
      double& entry = a[row * side + column];
      for (int64_t k = 0; k < column; ++k) entry -= a[row * side + k] * a[column * side + k];
      if (column == row && !(entry > 0)) return false;
      entry = column == row ? std::sqrt(entry) : entry / a[column * (side + 1)];
    }
    std::fill(a + row * side + row + 1, a + (row + 1) * side, 0.0);
  }
  return true;
}

void cholesky(Context& c) {
  SquareMatrices matrices(c, c.input(0), false);
  const int64_t area = matrices.side * matrices.side;
  for (int64_t i = 0; i * area < matrices.values.size(); ++i) {
    if (factor_in_place(matrices[i], matrices.side)) continue;
    // TensorFlow gives NaN in the lower triangle, and no error.
    for (int64_t k = 0; k < area; ++k)
      matrices[i][k] = k % matrices.side > k / matrices.side ? 0 : NAN;
  }
  c.set_output(0, cast(c.budget(), matrices.values, c.output_dtype(0)));
}

/// Subtracts `scale * v * (v . row)` from each row, in its columns from `first` on.
void reflect_rows(std::span<double> rows, std::span<const double> v, size_t first, double scale) {
  spend(std::ssize(rows));
  for (size_t start = 0; start < rows.size(); start += v.size()) {
    double along = 0;
    for (size_t i = first; i < v.size(); ++i) along += v[i] * rows[start + i];
    for (size_t i = first; i < v.size(); ++i) rows[start + i] -= scale * along * v[i];
  }
}

/// By Householder reflections, with Eigen's signs. A row of `a` or `q` is a column of that matrix,
/// of `height` elements. `a` becomes R, and `q` starts as zeros.
void factor_qr(std::span<double> a, std::span<double> q, size_t height) {
  const size_t steps = std::min(a.size() / height, height);
  std::vector<std::pair<std::vector<double>, double>> reflections(steps);
  for (size_t k = 0; k < steps; ++k) {
    const std::span<double> column = a.subspan(k * height, height);
    auto& [v, scale] = reflections[k];
    v.assign(column.begin(), column.end());
    double below = 0;
    for (size_t i = k + 1; i < height; ++i) below += v[i] * v[i];
    if (below == 0) continue;
    const double length = std::sqrt(v[k] * v[k] + below);
    v[k] += v[k] >= 0 ? length : -length;
    scale = 2 / (v[k] * v[k] + below);
    reflect_rows(a.subspan(k * height), v, k, scale);
    std::ranges::fill(column.subspan(k + 1), 0);
  }
  for (size_t k = 0; k < q.size() / height; ++k) q[k * (height + 1)] = 1;
  for (size_t k = steps; k-- > 0;)
    reflect_rows(q.subspan(k * height), reflections[k].first, k, reflections[k].second);
}

/// The first `rows` rows of the transpose of each matrix.
Tensor transposed_part(Context& c, const Tensor& x, int64_t rows) {
  const int last = x.rank() - 1;
  View view(x.shape());
  std::swap(view.strides[last], view.strides[last - 1]);
  Shape shape = x.shape();
  shape[last] = shape[last - 1];
  shape[last - 1] = rows;
  view.shape = shape;
  return gather_view(c.pool(), x, view, shape);
}

void qr(Context& c) {
  const Tensor& x = c.input(0);
  const int last = x.rank() - 1;
  if (last < 1 || x.size() == 0)
    invalid("Qr needs matrices, but got shape ", x.shape().to_string());
  const int64_t height = x.shape()[last - 1];
  const int64_t width = x.shape()[last];
  const int64_t inner = c.attr<bool>("full_matrices") ? height : std::min(height, width);
  Tensor r = cast(c.budget(), transposed_part(c, x, width), DType::kFloat64);
  Shape shape = r.shape();
  shape[last - 1] = inner;
  Tensor q = zeros(c.pool(), DType::kFloat64, shape);
  for (int64_t i = 0; i * height * width < x.size(); ++i) {
    factor_qr(r.mutable_values<double>().subspan(i * height * width, height * width),
              q.mutable_values<double>().subspan(i * height * inner, height * inner), height);
  }
  c.set_output(0, cast(c.budget(), transposed_part(c, q, height), c.output_dtype(0)));
  c.set_output(1, cast(c.budget(), transposed_part(c, r, inner), c.output_dtype(0)));
}

constexpr KernelDef kLinalgKernels[] = {
    {"MatrixInverse", matrix_inverse},
    {"MatrixSolve", [](Context& c) { solve_with(c, c.input(0), c.input(1)); }},
    {"MatrixTriangularSolve", triangular_solve},
    {"MatrixDeterminant", matrix_determinant},
    {"Cholesky", cholesky},
    {"Qr", qr},
};

}  // namespace

std::span<const KernelDef> linalg_kernels() { return kLinalgKernels; }

}  // namespace graphloop::exec
