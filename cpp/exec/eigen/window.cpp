// Reading a window's geometry from an op's attributes, and sliding it.
#include "exec/eigen/window.h"

#include <algorithm>

#include "base/time_limit.h"

namespace graphloop::exec {
namespace {

/// Taps in the padding are skipped, not visited: a window may be far larger than its image.
int64_t first_tap(const graph::Window& window, int64_t start) {
  return start >= 0 ? 0 : (-start - 1) / window.dilation + 1;
}

}  // namespace

Window::Window(const Context& context, const Shape& batch, int64_t height, int64_t width)
    : images(batch) {
  if (images.rank() != 4) invalid("input must be 4-dimensional: ", images.to_string());
  down = graph::window_along(1, images[1], height, context.attrs());
  across = graph::window_along(2, images[2], width, context.attrs());
}

Window Window::of_pool(const Context& context, const Shape& batch) {
  const auto& size = context.attr<graph::Ints>("ksize");
  if (size.size() != 4 || size[0] != 1 || size[3] != 1) {
    throw Error("UnimplementedError", "ksize must have the form [1, height, width, 1]");
  }
  if (size[1] <= 0 || size[2] <= 0) invalid("ksize must be positive");
  if (std::max(size[1], size[2]) > INT32_MAX) invalid("ksize is out of range for an int32");
  return {context, batch, size[1], size[2]};
}

Slide::Slide(const Window& window)
    : window_(window),
      places_(window.images[3] == 0 ? 0 : static_cast<size_t>(window.output(1).num_elements())) {}

bool Slide::next() {
  if (next_place_++ == places_) return false;
  ++column_;
  if (alike_ == 0) {
    list_taps();
    return true;
  }
  --alike_;
  const auto step = static_cast<size_t>(window_.across.stride * window_.images[3]);
  for (Tap& tap : taps_) tap.element += step;
  return true;
}

void Slide::list_taps() {
  const auto& [images, down, across] = window_;
  if (column_ == across.outputs) {
    column_ = 0;
    row_ = row_ + 1 == down.outputs ? 0 : row_ + 1;
    if (row_ == 0) ++image_;
  }
  const int64_t top = row_ * down.stride - down.pad_before;
  const int64_t left = column_ * across.stride - across.pad_before;
  taps_.clear();
  for (int64_t i = first_tap(down, top); i < down.size; ++i) {
    const int64_t y = top + i * down.dilation;
    if (y >= images[1]) break;
    for (int64_t k = first_tap(across, left); k < across.size; ++k) {
      const int64_t x = left + k * across.dilation;
      if (x >= images[2]) break;
      const int64_t pixel = (image_ * images[1] + y) * images[2] + x;
      taps_.push_back(
          {static_cast<size_t>(i * across.size + k), static_cast<size_t>(pixel * images[3])});
    }
  }
  const int64_t room = images[2] - 1 - (left + (across.size - 1) * across.dilation);
  if (left >= 0 && room > 0) alike_ = std::min(room / across.stride, across.outputs - 1 - column_);
  spend((alike_ + 1) * (std::ssize(taps_) + 1) * images[3]);
}

}  // namespace graphloop::exec
