// Where each turn cuts a model out of another to see one layer's output, makes one that has them
// all.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

/// Whether the node is `layer.output`, or the like, and builds nothing.
bool only_looks_up(const Facts& facts, const Node& node) {
  return !has_any(node, [&](const Node& part) {
    return Call::matches(part) && facts.api.symbol(part) != ".get_layer";
  });
}

/// The one `predict` of the model, which every turn comes to.
const Node& only_prediction(const Draft& draft, const Node& loop) {
  const Node* prediction = nullptr;
  for (const Node* use : uses_of_made(draft, draft.target)) {
    if (use->is_statement() && use == draft.target.parent && use->size() == 2 &&
        use->is(NodeKind::kAssign))
      continue;
    if (prediction != nullptr || use->text != "predict" || !is_callee(*use) ||
        statement_of(*use).parent != &body_of(loop))
      draft.refuse(*use, "uses the model for more than one prediction");
    prediction = use->parent;
  }
  if (prediction == nullptr) throw Unfixable{};
  const Node* verbose = Call(*prediction).argument(2, "verbose");
  if (verbose == nullptr || !(verbose->is(NodeKind::kFalse) || number_of(*verbose) == 0))
    draft.refuse(*prediction, "draws a progress bar in each turn");
  if (!Flow::guards(*prediction, loop).empty() ||
      has_kind(loop, {NodeKind::kBreak, NodeKind::kReturn}))
    draft.refuse(*prediction, "may not be reached for every layer");
  if (Call(*prediction).argument(Call::kKeywordOnly, "callbacks") != nullptr ||
      Call(*prediction).unpacks())
    throw Unfixable{};
  return *prediction;
}

void require_turns_alike(const Draft& draft, const Node& loop, const Node& outputs,
                         const Node& prediction) {
  const Facts& facts = draft.facts;
  if (const Node* training =
          facts.effects.find(loop, kSetsWeights | kUpdates | kTrains | kShapesModel))
    draft.refuse(*training, "changes the weights between two predictions");
  Nodes parts = {&draft.target, &For(loop).iterable};
  for (const Node* argument : Call(prediction).arguments) {
    parts.push_back(argument);
    if (!only(facts.types.leaves(value_of(*argument)), is::kNumber | is::kArray | is::kNone) &&
        !draft.forms.is_tensor(value_of(*argument)))
      draft.refuse(*argument, "predicts from what may give other data each time");
  }
  for (const Node* part : parts) {
    for (const Effect* effect : facts.effects.of(*part))
      draft.refuse(*effect->at, describe(draft, *effect), " in each turn");
    if (const Node* draw = facts.effects.find(*part, kDraws))
      draft.refuse(*draw, "draws in each turn");
    const auto change = facts.effects.change(*part, [&](const Change& one) {
      const bool is_the_item =
          within(*one.effect->at, For(loop).target) && within(*one.read, outputs);
      return !is_the_item && facts.effects.reaches(loop, *one.effect->at);
    });
    if (change) refuse_change(draft, *change);
  }
  require_no_state_in_layers(draft, prediction);
  for (const std::string_view keyword : {"return_state", "return_attention_scores"}) {
    if (const Node* option = option_anywhere(facts, keyword))
      draft.refuse(*option, "gives a layer several outputs");
  }
  // Only the later models of Keras's own numbering would be named otherwise.
  for (const Node* reader : facts.effects.everywhere(kShowsNames)) {
    if (facts.api.symbol(*reader) != ".get_layer" && facts.effects.may_follow(loop, *reader) &&
        std::ranges::any_of(facts.effects.everywhere(kMakesModel), [&](const Node* maker) {
          return maker != &draft.target && facts.effects.may_follow(draft.target, *maker);
        }))
      draft.refuse(*reader, "shows the names that Keras numbers as it builds, which would change");
  }
}

void write_one_model(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& maker = draft.target;
  if (draft.profile.tf1 || !Call::matches(maker) || !facts.has(maker, kMakesModel))
    throw Unfixable{};
  const Node* outputs = Call(maker).argument(1, "outputs");
  const Node& statement = statement_of(maker);
  const Node& loop = *statement.parent->parent;
  if (outputs == nullptr || !outputs->is(NodeKind::kAttribute) || outputs->text != "output" ||
      !only_looks_up(facts, *outputs) || Call(maker).arguments.size() != 2 ||
      !loop.is(NodeKind::kFor) || !For(loop).is_plain)
    throw Unfixable{};
  const For header(loop);
  for (const Effect* effect : facts.effects.of(loop)) {
    if (effect->subject == &header.iterable && !Call::matches(header.iterable))
      draft.refuse(header.iterable, "goes over what can be gone over only once");
  }
  const Node& prediction = only_prediction(draft, loop);
  require_turns_alike(draft, loop, *outputs, prediction);

  const std::string all = patch.fresh_name("outputs");
  const std::string values = patch.fresh_name("predictions");
  const std::string value = patch.fresh_name("prediction");
  const std::string items = patch.operand(header.iterable);
  const std::string target = patch.text(header.target);
  const std::string list =
      cat(all, " = [", patch.moved_text(*outputs), " for ", target, " in ", items, "]\n");
  patch.replace(*outputs, all);
  std::vector<std::string> arguments;
  for (const Node* argument : Call(prediction).arguments)
    arguments.push_back(patch.moved_text(*argument));
  const std::string run =
      Patch::extra(cat(patch.moved_text(maker), ".predict(", join(arguments, ", "), ")"));
  // Keras gives one array, and no list, for a list of one output.
  patch.insert_before(loop, cat(list, values, " = ", patch.tf(), ".nest.flatten(", run, ") if ",
                                all, " else []\n"));
  if (maker.parent == &statement) patch.cut(statement);
  patch.replace(prediction, value);
  patch.replace(header.target, cat(is_sequence_display(header.target) && !target.starts_with('(')
                                       ? cat("(", target, ")")
                                       : target,
                                   ", ", value));
  patch.replace(header.iterable, cat("zip(", items, ", ", values, ")"));
  draft.mapping.dropped_runs = {&prediction};
  draft.title = "Make one model with all the outputs";
  draft.notes.emplace_back("All the outputs are now in memory at once.");
}

}  // namespace

extern const FixKind kOneModel = {
    .id = "one-model",
    .rules = "model-per-item",
    .rank = 25,
    .summary = "Makes one model with several outputs, in place of one for each layer's.",
    .write = write_one_model,
};

}  // namespace graphloop::advice
