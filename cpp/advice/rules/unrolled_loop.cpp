// The rule for a Python loop that copies its body into the graph.
#include "advice/grounds.h"
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kUnrolledLoopText = R"(
While a graph is being built, in TensorFlow 1.x, a `tf.function` or a Keras layer, a Python loop does not
loop. It runs once, and leaves a copy of its body in the graph for every turn. Building, optimising
and saving the graph then take time and memory in proportion to the number of turns.

```python
for step in range(1000000):
    a = a * b
```

A loop in the graph has the same size for any number of turns:

```python
def update_a(step, a):
    a = a * b
    return step + 1, a

_, a = tf.while_loop(lambda step, a: step < 1000000, update_a, [0, a])
```

It is a warning from 16 turns that add 64 nodes, from 12 that add 200, or from 8 that add 1,000. If each
turn builds on the last, it is also one when a flag or a file sets the count, whatever its default.
A loop that makes variables in every turn is building layers, and one that goes over variables,
layers, named inputs or tensors of different shapes has no other form, so neither is reported. A
shorter loop inside a loop of the graph's gets a note. So does one that is run so often that a loop
in the graph, which is dearer to run, would [lose more than it saves](fixes.md#a-fix-must-pay).
)";

constexpr int64_t kManyTurns = 16;
constexpr int64_t kManyTurnsNodes = 64;
constexpr int64_t kDozenTurns = 12;
constexpr int64_t kDozenTurnsNodes = 200;
constexpr int64_t kSomeTurns = 8;
constexpr int64_t kSomeTurnsNodes = 1000;
constexpr int64_t kInnerTurns = 5;
constexpr int64_t kInnerNodes = 32;

/// Of a sketch's loop whose count is not known. One that slices along an axis goes over data.
bool may_go_over_layers(const Profile& profile, const Node& loop) {
  if (!profile.estimated || !For::matches(loop)) return false;
  const Sample items = profile.value(For(loop).iterable);
  if (items.kind != Kind::kOther || items.is_list) return false;
  const Node& whole = loop.is(NodeKind::kCompFor) ? *loop.parent : loop;
  const Nodes picks = find_all(whole, [&](const Node& node) {
    return node.is(NodeKind::kSubscript) &&
           !uses_of(*Access(node).index, For(loop).target.text).empty();
  });
  if (std::ranges::any_of(picks,
                          [](const Node* one) { return Access(*one).index->is(NodeKind::kTuple); }))
    return false;
  return !picks.empty() || any_has(profile.growth_in(whole), &Growth::has_unknown_ops);
}

/// Whether each turn has parameters or inputs of its own, as layers and features do.
bool has_parts_for_each_turn(const Profile& profile, const Node& loop) {
  for (const Growth* growth :
       profile.growth_in(loop.is(NodeKind::kCompFor) ? *loop.parent : loop)) {
    if (growth->remakes_variables || (growth->makes_placeholders && growth->turns > 1)) return true;
  }
  return goes_over_parts(profile, loop) || may_go_over_layers(profile, loop);
}

/// Whether a turn builds on the one before, as a step in time does and a class or a head does not.
bool carries_a_tensor(const Profile& profile, const Node& loop, bool of_one_shape = false) {
  if (!is_loop_statement(loop)) return false;
  return has_any(body_of(loop), [&](const Node& target) {
    if (!target.is_expression() || !is_variable(target) || !is_target(target)) return false;
    if (For::matches(loop) && !uses_of(For(loop).target, path_of(target)).empty()) return false;
    const Sample value = profile.value(target);
    if (!value.is_tensor() && value.kind != Kind::kOther) return false;
    if (of_one_shape && profile.observed(target).first.shape != value.shape) return false;
    const Nodes uses = uses_of(body_of(loop), path_of(target));
    const Node& statement = statement_of(target);
    if (is_loop_statement(statement)) return false;
    return within(*uses[0], statement)
               ? std::ranges::any_of(
                     uses,
                     [&](const Node* use) { return is_read(*use) && within(*use, statement); })
               : is_read(*uses[0]);
  });
}

