#include "advice/rewrite/hazards.h"

#include "advice/rewrite/feeds.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

/// Whether the value may be a tensor that `code` made, or a list that holds one.
bool is_made_in(const Facts& facts, const Node& expression, const Node& code) {
  return std::ranges::any_of(facts.values.deep(facts.values.of(expression), false),
                             [&](const Source& source) {
                               return (facts.types.kinds({source}) & is::kTensor) != 0 &&
                                      facts.effects.reaches(code, *source.node);
                             });
}

/// The keys of every feed in the program, and what gradients are taken with respect to.
Nodes tensors_singled_out(const Draft& draft) {
  const Facts& facts = draft.facts;
  Nodes found;
  for (const Node* run : facts.effects.everywhere(kRuns)) {
    const Node* feed = feed_of(draft, *run);
    if (feed == nullptr) continue;
    for (const Node* node : facts.values.expressions()) {
      const Node* dict = node->is(NodeKind::kPair) ? node->parent
                         : node->is(NodeKind::kSubscript) && is_target(*node)
                             ? &Access(*node).object
                             : nullptr;
      if (dict == nullptr ||
          std::ranges::none_of(facts.values.of(*dict), [&](const Source& source) {
            return contains(facts.values.of(*feed), source);
          })) {
        continue;
      }
      found.push_back(node->is(NodeKind::kPair) ? node->children[0] : Access(*node).index);
    }
  }
  for (const Node* gradient : facts.effects.everywhere(kDifferentiates)) {
    for (const std::string_view keyword : {"xs", "sources"}) {
      if (const Node* with_respect_to =
              Call::matches(*gradient) ? Call(*gradient).argument(1, keyword) : nullptr)
        add_once(found, with_respect_to);
    }
  }
  return found;
}

void require_one_gradient(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  for (const Node* gradient : facts.effects.everywhere(kDifferentiates)) {
    const Node* of = Call::matches(*gradient) && !Call(*gradient).arguments.empty()
                         ? Call(*gradient).arguments[0]
                         : nullptr;
    if (of == nullptr || facts.effects.reaches(code, *gradient) ||
        facts.effects.derived_from(*of, [&](const Node& node) { return within(node, code); }) ==
            nullptr) {
      continue;
    }
    const bool is_second = facts.calls(*gradient, {"tf.hessians"}) ||
                           facts.effects.derived_from(*of, [&](const Node& node) {
                             return Call::matches(node) && facts.has(node, kDifferentiates) &&
                                    !facts.effects.reaches(code, node);
                           }) != nullptr;
    if (is_second && draft.profile.tf1)
      draft.refuse(*gradient,
                   "takes a second derivative, which a tf.while_loop does not have in 1.x");
    // 1.x keeps the slices, but adds a row of zeros, which these would update.
    const bool has_momentum =
        std::ranges::any_of(facts.values.expressions(), [&](const Node* node) {
          return facts.calls(*node, {"tf.train.MomentumOptimizer", "tf.train.RMSPropOptimizer",
                                     "tf.train.AdadeltaOptimizer"});
        });
    const Node* gather =
        draft.profile.tf1 && !has_momentum ? nullptr : facts.effects.find(code, kGathers);
    const Node* table =
        gather != nullptr && Call::matches(*gather) ? Call(*gather).argument(0, "params") : nullptr;
    const bool is_variable =
        table != nullptr && std::ranges::any_of(facts.values.of(*table), [&](const Source& source) {
          return facts.has(*source.node, kCollects) ||
                 (facts.types.kinds({source}) & is::kUnknown) != 0;
        });
    if (is_variable) {
      draft.refuse(
          *gather,
          "gathers from a variable. A graph loop changes which rows that sparse gradient has, "
          "and so what an optimizer does with it");
    }
  }
}

/// An option of a tf.function that leads to the node, unless it is written out as `usual`.
const Node* tracing_option(const Draft& draft, const Node& node, std::string_view keyword,
                           NodeKind usual) {
  for (const Node* site : draft.facts.effects.sites(node)) {
    for (const Node* tracer : draft.facts.values.tracers(routine_of(*site))) {
      const Node* given =
          Call::matches(*tracer) ? Call(*tracer).argument(Call::kKeywordOnly, keyword) : nullptr;
      if (given != nullptr && !given->is(usual) && !given->is(NodeKind::kNone)) return given;
    }
  }
  return nullptr;
}

