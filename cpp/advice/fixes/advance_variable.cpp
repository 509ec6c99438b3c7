// For a loop that extends a chain by one step and then runs all of it: keeps the chain's end in a
// variable, so that each turn runs one step.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// The loop's statements of the form `x = f(x)` for a tensor `x`.
Nodes chain_updates(const Draft& draft) {
  const Bindings bindings(draft.target);
  Nodes updates;
  for (const Node* variable : variables_read(body_of(draft.target))) {
    const std::vector<const Binding*> all = bindings.of(python::path_of(*variable));
    if (bindings.reaching(*variable) != nullptr || all.size() != 1) continue;
    if (draft.profile.value(*variable).kind != Kind::kTensor) continue;
    const Node* update = all[0]->statement;
    if (!is_variable((*update)[0]) || draft.profile.runs_in(*update)) throw Unfixable{};
    if (any_has(draft.profile.growth_in(*update), &Growth::makes_random))
      throw Unfixable{"each run draws the whole chain's random numbers anew"};
    add_once(updates, update);
  }
  if (updates.empty()) throw Unfixable{};
  return updates;
}

std::string session_in(const Draft& draft) {
  for (const Node* call : nodes_of_kind(draft.target, NodeKind::kCall)) {
    if (fetches_of(draft.profile, *call) == nullptr) continue;
    const Node* session = session_of(draft.profile, *call);
    if (session == nullptr) return draft.patch.v1() + ".get_default_session()";
    if (!Bindings(draft.target).of(python::path_of(*session)).empty()) break;
    return draft.patch.text(*session);
  }
  throw Unfixable{"no one session lasts for the whole loop"};
}

void write_advance_variable(Draft& draft) {
  if (!is_loop_statement(draft.target)) throw Unfixable{};
  const Nodes updates = chain_updates(draft);
  const std::string session = session_in(draft);
  Slice slice(draft, {.updates = updates, .session = session});
  slice.require_no_inputs();

  Patch& patch = draft.patch;
  std::vector<std::string> names;
  std::string variables;
  std::string initializers;
  for (const Node* update : updates) {
    const Node& target = (*update)[0];
    const std::string& name = names.emplace_back(patch.text(target));
    const Node* read = first_read(uses_of(draft.target, name));
    const bool starts_as_data = read != nullptr && draft.profile.observed(*read).first.is_data();
    const DType dtype = assigned_value(draft.profile, target).last.dtype;
    variables += cat(name, " = ", patch.v1(), ".Variable(", name, ", trainable=False",
                     starts_as_data ? ", dtype=" + patch.dtype(dtype) : "", ")\n");
    initializers += cat(session, ".run(", name, ".initializer)\n");
    draft.needs_a_turn |= starts_as_data;
  }
  patch.insert_before(draft.target, cat(variables, slice.cut({}).code, initializers));
  draft.title = cat("Keep `", join(names, "` and `"),
                    names.size() == 1 ? "` in a variable, and advance it by one op"
                                      : "` in variables, and advance each by one op");
}

}  // namespace

extern const FixKind kAdvanceVariable = {
    .id = "advance-variable",
    .rules = "op-in-loop graph-per-item",
    .rank = 30,
    .summary = "Keeps each tensor that is extended in every turn in a variable, with one `assign`.",
    .write = write_advance_variable,
};

}  // namespace graphloop::advice
