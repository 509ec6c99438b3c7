#include "advice/syntax.h"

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

const Node* sibling(const Node& statement, int offset) {
  const Nodes& block = statement.parent->children;
  const auto index = std::find(block.begin(), block.end(), &statement) - block.begin() + offset;
  return index >= 0 && index < std::ssize(block) ? block[index] : nullptr;
}

const Node* class_of_method(const Node& function) {
  if (!function.is(NodeKind::kFunction) || function[0].size() == 0) return nullptr;
  const Node* owner = function.parent->parent;
  return owner->is(NodeKind::kClass) && function[0][0].text == "self" ? owner : nullptr;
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

bool is_comprehension(const Node& node) {
  return node.kind >= NodeKind::kListComp && node.kind <= NodeKind::kGenerator;
}

bool is_sequence_display(const Node& node) {
  return node.is(NodeKind::kList) || node.is(NodeKind::kTuple);
}

bool is_name(const Node& node, std::string_view name) {
  return node.is(NodeKind::kName) && node.text == name;
}

bool is_number(const Node& node) {
  if (node.is(NodeKind::kUnary)) return is_number(node[0]);
  return node.is(NodeKind::kInt) || node.is(NodeKind::kFloat);
}

bool is_docstring(const Node& statement) {
  return statement.is(NodeKind::kExpression) && statement[0].is(NodeKind::kStr);
}

bool is_print(const Node& node) { return node.is(NodeKind::kCall) && is_name(node[0], "print"); }

bool is_target(const Node& node) {
  const Node& parent = *node.parent;
  switch (parent.kind) {
    case NodeKind::kTuple:
    case NodeKind::kList:
    case NodeKind::kStarred: return is_target(parent);
    case NodeKind::kAssign: return &node != &parent.last();
    case NodeKind::kAugAssign:
    case NodeKind::kAnnAssign:
    case NodeKind::kFor:
    case NodeKind::kCompFor:
    case NodeKind::kNamed: return &node == parent.children[0];
    case NodeKind::kWithItem:
    case NodeKind::kExcept: return &node == parent.children[1];
    case NodeKind::kAlias: return true;
    default: return false;
  }
}

bool is_read(const Node& node) { return !is_target(node) || node.parent->is(NodeKind::kAugAssign); }

const Node* first_read(const Nodes& uses) {
  for (const Node* use : uses) {
    if (is_read(*use)) return use;
  }
  return nullptr;
}

NameSet locals_of(const Node& function) {
  NameSet names = python::names_in(function[1]).assigned;
  for (const Node* parameter : function[0].children) names.insert(parameter->text);
  for (const NodeKind kind : {NodeKind::kGlobal, NodeKind::kNonlocal}) {
    for (const Node* declaration : nodes_of_kind(function[1], kind)) {
      for (const Node* name : declaration->children) names.erase(name->text);
    }
  }
  return names;
}

namespace {

/// Whether `scope` binds the name, which lies in its child `from`.
bool binds_for_itself(const Node& scope, const Node& from, const Node& name) {
  if (scope.is(NodeKind::kFunction) || scope.is(NodeKind::kLambda)) {
    return &from == &scope[1] && locals_of(scope).contains(name.text);
  }
  if (!is_comprehension(scope) || within(name, scope[1][1])) return false;
  return std::any_of(scope.children.begin() + 1, scope.children.end(), [&](const Node* clause) {
    return python::names_bound_by((*clause)[0]).contains(name.text);
  });
}

}  // namespace

const Node* inner_binder(const Node& name, const Node& limit) {
  for (const Node* at = &name; at != &limit && at->parent != nullptr; at = at->parent) {
    if (binds_for_itself(*at->parent, *at, name)) return at->parent;
  }
  return nullptr;
}

Nodes occurrences(const Node& root, std::string_view name) {
  return find_all(root, [&](const Node& node) {
    return is_name(node, name) && inner_binder(node, root) == nullptr;
  });
}

bool is_callee(const Node& node) {
  return node.parent->is(NodeKind::kCall) && node.parent->children[0] == &node;
}

const Node& user_of(const Node& node) {
  return node.parent->is(NodeKind::kKeyword) ? *node.parent->parent : *node.parent;
}

std::string_view callee_name(const Node& node) {
  if (!node.is(NodeKind::kCall)) return {};
  const Node& callee = node[0];
  if (!callee.is(NodeKind::kName) && !callee.is(NodeKind::kAttribute)) return {};
  return callee.text;
}

const Node* receiver(const Node& call) {
  return call.is(NodeKind::kCall) && call[0].is(NodeKind::kAttribute) ? &call[0][0] : nullptr;
}

std::string_view root_name(const Node& expression) {
  const Node* at = &expression;
  while (at->is(NodeKind::kAttribute) || at->is(NodeKind::kSubscript) || at->is(NodeKind::kCall)) {
    at = at->children[0];
  }
  if (!at->is(NodeKind::kName)) return {};
  return at->text;
}

const Node* argument(const Node& call, size_t position, std::string_view keyword) {
  for (size_t i = 1; i < call.size(); ++i) {
    const Node& given = call[i];
    if (given.is(NodeKind::kStarred) || given.is(NodeKind::kDoubleStarred)) return nullptr;
    if (!given.is(NodeKind::kKeyword)) {
      if (i - 1 == position) return &given;
    } else if (given.text == keyword) {
      return &given[0];
    }
  }
  return nullptr;
}

std::string_view assigned_name(const Node& statement) {
  if (!statement.is(NodeKind::kAssign) || statement.size() != 2) return {};
  if (!statement[0].is(NodeKind::kName)) return {};
  return statement[0].text;
}

}  // namespace graphloop::advice
