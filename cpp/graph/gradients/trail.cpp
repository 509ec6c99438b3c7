// A depth-first walk back from the results, on a stack of its own: a chain may be a million deep.
#include "graph/gradients/trail.h"

#include <algorithm>

namespace graphloop::graph {

Trail::Trail(const Graph& graph, const Route& route) : graph_(&graph), recorded_(route.recorded) {
  for (const Output source : route.sources) {
    sources_.emplace(source.key(), false);
    first_source_ = std::min(first_source_, source.node);
  }
  for (const Output stop : route.stops) stops_.insert(stop.key());
  for (const Output result : route.results) follow(result);
}

const Structure* Trail::structure(NodeId step) const {
  const auto found = structures_.find(step);
  return found == structures_.end() ? nullptr : &found->second;
}

bool Trail::depends_on_source(Output tensor) const {
  if (!carries_gradient(graph_->dtype(tensor))) return false;
  if (sources_.contains(tensor.key())) return true;
  const auto found = visited_.find(step_of(tensor));
  return found != visited_.end() && found->second && !is_stop(tensor);
}

void Trail::follow(Output result) {
  struct Visit {
    NodeId step;
    size_t next_input = 0;
  };
  std::vector<Visit> stack;
  if (enter(result)) stack.push_back({step_of(result)});
  while (!stack.empty()) {
    const NodeId step = stack.back().step;
    const std::span<const Output> inputs = inputs_of(step);
    if (stack.back().next_input < inputs.size()) {
      const Output input = inputs[stack.back().next_input++];
      if (enter(input)) stack.push_back({step_of(input)});
      continue;
    }
    stack.pop_back();
    if (reads_stacks(step) || std::any_of(inputs.begin(), inputs.end(),
                                          [&](Output input) { return depends_on_source(input); })) {
      visited_[step] = true;
      steps_.push_back(step);
    }
  }
}

/// Notes that the results depend on `tensor`. Returns whether its step is one to walk into.
bool Trail::enter(Output tensor) {
  if (!carries_gradient(graph_->dtype(tensor))) return false;
  if (const auto source = sources_.find(tensor.key()); source != sources_.end()) {
    source->second = true;
  }
  if (tensor.node < first_source_ || is_stop(tensor) || (recorded_ && !recorded_(tensor.node))) {
    return false;
  }
  const Node node = graph_->node(tensor);
  const bool is_structure = ends_structure(node);
  // A gradient taken within a loop does not look back to its earlier turns.
  if (!is_structure && node.op().name == "Merge") return false;
  const NodeId step = step_of(tensor);
  if (!visited_.emplace(step, false).second) return false;
  if (is_structure) structures_.emplace(step, structure_of(node));
  return true;
}

NodeId Trail::step_of(Output tensor) const { return structure_id(graph_->node(tensor)); }

std::span<const Output> Trail::inputs_of(NodeId step) const {
  const Structure* whole = structure(step);
  return whole != nullptr ? std::span(whole->inputs) : graph_->node(step).inputs();
}

/// What the gradient of a 1.x loop depends on is hidden in stacks, so it may be any source.
bool Trail::reads_stacks(NodeId step) const {
  return graph_->contexts()[graph_->contexts().ended_by(step)].is_gradient;
}

bool carries_gradient(DType dtype) {
  return is_floating(dtype) || dtype == DType::kResource || dtype == DType::kVariant;
}

Route route_through(const Block& block, const std::vector<bool>& inputs,
                    const std::vector<bool>& results) {
  Route route;
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i]) route.results.push_back(block.results[i]);
  }
  for (const Binding& binding : block.bindings) {
    route.stops.push_back(binding.inner);
    if (inputs[binding.input]) route.sources.push_back(binding.inner);
  }
  return route;
}

std::vector<bool> active_loop_inputs(const Structure& loop, std::vector<bool> needed,
                                     std::vector<bool> seeded) {
  const Block& body = loop.blocks[1];
  const size_t count = loop.inputs.size();
  for (std::vector<bool> before; before != needed;) {
    before = needed;
    const Trail trail(*body.graph, route_through(body, needed, std::vector(count, true)));
    for (size_t i = 0; i < count; ++i)
      needed[i] = needed[i] || trail.depends_on_source(body.results[i]);
  }
  for (size_t i = 0; i < count; ++i) seeded[i] = seeded[i] && needed[i];
  for (std::vector<bool> before; before != seeded;) {
    before = seeded;
    const Trail trail(*body.graph, route_through(body, needed, seeded));
    for (const Binding& binding : body.bindings) {
      if (needed[binding.input] && trail.reaches(binding.inner)) seeded[binding.input] = true;
    }
  }
  return seeded;
}

}  // namespace graphloop::graph
