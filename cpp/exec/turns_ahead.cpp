// The count that the device keeps, and the size of a batch.
#include "exec/turns_ahead.h"

#include <algorithm>
#include <array>

#include "exec/services.h"

namespace graphloop::exec {
namespace {

/// Batches double up to these, so at most half of a loop's work is undone.
constexpr int64_t kMostTurnsAhead = 64;
constexpr int64_t kMostBytesAhead = int64_t{128} << 20;

bool has_no_effects(const Block* block) {
  const Routine& routine = block->written;
  return std::ranges::all_of(routine.code, [&](const Instruction& instruction) {
    const graph::OpDef& op = routine.graph->node(instruction.node).op();
    return instruction.code != Code::kControl && !kernel_for(op).writes_variable &&
           (!op.is_stateful() || op.name == "ReadVariableOp");
  });
}

/// From (all held so far, how many held, the next condition) to the first two.
Region tally_region() {
  Region region;
  const StepId all_held = region.add_input(DType::kBool, true);
  const StepId held = region.add_input(DType::kInt32, true);
  const StepId condition = region.add_input(DType::kBool, true);
  const StepId holds = region.add(Primitive::kAnd, DType::kBool, {all_held, condition});
  const StepId one_more = region.add(Primitive::kCast, DType::kInt32, {holds});
  region.add_output(holds);
  region.add_output(region.add(Primitive::kAdd, DType::kInt32, {held, one_more}));
  return region;
}

}  // namespace

TurnsAhead::TurnsAhead(const Control& loop)
    : is_allowed_(std::ranges::all_of(loop.blocks, has_no_effects)) {}

Offload::Outcome TurnsAhead::add(Offload& device, Services& services, const Tensor& condition,
                                 const std::vector<Tensor>& values) {
  if (condition.dtype() != DType::kBool) return Offload::Outcome::kLeftToCpu;
  if (values_.empty()) {
    all_held_ = Tensor::scalar(services.budget, true);
    held_ = Tensor::scalar(services.budget, int32_t{0});
  }
  std::array slots{all_held_, held_, condition};
  static constexpr std::array<Operand, 3> kOperands{{{0, 0}, {1, 0}, {2, 0}}};
  const Offload::Outcome outcome = device.run_region(
      services, tally_region(),
      {.slots = slots.data(), .inputs = kOperands, .outputs = std::span(kOperands).first(2)});
  if (outcome != Offload::Outcome::kRan) return outcome;
  all_held_ = slots[0];
  held_ = slots[1];
  values_.push_back(values);
  return outcome;
}

std::vector<Tensor> TurnsAhead::return_to(int64_t condition) {
  std::vector<Tensor> values = std::move(values_[condition]);
  values_.clear();
  int64_t bytes = 1;
  for (const Tensor& value : values) bytes += value.byte_size();
  batch_ = std::clamp<int64_t>(kMostBytesAhead / bytes, 1, std::min(2 * batch_, kMostTurnsAhead));
  return values;
}

}  // namespace graphloop::exec
