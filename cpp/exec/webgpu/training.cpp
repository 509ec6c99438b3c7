// The device's optimizer steps and random draws.
#include <algorithm>
#include <array>

#include "exec/eigen/assignment.h"
#include "exec/eigen/philox.h"
#include "exec/webgpu/kernels.h"
#include "exec/webgpu/wgsl.h"

namespace graphloop::exec::webgpu {
namespace {

/// The rows that a sparse step changes. Were one named twice, its steps would have to take turns.
Selection distinct_rows(const Shape& shape, const Tensor& indices) {
  Selection rows = select_rows(shape, indices);
  std::vector<uint64_t> starts(rows.starts.begin(), rows.starts.end());
  std::ranges::sort(starts);
  if (starts.empty() || std::ranges::adjacent_find(starts) != starts.end())
    invalid("The rows are not distinct");
  return rows;
}

/// The inputs are the variable, its slots, and then scalars among which lie the gradient and, for a
/// sparse op, its indices. shaders/optimizers.wgsl has each rule, under the name of its op.
Tensor optimize_on_device(Context& c, Compute& gpu) {
  const std::vector<graph::ArgDef>& arguments = c.op().inputs;
  const Shape whole = value_of_input(c, 0).shape();
  std::optional<Selection> rows;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].name == "indices") rows = distinct_rows(whole, c.input(i));
  }
  const Shape shape = rows ? rows->shape : whole;

  std::string call = cat("let updated = ", c.op().name.substr(c.op().name.find("Apply")), '(');
  std::vector<Tensor> inputs;
  std::vector<Compute::Result> results;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const graph::ArgDef& argument = arguments[i];
    if (argument.name == "indices") continue;
    const Tensor& value = value_of_input(c, i);
    const bool is_state = argument.is_ref || argument.dtype == DType::kResource;
    const bool is_gradient = argument.name == "grad" || argument.name == "delta";
    const Shape scalar;
    const Shape& expected = is_state ? whole : (is_gradient ? shape : scalar);
    if (value.shape() != expected || !is_floating(value.dtype())) invalid("An input does not fit");
    if (is_state) results.push_back({DType::kFloat32, cat("updated[", i, ']')});
    call += cat(step_name(inputs.size()), ", ");
    inputs.push_back(is_state && rows ? gpu.gather(value, *rows) : value);
  }
  const graph::AttrValue* option = c.attrs().find("use_nesterov");
  if (option == nullptr) option = c.attrs().find("update_slots");
  call += option != nullptr && std::get<bool>(*option) ? "true);\n" : "false);\n";

  std::vector<Tensor> updated = gpu.map(call, results, inputs, shape);
  for (size_t i = 0; rows && i < updated.size(); ++i) {
    updated[i] = gpu.scatter(value_of_input(c, i), *rows, updated[i], std::nullopt);
  }
  for (size_t i = 1; i < updated.size(); ++i)
    variable_to_change(c, i).assign(std::move(updated[i]));
  return updated[0];
}

/// `function` is one of shaders/random.wgsl, and `extra` its own parameters.
Tensor draw_on_device(Context& c, Compute& gpu, std::string_view function,
                      std::array<int64_t, 2> extra = {}) {
  Tensor values = gpu.allocate(c.output_dtype(0), c.shape_input(0));
  // Nothing may fail once the stream has moved on, since the CPU would then draw again.
  Compute::Launch launch{.code = cat(function, "(i);\n"), .outputs = {values}, .work = 256};
  for (const uint64_t wide : stream_for_draw(c, values.size()).position()) {
    launch.parameters.push_back(static_cast<uint32_t>(wide));
    launch.parameters.push_back(static_cast<uint32_t>(wide >> 32U));
  }
  launch.parameters.insert(launch.parameters.end(), {values.size(), extra[0], extra[1]});
  gpu.for_each(parts_of(values.size(), 4), std::move(launch));
  return values;
}

Tensor uniform_draw(Context& c, Compute& gpu) { return draw_on_device(c, gpu, "draw_uniform"); }
Tensor normal_draw(Context& c, Compute& gpu) { return draw_on_device(c, gpu, "draw_normal"); }
Tensor truncated_draw(Context& c, Compute& gpu) { return draw_on_device(c, gpu, "draw_truncated"); }

/// The bounds are the last two inputs.
Tensor integer_draw(Context& c, Compute& gpu) {
  const int64_t least = c.int_input(c.input_count() - 2);
  const int64_t limit = c.int_input(c.input_count() - 1);
  if (least >= limit) invalid("The range is empty");
  return draw_on_device(c, gpu, "draw_integers", {least, limit - least});
}

constexpr auto kTrainingDeviceKernels = std::to_array<DeviceKernel>({
    {"ApplyGradientDescent", kAllButIndices, optimize_on_device},
    {"ApplyMomentum", kAllButIndices, optimize_on_device},
    {"ApplyAdam", kAllButIndices, optimize_on_device},
    {"ApplyRMSProp", kAllButIndices, optimize_on_device},
    {"ApplyCenteredRMSProp", kAllButIndices, optimize_on_device},
    {"ApplyAdagrad", kAllButIndices, optimize_on_device},
    {"ApplyAdadelta", kAllButIndices, optimize_on_device},
    {"RandomUniform", kNoInputs, uniform_draw},
    {"RandomStandardNormal", kNoInputs, normal_draw},
    {"TruncatedNormal", kNoInputs, truncated_draw},
    {"RandomUniformInt", kNoInputs, integer_draw},
    {"StatelessRandomUniformV2", kNoInputs, uniform_draw},
    {"StatelessRandomNormalV2", kNoInputs, normal_draw},
    {"StatelessTruncatedNormalV2", kNoInputs, truncated_draw},
    {"StatelessRandomUniformIntV2", kNoInputs, integer_draw},
});

}  // namespace

std::span<const DeviceKernel> training_device_kernels() { return kTrainingDeviceKernels; }

}  // namespace graphloop::exec::webgpu
