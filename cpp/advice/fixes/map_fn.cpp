// Turns a comprehension that builds ops for each item into one tf.map_fn.
#include "advice/rewrite/elements.h"
#include "advice/rewrite/turn_hazards.h"

namespace graphloop::advice {
namespace {

/// Has each read of a comprehension's variable look its value up in a table.
void read_from_table(Draft& draft, Promotion& promotion, const Node& name, const std::string& row,
                     DType dtype) {
  const Node* whole = &name;
  while (!is_comprehension(*whole)) whole = whole->parent;
  for (const Node* use : draft.facts.reads_of(name, name)) {
    if (!within(*use, Comprehension(*whole).item)) continue;
    draft.patch.replace(*use, row);
    promotion.leave(*use, dtype);
  }
}

/// For several `for`s, or an `if`: Python still goes through them, and lists the values of the
/// variables. The item looks those up by `index`. Returns the statement that makes the list.
std::string list_combinations(Draft& draft, Promotion& promotion, const std::string& list,
                              const std::string& index) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Comprehension parts(*draft.target.parent);
  Nodes names;
  std::vector<std::string> row;
  std::string clauses;
  const auto code = [&](const Node* node) {
    return node->kind >= NodeKind::kConditional ? patch.operand(*node) : patch.moved_text(*node);
  };
  for (const Node* clause : parts.clauses) {
    const For loop(*clause);
    clauses += cat(" for ", patch.text(loop.target), " in ", code(&loop.iterable));
    for (const Node* test : NodeSpan(clause->children).subspan(2)) clauses += " if " + code(test);
    for (const Node* name : nodes_of_kind(loop.target, NodeKind::kName)) {
      if (uses_of(parts.item, name->text).empty()) continue;
      if (contains(row, name->text) || !draft.forms.is_settled(*name, Aspect::kAlike))
        draft.refuse(*name, "needs every `", name->text,
                     "` in one tensor, and their shapes may differ");
      names.push_back(name);
      row.push_back(name->text);
    }
  }
  for (const Node* slice : nodes_of_kind(parts.item, NodeKind::kSlice)) {
    if (std::ranges::count_if(
            row, [&](const std::string& name) { return !uses_of(*slice, name).empty(); }) > 1)
      draft.refuse(*slice, "takes a slice whose length may differ from item to item");
  }
  const std::string each = patch.fresh_name("row");
  for (size_t i = 0; i < names.size(); ++i) {
    const Node& name = *names[i];
    if (!only(facts.kinds(name), is::kNumber | is::kArray) && !draft.forms.is_tensor(name))
      draft.refuse(name, "goes over what may be neither numbers nor tensors");
    DType dtype = DType::kInvalid;
    const std::string table = promotion.add_table(
        name.text,
        names.size() == 1 ? list : cat("[", each, "[", i, "] for ", each, " in ", list, "]"), name,
        dtype);
    read_from_table(draft, promotion, name, cat(table, "[", index, "]"), dtype);
  }
  return cat(list, " = [", row.size() == 1 ? row[0] : cat("(", join(row, ", "), ")"), clauses,
             "]\n");
}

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
    read_from_table(draft, promotion, name, cat(table, "[", index, "]"), dtype);
  }
  return lengths.size() == 1 ? lengths[0] : cat("min(", join(lengths, ", "), ")");
}

void write_map_fn(Draft& draft) {
  if (!draft.target.is(NodeKind::kCompFor)) throw Unfixable{};
  const Facts& facts = draft.facts;
  const For clause(draft.target);
  const Node& whole = *draft.target.parent;
  const Node& item = Comprehension(whole).item;
  require_stackable(draft, whole, item);
  require_one_build_enough(draft, whole, "map_fn");
  require_unused_items_harmless(draft, whole, whole, item);

  Patch& patch = draft.patch;
  Promotion promotion(draft, whole);
  std::string name = clause.target.text;
  std::string setup;
  Elements elements;
  if (!Comprehension(whole).is_plain()) {
    const std::string list = patch.fresh_name("combinations");
    name = patch.fresh_counter();
    setup = list_combinations(draft, promotion, list, name);
    elements.counter.stop = cat("len(", list, ")");
  } else if (!clause.target.is(NodeKind::kName)) {
    name = facts.calls(clause.iterable, {"enumerate"}) && clause.target.size() > 0
               ? clause.target.children[0]->text
               : patch.fresh_counter();
    elements.counter.stop = look_up_zipped(draft, promotion, name);
  } else {
    elements = elements_of(draft, promotion, clause.iterable, clause.target);
    if (elements.dtype != DType::kInvalid) promotion.add(clause.target, elements.dtype);
  }
  if (elements.tensor.empty()) elements.tensor = elements.counter.tensor(patch);
  const std::optional<DTypeCode> dtype = DTypes(draft, [&](const Node& path) {
                                           return !within(facts.api.owner(*root_of(path)), whole);
                                         }).of(item);
  if (!dtype) draft.refuse(item, "makes tensors whose dtype no tensor at hand shows");
  promotion.rewrite(item);
  const std::string code =
      graph_loop_call(draft, whole, "map_fn",
                      {cat("lambda ", name, ": ", patch.moved_text(item)), elements.tensor,
                       output_dtype_argument(draft, dtype->code)});
  draft.needs_a_turn = false;
  replace_list(draft, whole, code, elements.counter);
  insert_setup(draft, whole, setup + promotion.tables_code());
  draft.title = "Rewrite the comprehension as `tf.map_fn`";
}

}  // namespace

extern const FixKind kMapFn = {
    .id = "map-fn",
    .rules = "unrolled-loop",
    .rank = 40,
    .summary =
        "Turns a comprehension into `tf.map_fn`. It may have several `for`s, and conditions.",
    .write = write_map_fn,
    .makes_graph_loop = true,
};

}  // namespace graphloop::advice
