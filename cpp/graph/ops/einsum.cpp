// Einsum's equation, shape rule and gradient. The gradient of an Einsum is another, with the output
// and one input exchanged.
#include "graph/ops/einsum.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"

namespace graphloop::graph::ops {
namespace {

constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kEllipsisLabels = "76543210";

std::string replace_ellipsis(std::string labels, size_t axes) {
  const size_t place = labels.find(kEllipsis);
  if (place == std::string::npos) return labels;
  return labels.replace(place, kEllipsis.size(),
                        kEllipsisLabels.substr(kEllipsisLabels.size() - axes));
}

/// The size of an axis, from every input that has its label. Those of an ellipsis broadcast.
int64_t labelled_size(const ShapeContext& c, const Einsum& einsum, char label) {
  std::optional<int64_t> size;
  for (size_t i = 0; i < einsum.inputs.size(); ++i) {
    for (int axis = 0; axis < c.input(i).rank(); ++axis) {
      if (einsum.inputs[i][static_cast<size_t>(axis)] != label) continue;
      const int64_t here = c.input(i)[axis];
      size = has_label(kEllipsisLabels, label) ? broadcast({size.value_or(1)}, {here})[0]
                                               : merge_dims(size.value_or(kUnknown), here);
    }
  }
  return size.value_or(kUnknown);
}

/// The reverse of `replace_ellipsis`.
std::string spelled(std::string labels) {
  const size_t first = labels.find_first_of(kEllipsisLabels);
  if (first == std::string::npos) return labels;
  return labels.replace(first, labels.find_last_of(kEllipsisLabels) + 1 - first, kEllipsis);
}

[[noreturn]] void refuse_gradient(G g, std::string_view reason) {
  throw Error("LookupError",
              cat("graphloop has no gradient for '", g.node().name(), "', an Einsum ", reason, "."),
              Cause::kUnsupported);
}

/// An axis that one input alone has was summed away, so its gradient is the same all along it. One
/// of an ellipsis may have been broadcast, and then its gradient is a sum.
Value einsum_input_gradient(G g, const Einsum& einsum, size_t input) {
  const std::string& labels = einsum.inputs[input];
  const bool has_other = einsum.inputs.size() == 2;
  const std::string other = has_other ? einsum.inputs[1 - input] : "";
  std::string shared;
  Ints summed_axes;
  bool may_be_stretched = false;
  for (size_t axis = 0; axis < labels.size(); ++axis) {
    if (labels.find(labels[axis]) != axis) refuse_gradient(g, "that takes a diagonal");
    if (has_label(einsum.output + other, labels[axis])) {
      shared += labels[axis];
    } else {
      summed_axes.push_back(static_cast<int64_t>(axis));
    }
    may_be_stretched |= has_label(kEllipsisLabels, labels[axis]) &&
                        has_label(other, labels[axis]) &&
                        g.input(input).shape()[static_cast<int>(axis)] <= 1;
  }
  // The result has the whole of the output's ellipsis, whose leading axes this input may lack.
  const size_t ellipsis = shared.find_first_of(kEllipsisLabels);
  size_t place = ellipsis == std::string::npos ? 0 : ellipsis;
  Ints added_axes;
  for (const char label : kEllipsisLabels) {
    if (!has_label(einsum.output, label) || has_label(labels, label)) continue;
    added_axes.push_back(static_cast<int64_t>(place));
    shared.insert(place++, 1, label);
  }

  Values operands{g.grad()};
  if (has_other) operands.push_back(g.input(1 - input));
  const std::string equation =
      cat(spelled(einsum.output), has_other ? "," : "", spelled(other), "->", spelled(shared));
  Value grad = op_list("Einsum", operands, {{"equation", equation}})[0];
  if (!added_axes.empty()) grad = reduce_sum(grad, index_vector(grad, added_axes));
  for (const int64_t axis : summed_axes) grad = expand_dims(grad, axis);
  if (may_be_stretched) {
    const Values shapes{shape_of(g.input(input)), shape_of(grad)};
    grad = reduce_sum(grad, op_list("BroadcastGradientArgs", shapes)[0], true);
  }
  return summed_axes.empty() ? grad : op("BroadcastTo", {grad, shape_of(g.input(input))});
}

}  // namespace

Einsum parse_einsum(std::string_view equation, std::span<const int> ranks) {
  const size_t arrow = equation.find("->");
  if (arrow == std::string_view::npos) reject("Expected '->' in einsum equation: ", equation);
  const size_t comma = std::min(equation.find(','), arrow);
  Einsum einsum{{std::string(equation.substr(0, comma))}, std::string(equation.substr(arrow + 2))};
  if (comma < arrow) einsum.inputs.emplace_back(equation.substr(comma + 1, arrow - comma - 1));
  if (einsum.inputs.size() != ranks.size()) {
    reject("Expected ", einsum.inputs.size(), " inputs for equation ", equation);
  }
  size_t broadcast_axes = 0;
  for (size_t i = 0; i < ranks.size(); ++i) {
    const auto rank = static_cast<size_t>(ranks[i]);
    const size_t named = replace_ellipsis(einsum.inputs[i], 0).size();
    const size_t unnamed = rank - std::min(named, rank);
    einsum.inputs[i] = replace_ellipsis(einsum.inputs[i], unnamed);
    if (einsum.inputs[i].size() != rank) {
      reject("Shape must be rank ", named, " but is rank ", rank);
    }
    broadcast_axes = std::max(broadcast_axes, unnamed);
  }
  if (broadcast_axes > 0 && einsum.output.find(kEllipsis) == std::string::npos) {
    reject("Output contains no ellipsis, but the inputs broadcast ", broadcast_axes,
           " dimension(s) in equation ", equation);
  }
  einsum.output = replace_ellipsis(einsum.output, broadcast_axes);
  for (const char label : einsum.output) {
    if (has_label(einsum.inputs.front(), label) || has_label(einsum.inputs.back(), label)) continue;
    reject("Einsum's output has the label '", label, "', which no input has");
  }
  return einsum;
}

void einsum_shape(ShapeContext& c) {
  std::vector<int> ranks;
  for (size_t i = 0; i < c.num_inputs(); ++i) {
    if (!c.input(i).has_rank()) return;
    ranks.push_back(c.input(i).rank());
  }
  const Einsum einsum = parse_einsum(c.attr<std::string>("equation"), ranks);
  for (const char label : einsum.inputs[0]) labelled_size(c, einsum, label);
  Shape shape;
  for (const char label : einsum.output) shape.push_back(labelled_size(c, einsum, label));
  c.set_output(shape);
}

void einsum_gradient(GradientContext& g) {
  std::vector<int> ranks;
  for (size_t i = 0; i < g.num_inputs(); ++i) {
    if (!g.input(i).shape().has_rank()) refuse_gradient(g, "of a tensor whose rank is unknown");
    ranks.push_back(g.input(i).rank());
  }
  const Einsum einsum = parse_einsum(g.attr<std::string>("equation"), ranks);
  for (size_t i = 0; i < g.num_inputs(); ++i) g.set(i, einsum_input_gradient(g, einsum, i));
}

}  // namespace graphloop::graph::ops
