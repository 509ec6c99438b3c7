// `tf.Operation`: a view of one node.
#include <unordered_set>

#include "base/text.h"
#include "graph/control_flow.h"
#include "graph/graph_def.h"
#include "modules/tensorflow/builder.h"
#include "modules/tensorflow/objects.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

/// An operation is filed among the live objects as an output that no node has.
uint64_t operation_key(graph::NodeId id) { return graph::Output{id, UINT32_MAX}.key(); }

graph::Node node_self(const Value& self) { return self.get<OperationObject>().node(); }

Value operation_inputs(Vm& vm, const Value& self) {
  std::vector<Value> inputs;
  for (const graph::Output input : node_self(self).inputs()) {
    inputs.push_back(wrap_output(vm, self.get<OperationObject>().graph, input));
  }
  return vm.tuple(std::move(inputs));
}

Value operation_outputs(Vm& vm, const Value& self) {
  const auto& operation = self.get<OperationObject>();
  return wrap_outputs_of(vm, operation.graph, operation.id);
}

Value operation_control_inputs(Vm& vm, const Value& self) {
  const auto controls = vm.list();
  for (const graph::NodeId control : node_self(self).control_inputs()) {
    controls->append(wrap_operation(vm, self.get<OperationObject>().graph, control));
  }
  return controls;
}

Value operation_groups(Vm& vm, const Value& self) {
  const auto groups = vm.list();
  for (std::string& group : colocation_groups(node_self(self)))
    groups->append(vm.str(std::move(group)));
  return groups;
}

Value operation_values(Vm& vm, const Args& args) {
  return vm.tuple(operation_outputs(vm, &args.self<OperationObject>()).get<python::List>().items);
}

Value operation_get_attr(Vm& vm, const Args& args) {
  args.expect(2);
  const graph::Node node = args.self<OperationObject>().node();
  const std::string& name = python::to_text(vm, args[1]);
  if (const graph::AttrValue* value = node.attrs().find(name)) return wrap_attr(vm, *value);
  if (node.is_constant() && name == "value") {
    throw Error("NotImplementedError", "graphloop has no TensorProto. Use tf.get_static_value().");
  }
  throw Error("ValueError", cat("Operation '", node.name(), "' has no attr named '", name, "'."));
}

Value operation_repr(Vm& vm, const Args& args) {
  const graph::Node node = args.self<OperationObject>().node();
  return vm.str(cat("<tf.Operation '", node.name(), "' type=", node.op().name, ">"));
}

Value operation_str(Vm& vm, const Args& args) {
  return vm.str(graph::node_def_text(args.self<OperationObject>().node()));
}

/// Whether a variable lies anywhere among the inputs that lead here.
Value operation_reads_variable(Vm& /*vm*/, const Args& args) {
  const auto& self = args.self<OperationObject>();
  std::vector<graph::NodeId> pending{self.id};
  std::unordered_set<graph::NodeId> seen;
  while (!pending.empty()) {
    const graph::Node node = self.graph.graph().node(pending.back());
    pending.pop_back();
    if (node.op().name == "VariableV2" || node.op().name == "VarHandleOp")
      return Value::boolean(true);
    for (const graph::Output input : node.inputs()) {
      if (seen.insert(input.node).second) pending.push_back(input.node);
    }
  }
  return Value::boolean(false);
}

/// `_copy(type, name, inputs)`: a node with this one's attributes, in the same branch.
Value operation_copy(Vm& vm, const Args& args) {
  args.expect(4);
  const graph::Node node = args.self<OperationObject>().node();
  const graph::OpDef& op = graph::op_def(python::to_text(vm, args[1]));
  const std::vector<Value> tensors = python::to_vector(vm, args[3]);
  Builder builder(vm, args.positional());
  std::vector<graph::Output> inputs;
  inputs.reserve(tensors.size());
  for (const Value& tensor : tensors)
    inputs.push_back(builder.output_of(builder.convert(tensor, {})));
  const graph::Name name = builder.unique_name({args[2], op.name});
  GraphRecord& record = *builder.record();
  return wrap_operation(vm, record, graph::copy_node(record.graph(), node, op, inputs, name));
}

constexpr python::FunctionSpec kOperationMethods[] = {
    {"__repr__", operation_repr}, {"__str__", operation_str},
    {"values", operation_values}, {"get_attr", operation_get_attr},
    {"_copy", operation_copy},    {"_reads_variable", operation_reads_variable},
};

constexpr python::PropertySpec kOperationProperties[] = {
    {"name", [](Vm& vm, const Value& self) { return vm.str(node_self(self).name()); }},
    {"type",
     [](Vm& vm, const Value& self) -> Value { return &vm.intern(node_self(self).op().name); }},
    {"device", [](Vm& vm, const Value& self) { return vm.str(node_self(self).device()); }},
    {"graph", [](Vm&, const Value& self) { return self.get<OperationObject>().graph.object; }},
    {"inputs", operation_inputs},
    {"outputs", operation_outputs},
    {"control_inputs", operation_control_inputs},
    {"_id", [](Vm&, const Value& self) { return Value::integer(node_self(self).id()); }},
    {"_groups", operation_groups},
    {"_in_control_flow",
     [](Vm&, const Value& self) {
       return Value::boolean(node_self(self).context() != graph::kRootContext);
     }},
};

}  // namespace

const python::TypeSpec OperationObject::kType{.name = "tensorflow.python.framework.ops.Operation",
                                              .methods = kOperationMethods,
                                              .properties = kOperationProperties,
                                              .has_attributes = true};

OperationObject::OperationObject(GraphRecord& graph, graph::NodeId id) : graph(graph), id(id) {}

OperationObject::~OperationObject() { graph.live_objects.erase(operation_key(id)); }

Value wrap_operation(Vm& vm, GraphRecord& graph, graph::NodeId id) {
  python::Object*& live = graph.live_objects[operation_key(id)];
  if (live != nullptr) return live;
  Value made = vm.make<OperationObject>(graph, id);
  live = made.object();
  return made;
}

graph::Strings colocation_groups(graph::Node node) {
  if (const graph::AttrValue* groups = node.attrs().find("_class")) {
    return std::get<graph::Strings>(*groups);
  }
  return {"loc:@" + node.name()};
}

}  // namespace graphloop::modules
