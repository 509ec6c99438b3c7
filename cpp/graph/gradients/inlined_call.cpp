// The forms are found by differentiating the call once, on a graph that is then thrown away.
#include "graph/gradients/inlined_call.h"

#include <utility>

#include "base/error.h"
#include "graph/gradients/backprop.h"
#include "graph/gradients/slices.h"

namespace graphloop::graph {

std::vector<GradientForm> gradient_forms(Budget& budget, const FunctionPtr& function) {
  Graph graph(budget);
  GradientRequest request;
  request.keep_sparse = true;
  std::vector<Output> arguments;
  std::vector<size_t> positions;
  for (const Output input : function->inputs) {
    const TensorType& type = function->graph->type(input);
    arguments.push_back(graph.add_parameter(type, "input"));
    if (!holds_floats(type)) continue;
    request.xs.push_back(arguments.back());
    positions.push_back(arguments.size() - 1);
  }
  request.ys = graph.node(add_call(graph, function, arguments)).outputs();
  std::erase_if(request.ys, [&](Output y) { return !is_floating(graph.dtype(y)); });

  std::vector<GradientForm> forms(arguments.size(), GradientForm::kNone);
  try {
    auto position = positions.begin();
    for (const Gradient& gradient : gradients(graph, request)) {
      GradientForm& form = forms[*position++];
      if (gradient.values) form = gradient.indices ? GradientForm::kSlices : GradientForm::kDense;
    }
  } catch (const Error&) {
    // The tape raises the same error, if it is asked for a gradient that meets that op.
    return forms;
  }
  return forms;
}

NodeRule rule_before_call() {
  return [](GradientContext& g) {
    const bool is_unused = g.is_sparse() && g.row_indices().shape() == Shape{0};
    const Gradient given = is_unused ? Gradient{zeros_like(g.input()).use()} : g.gradient();
    g.set(0, to_slices(g.input().emitter(), given));
  };
}

NodeRule rule_after_call(std::vector<GradientForm> forms) {
  return [forms = std::move(forms)](GradientContext& g) {
    const size_t results = g.num_inputs() - forms.size();
    for (uint32_t i = 0; i < g.num_inputs(); ++i) {
      if (i < results) {
        if (g.has_grad(i)) g.set(i, g.grad(i));
      } else if (forms[i - results] == GradientForm::kSlices) {
        g.set(i, zero_slices(g.input(i), 0));
      } else {
        g.set(i, zeros_like(g.input(i)));
      }
    }
  };
}

}  // namespace graphloop::graph
