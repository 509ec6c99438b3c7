// Kernels that pool and resize batches of NHWC images.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/time_limit.h"
#include "exec/eigen/copy.h"
#include "exec/eigen/indexing.h"
#include "exec/eigen/lanes.h"
#include "exec/eigen/window.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

/// Integers are pooled as doubles.
Tensor as_floats(Context& c, const Tensor& x) {
  return is_floating(x.dtype()) ? x : cast(c.budget(), x, DType::kFloat64);
}

void max_pool(Context& c) {
  const Tensor x = as_floats(c, c.input(0));
  const Window window = Window::of_pool(c, x.shape());
  const auto channels = static_cast<size_t>(x.shape()[3]);
  Tensor out = c.allocate(x.dtype(), window.output(x.shape()[3]));
  visit_float(x.dtype(), [&]<typename T>(T) {
    const T* values = x.data<T>();
    T* results = out.mutable_data<T>();
    for (Slide slide(window); slide.next(); results += channels) {
      for_lanes<T>(channels, [=, taps = slide.taps()]<typename V>(V zero, size_t k) {
        V best = zero + std::numeric_limits<T>::lowest();
        for (const Slide::Tap& tap : taps) {
          const V value = load<V>(values + tap.element + k);
          best = best < value ? value : best;
        }
        store(results + k, best);
      });
    }
  });
  c.set_output(0, cast(c.budget(), out, c.output_dtype(0)));
}

/// Adds `gradient` to the sum of the first of the greatest values under the taps.
template <typename V, typename T>
void pass_to_greatest(std::span<const Slide::Tap> taps, const T* values, V gradient, T* sums) {
  V best = load<V>(values + taps.front().element);
  for (const Slide::Tap& tap : taps.subspan(1)) {
    const V value = load<V>(values + tap.element);
    best = best < value ? value : best;
  }
  for (const Slide::Tap& tap : taps) {
    // A NaN is the best only if it comes first.
    // NOLINTNEXTLINE(misc-redundant-expression)
    const auto wins = (load<V>(values + tap.element) == best) | (best != best);
    store(sums + tap.element, load<V>(sums + tap.element) + (wins ? gradient : V{}));
    gradient = wins ? V{} : gradient;
  }
}

void max_pool_gradient(Context& c) {
  const Tensor& x = c.input(0);
  const Window window = Window::of_pool(c, x.shape());
  const auto channels = static_cast<size_t>(x.shape()[3]);
  check_same_shape(window.output(x.shape()[3]), c.input(2).shape(),
                   "The pool's output and its gradient");
  Tensor out = zeros(c.pool(), x.dtype(), x.shape());
  visit_float(x.dtype(), [&]<typename T>(T) {
    const T* values = x.data<T>();
    const T* gradients = c.input(2).data<T>();
    T* sums = out.mutable_data<T>();
    for (Slide slide(window); slide.next(); gradients += channels) {
      if (slide.taps().empty()) continue;
      for_lanes<T>(channels, [=, taps = slide.taps()]<typename V>(V, size_t k) {
        pass_to_greatest(taps, values + k, load<V>(gradients + k), sums + k);
      });
    }
  });
  c.set_output(0, std::move(out));
}

/// Averages each window of `source`, or for the gradient spreads `source` back over the windows.
void average_windows(Context& c, const Shape& images, const Tensor& source, bool is_gradient) {
  const Window window = Window::of_pool(c, images);
  const auto channels = static_cast<size_t>(images[3]);
  const Shape pooled = window.output(images[3]);
  check_same_shape(is_gradient ? pooled : images, source.shape(), "A pool and its gradient");
  Tensor out = zeros(c.pool(), source.dtype(), is_gradient ? images : pooled);
  visit_float(source.dtype(), [&]<typename T>(T) {
    const T* from = source.data<T>();
    T* to = out.mutable_data<T>();
    for (Slide slide(window); slide.next();) {
      const size_t place = slide.place() * channels;
      for_lanes<T>(channels, [=, taps = slide.taps()]<typename V>(V sum, size_t k) {
        const auto count = static_cast<T>(taps.size());
        if (is_gradient) {
          const V share = load<V>(from + place + k) / count;
          for (const auto [index, at] : taps) store(to + at + k, load<V>(to + at + k) + share);
        } else {
          for (const auto [index, at] : taps) sum += load<V>(from + at + k);
          store(to + place + k, sum / count);
        }
      });
    }
  });
  c.set_output(0, std::move(out));
}

