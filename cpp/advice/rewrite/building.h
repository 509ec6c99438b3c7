// Whether code that builds a pipeline, or imports a graph, would build the same one each time.
#pragma once

#include <functional>

#include "advice/rule.h"

namespace graphloop::advice {

/// Whether the text shows that a value is always a tf.data.Dataset.
bool is_dataset(const Facts& facts, const Node& expression);

class Building {
 public:
  /// `code` is a function, or else statements or an expression.
  Building(const Draft& draft, Nodes code);

  /// Whether a node is evaluated as the thing is built. A generator runs later, each time that the
  /// pipeline is gone over.
  bool evaluates(const Node& node) const {
    return contains(eager_, &node) || contains(traced_, &node);
  }
  bool has_deferred(const Node& routine) const { return contains(deferred_, &routine); }

  /// Throws Unfixable unless one result can stand for all. `may_intervene` tells the effects that
  /// can come between two times that it is built.
  void require_alike(const std::function<bool(const Effect&)>& may_intervene) const;

 private:
  void add(const Node& root, bool is_traced);
  void check_call(const Node& call, bool is_traced) const;
  void check_eager_read(const Node& read) const;
  void check_closure(const Node& routine) const;
  bool is_shuffle(const Node& node) const;

  const Draft& draft_;
  const Facts& facts_;
  Nodes code_;
  Nodes eager_;
  Nodes traced_;    ///< In the functions that TensorFlow is given.
  Nodes deferred_;  ///< Generators and `py_function`s.
  Nodes entered_[2];
};

}  // namespace graphloop::advice
