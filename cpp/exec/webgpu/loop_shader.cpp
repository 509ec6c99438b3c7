// Choosing the steps that the device must run, and wrapping them in a compute shader.
#include "exec/webgpu/loop_shader.h"

#include <utility>

#include "base/text.h"
#include "exec/webgpu/wgsl.h"

namespace graphloop::exec::webgpu {
namespace {

/// The steps on which the per-element state depends, through any number of turns.
std::vector<bool> steps_for_device(const FusedLoop& loop) {
  std::vector<StepId> roots;
  for (size_t state = 0; state < loop.state_count(); ++state) {
    if (!loop.turn[state].uniform) roots.push_back(static_cast<StepId>(state));
  }
  return loop.turn.steps_behind(std::move(roots), loop.state_count());
}

std::string array_word(size_t array) { return cat("data[", array, "u * count + id.x]"); }

std::string load_statements(const FusedLoop& loop, const LoopShader& shader) {
  std::string code;
  const auto load = [&](size_t input, const std::string& word) {
    code += cat("  var ", step_name(input), " = ", from_word(loop.turn[input].dtype, word), ";\n");
  };
  for (size_t i = 0; i < shader.arrays.size(); ++i) load(shader.arrays[i], array_word(i));
  for (size_t i = 0; i < shader.scalars.size(); ++i) {
    load(shader.scalars[i], cat("parameters[", (i + 2) / 4, "][", (i + 2) % 4, ']'));
  }
  return code;
}

std::string turn_statements(const FusedLoop& loop, const std::vector<bool>& needed) {
  std::string code;
  for (size_t step = loop.turn.input_count(); step < needed.size(); ++step) {
    if (needed[step]) code += cat("    ", step_statement(loop.turn, step), '\n');
  }
  // All of the next state is read before any is stored, since `a, b = b, a` is a turn too.
  std::string stores;
  for (size_t state = 0; state < loop.state_count(); ++state) {
    if (!needed[state]) continue;
    code += cat("    let next", state, " = ", step_name(loop.turn.outputs()[state]), ";\n");
    stores += cat("    ", step_name(state), " = next", state, ";\n");
  }
  return code + stores;
}

std::string store_statements(const FusedLoop& loop, const LoopShader& shader) {
  std::string code;
  for (size_t i = 0; i < shader.state_arrays; ++i) {
    const size_t state = shader.arrays[i];
    code +=
        cat("  ", array_word(i), " = ", to_word(loop.turn[state].dtype, step_name(state)), ";\n");
  }
  return code;
}

}  // namespace

LoopShader compile_loop(const FusedLoop& loop) {
  const std::vector<bool> needed = steps_for_device(loop);
  LoopShader shader;
  for (size_t step = 0; step < needed.size(); ++step) {
    if (!needed[step]) continue;
    std::string why = obstacle(loop.turn[step].dtype);
    if (why.empty()) why = obstacle(loop.turn, loop.turn[step]);
    if (!why.empty()) return {.obstacle = why};
    ++shader.steps;
    if (step >= loop.turn.input_count()) continue;
    (loop.turn[step].uniform ? shader.scalars : shader.arrays).push_back(step);
    if (step < loop.state_count() && !loop.turn[step].uniform) ++shader.state_arrays;
  }
  if (shader.state_arrays == 0 || loop.elements == 0) {
    return {.obstacle = "it carries only scalars, so a GPU would have nothing to do in parallel"};
  }

  const std::string turn = turn_statements(loop, needed);
  shader.wgsl = cat("@group(0) @binding(0) var<uniform> parameters: array<vec4<u32>, ",
                    shader.parameter_words() / 4, ">;\n",
                    "@group(0) @binding(1) var<storage, read_write> data: array<u32>;\n",
                    "@compute @workgroup_size(", kWorkgroupSize, ")\n",
                    "fn main(@builtin(global_invocation_id) id: vec3<u32>) {\n",
                    "  let count = parameters[0].y;\n",    //
                    "  if (id.x >= count) { return; }\n",  //
                    load_statements(loop, shader),
                    "  for (var turn = 0u; turn < parameters[0].x; turn++) {\n", turn, "  }\n",
                    store_statements(loop, shader), "}\n");
  return shader;
}

}  // namespace graphloop::exec::webgpu
