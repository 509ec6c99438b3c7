// Folding a ufunc along axes.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "modules/numpy/core/stream.h"
#include "modules/numpy/core/ufunc.h"

namespace graphloop::modules::numpy {
namespace {

constexpr int64_t kLaneSize = 8;

/// NumPy's blocks of 128 with eight partial sums: another order would round differently.
template <typename T>
T pairwise_sum(Reader& reader, int64_t count) {
  if (count > 128) {
    const int64_t half = count / 16 * 8;
    const T left = pairwise_sum<T>(reader, half);
    return left + pairwise_sum<T>(reader, count - half);
  }
  const auto* const x = static_cast<const T*>(reader.read(count));
  const int64_t unrolled = count / 8 * 8;
  std::array<T, 8> sums{};
  for (int64_t i = 0; i < unrolled; i += 8) {
    for (int j = 0; j < 8; ++j) sums[j] += x[i + j];
  }
  T sum = ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
  for (int64_t i = unrolled; i < count; ++i) sum += x[i];
  return sum;
}

/// Combines elements into running totals, which are held in the lane kind.
class Folder {
 public:
  Folder(const Ufunc& ufunc, Kind kind)
      : kernel_(ufunc.kernel(kind)),
        kind_(kind),
        lane_(lane_of(kind)),
        is_pairwise_(is_real(kind) && ufunc.name == "add") {}

  Kind lane() const { return lane_; }
  /// The kind in which `fold_run` wants its elements.
  Kind run_kind() const { return is_pairwise_ && kind_ != lane_ ? Kind::kFloat32 : lane_; }

  /// Each of at most kChunk elements into a total of its own.
  void combine(std::byte* totals, const void* elements, int64_t count) const {
    kernel_(totals, elements, totals, count);
    if (!is_real(kind_) || kind_ == lane_) return;
    Chunk rounded;
    convert(lane_, totals, kind_, rounded.bytes.data(), count);
    convert(kind_, rounded.bytes.data(), lane_, totals, count);
  }

  /// Any number of elements into one total.
  void fold_run(std::byte* total, Reader& reader, int64_t length) const {
    if (is_pairwise_) {
      const double sum = kind_ == lane_ ? pairwise_sum<double>(reader, length)
                                        : pairwise_sum<float>(reader, length);
      return combine(total, &sum, 1);
    }
    for (; length > 0; length -= kChunk) {
      const int64_t count = std::min(length, kChunk);
      const auto* const elements = static_cast<const std::byte*>(reader.read(count));
      for (int64_t i = 0; i < count; ++i) combine(total, elements + i * kLaneSize, 1);
    }
  }

 private:
  Kernel kernel_;
  Kind kind_;
  Kind lane_;
  bool is_pairwise_;
};

/// The axes from the widest stride to the narrowest, with those of length one first.
std::vector<int> memory_order(const Array& array) {
  const auto reach = [&](int axis) {
    return array.shape[axis] == 1 ? INT64_MAX : std::abs(array.strides[axis]);
  };
  std::vector<int> order;
  for (int axis = 0; axis < array.rank(); ++axis) {
    auto place = order.end();
    while (place != order.begin() && reach(place[-1]) < reach(axis)) --place;
    order.insert(place, axis);
  }
  return order;
}

/// Folds all of `array` into `totals`, which has a length of one on the axes that are reduced.
void fold_into(const Folder& folder, const Array& array, const Array& totals) {
  const std::vector<int> order = memory_order(array);
  const Array source = array.permuted(order);
  const Array targets = totals.broadcast_to(array.shape).permuted(order);
  const Array runs = coalesced(targets);
  const bool along_runs = runs.strides[runs.rank() - 1] == 0;
  std::byte* const data = totals.mutable_bytes();
  Reader reader(source, along_runs ? folder.run_kind() : folder.lane());
  Cursor cursor(targets);
  for (int64_t left = source.size(); left > 0;) {
    const bool is_dense = runs.strides[runs.rank() - 1] == 1;
    const Cursor::Run run = cursor.next_run(along_runs ? left : (is_dense ? kChunk : 1));
    if (along_runs) {
      folder.fold_run(data + run.start * kLaneSize, reader, run.count);
    } else {
      folder.combine(data + run.start * kLaneSize, reader.read(run.count), run.count);
    }
    left -= run.count;
  }
}

/// The elements as they can be read in the lane of `kind`.
Array narrowed_to(const Array& array, Kind kind) {
  return promote(array.kind(), kind) == kind ? array : array.copy_as(kind);
}

}  // namespace

Array reduce(const Ufunc& ufunc, Kind kind, const Array& array, AxisSet axes,
             std::optional<Number> initial) {
  const Folder folder(ufunc, kind);
  Array rest = narrowed_to(array, kind);
  Shape shape = array.shape;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (axes[axis]) shape[axis] = 1;
  }
  const Array totals = Array::allocate(array.budget(), folder.lane(), shape);
  if (!initial && ufunc.identity) initial = Number::integer(*ufunc.identity);
  if (initial) {
    assign(totals, Array::from_number(array.budget(), initial->to(kind)));
    fold_into(folder, rest, totals);
    return totals.dense(kind);
  }
  // Start from the first element, and take in what follows it on each axis in turn.
  std::vector<Array> followers;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (!axes[axis]) continue;
    if (rest.shape[axis] == 0) {
      throw Error("ValueError", cat("zero-size array to reduction operation ", ufunc.name,
                                    " which has no identity"));
    }
    followers.push_back(rest.narrowed(axis, 1, rest.shape[axis] - 1));
    rest = rest.narrowed(axis, 0, 1);
  }
  assign(totals, rest);
  for (const Array& part : followers) fold_into(folder, part, totals);
  return totals.dense(kind);
}

Array accumulate(const Ufunc& ufunc, Kind kind, const Array& array, int axis) {
  const Folder folder(ufunc, kind);
  const Array totals = narrowed_to(array, kind).copy_as(folder.lane());
  const int64_t step = totals.strides[axis];
  const int64_t block = step * totals.shape[axis];
  const int64_t size = totals.size();
  std::byte* const data = totals.mutable_bytes();
  Chunk running;
  for (int64_t start = 0; start < size; start += block) {
    for (int64_t at = start + step; at < start + block;) {
      const int64_t count = std::min({step, kChunk, start + block - at});
      std::memcpy(running.bytes.data(), data + (at - step) * kLaneSize, count * kLaneSize);
      folder.combine(running.bytes.data(), data + at * kLaneSize, count);
      std::memcpy(data + at * kLaneSize, running.bytes.data(), count * kLaneSize);
      at += count;
    }
  }
  return totals.dense(kind);
}

}  // namespace graphloop::modules::numpy
