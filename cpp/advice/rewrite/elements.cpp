#include "advice/rewrite/elements.h"

#include "advice/rewrite/hazards.h"

namespace graphloop::advice {

Elements elements_of(Draft& draft, Promotion& promotion, const Node& iterable, const Node& item) {
  const Facts& facts = draft.facts;
  const Patch& patch = draft.patch;
  if (std::optional<Counter> counter = read_range(draft, iterable)) {
    counter->may_overshoot = false;
    return {counter->tensor(patch), *counter, counter->dtype()};
  }
  if (facts.calls(iterable, {"reversed"}) && Call(iterable).only_argument() != nullptr) {
    Elements elements = elements_of(draft, promotion, *Call(iterable).only_argument(), item);
    elements.tensor += "[::-1]";
    return elements;
  }
  const Node* whole =
      facts.calls(iterable, {"tf.unstack"}) ? Call(iterable).only_argument() : nullptr;
  Elements elements;
  // Its code is written twice, so it must not draw.
  if (whole != nullptr && facts.effects.find(*whole, kDraws) == nullptr) {
    elements.tensor = patch.operand(*whole);
    elements.counter.stop = cat("int(", elements.tensor, ".shape[0])");
    return elements;
  }
  elements.tensor = promotion.table(iterable, item, elements.dtype);
  elements.counter.stop = path_of(iterable).empty() && elements.dtype == DType::kInvalid
                              ? cat("int(", elements.tensor, ".shape[0])")
                              : cat("len(", patch.text(iterable), ")");
  return elements;
}

void require_one_build_enough(Draft& draft, const Node& code, std::string_view graph_loop) {
  for (const Effect* effect : draft.facts.effects.of(code))
    draft.refuse(*effect->at, describe(draft, *effect), " each time, and `tf.", graph_loop,
                 "` runs it in Python only once");
  if (const Node* effect = draft.facts.effects.find(code, kHasEffect))
    draft.refuse(*effect, "makes an op with an effect");
  require_fit_for_graph_loop(draft, code);
  draft.note_random_draws();
}

void require_stackable(const Draft& draft, const Node& code, const Node& item) {
  const Facts& facts = draft.facts;
  const Observed seen = draft.profile.observed(item);
  if (!draft.forms.is_tensor(item) || seen.first.shape != seen.last.shape)
    draft.refuse(item, "does not make one tensor of the same shape for each item");
  if (seen.shape.is_fully_known()) return;
  // A dimension that is None may be the batch's, or one that an op takes from the values.
  const Node* resizer = facts.effects.derived_from(item, [&](const Node& node) {
    return Call::matches(node) && facts.values.roles(node) == kTensorFlow &&
           facts.effects.reaches(code, node) &&
           !draft.profile.observed(node).shape.is_fully_known();
  });
  if (resizer != nullptr)
    draft.refuse(*resizer, "calls ", draft.quote(Call(*resizer).callee),
                 ", whose size may differ from item to item");
}

std::string graph_loop_call(const Draft& draft, const Node& code, std::string_view function,
                            std::vector<std::string> arguments) {
  if (draw_in(draft, code) != nullptr && graph_seed(draft) != nullptr)
    arguments.emplace_back("parallel_iterations=1");
  return draft.patch.call_text(code, cat(draft.patch.tf(), ".", function), arguments);
}

std::string output_dtype_argument(const Draft& draft, std::string_view dtype) {
  return cat(draft.profile.tf1 ? "dtype=" : "fn_output_signature=", dtype);
}

void insert_setup(Draft& draft, const Node& expression, const std::string& code) {
  const Node& statement = statement_of(expression);
  if (!code.empty() &&
      (!Flow::guards(expression, statement).empty() ||
       &routine_of(expression) != &routine_of(statement) || statement.is(NodeKind::kWhile)))
    draft.refuse(expression, "has no place for the statements that a graph loop needs first");
  draft.patch.insert_before(statement, code);
}

}  // namespace graphloop::advice
