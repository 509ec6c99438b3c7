// Matrix products. Eigen's general product is large, so only float32 has it: float64 is made in
// panels that fit the cache, and integers by a plain loop that wraps.
#include "exec/eigen/matmul.h"

#include <algorithm>

#include "base/time_limit.h"
#include "exec/eigen/copy.h"
#include "exec/eigen/eigen.h"
#include "exec/eigen/subnormals.h"
#include "exec/kernel.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

constexpr int64_t kStripRows = 4;
constexpr int64_t kStripBytes = 32;
constexpr int64_t kMostCachedBytes = 32 << 10;
/// A huge product is made in bands of rows, between which the time limit can end it.
constexpr int64_t kBandSteps = int64_t{1} << 31;
constexpr int64_t kLeastBandRows = 64;

/// For a `b` that fits the first cache, where Eigen's packing of both operands does not pay. The
/// last tile each way overlaps the one before it. The rows of `c` are `c_stride` apart.
template <typename T>
void multiply_in_cache(size_t rows, size_t depth, size_t columns, const T* a, const T* b, T* c,
                       size_t c_stride) {
  constexpr size_t kWidth = kStripBytes / sizeof(T);
  using Strip = Eigen::Array<T, kWidth, 1>;
  for (size_t top = 0; top < rows; top += kStripRows) {
    const size_t row = std::min<size_t>(top, rows - kStripRows);
    for (size_t left = 0; left < columns; left += kWidth) {
      const size_t column = std::min(left, columns - kWidth);
      std::array<Strip, kStripRows> sums;
      sums.fill(Strip::Zero());
      for (size_t k = 0; k < depth; ++k) {
        const Strip strip = Strip::Map(b + k * columns + column);
        for (size_t i = 0; i < kStripRows; ++i) sums[i] += strip * a[(row + i) * depth + k];
      }
      for (size_t i = 0; i < kStripRows; ++i)
        Strip::Map(c + (row + i) * c_stride + column) = sums[i];
    }
  }
}

template <typename T>
void multiply_plainly(const MatrixProduct& product, const T* a, const T* b, T* c) {
  const auto [rows, depth, columns, transpose_a, transpose_b] = product;
  std::fill_n(c, rows * columns, 0);
  for (int64_t row = 0; row < rows; ++row) {
    spend(depth * columns);
    for (int64_t k = 0; k < depth; ++k) {
      const T left = a[transpose_a ? k * rows + row : row * depth + k];
      for (int64_t column = 0; column < columns; ++column) {
        c[row * columns + column] +=
            left * b[transpose_b ? column * depth + k : k * columns + column];
      }
    }
  }
}

template <typename T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// These two are for the shapes that `multiply_in_cache` does not take.

void multiply_general(int64_t rows, int64_t depth, int64_t columns, const float* a, const float* b,
                      float* c) {
  const int64_t band = std::max(kLeastBandRows, kBandSteps / (depth * columns + 1));
  for (int64_t top = 0; top < rows; top += band) {
    const int64_t height = std::min(band, rows - top);
    Eigen::Map<Matrix<float>>(c + top * columns, height, columns).noalias() =
        Eigen::Map<const Matrix<float>>(a + top * depth, height, depth) *
        Eigen::Map<const Matrix<float>>(b, depth, columns);
    spend(height * depth * columns);
  }
}

void multiply_general(int64_t rows, int64_t depth, int64_t columns, const double* a,
                      const double* b, double* c) {
  constexpr int64_t kWidth = kStripBytes / sizeof(double);
  if (columns < kWidth) {
    Eigen::VectorXd column(depth);
    for (int64_t i = 0; i < columns; ++i) {
      for (int64_t k = 0; k < depth; ++k) column[k] = b[k * columns + i];
      for (int64_t row = 0; row < rows; ++row) {
        c[row * columns + i] = Eigen::VectorXd::Map(a + row * depth, depth).dot(column);
      }
    }
    return spend(rows * depth * columns);
  }
  if (rows < kStripRows) return multiply_plainly({rows, depth, columns}, a, b, c);

  const int64_t width = std::max<int64_t>(kMostCachedBytes / kStripBytes / depth, 1) * kWidth;
  Eigen::VectorXd panel(depth * width);
  for (int64_t left = 0; left < columns; left += width) {
    const int64_t first = std::min(left, columns - kWidth);
    const int64_t count = std::min(width, columns - first);
    for (int64_t k = 0; k < depth; ++k) {
      std::copy_n(b + k * columns + first, count, panel.data() + k * count);
    }
    multiply_in_cache(rows, depth, count, a, panel.data(), c + first, columns);
    spend(rows * depth * count);
  }
}

