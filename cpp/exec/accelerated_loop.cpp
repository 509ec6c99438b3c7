// Choosing an accelerator for a loop, and falling back from one that declines or fails.
#include "exec/accelerated_loop.h"

#include <algorithm>
#include <utility>

#include "exec/services.h"

namespace graphloop::exec {
namespace {

constexpr int64_t kSmallLoopOfferTurn = 32;
constexpr int64_t kLargeLoopElements = 1 << 14;

}  // namespace

bool AcceleratedLoop::is_due(const Services& services, int64_t turns,
                             std::span<const Tensor> values) {
  if (turns != kFirstOfferTurn && turns != kSmallLoopOfferTurn) return false;
  if (services.options.backend == Backend::kEigen) return false;
  const auto is_large = [](const Tensor& value) { return value.size() >= kLargeLoopElements; };
  const bool at_once =
      services.options.backend == Backend::kWebGpu || std::ranges::any_of(values, is_large);
  return at_once == (turns == kFirstOfferTurn);
}

AcceleratedLoop::AcceleratedLoop(Services& services, graph::Node node, LoopFusion fusion,
                                 bool may_use_gpu)
    : services_(services), node_(node), fusion_(std::move(fusion)) {
  const Options& options = services.options;
  const bool gpu_asked = options.backend == Backend::kWebGpu;
  if (!fusion_.loop) {
    // A device that runs single ops still runs such a loop.
    const bool runs_op_by_op = options.gpu && options.gpu->offload() != nullptr;
    if (gpu_asked && !runs_op_by_op) note_fallback(fusion_.obstacle);
    return;
  }
  candidates_.push_back(&services.wasm);
  if (gpu_asked && options.gpu && may_use_gpu) {
    candidates_.push_back(options.gpu.get());
  } else if (gpu_asked) {
    note_fallback(options.gpu ? "it is run where it cannot wait" : "there is no WebGPU device");
  }
}

Status AcceleratedLoop::step(Deadline deadline) {
  while (job_ || start_next_job()) {
    const int64_t turns_before = job_->turns();
    const Status status = job_->step(deadline);
    services_.statistics.loop_turns += job_->turns() - turns_before;
    if (status != Status::kDone || job_->failure().empty()) return status;
    note_fallback(job_->failure());
    services_.statistics.loop_turns -= job_->turns();
    job_.reset();
  }
  return Status::kDone;
}

bool AcceleratedLoop::start_next_job() {
  while (!job_ && !candidates_.empty()) {
    Offer offer = candidates_.back()->offer(*fusion_.loop, services_.budget);
    candidates_.pop_back();
    job_ = std::move(offer.job);
    if (!job_ && !offer.reason.empty()) note_fallback(offer.reason);
  }
  return job_ != nullptr;
}

bool AcceleratedLoop::deliver(std::span<const uint32_t> carried, std::span<Tensor> values) {
  if (!job_) return false;
  std::vector<Tensor> state = job_->take_state();
  for (size_t i = 0; i < carried.size(); ++i) values[carried[i]] = std::move(state[i]);
  // The turns that ran node by node have told a dry run's journal of each variable that changes.
  for (size_t i = 0; i < fusion_.variables.size(); ++i) {
    variable_of(fusion_.variables[i])->assign(std::move(state[carried.size() + i]));
  }
  ++services_.statistics.fused_loops;
  return true;
}

void AcceleratedLoop::note_fallback(const std::string& reason) {
  services_.note(node_, cat("This loop ran on the CPU: ", reason, "."));
}

}  // namespace graphloop::exec
