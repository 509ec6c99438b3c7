// Reading and writing the pieces of code that the fixes for unrolled loops share.
#pragma once

#include <optional>
#include <string>

#include "advice/rewrite/patch.h"
#include "advice/rule.h"

namespace graphloop::advice {

/// A `range`, as code.
struct Counter {
  std::string name;
  std::string start = "0";
  std::string stop;
  std::string step = "1";
  bool descends = false;

  bool is_plain() const { return start == "0" && step == "1"; }
  /// What goes between the parentheses of `range`.
  std::string arguments() const;
  std::string count() const;
};

/// Code for an integer expression with a number added, worked out if it can be.
std::string plus(const std::string& code, int offset);
/// For the right of a `-` or a `*`.
std::string bracketed(const std::string& code);
/// Whether the node is a call of `tf.stack` or the like, or a sum of one list and nothing else.
bool stacks(const Node& node);
bool sums(const Node& node);
/// Where a name, or a path such as `self.state`, occurs below `root`.
Nodes uses_of(const Node& root, std::string_view path);
/// The `x` of `reversed(x)` or `x[::-1]`, or null.
const Node* reversed_sequence(const Node& node);
/// Reads `range(...)` or `xrange(...)`, or the reverse of one. The name is left empty.
std::optional<Counter> read_range(const Draft& draft, const Node& iterable);
/// `x * (a + b)` for `x *= a + b`, and the value of a plain assignment.
std::string new_value(const Patch& patch, const Node& assignment);
/// What an assignment gave its target.
Observed assigned_value(const Profile& profile, const Node& target);
/// The last statement before `loop` in its block that mentions `name`, if that is `name = ...`.
const Node* starting_assignment(const Node& loop, std::string_view name);

/// Puts `stacked`, one tensor of `count` items, in the place of a comprehension. What stacked or
/// summed the list then works on the tensor; anything else still gets a list.
void replace_comprehension(Patch& patch, const Node& comprehension, std::string_view stacked,
                           std::string_view count);

}  // namespace graphloop::advice
