// Convolutions as matrix products. Each place of the window is a row of the matrix of patches,
// which is never built: the product reads it from the images, by offsets.
#include <algorithm>
#include <array>

#include "exec/eigen/copy.h"
#include "exec/eigen/lanes.h"
#include "exec/eigen/product.h"
#include "exec/eigen/window.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

/// Images are padded about this many elements at a time, which stay in the cache.
constexpr int64_t kPaddedElements = 1 << 16;

Shape checked_filter(const Shape& filter) {
  if (filter.rank() != 4) invalid("filter must be 4-dimensional: ", filter.to_string());
  if (filter.num_elements() == 0) invalid("filter must not have zero elements");
  return filter;
}

Window window_of_filter(const Context& c, const Shape& images, const Shape& filter) {
  const Window window(c, images, checked_filter(filter)[0], filter[1]);
  if (images[3] != filter[2]) {
    invalid("input and filter must have the same depth: ", images[3], " vs ", filter[2]);
  }
  return window;
}

/// The length of an image's side, with as much padding as the window reaches.
int64_t padded_length(const graph::Window& window, int64_t length) {
  const int64_t reach = (window.outputs - 1) * window.stride + (window.size - 1) * window.dilation;
  return std::max(reach + 1, window.pad_before + length);
}

/// A step that is never taken may be of any length, and so may wrap.
Lattice::Axis axis_of(int64_t count, int64_t step, int64_t unit) {
  return {static_cast<size_t>(count), static_cast<size_t>(step) * static_cast<size_t>(unit)};
}

/// Goes through a batch in groups of images, each of which is one product.
class Convolution {
 public:
  Convolution(Context& c, const Shape& images, const Shape& filter)
      : pool_(c.pool()),
        source_(c.services().tile_kernel()),
        window_(window_of_filter(c, images, filter)),
        dtype_(c.output_dtype(0)),
        filters_(static_cast<size_t>(filter[3])),
        frame_{images[0], padded_length(window_.down, images[1]),
               padded_length(window_.across, images[2]), images[3]} {
    visit_float(dtype_, [](auto /*zero*/) {});
    if (frame_ == images || output().num_elements() == 0) return;
    const int64_t fitting = kPaddedElements / frame_.slice(1, 4).num_elements();
    frame_[0] = std::clamp<int64_t>(fitting, 1, images[0]);
    padded_ = zeros(pool_, dtype_, frame_);
  }
  Convolution(const Convolution&) = delete;
  Convolution& operator=(const Convolution&) = delete;
  ~Convolution() { pool_.release(padded_); }

  Shape output() const { return window_.output(static_cast<int64_t>(filters_)); }

  void forward(const Tensor& images, const Tensor& filter, Tensor& out) {
    while (next_group()) {
      multiply(dtype_,
               {.a = padded(images),
                .rows = places(),
                .depth = taps(),
                .b = filter.bytes(),
                .columns = filters_,
                .b_down = filters_,
                .c = out.mutable_bytes() + bytes_before_group(),
                .results = {{places().size(), filters_}}},
               source_);
    }
  }

  /// Adds to `sum`.
  void filter_gradient(const Tensor& images, const Tensor& gradient, Tensor& sum) {
    while (next_group()) {
      multiply(dtype_,
               {.a = padded(images),
                .rows = taps(),
                .depth = places(),
                .b = gradient.bytes() + bytes_before_group(),
                .columns = filters_,
                .b_down = filters_,
                .c = sum.mutable_bytes(),
                .results = {{taps().size(), filters_}},
                .adds = true},
               source_);
    }
  }

  /// `sum` starts as zeros. Each run of taps that are neighbours in memory is one product.
  void input_gradient(const Tensor& filter, const Tensor& gradient, Tensor& sum) {
    const auto size = static_cast<size_t>(dtype_size(dtype_));
    while (next_group()) {
      const auto [channels, across, down] = taps();
      const size_t run = across.stride == channels.count ? across.count : 1;
      if (padded_.has_value()) TensorWriter(pool_, padded_).fill_with_zeros();
      std::byte* target = (padded_.has_value() ? padded_ : sum).mutable_bytes();
      for (size_t tap = 0; tap < down.count * across.count; tap += run) {
        const size_t offset = tap / across.count * down.stride + tap % across.count * across.stride;
        multiply(dtype_,
                 {.a = gradient.bytes() + bytes_before_group(),
                  .rows = {{places().size(), filters_}},
                  .depth = {{filters_, 1}},
                  .b = filter.bytes() + tap * channels.count * filters_ * size,
                  .columns = run * channels.count,
                  .b_down = 1,
                  .b_across = filters_,
                  .c = target + offset * size,
                  .results = places(),
                  .adds = true},
                 source_);
      }
      if (padded_.has_value()) TensorWriter(pool_, sum).copy(group(), padded_, interior());
    }
  }

 private:
  bool next_group() {
    first_ += count_;
    count_ = std::min(frame_[0], window_.images[0] - first_);
    return count_ > 0 && output().num_elements() > 0;
  }

  /// Where each place of the window starts.
  Lattice places() const {
    const int64_t line = frame_[2] * frame_[3];
    return {axis_of(window_.across.outputs, window_.across.stride, frame_[3]),
            axis_of(window_.down.outputs, window_.down.stride, line),
            axis_of(count_, frame_[1], line)};
  }

