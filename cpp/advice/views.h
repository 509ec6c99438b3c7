// The parts of a syntax node, by name. `Call(node)` reads a node that is known to be a call, and
// `as<Call>(node)` one that may be.
#pragma once

#include <optional>
#include <span>

#include "python/syntax/tree.h"

namespace graphloop::advice {

using python::BinaryOp;
using python::Node;
using python::NodeKind;
using NodeSpan = std::span<const Node* const>;

template <class View>
std::optional<View> as(const Node& node) {
  if (View::matches(node)) return View(node);
  return std::nullopt;
}

/// `target = value` with one target, or `target += value`.
struct Assignment {
  static bool matches(const Node& node) {
    return node.kind >= NodeKind::kAssign && node.kind <= NodeKind::kAnnAssign &&
           node.size() == 2 && node.children[1] != nullptr;
  }
  explicit Assignment(const Node& node)
      : target(node[0]), value(node[1]), is_augmented(node.is(NodeKind::kAugAssign)) {}

  const Node& target;
  const Node& value;
  bool is_augmented;
};

/// `left + right`, or `left += right`.
struct Arithmetic {
  static bool matches(const Node& node) {
    return node.is(NodeKind::kBinary) || node.is(NodeKind::kAugAssign);
  }
  explicit Arithmetic(const Node& node) : left(node[0]), right(node[1]), op(node.binary_op()) {}

  const Node& other_than(const Node& operand) const { return &operand == &left ? right : left; }

  const Node& left;
  const Node& right;
  BinaryOp op;
};

struct Call {
  static constexpr size_t kKeywordOnly = SIZE_MAX;

  static bool matches(const Node& node) { return node.is(NodeKind::kCall); }
  explicit Call(const Node& node)
      : callee(node[0]),
        receiver(callee.is(NodeKind::kAttribute) ? &callee[0] : nullptr),
        arguments(NodeSpan(node.children).subspan(1)) {}

  /// The argument at `position` or named `keyword`, or null.
  const Node* argument(size_t position, std::string_view keyword = {}) const;
  /// The argument of `f(x)`; null if there are others, or it is not a plain one.
  const Node* only_argument() const { return arguments.size() == 1 ? argument(0) : nullptr; }
  /// Whether it has `*arguments` or `**keywords`.
  bool unpacks() const;

  const Node& callee;
  const Node* receiver;  ///< The `v` of `v.assign(x)`.
  NodeSpan arguments;    ///< As written, so a keyword's is its kKeyword.
};

/// `object.name` or `object[index]`.
struct Access {
  static bool matches(const Node& node) {
    return node.is(NodeKind::kAttribute) || node.is(NodeKind::kSubscript);
  }
  explicit Access(const Node& node)
      : object(node[0]), index(node.is(NodeKind::kSubscript) ? &node[1] : nullptr) {}

  const Node& object;
  const Node* index;  ///< Null for an attribute.
};

struct Bounds {
  static bool matches(const Node& node) { return node.is(NodeKind::kSlice); }
  explicit Bounds(const Node& node)
      : start(node.children[0]), stop(node.children[1]), step(node.children[2]) {}

  const Node* start;
  const Node* stop;
  const Node* step;
};

/// A `for` statement, or a comprehension's `for` clause.
struct For {
  static bool matches(const Node& node) {
    return node.is(NodeKind::kFor) || node.is(NodeKind::kCompFor);
  }
  explicit For(const Node& node)
      : target(node[0]),
        iterable(node[1]),
        is_plain(node.is(NodeKind::kFor) ? node.children[3] == nullptr : node.size() == 2) {}

  const Node& target;
  const Node& iterable;
  bool is_plain;  ///< It has no `else`, or no condition.
};

/// An `if`, a `while` or a conditional expression.
struct Branch {
  static bool matches(const Node& node) {
    return node.is(NodeKind::kIf) || node.is(NodeKind::kWhile) || node.is(NodeKind::kConditional);
  }
  explicit Branch(const Node& node) : test(node[0]), then(node[1]), otherwise(node.children[2]) {}

  const Node& test;
  const Node& then;
  const Node* otherwise;
};

struct Comprehension {
  static bool matches(const Node& node) {
    return node.kind >= NodeKind::kListComp && node.kind <= NodeKind::kGenerator;
  }
  explicit Comprehension(const Node& node)
      : item(node[0]), clauses(NodeSpan(node.children).subspan(1)) {}

  /// Whether it makes one item for each of one iterable's.
  bool is_plain() const { return clauses.size() == 1 && For(*clauses[0]).is_plain; }

  const Node& item;
  NodeSpan clauses;
};

/// A `def`, a lambda or a class.
struct Definition {
  static bool matches(const Node& node) {
    return node.is(NodeKind::kFunction) || node.is(NodeKind::kLambda) || node.is(NodeKind::kClass);
  }
  explicit Definition(const Node& node)
      : parameters(node[0].children),
        body(node[1]),
        decorators(NodeSpan(node.children).subspan(2)) {}

  NodeSpan parameters;  ///< For a class, its bases.
  const Node& body;
  NodeSpan decorators;
};

struct With {
  static bool matches(const Node& node) { return node.is(NodeKind::kWith); }
  explicit With(const Node& node)
      : items(NodeSpan(node.children).first(node.size() - 1)), body(node.last()) {}

  NodeSpan items;
  const Node& body;
};

struct WithItem {
  static bool matches(const Node& node) { return node.is(NodeKind::kWithItem); }
  explicit WithItem(const Node& node) : manager(node[0]), target(node.children[1]) {}

  const Node& manager;
  const Node* target;
};

/// The only child of an expression statement, a keyword, a unary operator, a `return` or the like.
inline const Node& operand_of(const Node& node) { return node[0]; }
/// An argument without its keyword.
inline const Node& value_of(const Node& argument) {
  return *(argument.is(NodeKind::kKeyword) ? argument.children[0] : &argument);
}
/// Of a kParameter. It may be null.
inline const Node* default_of(const Node& parameter) { return parameter.children[0]; }

}  // namespace graphloop::advice
