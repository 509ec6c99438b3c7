// Makes a tf.function once, outside the loop or function that made it again and again. What it
// closed over there becomes its parameters.
#include "advice/fixes/fixes.h"
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/traced.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// What runs `node` repeatedly: the outermost loop of its scope if the fault's loop is there, else
/// its function. Null at the top level outside any loop.
const Node* repeater_of(const Fault& fault, const Node& node) {
  const Node& scope = scope_of(node);
  const Node* outermost = nullptr;
  for (const Node* at = node.parent; at != &scope; at = at->parent) {
    if (is_loop_statement(*at) || is_comprehension(*at)) outermost = &statement_of(*at);
  }
  if (outermost != nullptr) return outermost;
  const bool is_called_again = fault.loop.node == nullptr || !within(*fault.loop.node, scope);
  return scope.is(NodeKind::kFunction) && is_called_again ? &scope : nullptr;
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

void pass_what_was_closed_over(Draft& draft, const Node& repeater,
                               std::vector<std::string>& parameters) {
  Patch& patch = draft.patch;
  Promotion promotion(draft, draft.target);
  for (const Node* variable : closed_over(draft.target, repeater)) {
    const Observed seen = draft.profile.observed(*variable);
    std::string given = variable->text;
    if (is_changing_number(seen) || seen.last.kind == Kind::kArray) {
      const DType dtype = promotion.dtype_for(variable->text, seen.last);
      promotion.add(variable->text, dtype);
      given = as_constant(patch, given, seen.last, dtype);
    }
    parameters.push_back(variable->text);
    for (const Node* call : tracing_calls(draft)) {
      const bool by_name = call->last().is(NodeKind::kKeyword);
      patch.append_item(*call, by_name ? cat(variable->text, "=", given) : given);
    }
  }
  promote_body(draft, promotion);
}

void move_definition(Draft& draft, const Node& repeater, const Node* wrapper) {
  Patch& patch = draft.patch;
  const Node& function = draft.target;
  const bool becomes_method =
      class_of_method(repeater) != nullptr && !occurrences(function, "self").empty();
  std::vector<std::string> parameters;
  if (becomes_method) parameters.emplace_back("self");
  for (const Node* parameter : function[0].children) {
    if (parameter->children[0] != nullptr ||
        parameter->parameter_kind() > python::ParameterKind::kPositional) {
      if (!closed_over(function, repeater).empty())
        throw Unfixable{"it has defaults and a closure"};
    }
    parameters.push_back(patch.text(*parameter));
  }
  pass_what_was_closed_over(draft, repeater, parameters);

  const Node& place = repeater.is(NodeKind::kFunction) && !becomes_method
                          ? top_level_statement(repeater)
                          : repeater;
  const bool clashes = repeater.is(NodeKind::kFunction) &&
                       python::names_in(*place.parent).assigned.contains(function.text);
  const std::string name = clashes ? patch.fresh_name(function.text) : function.text;
  const std::string reference = (becomes_method ? "self." : "") + name;
  for (const Node* use : occurrences(body_of(repeater), function.text))
    patch.replace(*use, reference);

  std::string code;
  for (size_t i = 2; i < function.size(); ++i)
    code += cat("@", patch.moved_text(function[i]), "\n");
  if (wrapper != nullptr) {
    std::vector<std::string> options;
    for (size_t i = 2; i < wrapper->size(); ++i) options.push_back(patch.text((*wrapper)[i]));
    code += cat("@", patch.text((*wrapper)[0]),
                options.empty() ? "" : cat("(", join(options, ", "), ")"), "\n");
    patch.replace(*wrapper, reference);
  }
  code += cat("def ", name, "(", join(parameters, ", "), "):", patch.header_comment(function), "\n",
              patch.indented(patch.body_code(function)));
  const std::string old = patch.cut(function, /*with_gap=*/true);
  const std::string comments = old.substr(0, std::min(old.find("def "), old.find('@')));
  patch.insert_before(place, cat(comments, code, patch.gap_above(place)));
}

void move_wrapper(Draft& draft, const Node& wrapper) {
  Patch& patch = draft.patch;
  const Node* repeater = repeater_of(draft.fault, wrapper);
  if (repeater == nullptr) throw Unfixable{};
  const Nodes locals = closed_over(wrapper, *repeater);
  if (!locals.empty()) throw Unfixable{cat("the function depends on `", locals[0]->text, "`")};

  const Node& wrapped = *argument(wrapper, 0, "func");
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
  const Node* repeater =
      function.is(NodeKind::kFunction) ? repeater_of(draft.fault, function) : nullptr;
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

const FixKind kDefineOnce = {"define-once", write_define_once};

}  // namespace graphloop::advice
