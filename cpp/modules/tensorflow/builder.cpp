// Adds nodes and runs eager ops. `a = a * b` comes through here once a node, so the common path
// allocates nothing but its result.
#include "modules/tensorflow/builder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "graph/control_flow.h"
#include "modules/tensorflow/literals.h"
#include "modules/tensorflow/module.h"
#include "modules/tensorflow/slices.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Value;

namespace {

/// An eager tensor of at most this many numbers is copied into a function's graph as a Const.
constexpr int64_t kLargestCapturedConstant = 128;
constexpr size_t kInlineInputs = 8;

/// The graph that a value is part of, if it is symbolic.
GraphRecord* graph_of(const Value& value) {
  if (const auto* tensor = value.as<SymbolicTensor>()) return &tensor->graph;
  if (const auto* variable = value.as<VariableCore>()) return graph_of(variable->handle);
  if (const auto* operation = value.as<OperationObject>()) return &operation->graph;
  if (const auto* slices = value.as<SlicesCore>()) return graph_of(slices->parts[0]);
  return nullptr;
}

std::string name_of_element(const Value& value) {
  if (const auto* variable = value.as<VariableCore>()) return name_of_element(variable->handle);
  if (const auto* slices = value.as<SlicesCore>()) return name_of_element(slices->parts[0]);
  if (const auto* tensor = value.as<SymbolicTensor>()) return tensor->name();
  return value.get<OperationObject>().node().name();
}

[[noreturn]] void refuse_out_of_scope(const Value& element, const char* type = "TypeError") {
  throw Error(type, cat("The tensor '", name_of_element(element),
                        "' is out of scope and cannot be used here: it was made while tracing '",
                        graph_of(element)->info.name,
                        "'. Use return values, explicit Python locals or TensorFlow collections to "
                        "access it."));
}

/// Lets a search of nested lists pass over repeats. `[[0] * n] * n` can stand for far more than
/// memory holds, and is to be refused at once.
bool is_new_object(const Value& value, const python::Object*& previous) {
  return value.is_object() && std::exchange(previous, value.object()) != value.object();
}

/// Finds the one graph that all the symbolic values shown to it share.
class CommonGraph {
 public:
  void look_within(std::span<const Value> values, int depth) {
    const python::Object* previous = nullptr;
    for (const Value& value : values) {
      if (!is_new_object(value, previous)) continue;
      if (GraphRecord* found = graph_of(value)) {
        note(*found, value);
      } else if (const auto* items = python::sequence_items(value); items && depth > 0) {
        look_within(*items, depth - 1);
      }
    }
  }

  GraphRecord* graph() const { return graph_; }

 private:
  void note(GraphRecord& graph, const Value& value) {
    if (graph.is_function()) refuse_out_of_scope(value);
    if (graph_ != nullptr && graph_ != &graph) {
      throw Error("ValueError",
                  cat("'", name_of_element(value), "' must be from the same graph as '",
                      name_of_element(*first_), "'."));
    }
    graph_ = &graph;
    first_ = &value;
  }

  GraphRecord* graph_ = nullptr;
  const Value* first_ = nullptr;
};

/// The dtype of the first tensor at any depth of a list, if it holds one.
std::optional<DType> packed_dtype(python::Vm& vm, std::span<const Value> items) {
  const python::DepthGuard guard(vm);
  const python::Object* previous = nullptr;
  for (const Value& item : items) {
    if (!is_new_object(item, previous)) continue;
    if (is_tensor_like(item)) return dtype_of(item);
    if (const auto* inner = python::sequence_items(item)) {
      if (const auto found = packed_dtype(vm, *inner)) return found;
    }
  }
  return std::nullopt;
}

void check_conversion(DType actual, const Wanted& wanted) {
  if (!wanted.dtype || *wanted.dtype == actual) return;
  throw Error("ValueError", cat("Tensor conversion requested dtype ", dtype_name(*wanted.dtype),
                                " for Tensor with dtype ", dtype_name(actual)));
}

NameRequest with_fallback(NameRequest name, std::string_view fallback) {
  if (name.fallback.empty()) name.fallback = fallback;
  return name;
}

/// A trace is cached and may be called from anywhere, so it keeps its own captures. A body need
/// not.
bool is_body_within_function(const GraphRecord& graph) {
  return graph.info.kind == GraphInfo::Kind::kBody && graph.outer != nullptr &&
         graph.outer->is_function();
}

const GraphRecord* outermost_of(const GraphRecord& graph) {
  const GraphRecord* outermost = &graph;
  while (outermost->outer != nullptr) outermost = outermost->outer;
  return outermost;
}

bool has_one_output(const graph::OpDef& op) {
  return op.outputs.size() == 1 && !op.outputs[0].is_list();
}

/// TensorFlow places an op with the variables that it takes by reference.
class BesideVariables {
 public:
  BesideVariables(graph::Graph& graph, const graph::OpDef& op,
                  std::span<const graph::Output> inputs)
      : scope_(graph.scope()), device_(scope_.device), colocation_(scope_.colocation) {
    graph::Strings& groups = scope_.colocation;
    for (size_t i = 0; i < op.inputs.size() && i < inputs.size(); ++i) {
      if (!op.inputs[i].is_ref) continue;
      const graph::Node variable = graph.node(inputs[i]);
      for (std::string& group : colocation_groups(variable)) groups.push_back(std::move(group));
      if (i == 0) scope_.device = variable.device();
    }
    std::sort(groups.begin(), groups.end());
    groups.erase(std::unique(groups.begin(), groups.end()), groups.end());
  }
  BesideVariables(const BesideVariables&) = delete;
  BesideVariables& operator=(const BesideVariables&) = delete;
  ~BesideVariables() {
    scope_.device = std::move(device_);
    scope_.colocation = std::move(colocation_);
  }

