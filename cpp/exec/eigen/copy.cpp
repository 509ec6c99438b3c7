// Strided copies, by element size.
#include "exec/eigen/copy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "exec/kernel.h"
#include "graph/ops/shapes.h"

namespace graphloop::exec {
namespace {

template <typename Word>
void copy_words(std::byte* to, int64_t to_stride, const std::byte* from, int64_t from_stride,
                int64_t count) {
  constexpr auto kSize = static_cast<ptrdiff_t>(sizeof(Word));
  if (from_stride == 0 && to_stride == 1) {
    Word word;
    std::memcpy(&word, from, kSize);
    using Words [[gnu::vector_size(16)]] = Word;
    const Words words = Words{} + word;
    const std::byte* end = to + count * kSize;
    for (; end - to >= 16; to += 16) std::memcpy(to, &words, 16);
    for (; to != end; to += kSize) std::memcpy(to, &word, kSize);
    return;
  }
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(to + i * to_stride * kSize, from + i * from_stride * kSize, kSize);
  }
}

void copy_elements(int element_size, std::byte* to, int64_t to_stride, const std::byte* from,
                   int64_t from_stride, int64_t count) {
  if (to_stride == 1 && from_stride == 1 && count > 1) {
    std::memcpy(to, from, static_cast<size_t>(count * element_size));
    return;
  }
  switch (element_size) {
    case 1: return copy_words<uint8_t>(to, to_stride, from, from_stride, count);
    case 2: return copy_words<uint16_t>(to, to_stride, from, from_stride, count);
    case 4: return copy_words<uint32_t>(to, to_stride, from, from_stride, count);
    default: return copy_words<uint64_t>(to, to_stride, from, from_stride, count);
  }
}

/// An axis of a copy.
struct CopyAxis {
  int64_t count = 1;
  int64_t to_stride = 1;
  int64_t from_stride = 1;
  int64_t position = 0;
};

}  // namespace

View::View(const Shape& whole) : shape(whole) {
  if (shape.num_elements() == 0) return;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    strides[axis] = stride;
    stride *= shape[axis];
  }
}

View& View::narrow(int axis, int64_t start, int64_t count, int64_t step) {
  offset += start * strides[axis];
  if (count > 1) strides[axis] *= step;
  shape[axis] = count;
  return *this;
}

View& View::broadcast(const Shape& target) {
  const int added = target.rank() - shape.rank();
  for (int axis = target.rank() - 1; axis >= 0; --axis) {
    strides[axis] = axis >= added && shape[axis - added] != 1 ? strides[axis - added] : 0;
  }
  shape = target;
  return *this;
}

AroundAxis::AroundAxis(const Shape& shape, int axis)
    : outer(shape.slice(0, axis).num_elements()),
      length(shape[axis]),
      inner(shape.slice(axis + 1, shape.rank()).num_elements()) {
  // No element lies under a huge axis beside an empty one, so no kernel need walk it.
  if (outer == 0 || inner == 0) outer = inner = 0;
}

TensorWriter::TensorWriter(BufferPool& pool, DType dtype, const Shape& shape)
    : TensorWriter(pool, dtype == DType::kString ? Tensor::zeros(pool.budget(), dtype, shape)
                                                 : pool.allocate(dtype, shape)) {}

TensorWriter::TensorWriter(BufferPool& pool, Tensor target)
    : budget_(pool.budget()), target_(std::move(target)) {
  if (target_.dtype() == DType::kString) strings_ = target_.buffer()->strings();
}

void TensorWriter::copy(int64_t to, const Tensor& source, int64_t from, int64_t count) {
  if (count > 0) copy_row(to, 1, source, from, 1, count);
}

void TensorWriter::copy(const View& to, const Tensor& source, const View& from) {
  if (to.shape.num_elements() == 0) return;
  // Innermost first. Axes that continue one another in both views are merged.
  std::array<CopyAxis, Shape::kMaxRank + 1> axes;
  size_t last = 0;
  for (int axis = to.shape.rank() - 1; axis >= 0; --axis) {
    const CopyAxis next{to.shape[axis], to.strides[axis], from.strides[axis]};
    CopyAxis& within = axes[last];
    if (next.count == 1) continue;
    if (next.to_stride == within.to_stride * within.count &&
        next.from_stride == within.from_stride * within.count) {
      within.count *= next.count;
    } else {
      axes[within.count == 1 ? last : ++last] = next;
    }
  }

  int64_t to_offset = to.offset;
  int64_t from_offset = from.offset;
  for (size_t carry = 0; carry <= last;) {
    copy_row(to_offset, axes[0].to_stride, source, from_offset, axes[0].from_stride, axes[0].count);
    for (carry = 1; carry <= last; ++carry) {
      CopyAxis& axis = axes[carry];
      const int64_t move = axis.position + 1 < axis.count ? 1 : -axis.position;
      axis.position += move;
      to_offset += move * axis.to_stride;
      from_offset += move * axis.from_stride;
      if (axis.position != 0) break;
    }
  }
}

