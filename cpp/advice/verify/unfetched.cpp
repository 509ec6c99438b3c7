#include "advice/verify/unfetched.h"

#include <cmath>

#include "base/text.h"
#include "python/object/function.h"
#include "python/vm/vm.h"
#include "tensor/cast.h"

namespace graphloop::advice {
namespace {

using Described = modules::Description::Kind;
constexpr int kDeepestPath = 2;
constexpr size_t kMostLeftovers = 256;
constexpr size_t kItemsAtEachEnd = 4;

void gather_tensors(python::Vm& vm, const std::string& path, const python::Value& value, int depth,
                    std::map<std::string, modules::Description>& found) {
  if (!value.is_object() || found.size() >= kMostLeftovers) return;
  modules::Description described = modules::describe(vm, value);
  if (described.kind == Described::kGraphTensor || described.kind == Described::kVariable) {
    found.emplace(path, std::move(described));
    return;
  }
  if (depth == kDeepestPath || described.kind != Described::kOther) return;
  if (const auto* items = python::sequence_items(value)) {
    for (size_t i = 0; i < items->size(); ++i) {
      if (i == kItemsAtEachEnd && items->size() > 2 * i) i = items->size() - kItemsAtEachEnd;
      gather_tensors(vm, cat(path, "[", i, "]"), (*items)[i], depth + 1, found);
    }
  } else if (value.is<python::Instance>() && value.object()->attributes() != nullptr) {
    for (const python::Dict::Entry& entry : *value.object()->attributes()) {
      const auto* name = entry.key.as<python::Str>();
      if (name == nullptr || name->text().starts_with('_')) continue;
      gather_tensors(vm, cat(path, ".", name->text()), entry.value, depth + 1, found);
    }
  }
}

/// Floats between 0.1 and 0.9, and integers that are valid as indices.
Tensor example_input(Budget& budget, const graph::TensorType& type) {
  Shape shape = type.shape.has_rank() ? type.shape : Shape{};
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape[axis] == Shape::kUnknown) shape[axis] = 2;
  }
  if (!is_floating(type.dtype)) return Tensor::zeros(budget, type.dtype, shape);
  Tensor input(budget, DType::kFloat64, shape);
  double phase = 0;
  for (double& element : input.mutable_values<double>()) element = 0.5 + 0.4 * std::sin(++phase);
  return cast(budget, input, type.dtype);
}

}  // namespace

exec::Options on_the_cpu(exec::Options options) {
  options.gpu = nullptr;
  options.write = nullptr;
  if (options.backend == exec::Backend::kWebGpu) options.backend = exec::Backend::kAuto;
  return options;
}

std::map<std::string, modules::Description> tensors_in_globals(const modules::Program& program) {
  std::map<std::string, modules::Description> found;
  const python::Dict* globals = program.vm().main_module().attributes();
  if (globals == nullptr) return found;
  for (const python::Dict::Entry& entry : *globals) {
    const auto* name = entry.key.as<python::Str>();
    if (name != nullptr && name->text() != "_")
      gather_tensors(program.vm(), name->text(), entry.value, 0, found);
  }
  return found;
}

UnfetchedTensors::UnfetchedTensors(const modules::Program& program, int64_t memory_limit)
    : budget_(memory_limit),
      files_(budget_),
      runtime_(budget_, files_, on_the_cpu(program.execution().options())) {
  const modules::GraphInfo* largest = nullptr;
  for (const modules::GraphInfo* info : program.graphs()) {
    if (info->kind != modules::GraphInfo::Kind::kTopLevel) continue;
    if (largest == nullptr || info->graph->size() >= largest->graph->size()) largest = info;
  }
  for (const auto& [path, tensor] : tensors_in_globals(program)) {
    if (tensor.kind != Described::kGraphTensor || tensor.graph != largest ||
        !is_plain(tensor.dtype))
      continue;
    if (largest->graph->node(tensor.output).context() != graph::kRootContext) continue;
    paths_.push_back(path);
    fetches_.push_back(tensor.output);
  }
  if (!fetches_.empty()) session_.emplace(runtime_, largest->graph);
  graph_ = largest != nullptr ? largest->graph.get() : nullptr;
}

void UnfetchedTensors::prepare(const graph::Graph& graph) {
  std::vector<bool> has_initializer(graph.size());
  for (graph::NodeId id = 0; id < graph.size(); ++id) {
    const graph::Node node = graph.node(id);
    const std::string_view op = node.op().name;
    if (op == "Placeholder") {
      feeds_.push_back({node.output(), example_input(budget_, graph.type(node.output()))});
    } else if ((op == "Assign" || op == "AssignVariableOp") &&
               !has_initializer[node.input(0).node]) {
      has_initializer[node.input(0).node] = true;
      initializers_.push_back(id);
    }
  }
}

Status UnfetchedTensors::step(Deadline deadline) {
  try {
    if (session_ && graph_ != nullptr) prepare(*std::exchange(graph_, nullptr));
    while (session_) {
      const bool initializing = initialized_ < initializers_.size();
      if (!run_) {
        exec::Request request{.feeds = feeds_};
        if (initializing) request.targets = {&initializers_[initialized_], 1};
        if (!initializing) request.fetches = fetches_;
        run_ = session_->start(request);
      }
      if (const Status status = run_->step(deadline); status != Status::kDone) return status;
      for (size_t i = 0; !initializing && i < paths_.size(); ++i) {
        values_.emplace(paths_[i], Digest(run_->results()[i]));
      }
      run_.reset();
      ++initialized_;
      if (!initializing) session_.reset();
    }
  } catch (const Error&) {
    values_.clear();
  } catch (const LimitError&) {
    values_.clear();
  }
  run_.reset();
  session_.reset();
  return Status::kDone;
}

}  // namespace graphloop::advice
