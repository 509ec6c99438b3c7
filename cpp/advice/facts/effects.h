// What running a piece of code may do, through every function that it may call, and whether that
// can change what another piece reads. What cannot be resolved is taken to change.
#pragma once

#include <functional>
#include <map>

#include "advice/facts/types.h"

namespace graphloop::advice {

struct Effect {
  enum class Kind : uint8_t {
    kRebinds,  ///< Of a name.
    kStores,   ///< Of an attribute.
    kMutates,  ///< Of the contents of `subject`.
    kActs,     ///< It prints, draws, or touches a clock, a file, a session or the default graph.
    kUnknown,  ///< A call of something that cannot be seen.
  };

  Kind kind;
  const Node* at;
  const Node* subject = nullptr;  ///< The object that is stored into or mutated.
};

/// A read, and an effect that may change what it gives.
struct Change {
  const Node* read;
  const Effect* effect;
};

class Effects {
 public:
  Effects(const Api& api, const Flow& flow, const Values& values, const Types& types);

  /// Every node that running `code` may evaluate. For a function it is a call of it that is meant.
  const Nodes& reach(const Node& code) const { return extent(code).nodes; }
  bool reaches(const Node& code, const Node& node) const;
  /// The first node in that reach with one of the roles, or null.
  const Node* find(const Node& code, Roles roles) const;
  /// Every call and attribute of the program with one of the roles.
  Nodes everywhere(Roles roles) const;

  /// The effects that outlast `code`, but for what it assigns to the names of its own scope.
  std::vector<const Effect*> of(const Node& code) const;
  /// The first read in the reach of `code` that an effect may change, among the pairs that `counts`
  /// lets by. What `code` does to its own variables and objects is no change.
  std::optional<Change> change(const Node& code,
                               const std::function<bool(const Change&)>& counts) const;
  /// Whether an effect can come after `from` and before `to`.
  bool comes_between(const Effect& effect, const Node& from, const Node& to) const;
  /// Whether anything in the program may change the contents of what this made.
  bool is_mutated(const Source& source) const;

  /// Whether `later` can be evaluated after `earlier`, in any function.
  bool may_follow(const Node& earlier, const Node& later) const;
  /// Whether a statement can be begun again once it has ended.
  bool is_reentered(const Node& statement) const;
  /// The node, the calls that lead to it, the calls that lead to those, and so on.
  Nodes sites(const Node& node) const;
  /// The first node that passes the test among those that went into the value, or null.
  const Node* derived_from(const Node& expression, const NodeTest& test) const;

 private:
  struct Extent {
    Nodes routines;
    Nodes nodes;
  };

  const Extent& extent(const Node& code) const;
  void add_effects(const Node& node);
  const Node* output_of(const Node& call) const;
  Sources aliases(Sources sources) const;
  bool overlap(const Sources& a, const Sources& b) const;
  bool is_private(const Effect& effect, const Node& code) const;
  bool touches(const Effect& effect, const Node& read) const;

  const Api& api_;
  const Flow& flow_;
  const Values& values_;
  const Types& types_;
  std::vector<Effect> effects_;
  mutable std::map<const Node*, Extent> extents_;
};

}  // namespace graphloop::advice
