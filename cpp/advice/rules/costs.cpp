// Weighs what a loop in the graph saves in building against what it costs in every run.
#include <cmath>

#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// Microseconds on TensorFlow 2.19, as docs/performance.md measures them.
struct Costs {
  double build_node, run_node;
  double build_loop, build_body_node, enter_loop, run_turn, run_body_node;
};

/// For a tf.function and a session, without a gradient and with one.
constexpr Costs kCosts[2][2] = {
    {{400, 0.11, 15'000, 300, 8.6, 3.6, 0.14}, {660, 0.34, 44'000, 2200, 24, 8.3, 0.87}},
    {{260, 0.097, 5800, 270, 3.8, 1.8, 0.13}, {920, 0.33, 20'000, 1400, 24, 6.2, 0.61}},
};
/// A smaller loss is within the error of those figures, or too short to notice.
constexpr double kLeastLossRatio = 1.15;
constexpr double kLeastLoss = 50'000;

/// How often the graph that holds the growth ran it. A function may also be called by the trace of
/// another, and then runs when that does.
int64_t runs_of(const Profile& profile, const Growth& growth) {
  int64_t runs = 0;
  for (const RunSite& site : profile.run_sites) {
    if (site.graph == growth.graph && site.needs(growth.last_node)) runs += site.runs;
  }
  for (const Trace& trace : profile.traces) {
    const bool is_around =
        trace.definition.node != nullptr && has_frame_in(growth.stack, *trace.definition.node);
    if (trace.graph == growth.graph || is_around) runs = std::max(runs, trace.calls);
  }
  for (const Trace& trace : profile.library) {
    if (!trace.call.empty() && growth.passes(*trace.call.back().node))
      runs = std::max(runs, trace.calls);
  }
  return runs;
}

}  // namespace

std::string why_a_loop_loses(const Profile& profile, const Fault& fault) {
  const Growth& last = **std::ranges::max_element(fault.growth, {}, &Growth::nodes);
  const bool has_gradient = std::ranges::any_of(profile.growth, [&](const Growth& other) {
    return other.graph == last.graph && other.first_node > last.last_node &&
           profile.calls(*other.place().node, kDifferentiates);
  });
  const Costs& costs = kCosts[profile.tf1 ? 1 : 0][has_gradient ? 1 : 0];
  const int64_t count = runs_of(profile, last);
  const auto runs = static_cast<double>(count);
  const auto turns = static_cast<double>(fault.finding.turns);
  const double body = fault.finding.nodes_per_turn;
  const double unrolled = turns * body * (costs.build_node + runs * costs.run_node);
  const double rolled =
      costs.build_loop + body * costs.build_body_node +
      runs * (costs.enter_loop + turns * (costs.run_turn + body * costs.run_body_node));
  if (rolled < kLeastLossRatio * unrolled || rolled - unrolled < kLeastLoss) return "";
  return cat("But it is run ", count_of(count, "time"),
             ", and on TensorFlow a loop in the graph would take an estimated ",
             format_count(std::llround(rolled / 1000)), " ms to build and run, against ",
             format_count(std::llround(unrolled / 1000)), " ms.");
}

}  // namespace graphloop::advice
