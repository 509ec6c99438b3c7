// Remembers what each session run asked for, so that the picture can dim the nodes none needed.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "modules/observer.h"

namespace graphloop::api {

class Usage final : public modules::Observer {
 public:
  void on_run(const modules::RunEvent& run) override;

  /// Whether some run depended on each node. Empty if no session ran this graph.
  std::vector<bool> needed_nodes(const graph::Graph& graph) const;

 private:
  using Feeds = std::vector<graph::Output>;

  /// A feed cuts a run off from what lies behind it, so runs are kept apart by their feeds.
  std::map<const graph::Graph*, std::map<Feeds, std::set<graph::NodeId>>> roots_;
};

}  // namespace graphloop::api
