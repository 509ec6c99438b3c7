// Where the window of a convolution or a pool goes along one axis of an NHWC image.
#pragma once

#include <cstdint>

#include "graph/attrs.h"

namespace graphloop::graph {

struct Window {
  int64_t size;  ///< Taps, which lie `dilation` apart.
  int64_t stride;
  int64_t dilation;
  int64_t pad_before;
  int64_t outputs;  ///< Unknown if the image's size or the window's is.
};

/// Reads `strides`, `padding` and, if there, `dilations` and `explicit_paddings`. `axis` is 1 for
/// rows and 2 for columns. Throws ValueError if the window does not fit, and UnimplementedError
/// for NCHW, as TensorFlow does on a CPU.
Window window_along(int axis, int64_t image_size, int64_t window_size, const Attrs& attrs);

}  // namespace graphloop::graph
