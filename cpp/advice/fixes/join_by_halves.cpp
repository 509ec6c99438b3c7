// Collects the datasets that a loop joined one by one, and joins them by halves. The elements,
// their order, their specs and the cardinality are the same, which `flat_map` could not promise.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"

namespace graphloop::advice {
namespace {

/// The arm that is taken while `name` is still None, if the branch asks just that; or null.
const Node* first_turn_arm(const Node& node, std::string_view name) {
  const auto branch = node.is(NodeKind::kWhile) ? std::nullopt : as<Branch>(node);
  if (!branch || branch->otherwise == nullptr || !branch->test.is(NodeKind::kCompare) ||
      branch->test.size() != 2 || !is_name(branch->test[0], name) ||
      !branch->test[1].is(NodeKind::kNone))
    return nullptr;
  const python::CompareOp op = branch->test.compare_op(0);
  return op == python::CompareOp::kIs      ? &branch->then
         : op == python::CompareOp::kIsNot ? branch->otherwise
                                           : nullptr;
}

/// The statement that is to append the part: the assignment, or the `if` that also starts the
/// chain.
const Node& joining_statement(const Node& call, const Node& part, std::string_view name,
                              bool& may_start_empty) {
  const Node& statement = statement_of(call);
  if (assigned_name(statement) != name)
    throw Unfixable{"the chain is not kept in a plain variable"};
  const bool is_plain = call.parent == &statement;
  const Node& branch = is_plain ? *statement.parent->parent : *call.parent;
  const Node* arm = first_turn_arm(branch, name);
  const bool starts =
      arm != nullptr && !within(call, *arm) &&
      (is_plain ? branch.op == 0 && statement.parent->size() == 1 && arm->size() == 1 &&
                      assigned_name(arm->last()) == name && same_code(arm->last().last(), part)
                : branch.parent == &statement && same_code(*arm, part));
  if (!starts && !is_plain) throw Unfixable{};
  may_start_empty = starts;
  return starts && is_plain ? branch : statement;
}

void write_join_by_halves(Draft& draft) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const auto call = as<Call>(draft.target);
  if (!call || facts.api.symbol(draft.target) != ".concatenate" ||
      call->only_argument() == nullptr || !call->receiver->is(NodeKind::kName))
    throw Unfixable{"the chain is not kept in a plain variable"};
  const Node& chain = *call->receiver;
  const Node& part = *call->only_argument();
  bool may_start_empty = false;
  const Node& statement = joining_statement(draft.target, part, chain.text, may_start_empty);
  if (!only(facts.kinds(chain), is::kTensor | is::kNone) || facts.kinds(part) != is::kTensor)
    draft.refuse(draft.target, "may join something other than datasets");
  const Node* loop = nullptr;
  for (const Node* outer = statement.parent; outer != &scope_of(statement); outer = outer->parent) {
    if (outer->is(NodeKind::kTry) && (loop == nullptr || within(*outer, *loop)))
      draft.refuse(*outer,
                   "may catch the error for a part that does not fit, which would come later");
    const bool is_private = std::ranges::all_of(uses_of(*outer, chain.text), [&](const Node* use) {
      return within(*use, statement) && !within(*use, part);
    });
    if (outer->is(NodeKind::kTry) || (!is_private && loop != nullptr)) break;
    if (!is_private) draft.refuse(*outer, "also uses `", chain.text, "` while it is being joined");
    if (is_loop_statement(*outer)) loop = outer;
  }
  if (loop == nullptr) throw Unfixable{"no loop of the same function makes the chain"};
  for (const Node* outer = loop; outer != &scope_of(statement); outer = outer->parent) {
    if (outer->is(NodeKind::kTry))
      draft.refuse(*outer, "may go on with the parts that were joined before an error");
  }
  for (const Node* node : facts.effects.reach(*loop)) {
    if (is_name(*node, chain.text) && !within(*node, statement) &&
        &facts.api.owner(*node) == &facts.api.owner(chain))
      draft.refuse(*node, "also uses `", chain.text, "` while it is being joined");
  }
  if (&facts.api.owner(chain) != &scope_of(statement) ||
      facts.flow.reaching_before(chain, *loop).from_before)
    draft.refuse(statement, "joins onto a variable that is set elsewhere");

  const std::string name = patch.fresh_name("concatenate_all");
  const std::string parts = patch.fresh_name(chain.text + "_parts");
  insert_helper(
      patch, *loop,
      cat("def ", name, "(datasets):\n",
          patch.indented(
              cat("\"\"\"Joins them by halves, so that the pipeline stays shallow.\"\"\"\n",
                  "if len(datasets) < 2:\n",
                  patch.indented(may_start_empty ? "return datasets[0] if datasets else None\n"
                                                 : "return datasets[0]\n"),
                  "half = len(datasets) // 2\n", "return ", name, "(datasets[:half]).concatenate(",
                  name, "(datasets[half:]))\n"))));
  patch.insert_before(*loop, may_start_empty ? cat(parts, " = [] if ", chain.text,
                                                   " is None else [", chain.text, "]\n")
                                             : cat(parts, " = [", chain.text, "]\n"));
  patch.replace_statement(statement, cat(parts, ".append(", patch.moved_text(part), ")\n"));
  patch.insert_after(*loop, cat(chain.text, " = ", name, "(", parts, ")\n"));
  draft.title = "Join the datasets by halves";
}

}  // namespace

extern const FixKind kJoinByHalves = {
    .id = "join-by-halves",
    .rules = "dataset-chain",
    .rank = 10,
    .summary =
        "Collects the parts, and joins them as a balanced tree, which keeps their specs and their "
        "cardinality.",
    .write = write_join_by_halves,
};

}  // namespace graphloop::advice
