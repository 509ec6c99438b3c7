// The ops that stand for Python code: a function that runs with the graph, or a gradient rule.
#include <array>
#include <unordered_map>

#include "graph/function.h"
#include "graph/gradients/backprop.h"
#include "graph/gradients/context.h"
#include "graph/ops/shapes.h"
#include "graph/ops/table.h"

namespace graphloop::graph::ops {
namespace {

/// Another Python function takes the outputs and then their gradients, and gives a gradient for
/// each input that can have one.
void python_function_gradient(G g) {
  Values operands;
  for (uint32_t i = 0; i < g.node().num_outputs(); ++i) operands.push_back(g.output(i));
  for (uint32_t i = 0; i < g.node().num_outputs(); ++i) {
    if (is_floating(g.output(i).dtype())) operands.push_back(g.grad(i));
  }
  DTypes dtypes;
  std::vector<size_t> inputs;
  for (size_t i = 0; i < g.num_inputs(); ++i) {
    if (!holds_floats(g.input(i).type())) continue;
    inputs.push_back(i);
    dtypes.push_back(gradient_type(g.input(i).type()).dtype);
  }
  const Values grads =
      op_list("EagerPyFunc", operands,
              {{"token", g.attr<std::string>("token") + "/gradient"}, {"Tout", dtypes}});
  for (size_t i = 0; i < inputs.size(); ++i) g.set(inputs[i], grads[i]);
}

/// Copies the nodes of the traced rule. That takes the outputs' gradients and then the node's last
/// inputs, and gives the gradients of the inputs that `targets` lists.
void traced_rule_gradient(G g) {
  if (const auto& failure = g.attr<std::string>("failure"); !failure.empty())
    throw Error("ValueError", failure, Cause::kUnsupported);
  const Function& rule = *g.attr<FunctionPtr>("rule");
  Emitter& emitter = g.output().emitter();
  Graph& graph = emitter.backward();
  std::unordered_map<uint64_t, Output> copies;
  for (uint32_t i = 0; i < rule.inputs.size(); ++i) {
    const bool is_grad = i < g.node().num_outputs();
    const Value given = is_grad ? g.grad(i) : g.input(g.num_inputs() - rule.inputs.size() + i);
    copies[rule.inputs[i].key()] = given.use();
  }
  for (NodeId id = 0; id < rule.graph->size(); ++id) {
    const Node node = rule.graph->node(id);
    if (copies.contains(node.output().key())) continue;
    const Name name = graph.unique_name(node.op().name);
    if (node.is_constant()) {
      copies[node.output().key()] = graph.add_constant(node.value(), name, node.stored_elements());
      continue;
    }
    std::vector<Output> inputs;
    for (const Output input : node.inputs()) inputs.push_back(copies.at(input.key()));
    Attrs attrs;
    for (const AttrDef& attr : node.op().attrs) attrs.set(attr.name, node.attrs().at(attr.name));
    const NodeId copy = graph.add(node.op(), inputs, attrs, name);
    for (uint32_t i = 0; i < node.num_outputs(); ++i) copies[node.output(i).key()] = {copy, i};
  }
  const auto& targets = g.attr<Ints>("targets");
  for (size_t i = 0; i < targets.size(); ++i) {
    g.set(static_cast<size_t>(targets[i]),
          Value::backward(emitter, copies.at(rule.outputs[i].key())));
  }
}

void shapes_of_results(ShapeContext& c) {
  for (size_t i = 0; i < c.outputs().size(); ++i) c.set_output(c.input(i), i);
}

constexpr std::string_view kPythonFunction =
    "(input: Tin) -> (output: Tout) [token: string, Tin: types, Tout: types]";

constexpr auto kPythonOps = std::to_array<Entry>({
    {"EagerPyFunc", kPythonFunction, unknown_shape, python_function_gradient, State::kChanges},
    {"PyFunc", kPythonFunction, unknown_shape, no_gradient, State::kChanges},
    {"PyFuncStateless", kPythonFunction, unknown_shape, no_gradient},
    // TensorFlow has an IdentityN here, and keeps the rule outside the graph.
    {"CustomGradient",
     "(results: T, others: U) -> (output: T) [T: types, U: types, rule: func, targets: ints, "
     "failure: string='']",
     shapes_of_results, traced_rule_gradient},
    // Any step of a pipeline that is a Python generator.
    {"PythonDataset",
     "(inputs: T) -> (handle: variant) [token: string, T: types, output_types: types, "
     "output_shapes: shapes]",
     scalar_shape, no_gradient, State::kHandle},
});

}  // namespace

std::span<const Entry> python_ops() { return kPythonOps; }

}  // namespace graphloop::graph::ops
