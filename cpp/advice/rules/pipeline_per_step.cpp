// The rule for a tf.data pipeline that is built again and again.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kPipelinePerStepText = R"(
`Dataset.map`, `filter`, `flat_map` and `from_generator` trace their function as soon as they are
called, and share no trace with an earlier call. A pipeline that is built in every step is retraced
in every step.

```python
for step in range(steps):
    for batch in rows.map(prepare).batch(32):
        train(batch)
```

Build it once. A dataset starts from its beginning each time that it is gone over:

```python
batches = rows.map(prepare).batch(32)
for step in range(steps):
    for batch in batches:
        train(batch)
```

It is a warning from 16 traces at one call, and a note from 8.
)";

constexpr size_t kPipelinesNoted = 8;
constexpr size_t kPipelinesThatWarn = 16;

std::vector<Fault> find_pipelines_per_step(const Profile& profile) {
  const auto key_of = [](const Trace& trace) -> const Node* {
    if (!is_pipeline_trace(trace)) return nullptr;
    return trace.loops.empty() ? trace.call[0].node : trace.loops.back().node;
  };
  std::vector<Fault> faults;
  for (Fault& fault : library_traces_by(profile, key_of)) {
    const size_t repeats = measure_library_traces(profile, fault);
    if (repeats < kPipelinesNoted) continue;
    Finding& finding = fault.finding;
    finding.severity = repeats >= kPipelinesThatWarn ? Severity::kWarning : Severity::kInfo;
    finding.message =
        cat("tf.data is retracing: ", count_of(finding.turns, "trace"), " of ",
            describe_turn(finding), " each, because the pipeline is built again each time.");
    finding.by_hand =
        "Build the pipeline once, and go over it again. If its data changes, have a generator "
        "supply "
        "that, or apply one tf.function to each batch in place of `map`.";
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kPipelinePerStep = {
    .id = "pipeline-per-step",
    .code = "GL009",
    .rank = 44,
    .summary = "tf.data retraces, because a pipeline is built again at each step.",
    .text = kPipelinePerStepText,
    .find = find_pipelines_per_step,
};

}  // namespace graphloop::advice
