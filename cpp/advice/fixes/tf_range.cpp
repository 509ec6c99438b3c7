// In a tf.function, has a loop count with a tensor, so that AutoGraph makes one loop of it.
#include "advice/rewrite/graph_loop.h"
#include "advice/rewrite/hazards.h"

namespace graphloop::advice {
namespace {

std::string loop_options(const Patch& patch, const GraphLoop& loop) {
  std::vector<std::string> pairs;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    if (carried.may_change_shape) pairs.push_back(cat("(", carried.name, ", ", carried.shape, ")"));
  }
  std::vector<std::string> options;
  if (!pairs.empty()) options.push_back(cat("shape_invariants=[", join(pairs, ", "), "]"));
  if (loop.takes_turns_in_order()) options.emplace_back("parallel_iterations=1");
  if (options.empty()) return "";
  return cat(patch.tf(), ".autograph.experimental.set_loop_options(", join(options, ", "), ")\n");
}

void write_tf_range(Draft& draft) {
  if (draft.profile.tf1 || layer_call_around(draft.facts, draft.target) != nullptr)
    throw Unfixable{};
  Patch& patch = draft.patch;
  const Node& statement = draft.target;
  const GraphLoop loop(draft);
  require_autograph(draft, statement);

  std::string header;
  if (std::optional<Counter> counter = loop.counter()) {
    counter->may_overshoot &= !draft.needs_a_turn;
    header = cat("for ", counter->name, " in ", counter->tensor(patch));
    draft.title = "Loop over `tf.range`";
  } else {
    header = "while " + patch.moved_text(Branch(statement).test);
    draft.title = "Count with a tensor, so that AutoGraph keeps the loop";
  }
  loop.replace_loop(cat(
      loop.prologue(), header, ":", patch.header_comment(statement), "\n",
      patch.indented(cat(loop_options(patch, loop), loop.bindings(), patch.body_code(statement))),
      loop.epilogue()));
}

}  // namespace

extern const FixKind kTfRange = {
    .id = "tf-range",
    .rules = "unrolled-loop",
    .rank = 30,
    .summary =
        "In a `tf.function`, loops over `tf.range`, with the casts, start values and `TensorArray` "
        "that needs.",
    .write = write_tf_range,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
