// The rest of a running loop, handed to the GPU or to emitted WebAssembly.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exec/accelerator.h"
#include "exec/plan/loop_fuser.h"

namespace graphloop::exec {

class AcceleratedLoop {
 public:
  /// One turn runs as written, and the next computes what is hoisted.
  static constexpr int64_t kFirstOfferTurn = 2;

  /// Whether a loop that has run `turns` turns on these values should be offered now. A small one
  /// must first show that it is long enough to repay compiling.
  static bool is_due(const Services& services, int64_t turns, std::span<const Tensor> values);

  /// `node` names the loop in notes.
  AcceleratedLoop(Services& services, graph::Node node, LoopFusion fusion, bool may_use_gpu);

  /// kDone when the loop has ended, or when no accelerator is left to try.
  Status step(Deadline deadline);

  /// After kDone: whether the loop has ended. If so, its carried values and variables are updated.
  bool deliver(std::span<const uint32_t> carried, std::span<Tensor> values);

 private:
  bool start_next_job();
  void note_fallback(const std::string& reason);

  Services& services_;
  graph::Node node_;
  LoopFusion fusion_;
  std::vector<Accelerator*> candidates_;  ///< The first choice comes last.
  std::unique_ptr<LoopJob> job_;
};

}  // namespace graphloop::exec