 private:
  graph::Scope& scope_;
  std::string device_;
  graph::Strings colocation_;
};

}  // namespace

class Builder::NestedScope {
 public:
  NestedScope(Builder& builder, NameRequest request)
      : record_(builder.record_),
        outer_(record_ != nullptr ? record_->graph().scope().name : graph::Name{}),
        name_(builder.enter(request)) {}
  NestedScope(const NestedScope&) = delete;
  NestedScope& operator=(const NestedScope&) = delete;
  ~NestedScope() {
    if (record_ != nullptr) record_->graph().scope().name = outer_;
  }

  graph::Name name() const { return name_; }

 private:
  GraphRecord* record_;
  graph::Name outer_;
  graph::Name name_;
};

GraphRecord* graph_for(python::Vm& vm, std::span<const Value> values) {
  Runtime& runtime = Runtime::of(vm);
  if (GraphRecord* traced = runtime.traced_graph()) return traced;
  CommonGraph common;
  common.look_within(values, 2);
  return common.graph() != nullptr ? common.graph() : runtime.current_graph();
}

graph::Name unique_name_in(python::Vm& vm, GraphRecord& record, NameRequest request) {
  graph::Graph& graph = record.graph();
  if (request.given == nullptr) return graph.unique_name(request.fallback);
  if (const auto* taken = request.given->as<ScopeName>()) {
    return &taken->graph == &record ? taken->name : graph.unique_name(taken->text());
  }
  const std::string& text = python::to_text(vm, *request.given, "name");
  if (text.empty()) return graph.unique_name(request.fallback);
  if (!graph::is_valid_name(text, !graph.scope().name.is_root())) {
    throw Error("ValueError", cat("'", text, "' is not a valid name: it may hold only letters, ",
                                  "digits and ._/>-, and may not start with any of _/>-"));
  }
  return graph.unique_name(text);
}

Builder::Builder(python::Vm& vm, std::span<const Value> values)
    : vm_(vm), runtime_(Runtime::of(vm)), record_(graph_for(vm, values)) {
  if (is_eager()) return;
  graph::Scope& scope = record_->graph().scope();
  scope.origin = vm.origin();
  outer_scope_ = scope.name;
}

Builder::~Builder() {
  if (!is_eager()) record_->graph().scope().name = outer_scope_;
}

graph::Name Builder::unique_name(NameRequest request) {
  return is_eager() ? graph::Name{} : unique_name_in(vm_, *record_, request);
}

graph::Name Builder::enter(NameRequest request) {
  if (is_eager()) return {};
  const graph::Name name = unique_name(request);
  record_->graph().scope().name = name;
  return name;
}

