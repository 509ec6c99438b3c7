// How a filter or pool slides over a batch of NHWC images.
#pragma once

#include <array>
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
    spend(taps() * images_[3]);
    const int64_t image = place / (down_.outputs * across_.outputs);
    const int64_t top = place / across_.outputs % down_.outputs * down_.stride - down_.pad_before;
    const int64_t left = place % across_.outputs * across_.stride - across_.pad_before;
    for (int64_t i = 0; i < down_.size; ++i) {
      const int64_t y = top + i * down_.dilation;
      for (int64_t k = 0; y >= 0 && y < images_[1] && k < across_.size; ++k) {
        const int64_t x = left + k * across_.dilation;
        if (x >= 0 && x < images_[2])
          f(i * across_.size + k, (image * images_[1] + y) * images_[2] + x);
      }
    }
  }

 private:
  Shape images_;
  graph::Window down_{};
  graph::Window across_{};
};

}  // namespace graphloop::exec
