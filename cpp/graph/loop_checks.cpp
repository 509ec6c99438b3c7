// The errors of loop variables, with shapes as Python prints them.
#include "graph/loop_checks.h"

#include "base/error.h"
#include "base/text.h"

namespace graphloop::graph {
namespace {

bool covers(const Shape& general, const Shape& specific) {
  return general.relax(specific) == general;
}

std::string as_tuple(const Shape& shape) {
  if (!shape.has_rank()) return "<unknown>";
  Strings sizes;
  for (const int64_t size : shape) sizes.push_back(size == Shape::kUnknown ? "None" : cat(size));
  return cat("(", join(sizes, ", "), shape.rank() == 1 ? ",)" : ")");
}

}  // namespace

void check_shape_invariant(const Graph& graph, Output initial, const Shape& invariant) {
  if (covers(invariant, graph.shape(initial))) return;
  throw Error("ValueError",
              cat("The shape invariant specified for ", graph.name(initial),
                  " is not compatible with the initial shape of the loop variable. It enters the "
                  "loop with shape ",
                  as_tuple(graph.shape(initial)), ", but the specified shape invariant is ",
                  as_tuple(invariant), "."));
}

void check_next_value(const Graph& graph, Output initial, const TensorType& invariant,
                      const TensorType& next) {
  if (next.dtype != invariant.dtype) {
    throw Error("TypeError",
                cat("Input tensor '", graph.name(initial), "' enters the loop with type ",
                    dtype_name(invariant.dtype), ", but has type ", dtype_name(next.dtype),
                    " after one iteration. Cast it, or start it with that type."));
  }
  if (covers(invariant.shape, next.shape)) return;
  throw Error(
      "ValueError",
      cat("Input tensor '", graph.name(initial), "' enters the loop with shape ",
          as_tuple(graph.shape(initial)), ", but has shape ", as_tuple(next.shape),
          " after one iteration. To allow the shape to vary across iterations, use the "
          "`shape_invariants` argument of tf.while_loop to specify a less-specific shape."));
}

}  // namespace graphloop::graph