/// An early turn could be run without the placeholders that later ones read. A loop cannot.
void require_all_fed(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  for (const Node* run : facts.effects.everywhere(kRuns)) {
    const Node* fetches = fetches_of(draft, *run);
    const Node* feed = feed_of(draft, *run);
    if (fetches == nullptr || draft.profile.runs_at(*run) ||
        (feed != nullptr && (!feed->is(NodeKind::kDict) ||
                             has_kind(*feed, {NodeKind::kDoubleStarred, NodeKind::kStr}))) ||
        facts.effects.derived_from(
            *fetches, [&](const Node& node) { return within(node, code); }) == nullptr) {
      continue;
    }
    const Node* unfed = facts.effects.derived_from(*fetches, [&](const Node& node) {
      return facts.calls(node, {"tf.placeholder"}) &&
             (feed == nullptr || std::ranges::none_of(feed->children, [&](const Node* pair) {
                return contains(facts.values.of(*pair->children[0]), {&node});
              }));
    });
    if (unfed != nullptr)
      draft.refuse(*run, "does not feed the placeholder of ", draft.where(*unfed),
                   ", which the loop as a whole would need");
  }
}

void require_fit_for_xla(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  const Node* compiled = compiled_by(draft, code);
  if (compiled == nullptr) return;
  for (const Node* tape : facts.effects.everywhere(kRecords | kDifferentiates)) {
    const Node& recorded = statement_of(*tape);
    const bool is_outer = compiled_by(draft, *tape) == nullptr;
    if (facts.effects.reaches(recorded, code) && (is_outer || code.is(NodeKind::kWhile))) {
      draft.refuse(*tape, "takes a gradient through the loop, which XLA cannot do ",
                   is_outer ? "from outside a `jit_compile` function" : "for a `while`");
    }
  }
}

}  // namespace

std::string describe(const Draft& draft, const Effect& effect) {
  const Node& at = *effect.at;
  if (at.is(NodeKind::kPrint) || draft.facts.calls(at, {"print"})) return "prints";
  if (effect.kind == Effect::Kind::kActs || effect.kind == Effect::Kind::kUnknown) {
    if (draft.facts.has(at, kRuns)) return "runs the graph";
    return cat(
        "calls ", draft.quote(Call::matches(at) ? Call(at).callee : at),
        effect.kind == Effect::Kind::kUnknown ? ", which may change anything it can reach" : "");
  }
  if (!at.is_expression() && effect.subject == nullptr)
    return cat("defines `", python::bound_name(at), "`");
  return cat("changes ", draft.quote(effect.kind == Effect::Kind::kMutates ? *effect.subject : at));
}

void refuse_change(const Draft& draft, const Change& change) {
  draft.refuse(*change.read, "reads ", draft.quote(*change.read), " each time, and ",
               draft.where(*change.effect->at), " ", describe(draft, *change.effect));
}

const Node* draw_in(const Draft& draft, const Node& code) {
  for (const Node* node : draft.facts.effects.reach(code)) {
    if (Call::matches(*node) && draft.facts.has(*node, kDraws) &&
        draft.facts.has(*node, kTensorFlow))
      return node;
  }
  for (const Growth* growth : draft.profile.growth_in(code)) {
    if (growth->makes_random) return growth->place().node;
  }
  return nullptr;
}

const Node* op_seed_in(const Draft& draft, const Node& code) {
  for (const Node* node : draft.facts.effects.reach(code)) {
    if (node->is(NodeKind::kKeyword) && node->text == "seed" &&
        draft.facts.has(*node->parent, kTensorFlow) &&
        draft.facts.kinds(operand_of(*node)) != is::kNone) {
      return node->parent;
    }
  }
  for (const Growth* growth : draft.profile.growth_in(code)) {
    if (growth->repeats_a_seed) return growth->place().node;
  }
  return nullptr;
}

const Node* graph_seed(const Draft& draft) {
  const Nodes seeds = draft.facts.effects.everywhere(kSeeds);
  if (!seeds.empty()) return seeds[0];
  for (const Node* node : draft.facts.values.expressions()) {
    if (node->is(NodeKind::kAttribute) && node->text == "seed" && is_target(*node) &&
        (draft.facts.kinds(Access(*node).object) & is::kTensor) != 0) {
      return node;
    }
  }
  return nullptr;
}

