// Keeps the first of the models that are built alike, and with it its traces. Each later one is
// still built, which is quick, and only hands over its state. So the weights start as they did,
// whatever the initializers and the seeds.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

constexpr Kinds kSettings = is::kNumber | is::kText | is::kNone;

/// The statements of one block that build a model and leave it in a name.
class Construction {
 public:
  Construction(Draft& draft, const Node& name)
      : draft_(draft),
        facts_(draft.facts),
        name_(name),
        first_(statement_of(name)),
        last_(&first_) {
    uses_ = uses_of_made(draft, draft.target);
    statements_ = {&first_};
    for (const Node* next = sibling(first_, 1); next != nullptr; next = sibling(*next, 1)) {
      if (std::ranges::any_of(uses_, [&](const Node* use) {
            return method_call(facts_, *use, kShapesModel) != nullptr &&
                   facts_.effects.reaches(*next, *use);
          }))
        statements_.push_back(last_ = next);
    }
    add_parts();
  }

  const Node& last() const { return *last_; }

  bool compiles() const {
    return std::ranges::any_of(uses_, [](const Node* use) { return use->text == "compile"; });
  }

  /// Afterwards the model is only run and trained, and no earlier one is still at hand.
  void check_uses() const {
    for (const Node* use : uses_) {
      const bool is_building = reaches(*use);
      if (use->is_statement()) {
        if (!is_building || use->size() > 2)
          draft_.refuse(*use,
                        "keeps the model or hands it on, and all that it kept would be one model");
        continue;
      }
      const Node* call =
          Call::matches(*use) ? use : method_call(facts_, *use, kUsesModel | kSetsWeights);
      const bool is_allowed =
          is_building ? method_call(facts_, *use, kShapesModel) != nullptr
                      : call != nullptr ||
                            is_one_of(use->text, {"input_shape", "output_shape", "metrics_names"});
      if (!is_allowed || (!is_building && is_before_the_end(*use)))
        draft_.refuse(*use, "uses ", draft_.quote(*use),
                      ", which need not be the same for a model that is kept");
      if (use->text == "compile" && !Flow::guards(*use, routine_of(*use)).empty() &&
          Flow::guards(*use, routine_of(*use)) != Flow::guards(first_, routine_of(first_)))
        draft_.refuse(*use, "compiles the model only at times");
      if (call != nullptr) require_plain_callbacks(draft_, *call);
      if (const Node* traced = is_building ? nullptr : holder_of(*use))
        draft_.refuse(*traced, "holds on to one of the models");
    }
    for (const Node* node : facts_.values.expressions()) {
      if (node->is(NodeKind::kAttribute) && node->text == "model" &&
          !facts_.api.is_library(*node) && (facts_.kinds(Access(*node).object) & is::kTensor) != 0)
        draft_.refuse(*node, "reaches the model by way of another object");
    }
    for (const Node* site : facts_.effects.sites(first_)) {
      const Node& routine = routine_of(*site);
      if (facts_.values.is_open(routine) ||
          (!routine.is(NodeKind::kModule) &&
           (has_kind(routine, {NodeKind::kYield}) ||
            std::ranges::any_of(facts_.values.callers(routine), [&](const Node* call) {
              return facts_.effects.reaches(routine, *call);
            }))))
        draft_.refuse(routine, "may be running twice at once, each time with a model of its own");
    }
  }

  /// The building does nothing else, and makes nothing whose state lies outside its variables.
  void check_building() const {
    if (const Node* stateful = option_anywhere(facts_, "stateful"))
      draft_.refuse(*stateful, "makes a layer that remembers its earlier inputs");
    bool has_input = !facts_.api.symbol(draft_.target).ends_with("Sequential");
    for (const Node* statement : statements_) {
      for (const Effect* effect : facts_.effects.of(*statement)) {
        if (!facts_.has(*effect->at, kShapesModel) || !contains(uses_, effect->at->children[0]))
          draft_.refuse(*effect->at, describe(draft_, *effect),
                        " while the model is built, so the models may differ");
      }
      for (const Node* node : facts_.effects.reach(*statement)) {
        check_part(*node);
        has_input |=
            (node->is(NodeKind::kKeyword) && is_one_of(node->text, {"input_shape", "input_dim"})) ||
            (Call::matches(*node) && (facts_.api.symbol(*node).ends_with(".Input") ||
                                      facts_.api.symbol(*node).ends_with(".InputLayer") ||
                                      facts_.api.symbol(*node) == ".build"));
      }
    }
    if (!has_input)
      draft_.refuse(draft_.target,
                    "makes a model with no `Input`, so it has no weights yet to start from");
  }

