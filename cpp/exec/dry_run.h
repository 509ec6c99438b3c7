// A run that leaves no trace. What it sets aside is put back whenever it pauses, since other runs
// may step meanwhile.
#pragma once

#include <utility>

#include "exec/services.h"

namespace graphloop::exec {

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
