// Makes a tf.function once, outside the loop or function that made it again and again. What it
// closed over there becomes its parameters.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

/// What runs `node` repeatedly: the outermost loop of its scope, else its function. Null at the top
/// level outside any loop.
const Node* repeater_of(const Node& node) {
  const Node& scope = scope_of(node);
  const Node* outermost = nullptr;
  for (const Node* at = node.parent; at != &scope; at = at->parent) {
    if (is_loop_statement(*at) || is_comprehension(*at)) outermost = &statement_of(*at);
  }
  if (outermost != nullptr) return outermost;
  return scope.is(NodeKind::kFunction) ? &scope : nullptr;
}

/// The first read of each variable that `code` takes from `repeater`, but for a method's object.
Nodes closed_over(const Facts& facts, const Node& code, const Node& repeater) {
  Nodes found;
  for (const Node* name : nodes_of_kind(code, NodeKind::kName)) {
    const Node& owner = facts.api.owner(*name);
    const bool is_theirs =
        repeater.is(NodeKind::kFunction)
            ? within(repeater, owner) && !owner.is(NodeKind::kModule)
            : std::ranges::any_of(facts.api.bindings(*name),
                                  [&](const Node* binding) { return within(*binding, repeater); });
    if (is_theirs && !within(owner, code) && name->text != self_of(repeater) &&
        name->text != code.text &&
        std::ranges::none_of(found, [&](const Node* other) { return other->text == name->text; })) {
      found.push_back(name);
    }
  }
  return found;
}

/// A variable that the function closed over, and the code that now passes it.
struct Passed {
  std::string name;
  std::string code;
  std::string spec;  ///< For a function that has an `input_signature`.
};

/// A trace kept what the variable held at the function's first call. Now each call passes it.
void require_steady(const Draft& draft, const Node& variable, const Node& maker) {
  const Facts& facts = draft.facts;
  const Node& made = statement_of(maker);
  for (const Node* binding : facts.api.bindings(variable)) {
    if (binding->is(NodeKind::kParameter)) continue;
    const bool is_foreign = &scope_of(*binding) != &scope_of(made);
    const bool comes_after = !is_foreign && !within(made, statement_of(*binding)) &&
                             facts.flow.leads_to(made, *binding, &made);
    const bool is_used_after =
        comes_after &&
        std::ranges::any_of(
            facts.effects.sites(Definition(draft.target).body), [&](const Node* call) {
              return &scope_of(*call) != &scope_of(made)
                         ? !within(*call, draft.target) && !within(*call, scope_of(made)) &&
                               scope_of(made).is(NodeKind::kFunction) &&
                               facts.values.callees(*call) == Nodes{&draft.target}
                         : !within(*call, made) && facts.flow.leads_to(*binding, *call, &made);
            });
    if ((is_foreign && &scope_of(*binding) != &facts.api.owner(variable)) || is_used_after)
      draft.refuse(*binding, "changes `", variable.text,
                   "` while the function that closed over it is in use");
  }
}

std::vector<Passed> pass_closed_over(Draft& draft, const Nodes& variables, const Node& maker,
                                     bool has_signature) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  require_one_trace_enough(draft, variables);
  Promotion promotion(draft, draft.target);
  std::vector<Passed> passed;
  for (const Node* variable : variables) {
    require_steady(draft, *variable, maker);
    const Observed seen = draft.profile.observed(*variable);
    const Kinds leaves = facts.types.leaves(*variable);
    if (!within(*variable, Definition(draft.target).body) ||
        ((leaves & is::kUnknown) != 0 && !seen.last.is_tensor()))
      draft.refuse(*variable, "takes `", variable->text,
                   "` from around it, and that cannot be passed");
    Passed& next = passed.emplace_back(Passed{variable->text, variable->text});
    DType dtype = seen.last.dtype;
    // A tf.function makes a tensor of any array that it is given.
    if (is_changing_number(seen) || (leaves & is::kArray) != 0 ||
        (has_signature && only(leaves, is::kNumber))) {
      dtype = promotion.wide_enough(*variable);
      for (const Node* definition : facts.flow.reaching(*variable).definitions)
        promotion.add(*definition, dtype);
      next.code = as_constant(patch, next.name, dtype);
    } else if (has_signature && (seen.last.kind != Kind::kEager ||
                                 !draft.forms.is_settled(*variable, Aspect::kDType))) {
      draft.refuse(*variable, "takes `", variable->text,
                   "` from around it, and the `input_signature` could not describe that");
    }
    if (has_signature)
      next.spec = cat(patch.tf(), ".TensorSpec(", Patch::shape(draft.forms.shape(*variable)), ", ",
                      patch.dtype(dtype), ")");
  }
  promote_body(draft, promotion);
  return passed;
}