  /// Code for all that may differ between two of the models, and is not kept in a variable.
  std::vector<std::string> settings() const {
    std::vector<std::string> found;
    Nodes keyed;
    for (const Node* statement : statements_) {
      for (const Node* read : nodes_of_kind(*statement, NodeKind::kName)) {
        if (!is_read(*read) || facts_.api.is_library(*read) || is_own(*read)) continue;
        const Node& setting = setting_around(*read);
        for (const Node* part : find_all(setting, [](const Node&) { return true; }))
          keyed.push_back(part);
        if (is_only_a_rate(facts_, setting) || is_code(*read)) continue;
        if (!only(facts_.types.leaves(setting), kSettings))
          draft_.refuse(*read, "builds with ", draft_.quote(setting),
                        ", which may differ from model to model");
        if (!may_differ(setting)) continue;
        if (is_new_for_each_model(setting))
          draft_.refuse(*read, "builds with `", read->text,
                        "`, so that no two models in a row are alike");
        if (!Flow::guards(*read, *statement).empty() && &setting != read) throw Unfixable{};
        add_once(found, draft_.patch.text(setting));
      }
    }
    for (const Node* statement : statements_) {
      const auto change = facts_.effects.change(*statement, [&](const Change& one) {
        const Node& at = *one.effect->at;
        if (reaches(at)) return false;
        if (contains(keyed, one.read) && &routine_of(*one.read) == &routine_of(first_))
          return is_before_the_end(at) && at.begin > statement->begin;
        return !is_own(*one.read) && facts_.effects.comes_between(*one.effect, first_, first_);
      });
      if (change) refuse_change(draft_, *change);
    }
    return found;
  }

 private:
  bool reaches(const Node& node) const {
    return std::ranges::any_of(statements_,
                               [&](const Node* one) { return facts_.effects.reaches(*one, node); });
  }

  bool is_before_the_end(const Node& node) const {
    const Node& start = **std::ranges::min_element(statements_, {}, &Node::begin);
    for (const Node* at = &start; at != nullptr && at->begin <= last_->begin;
         at = sibling(*at, 1)) {
      if (facts_.effects.reaches(*at, node)) return true;
    }
    return false;
  }

  /// Whether the building itself gave the name its value.
  bool is_own(const Node& read) const {
    if (!read.is(NodeKind::kName)) return root_of(read) != nullptr && is_own(*root_of(read));
    const Nodes& definitions = facts_.flow.reaching(read).definitions;
    return !definitions.empty() && std::ranges::all_of(definitions, [&](const Node* one) {
      return one->is(NodeKind::kParameter) ? reaches(Definition(*one->parent->parent).body)
                                           : reaches(*one);
    });
  }

  bool is_code(const Node& read) const {
    const NodeSpan bindings = facts_.api.bindings(read);
    return bindings.size() == 1 &&
           (bindings[0]->is(NodeKind::kAlias) || bindings[0]->is(NodeKind::kFunction)) &&
           facts_.api.owner(read).is(NodeKind::kModule);
  }

  /// Adds the earlier statements of the block that make the model's layers, inputs or optimizer.
  void add_parts() {
    for (const Node* at = sibling(*last_, -1); at != nullptr; at = sibling(*at, -1)) {
      const bool is_part = has_any(*at, [&](const Node& target) {
        return target.is(NodeKind::kName) && is_target(target) &&
               (facts_.types.kinds(facts_.values.deep(facts_.values.given(target), false)) &
                is::kTensor) != 0 &&
               std::ranges::any_of(facts_.reads_of(target, target), [&](const Node* read) {
                 return reaches(*read) && read->parent->text != "shape";
               });
      });
      if (is_part) add_once(statements_, at);
    }
    for (const Node* statement : statements_) {
      for (const Node* target : nodes_of_kind(*statement, NodeKind::kName)) {
        if (!is_target(*target) || target == &name_ ||
            only(facts_.types.leaves(*target), kSettings))
          continue;
        for (const Node* read : facts_.reads_of(*target, *target)) {
          if (!reaches(*read))
            draft_.refuse(*read, "uses `", read->text,
                          "`, which would be part of a model that is no longer trained");
        }
      }
    }
  }

