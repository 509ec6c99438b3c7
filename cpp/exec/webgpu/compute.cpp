// The WGSL of each shader. Sizes and strides are parameters, so a pipeline serves every shape.
#include "exec/webgpu/compute.h"

#include <algorithm>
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

// 16 by 16 invocations make a 64 by 64 tile of the product, 4 by 4 elements each.
// The parameters are the rows, depth and columns, and then each operand's two strides.
constexpr std::string_view kMatmulCode = R"(
var<workgroup> left: array<vec4<T>, 256>;
var<workgroup> right: array<vec4<T>, 256>;
fn a(row: u32, k: u32) -> T {
  if (row >= p(1) || k >= p(2)) { return 0; }
  return bitcast<T>(in0[row * p(4) + k * p(5)]);
}
fn b(k: u32, column: u32) -> T {
  if (k >= p(2) || column >= p(3)) { return 0; }
  return bitcast<T>(in1[k * p(6) + column * p(7)]);
}
@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) id: vec3<u32>) {
  let tile = p(0) + group.x;
  let across = (p(3) + 63) / 64;
  let top = tile / across * 64;
  let column = tile % across * 64 + id.x * 4;
  var sums = array<vec4<T>, 4>();
  for (var first = 0u; first < p(2); first += 16) {
    let k = first + id.y;
    let row = top + id.x * 4;
    left[id.y * 16 + id.x] = vec4(a(row, k), a(row + 1, k), a(row + 2, k), a(row + 3, k));
    right[id.y * 16 + id.x] = vec4(b(k, column), b(k, column + 1), b(k, column + 2), b(k, column + 3));
    workgroupBarrier();
    for (var i = 0u; i < 16; i++) {
      let x = left[i * 16 + id.y];
      let y = right[i * 16 + id.x];
      sums[0] += x.x * y;
      sums[1] += x.y * y;
      sums[2] += x.z * y;
      sums[3] += x.w * y;
    }
    workgroupBarrier();
  }
  for (var i = 0u; i < 16; i++) {
    let row = top + id.y * 4 + i / 4;
    if (row < p(1) && column + i % 4 < p(3)) {
      out0[row * p(3) + column + i % 4] = bitcast<u32>(sums[i / 4][i % 4]);
    }
  }
}
)";

int64_t parts_of(int64_t count, int64_t size) { return (count + size - 1) / size; }

/// A scalar on the CPU travels among the parameters.
bool is_parameter(const Tensor& input) { return input.size() == 1 && !is_on_device(input); }

uint32_t word_of(const Tensor& scalar) {
  uint32_t word = 0;
  std::memcpy(&word, scalar.bytes(), static_cast<size_t>(scalar.byte_size()));
  return word;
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

bool Compute::fits(const Region& region, std::span<const Tensor> inputs) {
  const auto scalars = static_cast<size_t>(std::ranges::count_if(inputs, is_parameter));
  return scalars + 2 <= kParameterWords &&
         inputs.size() - scalars + region.outputs().size() <= kMostBuffers;
}

std::vector<Tensor> Compute::map(const Region& region, std::span<const Tensor> inputs,
                                 const Shape& shape) {
  const int64_t count = shape.num_elements();
  Launch launch;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = inputs[i];
    std::string word = cat("in", launch.inputs.size(), input.size() == 1 ? "[0]" : "[i]");
    if (is_parameter(input)) {
      launch.parameters.push_back(word_of(input));
      word = cat("p(", launch.parameters.size(), ")");
    } else if (input.size() == 1 || input.size() == count) {
      launch.inputs.push_back(input);
    } else {
      launch.inputs.push_back(copy_of(input, View(input.shape()).broadcast(shape), shape));
    }
    launch.code += cat("let ", step_name(i), " = ", from_word(input.dtype(), word), ";\n");
  }
  for (size_t step = inputs.size(); step < region.steps().size(); ++step) {
    launch.code += cat(step_statement(region, step), '\n');
  }
  std::vector<Tensor> outputs;
  for (const StepId step : region.outputs()) {
    launch.code +=
        cat("out", outputs.size(), "[i] = ", to_word(region[step].dtype, step_name(step)), ";\n");
    outputs.push_back(allocate(region[step].dtype, shape));
  }
  launch.outputs = outputs;
  for_each(count, std::ssize(region.steps()), std::move(launch));
  return outputs;
}

