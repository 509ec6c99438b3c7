// How a filter or pool slides over a batch of NHWC images.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time_limit.h"
#include "exec/kernel.h"
#include "graph/window.h"

namespace graphloop::exec {

class Window {
 public:
  /// Reads the strides, padding and dilations from the op's attributes.
  Window(const Context& context, const Shape& images, int64_t height, int64_t width);
  /// The same, with the size from `ksize`.
  static Window of_pool(const Context& context, const Shape& images);

  /// The output's shape, given its number of channels.
  Shape output(int64_t channels) const {
    return {images_[0], down_.outputs, across_.outputs, channels};
  }
  /// How many pixels the output has, over the whole batch.
  int64_t places() const { return images_[0] * down_.outputs * across_.outputs; }
  int64_t taps() const { return down_.size * across_.size; }

  /// Calls `f(tap, pixel)` for each tap that falls within the image when the window is at `place`.
  /// `pixel` counts over the whole batch.
  template <typename F>
  void for_each_tap(int64_t place, F&& f) const {
    spend(std::min(down_.size, images_[1]) * std::min(across_.size, images_[2]) * images_[3]);
    const int64_t image = place / (down_.outputs * across_.outputs);
    const int64_t top = place / across_.outputs % down_.outputs * down_.stride - down_.pad_before;
    const int64_t left = place % across_.outputs * across_.stride - across_.pad_before;
    const int64_t first_column = first_tap(across_, left);
    for (int64_t i = first_tap(down_, top); i < down_.size; ++i) {
      const int64_t y = top + i * down_.dilation;
      if (y >= images_[1]) break;
      for (int64_t k = first_column; k < across_.size; ++k) {
        const int64_t x = left + k * across_.dilation;
        if (x >= images_[2]) break;
        f(i * across_.size + k, (image * images_[1] + y) * images_[2] + x);
      }
    }
  }

 private:
  /// Taps in the padding are skipped, not visited: a window may be far larger than its image.
  static int64_t first_tap(const graph::Window& window, int64_t start) {
    return start >= 0 ? 0 : (-start - 1) / window.dilation + 1;
  }

  Shape images_;
  graph::Window down_{};
  graph::Window across_{};
};

}  // namespace graphloop::exec
