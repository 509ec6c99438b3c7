// Matrix products, for the MatMul kernels and for NumPy.
#pragma once

#include "exec/buffer_pool.h"
#include "exec/eigen/product.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

/// `c[rows, columns] = a[rows, depth] * b[depth, columns]`, after any transposes. None is empty.
struct MatrixProduct {
  size_t rows;
  size_t depth;
  size_t columns;
  bool transpose_a;
  bool transpose_b;
};

/// A product of float32 or float64 matrices that is made many times, in the same three buffers.
class FixedProduct {
 public:
  FixedProduct(const Tensor& a, const Tensor& b, Tensor& c, bool transpose_a, bool transpose_b,
               KernelSource source);

  /// For a `b` whose elements never change.
  void pack_once(Budget& budget);
  void run() const;

 private:
  DType dtype_;
  MatrixProduct sizes_;
  Product product_;
  KernelSource source_;
  Tensor packed_;
};

/// Two tensors of one numeric dtype and of rank 2 or more, whose leading dimensions broadcast.
/// Throws InvalidArgumentError if the shapes do not fit.
Tensor matmul(Budget& budget, const Tensor& a, const Tensor& b, bool transpose_a = false,
              bool transpose_b = false);
Tensor matmul(BufferPool& pool, const Tensor& a, const Tensor& b, bool transpose_a,
              bool transpose_b, KernelSource source);

}  // namespace graphloop::exec
