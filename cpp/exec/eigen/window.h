// How a filter or pool slides over a batch of NHWC images.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/kernel.h"
#include "graph/window.h"

namespace graphloop::exec {

struct Window {
  /// Reads the strides, padding and dilations from the op's attributes.
  Window(const Context& context, const Shape& batch, int64_t height, int64_t width);
  /// The same, with the size from `ksize`.
  static Window of_pool(const Context& context, const Shape& batch);

  /// The output's shape, given its number of channels.
  Shape output(int64_t channels) const {
    return {images[0], down.outputs, across.outputs, channels};
  }

  Shape images;
  graph::Window down{};
  graph::Window across{};
};

/// Visits the places of a window, which are the pixels of its output, in order.
class Slide {
 public:
  /// A part of the window that falls within the image.
  struct Tap {
    size_t index;    ///< Within the window.
    size_t element;  ///< Where its pixel starts, in the whole batch.
  };

  explicit Slide(const Window& window);

  /// Moves to the first place, or to the next. False if there is none, or if there are no channels.
  bool next();
  size_t place() const { return next_place_ - 1; }
  std::span<const Tap> taps() const { return taps_; }

 private:
  void list_taps();

  const Window& window_;
  size_t places_;
  size_t next_place_ = 0;
  int64_t image_ = 0;
  int64_t row_ = 0;
  int64_t column_ = -1;
  std::vector<Tap> taps_;
  /// How many more places of this row have the same taps, each a stride further on.
  int64_t alike_ = 0;
};

}  // namespace graphloop::exec
