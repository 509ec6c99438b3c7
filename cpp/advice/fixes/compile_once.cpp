// Compiles a model in the first turn only. Later turns set the optimizer's variables, among them
// its learning rate, to those of the new optimizer that they would have compiled with.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

const Node& loop_that_compiles(const Node& call) {
  const Node* outer = call.parent;
  for (; outer != &routine_of(call); outer = outer->parent) {
    if (is_loop_statement(*outer)) return *outer;
  }
  throw Unfixable{"the function that compiles the model cannot tell whether it has done so before"};
}

/// Compiling also takes in which layers are trainable, and whatever else was done to the model.
void require_model_left_alone(const Draft& draft, const Node& compile, const Node& loop) {
  const Facts& facts = draft.facts;
  const Node& model = *Call(compile).receiver;
  for (const Effect* effect : facts.effects.of(loop)) {
    // Any attribute may be a layer's option, which Keras reads only when it traces.
    const bool is_on_data = effect->subject == nullptr ||
                            only(facts.kinds(*effect->subject), is::kList | is::kDict | is::kArray);
    const bool may_rebuild = effect->kind == Effect::Kind::kUnknown ||
                             effect->kind == Effect::Kind::kStores || !is_on_data;
    if (may_rebuild && effect->at != &compile)
      draft.refuse(*effect->at, describe(draft, *effect), ", which only a new trace might take in");
  }
  for (const Node* node : facts.effects.reach(loop)) {
    if (!Call::matches(*node) || !facts.has(*node, kUsesModel | kSetsWeights)) continue;
    require_plain_callbacks(draft, *node);
    require_no_optimizer_loaded(draft, *node);
    for (const Node* layer : facts.values.callees(*node)) {
      const Node& code = layer->is(NodeKind::kLambda) ? Definition(*layer).body : *layer;
      if (const Node* draw =
              seed_anywhere(facts) != nullptr ? facts.effects.find(code, kDraws) : nullptr)
        draft.refuse(*draw, "draws from the start in each new trace");
      for (const Effect* effect : facts.effects.of(code))
        draft.refuse(*effect->at, describe(draft, *effect),
                     " in each trace, and there would be fewer");
      const auto change = facts.effects.change(
          code, [&](const Change& one) { return facts.effects.reaches(loop, *one.effect->at); });
      if (change) refuse_change(draft, *change);
    }
  }
  for (const Node* node : facts.values.expressions()) {
    const bool is_kept = node->is(NodeKind::kAttribute) &&
                         is_one_of(node->text, {"optimizer", "metrics"}) &&
                         !facts.api.is_library(*node) && facts.effects.reaches(loop, *node) &&
                         !(node->parent->is(NodeKind::kAttribute) &&
                           facts.calls(user_of(*node->parent), {"float", "int"}));
    if (is_kept)
      draft.refuse(*node, "may keep ", draft.quote(*node), ", which would now be one object");
  }
  for (const Source& source : facts.values.of(model)) {
    if (!facts.has(*source.node, kMakesModel | kLoadsModel))
      draft.refuse(model, "compiles what may be a model with a `compile` of its own");
  }
}

void write_compile_once(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& compile = draft.target;
  if (!facts.calls(compile, {".compile"}) || !compile.parent->is(NodeKind::kExpression))
    throw Unfixable{};
  require_keras_3(draft);
  const Call call(compile);
  const Node& loop = loop_that_compiles(compile);
  const Node* optimizer = call.argument(0, "optimizer");
  if (call.unpacks() || optimizer == nullptr || !Call::matches(*optimizer) ||
      !facts.has(*optimizer, kMakesOptimizer))
    draft.refuse(compile, "does not make its optimizer in the call");
  require_model_left_alone(draft, compile, loop);
  const Node* rate = Call(*optimizer).argument(0, "learning_rate");
  if (rate != nullptr && !is_only_a_rate(facts, *rate))
    draft.refuse(*rate, "gives a learning rate that may be no number");
  for (const Node* node : facts.effects.reach(compile)) {
    if (within(*node, compile) && node->is_expression() &&
        std::ranges::any_of(facts.values.deep(facts.values.of(*node), false),
                            &Source::is_instance) &&
        !within(*node, call.callee))
      draft.refuse(*node, "compiles with an object that may change between two traces");
    const bool is_object = Call::matches(*node) && node != &compile && within(*node, compile) &&
                           !within(*node, *optimizer) &&
                           !facts.api.symbol(*node).starts_with("tf.keras.losses.") &&
                           Call(*node).argument(Call::kKeywordOnly, "name") == nullptr;
    if (is_object)
      draft.refuse(*node, "makes an object that Keras numbers or that has state of its own");
  }
  const auto change = facts.effects.change(compile, [&](const Change& one) {
    return (rate == nullptr || !within(*one.read, *rate)) && one.effect->at != &compile &&
           facts.effects.reaches(loop, *one.effect->at);
  });
  if (change) refuse_change(draft, *change);

  const std::string name = patch.fresh_name("restart_optimizer");
  const std::string flag = patch.fresh_name("is_compiled");
  insert_helper(patch, loop,
                cat("def ", name, "(model, fresh):\n",
                    patch.indented("\"\"\"Gives the optimizer the rate and state of a new one, to "
                                   "spare Keras a retrace.\"\"\"\n" +
                                   restart_code(patch, "model", "fresh"))));
  patch.insert_before(loop, flag + " = False\n");
  patch.replace_statement(
      *compile.parent,
      cat("if ", flag, ":\n",
          patch.indented(cat(name, "(", patch.moved_text(*call.receiver), ", ",
                             patch.moved_text(*optimizer), ")\n")),
          "else:\n", patch.indented(cat(patch.moved_text(compile), "\n", flag, " = True\n"))));
  draft.title = "Compile once, and then set the optimizer's variables";
}

}  // namespace

extern const FixKind kCompileOnce = {
    .id = "compile-once",
    .rules = "model-per-item",
    .rank = 20,
    .summary =
        "Compiles in the first turn, and afterwards sets the learning rate's variable and resets "
        "the optimizer.",
    .write = write_compile_once,
};

}  // namespace graphloop::advice
