// The figures and locations that every finding has.
#include <cmath>
#include <map>

#include "advice/rules/rules.h"
#include "base/process_bytes.h"
#include "base/text.h"

namespace graphloop::advice {

void add_locations(Finding& finding, std::span<const Place> frames) {
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    Location location = frame->location();
    const Node& node = *frame->node;
    if (is_loop_statement(node) || node.is(NodeKind::kFunction)) {
      location.end = sibling(body_of(node), -1)->end;
    }
    const bool known =
        std::any_of(finding.locations.begin(), finding.locations.end(), [&](const Location& other) {
          return other.file == location.file && other.line == location.line;
        });
    if (!known) finding.locations.push_back(location);
  }
}

void set_rates(Finding& finding, int64_t turns) {
  finding.turns = turns;
  finding.nodes_per_turn = static_cast<double>(finding.nodes) / static_cast<double>(turns);
  finding.bytes_per_turn = static_cast<double>(finding.bytes) / static_cast<double>(turns);
}

void measure_growth(Fault& fault, int64_t turns) {
  constexpr size_t kMostOtherLines = 32;
  Finding& finding = fault.finding;
  const auto line_of = [](const Growth* growth) {
    return std::pair(growth->place().file, growth->place().line());
  };
  const auto weight_of = [](const Growth* growth) {
    return growth->nodes * kProcessBytesPerNode + growth->bytes;
  };
  std::map<std::pair<const SourceFile*, int>, int64_t> weights;
  for (const Growth* growth : fault.growth) {
    finding.nodes += growth->nodes;
    finding.bytes += growth->bytes;
    finding.is_at_least |= growth->has_unknown_ops;
    weights[line_of(growth)] += weight_of(growth);
  }
  const Growth* guilty =
      *std::max_element(fault.growth.begin(), fault.growth.end(), [&](auto* a, auto* b) {
        return std::pair(weights[line_of(a)], weight_of(a)) <
               std::pair(weights[line_of(b)], weight_of(b));
      });
  add_locations(finding, guilty->stack);
  if (fault.loop.node != nullptr) add_locations(finding, {&fault.loop, 1});
  for (const Growth* growth : fault.growth) {
    const Location at = growth->place().location();
    const auto is_there = [&](const Location& other) {
      return other.file == at.file && other.line == at.line;
    };
    if (finding.other_lines.size() < kMostOtherLines &&
        std::ranges::none_of(finding.locations, is_there) &&
        std::ranges::none_of(finding.other_lines, is_there))
      finding.other_lines.push_back(at);
  }
  set_rates(finding, turns);
}

std::string describe_turn(const Finding& finding) {
  const int64_t nodes = std::max<int64_t>(1, std::llround(finding.nodes_per_turn));
  if (finding.is_at_least) return cat("at least ", count_of(nodes, "node"));
  const bool exact = nodes * finding.turns == finding.nodes;
  return cat(exact ? "" : "about ", count_of(nodes, "node"), " (",
             format_bytes(std::llround(finding.bytes_per_turn)), ")");
}

}  // namespace graphloop::advice
