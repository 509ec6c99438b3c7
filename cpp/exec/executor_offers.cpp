// Where the executor hands work to something faster: a device that decides a loop's condition, an
// accelerator that takes the rest of a loop, or a compiled repetition.
#include <algorithm>
#include <utility>

#include "exec/executor.h"
#include "exec/services.h"

namespace graphloop::exec {

void Executor::decide_on_device() {
  Loop& loop = *loops_[loop_depth_ - 1];
  TurnsAhead& ahead = loop.ahead;
  const bool starts_batch = ahead.is_allowed() && is_on_device(loop.condition) &&
                            loop.turns > AcceleratedLoop::kFirstOfferTurn;
  if ((starts_batch || ahead.size() > 0) && !ahead.is_full()) {
    const Offload::Outcome outcome = ahead.add(*offload_, services_, loop.condition, loop.values);
    must_wait_ = outcome == Offload::Outcome::kWaiting;
    if (must_wait_ || (outcome == Offload::Outcome::kLeftToCpu && undo_turns_ahead())) return;
    if (outcome == Offload::Outcome::kRan && !ahead.is_full()) {
      decision_is_due_ = false;
      return start_turn(loop);
    }
  }
  if (!has_on_cpu(ahead.size() > 0 ? ahead.held() : loop.condition)) return;
  decision_is_due_ = false;
  if (ahead.size() == 0) return decide_turn(loop, is_true(loop.condition));

  const int64_t last = ahead.size() - 1;
  const int64_t held = ahead.held().int_at(0);
  services_.statistics.loop_turns -= last - std::min(held, last);
  loop.values = ahead.return_to(std::min(held, last));
  held > last ? start_turn(loop) : finish_loop();
}

bool Executor::undo_turns_ahead() {
  if (loop_depth_ == 0 || loops_[loop_depth_ - 1]->ahead.size() == 0) return false;
  Loop& loop = *loops_[loop_depth_ - 1];
  loop.values = loop.ahead.return_to(0);
  loop.ahead.forbid();
  decision_is_due_ = false;
  passed_.clear();
  frames_.resize(loop.depth);
  slots_.resize(frames_.back().base + frames_.back().routine->slot_count);
  enter(*frames_.back().plan, *loop.control->blocks[0], Role::kCondition, loop.values, &loop);
  return true;
}

Offload::Outcome Executor::bring_back_inputs(const OpCall& call) {
  for (const Operand input : call.inputs) has_on_cpu(call.slots[input.slot]);
  return must_wait_ ? Offload::Outcome::kWaiting : Offload::Outcome::kLeftToCpu;
}

std::pair<Optimized*, Hoisted*> Executor::optimized_part(size_t which) {
  Loop& loop = *loops_[loop_depth_ - 1];
  Optimized* optimized =
      loop.control->blocks[which]->optimized[loop.hoists_invariants ? 1 : 0].get();
  const bool is_the_loops = loop.hoists_invariants || optimized == nullptr;
  return {optimized, is_the_loops ? &loop.hoisted[which] : &optimized->constants};
}

void Executor::offer_loop() {
  Loop& loop = *loops_[loop_depth_ - 1];
  LoopFusion fusion;
  std::vector<LoopPart> parts;
  for (size_t which = 0; which < loop.hoisted.size() && fusion.obstacle.empty(); ++which) {
    const auto [optimized, hoisted] = optimized_part(which);
    fusion.obstacle = *hoisted ? obstacle_to_fusion(optimized->remainder)
                               : "its body is too long, or its tensors grow";
    if (*hoisted) parts.push_back({optimized->remainder, **hoisted});
  }
  if (fusion.obstacle.empty()) {
    for (const std::span<Tensor> values :
         {std::span(loop.values), parts[0].hoisted, parts[1].hoisted}) {
      for (Tensor& value : values) has_on_cpu(value);
    }
    if (must_wait_) return;
    fusion = fuse_loop(services_.pool, *loop.control, loop.values, parts[0], parts[1]);
  }
  offer_is_due_ = false;
  accelerated_ =
      std::make_unique<AcceleratedLoop>(services_, current_node(), std::move(fusion), may_use_gpu_);
}

Status Executor::continue_accelerated(Deadline deadline) {
  const Status status = accelerated_->step(deadline);
  if (status != Status::kDone) return status;
  Loop& loop = *loops_[loop_depth_ - 1];
  const bool ended = accelerated_->deliver(loop.control->carried, loop.values);
  accelerated_.reset();
  if (ended) {
    finish_loop();
  } else {
    start_turn(loop);
  }
  return Status::kDone;
}

bool Executor::bind_loop() {
  const auto [condition, for_condition] = optimized_part(0);
  const auto [body, for_body] = optimized_part(1);
  if (offload_ != nullptr || !*for_condition || !*for_body) return false;
  const Loop& loop = *loops_[loop_depth_ - 1];
  bound_ = BoundLoop::bind(*session_, *loop.control, loop.values, {*condition, **for_condition},
                           {*body, **for_body});
  return bound_ != nullptr;
}

Status Executor::continue_bound(Deadline deadline) {
  if (const Status status = bound_->step(deadline); status != Status::kDone) return status;
  Loop& loop = *loops_[loop_depth_ - 1];
  bound_->deliver(loop.control->carried, loop.values);
  bound_.reset();
  // It is not bound a second time.
  ++loop.turns;
  enter(*frames_.back().plan, *loop.control->blocks[0], Role::kCondition, loop.values, &loop);
  return Status::kDone;
}

bool Executor::start_repetition() {
  const Frame& frame = frames_.back();
  if (services_.runtime.backend() == Backend::kWasm) {
    repetition_ = Repetition::find(services_, *frame.routine, frame.next,
                                   {top_slots(), frame.routine->slot_count});
  }
  // A search may be long and still fail, so each failure makes them rarer.
  search_interval_ =
      repetition_ ? Repetition::kSearchInterval : search_interval_ + search_interval_ / 4;
  until_search_ = search_interval_;
  return repetition_ != nullptr;
}

Status Executor::continue_repetition(Deadline deadline) {
  if (const Status status = repetition_->step(deadline); status != Status::kDone) return status;
  Frame& frame = frames_.back();
  const size_t length =
      repetition_->deliver(services_.budget, {top_slots(), frame.routine->slot_count});
  frame.next += length;
  services_.statistics.nodes_run += static_cast<int64_t>(length);
  repetition_.reset();
  return Status::kDone;
}

}  // namespace graphloop::exec
