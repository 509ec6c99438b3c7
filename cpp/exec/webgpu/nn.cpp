// The device's convolutions, pools, softmax and losses.
#include <algorithm>
#include <array>
#include <bit>

#include "exec/webgpu/kernels.h"
#include "graph/window.h"

namespace graphloop::exec::webgpu {
namespace {

/// Up to this, no position in a shader can overflow.
constexpr int64_t kLargestWindow = 1 << 14;
/// How many places one invocation adds up for a depthwise filter's gradient.
constexpr int64_t kPlacesPerSum = 64;
/// The parameters that shaders/windows.wgsl leaves to the product.
constexpr size_t kProductParameters = 5;

/// A window that slides over a batch of images.
struct Geometry {
  /// `filter` is the height, the width, and the channels in and out.
  Geometry(const Context& c, const Shape& images, const Shape& filter)
      : taps(filter[0] * filter[1]) {
    if (images.rank() != 4 || filter.rank() != 4 || images[3] != filter[2] ||
        !is_floating(c.output_dtype(0))) {
      invalid("The images do not fit the window");
    }
    const graph::Window down = graph::window_along(1, images[1], filter[0], c.attrs());
    const graph::Window across = graph::window_along(2, images[2], filter[1], c.attrs());
    output = {images[0], down.outputs, across.outputs, filter[3]};
    places = output.slice(0, 3).num_elements();
    parameters = {images[1],     images[2],       down.outputs,    across.outputs,
                  down.size,     across.size,     down.stride,     across.stride,
                  down.dilation, across.dilation, down.pad_before, across.pad_before,
                  filter[2],     filter[3],       places};
    if (*std::max_element(parameters.begin() + 4, parameters.begin() + 12) > kLargestWindow) {
      invalid("The window is too large");
    }
  }

  /// For a shader that is no product. `first` is its parameter 1.
  Compute::Launch launch(std::string code, std::vector<Tensor> inputs, int64_t first = 0) const {
    Compute::Launch made{std::move(code), parameters, std::move(inputs), {}, 8 * taps};
    made.parameters.insert(made.parameters.begin(), kProductParameters, first);
    return made;
  }

  void check_gradient(const Tensor& gradient) const {
    check_same_shape(output, gradient.shape(), "The output and its gradient");
  }

