// Counts a run's nodes and bytes by the line of the main file that made them.
#pragma once

#include <cstdint>
#include <map>

#include "graph/graph.h"
#include "python/vm/attribution.h"

namespace graphloop::api {

struct Cost {
  int64_t nodes = 0;
  int64_t bytes = 0;
};

/// By line. Line 0 has whatever no line of the main file led to.
using Census = std::map<uint32_t, Cost>;

/// Of the nodes from `first` up to `end`, which by default are all.
Census take_census(const graph::Graph& graph, const python::Attribution& attribution,
                   graph::NodeId first = 0, graph::NodeId end = graph::kNoNode);

/// Of the nodes that `graph::inner_nodes` counts.
Census census_of_bodies(const graph::Graph& graph, const python::Attribution& attribution);

/// The innermost line of the main file in a call stack, or 0.
uint32_t main_line(const python::Attribution& attribution, SiteId site);

void add_census(Census& total, const Census& part);

}  // namespace graphloop::api
