// Two ways to have one trace of a tf.function serve every shape.
#include "advice/rewrite/loop_code.h"
#include "advice/rewrite/traced.h"

namespace graphloop::advice {
namespace {

/// A dimension that is now None has to be read from the tensor when the graph runs.
void read_sizes_late(Draft& draft, Promotion& promotion, const Nodes& opened) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  Nodes arguments;
  for (const Node* parameter : opened) {
    for (const Node* read : facts.reads_of(*parameter, *parameter)) arguments.push_back(read);
  }
  for (const Node* node : facts.effects.reach(draft.target)) {
    const Node* tensor =
        facts.has(*node, kReadsShape) && !is_callee(*node) ? facts.subject(*node) : nullptr;
    if (tensor == nullptr || facts.effects.derived_from(*tensor, [&](const Node& part) {
          return contains(arguments, &part);
        }) == nullptr)
      continue;
    const bool is_length = facts.calls(*node, {"len"});
    const Node* size =
        is_length ? node
        : node->parent->is(NodeKind::kSubscript) && only(facts.kinds(*node->parent), is::kInt)
            ? node->parent
            : nullptr;
    const std::optional<double> axis =
        size != nullptr && !is_length ? number_of(*Access(*size).index) : 0;
    const Shape shape = draft.forms.shape(*tensor);
    const bool is_kept =
        size != nullptr && axis && contains(arguments, tensor) && std::abs(*axis) < shape.rank() &&
        shape[static_cast<int>(*axis < 0 ? *axis + shape.rank() : *axis)] != Shape::kUnknown;
    if (is_kept) continue;
    if (size == nullptr || &routine_of(*node) != &draft.target)
      draft.refuse(*node, "reads a static shape, which a signature would leave open");
    patch.replace(*size, cat(patch.tf(), ".shape(", patch.text(*tensor), ")[",
                             is_length ? "0" : patch.text(*Access(*size).index), "]"));
    promotion.leave(*size, DType::kInt32);
  }
  // A tensor with an open first dimension cannot be unpacked, and a loop over it becomes the
  // graph's.
  for (const Node* read : arguments) {
    if (Assignment::matches(*read->parent) && is_sequence_display(Assignment(*read->parent).target))
      draft.refuse(*read, "unpacks a tensor whose length a signature would leave open");
  }
}

/// The `tf.function` or `tf.function(...)` that made the function, which is to get an option.
const Node& only_tracer(const Draft& draft) {
  const Nodes& tracers = draft.facts.values.tracers(draft.target);
  if (!draft.target.is(NodeKind::kFunction) || draft.fault.is_made_again() || tracers.size() != 1 ||
      draft.facts.api.unit_of(*tracers[0]).file != &draft.patch.file()) {
    throw Unfixable{};
  }
  return *tracers[0];
}

void add_option(Patch& patch, const Node& tracer, std::string_view keyword,
                std::string_view value) {
  if (!Call::matches(tracer)) return patch.wrap(tracer, "", cat("(", keyword, "=", value, ")"));
  if (Call(tracer).unpacks() || Call(tracer).argument(Call::kKeywordOnly, keyword) != nullptr)
    throw Unfixable{};
  patch.append_item(tracer, cat(keyword, "=", value));
}

/// Has the callers stack a list of tensors whose length changes, if the function only stacks, sums
/// or counts it. Returns whether it did.
bool stack_at_calls(Draft& draft, const Node& parameter) {
  const Facts& facts = draft.facts;
  Patch& patch = draft.patch;
  const Observed seen = draft.profile.observed(parameter);
  if (!seen.last.is_list || seen.first.length == seen.last.length) return false;
  const Nodes reads = facts.reads_of(parameter, parameter);
  bool is_surely_stacked = false;
  for (const Node* read : reads) {
    const Node& user = *read->parent;
    if (facts.calls(user, {"len"})) continue;
    const bool reduces =
        Call::matches(user) && facts.has(user, kReduces) && Call(user).argument(0) == read;
    // Python's `sum` also takes an empty list, and tensors that only broadcast.
    if (!reduces && !stacks(facts, user) && (!sums(facts, user) || facts.calls(user, {"sum"})))
      draft.refuse(*read, "uses `", parameter.text, "` as a list, and its length changes");
    is_surely_stacked |= Flow::guards(user, draft.target).empty();
    if (reduces) continue;
    patch.replace(user, stacks(facts, user)
                            ? parameter.text
                            : cat(patch.tf(), ".reduce_sum(", parameter.text, ", axis=0)"));
  }
  // A variable in the list would be read before the function assigns it.
  if (!is_surely_stacked || facts.kinds(parameter) != is::kList ||
      facts.types.leaves(parameter) != is::kTensor || facts.api.bindings(parameter).size() > 1 ||
      (facts.effects.find(draft.target, kHasEffect) != nullptr &&
       facts.effects.derived_from(*reads[0], [&](const Node& node) {
         return facts.has(node, kMakesVariable | kSharesVariable | kMakesModel);
       }) != nullptr))
    draft.refuse(parameter, "has `", parameter.text,
                 "`, which may not be tensors that can be stacked");
  for (const Node* call : all_calls(draft)) {
    const Node* given = facts.values.argument_for(*call, parameter);
    if (given == nullptr) throw Unfixable{};
    patch.pass_to(*given, patch.tf() + ".stack", "");
  }
  return true;
}

/// It needs no dtype and no rank, since TensorFlow opens whichever dimensions it sees change.
void write_reduce_retracing(Draft& draft) {
  const Node& tracer = only_tracer(draft);
  bool is_stacked = false;
  for (const Node* parameter : Definition(draft.target).parameters)
    is_stacked |= stack_at_calls(draft, *parameter);
  if (!is_stacked && draft.fault.traces.back()->reason.kind != modules::TraceReason::Kind::kShape)
    throw Unfixable{};
  require_one_trace_enough(draft);
  Promotion promotion(draft, draft.target);
  Nodes opened;
  for (const Node* parameter : Definition(draft.target).parameters) {
    if ((draft.facts.types.leaves(*parameter) & (is::kTensor | is::kUnknown)) != 0)
      opened.push_back(parameter);
  }
  read_sizes_late(draft, promotion, opened);
  promote_body(draft, promotion);
  add_option(draft.patch, tracer, "reduce_retracing", "True");
  draft.title = is_stacked
                    ? "Pass the list as one tensor, and have TensorFlow leave its length open"
                    : "Have TensorFlow leave the changing dimensions open";
  draft.notes.emplace_back("`reduce_retracing` needs TensorFlow 2.9 or later.");
}

void write_input_signature(Draft& draft) {
  const Facts& facts = draft.facts;
  const Node& function = draft.target;
  const Node& tracer = only_tracer(draft);
  const Nodes calls = all_calls(draft);
  require_one_trace_enough(draft);
  Patch& patch = draft.patch;
  Promotion promotion(draft, function);
  std::vector<std::string> specs;
  Nodes opened;
  bool at_defaults = false;
  for (const Node* parameter : Definition(function).parameters) {
    if (parameter->text == self_of(function)) continue;
    const bool is_given = std::ranges::any_of(calls, [&](const Node* call) {
      return facts.values.argument_for(*call, *parameter) != nullptr;
    });
    at_defaults |= !is_given && default_of(*parameter) != nullptr;
    if (at_defaults && !is_given) continue;
    const Observed seen = draft.profile.observed(*parameter);
    const bool is_tensor =
        facts.kinds(*parameter) == is::kTensor && seen.last.kind == Kind::kTensor &&
        !seen.last.is_list &&
        std::ranges::none_of(facts.values.of(*parameter), [&](const Source& source) {
          return facts.has(*source.node, kMakesVariable);
        });
    if (at_defaults || parameter->parameter_kind() > python::ParameterKind::kPositional ||
        (is_tensor ? seen.first.dtype != seen.last.dtype ||
                         !draft.forms.is_settled(*parameter, Aspect::kDType)
                   : !draft.forms.is_data(*parameter))) {
      throw Unfixable{cat(draft.where(*parameter), " has `", parameter->text,
                          "`, which may not always be a tensor of one dtype"),
                      /*is_vague=*/seen.last.is_list};
    }
    const DType dtype = is_tensor ? seen.last.dtype : promotion.wide_enough(*parameter);
    // TensorFlow makes floats of an empty list.
    if (!is_tensor && !is_floating(dtype) && (facts.kinds(*parameter) & is::kList) != 0 &&
        draft.forms.may_be_empty(*parameter) &&
        std::ranges::any_of(facts.reads_of(*parameter, *parameter), [&](const Node* read) {
          const DTypes dtypes(draft);
          return !facts.calls(*read->parent, {"len"}) &&
                 (!dtypes.is_converted(*read) || dtypes.keeps_own(*read));
        }))
      draft.refuse(*parameter, "has `", parameter->text,
                   "`, a list of integers that would be floats if it were empty");
    if (!is_tensor) promotion.add(*parameter, dtype);
    const Shape shape = draft.forms.shape(*parameter);
    if (!shape.is_fully_known()) opened.push_back(parameter);
    specs.push_back(
        cat(patch.tf(), ".TensorSpec(", Patch::shape(shape), ", ", patch.dtype(dtype), ")"));
  }
  read_sizes_late(draft, promotion, opened);
  promote_body(draft, promotion);

  add_option(patch, tracer, "input_signature", cat("[", join(specs, ", "), "]"));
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

extern const FixKind kReduceRetracing = {
    .id = "reduce-retracing",
    .rules = "retracing",
    .rank = 40,
    .summary =
        "Sets `reduce_retracing=True`, which suits arguments of any dtype. A list of tensors whose "
        "length changes is stacked by the caller.",
    .write = write_reduce_retracing,
};

}  // namespace graphloop::advice
