// For a loop that extends a chain by one step and then runs all of it: keeps the chain's end in a
// variable, so that each turn runs one step.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/slice.h"

namespace graphloop::advice {
namespace {

/// The loop's statements of the form `x = f(x)` for a tensor `x`.
Nodes chain_updates(const Draft& draft) {
  const Facts& facts = draft.facts;
  const Node& loop = draft.target;
  Nodes updates;
  for (const Node* read : nodes_of_kind(body_of(loop), NodeKind::kName)) {
    const bool is_tensor = draft.profile.is_unread(*read)
                               ? draft.forms.is_tensor(*read)
                               : draft.profile.value(*read).kind == Kind::kTensor;
    if (!is_read(*read) || !is_tensor || !facts.flow.reaching_in(*read, loop).from_before) continue;
    Nodes targets = uses_of(loop, read->text);
    std::erase_if(targets, [](const Node* use) { return !is_target(*use); });
    if (targets.empty()) continue;
    const Node& update = *targets[0]->parent;
    if (targets.size() > 1 || !Assignment::matches(update) ||
        facts.effects.find(update, kRuns) != nullptr)
      throw Unfixable{};
    add_once(updates, &update);
  }
  if (updates.empty()) throw Unfixable{};
  return updates;
}

/// A variable has one value at a time, and only in one session. The chain had all of its values in
/// any.
void require_used_in_time(const Draft& draft, const Node& update) {
  const Facts& facts = draft.facts;
  const Node& target = Assignment(update).target;
  const Nodes sessions = facts.effects.everywhere(kOpensSession);
  const bool has_one_session =
      sessions.size() == 1 && !facts.effects.may_follow(*sessions[0], *sessions[0]);
  for (const Node* read : facts.reads_of(target, draft.target)) {
    const Node& statement = statement_of(*read);
    const bool is_fetched = has_any(statement, [&](const Node& run) {
      const Node* fetches = fetches_of(draft, run);
      return fetches != nullptr && within(*read, *fetches);
    });
    const bool extends_a_chain =
        within(*read, draft.target) && contains(chain_updates(draft), &statement);
    if (!extends_a_chain && !(is_fetched && (has_one_session || within(*read, draft.target))))
      draft.refuse(*read, "keeps `", target.text,
                   "` for later, when a variable would have another value or none");
  }
  require_same_at_any_time(draft, *assigned_value(target));
}

std::string session_in(const Draft& draft) {
  std::vector<std::string> sessions;
  for (const Node* call : nodes_of_kind(draft.target, NodeKind::kCall)) {
    if (fetches_of(draft, *call) == nullptr) continue;
    const Node* session = session_of(draft, *call);
    add_once(sessions, session != nullptr ? draft.patch.text(*session)
                                          : draft.patch.v1() + ".get_default_session()");
  }
  if (sessions.size() != 1 || draft.facts.effects.find(draft.target, kOpensSession) != nullptr)
    throw Unfixable{"no one session lasts for the whole loop"};
  return sessions[0];
}

void write_advance_variable(Draft& draft) {
  if (!is_loop_statement(draft.target)) throw Unfixable{};
  const Nodes updates = chain_updates(draft);
  const std::string session = session_in(draft);
  std::vector<std::string> names;
  std::string variables;
  std::string initializers;
  for (const Node* update : updates) {
    require_used_in_time(draft, *update);
    const Node& target = Assignment(*update).target;
    const Node& value = *assigned_value(target);
    const std::string& name = names.emplace_back(target.text);
    const Nodes reads = draft.facts.reads_of(target, draft.target);
    const Sample start = draft.profile.observed(*reads[0]).first;
    const Sample end = draft.profile.value(value);
    const bool keeps_form =
        !draft.profile.is_unread(value) && start.shape == end.shape &&
        draft.forms.is_settled(value, Aspect::kRank) &&
        (DTypes(draft).follows(value, name) || draft.forms.is_settled(value, Aspect::kDType));
    if (!keeps_form || (start.is_data() && !draft.forms.is_settled(value, Aspect::kDType)))
      draft.refuse(*update, "may give `", name,
                   "` another dtype or shape than it starts with, which a variable cannot have");
    variables += cat(
        name, " = ",
        private_variable(draft, name, name, start.is_data() ? draft.patch.dtype(end.dtype) : ""),
        "\n");
    initializers += cat(session, ".run(", name, ".initializer)\n");
    draft.needs_a_turn |= start.is_data();
    draft.carried.push_back(name);
  }
  Slice slice(draft, {.during = &draft.target, .updates = updates, .session = session});
  slice.require_no_inputs();
  draft.patch.insert_before(draft.target, cat(variables, slice.cut({}).code, initializers));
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
