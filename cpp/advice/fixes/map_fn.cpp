// Turns a comprehension that builds ops for each item into one tf.map_fn.
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/promotion.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// For `for a, b in zip(xs, ys)`: has the item look them up by `index`. Returns how many there are.
std::string look_up_zipped(Draft& draft, Promotion& promotion, const std::string& index) {
  const Node& names = draft.target[0];
  const Node& zip = draft.target[1];
  if (callee_name(zip) != "zip" || zip.size() != names.size() + 1) throw Unfixable{};
  std::vector<std::string> lengths;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].is(NodeKind::kName) || python::path_of(zip[i + 1]).empty()) throw Unfixable{};
    const Sample value = draft.profile.value(names[i]);
    const DType dtype = promotion.dtype_for(names[i].text, value);
    const std::string table = promotion.table(zip[i + 1], dtype);
    lengths.push_back(cat("len(", draft.patch.text(zip[i + 1]), ")"));
    for (const Node* use : occurrences((*draft.target.parent)[0], names[i].text)) {
      draft.patch.replace(*use, cat(table, "[", index, "]"));
      promotion.leave(*use, value.is_data() ? dtype : DType::kInvalid);
    }
  }
  return cat("min(", join(lengths, ", "), ")");
}

void write_map_fn(Draft& draft) {
  const Node& clause = draft.target;
  if (!clause.is(NodeKind::kCompFor)) throw Unfixable{};
  const Node& comprehension = *clause.parent;
  const Node& item = comprehension[0];
  const Observed result = draft.profile.observed(item);
  if (comprehension.size() != 2 || clause.size() != 2 || !result.last.is_tensor() ||
      result.first.shape != result.last.shape) {
    throw Unfixable{"the comprehension does not make one tensor of the same shape for each item"};
  }
  if (any_has(draft.profile.growth_in(item), &Growth::makes_effects))
    throw Unfixable{"the comprehension makes ops with effects"};

  Patch& patch = draft.patch;
  Promotion promotion(draft, comprehension);
  const bool is_zipped = !clause[0].is(NodeKind::kName);
  const std::string name = is_zipped ? patch.fresh_counter() : clause[0].text;
  const Node& iterable = clause[1];
  std::string elements;
  std::string count;
  if (is_zipped) {
    count = look_up_zipped(draft, promotion, name);
    elements = cat(patch.tf(), ".range(", count, ")");
  } else if (const std::optional<Counter> counter = read_range(draft, iterable)) {
    elements = cat(patch.tf(), ".range(", counter->arguments(), ")");
    count = counter->count();
    promotion.add(name, DType::kInt32);
  } else {
    const Sample value = draft.profile.value(clause[0]);
    const DType dtype = promotion.dtype_for(name, value);
    const bool unstacks = callee_name(iterable) == "unstack" && iterable.size() == 2;
    elements = unstacks ? patch.operand(iterable[1]) : promotion.table(iterable, dtype);
    count = python::path_of(iterable).empty() ? cat("int(", elements, ".shape[0])")
                                              : cat("len(", patch.text(iterable), ")");
    if (value.is_data()) promotion.add(name, dtype);
  }
  promotion.rewrite(item);
  const std::string mapped = patch.call_text(
      comprehension, patch.tf() + ".map_fn",
      {cat("lambda ", name, ": ", patch.moved_text(item)), elements,
       cat(draft.profile.tf1 ? "dtype=" : "fn_output_signature=", patch.dtype(result.last.dtype))});
  replace_comprehension(patch, comprehension, mapped, count);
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
