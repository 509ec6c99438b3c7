// Name scopes as the embedded API opens them. No name is spelled out unless Python asks for it.
#include "modules/tensorflow/scope.h"

#include "modules/tensorflow/builder.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

Value scope_new(Vm& vm, const Args& args) {
  args.expect(2, SIZE_MAX);
  const bool has_default = args.size() > 2;
  const Value& name = args[1].given() || !has_default ? args[1] : args[2];
  GraphRecord* graph = graph_for(vm, args.positional().subspan(has_default ? 3 : 2));
  return vm.make_as<ScopeBlock>(args.cls(), graph, name);
}

Value scope_graph_of(Vm& vm, const Args& args) {
  return vm.make<ScopeBlock>(graph_for(vm, args.positional()), Value());
}

graph::Name scope_to_open(Vm& vm, const ScopeBlock& block) {
  if (block.name.empty()) return block.outer_scope;
  const auto* text = block.name.as<python::Str>();
  if (block.name.is_none() || (text != nullptr && text->text().empty())) return {};
  return unique_name_in(vm, *block.graph, {block.name, ""});
}

Value scope_enter(Vm& vm, const Args& args) {
  auto& block = args.self<ScopeBlock>();
  if (block.graph == nullptr) return Value::none();
  graph::Scope& scope = block.graph->graph().scope();
  block.outer_scope = scope.name;
  const graph::Name name = scope_to_open(vm, block);
  Value token = vm.make<ScopeName>(*block.graph, name);
  scope.name = name;
  Runtime::of(vm).push_graph(block.graph);
  return token;
}

Value scope_exit(Vm& vm, const Args& args) {
  const auto& block = args.self<ScopeBlock>();
  if (block.graph != nullptr) {
    block.graph->graph().scope().name = block.outer_scope;
    Runtime::of(vm).pop_graph();
  }
  return Value::none();
}

constexpr python::FunctionSpec kScopeMethods[] = {
    {"__new__", scope_new},
    {"__enter__", scope_enter},
    {"__exit__", scope_exit},
    {"graph_of", scope_graph_of, 0, python::Binding::kStaticMethod},
};

constexpr python::FunctionSpec kScopeNameMethods[] = {
    {"__str__", [](Vm& vm, const Args& args) { return vm.str(args.self<ScopeName>().text()); }},
};

}  // namespace

std::string scope_path(const graph::Graph& graph, graph::Name name) {
  return name.is_root() ? "" : graph.names().spell(name) + "/";
}

const python::TypeSpec ScopeBlock::kType{.name = "tensorflow.scope", .methods = kScopeMethods};
const python::TypeSpec ScopeName::kType{.name = "tensorflow.ScopeName",
                                        .methods = kScopeNameMethods};

}  // namespace graphloop::modules
