// Two ways to build a pipeline once: before its loop, or in a function that remembers its result.
#include "advice/rewrite/building.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

/// The largest expression around the node that is a dataset, or null.
const Node* whole_pipeline(const Facts& facts, const Node& node) {
  const Node* whole = nullptr;
  for (const Node* at = &node; at->is_expression() && !at->is(NodeKind::kLambda); at = at->parent) {
    if (Call::matches(*at) && is_dataset(facts, *at)) whole = at;
  }
  return whole;
}

/// The statements around one that each give the same name a dataset.
Nodes steps_around(const Facts& facts, const Node& statement) {
  const auto is_step = [&](const Node* other) {
    return other != nullptr && assigned_name(*other) == assigned_name(statement) &&
           is_dataset(facts, other->last());
  };
  const Node* first = &statement;
  while (is_step(sibling(*first, -1))) first = sibling(*first, -1);
  Nodes steps;
  for (const Node* step = first; is_step(step); step = sibling(*step, 1)) steps.push_back(step);
  return steps;
}

void write_hoist_pipeline(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node* pipeline =
      draft.target.is_expression() ? whole_pipeline(facts, draft.target) : nullptr;
  if (pipeline == nullptr) throw Unfixable{};
  const Node& statement = statement_of(*pipeline);
  const Node* loop = statement.parent;
  while (loop != &scope_of(statement) && !is_loop_statement(*loop)) loop = loop->parent;
  if (!is_loop_statement(*loop) || !within(statement, body_of(*loop)) ||
      statement.is(NodeKind::kWhile) || !Flow::guards(*pipeline, statement).empty())
    throw Unfixable{};
  const bool is_named = pipeline->parent == &statement && !assigned_name(statement).empty();
  const Nodes code = is_named ? steps_around(facts, statement) : Nodes{pipeline};
  const auto is_a_step = [&](const Node* node) {
    return std::ranges::any_of(code, [&](const Node* step) { return within(*node, *step); });
  };
  if (is_named &&
      (!std::ranges::all_of(facts.api.bindings(Assignment(statement).target), is_a_step) ||
       !uses_of(code[0]->last(), assigned_name(statement)).empty()))
    draft.refuse(statement, "assigns `", assigned_name(statement),
                 "`, which also holds other pipelines");
  Building(draft, code).require_alike([&](const Effect& effect) {
    const bool is_own_name = effect.kind == Effect::Kind::kRebinds && is_a_step(effect.at);
    return !is_own_name && facts.effects.reaches(*loop, *effect.at);
  });

  const std::string name =
      is_named ? std::string(assigned_name(statement)) : patch.fresh_name("dataset");
  std::string built;
  if (is_named) {
    for (const Node* step : code) built += patch.cut(*step);
  } else {
    built = patch.assignment_code(name, *pipeline);
    patch.replace(*pipeline, name);
  }
  draft.title = "Build the pipeline once";
  if (loop->is(NodeKind::kFor) && !draft.forms.may_be_empty(For(*loop).iterable) &&
      Flow::guards(statement, *loop).empty())
    return patch.insert_before(*loop, built);
  // It may never have been built, and building it may raise.
  patch.insert_before(*loop, name + " = None\n");
  patch.insert_first(is_named ? *code[0] : statement,
                     cat("if ", name, " is None:\n", patch.indented(built)));
}

/// Whether a value is the function of an imported graph, which has no state unless that has.
bool is_imported_function(const Facts& facts, const Node& value) {
  return std::ranges::all_of(facts.values.of(value), [&](const Source& source) {
    return facts.calls(*source.node, {"tf.wrap_function", ".prune"});
  });
}

void require_results_shareable(const Draft& draft) {
  const Facts& facts = draft.facts;
  for (const Node* result : nodes_of_kind(draft.target, NodeKind::kReturn)) {
    if (&routine_of(*result) != &draft.target) continue;
    if (result->children[0] == nullptr) throw Unfixable{};
    if (is_dataset(facts, operand_of(*result))) continue;
    if (!is_imported_function(facts, operand_of(*result))) throw Unfixable{};
    for (const Node* state :
         facts.effects.everywhere(kMakesVariable | kSharesVariable | kDraws | kHasEffect))
      draft.refuse(*state, "may give the imported graph state, which each import starts afresh");
    if (std::ranges::any_of(draft.fault.traces,
                            [](const Trace* trace) { return trace->graph->is_stateful; }))
      draft.refuse(*result, "returns a function with state, which each import starts afresh");
  }
}

