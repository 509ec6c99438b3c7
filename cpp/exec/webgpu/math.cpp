// The device's sums, reductions and matrix products.
#include <array>

#include "exec/webgpu/kernels.h"

namespace graphloop::exec::webgpu {
namespace {

Tensor combine_alike(Compute& gpu, Primitive primitive, const Tensor& a, const Tensor& b) {
  check_same_shape(a.shape(), b.shape(), "The operands");
  if (a.dtype() != b.dtype()) invalid("The operands must have the same dtype");
  return combine(gpu, primitive, a, b);
}

Tensor add_all(Context& c, Compute& gpu) {
  Tensor sum = c.input(0);
  for (size_t i = 1; i < c.input_count(); ++i)
    sum = combine_alike(gpu, Primitive::kAdd, sum, c.input(i));
  return sum;
}

Tensor add_bias(Context& c, Compute& gpu) {
  inferred_shape(c);
  if (c.attr<std::string>("data_format") != "NHWC") invalid("The channels must come last");
  return combine(gpu, Primitive::kAdd, c.input(0), c.input(1));
}

Tensor sum_bias_gradient(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const int channels = c.attr<std::string>("data_format") == "NCHW" ? 1 : c.input(0).rank() - 1;
  return gpu.reduce(c.input(0), ~(1U << channels), Primitive::kAdd).reshaped(shape);
}

template <Primitive kPrimitive>
Tensor fold(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  unsigned axes = 0;
  for (const int64_t axis : c.input(1).to_ints())
    axes |= 1U << checked_axis(axis, c.input(0).rank());
  return gpu.reduce(c.input(0), axes, kPrimitive).reshaped(shape);
}

Tensor average(Context& c, Compute& gpu) {
  // An integer mean is summed in 64 bits on the CPU.
  if (!is_floating(c.input(0).dtype())) invalid("The sum might overflow");
  const Tensor sums = fold<Primitive::kAdd>(c, gpu);
  return combine(gpu, Primitive::kDiv, sums,
                 number_of(c, sums.dtype(), c.input(0).size() / sums.size()));
}

Tensor half_sum_of_squares(Context& c, Compute& gpu) {
  const Tensor squares = combine(gpu, Primitive::kMul, c.input(0), c.input(0));
  return combine(gpu, Primitive::kDiv, gpu.reduce(squares, ~0U, Primitive::kAdd).reshaped({}),
                 number_of(c, squares.dtype(), 2));
}

template <bool kIsLeast>
Tensor position_of_extreme(Context& c, Compute& gpu) {
  const Tensor& x = c.input(0);
  if (c.output_dtype(0) != DType::kInt32 && c.output_dtype(0) != DType::kInt64)
    invalid("The positions might not fit");
  Tensor positions = gpu.allocate(c.output_dtype(0), inferred_shape(c));
  gpu.for_each_row(c.axis_input(1, x.rank()), {.code = "arg_extreme",
                                               .parameters = {is_floating(x.dtype()), kIsLeast},
                                               .inputs = {x},
                                               .outputs = {positions}});
  return positions;
}

/// A matmul, of matrices or of batches of them.
Tensor multiply_on_device(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const bool is_plain_product = c.op().name == "MatMul";
  const std::array transposed{c.attr<bool>(is_plain_product ? "transpose_a" : "adj_x"),
                              c.attr<bool>(is_plain_product ? "transpose_b" : "adj_y")};
  const Shape batch = shape.slice(0, shape.rank() - 2);
  Compute::Launch launch{.code = "matmul"};
  int64_t depth = 0;
  for (size_t i = 0; i < 2; ++i) {
    const Tensor& x = c.input(i);
    const Shape matrix = x.shape().slice(x.rank() - 2, x.rank());
    const int64_t count = x.size() / matrix.num_elements();
    const bool is_ready = count == 1 || count == batch.num_elements();
    launch.inputs.push_back(is_ready ? x : spread(gpu, x, batch.concat(matrix)));
    launch.parameters.insert(launch.parameters.end(),
                             {count == 1 ? 0 : matrix.num_elements(), transposed[i] ? 1 : matrix[1],
                              transposed[i] ? matrix[1] : 1});
    depth = matrix[transposed[i] ? 1 : 0];
  }
  return gpu
      .multiply(batch.num_elements(), shape[batch.rank()], depth, shape[batch.rank() + 1],
                std::move(launch))
      .reshaped(shape);
}

template <Primitive kPrimitive>
Tensor update_on_device(Context& c, Compute& gpu) {
  return combine_alike(gpu, kPrimitive, value_of_input(c, 0), c.input(1));
}

constexpr auto kMathDeviceKernels = std::to_array<DeviceKernel>({
    {"AddN", kEvery, add_all},
    {"AccumulateNV2", kEvery, add_all},
    {"BiasAdd", kEvery, add_bias},
    {"BiasAddGrad", kFirst, sum_bias_gradient},
    {"MatMul", kEvery, multiply_on_device},
    {"Sum", kFirst, fold<Primitive::kAdd>},
    {"Prod", kFirst, fold<Primitive::kMul>},
    {"Max", kFirst, fold<Primitive::kMax>},
    {"Min", kFirst, fold<Primitive::kMin>},
    {"All", kFirst, fold<Primitive::kAnd>},
    {"Any", kFirst, fold<Primitive::kOr>},
    {"Mean", kFirst, average},
    {"BatchMatMulV2", kEvery, multiply_on_device},
    {"L2Loss", kEvery, half_sum_of_squares},
    {"ArgMax", kFirst, position_of_extreme<false>},
    {"ArgMin", kFirst, position_of_extreme<true>},
    {"AssignAdd", kEvery, update_on_device<Primitive::kAdd>},
    {"AssignSub", kEvery, update_on_device<Primitive::kSub>},
});

}  // namespace

std::span<const DeviceKernel> math_device_kernels() { return kMathDeviceKernels; }

}  // namespace graphloop::exec::webgpu
