// The rule for a loop that is written as recursion, or with `reduce` or `map`.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kUnrolledCallsText = R"(
Recursion, `functools.reduce`, `itertools.accumulate` and `map` are Python loops in another form.
Each call leaves its own copy of its ops in the graph.

```python
total = functools.reduce(lambda total, row: total * decay + row, rows)
```

TensorFlow has a loop of the graph's for each: `tf.foldl`, `tf.scan`, `tf.map_fn`, and for
recursion `tf.while_loop`.

```python
total = tf.foldl(lambda total, row: total * decay + row, tf.stack(rows))
```

It is a warning from about 200 calls that add 200 nodes. Calls that make variables are building
layers, and are not reported.
)";

constexpr int64_t kManyCalls = 200;
constexpr int64_t kManyCallsNodes = 200;

/// What a loop of the graph's would use in place of this call of Python's, or "".
std::string_view graph_form_of(const Profile& profile, const Node& call) {
  const std::string_view symbol =
      Call::matches(call) ? profile.api->symbol(call) : std::string_view();
  if (is_one_of(symbol, {"functools.reduce", "reduce"})) return "tf.foldl";
  if (symbol == "itertools.accumulate") return "tf.scan";
  return is_one_of(symbol, {"map", "itertools.starmap"}) ? "tf.map_fn" : "";
}

/// The call in the stack that leads back to itself, or that calls a function for each item.
Place repeating_call(const Profile& profile, const Stack& stack) {
  Nodes outer;
  for (const Place& frame : stack) {
    if (contains(outer, frame.node)) return frame;
    outer.push_back(frame.node);
    // `map` is lazy, so the frame is at whatever takes its items.
    const Node* call = frame.node;
    if (Call::matches(*call) && is_one_of(profile.api->symbol(*call), {"list", "tuple", "sum"}))
      call = Call(*call).argument(0);
    if (call != nullptr && !graph_form_of(profile, *call).empty()) return {frame.file, call};
  }
  return {};
}

/// The profile counts the turns of loops alone, so this is read from what else it has.
int64_t rough_calls(const Profile& profile, const Fault& fault) {
  const Node& call = *fault.loop.node;
  int64_t calls = 0;
  if (!graph_form_of(profile, call).empty()) {
    for (const Node* given : call.children) calls = std::max(calls, profile.value(*given).length);
  }
  for (const Growth* growth : fault.growth) {
    calls = std::max(calls, profile.observed(*growth->place().node).evaluations);
  }
  return calls;
}

/// Two recursive calls in one function are one fault.
const Node* identity_of(const Profile& profile, const Node& call) {
  return graph_form_of(profile, call).empty() ? &scope_of(call) : &call;
}

std::vector<Fault> group_by_call(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Growth& growth : profile.growth) {
    // What is made in the turns of a loop, or again after a run, is for the other rules.
    if (growth.turns > 1 || !growth.loops.empty()) continue;
    const Place call = repeating_call(profile, growth.stack);
    if (call.node == nullptr) continue;
    auto fault = std::find_if(faults.begin(), faults.end(), [&](const Fault& other) {
      return identity_of(profile, *other.loop.node) == identity_of(profile, *call.node);
    });
    if (fault == faults.end()) fault = faults.insert(fault, {.loop = call});
    if (fault->growth.empty() || fault->growth[0]->graph == growth.graph) {
      fault->growth.push_back(&growth);
    }
  }
  return faults;
}

std::vector<Fault> find_unrolled_calls(const Profile& profile) {
  std::vector<Fault> faults;
  for (Fault& fault : group_by_call(profile)) {
    if (any_has(fault.growth, &Growth::makes_variables)) continue;
    measure_growth(fault, 1);
    Finding& finding = fault.finding;
    if (finding.nodes < kManyCallsNodes || rough_calls(profile, fault) < kManyCalls) continue;
    const std::string_view form = graph_form_of(profile, *fault.loop.node);
    const std::string& symbol = profile.api->symbol(*fault.loop.node);
    finding.message = cat(
        form.empty() ? "This recursion" : cat("This `", symbol.substr(symbol.find('.') + 1), "`"),
        " is unrolled into the graph: about ", count_of(finding.nodes, "node"), " (",
        format_bytes(finding.bytes), "), and more with every call.");
    finding.by_hand = cat("Write it with ", form.empty() ? "tf.while_loop" : form,
                          ". Or make it a `for` loop, for which graphloop has fixes.");
    fault.targets = {fault.loop};
    Fault by_call = fault;
    set_rates(by_call.finding, rough_calls(profile, fault));
    fault.loop_loses = why_a_loop_loses(profile, by_call);
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kUnrolledCalls = {
    .id = "unrolled-calls",
    .code = "GL002",
    .rank = 15,
    .summary = "Recursion, reduce or map copies a function's ops into the graph for every call.",
    .text = kUnrolledCallsText,
    .find = find_unrolled_calls,
};

}  // namespace graphloop::advice
