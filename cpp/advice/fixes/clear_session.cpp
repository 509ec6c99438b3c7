// Where the models of a loop really differ, has Keras let go of the earlier ones in each turn.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

constexpr Roles kMakesLayers = kMakesModel | kLoadsModel | kSharesVariable;

/// The innermost loop of this file that builds the model in each turn.
const Node& loop_that_builds(const Draft& draft) {
  for (const Node* site : draft.facts.effects.sites(draft.target)) {
    if (draft.facts.api.unit_of(*site).file != &draft.patch.file() ||
        !draft.profile.observed(*site).seen())
      continue;
    for (const Node* outer = site; outer != &routine_of(*site); outer = outer->parent) {
      if (is_loop_statement(*outer) && within(*site, body_of(*outer))) return *outer;
    }
  }
  throw Unfixable{};
}

/// Keras numbers its names from the start again, so the layers of two turns must not meet.
void require_turns_apart(const Draft& draft, const Node& loop) {
  const Facts& facts = draft.facts;
  const auto makes_layers = [&](const Node& node) {
    if (!Call::matches(node)) return false;
    const Sources& callees = facts.values.of(Call(node).callee);
    return (facts.has(node, kMakesLayers) && facts.api.is_library(Call(node).callee)) ||
           std::ranges::any_of(callees, [&](const Source& callee) {
             return callee.depth == 0 && callee.node->is(NodeKind::kClass) &&
                    !Definition(*callee.node).parameters.empty();
           });
  };
  for (const Node* node : facts.values.expressions()) {
    const bool is_a_part = class_of_method(scope_of(*node)) != nullptr &&
                           facts.values.callers(scope_of(*node)).empty();
    if (makes_layers(*node) && !facts.effects.reaches(loop, *node) && !is_a_part)
      draft.refuse(*node,
                   "makes a layer or a model outside the loop, whose names could then clash");
  }
  for (const Node* read : facts.effects.reach(loop)) {
    if (!read->is(NodeKind::kName) || !is_read(*read) ||
        method_call(facts, *read->parent, kMutates) != nullptr)
      continue;
    const bool is_from_before = within(*read, loop)
                                    ? facts.flow.reaching_in(*read, loop).from_before
                                    : &facts.api.owner(*read) != &routine_of(*read);
    if (is_from_before && std::ranges::any_of(facts.values.deep(facts.values.of(*read), true),
                                              [&](const Source& source) {
                                                return facts.has(*source.node, kMakesLayers);
                                              }))
      draft.refuse(*read, "takes `", read->text,
                   "` from an earlier turn, whose names could then clash");
  }
}

/// It also forgets every setting of Keras's, and what the numbered metrics and outputs are called.
void require_nothing_forgotten(const Draft& draft) {
  const Facts& facts = draft.facts;
  if (const Node* seed = seed_anywhere(facts))
    draft.refuse(*seed, "sets a seed, whose streams would start again in each turn");
  for (const Node* node : facts.values.expressions()) {
    if (!Call::matches(*node)) continue;
    const Call call(*node);
    const std::string& symbol = facts.api.symbol(*node);
    const bool is_a_setting = symbol.starts_with("tf.keras.") &&
                              (mentions(symbol, ".set_") || mentions(symbol, ".disable_") ||
                               mentions(symbol, ".enable_"));
    if (is_a_setting || facts.has(*node, kEntersGraph))
      draft.refuse(*node, "sets up something that `clear_session` would undo");
    const Node* outputs = facts.has(*node, kMakesModel) && !symbol.ends_with("Sequential")
                              ? call.argument(1, "outputs")
                              : nullptr;
    const Node* metrics = symbol == ".compile" ? call.argument(3, "metrics") : nullptr;
    if ((outputs != nullptr && facts.kinds(*outputs) != is::kTensor) ||
        (symbol == ".compile" && call.unpacks()) ||
        (metrics != nullptr && (facts.types.leaves(*metrics) & (is::kTensor | is::kUnknown)) != 0))
      draft.refuse(*node, "leaves Keras to number the names in the history, which would change");
  }
}

/// Models that are alike gain far more by being kept, and clearing would only hide that.
bool were_different(const Draft& draft, const Node& loop) {
  const Facts& facts = draft.facts;
  const Trace& first = *draft.fault.traces[0];
  const auto has_other_size = [&](const Trace* trace) {
    return trace->call.back().node == first.call.back().node &&
           trace->graph->name == first.graph->name && trace->nodes != first.nodes;
  };
  return std::ranges::any_of(draft.fault.traces, has_other_size) ||
         std::ranges::any_of(facts.effects.reach(loop), [&](const Node* node) {
           const Observed seen = draft.profile.observed(*node);
           return seen.varies && (seen.last.is_python_number() || seen.last.kind == Kind::kText) &&
                  facts.has(user_of(*node), kSharesVariable) && Call::matches(user_of(*node));
         });
}

void write_clear_session(Draft& draft) {
  const Facts& facts = draft.facts;
  const bool makes_a_model =
      facts.has(draft.target, kMakesModel) ||
      (draft.target.is_expression() &&
       std::ranges::any_of(facts.values.of(draft.target), &Source::is_instance));
  if (!Call::matches(draft.target) || !makes_a_model) throw Unfixable{};
  require_keras_3(draft);
  const Node& loop = loop_that_builds(draft);
  if (facts.effects.find(loop, kResetsGraph) != nullptr || !were_different(draft, loop))
    throw Unfixable{};
  require_names_unshown(draft);
  require_nothing_forgotten(draft);
  require_turns_apart(draft, loop);
  // The `keras` that made the model, which the file may reach with no name for TensorFlow.
  const Node* root = root_of(draft.target);
  const bool has_keras = root != nullptr && facts.api.symbol(*root) == "tf.keras" &&
                         facts.api.owner(*root).is(NodeKind::kModule) &&
                         &facts.api.unit_of(loop).symbols.owner(
                             first_statement(loop), root->text) == &facts.api.owner(*root);
  draft.patch.insert_before(
      first_statement(loop),
      cat(has_keras ? root->text : draft.patch.tf() + ".keras", ".backend.clear_session()\n"));
  draft.mapping.releases_traces = true;
  draft.title = "Clear Keras's session before each model";
  draft.notes.emplace_back(
      "Each model is still traced, and TensorFlow gives back only part of that memory. A process "
      "for each gives back all.");
}

}  // namespace

extern const FixKind kClearSession = {
    .id = "clear-session",
    .rules = "model-per-item",
    .rank = 50,
    .summary =
        "Where the models really differ, calls `keras.backend.clear_session()` in each turn.",
    .write = write_clear_session,
};

}  // namespace graphloop::advice
