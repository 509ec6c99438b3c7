// The parts of `_tracing`, and the conversions that they share.
#pragma once

#include <span>
#include <vector>

#include "graph/gradients/inlined_call.h"
#include "modules/autograph/replay.h"
#include "modules/tensorflow/builder.h"
#include "python/python.h"

namespace graphloop::modules::tracing {

// Each adds the members that the file of its name defines.
void define_call_key(python::Vm& vm, python::Module& module);
void define_control_flow(python::Vm& vm, python::Module& module);
void define_functions(python::Vm& vm, python::Module& module);
void define_gradients(python::Vm& vm, python::Module& module);
void define_host(python::Vm& vm, python::Module& module);
void define_repeats(python::Vm& vm, python::Module& module);

/// A Builder for what can be done only in a graph: the current one.
class GraphBuilder : public Builder {
 public:
  /// Raises RuntimeError while ops run eagerly.
  explicit GraphBuilder(python::Vm& vm);

  graph::Graph& graph() const { return record()->graph(); }

  /// A list of tensors, each captured if it comes from outside. None becomes no output.
  std::vector<graph::Output> outputs_of(const python::Value& tensors);
  python::Value wrap(std::span<const graph::Output> outputs) const;
};

/// TensorFlow passes a function even the small eager tensors that it holds as constants. So the
/// graph that uses `function` gets a Const for each of them too, though nothing reads it here.
void add_passed_constants(Builder& builder, const GraphRecord& function);

/// The outputs behind a list of symbolic tensors, which are taken as they are.
std::vector<graph::Output> unwrap_outputs(python::Vm& vm, const python::Value& tensors);

/// Whether an open eager tape must see what is done with any of these tensors.
bool is_taped(python::Vm& vm, std::span<const python::Value> tensors);

/// Tells the open tapes that a function, whose inputs' gradients have these forms, is about to be
/// replayed. It may replace arguments by copies, and what it returns may so replace the results.
AfterReplay begin_taped_call(python::Vm& vm, std::span<const graph::GradientForm> forms,
                             std::vector<python::Value>& arguments);

}  // namespace graphloop::modules::tracing
