// Gradients from Python. There is one implementation, which adds nodes to a graph. So an eager tape
// copies the ops that it sees onto a graph of its own, and replays the nodes of a gradient eagerly.
#include "graph/gradients.h"

#include <algorithm>
#include <utility>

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

/// The values, indices and dense shape of each gradient in turn. Any of them may be none.
std::vector<graph::Output> gradient_parts(graph::Graph& graph, graph::GradientRequest& request) {
  request.keep_sparse = true;
  std::vector<graph::Output> parts;
  for (const graph::Gradient& gradient : graph::gradients(graph, request)) {
    parts.insert(parts.end(), {gradient.values, gradient.indices, gradient.dense_shape});
  }
  return parts;
}

/// `bounds` holds the graph's size at the start and at the end of each range of nodes.
bool lies_within(std::span<const int64_t> bounds, graph::NodeId node) {
  return (std::upper_bound(bounds.begin(), bounds.end(), node) - bounds.begin()) % 2 == 1;
}

Value add_gradients(Vm& vm, const Args& args) {
  const auto [ys, xs, seeds, name, stop, gate, recorded] =
      args.bind({"ys", "xs", "seeds", "name", "stop", "gate", "recorded"}, 4);
  graph::GradientRequest request;
  request.name = python::to_text(vm, name, "name");
  request.gate = gate.given() && python::truth(vm, gate);
  if (recorded.given()) {
    std::vector<int64_t> bounds;
    for (const Value& bound : python::to_vector(vm, recorded)) bounds.push_back(bound.as_int());
    request.recorded = [bounds](graph::NodeId node) { return lies_within(bounds, node); };
  }
  GraphBuilder builder(vm);
  request.ys = builder.outputs_of(ys);
  request.xs = builder.outputs_of(xs);
  request.grad_ys = builder.outputs_of(seeds);
  if (stop.given()) request.stop_gradients = builder.outputs_of(stop);
  return builder.wrap(gradient_parts(builder.graph(), request));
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

  int64_t size() const { return graph_.size(); }

  /// Records that `copies` are `originals`, but for the rule that takes their gradients back.
  /// `others` are further inputs of that node.
  void record_copies(std::span<const Value> originals, std::span<const Value> copies,
                     std::span<const Value> others, graph::NodeRule rule) {
    std::vector<graph::Output> operands;
    bool watched = false;
    for (const std::span<const Value> inputs : {originals, others}) {
      for (const Value& input : inputs) {
        if (follows(input)) watch(input);
        watched = watched || follows(input);
        operands.push_back(entry_for(input).output);
      }
    }
    const graph::NodeId node =
        graph_.add(graph::op_def("IdentityN"), operands, {}, graph_.unique_name("IdentityN"));
    rules_.emplace(node, std::move(rule));
    for (uint32_t i = 0; i < copies.size(); ++i) remember(copies[i], {node, i}).watched = watched;
  }

  /// Notes that the nodes from `first` on are those of a called function.
  void end_call(int64_t first) { calls_.insert(calls_.end(), {first, size()}); }

  /// Starts a task that gives three parts for each source. Within a trace it makes nodes, and the
  /// seeds may be symbolic.
  Value gradient(Vm& vm, std::span<const Value> targets, std::span<const Value> sources,
                 std::span<const Value> seeds) {
    graph::GradientRequest request;
    for (size_t i = 0; i < targets.size(); ++i) {
      request.ys.push_back(entry_for(targets[i]).output);
      if (const auto* seed = seeds[i].as<SymbolicTensor>())
        remember(seeds[i], graph_.add_parameter(seed->tensor_type(), "input"));
      request.grad_ys.push_back(seeds[i].is_none() ? graph::Output{} : entry_for(seeds[i]).output);
    }
    for (const Value& source : sources) request.xs.push_back(entry_for(source).output);
    request.ran_eagerly = [this](graph::NodeId node) { return !lies_within(calls_, node); };
    request.rules = &rules_;
    std::vector<graph::Output> outputs = gradient_parts(graph_, request);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!follows(sources[i / 3])) outputs[i] = {};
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

  Value evaluate(Vm& vm, const std::vector<graph::Output>& outputs) {
    graph::Block block;
    block.graph = &graph_;
    block.results = outputs;
    std::erase(block.results, graph::Output{});
    const auto restore_gaps = [outputs](std::vector<Value>& results) {
      for (size_t i = 0; i < outputs.size(); ++i) {
        if (!outputs[i]) results.insert(results.begin() + static_cast<ptrdiff_t>(i), Value::none());
      }
    };
    return vm.start(
        replay_block(std::move(block), {}, Replay::Follow::kData, this, restore_gaps, &values_));
  }

  graph::Graph graph_;
  bool watches_variables_;
  OutputValues values_;  ///< Keeps alive the objects that `entries_` is keyed by.
  std::unordered_map<const python::Object*, Entry> entries_;
  std::vector<Value> handles_;
  std::unordered_map<graph::NodeId, graph::NodeRule> rules_;
  std::vector<int64_t> calls_;
};

