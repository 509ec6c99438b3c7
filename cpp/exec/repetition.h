// An unrolled Python loop leaves a plan that repeats itself: the same elementwise ops on the same
// slots, over and over. Such a stretch is a loop in all but name, and is compiled as one. It is
// found while it runs, so its first rounds have checked its shapes and measured its memory as
// written.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "exec/accelerator.h"
#include "exec/plan/plan.h"

namespace graphloop::exec {

class Repetition {
 public:
  /// How many instructions apart the executor looks for one.
  static constexpr size_t kSearchInterval = 256;

  /// Null unless the instructions from `next` repeat those just run, for long enough to compile.
  static std::unique_ptr<Repetition> find(Services& services, const Routine& routine, size_t next,
                                          std::span<const Tensor> slots);

  Status step(Deadline deadline) { return job_->step(deadline); }
  /// After kDone: updates the slots, and returns how many instructions have been run.
  size_t deliver(Budget& budget, std::span<Tensor> slots);

 private:
  FusedLoop loop_;
  std::unique_ptr<LoopJob> job_;
  std::vector<uint32_t> carried_;
  size_t length_ = 0;
};

}  // namespace graphloop::exec
