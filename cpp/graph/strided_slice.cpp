// Expands ellipses and new axes, and clamps each range as Python does.
#include "graph/strided_slice.h"

#include <algorithm>

#include "graph/ops/shapes.h"

namespace graphloop::graph {
namespace {

/// One of the comma-separated parts of a subscript.
struct Subscript {
  std::optional<int64_t> begin;
  std::optional<int64_t> end;
  std::optional<int64_t> stride = 1;
  bool open_begin = true;
  bool open_end = true;
  bool ellipsis = false;
  bool new_axis = false;
  bool shrinks = false;
};

std::vector<Subscript> read_subscripts(const PartialInts& begin, const PartialInts& end,
                                       const PartialInts& strides, const Attrs& attrs) {
  constexpr size_t kMaskBits = 32;
  if (begin.size() != end.size() || begin.size() != strides.size() || begin.size() >= kMaskBits) {
    ops::reject("Expected begin, end, and strides to be short 1D tensors of equal size");
  }
  std::vector<Subscript> parts;
  for (size_t i = 0; i < begin.size(); ++i) {
    const auto bit = [&](std::string_view mask) {
      return ((static_cast<uint64_t>(attrs.get<int64_t>(mask)) >> i) & 1U) != 0;
    };
    const bool ellipsis = bit("ellipsis_mask");
    parts.push_back({begin[i], end[i], strides[i], bit("begin_mask"), bit("end_mask"), ellipsis,
                     !ellipsis && bit("new_axis_mask"), bit("shrink_axis_mask")});
  }
  return parts;
}

/// Replaces the ellipsis, written or implied at the end, by whole axes.
void expand_ellipsis(std::vector<Subscript>& parts, int rank) {
  const auto is_ellipsis = [](const Subscript& part) { return part.ellipsis; };
  if (std::count_if(parts.begin(), parts.end(), is_ellipsis) > 1) {
    ops::reject("Multiple ellipses in slice spec not allowed");
  }
  auto place = std::find_if(parts.begin(), parts.end(), is_ellipsis);
  if (place != parts.end()) place = parts.erase(place);
  const auto indexed = std::count_if(parts.begin(), parts.end(),
                                     [](const Subscript& part) { return !part.new_axis; });
  if (indexed > rank) {
    ops::reject("Index out of range using input dim ", rank, "; input has only ", rank, " dims");
  }
  parts.insert(place, static_cast<size_t>(rank - indexed), Subscript{});
}

StridedSlice::Axis single_index(const Subscript& part, int64_t size, int axis) {
  if (!part.begin || size == Shape::kUnknown) return {std::nullopt, 1, 1};
  if (*part.begin < -size || *part.begin >= size) {
    ops::reject("slice index ", *part.begin, " of dimension ", axis, " out of bounds.");
  }
  return {*part.begin < 0 ? *part.begin + size : *part.begin, 1, 1};
}

StridedSlice::Axis clamped_range(const Subscript& part, int64_t size) {
  if (!part.stride || size == Shape::kUnknown) return {};
  // A stride beyond the size takes one element, and clamping it keeps its negation in range.
  const int64_t stride = std::max(*part.stride, -INT64_MAX);
  const int64_t lowest = stride > 0 ? 0 : -1;
  const int64_t highest = stride > 0 ? size : size - 1;
  const auto bound = [&](std::optional<int64_t> index, bool open, int64_t if_open) {
    if (open) return std::optional(if_open);
    if (index) index = std::clamp(*index < 0 ? *index + size : *index, lowest, highest);
    return index;
  };
  const auto start = bound(part.begin, part.open_begin, stride > 0 ? lowest : highest);
  const auto stop = bound(part.end, part.open_end, stride > 0 ? highest : lowest);
  if (!start || !stop) return {};
  const int64_t distance = stride > 0 ? *stop - *start : *start - *stop;
  return {start, stride, distance > 0 ? ((distance - 1) / (stride > 0 ? stride : -stride)) + 1 : 0};
}

}  // namespace

StridedSlice resolve_strided_slice(const Shape& input, const PartialInts& begin,
                                   const PartialInts& end, const PartialInts& strides,
                                   const Attrs& attrs) {
  std::vector<Subscript> parts = read_subscripts(begin, end, strides, attrs);
  expand_ellipsis(parts, input.rank());
  StridedSlice slice;
  for (const Subscript& part : parts) {
    if (part.new_axis) {
      slice.shape.push_back(1);
      continue;
    }
    const auto axis = static_cast<int>(slice.axes.size());
    if (part.stride == 0) ops::reject("strides[", axis, "] must be non-zero");
    slice.axes.push_back(part.shrinks ? single_index(part, input[axis], axis)
                                      : clamped_range(part, input[axis]));
    if (!part.shrinks) slice.shape.push_back(slice.axes.back().count);
  }
  return slice;
}

}  // namespace graphloop::graph
