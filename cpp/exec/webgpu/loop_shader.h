// The shader for a fused loop: each invocation takes one element through many turns, with its
// state in registers.
//
// The CPU counts the turns (see LoopCounter), so the shader has no loop condition, and it leaves
// out whatever only the condition needs. A loop with an int64 counter can therefore still run.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "exec/accelerator.h"

namespace graphloop::exec::webgpu {

inline constexpr int64_t kWorkgroupSize = 64;

struct LoopShader {
  /// Why the loop cannot run on a device. If it is set, nothing else is.
  std::string obstacle;
  std::string wgsl;

  /// The inputs that lie end to end in the one storage buffer, the state first. One buffer serves
  /// any number of them, where a binding each would soon meet the limit of eight.
  std::vector<size_t> arrays;
  size_t state_arrays = 0;
  /// The inputs that follow the number of turns and of elements in the parameters.
  std::vector<size_t> scalars;
  /// Steps in a turn, as a measure of its cost.
  int64_t steps = 0;

  size_t parameter_words() const { return (scalars.size() + 2 + 3) / 4 * 4; }
};

LoopShader compile_loop(const FusedLoop& loop);

}  // namespace graphloop::exec::webgpu
