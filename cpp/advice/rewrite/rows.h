// Writes an op for many nodes at once: each tensor gets a row for each node. Where the program's
// own first dimension is 1 the rows take its place, and most code stays as it is. Otherwise they
// are a new first axis. An op that may mix rows, or that is not known here, throws Unfixable.
#pragma once

#include "advice/rewrite/staging.h"

namespace graphloop::advice {

class Rows {
 public:
  Rows(Staging& staging, const Node& node)
      : staging_(staging), node_(node), tf_(staging.draft.patch.tf()) {}

  /// The node itself, given the values of its parts.
  Staged apply(NodeSpan parts, StagedList values);
  Staged add(const Staged& left, const Staged& right);
  /// The "sum", "mean", "max" or "min" over children or trees.
  Staged total(const Staged& value, std::string_view how);
  /// Gives a row for each to what is the same for all.
  Staged for_all(Staged value);
  /// What a node returns, laid out as the recursion's state is. The first to return decides that.
  Staged as_state(Staged value);
  /// The state of the one tree whose rows the code gives.
  Staged only_row(const std::string& rows);
  /// With the rows as a new first axis.
  Staged unmerged(Staged value);

 private:
  [[noreturn]] void refuse() const;
  Staged tensor(Staged value);
  Staged at_level(Staged value, int level);
  Staged broadcast(const std::vector<Staged*>& operands);
  Staged stack(const Staged& list, int axis);
  Staged expanded(const Staged& value);
  Staged written(Staged layout, int more_ranks = 0);
  Staged* argument(size_t position, std::string_view keyword);
  std::optional<int> constant(const Staged* value) const;
  int place_axis(Staged& value, size_t position, std::optional<int> usual, int more_ranks = 0);

  Staged call();
  Staged call_on_list(std::string_view name, Staged& list);
  Staged call_on_tensor(std::string_view name, Staged& value);
  Staged product(Staged& left, Staged& right, bool is_by_vector);
  Staged einsum();
  Staged reduce(std::string_view name, Staged& value);
  Staged reshape(Staged& value);
  Staged subscript();

  Staging& staging_;
  const Node& node_;
  const std::string& tf_;
  NodeSpan parts_;
  StagedList values_;
  std::string more_;  ///< Arguments to add.
};

}  // namespace graphloop::advice
