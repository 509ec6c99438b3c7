// Matrix products, for the MatMul kernels and for NumPy.
#pragma once

#include <cstdint>

#include "exec/buffer_pool.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

/// `c[rows, columns] = a[rows, depth] * b[depth, columns]`, after any transposes.
struct MatrixProduct {
  int64_t rows = 0;
  int64_t depth = 0;
  int64_t columns = 0;
  bool transpose_a = false;
  bool transpose_b = false;
};

/// Dense row-major matrices of float32, float64, int32 or int64. `c` overlaps neither of the
/// others.
void multiply_matrices(DType dtype, const MatrixProduct& product, const std::byte* a,
                       const std::byte* b, std::byte* c);

/// Two tensors of one numeric dtype and of rank 2 or more, whose leading dimensions broadcast.
/// Throws InvalidArgumentError if the shapes do not fit.
Tensor matmul(Budget& budget, const Tensor& a, const Tensor& b, bool transpose_a = false,
              bool transpose_b = false);
Tensor matmul(BufferPool& pool, const Tensor& a, const Tensor& b, bool transpose_a = false,
              bool transpose_b = false);

}  // namespace graphloop::exec
