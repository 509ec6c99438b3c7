// The gradient of an Einsum is another, with the output and one input exchanged.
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

bool has_label(std::string_view labels, char label) {
  return labels.find(label) != std::string_view::npos;
}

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
  if (!size) reject(cat("Einsum's output has the label '", label, "', which no input has"));
  return *size;
}

/// An equation takes only letters, so an ellipsis's axes are given ones that it does not use.
void spell_with_letters(Einsum& einsum, std::string_view equation) {
  char letter = 'A';
  for (const char digit : kEllipsisLabels) {
    while (has_label(equation, letter))
      letter = letter == 'Z' ? 'a' : static_cast<char>(letter + 1);
    for (std::string& labels : einsum.inputs)
      std::replace(labels.begin(), labels.end(), digit, letter);
    std::replace(einsum.output.begin(), einsum.output.end(), digit, letter);
    letter = letter == 'Z' ? 'a' : static_cast<char>(letter + 1);
  }
}

[[noreturn]] void refuse_gradient(G g, std::string_view reason) {
  throw Error("LookupError", cat("graphloop has no gradient for '", g.node().name(),
                                 "', an Einsum ", reason, "."));
}

/// An axis that one input alone has was summed away, so its gradient is the same all along it.
Value einsum_input_gradient(G g, const Einsum& einsum, size_t input) {
  const std::string& labels = einsum.inputs[input];
  const std::string other = einsum.inputs.size() == 2 ? einsum.inputs[1 - input] : "";
  std::string shared;
  Ints summed_axes;
  for (size_t axis = 0; axis < labels.size(); ++axis) {
    if (labels.find(labels[axis]) != axis) refuse_gradient(g, "that takes a diagonal");
    if (has_label(einsum.output + other, labels[axis])) {
      shared += labels[axis];
    } else {
      summed_axes.push_back(static_cast<int64_t>(axis));
    }
  }
  Value grad = einsum.inputs.size() == 2
                   ? op("Einsum", {g.grad(), g.input(1 - input)},
                        {{"equation", cat(einsum.output, ",", other, "->", shared)}})
                   : op("Einsum", {g.grad()}, {{"equation", cat(einsum.output, "->", shared)}});
  for (const int64_t axis : summed_axes) grad = expand_dims(grad, axis);
  return summed_axes.empty() ? grad : op("BroadcastTo", {grad, shape_of(g.input(input))});
}

}  // namespace

Einsum parse_einsum(std::string_view equation, std::span<const int> ranks) {
  const size_t arrow = equation.find("->");
  if (arrow == std::string_view::npos) reject(cat("Expected '->' in einsum equation: ", equation));
  const size_t comma = std::min(equation.find(','), arrow);
  Einsum einsum{{std::string(equation.substr(0, comma))}, std::string(equation.substr(arrow + 2))};
  if (comma < arrow) einsum.inputs.emplace_back(equation.substr(comma + 1, arrow - comma - 1));
  if (einsum.inputs.size() != ranks.size()) {
    reject(cat("Expected ", einsum.inputs.size(), " inputs for equation ", equation));
  }
  size_t broadcast_axes = 0;
  for (size_t i = 0; i < ranks.size(); ++i) {
    const auto rank = static_cast<size_t>(ranks[i]);
    const size_t named = replace_ellipsis(einsum.inputs[i], 0).size();
    const size_t unnamed = rank - std::min(named, rank);
    einsum.inputs[i] = replace_ellipsis(einsum.inputs[i], unnamed);
    if (einsum.inputs[i].size() != rank) {
      reject(cat("Shape must be rank ", named, " but is rank ", rank));
    }
    broadcast_axes = std::max(broadcast_axes, unnamed);
  }
  einsum.output = replace_ellipsis(einsum.output, broadcast_axes);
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
  const auto& equation = g.attr<std::string>("equation");
  Einsum einsum = parse_einsum(equation, ranks);
  spell_with_letters(einsum, equation);
  for (size_t i = 0; i < g.num_inputs(); ++i) g.set(i, einsum_input_gradient(g, einsum, i));
}

}  // namespace graphloop::graph::ops
