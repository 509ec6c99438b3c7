// Tells a loop over the parts of a model, which is as long as the model and has no other form, from
// one over data or time.
#include "advice/rules/rules.h"

namespace graphloop::advice {
namespace {

/// Whether the value of a node, which differs from turn to turn, is such a part.
bool is_part(const Profile& profile, const Node& loop, const Node& node, const Observed& seen) {
  const Sample& value = seen.last;
  if (value.is_list) return false;
  // An assign returns a variable too.
  if (value.kind == Kind::kVariable) return !node.is(NodeKind::kCall) && !node.is_statement();
  if (node.is(NodeKind::kSubscript) && !profile.estimated) {
    const Node& user = *node.parent;
    const bool is_layer = value.kind == Kind::kOther && user.children[0] == &node &&
                          (user.is(NodeKind::kCall) || user.is(NodeKind::kAttribute));
    const bool is_named_input = value.is_tensor() && !is_target(node) &&
                                profile.value(*Access(node).index).kind == Kind::kText &&
                                profile.observed(*Access(node).index).varies;
    if (is_layer || is_named_input) return true;
  }
  if (loop.is(NodeKind::kWhile) || !within(node, For(loop).target)) return false;
  return value.kind == Kind::kOther ||
         (value.is_tensor() && (seen.shape != value.shape || seen.shape != seen.first.shape));
}

}  // namespace

bool goes_over_parts(const Profile& profile, const Node& loop) {
  // There is a gradient for each variable.
  if (For::matches(loop) && profile.value(For(loop).iterable).holds_gradients) return true;
  return has_any(loop.is(NodeKind::kCompFor) ? *loop.parent : loop, [&](const Node& node) {
    const auto found = profile.values.find(&node);
    return found != profile.values.end() && found->second.varies &&
           is_part(profile, loop, node, found->second);
  });
}

}  // namespace graphloop::advice