  /// The tf.function or the inner function, if any, that would go on with an earlier model.
  const Node* holder_of(const Node& use) const {
    const Node* root = root_of(use);
    const Node& routine = routine_of(use);
    if (root != nullptr && &facts_.api.owner(*root) != &routine &&
        !facts_.api.owner(*root).is(NodeKind::kModule) &&
        !is_comprehension(facts_.api.owner(*root)))
      return &routine;
    for (const Node* site : facts_.effects.sites(use)) {
      const Node& outer = routine_of(*site);
      if (!facts_.values.tracers(outer).empty() || facts_.values.is_open(outer) ||
          (!outer.is(NodeKind::kModule) && has_kind(outer, {NodeKind::kYield})))
        return &outer;
    }
    return nullptr;
  }

  void check_part(const Node& node) const {
    if (!node.is_expression() || !is_read(node)) return;
    for (const Source& source : facts_.values.of(node)) {
      if (source.node->is(NodeKind::kClass))
        draft_.refuse(
            node, "uses a class of the program's own, whose objects may hold more than variables");
      const bool is_shared = node.is(NodeKind::kName) && !reaches(*source.node) &&
                             (facts_.types.kinds({source}) & (is::kTensor | is::kUnknown)) != 0;
      if (is_shared && node.parent->text != "shape" && !is_only_a_rate(facts_, node))
        draft_.refuse(node, "builds with `", node.text, "`, which the models may share");
    }
    const auto call = as<Call>(node);
    if (!call) return;
    const std::string& symbol = facts_.api.symbol(node);
    if (facts_.has(node, kDraws | kMakesVariable | kLoadsModel) ||
        symbol.starts_with("tf.keras.random."))
      draft_.refuse(node, "makes state that is not among the model's variables");
    if (facts_.has(node, kMakesModel) && &node != &draft_.target) throw Unfixable{};
    // History's keys are these names.
    const Node* outputs = &node == &draft_.target && !symbol.ends_with("Sequential")
                              ? call->argument(1, "outputs")
                              : nullptr;
    const bool is_metric =
        facts_.api.is_library(call->callee) &&
        call->argument(Call::kKeywordOnly, "name") == nullptr &&
        std::ranges::any_of(uses_, [&](const Node* use) { return is_metric_of(*use, node); });
    if (is_metric || (outputs != nullptr && facts_.kinds(*outputs) != is::kTensor && compiles()))
      draft_.refuse(node, "leaves Keras to number the names in the history, which would change");
  }

  bool is_metric_of(const Node& use, const Node& maker) const {
    if (use.text != "compile" || !is_callee(use)) return false;
    const Call call(*use.parent);
    return std::ranges::any_of(
        std::array{call.argument(3, "metrics"), call.argument(4, "weighted_metrics")},
        [&](const Node* metrics) {
          return metrics != nullptr &&
                 contains(facts_.values.deep(facts_.values.of(*metrics), false), {&maker});
        });
  }

  /// The name, or what the building takes from it: `args.units`, `rows.shape[1]`, `len(words)`.
  const Node& setting_around(const Node& read) const {
    const Node* setting = &read;
    while (!only(facts_.types.leaves(*setting), kSettings)) {
      const Node& outer = *setting->parent;
      const bool goes_on =
          (Access::matches(outer) && &Access(outer).object == setting && !is_callee(outer)) ||
          facts_.calls(outer, {"len"});
      setting = goes_on ? &outer : &read;
      if (!goes_on) break;
    }
    return *setting;
  }

  bool is_new_for_each_model(const Node& setting) const {
    const Node* item = setting.is(NodeKind::kName) ? facts_.flow.reaching(setting).sole() : nullptr;
    if (item == nullptr || !statement_of(*item).is(NodeKind::kFor)) return false;
    const Observed seen = draft_.profile.observed(*item);
    return seen.varies && seen.evaluations == draft_.profile.observed(draft_.target).evaluations;
  }

