// Names and starts the functions that gradients make.
#include "graph/gradients/draft.h"

#include "base/text.h"

namespace graphloop::graph {

Trace draft_from(const Function& forward) {
  return {cat(forward.name, "_forward_", ++forward.derived), forward.graph->copy(), forward.inputs,
          forward.outputs};
}

Trace draft_gradient(const Function& forward, Graph& outer) {
  auto graph = std::make_shared<Graph>(outer.budget(), Graph::Kind::kFunction, &outer);
  graph->scope().origin = outer.scope().origin;
  return {cat(forward.name, "_grad_", ++forward.derived), std::move(graph), {}, {}};
}

}  // namespace graphloop::graph
