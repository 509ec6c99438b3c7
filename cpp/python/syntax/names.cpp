// Collects the names that code reads and assigns.
#include "python/syntax/names.h"

#include <algorithm>
#include <span>

#include "base/text.h"

namespace graphloop::python {
namespace {

class NameCollector {
 public:
  NameUse use;

  void visit(const Node* node) {
    using enum NodeKind;
    if (node == nullptr) return;
    const std::span<const Node* const> children = node->children;
    switch (node->kind) {
      case kName: use.read.insert(node->text); return;
      case kAssign:
        visit(children.back());
        for (const Node* target : children.first(children.size() - 1)) bind(target);
        return;
      case kAugAssign: visit_all(children); return bind(children[0]);
      case kAnnAssign:
        if (children[1] == nullptr) return;
        [[fallthrough]];
      case kFor:
      case kNamed:
      case kPatternStar:
      case kCompFor: bind(children[0]); return visit_all(children.subspan(1));
      case kWithItem:
      case kExcept:
      case kPatternAs:
        visit(children[0]);
        bind(children[1]);
        return visit_all(children.subspan(2));
      case kDelete:
        visit_all(children);
        for (const Node* target : children) bind(target);
        return;
      case kAlias:
        if (node->text != "*") use.assigned.insert(std::string(imported_name(*node)));
        return;
      case kGlobal:
      case kNonlocal:
        for (const Node* name : children) declared_.insert(name->text);
        return;
      case kFunction:
      case kClass:
      case kLambda: return visit_definition(*node);
      case kListComp:
      case kSetComp:
      case kDictComp:
      case kGenerator: return visit_comprehension(*node);
      default: return visit_all(children);
    }
  }

  void bind(const Node* target) {
    if (target == nullptr) return;
    if (target->is(NodeKind::kName)) {
      use.assigned.insert(target->text);
    } else if (target->is(NodeKind::kAttribute) || target->is(NodeKind::kSubscript)) {
      visit(target);
      if (!path_of(*target).empty()) use.assigned_paths.push_back(target);
    } else {
      for (const Node* item : target->children) bind(item);
    }
  }

 private:
  void visit_all(std::span<const Node* const> nodes) {
    for (const Node* node : nodes) visit(node);
  }

  void visit_definition(const Node& node) {
    visit(&node[0]);
    visit_all(std::span(node.children).subspan(2));
    if (!node.is(NodeKind::kLambda)) use.assigned.insert(node.text);
    NameCollector inner;
    inner.visit(&node[1]);
    if (node.is(NodeKind::kClass)) inner.use.assigned.clear();  // Its methods do not see these.
    for (const Node* parameter : node[0].children) {
      if (parameter->is(NodeKind::kParameter)) inner.use.assigned.insert(parameter->text);
    }
    for (const std::string& name : inner.use.read) {
      if (!inner.use.assigned.contains(name)) use.read.insert(name);
    }
    use.read.merge(inner.declared_);
  }

  void visit_comprehension(const Node& node) {
    const Node& first = node[1];
    visit(&first[1]);  // The one part that is outside the comprehension's scope.
    NameCollector inner;
    inner.visit(&node[0]);
    inner.visit_all(std::span(first.children).subspan(2));
    inner.visit_all(std::span(node.children).subspan(2));
    for (const Node* clause : std::span(node.children).subspan(1)) {
      for (const std::string& name : names_bound_by((*clause)[0])) {
        inner.use.read.erase(name);
        inner.use.assigned.erase(name);
      }
    }
    use.read.merge(inner.use.read);
    use.assigned.merge(inner.use.assigned);
  }

  NameSet declared_;  // `global` or `nonlocal`
};

}  // namespace

NameUse names_in(const Node& node) {
  NameCollector collector;
  collector.visit(&node);
  return std::move(collector.use);
}

NameSet names_bound_by(const Node& target) {
  NameCollector collector;
  collector.bind(&target);
  return std::move(collector.use.assigned);
}

std::string_view imported_name(const Node& alias) {
  if (alias.children[0] != nullptr) return alias[0].text;
  return std::string_view(alias.text).substr(0, alias.text.find('.'));
}

std::string path_of(const Node& node) {
  using enum NodeKind;
  if (node.is(kName)) return node.text;
  if (!node.is(kAttribute) && !node.is(kSubscript)) return "";
  const std::string base = path_of(node[0]);
  if (base.empty()) return "";
  if (node.is(kAttribute)) return cat(base, ".", node.text);
  const Node& index = node[1];
  const std::string key = index.is(kInt)   ? index.text
                          : index.is(kStr) ? cat("'", index.text, "'")
                                           : path_of(index);
  return key.empty() ? "" : cat(base, "[", key, "]");
}

}  // namespace graphloop::python
