// All that the program's text shows, for any input. A fix is justified by these; a run can only
// choose among fixes, and refute them.
#pragma once

#include "advice/facts/effects.h"

namespace graphloop::advice {

struct Facts {
  explicit Facts(const Api& names) : api(names) {}

  bool has(const Node& node, Roles roles) const { return (values.roles(node) & roles) != 0; }
  /// Whether the node is a call of one of these symbols of a library.
  bool calls(const Node& node, std::initializer_list<std::string_view> symbols) const {
    return Call::matches(node) && values.roles(node) != 0 && is_one_of(api.symbol(node), symbols);
  }
  /// What an attribute or a library's call is about: the object, or else the first argument.
  const Node* subject(const Node& node) const {
    const auto call = as<Call>(node);
    if (!call && !Access::matches(node)) return nullptr;
    return !call                          ? &Access(node).object
           : api.is_library(call->callee) ? call->argument(0)
                                          : call->receiver;
  }
  Kinds kinds(const Node& expression) const { return types.kinds(expression); }

  /// The reads of a name, anywhere, that one of its definitions within `region` can reach.
  Nodes reads_of(const Node& target, const Node& region) const;
  /// The first of those that is outside the region, or null.
  const Node* read_after(const Node& target, const Node& region) const;

  const Api& api;
  const Flow flow{api};
  const Values values{api, flow};
  const Types types{api, values};
  const Effects effects{api, flow, values, types};
};

}  // namespace graphloop::advice
