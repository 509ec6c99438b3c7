// Lowers expressions, and mends the places where the grammar groups them wrongly.
#include <utility>

#include "base/text.h"
#include "python/syntax/lowering.h"

namespace graphloop::python {

Node* Lowering::expression(Concrete from) {
  using enum NodeKind;
  static constexpr Rule kRules[] = {
      {"identifier", &Lowering::name, kName},
      {"attribute", &Lowering::attribute, kAttribute},
      {"call", &Lowering::call, kCall},
      {"string", &Lowering::strings, kStr},
      {"integer", &Lowering::number, kInt},
      {"float", &Lowering::number, kFloat},
      {"none", &Lowering::leaf, kNone},
      {"true", &Lowering::leaf, kTrue},
      {"false", &Lowering::leaf, kFalse},
      {"keyword_argument", &Lowering::keyword, kKeyword},
      {"binary_operator", &Lowering::binary, kBinary},
      {"comparison_operator", &Lowering::comparison, kCompare},
      {"subscript", &Lowering::subscript, kSubscript},
      {"slice", &Lowering::slice, kSlice},
      {"unary_operator", &Lowering::unary, kUnary},
      {"not_operator", &Lowering::each_part, kNot},
      {"boolean_operator", &Lowering::boolean, kAnd},
      {"conditional_expression", &Lowering::conditional, kConditional},
      {"parenthesized_expression", &Lowering::parenthesized, kTuple},
      {"tuple_pattern", &Lowering::parenthesized, kTuple},
      {"tuple", &Lowering::parenthesized, kTuple},
      {"expression_list", &Lowering::each_part, kTuple},
      {"pattern_list", &Lowering::each_part, kTuple},
      {"list", &Lowering::each_part, kList},
      {"list_pattern", &Lowering::each_part, kList},
      {"set", &Lowering::each_part, kSet},
      {"dictionary", &Lowering::each_part, kDict},
      {"pair", &Lowering::each_part, kPair},
      {"list_splat", &Lowering::splat, kStarred},
      {"list_splat_pattern", &Lowering::splat, kStarred},
      {"dictionary_splat", &Lowering::each_part, kDoubleStarred},
      {"list_comprehension", &Lowering::comprehension, kListComp},
      {"set_comprehension", &Lowering::comprehension, kSetComp},
      {"dictionary_comprehension", &Lowering::comprehension, kDictComp},
      {"generator_expression", &Lowering::comprehension, kGenerator},
      {"concatenated_string", &Lowering::strings, kStr},
      {"lambda", &Lowering::lambda, kLambda},
      {"named_expression", &Lowering::each_part, kNamed},
      {"yield", &Lowering::yield, kYield},
      {"ellipsis", &Lowering::leaf, kEllipsis},
      {"as_pattern", &Lowering::aliased, kName},
      {"await", &Lowering::unsupported, kName},
  };
  if (file_.text[from.begin()] == '*' && from.begin() != hoisted_star_) {
    const std::string_view type = from.type();
    if (!type.ends_with("_list") && !type.ends_with("_splat") && type != "list_splat_pattern") {
      return starred_expression(from);
    }
  }
  return apply(kRules, from);
}

// The grammar can read `*a.b()` as `(*a).b()`.
Node* Lowering::starred_expression(Concrete from) {
  const uint32_t outer = std::exchange(hoisted_star_, from.begin());
  const Node* value = expression(from);
  hoisted_star_ = outer;
  return make(NodeKind::kStarred, from, {value});
}

Node* Lowering::splat(Concrete from, NodeKind kind) {
  return from.begin() == hoisted_star_ ? expression(from.first_part()) : each_part(from, kind);
}

Node* Lowering::tuple_or_single(Concrete from, std::span<const Concrete> parts, bool has_comma) {
  if (parts.empty()) fail(from);
  if (parts.size() == 1 && !has_comma) return expression(parts[0]);
  Node* tuple = make(NodeKind::kTuple, parts.front().begin(), parts.back().end());
  for (const Concrete part : parts) tuple->children.push_back(expression(part));
  return tuple;
}

Node* Lowering::leaf(Concrete from, NodeKind kind) { return make(kind, from); }

Node* Lowering::name(Concrete from, NodeKind kind) {
  Node* node = make(kind, from);
  node->text = name_of(from);
  return node;
}

Node* Lowering::each_part(Concrete from, NodeKind kind) {
  Node* node = make(kind, from);
  for (const Concrete part : from.parts()) node->children.push_back(expression(part));
  return node;
}

Node* Lowering::parenthesized(Concrete from, NodeKind kind) {
  const std::vector<Concrete> tokens = from.tokens();
  const bool grouping = tokens.size() == 3 && tokens[1].is_named();
  Node* node = grouping ? expression(tokens[1]) : each_part(from, kind);
  node->parenthesized = true;
  return node;
}

Node* Lowering::attribute(Concrete from, NodeKind kind) {
  const std::vector<Concrete> tokens = from.tokens();
  Node* node = make(kind, from, {expression(tokens.front())});
  node->text = name_of(tokens.back());
  return node;
}

Node* Lowering::subscript(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  const Node* object = expression(parts[0]);
  const Node* index = tuple_or_single(from, std::span(parts).subspan(1), from.has_token(","));
  if (index->is(NodeKind::kStarred))
    index = make(NodeKind::kTuple, index->begin, index->end, {index});
  return make(kind, from, {object, index});
}

Node* Lowering::slice(Concrete from, NodeKind kind) {
  Node* node = make(kind, from, {nullptr, nullptr, nullptr});
  size_t position = 0;
  for (const Concrete token : from.tokens()) {
    if (token.is_named()) {
      node->children[position] = expression(token);
    } else {
      ++position;
    }
  }
  return node;
}

Node* Lowering::call(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  Node* node = make(kind, from, {expression(parts[0])});
  if (parts[1].type() == "generator_expression") {
    node->children.push_back(expression(parts[1]));
  } else {
    for (const Concrete part : parts[1].parts()) node->children.push_back(expression(part));
  }
  return node;
}

Node* Lowering::keyword(Concrete from, NodeKind kind) {
  const std::vector<Concrete> tokens = from.tokens();
  Node* node = make(kind, from, {expression(tokens.back())});
  node->text = name_of(tokens.front());
  return node;
}

Node* Lowering::unary(Concrete from, NodeKind kind) {
  if (from.begin() == hoisted_star_) return expression(from.first_part());
  Node* node = each_part(from, kind);
  const char sign = layout_.plain[from.begin()];
  node->op = static_cast<uint8_t>(sign == '-'   ? UnaryOp::kNeg
                                  : sign == '+' ? UnaryOp::kPos
                                                : UnaryOp::kInvert);
  return node;
}

uint8_t Lowering::binary_op(Concrete token, std::string_view spelling) {
  for (int op = 0; op < kBinaryOpCount; ++op) {
    if (symbol(static_cast<BinaryOp>(op)) == spelling) return op;
  }
  fail(token);
}

Node* Lowering::binary(Concrete from, NodeKind kind) {
  const std::vector<Concrete> tokens = from.tokens();
  const std::string_view spelling = tokens[1].type();
  if (spelling == "&") return bitwise_chain(from);
  Node* node = make(kind, from, {expression(tokens[0]), expression(tokens[2])});
  node->op = binary_op(tokens[1], spelling);
  return node;
}

// The grammar binds `^` tighter than `&`, and Python the other way round.
Node* Lowering::bitwise_chain(Concrete from) {
  std::vector<Concrete> flat;
  for (std::vector<Concrete> waiting{from}; !waiting.empty();) {
    const Concrete next = waiting.back();
    waiting.pop_back();
    const std::string_view op =
        next.type() == "binary_operator" ? next.field("operator").type() : "";
    if (op == "&" || op == "^") {
      const std::vector<Concrete> tokens = next.tokens();
      waiting.insert(waiting.end(), tokens.rbegin(), tokens.rend());
    } else {
      flat.push_back(next);
    }
  }
  const auto combine = [&](BinaryOp op, Node* left, Node* right, size_t first, size_t last) {
    if (left == nullptr) return right;
    Node* node = make(NodeKind::kBinary, flat[first].begin(), flat[last].end(), {left, right});
    node->op = static_cast<uint8_t>(op);
    return node;
  };
  Node* whole = nullptr;
  Node* term = nullptr;
  size_t term_start = 0;
  for (size_t i = 0; i < flat.size(); i += 2) {
    term = combine(BinaryOp::kAnd, term, expression(flat[i]), term_start, i);
    if (i + 1 < flat.size() && flat[i + 1].type() == "&") continue;
    whole = combine(BinaryOp::kXor, whole, std::exchange(term, nullptr), 0, i);
    term_start = i + 2;
  }
  return whole;
}

Node* Lowering::comparison(Concrete from, NodeKind kind) {
  Node* node = make(kind, from);
  for (const Concrete token : from.tokens()) {
    if (token.is_named()) {
      node->children.push_back(expression(token));
      continue;
    }
    const std::string_view spelling = token.type() == "<>" ? "!=" : token.type();
    for (int op = 0; op <= static_cast<int>(CompareOp::kNotIn); ++op) {
      if (symbol(static_cast<CompareOp>(op)) == spelling) node->text += static_cast<char>(op);
    }
  }
  if (node->text.size() + 1 != node->size()) fail(from);
  return node;
}

Node* Lowering::boolean(Concrete from, NodeKind /*kind*/) {
  const std::vector<Concrete> tokens = from.tokens();
  const NodeKind kind = tokens[1].type() == "and" ? NodeKind::kAnd : NodeKind::kOr;
  Node* node = expression(tokens[0]);
  if (!node->is(kind) || node->parenthesized) node = make(kind, from, {node});
  node->children.push_back(expression(tokens[2]));
  node->end = from.end();
  return node;
}

Node* Lowering::conditional(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  Node* first = expression(parts[0]);
  Node* node = make(kind, from, {expression(parts[1]), first, expression(parts[2])});
  if (!first->is(NodeKind::kNamed) || first->parenthesized) return node;
  // The grammar reads `x := a if b else c` as `(x := a) if b else c`.
  node->children[1] = std::exchange(first->children[1], node);
  node->begin = parts[0].field("value").begin();
  first->end = node->end;
  return first;
}

Node* Lowering::lambda(Concrete from, NodeKind kind) {
  return make(kind, from,
              {parameters(from.field("parameters"), from), expression(from.field("body"))});
}

Node* Lowering::comprehension(Concrete from, NodeKind kind) {
  const std::vector<Concrete> parts = from.parts();
  Node* node = make(kind, from, {expression(parts[0])});
  Node* clause = nullptr;
  for (const Concrete part : std::span(parts).subspan(1)) {
    if (part.type() == "for_in_clause") {
      if (part.has_token("async")) unsupported(part, kind);
      if (part.has_token(",")) fail(from, "Generator expression must be parenthesized");
      clause = each_part(part, NodeKind::kCompFor);
      node->children.push_back(clause);
    } else if (clause != nullptr) {
      clause->children.push_back(expression(part.first_part()));
      clause->end = part.end();
    }
  }
  return node;
}

Node* Lowering::yield(Concrete from, NodeKind kind) {
  return make(from.has_token("from") ? NodeKind::kYieldFrom : kind, from,
              {optional_expression(from.first_part())});
}

// The grammar allows `as` in any expression, and may attach it to the last operand.
Node* Lowering::aliased(Concrete from, NodeKind /*kind*/) {
  const Node** alias = std::exchange(alias_, nullptr);
  if (alias == nullptr) fail(from);
  const Concrete target = from.field("alias");
  *alias = target.first_part() ? expression(target.first_part()) : name(target, NodeKind::kName);
  return expression(from.first_part());
}

Node* Lowering::unsupported(Concrete from, NodeKind /*kind*/) {
  fail(from, "'async' and 'await' are not supported", Cause::kUnsupported);
}

Node* Lowering::parameters(Concrete list, Concrete owner) {
  if (!list) return make(NodeKind::kParameters, owner.begin(), owner.begin());
  Node* node = make(NodeKind::kParameters, list);
  std::vector<Node*> made;
  bool keyword_only = false;
  for (const Concrete part : list.parts()) {
    if (!made.empty() && made.back()->parameter_kind() == ParameterKind::kVarKeyword) {
      fail(part, "arguments cannot follow var-keyword argument");
    }
    if (part.type() == "positional_separator") {
      if (keyword_only) fail(part, "/ must be ahead of *");
      for (Node* earlier : made) earlier->op = static_cast<uint8_t>(ParameterKind::kPositionalOnly);
      continue;
    }
    const std::string_view text = text_of(part);
    const bool star = text.starts_with('*') && !text.starts_with("**");
    if (star && std::exchange(keyword_only, true)) fail(part, "* argument may appear only once");
    if (part.type() == "keyword_separator") continue;
    made.push_back(parameter(part));
    made.back()->op = static_cast<uint8_t>(text.starts_with("**") ? ParameterKind::kVarKeyword
                                           : star                 ? ParameterKind::kVarPositional
                                           : keyword_only         ? ParameterKind::kKeywordOnly
                                                                  : ParameterKind::kPositional);
  }
  node->children.assign(made.begin(), made.end());
  return node;
}

Node* Lowering::parameter(Concrete from) {
  Concrete named = from;
  while (named.type().ends_with("parameter") || named.type().ends_with("splat_pattern")) {
    named = named.first_part();
  }
  if (named.type() != "identifier") fail(named, "Function parameters cannot be parenthesized");
  Node* node =
      make(NodeKind::kParameter, from, {optional_expression(from.field("value")), nullptr});
  if (const Concrete annotation = from.field("type")) {
    Node* source = make(NodeKind::kStr, annotation);
    source->text = text_of(annotation);
    node->children[1] = source;
  }
  node->text = name_of(named);
  return node;
}

}  // namespace graphloop::python
