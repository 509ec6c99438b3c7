#include "advice/rewrite/models.h"

#include "advice/rewrite/hazards.h"

namespace graphloop::advice {
namespace {

const Node* first_expression(const Facts& facts, const NodeTest& test) {
  for (const Node* node : facts.values.expressions()) {
    if (test(*node)) return node;
  }
  return nullptr;
}

/// Whether the facts follow an argument of this call to all that is done with it.
bool is_followed(const Facts& facts, const Node& call) {
  const Nodes& callees = facts.values.callees(call);
  return Call::matches(call) && facts.values.roles(call) == 0 && !Call(call).unpacks() &&
         !facts.values.is_unresolved(call) && !callees.empty() &&
         std::ranges::none_of(callees, [&](const Node* one) { return facts.values.is_open(*one); });
}

bool assigns_to_names(const Node& statement) {
  return statement.is(NodeKind::kAssign) &&
         std::all_of(statement.children.begin(), statement.children.end() - 1,
                     [](const Node* target) { return target->is(NodeKind::kName); });
}

bool is_under_a_tape(const Facts& facts, const Node& node) {
  for (const Node* outer = &node; outer != nullptr; outer = outer->parent) {
    if (With::matches(*outer) && facts.has(WithItem(*With(*outer).items[0]).manager, kRecords))
      return true;
  }
  return false;
}

}  // namespace

Nodes uses_of_made(const Draft& draft, const Node& maker) {
  const Facts& facts = draft.facts;
  Nodes uses;
  for (const Node* node : facts.values.expressions()) {
    const bool gives_it = std::ranges::any_of(facts.values.of(*node), [&](const Source& source) {
      return source.node == &maker && source.depth == 0;
    });
    if (!gives_it || !is_read(*node)) continue;
    const Node& user = user_of(*node);
    const bool is_returned = user.is(NodeKind::kReturn) && !facts.values.is_open(routine_of(user));
    if (is_callee(*node) || user.is(NodeKind::kAttribute) || assigns_to_names(user) ||
        is_returned) {
      uses.push_back(&user);
    } else if (!user.is(NodeKind::kExpression) && !is_followed(facts, user)) {
      draft.refuse(*node,
                   "keeps the model or hands it on, and all that it kept would be one model");
    }
  }
  return uses;
}

const Node* method_call(const Facts& facts, const Node& attribute, Roles roles) {
  const bool is_it = attribute.is(NodeKind::kAttribute) && is_callee(attribute) &&
                     facts.has(*attribute.parent, roles);
  return is_it ? attribute.parent : nullptr;
}

const Node* option_anywhere(const Facts& facts, std::string_view keyword) {
  return first_expression(facts, [&](const Node& node) {
    const bool is_given =
        (node.is(NodeKind::kKeyword) && node.text == keyword &&
         !operand_of(node).is(NodeKind::kFalse) && !operand_of(node).is(NodeKind::kNone));
    // It may also be the key of a dict of options.
    return is_given || (node.is(NodeKind::kStr) && node.text == keyword);
  });
}

const Node* mask_anywhere(const Facts& facts) {
  for (const std::string_view keyword : {"mask_zero", "mask", "mask_value"}) {
    if (const Node* option = option_anywhere(facts, keyword)) return option;
  }
  for (const Api::Unit& unit : facts.api.units()) {
    const Nodes found = find_all(*unit.file->root, [&](const Node& node) {
      return (node.is(NodeKind::kFunction) && node.text == "compute_mask") ||
             (Call::matches(node) && facts.api.symbol(node).ends_with(".Masking"));
    });
    if (!found.empty()) return found[0];
  }
  return nullptr;
}

const Node* seed_anywhere(const Facts& facts) {
  return first_expression(facts, [&](const Node& node) {
    return Call::matches(node) &&
           (facts.has(node, kSeeds) || facts.api.symbol(node).ends_with("set_random_seed") ||
            facts.calls(node, {"random.seed"}));
  });
}

void require_keras_3(Draft& draft) {
  const Facts& facts = draft.facts;
  if (draft.profile.tf1) throw Unfixable{};
  const Node* older = first_expression(facts, [&](const Node& node) {
    return (node.is(NodeKind::kStr) && node.text == "TF_USE_LEGACY_KERAS") ||
           (node.is(NodeKind::kName) &&
            facts.api.unit_of(node).symbols.of(node).starts_with("tf_keras"));
  });
  if (older != nullptr)
    draft.refuse(*older, "asks for Keras 2, whose optimizers cannot be reset in the same way");
  const Node* policy = first_expression(facts, [&](const Node& node) {
    return Call::matches(node) && (mentions(facts.api.symbol(node), "mixed_precision") ||
                                   mentions(facts.api.symbol(node), "set_dtype_policy") ||
                                   mentions(facts.api.symbol(node), "set_floatx") ||
                                   mentions(facts.api.symbol(node), "tf.distribute."));
  });
  if (policy != nullptr) draft.refuse(*policy, "changes how Keras builds the models that follow");
  add_once(draft.notes, "It needs Keras 3, which is `tf.keras` from TensorFlow 2.16.");
}

void require_names_unshown(const Draft& draft) {
  const Facts& facts = draft.facts;
  const Node* reader = first_expression(facts, [&](const Node& node) {
    const bool is_a_name = node.is(NodeKind::kAttribute) &&
                           is_one_of(node.text, {"name", "path"}) && !facts.api.is_library(node) &&
                           (facts.kinds(Access(node).object) & is::kTensor) != 0;
    return is_a_name || (Call::matches(node) && facts.has(node, kShowsNames));
  });
  if (reader != nullptr)
    draft.refuse(*reader,
                 "shows or uses the names that Keras numbers as it builds, which would change");
}

void require_no_state_in_layers(const Draft& draft, const Node& use) {
  const Facts& facts = draft.facts;
  if (const Node* stateful = option_anywhere(facts, "stateful"))
    draft.refuse(*stateful, "makes a layer that remembers its earlier inputs");
  const Node* training = first_expression(facts, [&](const Node& node) {
    return node.is(NodeKind::kKeyword) && node.text == "training" &&
           !operand_of(node).is(NodeKind::kFalse) &&
           !facts.values.is_layer_call(routine_of(node)) &&
           (node.parent == &use || !is_under_a_tape(facts, node));
  });
  if (training != nullptr)
    draft.refuse(*training,
                 "may run a layer as in training, which moves its averages or its seeds on");
  for (const Node* layer : facts.values.callees(use)) {
    const Node& code = layer->is(NodeKind::kLambda) ? Definition(*layer).body : *layer;
    if (const Node* state = facts.effects.find(code, kUpdates | kDraws))
      draft.refuse(*state, "gives a layer state that lasts from call to call");
    for (const Effect* effect : facts.effects.of(code))
      draft.refuse(*effect->at, describe(draft, *effect),
                   " in each trace, and there would be fewer");
  }
}

void require_plain_callbacks(const Draft& draft, const Node& call) {
  const Facts& facts = draft.facts;
  constexpr size_t kMostBeforeCallbacks = 4;
  const auto positional = std::ranges::count_if(
      Call(call).arguments, [](const Node* one) { return !one->is(NodeKind::kKeyword); });
  if (Call(call).unpacks() || std::cmp_greater(positional, kMostBeforeCallbacks))
    draft.refuse(call, "may pass callbacks, which can do anything with the model");
  const Node* callbacks = Call(call).argument(Call::kKeywordOnly, "callbacks");
  for (const Source& source :
       callbacks != nullptr ? facts.values.deep(facts.values.of(*callbacks), false) : Sources{}) {
    const Node& maker = *source.node;
    const std::string symbol = Call::matches(maker) ? facts.api.symbol(maker) : "";
    const bool is_plain = symbol.starts_with("tf.keras.") &&
                          is_one_of(symbol.substr(symbol.rfind('.') + 1),
                                    {"EarlyStopping", "ReduceLROnPlateau", "LearningRateScheduler",
                                     "TerminateOnNaN", "History", "CSVLogger"});
    if (!is_plain && !is_sequence_display(maker) && !maker.is(NodeKind::kNone))
      draft.refuse(*callbacks, "passes a callback that may keep, save or change the model");
  }
}

void require_no_optimizer_loaded(const Draft& draft, const Node& call) {
  if (draft.facts.calls(call, {".load_weights"}))
    draft.refuse(call, "would also load the state of an optimizer that is no longer new");
}

bool is_only_a_rate(const Facts& facts, const Node& value) {
  const Node& user = user_of(value);
  if (facts.kinds(value) != is::kFloat && !only(facts.kinds(value), is::kNumber | is::kArray))
    return false;
  if (Arithmetic::matches(user) && !user.is(NodeKind::kAugAssign))
    return is_only_a_rate(facts, user);
  if (!Call::matches(user) || is_callee(value)) return false;
  if (facts.calls(user, {"float"})) return is_only_a_rate(facts, user);
  if (facts.has(user, kMakesOptimizer)) return Call(user).argument(0, "learning_rate") == &value;
  if (!is_followed(facts, user) || facts.values.callees(user).size() != 1) return false;
  const Node& function = *facts.values.callees(user)[0];
  if (within(user, function)) return false;
  for (const Node* parameter : Definition(function).parameters) {
    if (facts.values.argument_for(user, *parameter) != &value) continue;
    return std::ranges::all_of(facts.reads_of(*parameter, *parameter), [&](const Node* read) {
      return facts.has(user_of(*read), kMakesOptimizer) && is_only_a_rate(facts, *read);
    });
  }
  return false;
}

std::string restart_code(const Patch& patch, std::string_view model, std::string_view fresh) {
  return cat("if ", model, ".optimizer.built:\n",
             patch.indented(cat(fresh, ".build(", model, ".trainable_variables)\n")),
             "for old, new in zip(", model, ".optimizer.variables, ", fresh, ".variables):\n",
             patch.indented("old.assign(new)\n"), model, ".reset_metrics()\n");
}

void insert_helper(Patch& patch, const Node& user, const std::string& code) {
  const Node& top = top_level_statement(user);
  patch.insert_before(top,
                      cat(patch.follows_directly(top) ? "\n" : "", code, patch.gap_above(top)));
}

void require_fit_for_keras(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  if (draft.profile.tf1 || layer_call_around(facts, code) == nullptr) return;
  if (const Node* mask = mask_anywhere(facts))
    draft.refuse(*mask, "makes a mask, which Keras does not carry through a tf.while_loop");
  if (const Node* penalty = option_anywhere(facts, "activity_regularizer"))
    draft.refuse(*penalty, "adds a loss in each call, which could not leave a tf.while_loop");
  for (const Node* node : facts.effects.reach(code)) {
    const bool trains = node->is(NodeKind::kKeyword) && node->text == "training" &&
                        operand_of(*node).is(NodeKind::kTrue);
    if (trains || (Call::matches(*node) && facts.has(*node, kUpdates)))
      draft.refuse(
          *node,
          "changes a variable, which fails in a tf.while_loop when Keras only infers shapes");
    if (Call::matches(*node) && facts.has(*node, kSharesVariable) &&
        facts.api.is_library(Call(*node).callee))
      draft.refuse(*node, "makes a new layer in each turn");
  }
}

}  // namespace graphloop::advice