/// Divides each channel by a power of the sum of the squares of its neighbours.
void normalize_local_response(Context& c) {
  const Tensor& x = c.input(0);
  check_rank(x, 4, "The input of LRN");
  const int64_t channels = x.shape()[3];
  const int64_t radius = std::clamp<int64_t>(c.attr<int64_t>("depth_radius"), 0, channels);
  const auto bias = c.attr<float>("bias");
  const auto alpha = c.attr<float>("alpha");
  const auto beta = c.attr<float>("beta");
  auto* out = c.allocate_output(0, x.shape()).mutable_data<float>();
  for (int64_t first = 0; first < x.size(); first += channels) {
    const float* pixel = x.data<float>() + first;
    for (int64_t k = 0; k < channels; ++k) {
      spend(radius);
      const float* near = pixel + std::max<int64_t>(k - radius, 0);
      const float* end = pixel + std::min(k + radius + 1, channels);
      *out++ = pixel[k] / std::pow(bias + alpha * std::inner_product(near, end, near, 0.0F), beta);
    }
  }
}

/// Where the pixels of a resized axis come from.
struct Resampling {
  /// `axis` is 1 or 2.
  Resampling(const Context& c, int axis)
      : align_corners(c.attr<bool>("align_corners")),
        half_pixel(c.attr<bool>("half_pixel_centers")) {
    check_rank(c.input(0), 4, "images");
    check_same_shape(c.input(1).shape(), {2}, "The size and [height, width]");
    in = c.input(0).shape()[axis];
    out = c.input(1).int_at(axis - 1);
    if (in <= 0 || out <= 0) invalid("image dimensions must be positive");
    const int64_t corner = align_corners && out > 1 ? 1 : 0;
    scale = static_cast<float>(in - corner) / static_cast<float>(out - corner);
  }

  float position(int64_t i) const {
    return (static_cast<float>(i) + (half_pixel ? 0.5F : 0)) * scale;
  }
  int64_t clamped(float index) const {
    return std::clamp<int64_t>(static_cast<int64_t>(index), 0, in - 1);
  }

  bool align_corners;
  bool half_pixel;
  int64_t in;
  int64_t out;
  float scale;
};

void resize_bilinear(Context& c) {
  Tensor x = cast(c.budget(), c.input(0), DType::kFloat32);
  for (const int axis : {2, 1}) {
    const Resampling resampling(c, axis);
    const auto [outer, length, inner] = AroundAxis(x.shape(), axis);
    Shape shape = x.shape();
    shape[axis] = resampling.out;
    Tensor resized = c.allocate(DType::kFloat32, shape);
    auto* out = resized.mutable_data<float>();
    for (int64_t row = 0; row < outer * resampling.out; ++row) {
      const float at =
          resampling.position(row % resampling.out) - (resampling.half_pixel ? 0.5F : 0);
      const float* line = x.data<float>() + row / resampling.out * length * inner;
      const float* low = line + resampling.clamped(std::floor(at)) * inner;
      const float* high = line + resampling.clamped(std::ceil(at)) * inner;
      const float weight = at - std::floor(at);
      for (int64_t k = 0; k < inner; ++k) *out++ = low[k] + (high[k] - low[k]) * weight;
    }
    x = std::move(resized);
  }
  c.set_output(0, std::move(x));
}

void resize_nearest(Context& c) {
  Tensor x = c.input(0);
  for (const int axis : {2, 1}) {
    const Resampling resampling(c, axis);
    Tensor indices = c.allocate(DType::kInt64, {resampling.out});
    for (int64_t i = 0; i < resampling.out; ++i) {
      const float at = resampling.position(i);
      indices.mutable_data<int64_t>()[i] =
          resampling.clamped(resampling.align_corners ? std::round(at) : std::floor(at));
    }
    x = gather(c.pool(), x, indices, axis);
  }
  c.set_output(0, std::move(x));
}

constexpr KernelDef kImageKernels[] = {
    {"MaxPool", max_pool},
    {"MaxPoolGrad", max_pool_gradient},
    {"AvgPool", [](Context& c) { average_windows(c, c.input(0).shape(), c.input(0), false); }},
    {"AvgPoolGrad", [](Context& c) { average_windows(c, c.shape_input(0), c.input(1), true); }},
    {"LRN", normalize_local_response},
    {"ResizeBilinear", resize_bilinear},
    {"ResizeNearestNeighbor", resize_nearest},
};

}  // namespace

std::span<const KernelDef> image_kernels() { return kImageKernels; }

}  // namespace graphloop::exec
