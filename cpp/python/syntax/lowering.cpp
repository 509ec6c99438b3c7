// What all the lowering rules share, and the checks that look at the whole file.
#include "python/syntax/lowering.h"

#include <algorithm>

#include "python/syntax/identifiers.h"

namespace graphloop::python {

std::vector<Concrete> Concrete::tokens() const {
  std::vector<Concrete> children;
  children.reserve(ts_node_child_count(node_));
  TSTreeCursor cursor = ts_tree_cursor_new(node_);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    children.emplace_back(ts_tree_cursor_current_node(&cursor));
  }
  ts_tree_cursor_delete(&cursor);
  return children;
}

std::vector<Concrete> Concrete::parts() const {
  std::vector<Concrete> children = tokens();
  std::erase_if(children, [](Concrete child) { return !child.is_named(); });
  return children;
}

bool Concrete::has_token(std::string_view type) const {
  const std::vector<Concrete> children = tokens();
  return std::any_of(children.begin(), children.end(),
                     [&](Concrete child) { return child.type() == type; });
}

Node* Lowering::module(Concrete root) {
  Node* body = block(root);
  check_line_starts();
  adapt_to_python2();
  return make(NodeKind::kModule, 0, file_.text.size(), {body});
}

void Lowering::fail(Concrete at, std::string message, Cause cause) {
  throw SyntaxFault{"SyntaxError", std::move(message), 0, at.begin(), at.end(), cause};
}

void Lowering::descend(Concrete into) {
  if (--levels_left_ < 0) fail(into, "the code is nested too deeply", Cause::kLimit);
}

Node* Lowering::apply(std::span<const Rule> rules, Concrete from) {
  const std::string_view type = from.type();
  for (const Rule& rule : rules) {
    if (rule.type != type) continue;
    descend(from);
    Node* node = (this->*rule.lower)(from, rule.kind);
    ++levels_left_;
    return node;
  }
  fail(from);
}

Node* Lowering::make(NodeKind kind, Concrete from, Children children) {
  return make(kind, from.begin() + (from.begin() == hoisted_star_ ? 1 : 0), from.end(), children);
}

Node* Lowering::make(NodeKind kind, uint32_t begin, uint32_t end, Children children) {
  Node& node = file_.nodes.emplace_back();
  node.kind = kind;
  node.id = file_.nodes.size() - 1;
  node.end = std::min<size_t>(end, file_.text.size());
  node.begin = std::min(begin, node.end);
  node.children = children;
  return &node;
}

std::string_view Lowering::text_of(Concrete from) const {
  return std::string_view(file_.text).substr(from.begin(), from.end() - from.begin());
}

std::string Lowering::name_of(Concrete from) const { return normalized_name(text_of(from)); }

// The grammar reads on over a line break when a statement is incomplete. So each logical line must
// have begun a statement or a clause.
void Lowering::check_line_starts() {
  std::sort(line_starts_.begin(), line_starts_.end());
  for (size_t i = 1; i < layout_.lines.size(); ++i) {
    if (std::binary_search(line_starts_.begin(), line_starts_.end(), layout_.lines[i].begin)) {
      continue;
    }
    const uint32_t end = layout_.lines[i - 1].end;
    throw SyntaxFault{"SyntaxError", "invalid syntax", 0, end - 1, end};
  }
}

// One `print` statement shows that a file is Python 2, where a bare `print` prints a line and `/`
// floors integers.
void Lowering::adapt_to_python2() {
  auto& nodes = file_.nodes;
  if (std::none_of(nodes.begin(), nodes.end(),
                   [](const Node& node) { return node.is(NodeKind::kPrint); })) {
    return;
  }
  file_.classic_division = true;
  for (Node& node : nodes) {
    if (node.is(NodeKind::kExpression) && node[0].is(NodeKind::kName) && node[0].text == "print") {
      node.kind = NodeKind::kPrint;
      node.children = {nullptr};
    } else if (node.is(NodeKind::kImportFrom) && node.text == "__future__") {
      for (const Node* alias : node.children) {
        if (alias->text == "division") file_.classic_division = false;
      }
    }
  }
}

}  // namespace graphloop::python
