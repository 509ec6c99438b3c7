// One pass over the nodes.
#include "api/census.h"

#include <algorithm>
#include <vector>

#include "graph/function.h"

namespace graphloop::api {

uint32_t main_line(const python::Attribution& attribution, SiteId site) {
  for (; site != 0; site = attribution.site(site).caller) {
    const Location location = attribution.location(site);
    if (location.file == 0) return location.line;
  }
  return 0;
}

SiteCensus count_by_site(const graph::Graph& graph, graph::NodeId first, graph::NodeId end) {
  SiteCensus census;
  SiteId site = 0;
  Cost* cost = nullptr;
  for (graph::NodeId id = first; id < std::min(end, graph.size()); ++id) {
    const graph::Node node = graph.node(id);
    if (cost == nullptr || node.origin().site != site) {
      site = node.origin().site;
      cost = &census[site];
    }
    *cost += {1, node.bytes()};
  }
  return census;
}

SiteCensus count_bodies_by_site(const graph::Graph& graph) {
  SiteCensus census;
  for (const graph::FunctionPtr& function : graph::library_of(graph)) {
    add_census(census, count_by_site(*function->graph));
    for (const graph::Output input : function->inputs) {
      const graph::Node parameter = function->graph->node(input);
      census[parameter.origin().site] += {-1, -parameter.bytes()};
    }
  }
  std::erase_if(census, [](const auto& entry) { return entry.second.nodes <= 0; });
  return census;
}

Census by_main_line(const SiteCensus& sites, const python::Attribution& attribution) {
  Census census;
  for (const auto& [site, cost] : sites) census[main_line(attribution, site)] += cost;
  return census;
}

ModuleCensus by_module_line(const SiteCensus& sites, const python::Attribution& attribution) {
  ModuleCensus census;
  for (const auto& [innermost, cost] : sites) {
    std::vector<uint32_t> counted = {0};
    for (SiteId site = innermost; site != 0; site = attribution.site(site).caller) {
      const Location at = attribution.location(site);
      if (std::ranges::find(counted, at.file) != counted.end()) continue;
      counted.push_back(at.file);
      census[{at.file, at.line}] += cost;
    }
  }
  return census;
}

void add_census(SiteCensus& total, const SiteCensus& part) {
  for (const auto& [site, cost] : part) total[site] += cost;
}

}  // namespace graphloop::api
