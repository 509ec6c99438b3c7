// Ops on batches of images: convolutions, pools and resizing.
#include <array>

#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"
#include "graph/window.h"

namespace graphloop::graph::ops {
namespace {

Shape windowed_shape(const ShapeContext& c, int64_t rows, int64_t columns, int64_t channels) {
  const Shape image = with_rank(c.input(0), 4);
  return {image[0], window_along(1, image[1], rows, c.attrs()).outputs,
          window_along(2, image[2], columns, c.attrs()).outputs, channels};
}

void conv_shape(ShapeContext& c) {
  const Shape filter = with_rank(c.input(1), 4);
  c.set_output(windowed_shape(c, filter[0], filter[1], filter[3]));
  merge_dims(dim_of(c.input(0), 3), filter[2]);
}

void depthwise_shape(ShapeContext& c) {
  const Shape filter = with_rank(c.input(1), 4);
  const int64_t channels = merge_dims(dim_of(c.input(0), 3), filter[2]);
  c.set_output(windowed_shape(c, filter[0], filter[1], multiply_dims(channels, filter[3])));
}

void image_from_sizes_shape(ShapeContext& c) { c.set_output(with_rank(c.input_as_shape(0), 4)); }

void filter_from_sizes_shape(ShapeContext& c) { c.set_output(with_rank(c.input_as_shape(1), 4)); }

// A convolution and its two backprop ops are one trilinear form, so each one's gradients are the
// other two.

Value convolve(G g, Value image, Value filter) {
  return op("Conv2D", {image, filter}, g.attrs_for("Conv2D"));
}

Value image_grad(G g, Value shape, Value filter, Value grad) {
  return op("Conv2DBackpropInput", {shape, filter, grad}, g.attrs_for("Conv2D"));
}

Value filter_grad(G g, Value image, Value shape, Value grad) {
  return op("Conv2DBackpropFilter", {image, shape, grad}, g.attrs_for("Conv2D"));
}

void conv_gradient(G g) {
  const Values shapes = op_list("ShapeN", Values{g.input(0), g.input(1)});
  g.set(0, image_grad(g, shapes[0], g.input(1), g.grad()));
  g.set(1, filter_grad(g, g.input(0), shapes[1], g.grad()));
}

void conv_backprop_input_gradient(G g) {
  g.set(1, filter_grad(g, g.grad(), shape_of(g.input(1)), g.input(2)));
  g.set(2, convolve(g, g.grad(), g.input(1)));
}

void conv_backprop_filter_gradient(G g) {
  g.set(0, image_grad(g, shape_of(g.input(0)), g.grad(), g.input(2)));
  g.set(2, convolve(g, g.input(0), g.grad()));
}

void depthwise_gradient(G g) {
  const Attrs attrs = g.attrs_for("DepthwiseConv2dNative");
  g.set(0, op("DepthwiseConv2dNativeBackpropInput", {shape_of(g.input(0)), g.input(1), g.grad()},
              attrs));
  g.set(1, op("DepthwiseConv2dNativeBackpropFilter", {g.input(0), shape_of(g.input(1)), g.grad()},
              attrs));
}

void pool_shape(ShapeContext& c) {
  const auto& window = c.attr<Ints>("ksize");
  if (window.size() != 4 || window[0] != 1 || window[3] != 1 || window[1] < 1 || window[2] < 1) {
    reject("`ksize` must be [1, rows, columns, 1], with both above 0,");
  }
  c.set_output(windowed_shape(c, window[1], window[2], with_rank(c.input(0), 4)[3]));
}

void max_pool_gradient(G g) {
  g.set(op("MaxPoolGrad", {g.input(), g.output(), g.grad()}, g.attrs_for("MaxPoolGrad")));
}

void avg_pool_gradient(G g) {
  g.set(op("AvgPoolGrad", {shape_of(g.input()), g.grad()}, g.attrs_for("AvgPoolGrad")));
}

void image_shape(ShapeContext& c) { c.set_output(with_rank(c.input(0), 4)); }

void resize_shape(ShapeContext& c) {
  const Shape image = with_rank(c.input(0), 4);
  const Shape size = with_rank(c.input_as_shape(1), 2);
  c.set_output({image[0], size[0], size[1], image[3]});
}

/// Resizing is linear along each axis, so resizing an identity matrix gives the weights.
Value resize_weights(G g, Value old_size, Value new_size) {
  const Value positions = range(old_size);
  const Value identity =
      op("OneHot", {positions, old_size, scalar(g.grad(), 1), scalar(g.grad(), 0)});
  const Value image = expand_dims(expand_dims(identity, 1), 0);
  const std::string_view resize = g.node().op().name;
  const Value size = op("Pack", {new_size, scalar(new_size, 1)});
  return reshape(op(resize, {image, size}, g.attrs_for(resize)), op("Pack", {new_size, old_size}));
}

void resize_gradient(G g) {
  const Value shape = shape_of(g.input());
  const Value rows = resize_weights(g, element_of(shape, 1), element_of(g.input(1), 0));
  const Value columns = resize_weights(g, element_of(shape, 2), element_of(g.input(1), 1));
  const Value by_rows =
      op("Einsum", {g.grad(), rows}, {{"equation", std::string("bijc,ih->bhjc")}});
  g.set(cast_to(op("Einsum", {by_rows, columns}, {{"equation", std::string("bhjc,jw->bhwc")}}),
                g.input().dtype()));
}

/// With s = bias + alpha * (the sum of x^2 over nearby channels), the output is x / s^beta.
void lrn_gradient(G g) {
  const Value x = g.input();
  const Value depth = element_of(shape_of(x), 3);
  const Value radius = index_scalar(x, g.attr<int64_t>("depth_radius"));
  const Value all = op("Fill", {op("Pack", {depth, depth}), scalar(x, 1)});
  const Value nearby = op("MatrixBandPart", {all, radius, radius});
  const double alpha = g.attr<float>("alpha");
  const double beta = g.attr<float>("beta");
  const Value s = g.attr<float>("bias") + (alpha * op("BatchMatMulV2", {x * x, nearby}));
  const Value shared = op("BatchMatMulV2", {g.grad() * g.output() / s, nearby});
  g.set((g.grad() * op("Pow", {s, scalar(s, -beta)})) - (2 * alpha * beta * x * shared));
}

constexpr auto kImageOps = std::to_array<Entry>({
    {"Conv2D",
     "(input: T, filter: T) -> (output: T) [T: {real|int32}, strides: ints, use_cudnn_on_gpu: "
     "bool=true, padding: string, explicit_paddings: ints=[], data_format: string='NHWC', "
     "dilations: ints=[1 1 1 1]]",
     conv_shape, conv_gradient},
    {"Conv2DBackpropInput",
     "(input_sizes: int32, filter: T, out_backprop: T) -> (output: T) [T: {real|int32}, strides: "
     "ints, use_cudnn_on_gpu: bool=true, padding: string, explicit_paddings: ints=[], data_format: "
     "string='NHWC', dilations: ints=[1 1 1 1]]",
     image_from_sizes_shape, conv_backprop_input_gradient},
    {"Conv2DBackpropFilter",
     "(input: T, filter_sizes: int32, out_backprop: T) -> (output: T) [T: {real}, strides: ints, "
     "use_cudnn_on_gpu: bool=true, padding: string, explicit_paddings: ints=[], data_format: "
     "string='NHWC', dilations: ints=[1 1 1 1]]",
     filter_from_sizes_shape, conv_backprop_filter_gradient},
    {"DepthwiseConv2dNative",
     "(input: T, filter: T) -> (output: T) [T: {real}, strides: ints, padding: string, "
     "explicit_paddings: ints=[], data_format: string='NHWC', dilations: ints=[1 1 1 1]]",
     depthwise_shape, depthwise_gradient},
    {"DepthwiseConv2dNativeBackpropInput",
     "(input_sizes: int32, filter: T, out_backprop: T) -> (output: T) [T: {real}, strides: ints, "
     "padding: string, explicit_paddings: ints=[], data_format: string='NHWC', dilations: ints=[1 "
     "1 1 1]]",
     image_from_sizes_shape},
    {"DepthwiseConv2dNativeBackpropFilter",
     "(input: T, filter_sizes: int32, out_backprop: T) -> (output: T) [T: {real}, strides: ints, "
     "padding: string, explicit_paddings: ints=[], data_format: string='NHWC', dilations: ints=[1 "
     "1 1 1]]",
     filter_from_sizes_shape},
    {"MaxPool",
     "(input: T) -> (output: T) [T: {number}=float32, ksize: ints, strides: ints, padding: string, "
     "explicit_paddings: ints=[], data_format: string='NHWC']",
     pool_shape, max_pool_gradient},
    {"MaxPoolGrad",
     "(orig_input: T, orig_output: T, grad: T) -> (output: T) [ksize: ints, strides: ints, "
     "padding: string, explicit_paddings: ints=[], data_format: string='NHWC', T: "
     "{number}=float32]",
     image_shape},
    {"AvgPool",
     "(value: T) -> (output: T) [ksize: ints, strides: ints, padding: string, data_format: "
     "string='NHWC', T: {real}]",
     pool_shape, avg_pool_gradient},
    {"AvgPoolGrad",
     "(orig_input_shape: int32, grad: T) -> (output: T) [ksize: ints, strides: ints, padding: "
     "string, data_format: string='NHWC', T: {real}]",
     image_from_sizes_shape,
     [](G g) { g.set(1, op("AvgPool", {g.grad()}, g.attrs_for("AvgPool"))); }},
    {"LRN",
     "(input: T) -> (output: T) [depth_radius: int=5, bias: float=1, alpha: float=1, beta: "
     "float=0.5, T: {float32}=float32]",
     image_shape, lrn_gradient},
    {"ResizeBilinear",
     "(images: T, size: int32) -> (resized_images: float32) [T: {number}, align_corners: "
     "bool=false, half_pixel_centers: bool=false]",
     resize_shape, resize_gradient},
    {"ResizeNearestNeighbor",
     "(images: T, size: int32) -> (resized_images: T) [T: {number}, align_corners: bool=false, "
     "half_pixel_centers: bool=false]",
     resize_shape, resize_gradient},
});

}  // namespace

std::span<const Entry> image_ops() { return kImageOps; }

}  // namespace graphloop::graph::ops
