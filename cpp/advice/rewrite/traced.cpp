#include "advice/rewrite/traced.h"

#include "advice/rewrite/hazards.h"
#include "advice/rewrite/staging.h"

namespace graphloop::advice {

Nodes all_calls(const Draft& draft) {
  const Facts& facts = draft.facts;
  const Nodes& calls = facts.values.callers(draft.target);
  if (facts.values.is_open(draft.target) && !calls.empty())
    draft.refuse(draft.target,
                 "defines a function that is also called in ways that cannot be seen");
  for (const Node* call : calls) {
    if (!Call::matches(*call) || facts.api.unit_of(*call).file != &draft.patch.file() ||
        facts.values.callees(*call).size() > 1)
      draft.refuse(*call, "calls the function where the fix cannot follow");
  }
  for (const Node* node : facts.values.expressions()) {
    const bool is_asked = node->is(NodeKind::kAttribute) && !measures_the_graph(facts, *node) &&
                          contains(facts.values.of(Access(*node).object), {&draft.target, 0, true});
    if (is_asked) draft.refuse(*node, "uses the function other than by calling it");
  }
  if (calls.empty()) throw Unfixable{"the function is called from elsewhere"};
  return calls;
}

void require_one_trace_enough(Draft& draft, const Nodes& passed) {
  const Facts& facts = draft.facts;
  const Node& function = draft.target;
  const Node& body = Definition(function).body;
  const Node& code = function.is(NodeKind::kFunction) ? function : body;
  const Node& start = function.is(NodeKind::kFunction) ? first_statement(function) : body;
  for (const Effect* effect : facts.effects.of(code)) {
    if (makes_record(facts, *effect->at)) continue;
    if (!announces_a_trace(facts, *effect->at))
      draft.refuse(*effect->at, describe(draft, *effect),
                   " in each trace, and there would be fewer");
    add_once(draft.notes, "A print in the function now runs once. Use tf.print for each call.");
  }
  const auto change = facts.effects.change(code, [&](const Change& found) {
    const bool is_passed =
        found.effect->kind == Effect::Kind::kRebinds && within(*found.read, function) &&
        std::ranges::any_of(passed, [&](const Node* one) { return one->text == found.read->text; });
    // A list, a dict or an array that is an argument is looked at in every call.
    const bool is_argument =
        found.effect->kind == Effect::Kind::kMutates && root_of(*found.read) != nullptr &&
        (facts.kinds(*root_of(*found.read)) & is::kObject) == 0 &&
        (&facts.api.owner(*root_of(*found.read)) == &function ||
         std::ranges::any_of(passed, [&](const Node* one) {
           return one->text == root_of(*found.read)->text && within(*found.read, function);
         }));
    const bool is_itself = found.effect->at == &function;
    return !is_passed && !is_argument && !is_itself && !makes_record(facts, *found.effect->at) &&
           facts.effects.comes_between(*found.effect, start, start);
  });
  if (change) refuse_change(draft, *change);
  if (const Node* maker = facts.effects.find(code, kMakesVariable))
    draft.refuse(*maker, "may make a variable in each trace");
  const Node* seed = op_seed_in(draft, code);
  if (seed == nullptr && draw_in(draft, code) != nullptr) seed = graph_seed(draft);
  if (seed != nullptr)
    draft.refuse(*seed,
                 "sets a seed, so each new trace draws from the start. One trace would draw on");
}

bool is_changing_number(const Observed& seen) {
  return seen.varies && seen.last.is_data() && seen.last.kind != Kind::kBool;
}

std::string as_constant(const Patch& patch, std::string_view code, DType dtype) {
  return cat(patch.tf(), ".constant(", code,
             dtype == DType::kInt32 ? "" : ", " + patch.dtype(dtype), ")");
}

void promote_body(Draft& draft, Promotion& promotion) {
  const Node& body = Definition(draft.target).body;
  promotion.spread();
  promotion.rewrite(body);
  if (promotion.tables_code().empty()) return;
  if (!draft.target.is(NodeKind::kFunction)) throw Unfixable{};
  draft.patch.insert_before(first_statement(draft.target), promotion.tables_code());
  draft.needs_a_turn = false;
}

}  // namespace graphloop::advice
