// What a run tells those who study it. Nodes themselves need no event: a graph only grows and each
// node keeps its Origin, so an observer reads them from the graph whenever it likes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/origin.h"
#include "graph/graph.h"
#include "tensor/tensor.h"

namespace graphloop::modules {

/// A graph that the program made. It lives as long as its Program does.
struct GraphInfo {
  enum class Kind : uint8_t {
    kTopLevel,  ///< A tf.Graph, the default one included.
    kTrace,     ///< One trace of a tf.function.
    kBody,      ///< A condition, body or branch within `outer`, or a function of tf.data.
  };

  uint32_t serial = 0;  ///< Its index in `Program::all_graphs()`.
  Kind kind = Kind::kTopLevel;
  std::string name = "graph";  ///< For a trace, its function's.
  Origin origin;               ///< Where it was made.
  std::optional<uint32_t> outer;
  std::shared_ptr<graph::Graph> graph;
  graph::NodeId nodes_when_run = 0;  ///< Its size when it was last run or called.
  bool is_library = false;  ///< An outermost trace that Keras or TensorFlow made for itself.
};

/// One `Session.run`, also when `eval`, `Operation.run` or a Saver makes it.
struct RunEvent {
  const GraphInfo* graph = nullptr;
  uint32_t session = 0;  ///< Sessions are numbered from 0 as they are made.
  Origin origin;
  std::span<const graph::Output> fetches;
  std::span<const graph::NodeId> targets;
  std::span<const graph::Output> feeds;
};

struct VariableValue {
  std::string name;
  Tensor value;
  Origin origin;
};

/// Why a tf.function was traced.
struct TraceReason {
  enum class Kind : uint8_t { kFirst, kPythonValue, kShape, kDType, kStructure, kObject };

  Kind kind = Kind::kFirst;
  std::string argument;  ///< The parameter that differs from the previous trace's.
  std::string before;
  std::string after;
};

struct TraceEvent {
  const GraphInfo* graph = nullptr;
  uint32_t function = 0;   ///< tf.function objects are numbered from 0 as they are made.
  Origin function_origin;  ///< Where `tf.function` was applied.
  Location definition;     ///< The `def` or `lambda`.
  Origin call;
  TraceReason reason;
};

/// A library has repeated something, where no loop of the program's need show it.
struct RepeatEvent {
  enum class Kind : uint8_t {
    kConcatenation,  ///< A dataset is the last of a chain of `count` concatenations.
    kUnrolledSteps,  ///< A recurrent layer has copied its cell into a graph `count` times.
  };

  Kind kind = Kind::kConcatenation;
  int64_t count = 0;
  Origin origin;
  SiteId declared = 0;  ///< Where the layer was made.
  int64_t nodes = 0;    ///< That the copies added.
  int64_t bytes = 0;
};

/// What a node stands for, where a sketch does not know.
enum class Unknown : uint8_t {
  kValue,  ///< A tensor, or data that became one.
  kData,   ///< An array from a file, which became a constant.
  kOps,    ///< All that some call would have built.
  kModel,  ///< The same, with variables among it.
};

/// What an event points to is valid only during the call, but for a GraphInfo.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_finalized(const GraphInfo& /*graph*/, Origin /*origin*/) {}
  /// A finalized graph is about to refuse a node.
  virtual void on_refused(const GraphInfo& /*graph*/, Origin /*origin*/) {}

  virtual void on_unknown(const GraphInfo& /*graph*/, graph::NodeId /*node*/, Unknown /*kind*/) {}

  virtual void on_run(const RunEvent& /*run*/) {}
  /// The run succeeded. `values` has one tensor for each of its fetches.
  virtual void on_fetched(const RunEvent& /*run*/, std::span<const Tensor> /*values*/) {}
  /// A session was closed or dropped, or the program ended with it open.
  virtual void on_session_closed(uint32_t /*session*/, const GraphInfo& /*graph*/,
                                 std::span<const VariableValue> /*variables*/) {}

  virtual void on_repeat(const RepeatEvent& /*repeat*/) {}

  /// A trace is complete: one of the program's functions, or an outermost one of a library's.
  virtual void on_trace(const TraceEvent& /*trace*/) {}
  /// A tf.function that was called eagerly gave these tensors.
  virtual void on_function_result(const GraphInfo& /*trace*/, Origin /*call*/,
                                  std::span<const Tensor> /*values*/) {}
};

}  // namespace graphloop::modules
