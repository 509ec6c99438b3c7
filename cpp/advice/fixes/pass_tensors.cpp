// Passes a tf.function tensors in place of the Python numbers that made it trace again.
#include "advice/rewrite/traced.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// Makes tensors of the changing numbers in a dict, tuple or record that is written out at a call.
bool convert_parts(Draft& draft, const Node& value) {
  const Observed seen = draft.profile.observed(value);
  if (is_changing_number(seen) && seen.last.is_python_number()) {
    draft.patch.replace(
        value, as_constant(draft.patch, draft.patch.text(value), seen.last, seen.last.dtype));
    return true;
  }
  const bool makes_record = value.is(NodeKind::kCall) && value[0].is(NodeKind::kName) &&
                            (seen.last.is_list || seen.last.kind == Kind::kMapping);
  const bool is_part = value.is(NodeKind::kPair) || value.is(NodeKind::kKeyword);
  if (is_part) return convert_parts(draft, value.last());
  if (!makes_record && !is_sequence_display(value) && !value.is(NodeKind::kDict)) return false;
  bool converted = false;
  for (const Node* part : value.children) converted |= convert_parts(draft, *part);
  return converted;
}

void write_pass_tensors(Draft& draft) {
  const Node& function = draft.target;
  if (!function.is(NodeKind::kFunction) || is_made_again(draft.fault)) throw Unfixable{};
  Patch& patch = draft.patch;
  Promotion promotion(draft, function);
  const Nodes calls = tracing_calls(draft);
  const size_t bound = class_of_method(function) != nullptr ? 1 : 0;
  std::vector<std::string> names;
  for (size_t i = bound; i < function[0].size(); ++i) {
    const Node& parameter = function[0][i];
    const Observed seen = draft.profile.observed(parameter);
    if (!seen.last.is_data()) {
      bool converted = false;
      for (const Node* call : calls) {
        const Node* given = argument(*call, i - bound, parameter.text);
        converted |= given != nullptr && convert_parts(draft, *given);
      }
      if (converted) names.push_back(parameter.text);
    }
    if (!is_changing_number(seen) || seen.first.shape != seen.last.shape) continue;
    const DType dtype = promotion.dtype_for(parameter.text, seen.last);
    promotion.add(parameter.text, dtype);
    names.push_back(parameter.text);
    for (const Node* call : calls) {
      const Node* given = argument(*call, i - bound, parameter.text);
      if (given == nullptr || !draft.profile.value(*given).is_data()) continue;
      patch.replace(*given, as_constant(patch, patch.text(*given),
                                        draft.profile.observed(*given).first, dtype));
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
