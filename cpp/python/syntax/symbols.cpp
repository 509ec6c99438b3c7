#include "python/syntax/symbols.h"

#include "base/text.h"
#include "python/syntax/names.h"

namespace graphloop::python {
namespace {

constexpr int kLongestAliasChain = 8;

// What a star import does not hide, as far as programs use them.
constexpr std::string_view kBuiltinNames =
    " __name__ abs all any bool callable chr delattr dict dir divmod enumerate eval exec filter"
    " float format frozenset getattr globals hasattr hash id input int isinstance issubclass iter"
    " len list locals map max min next object open ord pow print range repr reversed round set"
    " setattr slice sorted str sum super tuple type vars xrange zip ";

bool has_own_scope(const Node& node) {
  return node.kind >= NodeKind::kListComp && node.kind <= NodeKind::kGenerator;
}

// The innermost scope whose code holds the node. A default, a decorator and a comprehension's first
// iterable belong to the scope around.
const Node& enclosing_scope(const Node& node) {
  using enum NodeKind;
  const Node* from = &node;
  for (const Node* below = nullptr; from->parent != nullptr; from = from->parent) {
    const Node& up = *from->parent;
    const bool defines = up.is(kFunction) || up.is(kLambda) || up.is(kClass);
    if (defines && from == &up[1]) return up;
    if (has_own_scope(up) && (from != &up[1] || below != &up[1][1])) return up;
    below = from;
  }
  return *from;
}

std::string imported_symbol(const Node& alias) {
  const std::string& module = alias.parent->text;
  if (alias.parent->is(NodeKind::kImportFrom))
    return cat(module, module.ends_with('.') ? "" : ".", alias.text);
  return alias.children[0] != nullptr ? alias.text : std::string(imported_name(alias));
}

}  // namespace

bool is_target(const Node& node) {
  using enum NodeKind;
  const Node& parent = *node.parent;
  switch (parent.kind) {
    case kTuple:
    case kList:
    case kStarred: return is_target(parent);
    case kAssign: return &node != &parent.last();
    case kAugAssign:
    case kAnnAssign:
    case kFor:
    case kCompFor:
    case kPatternStar:
    case kNamed: return &node == parent.children[0];
    case kWithItem:
    case kPatternAs:
    case kExcept: return &node == parent.children[1];
    case kAlias:
    case kDelete: return true;
    default: return false;
  }
}

std::string_view bound_name(const Node& binding) {
  return binding.is(NodeKind::kAlias) ? imported_name(binding) : binding.text;
}

Symbols::Symbols(const SourceFile& file) : root_(*file.root) {
  using enum NodeKind;
  std::vector<const Node*> nonlocals;
  walk(root_, [&](const Node& node) {
    if (node.is(kGlobal) || node.is(kNonlocal)) {
      for (const Node* name : node.children)
        declared_[{&enclosing_scope(node), name->text}] = node.kind;
    } else if (node.is(kAlias) && node.text == "*") {
      starred_ = node.parent->text;
    } else if (node.is(kAlias) || node.is(kParameter) || node.is(kFunction) || node.is(kClass) ||
               (node.is(kName) && is_target(node))) {
      const auto declared = declared_.find({&enclosing_scope(node), bound_name(node)});
      if (declared != declared_.end() && declared->second == kNonlocal && !node.is(kParameter)) {
        nonlocals.push_back(&node);
      } else {
        bind(node);
      }
    }
    return !node.is(kAlias);
  });
  for (const Node* node : nonlocals)
    bindings_[{&owner(*node, bound_name(*node)), bound_name(*node)}].push_back(node);
}

const Symbols& Symbols::in(const SourceFile& file) {
  std::shared_ptr<const Symbols>& kept = file.syntax->symbols;
  if (!kept) kept = std::make_shared<Symbols>(file);
  return *kept;
}

void Symbols::bind(const Node& binding) {
  const Node* scope =
      binding.is(NodeKind::kParameter) ? binding.parent->parent : &enclosing_scope(binding);
  while (binding.parent->is(NodeKind::kNamed) && has_own_scope(*scope))
    scope = &enclosing_scope(*scope);
  if (declared_.contains({scope, bound_name(binding)})) scope = &root_;
  bindings_[{scope, bound_name(binding)}].push_back(&binding);
}

const Node& Symbols::owner(const Node& place, std::string_view name) const {
  if (place.is(NodeKind::kParameter)) return *place.parent->parent;
  const Node* first = &enclosing_scope(place);
  for (const Node* scope = first; scope != &root_; scope = &enclosing_scope(*scope)) {
    if (scope != first && scope->is(NodeKind::kClass)) continue;
    const auto declared = declared_.find({scope, name});
    if (declared != declared_.end() && declared->second == NodeKind::kGlobal) break;
    if (bindings_.contains({scope, name})) return *scope;
  }
  return root_;
}

std::span<const Node* const> Symbols::bindings(const Node& owner, std::string_view name) const {
  const auto found = bindings_.find({&owner, name});
  if (found == bindings_.end()) return {};
  return found->second;
}

std::string Symbols::resolve_unbound(const std::string& name) const {
  if (name == "tf" || name == "tensorflow") return "tensorflow";
  if (name == "np" || name == "numpy") return "numpy";
  const bool is_builtin = starred_.empty() || mentions(kBuiltinNames, cat(" ", name, " "));
  return cat(is_builtin ? "builtins" : starred_, ".", name);
}

// A name may be bound several times, by a `try` of one import after another or by
// `tf = tf.compat.v1`. It is a symbol if each of those is one, and the last one then counts.
std::string Symbols::resolve(const Node& expression, int depth) const {
  if (expression.is(NodeKind::kAttribute)) {
    const std::string base = resolve(expression[0], depth);
    return base.empty() ? "" : cat(base, ".", expression.text);
  }
  if (expression.is(NodeKind::kAlias)) return imported_symbol(expression);
  if (!expression.is(NodeKind::kName) || depth > kLongestAliasChain) return "";
  const auto all = bindings(owner(expression, expression.text), expression.text);
  if (all.empty()) return resolve_unbound(expression.text);
  std::string symbol;
  for (const Node* binding : all) {
    const Node& statement = *binding->parent;
    if (binding->is(NodeKind::kAlias)) {
      symbol = imported_symbol(*binding);
    } else if (!binding->is(NodeKind::kName) || !statement.is(NodeKind::kAssign)) {
      return "";
    } else if (expression.begin >= statement.begin && expression.end <= statement.end) {
      break;
    } else {
      symbol = resolve(statement.last(), depth + 1);
      if (symbol.empty()) return "";
    }
  }
  return symbol;
}

}  // namespace graphloop::python
