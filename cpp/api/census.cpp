// One pass over the nodes.
#include "api/census.h"

#include <algorithm>
#include <unordered_map>

#include "graph/function.h"

namespace graphloop::api {

uint32_t main_line(const python::Attribution& attribution, SiteId site) {
  for (; site != 0; site = attribution.site(site).caller) {
    const Location location = attribution.location(site);
    if (location.file == 0) return location.line;
  }
  return 0;
}

Census take_census(const graph::Graph& graph, const python::Attribution& attribution,
                   graph::NodeId first, graph::NodeId end) {
  Census census;
  std::unordered_map<SiteId, Cost*> cost_of_site;
  SiteId site = 0;
  Cost* cost = nullptr;
  for (graph::NodeId id = first; id < std::min(end, graph.size()); ++id) {
    const graph::Node node = graph.node(id);
    if (cost == nullptr || node.origin().site != site) {
      site = node.origin().site;
      Cost*& known = cost_of_site[site];
      if (known == nullptr) known = &census[main_line(attribution, site)];
      cost = known;
    }
    ++cost->nodes;
    cost->bytes += node.bytes();
  }
  return census;
}

Census census_of_bodies(const graph::Graph& graph, const python::Attribution& attribution) {
  Census census;
  for (const graph::FunctionPtr& function : graph::library_of(graph)) {
    add_census(census, take_census(*function->graph, attribution));
    for (const graph::Output input : function->inputs) {
      const graph::Node parameter = function->graph->node(input);
      Cost& cost = census[main_line(attribution, parameter.origin().site)];
      --cost.nodes;
      cost.bytes -= parameter.bytes();
    }
  }
  std::erase_if(census, [](const auto& entry) { return entry.second.nodes <= 0; });
  return census;
}

void add_census(Census& total, const Census& part) {
  for (const auto& [line, cost] : part) {
    total[line].nodes += cost.nodes;
    total[line].bytes += cost.bytes;
  }
}

}  // namespace graphloop::api