/// A pipeline now reads the latest call's arguments, so each must be used up before the next call.
void require_used_at_once(const Draft& draft) {
  const Facts& facts = draft.facts;
  if (facts.values.is_open(draft.target))
    draft.refuse(draft.target,
                 "defines a function that is also called in ways that cannot be seen");
  for (const Node* call : facts.values.callers(draft.target)) {
    Nodes uses = {call};
    if (!assigned_name(*call->parent).empty()) {
      const Node& name = Assignment(*call->parent).target;
      uses = facts.reads_of(name, name);
      for (const Node* read : uses) {
        if (facts.flow.reaching(*read).sole() != &name || &routine_of(*read) != &routine_of(name) ||
            facts.values.callers(draft.target).size() > 1)
          draft.refuse(*read, "may use one pipeline after the next was asked for");
      }
    }
    for (const Node* use : uses) {
      const Node& user = user_of(*use);
      const bool is_gone_over =
          user.is(NodeKind::kFor) && !has_kind(user, {NodeKind::kYield}) &&
          !facts.effects.reaches(body_of(user), first_statement(draft.target));
      const bool is_consumed =
          Call::matches(user) &&
          (facts.has(user, kUsesModel | kSetsWeights) || facts.calls(user, {"list"})) &&
          std::ranges::none_of(facts.values.callers(draft.target), [&](const Node* other) {
            return other != call && within(*other, user);
          });
      if (!is_gone_over && !is_consumed)
        draft.refuse(*use, "may use one pipeline after the next was asked for");
    }
  }
}

/// The reads of a parameter, if all are in generators, which look at it only as they run.
Nodes late_reads(const Facts& facts, const Building& building, const Node& parameter) {
  const Nodes reads = facts.reads_of(parameter, parameter);
  const bool are_late =
      facts.api.bindings(parameter).size() == 1 &&
      std::ranges::all_of(reads, [&](const Node* read) {
        return building.has_deferred(routine_of(*read)) && !building.evaluates(*read);
      });
  return are_late ? reads : Nodes{};
}

void write_cache_function(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& function = draft.target;
  if (!function.is(NodeKind::kFunction) || !scope_of(function).is(NodeKind::kModule) ||
      patch.is_python2() || !Definition(function).decorators.empty() ||
      !body_of(function).last().is(NodeKind::kReturn))
    throw Unfixable{};
  require_results_shareable(draft);
  const Building building(draft, {&function});
  const Node& start = first_statement(function);
  building.require_alike(
      [&](const Effect& effect) { return facts.effects.comes_between(effect, start, start); });

  std::vector<std::string> keys;
  std::vector<std::string> parameters;
  std::string stores;
  std::string latest;
  for (const Node* parameter : Definition(function).parameters) {
    if (parameter->parameter_kind() != python::ParameterKind::kPositional) throw Unfixable{};
    parameters.push_back(patch.text(*parameter));
    const Nodes reads = late_reads(facts, building, *parameter);
    if (reads.empty()) {
      if (!only(facts.kinds(*parameter), is::kNumber | is::kText | is::kNone))
        draft.refuse(*parameter, "builds from `", parameter->text,
                     "`, which could not be the key of a cache");
      keys.push_back(parameter->text);
      continue;
    }
    if (latest.empty()) latest = patch.fresh_name(function.text + "_arguments");
    const std::string item = cat(latest, "[\"", parameter->text, "\"]");
    stores += cat(item, " = ", parameter->text, "\n");
    for (const Node* read : reads) {
      if (has_any(routine_of(*read), [&](const Node& text) {
            return text.is(NodeKind::kFString) && within(*read, text);
          }))
        throw Unfixable{};
      patch.replace(*read, item);
    }
  }
  const std::string decorator = cat("@", patch.imported("functools"), ".lru_cache(maxsize=16",
                                    keys.empty() ? "" : ", typed=True", ")\n");
  draft.title = cat("Have `", function.text, "` keep what it builds");
  if (stores.empty()) return patch.insert_before(function, decorator);
  require_used_at_once(draft);
  const std::string built =
      cat(patch.fresh_name("build_" + function.text), "(", join(keys, ", "), ")");
  const std::string gap = patch.gap_above(function);
  patch.replace_statement(
      function,
      cat(latest, " = {}\n", gap, decorator, "def ", built, ":", patch.header_comment(function),
          "\n", patch.indented(patch.body_code(function)), gap, "def ", function.text, "(",
          join(parameters, ", "), "):\n", patch.indented(cat(stores, "return ", built, "\n"))));
}

}  // namespace

extern const FixKind kHoistPipeline = {
    .id = "hoist-pipeline",
    .rules = "pipeline-per-step",
    .rank = 10,
    .summary = "Builds the pipeline before the loop, or in its first turn.",
    .write = write_hoist_pipeline,
};

extern const FixKind kCacheFunction = {
    .id = "cache-function",
    .rules = "pipeline-per-step model-per-item",
    .rank = 40,
    .summary =
        "Has the function that builds a pipeline or imports a graph keep its result. A generator "
        "reads the latest call's arguments.",
    .write = write_cache_function,
};

}  // namespace graphloop::advice
