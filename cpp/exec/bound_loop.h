// The rest of a long loop of small tensors, whose body is more than elementwise.
//
// One trial turn gives every value its shape and a buffer of its own. A turn is then a list of
// calls on fixed addresses: compiled regions, products with their weights packed, and sums. Nothing
// is allocated, looked up or checked. Any other op runs its usual kernel.
//
// The loop has no effects, so a turn that fails or changes a shape is left for the executor to run
// again.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/deadline.h"
#include "exec/plan/optimizer.h"

namespace graphloop::exec {

class BoundLoop {
 public:
  /// A loop must have run this many turns, to show that it may repay binding.
  static constexpr int64_t kFirstTurn = 64;

  struct Part {
    Optimized& optimized;
    std::span<const Tensor> hoisted;
  };

  /// Null if the loop does not suit. `values` are on the CPU.
  static std::unique_ptr<BoundLoop> bind(SessionState& session, const Control& control,
                                         std::span<const Tensor> values, Part condition, Part body);

  explicit BoundLoop(SessionState& session) : session_(session) {}

  /// kDone when the condition is false, or when a turn is left to the executor.
  Status step(Deadline deadline);
  /// After kDone: updates the carried values, for which the condition is to be asked again.
  void deliver(std::span<const uint32_t> carried, std::span<Tensor> values) const;

 private:
  /// False to leave the turn to the executor.
  using Action = std::function<bool()>;

  /// A condition or a body, in which each slot is set once.
  struct Block {
    Routine routine;
    std::vector<Tensor> slots;
    std::vector<bool> varies;
  };

  bool bind_block(Block& block, Part part, const Control& control, std::span<const Tensor> values);
  bool bind_instruction(Block& block, const Instruction& instruction, Optimized& optimized);
  // Each of these is false, with no action added, for an op that it does not take.
  bool bind_region(const Region& region, const Block& block, const OpCall& call);
  bool bind_product(const Block& block, const OpCall& call);
  bool bind_sum(const Block& block, const OpCall& call);
  void bind_kernel(const OpCall& call);
  bool bind_carrying();
  void bind_copy(Tensor target, const Tensor& source);
  /// A copy that compiled code may read and write in whole tiles.
  Tensor padded(const Tensor& tensor);
  bool run_turn();

  SessionState& session_;
  std::vector<Tensor> state_;
  Block condition_;
  Block body_;
  std::vector<Action> actions_;
  int64_t elements_ = 0;  ///< In all that a turn makes.
  int64_t elements_read_ = 0;
};

}  // namespace graphloop::exec