Value Builder::convert(const Value& value, Wanted wanted, NameRequest name) {
  if (const auto* tensor = value.as<TensorObject>()) {
    check_conversion(tensor->dtype(), wanted);
    if (is_eager() || !value.is<EagerTensor>()) return value;
    return wrap_output(vm_, *record_, capture(value, with_fallback(name, "Const")));
  }
  if (const auto* variable = value.as<VariableCore>()) {
    check_conversion(variable->dtype, wanted);
    return read(*variable);
  }
  if (const auto* slices = value.as<SlicesCore>())
    return add_up(*this, *slices, wanted, with_fallback(name, "UnsortedSegmentSum"));
  if (const auto* items = python::sequence_items(value)) {
    if (const auto dtype = packed_dtype(vm_, *items)) {
      return pack(*items, wanted.dtype.value_or(*dtype), with_fallback(name, "packed"));
    }
  }
  if (runtime_.unknown_class != nullptr && !is_eager() && holds_unknown(value, 2))
    return convert_unknown(value, wanted);
  const bool is_shape = value.is<ShapeObject>() || value.is<DimensionObject>();
  return constant(to_literal(vm_, value, wanted, is_eager()),
                  with_fallback(name, is_shape ? "shape_as_tensor" : "Const"));
}

bool Builder::holds_unknown(const Value& value, int depth) const {
  const auto* items = depth > 0 ? python::sequence_items(value) : nullptr;
  if (items == nullptr) return runtime_.is_unknown(value);
  return std::ranges::any_of(*items,
                             [&](const Value& item) { return holds_unknown(item, depth - 1); });
}

Value Builder::convert_unknown(const Value& value, Wanted wanted) {
  // A list of sizes is the usual list with an unknown in it.
  const DType natural = runtime_.is_unknown(value) ? DType::kFloat32 : DType::kInt32;
  const DType dtype = wanted.dtype.value_or(wanted.hint.value_or(natural));
  const Value* made = runtime_.is_unknown(value)
                          ? value.object()->ensure_attributes().find_name("_tensor")
                          : nullptr;
  const bool fits = made != nullptr && graph_of(*made) == record_ && dtype_of(*made) == dtype;
  return fits ? *made : unknown(dtype, Unknown::kValue);
}

Value Builder::unknown(DType dtype, Unknown kind) {
  const graph::NodeId id = record_->graph().size();
  Value tensor = emit(graph::op_def("Placeholder"), unique_name("unknown"), {}, {{"dtype", dtype}});
  for (Observer* observer : runtime_.observers()) observer->on_unknown(record_->info, id, kind);
  return tensor;
}

Value Builder::constant(Tensor value, NameRequest name, std::optional<int64_t> stored_elements) {
  if (is_eager()) return wrap_tensor(vm_, std::move(value));
  runtime_.check_can_grow(*record_);
  const graph::Output output =
      record_->graph().add_constant(value, unique_name(name), stored_elements);
  return wrap_output(vm_, *record_, output);
}

Value Builder::read(const VariableCore& variable) {
  if (!variable.is_resource()) return variable.element;
  std::optional<graph::ControlDependencies> order;
  if (const auto* change = variable.after.as<OperationObject>();
      change && &change->graph == record_) {
    order.emplace(record_->graph(), std::span(&change->id, 1));
  }
  static const graph::OpDef& read_op = graph::op_def("ReadVariableOp");
  return apply(read_op, read_op.name, {&variable.handle, 1}, {{"dtype", variable.dtype}});
}

Value Builder::pack(std::span<const Value> items, DType dtype, NameRequest name) {
  const NestedScope scope(*this, name);
  std::vector<Value> tensors(items.begin(), items.end());
  // Nested lists take their names first, even those that hold no tensor and so take a second.
  for (size_t i = 0; i < tensors.size(); ++i) {
    const auto* inner = python::sequence_items(tensors[i]);
    if (inner == nullptr) continue;
    const std::string label = cat(i);
    if (packed_dtype(vm_, *inner)) {
      tensors[i] = pack(*inner, dtype, std::string_view(label));
    } else {
      unique_name(std::string_view(label));
    }
  }
  for (size_t i = 0; i < tensors.size(); ++i) {
    Value& item = tensors[i];
    if (is_tensor_like(item) && dtype_of(item) != dtype) {
      throw Error("TypeError", cat("Cannot convert a list containing a tensor of dtype ",
                                   dtype_name(dtype_of(item)), " to ", dtype_name(dtype)));
    }
    item = convert(item, {dtype}, std::string_view(cat(i)));
  }
  return emit(graph::op_def("Pack"), scope.name(), tensors);
}

