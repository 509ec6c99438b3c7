// Turns tree-sitter's concrete tree into ours. Throws SyntaxFault for what the grammar lets
// through.
#pragma once

#include <tree_sitter/api.h>

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "python/syntax/layout.h"
#include "python/syntax/tree.h"

namespace graphloop::python {

// A node of tree-sitter's tree.
class Concrete {
 public:
  explicit Concrete(TSNode node) : node_(node) {}

  explicit operator bool() const { return !ts_node_is_null(node_); }
  std::string_view type() const { return ts_node_type(node_); }
  uint32_t begin() const { return ts_node_start_byte(node_); }
  uint32_t end() const { return ts_node_end_byte(node_); }
  bool is_named() const { return ts_node_is_named(node_); }
  Concrete field(std::string_view name) const {
    return Concrete(ts_node_child_by_field_name(node_, name.data(), name.size()));
  }
  // With punctuation and keywords, and without.
  std::vector<Concrete> tokens() const;
  std::vector<Concrete> parts() const;
  Concrete first_part() const { return Concrete(ts_node_named_child(node_, 0)); }
  bool has_token(std::string_view type) const;

 private:
  TSNode node_;
};

class Lowering {
 public:
  Lowering(SourceFile& file, const Layout& layout, int nesting)
      : file_(file), layout_(layout), levels_left_(nesting) {}

  // Leaves lines and parents unset.
  Node* module(Concrete root);

 private:
  using Children = std::initializer_list<const Node*>;
  struct Rule {
    std::string_view type;
    Node* (Lowering::*lower)(Concrete, NodeKind);
    NodeKind kind;
  };
  static constexpr uint32_t kNowhere = std::numeric_limits<uint32_t>::max();

  // lowering.cpp
  [[noreturn]] static void fail(Concrete at, std::string message = "invalid syntax",
                                Cause cause = Cause::kProgram);
  // The caller gives the level back.
  void descend(Concrete into);
  Node* apply(std::span<const Rule> rules, Concrete from);
  Node* make(NodeKind kind, Concrete from, Children children = {});
  Node* make(NodeKind kind, uint32_t begin, uint32_t end, Children children = {});
  std::string_view text_of(Concrete from) const;
  std::string name_of(Concrete from) const;
  void note_line_start(Concrete from) { line_starts_.push_back(from.begin()); }
  void check_line_starts();
  void adapt_to_python2();

  // lower_expressions.cpp
  Node* expression(Concrete from);
  Node* optional_expression(Concrete from) { return from ? expression(from) : nullptr; }
  Node* starred_expression(Concrete from);
  Node* tuple_or_single(Concrete from, std::span<const Concrete> parts, bool has_comma);
  Node* leaf(Concrete from, NodeKind kind);
  Node* name(Concrete from, NodeKind kind);
  Node* each_part(Concrete from, NodeKind kind);
  Node* parenthesized(Concrete from, NodeKind kind);
  Node* splat(Concrete from, NodeKind kind);
  Node* attribute(Concrete from, NodeKind kind);
  Node* subscript(Concrete from, NodeKind kind);
  Node* slice(Concrete from, NodeKind kind);
  Node* call(Concrete from, NodeKind kind);
  Node* keyword(Concrete from, NodeKind kind);
  Node* unary(Concrete from, NodeKind kind);
  Node* binary(Concrete from, NodeKind kind);
  Node* bitwise_chain(Concrete from);
  Node* comparison(Concrete from, NodeKind kind);
  Node* boolean(Concrete from, NodeKind kind);
  Node* conditional(Concrete from, NodeKind kind);
  Node* lambda(Concrete from, NodeKind kind);
  Node* comprehension(Concrete from, NodeKind kind);
  Node* yield(Concrete from, NodeKind kind);
  Node* aliased(Concrete from, NodeKind kind);
  Node* unsupported(Concrete from, NodeKind kind);
  Node* parameters(Concrete list, Concrete owner);
  Node* parameter(Concrete from);
  static uint8_t binary_op(Concrete token, std::string_view spelling);

  // lower_literals.cpp
  Node* number(Concrete from, NodeKind kind);
  Node* strings(Concrete from, NodeKind kind);
  void add_string_pieces(Node& into, Concrete from, uint32_t begin, uint32_t end,
                         std::string_view prefix);
  void add_text(Node& into, uint32_t begin, uint32_t end, std::string_view text);
  void add_field(Node& into, Concrete from, std::string_view prefix);

  // lower_statements.cpp
  Node* statement(Concrete from);
  Node* block(Concrete from);
  Node* clause_block(Concrete clause);
  Node* expression_statement(Concrete from, NodeKind kind);
  Node* assignment(Concrete from);
  Node* simple(Concrete from, NodeKind kind);
  Node* delete_statement(Concrete from, NodeKind kind);
  Node* raise_statement(Concrete from, NodeKind kind);
  Node* print_statement(Concrete from, NodeKind kind);
  Node* import_statement(Concrete from, NodeKind kind);
  Node* if_statement(Concrete from, NodeKind kind);
  Node* loop(Concrete from, NodeKind kind);
  Node* try_statement(Concrete from, NodeKind kind);
  Node* except_clause(Concrete from);
  Node* with_statement(Concrete from, NodeKind kind);
  Node* with_alias(Concrete from, const Node*& alias);
  Node* definition(Concrete from, NodeKind kind);
  Node* decorated(Concrete from, NodeKind kind);

  // lower_patterns.cpp
  Node* match_statement(Concrete from, NodeKind kind);
  Node* case_clause(Concrete from);
  std::vector<const Node*> patterns(std::span<const Concrete> tokens);
  Node* pattern(Concrete from);
  Node* dotted_value(Concrete from);

  SourceFile& file_;
  const Layout& layout_;
  int levels_left_;
  uint32_t hoisted_star_ = kNowhere;  // The offset of a `*` that an outer node has taken.
  const Node** alias_ = nullptr;      // Where an `as` target goes, while one is allowed.
  std::vector<uint32_t> line_starts_;
};

}  // namespace graphloop::python
