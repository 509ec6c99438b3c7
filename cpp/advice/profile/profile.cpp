#include "advice/profile/profile.h"

#include <cmath>

#include "advice/grounds.h"

namespace graphloop::advice {
namespace {

bool has_frame_at(const Stack& stack, const Node& node) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const Place& frame) { return frame.node == &node; });
}

Sample sample_of_literal(const Node& node) {
  if (const std::optional<double> number = number_of(node)) {
    const bool whole = has_kind(node, {NodeKind::kInt});
    return {.kind = whole ? Kind::kInt : Kind::kFloat,
            .dtype = whole ? DType::kInt32 : DType::kFloat32,
            .checksum = *number};
  }
  switch (node.kind) {
    case NodeKind::kTrue: return {.kind = Kind::kBool, .dtype = DType::kBool, .checksum = 1};
    case NodeKind::kFalse: return {.kind = Kind::kBool, .dtype = DType::kBool};
    case NodeKind::kNone: return {.kind = Kind::kNone};
    case NodeKind::kStr: return {.kind = Kind::kText};
    default: return {};
  }
}

bool was_made_of(const Conversion& constant, const Sample& data) {
  const double slack = 1e-4 * std::max(1.0, std::abs(data.checksum));
  return constant.size == data.shape.num_elements() &&
         std::abs(constant.checksum - data.checksum) <= slack;
}

/// A counter's 0 looks like an axis's 0, but only one of the two varies, and its later values are
/// less likely to be shared.
DType best_match(const std::vector<const Growth*>& made, const Observed& data, bool strict) {
  DType best = DType::kInvalid;
  int best_score = 0;
  for (const Growth* growth : made) {
    for (const Conversion& constant : growth->conversions) {
      const bool alike = constant.varies == data.varies;
      const int matches =
          int{was_made_of(constant, data.first)} + 2 * int{was_made_of(constant, data.last)};
      const int score = matches == 0 || (strict && !alike) ? 0 : matches + 3 * int{alike};
      if (score <= best_score) continue;
      best = constant.dtype;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

bool has_frame_in(const Stack& stack, const Node& node) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const Place& frame) { return within(*frame.node, node); });
}

bool any_has(const std::vector<const Growth*>& growth, bool Growth::* flag) {
  return std::any_of(growth.begin(), growth.end(), [&](const Growth* one) { return one->*flag; });
}

bool Growth::passes(const Node& node) const { return has_frame_at(stack, node); }

Observed Profile::observed(const Node& node) const {
  if (const auto found = values.find(&node); found != values.end()) return found->second;
  Observed literal;
  if (const Sample sample = sample_of_literal(node); sample.kind != Kind::kUnseen) {
    literal.add(sample);
  }
  return literal;
}

int64_t Profile::turns_of(const Node& loop) const {
  const Node& head = For::matches(loop) ? For(loop).target : Branch(loop).test;
  const Node& each_turn = is_sequence_display(head) && head.size() > 0 ? head.last() : head;
  const auto found = values.find(&each_turn);
  return found == values.end() ? 0 : found->second.evaluations;
}

bool Profile::has_run(const Node& node) const {
  return has_any(node, [&](const Node& part) { return values.contains(&part); });
}

// Nothing links a Const to the expression that it came from, so it is recognised by its value.
DType Profile::converted_dtype(const Node& data) const {
  const Observed seen = observed(data);
  for (const Node* user = data.parent; user != nullptr; user = user->parent) {
    std::vector<const Growth*> made;
    for (const Growth& one : growth) {
      if (one.passes(*user)) made.push_back(&one);
    }
    if (!made.empty()) return best_match(made, seen, /*strict=*/false);
    if (user->is_statement()) break;
  }
  // An object may keep the data and convert it later, as an optimizer does its rate.
  const Node& call = user_of(data);
  if (!call.is(NodeKind::kCall) || value(call).kind != Kind::kOther) return DType::kInvalid;
  return best_match(growth_in(scope_of(data)), seen, /*strict=*/true);
}

std::vector<const Growth*> Profile::growth_in(const Node& node) const {
  std::vector<const Growth*> found;
  for (const Growth& made : growth) {
    if (has_frame_in(made.stack, node)) found.push_back(&made);
  }
  return found;
}

Grounds& Profile::grounds() const {
  if (!known_grounds) known_grounds = std::make_shared<Grounds>(*this);
  return *known_grounds;
}

bool Profile::runs_at(const Node& node) const {
  return std::any_of(run_sites.begin(), run_sites.end(),
                     [&](const RunSite& site) { return has_frame_at(site.stack, node); });
}

bool Profile::runs_in(const Node& node) const {
  return std::any_of(run_sites.begin(), run_sites.end(),
                     [&](const RunSite& site) { return has_frame_in(site.stack, node); });
}

}  // namespace graphloop::advice
