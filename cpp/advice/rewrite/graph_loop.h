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
  Sample start_of(const std::string& name) const;
  void carry(const std::string& name);
  void retype_start(const std::string& name, const Sample& start, DType dtype, const Shape& shape);
  std::string filled_like(const Sample& start, std::string_view number, DType dtype,
                          const Shape& shape) const;

  // graph_loop_header.cpp
  void read_header();
  void keep_bounds();
  void bind_items(const Node& target, const Node& items);
  void bind_columns(const Node& target, const Node& sequence);
  DType dtype_of_item(const Node& target) const;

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
