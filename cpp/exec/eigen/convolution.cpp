// Convolutions as matrix products: each place of the window is a row of a matrix of patches, which
// is built a band of rows at a time.
#include <algorithm>
#include <array>
#include <cstring>

#include "exec/eigen/copy.h"
#include "exec/eigen/elementwise.h"
#include "exec/eigen/matmul.h"
#include "exec/eigen/window.h"

namespace graphloop::exec {
namespace {

constexpr int64_t kPatchElements = 1 << 17;

Shape checked_filter(const Shape& filter) {
  if (filter.rank() != 4) invalid("filter must be 4-dimensional: ", filter.to_string());
  if (filter.num_elements() == 0) invalid("filter must not have zero elements");
  return filter;
}

class Convolution {
 public:
  Convolution(Context& c, const Shape& images, const Shape& filter)
      : window_(c, images, checked_filter(filter)[0], checked_filter(filter)[1]),
        dtype_(c.output_dtype(0)),
        channels_(images[3]),
        filters_(filter[3]),
        depth_(window_.taps() * channels_),
        band_(std::max<int64_t>(kPatchElements / std::max<int64_t>(depth_, 1), 1)) {
    if (channels_ != filter[2]) {
      invalid("input and filter must have the same depth: ", channels_, " vs ", filter[2]);
    }
    patches_ = c.allocate(dtype_, {std::min(band_, window_.places()), depth_});
  }

  Shape output() const { return window_.output(filters_); }

  void forward(const Tensor& images, const Tensor& filter, Tensor& out) {
    for_each_band([&](int64_t first, int64_t rows) {
      gather_patches(images, first, rows);
      multiply_matrices(dtype_, {rows, depth_, filters_}, patches_.bytes(), filter.bytes(),
                        out.mutable_bytes() + bytes(first * filters_));
    });
  }

  /// Adds to `sum`.
  void filter_gradient(Context& c, const Tensor& images, const Tensor& gradient, Tensor& sum) {
    Tensor term = c.allocate(dtype_, sum.shape());
    const Combiner add(c.services(), "AddV2", dtype_);
    for_each_band([&](int64_t first, int64_t rows) {
      gather_patches(images, first, rows);
      multiply_matrices(dtype_, {depth_, rows, filters_, true, false}, patches_.bytes(),
                        gradient.bytes() + bytes(first * filters_), term.mutable_bytes());
      add.run(sum.mutable_bytes(), sum.bytes(), {term.bytes()}, sum.size());
    });
  }

  /// Adds to `sum`.
  template <typename T>
  void input_gradient(const Tensor& filter, const Tensor& gradient, T* sum) {
    for_each_band([&](int64_t first, int64_t rows) {
      multiply_matrices(dtype_, {rows, filters_, depth_, false, true},
                        gradient.bytes() + bytes(first * filters_), filter.bytes(),
                        patches_.mutable_bytes());
      for (int64_t row = 0; row < rows; ++row) {
        window_.for_each_tap(first + row, [&](int64_t tap, int64_t pixel) {
          const T* from = patches_.data<T>() + row * depth_ + tap * channels_;
          T* to = sum + pixel * channels_;
          std::transform(from, from + channels_, to, to, std::plus<>());
        });
      }
    });
  }

 private:
  size_t bytes(int64_t elements) const {
    return static_cast<size_t>(elements * dtype_size(dtype_));
  }

  template <typename F>
  void for_each_band(F&& f) {
    for (int64_t first = 0; first < window_.places(); first += band_) {
      f(first, std::min(band_, window_.places() - first));
    }
  }

  void gather_patches(const Tensor& images, int64_t first, int64_t rows) {
    const size_t pixel_bytes = bytes(channels_);
    std::memset(patches_.mutable_bytes(), 0, bytes(rows * depth_));
    for (int64_t row = 0; row < rows; ++row) {
      std::byte* patch = patches_.mutable_bytes() + bytes(row * depth_);
      window_.for_each_tap(first + row, [&](int64_t tap, int64_t pixel) {
        std::memcpy(patch + tap * pixel_bytes, images.bytes() + pixel * pixel_bytes, pixel_bytes);
      });
    }
  }

  Window window_;
  DType dtype_;
  int64_t channels_;
  int64_t filters_;
  int64_t depth_;
  int64_t band_;
  Tensor patches_;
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
  visit_float(sum.dtype(), [&]<typename T>(T) {
    convolution.input_gradient(c.input(1), c.input(2), sum.mutable_data<T>());
  });
  c.set_output(0, std::move(sum));
}

void convolution_filter_gradient(Context& c) {
  const Shape filter = c.shape_input(1);
  Convolution convolution(c, c.input(0).shape(), filter);
  check_same_shape(convolution.output(), c.input(2).shape(), "The output and out_backprop");
  Tensor sum = zeros(c.pool(), c.output_dtype(0), filter);
  convolution.filter_gradient(c, c.input(0), c.input(2), sum);
  c.set_output(0, std::move(sum));
}

/// A depthwise convolution is a sum of products of a pixel, a weight and an output. Given two of
/// the three, this adds up the one that is `wanted`, in that order.
void depthwise(Context& c, size_t wanted) {
  const bool is_forward = wanted == 2;
  const Shape images = wanted == 0 ? c.shape_input(0) : c.input(0).shape();
  const Shape filter = checked_filter(wanted == 1 ? c.shape_input(1) : c.input(1).shape());
  const Window window(c, images, filter[0], filter[1]);
  const int64_t channels = images[3];
  if (channels != filter[2]) {
    invalid("input and filter must have the same depth: ", channels, " vs ", filter[2]);
  }
  const int64_t width = channels * filter[3];
  const std::array shapes{images, filter, window.output(width)};
  if (!is_forward) check_same_shape(shapes[2], c.input(2).shape(), "The output and out_backprop");
  Tensor sums = zeros(c.pool(), c.output_dtype(0), shapes.at(wanted));
  const size_t first = wanted == 0 ? 1 : 0;
  const size_t second = is_forward ? 1 : 2;
  visit_float(sums.dtype(), [&]<typename T>(T) {
    T* sum = sums.mutable_data<T>();
    const T* left = c.input(first).data<T>();
    const T* right = c.input(second).data<T>();
    for (int64_t place = 0; place < window.places(); ++place) {
      window.for_each_tap(place, [&](int64_t tap, int64_t pixel) {
        for (int64_t k = 0; k < width; ++k) {
          const std::array at{pixel * channels + k / filter[3], tap * width + k, place * width + k};
          sum[at[wanted]] += left[at[first]] * right[at[second]];
        }
      });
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
