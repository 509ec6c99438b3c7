// Matrix products. Floats go through the blocked product unless one side is a vector, and integers
// through a plain loop that wraps.
#include "exec/eigen/matmul.h"

#include <algorithm>
#include <array>

#include "base/time_limit.h"
#include "exec/eigen/copy.h"
#include "exec/eigen/lanes.h"
#include "exec/kernel.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

template <typename T>
void multiply_integers(const MatrixProduct& product, const T* a, const T* b, T* c) {
  const auto [rows, depth, columns, transpose_a, transpose_b] = product;
  std::fill_n(c, rows * columns, 0);
  for (size_t row = 0; row < rows; ++row) {
    spend(static_cast<int64_t>(depth * columns));
    for (size_t k = 0; k < depth; ++k) {
      const T left = a[transpose_a ? k * rows + row : row * depth + k];
      for (size_t column = 0; column < columns; ++column) {
        c[row * columns + column] +=
            left * b[transpose_b ? column * depth + k : k * columns + column];
      }
    }
  }
}

template <typename T>
T dot(const T* x, const T* y, size_t count) {
  using V = Lanes<T>;
  std::array<V, 2> sums{};
  size_t k = 0;
  for (; k + 2 * kLanes<T> <= count; k += 2 * kLanes<T>) {
    sums[0] += load<V>(x + k) * load<V>(y + k);
    sums[1] += load<V>(x + k + kLanes<T>) * load<V>(y + k + kLanes<T>);
  }
  T sum = 0;
  for (size_t i = 0; i < kLanes<T>; ++i) sum += sums[0][i] + sums[1][i];
  for (; k < count; ++k) sum += x[k] * y[k];
  return sum;
}

/// `out` is the sum of the matrix's rows, each times its weight.
template <typename T>
void combine_rows(const T* weights, const T* matrix, size_t rows, size_t columns, T* out) {
  std::fill_n(out, columns, 0);
  size_t k = 0;
  for (; k + 4 <= rows; k += 4) {
    const T* row = matrix + k * columns;
    const auto w = load<std::array<T, 4>>(weights + k);
    for_lanes<T>(columns, [=]<typename V>(V, size_t j) {
      const auto term = [&](size_t i) { return w[i] * load<V>(row + i * columns + j); };
      store(out + j, load<V>(out + j) + term(0) + term(1) + term(2) + term(3));
    });
  }
  for (; k < rows; ++k) {
    for_lanes<T>(columns, [=, weight = weights[k]]<typename V>(V, size_t j) {
      store(out + j, load<V>(out + j) + weight * load<V>(matrix + k * columns + j));
    });
  }
}

/// Each element of the matrix is used once, so packing it would cost as much as the product.
template <typename T>
void multiply_by_vector(const MatrixProduct& product, const T* a, const T* b, T* c) {
  const auto [rows, depth, columns, transpose_a, transpose_b] = product;
  const T* vector = rows == 1 ? a : b;
  const T* matrix = rows == 1 ? b : a;
  const size_t count = rows * columns;
  if (count == 1 || (rows == 1 ? transpose_b : !transpose_a)) {
    for (size_t i = 0; i < count; ++i) c[i] = dot(vector, matrix + i * depth, depth);
  } else {
    combine_rows(vector, matrix, depth, count, c);
  }
  for_lanes<T>(count, [=]<typename V>(V, size_t i) { store(c + i, flushed(load<V>(c + i))); });
  spend(static_cast<int64_t>(count * depth));
}

template <typename T>
void multiply_as(void (*multiply)(const MatrixProduct&, const T*, const T*, T*),
                 const MatrixProduct& product, const std::byte* a, const std::byte* b,
                 std::byte* c) {
  multiply(product, reinterpret_cast<const T*>(a), reinterpret_cast<const T*>(b),
           reinterpret_cast<T*>(c));
}

Product as_product(const MatrixProduct& product, const std::byte* a, const std::byte* b,
                   std::byte* c) {
  const auto [rows, depth, columns, transpose_a, transpose_b] = product;
  return {.a = a,
          .rows = {{rows, transpose_a ? 1 : depth}},
          .depth = {{depth, transpose_a ? rows : 1}},
          .b = b,
          .columns = columns,
          .b_down = transpose_b ? 1 : columns,
          .b_across = transpose_b ? depth : 1,
          .c = c,
          .results = {{rows, columns}}};
}

bool has_vector(const MatrixProduct& product) { return product.rows == 1 || product.columns == 1; }

