// The native half of `tf.Graph`: looking nodes up, and the state that its `with` blocks set.
#include <charconv>

#include "base/text.h"
#include "graph/graph_def.h"
#include "modules/tensorflow/builder.h"
#include "modules/tensorflow/objects.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

GraphRecord& record_self(const Args& args) { return to_graph(&args.self<GraphObject>()); }
graph::Graph& graph_self(const Args& args) { return record_self(args).graph(); }
graph::Scope& scope_of(const Value& self) { return to_graph(self).graph().scope(); }

GraphInfo::Kind graph_kind_named(std::string_view name) {
  if (name == "graph") return GraphInfo::Kind::kTopLevel;
  if (name == "trace") return GraphInfo::Kind::kTrace;
  if (name == "body") return GraphInfo::Kind::kBody;
  throw Error("ValueError", cat("'", name, "' is not a kind of graph."));
}

Value graph_init(Vm& vm, const Args& args) {
  const auto [self, kind, name, outer] = args.bind({"self", "kind", "name", "outer"}, 1);
  if (args.self<GraphObject>().record != nullptr)
    throw Error("ValueError", "The graph exists already.");
  Runtime::of(vm).add_graph(self,
                            graph_kind_named(kind.given() ? python::to_text(vm, kind) : "graph"),
                            name.given() ? python::to_text(vm, name) : "graph",
                            outer.given() ? &to_graph(outer) : nullptr);
  return Value::none();
}

Value graph_get_operations(Vm& vm, const Args& args) {
  GraphRecord& record = record_self(args);
  const auto operations = vm.list();
  operations->reserve(record.graph().size());
  // Kept, since programs that watch their graph grow ask for this list in every turn of a loop.
  std::vector<Value>& known = record.operations;
  while (known.size() < record.graph().size()) {
    known.push_back(wrap_operation(vm, record, static_cast<graph::NodeId>(known.size())));
  }
  operations->extend(known);
  return operations;
}

Value graph_operation(Vm& vm, const Args& args) {
  args.expect(2);
  const int64_t id = python::to_index(vm, args[1]);
  if (id < 0 || id >= graph_self(args).size()) throw Error("IndexError", "no such node");
  return wrap_operation(vm, record_self(args), static_cast<graph::NodeId>(id));
}

Value graph_unique_name(Vm& vm, const Args& args) {
  const auto [self, name, mark] = args.bind({"self", "name", "mark_as_used"}, 2);
  graph::Graph& graph = graph_self(args);
  const std::string& text = python::to_text(vm, name);
  const bool marks = mark.empty() || python::truth(vm, mark);
  return vm.str(graph.names().spell(marks ? graph.unique_name(text)
                                          : graph.names().peek(graph.scope().name, text)));
}

/// Takes operations and tensors, or None to lift the blocks in force.
Value graph_push_controls(Vm& vm, const Args& args) {
  args.expect(2);
  GraphRecord& record = record_self(args);
  if (args[1].is_none()) {
    record.graph().scope().push_no_control_inputs();
    return Value::none();
  }
  std::vector<graph::NodeId> nodes;
  for (const Value& control : python::to_vector(vm, args[1])) {
    // What comes from outside a function has run before the function does.
    if (const auto* tensor = control.as<SymbolicTensor>(); tensor && &tensor->graph == &record) {
      nodes.push_back(tensor->output.node);
    } else if (const auto* node = control.as<OperationObject>(); node && &node->graph == &record) {
      nodes.push_back(node->id);
    }
  }
  record.graph().push_control_dependencies(nodes);
  return Value::none();
}

template <void (*kAction)(graph::Graph&)>
Value graph_action(Vm& /*vm*/, const Args& args) {
  kAction(graph_self(args));
  return Value::none();
}

void unfinalize_graph(graph::Graph& graph) { graph.unfinalize(); }
void pop_graph_controls(graph::Graph& graph) { graph.scope().pop_control_inputs(); }
void check_graph_size(graph::Graph& graph) { graph::check_graph_def_size(graph); }

Value graph_finalize(Vm& vm, const Args& args) {
  Runtime::of(vm).finalize(record_self(args));
  return Value::none();
}

Value graph_check_not_finalized(Vm& vm, const Args& args) {
  Runtime::of(vm).check_can_grow(record_self(args));
  return Value::none();
}

Value get_name_scope(Vm& vm, const Value& self) {
  const graph::Graph& graph = to_graph(self).graph();
  return vm.str(scope_path(graph, graph.scope().name));
}

void set_name_scope(Vm& vm, const Value& self, const Value& path) {
  scope_of(self).name = to_graph(self).graph().names().unique({}, python::to_text(vm, path));
}

Value get_colocation(Vm& vm, const Value& self) {
  const auto groups = vm.list();
  for (const std::string& group : scope_of(self).colocation) groups->append(vm.str(group));
  return groups;
}

