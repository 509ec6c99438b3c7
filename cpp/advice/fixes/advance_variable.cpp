// For a loop that extends a chain by one step and then runs all of it: keeps the chain's end in a
// variable, so that each turn runs one step.
#include "advice/fixes/fixes.h"
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/slice.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// The loop's one statement of the form `x = f(x)` for a tensor `x`.
const Node& chain_update(const Draft& draft) {
  const Bindings bindings(draft.target);
  const Node* update = nullptr;
  for (const Node* variable : variables_read(body_of(draft.target))) {
    const std::vector<const Binding*> all = bindings.of(python::path_of(*variable));
    if (bindings.reaching(*variable) != nullptr || all.size() != 1) continue;
    if (draft.profile.value(*variable).kind != Kind::kTensor) continue;
    if (update != nullptr && update != all[0]->statement) throw Unfixable{};
    update = all[0]->statement;
  }
  if (update == nullptr || !is_variable((*update)[0]) || draft.profile.runs_in(*update))
    throw Unfixable{};
  return *update;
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
  const Node& update = chain_update(draft);
  for (const Growth* growth : draft.profile.growth_in(update)) {
    if (growth->makes_random)
      throw Unfixable{"each run draws the whole chain's random numbers anew"};
  }
  const std::string session = session_in(draft);
  Slice slice(draft, {.update = &update, .session = session});
  slice.require_no_inputs();

  Patch& patch = draft.patch;
  const std::string name = patch.text(update[0]);
  const Sample start =
      draft.profile.observed(*occurrences(update, root_name(update[0])).back()).first;
  const DType dtype =
      draft.profile.value(update.is(NodeKind::kAugAssign) ? update : update[0]).dtype;
  const std::string type = start.is_data() ? ", dtype=" + patch.dtype(dtype) : "";
  const std::string moved = slice.cut({}).code;
  patch.insert_before(draft.target,
                      cat(name, " = ", patch.v1(), ".Variable(", name, ", trainable=False", type,
                          ")\n", moved, session, ".run(", name, ".initializer)\n"));
  draft.title = cat("Keep ", name, " in a variable, and advance it by one op");
  draft.needs_a_turn = start.is_data();
}

}  // namespace

const FixKind kAdvanceVariable = {"advance-variable", write_advance_variable};

}  // namespace graphloop::advice
