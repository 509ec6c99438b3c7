// Prepares a Python loop to become a loop in the graph, whether by tf.while_loop or by AutoGraph.
// Such a loop counts with a tensor, carries only tensors that keep their dtype and shape, and
// collects in a TensorArray. This rewrites the body to suit, and leaves the header to the fix.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/promotion.h"
#include "advice/rule.h"

namespace graphloop::advice {

class GraphLoop {
 public:
  struct Carried {
    std::string name;   ///< Or a path, such as `self.state`.
    std::string shape;  ///< Code for a TensorShape that it has in every turn.
    bool may_change_shape = false;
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
  /// Whether seeded draws call for one turn at a time, so that they come in one order.
  bool takes_turns_in_order() const;
  /// Puts code in the loop's place. If it holds only for a loop that takes a turn, and the text
  /// allows none, it goes under an `if`.
  void replace_loop(const std::string& code) const;

 private:
  /// A statement that puts one item in a list.
  struct Write {
    enum class Place : uint8_t { kEnd, kStart, kCounter };

    const Node* statement;
    const Node* list;
    const Node* value;
    Place place;
  };
  /// A name or a path that the body assigns.
  struct State {
    std::string path;
    Nodes targets;
    const Node* early_read = nullptr;  ///< One that may see the last turn's value.
    const Node* late_read = nullptr;   ///< One after the loop.
    Sources start;
  };

  // graph_loop.cpp
  /// Whether the body becomes a function for tf.while_loop, and is not left to AutoGraph.
  bool is_while_loop() const;
  bool surely_begins() const;
  void check_body() const;
  void check_effects(const Nodes& lists);
  bool is_state(const Node& target) const;
  bool count_afterwards(const Node& statement);
  bool is_at_hand(const Node& path) const;
  const Node* own_start(const Node& name) const;

  // graph_loop_state.cpp
  State state_of(const Node& target) const;
  bool start_from_nothing(const Node& branch);
  void carry_number(const State& state);
  void carry_tensor(const State& state);
  void start_as_tensor(const State& state, const Node& value);
  void keep_form(const State& state, const Nodes& values);

  // graph_loop_header.cpp
  void read_header();
  void keep_bounds();
  void bind_items(const Node& target, const Node& items);
  void bind_columns(const Node& target, const Node& sequence);

  // graph_loop_lists.cpp
  std::optional<Write> write_by(const Node& statement) const;
  std::string index_of_turn(bool from_the_end) const;
  bool reads_latest(const Node& item, const Write& write) const;
  void collect(const Node& list);
  void unstack_into(const std::string& list, const std::string& array, Write::Place place);
  bool stack_in_place(const Node& start);

  Draft& draft_;
  const Facts& facts_;
  const Forms& forms_;
  Patch& patch_;
  const Node& loop_;
  const Node& body_;
  Promotion promotion_;
  DTypes before_;  ///< For code that goes before the loop.
  std::optional<Counter> counter_;
  std::string
      guard_;  ///< A test of whether there is a turn; empty if the text shows that there is.
  std::vector<Carried> carried_;
  std::vector<std::string> started_;  ///< What the body assigns, and is a tensor before the loop.
  std::string kept_bounds_;
  std::string prologue_;
  std::string bindings_;
  std::string epilogue_;
};

}  // namespace graphloop::advice
