// What the rules for the libraries' own traces share: telling them apart, and weighing them.
#include <map>

#include "advice/rules/rules.h"

namespace graphloop::advice {
namespace {

constexpr size_t kFewestLibraryTraces = 3;

/// The most that one line made by one way from the top. A helper that several lines call once each
/// has not been repeated.
const Trace* busiest_of(const Fault& fault, size_t& repeats) {
  std::map<std::tuple<const Node*, const Node*, std::string>, size_t> counts;
  const Trace* busiest = nullptr;
  for (const Trace* trace : fault.traces) {
    const size_t count =
        ++counts[{trace->call[0].node, trace->call.back().node, trace->graph->name}];
    if (count > repeats) std::tie(busiest, repeats) = std::pair(trace, count);
  }
  return busiest;
}

void add_targets(Fault& fault, const Stack& stack) {
  for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
    const Node& routine = routine_of(*frame->node);
    fault.targets.push_back(*frame);
    if (routine.is(NodeKind::kFunction)) fault.targets.push_back({frame->file, &routine});
  }
}

}  // namespace

bool is_pipeline_trace(const Trace& trace) { return trace.graph->name.starts_with("Dataset_"); }

bool is_vectorising_trace(const Profile& profile, const Trace& trace) {
  return profile.calls(*trace.call.back().node, kVectorizes);
}

std::vector<Fault> library_traces_by(const Profile& profile, const TraceKey& key_of) {
  std::vector<Fault> faults;
  Nodes keys;
  for (const Trace& trace : profile.library) {
    const Node* key = trace.call.empty() ? nullptr : key_of(trace);
    if (key == nullptr) continue;
    add_once(keys, key);
    faults.resize(keys.size());
    faults[std::ranges::find(keys, key) - keys.begin()].traces.push_back(&trace);
  }
  return faults;
}

size_t measure_library_traces(const Profile& profile, Fault& fault) {
  size_t repeats = 0;
  const Trace& trace = *busiest_of(fault, repeats);
  if (!trace.loops.empty()) {
    // The loop that took as many turns, if there is one.
    const auto loop = std::ranges::find_if(trace.loops, [&](const Place& one) {
      return std::cmp_greater_equal(profile.turns_of(*one.node), repeats);
    });
    fault.loop = loop != trace.loops.end() ? *loop : trace.loops.back();
    fault.count_is_input = repeats > 1 &&
                           std::cmp_equal(profile.turns_of(*fault.loop.node), repeats) &&
                           count_is_input(profile, trace.call, fault.loop);
  }
  if (repeats < kFewestLibraryTraces && !fault.count_is_input) return 0;
  std::iter_swap(fault.traces.begin(), std::ranges::find(fault.traces, &trace));
  for (const Trace* one : fault.traces) {
    fault.finding.nodes += one->nodes;
    fault.finding.bytes += one->bytes;
  }
  set_rates(fault.finding, std::ssize(fault.traces));
  add_locations(fault.finding, trace.call);
  if (fault.loop.node != nullptr) add_locations(fault.finding, {&fault.loop, 1});
  add_targets(fault, trace.call);
  return repeats;
}

}  // namespace graphloop::advice
