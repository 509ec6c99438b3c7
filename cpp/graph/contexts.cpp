// Questions about how a graph's 1.x loops and conds nest.
#include "graph/contexts.h"

#include <utility>

namespace graphloop::graph {

ContextId Contexts::add(Context context) {
  contexts_.push_back(std::move(context));
  return size() - 1;
}

bool Contexts::contains(ContextId outer, ContextId inner) const {
  while (inner > outer) inner = contexts_[inner].parent;
  return inner == outer;
}

ContextId Contexts::enclosing_loop(ContextId id) const {
  while (contexts_[id].kind == Context::Kind::kBranch) id = contexts_[id].parent;
  return id;
}

ContextId Contexts::ended_by(NodeId node) const {
  const auto found = ends_.find(node);
  return found == ends_.end() ? kRootContext : found->second;
}

}  // namespace graphloop::graph
