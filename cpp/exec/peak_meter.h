// Measures the tensors that a run holds, from what the allocator has been charged.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "exec/services.h"

namespace graphloop::exec {

class PeakMeter {
 public:
  explicit PeakMeter(Services& services) : services_(services) {}

  /// What is allocated or freed between `pause` and `resume` is not the run's.
  void pause() { live_ = held() - baseline_; }
  void resume() { baseline_ = held() - live_; }

  /// For another run.
  void reset() {
    live_ = step_ = 0;
    set_peak_ = false;
    lifetimes_.clear();
    open_.clear();
  }

  /// Called when an instruction has set its outputs, and has not yet freed its inputs.
  void sample(const Routine& routine, const Instruction& instruction, const Tensor* slots) {
    Statistics& statistics = services_.statistics;
    if (const int64_t live = held() - baseline_; live > statistics.tensor_peak_bytes) {
      statistics.tensor_peak_bytes = live;
      set_peak_ = true;
    }
    statistics.variable_peak_bytes =
        std::max(statistics.variable_peak_bytes, *services_.variable_bytes);
    if (services_.options.record_timeline) record(routine, instruction, slots);
  }

  /// Makes this run's the runtime's timeline, if it set the peak.
  void publish_timeline();

 private:
  struct Lifetime {
    graph::Node node;
    int64_t bytes;
    int64_t made;
    int64_t freed;
  };

  int64_t held() const {
    return services_.budget.used(Use::kTensors) - services_.pool.idle_bytes() -
           *services_.variable_bytes;
  }
  void record(const Routine& routine, const Instruction& instruction, const Tensor* slots);

  Services& services_;
  int64_t baseline_ = 0;
  int64_t live_ = 0;
  bool set_peak_ = false;

  std::vector<Lifetime> lifetimes_;
  std::map<const Buffer*, size_t> open_;  ///< The lifetimes that have not ended.
  int64_t step_ = 0;
};

}  // namespace graphloop::exec
