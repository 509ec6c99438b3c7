// One pass over the tree declares names; then each use is resolved, which finds the closures.
#include "python/compiler/scopes.h"

#include <span>
#include <utility>

#include "base/text.h"
#include "python/syntax/names.h"

namespace graphloop::python {

std::string member_name(std::string_view class_name, std::string_view name) {
  const size_t start = class_name.find_first_not_of('_');
  if (start == std::string_view::npos || !name.starts_with("__") || name.ends_with("__")) {
    return std::string(name);
  }
  return cat("_", class_name.substr(start), name);
}

Variable* Scope::find(std::string_view name) {
  if (class_names.contains(name)) return nullptr;
  for (Scope* scope = this; scope != nullptr; scope = scope->parent) {
    if (scope->globals.contains(name) && (scope == this || scope->kind != Kind::kClass)) break;
    if (const auto found = scope->variables.find(name); found != scope->variables.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

int Unit::slot_of(Variable& variable) {
  if (variable.unit == this) return variable.slot;
  for (const Capture& capture : captures) {
    if (capture.variable == &variable) return capture.slot;
  }
  variable.captured = true;
  captures.push_back({&variable, parent->slot_of(variable), static_cast<int>(slot_names.size())});
  slot_names.push_back(variable.unit->slot_names[variable.slot]);
  return captures.back().slot;
}

class ScopeTable::Builder {
 public:
  Builder(ScopeTable& table, const SourceFile& file) : table_(table), file_(file) {}

  void build() {
    open_unit(*file_.root, Scope::Kind::kModule, "<module>");
    visit(file_.root);
    for (const auto& [scope, name] : declarations_) {
      if (scope->find(name->text) == nullptr) {
        fail(*name, cat("no binding for nonlocal '", name->text, "' found"));
      }
    }
    for (const auto& [scope, name] : uses_) {
      if (Variable* variable = scope->find(name)) scope->unit->slot_of(*variable);
    }
    for (Unit& unit : table_.units_) {
      for (const auto& [name, variable] : unit.scope->variables) {
        if (variable.captured) unit.cells.push_back(variable.slot);
      }
    }
  }

 private:
  using enum NodeKind;

  [[noreturn]] static void fail(const Node& node, std::string message) {
    throw SyntaxFault{"SyntaxError", std::move(message), node.line, node.begin, node.end};
  }

  void open_scope(const Node& node, Scope::Kind kind, Unit* unit) {
    scope_ = &table_.scopes_.emplace_back(Scope{kind, scope_, unit});
    table_.by_node_[&node] = scope_;
  }

  Unit& open_unit(const Node& node, Scope::Kind kind, std::string_view name) {
    Unit& unit = table_.units_.emplace_back();
    unit.table = &table_;
    unit.file = &file_;
    unit.node = &node;
    unit.name = unit.qualified_name = name;
    if (scope_ != nullptr) {
      const Unit& outer = *(unit.parent = scope_->unit);
      unit.class_name = node.is(kClass) ? name : outer.class_name;
      if (outer.parent != nullptr) {
        unit.qualified_name =
            cat(outer.qualified_name, outer.node->is(kClass) ? "." : ".<locals>.", name);
      }
    }
    open_scope(node, kind, &unit);
    unit.scope = scope_;
    return unit;
  }

  static void add_variable(Scope& scope, std::string_view name) {
    std::vector<std::string_view>& slots = scope.unit->slot_names;
    const Variable variable{scope.unit, static_cast<int>(slots.size())};
    if (scope.variables.try_emplace(name, variable).second) slots.push_back(name);
  }

  void bind_name(Scope& scope, std::string_view name) {
    uses_.emplace_back(scope_, name);
    if (scope.globals.contains(name) || scope.nonlocals.contains(name)) return;
    if (scope.kind == Scope::Kind::kClass) {
      scope.class_names.insert(name);
    } else if (scope.kind != Scope::Kind::kModule) {
      add_variable(scope, name);
    }
  }

  void bind(const Node* target) {
    if (target == nullptr) return;
    if (target->is(kName)) return bind_name(*scope_, target->text);
    if (target->is(kAttribute) || target->is(kSubscript)) return visit(target);
    for (const Node* item : target->children) bind(item);
  }

  void visit_all(std::span<const Node* const> nodes) {
    for (const Node* node : nodes) visit(node);
  }

  void visit(const Node* node) {
    if (node == nullptr) return;
    const std::span<const Node* const> children = node->children;
    switch (node->kind) {
      case kName:
        uses_.emplace_back(scope_, node->text);
        if (node->text == "super") uses_.emplace_back(scope_, kClassVariable);
        return;
      case kAssign:
        for (const Node* target : children.first(children.size() - 1)) bind(target);
        return visit(children.back());
      case kAugAssign:
      case kAnnAssign:
      case kFor:
      case kPatternStar: bind(children[0]); return visit_all(children.subspan(1));
      case kWithItem:
      case kExcept:
      case kPatternAs:
        visit(children[0]);
        bind(children[1]);
        return visit_all(children.subspan(2));
      case kDelete:
        for (const Node* target : children) bind(target);
        return;
      case kNamed: return visit_named(*node);
      case kAlias: return bind_name(*scope_, imported_name(*node));
      case kGlobal:
      case kNonlocal: return declare(*node);
      case kFunction:
      case kLambda:
      case kClass: return visit_definition(*node);
      case kListComp:
      case kSetComp:
      case kDictComp:
      case kGenerator: return visit_comprehension(*node);
      case kYield:
      case kYieldFrom: scope_->unit->is_generator = true; [[fallthrough]];
      default: return visit_all(children);
    }
  }

  void visit_named(const Node& node) {
    Scope* owner = scope_;
    while (owner->kind == Scope::Kind::kComprehension) owner = owner->parent;
    bind_name(*owner, node[0].text);
    visit(&node[1]);
  }

  void declare(const Node& node) {
    const std::string_view word = node.is(kGlobal) ? "global" : "nonlocal";
    for (const Node* name : node.children) {
      if (const auto found = scope_->variables.find(name->text); found != scope_->variables.end()) {
        fail(*name,
             found->second.slot < scope_->unit->signature.count
                 ? cat("name '", name->text, "' is parameter and ", word)
                 : cat("name '", name->text, "' is assigned to before ", word, " declaration"));
      }
      (node.is(kGlobal) ? scope_->globals : scope_->nonlocals).insert(name->text);
      if (node.is(kNonlocal)) declarations_.emplace_back(scope_, name);
    }
  }

  void visit_definition(const Node& node) {
    visit(&node[0]);
    visit_all(std::span(node.children).subspan(2));
    if (!node.is(kLambda)) bind_name(*scope_, node.text);
    if (node.is(kClass)) {
      add_hidden_parameter(open_unit(node, Scope::Kind::kClass, node.text));
      add_variable(*scope_, kClassVariable);
    } else {
      const std::string_view name = node.is(kLambda) ? std::string_view("<lambda>") : node.text;
      add_parameters(open_unit(node, Scope::Kind::kFunction, name), node[0]);
    }
    visit(&node[1]);
    scope_ = scope_->parent;
  }

  // A class body is passed its namespace, and a generator expression its first iterator.
  static void add_hidden_parameter(Unit& unit) {
    add_variable(*unit.scope, ".0");
    unit.signature = {.positional_only = 1, .positional = 1, .count = 1};
  }

  static void add_parameters(Unit& unit, const Node& parameters) {
    Signature& signature = unit.signature;
    for (const Node* parameter : parameters.children) {
      add_variable(*unit.scope, parameter->text);
      const ParameterKind kind = parameter->parameter_kind();
      if (kind == ParameterKind::kPositionalOnly) ++signature.positional_only;
      if (kind <= ParameterKind::kPositional) ++signature.positional;
      if (kind == ParameterKind::kVarPositional) signature.var_positional = signature.count;
      if (kind == ParameterKind::kVarKeyword) signature.var_keyword = signature.count;
      if (parameter->children[0] != nullptr) ++signature.defaults;
      ++signature.count;
    }
  }

  void visit_comprehension(const Node& node) {
    visit(&node[1][1]);
    if (node.is(kGenerator)) {
      Unit& unit = open_unit(node, Scope::Kind::kComprehension, "<genexpr>");
      unit.is_generator = true;
      add_hidden_parameter(unit);
    } else {
      open_scope(node, Scope::Kind::kComprehension, scope_->unit);
    }
    for (const Node* clause : std::span(node.children).subspan(1)) {
      bind(clause->children[0]);
      visit_all(std::span(clause->children).subspan(clause == &node[1] ? 2 : 1));
    }
    visit(&node[0]);
    scope_ = scope_->parent;
  }

  ScopeTable& table_;
  const SourceFile& file_;
  Scope* scope_ = nullptr;
  std::vector<std::pair<Scope*, std::string_view>> uses_;
  std::vector<std::pair<Scope*, const Node*>> declarations_;  // Of `nonlocal` names.
};

ScopeTable::ScopeTable(const SourceFile& file) { Builder(*this, file).build(); }

}  // namespace graphloop::python
