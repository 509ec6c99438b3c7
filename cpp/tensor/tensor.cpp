// Making, reading and comparing tensors.
#include "tensor/tensor.h"

#include <cstring>
#include <limits>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "tensor/cast.h"

namespace graphloop {
namespace {

/// Saturates, so that an absurd shape is refused by the budget rather than wrapped.
int64_t storage_bytes(const Shape& shape, int64_t element_size) {
  const int64_t count = shape.num_elements();
  if (count < 0) {
    throw Error("ValueError", cat("a value cannot have the shape ", shape.to_string(),
                                  ": every dimension must be known and not negative"));
  }
  constexpr int64_t kMost = std::numeric_limits<int64_t>::max();
  return count > kMost / 64 ? kMost : count * element_size;
}

}  // namespace

// Defined here, so that `Tensor()` does not first fill the whole object with zeros.
Tensor::Tensor() = default;

Tensor::Tensor(Budget& budget, DType dtype, const Shape& shape)
    : Tensor(dtype, shape,
             std::make_shared<Buffer>(budget, storage_bytes(shape, dtype_size(dtype)))) {
  if (!is_plain(dtype)) throw_not_plain(dtype);
}

Tensor::Tensor(DType dtype, const Shape& shape, std::shared_ptr<Buffer> buffer)
    : shape_(shape), size_(shape.num_elements()), buffer_(std::move(buffer)), dtype_(dtype) {}

Tensor Tensor::zeros(Budget& budget, DType dtype, const Shape& shape) {
  if (dtype == DType::kString) {
    budget.require(storage_bytes(shape, sizeof(std::string)));
    const auto count = static_cast<size_t>(shape.num_elements());
    return from_strings(budget, shape, std::vector<std::string>(count));
  }
  Tensor tensor(budget, dtype, shape);
  std::memset(tensor.mutable_bytes(), 0, static_cast<size_t>(tensor.byte_size()));
  return tensor;
}

Tensor Tensor::from_strings(Budget& budget, const Shape& shape, std::vector<std::string> strings) {
  assert(std::ssize(strings) == shape.num_elements());
  return {DType::kString, shape, std::make_shared<Buffer>(budget, std::move(strings))};
}

Tensor Tensor::from_payload(Budget& budget, DType dtype, std::shared_ptr<Payload> payload) {
  return {dtype, Shape{}, std::make_shared<Buffer>(budget, std::move(payload))};
}

int64_t Tensor::byte_size() const {
  return dtype_ == DType::kString ? buffer_->size() : size_ * dtype_size(dtype_);
}

double Tensor::double_at(int64_t index) const {
  if (dtype_ == DType::kFloat16) {
    double value = 0;
    cast_elements(dtype_, data<uint16_t>() + index, DType::kFloat64, &value, 1);
    return value;
  }
  return visit(dtype_, [&]<typename T>(T) { return static_cast<double>(data<T>()[index]); });
}

int64_t Tensor::int_at(int64_t index) const {
  return visit(dtype_, [&]<typename T>(T) { return cast_element<int64_t>(data<T>()[index]); });
}

std::vector<int64_t> Tensor::to_ints() const {
  std::vector<int64_t> ints(static_cast<size_t>(size_));
  cast_elements(dtype_, bytes(), DType::kInt64, ints.data(), size_);
  return ints;
}

Tensor Tensor::reshaped(const Shape& shape) const {
  assert(shape.num_elements() == size_);
  return {dtype_, shape, buffer_};
}

Tensor Tensor::clone(Budget& budget) const {
  // Strings and payloads are never written in place, so they can stay shared.
  if (!is_plain(dtype_)) return *this;
  Tensor copy(budget, dtype_, shape_);
  std::memcpy(copy.mutable_bytes(), bytes(), static_cast<size_t>(byte_size()));
  return copy;
}

}  // namespace graphloop
