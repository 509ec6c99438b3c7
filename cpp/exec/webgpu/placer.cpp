// Placing ops, and falling back to the CPU with a note.
#include "exec/webgpu/placer.h"

#include <algorithm>
#include <utility>

#include "exec/data/dataset.h"
#include "exec/eigen/assignment.h"
#include "exec/services.h"
#include "exec/webgpu/wgsl.h"

namespace graphloop::exec::webgpu {
namespace {

/// An op on fewer elements is not worth a dispatch, unless they are on the device already.
constexpr int64_t kLeastDeviceElements = 256;
// Up to twice this much is queued, so that progress is true and Stop is prompt.
constexpr int64_t kWorkBetweenFences = int64_t{1} << 31;
constexpr int64_t kDispatchesBetweenFences = 256;

bool belongs_on_device(const Tensor& tensor) {
  return is_on_device(tensor) ||
         (tensor.size() >= kLeastDeviceElements && tensor.dtype() != DType::kInt64);
}

bool fits_words(const Tensor& integers) {
  const auto fits = [](int64_t value) { return std::in_range<int32_t>(value); };
  return is_on_device(integers) || std::ranges::all_of(integers.values<int64_t>(), fits);
}

bool any_input(const Context& context, bool (*test)(const Tensor&)) {
  for (size_t i = 0; i < context.input_count(); ++i) {
    if (test(value_of_input(context, i))) return true;
  }
  return false;
}

/// As the op is told it, or else as the graph has it, where it may be unknown.
int64_t result_size(const Context& context, const OpCall& call) {
  if (call.outputs.empty() || context.output_dtype(0) == DType::kInt64) return 0;
  const std::string_view first = context.op().inputs[0].name;
  if (first == "shape" || first == "dims") return context.shape_input(0).num_elements();
  return call.graph->shape({call.node, 0}).num_elements();
}

bool is_worth_device(const Context& context, const OpCall& call) {
  // Labels and pixels are cast from and to dtypes that the device lacks, and nothing is gained by
  // sending them first.
  if (context.op().name == "Cast") return is_on_device(context.input(0));
  return any_input(context, belongs_on_device) ||
         result_size(context, call) >= kLeastDeviceElements;
}

/// WGSL raises no error, so an integer divisor or exponent must be seen to be positive.
std::string obstacle_in(const Region& region, std::span<const Tensor> inputs) {
  for (const Step& step : region.steps()) {
    if (std::string reason = obstacle(region, step); !reason.empty()) return reason;
    if (!may_fail(step)) continue;
    const Tensor& divisor = inputs.back();
    const bool is_safe = step.operands[1] + 1U == inputs.size() && !is_on_device(divisor) &&
                         std::ranges::min(divisor.to_ints()) > 0;
    if (!is_safe) return "WGSL does not check an integer divisor or exponent";
  }
  return "";
}

}  // namespace

Offload::Outcome Placer::run_op(Context& context, const OpCall& call) {
  const DeviceKernel* kernel = device_kernel_for(context.op());
  if (kernel == nullptr) {
    // A dataset's functions run within a kernel, where nothing can wait for a variable.
    const bool reduces = context.op().name == "ReduceDataset";
    for (size_t i = 0; i < context.input_count(); ++i) {
      const Tensor& input = context.handle(i);
      const bool reaches = data::reaches_handles(input) || (reduces && !is_plain(input.dtype()));
      if (reaches && !bring_back_resources(context.services())) return Outcome::kWaiting;
    }
    if (!any_input(context, is_on_device)) return Outcome::kLeftToCpu;
    return leave_to_cpu(context, call, "the WebGPU backend has no kernel for it");
  }
  if (!bring_back_inputs(context, call, kernel)) return Outcome::kWaiting;
  track_resources(context);
  if (kernel->run == nullptr || !is_worth_device(context, call)) return Outcome::kLeftToCpu;
  if (is_behind()) return Outcome::kWaiting;

  const std::string reason = obstacle_to(context, *kernel);
  if (!reason.empty()) return leave_to_cpu(context, call, reason);
  try {
    Compute compute(memory_, tensors_, context.budget(), work_since_fence_);
    deliver(context, kernel->run(context, compute));
    return Outcome::kRan;
  } catch (const Error&) {
    return leave_to_cpu(context, call, "the WebGPU backend has no kernel for these shapes");
  }
}

Offload::Outcome Placer::run_region(Services& services, const Region& region, const OpCall& call) {
  std::vector<Tensor> inputs;
  inputs.reserve(call.inputs.size());
  for (const Operand input : call.inputs)
    inputs.push_back(Context::dereference(call.slots[input.slot]));
  if (std::ranges::none_of(inputs, belongs_on_device)) return Outcome::kLeftToCpu;
  if (is_behind()) return Outcome::kWaiting;

  const Shape& shape = std::ranges::max_element(inputs, {}, &Tensor::rank)->shape();
  const auto is_uniform = [&](StepId step) { return region[step].uniform; };
  bool alike = shape.is_scalar() || std::ranges::none_of(region.outputs(), is_uniform);
  for (size_t i = 0; i < inputs.size(); ++i) {
    alike &= inputs[i].shape() == (region[i].uniform ? Shape() : shape);
  }
  const auto is_taken = [&](const Tensor& input) { return obstacle_to(input).empty(); };
  Compute compute(memory_, tensors_, services.budget, work_since_fence_);
  if (!alike || !std::ranges::all_of(inputs, is_taken) || !compute.fits(inputs) ||
      !obstacle_in(region, inputs).empty()) {
    return Outcome::kLeftToCpu;
  }
  std::vector<Tensor> outputs = compute.map(region, inputs, shape);
  for (size_t i = 0; i < outputs.size(); ++i)
    call.slots[call.outputs[i].slot] = std::move(outputs[i]);
  return Outcome::kRan;
}

bool Placer::bring_back(Services& services, Tensor& tensor) {
  Variable* variable = variable_of(tensor);
  const Tensor& value =
      variable != nullptr && variable->is_initialized() ? variable->value() : tensor;
  if (!is_on_device(value)) return true;
  std::optional<Tensor> fetched = tensors_.fetch(services.budget, value, variable != nullptr);
  if (!fetched) return false;
  if (variable != nullptr) {
    variable->assign(std::move(*fetched));
  } else {
    tensor = std::move(*fetched);
  }
  return true;
}

bool Placer::bring_back_resources(Services& services) {
  // All are asked for before any is waited for.
  std::erase_if(resources_, [&](Tensor handle) { return bring_back(services, handle); });
  return resources_.empty();
}

bool Placer::bring_back_for(Services& services, std::span<const Tensor> inputs) {
  bool ready = true;
  for (Tensor input : inputs) {
    ready &=
        data::reaches_handles(input) ? bring_back_resources(services) : bring_back(services, input);
  }
  return ready;
}

void Placer::trim() {
  std::erase_if(resources_, [](const Tensor& handle) {
    return handle.is_unique() && handle.payload().use_count() == 1;
  });
  tensors_.sweep();
}

bool Placer::bring_back_inputs(const Context& context, const OpCall& call,
                               const DeviceKernel* kernel) {
  bool ready = true;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (kernel != nullptr && kernel->is_data(context, i)) continue;
    ready &= bring_back(context.services(), call.slots[call.inputs[i].slot]);
  }
  return ready;
}

