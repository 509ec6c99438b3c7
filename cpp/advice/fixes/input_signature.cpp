// Declares a tf.function's arguments, so that one trace serves every shape.
#include "advice/rewrite/traced.h"
#include "base/text.h"

namespace graphloop::advice {
namespace {

/// The `tf.function` or `tf.function(...)` that made the function.
const Node& function_maker(const Draft& draft) {
  const auto is_maker = [](const Node& node) {
    return (node.is(NodeKind::kCall) ? callee_name(node) : node.text) == "function";
  };
  for (size_t i = 2; i < draft.target.size(); ++i) {
    if (is_maker(draft.target[i])) return draft.target[i];
  }
  const Stack& made_at = draft.fault.traces[0]->made_at;
  if (made_at.empty() || made_at.back().file != &draft.patch.file() ||
      !is_maker(*made_at.back().node)) {
    throw Unfixable{};
  }
  return *made_at.back().node;
}

/// A dimension that is now None has to be read from the tensor when the graph runs.
void read_sizes_late(Draft& draft, Promotion& promotion) {
  Patch& patch = draft.patch;
  python::walk(body_of(draft.target), [&](const Node& node) {
    const Node* tensor = nullptr;
    std::string index = "0";
    if (node.is(NodeKind::kCall) && is_name(node[0], "len") && node.size() == 2) {
      tensor = &node[1];
    } else if (node.is(NodeKind::kSubscript) && node[0].is(NodeKind::kAttribute) &&
               node[0].text == "shape") {
      tensor = &node[0][0];
      index = patch.text(node[1]);
    }
    if (tensor == nullptr || !draft.profile.value(*tensor).is_tensor() ||
        !is_changing_number(draft.profile.observed(node))) {
      return true;
    }
    patch.replace(node, cat(patch.tf(), ".shape(", patch.text(*tensor), ")[", index, "]"));
    promotion.leave(node, DType::kInt32);
    return false;
  });
}

void write_input_signature(Draft& draft) {
  const Node& function = draft.target;
  if (!function.is(NodeKind::kFunction) || is_made_again(draft.fault)) throw Unfixable{};
  Patch& patch = draft.patch;
  Promotion promotion(draft, function);
  std::vector<std::string> specs;
  bool at_defaults = false;
  for (size_t i = class_of_method(function) != nullptr ? 1 : 0; i < function[0].size(); ++i) {
    const Node& parameter = function[0][i];
    const Observed seen = draft.profile.observed(parameter);
    const bool is_tensor = seen.last.kind == Kind::kTensor && !seen.last.is_list;
    at_defaults |= !is_tensor && !seen.varies && parameter.children[0] != nullptr;
    if (at_defaults && !seen.varies) continue;
    if (at_defaults || (!is_tensor && !seen.last.is_data()) ||
        seen.first.dtype != seen.last.dtype ||
        parameter.parameter_kind() > python::ParameterKind::kPositional) {
      throw Unfixable{cat("`", parameter.text, "` is not always a tensor of one dtype")};
    }
    const DType dtype =
        is_tensor ? seen.last.dtype : promotion.dtype_for(parameter.text, seen.last);
    if (!is_tensor) promotion.add(parameter.text, dtype);
    specs.push_back(
        cat(patch.tf(), ".TensorSpec(", Patch::shape(seen.shape), ", ", patch.dtype(dtype), ")"));
  }
  read_sizes_late(draft, promotion);
  promote_body(draft, promotion);

  const Node& maker = function_maker(draft);
  const std::string signature = cat("input_signature=[", join(specs, ", "), "]");
  if (maker.is(NodeKind::kCall)) {
    patch.append_item(maker, signature);
  } else {
    patch.wrap(maker, "", cat("(", signature, ")"));
  }
  draft.title = "Declare the arguments with an `input_signature`";
}

}  // namespace

extern const FixKind kInputSignature = {
    .id = "input-signature",
    .rules = "retracing",
    .rank = 30,
    .summary = "Declares the arguments, with `None` for each dimension that changes.",
    .write = write_input_signature,
};

}  // namespace graphloop::advice
