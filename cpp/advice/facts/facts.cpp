#include "advice/facts/facts.h"

namespace graphloop::advice {

Nodes Facts::reads_of(const Node& target, const Node& region) const {
  const std::string_view name = python::bound_name(target);
  const Node& owner = api.owner(target);
  const auto is_inside = [&](const Node* definition) {
    return within(*definition, region) && python::bound_name(*definition) == name &&
           &api.owner(*definition) == &owner;
  };
  Nodes reads;
  for (const Node* node : values.expressions()) {
    if (!is_read(*node) || node->is(NodeKind::kAugAssign)) continue;
    const bool is_place = node->is(NodeKind::kName) || node->is(NodeKind::kAttribute);
    const bool is_it =
        (is_place && std::ranges::any_of(api.imported(*node), is_inside)) ||
        (is_name(*node, name) && std::ranges::any_of(flow.reaching(*node).definitions, is_inside));
    // An inner function is reached by every definition, but may have had its last call by then.
    if (is_it && (target.is(NodeKind::kParameter) || &routine_of(*node) == &routine_of(target) ||
                  effects.may_follow(target, *node)))
      reads.push_back(node);
  }
  return reads;
}

const Node* Facts::read_after(const Node& target, const Node& region) const {
  for (const Node* read : reads_of(target, region)) {
    if (!within(*read, region)) return read;
  }
  return nullptr;
}

}  // namespace graphloop::advice
