// Binding and dispatching shaders. Sizes and strides are parameters, so a pipeline serves every
// shape.
#include "exec/webgpu/compute.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "exec/offload.h"
#include "exec/webgpu/wgsl.h"

namespace graphloop::exec::webgpu {
namespace {

constexpr size_t kParameterWords = 64;
constexpr int64_t kInvocations = 64;
/// Keeps a dispatch far from any watchdog, even on a slow adapter.
constexpr int64_t kMostWorkPerDispatch = int64_t{1} << 30;
/// How many elements one invocation folds.
constexpr int64_t kFoldLength = 32;
constexpr int64_t kMatmulTile = 64;
constexpr int64_t kMatmulInvocations = 256;
/// A deep product with fewer tiles than this is cut along its depth, to give a GPU enough to do.
constexpr int64_t kWantedTiles = 256;
constexpr int64_t kShortestStretch = 256;
/// How many elements of a row an invocation takes, before it gets help.
constexpr int64_t kRowShare = 8;
/// Mesa's software driver cuts a shader's loops off at 65,535 turns in all.
constexpr int64_t kLongestRow = int64_t{1} << 20;

/// A scalar on the CPU travels among the parameters.
bool is_parameter(const Tensor& input) { return input.size() == 1 && !is_on_device(input); }

uint32_t word_of(const Tensor& scalar) {
  uint32_t word = 0;
  std::memcpy(&word, scalar.bytes(), static_cast<size_t>(std::min(scalar.byte_size(), kWordBytes)));
  return word;
}

/// If `part` broadcasts to `whole` only along leading and trailing axes, as a bias or a row's mean
/// does: how many neighbours share each of its elements. Otherwise 0.
int64_t repeats_within(const Shape& part, const Shape& whole) {
  int64_t repeats = 1;
  int64_t covered = 1;
  for (int back = 1; covered < part.num_elements(); ++back) {
    const int64_t size = whole[whole.rank() - back];
    if (part[part.rank() - back] == size) {
      covered *= size;
    } else if (covered == 1) {
      repeats *= size;
    } else {
      return 0;
    }
  }
  return repeats;
}

/// Statements that set the word `total` to its combination with the word `next`.
std::string combining(Primitive primitive, DType dtype) {
  Region pair;
  const StepId step =
      pair.add(primitive, dtype, {pair.add_input(dtype, false), pair.add_input(dtype, false)});
  return cat("let ", step_name(0), " = ", from_word(dtype, "total"), "; let ", step_name(1), " = ",
             from_word(dtype, "next"), "; ", step_statement(pair, step),
             " total = ", to_word(dtype, step_name(step)), ";\n");
}

}  // namespace

bool Compute::fits(std::span<const Tensor> inputs) const {
  const auto scalars = static_cast<size_t>(std::ranges::count_if(inputs, is_parameter));
  return scalars + 2 <= kParameterWords &&
         inputs.size() - scalars < memory_.device().info().max_buffers;
}

std::vector<Tensor> Compute::map(const Region& region, std::span<const Tensor> inputs,
                                 const Shape& shape) {
  std::string statements;
  for (size_t step = inputs.size(); step < region.steps().size(); ++step) {
    statements += cat(step_statement(region, step), '\n');
  }
  std::vector<Result> results;
  for (const StepId step : region.outputs())
    results.push_back({region[step].dtype, step_name(step)});
  return map(statements, results, inputs, shape);
}

std::vector<Tensor> Compute::map(std::string_view statements, std::span<const Result> results,
                                 std::span<const Tensor> inputs, const Shape& shape) {
  if (!fits(inputs)) invalid("There are more inputs than the adapter can bind");
  Launch reading{.work = std::ssize(statements) / 8 + 1};
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string word = bind_element(reading, inputs[i], shape);
    reading.code += cat("let ", step_name(i), " = ", from_word(inputs[i].dtype(), word), ";\n");
  }
  reading.code += statements;

  // The outputs that one dispatch has no bindings for are left to the next.
  const size_t room = memory_.device().info().max_buffers - reading.inputs.size();
  std::vector<Tensor> outputs;
  while (outputs.size() < results.size()) {
    Launch launch = reading;
    for (size_t i = 0; i < room && outputs.size() < results.size(); ++i) {
      const auto& [dtype, value] = results[outputs.size()];
      launch.code += cat("out", i, "[i] = ", to_word(dtype, value), ";\n");
      launch.outputs.push_back(outputs.emplace_back(allocate(dtype, shape)));
    }
    for_each(shape.num_elements(), std::move(launch));
  }
  return outputs;
}

