// Parts the code that builds a graph from the code that runs it, within a loop or a function that
// does both again and again.
//
// The slice is what made the fault's nodes, and whatever that depends on and stays the same. Each
// other value that it reads is either data, which becomes a placeholder that the runs feed, or an
// input, which whoever moves the slice must supply. slice.cpp decides, slice_checks.cpp holds the
// result to the facts, and slice_cut.cpp and slice_feed.cpp edit.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "advice/rewrite/dtypes.h"

namespace graphloop::advice {

class Slice {
 public:
  struct Options {
    /// What the slice reads must not change within this statement,
    const Node* during = nullptr;
    /// nor after this one. It is where the code will go, unless that is a cache.
    const Node* since = nullptr;
    /// The code will go where the function's variables cannot be seen.
    bool leaves_scope = false;
    /// It will be run on first use, once for each graph and each set of inputs.
    bool is_cached = false;
    /// Statements `x = f(x)` whose `x` is to be a tf.Variable. Each becomes an assign, and a run of
    /// that by `session` takes its place.
    Nodes updates;
    std::string session;
  };

  /// A value that the slice needs and that cannot be fed.
  struct Input {
    const Node* value;
    std::string name;
    std::string_view attribute;  ///< Set if only this is needed, of an array that is fed.
  };

  /// Where the code goes.
  struct Home {
    NameSet taken;       ///< Names that mean something else there.
    std::string prefix;  ///< For what the code that stays behind reads: "self."
  };

  struct Moved {
    std::string code;
    std::vector<std::string> exports;    ///< What the code that stays behind reads.
    std::vector<std::string> arguments;  ///< One for each input.
  };

  /// Slices `draft.target`. Throws Unfixable.
  Slice(Draft& draft, Options options);

  const std::vector<Input>& inputs() const { return inputs_; }
  bool has_feeds() const { return !feeds_.empty(); }
  /// The variables that the slice reads and does not bind.
  Nodes free_variables() const;
  /// The first statement, in the innermost block that holds all of the slice.
  const Node& anchor() const;
  /// Throws Unfixable, naming the first input, if there is one.
  void require_no_inputs(std::string_view except = {}) const;

  /// Takes the slice out, and feeds its placeholders. Call it once.
  Moved cut(const Home& home);

 private:
  /// A statement or an expression that moves.
  struct Unit {
    const Node* node;
    bool plain;           ///< It holds no part of the graph, and moves only because one needs it.
    std::string name;     ///< For an expression.
    std::string prelude;  ///< Code that moves with it, and goes first.
    std::string residue;  ///< Code that takes a statement's place.
  };

  struct Feed {
    const Node* value;
    const Node* replaced;  ///< The value, or the `tf.constant` around it.
    const Node* use;       ///< What is converted: the value, or an item of it.
    /// For a list of arrays that is zipped with something: that. Each item has a placeholder.
    const Node* partner = nullptr;
    std::string name;
    std::string text;
    std::string placeholder;
    bool named_by_program = false;  ///< By `name = tf.constant(value)`.
    bool declared = false;          ///< An earlier feed has the same placeholder.
    bool stands_in = false;         ///< It is one of a StandIn, which is written already.
  };

  using FeedSet = std::set<size_t>;

  // slice.cpp
  Nodes variables_read(const Node& root) const;
  Nodes definitions_of(const Node& variable) const;
  Reaching reaching(const Node& variable) const {
    return facts_.flow.reaching_in(variable, region_);
  }
  bool builds(const Node& node) const;
  bool runs(const Node& node) const;
  bool can_move(const Node& statement) const;
  bool is_update(const Node& statement) const { return contains(options_.updates, &statement); }
  bool reuses_its_name(const Node& statement) const;
  void visit(const Node& node);
  void take(const Node& node, bool plain = false);
  void scan(const Node& node, const Node& unit);
  void scan_leaf(const Node& leaf, const Node& unit);
  bool takes_seed(const Node& variable, const Node& unit);
  void take_dependencies(const Node& expression);
  void add_input(const Node& value, std::string_view attribute = {});
  bool reads_graph(const Node& expression, const Node& unit) const;
  bool can_happen(const Effect& effect) const;
  bool is_invariant(const Node& expression) const;
  bool is_invariant_variable(const Node& variable) const;
  bool is_outer_local(const Node& variable) const;
  bool reads_unhashable_local(const Node& expression) const;
  const Unit* unit_of(const Node& node) const;
  bool is_moved(const Node& definition) const;
  bool has_moved_source(const Node& variable) const;
  bool stays(const Node& node) const;
  Nodes scopes_around(const Node& node) const;

  // slice_checks.cpp
  void check_order() const;
  void check_effects() const;
  void check_guards() const;
  void check_graph() const;
  void check_state() const;
  void check_draws() const;
  void check_feeds();
  const Node* find(Roles roles) const;

  // slice_cut.cpp
  void name_variables(const Home& home, Moved& moved);
  void name_expressions(const Home& home, Moved& moved);
  void write_placeholder(Feed& feed);
  void replace_feeds(const Home& home, Moved& moved);
  void fold(const Node& loop);
  std::string cut_unit(Unit& unit);

  // slice_feed.cpp
  const FeedSet& feeds_needed(const Node& node);
  void check_uses();
  Nodes plan_feeds();
  void feed_runs(const Nodes& runs);
  void restart_iterator(const Node& maker, const Home& home, Moved& moved);
  void keep_value(Feed& feed, const Nodes& runs);
  std::vector<std::string> entries(const FeedSet& feeds) const;

  Draft& draft_;
  const Facts& facts_;
  const Profile& profile_;
  Patch& patch_;
  const Node& region_;
  const Node& code_;  ///< The region, or for a function its body.
  Options options_;
  Nodes builders_;  ///< The frames of the fault's stacks that are in the region.
  std::vector<Unit> units_;
  std::vector<Feed> feeds_;
  std::vector<Input> inputs_;
  Nodes folds_;
  Nodes varying_names_;  ///< `name=` arguments that differ from turn to turn.
  mutable Nodes asked_;  ///< Definitions whose invariance is being looked into.
  std::map<const Node*, FeedSet> needed_;
  FeedSet fed_in_place_;  ///< By a run that takes the place of what moved.
};

}  // namespace graphloop::advice
