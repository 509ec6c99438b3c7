// The growth profile: which call stacks added how much to which graph, in which loops, and whether
// the graph was run in between. Rules read nothing else. It points into no VM and no graph, and
// comes from a run (advice/recorder) or from a record of real TensorFlow (record.h).
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "advice/facts/api.h"
#include "advice/profile/observed.h"
#include "advice/syntax.h"
#include "modules/observer.h"

namespace graphloop::advice {

/// The program's frames, outermost first, each at the expression it was evaluating.
using Stack = std::vector<Place>;

/// Whether one of the frames is at this node or below it.
bool has_frame_in(const Stack& stack, const Node& node);

/// A tf.Graph or a trace, with the bodies within it.
struct GraphSummary {
  uint32_t serial = 0;  ///< Graphs are numbered from 0 as they are made.
  std::string name;     ///< For a trace, its function's.
  bool is_trace = false;
  bool was_run = false;
  bool is_stateful = false;
};

/// A loop around a stack. Each time that the stack makes nodes again, the outermost loop that has
/// moved on since the last time is the one that counts it.
struct Repeat {
  Place loop;
  int64_t across_runs = 0;  ///< Repeats with a `Session.run` in between.
  int64_t within_run = 0;   ///< Repeats without.
  int64_t longest = 0;      ///< The most turns that the loop was seen to take in one go.
  int64_t advance = 0;      ///< The turns that it took from each of those repeats to the next.
};

/// Data that became a Const.
struct Conversion {
  DType dtype = DType::kInvalid;
  int64_t size = 0;
  double checksum = 0;  ///< In the first turn.
  bool varies = false;
};

/// The nodes that one stack added to one graph, or to the bodies within it.
struct Growth {
  Stack stack;
  const GraphSummary* graph = nullptr;
  int64_t nodes = 0;
  int64_t bytes = 0;
  int64_t turns = 0;          ///< How many separate times it added nodes.
  int64_t rounds = 0;         ///< In how many of the intervals between runs.
  std::vector<Repeat> loops;  ///< Outermost first.
  int64_t names = 0;          ///< Of its nodes, and of their inputs that were made in a loop.
  std::vector<int64_t> bytes_by_doubling;  ///< `bytes` after 1, 2, 4... turns.

  bool after_finalize = false;
  bool makes_variables = false;
  bool remakes_variables = false;  ///< Also after its first turn, which a shared cell does not.
  bool makes_placeholders = false;
  bool makes_random = false;
  bool repeats_a_seed = false;          ///< Two turns' random ops had the same seeds.
  bool makes_effects = false;           ///< Ops that assign or print.
  std::vector<Conversion> conversions;  ///< The first few of a turn.
  /// In a sketch. One node stands for all that some call builds, or for an array from a file.
  bool has_unknown_ops = false;
  bool embeds_a_file = false;

  graph::NodeId first_node = graph::kNoNode;
  graph::NodeId last_node = graph::kNoNode;
  graph::NodeId largest_constant = graph::kNoNode;
  int64_t largest_constant_bytes = 0;
  DType constant_dtype = DType::kInvalid;  ///< These two are of the largest.
  Shape constant_shape;
  /// Of the additions that it made: how many terms, and the size of those that a run computes.
  int64_t terms = 0;
  int64_t term_bytes = 0;

  const Place& place() const { return stack.back(); }
  /// Whether one of its frames is at this very node.
  bool passes(const Node& node) const;
};

/// Whether a flag is set in any of them.
bool any_has(const std::vector<const Growth*>& growth, bool Growth::* flag);

/// A stack that ran a graph.
struct RunSite {
  Stack stack;
  const GraphSummary* graph = nullptr;
  int64_t runs = 0;
  int64_t sessions = 0;
  /// Those of the growths' last nodes and largest constants on which its first fetches depend.
  std::vector<graph::NodeId> needed;

  bool needs(graph::NodeId node) const { return contains(needed, node); }
};

struct Trace {
  const GraphSummary* graph = nullptr;
  uint32_t function = 0;  ///< Tells tf.function objects apart.
  Place definition;       ///< The `def` or `lambda`; empty if it is not the program's own.
  Stack made_at;          ///< Where `tf.function` was applied.
  Stack call;
  std::vector<Place> loops;  ///< Around the call, outermost first.
  int64_t turn = 0;          ///< Of the outermost.
  modules::TraceReason reason;
  int64_t nodes = 0;
  int64_t bytes = 0;
  int64_t calls = 0;  ///< From eager code.
};

/// What a library repeated for one stack. The figures are those of its longest go.
struct LibraryRepeat {
  modules::RepeatEvent::Kind kind = modules::RepeatEvent::Kind::kConcatenation;
  Stack stack;
  Stack declared;            ///< Where the layer was made.
  std::vector<Place> loops;  ///< Around the stack, outermost first.
  int64_t count = 0;
  int64_t nodes = 0;
  int64_t bytes = 0;
};

class Grounds;

struct Profile {
  bool tf1 = true;
  bool mode_guessed = false;  ///< Nothing in the program showed which TensorFlow it is for.
  bool estimated = false;     ///< It comes from a sketch.
  bool has_gaps = false;      ///< It comes from the probe, which cannot read all that runs.
  std::vector<const SourceFile*> files;  ///< By `Location::file`.
  std::shared_ptr<const Api> api;        ///< The symbol of each call in them.
  std::shared_ptr<const modules::Project> project;
  std::deque<GraphSummary> graphs;
  std::deque<Growth> growth;
  std::vector<RunSite> run_sites;
  std::vector<Trace> traces;
  std::vector<Trace> library;  ///< The outermost that Keras and TensorFlow made for themselves.
  std::vector<LibraryRepeat> repeats;
  std::unordered_map<const Node*, Observed> values;

  /// Whether the node is a call of a symbol with one of these roles.
  bool calls(const Node& node, Roles roles) const {
    return Call::matches(node) && (api->roles(node) & roles) != 0;
  }
  /// Unseen for what never ran. A literal is described by its text.
  Observed observed(const Node& node) const;
  /// The last sample.
  Sample value(const Node& node) const { return observed(node).last; }
  /// Whether it may have run and had any value, though no sample shows one.
  bool is_unread(const Node& node) const;
  /// How many turns a loop took, over all the times that it was entered. 0 if that is not known.
  int64_t turns_of(const Node& loop) const;
  /// What an assignment gave its target.
  Observed assigned(const Node& target) const {
    return observed(target.parent->is(NodeKind::kAugAssign) ? *target.parent : target);
  }
  /// Whether the program was seen to evaluate the node, or any part of it.
  bool has_run(const Node& node) const;
  /// The dtype of the constant that TensorFlow made of this data, or kInvalid if none is known.
  DType converted_dtype(const Node& data) const;
  /// The growth with a frame at this node or below it.
  std::vector<const Growth*> growth_in(const Node& node) const;
  /// Whether a graph was run from this very node.
  bool runs_at(const Node& node) const;
  /// The same, of this node or any below it.
  bool runs_in(const Node& node) const;

  /// The facts of its files, worked out when they are first asked for.
  Grounds& grounds() const;
  mutable std::shared_ptr<Grounds> known_grounds;
};

}  // namespace graphloop::advice
