// Counts a run's nodes and bytes by the line that made them.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "graph/graph.h"
#include "python/vm/attribution.h"

namespace graphloop::api {

struct Cost {
  int64_t nodes = 0;
  int64_t bytes = 0;

  void operator+=(const Cost& more) {
    nodes += more.nodes;
    bytes += more.bytes;
  }
};

/// By line. Line 0 has whatever no line of the main file led to.
using Census = std::map<uint32_t, Cost>;

/// By the call stack that made them.
using SiteCensus = std::map<SiteId, Cost>;
/// By file and line, in all files but the main one. A node counts in each that has a part in it.
using ModuleCensus = std::map<std::pair<uint32_t, uint32_t>, Cost>;

SiteCensus count_by_site(const graph::Graph& graph, graph::NodeId first = 0,
                         graph::NodeId end = graph::kNoNode);
/// Of the nodes that `graph::inner_nodes` counts.
SiteCensus count_bodies_by_site(const graph::Graph& graph);

Census by_main_line(const SiteCensus& sites, const python::Attribution& attribution);
ModuleCensus by_module_line(const SiteCensus& sites, const python::Attribution& attribution);

/// The innermost line of the main file in a call stack, or 0.
uint32_t main_line(const python::Attribution& attribution, SiteId site);

void add_census(SiteCensus& total, const SiteCensus& part);

}  // namespace graphloop::api
