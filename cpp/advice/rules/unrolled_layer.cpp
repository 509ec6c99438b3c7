// The rule for a recurrent layer that copies its cell into the graph for every step.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kUnrolledLayerText = R"(
With `unroll=True`, a recurrent layer of Keras goes over the steps of its input in a Python loop, and
leaves a copy of its cell in the graph for each. That pays for a few steps. For a long sequence, the
graph and its gradient take seconds to trace.

```python
layer = keras.layers.LSTM(64, unroll=True)
```

Leave the option out, and the layer makes one loop in the graph:

```python
layer = keras.layers.LSTM(64)
```

It is a warning from 32 steps. A layer that is run so often that a loop in the graph would
[lose more than it saves](fixes.md#a-fix-must-pay) gets a note.
)";

constexpr int64_t kStepsThatWarn = 32;

std::vector<Fault> find_unrolled_layers(const Profile& profile) {
  std::vector<Fault> faults;
  for (const LibraryRepeat& steps : profile.repeats) {
    if (steps.kind != modules::RepeatEvent::Kind::kUnrolledSteps || steps.count < kStepsThatWarn ||
        steps.declared.empty() || steps.stack.empty())
      continue;
    Fault fault{.repeat = &steps, .targets = {steps.declared.back()}};
    for (const Growth& growth : profile.growth) {
      if (growth.place().node == steps.stack.back().node) fault.growth.push_back(&growth);
    }
    if (fault.growth.empty()) continue;
    Finding& finding = fault.finding;
    finding.nodes = steps.nodes;
    finding.bytes = steps.bytes;
    set_rates(finding, steps.count);
    add_locations(finding, steps.declared);
    add_locations(finding, steps.stack);
    finding.message =
        cat("This layer is unrolled into the graph: ", describe_turn(finding), " a step, ",
            count_of(finding.nodes, "node"), " in ", count_of(steps.count, "step"), ".");
    finding.by_hand = "Leave out `unroll=True`.";
    fault.loop_loses = why_a_loop_loses(profile, fault);

    // A layer that several calls traced is reported once, and stays if any of them runs it often.
    const auto twin = std::ranges::find(faults, fault.targets[0].node,
                                        [](const Fault& other) { return other.targets[0].node; });
    if (twin == faults.end()) {
      faults.push_back(std::move(fault));
    } else if (twin->loop_loses.empty()) {
      twin->loop_loses = fault.loop_loses;
    }
  }
  return faults;
}

}  // namespace

extern const Rule kUnrolledLayer = {
    .id = "unrolled-layer",
    .code = "GL012",
    .rank = 18,
    .summary = "A recurrent layer with `unroll=True` copies its cell for every step.",
    .text = kUnrolledLayerText,
    .find = find_unrolled_layers,
};

}  // namespace graphloop::advice
