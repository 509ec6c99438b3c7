#include "python/syntax/place.h"

#include "python/syntax/tree.h"

namespace graphloop::python {

int Place::line() const {
  const Node& subject = node->is(NodeKind::kCall) ? (*node)[0] : *node;
  return subject.is(NodeKind::kAttribute) ? subject.end_line : node->line;
}

std::string_view Place::function() const {
  for (const Node* inner = node; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    if (outer.is(NodeKind::kGenerator)) return "<genexpr>";
    if (outer.is(NodeKind::kLambda) && inner == &outer[1]) return "<lambda>";
    if ((outer.is(NodeKind::kFunction) || outer.is(NodeKind::kClass)) && inner == &outer[1]) {
      return outer.text;
    }
  }
  return "<module>";
}

Location Place::location() const {
  if (node == nullptr) return {};
  return {static_cast<uint32_t>(file->id), static_cast<uint32_t>(line()), node->begin, node->end};
}

}  // namespace graphloop::python
