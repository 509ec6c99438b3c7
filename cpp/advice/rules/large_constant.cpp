// The rule for data that is embedded in the graph.
#include <array>

#include "advice/fixes/fixes.h"
#include "advice/rules/rules.h"
#include "base/text.h"
#include "graph/graph_def.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kLargeConstantText = R"(
An array that is passed to an op, or that a variable starts from, is copied into the graph as a
constant. It is then part of every GraphDef, checkpoint `.meta` file and event file, is held several
times in memory, and counts towards the 2 GB limit.

```python
table = tf.Variable(pretrained)
sess.run(tf.global_variables_initializer())
```

Feed it:

```python
pretrained_in = tf.placeholder(tf.float32, [400000, 300])
table = tf.Variable(pretrained_in)
sess.run(tf.global_variables_initializer(), feed_dict={pretrained_in: pretrained})
```

It is a warning from 100 KB in one constant.

| fix | what it does |
|---|---|
| `feed-constant` | In 1.x, puts a placeholder in its place and feeds the runs that need it: the initializer's, or each one. In a `tf.function`, converts the array outside, so that it is captured and not copied. |
)";

constexpr int64_t kLargeConstantBytes = 100 << 10;

std::vector<Fault> find_large_constants(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Growth& growth : profile.growth) {
    // One that is made between runs is reported with the rest of what is made there.
    if (growth.largest_constant_bytes < kLargeConstantBytes || growth.rounds > 2) continue;
    const bool is_known = std::any_of(faults.begin(), faults.end(), [&](const Fault& other) {
      return other.growth[0]->place().node == growth.place().node &&
             other.growth[0]->stack[0].node == growth.stack[0].node;
    });
    if (is_known) continue;
    Fault fault{.growth = {&growth}, .targets = {growth.stack.rbegin(), growth.stack.rend()}};
    measure_growth(fault, growth.turns);
    const graph::TensorType& type = growth.graph->graph->type({growth.largest_constant, 0});
    const int64_t percent = 100 * growth.largest_constant_bytes / graph::kGraphDefLimit;
    fault.finding.message = cat(
        "An array of ", format_bytes(growth.largest_constant_bytes), " (", dtype_name(type.dtype),
        " ", type.shape.to_string(), ") is copied into the graph as a constant",
        percent > 0 ? cat(": ", percent, "% of the 2 GB that a GraphDef can hold.") : ".");
    fault.finding.by_hand =
        profile.tf1 ? "Use a placeholder, and feed the array when you run the variable's or the "
                      "iterator's initializer."
                    : "Pass the array to the function, or make a tensor of it outside.";
    faults.push_back(std::move(fault));
  }
  return faults;
}

constexpr std::array kLargeConstantFixes = {&kFeedConstant};

}  // namespace

const Rule kLargeConstant = {
    {"large-constant", "Data is embedded in the graph.", kLargeConstantText},
    find_large_constants,
    kLargeConstantFixes,
};

}  // namespace graphloop::advice
