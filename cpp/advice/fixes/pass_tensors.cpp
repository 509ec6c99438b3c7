// Passes a tf.function tensors in place of the Python numbers that made it trace again.
#include "advice/rewrite/nouns.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

/// If all that a function does with a parameter is `tensors[parameter]`, those lookups. The caller
/// can then make them, and the tensors need not have one shape.
Nodes lookups_by(const Draft& draft, const Node& parameter) {
  const Facts& facts = draft.facts;
  Nodes lookups;
  for (const Node* read : facts.reads_of(parameter, parameter)) {
    const Node& lookup = *read->parent;
    if (!lookup.is(NodeKind::kSubscript) || Access(lookup).index != read ||
        !is_variable(Access(lookup).object) || facts.flow.reaching(*read).sole() != &parameter ||
        !Flow::guards(lookup, draft.target).empty() ||
        facts.kinds(Access(lookup).object) != is::kList || !draft.forms.is_tensor(lookup) ||
        !is_read(lookup) || (!lookups.empty() && !same_code(lookup, *lookups[0]))) {
      return {};
    }
    lookups.push_back(&lookup);
  }
  return lookups;
}

bool pass_item(Draft& draft, const Node& parameter, const Nodes& calls) {
  const Facts& facts = draft.facts;
  const Nodes lookups = lookups_by(draft, parameter);
  if (lookups.empty()) return false;
  const Node& list = Access(*lookups[0]).object;
  std::vector<std::string> lists;
  for (const Node* call : calls) {
    const Node* given = facts.values.argument_for(*call, parameter);
    const Node* object = list.is(NodeKind::kAttribute) ? Call(*call).receiver : nullptr;
    const bool is_visible = object != nullptr ? !path_of(*object).empty()
                                              : list.is(NodeKind::kName) &&
                                                    &facts.api.unit_of(*call).symbols.owner(
                                                        *call, list.text) == &facts.api.owner(list);
    if (given == nullptr || given->parent != call || !is_visible) return false;
    lists.push_back(object != nullptr ? cat(draft.patch.text(*object), ".", list.text) : list.text);
  }
  for (size_t i = 0; i < calls.size(); ++i)
    draft.patch.wrap(*facts.values.argument_for(*calls[i], parameter), lists[i] + "[", "]");
  const std::string name = draft.patch.fresh_name(noun_for(list) + "_item");
  draft.patch.replace(parameter, name);
  for (const Node* lookup : lookups) draft.patch.replace(*lookup, name);
  return true;
}

/// Makes tensors of the changing numbers in a dict that is written out at each call, and that the
/// function only looks into by written keys.
bool convert_parts(Draft& draft, Promotion& promotion, const Node& parameter, const Nodes& calls) {
  const Facts& facts = draft.facts;
  const auto entry = [&](const Node& call, const Node& key) -> const Node* {
    const Node* dict = facts.values.argument_for(call, parameter);
    if (dict != nullptr && is_sequence_display(*dict) && key.is(NodeKind::kInt) &&
        number_of(key) < dict->size())
      return dict->children[static_cast<size_t>(*number_of(key))];
    for (const Node* pair :
         dict != nullptr && dict->is(NodeKind::kDict) ? dict->children : Nodes{}) {
      if (pair->is(NodeKind::kPair) && same_code(*pair->children[0], key)) return &pair->last();
    }
    return nullptr;
  };
  Nodes lookups;
  for (const Node* read : facts.reads_of(parameter, parameter)) {
    const Node& lookup = *read->parent;
    if (!lookup.is(NodeKind::kSubscript) || &Access(lookup).object != read || !is_read(lookup) ||
        std::ranges::any_of(calls, [&](const Node* call) {
          return entry(*call, *Access(lookup).index) == nullptr;
        })) {
      return false;
    }
    if (is_changing_number(draft.profile.observed(lookup))) lookups.push_back(&lookup);
  }
  Nodes converted;
  for (const Node* lookup : lookups) {
    const DType dtype = promotion.wide_enough(*lookup);
    promotion.leave(*lookup, dtype);
    for (const Node* call : calls) {
      const Node* given = entry(*call, *Access(*lookup).index);
      if (!contains(converted, given))
        draft.patch.replace(*given, as_constant(draft.patch, draft.patch.text(*given), dtype));
      converted.push_back(given);
    }
  }
  return !lookups.empty();
}

void write_pass_tensors(Draft& draft) {
  const Node& function = draft.target;
  if (!function.is(NodeKind::kFunction) || draft.fault.is_made_again()) throw Unfixable{};
  Patch& patch = draft.patch;
  Promotion promotion(draft, function);
  const Nodes calls = all_calls(draft);
  require_one_trace_enough(draft);
  std::vector<std::string> names;
  Nodes promoted;
  for (const Node* parameter : Definition(function).parameters) {
    const Observed seen = draft.profile.observed(*parameter);
    if (parameter->text == self_of(function)) continue;
    const bool changes = is_changing_number(seen) && seen.first.shape == seen.last.shape;
    if (changes ? pass_item(draft, *parameter, calls)
                : convert_parts(draft, promotion, *parameter, calls)) {
      names.push_back(parameter->text);
    } else if (changes) {
      if (seen.last.is_list && !draft.forms.is_settled(*parameter, Aspect::kAlike)) continue;
      promotion.add(*parameter, promotion.wide_enough(*parameter));
      promoted.push_back(parameter);
      names.push_back(parameter->text);
    }
  }
  promotion.spread();
  for (const Node* parameter : promoted) {
    for (const Node* call : calls) {
      const DType dtype = promotion.held(*parameter);
      const Node* given = draft.facts.values.argument_for(*call, *parameter);
      if (given != nullptr) {
        patch.replace(*given, as_constant(patch, patch.text(*given), dtype));
      } else if (const Node* fallback = default_of(*parameter);
                 fallback != nullptr && number_of(*fallback)) {
        patch.append_item(
            *call, cat(parameter->text, "=", as_constant(patch, patch.text(*fallback), dtype)));
      } else {
        draft.refuse(*call, "leaves `", parameter->text, "` to its default");
      }
    }
  }
  if (names.empty()) throw Unfixable{};
  promote_body(draft, promotion);
  draft.title =
      cat("Pass `", join(names, "` and `"), names.size() == 1 ? "` as a tensor" : "` as tensors");
}

}  // namespace

extern const FixKind kPassTensors = {
    .id = "pass-tensors",
    .rules = "retracing",
    .rank = 20,
    .summary = "Passes Python numbers as tensors, and casts them in the body where needed.",
    .write = write_pass_tensors,
};

}  // namespace graphloop::advice
