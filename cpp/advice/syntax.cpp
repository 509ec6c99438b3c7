#include "advice/syntax.h"

#include <cstdlib>

namespace graphloop::advice {

Nodes find_all(const Node& root, const NodeTest& test) {
  Nodes found;
  python::walk(root, [&](const Node& node) {
    if (test(node)) found.push_back(&node);
    return true;
  });
  return found;
}

bool has_any(const Node& root, const NodeTest& test) {
  return test(root) ||
         std::any_of(root.children.begin(), root.children.end(),
                     [&](const Node* child) { return child != nullptr && has_any(*child, test); });
}

Nodes nodes_of_kind(const Node& root, NodeKind kind) {
  return find_all(root, [&](const Node& node) { return node.is(kind); });
}

bool has_kind(const Node& root, std::initializer_list<NodeKind> kinds) {
  return has_any(root, [&](const Node& node) {
    return std::find(kinds.begin(), kinds.end(), node.kind) != kinds.end();
  });
}

bool within(const Node& inner, const Node& outer) {
  for (const Node* node = &inner; node != nullptr; node = node->parent) {
    if (node == &outer) return true;
  }
  return false;
}

const Node& scope_of(const Node& node) {
  const Node* inner = &node;
  for (; inner->parent != nullptr; inner = inner->parent) {
    const bool defines =
        inner->parent->is(NodeKind::kFunction) || inner->parent->is(NodeKind::kClass);
    if (defines && inner->is(NodeKind::kBlock)) return *inner->parent;
  }
  return *inner;
}

const Node& routine_of(const Node& node) {
  const Node* inner = &node;
  for (; inner->parent != nullptr; inner = inner->parent) {
    const Node& outer = *inner->parent;
    const bool is_called = outer.is(NodeKind::kFunction) || outer.is(NodeKind::kLambda);
    if (is_called && inner == &Definition(outer).body) return outer;
  }
  return *inner;
}

const Node& statement_of(const Node& node) {
  const Node* at = &node;
  while (!at->is_statement() && at->parent != nullptr) at = at->parent;
  return *at;
}

const Node& top_level_statement(const Node& node) {
  const Node* at = &node;
  while (at->parent != nullptr && at->parent->parent != nullptr &&
         !at->parent->parent->is(NodeKind::kModule)) {
    at = at->parent;
  }
  return *at;
}

const Node& body_of(const Node& compound) {
  return **std::find_if(compound.children.begin(), compound.children.end(), [](const Node* child) {
    return child != nullptr && child->is(NodeKind::kBlock);
  });
}

const Node& first_statement(const Node& compound) {
  const Nodes& block = body_of(compound).children;
  return *block[is_docstring(*block[0]) && block.size() > 1 ? 1 : 0];
}

const Node* sibling(const Node& statement, int offset) {
  const Nodes& block = statement.parent->children;
  const auto index = std::find(block.begin(), block.end(), &statement) - block.begin() + offset;
  return index >= 0 && index < std::ssize(block) ? block[index] : nullptr;
}

const Node* class_of_method(const Node& function) {
  if (!function.is(NodeKind::kFunction) || !function.parent->parent->is(NodeKind::kClass))
    return nullptr;
  const Definition definition(function);
  for (const Node* decorator : definition.decorators) {
    if (is_name(*decorator, "staticmethod") || is_name(*decorator, "classmethod")) return nullptr;
  }
  return definition.parameters.empty() ? nullptr : function.parent->parent;
}

std::string_view self_of(const Node& function) {
  if (class_of_method(function) == nullptr) return {};
  return Definition(function).parameters[0]->text;
}

const Node* initializer_of(const Node& owner) {
  for (const Node* member : body_of(owner).children) {
    if (member->is(NodeKind::kFunction) && member->text == "__init__") return member;
  }
  return nullptr;
}

bool is_loop_statement(const Node& node) {
  return node.is(NodeKind::kFor) || node.is(NodeKind::kWhile);
}

bool is_comprehension(const Node& node) { return Comprehension::matches(node); }

bool is_sequence_display(const Node& node) {
  return node.is(NodeKind::kList) || node.is(NodeKind::kTuple);
}

bool is_name(const Node& node, std::string_view name) {
  return node.is(NodeKind::kName) && node.text == name;
}

bool is_docstring(const Node& statement) {
  return statement.is(NodeKind::kExpression) && operand_of(statement).is(NodeKind::kStr);
}

std::optional<double> number_of(const Node& node) {
  if (node.is(NodeKind::kUnary) && node.unary_op() <= python::UnaryOp::kPos) {
    const std::optional<double> size = number_of(operand_of(node));
    return size && node.unary_op() == python::UnaryOp::kNeg ? -*size : size;
  }
  if (!node.is(NodeKind::kInt) && !node.is(NodeKind::kFloat)) return std::nullopt;
  const int base = node.text.starts_with("0b") ? 2 : node.text.starts_with("0o") ? 8 : 0;
  if (base == 0) return std::strtod(node.text.c_str(), nullptr);
  return static_cast<double>(std::strtoull(node.text.c_str() + 2, nullptr, base));
}

bool same_code(const Node& a, const Node& b) {
  return a.kind == b.kind && a.op == b.op && a.text == b.text &&
         std::equal(a.children.begin(), a.children.end(), b.children.begin(), b.children.end(),
                    [](const Node* x, const Node* y) {
                      return x == nullptr || y == nullptr ? x == y : same_code(*x, *y);
                    });
}

bool is_read(const Node& node) { return !is_target(node) || node.parent->is(NodeKind::kAugAssign); }

bool is_variable(const Node& node) {
  if (node.is(NodeKind::kName)) return true;
  if (!node.is(NodeKind::kAttribute) || is_callee(node)) return false;
  const Node* method = &scope_of(node);
  while (method->is(NodeKind::kFunction) && class_of_method(*method) == nullptr)
    method = &scope_of(*method);
  return is_name(Access(node).object, self_of(*method));
}

Nodes uses_of(const Node& root, std::string_view path) {
  return find_all(root, [&](const Node& node) { return path_of(node) == path; });
}

const Node* root_of(const Node& expression) {
  const Node* at = &expression;
  while (Access::matches(*at) || Call::matches(*at)) at = at->children[0];
  return at->is(NodeKind::kName) ? at : nullptr;
}

const Node* assigned_value(const Node& target) {
  const Node& parent = *target.parent;
  if (parent.is(NodeKind::kAugAssign)) return &parent;
  if (parent.is(NodeKind::kAssign) || parent.is(NodeKind::kAnnAssign) ||
      parent.is(NodeKind::kNamed)) {
    return parent.children.back();
  }
  const Node* values = is_sequence_display(parent) ? assigned_value(parent) : nullptr;
  if (values == nullptr || !is_sequence_display(*values) || values->size() != parent.size() ||
      has_kind(parent, {NodeKind::kStarred})) {
    return nullptr;
  }
  return values->children[std::ranges::find(parent.children, &target) - parent.children.begin()];
}

std::string_view assigned_name(const Node& statement) {
  const auto assignment = as<Assignment>(statement);
  if (!assignment || assignment->is_augmented || !assignment->target.is(NodeKind::kName)) return {};
  return assignment->target.text;
}

bool is_callee(const Node& node) {
  return Call::matches(*node.parent) && &Call(*node.parent).callee == &node;
}

const Node& user_of(const Node& node) {
  return node.parent->is(NodeKind::kKeyword) ? *node.parent->parent : *node.parent;
}

const Node* call_in(const Node& statement) {
  const bool calls = statement.is(NodeKind::kExpression) && Call::matches(operand_of(statement));
  return calls ? &operand_of(statement) : nullptr;
}

const Node* Call::argument(size_t position, std::string_view keyword) const {
  bool is_counted = true;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Node& given = *arguments[i];
    is_counted &= !given.is(NodeKind::kStarred) && !given.is(NodeKind::kDoubleStarred);
    if (given.is(NodeKind::kKeyword) ? given.text == keyword : is_counted && i == position)
      return &value_of(given);
  }
  return nullptr;
}

bool Call::unpacks() const {
  return std::ranges::any_of(arguments, [](const Node* given) {
    return given->is(NodeKind::kStarred) || given->is(NodeKind::kDoubleStarred);
  });
}

}  // namespace graphloop::advice
