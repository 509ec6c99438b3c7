// Two things that hold only while a run is stepping, since anything may happen while it is paused.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "exec/services.h"

namespace graphloop::exec {

/// Measures the tensors that a run holds, from what the allocator has been charged.
class PeakMeter {
 public:
  explicit PeakMeter(Services& services) : services_(services) {}

  /// What is allocated or freed between `pause` and `resume` is not the run's.
  void pause() { live_ = held() - baseline_; }
  void resume() { baseline_ = held() - live_; }

  void sample() {
    Statistics& statistics = services_.statistics;
    statistics.tensor_peak_bytes = std::max(statistics.tensor_peak_bytes, held() - baseline_);
    statistics.variable_peak_bytes =
        std::max(statistics.variable_peak_bytes, *services_.variable_bytes);
  }

 private:
  int64_t held() const {
    return services_.budget.used(Use::kTensors) - services_.pool.idle_bytes() -
           *services_.variable_bytes;
  }

  Services& services_;
  int64_t baseline_ = 0;
  int64_t live_ = 0;
};

/// Gives a dry run its own statistics and random streams, and undoes its changes when destroyed.
class DryRun {
 public:
  explicit DryRun(SessionState& session)
      : session_(session),
        keyed_draws_(session.services.keyed_draws),
        seeded_draws_(session.seeded_draws) {}
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
  ~DryRun() {
    for (const auto& [resource, restore] : journal_.restores) restore();
  }

  /// Called on entering a step, and again on leaving it.
  void swap() {
    Services& services = session_.services;
    std::swap(services.journal, other_journal_);
    std::swap(services.statistics, statistics_);
    std::swap(services.keyed_draws, keyed_draws_);
    std::swap(session_.seeded_draws, seeded_draws_);
  }

 private:
  SessionState& session_;
  Journal journal_;
  Journal* other_journal_ = &journal_;
  Statistics statistics_;
  decltype(Services::keyed_draws) keyed_draws_;
  decltype(SessionState::seeded_draws) seeded_draws_;
};

}  // namespace graphloop::exec
