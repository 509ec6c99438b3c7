// Finds graphs that grow between one `Session.run` and the next. Stacks belong to one fault when
// the same function both builds their nodes and has them run, since that is where a fix must part
// the building from the running.
#include "advice/facts/flow.h"
#include "advice/rules/rules.h"

namespace graphloop::advice {
namespace {

// A few rounds are how a script tries things out, unless each is heavy.
constexpr int64_t kFewestRounds = 3;
constexpr int64_t kRoundsThatWarn = 10;
constexpr int64_t kRoundsTooManyToCache = 200;
constexpr int64_t kNodesThatWarn = 200;
constexpr int64_t kBytesThatWarn = 1 << 20;

/// The deepest frame of the growth that is in the same call as a frame of some run.
Place meeting_frame(const Profile& profile, const Growth& growth) {
  size_t deepest = 0;
  for (const RunSite& site : profile.run_sites) {
    if (site.graph != growth.graph) continue;
    const size_t common = std::min(site.stack.size(), growth.stack.size());
    for (size_t depth = 1; depth < common; ++depth) {
      if (site.stack[depth - 1].node != growth.stack[depth - 1].node) break;
      if (&scope_of(*site.stack[depth].node) != &scope_of(*growth.stack[depth].node)) break;
      deepest = std::max(deepest, depth);
    }
  }
  return growth.stack[deepest];
}

/// The growth whose stacks part from those of the runs at one frame, within one loop.
struct GrowthGroup {
  Place frame;
  const Node* outermost_loop;
  Fault fault;
};

/// The loop that accounts for most rounds.
Place repeating_loop(const Fault& fault) {
  const Repeat* most = nullptr;
  for (const Growth* growth : fault.growth) {
    for (const Repeat& repeat : growth->loops) {
      if (repeat.across_runs > (most != nullptr ? most->across_runs : 0)) most = &repeat;
    }
  }
  return most != nullptr ? most->loop : Place{};
}

std::vector<Place> regions_to_leave(const GrowthGroup& group) {
  const Node& scope = scope_of(*group.frame.node);
  const Node* loop = group.fault.loop.node;
  if (loop == nullptr || &scope_of(*loop) != &scope) {
    // What a function builds once, too late, has only to move up within it.
    const bool is_once = group.fault.growth[0]->turns == 1;
    if (scope.is(NodeKind::kFunction)) {
      if (!is_once) return {{group.frame.file, &scope}};
      return {{group.frame.file, &scope}, {group.frame.file, &statement_of(*group.frame.node)}};
    }
    loop = group.frame.node;
  }
  std::vector<Place> regions = {{group.frame.file, &statement_of(*loop)}};
  for (const Node* outer = regions[0].node->parent; outer != &scope; outer = outer->parent) {
    if (is_loop_statement(*outer)) regions.insert(regions.begin(), {group.frame.file, outer});
  }
  return regions;
}

/// Whether the outermost loop went on for at least as long again after the last node was made, as
/// it does once a cache of ops is full.
bool has_levelled_off(const Profile& profile, const Growth& growth) {
  if (growth.loops.empty()) return false;
  const Node& loop = *growth.loops[0].loop.node;
  const bool is_while = loop.is(NodeKind::kWhile);
  if (!is_while && profile.observed(For(loop).iterable).evaluations != 1) return false;
  // A `while` may have been entered twice, for all that the profile can tell.
  return profile.turns_of(loop) >= (is_while ? 3 : 2) * growth.loops[0].longest;
}

/// Whether `code` reads a name that the loop gives to its items.
bool reads_item_of(const Node& loop, const Node& code) {
  return has_any(For(loop).target, [&](const Node& target) {
    return target.is(NodeKind::kName) && !uses_of(code, target.text).empty();
  });
}

/// Whether each turn of `outer` gives `inner` other items: it picks them, or they must match it.
bool picks_items(const Node& outer, const Node& inner, const Node& update) {
  return reads_item_of(outer, For(inner).iterable) ||
         std::ranges::any_of(within(update, inner) ? Flow::guards(update, inner) : Nodes{},
                             [&](const Node* test) {
                               return has_kind(*test, {NodeKind::kCompare}) &&
                                      reads_item_of(outer, *test) && reads_item_of(inner, *test);
                             });
}

/// Whether it happens once for each variable, as when weights are loaded.
bool is_once_a_variable(const Profile& profile, const Growth& growth) {
  if (growth.loops.empty() || growth.makes_variables) return false;
  const Node& call = *growth.place().node;
  const Node* inner = nullptr;
  int64_t turns = 1;
  for (const Repeat& repeat : growth.loops) {
    const Node& loop = *repeat.loop.node;
    // A loop around it all may have a new graph for each turn.
    if (inner == nullptr && &repeat != &growth.loops.back() &&
        repeat.across_runs + repeat.within_run == 0)
      continue;
    if (loop.is(NodeKind::kWhile) || (inner != nullptr && !picks_items(*inner, loop, call)))
      return false;
    inner = &loop;
    turns += repeat.across_runs + repeat.within_run;
  }
  // The turns that its loops do not account for come of entering the outermost again.
  if (turns < growth.turns) return false;
  if (has_any(For(*inner).target,
              [&](const Node& target) { return profile.value(target).kind == Kind::kVariable; }))
    return true;
  if (!profile.calls(call, kUpdates)) return false;
  const Call update(call);
  const Node* variable =
      profile.api->is_library(update.callee) ? update.argument(0) : update.receiver;
  // In a sketch, the variables that are not known cannot be told apart from one that is.
  return profile.estimated && variable != nullptr && profile.observed(*variable).varies &&
         profile.value(*variable).kind == Kind::kOther &&
         profile.value(For(*inner).iterable).kind != Kind::kRange;
}

/// The loop in which the input decides how often this is built and run, or nothing.
Place unbounded_loop(const Profile& profile, const Growth& growth) {
  for (const Repeat& repeat : growth.loops) {
    const Node& loop = *repeat.loop.node;
    // One turn cannot show whether the next would build again, unless nothing could keep it from
    // it.
    const auto frame = std::ranges::find_if(
        growth.stack, [&](const Place& one) { return within(*one.node, loop); });
    const auto is_sure = [&](const Place& one) {
      const Node& region = &one == &*frame ? loop.body() : routine_of(*one.node).body();
      return within(*one.node, region) && Flow::guards(*one.node, region).empty();
    };
    const bool repeats = repeat.across_runs > 0 && repeat.across_runs + 1 >= profile.turns_of(loop);
    const bool would_repeat =
        repeat.longest == 1 && is_loop_statement(loop) && frame != growth.stack.end() &&
        profile.runs_in(loop) && std::all_of(frame, growth.stack.end(), is_sure) &&
        !has_kind(loop, {NodeKind::kBreak, NodeKind::kReturn}) &&
        !has_any(
            loop,
            [&](const Node& node) { return profile.calls(node, kMakesGraph | kResetsGraph); }) &&
        growth.graph->serial == 0 && !growth.makes_variables;
    if ((repeats || would_repeat) && count_is_input(profile, growth.stack, repeat.loop))
      return repeat.loop;
  }
  return {};
}

Severity severity_of_rounds(const Profile& profile, const Fault& fault) {
  const Finding& finding = fault.finding;
  if (any_has(fault.growth, &Growth::after_finalize)) return Severity::kError;
  if (std::all_of(fault.growth.begin(), fault.growth.end(), [&](const Growth* growth) {
        return (has_levelled_off(profile, *growth) && finding.turns < kRoundsTooManyToCache) ||
               (is_once_a_variable(profile, *growth) && finding.bytes < kBytesThatWarn);
      })) {
    return Severity::kInfo;
  }
  const bool heavy = finding.nodes >= kNodesThatWarn || finding.bytes >= kBytesThatWarn ||
                     (finding.is_at_least && any_has(fault.growth, &Growth::remakes_variables));
  const bool warns = finding.turns >= kRoundsThatWarn || (heavy && finding.turns >= kFewestRounds);
  return warns || fault.count_is_input ? Severity::kWarning : Severity::kInfo;
}

}  // namespace

std::vector<Fault> growth_between_runs(const Profile& profile) {
  std::vector<GrowthGroup> groups;
  for (const Growth& growth : profile.growth) {
    if (growth.rounds < 2 && !growth.after_finalize &&
        (profile.run_sites.empty() || unbounded_loop(profile, growth).node == nullptr))
      continue;
    const Place frame = meeting_frame(profile, growth);
    const Node* loop = growth.loops.empty() ? nullptr : growth.loops[0].loop.node;
    auto group = std::find_if(groups.begin(), groups.end(), [&](const GrowthGroup& other) {
      return &scope_of(*other.frame.node) == &scope_of(*frame.node) && other.outermost_loop == loop;
    });
    if (group == groups.end()) group = groups.insert(group, {frame, loop, {}});
    group->fault.growth.push_back(&growth);
  }

  std::vector<Fault> faults;
  for (GrowthGroup& group : groups) {
    Fault& fault = group.fault;
    const Growth* busiest =
        *std::max_element(fault.growth.begin(), fault.growth.end(),
                          [](auto* a, auto* b) { return a->rounds < b->rounds; });
    const int64_t rounds = busiest->rounds;
    // Where each trial has a graph of its own, the figures are those of one.
    std::erase_if(fault.growth,
                  [&](const Growth* growth) { return growth->graph != busiest->graph; });
    fault.loop = repeating_loop(fault);
    if (fault.loop.node == nullptr) fault.loop = unbounded_loop(profile, *busiest);
    // A real job ends at the first node that is refused, before any loop has repeated it.
    if (fault.loop.node == nullptr && busiest->after_finalize && !busiest->loops.empty())
      fault.loop = busiest->loops.back().loop;
    fault.count_is_input =
        rounds < kRoundsThatWarn && unbounded_loop(profile, *busiest).node != nullptr;
    fault.targets = regions_to_leave(group);
    measure_growth(fault, rounds);
    fault.finding.severity = severity_of_rounds(profile, fault);
    if (!has_levelled_off(profile, *busiest))
      fault.finding.forecast = forecast_of(profile, fault, fault.loop.node);
    if (rounds >= kFewestRounds || fault.finding.severity != Severity::kInfo) {
      faults.push_back(std::move(fault));
    }
  }
  return faults;
}

std::string describe_rounds(const Fault& fault) {
  const Finding& finding = fault.finding;
  const bool is_called_from_outside =
      fault.loop.node == nullptr &&
      !routine_of(*fault.growth[0]->stack[0].node).is(NodeKind::kModule);
  if (is_called_from_outside) return cat(describe_turn(finding), " for each call");
  const bool is_unbounded = finding.severity == Severity::kWarning &&
                            finding.turns < kRoundsThatWarn && fault.count_is_input;
  return cat(describe_turn(finding), " each time, ", count_of(finding.turns, "time"),
             is_unbounded ? " here, and as often as the input asks" : "");
}

bool rebuilds_a_model(const Profile& profile, const Fault& fault) {
  int64_t unrolled_nodes = 0;
  bool assigns = false;
  for (const Growth* growth : fault.growth) {
    const bool trains = profile.calls(*growth->place().node, kTrains);
    const bool is_metric = profile.calls(*growth->place().node, kKeepsMetric);
    if (growth->remakes_variables && !trains && !is_metric) return true;
    assigns |= growth->makes_effects && !trains;
    if (growth->turns > growth->rounds) unrolled_nodes += growth->nodes;
  }
  return !assigns && 2 * unrolled_nodes > fault.finding.nodes;
}

}  // namespace graphloop::advice