void TensorWriter::fill(const Tensor& source) {
  if (target_.size() > 0) copy_row(0, 1, source, 0, 0, target_.size());
}

void TensorWriter::fill_with_zeros() {
  if (target_.dtype() == DType::kString) return;
  std::memset(target_.mutable_bytes(), 0, static_cast<size_t>(target_.byte_size()));
}

void TensorWriter::copy_row(int64_t to, int64_t to_stride, const Tensor& source, int64_t from,
                            int64_t from_stride, int64_t count) {
  if (target_.dtype() == DType::kString) {
    for (int64_t i = 0; i < count; ++i) {
      const std::string& text = source.strings()[from + i * from_stride];
      budget_.require(string_bytes_ += std::ssize(text));
      strings_[to + i * to_stride] = text;
    }
    return;
  }
  const int size = dtype_size(target_.dtype());
  copy_elements(size, target_.mutable_bytes() + to * size, to_stride, source.bytes() + from * size,
                from_stride, count);
}

Tensor TensorWriter::finish() {
  if (target_.dtype() != DType::kString) return std::move(target_);
  return Tensor::from_strings(budget_, target_.shape(), std::move(strings_));
}

void fill_elements(std::byte* target, const void* element, int element_size, int64_t count) {
  copy_elements(element_size, target, 1, static_cast<const std::byte*>(element), 0, count);
}

Tensor gather_view(BufferPool& pool, const Tensor& source, const View& view, const Shape& shape) {
  TensorWriter writer(pool, source.dtype(), shape);
  writer.copy(View(view.shape), source, view);
  return writer.finish();
}

Tensor broadcast_to(BufferPool& pool, const Tensor& source, const Shape& shape) {
  if (source.size() == shape.num_elements()) return source.reshaped(shape);
  return gather_view(pool, source, View(source.shape()).broadcast(shape), shape);
}

Tensor zeros(BufferPool& pool, DType dtype, const Shape& shape) {
  TensorWriter writer(pool, dtype, shape);
  writer.fill_with_zeros();
  return writer.finish();
}

Tensor stack(BufferPool& pool, std::span<const Tensor> parts, int axis) {
  Shape shape = parts.front().shape();
  shape.insert(axis, std::ssize(parts));
  const AroundAxis around(shape, axis);
  TensorWriter writer(pool, parts.front().dtype(), shape);
  for (int64_t i = 0; i < around.length; ++i) {
    const Tensor& part = parts[i];
    check_same_shape(parts.front().shape(), part.shape(), "Tensors that are stacked");
    for (int64_t row = 0; row < around.outer; ++row) {
      writer.copy((row * around.length + i) * around.inner, part, row * around.inner, around.inner);
    }
  }
  return writer.finish();
}

Tensor concatenate(BufferPool& pool, std::span<const Tensor> parts, int axis) {
  Shape shape = parts.front().shape();
  checked_axis(axis, shape.rank());
  int64_t total = 0;
  for (const Tensor& part : parts) {
    if (part.rank() == shape.rank()) shape[axis] = part.shape()[axis];
    total = graph::ops::add_dims(total, shape[axis]);
    if (part.shape() == shape) continue;
    invalid("Tensors that are concatenated must differ only in dimension ", axis, ": ",
            parts.front().shape().to_string(), " vs. ", part.shape().to_string());
  }
  shape[axis] = total;
  TensorWriter writer(pool, parts.front().dtype(), shape);
  int64_t start = 0;
  for (const Tensor& part : parts) {
    writer.copy(View(shape).narrow(axis, start, part.shape()[axis]), part, View(part.shape()));
    start += part.shape()[axis];
  }
  return writer.finish();
}

Tensor slice_at(BufferPool& pool, const Tensor& source, int64_t index, int axis) {
  Shape shape = source.shape();
  shape.erase(axis);
  return gather_view(pool, source, View(source.shape()).narrow(axis, index, 1), shape);
}

}  // namespace graphloop::exec
