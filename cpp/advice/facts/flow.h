// The control-flow graph of each scope, and what follows from it: which assignments reach a read,
// which statements can follow which, and the tests that stand between a node and its scope.
#pragma once

#include <unordered_map>

#include "advice/facts/api.h"

namespace graphloop::advice {

/// Where the value of a name or an access path may come from.
struct Reaching {
  Nodes definitions;         ///< Targets, parameters, imports, functions and classes.
  bool from_before = false;  ///< Or from before the scope or region began.

  /// The definition, if there can be no other.
  const Node* sole() const {
    return definitions.size() == 1 && !from_before ? definitions[0] : nullptr;
  }
};

class Flow {
 public:
  explicit Flow(const Api& api);

  /// Within the whole scope. A variable that another scope can assign, or that is read from an
  /// inner one, is reached by those assignments wherever they are.
  const Reaching& reaching(const Node& read) const;
  /// Within one turn of a loop, one run of another statement, or one call of a function. Only the
  /// region's own statements count: what its calls assign is an effect.
  Reaching reaching_in(const Node& read, const Node& region) const;
  /// What a name would have if it were read just before a statement is entered.
  Reaching reaching_before(const Node& name, const Node& statement) const;

  /// Whether, in one call of their scope, `to` can be evaluated after `from` with nothing of the
  /// statement `avoiding` in between.
  bool leads_to(const Node& from, const Node& to, const Node* avoiding = nullptr) const;

  /// The tests, iterables and `try` blocks within `region` that decide whether `node` is evaluated,
  /// by enclosing it or by jumping past it.
  static Nodes guards(const Node& node, const Node& region);

 private:
  struct Point {
    Nodes before;
    Nodes definitions;
  };
  class Builder;

  const Node& point_of(const Node& node) const;
  Reaching search(const Node& read, const Node& start, const Node* region,
                  bool from_outside = false) const;

  const Api& api_;
  /// A point is a simple statement, the header of a compound one, the target of a `for`, or the
  /// body of a scope, which stands for its entry.
  std::unordered_map<const Node*, Point> points_;
  mutable std::unordered_map<const Node*, Reaching> reaching_;
};

}  // namespace graphloop::advice
