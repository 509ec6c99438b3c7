// Turns a comprehension that builds ops for each item into one tf.map_fn.
#include "advice/rewrite/graph_loop.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

void write_map_fn(Draft& draft) {
  const Node& clause = draft.target;
  if (!clause.is(NodeKind::kCompFor)) throw Unfixable{};
  const Node& comprehension = *clause.parent;
  const Node& item = comprehension[0];
  const Observed result = draft.profile.observed(item);
  if (comprehension.size() != 2 || clause.size() != 2 || !clause[0].is(NodeKind::kName) ||
      !result.last.is_tensor() || result.first.shape != result.last.shape) {
    throw Unfixable{"the comprehension does not make one tensor of the same shape for each item"};
  }
  for (const Growth* growth : draft.profile.growth_in(item)) {
    if (growth->makes_effects) throw Unfixable{"the comprehension makes ops with effects"};
  }

  Patch& patch = draft.patch;
  Promotion promotion(draft, comprehension);
  const std::string& name = clause[0].text;
  const Node& iterable = clause[1];
  std::string elements;
  std::string count;
  if (const std::optional<Counter> counter = read_range(draft, iterable)) {
    elements = cat(patch.tf(), ".range(", counter->arguments(), ")");
    count = counter->count();
    promotion.add(name, DType::kInt32);
  } else {
    const Sample value = draft.profile.value(clause[0]);
    const DType dtype = promotion.dtype_for(name, value);
    const bool unstacks = callee_name(iterable) == "unstack" && iterable.size() == 2;
    elements = unstacks ? patch.operand(iterable[1]) : promotion.table(iterable, dtype);
    count = cat("int(", elements, ".shape[0])");
    if (value.is_data()) promotion.add(name, dtype);
  }
  promotion.rewrite(item);
  replace_comprehension(patch, comprehension,
                        cat(patch.tf(), ".map_fn(lambda ", name, ": ", patch.text(item), ", ",
                            elements, draft.profile.tf1 ? ", dtype=" : ", fn_output_signature=",
                            patch.dtype(result.last.dtype), ")"),
                        count);
  patch.insert_before(statement_of(comprehension), promotion.tables_code());
  draft.title = "Rewrite the comprehension as `tf.map_fn`";
  draft.needs_a_turn = true;
}

}  // namespace

extern const FixKind kMapFn = {
    .id = "map-fn",
    .rules = "unrolled-loop",
    .rank = 40,
    .summary = "Turns a list comprehension into `tf.map_fn`.",
    .write = write_map_fn,
};

}  // namespace graphloop::advice
