#include "advice/recorder/runaway.h"

#include "base/text.h"
#include "python/vm/vm.h"

namespace graphloop::advice {
namespace {

constexpr int64_t kNodesBetweenLooks = 50'000;
/// A rate is an estimate, so it has to point well past the limit.
constexpr double kMargin = 2;
constexpr int kSteadySeconds = 3;

}  // namespace

void RunawayWatch::check(modules::Program& program, const Profile& profile, int64_t most_nodes) {
  const int64_t nodes = program.totals().nodes;
  if (nodes < nodes_ + kNodesBetweenLooks) return;
  const python::Attribution& attribution = program.vm().attribution();
  const auto latest = static_cast<TurnId>(attribution.turn_count() - 1);
  const std::vector<python::Turn> before = std::exchange(turns_, attribution.turns(latest));
  const auto added = static_cast<double>(nodes - std::exchange(nodes_, nodes));
  for (size_t depth = 0; depth < std::min(before.size(), turns_.size()); ++depth) {
    const python::Turn& now = turns_[depth];
    const Node& loop = *attribution.site(now.loop).place.node;
    if (now.entry != before[depth].entry || now.index == before[depth].index ||
        loop.is(NodeKind::kWhile) || has_kind(loop, {NodeKind::kBreak, NodeKind::kReturn})) {
      continue;
    }
    const int64_t turns = profile.value(For(loop).iterable).length;
    const double rate = added / static_cast<double>(now.index - before[depth].index);
    if (rate * static_cast<double>(turns - now.index) < kMargin * static_cast<double>(most_nodes))
      continue;
    return program.vm().abort("nodes",
                              cat("the ", format_count(turns), " turns of the loop on line ",
                                  loop.line, " would pass the limit of ", format_count(most_nodes),
                                  " nodes, so the run was ended early"),
                              Setting::kNodes);
  }
}

void SteadyWatch::check(modules::Program& program, const Profile& profile) {
  const modules::ProgramTotals totals = program.totals();
  const int64_t work = totals.nodes + std::ssize(profile.values);
  if (std::exchange(work_, work) != work) since_ = totals.seconds;
  if (totals.seconds - since_ < kSteadySeconds) return;
  program.vm().abort("time",
                     cat("the run made no node and reached no new code for ", kSteadySeconds,
                         " seconds, so it was ended early"),
                     Setting::kSeconds);
}

}  // namespace graphloop::advice
