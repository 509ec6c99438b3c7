#include "modules/numpy/core/stream.h"

#include <algorithm>
#include <cstring>

namespace graphloop::modules::numpy {
namespace {

template <size_t kSize>
void copy_bytes(const std::byte* source, int64_t source_stride, std::byte* target,
                int64_t target_stride, int64_t count) {
  constexpr int64_t kStep = kSize;
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(target + i * target_stride * kStep, source + i * source_stride * kStep, kSize);
  }
}

}  // namespace

Array coalesced(const Array& array) {
  Array view = array.corner();
  for (int axis = 0; axis < array.rank(); ++axis) {
    const int64_t length = array.shape[axis];
    const int last = view.rank() - 1;
    if (length == 1) continue;
    if (last >= 0 && view.strides[last] == array.strides[axis] * length) {
      view.shape[last] *= length;
      view.strides[last] = array.strides[axis];
    } else {
      view.add_axis(length, array.strides[axis]);
    }
  }
  if (view.rank() == 0) view.add_axis(1, 1);
  return view;
}

Cursor::Run Cursor::next_run(int64_t most) {
  int axis = layout_.rank() - 1;
  const Run run{distance_, layout_.strides[axis],
                std::min(most, layout_.shape[axis] - position_[axis])};
  for (int64_t step = run.count; axis >= 0; --axis, step = 1) {
    position_[axis] += step;
    distance_ += step * layout_.strides[axis];
    if (position_[axis] < layout_.shape[axis]) break;
    distance_ -= position_[axis] * layout_.strides[axis];
    position_[axis] = 0;
  }
  return run;
}

void copy_strided(Kind kind, const std::byte* source, int64_t source_stride, std::byte* target,
                  int64_t target_stride, int64_t count) {
  if (!is_numeric(kind)) {
    for (int64_t i = 0; i < count; ++i) {
      reinterpret_cast<python::Value*>(target)[i * target_stride] =
          reinterpret_cast<const python::Value*>(source)[i * source_stride];
    }
    return;
  }
  const int size = info(kind).size;
  if (source_stride == 1 && target_stride == 1) {
    std::memcpy(target, source, count * size);
    return;
  }
  switch (size) {
    case 1: return copy_bytes<1>(source, source_stride, target, target_stride, count);
    case 2: return copy_bytes<2>(source, source_stride, target, target_stride, count);
    case 4: return copy_bytes<4>(source, source_stride, target, target_stride, count);
    default: return copy_bytes<8>(source, source_stride, target, target_stride, count);
  }
}

void Writer::write(Kind from, const void* elements, int64_t count) {
  Chunk converted;
  const auto* source = static_cast<const std::byte*>(elements);
  if (from != kind_) {
    convert(from, elements, kind_, converted.bytes.data(), count);
    source = converted.bytes.data();
  }
  const int size = info(kind_).size;
  for (int64_t done = 0; done < count;) {
    const Cursor::Run run = cursor_.next_run(count - done);
    copy_strided(kind_, source + done * size, 1, data_ + run.start * size, run.stride, run.count);
    done += run.count;
  }
}

const void* Reader::read(int64_t count) {
  const std::byte* const elements = gather(count);
  if (as_ == kind_) return elements;
  convert(kind_, elements, as_, converted_.bytes.data(), count);
  return converted_.bytes.data();
}

const std::byte* Reader::gather(int64_t count) {
  const int size = info(kind_).size;
  for (int64_t done = 0; done < count;) {
    const Cursor::Run run = cursor_.next_run(count - done);
    const std::byte* const first = data_ + run.start * size;
    if (run.count == count && run.stride == 1) return first;
    copy_strided(kind_, first, run.stride, gathered_.bytes.data() + done * size, 1, run.count);
    done += run.count;
  }
  return gathered_.bytes.data();
}

}  // namespace graphloop::modules::numpy
