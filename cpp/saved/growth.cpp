// Sums over kinds, their differences, and the forecast.
#include "saved/growth.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

namespace graphloop::saved {
namespace {

using Shares = std::map<std::string_view, Amount>;

std::vector<Share> heaviest_first(const Shares& shares) {
  std::vector<Share> list;
  for (const auto& [name, amount] : shares) {
    if (amount.nodes > 0) list.push_back({std::string(name), amount});
  }
  std::ranges::stable_sort(list, std::greater(),
                           [](const Share& each) { return each.amount.bytes; });
  return list;
}

void add_by_op(Shares& shares, const Survey& graph, int64_t sign) {
  for (const Kind& kind : graph.kinds.all()) {
    for (const Amount& part : {kind.in_graph, kind.in_functions})
      shares[kind.op] += {sign * part.nodes, sign * part.bytes};
  }
}

std::string_view outermost_scope(std::string_view name) {
  const std::string_view scope = name.substr(0, name.find('/'));
  const size_t last = scope.find_last_not_of("0123456789");
  const bool has_counter =
      last != std::string_view::npos && last + 1 < scope.size() && scope[last] == '_';
  return has_counter ? scope.substr(0, last) : scope;
}

int64_t nodes_missing(const Survey& earlier, const Survey& later) {
  std::map<uint64_t, int64_t> surplus;
  for (const Kind& kind : earlier.kinds.all()) surplus[kind.hash] += kind.in_graph.nodes;
  for (const Kind& kind : later.kinds.all()) surplus[kind.hash] -= kind.in_graph.nodes;
  int64_t missing = 0;
  for (const auto& [hash, nodes] : surplus) missing += std::max<int64_t>(0, nodes);
  return missing;
}

}  // namespace

std::vector<Share> shares_by_op(const Survey& graph) {
  Shares shares;
  add_by_op(shares, graph, 1);
  return heaviest_first(shares);
}

std::vector<Share> shares_by_scope(const Survey& graph) {
  Shares shares;
  for (const Kind& kind : graph.kinds.all()) shares[outermost_scope(kind.name)] += kind.in_graph;
  return heaviest_first(shares);
}

std::optional<int64_t> turns_left(const Pace& pace) {
  if (pace.added <= 0 || pace.turns <= 0) return std::nullopt;
  const auto turns = static_cast<double>(pace.turns);
  const auto so_far = static_cast<double>(std::max(pace.turns, pace.turns_so_far));
  const auto room = static_cast<double>(std::max<int64_t>(0, kGraphDefLimit - pace.bytes));
  double left = 0;
  // A name's counter has one digit more for ten times the turns. This settles in a few rounds.
  for (int round = 0; round < 20; ++round) {
    const double digits = std::log10((so_far + left) / so_far);
    left = room * turns /
           (static_cast<double>(pace.added) + (static_cast<double>(pace.names) * digits));
  }
  constexpr double kLastTurn = 1e15;
  return left < kLastTurn ? std::optional(std::llround(std::ceil(left))) : std::nullopt;
}

Growth growth_between(const Contents& earlier, const Contents& later,
                      const std::vector<Series>& series, std::optional<Steps> steps) {
  const Survey& before = *earlier.graph;
  const Survey& after = *later.graph;
  Shares ops;
  add_by_op(ops, after, 1);
  add_by_op(ops, before, -1);
  Growth growth{{after.node_count() - before.node_count(), after.bytes - before.bytes},
                heaviest_first(ops),
                nodes_missing(before, after)};
  std::map<std::pair<uint64_t, Form>, int64_t> turns_before;
  for (const Series& each : series_of(earlier)) turns_before[{each.key, each.form}] = each.turns;
  for (const Series& each : series) {
    const int64_t added = each.turns - turns_before[{each.key, each.form}];
    // It may have been too short to be found, but it has grown no more than its op has.
    const int64_t most = each.op.empty() ? added : ops[each.op].nodes;
    growth.added_turns.push_back(std::max<int64_t>(0, std::min(added, most)));
  }
  growth.steps = steps;
  if (!steps || growth.missing > 0 || growth.added.nodes <= 0) return growth;
  const Pace pace{after.bytes, growth.added.bytes, steps->later - steps->earlier,
                  after.names_written() - before.names_written(), steps->later};
  if (const auto left = turns_left(pace)) growth.step_at_limit = steps->later + *left;
  return growth;
}

}  // namespace graphloop::saved
