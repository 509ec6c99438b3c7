// Functions, and the 2.x control flow that is made of them: While, If and PartitionedCall.
//
// To trace: make a Graph of Kind::kFunction whose `outer` is the current graph, `add_parameter` for
// each argument, run the Python, passing foreign tensors through `Graph::capture`, and then hand
// the graph to one of the functions below.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace graphloop::graph {

struct Function {
  std::string name;  ///< Unique among the functions of a run: "__inference_step_12".
  std::shared_ptr<const Graph> graph;
  std::vector<Output> inputs;  ///< Placeholders: the arguments, then whatever is captured.
  std::vector<Output> outputs;
  mutable uint32_t derived = 0;  ///< How many functions gradients have named after this one.
};

/// The nodes in the bodies of every function that `graph` reaches, parameters apart, as a
/// GraphDef's library counts them.
int64_t inner_nodes(const Graph& graph);

/// Every function that `graph` reaches, each once, callees first.
std::vector<FunctionPtr> library_of(const Graph& graph);

/// Adds a (Stateful)PartitionedCall. `arguments` has one tensor for each of the function's inputs.
NodeId add_call(Graph& graph, const FunctionPtr& function, std::span<const Output> arguments);

/// A traced body or branch, whose `outer` is the graph that gets the While or If. Its captures are
/// not listed: they become further inputs of the node.
struct Trace {
  std::string name;
  std::shared_ptr<Graph> graph;
  std::vector<Output> parameters;
  std::vector<Output> results;
};

/// Adds a (Stateless)While, whose first outputs are the loop variables. The caller supplies
/// TensorFlow's leading counter and maximum as variables like any other. The parameters' shapes are
/// the invariants. Throws ValueError if the body breaks one, and TypeError if it changes a dtype.
NodeId add_while(Graph& graph, std::span<const Output> initial, Trace condition, Trace body,
                 Name name, int64_t parallel_iterations = 10);

/// Adds a (Stateless)If. The branches take no parameters. Throws TypeError if their dtypes differ.
NodeId add_if(Graph& graph, Output predicate, Trace if_true, Trace if_false, Name name);

/// A function whose inputs are the trace's parameters as they stand.
FunctionPtr to_function(Trace trace);

// The attributes of a node that runs these functions, but for those that its inputs imply.
Attrs call_attrs(const FunctionPtr& function);
Attrs while_attrs(const FunctionPtr& condition, const FunctionPtr& body,
                  int64_t parallel_iterations);
Attrs if_attrs(const FunctionPtr& if_true, const FunctionPtr& if_false);

}  // namespace graphloop::graph
