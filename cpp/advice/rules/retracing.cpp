// The rule for a tf.function that is traced again and again.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kRetracingText = R"(
A `tf.function` builds a new graph for each new Python argument and each new shape, and keeps them
all. One that is made again for each call starts with no graph at all. Tracing is far slower than
running, so the function ends up slower than eager code, and memory grows with every call.

```python
for step in range(1000):
    train_step(batch, step)
```

Pass what changes as a tensor:

```python
for step in range(1000):
    train_step(batch, tf.constant(step))
```

It is a warning from 6 traces made by the same calls, or from 2 if each turn makes one and a flag or
a file sets the number of turns. A function that is made again because it closes over a new model has
to be traced again, and gets only a note. So do fewer than 10 traces that are all made in the first
quarter of their loop, as those for a few bucket sizes are.
)";

constexpr size_t kFewestTraces = 3;
constexpr size_t kTracesThatWarn = 6;
constexpr size_t kMostBuckets = 9;

using Reason = modules::TraceReason::Kind;

/// Whether each new function works on new variables, so that no trace could be shared.
bool has_new_model_each_time(const Profile& profile, const Node& definition) {
  const Nodes variables = find_all(definition, [&](const Node& node) {
    return node.is_expression() && is_variable(node) && is_read(node) &&
           (!node.is(NodeKind::kName) || !within(profile.api->owner(node), definition));
  });
  const auto is_new = [&](const Node* variable) {
    const Observed seen = profile.observed(*variable);
    return seen.varies && (seen.last.kind == Kind::kVariable || seen.last.kind == Kind::kOther);
  };
  const bool is_method = class_of_method(definition) != nullptr;
  return std::any_of(variables.begin(), variables.end(), is_new) ||
         (is_method && is_new(Definition(definition).parameters[0]));
}

bool are_a_few_buckets(const Profile& profile, const Fault& fault) {
  const Trace& last = *fault.traces.back();
  return fault.traces.size() <= kMostBuckets && !last.loops.empty() &&
         profile.turns_of(*last.loops[0].node) >= 4 * (last.turn + 1);
}

/// Whether a few traces were one for each turn, for a reason that more turns would not exhaust.
bool traces_each_turn(const Profile& profile, const Fault& fault, size_t repeats) {
  const Trace& last = *fault.traces.back();
  const bool is_new_number = last.reason.kind == Reason::kPythonValue &&
                             last.reason.after.find_first_of("-0123456789") == 0;
  return repeats > 1 && (is_new_number || fault.is_made_again()) &&
         std::ranges::none_of(fault.traces, [](const Trace* one) { return one->loops.empty(); }) &&
         std::cmp_equal(profile.turns_of(*last.loops.back().node), repeats);
}

std::string cause_of_traces(const Fault& fault) {
  if (fault.is_made_again()) return "it is made into a new tf.function each time";
  const modules::TraceReason& reason = fault.traces.back()->reason;
  const std::string change = cat(" (", reason.before, ", then ", reason.after, ")");
  const std::string name = cat("`", reason.argument, "`");
  switch (reason.kind) {
    case Reason::kPythonValue:
      return cat(name, " is a Python value, and each new one needs a trace", change);
    case Reason::kShape: return cat("the shape of ", name, " changes", change);
    case Reason::kDType: return cat("the dtype of ", name, " changes", change);
    case Reason::kStructure: return cat("the structure of ", name, " changes", change);
    default: return cat(name, " is a new object each time");
  }
}

/// The most traces that any one call made: several calls with a trace each are no fault.
const Trace* busiest_call(const Fault& fault, size_t& count) {
  std::unordered_map<const Node*, size_t> counts;
  const Trace* busiest = nullptr;
  for (const Trace* trace : fault.traces) {
    const size_t so_far = ++counts[trace->call.front().node];
    if (so_far > count) std::tie(busiest, count) = std::pair(trace, so_far);
  }
  return busiest;
}

std::vector<Fault> group_by_definition(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Trace& trace : profile.traces) {
    if (trace.definition.node == nullptr || trace.call.empty()) continue;
    auto fault = std::find_if(faults.begin(), faults.end(), [&](const Fault& other) {
      return other.targets[0].node == trace.definition.node;
    });
    if (fault == faults.end()) fault = faults.insert(fault, {.targets = {trace.definition}});
    fault->traces.push_back(&trace);
  }
  return faults;
}

std::vector<Fault> find_retracing(const Profile& profile) {
  const std::vector<Fault> all = group_by_definition(profile);
  std::vector<Fault> faults;
  for (Fault fault : all) {
    size_t repeats = 0;
    const Trace& trace = *busiest_call(fault, repeats);
    // A function that is traced as part of another's trace only follows that one.
    const bool follows = std::any_of(all.begin(), all.end(), [&](const Fault& outer) {
      return outer.traces.size() >= kFewestTraces &&
             outer.targets[0].node != fault.targets[0].node &&
             within(*trace.call.back().node, *outer.targets[0].node);
    });
    if (follows) continue;
    fault.count_is_input = repeats < kTracesThatWarn && traces_each_turn(profile, fault, repeats) &&
                           count_is_input(profile, trace.call, trace.loops.back());
    if (repeats < kFewestTraces && !fault.count_is_input) continue;

    Finding& finding = fault.finding;
    for (const Trace* one : fault.traces) {
      finding.nodes += one->nodes;
      finding.bytes += one->bytes;
    }
    set_rates(finding, std::ssize(fault.traces));
    if (!trace.loops.empty()) fault.loop = trace.loops.back();
    add_locations(finding, trace.call);
    if (fault.loop.node != nullptr) add_locations(finding, {&fault.loop, 1});
    add_locations(finding, fault.targets);

    // What a library's function is given, a sketch does not know, and so cannot see change.
    const bool is_entered = profile.estimated && trace.loops.empty();
    const bool unavoidable =
        fault.is_made_again()
            ? !is_entered && has_new_model_each_time(profile, *trace.definition.node)
            : are_a_few_buckets(profile, fault);
    finding.severity = (repeats >= kTracesThatWarn || fault.count_is_input) && !unavoidable
                           ? Severity::kWarning
                           : Severity::kInfo;
    finding.message =
        cat("`", trace.graph->name, "` is traced ", count_of(finding.turns, "time"), ", at ",
            describe_turn(finding), " each, because ", cause_of_traces(fault), ".");
    finding.by_hand =
        "Make the tf.function once, outside any loop. Pass what changes as tensors, and give it "
        "an input_signature with None for each dimension that changes.";
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kRetracing = {
    .id = "retracing",
    .code = "GL005",
    .rank = 40,
    .summary = "A tf.function builds a new graph for call after call.",
    .text = kRetracingText,
    .find = find_retracing,
};

}  // namespace graphloop::advice
