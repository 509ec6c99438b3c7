// Gradients from Python. There is one implementation, which adds nodes to a graph. So an eager tape
// copies the ops that it sees onto a graph of its own, and replays the nodes of a gradient eagerly.
#include "graph/gradients.h"

#include <algorithm>

#include "exec/variable.h"
#include "modules/autograph/bindings.h"
#include "modules/autograph/replay.h"
#include "modules/tensorflow/module.h"

namespace graphloop::modules::tracing {
namespace {

using python::Args;
using python::Value;
using python::Vm;

/// Integers this few are likely to be axes or shapes, whose values make gradients simpler.
constexpr int64_t kLargestTapedConstant = 64;

std::vector<graph::Output> dense_gradients(graph::Graph& graph,
                                           const graph::GradientRequest& request) {
  std::vector<graph::Output> outputs;
  for (const graph::Gradient& gradient : graph::gradients(graph, request)) {
    outputs.push_back(gradient.indices ? graph::to_dense(graph, gradient) : gradient.values);
  }
  return outputs;
}

Value add_gradients(Vm& vm, const Args& args) {
  const auto [ys, xs, seeds, name, stop, gate, recorded] =
      args.bind({"ys", "xs", "seeds", "name", "stop", "gate", "recorded"}, 4);
  graph::GradientRequest request;
  request.name = python::to_text(vm, name, "name");
  request.gate = gate.given() && python::truth(vm, gate);
  request.keep_sparse = true;
  if (recorded.given()) {
    std::vector<int64_t> bounds;
    for (const Value& bound : python::to_vector(vm, recorded)) bounds.push_back(bound.as_int());
    request.recorded = [bounds](graph::NodeId node) {
      return (std::upper_bound(bounds.begin(), bounds.end(), node) - bounds.begin()) % 2 == 1;
    };
  }
  GraphBuilder builder(vm);
  request.ys = builder.outputs_of(ys);
  request.xs = builder.outputs_of(xs);
  request.grad_ys = builder.outputs_of(seeds);
  if (stop.given()) request.stop_gradients = builder.outputs_of(stop);
  return builder.wrap(dense_gradients(builder.graph(), request));
}

bool is_trainable_handle(const Value& tensor) {
  const auto* eager = tensor.as<EagerTensor>();
  return eager != nullptr && eager->variable != nullptr && eager->variable->trainable;
}

class EagerTape final : public python::Object {
 public:
  static const python::TypeSpec kType;

  EagerTape(Budget& budget, bool watches_variables)
      : graph_(budget), watches_variables_(watches_variables) {}

  void watch(const Value& tensor) {
    Entry& entry = entry_for(tensor);
    if (!entry.watched && tensor.get<EagerTensor>().variable != nullptr) handles_.push_back(tensor);
    entry.watched = true;
  }

  const std::vector<Value>& watched_handles() const { return handles_; }

  /// Whether it is watched, would be once used, or was computed from a tensor that is.
  bool follows(const Value& tensor) const {
    const auto found = entries_.find(tensor.object());
    return (found != entries_.end() && found->second.watched) ||
           (watches_variables_ && is_trainable_handle(tensor));
  }

  void record(const graph::OpDef& op, const graph::Attrs& attrs, std::span<const Value> inputs,
              std::span<const Value> outputs) {
    const bool watched =
        std::any_of(inputs.begin(), inputs.end(), [&](const Value& x) { return follows(x); });
    // What a TensorList holds is known only from the ops that made it, so those are all kept.
    const auto matters = [&](const Value& output) {
      const DType dtype = output.get<EagerTensor>().dtype();
      return (watched && is_floating(dtype)) || op.name.starts_with("TensorList") ||
             (watched && (dtype == DType::kVariant || dtype == DType::kResource));
    };
    if (std::none_of(outputs.begin(), outputs.end(), matters)) return;

    std::vector<graph::Output> operands;
    operands.reserve(inputs.size());
    for (const Value& input : inputs) {
      if (follows(input)) watch(input);
      operands.push_back(entry_for(input).output);
    }
    const graph::NodeId node = graph_.add(op, operands, attrs, graph_.unique_name(op.name));
    for (uint32_t i = 0; i < outputs.size(); ++i) {
      graph_.refine_shape({node, i}, outputs[i].get<EagerTensor>().shape());
      remember(outputs[i], {node, i}).watched = watched;
    }
  }

  /// One for each source, or None.
  std::vector<Value> gradient(Vm& vm, std::span<const Value> targets,
                              std::span<const Value> sources, std::span<const Value> seeds) {
    graph::GradientRequest request;
    for (size_t i = 0; i < targets.size(); ++i) {
      request.ys.push_back(entry_for(targets[i]).output);
      request.grad_ys.push_back(seeds[i].is_none() ? graph::Output{} : entry_for(seeds[i]).output);
    }
    for (const Value& source : sources) request.xs.push_back(entry_for(source).output);
    std::vector<graph::Output> outputs = dense_gradients(graph_, request);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (!follows(sources[i])) outputs[i] = {};
    }
    return evaluate(vm, outputs);
  }

