// The rule for data that is embedded in the graph.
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

It is a warning from 100 KB in one constant, and for an array from a file that is not here. The fix
also takes smaller arrays that have as many rows, such as the labels that go with the features.
)";

constexpr int64_t kLargeConstantBytes = 100 << 10;
constexpr int64_t kCompanionBytes = 1 << 10;

/// Adds the smaller constants that have as many rows, as labels have beside their features.
void add_companions(const Profile& profile, Fault& fault) {
  const Growth& large = *fault.growth[0];
  const Shape& shape = large.constant_type().shape;
  for (const Growth& other : profile.growth) {
    if (other.graph != large.graph || other.turns > 1 ||
        other.largest_constant_bytes < kCompanionBytes ||
        other.largest_constant_bytes >= kLargeConstantBytes) {
      continue;
    }
    const Shape& theirs = other.constant_type().shape;
    if (shape.rank() > 0 && theirs.rank() > 0 && theirs[0] == shape[0])
      fault.growth.push_back(&other);
  }
}

std::string advice_on_constants(const modules::GraphInfo& graph) {
  return graph.kind == modules::GraphInfo::Kind::kTopLevel
             ? "Use a placeholder, and feed the array when you run the variable's or the "
               "iterator's initializer."
             : "Pass the array to the function, or make a tensor of it outside.";
}

Fault embedded_file(const Growth& growth) {
  Fault fault{.growth = {&growth}, .gain = Gain::kGraphBytes};
  measure_growth(fault, growth.turns);
  fault.finding.message =
      "A whole data set or file is copied into the graph as a constant, however large it is.";
  fault.finding.by_hand = advice_on_constants(*growth.graph);
  return fault;
}

std::vector<Fault> find_large_constants(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Growth& growth : profile.growth) {
    if (growth.embeds_a_file && growth.rounds <= 2) faults.push_back(embedded_file(growth));
    // One that is made between runs is reported with the rest of what is made there.
    if (growth.largest_constant_bytes < kLargeConstantBytes || growth.rounds > 2) continue;
    // A one-shot iterator holds a second copy of its dataset's constants.
    if (profile.api->symbol(*growth.place().node).ends_with(".make_one_shot_iterator")) continue;
    const bool is_known = std::any_of(faults.begin(), faults.end(), [&](const Fault& other) {
      return other.growth[0]->place().node == growth.place().node &&
             other.growth[0]->stack[0].node == growth.stack[0].node;
    });
    if (is_known) continue;
    Fault fault{.growth = {&growth},
                .targets = {growth.stack.rbegin(), growth.stack.rend()},
                .gain = Gain::kGraphBytes};
    measure_growth(fault, growth.turns);
    fault.finding.forecast = forecast_of(profile, fault, nullptr);
    add_companions(profile, fault);
    const graph::TensorType& type = growth.constant_type();
    const int64_t percent = 100 * growth.largest_constant_bytes / graph::kGraphDefLimit;
    fault.finding.message = cat(
        "An array of ", format_bytes(growth.largest_constant_bytes), " (", dtype_name(type.dtype),
        " ", type.shape.to_string(), ") is copied into the graph as a constant",
        percent > 0 ? cat(": ", percent, "% of the 2 GB that a GraphDef can hold.") : ".");
    fault.finding.by_hand = advice_on_constants(*growth.graph);
    if (profile.tf1 && profile.mode_guessed && profile.run_sites.empty() &&
        !profile.calls(*growth.place().node, kMakesVariable | kConverts)) {
      fault.finding.severity = Severity::kInfo;
      fault.finding.message += " That is under TensorFlow 1.x; 2.x would build no graph here.";
    }
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kLargeConstant = {
    .id = "large-constant",
    .code = "GL006",
    .rank = 50,
    .summary = "Data is embedded in the graph.",
    .text = kLargeConstantText,
    .find = find_large_constants,
};

}  // namespace graphloop::advice
