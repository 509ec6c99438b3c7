// The rule for data that is embedded in the graph.
#include "advice/grounds.h"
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

The same goes for an array in a Keras `Constant` initializer in 1.x, and for any tensor that a function
in a SavedModel has captured. Keep that one in a `tf.Variable`, whose value is saved apart.

It is a warning from 100 KB in one constant, and for an array from a file that is not here. The fix
also takes smaller arrays that have as many rows, such as the labels that go with the features.
)";

constexpr int64_t kLargeConstantBytes = 100 << 10;
constexpr int64_t kCompanionBytes = 1 << 10;

/// Adds the smaller constants that have as many rows, as labels have beside their features.
void add_companions(const Profile& profile, Fault& fault) {
  const Growth& large = *fault.growth[0];
  const Shape& shape = large.constant_shape;
  for (const Growth& other : profile.growth) {
    if (other.graph != large.graph || other.turns > 1 ||
        other.largest_constant_bytes < kCompanionBytes ||
        other.largest_constant_bytes >= kLargeConstantBytes) {
      continue;
    }
    const Shape& theirs = other.constant_shape;
    if (shape.rank() > 0 && theirs.rank() > 0 && theirs[0] == shape[0])
      fault.growth.push_back(&other);
  }
}

constexpr std::string_view kKeepInVariable =
    "Keep the array in a tf.Variable with trainable=False, as an attribute of the saved object. "
    "Its "
    "value then goes to the checkpoint, and not into the graph.";

Nodes saves_that_ran(const Profile& profile) {
  Nodes saves;
  for (const auto& [node, seen] : profile.values) {
    if (Call::matches(*node) && profile.api->symbol(*node) == "tf.saved_model.save")
      saves.push_back(node);
  }
  return saves;
}

bool is_saved(const Profile& profile, const Trace& trace, const Nodes& saves) {
  const auto facts = profile.grounds().for_editing(*profile.files[0]);
  return std::ranges::any_of(saves, [&](const Node* save) {
    return std::ranges::any_of(Call(*save).arguments, [&](const Node* argument) {
      return std::ranges::any_of(facts->values.deep(facts->values.of(value_of(*argument)), true),
                                 [&](const Source& saved) {
                                   return Definition::matches(*saved.node) &&
                                          within(*trace.definition.node, *saved.node);
                                 });
    });
  });
}

/// A trace only captures an eager tensor, but a SavedModel has nowhere to put one but its graph.
void add_saved_tensors(const Profile& profile, std::vector<Fault>& faults) {
  const Nodes saves = saves_that_ran(profile);
  Nodes done;
  for (const Trace& trace : profile.traces) {
    const Node* definition = trace.definition.node;
    if (saves.empty() || definition == nullptr || contains(done, definition)) continue;
    done.push_back(definition);
    const auto bytes_of = [&](const Node& node) {
      const Sample value = profile.value(node);
      return value.kind == Kind::kEager && is_read(node)
                 ? value.shape.num_elements() * dtype_size(value.dtype)
                 : 0;
    };
    const Nodes reads = find_all(Definition(*definition).body, [&](const Node& node) {
      return node.is_expression() && bytes_of(node) >= kLargeConstantBytes;
    });
    if (reads.empty() || !is_saved(profile, trace, saves)) continue;
    Finding& finding =
        faults.emplace_back(Fault{.traces = {&trace}, .gain = Gain::kGraphBytes}).finding;
    const Place read{trace.definition.file, reads[0]};
    finding.nodes = 1;
    finding.bytes = bytes_of(*reads[0]);
    set_rates(finding, 1);
    add_locations(finding, {&read, 1});
    add_locations(finding, trace.call);
    finding.message = cat("A tensor of ", format_bytes(finding.bytes),
                          " is copied into the SavedModel's graph as a constant.");
    finding.by_hand = kKeepInVariable;
  }
}

std::string advice_on_constants(const Profile& profile, const GraphSummary& graph) {
  if (!saves_that_ran(profile).empty()) return std::string(kKeepInVariable);
  return !graph.is_trace
             ? "Use a placeholder, and feed the array when you run the variable's or the "
               "iterator's initializer."
             : "Pass the array to the function, or make a tensor of it outside.";
}

Fault embedded_file(const Profile& profile, const Growth& growth) {
  Fault fault{.growth = {&growth}, .gain = Gain::kGraphBytes};
  measure_growth(fault, growth.turns);
  fault.finding.message =
      "A whole data set or file is copied into the graph as a constant, however large it is.";
  fault.finding.by_hand = advice_on_constants(profile, *growth.graph);
  return fault;
}

/// Keras makes the constant when it builds the layer, which may be far from its initializer.
void blame_initializer(const Profile& profile, const Growth& growth, Finding& finding) {
  for (const SourceFile* file : profile.files) {
    for (const Node* call :
         file->root != nullptr ? nodes_of_kind(*file->root, NodeKind::kCall) : Nodes{}) {
      const std::string& symbol = profile.api->symbol(*call);
      const Node* data = Call(*call).argument(0, "value");
      if (!symbol.starts_with("tf.keras.") ||
          !(symbol.ends_with(".Constant") || symbol.ends_with(".constant")) || data == nullptr ||
          profile.value(*data).shape != growth.constant_shape)
        continue;
      const Place place{file, call};
      add_locations(finding, {&place, 1});
      finding.by_hand =
          "Leave out the `Constant` initializer, and give the array to the layer's `set_weights`, "
          "which feeds it.";
    }
  }
}

std::vector<Fault> find_large_constants(const Profile& profile) {
  std::vector<Fault> faults;
  for (const Growth& growth : profile.growth) {
    if (growth.embeds_a_file && growth.rounds <= 2)
      faults.push_back(embedded_file(profile, growth));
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
    const int64_t percent = 100 * growth.largest_constant_bytes / graph::kGraphDefLimit;
    fault.finding.message =
        cat("An array of ", format_bytes(growth.largest_constant_bytes), " (",
            dtype_name(growth.constant_dtype), " ", growth.constant_shape.to_string(),
            ") is copied into the graph as a constant",
            percent > 0 ? cat(": ", percent, "% of the 2 GB that a GraphDef can hold.") : ".");
    fault.finding.by_hand = advice_on_constants(profile, *growth.graph);
    blame_initializer(profile, growth, fault.finding);
    if (profile.tf1 && profile.mode_guessed && profile.run_sites.empty() &&
        !profile.calls(*growth.place().node, kMakesVariable | kConverts)) {
      fault.finding.severity = Severity::kInfo;
      fault.finding.message += " That is under TensorFlow 1.x; 2.x would build no graph here.";
    }
    faults.push_back(std::move(fault));
  }
  add_saved_tensors(profile, faults);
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
