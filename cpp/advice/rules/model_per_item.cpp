// The rule for a Keras model that is built, loaded or compiled again and again.
#include "advice/grounds.h"
#include "advice/rules/rules.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

constexpr std::string_view kModelPerItemText = R"(
`fit`, `evaluate` and `predict` each trace a function of their own, and keep it on the model. A model
that is built or loaded for each fold, file or request starts with none, and `compile` throws them
away. So Keras retraces every time, which takes far longer than a small model's run, and TensorFlow
does not give all of that memory back.

```python
def score(row):
    model = keras.models.load_model("wine.keras")
    return model.predict(row)
```

Load or build it once. To train it afresh, reset its weights and its optimizer:

```python
model = keras.models.load_model("wine.keras")

def score(row):
    return model.predict(row)
```

It is a warning from 6 traces at one call, or from 2 if a flag or a file sets the number of turns.
Where the models really differ, each needs its own traces. A loop that calls
`keras.backend.clear_session()` has done what can be done within one process, and gets only a note.
)";

constexpr size_t kModelsThatWarn = 6;

enum class Renewal : uint8_t { kBuilt, kLoaded, kCompiled, kWrapped, kBatches };

std::shared_ptr<const Facts> facts_around(const Profile& profile, const Trace& trace) {
  return profile.estimated ? profile.grounds().along(trace.call)
                           : profile.grounds().for_editing(*profile.files[0]);
}

/// The calls that may have made the model whose method made the trace, or have compiled it.
Nodes calls_on_model(const Facts& facts, const Trace& trace, bool compiling) {
  const auto use = as<Call>(*trace.call.back().node);
  if (!use) return {};
  const Sources& models = facts.values.of(use->receiver != nullptr ? *use->receiver : use->callee);
  const auto is_the_model = [&](const Source& source) { return contains(models, source); };
  Nodes found;
  for (const Node* node : facts.values.expressions()) {
    const auto call = as<Call>(*node);
    if (!call) continue;
    const bool makes =
        (facts.has(*node, kMakesModel | kLoadsModel) && is_the_model({node})) ||
        std::ranges::any_of(facts.values.of(call->callee), [&](const Source& callee) {
          return callee.node->is(NodeKind::kClass) && callee.depth == 0 &&
                 is_the_model({callee.node, 1});
        });
    const bool compiles = facts.api.symbol(*node) == ".compile" &&
                          std::ranges::any_of(facts.values.of(*call->receiver), is_the_model);
    if (compiling ? compiles : makes) found.push_back(node);
  }
  return found;
}

/// The one of those calls that ran most, if it ran more than once.
const Node* repeated_call(const Profile& profile, const Trace& trace, bool compiling) {
  const Node* most = nullptr;
  int64_t times = 1;
  for (const Node* call : calls_on_model(*facts_around(profile, trace), trace, compiling)) {
    if (const int64_t own = profile.observed(*call).evaluations; own > times)
      std::tie(most, times) = std::pair(call, own);
  }
  return most;
}

const Node* renewing_call(const Profile& profile, const Trace& trace) {
  const Node* maker = repeated_call(profile, trace, false);
  return maker != nullptr ? maker : repeated_call(profile, trace, true);
}

Renewal renewal_of(const Profile& profile, const Fault& fault, const Node* call) {
  if (call == nullptr) return fault.is_made_again() ? Renewal::kWrapped : Renewal::kBatches;
  if (profile.calls(*call, kLoadsModel)) return Renewal::kLoaded;
  return profile.api->symbol(*call) == ".compile" ? Renewal::kCompiled : Renewal::kBuilt;
}

/// In the order of `Renewal`.
constexpr std::pair<std::string_view, std::string_view> kRenewals[] = {
    {"the model is built again each time",
     "Build and compile it once, and for each item reset its weights and its optimizer. For "
     "several "
     "layers' outputs, make one model that has them all. If the models really differ, call "
     "keras.backend.clear_session() before each, or give each a process of its own."},
    {"the model is loaded again each time",
     "Load it once, at start-up, or keep the loaded models in a cache by their paths."},
    {"the model is compiled again each time",
     "Compile it once. Set model.optimizer.learning_rate to change the rate, and keep any other "
     "number that changes in a variable."},
    {"the function or model is made again each time", "Make it once, and keep it."},
    {"its batches keep changing in rank, dtype or structure",
     "Convert every batch to one dtype and rank, and pass tensors or arrays."},
};

bool clears_the_session(const Profile& profile, const Fault& fault) {
  return std::ranges::any_of(profile.values, [&](const auto& seen) {
    return profile.calls(*seen.first, kResetsGraph) && seen.second.evaluations > 1 &&
           std::ranges::any_of(fault.traces[0]->call, [&](const Place& frame) {
             return &routine_of(*frame.node) == &routine_of(*seen.first) ||
                    (fault.targets[0].node != nullptr &&
                     &routine_of(*fault.targets[0].node) == &routine_of(*seen.first));
           });
  });
}

std::vector<Fault> find_models_per_item(const Profile& profile) {
  std::unordered_map<const Node*, const Node*> renewing;
  const auto key_of = [&](const Trace& trace) -> const Node* {
    if (is_pipeline_trace(trace) || is_vectorising_trace(profile, trace)) return nullptr;
    const Node* call = trace.call.back().node;
    const auto [known, is_new] = renewing.try_emplace(call);
    if (is_new) known->second = renewing_call(profile, trace);
    return known->second != nullptr ? known->second : call;
  };
  std::vector<Fault> faults;
  for (Fault& fault : library_traces_by(profile, key_of)) {
    const size_t repeats = measure_library_traces(profile, fault);
    if (repeats == 0) continue;
    const Place& use = fault.traces[0]->call.back();
    const Node* call = renewing[use.node];
    const Renewal renewal = renewal_of(profile, fault, call);
    Finding& finding = fault.finding;
    if (call != nullptr) {
      const Place place{profile.api->unit_of(*call).file, call};
      fault.targets.insert(fault.targets.begin(), place);
      add_locations(finding, {&place, 1});
    }
    const bool warns =
        repeats >= kModelsThatWarn || (fault.count_is_input && renewal != Renewal::kBatches);
    const bool is_cleared = renewal == Renewal::kBuilt && clears_the_session(profile, fault);
    finding.severity = warns && !is_cleared ? Severity::kWarning : Severity::kInfo;
    const bool is_keras = renewal != Renewal::kWrapped &&
                          (call == nullptr || profile.api->symbol(*call) != "tf.saved_model.load");
    const auto [cause, advice] = kRenewals[static_cast<size_t>(renewal)];
    finding.message =
        cat(is_keras ? "Keras" : "TensorFlow", " is retracing: ", count_of(finding.turns, "trace"),
            " of ", describe_turn(finding), " each, because ", cause, ".");
    finding.by_hand = advice;
    faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace

extern const Rule kModelPerItem = {
    .id = "model-per-item",
    .code = "GL008",
    .rank = 42,
    .summary = "Keras retraces, because a model is built, loaded or compiled for each item.",
    .text = kModelPerItemText,
    .find = find_models_per_item,
};

}  // namespace graphloop::advice
