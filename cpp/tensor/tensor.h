// A value: a dtype, a fully known shape, and dense row-major elements in a shared buffer.
// Copies share the buffer, so write only to a tensor that you just made or that `is_unique`.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/budget.h"
#include "tensor/buffer.h"
#include "tensor/dtype.h"
#include "tensor/shape.h"

namespace graphloop {

class Tensor {
 public:
  /// No value at all.
  Tensor();
  /// Uninitialised elements of a plain dtype. A negative dimension raises ValueError.
  Tensor(Budget& budget, DType dtype, const Shape& shape);
  /// The first elements of an existing buffer.
  Tensor(DType dtype, const Shape& shape, std::shared_ptr<Buffer> buffer);

  /// Zeros, or empty strings.
  static Tensor zeros(Budget& budget, DType dtype, const Shape& shape);
  static Tensor from_strings(Budget& budget, const Shape& shape, std::vector<std::string> strings);
  /// A scalar of dtype resource or variant.
  static Tensor from_payload(Budget& budget, DType dtype, std::shared_ptr<Payload> payload);

  template <typename T>
  static Tensor from(Budget& budget, const Shape& shape, std::span<const T> elements) {
    Tensor tensor(budget, kDTypeOf<T>, shape);
    assert(std::ssize(elements) == tensor.size());
    std::copy(elements.begin(), elements.end(), tensor.mutable_data<T>());
    return tensor;
  }
  template <typename T>
  static Tensor vector(Budget& budget, const std::vector<T>& elements) {
    return from<T>(budget, Shape{std::ssize(elements)}, elements);
  }
  template <typename T>
  static Tensor scalar(Budget& budget, T element) {
    return from<T>(budget, Shape{}, {&element, 1});
  }

  bool has_value() const { return buffer_ != nullptr; }
  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return shape_.rank(); }
  /// The number of elements.
  int64_t size() const { return size_; }
  int64_t byte_size() const;
  const std::shared_ptr<Buffer>& buffer() const { return buffer_; }
  bool is_unique() const { return buffer_.use_count() == 1; }

  const std::byte* bytes() const { return buffer_->data(); }
  std::byte* mutable_bytes() { return buffer_->data(); }
  template <typename T>
  const T* data() const {
    return reinterpret_cast<const T*>(bytes());
  }
  template <typename T>
  T* mutable_data() {
    return reinterpret_cast<T*>(mutable_bytes());
  }
  template <typename T>
  std::span<const T> values() const {
    assert(kDTypeOf<T> == dtype_);
    return {data<T>(), static_cast<size_t>(size_)};
  }
  template <typename T>
  std::span<T> mutable_values() {
    assert(kDTypeOf<T> == dtype_);
    return {mutable_data<T>(), static_cast<size_t>(size_)};
  }
  std::span<const std::string> strings() const { return buffer_->strings(); }
  const std::shared_ptr<Payload>& payload() const { return buffer_->payload(); }

  /// One element of any plain dtype, by its flat index.
  double double_at(int64_t index) const;
  int64_t int_at(int64_t index) const;
  /// Every element of any plain dtype: for shapes, axes and indices.
  std::vector<int64_t> to_ints() const;

  /// Leaves no value, as assigning an empty tensor does.
  void reset() {
    shape_.clear();
    size_ = 0;
    buffer_.reset();
    dtype_ = DType::kInvalid;
  }

  /// The same buffer under a shape with as many elements.
  Tensor reshaped(const Shape& shape) const;
  /// A copy that may be written to.
  Tensor clone(Budget& budget) const;

 private:
  Shape shape_;
  int64_t size_ = 0;
  std::shared_ptr<Buffer> buffer_;
  DType dtype_ = DType::kInvalid;
};

}  // namespace graphloop