  int64_t taps;
  Shape output;
  int64_t places = 0;
  std::vector<int64_t> parameters;
};

/// Of the three tensors of a convolution, the one that an op works out from the other two. The
/// first two are in the order of their inputs.
enum class Wanted : uint8_t { kImages, kFilter, kOutput };

Tensor convolve_on_device(Context& c, Compute& gpu, Wanted wanted) {
  const Shape shape = inferred_shape(c);
  const Shape images = wanted == Wanted::kImages ? shape : c.input(0).shape();
  Shape filter = wanted == Wanted::kFilter ? shape : c.input(1).shape();
  const bool is_depthwise = c.op().name.starts_with("Depthwise");
  if (is_depthwise) filter[3] *= filter[2];
  const Geometry window(c, images, filter);
  if (wanted != Wanted::kOutput) window.check_gradient(c.input(2));
  std::vector<Tensor> inputs = c.inputs(0, c.input_count());
  if (wanted != Wanted::kOutput) inputs.erase(inputs.begin() + static_cast<int>(wanted));
  constexpr std::array kSuffixes{"_input", "_filter", ""};
  const std::string code =
      cat(is_depthwise ? "depthwise" : "convolution", kSuffixes[static_cast<size_t>(wanted)]);

  if (is_depthwise) {
    const int64_t sums = wanted == Wanted::kFilter ? parts_of(window.places, kPlacesPerSum) : 1;
    const Tensor partial = gpu.generate(DType::kFloat32, {sums, shape.num_elements()},
                                        window.launch(code, std::move(inputs), sums));
    return gpu.reduce(partial, 1, Primitive::kAdd).reshaped(shape);
  }
  const std::array depths{window.taps * filter[3], window.places, window.taps * filter[2]};
  return gpu
      .multiply(1, shape.num_elements() / shape[3], depths[static_cast<size_t>(wanted)], shape[3],
                {code, window.parameters, std::move(inputs)})
      .reshaped(shape);
}

template <Wanted kWanted>
Tensor convolution_for(Context& c, Compute& gpu) {
  return convolve_on_device(c, gpu, kWanted);
}

Geometry pool_over(const Context& c, const Shape& images) {
  const auto& size = c.attr<graph::Ints>("ksize");
  if (size.size() != 4 || size[0] != 1 || size[3] != 1 || std::min(size[1], size[2]) <= 0 ||
      std::max(size[1], size[2]) > kLargestWindow) {
    invalid("Only rows and columns are pooled");
  }
  return {c, images, {size[1], size[2], images[3], images[3]}};
}

Tensor pool_on_device(Context& c, Compute& gpu) {
  const Geometry window = pool_over(c, c.input(0).shape());
  const char* code = c.op().name == "MaxPool" ? "max_pool" : "average_pool";
  return gpu.generate(DType::kFloat32, window.output, window.launch(code, c.inputs(0, 1)));
}

Tensor route_to_winners(Context& c, Compute& gpu) {
  const Shape& images = c.input(0).shape();
  const Geometry window = pool_over(c, images);
  window.check_gradient(c.input(2));
  const Tensor winners =
      gpu.generate(DType::kInt32, window.output, window.launch("max_pool_winner", c.inputs(0, 1)));
  return gpu.generate(DType::kFloat32, images,
                      window.launch("max_pool_gradient", {winners, c.input(2)}));
}

Tensor spread_over_windows(Context& c, Compute& gpu) {
  const Shape images = inferred_shape(c);
  const Geometry window = pool_over(c, images);
  window.check_gradient(c.input(1));
  return gpu.generate(DType::kFloat32, images,
                      window.launch("average_pool_gradient", c.inputs(1, 1)));
}

Tensor normalize_channels(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const int64_t radius = std::clamp<int64_t>(c.attr<int64_t>("depth_radius"), 0, shape[3]);
  Compute::Launch launch{"local_response", {shape[3], radius}, c.inputs(0, 1), {}, 64 + 4 * radius};
  for (const std::string_view name : {"bias", "alpha", "beta"}) {
    launch.parameters.push_back(std::bit_cast<uint32_t>(c.attr<float>(name)));
  }
  return gpu.generate(DType::kFloat32, shape, std::move(launch));
}

Tensor softmax_on_device(Context& c, Compute& gpu) {
  Tensor result = gpu.allocate(DType::kFloat32, inferred_shape(c));
  gpu.for_each_row(result.rank() - 1,
                   {"softmax", {c.op().name == "LogSoftmax"}, c.inputs(0, 1), {result}});
  return result;
}

Tensor losses_of(Context& c, Compute& gpu, const Tensor& logits, const Tensor& labels) {
  Tensor losses = gpu.allocate(DType::kFloat32, {logits.shape()[0]});
  Tensor gradients = gpu.allocate(DType::kFloat32, logits.shape());
  gpu.for_each_row(1,
                   {"cross_entropy", {labels.rank() == 1}, {logits, labels}, {losses, gradients}});
  c.set_output(1, std::move(gradients));
  return losses;
}

Tensor dense_losses(Context& c, Compute& gpu) {
  inferred_shape(c);
  const Shape shape = broadcast_shapes(c.input(0).shape(), c.input(1).shape()).value_or(Shape());
  const auto whole = [&](const Tensor& x) {
    return x.shape() == shape ? x : spread(gpu, x, shape);
  };
  return losses_of(c, gpu, whole(c.input(0)), whole(c.input(1)));
}

Tensor sparse_losses(Context& c, Compute& gpu) {
  inferred_shape(c);
  const Tensor labels = index_words(c, c.input(1), c.input(0).shape()[1]);
  if (std::ranges::min(labels.values<int32_t>()) < 0) invalid("A label is out of range");
  return losses_of(c, gpu, c.input(0), labels);
}

Tensor is_among_best(Context& c, Compute& gpu) {
  Tensor result = gpu.allocate(DType::kBool, inferred_shape(c));
  const int64_t classes = c.input(0).shape()[1];
  gpu.for_each_row(1, {"in_top_k",
                       {std::clamp<int64_t>(c.int_input(2), 0, classes)},
                       {c.input(0), index_words(c, c.input(1), classes)},
                       {result}});
  return result;
}

constexpr auto kNnDeviceKernels = std::to_array<DeviceKernel>({
    {"Conv2D", kEvery, convolution_for<Wanted::kOutput>},
    {"Conv2DBackpropInput", kSecond | kThird, convolution_for<Wanted::kImages>},
    {"Conv2DBackpropFilter", kFirst | kThird, convolution_for<Wanted::kFilter>},
    {"DepthwiseConv2dNative", kEvery, convolution_for<Wanted::kOutput>},
    {"DepthwiseConv2dNativeBackpropInput", kSecond | kThird, convolution_for<Wanted::kImages>},
    {"DepthwiseConv2dNativeBackpropFilter", kFirst | kThird, convolution_for<Wanted::kFilter>},
    {"MaxPool", kEvery, pool_on_device},
    {"AvgPool", kEvery, pool_on_device},
    {"MaxPoolGrad", kEvery, route_to_winners},
    {"AvgPoolGrad", kSecond, spread_over_windows},
    {"LRN", kEvery, normalize_channels},
    {"Softmax", kEvery, softmax_on_device},
    {"LogSoftmax", kEvery, softmax_on_device},
    {"SoftmaxCrossEntropyWithLogits", kEvery, dense_losses},
    {"SparseSoftmaxCrossEntropyWithLogits", kFirst, sparse_losses},
    {"InTopKV2", kFirst, is_among_best},
});

}  // namespace

std::span<const DeviceKernel> nn_device_kernels() { return kNnDeviceKernels; }

}  // namespace graphloop::exec::webgpu