bool has_assumed_count(const Profile& profile, const Place& loop) {
  return profile.estimated && For::matches(*loop.node) &&
         profile.value(For(*loop.node).iterable).kind == Kind::kOther &&
         !profile.value(For(*loop.node).iterable).is_list;
}

/// Whether the fault's loop is in the body of a loop of the graph's.
bool is_in_graph_loop(const Profile& profile, const Fault& fault) {
  for (const Place& frame : fault.growth[0]->stack) {
    if (profile.api->symbol(*frame.node) == "tf.while_loop") return true;
  }
  for (const Node* outer = fault.loop.node; outer != nullptr; outer = outer->parent) {
    if (outer->is(NodeKind::kFor) && profile.value(For(*outer).iterable).is_tensor()) return true;
  }
  return false;
}

/// The loops that repeat a stack with no run in between, outermost first. Short ones around a long
/// one are left out.
std::vector<Place> unrolling_loops(const Growth& growth) {
  std::vector<Place> loops;
  bool found_long = false;
  for (const Repeat& repeat : growth.loops) {
    if (repeat.within_run == 0) continue;
    if (repeat.longest >= kManyTurns && !std::exchange(found_long, true)) loops.clear();
    loops.push_back(repeat.loop);
  }
  return loops;
}

std::vector<Fault> group_by_loop(const Profile& profile) {
  std::vector<Fault> faults;
  std::unordered_map<const Node*, bool> exempt;
  for (const Growth& growth : profile.growth) {
    if (growth.rounds > 2) continue;
    std::vector<Place> loops = unrolling_loops(growth);
    std::erase_if(loops, [&](const Place& loop) {
      const auto [known, is_new] = exempt.try_emplace(loop.node);
      if (is_new) known->second = has_parts_for_each_turn(profile, *loop.node);
      return known->second;
    });
    if (loops.empty()) continue;
    auto fault = std::find_if(faults.begin(), faults.end(), [&](const Fault& other) {
      return other.loop.node == loops[0].node && other.growth[0]->graph == growth.graph;
    });
    if (fault == faults.end()) fault = faults.insert(fault, {.loop = loops[0]});
    fault->growth.push_back(&growth);
    if (loops.size() > fault->targets.size()) fault->targets = std::move(loops);
  }
  return faults;
}

/// The turns of the fault's loops in one go, and so not those of a loop over layers around them.
int64_t turns_unrolled(const Fault& fault) {
  int64_t most = 1;
  for (const Growth* growth : fault.growth) {
    int64_t turns = 1;
    bool inside = false;
    for (const Repeat& repeat : growth->loops) {
      inside |= repeat.loop.node == fault.loop.node;
      if (inside) turns = std::min(turns * repeat.longest, growth->turns);
    }
    most = std::max(most, turns);
  }
  return most;
}

/// A few dozen large tensors to be summed are `large-sum`'s business: stacking them would hurt.
bool makes_terms_of_a_sum(const Profile& profile, int64_t turns) {
  constexpr int64_t kLargeTermBytes = 1 << 16;
  return std::any_of(profile.growth.begin(), profile.growth.end(), [&](const Growth& growth) {
    return growth.turns == 1 && growth.terms >= turns &&
           growth.term_bytes >= turns * kLargeTermBytes;
  });
}

bool is_in_a_layer(const Profile& profile, const Fault& fault) {
  const Stack& stack = fault.growth[0]->stack;
  const auto facts = profile.grounds().along(stack);
  return std::ranges::any_of(stack, [&](const Place& frame) {
    return facts->values.is_layer_call(routine_of(*frame.node));
  });
}

