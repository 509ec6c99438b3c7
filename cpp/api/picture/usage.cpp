// A walk back from the fetches, for each set of feeds.
#include "api/picture/usage.h"

#include <algorithm>

namespace graphloop::api {

void Usage::on_run(const modules::RunEvent& run) {
  // A program that makes a placeholder a step would otherwise cost a walk a step.
  constexpr size_t kMostFeedSets = 32;
  auto& by_feeds = roots_[run.graph->graph.get()];
  Feeds feeds(run.feeds.begin(), run.feeds.end());
  if (by_feeds.size() >= kMostFeedSets && !by_feeds.contains(feeds)) feeds.clear();
  std::set<graph::NodeId>& roots = by_feeds[feeds];
  for (const graph::Output fetch : run.fetches) roots.insert(fetch.node);
  roots.insert(run.targets.begin(), run.targets.end());
}

std::vector<bool> Usage::needed_nodes(const graph::Graph& graph) const {
  const auto found = roots_.find(&graph);
  if (found == roots_.end()) return {};
  std::vector<bool> needed(graph.size());
  for (const auto& [feeds, roots] : found->second) {
    std::vector<bool> seen(graph.size());
    std::vector<graph::NodeId> pending(roots.begin(), roots.end());
    while (!pending.empty()) {
      const graph::Node node = graph.node(pending.back());
      pending.pop_back();
      if (seen[node.id()]) continue;
      seen[node.id()] = true;
      needed[node.id()] = true;
      for (const graph::Output input : node.inputs()) {
        if (std::ranges::find(feeds, input) == feeds.end()) {
          pending.push_back(input.node);
        } else {
          needed[input.node] = true;
        }
      }
      pending.insert(pending.end(), node.control_inputs().begin(), node.control_inputs().end());
    }
  }
  return needed;
}

}  // namespace graphloop::api
