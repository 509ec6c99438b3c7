#include "advice/rewrite/bindings.h"

namespace graphloop::advice {

bool is_variable(const Node& node) {
  if (node.is(NodeKind::kName)) return true;
  return node.is(NodeKind::kAttribute) && is_name(node[0], "self") && !is_callee(node);
}

Nodes variables_read(const Node& root) {
  return find_all(root, [&](const Node& node) {
    return node.is_expression() && is_variable(node) && is_read(node) &&
           (!node.is(NodeKind::kName) || inner_binder(node, root) == nullptr);
  });
}

bool is_append(const Node& statement) {
  return statement.is(NodeKind::kExpression) &&
         is_one_of(callee_name(statement[0]), {"append", "extend"}) &&
         receiver(statement[0]) != nullptr && is_variable(*receiver(statement[0])) &&
         statement[0].size() == 2;
}

Bindings::Bindings(const Node& region) {
  const bool is_function = region.is(NodeKind::kFunction);
  if (is_function) {
    for (const Node* parameter : region[0].children) {
      bindings_.push_back({parameter->text, parameter, nullptr, region.begin});
    }
  }
  python::walk(is_function ? region[1] : region, [&](const Node& node) {
    if (node.is(NodeKind::kFunction)) {
      bindings_.push_back({node.text, &node, &node, node.end});
      return false;
    }
    if (!node.is_expression() || !is_variable(node) || !is_target(node)) return true;
    if (node.is(NodeKind::kName) && inner_binder(node, statement_of(node)) != nullptr) return true;
    const Node& statement = statement_of(node);
    const bool compound = has_kind(statement, {NodeKind::kBlock});
    const uint32_t from = statement.is(NodeKind::kFor) ? statement[1].end
                          : compound                   ? node.end
                                                       : statement.end;
    const auto later = std::find_if(bindings_.begin(), bindings_.end(),
                                    [&](const Binding& other) { return other.from > from; });
    bindings_.insert(later, {python::path_of(node), &node, &statement, from});
    return true;
  });
}

std::vector<const Binding*> Bindings::of(std::string_view name) const {
  std::vector<const Binding*> found;
  for (const Binding& binding : bindings_) {
    if (binding.name == name) found.push_back(&binding);
  }
  return found;
}

const Binding* Bindings::reaching(const Node& variable) const {
  const Binding* last = nullptr;
  for (const Binding* binding : of(python::path_of(variable))) {
    if (binding->target == &variable && !is_read(variable)) return binding;
    if (binding->from <= variable.begin) last = binding;
  }
  return last;
}

}  // namespace graphloop::advice
