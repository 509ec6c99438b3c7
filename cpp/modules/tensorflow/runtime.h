// TensorFlow's process-wide state, kept for one run: its graphs, which of them is current, its
// sessions, and who is listening. It outlives every Python object, which may so point into it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "exec/runtime.h"
#include "exec/session.h"
#include "graph/graph.h"
#include "modules/mode.h"
#include "modules/observer.h"
#include "python/object/value.h"

namespace graphloop::modules {

/// An eager tensor that a function's graph uses, and the Placeholder or Const for it there.
struct EagerCapture {
  python::Value tensor;
  graph::Output inner;
};

struct GraphRecord {
  GraphInfo info;
  GraphRecord* outer = nullptr;  ///< The graph that it may capture from.
  python::Value object;          ///< Its `tf.Graph`.
  python::Value collections;

  /// In order of first use. A body within a trace has only Consts: the trace has its Placeholders.
  std::vector<EagerCapture> eager_captures;
  /// The same, by the address of the eager tensor.
  std::unordered_map<const python::Object*, graph::Output> stand_ins;
  /// The Tensor and Operation objects now alive, so that one node is always one object. First
  /// outputs, which nearly all tensors are, go by node and so need no hashing.
  std::vector<python::Object*> live_first_outputs;
  std::unordered_map<uint64_t, python::Object*> live_objects;
  /// What `get_operations` has listed so far.
  std::vector<python::Value> operations;

  graph::Graph& graph() const { return *info.graph; }
  bool is_function() const { return info.kind != GraphInfo::Kind::kTopLevel; }
};

struct OpenSession {
  GraphRecord* graph;
  exec::Session session;
};

/// Hears each op that runs eagerly: what a GradientTape needs.
class EagerRecorder {
 public:
  virtual ~EagerRecorder() = default;
  /// The values are EagerTensors, with lists flattened. `attrs` are only those that were given.
  virtual void record(const graph::OpDef& op, const graph::Attrs& attrs,
                      std::span<const python::Value> inputs,
                      std::span<const python::Value> outputs) = 0;
};

class Runtime {
 public:
  struct Settings {
    ModeChoice mode;
    int64_t node_limit = INT64_MAX;
    bool enforce_finalize = true;
    exec::Options execution;
    std::vector<Observer*> observers;
  };

  explicit Runtime(python::Vm& vm) : vm_(vm) {}
  static Runtime& of(python::Vm& vm);
  /// Called once, before the program starts.
  void configure(Settings settings);

  const ModeChoice& mode() const { return settings_.mode; }
  /// For a program that turns out to need it, before it has used TensorFlow.
  void use_v1_api();
  /// Whether 2.x's behaviour is on: resource variables, shapes of plain integers, and control flow
  /// as functions. Eager execution is a switch of its own.
  bool is_tf2() const { return v2_behavior_; }
  void set_v2_behavior(bool enabled) { v2_behavior_ = enabled; }
  exec::Runtime& execution() { return *execution_; }
  std::span<Observer* const> observers() const { return settings_.observers; }

  // Graphs.

  /// Where an op with no symbolic input goes. Null while ops run eagerly.
  GraphRecord* current_graph() {
    if (!stack_.empty()) return stack_.back();
    return eager_ ? nullptr : &global_graph();
  }
  bool executing_eagerly() const { return stack_.empty() ? eager_ : stack_.back() == nullptr; }
  /// The current graph if it is a function's, else null.
  GraphRecord* traced_graph() const {
    GraphRecord* top = stack_.empty() ? nullptr : stack_.back();
    return top != nullptr && top->is_function() ? top : nullptr;
  }
  /// `tf.get_default_graph()`, which gives a graph even while ops run eagerly.
  GraphRecord& default_graph();
  /// Whether a function is being traced, even if ops run eagerly for the moment.
  bool is_tracing() const;
  /// What `current_graph` was before any function began to be traced.
  GraphRecord* outermost_graph();
  /// Null stands for eager execution.
  void push_graph(GraphRecord* graph) { stack_.push_back(graph); }
  void pop_graph();
  void reset_default_graph();
  void set_eager(bool eager) { eager_ = eager; }
  /// The Python class of the default graph.
  void set_graph_class(python::Type& cls) { graph_class_ = &cls; }

  GraphRecord& add_graph(python::Value object, GraphInfo::Kind kind, std::string name,
                         GraphRecord* outer);
  const std::deque<GraphRecord>& graphs() const { return graphs_; }

  /// Lists a trace in the report, and tells the observers.
  void finish_trace(const TraceEvent& trace);
  std::span<const GraphInfo* const> finished_traces() const { return traces_; }

  void finalize(const GraphRecord& graph) const;
  /// Raises if `graph` may take no more nodes, because it is finalized or too large.
  void check_can_grow(const GraphRecord& graph) const;
  /// Throws LimitError if `nodes` are more than the run may have.
  void check_node_count(int64_t nodes) const;

  // Sessions.

  uint32_t open_session(GraphRecord& graph);
  /// Null once it is closed.
  OpenSession* find_session(uint32_t serial);
  void close_session(uint32_t serial);
  /// Shows the observers the variables of each session that is still open, and leaves it so.
  void report_open_sessions() const;
  /// Nothing is told to anyone afterwards.
  void forget_observers() { settings_.observers.clear(); }

  /// `cast`, but a large array that is converted again and again shares one result, as it would
  /// share one buffer had it needed no cast.
  Tensor shared_cast(const Tensor& source, DType dtype);

  /// Whether a value is a sketch's stand-in for what is not known. In a graph it converts to a
  /// tensor of unknown shape, which its attribute `_tensor` may hold already.
  bool is_unknown(const python::Value& value) const {
    return value.is_object() && &value.object()->type() == unknown_class;
  }

  const python::Type* unknown_class = nullptr;
  EagerRecorder* recorder = nullptr;
  int64_t session_runs = 0;
  int64_t longest_concatenation = 0;
  /// How many traces had been finished when the default graph was last reset.
  int64_t traces_at_reset = 0;
  bool described_graph_tensor = false;
  /// The `tf.DType` objects, made on first use.
  std::array<python::Value, 64> dtype_objects;

 private:
  struct RememberedCast {
    Tensor source;
    Tensor result;
  };

  GraphRecord& global_graph();
  void report_session(uint32_t serial, const OpenSession& open) const;

  python::Vm& vm_;
  Settings settings_;
  std::unique_ptr<exec::Runtime> execution_;
  std::deque<GraphRecord> graphs_;
  std::vector<GraphRecord*> stack_;
  GraphRecord* global_graph_ = nullptr;
  python::Type* graph_class_ = nullptr;
  bool eager_ = false;
  bool v2_behavior_ = false;
  std::vector<const GraphInfo*> traces_;
  std::map<uint32_t, OpenSession> sessions_;
  uint32_t next_session_ = 0;
  std::vector<RememberedCast> casts_;
};

}  // namespace graphloop::modules
