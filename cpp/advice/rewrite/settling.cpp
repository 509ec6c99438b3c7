#include "advice/rewrite/settling.h"

namespace graphloop::advice {
namespace {

/// How a value's shape follows that of a carried tensor.
enum class Following : uint8_t { kNot, kByBroadcast, kOtherwise };

class Settling {
 public:
  Settling(const Facts& facts, const Node& loop, const std::vector<std::string>& carried,
           const Node* state = nullptr)
      : facts_(facts), loop_(loop), carried_(carried), state_(state) {}

  /// `own` is the one carried tensor that may be followed.
  Following of(const Node& value, std::string_view own, int depth = 0) const {
    constexpr int kDeepest = 24;
    if (depth > kDeepest) return Following::kOtherwise;
    if (&value == state_) return Following::kByBroadcast;
    if (!value.is(NodeKind::kName) && contains(carried_, path_of(value)))
      return path_of(value) == own ? Following::kByBroadcast : Following::kOtherwise;
    if (value.is(NodeKind::kName)) return of_name(value, own, depth);
    const auto arithmetic = as<Arithmetic>(value);
    if (arithmetic && arithmetic->op == BinaryOp::kMatMul)
      return of_other(arithmetic->right, own, depth);
    const auto call = as<Call>(value);
    if (call && (facts_.has(value, kSharesVariable) || is_own_layer(value))) return Following::kNot;
    if (facts_.calls(value, {"tf.matmul"}) && call->argument(1, "b") != nullptr)
      return of_other(*call->argument(1, "b"), own, depth);
    Following most = Following::kNot;
    for (const Node* part : value.children) {
      if (part != nullptr && !facts_.api.is_library(*part))
        most = std::max(most, of(*part, own, depth + 1));
    }
    const bool broadcasts = arithmetic || value.is(NodeKind::kUnary) ||
                            value.is(NodeKind::kKeyword) || value.is(NodeKind::kCompare) ||
                            facts_.has(value, kElementwise | kCasts) ||
                            facts_.calls(value, {"tf.where"});
    return broadcasts || most == Following::kNot ? most : Following::kOtherwise;
  }

 private:
  bool is_own_layer(const Node& call) const {
    const Nodes& callees = facts_.values.callees(call);
    return !callees.empty() && std::ranges::all_of(callees, [&](const Node* one) {
      return facts_.values.is_layer_call(*one) && !resizes(*one);
    });
  }

  /// Whether a result of the function may be made by joining or repeating.
  bool resizes(const Node& function) const {
    return std::ranges::any_of(nodes_of_kind(function, NodeKind::kReturn), [&](const Node* result) {
      return result->children[0] != nullptr &&
             std::ranges::any_of(facts_.values.deep(facts_.values.of(operand_of(*result)), false),
                                 [&](const Source& source) {
                                   return facts_.calls(*source.node, {"tf.concat", "tf.pad",
                                                                      "tf.tile", "tf.stack"});
                                 });
    });
  }

  Following of_other(const Node& value, std::string_view own, int depth) const {
    return of(value, own, depth + 1) == Following::kNot ? Following::kNot : Following::kOtherwise;
  }

  Following of_name(const Node& name, std::string_view own, int depth) const {
    const Reaching reaching =
        state_ != nullptr ? facts_.flow.reaching(name) : facts_.flow.reaching_in(name, loop_);
    Following most = Following::kNot;
    if (reaching.from_before && contains(carried_, name.text))
      most = name.text == own ? Following::kByBroadcast : Following::kOtherwise;
    for (const Node* definition : reaching.definitions) {
      const Node& statement = statement_of(*definition);
      if (definition == state_) {
        most = std::max(most, Following::kByBroadcast);
        continue;
      }
      if (definition->is(NodeKind::kParameter) && contains(carried_, name.text))
        return Following::kOtherwise;
      if (&statement == &loop_ || definition->is(NodeKind::kParameter) ||
          !within(*definition, loop_))
        continue;
      // What this turn has given another carried tensor is as settled as that one.
      if (name.text != own && contains(carried_, name.text)) continue;
      const Node* value = assigned_value(*definition);
      const bool is_unpacked = value == nullptr && statement.is(NodeKind::kAssign);
      most = std::max(most, value != nullptr ? of(*value, own, depth + 1)
                            : is_unpacked    ? of_other(statement.last(), own, depth)
                                             : Following::kOtherwise);
    }
    return most;
  }

  const Facts& facts_;
  const Node& loop_;
  const std::vector<std::string>& carried_;
  const Node* state_;  ///< Set if `loop_` is a function.
};

}  // namespace

const Node* unsettling_assignment(const Facts& facts, const Node& loop, std::string_view path,
                                  const std::vector<std::string>& carried) {
  const Settling settling(facts, loop, carried);
  for (const Node* target : uses_of(body_of(loop), path)) {
    if (!is_target(*target)) continue;
    const Node* value = assigned_value(*target);
    const Node& statement = statement_of(*target);
    if (value == nullptr && statement.is(NodeKind::kAssign)) value = &statement.last();
    if (value == nullptr || !Flow::guards(*target, loop).empty() ||
        settling.of(*value, path) == Following::kOtherwise)
      return target;
  }
  return nullptr;
}

bool settles_in_one_step(const Facts& facts, const Node& function, const Node& next,
                         const Node& state, const Nodes& carried) {
  std::vector<std::string> names;
  for (const Node* parameter : carried) names.push_back(parameter->text);
  return Settling(facts, function, names, &state).of(next, state.text) != Following::kOtherwise;
}

bool has_settled_form(const Draft& draft, const Node& state, const Node& next) {
  const Facts& facts = draft.facts;
  const Sources& sources = facts.values.of(state);
  const Observed seen = draft.profile.observed(next);
  const bool are_tuples = !seen.last.ragged && std::ranges::all_of(sources, [](const Source& one) {
    return one.depth == 0 && one.node->is(NodeKind::kTuple);
  });
  return (are_tuples ? facts.types.leaves(state) : facts.kinds(state)) == is::kTensor &&
         (are_tuples || seen.last.is_tensor()) && seen.first.shape == seen.last.shape &&
         draft.forms.is_settled(sources, Aspect::kDType) &&
         draft.forms.is_settled(sources, Aspect::kShape);
}

}  // namespace graphloop::advice
