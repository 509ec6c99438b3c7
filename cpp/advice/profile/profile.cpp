#include "advice/profile/profile.h"

#include <cmath>
#include <cstdlib>

namespace graphloop::advice {
namespace {

bool has_frame_at(const Stack& stack, const Node& node) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const Place& frame) { return frame.node == &node; });
}

bool has_frame_in(const Stack& stack, const Node& node) {
  return std::any_of(stack.begin(), stack.end(),
                     [&](const Place& frame) { return within(*frame.node, node); });
}

Sample sample_of_literal(const Node& node) {
  switch (node.kind) {
    case NodeKind::kInt:
    case NodeKind::kFloat: {
      const bool whole = node.is(NodeKind::kInt);
      return {.kind = whole ? Kind::kInt : Kind::kFloat,
              .dtype = whole ? DType::kInt32 : DType::kFloat32,
              .checksum = std::strtod(node.text.c_str(), nullptr)};
    }
    case NodeKind::kTrue: return {.kind = Kind::kBool, .dtype = DType::kBool, .checksum = 1};
    case NodeKind::kFalse: return {.kind = Kind::kBool, .dtype = DType::kBool};
    case NodeKind::kNone: return {.kind = Kind::kNone};
    case NodeKind::kStr: return {.kind = Kind::kText};
    default: break;
  }
  if (!is_number(node)) return {};
  Sample sample = sample_of_literal(node[0]);
  if (node.unary_op() == python::UnaryOp::kNeg) sample.checksum = -sample.checksum;
  return sample;
}

bool was_made_of(const Conversion& constant, const Sample& data) {
  const double slack = 1e-4 * std::max(1.0, std::abs(data.checksum));
  return constant.size == data.shape.num_elements() &&
         std::abs(constant.checksum - data.checksum) <= slack;
}

}  // namespace

bool Growth::passes(const Node& node) const { return has_frame_at(stack, node); }

bool RunSite::needs(graph::NodeId node) const {
  std::vector<bool> seen(graph->graph->size());
  std::vector<graph::NodeId> pending = roots;
  while (!pending.empty()) {
    const graph::Node next = graph->graph->node(pending.back());
    pending.pop_back();
    if (next.id() == node) return true;
    if (seen[next.id()]) continue;
    seen[next.id()] = true;
    for (const graph::Output input : next.inputs()) pending.push_back(input.node);
    for (const graph::NodeId input : next.control_inputs()) pending.push_back(input);
  }
  return false;
}

Observed Profile::observed(const Node& node) const {
  if (const auto found = values.find(&node); found != values.end()) return found->second;
  Observed literal;
  if (const Sample sample = sample_of_literal(node); sample.kind != Kind::kUnseen) {
    literal.add(sample);
  }
  return literal;
}

// Nothing links a Const to the expression that it came from, so it is recognised by its value.
// A counter's 0 looks like an axis's 0, but only one of the two varies.
DType Profile::converted_dtype(const Node& data) const {
  const Observed seen = observed(data);
  for (const Node* user = data.parent; user != nullptr; user = user->parent) {
    DType best = DType::kInvalid;
    int best_score = 0;
    bool builds = false;
    for (const Growth& made : growth) {
      if (!made.passes(*user)) continue;
      builds = true;
      for (const Conversion& constant : made.conversions) {
        const int matches =
            int{was_made_of(constant, seen.first)} + int{was_made_of(constant, seen.last)};
        const int score = matches == 0 ? 0
                                       : matches + int{was_made_of(constant, seen.last)} +
                                             3 * int{constant.varies == seen.varies};
        if (score > best_score) std::tie(best, best_score) = std::pair(constant.dtype, score);
      }
    }
    if (builds || user->is_statement()) return best;
  }
  return DType::kInvalid;
}

std::vector<const Growth*> Profile::growth_in(const Node& node) const {
  std::vector<const Growth*> found;
  for (const Growth& made : growth) {
    if (has_frame_in(made.stack, node)) found.push_back(&made);
  }
  return found;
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
