// Replaces the graph that a recursive function builds for each tree by one that is told the tree's
// shape as data. This file finds the calls that lead to the recursion, and rewrites those.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/rows.h"
#include "advice/rewrite/traced.h"
#include "advice/rewrite/tree_graph.h"

namespace graphloop::advice {

namespace {

/// A call that treats a gradient of zeros otherwise than it treats none, or null.
const Node* tells_zeros_from_none(const Facts& facts) {
  for (const Node* node : facts.values.expressions()) {
    const std::string& symbol = facts.api.symbol(*node);
    if (Call::matches(*node) && symbol.starts_with("tf.") && mentions(symbol, "ptimizer") &&
        !mentions(symbol, ".schedules.")) {
      const bool is_plain = mentions(symbol, "GradientDescent") || symbol.ends_with(".SGD") ||
                            mentions(symbol, "Adagrad");
      if (!is_plain || Call(*node).argument(1, "momentum") != nullptr ||
          Call(*node).argument(Call::kKeywordOnly, "weight_decay") != nullptr)
        return node;
    }
    if (!node->is(NodeKind::kCompare) || !node->last().is(NodeKind::kNone) ||
        facts.effects.derived_from((*node)[0], [&](const Node& part) {
          return facts.has(part, kDifferentiates);
        }) == nullptr)
      continue;
    // To skip a step of the gradient times a rate changes nothing.
    const Node& statement = statement_of(*node);
    if (has_any(statement, [&](const Node& part) {
          return (part.is(NodeKind::kBinary) && part.binary_op() <= BinaryOp::kSub) ||
                 facts.calls(part, {"len", "sum", "print"});
        }))
      return node;
  }
  return nullptr;
}

/// The loop over trees that a call is in, if that only builds; else the call.
const Node& whole_batch(const Draft& draft, const Node& call) {
  for (const Node* at = &call; at != &routine_of(call); at = at->parent) {
    if (draft.facts.effects.find(*at, kRuns) != nullptr) break;
    if (at->is(NodeKind::kFor)) return *at;
    if (is_comprehension(*at))
      return Call::matches(user_of(*at)) && fetches_of(draft, user_of(*at)) == nullptr
                 ? user_of(*at)
                 : *at;
  }
  return call;  // NOLINT(bugprone-return-const-ref-from-parameter): nodes are never temporaries.
}

class TreeFix {
 public:
  TreeFix(Draft& draft, bool is_batched)
      : draft_(draft),
        facts_(draft.facts),
        picky_(tells_zeros_from_none(facts_)),
        by_kinds_(picky_ != nullptr && !draft.profile.tf1),
        graph_(write_tree_graph(draft, {is_batched, by_kinds_})),
        recursion_(graph_.recursion) {}

  void rewrite_callers();
  void run_trees_together();

 private:
  Nodes entry_calls() const;
  std::vector<const Growth*> growth_of(const Node& code, int64_t fewest_rounds) const;
  bool is_in_fault(const Node& call) const;
  std::string declare(Staging& staging, size_t first, bool is_fed) const;
  void stage(Draft& draft, const Node& site, const Node* region);
  void require_steady(const Node& site) const;
  void hoist(const Node& call, const Nodes& calls);
  void rewrite_traced(const Node& function);
  void finish();

