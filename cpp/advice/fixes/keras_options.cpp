// Two fixes that change only an option of a Keras layer.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

bool is_layer(const Facts& facts, const Node& node,
              std::initializer_list<std::string_view> classes) {
  if (!Call::matches(node)) return false;
  const std::string& symbol = facts.api.symbol(node);
  return symbol.starts_with("tf.keras.") &&
         is_one_of(symbol.substr(symbol.rfind('.') + 1), classes);
}

void require_graph_not_exported(const Draft& draft, std::string_view what) {
  for (const Node* node : draft.facts.effects.everywhere(kExports | kShowsNames)) {
    const std::string& symbol = draft.facts.api.symbol(*node);
    if (!measures_the_graph(draft.facts, *node) && !is_one_of(symbol, {".summary", ".get_layer"}))
      draft.refuse(*node, "exports the graph or the model, which would ", what);
  }
}

void write_roll_layer(Draft& draft) {
  const Facts& facts = draft.facts;
  const Nodes options = find_all(draft.target, [](const Node& node) {
    return node.is(NodeKind::kKeyword) && node.text == "unroll";
  });
  if (options.size() != 1) throw Unfixable{"the option is not written where the layer is made"};
  const Node& option = *options[0];
  const Node& layer = *option.parent;
  if (!operand_of(option).is(NodeKind::kTrue))
    draft.refuse(option, "leaves the choice to ", draft.quote(operand_of(option)));
  if (!is_layer(facts, layer, {"LSTM", "GRU", "SimpleRNN"}) || Call(layer).arguments.size() < 2)
    draft.refuse(layer, "unrolls a cell that may do something else in Python at each step");
  if (const Node* mask = is_layer(facts, layer, {"SimpleRNN"}) ? nullptr : mask_anywhere(facts))
    draft.refuse(*mask,
                 "makes a mask, and on a GPU a layer that is not unrolled refuses some masks");
  require_graph_not_exported(draft, "then hold a loop that not every runtime takes");
  for (const Node* gradient : facts.effects.everywhere(kDifferentiates)) {
    const bool is_second =
        Call::matches(*gradient) && !Call(*gradient).arguments.empty() &&
        facts.effects.derived_from(*Call(*gradient).arguments[0], [&](const Node& node) {
          return Call::matches(node) && facts.has(node, kDifferentiates);
        }) != nullptr;
    if (is_second || facts.has(*gradient, kVectorizes))
      draft.refuse(*gradient, "takes a derivative that the layer's GPU kernel does not have");
  }
  draft.patch.remove_argument(option);
  draft.title = "Leave out `unroll=True`";
}

/// The array of an `embeddings_initializer` that is as large as the fault's constant, or null.
const Node* constant_table(const Draft& draft, const Node& option) {
  if (!option.is(NodeKind::kKeyword) || option.text != "embeddings_initializer" ||
      !is_layer(draft.facts, *option.parent, {"Embedding"}))
    return nullptr;
  const Node& initializer = operand_of(option);
  const bool is_constant = is_layer(draft.facts, initializer, {"Constant", "constant"}) ||
                           draft.facts.calls(initializer, {"tf.constant_initializer"});
  const Node* data = is_constant && Call(initializer).arguments.size() == 1
                         ? Call(initializer).argument(0, "value")
                         : nullptr;
  return data != nullptr &&
                 draft.profile.value(*data).shape == draft.fault.growth[0]->constant_shape
             ? data
             : nullptr;
}

void write_set_weights(Draft& draft) {
  const Facts& facts = draft.facts;
  if (!draft.profile.tf1) throw Unfixable{};
  const Nodes options = find_all(*draft.patch.file().root, [&](const Node& node) {
    return constant_table(draft, node) != nullptr;
  });
  if (options.size() != 1 || Call(*options[0]->parent).unpacks() ||
      Call(*options[0]->parent).argument(Call::kKeywordOnly, "weights") != nullptr)
    throw Unfixable{};
  const Node& data = *constant_table(draft, *options[0]);
  if (facts.kinds(data) != is::kArray)
    draft.refuse(data, "has ", draft.quote(data), ", which may be other than one array");
  require_graph_not_exported(draft, "no longer hold the array");
  for (const Node* node : facts.values.expressions()) {
    const std::string& symbol = facts.api.symbol(*node);
    if (facts.has(*node, kInitializes | kOpensSession) || symbol.ends_with(".clone_model") ||
        symbol.ends_with(".set_session"))
      draft.refuse(*node,
                   "may run the layer's initializer again, which would no longer give the array");
  }
  if (const Node* seed = seed_anywhere(facts))
    draft.refuse(*seed,
                 "sets a seed, and the layer's own initializer would shift what is drawn from it");
  draft.patch.replace(*options[0], cat("weights=[", draft.patch.text(data), "]"));
  draft.title = "Give the array as the layer's weights";
}

}  // namespace

extern const FixKind kRollLayer = {
    .id = "roll-layer",
    .rules = "unrolled-layer",
    .rank = 10,
    .summary = "Leaves out `unroll=True`.",
    .write = write_roll_layer,
    .makes_graph_loop = true,
};

extern const FixKind kSetWeights = {
    .id = "set-weights",
    .rules = "large-constant",
    .rank = 5,
    .summary =
        "In 1.x, gives an `Embedding` its table as `weights`, which Keras feeds, in place of a "
        "constant initializer.",
    .write = write_set_weights,
};

}  // namespace graphloop::advice
