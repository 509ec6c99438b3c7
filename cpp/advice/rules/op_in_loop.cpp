// The rule for ops that are made between runs.
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kOpInLoopText = R"(
In TensorFlow 1.x a call such as `tf.assign`, `x[i]`, `iterator.get_next()`, `tf.train.Saver()` or
`optimizer.minimize` computes nothing: it adds nodes to the graph, and no node is ever removed. Made
between runs, they pile up, and each new one makes the next `Session.run` prepare the graph again.
The job slows down step by step, and in the end runs out of memory or reaches the 2 GB limit.

```python
for step in range(steps):
    sess.run(tf.assign(weights, next_weights()))
```

Build the op once, with a placeholder for what changes:

```python
weights_in = tf.placeholder(tf.float32, [784, 10])
assign_weights = tf.assign(weights, weights_in)
for step in range(steps):
    sess.run(assign_weights, feed_dict={weights_in: next_weights()})
```

It is a warning from 10 rounds of building and running, or from 3 that add 200 nodes or 1 MB, and
an error when the graph was finalized. If a flag or a file sets the number of rounds, any number is a
warning. Ops made inside helpers and methods count too. Growth that stops in the first half of its
loop and within 200 rounds, as a cache of ops does, gets only a note. So does setting each variable
once.
)";

std::vector<Fault> find_ops_in_loops(const Profile& profile) {
  std::vector<Fault> faults = growth_between_runs(profile);
  std::erase_if(faults, [&](const Fault& fault) { return rebuilds_a_model(profile, fault); });
  for (Fault& fault : faults) {
    Finding& finding = fault.finding;
    finding.message = finding.severity == Severity::kError
                          ? cat("This adds ", describe_turn(finding),
                                " to a graph that has been finalized, which TensorFlow refuses.")
                          : cat("Ops are made between runs: ", describe_rounds(fault),
                                ". The graph keeps them all, and is prepared again for each run.");
    finding.by_hand =
        "Make these ops once, before the first run, with a placeholder for each value that "
        "changes. Then call sess.graph.finalize(), which turns any further growth into an error.";
  }
  return faults;
}

}  // namespace

extern const Rule kOpInLoop = {
    .id = "op-in-loop",
    .code = "GL003",
    .rank = 20,
    .summary = "Ops are made between runs, so the graph grows at every step.",
    .text = kOpInLoopText,
    .find = find_ops_in_loops,
};

}  // namespace graphloop::advice
