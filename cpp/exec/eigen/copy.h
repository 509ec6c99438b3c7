// Moving elements about, whatever their dtype. The kernels that slice, join, gather and transpose
// only work out where elements go, and so are compiled once and take strings too.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "exec/buffer_pool.h"
#include "tensor/tensor.h"

namespace graphloop::exec {

/// Some elements of a tensor, in some order. The offset and strides are in elements.
struct View {
  /// All of a tensor of this shape.
  explicit View(const Shape& whole);

  /// Keeps `count` positions of an axis, from `start` and `step` apart.
  View& narrow(int axis, int64_t start, int64_t count, int64_t step = 1);
  /// Repeats the view to fill a shape that it broadcasts to.
  View& broadcast(const Shape& target);

  Shape shape;
  std::array<int64_t, Shape::kMaxRank> strides{};
  int64_t offset = 0;
};

/// A shape seen as `[outer, length, inner]` around one axis.
struct AroundAxis {
  AroundAxis(const Shape& shape, int axis);

  int64_t outer;
  int64_t length;
  int64_t inner;
};

class TensorWriter {
 public:
  /// A new tensor, each element of which must be written.
  TensorWriter(BufferPool& pool, DType dtype, const Shape& shape);
  /// Writes into `target`, which nothing else may be reading.
  TensorWriter(BufferPool& pool, Tensor target);

  void copy(int64_t to, const Tensor& source, int64_t from, int64_t count);
  /// The two views have one shape.
  void copy(const View& to, const Tensor& source, const View& from);
  /// Sets every element to the first of `source`.
  void fill(const Tensor& source);
  void fill_with_zeros();

  Tensor finish();

 private:
  void copy_row(int64_t to, int64_t to_stride, const Tensor& source, int64_t from,
                int64_t from_stride, int64_t count);

  Budget& budget_;
  Tensor target_;
  std::vector<std::string> strings_;
  int64_t string_bytes_ = 0;
};

void fill_elements(std::byte* target, const void* element, int element_size, int64_t count);

/// The elements of `view`, as a tensor of `shape`.
Tensor gather_view(BufferPool& pool, const Tensor& source, const View& view, const Shape& shape);
/// `source` must broadcast to `shape`.
Tensor broadcast_to(BufferPool& pool, const Tensor& source, const Shape& shape);
Tensor zeros(BufferPool& pool, DType dtype, const Shape& shape);

/// Joins one or more tensors along a new axis. Throws InvalidArgumentError if their shapes differ.
Tensor stack(BufferPool& pool, std::span<const Tensor> parts, int axis = 0);
/// The same along an axis that they have, in which alone they may differ.
Tensor concatenate(BufferPool& pool, std::span<const Tensor> parts, int axis = 0);
/// One position of an axis, without that axis.
Tensor slice_at(BufferPool& pool, const Tensor& source, int64_t index, int axis = 0);

}  // namespace graphloop::exec