  bool may_differ(const Node& setting) const {
    const bool is_local = has_any(setting, [&](const Node& name) {
      return name.is(NodeKind::kName) && !facts_.api.owner(name).is(NodeKind::kModule);
    });
    return is_local || facts_.effects.change(setting, [&](const Change& change) {
      return facts_.effects.comes_between(*change.effect, first_, first_);
    });
  }

  Draft& draft_;
  const Facts& facts_;
  const Node& name_;
  const Node& first_;
  const Node* last_;
  Nodes statements_;
  Nodes uses_;
};

/// The target of the assignment that gives the code which uses the model a new one each time.
const Node& model_variable(const Draft& draft) {
  const Facts& facts = draft.facts;
  const Stack& stack = draft.fault.traces[0]->call;
  for (auto frame = stack.rbegin(); frame != stack.rend(); ++frame) {
    for (const Node* read : nodes_of_kind(*frame->node, NodeKind::kName)) {
      const Node* name = is_read(*read) && facts.values.of(*read) == Sources{{&draft.target}}
                             ? facts.flow.reaching(*read).sole()
                             : nullptr;
      if (name != nullptr && name->is(NodeKind::kName) && !assigned_name(*name->parent).empty() &&
          frame->file == &draft.patch.file() && facts.effects.reaches(*name->parent, draft.target))
        return *name;
    }
  }
  throw Unfixable{.reason = "the model is not simply built, given a name and used",
                  .is_vague = true};
}

std::string reuse_function(Patch& patch, const std::string& name, const std::string& kept,
                           bool compiles, bool has_settings) {
  const std::string key = has_settings ? "settings" : "\"model\"";
  const std::string body = cat(
      "\"\"\"Gives the last model the state of a new one like it, to spare Keras a "
      "retrace.\"\"\"\n",
      has_settings ? "settings = repr(settings)\n" : "", "if ", key, " not in ", kept,
      " or not fresh.built:\n",
      patch.indented(cat(has_settings ? kept + ".clear()\n" : "", kept, "[", key,
                         "] = fresh\nreturn fresh\n")),
      "model = ", kept, "[", key, "]\n", "for old, new in zip(model.variables, fresh.variables):\n",
      patch.indented("old.assign(new)\n"),
      compiles ? restart_code(patch, "model", "fresh.optimizer") : "", "return model\n");
  return cat("def ", name, "(fresh", has_settings ? ", *settings" : "", "):\n",
             patch.indented(body));
}

void write_reuse_model(Draft& draft) {
  const Node& maker = draft.target;
  if (!Call::matches(maker)) throw Unfixable{};
  if (std::ranges::any_of(draft.facts.values.of(maker), &Source::is_instance))
    draft.refuse(maker,
                 "uses a class of the program's own, whose objects may hold more than variables");
  if (!draft.facts.has(maker, kMakesModel)) throw Unfixable{};
  require_keras_3(draft);
  Patch& patch = draft.patch;
  const Node& variable = model_variable(draft);
  const Construction construction(draft, variable);
  construction.check_building();
  construction.check_uses();
  const std::vector<std::string> settings = construction.settings();

  const std::string name = patch.fresh_name("reuse_model");
  const std::string kept = patch.fresh_name("last_model");
  insert_helper(patch, variable,
                cat(kept, " = {}\n", patch.gap_above(top_level_statement(variable)),
                    reuse_function(patch, name, kept, construction.compiles(), !settings.empty())));
  patch.insert_after(construction.last(),
                     cat(variable.text, " = ", name, "(", variable.text,
                         settings.empty() ? "" : ", ", join(settings, ", "), ")\n"));
  draft.title = "Keep one model, and reset its weights and optimizer";
}

}  // namespace

extern const FixKind kReuseModel = {
    .id = "reuse-model",
    .rules = "model-per-item",
    .rank = 30,
    .summary =
        "Keeps one model, and gives it the weights, seeds and optimizer state of each new one.",
    .write = write_reuse_model,
};

}  // namespace graphloop::advice