struct OpenTapes final : EagerRecorder {
  void record(const graph::OpDef& op, const graph::Attrs& attrs, std::span<const Value> inputs,
              std::span<const Value> outputs) override {
    for (const auto& tape : tapes) tape->record(op, attrs, inputs, outputs);
  }

  std::vector<python::Ref<EagerTape>> tapes;
};

/// Another object for the same tensor, which a tape can tell from the first.
Value copy_of_tensor(Vm& vm, const Value& tensor) {
  const auto& original = tensor.get<EagerTensor>();
  const auto copy = vm.make<EagerTensor>(original.value);
  if (original.variable) copy->variable = std::make_unique<VariableTraits>(*original.variable);
  return copy;
}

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
  return args.self<EagerTape>().gradient(vm, python::to_vector(vm, args[1]),
                                         python::to_vector(vm, args[2]),
                                         python::to_vector(vm, args[3]));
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

Value record_python_call(Vm& vm, const Args& args) {
  args.expect(3);
  const std::vector<Value> inputs = python::to_vector(vm, args[1]);
  const std::vector<Value> outputs = python::to_vector(vm, args[2]);
  graph::DTypes dtypes;
  for (const Value& output : outputs) {
    if (!output.is<EagerTensor>()) throw Error("TypeError", "Expected eager tensors.");
    dtypes.push_back(dtype_of(output));
  }
  vm.state<OpenTapes>().record(graph::op_def("EagerPyFunc"),
                               {{"token", python::to_text(vm, args[0])}, {"Tout", dtypes}}, inputs,
                               outputs);
  return Value::none();
}

constexpr python::FunctionSpec kGradientFunctions[] = {
    {"record_python_call", record_python_call},
    {"is_taping",
     [](Vm& vm, const Args&) { return Value::boolean(!vm.state<OpenTapes>().tapes.empty()); }},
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

AfterReplay begin_taped_call(Vm& vm, std::span<const graph::GradientForm> forms,
                             std::vector<Value>& arguments) {
  std::vector<std::pair<python::Ref<EagerTape>, int64_t>> tapes;
  for (const auto& tape : vm.state<OpenTapes>().tapes) {
    const auto follows = [&](const Value& argument) { return tape->follows(argument); };
    if (std::ranges::any_of(arguments, follows)) tapes.emplace_back(tape, tape->size());
  }
  std::vector<Value> sources;
  std::vector<graph::GradientForm> source_forms;
  for (size_t i = 0; i < forms.size(); ++i) {
    if (forms[i] == graph::GradientForm::kNone || !is_taped(vm, {&arguments[i], 1})) continue;
    if (forms[i] == graph::GradientForm::kSlices) {
      const Value original = std::exchange(arguments[i], copy_of_tensor(vm, arguments[i]));
      for (const auto& [tape, first] : tapes) {
        tape->record_copies({&original, 1}, {&arguments[i], 1}, {}, graph::rule_before_call());
      }
    }
    sources.push_back(arguments[i]);
    source_forms.push_back(forms[i]);
  }
  return [&vm, tapes, sources, source_forms](std::vector<Value>& results) {
    std::vector<Value> originals;
    std::vector<Value> copies;
    for (Value& result : results) {
      if (!is_floating(dtype_of(result))) continue;
      originals.push_back(std::exchange(result, copy_of_tensor(vm, result)));
      copies.push_back(result);
    }
    for (const auto& [tape, first] : tapes) {
      tape->end_call(first);
      if (copies.empty()) continue;
      tape->record_copies(originals, copies, sources, graph::rule_after_call(source_forms));
    }
  };
}

void define_gradients(Vm& vm, python::Module& module) {
  module.define(kGradientFunctions);
  module.set("EagerTape", &vm.type<EagerTape>());
}

}  // namespace graphloop::modules::tracing
