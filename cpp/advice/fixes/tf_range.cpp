// In a tf.function, has a loop count with a tensor, so that AutoGraph makes one loop of it.
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

std::string loop_options(const Patch& patch, const GraphLoop& loop) {
  std::vector<std::string> pairs;
  for (const GraphLoop::Carried& carried : loop.carried()) {
    if (!carried.invariant) continue;
    pairs.push_back(cat("(", carried.name, ", ", patch.tf(), ".TensorShape(",
                        Patch::shape(*carried.invariant), "))"));
  }
  if (pairs.empty()) return "";
  return cat(patch.tf(), ".autograph.experimental.set_loop_options(shape_invariants=[",
             join(pairs, ", "), "])\n");
}

void write_tf_range(Draft& draft) {
  if (draft.profile.tf1) throw Unfixable{};
  Patch& patch = draft.patch;
  const Node& statement = draft.target;
  const GraphLoop loop(draft);

  if (const std::optional<Counter>& counter = loop.counter()) {
    if (patch.text(statement[0]) != counter->name) patch.replace(statement[0], counter->name);
    patch.replace(statement[1], cat(patch.tf(), ".range(", counter->arguments(), ")"));
    draft.title = "Loop over `tf.range`";
  } else {
    draft.title = "Count with a tensor, so that AutoGraph keeps the loop";
  }
  patch.insert_before(body_of(statement)[0], loop_options(patch, loop) + loop.bindings());
  patch.insert_before(statement, loop.prologue());
  patch.insert_after(statement, loop.epilogue());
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
};

}  // namespace graphloop::advice