graph::Output Builder::output_of(const Value& tensor, NameRequest name) {
  const auto* symbolic = tensor.as<SymbolicTensor>();
  if (symbolic == nullptr) return capture(tensor, name);
  if (&symbolic->graph == record_) return symbolic->output;
  for (const GraphRecord* outer = record_->outer; outer != nullptr; outer = outer->outer) {
    if (outer == &symbolic->graph)
      return record_->graph().capture(outer->graph(), symbolic->output);
  }
  if (symbolic->graph.is_function()) {
    // One that leaked from an unrelated function is refused only at the call, by a TypeError.
    const bool is_related = outermost_of(symbolic->graph) == outermost_of(*record_);
    refuse_out_of_scope(tensor, is_related ? "InaccessibleTensorError" : "TypeError");
  }
  throw Error("ValueError", cat("'", symbolic->name(),
                                "' must be from the same graph as the op's other inputs."));
}

graph::Output Builder::capture(const Value& eager, NameRequest name) {
  if (!record_->is_function()) {
    throw Error("RuntimeError",
                "Attempting to capture an EagerTensor without building a function.");
  }
  const auto& tensor = eager.get<EagerTensor>();
  const bool by_value = is_plain(tensor.dtype()) && tensor.value.size() <= kLargestCapturedConstant;
  GraphRecord* owner = record_;
  while (!by_value && is_body_within_function(*owner)) owner = owner->outer;

  if (!owner->stand_ins.contains(&tensor)) {
    graph::Graph& graph = owner->graph();
    const graph::Name own =
        record_->graph().names().peek(record_->graph().scope().name, name.fallback);
    const graph::Output inner =
        by_value ? graph.add_constant(tensor.value, unique_name(name))
                 : graph.add_parameter(tensor.tensor_type(), record_->graph().names().spell(own));
    owner->eager_captures.push_back({eager, inner});
    owner->stand_ins.emplace(&tensor, inner);
  }
  return record_->graph().capture(owner->graph(), owner->stand_ins.at(&tensor));
}

Value Builder::emit(const graph::OpDef& op, graph::Name name, std::span<const Value> tensors,
                    const graph::Attrs& attrs) {
  return is_eager() ? run_now(op, tensors, attrs) : add_node(op, name, tensors, attrs);
}

Value Builder::apply(const graph::OpDef& op, NameRequest name, std::span<const Value> inputs,
                     const graph::Attrs& attrs) {
  const NestedScope scope(*this, name);
  return emit(op, scope.name(), convert_inputs(*this, op, inputs, attrs), attrs);
}

Value Builder::add_node(const graph::OpDef& op, graph::Name name, std::span<const Value> tensors,
                        const graph::Attrs& attrs) {
  runtime_.check_can_grow(*record_);
  std::array<graph::Output, kInlineInputs> few;
  std::vector<graph::Output> many(tensors.size() > kInlineInputs ? tensors.size() : 0);
  const std::span inputs(many.empty() ? few.data() : many.data(), tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) inputs[i] = output_of(tensors[i]);

  graph::Graph& graph = record_->graph();
  std::optional<BesideVariables> placement;
  if (!op.inputs.empty() && op.inputs[0].is_ref) placement.emplace(graph, op, inputs);
  const graph::NodeId id = graph.add(op, inputs, attrs, name);

  if (has_one_output(op)) return wrap_output(vm_, *record_, {id, 0});
  if (op.outputs.empty()) return wrap_operation(vm_, *record_, id);
  return wrap_outputs_of(vm_, *record_, id);
}

Value Builder::run_now(const graph::OpDef& op, std::span<const Value> tensors,
                       const graph::Attrs& attrs) {
  std::vector<Tensor> inputs;
  inputs.reserve(tensors.size());
  bool has_handles = false;
  for (const Value& tensor : tensors) {
    if (!tensor.is<EagerTensor>()) refuse_out_of_scope(tensor);
    inputs.push_back(tensor.get<EagerTensor>().value);
    has_handles |= !is_plain(inputs.back().dtype());
  }
  if (has_handles) await_variables_of(vm_, tensors);
  std::vector<Tensor> results;
  const bool draws = op.state == graph::State::kRandom;
  runtime_.execution().run_op(op, inputs, attrs, results, draws ? vm_.origin() : Origin{});

  std::vector<Value> outputs;
  outputs.reserve(results.size());
  for (Tensor& result : results) outputs.push_back(wrap_tensor(vm_, std::move(result)));
  if (runtime_.recorder != nullptr) runtime_.recorder->record(op, attrs, tensors, outputs);
  if (has_one_output(op)) return outputs[0];
  return op.outputs.empty() ? Value::none() : Value(vm_.list(std::move(outputs)));
}

}  // namespace graphloop::modules