std::string Compute::bind_element(Launch& launch, const Tensor& input, const Shape& shape) {
  const auto parameter = [&](int64_t value) {
    launch.parameters.push_back(value);
    return cat("p(", launch.parameters.size(), ')');
  };
  if (is_parameter(input)) return parameter(word_of(input));
  std::string index = input.size() == 1 ? "0" : "i";
  launch.inputs.push_back(input);
  if (input.size() != 1 && input.size() != shape.num_elements()) {
    if (const int64_t repeats = repeats_within(input.shape(), shape)) {
      index += cat(" / ", parameter(repeats));
      index += cat(" % ", parameter(input.size()));
    } else {
      launch.inputs.back() = copy_of(input, View(input.shape()).broadcast(shape), shape);
    }
  }
  return cat("in", launch.inputs.size() - 1, '[', index, ']');
}

Tensor Compute::generate(DType dtype, const Shape& shape, Launch launch) {
  Tensor result = allocate(dtype, shape);
  launch.code = cat("out0[i] = bitcast<u32>(", launch.code, "(i));\n");
  launch.outputs.push_back(result);
  for_each(result.size(), std::move(launch));
  return result;
}

void Compute::copy(const Tensor& target, const View& to, const Tensor& source, const View& from) {
  Launch launch{.code = "copy_element(i);\n",
                .parameters = {to.offset, from.offset, to.shape.rank()},
                .inputs = {source},
                .outputs = {target},
                .work = 1 + to.shape.rank()};
  for (int axis = to.shape.rank() - 1; axis >= 0; --axis) {
    launch.parameters.insert(launch.parameters.end(),
                             {to.shape[axis], to.strides[axis], from.strides[axis]});
  }
  for_each(to.shape.num_elements(), std::move(launch));
}

Tensor Compute::copy_of(const Tensor& source, const View& view, const Shape& shape) {
  Tensor target = allocate(source.dtype(), shape);
  copy(target, View(view.shape), source, view);
  return target;
}

Tensor Compute::reduce(const Tensor& x, unsigned axes, Primitive primitive) {
  Tensor partial = x;
  Shape shape = x.shape();
  for (int axis = x.rank() - 1; axis >= 0; --axis) {
    if ((axes >> axis & 1U) == 0) continue;
    if (axis > 0 && (axes >> (axis - 1) & 1U) != 0) {
      // Neighbouring axes are folded as one.
      shape[axis - 1] *= std::exchange(shape[axis], 1);
    }
    for (; shape[axis] > 1; shape[axis] = parts_of(shape[axis], kFoldLength)) {
      partial = reduce_axis(partial, AroundAxis(shape, axis), primitive);
    }
  }
  return partial.reshaped(shape);
}

/// Shortens the axis by kFoldLength. Neighbouring invocations read neighbouring elements.
Tensor Compute::reduce_axis(const Tensor& x, const AroundAxis& around, Primitive primitive) {
  const int64_t parts = parts_of(around.length, kFoldLength);
  Tensor result = allocate(x.dtype(), {around.outer, parts, around.inner});
  for_each(result.size(), {.code = cat(R"(
let first = i / p(1) * p(2);
var total = in0[first + i % p(1)];
for (var at = i % p(1) + p(1); at < p(2); at += p(1)) {
  let next = in0[first + at];
)",
                                       combining(primitive, x.dtype()), "}\nout0[i] = total;\n"),
                           .parameters = {parts * around.inner, around.length * around.inner},
                           .inputs = {x},
                           .outputs = {result},
                           .work = kFoldLength});
  return result;
}

Tensor Compute::multiply(int64_t batch, int64_t rows, int64_t depth, int64_t columns,
                         Launch launch) {
  const DType dtype = launch.inputs[0].dtype();
  const int64_t tiles = batch * parts_of(rows, kMatmulTile) * parts_of(columns, kMatmulTile);
  const int64_t stretch =
      std::max(parts_of(depth, parts_of(kWantedTiles, tiles)), std::min(depth, kShortestStretch));
  const int64_t stretches = parts_of(depth, stretch);
  const std::string functions = cat(
      "alias T = ", is_floating(dtype) ? "f32" : "i32", ";\n",
      "fn left_at(b: u32, i: u32, k: u32) -> u32 { return ", launch.code, "_left(b, i, k); }\n",
      "fn right_at(b: u32, k: u32, j: u32) -> u32 { return ", launch.code, "_right(b, k, j); }\n");
  launch.code = "multiply_tile(group, lane);\n";
  launch.parameters.insert(launch.parameters.begin(), {rows, depth, columns, stretches, stretch});
  launch.outputs.push_back(allocate(dtype, {batch, stretches, rows, columns}));
  // Its 16 multiplications a step are fed from workgroup memory, and cost far less than other work.
  launch.work = 2 * stretch;
  submit(launch, tiles * stretches, kMatmulInvocations, functions);
  return reduce(launch.outputs[0], 1U << 1U, Primitive::kAdd);
}

