// Swaps one way of summing a list of tensors for another.
#include "advice/rule.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

void swap_sum(Draft& draft, std::string_view symbol, const std::string& function) {
  const Facts& facts = draft.facts;
  const Node& call = draft.target;
  const Node* terms = Call::matches(call) ? Call(call).only_argument() : nullptr;
  if (terms == nullptr) throw Unfixable{"the call has further arguments"};
  if (facts.calls(call, {symbol})) throw Unfixable{};
  if (symbol == "sum" &&
      !facts.api.unit_of(call)
           .symbols.bindings(facts.api.unit_of(call).symbols.owner(call, "sum"), "sum")
           .empty())
    throw Unfixable{"the program has a `sum` of its own"};
  // Python's sum broadcasts, and takes numbers and an empty list.
  const Sources items = facts.values.items(facts.values.of(*terms));
  if (facts.calls(call, {"sum"}) &&
      (facts.types.kinds(items) != is::kTensor || draft.forms.may_be_empty(*terms) ||
       !draft.forms.is_settled(items, Aspect::kAlike))) {
    draft.refuse(call, "may have no terms, or terms of different shapes");
  }

  std::string text = draft.patch.text(*terms);
  if (symbol != "sum" && terms->is(NodeKind::kGenerator)) {
    const bool has_parentheses =
        terms->begin < Comprehension(*terms).item.begin && text.starts_with('(');
    text = cat("[", has_parentheses ? text.substr(1, text.size() - 2) : text, "]");
  } else if (symbol != "sum" && !draft.profile.value(*terms).is_list) {
    text = cat("list(", text, ")");
  }
  draft.patch.replace(call, cat(function, "(", text, ")"));
  draft.title = cat("Sum with ", symbol == "sum" ? "Python's `" : "`", function, "`");
}

void write_accumulate_n(Draft& draft) {
  if (!draft.profile.tf1) throw Unfixable{};
  swap_sum(
      draft, "tf.accumulate_n",
      draft.patch.v1() + (draft.profile.mode_guessed ? ".math.accumulate_n" : ".accumulate_n"));
  draft.notes.emplace_back("This saves memory in TensorFlow 1.x. In 2.x, accumulate_n is add_n.");
}

}  // namespace

extern const FixKind kUseAccumulateN = {
    .id = "accumulate-n",
    .rules = "large-sum",
    .rank = 10,
    .summary = "In 1.x, uses `tf.accumulate_n`.",
    .write = write_accumulate_n,
};

extern const FixKind kUseAddN = {
    .id = "add-n",
    .rules = "large-sum",
    .rank = 20,
    .summary = "Uses `tf.add_n`.",
    .write = [](Draft& draft) { swap_sum(draft, "tf.add_n", draft.patch.tf() + ".add_n"); },
};

extern const FixKind kUseSum = {
    .id = "builtin-sum",
    .rules = "large-sum",
    .rank = 30,
    .summary = "Uses Python's `sum`.",
    .write = [](Draft& draft) { swap_sum(draft, "sum", "sum"); },
};

}  // namespace graphloop::advice
