// Replaces "make an assign op and run it" by Variable.load, which feeds the variable's own
// initializer and so makes no node. It needs no placeholder, whichever variable is meant.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/loop_code.h"

namespace graphloop::advice {
namespace {

/// `variable.load(value, session)` for an assign of data, or "".
std::string load_code(const Draft& draft, const Node& assign, const Node* session) {
  if (!draft.facts.calls(assign, {"tf.assign", ".assign"})) return "";
  const Call call(assign);
  const bool is_method = draft.facts.calls(assign, {".assign"});
  if (call.arguments.size() != (is_method ? 1 : 2)) return "";
  const Node* variable = is_method ? call.receiver : call.argument(0, "ref");
  const Node* value = call.argument(is_method ? 0 : 1, "value");
  if (variable == nullptr || value == nullptr || !draft.forms.is_data(*value) ||
      draft.profile.value(*variable).kind != Kind::kVariable ||
      (draft.facts.effects.find(*value, kRuns) != nullptr && !Call::matches(*assign.parent))) {
    return "";
  }
  const Patch& patch = draft.patch;
  return cat(patch.operand(*variable), ".load(", patch.moved_text(*value),
             session != nullptr ? ", " + patch.text(*session) : "", ")");
}

/// For `ops = []`, `ops.append(assign)` in a loop, and a run of `ops`: loads each where it was
/// made, if nothing looks at the variables before the run would have set them.
bool load_each_appended(Draft& draft, const Node& statement, const Node& list,
                        const Node* session) {
  const Facts& facts = draft.facts;
  const Node* target = facts.flow.reaching(list).sole();
  const Node* start =
      target != nullptr && target->parent->parent == statement.parent ? target->parent : nullptr;
  if (start == nullptr || assigned_name(*start).empty() || !start->last().is(NodeKind::kList) ||
      start->last().size() > 0)
    return false;
  const Nodes reads = facts.reads_of(Assignment(*start).target, *start);
  const auto append = reads.size() == 2 && reads[1] == &list
                          ? appended_by(facts, statement_of(*reads[0]))
                          : std::nullopt;
  const std::string load = append ? load_code(draft, *append->second, session) : "";
  if (load.empty()) return false;
  for (const Node* between = sibling(*start, 1); between != &statement;
       between = sibling(*between, 1)) {
    if (facts.effects.find(*between, kRuns | kOpensSession) != nullptr ||
        has_kind(*between, {NodeKind::kReturn, NodeKind::kRaise}))
      return false;
  }
  if (Flow::guards(statement, *statement.parent) != Flow::guards(*start, *start->parent))
    return false;
  draft.patch.replace_statement(*start, "");
  draft.patch.replace(*call_in(statement_of(*reads[0])), load);
  draft.patch.replace_statement(statement, "");
  return true;
}

/// Rewrites a statement that runs an assign, a list of them, or one that the line before made.
bool load_instead(Draft& draft, const Node& statement) {
  Patch& patch = draft.patch;
  const Node& run = operand_of(statement);
  const Node* fetches = fetches_of(draft, run);
  if (fetches == nullptr || feed_of(draft, run) != nullptr) return false;
  const Node* session = session_of(draft, run);
  if (fetches->is(NodeKind::kAttribute) && fetches->text == "op")
    fetches = &Access(*fetches).object;
  const Node* before = sibling(statement, -1);
  const bool is_named = fetches->is(NodeKind::kName) && before != nullptr &&
                        assigned_name(*before) == fetches->text &&
                        draft.facts.reads_of(Assignment(*before).target, *before).size() == 1;
  if (is_named) fetches = &Assignment(*before).value;
  if (fetches->is(NodeKind::kName)) return load_each_appended(draft, statement, *fetches, session);

  std::string code;
  if (fetches->is(NodeKind::kListComp)) {
    const Comprehension all(*fetches);
    const std::string load = all.is_plain() ? load_code(draft, all.item, session) : "";
    const For clause(*all.clauses[0]);
    // As a statement, its variables would be those of the code around it.
    const bool hides = has_any(clause.target, [&](const Node& name) {
      return name.is(NodeKind::kName) &&
             uses_of(scope_of(statement), name.text).size() != uses_of(*fetches, name.text).size();
    });
    if (load.empty() || hides) return false;
    code = cat("for ", patch.text(clause.target), " in ", patch.moved_text(clause.iterable), ":\n",
               patch.indented(load + "\n"));
  } else {
    for (const Node* assign : is_sequence_display(*fetches) ? fetches->children : Nodes{fetches}) {
      const std::string load = load_code(draft, *assign, session);
      if (load.empty()) return false;
      code += load + "\n";
    }
  }
  if (is_named) patch.replace_statement(*before, "");
  if (std::ranges::count(code, '\n') == 1) {
    patch.replace(run, code.substr(0, code.size() - 1));
  } else {
    patch.replace_statement(statement, code);
  }
  return true;
}

void write_load(Draft& draft) {
  for (const Node* statement : nodes_of_kind(draft.target, NodeKind::kExpression)) {
    if (load_instead(draft, *statement))
      draft.mapping.dropped_runs.push_back(&operand_of(*statement));
  }
  if (draft.mapping.dropped_runs.empty()) throw Unfixable{};
  draft.title = "Set the variable with `load`, which makes no node";
}

}  // namespace

extern const FixKind kLoadVariable = {
    .id = "load",
    .rules = "op-in-loop",
    .rank = 20,
    .summary = "Sets a variable with `Variable.load`, which makes no node.",
    .write = write_load,
};

}  // namespace graphloop::advice
