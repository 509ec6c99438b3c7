#include "advice/verify/coverage.h"

#include "advice/outcome.h"
#include "graph/graph_def.h"

namespace graphloop::advice {
namespace {

/// Whether the run failed, and not because the graph had grown too large to serialise.
bool failed_by_itself(const modules::Program& baseline) {
  return baseline.ending() == modules::Ending::kFailed &&
         outcome_of(baseline).graph_bytes < graph::kGraphDefLimit;
}

/// Whether a call is given a tensor that was built on the fault's nodes.
bool takes_its_tensors(const Facts& facts, const Fault& fault, const Node& call) {
  return std::ranges::any_of(Call(call).arguments, [&](const Node* argument) {
    const Node& given = value_of(*argument);
    return (facts.types.leaves(given) & is::kTensor) != 0 &&
           facts.effects.derived_from(given, [&](const Node& node) {
             return std::ranges::any_of(
                 fault.growth, [&](const Growth* growth) { return growth->place().node == &node; });
           }) != nullptr;
  });
}

}  // namespace

bool is_unfetched(const Profile& profile, const Fault& fault) {
  if (!profile.tf1 || fault.gain == Gain::kGraphBytes) return false;
  for (const Growth* growth : fault.growth) {
    if (growth->rounds > 1 || growth->after_finalize) return false;
    for (const RunSite& site : profile.run_sites) {
      if (site.graph == growth->graph && site.needs(growth->last_node)) return false;
    }
  }
  return true;
}

// The facts know what the calls in the table of roles do with a tensor. Of TensorFlow's others, one
// that ran is known by the run. One in a branch that did not is tried by a variant, but none gets
// past where the program failed.
std::string uncovered_lines(const modules::Program* baseline, const Profile& profile,
                            const Fault& fault, const Facts& facts, const Fix& fix) {
  const bool failed = baseline != nullptr && failed_by_itself(*baseline);
  std::vector<std::string> lines;
  for (const Node* node : facts.values.expressions()) {
    if (profile.observed(*node).seen()) continue;
    const bool is_here = facts.api.unit_of(*node).file->id == static_cast<int>(fix.file);
    const bool is_unknown =
        Call::matches(*node) &&
        (facts.values.is_unresolved(*node) || (failed && facts.values.roles(*node) == kTensorFlow));
    const Node& statement = statement_of(*node);
    const bool is_edited = failed && is_here && node->parent == &statement &&
                           !profile.has_run(statement) &&
                           std::ranges::any_of(fix.edits, [&](const Edit& edit) {
                             return edit.begin < node->end && edit.end > node->begin;
                           });
    if (is_edited || (is_unknown && takes_its_tensors(facts, fault, *node)))
      add_once(lines, cat(node->line, is_here ? "" : " of " + facts.api.unit_of(*node).file->path));
  }
  if (lines.empty()) return "";
  return cat("the edit bears on ", lines.size() == 1 ? "line " : "lines ", join(lines, ", "),
             baseline != nullptr ? ", which did not run" : ", which was not seen to run",
             failed ? cat(" to the end: the program stopped with ", baseline->error()->type)
                    : " and may do anything with its tensors");
}

}  // namespace graphloop::advice
