// Builds 1.x control flow: the Enter, Merge, Switch, NextIteration and Exit nodes that TensorFlow
// makes, under its names, together with their record in `Graph::contexts()`.
//
// The caller opens the name scope ("while", "cond") and runs the user's functions between these
// calls. If one of those raises, the caller restores `graph.scope().context`.
#pragma once

#include <span>
#include <vector>

#include "graph/graph.h"

namespace graphloop::graph {

struct LoopOptions {
  int64_t parallel_iterations = 10;
  bool back_prop = true;
};

/// Opens a loop, and returns the arguments for its condition. `invariants` is empty, or holds a
/// shape for each variable. `maximum_iterations` is the caller's: one more variable.
std::vector<Output> begin_loop(Graph& graph, std::span<const Output> initial,
                               std::span<const Shape> invariants = {}, LoopOptions options = {});

/// Ends the condition of the current loop, and returns the arguments for its body.
std::vector<Output> begin_loop_body(Graph& graph, Output predicate);

/// Closes the current loop, and returns its results. Throws ValueError if a shape breaks its
/// invariant, and TypeError if a dtype changed.
std::vector<Output> end_loop(Graph& graph, std::span<const Output> next);

/// Makes a cond's pivots and enters its true branch.
void begin_cond(Graph& graph, Output predicate);

/// Leaves the true branch for the false one. Returns `results` as tensors of the branch.
std::vector<Output> begin_else(Graph& graph, std::span<const Output> results);

/// Leaves the false branch, and returns the Merges. `if_true` is what `begin_else` returned.
std::vector<Output> end_cond(Graph& graph, std::span<const Output> if_true,
                             std::span<const Output> if_false);

/// What a branch that returns an operation yields: its pivot, once the operation has run.
Output branch_result_after(Graph& graph, NodeId operation);

/// A copy of `tensor` that is not ready until `nodes` have run.
Output wait_for(Graph& graph, std::span<const NodeId> nodes, Output tensor, std::string_view name);

/// `with tf.control_dependencies(nodes)`, until the end of the C++ scope.
class ControlDependencies {
 public:
  ControlDependencies(Graph& graph, std::span<const NodeId> nodes) : scope_(&graph.scope()) {
    graph.push_control_dependencies(nodes);
  }
  ControlDependencies(const ControlDependencies&) = delete;
  ControlDependencies& operator=(const ControlDependencies&) = delete;
  ~ControlDependencies() { scope_->pop_control_inputs(); }

 private:
  Scope* scope_;
};

/// `tensor` as seen from `context`, through an Enter or Switch for each level, made on first use
/// and named within `name_scope`. Throws ValueError if it belongs to another loop.
Output bring_into(Graph& graph, ContextId context, Output tensor, Name name_scope);

/// The edges of a node that is about to be made in the current context.
struct Wiring {
  std::vector<Output> inputs;
  std::vector<NodeId> control_inputs;
};

/// Brings in the inputs, and settles the control inputs: the scope's, and the pivot if nothing else
/// would hold the node back. `Graph::add` calls this.
Wiring wire(Graph& graph, std::span<const Output> inputs, Name name);

// The parts of a loop, for gradients, which add variables to loops that are already closed.

/// Adds a variable's Enter and Merge to a loop, and returns its position.
size_t open_loop_variable(Graph& graph, ContextId loop, Output initial, const Shape& invariant);

/// Adds its Switch, once the loop has a predicate, and returns its value in the body.
Output switch_loop_variable(Graph& graph, ContextId loop, size_t variable);

/// Adds its NextIteration, which takes `next` once the nodes in `after` have run.
void close_loop_variable(Graph& graph, ContextId loop, size_t variable, Output next,
                         std::span<const NodeId> after = {});

/// Adds its Exit, and returns its final value.
Output exit_loop_variable(Graph& graph, ContextId loop, size_t variable);

/// Adds a result to the cond whose true branch is `cond`, from a tensor of each branch.
Output add_cond_result(Graph& graph, ContextId cond, Output if_true, Output if_false);

/// A copy of `original` with other inputs. The copy of a part of a cond joins that cond, whose
/// predicate the inputs must leave as it is.
NodeId copy_node(Graph& graph, Node original, const OpDef& op, std::span<const Output> inputs,
                 Name name);

/// Whether a session may fetch or feed this node: not if it lies within a loop or cond.
bool is_fetchable(const Graph& graph, NodeId node);

}  // namespace graphloop::graph
