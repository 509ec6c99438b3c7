// The table of kernels, and what they may ask of their context.
#include "exec/kernel.h"

#include <utility>

#include "exec/executor.h"
#include "exec/services.h"
#include "tensor/cast.h"

namespace graphloop::exec {
namespace {

void run_widened(Context& context);

/// With `widens`, the kernels that compute in C++'s own types do so in float32 for float16.
std::vector<KernelDef> make_kernel_table(bool widens) {
  std::vector<KernelDef> table;
  for (const graph::OpDef& op : graph::all_ops()) {
    table.push_back({op.name, op.is_elementwise() ? run_elementwise : nullptr});
  }
  for (const auto part :
       {array_kernels, checkpoint_kernels, dataset_kernels, host_kernels, identity_kernels,
        indexing_kernels, iterator_kernels, linalg_kernels, list_kernels, random_kernels,
        shape_kernels, slicing_kernels, source_kernels, tensor_array_kernels, text_kernels,
        training_kernels, variable_kernels}) {
    for (const KernelDef& kernel : part()) table[graph::op_def(kernel.op).index] = kernel;
  }
  for (const auto part : {convolution_kernels, einsum_kernels, image_kernels, math_kernels,
                          nn_kernels, reduction_kernels, segment_kernels}) {
    for (const KernelDef& kernel : part()) {
      table[graph::op_def(kernel.op).index] = widens ? KernelDef{kernel.op, run_widened} : kernel;
    }
  }
  return table;
}

void run_widened(Context& context) {
  static const std::vector<KernelDef> kTable = make_kernel_table(false);
  const Kernel kernel = kTable[context.op().index].run;
  const auto count = static_cast<uint32_t>(context.input_count());
  bool has_half = false;
  for (size_t i = 0; i < count; ++i) has_half |= context.input(i).dtype() == DType::kFloat16;
  if (!has_half) return kernel(context);

  const auto wide = [](DType dtype) { return dtype == DType::kFloat16 ? DType::kFloat32 : dtype; };
  std::vector<Tensor> slots = context.inputs(0, count);
  for (Tensor& input : slots) input = cast(context.budget(), input, wide(input.dtype()));
  slots.resize(count + context.output_count());
  std::vector<Operand> operands;
  std::vector<DType> dtypes;
  for (uint32_t slot = 0; slot < slots.size(); ++slot) {
    operands.push_back({slot, 0});
    if (slot >= count) dtypes.push_back(wide(context.output_dtype(slot - count)));
  }
  const OpCall call{.op = &context.op(),
                    .slots = slots.data(),
                    .inputs = std::span(operands).first(count),
                    .outputs = std::span(operands).subspan(count),
                    .attrs = &context.attrs(),
                    .output_dtypes = dtypes.data()};
  Context widened(context.session(), call);
  kernel(widened);
  for (size_t i = 0; i < dtypes.size(); ++i) {
    context.set_output(i, cast(context.budget(), slots[count + i], context.output_dtype(i)));
  }
}

}  // namespace

const KernelDef& kernel_for(const graph::OpDef& op) {
  static const std::vector<KernelDef> kTable = make_kernel_table(true);
  return kTable[op.index];
}

void refuse_op(Context& context) {
  throw Error("UnimplementedError",
              cat("graphloop cannot run a ", context.op().name, " op on its own"));
}

void throw_invalid(std::initializer_list<Piece> message) {
  throw Error("InvalidArgumentError", graphloop::concatenate(message));
}

int checked_axis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) {
    invalid("Expected an axis in the range [", -rank, ", ", rank, "), but got ", axis);
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

void check_rank(const Tensor& tensor, int rank, std::string_view what) {
  if (tensor.rank() != rank) {
    invalid(what, " must be ", rank, "-dimensional, but has shape ", tensor.shape().to_string());
  }
}

void check_same_shape(const Shape& a, const Shape& b, std::string_view what) {
  if (a != b) invalid(what, " must have the same shape: ", a.to_string(), " vs. ", b.to_string());
}

std::optional<graph::Node> Context::node() const {
  if (call_.graph == nullptr) return std::nullopt;
  return call_.graph->node(call_.node);
}

Origin Context::origin() const { return call_.graph != nullptr ? node()->origin() : call_.origin; }

const graph::Attrs& Context::attrs() const {
  return call_.graph != nullptr ? call_.graph->node(call_.node).attrs() : *call_.attrs;
}

const Tensor* Context::dereference_handle(const Tensor* handle) {
  const Variable* variable = variable_of(*handle);
  const bool is_reference = variable != nullptr && variable->kind() == Variable::Kind::kReference;
  return is_reference ? &variable->value() : handle;
}

std::vector<Tensor> Context::inputs(size_t first, size_t count) const {
  std::vector<Tensor> values;
  values.reserve(count);
  for (size_t i = 0; i < count; ++i) values.push_back(input(first + i));
  return values;
}

Tensor Context::take(size_t index) {
  const Operand operand = call_.inputs[index];
  Tensor& held = call_.slots[operand.slot];
  if (operand.last == 0 || held.dtype() == DType::kResource) return dereference(held);
  return std::move(held);
}

int Context::axis_input(size_t index, int rank) const {
  return checked_axis(int_input(index), rank);
}

int64_t Context::int_input(size_t index) const {
  const Tensor& tensor = input(index);
  if (tensor.size() != 1) check_rank(tensor, 0, cat("Input ", index, " of ", op().name));
  return tensor.int_at(0);
}

const std::string& Context::string_input(size_t index) const {
  const Tensor& tensor = input(index);
  if (tensor.size() != 1) check_rank(tensor, 0, cat("Input ", index, " of ", op().name));
  return tensor.strings().front();
}

Shape Context::shape_input(size_t index) const {
  const Tensor& sizes = input(index);
  if (sizes.rank() > 1) check_rank(sizes, 1, "A shape");
  Shape shape;
  for (int64_t i = 0; i < sizes.size(); ++i) {
    if (sizes.int_at(i) < 0) invalid("Dimension ", sizes.int_at(i), " must be >= 0");
    shape.push_back(sizes.int_at(i));
  }
  return shape;
}

DType Context::output_dtype(size_t index) const {
  if (call_.graph == nullptr) return call_.output_dtypes[index];
  return call_.graph->dtype({call_.node, static_cast<uint32_t>(index)});
}

Tensor& Context::allocate_output(size_t index, const Shape& shape) {
  return call_.slots[call_.outputs[index].slot] = allocate(output_dtype(index), shape);
}

Tensor Context::allocate(DType dtype, const Shape& shape) {
  return services().pool.allocate(dtype, shape);
}

void Context::set_ints(size_t index, const Shape& shape, std::span<const int64_t> values) {
  Tensor& output = allocate_output(index, shape);
  cast_elements(DType::kInt64, values.data(), output.dtype(), output.mutable_bytes(),
                output.size());
}

Tensor Context::run_op(std::string_view op, std::initializer_list<Tensor> inputs,
                       const graph::Attrs& attrs) const {
  const int64_t eager_ops = services().statistics.eager_ops;
  Tensor result = services().runtime.run_op(op, inputs, attrs);
  services().statistics.eager_ops = eager_ops;
  return result;
}

Budget& Context::budget() const { return services().budget; }

BufferPool& Context::pool() const { return services().pool; }

Services& Context::services() const { return session_.services; }

Tensor& Context::node_state() {
  Tensor& state = session_.node_states[{call_.graph, call_.node}];
  if (call_.graph == nullptr) state = Tensor();
  return state;
}

void Context::will_change(const Tensor& handle) {
  Journal* journal = services().journal;
  if (journal == nullptr || journal->restores.contains(handle.payload())) return;
  if (auto* resource = dynamic_cast<Resource*>(handle.payload().get())) {
    journal->restores.emplace(handle.payload(), resource->checkpoint());
  }
}

std::vector<Tensor> Context::call(const graph::FunctionPtr& function,
                                  std::span<const Tensor> arguments) {
  Kept<std::optional<Run>> run(*this);
  if (!run.value) run.value.emplace(Executor::for_call(session_, function, arguments, false));
  return run.value->finish();
}

}  // namespace graphloop::exec