/// Passes what the function closed over, and adds that to its signature if it has one.
std::vector<Passed> open_closure(Draft& draft, const Node& tracer, const Node& code,
                                 const Node& repeater) {
  const Node* signature =
      Call::matches(tracer) ? Call(tracer).argument(1, "input_signature") : nullptr;
  const Nodes variables = closed_over(draft.facts, code, repeater);
  const std::vector<Passed> passed = pass_closed_over(draft, variables, code, signature != nullptr);
  if (passed.empty()) return passed;
  for (const Node* parameter : Definition(draft.target).parameters) {
    if (parameter->parameter_kind() > python::ParameterKind::kPositional ||
        (default_of(*parameter) != nullptr && (signature != nullptr || draft.patch.is_python2())))
      throw Unfixable{"it has a closure, and takes any number of arguments"};
  }
  if (signature == nullptr) return passed;
  if (!signature->is(NodeKind::kList))
    throw Unfixable{"it has a closure, and an `input_signature` that is not written out"};
  std::vector<std::string> specs;
  specs.reserve(passed.size());
  for (const Passed& one : passed) specs.push_back(one.spec);
  draft.patch.append_item(*signature, join(specs, ", "));
  return passed;
}

void add_arguments(Patch& patch, const Node& call, const std::vector<Passed>& passed,
                   bool by_name) {
  by_name |= call.last().is(NodeKind::kKeyword) || Call(call).unpacks();
  std::vector<std::string> arguments;
  arguments.reserve(passed.size());
  for (const Passed& one : passed)
    arguments.push_back(by_name ? cat(one.name, "=", one.code) : one.code);
  if (!passed.empty()) patch.append_item(call, join(arguments, ", "));
}

/// Has what used the function use `reference`. Where it is handed on, and not called, what it
/// closed over goes with it.
void redirect_uses(Draft& draft, const Nodes& uses, const std::string& reference,
                   const std::vector<Passed>& passed, bool by_name) {
  Patch& patch = draft.patch;
  for (const Node* use : uses) {
    const bool is_called = is_callee(*use);
    if (within(*use, draft.target) && use != &draft.target) throw Unfixable{"it calls itself"};
    if (is_called) add_arguments(patch, *use->parent, passed, by_name);
    std::string code = reference;
    if (!is_called && !passed.empty()) {
      all_calls(draft);
      for (const Passed& one : passed) code += cat(", ", one.name, "=", one.code);
      code = cat(patch.imported("functools"), ".partial(", code, ")");
    }
    patch.replace(*use, code);
  }
}

std::vector<std::string> parameters_with(const Draft& draft, const std::vector<Passed>& passed,
                                         bool& has_defaults) {
  std::vector<std::string> parameters;
  for (const Node* parameter : Definition(draft.target).parameters) {
    has_defaults |= default_of(*parameter) != nullptr;
    parameters.push_back(draft.patch.text(*parameter));
  }
  if (has_defaults && !passed.empty()) parameters.emplace_back("*");
  for (const Passed& one : passed) parameters.push_back(one.name);
  return parameters;
}

