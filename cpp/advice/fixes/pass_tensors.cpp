// Passes a tf.function tensors in place of the Python numbers that made it trace again.
#include "advice/fixes/fixes.h"
#include "advice/rewrite/traced.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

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
      cat("Pass ", join(names, " and "), names.size() == 1 ? " as a tensor" : " as tensors");
}

}  // namespace

const FixKind kPassTensors = {"pass-tensors", write_pass_tensors};

}  // namespace graphloop::advice
