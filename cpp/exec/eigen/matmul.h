// Matrix products, for the MatMul kernels and for NumPy.
#pragma once

#include "exec/buffer_pool.h"
#include "exec/eigen/product.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

/// Two tensors of one numeric dtype and of rank 2 or more, whose leading dimensions broadcast.
/// Throws InvalidArgumentError if the shapes do not fit.
Tensor matmul(Budget& budget, const Tensor& a, const Tensor& b, bool transpose_a = false,
              bool transpose_b = false);
Tensor matmul(BufferPool& pool, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b, KernelSource source);

}  // namespace graphloop::exec