void move_definition(Draft& draft, const Node& repeater, const Node& tracer) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node& function = draft.target;
  const Node* wrapper = tracer.parent == &function ? nullptr : &tracer;
  const std::string_view self = self_of(repeater);
  const bool becomes_method = !self.empty() && !uses_of(function, self).empty();
  if (becomes_method && !can_be_key(draft, *Definition(repeater).parameters[0]))
    draft.refuse(repeater,
                 "is a method of objects that cannot be hashed, which a traced method needs");
  if (facts.api.bindings(function).size() > 1)
    draft.refuse(function, "defines one of several things that are called `", function.text, "`");
  if (wrapper != nullptr && (closed_over(facts, *wrapper, repeater).size() > 1 ||
                             facts.reads_of(function, function).size() > 1))
    throw Unfixable{
        "the function is also used without `tf.function`, or traced in a way that varies"};
  const std::vector<Passed> passed = open_closure(draft, tracer, function, repeater);
  bool has_defaults = false;
  std::vector<std::string> parameters = parameters_with(draft, passed, has_defaults);
  if (becomes_method) parameters.emplace(parameters.begin(), self);

  const Node& place = repeater.is(NodeKind::kFunction) && !becomes_method
                          ? top_level_statement(repeater)
                          : repeater;
  const bool clashes =
      repeater.is(NodeKind::kFunction) && has_any(*patch.file().root, [&](const Node& node) {
        const bool is_named = node.is(NodeKind::kName) || node.is(NodeKind::kAlias) ||
                              Definition::matches(node) ||
                              (becomes_method && node.is(NodeKind::kAttribute));
        return is_named && python::bound_name(node) == function.text &&
               (node.is(NodeKind::kAttribute) || &facts.api.owner(node) != &repeater);
      });
  const std::string name = clashes ? patch.fresh_name(function.text) : function.text;

  std::string code;
  for (const Node* decorator : Definition(function).decorators)
    code += cat("@", patch.moved_text(*decorator), "\n");
  if (wrapper != nullptr) {
    std::vector<std::string> options;
    for (const Node* option : Call(*wrapper).arguments.subspan(1)) {
      if (!option->is(NodeKind::kKeyword)) throw Unfixable{};
      options.push_back(patch.text(*option));
    }
    code.insert(0, cat("@", patch.text(Call(*wrapper).callee),
                       options.empty() ? "" : cat("(", join(options, ", "), ")"), "\n"));
  }
  redirect_uses(draft, wrapper != nullptr ? Nodes{wrapper} : facts.reads_of(function, function),
                cat(becomes_method ? cat(self, ".") : "", name), passed, has_defaults);
  code += cat("def ", name, "(", join(parameters, ", "), "):", patch.header_comment(function), "\n",
              patch.indented(patch.body_code(function)));
  const std::string old = patch.cut(function, /*with_gap=*/true);
  const std::string comments = old.substr(0, std::min(old.find("def "), old.find('@')));
  patch.insert_before(place, cat(comments, code, patch.gap_above(place)));
}

/// For `tf.function(model.forward)`, where `model` is a parameter: keeps one for each model.
void cache_wrapper(Draft& draft, const Node& wrapper, const Nodes& locals) {
  Patch& patch = draft.patch;
  std::vector<std::string> names;
  for (const Node* local : locals) {
    if (draft.facts.kinds(*local) != is::kObject || !can_be_key(draft, *local) ||
        patch.is_python2())
      draft.refuse(*local, "makes the function from `", local->text,
                   "`, which could not be the key of a cache");
    names.push_back(local->text);
  }
  const std::string call = cat(patch.fresh_name("traced_" + noun_for(*Call(wrapper).arguments[0])),
                               "(", join(names, ", "), ")");
  const Node& top = top_level_statement(wrapper);
  patch.insert_before(
      top,
      cat("@", patch.imported("functools"), ".lru_cache(maxsize=None)\ndef ", call, ":\n",
          patch.indented(cat("return ", patch.moved_text(wrapper), "\n")), patch.gap_above(top)));
  patch.replace(wrapper, call);
}

/// A decorator or a factory may be given other functions than the one that was seen to retrace.
void require_one_trace_enough_for_each(Draft& draft, const Node& functions) {
  if (draft.facts.values.of(functions).empty()) throw Unfixable{};
  for (const Source& function : draft.facts.values.of(functions)) {
    if (!function.is_routine())
      draft.refuse(functions, "traces ", draft.quote(functions), ", which may be any function");
    Draft other{draft.profile, draft.facts, draft.forms, draft.fault, *function.node, draft.patch};
    require_one_trace_enough(other);
    for (const std::string& note : other.notes) add_once(draft.notes, note);
  }
}

