// Reading and writing the pieces of code that the fixes for unrolled loops share.
#pragma once

#include <optional>
#include <string>

#include "advice/rule.h"

namespace graphloop::advice {

/// A `range`, as code.
struct Counter {
  std::string name;
  std::string start = "0";
  std::string stop;
  std::string step = "1";
  bool descends = false;
  Range values{0, Types::kMostTurns};
  bool may_overshoot = false;  ///< Its start may lie past its stop, which `tf.range` refuses.

  bool is_plain() const { return start == "0" && step == "1"; }
  DType dtype() const { return values.fits(32) ? DType::kInt32 : DType::kInt64; }
  /// What goes between the parentheses of `range`.
  std::string arguments() const;
  /// A call of `tf.range` that gives its values.
  std::string tensor(const Patch& patch) const;
  std::string count() const;
  /// A test of whether it has any value.
  std::string has_a_turn() const { return cat(stop, descends ? " < " : " > ", start); }
};

/// Code for an integer expression with a number added, worked out if it can be.
std::string plus(const std::string& code, int offset);
/// For the right of a `-` or a `*`.
std::string bracketed(const std::string& code);
/// Whether the node is a call that stacks one list along a new first axis, or one that sums it.
bool stacks(const Facts& facts, const Node& node);
bool sums(const Facts& facts, const Node& node);
/// The `x` of `reversed(x)` or `x[::-1]`, or null.
const Node* reversed_sequence(const Facts& facts, const Node& node);
/// Reads `range(...)` or `xrange(...)`, or the reverse of one. The name is left empty.
std::optional<Counter> read_range(const Draft& draft, const Node& iterable);
/// The number in `index`, if that is `name`, `name + 2` or `name - 2`.
std::optional<int> offset_from(const Node& index, std::string_view name);
/// `x * (a + b)` for `x *= a + b`, and the value of a plain assignment.
std::string new_value(const Patch& patch, const Node& assignment);
/// The statement `name = ...` of the loop's block that gives the loop its start, if nothing else
/// can read what it assigns first.
const Node* starting_assignment(const Facts& facts, const Node& loop, const Node& name);
/// The list and the item of a statement `list.append(item)`.
std::optional<std::pair<const Node*, const Node*>> appended_by(const Facts& facts,
                                                               const Node& statement);

/// Code that gives `code` if the counter takes a turn, and else `otherwise`, to go in the place of
/// `replaced`.
std::string if_any_turn(const Draft& draft, const Node& replaced, const std::string& code,
                        const Counter& counter, const std::string& otherwise);
/// Puts `stacked`, one tensor of all the items, in the place of a comprehension or of a call that
/// makes a list. What stacked or summed the list then works on the tensor; anything else still gets
/// a list. It has an item for each turn of the counter, after `first` if that is given.
void replace_list(Draft& draft, const Node& list, const std::string& stacked,
                  const Counter& counter, const std::string& first = {});

}  // namespace graphloop::advice
