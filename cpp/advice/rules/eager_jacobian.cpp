// The rule for a Jacobian that is taken eagerly again and again.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kEagerJacobianText = R"(
`tape.jacobian`, `tape.batch_jacobian` and `tf.vectorized_map` work by vectorising a graph. Called
from eager code they first have to trace one, and they do so in every call.

```python
for step in range(100):
    with tf.GradientTape() as tape:
        tape.watch(point)
        error = residual(point)
    slope = tape.jacobian(error, point)
```

Put the tape and the Jacobian in a `tf.function`, which is traced once:

```python
@tf.function
def linearise(point):
    with tf.GradientTape() as tape:
        tape.watch(point)
        error = residual(point)
    return error, tape.jacobian(error, point)
```

It is a warning from 6 traces at one call, or from 2 if a flag or a file sets the number of turns.
)";

constexpr size_t kJacobiansThatWarn = 6;

std::vector<Fault> find_eager_jacobians(const Profile& profile) {
  const auto key_of = [&](const Trace& trace) -> const Node* {
    return is_vectorising_trace(profile, trace) ? &statement_of(*trace.call.back().node) : nullptr;
  };
  std::vector<Fault> faults;
  for (Fault& fault : library_traces_by(profile, key_of)) {
    const size_t repeats = measure_library_traces(profile, fault);
    if (repeats == 0) continue;
    Finding& finding = fault.finding;
    const bool warns = repeats >= kJacobiansThatWarn || fault.count_is_input;
    finding.severity = warns ? Severity::kWarning : Severity::kInfo;
    const std::string& symbol = profile.api->symbol(*fault.traces[0]->call.back().node);
    finding.message = cat("TensorFlow is retracing: ", count_of(finding.turns, "trace"), " of ",
                          describe_turn(finding), " each, because `",
                          symbol.substr(symbol.rfind('.') + 1), "` is called from eager code.");
    finding.by_hand =
        "Move the call, with its tape, into a tf.function that is made once and is given tensors.";
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kEagerJacobian = {
    .id = "eager-jacobian",
    .code = "GL011",
    .rank = 46,
    .summary = "TensorFlow retraces for each Jacobian that is taken eagerly.",
    .text = kEagerJacobianText,
    .find = find_eager_jacobians,
};

}  // namespace graphloop::advice
