// Turns a comprehension that builds ops for each item into one tf.map_fn.
#include "advice/rewrite/hazards.h"
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/promotion.h"

namespace graphloop::advice {
namespace {

/// For `for a, b in zip(xs, ys)` or `enumerate(xs)`: has the item look them up by `index`. Returns
/// how many there are.
std::string look_up_zipped(Draft& draft, Promotion& promotion, const std::string& index) {
  const For clause(draft.target);
  const size_t numbers = draft.facts.calls(clause.iterable, {"enumerate"}) ? 1 : 0;
  if (!draft.facts.calls(clause.iterable, {"zip", "enumerate"}) ||
      Call(clause.iterable).arguments.size() + numbers != clause.target.size() ||
      !std::ranges::all_of(clause.target.children,
                           [](const Node* name) { return name->is(NodeKind::kName); })) {
    throw Unfixable{};
  }
  if (numbers > 0) promotion.add(*clause.target.children[0], DType::kInt32);
  std::vector<std::string> lengths;
  for (size_t i = numbers; i < clause.target.size(); ++i) {
    const Node& name = *clause.target.children[i];
    const Node& sequence = *Call(clause.iterable).arguments[i - numbers];
    DType dtype = DType::kInvalid;
    const std::string table = promotion.table(sequence, name, dtype);
    lengths.push_back(cat("len(", draft.patch.text(sequence), ")"));
    for (const Node* use : draft.facts.reads_of(name, name)) {
      draft.patch.replace(*use, cat(table, "[", index, "]"));
      promotion.leave(*use, dtype);
    }
  }
  return lengths.size() == 1 ? lengths[0] : cat("min(", join(lengths, ", "), ")");
}

void write_map_fn(Draft& draft) {
  if (!draft.target.is(NodeKind::kCompFor)) throw Unfixable{};
  const Facts& facts = draft.facts;
  const For clause(draft.target);
  const Node& whole = *draft.target.parent;
  const Node& item = Comprehension(whole).item;
  const Observed result = draft.profile.observed(item);
  if (!Comprehension(whole).is_plain() || !draft.forms.is_tensor(item) ||
      result.first.shape != result.last.shape)
    draft.refuse(whole, "does not make one tensor of the same shape for each item");
  for (const Effect* effect : facts.effects.of(whole))
    draft.refuse(*effect->at, describe(draft, *effect),
                 " for each item, and `tf.map_fn` runs it in Python only once");
  if (const Node* effect = facts.effects.find(item, kHasEffect))
    draft.refuse(*effect, "makes an op with an effect");
  require_fit_for_graph_loop(draft, whole);

  Patch& patch = draft.patch;
  Promotion promotion(draft, whole);
  const bool is_zipped = !clause.target.is(NodeKind::kName);
  const std::string name = !is_zipped ? clause.target.text
                           : facts.calls(clause.iterable, {"enumerate"}) && clause.target.size() > 0
                               ? clause.target.children[0]->text
                               : patch.fresh_counter();
  std::optional<Counter> counter = is_zipped ? std::nullopt : read_range(draft, clause.iterable);
  std::string elements;
  if (is_zipped) {
    counter = {.stop = look_up_zipped(draft, promotion, name)};
    elements = counter->tensor(patch);
  } else if (counter) {
    counter->may_overshoot = false;
    elements = counter->tensor(patch);
    promotion.add(clause.target, counter->dtype());
  } else {
    DType dtype = DType::kInvalid;
    const Node* unstacked = facts.calls(clause.iterable, {"tf.unstack"})
                                ? Call(clause.iterable).only_argument()
                                : nullptr;
    elements = unstacked != nullptr ? patch.operand(*unstacked)
                                    : promotion.table(clause.iterable, clause.target, dtype);
    counter = {.stop = unstacked != nullptr ? cat("int(", elements, ".shape[0])")
                                            : cat("len(", patch.text(clause.iterable), ")")};
    if (dtype != DType::kInvalid) promotion.add(clause.target, dtype);
  }
  const std::optional<DTypeCode> dtype = DTypes(draft, [&](const Node& path) {
                                           return !within(facts.api.owner(*root_of(path)), whole);
                                         }).of(item);
  if (!dtype) draft.refuse(item, "makes tensors whose dtype no tensor at hand shows");
  promotion.rewrite(item);
  const Node& statement = statement_of(whole);
  if (!promotion.tables_code().empty() && !Flow::guards(whole, statement).empty())
    throw Unfixable{};
  std::vector<std::string> arguments = {
      cat("lambda ", name, ": ", patch.moved_text(item)), elements,
      cat(draft.profile.tf1 ? "dtype=" : "fn_output_signature=", dtype->code)};
  if (draw_in(draft, whole) != nullptr && graph_seed(draft) != nullptr)
    arguments.emplace_back("parallel_iterations=1");
  draft.needs_a_turn = false;
  replace_comprehension(draft, whole, patch.call_text(whole, patch.tf() + ".map_fn", arguments),
                        *counter);
  patch.insert_before(statement, promotion.tables_code());
  draft.title = "Rewrite the comprehension as `tf.map_fn`";
  draft.note_random_draws();
}

}  // namespace

extern const FixKind kMapFn = {
    .id = "map-fn",
    .rules = "unrolled-loop",
    .rank = 40,
    .summary = "Turns a list comprehension into `tf.map_fn`.",
    .write = write_map_fn,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
