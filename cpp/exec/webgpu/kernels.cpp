// Each op in terms of the shaders. Inference checks the shapes, which is cheap beside a dispatch.
#include "exec/webgpu/kernels.h"

#include <algorithm>
#include <array>

#include "exec/eigen/slicing.h"
#include "graph/inference.h"
#include "tensor/cast.h"

namespace graphloop::exec::webgpu {
namespace {

constexpr InputSet kFirst = 1;
constexpr InputSet kSecond = 2;
constexpr InputSet kThird = 4;
constexpr InputSet kEvery = ~0U;
/// Every input but the last, which is an axis.
constexpr InputSet kAllButLast = kEvery - 1;

Shape inferred_shape(const Context& c) {
  const Shape shape =
      graph::infer(c.op(), c.inputs(0, c.input_count()), c.attrs()).outputs[0].shape;
  if (shape.num_elements() <= 0) invalid("The result is empty");
  return shape;
}

Tensor combine(Compute& gpu, Primitive primitive, const Tensor& a, const Tensor& b) {
  Region region;
  const std::array<StepId, 3> operands{region.add_input(a.dtype(), false),
                                       region.add_input(b.dtype(), false)};
  region.add_output(region.add(primitive, a.dtype(), operands));
  return gpu.map(region, std::array{a, b}, a.shape()).front();
}

Tensor combine_alike(Compute& gpu, Primitive primitive, const Tensor& a, const Tensor& b) {
  check_same_shape(a.shape(), b.shape(), "The operands");
  if (a.dtype() != b.dtype()) invalid("The operands must have the same dtype");
  return combine(gpu, primitive, a, b);
}

Tensor number_like(const Context& c, const Tensor& model, int64_t value) {
  return cast(c.budget(), Tensor::scalar(c.budget(), value), model.dtype());
}

Tensor elementwise(Context& c, Compute& gpu) {
  Shape shape;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const std::optional<Shape> joined = broadcast_shapes(shape, c.input(i).shape());
    if (!joined) invalid("Incompatible shapes");
    shape = *joined;
  }
  return gpu.map(region_of(c), c.inputs(0, c.input_count()), shape).front();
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
  return combine(gpu, Primitive::kDiv, sums, number_like(c, sums, c.input(0).size() / sums.size()));
}

Tensor multiply_on_device(Context& c, Compute& gpu) {
  inferred_shape(c);
  return gpu.matmul(c.input(0), c.input(1), c.attr<bool>("transpose_a"),
                    c.attr<bool>("transpose_b"));
}

Tensor spread(Compute& gpu, const Tensor& source, const Shape& shape) {
  return gpu.copy_of(source, View(source.shape()).broadcast(shape), shape);
}

Tensor permute(Context& c, Compute& gpu) {
  const View whole(c.input(0).shape());
  View view(inferred_shape(c));
  for (int axis = 0; axis < view.shape.rank(); ++axis) {
    view.strides[axis] = whole.strides[checked_axis(c.input(1).int_at(axis), view.shape.rank())];
  }
  return gpu.copy_of(c.input(0), view, view.shape);
}

Tensor repeat(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  Shape once;
  Shape repeated;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int64_t size = c.input(0).shape()[axis];
    once = once.concat({1, size});
    repeated = repeated.concat({shape[axis] / size, size});
  }
  return gpu.copy_of(c.input(0), View(once).broadcast(repeated), shape);
}

Tensor take_slice(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  View view(c.input(0).shape());
  for (int axis = 0; axis < shape.rank(); ++axis)
    view.narrow(axis, c.input(1).int_at(axis), shape[axis]);
  return gpu.copy_of(c.input(0), view, shape);
}

Tensor take_strided_slice(Context& c, Compute& gpu) {
  return gpu.copy_of(c.input(0), strided_slice_of(c, c.input(0).shape()).view, inferred_shape(c));
}

Tensor join_along_axis(Context& c, Compute& gpu) {
  const Shape shape = inferred_shape(c);
  const int axis = c.axis_input(c.input_count() - 1, shape.rank());
  Tensor joined = gpu.allocate(c.output_dtype(0), shape);
  int64_t start = 0;
  for (const Tensor& part : c.inputs(0, c.input_count() - 1)) {
    gpu.copy(joined, View(shape).narrow(axis, start, part.shape()[axis]), part, View(part.shape()));
    start += part.shape()[axis];
  }
  return joined;
}

Tensor gather_selection(Compute& gpu, const Tensor& source, const Selection& selection) {
  if (selection.starts.empty()) invalid("The result is empty");
  return gpu.gather(source, selection);
}

Tensor gather_on_device(Context& c, Compute& gpu) {
  const Tensor& source = value_of_input(c, 0);
  const bool by_rows = c.input_count() == 2 || c.axis_input(2, source.rank()) == 0;
  if (!by_rows || c.attr<int64_t>("batch_dims") != 0) invalid("Only rows are gathered");
  return gather_selection(gpu, source, select_rows(source.shape(), c.input(1)));
}

/// Input 0 is the tensor or variable, 1 the indices and 2 the updates.
template <auto kSelect, Primitive... kPrimitive>
Tensor scatter_on_device(Context& c, Compute& gpu) {
  const Tensor& before = value_of_input(c, 0);
  const Selection selection = kSelect(before.shape(), c.input(1));
  check_same_shape(selection.shape, c.input(2).shape(), "The selection and the updates");
  if (before.dtype() != c.input(2).dtype()) invalid("The updates have another dtype");
  return gpu.scatter(before, selection, c.input(2), {kPrimitive...});
}

