// Finding a stretch's period, and making a loop's body of one round.
#include "exec/repetition.h"

#include <algorithm>
#include <set>
#include <utility>

#include "exec/plan/loop_fuser.h"
#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr size_t kLongestPeriod = 48;
constexpr size_t kShortestStretch = 1024;
/// Bounds the time that one search takes.
constexpr size_t kLongestStretch = 1 << 17;

bool is_same_work(const Routine& routine, const Instruction& a, const Instruction& b) {
  const auto same_operand = [](Operand x, Operand y) {
    return x.slot == y.slot && x.last == y.last;
  };
  return a.code == Code::kKernel && b.code == Code::kKernel && a.detail == b.detail &&
         std::ranges::equal(routine.inputs_and_outputs(a), routine.inputs_and_outputs(b),
                            same_operand) &&
         &routine.graph->node(a.node).attrs() == &routine.graph->node(b.node).attrs();
}

/// How many instructions from `next` are each the same as the one `period` before.
size_t repeated_length(const Routine& routine, size_t next, size_t period) {
  const size_t limit = std::min(routine.code.size(), next + kLongestStretch);
  size_t end = next;
  while (end < limit && is_same_work(routine, routine.code[end], routine.code[end - period])) ++end;
  return end - next;
}

/// One round as the body of a loop whose arguments are the slots.
struct Round {
  Round(const Routine& routine, std::span<const Instruction> code, std::span<const Tensor> slots)
      : body{.graph = routine.graph, .slot_count = routine.slot_count}, values(slots.size()) {
    std::set<uint32_t> written;
    for (const Instruction& instruction : code) {
      body.append(instruction, routine.inputs(instruction), routine.outputs(instruction));
      for (const Operand input : routine.inputs(instruction)) {
        if (!written.contains(input.slot))
          values[input.slot] = Context::dereference(slots[input.slot]);
      }
      for (const Operand output : routine.outputs(instruction))
        written.insert(uint32_t{output.slot});
    }
    for (uint32_t slot = 0; slot < values.size(); ++slot) {
      control.invariant.push_back(values[slot].has_value() && !written.contains(slot));
      if (!values[slot].has_value() || !written.contains(slot)) continue;
      control.carried.push_back(slot);
      body.results.push_back({slot, 0});
    }
  }

  Routine body;
  Control control;
  std::vector<Tensor> values;  ///< Of the slots that it reads before it writes them.
};

}  // namespace

std::unique_ptr<Repetition> Repetition::find(Services& services, const Routine& routine,
                                             size_t next, std::span<const Tensor> slots) {
  if (!has_wasm_host() || routine.code.size() - next < kShortestStretch ||
      slots.size() > kShortestStretch) {
    return nullptr;
  }
  for (size_t period = 1; period <= std::min(kLongestPeriod, next); ++period) {
    const auto code = std::span(routine.code).subspan(next - period, period);
    if (code.front().code != Code::kKernel ||
        !routine.graph->node(code.front().node).op().is_elementwise())
      return nullptr;
    const size_t length = repeated_length(routine, next, period);
    if (length < kShortestStretch) continue;

    // The last round is left to run as written, so that only what is carried needs a value.
    const size_t rounds = length / period - 1;
    const Round round(routine, code, slots);
    std::optional<FusedLoop> loop = fuse_rounds(services.pool, round.control, round.values,
                                                round.body, static_cast<int32_t>(rounds));
    if (!loop) return nullptr;
    auto found = std::make_unique<Repetition>();
    found->loop_ = std::move(*loop);
    found->job_ = services.wasm.offer(found->loop_, services.budget).job;
    found->carried_ = round.control.carried;
    found->length_ = rounds * period;
    return found->job_ ? std::move(found) : nullptr;
  }
  return nullptr;
}

size_t Repetition::deliver(Budget& budget, std::span<Tensor> slots) {
  std::vector<Tensor> state = job_->take_state();
  // The job pads its tensors, and the peak must not count that.
  for (size_t i = 0; i < carried_.size(); ++i) slots[carried_[i]] = state[i].clone(budget);
  return length_;
}

}  // namespace graphloop::exec