void Compute::copy(const Tensor& target, const View& to, const Tensor& source, const View& from) {
  // Unsigned arithmetic wraps, so a negative stride works too.
  Launch launch{.code = R"(
var rest = i;
var places = vec2(p(1), p(2));
for (var axis = 0u; axis < p(3); axis++) {
  let at = 4 + 3 * axis;
  places += rest % p(at) * vec2(p(at + 1), p(at + 2));
  rest /= p(at);
}
out0[places.x] = in0[places.y];
)",
                .parameters = {to.offset, from.offset, to.shape.rank()},
                .inputs = {source},
                .outputs = {target}};
  for (int axis = to.shape.rank() - 1; axis >= 0; --axis) {
    launch.parameters.insert(launch.parameters.end(),
                             {to.shape[axis], to.strides[axis], from.strides[axis]});
  }
  for_each(to.shape.num_elements(), 1 + to.shape.rank(), std::move(launch));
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
    for (; (axes >> axis & 1U) != 0 && shape[axis] > 1;
         shape[axis] = parts_of(shape[axis], kFoldLength)) {
      partial = reduce_axis(partial, AroundAxis(shape, axis), primitive);
    }
  }
  return partial.reshaped(shape);
}

/// Shortens the axis by kFoldLength. Neighbouring invocations read neighbouring elements.
Tensor Compute::reduce_axis(const Tensor& x, const AroundAxis& around, Primitive primitive) {
  const int64_t parts = parts_of(around.length, kFoldLength);
  Tensor result = allocate(x.dtype(), {around.outer, parts, around.inner});
  for_each(result.size(), kFoldLength,
           {.code = cat(R"(
let first = i / p(1) * p(2);
var total = in0[first + i % p(1)];
for (var at = i % p(1) + p(1); at < p(2); at += p(1)) {
  let next = in0[first + at];
)",
                        combining(primitive, x.dtype()), "}\nout0[i] = total;\n"),
            .parameters = {parts * around.inner, around.length * around.inner},
            .inputs = {x},
            .outputs = {result}});
  return result;
}

Tensor Compute::matmul(const Tensor& a, const Tensor& b, bool transpose_a, bool transpose_b) {
  const int a_rows = transpose_a ? 1 : 0;
  const int b_rows = transpose_b ? 1 : 0;
  const View left(a.shape());
  const View right(b.shape());
  const int64_t rows = a.shape()[a_rows];
  const int64_t depth = a.shape()[1 - a_rows];
  const int64_t columns = b.shape()[1 - b_rows];
  Tensor product = allocate(a.dtype(), {rows, columns});
  submit({.code = cat("alias T = ", is_floating(a.dtype()) ? "f32;" : "i32;", kMatmulCode),
          .parameters = {rows, depth, columns, left.strides[a_rows], left.strides[1 - a_rows],
                         right.strides[b_rows], right.strides[1 - b_rows]},
          .inputs = {a, b},
          .outputs = {product},
          .workgroups = parts_of(rows, kMatmulTile) * parts_of(columns, kMatmulTile),
          // Its multiplications are fed from workgroup memory, and cost far less than other work.
          .work_per_workgroup = kMatmulTile * kMatmulTile * depth / 8});
  return product;
}

Tensor Compute::gather(const Tensor& source, const Selection& selection) {
  const std::vector<int32_t> starts(selection.starts.begin(), selection.starts.end());
  Tensor result = allocate(source.dtype(), selection.shape);
  for_each(result.size(), 2,
           {.code = "out0[i] = in0[in1[i / p(1)] + i % p(1)];\n",
            .parameters = {selection.block},
            .inputs = {source, Tensor::vector(budget_, starts)},
            .outputs = {result}});
  return result;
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
  for_each(updates.size(), 4,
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
            .outputs = {after}});
  return after;
}

void Compute::for_each(int64_t count, int64_t work_per_element, Launch launch) {
  launch.code = cat("@compute @workgroup_size(", kInvocations, ")\n",
                    "fn main(@builtin(global_invocation_id) id: vec3<u32>) {\n",  //
                    "let i = p(0) * ", kInvocations, " + id.x;\n",                //
                    "if (i >= p(", kParameterWords - 1, ")) { return; }\n", launch.code, "}\n");
  // The count is the last parameter.
  launch.parameters.resize(kParameterWords - 1);
  launch.parameters.back() = count;
  launch.workgroups = parts_of(count, kInvocations);
  launch.work_per_workgroup = work_per_element * kInvocations;
  submit(launch);
}

void Compute::submit(const Launch& launch) {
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
  wgsl += helpers_for(launch.code) + launch.code;

  // `p(0)` is the first workgroup of the dispatch.
  std::array<uint32_t, kParameterWords> parameters{};
  std::ranges::copy(launch.parameters, parameters.begin() + 1);
  const int64_t most = std::clamp<int64_t>(kMostWorkPerDispatch / launch.work_per_workgroup, 1,
                                           memory_.device().info().max_workgroups);
  for (int64_t first = 0; first < launch.workgroups; first += most) {
    parameters[0] = static_cast<uint32_t>(first);
    const auto count = static_cast<uint32_t>(std::min(most, launch.workgroups - first));
    memory_.dispatch({wgsl, parameters, buffers, count});
  }
  work_ += launch.workgroups * launch.work_per_workgroup;
}

}  // namespace graphloop::exec::webgpu