template <Primitive kPrimitive>
Tensor update_on_device(Context& c, Compute& gpu) {
  return combine_alike(gpu, kPrimitive, value_of_input(c, 0), c.input(1));
}

Tensor descend(Context& c, Compute& gpu) {
  check_rank(c.input(1), 0, "alpha");
  const Tensor step = combine(gpu, Primitive::kMul, c.input(2), c.input(1));
  return combine_alike(gpu, Primitive::kSub, value_of_input(c, 0), step);
}

constexpr DeviceKernel kElementwiseKernel{"", kEvery, elementwise};

constexpr auto kDeviceKernels = std::to_array<DeviceKernel>({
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
    {"Fill", kSecond,
     [](Context& c, Compute& gpu) { return spread(gpu, c.input(1), inferred_shape(c)); }},
    {"BroadcastTo", kFirst,
     [](Context& c, Compute& gpu) { return spread(gpu, c.input(0), inferred_shape(c)); }},
    {"ZerosLike", kFirst,
     [](Context& c, Compute& gpu) {
       return spread(gpu, number_like(c, c.input(0), 0), c.input(0).shape());
     }},
    {"OnesLike", kFirst,
     [](Context& c, Compute& gpu) {
       return spread(gpu, number_like(c, c.input(0), 1), c.input(0).shape());
     }},
    {"Transpose", kFirst, permute},
    {"Tile", kFirst, repeat},
    {"Slice", kFirst, take_slice},
    {"StridedSlice", kFirst, take_strided_slice},
    {"ConcatV2", kAllButLast, join_along_axis},
    {"GatherV2", kFirst, gather_on_device},
    {"ResourceGather", kFirst, gather_on_device},
    {"GatherNd", kFirst,
     [](Context& c, Compute& gpu) {
       return gather_selection(gpu, c.input(0), select_cells(c.input(0).shape(), c.input(1)));
     }},
    {"TensorScatterUpdate", kFirst | kThird, scatter_on_device<select_cells>},
    {"TensorScatterAdd", kFirst | kThird, scatter_on_device<select_cells, Primitive::kAdd>},

    // A resource op shares the row of its 1.x twin.
    {"AssignAdd", kEvery, update_on_device<Primitive::kAdd>},
    {"AssignSub", kEvery, update_on_device<Primitive::kSub>},
    {"ApplyGradientDescent", kEvery, descend},
    {"ScatterUpdate", kFirst | kThird, scatter_on_device<select_rows>},
    {"ScatterAdd", kFirst | kThird, scatter_on_device<select_rows, Primitive::kAdd>},
    {"ScatterSub", kFirst | kThird, scatter_on_device<select_rows, Primitive::kSub>},
    {"ScatterNdUpdate", kFirst | kThird, scatter_on_device<select_cells>},
    {"ScatterNdAdd", kFirst | kThird, scatter_on_device<select_cells, Primitive::kAdd>},
    {"ScatterNdSub", kFirst | kThird, scatter_on_device<select_cells, Primitive::kSub>},

    {"Assign", kEvery},
    {"ReadVariableOp", kEvery},
    {"IsVariableInitialized", kEvery},
    {"VarIsInitializedOp", kEvery},
    {"VariableShape", kEvery},
    {"Shape", kEvery},
    {"ShapeN", kEvery},
    {"Size", kEvery},
    {"Rank", kEvery},
    {"Reshape", kFirst},
    {"ExpandDims", kFirst},
    {"Squeeze", kFirst},
    {"EnsureShape", kFirst},
    {"IdentityN", kEvery},
    {"StackPushV2", kEvery},
});

const DeviceKernel* find_device_kernel(const graph::OpDef& op) {
  if (op.is_elementwise()) return &kElementwiseKernel;
  std::string_view twin = op.name;
  if (twin.starts_with("Resource")) twin.remove_prefix(std::string_view("Resource").size());
  if (twin.ends_with("VariableOp")) twin.remove_suffix(std::string_view("VariableOp").size());
  const auto found = std::ranges::find_if(kDeviceKernels, [&](const DeviceKernel& kernel) {
    return kernel.op == op.name || kernel.op == twin;
  });
  return found == kDeviceKernels.end() ? nullptr : &*found;
}

}  // namespace

bool DeviceKernel::is_data(const Context& context, size_t input) const {
  if (data == kAllButLast) return input + 1 < context.input_count();
  return (data >> std::min<size_t>(input, 31) & 1U) != 0;
}

const DeviceKernel* device_kernel_for(const graph::OpDef& op) {
  static const std::vector<const DeviceKernel*> kByOp = [] {
    std::vector<const DeviceKernel*> table(graph::all_ops().size());
    std::ranges::transform(graph::all_ops(), table.begin(), find_device_kernel);
    return table;
  }();
  return kByOp[op.index];
}

const Tensor& value_of_input(const Context& context, size_t input) {
  const Variable* variable = variable_of(context.handle(input));
  return variable != nullptr && variable->is_initialized() ? variable->value()
                                                           : context.handle(input);
}

Region region_of(const Context& context) {
  graph::DTypes dtypes(context.input_count());
  for (size_t i = 0; i < dtypes.size(); ++i) dtypes[i] = context.input(i).dtype();
  return Region::of_op(context.op(), context.attrs(), dtypes, context.output_dtype(0));
}

}  // namespace graphloop::exec::webgpu
