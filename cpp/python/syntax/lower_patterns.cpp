// Lowers `match` statements and their patterns.
#include <utility>

#include "python/syntax/lowering.h"

namespace graphloop::python {

Node* Lowering::match_statement(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  Node* node =
      make(kind, from,
           {tuple_or_single(from, std::span(parts).first(parts.size() - 1), from.has_token(","))});
  for (const Concrete clause : parts.back().parts()) node->children.push_back(case_clause(clause));
  if (node->size() == 1) fail(from);
  return node;
}

Node* Lowering::case_clause(Concrete from) {
  std::vector<Concrete> parts = from.parts();
  std::erase_if(parts, [](Concrete part) { return part.type() != "case_pattern"; });
  const std::vector<const Node*> items = patterns(parts);
  const Node* whole = items[0];
  if (from.has_token(",") || whole->is(NodeKind::kPatternStar)) {
    Node* sequence = make(NodeKind::kPatternSequence, parts[0].begin(), parts.back().end());
    sequence->children = items;
    whole = sequence;
  }
  const Concrete guard = from.field("guard");
  const Node* test = guard ? expression(guard.first_part()) : nullptr;
  const Node* body = clause_block(from);
  return make(NodeKind::kCase, from.begin(), body->end, {whole, test, body});
}

// The patterns among some tokens. The grammar leaves `_` and a number's sign as bare tokens.
std::vector<const Node*> Lowering::patterns(std::span<const Concrete> tokens) {
  std::vector<const Node*> found;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Concrete token = tokens[i];
    if (token.type() == "_") {
      found.push_back(make(NodeKind::kPatternAs, token, {nullptr, nullptr}));
    } else if (token.type() == "-") {
      const Node* magnitude = expression(tokens[++i]);
      Node* negated = make(NodeKind::kUnary, token.begin(), magnitude->end, {magnitude});
      negated->op = static_cast<uint8_t>(UnaryOp::kNeg);
      found.push_back(negated);
    } else if (token.is_named()) {
      descend(token);
      found.push_back(pattern(token));
      ++levels_left_;
    }
  }
  return found;
}

Node* Lowering::pattern(Concrete from) {
  using enum NodeKind;
  const std::string_view type = from.type();
  const std::vector<Concrete> tokens = from.tokens();
  if (type == "dotted_name") {
    return tokens.size() > 1 ? dotted_value(from)
                             : make(kPatternAs, from, {nullptr, expression(tokens[0])});
  }
  if (type == "splat_pattern") {
    return make(kPatternStar, from, {optional_expression(from.first_part())});
  }
  if (type == "as_pattern") {
    Node* inner = pattern(tokens[0]);
    Node* node = make(kPatternAs, from, {inner, expression(tokens.back())});
    if (!inner->is(kKeyword)) return node;
    // The grammar reads `x=pattern as name` as `(x=pattern) as name`.
    node->children[0] = std::exchange(inner->children[0], node);
    return inner;
  }
  if (type == "keyword_pattern") {
    Node* node = make(kKeyword, from, {patterns(std::span(tokens).subspan(2))[0]});
    node->text = name_of(tokens[0]);
    return node;
  }
  if (type == "class_pattern") {
    Node* node = make(kPatternClass, from, {dotted_value(tokens[0])});
    for (const Node* item : patterns(std::span(tokens).subspan(1))) node->children.push_back(item);
    return node;
  }
  if (type == "complex_pattern")
    fail(from, "complex patterns are not supported", Cause::kUnsupported);
  if (!type.ends_with("_pattern")) return expression(from);

  const std::vector<const Node*> items = patterns(tokens);
  if (type == "case_pattern" || (type == "tuple_pattern" && tokens.size() == 3)) {
    return &file_.nodes[items[0]->id];
  }
  if (type != "dict_pattern") {
    Node* node = make(type == "union_pattern" ? kPatternOr : kPatternSequence, from);
    node->children = items;
    return node;
  }
  Node* node = make(kPatternMapping, from);
  for (size_t i = 0; i < items.size(); ++i) {
    const Node* item = items[i];
    if (!item->is(kPatternStar)) {
      const Node* value = items[++i];
      if (!item->is_expression()) fail(from);
      item = make(kPair, item->begin, value->end, {item, value});
    } else if (i + 1 != items.size()) {
      fail(from);
    }
    node->children.push_back(item);
  }
  return node;
}

Node* Lowering::dotted_value(Concrete from) {
  const std::vector<Concrete> parts = from.parts();
  Node* node = expression(parts[0]);
  for (const Concrete part : std::span(parts).subspan(1)) {
    node = make(NodeKind::kAttribute, from.begin(), part.end(), {node});
    node->text = name_of(part);
  }
  return node;
}

}  // namespace graphloop::python
