#include "modules/numpy/core/array.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "modules/numpy/core/stream.h"

namespace graphloop::modules::numpy {
namespace {

void set_dense_layout(Array& array, const Shape& shape) {
  array.shape = shape;
  int64_t stride = 1;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    array.strides[axis] = stride;
    stride *= std::max<int64_t>(shape[axis], 1);
  }
}

/// Lengths of zero aside, so that no stride of an empty array overflows either.
void check_extent(const Shape& shape) {
  int64_t room = std::numeric_limits<int64_t>::max() / static_cast<int64_t>(sizeof(python::Value));
  for (const int64_t length : shape) {
    if (length < 0) throw Error("ValueError", "negative dimensions are not allowed");
    room /= std::max<int64_t>(length, 1);
  }
  if (room == 0) throw Error("ValueError", cat("array is too big: ", shape_text(shape)));
}

/// Each axis of the target must lie within one evenly spaced run of the array's axes.
std::optional<Array> reshaped_view(const Array& array, const Shape& target) {
  const Array runs = coalesced(array);
  Array view = array;
  view.shape = target;
  int run = runs.rank() - 1;
  int64_t covered = 1;
  for (int axis = target.rank() - 1; axis >= 0; --axis) {
    if (covered == runs.shape[run] && run > 0) {
      --run;
      covered = 1;
    }
    view.strides[axis] = runs.strides[run] * covered;
    covered *= target[axis];
    if (runs.shape[run] % covered != 0) return std::nullopt;
  }
  return view;
}

/// Of one shape, and not overlapping.
void transfer(const Array& target, const Array& source) {
  if (is_numeric(target.kind())) {
    Writer writer(target);
    Reader reader(source, target.kind());
    for (int64_t left = target.size(); left > 0; left -= kChunk) {
      const int64_t count = std::min(left, kChunk);
      writer.write(target.kind(), reader.read(count), count);
    }
    return;
  }
  auto* const values = target.mutable_data<python::Value>();
  Cursor to(target);
  Cursor from(source);
  for (int64_t left = target.size(); left > 0; --left) {
    values[to.next()] = source.data<python::Value>()[from.next()];
  }
}

}  // namespace

Storage::Storage(Budget& budget, std::shared_ptr<Buffer> buffer)
    : budget_(budget), buffer_(std::move(buffer)), charge_(budget, Use::kObjects) {}

Storage::Storage(Budget& budget, int64_t count)
    : budget_(budget),
      charge_(budget, Use::kObjects, count * static_cast<int64_t>(sizeof(python::Value))),
      values_(count, python::Value::none()) {}

const std::byte* Storage::data() const {
  return buffer_ ? buffer_->data() : reinterpret_cast<const std::byte*>(values_.data());
}

std::byte* Storage::mutable_data() {
  if (!buffer_) return reinterpret_cast<std::byte*>(values_.data());
  if (buffer_.use_count() > 1) {
    auto own = std::make_shared<Buffer>(budget_, buffer_->size());
    std::copy_n(buffer_->data(), buffer_->size(), own->data());
    buffer_ = std::move(own);
  }
  return buffer_->data();
}

Array Array::allocate(Budget& budget, Descr dtype, const Shape& shape) {
  check_extent(shape);
  Array array;
  array.dtype = dtype;
  set_dense_layout(array, shape);
  if (is_numeric(dtype.kind)) {
    auto buffer = std::make_shared<Buffer>(budget, array.size() * info(dtype.kind).size);
    array.storage = std::make_shared<Storage>(budget, std::move(buffer));
  } else {
    array.storage = std::make_shared<Storage>(budget, array.size());
  }
  return array;
}

Array Array::from_number(Budget& budget, const Number& number) {
  Array array = allocate(budget, number.kind, {});
  std::memcpy(array.mutable_bytes(), number.bytes.data(), info(number.kind).size);
  return array;
}

Array Array::from_tensor(Budget& budget, const Tensor& tensor) {
  Array array;
  array.storage = std::make_shared<Storage>(budget, tensor.buffer());
  array.dtype = kind_of(tensor.dtype());
  set_dense_layout(array, tensor.shape());
  return array;
}

Tensor Array::to_tensor() const {
  // A small view must not keep a large buffer alive, nor make its next write copy all of it.
  const int64_t unused = storage->buffer()->size() - size() * info(kind()).size;
  const bool is_whole = offset == 0 && is_contiguous() && unused < int64_t{Buffer::kAlignment};
  return {info(kind()).tensor, shape, (is_whole ? storage : copy().storage)->buffer()};
}

