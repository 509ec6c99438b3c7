// Swaps one way of summing a list of tensors for another.
#include "advice/rule.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

void swap_sum(Draft& draft, const std::string& function) {
  const Node& call = draft.target;
  if (call.size() != 2 || call[1].is(NodeKind::kKeyword))
    throw Unfixable{"the call has further arguments"};
  const std::string_view callee = callee_name(call);
  if (function == callee || function.ends_with(cat(".", callee))) throw Unfixable{};

  const Node& terms = call[1];
  std::string text = draft.patch.text(terms);
  if (function != "sum" && terms.is(NodeKind::kGenerator)) {
    const bool has_parentheses = terms.begin < terms[0].begin && text.starts_with('(');
    text = cat("[", has_parentheses ? text.substr(1, text.size() - 2) : text, "]");
  } else if (function != "sum" && !draft.profile.value(terms).is_list) {
    text = cat("list(", text, ")");
  }
  draft.patch.replace(call, cat(function, "(", text, ")"));
  draft.title = cat("Sum with ", function == "sum" ? "Python's `" : "`", function, "`");
}

void write_accumulate_n(Draft& draft) {
  if (!draft.profile.tf1) throw Unfixable{};
  swap_sum(draft, draft.patch.v1() + ".accumulate_n");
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
    .write = [](Draft& draft) { swap_sum(draft, draft.patch.tf() + ".add_n"); },
};

extern const FixKind kUseSum = {
    .id = "builtin-sum",
    .rules = "large-sum",
    .rank = 30,
    .summary = "Uses Python's `sum`.",
    .write = [](Draft& draft) { swap_sum(draft, "sum"); },
};

}  // namespace graphloop::advice
