// Takes an array out of the graph: in 1.x by feeding it, and in a tf.function by capturing it.
#include "advice/fixes/fixes.h"
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// The outermost expression within the call that has as many numbers as the constant.
const Node& embedded_data(const Draft& draft, const graph::TensorType& type) {
  const Nodes found = find_all(draft.target, [&](const Node& node) {
    const Sample value = draft.profile.value(node);
    return value.is_data() && value.shape.num_elements() == type.shape.num_elements();
  });
  if (found.empty() || draft.fault.growth[0]->turns > 1) throw Unfixable{};
  return *found[0];
}

/// The call that only wraps the data and can go with it, or the data itself.
const Node* with_its_wrapper(const Node& data) {
  const Node& user = data.parent->is(NodeKind::kKeyword) ? *data.parent->parent : *data.parent;
  return converted_value(user) == &data || callee_name(user) == "constant_initializer" ? &user
                                                                                       : &data;
}

void capture_constant(Draft& draft, const Node& data, const graph::TensorType& type) {
  const Node& function = top_level_statement(data);
  const Nodes variables = variables_read(data);
  const Node& root = *draft.patch.file().root;
  const Bindings globals(root);
  for (const Node* variable : variables) {
    const std::vector<const Binding*> bindings = globals.of(python::path_of(*variable));
    if (inner_binder(*variable, root) != nullptr || bindings.empty() ||
        bindings.back()->from > function.begin) {
      throw Unfixable{"the array does not exist yet where the function is defined"};
    }
  }
  Patch& patch = draft.patch;
  const std::string name = patch.fresh_name(noun_for(data) + "_tensor");
  patch.insert_before(function,
                      cat(name, " = ", patch.tf(), ".constant(", patch.moved_text(data), ", ",
                          patch.dtype(type.dtype), ")\n", patch.gap_above(function)));
  patch.replace(*with_its_wrapper(data), name);
  draft.title = "Make the tensor outside the function";
}

/// The calls that run something that depends on the constant, each once.
Nodes runs_that_need(const Draft& draft, const Growth& growth) {
  Nodes runs;
  for (const RunSite& site : draft.profile.run_sites) {
    if (site.graph != growth.graph || site.stack.empty() || !site.needs(growth.largest_constant))
      continue;
    const Place& run = site.stack.back();
    if (run.file != &draft.patch.file() || fetches_of(draft.profile, *run.node) == nullptr) {
      throw Unfixable{cat("the call on line ", run.line(), " needs the array and takes no feed")};
    }
    if (std::find(runs.begin(), runs.end(), run.node) == runs.end()) runs.push_back(run.node);
  }
  if (runs.empty()) throw Unfixable{"no run needs the array, so there is nowhere to feed it"};
  return runs;
}

/// "" if the runs can see the variables of the statement's scope, or "self." if they share a class.
std::string prefix_seen_by(const Nodes& runs, const Node& statement) {
  const Node& scope = scope_of(statement);
  if (std::all_of(runs.begin(), runs.end(), [&](const Node* run) { return within(*run, scope); }))
    return "";
  const Node* owner = class_of_method(scope);
  if (owner == nullptr || !std::all_of(runs.begin(), runs.end(), [&](const Node* run) {
        return class_of_method(scope_of(*run)) == owner;
      })) {
    throw Unfixable{"the runs that need the array are out of its reach"};
  }
  return "self.";
}

void write_feed_constant(Draft& draft) {
  const Growth& growth = *draft.fault.growth[0];
  const graph::TensorType& type = growth.graph->graph->type({growth.largest_constant, 0});
  const Node& data = embedded_data(draft, type);
  if (!draft.profile.tf1) return capture_constant(draft, data, type);
  if (callee_name(draft.target).starts_with("from_tensor") &&
      !find_all(*draft.patch.file().root, makes_one_shot_iterator).empty()) {
    throw Unfixable{"a one-shot iterator cannot be fed; use an initializable one"};
  }

  Patch& patch = draft.patch;
  const Nodes runs = runs_that_need(draft, growth);
  const Node& statement = statement_of(data);
  const std::string prefix = prefix_seen_by(runs, statement);
  const Node& replaced = *with_its_wrapper(data);
  const std::string code = placeholder_code(patch, type.dtype, draft.profile.value(data).shape);
  std::string value = patch.moved_text(data);
  const Bindings bindings(scope_of(statement));
  const std::vector<const Binding*> assignments = bindings.of(python::path_of(data));
  const bool is_stable = is_variable(data) && (prefix.empty() || data.is(NodeKind::kAttribute)) &&
                         (assignments.empty() || assignments.back()->from <= data.begin);
  std::string prologue;
  if (!is_stable) {
    const std::string kept = prefix + patch.fresh_name(noun_for(data) + "_data");
    prologue = cat(kept, " = ", std::exchange(value, kept), "\n");
  }

  std::string placeholder;
  if (&replaced != &data && replaced.parent == &statement && prefix.empty() &&
      !assigned_name(statement).empty() && bindings.of(assigned_name(statement)).size() == 1) {
    placeholder = assigned_name(statement);
    patch.replace(replaced, code);
  } else {
    placeholder = prefix + patch.fresh_name(noun_for(data) + "_in");
    prologue += cat(placeholder, " = ", code, "\n");
    patch.replace(replaced, placeholder);
  }
  patch.insert_before(statement, prologue);
  if (callee_name(draft.target) == "get_variable") {
    // A variable that starts from a tensor takes its shape from it, and refuses another.
    const Node* shape = argument(draft.target, 1, "shape");
    if (shape != nullptr)
      patch.remove_argument(shape->parent == &draft.target ? *shape : *shape->parent);
  }
  for (const Node* run : runs)
    add_feeds(draft.profile, patch, *run, {cat(placeholder, ": ", value)});
  draft.title = "Feed the array through a placeholder";
}

}  // namespace

const FixKind kFeedConstant = {"feed-constant", write_feed_constant};

}  // namespace graphloop::advice
