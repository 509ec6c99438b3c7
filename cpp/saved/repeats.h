// Finds the stretches of a graph that repeat, as its nodes go by.
//
// The kinds of the nodes go on a stack. Whenever its top is the same sequence twice, the second
// copy is counted and taken off. An inner loop so shrinks to one turn, however many it had, and
// then the loop around it repeats too. A graph that grew in a loop leaves only a short stack.
#pragma once

#include <cstdint>
#include <vector>

#include "saved/kinds.h"
#include "saved/name_table.h"

namespace graphloop::saved {

/// A place between two nodes, with the totals up to it.
struct Mark {
  NodeNumber next = 1;
  int64_t bytes = 0;
  int64_t names = 0;  ///< How often a name that a loop would number was written.
};

/// What some nodes do and read. Each of the numbers is the lowest over all their inputs.
struct Conduct {
  static constexpr NodeNumber kNothing = UINT32_MAX;

  uint32_t does = 0;
  uint32_t depth = 0;  ///< The longest path that ends among them.
  NodeNumber input = kNothing;
  NodeNumber variable = kNothing;
  /// A node of many outputs, of which they read a later one.
  NodeNumber bundle = kNothing;
  /// When an input had last been read, or else made.
  NodeNumber touch = kNothing;
  NodeNumber variable_touch = kNothing;

  void add(const Conduct& other);
};

/// Copies of one sequence of kinds, side by side in the file.
struct Run {
  Mark first;
  Mark end;
  NodeNumber second_turn = 0;
  NodeNumber last_turn = 0;
  int64_t turns = 1;
  uint32_t lead = 0;   ///< The kind that it is named after.
  uint32_t leads = 0;  ///< How many nodes of that kind it has.
  uint32_t does = 0;
  bool is_in_function = false;

  // How many of the turns after the first...
  uint32_t deeper = 0;         ///< end a longer path than the turn before;
  uint32_t read_outside = 0;   ///< read something from before the run;
  uint32_t read_new = 0;       ///< read something there that no earlier turn did;
  uint32_t read_variable = 0;  ///< do these two with a variable;
  uint32_t read_new_variable = 0;
  uint32_t read_bundle = 0;  ///< or take their own part of a bundle.

  Amount amount() const { return {end.next - first.next, end.bytes - first.bytes}; }
};

class Repeats {
 public:
  /// The node lies between these marks.
  void add(const Kinds& kinds, uint32_t kind, const Conduct& conduct, const Mark& before,
           const Mark& after);
  /// Ends a graph or a function, so that no run goes on into the next.
  void restart(bool is_in_function);

  /// Those that are long or heavy.
  const std::vector<Run>& runs() const { return runs_; }

 private:
  /// A node, and the copies that were taken off above it.
  struct Item {
    uint32_t kind = 0;
    uint32_t previous = 0;  ///< The height of the next item down of this kind, or 0.
    uint32_t ordinal = 0;   ///< How many nodes of this kind came before.
    uint64_t hash = 0;      ///< Of the kinds up to here.
    Mark start;
    Conduct conduct;
  };

  /// A run whose first turn is the `period` items up to `height`.
  struct Open {
    uint32_t height = 0;
    uint32_t period = 0;
    uint32_t depth = 0;  ///< Of its latest turn.
    uint32_t leads_before = 0;
    Run run;
  };

  uint32_t repeated_period() const;
  void fold(const Kinds& kinds, uint32_t period, const Mark& end);
  Open start_run(const Kinds& kinds, uint32_t period, const Mark& end) const;
  void close_run();
  void pop();

  std::vector<Item> stack_;
  std::vector<uint32_t> height_of_kind_;
  std::vector<uint32_t> count_of_kind_;
  std::vector<uint64_t> powers_ = {1};
  std::vector<Open> open_;
  std::vector<Run> runs_;
  int64_t least_nodes_ = 0;
  bool is_in_function_ = false;
};

}  // namespace graphloop::saved