// A name that is written out, and given to something that `code` does not make, stays as it is.
void require_nodes_unnamed(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  Nodes names;
  for (const Node* lookup : facts.effects.everywhere(kLooksUp | kRuns)) {
    if (!Call::matches(*lookup)) continue;
    const Node* asked =
        facts.has(*lookup, kRuns) ? fetches_of(draft, *lookup) : Call(*lookup).argument(0, "name");
    if (asked != nullptr && (facts.types.leaves(*asked) & is::kText) != 0) names.push_back(asked);
  }
  for (const Node* key : tensors_singled_out(draft)) {
    if ((facts.kinds(*key) & is::kText) != 0) names.push_back(key);
  }
  const auto is_given_elsewhere = [&](const Node& name) {
    const std::string_view path = std::string_view(name.text).substr(0, name.text.find(':'));
    return std::ranges::any_of(facts.values.expressions(), [&](const Node* given) {
      return given->is(NodeKind::kStr) && given != &name &&
             given->text == path.substr(path.rfind('/') + 1) &&
             facts.has(user_of(*given), kTensorFlow) &&
             !facts.has(user_of(*given), kLooksUp | kRuns) && !facts.effects.reaches(code, *given);
    });
  };
  for (const Node* name : names) {
    for (const Source& source : facts.values.deep(facts.values.of(*name), false)) {
      const Node& text = *source.node;
      const bool is_kept = facts.types.kinds({source}) != is::kText ||
                           facts.api.symbol(text) == ".name" ||
                           (text.is(NodeKind::kStr) && is_given_elsewhere(text));
      if (!is_kept) draft.refuse(*name, "looks a node up by a name that the edit may change");
    }
  }
  const bool gives_names = std::ranges::any_of(facts.effects.reach(code), [&](const Node* node) {
    return (node->is(NodeKind::kKeyword) && node->text == "name" &&
            facts.has(*node->parent, kTensorFlow)) ||
           facts.calls(*node, {"tf.name_scope"});
  });
  for (const Node* exporter : gives_names ? facts.effects.everywhere(kExports) : Nodes{}) {
    if (!measures_the_graph(facts, *exporter))
      draft.refuse(*exporter, "exports the graph with the names of its nodes");
  }
}

void require_variables_unnamed(const Draft& draft) {
  const Facts& facts = draft.facts;
  for (const Node* reader : facts.effects.everywhere(kNamesVariables | kExports | kLooksUp)) {
    if (!measures_the_graph(facts, *reader))
      draft.refuse(*reader,
                   "depends on which variables there are and on their names, which would change");
  }
  for (const Node* node : facts.values.expressions()) {
    if (node->is(NodeKind::kAttribute) && node->text == "name" &&
        facts.effects.derived_from(*node,
                                   [&](const Node& maker) {
                                     return facts.has(maker, kCollects | kReadsCollections);
                                   }) != nullptr &&
        (facts.kinds(Access(*node).object) & is::kTensor) != 0) {
      draft.refuse(*node, "reads the name of a variable, which would change");
    }
  }
}

void require_intermediates_unused(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  for (const Node* tensor : tensors_singled_out(draft)) {
    if (facts.effects.reaches(code, *tensor) || !is_made_in(facts, *tensor, code)) continue;
    // What the loop leaves in a variable is still a tensor that later ops are built on.
    const bool is_result =
        tensor->is(NodeKind::kName) && facts.kinds(*tensor) == is::kTensor &&
        std::ranges::all_of(facts.flow.reaching(*tensor).definitions, [&](const Node* definition) {
          return within(*definition, code) || !is_made_in(facts, *definition, code);
        });
    if (!is_result) {
      draft.refuse(*tensor, "feeds ", draft.quote(*tensor),
                   " or takes a gradient for it, and later turns would no longer be built on it");
    }
  }
}

void require_fit_for_graph_loop(const Draft& draft, const Node& code) {
  const Facts& facts = draft.facts;
  if (const Node* seeded = op_seed_in(draft, code))
    draft.refuse(
        *seeded,
        "has a seed, so each turn draws the same values. In a graph loop each would draw new ones");
  if (const Node* maker = facts.effects.find(code, kMakesVariable | kMakesPlaceholder))
    draft.refuse(*maker, "makes a new variable or placeholder in each turn");
  for (const Node* node : facts.effects.reach(code)) {
    if (!Call::matches(*node)) continue;
    if (facts.has(*node, kSharesVariable) && !draft.profile.observed(*node).seen())
      draft.refuse(*node, "did not run, and may make new variables in each turn");
    if (!draft.profile.tf1) continue;
    if (facts.has(*node, kCollects) && !facts.has(*node, kSharesVariable))
      draft.refuse(*node,
                   "adds to a collection in each turn, and what is inside a tf.while_loop cannot "
                   "be fetched");
    if (facts.has(*node, kHasEffect))
      draft.refuse(*node, "makes an op with an effect, which a tf.while_loop might skip");
  }
  for (const Growth* growth : draft.profile.growth_in(code)) {
    if (draft.profile.tf1 && growth->makes_effects && growth->turns > 1)
      draft.refuse(*growth->place().node,
                   "makes an op with an effect, which a tf.while_loop might skip");
  }
  require_nodes_unnamed(draft, code);
  require_intermediates_unused(draft, code);
  require_all_fed(draft, code);
  require_one_gradient(draft, code);
  require_variables_connected(draft, code);
  require_fit_for_xla(draft, code);
}