template <typename T>
void multiply_floats(const MatrixProduct& product, const T* a, const T* b, T* c) {
  const auto [rows, depth, columns, transpose_a, transpose_b] = product;
  // Each layout of an operand compiles to a product of its own, so transposes are made first.
  // That is linear work beside the product's cubic.
  Matrix<T> left;
  Matrix<T> right;
  if (transpose_a) {
    left = Eigen::Map<const Matrix<T>>(a, depth, rows).transpose();
    a = left.data();
  }
  if (transpose_b) {
    right = Eigen::Map<const Matrix<T>>(b, columns, depth).transpose();
    b = right.data();
  }
  const int64_t row_bytes = columns * static_cast<int64_t>(sizeof(T));
  if (rows >= kStripRows && row_bytes >= kStripBytes && depth * row_bytes <= kMostCachedBytes) {
    multiply_in_cache(rows, depth, columns, a, b, c, columns);
    spend(rows * depth * columns);
  } else {
    multiply_general(rows, depth, columns, a, b, c);
  }
  std::transform(c, c + rows * columns, c, flushed<T>);
}

template <typename T, auto kMultiply>
void multiply_as(const MatrixProduct& product, const std::byte* a, const std::byte* b,
                 std::byte* c) {
  kMultiply(product, reinterpret_cast<const T*>(a), reinterpret_cast<const T*>(b),
            reinterpret_cast<T*>(c));
}

/// Which matrix of a batch serves position `index` of the shape that the batch is broadcast to.
int64_t matrix_at(const View& batch, int64_t index) {
  int64_t matrix = 0;
  for (int axis = batch.shape.rank() - 1; axis >= 0; --axis) {
    matrix += index % batch.shape[axis] * batch.strides[axis];
    index /= batch.shape[axis];
  }
  return matrix;
}

}  // namespace

void multiply_matrices(DType dtype, const MatrixProduct& product, const std::byte* a,
                       const std::byte* b, std::byte* c) {
  switch (dtype) {
    case DType::kFloat32: return multiply_as<float, multiply_floats<float>>(product, a, b, c);
    case DType::kFloat64: return multiply_as<double, multiply_floats<double>>(product, a, b, c);
    case DType::kInt32: return multiply_as<uint32_t, multiply_plainly<uint32_t>>(product, a, b, c);
    case DType::kInt64: return multiply_as<uint64_t, multiply_plainly<uint64_t>>(product, a, b, c);
    default: invalid("Matrices of ", dtype_name(dtype), " cannot be multiplied");
  }
}

Tensor matmul(Budget& budget, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b) {
  BufferPool pool(budget);
  return matmul(pool, a, b, transpose_a, transpose_b);
}

Tensor matmul(BufferPool& pool, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b) {
  const DType dtype = a.dtype();
  if (!is_floating(dtype) && dtype != DType::kInt32 && dtype != DType::kInt64) {
    Budget& budget = pool.budget();
    const Tensor wide = matmul(pool, cast(budget, a, DType::kInt64), cast(budget, b, DType::kInt64),
                               transpose_a, transpose_b);
    return cast(budget, wide, dtype);
  }
  const auto refuse = [&] {
    invalid("Matrix size-incompatible: In[0]: ", a.shape().to_string(),
            ", In[1]: ", b.shape().to_string());
  };
  if (a.rank() < 2 || b.rank() < 2) refuse();
  const auto from_end = [](const Tensor& x, bool last) {
    return x.shape()[x.rank() - (last ? 1 : 2)];
  };
  const MatrixProduct product{from_end(a, transpose_a), from_end(a, !transpose_a),
                              from_end(b, !transpose_b), transpose_a, transpose_b};
  View left(a.shape().slice(0, a.rank() - 2));
  View right(b.shape().slice(0, b.rank() - 2));
  const std::optional<Shape> batch = broadcast_shapes(left.shape, right.shape);
  if (!batch || from_end(b, transpose_b) != product.depth) refuse();
  left.broadcast(*batch);
  right.broadcast(*batch);

  Tensor c = pool.allocate(dtype, batch->concat({product.rows, product.columns}));
  const int64_t size = dtype_size(dtype);
  for (int64_t i = 0; c.size() > 0 && i < batch->num_elements(); ++i) {
    multiply_matrices(dtype, product,
                      a.bytes() + matrix_at(left, i) * product.rows * product.depth * size,
                      b.bytes() + matrix_at(right, i) * product.depth * product.columns * size,
                      c.mutable_bytes() + i * product.rows * product.columns * size);
  }
  return c;
}

}  // namespace graphloop::exec
