// The executor's instructions that are more than a kernel: loops, conds, calls and fused regions.
#include <algorithm>
#include <utility>

#include "exec/executor.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

bool is_reference(const Tensor& value) {
  const Variable* variable = variable_of(value);
  return variable != nullptr && variable->kind() == Variable::Kind::kReference;
}

}  // namespace

bool Executor::is_true(const Tensor& predicate) {
  const Tensor& value = Context::dereference(predicate);
  if (value.dtype() == DType::kBool && value.size() == 1) return *value.data<bool>();
  if (value.rank() > 0) return value.size() > 0;
  if (value.dtype() == DType::kString) return !value.strings().front().empty();
  return value.double_at(0) != 0;
}

void Executor::start_control() {
  Plan& plan = *frames_.back().plan;
  Control& control = plan.controls[current().detail];
  if (control.function && !control.callee) {
    planned_key_ = key_for(control.function);
    control.callee = session_->plans.find(planned_key_);
    // The instruction stays current, and finds the plan when it is tried again.
    if (!control.callee) planner_ = std::make_unique<Planner>(services_, control.function);
    return;
  }
  if (control.kind == graph::Structure::Kind::kBranch &&
      !has_on_cpu(top_slots()[frames_.back().routine->inputs(current()).front().slot])) {
    return;
  }
  take_inputs();
  switch (control.kind) {
    case graph::Structure::Kind::kLoop: return start_loop(control);
    case graph::Structure::Kind::kBranch:
      enter(plan, *control.blocks[is_true(passed_.front()) ? 0 : 1], Role::kOutputs, passed_);
      break;
    case graph::Structure::Kind::kCall:
      enter(*control.callee, control.callee->root(), Role::kOutputs, passed_);
      break;
  }
  release_all(passed_);
}

void Executor::start_fused() {
  const Frame& frame = frames_.back();
  const Instruction& instruction = current();
  Fusion& fusion = frame.optimized->regions[instruction.detail];
  const OpCall call = call_for(*frame.routine, instruction);
  const Offload::Outcome outcome =
      offload_ != nullptr && may_use_gpu_
          ? offload_->run_region(services_, fusion.region.region(), call)
          : Offload::Outcome::kLeftToCpu;
  must_wait_ = outcome == Offload::Outcome::kWaiting;
  if (must_wait_) return;
  if (outcome == Offload::Outcome::kRan ||
      fusion.region.run(services_, call.slots, call.inputs, call.outputs)) {
    ++services_.statistics.nodes_run;
    return retire();
  }
  take_inputs();
  push({.routine = &fusion.separate, .plan = frame.plan, .role = Role::kOutputs}, passed_);
  release_all(passed_);
}

void Executor::start_loop(const Control& control) {
  if (loop_depth_ == loops_.size()) loops_.push_back(std::make_unique<Loop>());
  Loop& loop = *loops_[loop_depth_++];
  loop.control = &control;
  loop.turns = 0;
  loop.depth = frames_.size();
  if (offload_ != nullptr && may_use_gpu_) loop.ahead = TurnsAhead(control);
  std::swap(loop.values, passed_);
  // What is computed from a 1.x variable is not invariant if the loop may assign to it.
  loop.hoists_invariants =
      !control.invariant.empty() &&
      !(control.writes_variable && std::ranges::any_of(loop.values, is_reference));
  enter(*frames_.back().plan, *control.blocks[0], Role::kCondition, loop.values, &loop);
}

void Executor::continue_loop(Role finished) {
  Loop& loop = *loops_[loop_depth_ - 1];
  const Control& control = *loop.control;
  if (finished == Role::kBody) {
    for (size_t i = 0; i < passed_.size(); ++i) {
      loop.values[control.carried[i]] = std::move(passed_[i]);
    }
    passed_.clear();
    ++loop.turns;
    ++services_.statistics.loop_turns;
    return enter(*frames_.back().plan, *control.blocks[0], Role::kCondition, loop.values, &loop);
  }
  decision_is_due_ = offload_ != nullptr;
  if (decision_is_due_) {
    loop.condition = std::move(passed_.front());
    return passed_.clear();
  }
  const bool go_on = is_true(passed_.front());
  release_all(passed_);
  decide_turn(loop, go_on);
}

void Executor::decide_turn(Loop& loop, bool go_on) {
  if (!go_on) return finish_loop();
  if (loop.turns == BoundLoop::kFirstTurn && bind_loop()) return;
  offer_is_due_ = AcceleratedLoop::is_due(services_, loop.turns, loop.values);
  if (!offer_is_due_) start_turn(loop);
}

void Executor::start_turn(Loop& loop) {
  enter(*frames_.back().plan, *loop.control->blocks[1], Role::kBody, loop.values, &loop);
  for (const uint32_t carried : loop.control->carried) services_.pool.release(loop.values[carried]);
}

bool Executor::has_on_cpu(Tensor& tensor) {
  const bool is_there = offload_ == nullptr || offload_->bring_back(services_, tensor);
  must_wait_ |= !is_there;
  return is_there;
}

void Executor::finish_loop() {
  Loop& loop = *loops_[--loop_depth_];
  loop.hoisted = {};
  set_outputs(loop.values);
}

void Executor::take_inputs() {
  Tensor* slots = top_slots();
  for (const Operand input : frames_.back().routine->inputs(current())) {
    Tensor& value = slots[input.slot];
    passed_.push_back(input.last != 0 ? std::move(value) : value);
  }
}

void Executor::set_outputs(std::vector<Tensor>& values) {
  Tensor* slots = top_slots();
  const std::span<const Operand> outputs = frames_.back().routine->outputs(current());
  for (size_t i = 0; i < outputs.size(); ++i) slots[outputs[i].slot] = std::move(values[i]);
  values.clear();
  retire();
}

void Executor::release_all(std::vector<Tensor>& values) {
  for (Tensor& value : values) services_.pool.release(value);
  values.clear();
}

}  // namespace graphloop::exec