bool Array::is_contiguous() const {
  int64_t stride = 1;
  for (int axis = rank() - 1; axis >= 0; --axis) {
    if (shape[axis] != 1 && strides[axis] != stride) return size() == 0;
    stride *= shape[axis];
  }
  return true;
}

std::byte* Array::mutable_bytes() const {
  if (!writeable) throw Error("ValueError", "assignment destination is read-only");
  return storage->mutable_data() + offset * info(kind()).size;
}

Number Array::number_at(int64_t distance) const {
  return {kind(), kind(), bytes() + distance * info(kind()).size};
}

Array Array::corner() const {
  Array view = *this;
  view.shape = {};
  return view;
}

void Array::add_axis(int64_t length, int64_t stride) {
  shape.push_back(length);
  strides[rank() - 1] = stride;
}

Array Array::narrowed(int axis, int64_t start, int64_t length) const {
  Array view = *this;
  view.offset += start * strides[axis];
  view.shape[axis] = length;
  return view;
}

Array Array::row(int64_t index) const {
  Array view = corner();
  view.offset += index * strides[0];
  for (int axis = 1; axis < rank(); ++axis) view.add_axis(shape[axis], strides[axis]);
  return view;
}

Array Array::permuted(std::span<const int> axes) const {
  Array view = corner();
  for (const int axis : axes) view.add_axis(shape[axis], strides[axis]);
  return view;
}

Array Array::transposed() const {
  Array view = corner();
  for (int axis = rank() - 1; axis >= 0; --axis) view.add_axis(shape[axis], strides[axis]);
  return view;
}

Array Array::with_axis_moved(int from, int to) const {
  std::vector<int> axes;
  for (int axis = 0; axis < rank(); ++axis) {
    if (axis != from) axes.push_back(axis);
  }
  axes.insert(axes.begin() + to, from);
  return permuted(axes);
}

bool Array::broadcasts_to(const Shape& target) const {
  return broadcast_shapes(shape, target) == target;
}

Array Array::broadcast_to(const Shape& target) const {
  check_extent(target);
  Array view = corner();
  for (int axis = 0; axis < target.rank(); ++axis) {
    const int own = axis - (target.rank() - rank());
    view.add_axis(target[axis], own >= 0 && shape[own] == target[axis] ? strides[own] : 0);
  }
  return view;
}

Array Array::reshaped(const Shape& target) const {
  check_extent(target);
  if (!is_contiguous()) {
    const std::optional<Array> view = reshaped_view(*this, target);
    return view ? *view : copy().reshaped(target);
  }
  Array view = *this;
  set_dense_layout(view, target);
  return view;
}

Array Array::copy_as(Descr target) const {
  Array result = allocate(budget(), target, shape);
  transfer(result, *this);
  return result;
}

Array Array::dense(Kind target) const {
  if (target != kind()) return copy_as(target);
  return is_contiguous() ? *this : copy();
}

void assign(const Array& target, Array source) {
  while (source.rank() > target.rank() && source.shape[0] == 1) source = source.row(0);
  if (!source.broadcasts_to(target.shape)) {
    throw Error("ValueError",
                cat("could not broadcast input array from shape ", shape_text(source.shape),
                    " into shape ", shape_text(target.shape)));
  }
  if (source.storage == target.storage) source = source.copy();
  transfer(target, source.broadcast_to(target.shape));
}

Shape common_shape(std::span<const Array> arrays) {
  std::optional<Shape> shape = Shape();
  for (const Array& array : arrays) {
    if (shape) shape = broadcast_shapes(*shape, array.shape);
  }
  if (shape) return *shape;
  std::string message = "operands could not be broadcast together with shapes ";
  for (const Array& array : arrays) message += shape_text(array.shape) + " ";
  throw Error("ValueError", message);
}

int checked_axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    throw Error("AxisError", cat("axis ", axis, " is out of bounds for array of dimension ", rank));
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

std::string shape_text(const Shape& shape, std::string_view separator) {
  std::vector<std::string> lengths;
  for (const int64_t length : shape) lengths.push_back(cat(length));
  return cat("(", join(lengths, separator), shape.rank() == 1 ? ",)" : ")");
}

}  // namespace graphloop::modules::numpy
