// Makes a tf.function once, outside the loop or function that made it again and again. What it
// closed over there becomes its parameters.
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/traced.h"
#include "base/text.h"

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

/// The first read of each variable that `code` takes from `repeater`, but for `self`.
Nodes closed_over(const Node& code, const Node& repeater) {
  NameSet theirs =
      repeater.is(NodeKind::kFunction) ? locals_of(repeater) : python::names_in(repeater).assigned;
  theirs.erase("self");
  theirs.erase(code.text);
  Nodes found;
  for (const Node* variable : variables_read(code)) {
    if (variable->is(NodeKind::kName) && theirs.erase(variable->text) > 0)
      found.push_back(variable);
  }
  return found;
}

/// The `tf.function(f)` that was called again and again, or null if it is a decorator.
const Node* wrapping_call(const Draft& draft) {
  const Stack& made_at = draft.fault.traces[0]->made_at;
  if (made_at.empty() || made_at.back().file != &draft.patch.file()) throw Unfixable{};
  const Node& maker = *made_at.back().node;
  return callee_name(maker) == "function" && argument(maker, 0, "func") != nullptr ? &maker
                                                                                   : nullptr;
}

/// A variable that the function closed over, and the code that now passes it.
struct Passed {
  std::string name;
  std::string code;
};

std::vector<Passed> pass_closed_over(Draft& draft, const Nodes& variables, Promotion* promotion) {
  std::vector<Passed> passed;
  for (const Node* variable : variables) {
    const Observed seen = draft.profile.observed(*variable);
    Passed& next = passed.emplace_back(Passed{variable->text, variable->text});
    if (!is_changing_number(seen) && seen.last.kind != Kind::kArray) continue;
    const DType dtype = promotion != nullptr ? promotion->dtype_for(next.name, seen.last)
                                             : dtype_to_feed(draft.profile, *variable);
    if (promotion != nullptr) promotion->add(next.name, dtype);
    next.code = as_constant(draft.patch, next.name, seen.last, dtype);
  }
  return passed;
}

void add_arguments(Patch& patch, const Node& call, const std::vector<Passed>& passed,
                   bool by_name) {
  by_name |= call.last().is(NodeKind::kKeyword);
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
    if (is_called) add_arguments(patch, *use->parent, passed, by_name);
    std::string code = reference;
    if (!is_called && !passed.empty()) {
      for (const Passed& one : passed) code += cat(", ", one.name, "=", one.code);
      code = cat("functools.partial(", code, ")");
      patch.add_import("functools");
    }
    patch.replace(*use, code);
  }
}

