// Tells when the fault that another rule found comes of a recursion over each item's structure.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr int64_t kFewestTrees = 3;

/// A frame that is in the stack twice, or null.
const Place* repeated_frame(const Stack& stack) {
  for (auto frame = stack.begin(); frame != stack.end(); ++frame) {
    if (std::any_of(stack.begin(), frame,
                    [&](const Place& outer) { return outer.node == frame->node; }))
      return &*frame;
  }
  return nullptr;
}

bool is_in_trace(const Growth& growth, const Fault& fault) {
  return std::ranges::any_of(fault.traces,
                             [&](const Trace* trace) { return trace->graph == growth.graph; });
}

/// Whether the recursion was also seen in other rounds or traces, which have the finding.
bool is_part_of_another(const Profile& profile, const Growth& part) {
  const Node* call = repeated_frame(part.stack)->node;
  std::vector<const void*> graphs;
  for (const Growth& growth : profile.growth) {
    if (!growth.passes(*call) || growth.stack[0].node != part.stack[0].node) continue;
    if (!profile.tf1) add_once(graphs, growth.graph);
    if (growth.rounds >= kFewestTrees || std::ssize(graphs) >= kFewestTrees) return true;
  }
  return false;
}

}  // namespace

bool claim_for_trees(const Profile& profile, std::string_view rule, Fault& fault) {
  const bool is_unrolled = rule.starts_with("unrolled-");
  const bool is_traced = rule == "retracing";
  if (!is_unrolled && !is_traced && !is_one_of(rule, {"op-in-loop", "graph-per-item"})) return true;
  std::vector<const Growth*> all = fault.growth;
  for (const Growth& growth : profile.growth) {
    if (is_in_trace(growth, fault)) all.push_back(&growth);
  }
  std::vector<const Growth*> recursive = all;
  std::erase_if(recursive,
                [](const Growth* growth) { return repeated_frame(growth->stack) == nullptr; });
  if (recursive.empty() || any_has(recursive, &Growth::remakes_variables)) return true;
  if (is_unrolled && is_part_of_another(profile, *recursive[0])) return false;

  // Items of one shape would go down each path equally often, or make traces of one size.
  const bool shapes_differ =
      is_traced ? std::ranges::any_of(
                      fault.traces,
                      [&](const Trace* trace) { return trace->nodes != fault.traces[0]->nodes; })
                : std::ranges::any_of(recursive, [&](const Growth* growth) {
                    return growth->turns != recursive[0]->turns;
                  });
  const bool loop_is_inside = std::ranges::any_of(recursive, [&](const Growth* growth) {
    return std::ranges::count_if(growth->loops, [&](const Repeat& repeat) {
             return repeat.loop.node == fault.loop.node;
           }) > 1;
  });
  const bool branches = std::ranges::any_of(recursive, [&](const Growth* growth) {
    return repeated_frame(growth->stack)->node != repeated_frame(recursive[0]->stack)->node;
  });
  if (is_unrolled ? rule != "unrolled-loop" || !shapes_differ || loop_is_inside
                  : !shapes_differ && !branches)
    return true;

  Finding& finding = fault.finding;
  if (is_traced) {
    fault.growth = all;
    const Growth& largest = **std::ranges::max_element(recursive, {}, &Growth::nodes);
    finding.locations.clear();
    add_locations(finding, largest.stack);
    add_locations(finding, fault.targets);
    if (fault.loop.node != nullptr) add_locations(finding, {&fault.loop, 1});
  }
  fault.loop_loses.clear();
  fault.is_over_trees = shapes_differ;
  finding.rule = "graph-per-item";
  finding.message =
      cat("A function recurses over each item's structure and makes ops at every step, so a graph "
          "is built for each item: ",
          describe_turn(finding), " each time, ", count_of(finding.turns, "time"),
          is_traced ? ". Each is a trace of its own." : ". All of them stay in the one graph.");
  finding.by_hand =
      "Number each tree's nodes in Python, children first. Feed that table to one tf.while_loop, "
      "which gathers the children's results and appends those of their parents.";
  return true;
}

}  // namespace graphloop::advice