Tensor Compute::gather(const Tensor& source, const Selection& selection) {
  const std::vector<int32_t> starts(selection.starts.begin(), selection.starts.end());
  return generate(source.dtype(), selection.shape,
                  {.code = "gathered_element",
                   .parameters = {selection.block},
                   .inputs = {source, Tensor::vector(budget_, starts)}});
}

Tensor Compute::scatter(const Tensor& before, const Selection& selection, const Tensor& updates,
                        std::optional<Primitive> primitive) {
  // Pairs of a block's start and an update's number, sorted. The invocation that has the first pair
  // of a block applies them all, so none races with another.
  std::vector<uint64_t> pairs;
  pairs.reserve(selection.starts.size());
  for (const uint64_t start : selection.starts) pairs.push_back((start << 32U) | pairs.size());
  std::ranges::sort(pairs);
  std::vector<int32_t> words;
  for (const uint64_t pair : pairs) {
    words.push_back(static_cast<int32_t>(pair >> 32U));
    words.push_back(static_cast<int32_t>(pair));
  }

  Tensor after = copy_of(before, View({before.size()}), before.shape());
  for_each(updates.size(),
           {.code = cat(R"(
var pair = i / p(1);
let start = in1[2 * pair];
if (pair > 0 && in1[2 * pair - 2] == start) { return; }
var total = out0[start + i % p(1)];
for (; pair < p(2) && in1[2 * pair] == start; pair++) {
  let next = in0[in1[2 * pair + 1] * p(1) + i % p(1)];
)",
                        primitive ? combining(*primitive, before.dtype()) : "total = next;\n",
                        "}\nout0[start + i % p(1)] = total;\n"),
            .parameters = {selection.block, std::ssize(pairs)},
            .inputs = {updates, Tensor::vector(budget_, words)},
            .outputs = {after},
            .work = 4});
  return after;
}

void Compute::for_each(int64_t count, Launch launch) {
  // The count is the last parameter.
  launch.code = cat("if (i >= p(", kParameterWords - 1, ")) { return; }\n", launch.code);
  launch.parameters.resize(kParameterWords - 1);
  launch.parameters.back() = count;
  submit(launch, parts_of(count, kInvocations), kInvocations);
}

void Compute::for_each_row(int axis, Launch launch) {
  const auto [outer, length, inner] = AroundAxis(launch.inputs[0].shape(), axis);
  if (length > kLongestRow) invalid("The rows are too long");
  const auto helpers = static_cast<uint64_t>(parts_of(length, kRowShare));
  const int64_t team = std::min(static_cast<int64_t>(std::bit_floor(helpers)), kInvocations);
  launch.code += "(i);\n";
  launch.parameters.insert(launch.parameters.begin(), {team, outer * inner, length, inner});
  launch.work = 16 * parts_of(length, team);
  submit(launch, parts_of(outer * inner * team, kInvocations), kInvocations);
}

void Compute::submit(const Launch& launch, int64_t groups, int64_t lanes,
                     std::string_view functions) {
  std::string wgsl =
      cat("@group(0) @binding(0) var<uniform> parameters: array<vec4<u32>, ", kParameterWords / 4,
          ">;\nfn p(i: u32) -> u32 { return parameters[i / 4][i % 4]; }\n");
  // These keep a buffer that was just sent from being given out again before it is used.
  std::vector<Storage> held;
  std::vector<BufferId> buffers;
  const auto bind = [&](const std::vector<Tensor>& tensors, std::string_view declaration) {
    for (size_t i = 0; i < tensors.size(); ++i) {
      buffers.push_back(*held.emplace_back(tensors_.storage_of(budget_, tensors[i])));
      wgsl += cat("@group(0) @binding(", buffers.size(), ") ", declaration, i, ": array<u32>;\n");
    }
  };
  bind(launch.inputs, "var<storage, read> in");
  bind(launch.outputs, "var<storage, read_write> out");
  wgsl += cat(functions, "@compute @workgroup_size(", lanes,
              ")\nfn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: "
              "u32) {\nlet group = p(0) + id.x;\nlet i = group * ",
              lanes, " + lane;\n", launch.code, "}\n");

  // `p(0)` is the first workgroup of the dispatch.
  std::array<uint32_t, kParameterWords> parameters{};
  std::ranges::copy(launch.parameters, parameters.begin() + 1);
  const int64_t most = std::clamp<int64_t>(kMostWorkPerDispatch / (launch.work * lanes), 1,
                                           memory_.device().info().max_workgroups);
  for (int64_t first = 0; first < groups; first += most) {
    parameters[0] = static_cast<uint32_t>(first);
    const auto count = static_cast<uint32_t>(std::min(most, groups - first));
    memory_.dispatch({wgsl, parameters, buffers, count});
  }
  work_ += groups * lanes * launch.work;
}

}  // namespace graphloop::exec::webgpu