void move_definition(Draft& draft, const Node& repeater, const Node* wrapper) {
  Patch& patch = draft.patch;
  const Node& function = draft.target;
  const bool becomes_method =
      class_of_method(repeater) != nullptr && !occurrences(function, "self").empty();
  std::vector<std::string> parameters;
  if (becomes_method) parameters.emplace_back("self");
  Promotion promotion(draft, function);
  const std::vector<Passed> passed =
      pass_closed_over(draft, closed_over(function, repeater), &promotion);
  promote_body(draft, promotion);
  bool has_defaults = false;
  for (const Node* parameter : function[0].children) {
    if (parameter->parameter_kind() > python::ParameterKind::kPositional && !passed.empty())
      throw Unfixable{"it has a closure, and takes any number of arguments"};
    has_defaults |= parameter->children[0] != nullptr;
    parameters.push_back(patch.text(*parameter));
  }
  if (has_defaults && !passed.empty()) parameters.emplace_back("*");
  for (const Passed& one : passed) parameters.push_back(one.name);

  const Node& place = repeater.is(NodeKind::kFunction) && !becomes_method
                          ? top_level_statement(repeater)
                          : repeater;
  const bool clashes = repeater.is(NodeKind::kFunction) &&
                       python::names_in(*place.parent).assigned.contains(function.text);
  const std::string name = clashes ? patch.fresh_name(function.text) : function.text;
  const std::string reference = (becomes_method ? "self." : "") + name;
  Nodes uses = occurrences(body_of(repeater), function.text);
  if (wrapper != nullptr)
    std::replace(uses.begin(), uses.end(), argument(*wrapper, 0, "func"), wrapper);

  std::string code;
  for (size_t i = 2; i < function.size(); ++i)
    code += cat("@", patch.moved_text(function[i]), "\n");
  if (wrapper != nullptr) {
    std::vector<std::string> options;
    for (size_t i = 2; i < wrapper->size(); ++i) options.push_back(patch.text((*wrapper)[i]));
    code += cat("@", patch.text((*wrapper)[0]),
                options.empty() ? "" : cat("(", join(options, ", "), ")"), "\n");
  }
  redirect_uses(draft, uses, reference, passed, has_defaults);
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
    if (draft.profile.value(*local).kind != Kind::kOther)
      throw Unfixable{cat("the function depends on `", local->text, "`")};
    names.push_back(local->text);
  }
  const std::string call =
      cat(patch.fresh_name("traced_" + noun_for(wrapper[1])), "(", join(names, ", "), ")");
  const Node& top = top_level_statement(wrapper);
  patch.insert_before(top, cat("@functools.lru_cache(maxsize=None)\ndef ", call, ":\n",
                               patch.indented(cat("return ", patch.moved_text(wrapper), "\n")),
                               patch.gap_above(top)));
  patch.replace(wrapper, call);
  patch.add_import("functools");
}

void move_wrapper(Draft& draft, const Node& wrapper) {
  Patch& patch = draft.patch;
  const Node* repeater = repeater_of(wrapper);
  if (repeater == nullptr) throw Unfixable{};
  const Nodes locals = closed_over(wrapper, *repeater);
  const Node& wrapped = *argument(wrapper, 0, "func");
  if (!locals.empty()) {
    if (!wrapped.is(NodeKind::kLambda)) return cache_wrapper(draft, wrapper, locals);
    std::vector<std::string> parameters;
    for (const Node* parameter : wrapped[0].children) parameters.push_back(patch.text(*parameter));
    for (const Node* local : locals) parameters.push_back(local->text);
    patch.replace(wrapped, cat("lambda ", join(parameters, ", "), ": ", patch.text(wrapped[1])));
    const std::vector<Passed> passed = pass_closed_over(draft, locals, nullptr);
    for (const Node* call : tracing_calls(draft)) add_arguments(patch, *call, passed, false);
  }

  const bool uses_self = repeater->is(NodeKind::kFunction) && !occurrences(wrapper, "self").empty();
  const std::string noun = wrapped.is(NodeKind::kLambda) ? "step" : noun_for(wrapped);
  const Node& statement = statement_of(wrapper);
  const bool is_named = !uses_self && wrapper.parent == &statement &&
                        !assigned_name(statement).empty() &&
                        Bindings(*patch.file().root).of(assigned_name(statement)).size() <= 1;
  std::string code;
  if (is_named) {
    code = patch.cut(statement);
  } else {
    const std::string name = (uses_self ? "self." : "") + patch.fresh_name("traced_" + noun);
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
  const Node* initializer =
      class_of_method(*repeater) != nullptr ? initializer_of(*class_of_method(*repeater)) : nullptr;
  if (initializer == nullptr)
    throw Unfixable{"the class has no `__init__` to make the function in"};
  patch.insert_after(body_of(*initializer).last(), code);
}

void write_define_once(Draft& draft) {
  if (!is_made_again(draft.fault)) throw Unfixable{};
  const Node& function = draft.target;
  const Node* wrapper = wrapping_call(draft);
  const Node* repeater = function.is(NodeKind::kFunction) ? repeater_of(function) : nullptr;
  if (repeater != nullptr && (wrapper == nullptr || within(*wrapper, *repeater))) {
    move_definition(draft, *repeater, wrapper);
  } else if (wrapper != nullptr) {
    move_wrapper(draft, *wrapper);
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
