#include "advice/sketch/functions.h"

namespace graphloop::advice {
namespace {

std::string_view first_parameter(const Node& function) {
  const bool has_one = function.is(NodeKind::kFunction) && function[0].size() > 0;
  return has_one ? std::string_view(function[0][0].text) : "";
}

Nodes members_used_by(const Node& function) {
  return find_all(function, [&](const Node& node) {
    return node.is(NodeKind::kAttribute) && is_name(node[0], first_parameter(function));
  });
}

/// Methods that were pasted without their class show by what they do with their first parameter:
/// one of them stores something in it, or looks up another of them there.
bool is_pasted_method(const Node& function, const Node& root) {
  Nodes group;
  for (const Node* each : body_of(root).children) {
    if (first_parameter(*each) == first_parameter(function)) group.push_back(each);
  }
  bool shares = false;
  for (const Node* each : group) {
    for (const Node* member : members_used_by(*each)) {
      // `def predict(model): model.predict()` wraps a method, and is none.
      if (member->text == each->text && each == &function) return false;
      shares = shares || python::is_target(*member) ||
               std::ranges::any_of(group, [&](const Node* other) {
                 return other != each && other->text == member->text;
               });
    }
  }
  return shares;
}

}  // namespace

bool takes_its_object(const SourceFile& file, const Node& function) {
  if (first_parameter(function).empty()) return false;
  const Node& owner = *function.parent->parent;
  if (owner.is(NodeKind::kModule)) return is_pasted_method(function, *file.root);
  return owner.is(NodeKind::kClass) &&
         std::ranges::none_of(Definition(function).decorators, [](const Node* decorator) {
           return is_name(*decorator, "staticmethod") || is_name(*decorator, "classmethod");
         });
}

bool is_decorated_to_trace(const SourceFile& file, const Node& function) {
  return std::ranges::any_of(Definition(function).decorators, [&](const Node* decorator) {
    const std::string symbol = python::Symbols::in(file).of(
        Call::matches(*decorator) ? Call(*decorator).callee : *decorator);
    return symbol.starts_with("tensorflow.") && symbol.ends_with(".function");
  });
}

bool has_one_return(const SourceFile& /*file*/, const Node& function) {
  const auto is_own = [&](const Node& node) {
    return node.is(NodeKind::kReturn) && &scope_of(node) == &function;
  };
  return find_all(function, is_own).size() == 1;
}

bool is_set_later(const SourceFile& file, std::string_view attribute) {
  return has_any(*file.root, [&](const Node& node) {
    if (!node.is(NodeKind::kStr) || node.text != attribute || !Call::matches(*node.parent))
      return false;
    const Node& callee = Call(*node.parent).callee;
    return is_name(callee, "hasattr") || is_name(callee, "getattr");
  });
}

bool may_bind(const SourceFile& file, std::string_view name) {
  return !python::Symbols::in(file).bindings(*file.root, name).empty() ||
         !python::Symbols::in(file).bindings(*file.root, "__getattr__").empty() ||
         has_any(*file.root, [](const Node& node) {
           return (node.is(NodeKind::kAlias) && node.text == "*") || is_name(node, "globals");
         });
}

}  // namespace graphloop::advice
