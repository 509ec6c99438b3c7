// The stack of `tf.control_dependencies` blocks.
#include "graph/scope.h"

#include <algorithm>

namespace graphloop::graph {

void Scope::push_control_inputs(std::span<const NodeId> nodes) {
  blocks_.push_back({{nodes.begin(), nodes.end()}, {}, false, context});
}

void Scope::push_no_control_inputs() {
  blocks_.push_back({{}, {}, true, context});
  context = kRootContext;
}

void Scope::pop_control_inputs() {
  if (blocks_.back().clears) context = blocks_.back().saved_context;
  blocks_.pop_back();
}

std::vector<NodeId> Scope::control_inputs_for(std::span<const Output> inputs) const {
  std::vector<NodeId> nodes;
  for (const Block& block : std::span(blocks_).subspan(first_in_force())) {
    const bool implied = std::any_of(inputs.begin(), inputs.end(), [&](Output input) {
      return std::binary_search(block.made_within.begin(), block.made_within.end(), input.node);
    });
    if (!implied) nodes.insert(nodes.end(), block.nodes.begin(), block.nodes.end());
  }
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::erase_if(nodes, [&](NodeId node) {
    return std::any_of(inputs.begin(), inputs.end(),
                       [&](Output input) { return input.node == node; });
  });
  return nodes;
}

void Scope::note(NodeId node) {
  for (Block& block : std::span(blocks_).subspan(first_in_force())) {
    block.made_within.push_back(node);
  }
}

size_t Scope::first_in_force() const {
  size_t first = blocks_.size();
  while (first > 0 && !blocks_[first - 1].clears) --first;
  return first;
}

}  // namespace graphloop::graph
