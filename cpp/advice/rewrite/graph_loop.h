// Prepares a Python loop to become a loop in the graph, whether by tf.while_loop or by AutoGraph.
// Such a loop counts with a tensor, carries only tensors that keep their dtype and shape, and
// collects in a TensorArray. This rewrites the body to suit, and leaves the header to the fix.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advice/rewrite/promotion.h"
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
/// For the right of a `-`.
std::string bracketed(const std::string& code);
/// Whether the node is a call of `tf.stack` or the like, or a sum of one list and nothing else.
bool stacks(const Node& node);
bool sums(const Node& node);
/// Where a name, or a path such as `self.state`, occurs below `root`.
Nodes uses_of(const Node& root, std::string_view path);
/// Reads `range(...)`, `xrange(...)` or `reversed(range(n))`. The name is left empty.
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

class GraphLoop {
 public:
  struct Carried {
    std::string name;  ///< Or a path, such as `self.state`.
    Shape shape = Shape::unknown_rank();
    std::optional<Shape> invariant;  ///< Set if its shape changes from turn to turn.
  };

  /// Rewrites the body of `draft.target`. Throws Unfixable.
  explicit GraphLoop(Draft& draft);

  /// A `while` has none.
  const std::optional<Counter>& counter() const { return counter_; }
  const std::vector<Carried>& carried() const { return carried_; }
  /// Code to go before the loop, at the top of its body, and after it.
  std::string prologue() const { return promotion_.tables_code() + prologue_; }
  const std::string& bindings() const { return bindings_; }
  const std::string& epilogue() const { return epilogue_; }

 private:
  /// A statement that puts one item in a list.
  struct Write {
    enum class Place : uint8_t { kEnd, kStart, kCounter };

    const Node* statement;
    const Node* list;
    const Node* value;
    Place place;
  };

  void check_body() const;
  void check_helpers() const;
  bool is_state(const Node& target) const;
  bool count_afterwards(const Node& statement);
  bool start_from_nothing(const Node& branch);
  void bind_columns(const Node& target, const Node& sequence);
  DType dtype_of_item(const Node& target) const;
  Sample start_of(const std::string& name) const;
  void read_header();
  void bind_items(const Node& target, const Node& sequence);
  void carry(const std::string& name);
  void retype_start(const std::string& name, const Sample& start, DType dtype, const Shape& shape);
  std::string filled_like(const Sample& start, std::string_view number, DType dtype,
                          const Shape& shape) const;

  // graph_loop_lists.cpp
  std::optional<Write> write_by(const Node& statement) const;
  std::string index_of_turn(bool from_the_end) const;
  void collect(const Node& list);
  void unstack_into(const std::string& list, const std::string& array, Write::Place place);
  bool stack_in_place(const Node& list);

  Draft& draft_;
  const Profile& profile_;
  Patch& patch_;
  const Node& loop_;
  const Node& body_;
  python::Liveness liveness_;
  Promotion promotion_;
  std::optional<Counter> counter_;
  std::vector<Carried> carried_;
  std::string prologue_;
  std::string bindings_;
  std::string epilogue_;
};

}  // namespace graphloop::advice
