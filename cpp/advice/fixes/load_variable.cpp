// Replaces "make an assign op and run it" by Variable.load, which feeds the variable's own
// initializer and so makes no node. It needs no placeholder, whichever variable is meant.
#include "advice/rewrite/bindings.h"
#include "advice/rewrite/feeds.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// `variable.load(value, session)` for an assign of data, or "".
std::string load_code(const Draft& draft, const Node& assign, const Node* session) {
  if (callee_name(assign) != "assign" || receiver(assign) == nullptr) return "";
  const bool is_method = draft.profile.value(*receiver(assign)).kind == Kind::kVariable;
  if (assign.size() != (is_method ? 2 : 3)) return "";
  const Node* variable = is_method ? receiver(assign) : argument(assign, 0, "ref");
  const Node* value = argument(assign, is_method ? 0 : 1, "value");
  if (variable == nullptr || value == nullptr || !draft.profile.value(*value).is_data() ||
      draft.profile.value(*variable).kind != Kind::kVariable) {
    return "";
  }
  const Patch& patch = draft.patch;
  return cat(patch.operand(*variable), ".load(", patch.moved_text(*value),
             session != nullptr ? ", " + patch.text(*session) : "", ")");
}

/// For `ops = []`, `ops.append(assign)` in a loop, and a run of `ops`: loads each where it was
/// made.
bool load_each_appended(Draft& draft, const Node& statement, const Node& list,
                        const Node* session) {
  const Nodes uses = occurrences(body_of(scope_of(statement)), list.text);
  if (uses.size() != 3 || uses[2] != &list) return false;
  const Node& start = statement_of(*uses[0]);
  const Node& append = statement_of(*uses[1]);
  if (assigned_name(start).empty() || draft.patch.text(start.last()) != "[]" || !is_append(append))
    return false;
  const std::string load = load_code(draft, append[0][1], session);
  if (load.empty()) return false;
  draft.patch.replace_statement(start, "");
  draft.patch.replace(append[0], load);
  draft.patch.replace_statement(statement, "");
  return true;
}

/// Rewrites a statement that runs an assign, a list of them, or one that the line before made.
bool load_instead(Draft& draft, const Node& statement) {
  Patch& patch = draft.patch;
  const Node& run = statement[0];
  const Node* fetches = fetches_of(draft.profile, run);
  if (fetches == nullptr || argument(run, fetches->parent == &run ? 1 : 0, "feed_dict") != nullptr)
    return false;
  const Node* session = session_of(draft.profile, run);
  if (fetches->is(NodeKind::kAttribute) && fetches->text == "op") fetches = &(*fetches)[0];
  const Node* before = sibling(statement, -1);
  const bool is_named = fetches->is(NodeKind::kName) && before != nullptr &&
                        assigned_name(*before) == fetches->text &&
                        occurrences(body_of(scope_of(statement)), fetches->text).size() == 2;
  if (is_named) fetches = &before->last();
  if (fetches->is(NodeKind::kName)) return load_each_appended(draft, statement, *fetches, session);

  std::string code;
  if (fetches->is(NodeKind::kListComp)) {
    if (fetches->size() != 2 || (*fetches)[1].size() != 2) return false;
    const std::string load = load_code(draft, (*fetches)[0], session);
    if (load.empty()) return false;
    const Node& clause = (*fetches)[1];
    code = cat("for ", patch.text(clause[0]), " in ", patch.moved_text(clause[1]), ":\n",
               patch.indented(load + "\n"));
  } else {
    for (const Node* assign : is_sequence_display(*fetches) ? fetches->children : Nodes{fetches}) {
      const std::string load = load_code(draft, *assign, session);
      if (load.empty()) return false;
      code += load + "\n";
    }
  }
  if (is_named) patch.replace_statement(*before, "");
  if (std::count(code.begin(), code.end(), '\n') == 1) {
    patch.replace(run, code.substr(0, code.size() - 1));
  } else {
    patch.replace_statement(statement, code);
  }
  return true;
}

void write_load(Draft& draft) {
  bool changed = false;
  for (const Node* statement : nodes_of_kind(draft.target, NodeKind::kExpression)) {
    changed |= load_instead(draft, *statement);
  }
  if (!changed) throw Unfixable{};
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