  /// Where each element of a patch lies, from its start.
  Lattice taps() const {
    return {axis_of(frame_[3], 1, 1),
            axis_of(window_.across.size, window_.across.dilation, frame_[3]),
            axis_of(window_.down.size, window_.down.dilation, frame_[2] * frame_[3])};
  }

  /// In the output, or in its gradient.
  int64_t bytes_before_group() const {
    return first_ * output().slice(1, 4).num_elements() * dtype_size(dtype_);
  }

  View group() const { return View(window_.images).narrow(0, first_, count_); }

  View interior() const {
    return View(frame_)
        .narrow(0, 0, count_)
        .narrow(1, window_.down.pad_before, window_.images[1])
        .narrow(2, window_.across.pad_before, window_.images[2]);
  }

  const std::byte* padded(const Tensor& images) {
    if (!padded_.has_value()) return images.bytes();
    TensorWriter(pool_, padded_).copy(interior(), images, group());
    return padded_.bytes();
  }

  BufferPool& pool_;
  KernelSource source_;
  Window window_;
  DType dtype_;
  size_t filters_;
  Shape frame_;    ///< Of a whole group, padded.
  Tensor padded_;  ///< Empty if there is no padding. The batch is then one group.
  int64_t first_ = 0;
  int64_t count_ = 0;
};

void convolve(Context& c) {
  Convolution convolution(c, c.input(0).shape(), c.input(1).shape());
  convolution.forward(c.input(0), c.input(1), c.allocate_output(0, convolution.output()));
}

void convolution_input_gradient(Context& c) {
  const Shape images = c.shape_input(0);
  Convolution convolution(c, images, c.input(1).shape());
  check_same_shape(convolution.output(), c.input(2).shape(), "The output and out_backprop");
  Tensor sum = zeros(c.pool(), c.output_dtype(0), images);
  convolution.input_gradient(c.input(1), c.input(2), sum);
  c.set_output(0, std::move(sum));
}

void convolution_filter_gradient(Context& c) {
  const Shape filter = c.shape_input(1);
  Convolution convolution(c, c.input(0).shape(), filter);
  check_same_shape(convolution.output(), c.input(2).shape(), "The output and out_backprop");
  Tensor sum = zeros(c.pool(), c.output_dtype(0), filter);
  convolution.filter_gradient(c.input(0), c.input(2), sum);
  c.set_output(0, std::move(sum));
}

template <typename T>
void add_products(T* sums, const T* left, const T* right, size_t count) {
  for_lanes<T>(count, [=]<typename V>(V, size_t k) {
    store(sums + k, load<V>(sums + k) + load<V>(left + k) * load<V>(right + k));
  });
}

/// A depthwise convolution is a sum of products of a pixel, a weight and an output. Given two of
/// the three, this adds up the one that is `wanted`, in that order.
void depthwise(Context& c, size_t wanted) {
  const bool is_forward = wanted == 2;
  const Shape images = wanted == 0 ? c.shape_input(0) : c.input(0).shape();
  const Shape filter = wanted == 1 ? c.shape_input(1) : c.input(1).shape();
  const Window window = window_of_filter(c, images, filter);
  const auto multiplier = static_cast<size_t>(filter[3]);
  const size_t width = static_cast<size_t>(images[3]) * multiplier;
  const std::array shapes{images, filter, window.output(images[3] * filter[3])};
  if (!is_forward) check_same_shape(shapes[2], c.input(2).shape(), "The output and out_backprop");
  Tensor sums = zeros(c.pool(), c.output_dtype(0), shapes.at(wanted));
  const size_t first = wanted == 0 ? 1 : 0;
  const size_t second = is_forward ? 1 : 2;
  visit_float(sums.dtype(), [&]<typename T>(T) {
    T* sum = sums.mutable_data<T>();
    const T* left = c.input(first).data<T>();
    const T* right = c.input(second).data<T>();
    for (Slide slide(window); slide.next();) {
      for (const auto [index, element] : slide.taps()) {
        const std::array start{element, index * width, slide.place() * width};
        if (multiplier == 1) {
          add_products(sum + start[wanted], left + start[first], right + start[second], width);
          continue;
        }
        for (size_t k = 0; k < width; ++k) {
          const std::array at{start[0] + k / multiplier, start[1] + k, start[2] + k};
          sum[at[wanted]] += left[at[first]] * right[at[second]];
        }
      }
    }
  });
  c.set_output(0, std::move(sums));
}

constexpr KernelDef kConvolutionKernels[] = {
    {"Conv2D", convolve},
    {"DepthwiseConv2dNative", [](Context& c) { depthwise(c, 2); }},
    {"DepthwiseConv2dNativeBackpropInput", [](Context& c) { depthwise(c, 0); }},
    {"DepthwiseConv2dNativeBackpropFilter", [](Context& c) { depthwise(c, 1); }},
    {"Conv2DBackpropInput", convolution_input_gradient},
    {"Conv2DBackpropFilter", convolution_filter_gradient},
};

}  // namespace

std::span<const KernelDef> convolution_kernels() { return kConvolutionKernels; }

}  // namespace graphloop::exec
