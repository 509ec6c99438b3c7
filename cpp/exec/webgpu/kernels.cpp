// The table of the device's kernels, and what they share. Inference checks their shapes, which is
// cheap beside a dispatch.
#include "exec/webgpu/kernels.h"

#include <algorithm>
#include <array>

#include "graph/inference.h"
#include "tensor/cast.h"

namespace graphloop::exec::webgpu {
namespace {

Tensor elementwise(Context& c, Compute& gpu) {
  Shape shape;
  for (size_t i = 0; i < c.input_count(); ++i) {
    const std::optional<Shape> joined = broadcast_shapes(shape, c.input(i).shape());
    if (!joined) invalid("Incompatible shapes");
    shape = *joined;
  }
  return gpu.map(region_of(c), c.inputs(0, c.input_count()), shape).front();
}

constexpr DeviceKernel kElementwiseKernel{"", kEvery, elementwise};

const DeviceKernel* find_device_kernel(const graph::OpDef& op) {
  if (op.is_elementwise()) return &kElementwiseKernel;
  std::string_view twin = op.name;
  if (twin.starts_with("Resource")) twin.remove_prefix(std::string_view("Resource").size());
  if (twin.starts_with("SparseApply")) twin.remove_prefix(std::string_view("Sparse").size());
  if (twin.ends_with("VariableOp")) twin.remove_suffix(std::string_view("VariableOp").size());
  for (const auto part :
       {array_device_kernels, math_device_kernels, nn_device_kernels, training_device_kernels}) {
    for (const DeviceKernel& kernel : part()) {
      if (kernel.op == op.name || kernel.op == twin) return &kernel;
    }
  }
  return nullptr;
}

}  // namespace

bool DeviceKernel::is_data(const Context& context, size_t input) const {
  if (data == kAllButLast) return input + 1 < context.input_count();
  if (data == kAllButIndices) return context.op().inputs[input].name != "indices";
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

Shape inferred_shape(const Context& context) {
  const Shape shape =
      graph::infer(context.op(), context.inputs(0, context.input_count()), context.attrs())
          .outputs[0]
          .shape;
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

Tensor spread(Compute& gpu, const Tensor& source, const Shape& shape) {
  return gpu.copy_of(source, View(source.shape()).broadcast(shape), shape);
}

Tensor number_of(const Context& context, DType dtype, int64_t value) {
  return cast(context.budget(), Tensor::scalar(context.budget(), value), dtype);
}

Tensor index_words(const Context& context, const Tensor& indices, int64_t limit) {
  Tensor words(context.budget(), DType::kInt32, indices.shape());
  for (int64_t i = 0; i < words.size(); ++i) {
    const int64_t index = indices.int_at(i);
    words.mutable_data<int32_t>()[i] =
        index >= 0 && index < limit ? static_cast<int32_t>(index) : -1;
  }
  return words;
}

}  // namespace graphloop::exec::webgpu
