// Runs a plan. Frames live on the heap, so it can pause between any two instructions.
//
// A loop, cond or call pushes a frame for a block, and leaves its own instruction current until
// that frame returns. A block runs as written at first, and optimized from then on.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "exec/accelerated_loop.h"
#include "exec/bound_loop.h"
#include "exec/dry_run.h"
#include "exec/offload.h"
#include "exec/peak_meter.h"
#include "exec/plan/optimizer.h"
#include "exec/plan/planner.h"
#include "exec/repetition.h"
#include "exec/session.h"
#include "exec/turns_ahead.h"

namespace graphloop::exec {

class Executor {
 public:
  static std::unique_ptr<Executor> for_request(SessionState& session, const Request& request);
  static std::unique_ptr<Executor> for_call(SessionState& session,
                                            const graph::FunctionPtr& function,
                                            std::span<const Tensor> arguments, bool dry);
  /// Keeps a finished executor for the next run, if it is small.
  static void recycle(std::unique_ptr<Executor> executor);
  explicit Executor(Services& services);

  Status step(Deadline deadline);
  std::vector<Tensor>& results() { return results_; }
  void forbid_gpu() { may_use_gpu_ = false; }

 private:
  /// What a frame's results are for.
  enum class Role : uint8_t { kRun, kOutputs, kCondition, kBody, kPrologue };

  struct Frame {
    const Routine* routine;
    Plan* plan;
    Role role;
    size_t base = 0;  ///< Of its slots.
    size_t next = 0;  ///< The current instruction.
    Block* as_written = nullptr;
    Optimized* optimized = nullptr;
    Hoisted* hoisted = nullptr;  ///< Where a prologue's results are kept.
  };

  struct Loop {
    const Control* control = nullptr;
    std::vector<Tensor> values;
    std::array<Hoisted, 2> hoisted;  ///< Of the condition and of the body.
    bool hoists_invariants = false;
    int64_t turns = 0;
    size_t depth = 0;  ///< How many frames lie below those of its blocks.
    Tensor condition;  ///< While the device has yet to say whether another turn follows.
    TurnsAhead ahead;
  };

  // executor.cpp
  static std::unique_ptr<Executor> for_session(SessionState& session, bool dry);
  Status advance(Deadline deadline);
  Status continue_planning(Deadline deadline);
  /// Runs the top frame until it ends or pushes another, or until it is time to read the clock.
  void run_frame();
  /// False if it must wait.
  bool run_instruction(const Frame& frame, const Instruction& instruction);
  OpCall call_for(const Routine& routine, const Instruction& instruction);
  /// Frees what the top frame's current instruction was the last to use, and moves past it.
  void retire();
  void push(Frame frame, std::span<const Tensor> arguments);
  /// `loop` is the loop that the block belongs to, if any.
  void enter(Plan& plan, Block& block, Role role, std::span<const Tensor> arguments,
             Loop* loop = nullptr);
  void pass_hoisted(const std::vector<Tensor>& hoisted);
  void leave();
  void finish_run();

  // executor_control.cpp
  void start_control();
  void start_fused();
  void start_loop(const Control& control);
  void continue_loop(Role finished);
  void decide_turn(Loop& loop, bool go_on);
  /// Whether the tensor is on the CPU. If not, it is sent for, and the executor waits.
  bool has_on_cpu(Tensor& tensor);
  void start_turn(Loop& loop);
  void finish_loop();
  /// Moves the current instruction's inputs to `passed_`.
  void take_inputs();
  /// Moves `values` to the current instruction's outputs, and retires it.
  void set_outputs(std::vector<Tensor>& values);
  void release_all(std::vector<Tensor>& values);
  /// As TensorFlow's If and While take it: a scalar by its value, and anything else by its size.
  static bool is_true(const Tensor& predicate);

  // executor_offers.cpp
  void decide_on_device();
  /// Takes the innermost loop back to the first condition that it took on trust, if there is one.
  bool undo_turns_ahead();
  void offer_loop();
  Offload::Outcome bring_back_inputs(const OpCall& call);
  Status continue_accelerated(Deadline deadline);
  /// The innermost loop's condition or body, and what it has hoisted. That may be nothing yet.
  std::pair<Optimized*, Hoisted*> optimized_part(size_t which);
  bool bind_loop();
  Status continue_bound(Deadline deadline);
  bool start_repetition();
  Status continue_repetition(Deadline deadline);

  const Instruction& current() const { return frames_.back().routine->code[frames_.back().next]; }
  graph::Node current_node() const { return frames_.back().routine->graph->node(current().node); }
  Tensor* top_slots() { return slots_.data() + frames_.back().base; }
  static PlanCache::Key key_for(const graph::FunctionPtr& function);

  std::shared_ptr<SessionState> session_;
  Services& services_;
  std::unique_ptr<DryRun> dry_;
  PeakMeter meter_;
  Offload* offload_;  ///< Null unless the backend is a GPU.
  bool may_use_gpu_ = true;
  bool must_wait_ = false;

  std::shared_ptr<Plan> plan_;
  std::unique_ptr<Planner> planner_;  ///< Of the run, or of a function that it calls.
  PlanCache::Key planned_key_;

  std::vector<Frame> frames_;
  std::vector<Tensor> slots_;
  std::vector<std::unique_ptr<Loop>> loops_;  ///< Those past `loop_depth_` wait to be reused.
  size_t loop_depth_ = 0;
  // For the innermost loop.
  bool offer_is_due_ = false;
  bool decision_is_due_ = false;
  std::unique_ptr<AcceleratedLoop> accelerated_;
  std::unique_ptr<BoundLoop> bound_;
  std::unique_ptr<Repetition> repetition_;
  size_t search_interval_ = Repetition::kSearchInterval;
  size_t until_search_ = search_interval_;
  std::vector<Tensor> passed_;  ///< Arguments and results on their way between frames.
  std::vector<Tensor> results_;
  int64_t work_ = 0;  ///< Roughly in elements, since the clock was last read.
  bool finished_ = false;
};

}  // namespace graphloop::exec