 private:
  struct Entry {
    graph::Output output;
    bool watched = false;
  };

  Entry& remember(const Value& tensor, graph::Output output) {
    values_.emplace(output.key(), tensor);
    return entries_[tensor.object()] = {output};
  }

  Entry& entry_for(const Value& tensor) {
    if (const auto found = entries_.find(tensor.object()); found != entries_.end()) {
      return found->second;
    }
    const auto* eager = tensor.as<EagerTensor>();
    if (eager == nullptr) {
      throw Error("TypeError", "A tape that was opened in eager code takes only eager tensors.");
    }
    const bool is_small =
        is_integer(eager->dtype()) && eager->value.size() <= kLargestTapedConstant;
    return remember(tensor, is_small
                                ? graph_.add_constant(eager->value, graph_.unique_name("Const"))
                                : graph_.add_parameter(eager->tensor_type(), "input"));
  }

  std::vector<Value> evaluate(Vm& vm, std::span<const graph::Output> outputs) const {
    std::vector<graph::Output> present(outputs.begin(), outputs.end());
    std::erase(present, graph::Output{});
    Replay replay(graph_, &values_);
    replay.schedule(present, {}, Replay::Follow::kData);
    Builder builder(vm, {});
    replay.advance(builder);
    std::vector<Value> results;
    results.reserve(outputs.size());
    for (const graph::Output output : outputs) {
      results.push_back(output ? replay.value_of(output) : Value::none());
    }
    return results;
  }

  graph::Graph graph_;
  bool watches_variables_;
  OutputValues values_;  ///< Keeps alive the objects that `entries_` is keyed by.
  std::unordered_map<const python::Object*, Entry> entries_;
  std::vector<Value> handles_;
};

struct OpenTapes final : EagerRecorder {
  void record(const graph::OpDef& op, const graph::Attrs& attrs, std::span<const Value> inputs,
              std::span<const Value> outputs) override {
    for (const auto& tape : tapes) tape->record(op, attrs, inputs, outputs);
  }

  std::vector<python::Ref<EagerTape>> tapes;
};

Value new_tape(Vm& vm, const Args& args) {
  args.expect(2);
  return vm.make_as<EagerTape>(args.cls(), vm.budget(), python::truth(vm, args[1]));
}

Value start_tape(Vm& vm, const Args& args) {
  auto& open = vm.state<OpenTapes>();
  open.tapes.emplace_back(&args.self<EagerTape>());
  Runtime::of(vm).recorder = &open;
  return Value::none();
}

Value stop_tape(Vm& vm, const Args& args) {
  const EagerTape* self = &args.self<EagerTape>();
  std::erase_if(vm.state<OpenTapes>().tapes, [&](const auto& tape) { return tape.get() == self; });
  return Value::none();
}

Value watch_tensor(Vm& /*vm*/, const Args& args) {
  args.expect(2);
  args.self<EagerTape>().watch(args[1]);
  return Value::none();
}

Value watched_handles(Vm& vm, const Args& args) {
  return vm.list(args.self<EagerTape>().watched_handles());
}

Value tape_gradient(Vm& vm, const Args& args) {
  args.expect(4);
  await_variables(vm);
  return vm.list(args.self<EagerTape>().gradient(vm, python::to_vector(vm, args[1]),
                                                 python::to_vector(vm, args[2]),
                                                 python::to_vector(vm, args[3])));
}

constexpr python::FunctionSpec kTapeMethods[] = {
    {"__new__", new_tape},   {"start", start_tape},
    {"stop", stop_tape},     {"watched_handles", watched_handles},
    {"watch", watch_tensor}, {"gradient", tape_gradient},
};
const python::TypeSpec EagerTape::kType{.name = "_tracing.EagerTape", .methods = kTapeMethods};

Value describe_handle(Vm& vm, const Args& args) {
  args.expect(1);
  const auto* handle = args[0].as<EagerTensor>();
  if (handle == nullptr || handle->variable == nullptr) return Value::none();
  const auto& [data, trainable] = *handle->variable;
  return vm.tuple({wrap_dtype(vm, data.dtype), wrap_shape(vm, data.shape),
                   vm.str(exec::variable_of(handle->value)->name()), Value::boolean(trainable)});
}

constexpr python::FunctionSpec kGradientFunctions[] = {
    {"gradients", add_gradients},
    {"describe_handle", describe_handle},
};

}  // namespace

bool is_taped(Vm& vm, std::span<const Value> tensors) {
  for (const auto& tape : vm.state<OpenTapes>().tapes) {
    for (const Value& tensor : tensors) {
      if (tape->follows(tensor)) return true;
    }
  }
  return false;
}

void define_gradients(Vm& vm, python::Module& module) {
  module.define(kGradientFunctions);
  module.set("EagerTape", &vm.type<EagerTape>());
}

}  // namespace graphloop::modules::tracing