  Draft& draft_;
  const Facts& facts_;
  const Node* picky_;
  bool by_kinds_;
  TreeGraph graph_;
  Recursion& recursion_;
  Nodes rewritten_;
};

std::vector<const Growth*> TreeFix::growth_of(const Node& code, int64_t fewest_rounds) const {
  std::vector<const Growth*> growth = draft_.profile.growth_in(code);
  std::erase_if(growth, [&](const Growth* one) { return one->rounds < fewest_rounds; });
  return growth;
}

bool TreeFix::is_in_fault(const Node& call) const {
  return std::ranges::any_of(
      draft_.fault.growth, [&](const Growth* growth) { return has_frame_in(growth->stack, call); });
}

/// The calls that lead to the recursion from code that is traced, runs the graph or builds it once.
Nodes TreeFix::entry_calls() const {
  Nodes calls;
  Nodes entries;
  const auto add_callers = [&](const Node& function) {
    for (const Node* call : facts_.values.callers(function)) {
      if (!facts_.effects.reaches(*recursion_.functions[0], *call) && !growth_of(*call, 0).empty())
        add_once(calls, call);
    }
  };
  if (!facts_.values.tracers(*recursion_.functions[0]).empty())
    return {&recursion_.functions[0]->body()};
  for (const Node* function : recursion_.functions) add_callers(*function);
  for (size_t i = 0; i < calls.size(); ++i) {
    const Node& routine = routine_of(*calls[i]);
    const bool is_entry =
        routine.is(NodeKind::kModule) || !facts_.values.tracers(routine).empty() ||
        (draft_.profile.tf1 &&
         (facts_.effects.find(routine, kRuns) != nullptr ||
          (growth_of(*calls[i], 2).empty() && &whole_batch(draft_, *calls[i]) != calls[i])));
    is_entry ? entries.push_back(calls[i]) : add_callers(routine);
  }
  return entries;
}

/// Code that makes the inputs from the `first` on, and then what has been staged.
std::string TreeFix::declare(Staging& staging, size_t first, bool is_fed) const {
  const Patch& patch = draft_.patch;
  std::string code;
  for (const Staging::Input& input : std::span(staging.inputs).subspan(first)) {
    Shape shape = input.shape;
    if (input.is_each) shape.insert(0, Shape::kUnknown);
    const bool is_trees = input.dtype == DType::kInvalid;
    code += cat(
        input.name, " = ",
        !is_fed ? is_trees ? cat("[", patch.tf(), ".constant(part) for part in ", input.data, "]")
                           : cat(patch.tf(), ".constant(", input.data, ", ",
                                 patch.dtype(input.dtype), ")")
        : is_trees
            ? cat(graph_.inputs, "(", patch.v1(), ".placeholder, ", input.is_each ? "None)" : "1)")
            : placeholder_code(patch, patch.dtype(input.dtype), Patch::shape(shape)),
        "\n");
  }
  staging.require_names_at_hand();
  return code + std::exchange(staging.code, "");
}

/// What the graph is built from is now read once.
void TreeFix::require_steady(const Node& site) const {
  const auto change = facts_.effects.change(site, [&](const Change& found) {
    const Node& at = *found.effect->at;
    const bool is_followed = (found.read->is(NodeKind::kName) && within(*found.read, site)) ||
                             makes_record(facts_, at) || within(at, site) ||
                             (found.effect->kind == Effect::Kind::kRebinds &&
                              !facts_.api.owner(at).is(NodeKind::kModule));
    return !is_followed && facts_.effects.comes_between(*found.effect, site, site) &&
           std::ranges::none_of(recursion_.data_reads, [&](const Node* data) {
             return facts_.effects.reaches(*data, *found.read);
           });
  });
  if (change) refuse_change(draft_, *change);
}

/// Rewrites a call or a loop over trees, and the uses of a list that the loop makes. With a
/// `region` to take the code out of, what it reads of the trees is to be fed.
void TreeFix::stage(Draft& draft, const Node& site, const Node* region) {
  if (facts_.api.unit_of(site).file != &draft.patch.file())
    draft.refuse(site, "calls the recursion, which is in another file");
  // A call that makes or reads a tree may act, if it is still made once.
  const Nodes acting = find_all(site, [&](const Node& node) {
    return Call::matches(node) && !recursion_.is_reached_from(facts_, node) &&
           !site.is_statement() && !facts_.effects.of(node).empty();
  });
  for (const Effect* effect : facts_.effects.of(site)) {
    if (!makes_record(facts_, *effect->at) &&
        (acting.empty() || !facts_.effects.reaches(*acting[0], *effect->at)) &&
        (!site.is_statement() || !within(*effect->at, site)))
      draft.refuse(*effect->at, describe(draft, *effect),
                   " for each tree, and one graph is built for them all");
  }
  Staging staging(draft, recursion_, site);
  staging.region = region != nullptr ? region : &site;
  Nodes parts = {&site};
  const auto add_uses = [&](const Node& list) {
    for (const Node* read : facts_.reads_of(list, list)) {
      const Node* use = read;
      while (!use->parent->is_statement() && !use->parent->is(NodeKind::kKeyword) &&
             facts_.effects.find(*use->parent, kRuns) == nullptr)
        use = use->parent;
      if (!within(*read, site)) add_once(parts, use);
    }
  };
  for (size_t i = 0; i < parts.size(); ++i) {
    const Node& part = *parts[i];
    const size_t first = staging.inputs.size();
    StandIn stand_in{&part};
    std::string code;
    if (part.is_statement()) {
      staging.run(NodeSpan(parts).first(1));
      for (const Node* name : nodes_of_kind(part, NodeKind::kName)) {
        const Node* made =
            contains(staging.outer_names, name) ? facts_.flow.reaching(*name).sole() : nullptr;
        if (made != nullptr && facts_.api.symbol(*name->parent) == ".append") add_uses(*made);
        const Node* late = is_target(*name) ? facts_.read_after(*name, part) : nullptr;
        if (late != nullptr && !mentions(staging.code, cat(name->text, " = ", name->text, " + ")))
          draft.refuse(*late, "reads the `", name->text, "` of the last tree");
      }
      code = declare(staging, first, region != nullptr);
      draft.patch.replace_statement(part, code);
    } else {
      const Staged value = staging.evaluate(part);
      if (value.kind == Staged::kEach && i == 0 && !assigned_name(*part.parent).empty()) {
        const Node& list = Assignment(*part.parent).target;
        staging.define(list, named(value, list.text));
        add_uses(list);
      } else if (value.holds(Staged::kEach) || value.holds(Staged::kData)) {
        draft.refuse(part, "needs ", draft.quote(part),
                     " tree by tree, and a batch gives it for all at once");
      }
      stand_in.prelude = declare(staging, first, region != nullptr);
      code = stand_in.prelude + value.code;
      draft.patch.replace(part, Assignment::matches(*part.parent) || Call::matches(user_of(part))
                                    ? value.code
                                    : tight(value.code));
      if (region == nullptr) {
        if (!Flow::guards(part, statement_of(part)).empty())
          draft.refuse(part, "builds ", draft.quote(part), " only at times");
        draft.patch.insert_before(statement_of(part), stand_in.prelude);
      }
    }
    for (const Staging::Input& input : staging.inputs)
      stand_in.feeds.emplace_back(input.name, input.data);
    for (const Node* name : staging.outer_names) {
      if (mentions_name(code, name->text) && within(*name, part)) stand_in.reads.push_back(name);
    }
    if (region != nullptr) require_steady(part);
    draft.stand_ins.push_back(std::move(stand_in));
  }
  if (acting.empty()) return;
  const std::string call = facts_.api.unit_of(site).file->text.substr(
                               acting[0]->begin, Call(*acting[0]).callee.end - acting[0]->begin) +
                           "(";
  if (staging.inputs.size() > 1 || !mentions(staging.inputs[0].data, call) ||
      staging.inputs[0].data.find(call) != staging.inputs[0].data.rfind(call))
    draft.refuse(*acting[0], "calls ", draft.quote(*acting[0]),
                 " within the building. Give its result a name first");
}

/// Has one of the fixes that build once take the new code out of the outermost loop that it can.
void TreeFix::hoist(const Node& call, const Nodes& calls) {
  const Node& scope = scope_of(call);
  Nodes regions;
  for (const Node* at = whole_batch(draft_, call).parent; at != &scope; at = at->parent) {
    if (is_loop_statement(*at) || is_comprehension(*at))
      regions.insert(regions.begin(), &statement_of(*at));
  }
  if (regions.empty() && scope.is(NodeKind::kFunction)) regions.push_back(&scope);
  Unfixable obstacle;
  for (const Node* region : regions) {
    Fault fault = draft_.fault;
    fault.growth = growth_of(*region, 2);
    const bool is_function = region == &scope;
    const bool prefers_cache = is_function || facts_.effects.is_reentered(*region);
    for (const bool is_cached : {prefers_cache, !prefers_cache}) {
      if (is_function && !is_cached) continue;
      Draft inner{draft_.profile, facts_, draft_.forms, fault, *region, draft_.patch};
      try {
        for (const Node* one : calls) {
          const Node& site = whole_batch(draft_, *one);
          if (within(site, *region) &&
              std::ranges::none_of(inner.stand_ins,
                                   [&](const StandIn& done) { return within(site, *done.node); }))
            stage(inner, site, region);
        }
        (*std::ranges::find(all_fixes(), is_cached ? "build-once" : "hoist", &FixKind::id))
            ->write(inner);
      } catch (const Unfixable& refusal) {
        if (obstacle.reason.empty()) obstacle = refusal;
        continue;
      }
      draft_.patch = inner.patch;
      for (const std::string& note : inner.notes) add_once(draft_.notes, note);
      draft_.mapping.shares_variables |= inner.mapping.shares_variables;
      for (const StandIn& done : inner.stand_ins) rewritten_.push_back(done.node);
      return;
    }
  }
  throw Unfixable(obstacle);
}

/// The function keeps its name and parameters, and calls a tf.function that takes only tensors.
void TreeFix::rewrite_traced(const Node& function) {
  Patch& patch = draft_.patch;
  const Nodes& tracers = facts_.values.tracers(function);
  const Definition definition(function);
  const Node& tracer = *tracers[0];
  const bool is_decorator = tracer.parent == &function;
  const bool is_lambda = function.is(NodeKind::kLambda);
  if ((is_lambda && function.parent != &tracer) || tracers.size() > 1 ||
      definition.decorators.size() > (is_decorator ? 1 : 0) ||
      facts_.api.unit_of(tracer).file != &patch.file() ||
      facts_.api.unit_of(function).file != &patch.file() ||
      (Call::matches(tracer) && std::ranges::any_of(Call(tracer).arguments,
                                                    [](const Node* one) {
                                                      return one->is(NodeKind::kKeyword) &&
                                                             one->text != "reduce_retracing";
                                                    })) ||
      (!is_decorator && Call(tracer).argument(0) == nullptr))
    draft_.refuse(tracer, "makes a tf.function in a way that the fix cannot follow");
  Draft inner{draft_.profile, facts_, draft_.forms, draft_.fault, function, patch};
  all_calls(inner);
  require_one_trace_enough(inner);
  for (const std::string& note : inner.notes) add_once(draft_.notes, note);

  Staging staging(draft_, recursion_, function);
  StagedList arguments;
  std::vector<std::string> written;
  for (const Node* parameter : definition.parameters) {
    const Observed seen = draft_.profile.observed(*parameter);
    const std::string& name = parameter->text;
    if (parameter->parameter_kind() != python::ParameterKind::kPositional ||
        staging.unique(name) != name)
      draft_.refuse(*parameter, "has a parameter that the fix cannot follow");
    const bool is_data = seen.varies && seen.last.kind < Kind::kEager &&
                         (seen.last.kind != Kind::kBool || seen.last.is_list) &&
                         name != self_of(function);
    arguments.push_back(
        {is_data ? Staged::kData : Staged::kShared, is_data ? "" : name, name, parameter});
    staging.define(*parameter, arguments.back());
    written.push_back(patch.text(*parameter));
  }
  const std::optional<Staged> result = contains(recursion_.functions, &function)
                                           ? staging.recurse(function, arguments)
                                       : is_lambda ? staging.evaluate(definition.body)
                                                   : staging.run(definition.body.children);
  if (result && result->holds(Staged::kEach))
    draft_.refuse(function, "defines a function that returns a list as long as its batch");
  if (result) staging.write(function, "return " + bare(staging.lifted(*result)));
  staging.require_names_at_hand();

  const std::string self(self_of(function));
  const std::string stem = is_lambda ? "function" : function.text;
  const std::string name = patch.fresh_name(stem + "_traced");
  const std::string callee = self.empty() ? name : cat(self, ".", name);
  std::vector<std::string> passed;
  for (const Staged& argument : arguments) {
    if (argument.data != self && argument.kind == Staged::kShared &&
        mentions_name(staging.code, argument.code))
      passed.push_back(argument.code);
  }
  const bool has_signature = passed.empty() && !by_kinds_;
  std::vector<std::string> specs = passed;
  std::string body = !is_lambda && is_docstring(definition.body[0])
                         ? patch.moved_text(definition.body[0]) + "\n"
                         : "";
  body += staging.python;
  for (const Staging::Input& input : staging.inputs) {
    Shape shape = input.shape;
    if (input.is_each) shape.insert(0, Shape::kUnknown);
    body += cat(input.name, " = ", input.data, "\n");
    passed.push_back(input.name);
    specs.push_back(input.dtype != DType::kInvalid
                        ? cat(patch.tf(), ".TensorSpec(", Patch::shape(shape), ", ",
                              patch.dtype(input.dtype), ")")
                        : cat(graph_.inputs, "(", patch.tf(), ".TensorSpec, ",
                              input.is_each ? "None)" : "1)",
                              by_kinds_ ? cat(" + ", input.name, "[3:]") : ""));
  }
  const std::string trace = has_signature ? callee : staging.unique("trace");
  if (!has_signature)
    body += patch.call_code(definition.body, cat(trace, " = ", callee, ".get_concrete_function"),
                            specs);
  body += patch.call_code(definition.body, "return " + trace, passed);
  if (!self.empty()) passed.insert(passed.begin(), self);
  const std::string outer = is_decorator ? function.text : patch.fresh_name(stem + "_scheduled");
  const std::string code =
      cat("def ", outer, "(", join(written, ", "), "):\n", patch.indented(body),
          is_lambda ? "\n" : patch.gap_above(function), "@", patch.tf(), ".function",
          has_signature ? cat("(input_signature=[", join(specs, ", "), "])") : "", "\ndef ", name,
          "(", join(passed, ", "), "):\n", patch.indented(staging.code));
  if (is_decorator) {
    patch.replace_statement(function, code);
    rewritten_.push_back(&function);
    return;
  }
  const Node& given = *Call(tracer).argument(0);
  if (is_lambda) {
    patch.insert_before(statement_of(tracer), code + "\n");
    rewritten_.push_back(&function);
  } else {
    patch.insert_after(function, patch.gap_above(function) + code);
  }
  patch.replace(tracer,
                given.is(NodeKind::kAttribute) ? cat(patch.text(given[0]), ".", outer) : outer);
}

/// Adds the new functions, and removes those that nothing names any more.
void TreeFix::finish() {
  Patch& patch = draft_.patch;
  const Node* place = &top_level_statement(*recursion_.functions[0]);
  for (const Node* done : rewritten_) {
    if (top_level_statement(*done).begin < place->begin) place = &top_level_statement(*done);
  }
  patch.insert_first(*place,
                     cat(patch.follows_directly(*place) ? "\n\n" : "", graph_.code, "\n\n"));
  Nodes unused = recursion_.inlined;
  if (recursion_.functions.size() == 1) add_once(unused, recursion_.functions[0]);
  const auto is_in = [](const Nodes& regions, const Node& node) {
    return std::ranges::any_of(regions, [&](const Node* region) { return within(node, *region); });
  };
  for (size_t count = 0; count != unused.size();) {
    count = unused.size();
    const Nodes candidates = unused;
    std::erase_if(unused, [&](const Node* function) {
      return !function->is(NodeKind::kFunction) || is_in(rewritten_, *function) ||
             facts_.values.is_open(*function) ||
             facts_.api.unit_of(*function).file != &patch.file() || function->parent->size() == 1 ||
             function->text.ends_with("__") || mentions(graph_.code, function->text + "(") ||
             std::ranges::any_of(facts_.values.expressions(), [&](const Node* use) {
               const bool is_use = use->text == function->text &&
                                   (use->is(NodeKind::kName) || use->is(NodeKind::kAttribute));
               return is_use && !is_in(candidates, *use) &&
                      (!is_in(rewritten_, *use) || !is_callee(*use));
             });
    });
  }
  for (const Node* function : unused) {
    if (!is_in(unused, *function->parent))
      patch.cut(*function, /*with_gap=*/function != &function->parent->last());
  }
  draft_.note_random_draws();
  const std::vector<const Growth*> growth = growth_of(*recursion_.functions[0], 0);
  if (std::ranges::count_if(
          growth, [](const Growth* one) { return one->makes_random && !one->makes_variables; }) > 1)
    draft_.mapping.assumption =
        "the nodes draw their random numbers in another order, so no two runs could be compared";
  // The norm of a sparse gradient takes a repeated row as two.
  const Node* reader = picky_;
  for (const Node* node : facts_.values.expressions()) {
    if (facts_.calls(*node, {"tf.clip_by_global_norm", "tf.global_norm", "tf.linalg.global_norm"}))
      reader = node;
  }
  if (reader != nullptr && graph_.gathers_in_loop)
    draft_.mapping.assumption =
        cat("a graph loop may change which rows a sparse gradient has, and ", draft_.where(*reader),
            " may act on that");
  if (picky_ != nullptr && !by_kinds_)
    draft_.mapping.assumption =
        cat("a tree that lacks a kind of node now gives that kind's weights a gradient of zeros "
            "where it gave none, and ",
            draft_.where(*picky_), " may act on that");
}

void TreeFix::rewrite_callers() {
  Nodes calls = entry_calls();
  sort_by(calls, [&](const Node* call) { return !is_in_fault(*call); });
  if (calls.empty() || !is_in_fault(*calls[0])) throw Unfixable{};
  Nodes repeated = calls;
  std::erase_if(repeated, [&](const Node* call) { return growth_of(*call, 2).empty(); });
  Nodes done;
  for (const Node* call : calls) {
    const Node& routine = routine_of(*call);
    const Node& site = whole_batch(draft_, *call);
    if (contains(done, &routine) ||
        std::ranges::any_of(rewritten_, [&](const Node* one) { return within(*call, *one); }))
      continue;
    const Patch before = draft_.patch;
    try {
      if (!facts_.values.tracers(routine).empty()) {
        done.push_back(&routine);
        rewrite_traced(routine);
      } else if (contains(repeated, call)) {
        hoist(*call, repeated);
      } else if (&site != call && draft_.profile.tf1) {
        stage(draft_, site, nullptr);
        rewritten_.push_back(&site);
      }
    } catch (const Unfixable&) {
      // Another caller may go on using the function as it is.
      if (call == calls[0]) throw;
      draft_.patch = before;
    }
  }
  if (rewritten_.empty() && done.empty()) throw Unfixable{};
  finish();
}

/// For a loop that only fetches something of each tree.
void TreeFix::run_trees_together() {
  const Node* loop = draft_.fault.loop.node;
  if (!draft_.profile.tf1 || loop == nullptr || !loop->is(NodeKind::kFor) ||
      draft_.fault.loop.file != &draft_.patch.file() || facts_.effects.is_reentered(*loop) ||
      has_kind(*loop, {NodeKind::kBreak, NodeKind::kContinue, NodeKind::kReturn, NodeKind::kRaise}))
    throw Unfixable{};
  Nodes runs = facts_.effects.reach(*loop);
  std::erase_if(
      runs, [&](const Node* node) { return !Call::matches(*node) || !facts_.has(*node, kRuns); });
  if (runs.size() != 1 || statement_of(*runs[0]).parent != &loop->body() ||
      !Flow::guards(*runs[0], loop->body()).empty() || !facts_.calls(*runs[0], {".run"}) ||
      Call(*runs[0]).only_argument() == nullptr)
    throw Unfixable{};
  const Node& run = *runs[0];
  const Node& fetch = *Call(run).only_argument();
  const For header(*loop);
  const NodeSpan body = loop->body().children;
  const NodeSpan leading = body.first(std::ranges::find(body, &statement_of(run)) - body.begin());
  const auto moves = [&](const Node& node) {
    return within(node, fetch) ||
           (within(node, loop->body()) && node.end <= statement_of(run).begin);
  };
  for (const Node* name : nodes_of_kind(loop->body(), NodeKind::kName)) {
    if (is_target(*name) && moves(*name) &&
        !std::ranges::all_of(facts_.reads_of(*name, *name),
                             [&](const Node* read) { return moves(*read); }))
      throw Unfixable{};
  }
  const bool makes_list = header.iterable.is(NodeKind::kListComp);
  Nodes moved = {&fetch, Call(run).receiver};
  if (!makes_list) moved.push_back(&header.iterable);
  moved.insert(moved.end(), leading.begin(), leading.end());
  for (const Node* code : moved) {
    const auto change = facts_.effects.change(*code, [&](const Change& found) {
      const Node& at = *found.effect->at;
      return facts_.effects.reaches(*loop, at) && !moves(at) && !within(at, header.target);
    });
    if (change || !facts_.effects.of(*code).empty()) throw Unfixable{};
  }
  // What draws or changes state would do so once, and not for each tree.
  if (facts_.effects.derived_from(fetch, [&](const Node& node) {
        return facts_.has(node, kTensorFlow) && facts_.has(node, kHasEffect | kDraws) &&
               !facts_.has(user_of(node), kMakesVariable | kSharesVariable) &&
               !facts_.has(node.parent->parent != nullptr ? user_of(*node.parent) : node,
                           kMakesVariable | kSharesVariable);
      }) != nullptr)
    throw Unfixable{};

  Staging staging(draft_, recursion_, *loop);
  staging.region = loop;
  Patch& patch = draft_.patch;
  const std::string trees = makes_list ? patch.fresh_name("trees") : "";
  if (makes_list) patch.insert_before(*loop, patch.assignment_code(trees, header.iterable));
  staging.begin_each(
      *loop, makes_list ? Staged{Staged::kData, "", trees} : staging.evaluate(header.iterable));
  if (makes_list) patch.replace(header.iterable, trees);
  staging.run(leading);
  Staged value = staging.evaluate(fetch);
  if (value.kind != Staged::kTensor || value.level == 0) throw Unfixable{};
  value = Rows(staging, fetch).unmerged(value);
  const std::string result = patch.fresh_name("result");
  const std::string results = patch.fresh_name("results");
  patch.insert_before(
      *loop, cat(declare(staging, 0, /*is_fed=*/false), results, " = ",
                 run_code(patch, Patch::extra(patch.text(*Call(run).receiver)), value.code, {})));
  for (const Node* statement : leading) patch.cut(*statement);
  patch.replace(run, result);
  patch.replace(header.target, cat(tight(patch.text(header.target)), ", ", result));
  patch.wrap(header.iterable, "zip(", cat(", ", results, ")"));
  draft_.mapping.dropped_runs = {&run};
  rewritten_ = moved;
  finish();
}

void write_batch_by_depth(Draft& draft) {
  try {
    TreeFix(draft, /*is_batched=*/true).rewrite_callers();
  } catch (const Unfixable& refusal) {
    // The next fix needs less, so its reason says more, if it is meant for such code.
    throw Unfixable{refusal.reason, /*is_vague=*/true};
  }
  draft.title = "Build one graph for all trees, which computes the nodes of each depth together";
}

void write_batch_trees(Draft& draft) {
  TreeFix(draft, /*is_batched=*/true).run_trees_together();
  draft.title = "Compute all the trees in one run, depth by depth";
  draft.notes.emplace_back("The run holds the state of every node of every tree at once.");
  draft.second_choice = true;
}

void write_loop_over_nodes(Draft& draft) {
  Draft batched = draft;
  try {
    TreeFix(draft, /*is_batched=*/false).rewrite_callers();
  } catch (const Unfixable& refusal) {
    if (refusal.reason.empty()) TreeFix(batched, /*is_batched=*/true).rewrite_callers();
    throw;
  }
  draft.title = "Build one graph for all trees, which computes one node after another";
}

}  // namespace

extern const FixKind kBatchByDepth = {
    .id = "batch-by-depth",
    .rules = "graph-per-item",
    .rank = 4,
    .summary =
        "For a recursion over trees: one `tf.while_loop` that is fed each tree's shape, and "
        "computes all nodes of one kind and depth together.",
    .write = write_batch_by_depth,
};

extern const FixKind kLoopOverNodes = {
    .id = "loop-over-nodes",
    .rules = "graph-per-item",
    .rank = 5,
    .summary = "The same, but one node at a time, which suits any op.",
    .write = write_loop_over_nodes,
};

extern const FixKind kBatchTrees = {
    .id = "batch-trees",
    .rules = "graph-per-item",
    .rank = 6,
    .summary = "Computes all the trees in one run, if the loop only fetches a tensor of each.",
    .write = write_batch_trees,
};

}  // namespace graphloop::advice
