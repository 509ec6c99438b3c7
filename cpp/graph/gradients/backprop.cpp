// The reverse sweep, and the entry to it.
#include "graph/gradients/backprop.h"

#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "graph/control_flow.h"
#include "graph/gradients/slices.h"

namespace graphloop::graph {
namespace {

/// A trail meets the nodes of 1.x control flow only at the end of a loop's body, or where the
/// gradient is itself taken within a loop or cond. There they just pass a value on.
bool passes_value_on(const OpDef& op) {
  return op.gradient == ops::identity_gradient || op.name == "NextIteration" ||
         op.name.ends_with("Enter") || op.name.ends_with("Switch");
}

std::vector<bool> needed_inputs(const Trail& trail, std::span<const Output> inputs) {
  std::vector<bool> needed;
  for (const Output input : inputs) needed.push_back(trail.depends_on_source(input));
  return needed;
}

const NodeRule* own_rule(const GradientCall& call, NodeId node) {
  if (call.rules == nullptr) return nullptr;
  const auto found = call.rules->find(node);
  return found == call.rules->end() ? nullptr : &found->second;
}

Output seed_for(Backprop& backprop, Output y, Output given) {
  const Value result = Value::forward(backprop, y);
  if (!carries_gradient(result.dtype())) return {};
  if (!given) {
    return (backprop.call().skips_unneeded ? ones_like(result) : fill_as(result, 1)).use();
  }
  const Value seed = backprop.value(given);
  if (seed.dtype() != gradient_type(result.type()).dtype) {
    throw Error("TypeError", cat("Gradient type ", dtype_name(seed.dtype()), " given for tensor ",
                                 backprop.forward().name(y), " with type ",
                                 dtype_name(result.dtype()), " must be the same."));
  }
  return op("Identity", {seed}).use();
}

}  // namespace

std::vector<Gradient> Backprop::run(const Route& route, std::span<const Gradient> seeds) {
  const Trail trail(forward(), route);
  const bool in_place = &forward() == &backward();
  const Name name_scope = in_place ? backward().names().exact({}, call().source) : Name{};
  for (size_t i = 0; i < seeds.size(); ++i) add_term(route.results[i], seeds[i]);
  for (auto step = trail.steps().rbegin(); step != trail.steps().rend(); ++step) {
    const Node node = forward().node(*step);
    const Placing scope(backward(), backward().scope().context,
                        backward().names().unique(name_scope, node.name() + "_grad"));
    if (const Structure* structure = trail.structure(*step)) {
      step_through_structure(trail, node, *structure);
    } else {
      step_through_node(trail, node);
    }
    forget_values();
  }
  std::vector<Gradient> grads;
  grads.reserve(route.sources.size());
  for (const Output source : route.sources) grads.push_back(total(source));
  return grads;
}

std::vector<Gradient> Backprop::run(const Block& block, std::span<const Gradient> seeds,
                                    const std::vector<bool>& wanted) {
  std::vector<Gradient> given(seeds.begin(), seeds.end());
  std::erase_if(given, [](const Gradient& seed) { return !seed.values; });
  const std::vector<Gradient> by_binding =
      run(route_through(block, wanted, which_are_set(seeds)), given);
  std::vector<Gradient> grads(wanted.size());
  auto next = by_binding.begin();
  for (const Binding& binding : block.bindings) {
    if (wanted[binding.input]) grads[binding.input] = sum(grads[binding.input], *next++);
  }
  return grads;
}

Output Backprop::zeros_for(Output forward_tensor) {
  return zeros_like(Value::forward(*this, forward_tensor)).use();
}

Gradient Backprop::gradient_for(Output forward_tensor, Output values, Output indices) {
  if (!indices) return {values};
  return {values, indices, shape_of(Value::forward(*this, forward_tensor)).use()};
}

Gradient Backprop::sum(const Gradient& a, const Gradient& b) {
  if (!a.values || !b.values) return a.values ? a : b;
  return aggregate(*this, std::array{a, b});
}

void Backprop::add_term(Output tensor, const Gradient& term) {
  if (!term.values) return;
  const TensorType type = gradient_type(forward().type(tensor));
  const Shape& shape = backward().shape(term.values);
  if (!term.indices && shape != type.shape) {
    if (!shape.is_compatible_with(type.shape)) {
      throw Error("ValueError", cat("The gradient of ", forward().name(tensor), " has shape ",
                                    shape.to_string(), ", not ", type.shape.to_string(), "."));
    }
    backward().refine_shape(term.values, type.shape);
  }
  terms_[tensor.key()].push_back(term);
}

Gradient Backprop::total(Output tensor) {
  const auto found = terms_.find(tensor.key());
  if (found == terms_.end()) return {};
  std::vector<Gradient>& terms = found->second;
  if (terms.size() > 1) terms = {aggregate(*this, terms)};
  return terms[0];
}

/// Empty if there is none at all.
std::vector<Gradient> Backprop::output_grads(const Trail& trail, std::span<const Output> outputs) {
  std::vector<Gradient> grads;
  bool any = false;
  for (const Output output : outputs) {
    grads.push_back(output && !trail.is_stop(output) ? total(output) : Gradient{});
    any = any || grads.back().values;
  }
  return any ? grads : std::vector<Gradient>();
}

void Backprop::step_through_node(const Trail& trail, Node node) {
  const OpDef& op = node.op();
  std::vector<Gradient> grads = output_grads(trail, node.outputs());
  if (grads.empty()) return;
  if (passes_value_on(op)) {
    for (const Gradient& grad : grads) add_term(node.input(0), grad);
    return;
  }
  if (op.gradient == nullptr) {
    throw Error("LookupError",
                cat("No gradient defined for operation '", node.name(), "' (op type: ", op.name,
                    "). graphloop cannot differentiate this op."),
                Cause::kUnsupported);
  }
  GradientContext context(*this, call(), node, std::move(grads),
                          needed_inputs(trail, node.inputs()));
  if (const NodeRule* rule = own_rule(call(), node.id())) {
    (*rule)(context);
  } else {
    op.gradient(context);
  }
  std::vector<Gradient> input_grads(context.input_grads().begin(), context.input_grads().end());
  if (call().gates) gate(input_grads);
  for (size_t i = 0; i < input_grads.size(); ++i) {
    if (trail.depends_on_source(node.input(i))) add_term(node.input(i), input_grads[i]);
  }
}

void Backprop::step_through_structure(const Trail& trail, Node node, const Structure& structure) {
  StructureRequest request{node, structure, output_grads(trail, structure.outputs),
                           needed_inputs(trail, structure.inputs)};
  if (request.output_grads.empty()) return;
  // To TensorFlow a While, an If or a call is one op, and an unused output's gradient is zeros. So
  // an input that reaches only such outputs gets zeros, where without the op it would get none.
  const bool is_one_op = structure.blocks[0].context == kRootContext;
  const bool is_loop = structure.kind == Structure::Kind::kLoop;
  for (size_t i = 0; is_one_op && !is_loop && i < structure.outputs.size(); ++i) {
    Gradient& grad = request.output_grads[i];
    if (!grad.values && holds_floats(forward().type(structure.outputs[i])))
      grad = {zeros_for(structure.outputs[i])};
  }
  std::vector<Gradient> grads;
  switch (structure.kind) {
    case Structure::Kind::kLoop: grads = differentiate_loop(*this, request); break;
    case Structure::Kind::kBranch: grads = differentiate_branch(*this, request); break;
    case Structure::Kind::kCall: grads = differentiate_call(*this, request); break;
  }
  grads.resize(structure.inputs.size());
  for (size_t i = 0; i < grads.size(); ++i) {
    const Output input = structure.inputs[i];
    if (!request.needed[i]) continue;
    const bool gets_zeros =
        is_one_op && is_loop && !grads[i].values && holds_floats(forward().type(input));
    add_term(input, gets_zeros ? Gradient{zeros_for(input)} : grads[i]);
  }
}

/// `tf.tuple`: each gradient waits for all the others.
void Backprop::gate(std::vector<Gradient>& grads) {
  Graph& graph = backward();
  std::vector<NodeId> made;
  for (const Gradient& grad : grads) {
    if (grad.values) made.push_back(grad.values.node);
  }
  if (made.size() < 2) return;
  NodeId all = kNoNode;
  {
    const ControlDependencies after(graph, made);
    all = graph.add("NoOp", {}, {}, "tuple/group_deps");
  }
  for (Gradient& grad : grads) {
    if (grad.values)
      grad.values = wait_for(graph, {&all, 1}, grad.values, "tuple/control_dependency");
  }
}

BlockBackprop::BlockBackprop(Backprop& parent, const Structure& structure, const Block& block,
                             Graph& forward, Graph& backward)
    : Backprop(parent.call(), forward, backward), parent_(&parent) {
  for (const Binding& binding : block.bindings) {
    if (structure.kind != Structure::Kind::kLoop || structure.invariant[binding.input]) {
      inputs_.emplace(binding.inner.key(), structure.inputs[binding.input]);
    }
  }
}

Output BlockBackprop::recall(Output tensor) {
  if (const auto found = recalled_.find(tensor.key()); found != recalled_.end())
    return found->second;
  // An inner block may be the one asking.
  const Placing here(backward(), backward_context());
  const Node node = forward().node(tensor);
  Output recalled;
  if (const auto input = inputs_.find(tensor.key()); input != inputs_.end()) {
    recalled = backward().capture(parent_->backward(), parent_->recall(input->second));
  } else if (node.is_constant()) {
    recalled = backward().add_constant(node.value(), backward().unique_name("Const"),
                                       node.stored_elements());
  } else {
    recalled = keep(tensor);
  }
  return recalled_[tensor.key()] = recalled;
}

TensorType gradient_type(const TensorType& type) {
  if (type.dtype == DType::kVariant) return type;
  if (type.dtype != DType::kResource) return {type.dtype, type.shape};
  if (!type.handle) {
    throw Error("ValueError", "Cannot take a gradient with respect to a resource of unknown type.");
  }
  return {type.handle->dtype, type.handle->shape};
}

bool holds_floats(const TensorType& type) {
  return is_floating(type.dtype == DType::kResource && type.handle ? type.handle->dtype
                                                                   : type.dtype);
}

std::vector<bool> which_are_set(std::span<const Gradient> gradients) {
  std::vector<bool> set;
  for (const Gradient& gradient : gradients) set.push_back(static_cast<bool>(gradient.values));
  return set;
}

Placing::Placing(Graph& graph, ContextId context, Name name_scope)
    : scope_(&graph.scope()),
      saved_context_(std::exchange(scope_->context, context)),
      saved_name_(std::exchange(scope_->name, name_scope)) {}

Placing::~Placing() {
  scope_->context = saved_context_;
  scope_->name = saved_name_;
}

std::vector<Gradient> gradients(Graph& graph, const GradientRequest& request) {
  if (!request.grad_ys.empty() && request.grad_ys.size() != request.ys.size()) {
    throw Error("ValueError", cat("Length mismatch. Passed ", request.grad_ys.size(),
                                  " grad_ys for ", request.ys.size(), " ys"));
  }
  const Placing scope(graph, graph.scope().context, graph.unique_name(request.name));
  const GradientCall call{graph.names().spell(graph.scope().name), request.gate,
                          request.recorded != nullptr, request.ran_eagerly, request.rules};
  Backprop backprop(call, graph, graph);
  std::vector<Gradient> seeds;
  seeds.reserve(request.ys.size());
  for (size_t i = 0; i < request.ys.size(); ++i) {
    seeds.push_back({seed_for(backprop, request.ys[i],
                              request.grad_ys.empty() ? Output{} : request.grad_ys[i])});
  }
  std::vector<Gradient> grads =
      backprop.run({request.ys, request.xs, request.stop_gradients, request.recorded}, seeds);
  for (size_t i = 0; i < grads.size(); ++i) {
    if (request.keep_sparse || !grads[i].indices) continue;
    grads[i] = {to_dense(backprop, grads[i])};
    graph.refine_shape(grads[i].values, gradient_type(graph.type(request.xs[i])).shape);
  }
  return grads;
}

}  // namespace graphloop::graph
