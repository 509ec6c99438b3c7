// Makes a plan: prunes, and then schedules each block that is left. It can pause, and nothing in it
// recurses, since a chain may be a million nodes deep.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "exec/plan/plan.h"
#include "exec/plan/pruner.h"
#include "exec/plan/scheduler.h"
#include "exec/session.h"

namespace graphloop::exec {

class Planner {
 public:
  /// The plan's arguments are the feeds.
  Planner(Services& services, const graph::Graph& graph, const Request& request);
  Planner(Services& services, const graph::FunctionPtr& function);

  Status step(Deadline deadline);
  /// After kDone.
  const std::shared_ptr<Plan>& plan() const { return plan_; }

 private:
  Planner(Services& services, graph::Block root, size_t argument_count);

  Services& services_;
  std::shared_ptr<Plan> plan_;
  Pruner pruner_;
  std::vector<BlockTask> tasks_;
  std::optional<Scheduler> scheduler_;
};

}  // namespace graphloop::exec
