// Puts the module `_tracing` together.
#include "modules/autograph/tracing.h"

#include "modules/autograph/bindings.h"

namespace graphloop::modules {
namespace tracing {

using python::Value;

GraphBuilder::GraphBuilder(python::Vm& vm) : Builder(vm, {}) {
  if (is_eager()) throw Error("RuntimeError", "This is not supported in eager execution.");
  Runtime::of(vm).check_can_grow(*record());
}

std::vector<graph::Output> GraphBuilder::outputs_of(const Value& tensors) {
  std::vector<graph::Output> outputs;
  for (const Value& tensor : python::to_vector(vm(), tensors)) {
    outputs.push_back(tensor.is_none() ? graph::Output{} : output_of(tensor));
  }
  return outputs;
}

Value GraphBuilder::wrap(std::span<const graph::Output> outputs) const {
  const auto list = vm().list();
  for (const graph::Output output : outputs) {
    list->append(output ? wrap_output(vm(), *record(), output) : Value::none());
  }
  return list;
}

void add_passed_constants(Builder& builder, const GraphRecord& function) {
  for (const EagerCapture& each : function.eager_captures) builder.output_of(each.tensor, "input");
}

std::vector<graph::Output> unwrap_outputs(python::Vm& vm, const Value& tensors) {
  std::vector<graph::Output> outputs;
  for (const Value& tensor : python::to_vector(vm, tensors)) {
    if (!tensor.is<SymbolicTensor>()) throw Error("TypeError", "Expected a tensor of a graph.");
    outputs.push_back(tensor.get<SymbolicTensor>().output);
  }
  return outputs;
}

}  // namespace tracing

const python::ModuleSpec kTracingModule{
    .name = "_tracing",
    .initialize =
        [](python::Vm& vm, python::Module& module) {
          tracing::define_call_key(vm, module);
          tracing::define_control_flow(vm, module);
          tracing::define_functions(vm, module);
          tracing::define_gradients(vm, module);
          tracing::define_host(vm, module);
          tracing::define_repeats(vm, module);
        },
};

}  // namespace graphloop::modules
