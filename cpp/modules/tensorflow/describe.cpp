// Sorts Python values into TensorFlow's kinds.
#include "modules/tensorflow/describe.h"

#include "exec/offload.h"
#include "exec/variable.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/objects.h"
#include "modules/tensorflow/session.h"
#include "python/python.h"

namespace graphloop::modules {
namespace {

using Kind = Description::Kind;

Description describe_data(Kind kind, Tensor data) {
  return {.kind = kind, .dtype = data.dtype(), .shape = data.shape(), .data = std::move(data)};
}

Description describe_variable(const VariableCore& variable) {
  Description description{
      .kind = Kind::kVariable, .dtype = variable.dtype, .shape = variable.shape};
  if (const auto* symbolic = variable.handle.as<SymbolicTensor>()) {
    description.graph = &symbolic->graph.info;
    description.output = symbolic->output;
  } else if (const auto* eager = variable.handle.as<EagerTensor>()) {
    const exec::Variable* state = exec::variable_of(eager->value);
    if (state != nullptr && state->is_initialized() && !exec::is_on_device(state->value())) {
      description.data = state->value();
    }
  }
  return description;
}

Description describe_array(python::Vm& vm, const python::Value& value) {
  const Kind kind = numpy::is_ndarray(value) ? Kind::kArray : Kind::kNumpyScalar;
  try {
    return describe_data(kind, numpy::to_tensor(vm, value));
  } catch (const Error&) {
    return {.kind = kind};  // An array of objects, or of a dtype that no tensor has.
  }
}

Description describe_holder(Kind kind, const GraphRecord* graph) {
  return {.kind = kind, .graph = graph != nullptr ? &graph->info : nullptr};
}

}  // namespace

Description describe(python::Vm& vm, const python::Value& value) {
  if (const auto* tensor = value.as<SymbolicTensor>()) {
    return {.kind = Kind::kGraphTensor,
            .dtype = tensor->dtype(),
            .shape = tensor->shape(),
            .graph = &tensor->graph.info,
            .output = tensor->output};
  }
  if (const auto* operation = value.as<OperationObject>()) {
    return {.kind = Kind::kOperation, .graph = &operation->graph.info, .output = {operation->id}};
  }
  if (const auto* tensor = value.as<EagerTensor>())
    return describe_data(Kind::kEagerTensor, tensor->value);
  if (const auto* variable = value.as<VariableCore>()) return describe_variable(*variable);
  if (const auto* session = value.as<SessionObject>())
    return describe_holder(Kind::kSession, session->graph);
  if (const auto* graph = value.as<GraphObject>())
    return describe_holder(Kind::kGraph, graph->record);
  return numpy::is_numpy(value) ? describe_array(vm, value) : Description{};
}

}  // namespace graphloop::modules
