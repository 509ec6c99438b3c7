// Reading a window's geometry from an op's attributes.
#include "exec/eigen/window.h"

namespace graphloop::exec {

Window::Window(const Context& context, const Shape& images, int64_t height, int64_t width)
    : images_(images) {
  if (images.rank() != 4) invalid("input must be 4-dimensional: ", images.to_string());
  down_ = graph::window_along(1, images[1], height, context.attrs());
  across_ = graph::window_along(2, images[2], width, context.attrs());
}

Window Window::of_pool(const Context& context, const Shape& images) {
  const auto& size = context.attr<graph::Ints>("ksize");
  if (size.size() != 4 || size[0] != 1 || size[3] != 1) {
    throw Error("UnimplementedError", "ksize must have the form [1, height, width, 1]");
  }
  if (size[1] <= 0 || size[2] <= 0) invalid("ksize must be positive");
  if (std::max(size[1], size[2]) > INT32_MAX) invalid("ksize is out of range for an int32");
  return {context, images, size[1], size[2]};
}

}  // namespace graphloop::exec
