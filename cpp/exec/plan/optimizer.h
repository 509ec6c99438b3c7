// The faster form of a routine that runs more than once: what does not vary is computed once, and
// runs of elementwise ops are fused. The routine as written has run by then, so that it is what
// measures memory and fusion hides no lesson.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exec/fused_region.h"
#include "exec/plan/plan.h"

namespace graphloop::exec {

/// The results of a prologue, once it has run.
using Hoisted = std::optional<std::vector<Tensor>>;

struct Fusion {
  FusedRegion region;
  /// The same ops one by one, for inputs whose shapes turn out to differ.
  Routine separate;
};

struct Optimized {
  /// Takes the routine's arguments, and returns the values that do not vary.
  Routine prologue;
  /// The rest. It takes the routine's arguments and then the prologue's results.
  Routine remainder;
  /// `remainder`, with its regions fused.
  Routine fused;
  std::vector<Fusion> regions;
  /// Kept here only if no argument is invariant, and if they are small.
  Hoisted constants;
};

/// Beyond this a routine is a cold chain, which is not worth the memory.
inline constexpr size_t kMostOptimizedInstructions = 10'000;

/// `invariant` is empty, or says which arguments are the same each time. Regions that are for the
/// CPU alone also take biases, and single ops of several steps.
std::shared_ptr<Optimized> optimize(const Routine& written, const std::vector<bool>& invariant,
                                    bool is_for_cpu);

}  // namespace graphloop::exec
