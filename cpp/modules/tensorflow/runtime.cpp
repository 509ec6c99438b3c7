// Keeps the books of a run's graphs and sessions.
#include "modules/tensorflow/runtime.h"

#include <algorithm>

#include "base/text.h"
#include "modules/tensorflow/objects.h"
#include "python/python.h"
#include "tensor/cast.h"

namespace graphloop::modules {
namespace {

constexpr int64_t kSmallestSharedCast = 1 << 14;
constexpr size_t kRememberedCasts = 4;

}  // namespace

Runtime& Runtime::of(python::Vm& vm) { return vm.state<Runtime>(); }

void Runtime::configure(Settings settings) {
  settings_ = std::move(settings);
  eager_ = mode().starts_eager;
  v2_behavior_ = !mode().v1_api;
  execution_ = std::make_unique<exec::Runtime>(vm_.budget(), vm_.files(), settings_.execution);
}

void Runtime::use_v1_api() {
  settings_.mode.v1_api = true;
  settings_.mode.starts_eager = eager_ = v2_behavior_ = false;
}

/// Made on first use, as in TensorFlow, which fixes its place among the program's graphs.
GraphRecord& Runtime::global_graph() {
  if (global_graph_ == nullptr) {
    const auto object =
        vm_.make_as<GraphObject>(graph_class_ != nullptr ? *graph_class_ : vm_.type<GraphObject>());
    global_graph_ = &add_graph(object, GraphInfo::Kind::kTopLevel, "graph", nullptr);
  }
  return *global_graph_;
}

GraphRecord& Runtime::default_graph() {
  GraphRecord* current = current_graph();
  return current != nullptr ? *current : global_graph();
}

bool Runtime::is_tracing() const {
  return std::ranges::any_of(
      stack_, [](const GraphRecord* graph) { return graph != nullptr && graph->is_function(); });
}

GraphRecord* Runtime::outermost_graph() {
  const auto found = std::find_if(stack_.rbegin(), stack_.rend(), [](const GraphRecord* graph) {
    return graph == nullptr || !graph->is_function();
  });
  if (found != stack_.rend()) return *found;
  return eager_ ? nullptr : &global_graph();
}

void Runtime::pop_graph() {
  if (stack_.empty()) throw Error("AssertionError", "No graph has been made the default one.");
  stack_.pop_back();
}

void Runtime::reset_default_graph() {
  if (!stack_.empty()) {
    throw Error("AssertionError",
                "Do not use tf.reset_default_graph() to clear nested graphs. If you need a cleared "
                "graph, exit the nesting and create a new graph.");
  }
  global_graph_ = nullptr;
  traces_at_reset = std::ssize(traces_);
}

GraphRecord& Runtime::add_graph(python::Value object, GraphInfo::Kind kind, std::string name,
                                GraphRecord* outer) {
  const auto graph_kind = kind == GraphInfo::Kind::kTopLevel ? graph::Graph::Kind::kTopLevel
                                                             : graph::Graph::Kind::kFunction;
  GraphRecord record;
  record.info = {.serial = static_cast<uint32_t>(graphs_.size()),
                 .kind = kind,
                 .name = std::move(name),
                 .origin = vm_.origin(),
                 .outer = outer != nullptr ? std::optional(outer->info.serial) : std::nullopt,
                 .graph = std::make_shared<graph::Graph>(
                     vm_.budget(), graph_kind, outer != nullptr ? &outer->graph() : nullptr)};
  record.outer = outer;
  record.object = std::move(object);
  record.collections = vm_.dict();

  GraphRecord& added = graphs_.emplace_back(std::move(record));
  added.object.get<GraphObject>().record = &added;
  return added;
}

void Runtime::finish_trace(const TraceEvent& trace) {
  traces_.push_back(trace.graph);
  for (Observer* observer : observers()) observer->on_trace(trace);
}

void Runtime::finalize(const GraphRecord& graph) const {
  for (Observer* observer : observers()) observer->on_finalized(graph.info, vm_.origin());
  if (settings_.enforce_finalize) graph.graph().finalize();
}

void Runtime::check_can_grow(const GraphRecord& graph) const {
  if (graph.graph().finalized()) {
    for (Observer* observer : observers()) observer->on_refused(graph.info, vm_.origin());
    throw Error("RuntimeError", "Graph is finalized and cannot be modified.");
  }
  check_node_count(int64_t{graph.graph().size()} + 1);
}

void Runtime::check_node_count(int64_t nodes) const {
  if (nodes <= settings_.node_limit) return;
  throw LimitError("nodes",
                   cat("the program made more than ", format_count(settings_.node_limit), " nodes"),
                   Setting::kNodes);
}

uint32_t Runtime::open_session(GraphRecord& graph) {
  sessions_.emplace(next_session_, OpenSession{&graph, {*execution_, graph.info.graph}});
  return next_session_++;
}

OpenSession* Runtime::find_session(uint32_t serial) {
  const auto found = sessions_.find(serial);
  return found != sessions_.end() ? &found->second : nullptr;
}

void Runtime::close_session(uint32_t serial) {
  const auto closed = sessions_.extract(serial);
  if (!closed.empty()) report_session(serial, closed.mapped());
}

void Runtime::report_open_sessions() const {
  for (const auto& [serial, open] : sessions_) report_session(serial, open);
}

void Runtime::report_session(uint32_t serial, const OpenSession& open) const {
  if (observers().empty()) return;
  std::vector<VariableValue> variables;
  for (const auto& [node, value] : open.session.variables()) {
    const graph::Node made = open.graph->graph().node(node);
    variables.push_back({made.name(), value, made.origin()});
  }
  for (Observer* observer : observers()) {
    observer->on_session_closed(serial, open.graph->info, variables);
  }
}

Tensor Runtime::shared_cast(const Tensor& source, DType dtype) {
  // A source that no array shares is a temporary, and cannot come again.
  if (source.dtype() == dtype || source.size() < kSmallestSharedCast || source.is_unique()) {
    return cast(vm_.budget(), source, dtype);
  }
  for (const auto& [known, result] : casts_) {
    const bool same = known.buffer() == source.buffer() && known.shape() == source.shape();
    if (same && result.dtype() == dtype) return result;
  }
  std::erase_if(casts_, [](const RememberedCast& each) { return each.source.is_unique(); });
  if (casts_.size() == kRememberedCasts) casts_.erase(casts_.begin());
  return casts_.emplace_back(RememberedCast{source, cast(vm_.budget(), source, dtype)}).result;
}

}  // namespace graphloop::modules
