// In 1.x and in a Keras layer, makes the body of an unrolled loop a function for tf.while_loop. The
// body's lines stay as they are, under a `def` in place of the `for`.
#include "advice/rewrite/graph_loop.h"
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/models.h"
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/settling.h"

namespace graphloop::advice {
namespace {

std::string invariants_argument(const Patch& patch, const GraphLoop& loop) {
  std::vector<std::string> shapes;
  if (loop.counter()) shapes.push_back(patch.tf() + ".TensorShape([])");
  for (const GraphLoop::Carried& carried : loop.carried()) shapes.push_back(carried.shape);
  const bool is_needed = std::ranges::any_of(loop.carried(), &GraphLoop::Carried::may_change_shape);
  return is_needed ? cat("shape_invariants=[", join(shapes, ", "), "]") : "";
}

/// A layer's results must keep their static shapes, which invariants would give up. Where the start
/// may be broadcast, the first turn is taken before the loop.
bool takes_first_turn_apart(Draft& draft, const GraphLoop& loop) {
  std::vector<std::string> names;
  for (const GraphLoop::Carried& carried : loop.carried()) names.push_back(carried.name);
  bool is_needed = false;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    if (!carried.may_change_shape) continue;
    if (const Node* change = unsettling_assignment(draft.facts, draft.target, carried.name, names))
      draft.refuse(*change, "may change the shape of `", carried.name,
                   "` in every turn, and Keras needs to know it");
    is_needed = draft.needs_a_turn = true;
  }
  return is_needed;
}

void write_while_loop(Draft& draft) {
  const bool is_in_layer = !draft.profile.tf1;
  if (is_in_layer &&
      (!is_loop_statement(draft.target) || layer_call_around(draft.facts, draft.target) == nullptr))
    throw Unfixable{};
  if (is_in_layer && !draft.target.is(NodeKind::kFor))
    draft.refuse(draft.target, "does not count its turns, which XLA needs for a layer's gradient");
  require_fit_for_keras(draft, draft.target);
  Patch& patch = draft.patch;
  const Node& statement = draft.target;
  const GraphLoop loop(draft);
  if (loop.carried().empty()) throw Unfixable{"nothing that the loop computes is kept"};

  std::vector<std::string> names;
  std::vector<std::string> own_names;
  std::string stores;
  std::string subject;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    // An attribute or an item cannot be a parameter, so the body first stores one in it.
    const Nodes uses = uses_of(statement, carried.name);
    const bool is_path = !uses.empty() && !uses[0]->is(NodeKind::kName);
    names.emplace_back(is_path ? patch.file().source_of(*uses[0]) : carried.name);
    own_names.push_back(is_path ? patch.fresh_name("last_" + noun_for(*uses[0])) : carried.name);
    if (is_path) stores += cat(names.back(), " = ", own_names.back(), "\n");
    if (subject.empty()) subject = is_path ? noun_for(*uses[0]) : carried.name;
  }
  std::string parameters = join(own_names, ", ");
  std::string starts = join(names, ", ");
  std::string results = names.size() == 1 && !loop.counter() ? cat("[", starts, "]") : starts;
  std::string targets = starts;
  std::string test;
  if (const std::optional<Counter>& counter = loop.counter()) {
    const std::string& i = counter->name;
    const std::string& step = counter->step;
    const std::string unused = patch.unused_name(i);
    const bool subtracts =
        step.starts_with('-') && step.find_first_not_of("0123456789", 1) == std::string::npos;
    parameters = cat(i, ", ", parameters);
    results = cat(i, subtracts ? " - " : " + ", step.substr(subtracts ? 1 : 0), ", ", results);
    starts = cat(counter->dtype() == DType::kInt32 ? counter->start
                                                   : cat(patch.tf(), ".constant(", counter->start,
                                                         ", ", patch.dtype(DType::kInt64), ")"),
                 ", ", starts);
    targets = cat(unused, ", ", targets);
    test = cat("lambda ", names.size() > 1 && unused == "_" ? i + ", *_" : parameters, ": ", i,
               counter->descends ? " > " : " < ", counter->stop);
  } else {
    if (!stores.empty())
      draft.refuse(statement, "is a `while` that carries an attribute or an item");
    test = cat("lambda ", parameters, ": ", patch.moved_text(Branch(statement).test));
  }

  const std::string body = patch.fresh_name("update_" + subject);
  std::vector<std::string> arguments = {test, body, cat("[", starts, "]")};
  if (is_in_layer && takes_first_turn_apart(draft, loop))
    arguments.back() = cat(body, "(", starts, ")");
  else if (std::string invariants = invariants_argument(patch, loop); !invariants.empty())
    arguments.push_back(std::move(invariants));
  if (loop.takes_turns_in_order()) arguments.emplace_back("parallel_iterations=1");
  // Keras compiles with XLA on a GPU, which needs this for the gradient.
  if (is_in_layer) arguments.push_back("maximum_iterations=" + loop.counter()->count());
  // Of one variable, 1.x gives the tensor and 2.x a list.
  const std::string& module = names.size() == 1 && !loop.counter() ? patch.v1() : patch.tf();
  loop.replace_loop(cat(
      loop.prologue(), !loop.prologue().empty() || patch.follows_directly(statement) ? "\n" : "",
      "def ", body, "(", parameters, "):", patch.header_comment(statement), "\n",
      patch.indented(
          cat(stores, loop.bindings(), patch.body_code(statement), "return ", results, "\n")),
      "\n", patch.call_code(statement, cat(targets, " = ", module, ".while_loop"), arguments),
      loop.epilogue()));
  draft.title = "Rewrite the loop as `tf.while_loop`";
}

}  // namespace

extern const FixKind kWhileLoop = {
    .id = "while-loop",
    .rules = "unrolled-loop",
    .rank = 20,
    .summary =
        "In 1.x or in a Keras layer, makes the body a function for `tf.while_loop`. Appended lists "
        "become a `TensorArray`.",
    .write = write_while_loop,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