void word_unrolled_loop(const Profile& profile, Fault& fault, bool is_assumed) {
  Finding& finding = fault.finding;
  const std::string total =
      cat(finding.is_at_least ? "at least " : "", count_of(finding.nodes, "node"), " in ",
          count_of(finding.turns, "turn"),
          fault.count_is_input ? " here, and as many as the input asks" : "");
  finding.message =
      cat("This Python loop is unrolled into the graph: ", describe_turn(finding), " a turn, ",
          is_assumed ? "for a number of turns that is not known" : total, ".");
  if (profile.tf1 && profile.mode_guessed) {
    finding.message += " That is under TensorFlow 1.x; on 2.x this code would simply run eagerly.";
  }
  finding.by_hand =
      cat(profile.tf1 || is_in_a_layer(profile, fault)
              ? "Make the body a function for tf.while_loop or tf.scan"
              : "Loop over tf.range, so that AutoGraph makes one loop in the graph",
          ". What it carries from turn to turn must be tensors that keep their dtype and shape, "
          "and what it collects belongs in a tf.TensorArray.");
}

std::vector<Fault> find_unrolled_loops(const Profile& profile) {
  std::vector<Fault> faults;
  for (Fault& fault : group_by_loop(profile)) {
    const int64_t turns = turns_unrolled(fault);
    const Growth& busiest = **std::ranges::max_element(fault.growth, {}, &Growth::turns);
    measure_growth(fault, busiest.turns);
    const int64_t nodes = fault.finding.nodes;
    const bool is_inner = turns >= kInnerTurns && is_in_graph_loop(profile, fault);
    const bool carries = std::ranges::any_of(
        fault.targets, [&](const Place& loop) { return carries_a_tensor(profile, *loop.node); });
    const bool is_assumed = std::ranges::any_of(unrolling_loops(busiest), [&](const Place& loop) {
      return has_assumed_count(profile, loop);
    });
    const bool is_small = turns < kManyTurns || nodes < kManyTurnsNodes;
    fault.count_is_input = is_small && !is_assumed && !is_inner &&
                           carries_a_tensor(profile, *fault.loop.node, /*of_one_shape=*/true) &&
                           count_is_input(profile, busiest.stack, fault.loop);
    if (turns < kSomeTurns && !is_inner && !fault.count_is_input) continue;
    const bool is_a_sum = makes_terms_of_a_sum(profile, turns);
    const bool is_long = turns >= kManyTurns && !is_a_sum;
    const bool warns = fault.count_is_input || (is_long && nodes >= kManyTurnsNodes) ||
                       (turns >= kDozenTurns && !is_a_sum && nodes >= kDozenTurnsNodes) ||
                       (turns >= kSomeTurns && nodes >= kSomeTurnsNodes);
    if (!warns && !is_long && (!is_inner || nodes < kInnerNodes)) continue;
    fault.finding.severity =
        warns && (carries || !is_assumed) ? Severity::kWarning : Severity::kInfo;
    fault.finding.forecast = forecast_of(profile, fault, unrolling_loops(busiest).back().node);
    word_unrolled_loop(profile, fault, is_assumed);
    if (!is_inner && !fault.count_is_input) fault.loop_loses = why_a_loop_loses(profile, fault);

    // A loop that was traced several times is reported once, at its largest.
    const auto twin = std::find_if(faults.begin(), faults.end(), [&](const Fault& other) {
      return other.loop.node == fault.loop.node;
    });
    if (twin == faults.end()) {
      faults.push_back(std::move(fault));
    } else if (twin->finding.nodes < nodes) {
      *twin = std::move(fault);
    }
  }
  return faults;
}

}  // namespace

extern const Rule kUnrolledLoop = {
    .id = "unrolled-loop",
    .code = "GL001",
    .rank = 10,
    .summary = "A Python loop copies its body into the graph for every turn.",
    .text = kUnrolledLoopText,
    .find = find_unrolled_loops,
};

}  // namespace graphloop::advice
