// TensorFlow's VALID, SAME and EXPLICIT padding.
#include "graph/window.h"

#include <algorithm>

#include "base/error.h"
#include "graph/ops/shapes.h"

namespace graphloop::graph {
namespace {

int64_t spatial_step(const Attrs& attrs, std::string_view name, int axis) {
  if (attrs.find(name) == nullptr) return 1;
  const auto& steps = attrs.get<Ints>(name);
  if (steps.size() != 4 || steps[0] != 1 || steps[3] != 1 || steps[1] <= 0 || steps[2] <= 0) {
    ops::reject("`", name, "` must be [1, rows, columns, 1], with both above 0,");
  }
  return steps[static_cast<size_t>(axis)];
}

/// Before and after.
std::pair<int64_t, int64_t> explicit_padding(const Attrs& attrs, int axis) {
  const auto& padding = attrs.get<std::string>("padding");
  if (padding == "VALID") return {0, 0};
  if (padding != "EXPLICIT") {
    ops::reject("Attr 'padding' is '", padding, "', not one of \"SAME\" and \"VALID\",");
  }
  const auto& sizes = attrs.get<Ints>("explicit_paddings");
  if (sizes.size() != 8 || *std::min_element(sizes.begin(), sizes.end()) < 0) {
    ops::reject("`explicit_paddings` must be 8 sizes");
  }
  const size_t first = 2 * static_cast<size_t>(axis);
  return {sizes[first], sizes[first + 1]};
}

}  // namespace

Window window_along(int axis, int64_t image_size, int64_t window_size, const Attrs& attrs) {
  if (attrs.get<std::string>("data_format") != "NHWC") {
    throw Error("UnimplementedError", "Only the data format NHWC is supported");
  }
  Window window{window_size, spatial_step(attrs, "strides", axis),
                spatial_step(attrs, "dilations", axis), 0, Shape::kUnknown};
  if (window_size == 0 || window_size < Shape::kUnknown)
    ops::reject("The window must not be empty");
  const bool same = attrs.get<std::string>("padding") == "SAME";
  const auto [before, after] = same ? std::pair<int64_t, int64_t>() : explicit_padding(attrs, axis);
  if (image_size == Shape::kUnknown) return window;
  if (same) window.outputs = image_size == 0 ? 0 : ((image_size - 1) / window.stride) + 1;
  if (window_size == Shape::kUnknown) return window;

  const int64_t span = ops::add_dims(ops::multiply_dims(window_size - 1, window.dilation), 1);
  if (same) {
    const int64_t overhang = ((window.outputs - 1) * window.stride) - image_size + span;
    window.pad_before = std::max(overhang, int64_t{0}) / 2;
    return window;
  }
  const int64_t padded = ops::add_dims(ops::add_dims(image_size, before), after);
  if (padded < span) {
    ops::reject("Negative dimension size caused by subtracting ", span, " from ", padded);
  }
  window.pad_before = before;
  window.outputs = ((padded - span) / window.stride) + 1;
  return window;
}

}  // namespace graphloop::graph
