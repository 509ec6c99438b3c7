// The rule for a model or subgraph that is built again for each sample, fold or trial.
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

A function that recurses over each item's structure, such as a parse tree, is reported here too, in
1.x and under `tf.function`.

```python
def encode(tree):
    if isinstance(tree, int):
        return tf.gather(words, [tree])
    return tf.tanh(tf.matmul(tf.concat([encode(tree[0]), encode(tree[1])], 1), join))
```

Its fix is dynamic batching, with no library. Plain Python numbers the tree's nodes, and one
`tf.while_loop` is fed that table and computes the nodes of each depth together.
[Fixes](fixes.md#recursion-over-trees) says which models it takes.
)";

std::vector<Fault> find_graphs_per_item(const Profile& profile) {
  std::vector<Fault> faults = growth_between_runs(profile);
  std::erase_if(faults, [&](const Fault& fault) { return !rebuilds_a_model(profile, fault); });
  for (Fault& fault : faults) {
    Finding& finding = fault.finding;
    finding.message =
        cat("A subgraph is built for each item: ", describe_rounds(fault),
            ". All of them stay in the one graph",
            finding.severity == Severity::kError ? ", which has been finalized." : ".");
    finding.by_hand =
        "Build it once with placeholders, and run its initializer again for each item. If items "
        "need different graphs, build each inside `with tf.Graph().as_default():`.";
  }
  return faults;
}

}  // namespace

extern const Rule kGraphPerItem = {
    .id = "graph-per-item",
    .code = "GL004",
    .rank = 30,
    .summary = "A model or subgraph is built again for each sample or fold.",
    .text = kGraphPerItemText,
    .find = find_graphs_per_item,
};

}  // namespace graphloop::advice