void move_wrapper(Draft& draft, const Node& wrapper) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Node* repeater = repeater_of(wrapper);
  const Node* wrapped = Call(wrapper).argument(0, "func");
  if (repeater == nullptr || wrapped == nullptr) throw Unfixable{};
  std::vector<Passed> passed;
  if (wrapped->is(NodeKind::kLambda)) {
    passed = open_closure(draft, wrapper, wrapper, *repeater);
    bool has_defaults = false;
    const std::string parameters = join(parameters_with(draft, passed, has_defaults), ", ");
    if (!passed.empty())
      patch.replace(*wrapped,
                    cat("lambda ", parameters, ": ", patch.text(Definition(*wrapped).body)));
    for (const Node* call : passed.empty() ? Nodes{} : all_calls(draft)) {
      if (&scope_of(*call) != &scope_of(wrapper))
        draft.refuse(*call, "calls the function where its variables cannot be seen");
      add_arguments(patch, *call, passed, has_defaults);
    }
  } else {
    require_one_trace_enough_for_each(draft, *wrapped);
    if (const Nodes locals = closed_over(facts, wrapper, *repeater); !locals.empty())
      return cache_wrapper(draft, wrapper, locals);
    const auto change = facts.effects.change(*wrapped, [&](const Change& found) {
      return facts.effects.comes_between(*found.effect, wrapper, wrapper);
    });
    if (change) refuse_change(draft, *change);
  }

  const std::string self(self_of(*repeater));
  const bool uses_self = !self.empty() && !uses_of(wrapper, self).empty();
  const Node& statement = statement_of(wrapper);
  const bool is_named = !uses_self && wrapper.parent == &statement &&
                        !assigned_name(statement).empty() &&
                        uses_of(*patch.file().root, assigned_name(statement)).size() ==
                            1 + facts.reads_of(Assignment(statement).target, statement).size();
  std::string code;
  if (is_named) {
    code = patch.cut(statement);
  } else {
    const std::string name =
        (uses_self ? self + "." : "") +
        patch.fresh_name("traced_" +
                         (wrapped->is(NodeKind::kLambda) ? "step" : noun_for(*wrapped)));
    code = cat(name, " = ", patch.moved_text(wrapper), "\n");
    patch.replace(wrapper, name);
  }
  if (!repeater->is(NodeKind::kFunction)) return patch.insert_before(*repeater, code);
  if (!uses_self) {
    const Node& user = top_level_statement(*repeater);
    const Node& definition = top_level_statement(draft.target);
    if (definition.begin > user.begin) return patch.insert_after(definition, "\n" + code);
    return patch.insert_before(user, code + patch.gap_above(user));
  }
  const Node* initializer = sure_initializer(facts, *repeater);
  if (initializer == nullptr)
    throw Unfixable{"the class has no `__init__` that the function could be made at the end of"};
  patch.insert_after(body_of(*initializer).last(), code);
}

void write_define_once(Draft& draft) {
  const Node& function = draft.target;
  const Stack& made_at = draft.fault.traces[0]->made_at;
  const Nodes& tracers = draft.facts.values.tracers(function);
  const auto found = std::ranges::find_if(tracers, [&](const Node* one) {
    return tracers.size() == 1 || (!made_at.empty() && one == made_at.back().node);
  });
  if (!draft.fault.is_made_again() || found == tracers.end() ||
      draft.facts.api.unit_of(**found).file != &draft.patch.file())
    throw Unfixable{};
  const Node& tracer = **found;
  const Node* repeater = function.is(NodeKind::kFunction) ? repeater_of(function) : nullptr;
  if (repeater != nullptr && within(tracer, *repeater)) {
    move_definition(draft, *repeater, tracer);
  } else if (tracer.parent != &function && repeater == nullptr) {
    move_wrapper(draft, tracer);
  } else {
    throw Unfixable{};
  }
  draft.title = "Define the function once";
}

}  // namespace

extern const FixKind kDefineOnce = {
    .id = "define-once",
    .rules = "retracing",
    .rank = 10,
    .summary = "Moves the function out of the loop or method, and passes it what it closed over.",
    .write = write_define_once,
};

}  // namespace graphloop::advice
