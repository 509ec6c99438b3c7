// The timeline of a run's tensors. It follows buffers, so a reshape is not a new tensor.
#include "exec/peak_meter.h"

namespace graphloop::exec {
namespace {

constexpr size_t kMostLifetimes = 300;

}  // namespace

void PeakMeter::record(const Routine& routine, const Instruction& instruction,
                       const Tensor* slots) {
  if (instruction.code == Code::kConstant) return;
  const int64_t step = step_++;
  if (lifetimes_.size() == kMostLifetimes && open_.empty()) return;
  for (const Operand output : routine.outputs(instruction)) {
    const Tensor& tensor = slots[output.slot];
    if (lifetimes_.size() == kMostLifetimes || !tensor.is_unique() || !is_plain(tensor.dtype()))
      continue;
    if (open_.try_emplace(tensor.buffer().get(), lifetimes_.size()).second) {
      lifetimes_.push_back({routine.graph->node(instruction.node), tensor.byte_size(), step, step});
    }
  }
  for (const Operand operand : routine.inputs_and_outputs(instruction)) {
    const Tensor& tensor = slots[operand.slot];
    if (operand.last == 0 || !tensor.is_unique()) continue;
    if (const auto entry = open_.extract(tensor.buffer().get()))
      lifetimes_[entry.mapped()].freed = step;
  }
}

void PeakMeter::publish_timeline() {
  if (!set_peak_ || !services_.options.record_timeline || services_.is_dry()) return;
  for (const auto& [buffer, index] : open_) lifetimes_[index].freed = step_ - 1;
  services_.timeline.clear();
  for (const auto& [node, bytes, made, freed] : lifetimes_) {
    services_.timeline.push_back({node.name(), node.origin(), bytes, made, freed});
  }
}

}  // namespace graphloop::exec
