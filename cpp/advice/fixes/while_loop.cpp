// In 1.x, makes the body of an unrolled loop a function for tf.while_loop. The body's lines stay
// as they are, under a `def` in place of the `for`.
#include "advice/rewrite/feeds.h"
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

std::string invariants_argument(const Patch& patch, const GraphLoop& loop) {
  const std::string shape = patch.tf() + ".TensorShape(";
  std::vector<std::string> shapes;
  if (loop.counter()) shapes.push_back(shape + "[])");
  bool needed = false;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    needed |= carried.invariant.has_value();
    shapes.push_back(cat(shape, Patch::shape(carried.invariant.value_or(carried.shape)), ")"));
  }
  return needed ? cat("shape_invariants=[", join(shapes, ", "), "]") : "";
}

void write_while_loop(Draft& draft) {
  if (!draft.profile.tf1) throw Unfixable{};
  Patch& patch = draft.patch;
  const Node& statement = draft.target;
  const GraphLoop loop(draft);
  if (loop.carried().empty()) throw Unfixable{"nothing that the loop computes is kept"};

  std::vector<std::string> names;
  std::vector<std::string> own_names;
  std::string stores;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    // An attribute or an item cannot be a parameter, so the body first stores one in it.
    const Nodes uses = uses_of(statement, carried.name);
    const bool is_path = !uses.empty() && !uses[0]->is(NodeKind::kName);
    names.emplace_back(is_path ? patch.file().source_of(*uses[0]) : carried.name);
    own_names.push_back(is_path ? patch.fresh_name("last_" + noun_for(*uses[0])) : carried.name);
    if (is_path) stores += cat(names.back(), " = ", own_names.back(), "\n");
  }
  std::string parameters = join(own_names, ", ");
  std::string starts = join(names, ", ");
  std::string results = names.size() == 1 && !loop.counter() ? cat("[", starts, "]") : starts;
  std::string targets = starts;
  std::string test;
  if (const std::optional<Counter>& counter = loop.counter()) {
    const std::string i = counter->name == "_" ? patch.fresh_counter() : counter->name;
    const std::string& step = counter->step;
    const bool subtracts =
        step.starts_with('-') && step.find_first_not_of("0123456789", 1) == std::string::npos;
    parameters = cat(i, ", ", parameters);
    results = cat(i, subtracts ? " - " : " + ", step.substr(subtracts ? 1 : 0), ", ", results);
    starts = cat(counter->start, ", ", starts);
    targets = "_, " + targets;
    test = cat("lambda ", names.size() > 1 ? i + ", *_" : parameters, ": ", i,
               counter->descends ? " > " : " < ", counter->stop);
  } else {
    test = cat("lambda ", parameters, ": ", patch.moved_text(statement[0]));
  }

  const std::string body = patch.fresh_name("loop_body");
  std::vector<std::string> arguments = {test, body, cat("[", starts, "]")};
  if (std::string invariants = invariants_argument(patch, loop); !invariants.empty()) {
    arguments.push_back(std::move(invariants));
  }
  patch.replace_statement(
      statement,
      cat(loop.prologue(),
          !loop.prologue().empty() || patch.follows_directly(statement) ? "\n" : "", "def ", body,
          "(", parameters, "):", patch.header_comment(statement), "\n",
          patch.indented(
              cat(stores, loop.bindings(), patch.body_code(statement), "return ", results, "\n")),
          "\n",
          patch.call_code(statement, cat(targets, " = ", patch.tf(), ".while_loop"), arguments),
          loop.epilogue()));
  draft.title = "Rewrite the loop as `tf.while_loop`";
}

}  // namespace

extern const FixKind kWhileLoop = {
    .id = "while-loop",
    .rules = "unrolled-loop",
    .rank = 20,
    .summary =
        "In 1.x, makes the body a function for `tf.while_loop`. Appended lists become a "
        "`TensorArray`.",
    .write = write_while_loop,
};

}  // namespace graphloop::advice