void require_same_at_any_time(const Draft& draft, const Node& tensor) {
  const Facts& facts = draft.facts;
  const Node* state = facts.effects.derived_from(tensor, [&](const Node& node) {
    const bool is_unseen =
        node.is(NodeKind::kParameter) && facts.values.is_open(*node.parent->parent);
    return is_unseen || (facts.has(node, kTensorFlow) && !facts.has(node, kRuns) &&
                         facts.has(node, kCollects | kMakesPlaceholder | kDraws | kHasEffect |
                                             kReadsCollections | kLooksUp));
  });
  if (state != nullptr)
    draft.refuse(*state,
                 "makes a tensor that can differ from run to run, and each run computes the whole "
                 "chain from it");
  const auto goes_into_it = [&](const Node& expression) {
    return facts.effects.derived_from(tensor, [&](const Node& node) {
      return contains(facts.values.deep(facts.values.of(expression), false), {&node}) &&
             (facts.kinds(node) & is::kTensor) != 0;
    }) != nullptr;
  };
  for (const Node* singled : tensors_singled_out(draft)) {
    if (goes_into_it(*singled))
      draft.refuse(*singled, "feeds ", draft.quote(*singled),
                   " or takes a gradient for it, and the chain is built on it");
  }
}

bool can_be_key(const Draft& draft, const Node& value) {
  const Facts& facts = draft.facts;
  const Sources& sources = facts.values.of(value);
  const bool is_list = facts.kinds(value) == is::kList;
  const Sources keys = is_list ? facts.values.items(sources) : sources;
  return only(facts.types.kinds(keys),
              is::kNumber | is::kText | is::kNone | is::kTensor | is::kObject) &&
         std::ranges::none_of(keys, [&](const Source& source) {
           // A class that compares its objects, as a dataclass does, has no hash.
           const Node& owner = *source.node;
           return source.is_instance() &&
                  (!Definition(owner).decorators.empty() ||
                   !facts.api.unit_of(owner).symbols.bindings(owner, "__eq__").empty());
         });
}

const Node* compiled_by(const Draft& draft, const Node& node) {
  const Node* option = tracing_option(draft, node, "jit_compile", NodeKind::kFalse);
  return option != nullptr ? option
                           : tracing_option(draft, node, "experimental_compile", NodeKind::kFalse);
}

const Node* layer_call_around(const Facts& facts, const Node& node) {
  for (const Node* site : facts.effects.sites(node)) {
    if (facts.values.is_layer_call(routine_of(*site))) return &routine_of(*site);
  }
  return nullptr;
}

void require_autograph(const Draft& draft, const Node& node) {
  if (const Node* call = draft.profile.tf1 ? nullptr : layer_call_around(draft.facts, node))
    draft.refuse(*call, "is also run by Keras without AutoGraph, and ", draft.where(node),
                 " would then have Python loop or branch on a tensor");
  if (const Node* option = tracing_option(draft, node, "autograph", NodeKind::kTrue))
    draft.refuse(*option,
                 "may turn AutoGraph off, without which Python cannot loop or branch on a tensor");
}

const Node* sure_initializer(const Facts& facts, const Node& method) {
  const Node* initializer = initializer_of(*class_of_method(method));
  if (initializer == nullptr || self_of(*initializer) != self_of(method) ||
      has_kind(*initializer, {NodeKind::kReturn}) ||
      facts.effects.reaches(*initializer, first_statement(method))) {
    return nullptr;
  }
  for (const Source& object : facts.values.of(*Definition(method).parameters[0])) {
    const Node* own = object.is_instance() ? initializer_of(*object.node) : nullptr;
    if (own != nullptr && (!facts.effects.reaches(*own, first_statement(*initializer)) ||
                           facts.effects.reaches(*own, first_statement(method))))
      return nullptr;
  }
  return initializer;
}

}  // namespace graphloop::advice
