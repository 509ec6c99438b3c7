// Turns a running loop into a FusedLoop, if all that its turns do is elementwise.
// Variables that it reads and assigns whole become part of its state.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/accelerator.h"
#include "exec/buffer_pool.h"
#include "exec/plan/plan.h"

namespace graphloop::exec {

/// A routine that takes the loop's values and then `hoisted`.
struct LoopPart {
  const Routine& routine;
  std::span<Tensor> hoisted;
};

struct LoopFusion {
  std::optional<FusedLoop> loop;
  std::string obstacle;  ///< Why there is no loop.
  /// The state is the carried values, and then the values of these handles.
  std::vector<Tensor> variables;
};

/// Why no loop with this routine can be fused, or "". It needs no values.
std::string obstacle_to_fusion(const Routine& routine);

/// The loop has run a turn with these invariants, and its condition holds for `values`, which
/// are on the CPU. Neither routine has an `obstacle_to_fusion`.
LoopFusion fuse_loop(BufferPool& pool, const Control& control, std::span<const Tensor> values,
                     LoopPart condition, LoopPart body);

/// The same for a body that runs a known number of times, and uses no variable.
std::optional<FusedLoop> fuse_rounds(BufferPool& pool, const Control& control,
                                     std::span<const Tensor> values, const Routine& body,
                                     int32_t rounds);

}  // namespace graphloop::exec
