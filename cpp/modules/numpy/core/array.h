// The strided array: a window on shared storage. Copying an Array copies the window, so every
// view sees a write through any other.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/budget.h"
#include "modules/numpy/core/kind.h"
#include "python/object/value.h"
#include "tensor/tensor.h"

namespace graphloop::modules::numpy {

/// The elements behind an array and its views: plain bytes, or Python values.
class Storage {
 public:
  Storage(Budget& budget, std::shared_ptr<Buffer> buffer);
  /// `count` Nones.
  Storage(Budget& budget, int64_t count);

  Budget& budget() const { return budget_; }
  const std::shared_ptr<Buffer>& buffer() const { return buffer_; }
  const std::byte* data() const;
  /// First takes a copy of a buffer that a tensor shares.
  std::byte* mutable_data();

 private:
  Budget& budget_;
  std::shared_ptr<Buffer> buffer_;
  Charge charge_;
  std::vector<python::Value> values_;
};

struct Array {
  /// Contiguous and uninitialised.
  static Array allocate(Budget& budget, Descr dtype, const Shape& shape);
  static Array from_number(Budget& budget, const Number& number);
  /// Shares the buffer of a tensor of a plain dtype.
  static Array from_tensor(Budget& budget, const Tensor& tensor);
  /// Shares the buffer if the array is the whole of it. The kind must have a plain tensor dtype.
  Tensor to_tensor() const;

  Budget& budget() const { return storage->budget(); }
  Kind kind() const { return dtype.kind; }
  int rank() const { return shape.rank(); }
  int64_t size() const { return shape.num_elements(); }
  bool is_contiguous() const;

  /// The first element. Writing to a read-only array raises ValueError.
  const std::byte* bytes() const { return storage->data() + offset * info(kind()).size; }
  std::byte* mutable_bytes() const;
  template <typename T>
  const T* data() const {
    return reinterpret_cast<const T*>(bytes());
  }
  template <typename T>
  T* mutable_data() const {
    return reinterpret_cast<T*>(mutable_bytes());
  }
  /// The numeric element that is `distance` elements past the first.
  Number number_at(int64_t distance) const;

  /// The view of the first element alone, from which `add_axis` builds up others.
  Array corner() const;
  void add_axis(int64_t length, int64_t stride);
  /// The view of `length` positions from `start` along an axis.
  Array narrowed(int axis, int64_t start, int64_t length) const;
  /// The view at a position of the first axis.
  Array row(int64_t index) const;
  Array permuted(std::span<const int> axes) const;
  Array transposed() const;
  Array with_axis_moved(int from, int to) const;
  bool broadcasts_to(const Shape& target) const;
  /// The caller has checked that it does.
  Array broadcast_to(const Shape& target) const;
  /// A view if the strides allow one, else a copy. `target` has as many elements.
  Array reshaped(const Shape& target) const;

  /// A new contiguous array. A numeric kind converts to any other; the rest only copy.
  Array copy_as(Descr target) const;
  Array copy() const { return copy_as(dtype); }
  /// The array itself if it is already contiguous and of that kind.
  Array dense(Kind target) const;

  std::shared_ptr<Storage> storage;
  Descr dtype;
  Shape shape;
  std::array<int64_t, Shape::kMaxRank> strides{};  ///< In elements.
  int64_t offset = 0;
  bool writeable = true;
};

/// `target[...] = source`, with broadcasting and under `copy_as`'s rule. The two may overlap.
void assign(const Array& target, Array source);

/// The shape that all broadcast to, or NumPy's ValueError.
Shape common_shape(std::span<const Array> arrays);
/// An axis counted from 0, or AxisError.
int checked_axis(int64_t axis, int rank);
/// "(2,3)" as NumPy's messages have it, or with ", " as Python prints the tuple.
std::string shape_text(const Shape& shape, std::string_view separator = ",");

}  // namespace graphloop::modules::numpy
