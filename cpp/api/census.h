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

void add_census(Census& total, const Census& part);

}  // namespace graphloop::api
