// When a graph will reach 2 GB. That depends on all that its loop adds, at whatever intervals, on
// what is built from the loop's results, and on how large the graph is without either.
#include <cmath>

#include "advice/rules/rules.h"
#include "base/process_bytes.h"
#include "graph/graph_def.h"

namespace graphloop::advice {
namespace {

/// Longer names alone make a stack's later turns larger, but never by this much.
constexpr double kLeastSwelling = 1.3;
/// Past this, a turn's number would not survive JSON.
constexpr double kLastTurn = 1e15;

/// A graph's size as a function of the loop's turns.
struct Trend {
  double fixed_nodes = 0;
  double fixed_bytes = 0;
  double nodes = 0;  ///< These three are for each turn.
  double bytes = 0;
  double names = 0;
  double swelling = 0;  ///< Bytes for each turn squared.

  /// A name ends in a counter, which has one digit more for ten times the turns.
  double bytes_at(double turn, double measured_turns) const {
    const double digits = std::log10(std::max(1.0, turn / measured_turns));
    return fixed_bytes + turn * (bytes + names * digits + swelling * turn);
  }
};

/// In how many of a loop's turns a stack made nodes, and how many turns apart those were.
struct Rhythm {
  double times = 0;
  double interval = 1;
};

Rhythm rhythm_of(const Growth& growth, const Node* loop) {
  int64_t times = 1;
  for (const Repeat& repeat : growth.loops) {
    const int64_t own = repeat.across_runs + repeat.within_run;
    times += own;
    if (repeat.loop.node != loop) continue;
    if (own == 0) break;
    return {static_cast<double>(times),
            static_cast<double>(repeat.advance) / static_cast<double>(own)};
  }
  return {};
}

/// An op that takes all the variables or summaries so far is larger each time that it is made. This
/// is the part of the stack's bytes that came of that, judged by its last two doublings.
double swollen_bytes(const Growth& growth) {
  const std::vector<int64_t>& marks = growth.bytes_by_doubling;
  if (marks.size() < 3) return 0;
  const size_t last = marks.size() - 1;
  const double window = std::ldexp(1, static_cast<int>(last) - 2);
  const double earlier = static_cast<double>(marks[last - 1] - marks[last - 2]) / window;
  const double later = static_cast<double>(marks[last] - marks[last - 1]) / (2 * window);
  if (later < kLeastSwelling * earlier) return 0;
  const auto turns = static_cast<double>(growth.turns);
  const double slope = (later - earlier) / (1.5 * window);
  return std::min(slope * turns * turns / 2, static_cast<double>(growth.bytes));
}

/// `share` of the growth came of `turns` turns, and the rest would be there without them.
void add_to_trend(Trend& trend, const Growth& growth, double share, double turns) {
  const auto nodes = static_cast<double>(growth.nodes);
  const auto bytes = static_cast<double>(growth.bytes);
  const double swollen = swollen_bytes(growth);
  trend.fixed_nodes += (1 - share) * nodes;
  trend.fixed_bytes += (1 - share) * bytes;
  trend.nodes += share * nodes / turns;
  trend.bytes += share * (bytes - swollen) / turns;
  trend.names += share * static_cast<double>(growth.names) / turns;
  trend.swelling += share * swollen / (turns * turns);
}

class Forecaster {
 public:
  Forecaster(const Profile& profile, const Fault& fault, const Node* loop)
      : profile_(profile), fault_(fault), loop_(loop), graph_(fault.growth[0]->graph) {
    for (const Growth* growth : fault.growth) {
      const Rhythm rhythm = rhythm_of(*growth, loop);
      turns_ = std::max(turns_, (rhythm.times - 1) * rhythm.interval + 1);
    }
    if (turns_ < 2) turns_ = static_cast<double>(fault.finding.turns);
  }

  std::optional<Forecast> forecast() const {
    const Trend trend = fit();
    const auto is_past = [&](double turn) {
      return trend.bytes_at(turn, turns_) >= static_cast<double>(graph::kGraphDefLimit);
    };
    if (turns_ < 2 || !is_past(kLastTurn)) return std::nullopt;
    double before = 0;
    double turn = kLastTurn;
    while (turn - before > 1) {
      const double middle = std::floor((before + turn) / 2);
      (is_past(middle) ? turn : before) = middle;
    }
    // A node takes at least a byte, whatever a damaged record says.
    const int64_t nodes = std::llround(std::clamp(trend.fixed_nodes + turn * trend.nodes, 0.0,
                                                  static_cast<double>(graph::kGraphDefLimit)));
    const int64_t each = has_run() ? kProcessBytesPerRunNode : kProcessBytesPerNode;
    return Forecast{std::llround(turn), nodes * each + graph::kGraphDefLimit, std::llround(turns_)};
  }

 private:
  bool has_run() const {
    return std::ranges::any_of(profile_.run_sites,
                               [&](const RunSite& site) { return site.graph == graph_; }) ||
           graph_->was_run;
  }

  /// Whether it is repeated by the same loops, or is made once for each of their results.
  bool keeps_pace(const Growth& growth) const {
    if (contains(fault_.growth, &growth) || rhythm_of(growth, loop_).times > 1) return true;
    const Growth& first = *fault_.growth[0];
    if (growth.turns > 1 && !growth.loops.empty() && !first.loops.empty() &&
        growth.loops[0].loop.node == first.loops[0].loop.node) {
      return true;
    }
    const int64_t turns = fault_.finding.turns;
    return growth.first_node > first.first_node && first.rounds <= 2 &&
           (growth.turns == turns || growth.terms == turns + 1);
  }

  /// A gradient has nodes for each op that it goes through, and so grows as they do.
  double share_of_gradient(const Growth& gradient) const {
    double growing = 0;
    double all = 0;
    for (const Growth& growth : profile_.growth) {
      if (growth.graph != graph_ || growth.first_node >= gradient.first_node ||
          growth.makes_variables || profile_.calls(*growth.place().node, kDifferentiates)) {
        continue;
      }
      all += static_cast<double>(growth.nodes);
      if (keeps_pace(growth)) growing += static_cast<double>(growth.nodes);
    }
    return all > 0 ? growing / all : 0;
  }

  Trend fit() const {
    Trend trend;
    for (const Growth& growth : profile_.growth) {
      if (growth.graph != graph_) continue;
      const Rhythm rhythm = rhythm_of(growth, loop_);
      const double share = keeps_pace(growth) ? 1
                           : profile_.calls(*growth.place().node, kDifferentiates)
                               ? share_of_gradient(growth)
                               : 0;
      add_to_trend(trend, growth, share, std::max(turns_, rhythm.times * rhythm.interval));
    }
    return trend;
  }

  const Profile& profile_;
  const Fault& fault_;
  const Node* loop_;
  const GraphSummary* graph_;
  double turns_ = 0;  ///< From the first that made nodes to the last.
};

}  // namespace

std::optional<Forecast> forecast_of(const Profile& profile, const Fault& fault, const Node* loop) {
  return Forecaster(profile, fault, loop).forecast();
}

}  // namespace graphloop::advice