void multiply_matrices(DType dtype, const MatrixProduct& product, const std::byte* a,
                       const std::byte* b, std::byte* c, KernelSource source) {
  if (dtype == DType::kInt32) return multiply_as(multiply_integers<uint32_t>, product, a, b, c);
  if (dtype == DType::kInt64) return multiply_as(multiply_integers<uint64_t>, product, a, b, c);
  if (!has_vector(product)) return multiply(dtype, as_product(product, a, b, c), source);
  if (dtype == DType::kFloat32) return multiply_as(multiply_by_vector<float>, product, a, b, c);
  multiply_as(multiply_by_vector<double>, product, a, b, c);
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

FixedProduct::FixedProduct(const Tensor& a, const Tensor& b, Tensor& c, bool transpose_a,
                           bool transpose_b, KernelSource source)
    : dtype_(c.dtype()),
      sizes_{static_cast<size_t>(c.shape()[0]), static_cast<size_t>(a.shape()[transpose_a ? 0 : 1]),
             static_cast<size_t>(c.shape()[1]), transpose_a, transpose_b},
      product_(as_product(sizes_, a.bytes(), b.bytes(), c.mutable_bytes())),
      source_(source) {}

void FixedProduct::pack_once(Budget& budget) {
  if (has_vector(sizes_)) return;
  packed_ = pack_whole(budget, dtype_, product_);
  product_.b = packed_.bytes();
  product_.is_packed = true;
}

void FixedProduct::run() const {
  if (!has_vector(sizes_)) return multiply(dtype_, product_, source_);
  multiply_matrices(dtype_, sizes_, product_.a, product_.b, product_.c, source_);
}

Tensor matmul(Budget& budget, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b) {
  BufferPool pool(budget);
  return matmul(pool, a, b, transpose_a, transpose_b, nullptr);
}

Tensor matmul(BufferPool& pool, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b, KernelSource source) {
  const DType dtype = a.dtype();
  if (!is_floating(dtype) && dtype != DType::kInt32 && dtype != DType::kInt64) {
    Budget& budget = pool.budget();
    const Tensor wide = matmul(pool, cast(budget, a, DType::kInt64), cast(budget, b, DType::kInt64),
                               transpose_a, transpose_b, source);
    return cast(budget, wide, dtype);
  }
  if (dtype == DType::kFloat16) invalid("Matrices of float16 cannot be multiplied");
  const auto refuse = [&] {
    invalid("Matrix size-incompatible: In[0]: ", a.shape().to_string(),
            ", In[1]: ", b.shape().to_string());
  };
  if (a.rank() < 2 || b.rank() < 2) refuse();
  const auto from_end = [](const Tensor& x, bool last) {
    return x.shape()[x.rank() - (last ? 1 : 2)];
  };
  const int64_t rows = from_end(a, transpose_a);
  const int64_t depth = from_end(a, !transpose_a);
  const int64_t columns = from_end(b, !transpose_b);
  if (from_end(b, transpose_b) != depth) refuse();
  const MatrixProduct product{static_cast<size_t>(rows), static_cast<size_t>(depth),
                              static_cast<size_t>(columns), transpose_a, transpose_b};
  if (a.rank() == 2 && b.rank() == 2 && a.size() > 0 && b.size() > 0) {
    Tensor c = pool.allocate(dtype, {rows, columns});
    multiply_matrices(dtype, product, a.bytes(), b.bytes(), c.mutable_bytes(), source);
    return c;
  }

  View left(a.shape().slice(0, a.rank() - 2));
  View right(b.shape().slice(0, b.rank() - 2));
  const std::optional<Shape> batch = broadcast_shapes(left.shape, right.shape);
  if (!batch) refuse();
  const Shape shape = batch->concat({rows, columns});
  if (a.size() == 0 || b.size() == 0) return zeros(pool, dtype, shape);
  if (b.rank() == 2 && !transpose_a) {
    const Tensor stacked = a.reshaped({a.size() / depth, depth});
    return matmul(pool, stacked, b, false, transpose_b, source).reshaped(shape);
  }
  left.broadcast(*batch);
  right.broadcast(*batch);
  Tensor c = pool.allocate(dtype, shape);
  const int64_t size = dtype_size(dtype);
  for (int64_t i = 0; i < batch->num_elements(); ++i) {
    multiply_matrices(dtype, product, a.bytes() + matrix_at(left, i) * rows * depth * size,
                      b.bytes() + matrix_at(right, i) * depth * columns * size,
                      c.mutable_bytes() + i * rows * columns * size, source);
  }
  return c;
}

}  // namespace graphloop::exec
