// The rule for a model or subgraph that is built again for each sample, fold or trial.
#include <array>

#include "advice/fixes/fixes.h"
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kGraphPerItemText = R"(
Closing a session frees its values, but not its graph. Code that builds a model for each fold, or a
chain of ops for each sentence, adds every one of them to the same default graph.

```python
for train, test in folds:
    loss, step = build_model()
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())  # also those of every earlier fold
```

Build one model and initialise it again for each item. If the items need different graphs, give
each a fresh one.

The limits for a warning are those of `op-in-loop`. This rule takes its place when each round makes
variables, or when most of a round's nodes come from a loop of its own.

| fix | what it does |
|---|---|
| `hoist` | Builds one shared graph, with placeholders. A loop over the item becomes `tf.foldl`. |
| `reset-graph` | Calls `tf.reset_default_graph()` at the start of each turn. |
| `build-once` | Moves the building into a cached function, so that it happens on first use. |
| `carry-variables` | Gives each turn a fresh graph, and carries only the variables' values over. |
)";

std::vector<Fault> find_graphs_per_item(const Profile& profile) {
  std::vector<Fault> faults = growth_between_runs(profile);
  std::erase_if(faults, [](const Fault& fault) { return !rebuilds_a_model(fault); });
  for (Fault& fault : faults) {
    Finding& finding = fault.finding;
    finding.message =
        cat("A subgraph is built for each item: ", describe_turn(finding), " each time, ",
            count_of(finding.turns, "time"), ". All of them stay in the one graph",
            finding.severity == Severity::kError ? ", which has been finalized." : ".");
    finding.by_hand =
        "Build it once with placeholders, and run its initializer again for each item. If items "
        "need different graphs, build each inside `with tf.Graph().as_default():`.";
  }
  return faults;
}

constexpr std::array kGraphPerItemFixes = {&kHoist, &kResetGraph, &kBuildOnce, &kCarryVariables};

}  // namespace

const Rule kGraphPerItem = {
    {"graph-per-item", "A model or subgraph is built again for each sample or fold.",
     kGraphPerItemText},
    find_graphs_per_item,
    kGraphPerItemFixes,
};

}  // namespace graphloop::advice