void set_colocation(Vm& vm, const Value& self, const Value& value) {
  graph::Strings groups;
  for (const Value& group : python::to_vector(vm, value))
    groups.push_back(python::to_text(vm, group));
  scope_of(self).colocation = std::move(groups);
}

/// "name" is an operation, and "name:1" one of its outputs.
Value element_named(Vm& vm, GraphRecord& record, const std::string& text) {
  const size_t colon = text.find(':');
  const std::string name = text.substr(0, colon);
  const std::optional<graph::NodeId> id = record.graph().find(name);
  if (!id) {
    throw Error("KeyError",
                cat("The name '", text, "' refers to ",
                    colon == std::string::npos ? "an Operation" : "a Tensor",
                    " which does not exist. The operation, '", name, "', is not in the graph."));
  }
  if (colon == std::string::npos) return wrap_operation(vm, record, *id);
  uint32_t index = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + colon + 1, end, index);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw Error("ValueError",
                cat("The name '", text, "' is not valid. Tensor names must be of the ",
                    "form \"<op_name>:<output_index>\"."));
  }
  if (index >= record.graph().node(*id).num_outputs()) {
    throw Error("KeyError",
                cat("The name '", text, "' refers to a Tensor which does not exist. '", name,
                    "' has ", record.graph().node(*id).num_outputs(), " outputs."));
  }
  return wrap_output(vm, record, {*id, index});
}

constexpr python::FunctionSpec kGraphMethods[] = {
    {"__new__",
     [](Vm& vm, const Args& args) -> Value { return vm.make_as<GraphObject>(args.cls()); }},
    {"__init__", graph_init},
    {"get_operations", graph_get_operations},
    {"unique_name", graph_unique_name},
    {"finalize", graph_finalize},
    {"_unsafe_unfinalize", graph_action<unfinalize_graph>},
    {"_check_not_finalized", graph_check_not_finalized},
    {"_operation", graph_operation},
    {"_element",
     [](Vm& vm, const Args& args) {
       args.expect(2);
       return graph_element(vm, record_self(args), args[1]);
     }},
    {"_push_controls", graph_push_controls},
    {"_pop_controls", graph_action<pop_graph_controls>},
    {"_check_size", graph_action<check_graph_size>},
    {"_bytes",
     [](Vm&, const Args& args) {
       return Value::integer(graph::graph_def_bytes(graph_self(args)));
     }},
    {"_binary",
     [](Vm& vm, const Args& args) { return vm.bytes(graph::graph_def_binary(graph_self(args))); }},
    {"_text",
     [](Vm& vm, const Args& args) { return vm.str(graph::graph_def_text(graph_self(args))); }},
};

constexpr python::PropertySpec kGraphProperties[] = {
    {"finalized",
     [](Vm&, const Value& self) { return Value::boolean(to_graph(self).graph().finalized()); }},
    {"building_function",
     [](Vm&, const Value& self) { return Value::boolean(to_graph(self).is_function()); }},
    {"version",
     [](Vm&, const Value& self) { return Value::integer(to_graph(self).graph().size()); }},
    {"_collections", [](Vm&, const Value& self) { return to_graph(self).collections; }},
    {"_name_scope", get_name_scope, set_name_scope},
    {"_colocation", get_colocation, set_colocation},
    {"_device", [](Vm& vm, const Value& self) { return vm.str(scope_of(self).device); },
     [](Vm& vm, const Value& self, const Value& name) {
       scope_of(self).device = python::to_text(vm, name);
     }},
};

}  // namespace

const python::TypeSpec GraphObject::kType{
    .name = "tensorflow.GraphCore", .methods = kGraphMethods, .properties = kGraphProperties};

GraphRecord& to_graph(const Value& value) {
  const auto* graph = value.as<GraphObject>();
  if (graph == nullptr || graph->record == nullptr)
    throw Error("TypeError", "Expected a tf.Graph.");
  return *graph->record;
}

Value graph_element(Vm& vm, GraphRecord& graph, const Value& value) {
  const auto refuse_foreign = [&](const std::string& name) {
    return Error("ValueError", cat("'", name, "' is not an element of this graph."));
  };
  if (const auto* tensor = value.as<SymbolicTensor>()) {
    if (&tensor->graph != &graph) throw refuse_foreign(tensor->name());
    return value;
  }
  if (const auto* operation = value.as<OperationObject>()) {
    if (&operation->graph != &graph) throw refuse_foreign(operation->node().name());
    return value;
  }
  if (const auto* variable = value.as<VariableCore>()) {
    const Value& tensor = variable->is_resource() ? variable->element : variable->handle;
    if (tensor.is<SymbolicTensor>()) return graph_element(vm, graph, tensor);
  }
  if (const auto* name = value.as<python::Str>()) return element_named(vm, graph, name->text());
  throw Error("TypeError", cat("Can not convert a ", python::type_name(vm, value),
                               " into a Tensor or Operation."));
}

}  // namespace graphloop::modules