Offload::Outcome Placer::leave_to_cpu(const Context& context, const OpCall& call,
                                      const std::string& reason) {
  const std::string text = cat(context.op().name, " ran on the CPU: ", reason, ".");
  if (noted_.emplace(context.origin().site, text).second)
    context.services().note(*context.node(), text);
  return bring_back_inputs(context, call, nullptr) ? Outcome::kLeftToCpu : Outcome::kWaiting;
}

std::string Placer::obstacle_to(const Context& context, const DeviceKernel& kernel) const {
  for (size_t i = 0; i < context.input_count(); ++i) {
    if (!kernel.is_data(context, i)) continue;
    const Tensor& input = value_of_input(context, i);
    std::string reason = obstacle_to(input);
    if (reason.empty() && !context.op().is_elementwise()) reason = obstacle(input.dtype());
    if (!reason.empty()) return reason;
  }
  if (kernel.data == kNoInputs)
    return failure_.empty() ? obstacle(context.output_dtype(0)) : failure_;
  if (!context.op().is_elementwise()) return "";
  return obstacle_in(region_of(context), context.inputs(0, context.input_count()));
}

std::string Placer::obstacle_to(const Tensor& tensor) const {
  if (!failure_.empty()) return failure_;
  if (tensor.size() == 0) return "a tensor is empty";
  if (tensor.size() > memory_.device().info().max_binding_bytes / kWordBytes) {
    return "a tensor is larger than the adapter can bind";
  }
  return tensor.dtype() == DType::kInt64 && fits_words(tensor) ? "" : obstacle(tensor.dtype());
}

void Placer::deliver(Context& context, Tensor result) {
  if (kernel_for(context.op()).writes_variable) {
    variable_to_change(context).assign(std::move(result));
  } else {
    context.set_output(0, std::move(result));
  }
}

void Placer::track_resources(const Context& context) {
  if (!kernel_for(context.op()).writes_variable) return;
  for (size_t i = 0; i < context.input_count(); ++i) {
    const Variable* variable = variable_of(context.handle(i));
    const auto is_same = [&](const Tensor& handle) { return variable_of(handle) == variable; };
    if (variable != nullptr && variable->kind() == Variable::Kind::kResource &&
        std::ranges::none_of(resources_, is_same)) {
      resources_.push_back(context.handle(i));
    }
  }
}

bool Placer::is_behind() {
  const int64_t dispatches = memory_.traffic().dispatches;
  if (work_since_fence_ < kWorkBetweenFences &&
      dispatches - dispatches_at_fence_ < kDispatchesBetweenFences) {
    return false;
  }
  Device& device = memory_.device();
  if (fence_ && !device.is_done(*fence_)) return true;
  failure_ = device.failure();
  fence_ = memory_.fence();
  work_since_fence_ = 0;
  dispatches_at_fence_ = dispatches;
  return false;
}

}  // namespace graphloop::exec::webgpu
