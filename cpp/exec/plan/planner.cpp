// The stages of planning, in order.
#include "exec/plan/planner.h"

#include <numeric>
#include <utility>

#include "exec/services.h"

namespace graphloop::exec {
namespace {

graph::Block block_for(const graph::Graph& graph, const Request& request) {
  graph::Block block{.graph = &graph};
  for (const Feed& feed : request.feeds) {
    block.bindings.push_back({feed.tensor, static_cast<uint32_t>(block.bindings.size())});
  }
  block.results.assign(request.fetches.begin(), request.fetches.end());
  block.effects.assign(request.targets.begin(), request.targets.end());
  return block;
}

}  // namespace

Planner::Planner(Services& services, const graph::Graph& graph, const Request& request)
    : Planner(services, block_for(graph, request), request.feeds.size()) {}

Planner::Planner(Services& services, const graph::FunctionPtr& function)
    : Planner(services, graph::block_of(*function), function->inputs.size()) {
  plan_->function = function;
}

Planner::Planner(Services& services, graph::Block root, size_t argument_count)
    : services_(services),
      plan_(std::make_shared<Plan>(services.budget)),
      pruner_(std::move(root)) {
  plan_->fetches = pruner_.root().block.results;
  std::vector<uint32_t> arguments(argument_count);
  std::iota(arguments.begin(), arguments.end(), 0);
  tasks_.push_back({&pruner_.root(), &plan_->blocks.emplace_back(), plan_->fetches,
                    std::move(arguments), static_cast<uint32_t>(argument_count)});
}

Status Planner::step(Deadline deadline) {
  if (pruner_.step(deadline) != Status::kDone) return Status::kPaused;
  while (scheduler_ || !tasks_.empty()) {
    if (!scheduler_) {
      scheduler_.emplace(services_, *plan_, std::move(tasks_.back()), tasks_);
      tasks_.pop_back();
    }
    if (scheduler_->step(deadline) != Status::kDone) return Status::kPaused;
    scheduler_.reset();
    if (!tasks_.empty() && deadline.passed()) return Status::kPaused;
  }
  return Status::kDone;
}

}  // namespace graphloop::exec
