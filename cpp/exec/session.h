// Running graphs. A session holds the state of one graph's variables and other resources, and the
// plans that it has made. A run is one `sess.run` or one call of a function, and can pause.
//
//   Run run = session.start({.fetches = fetches, .feeds = feeds});
//   while (run.step(Deadline::after(0.01)) != Status::kDone) show_progress();
//   use(run.results());
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/deadline.h"
#include "exec/runtime.h"
#include "exec/variable.h"
#include "graph/function.h"
#include "graph/graph.h"

namespace graphloop::exec {

class Executor;
struct SessionState;

/// Stands in for any tensor outside a loop or cond. The caller has checked its dtype and shape.
struct Feed {
  graph::Output tensor;
  Tensor value;
};

/// The spans need to last only for the call of `Session::start`.
struct Request {
  std::span<const graph::Output> fetches;
  std::span<const graph::NodeId> targets;  ///< Operations to run for their effects.
  std::span<const Feed> feeds;

  /// Leaves no trace: when the Run is destroyed, variables, iterators, random streams and
  /// statistics are as they were, and it has written no output and no file.
  bool dry = false;
};

class Run {
 public:
  explicit Run(std::unique_ptr<Executor> executor);
  Run(Run&& other) noexcept;
  Run& operator=(Run&& other) noexcept;
  /// Abandons what is left to do.
  ~Run();

  /// Plans and executes. Throws OpError or LimitError, after which the run is over. The clock is
  /// read only after some tens of microseconds of work, so a small run never pauses.
  Status step(Deadline deadline);

  /// After kDone, one for each fetch or function output. Some may share a buffer with a variable,
  /// a constant or a feed, so write only to one that `is_unique`.
  std::span<Tensor> results();

  /// After kDone: drops the results and ends the Run, so that the next can start sooner.
  void recycle();

  /// Steps to the end without pausing, and so without the GPU.
  std::vector<Tensor> finish();

 private:
  std::unique_ptr<Executor> executor_;
};

class Session {
 public:
  /// The graph may go on growing. It is null for a session that only calls functions.
  Session(Runtime& runtime, std::shared_ptr<const graph::Graph> graph);

  /// Runs only what the fetches and targets depend on. Where that leaves the order open, a variable
  /// is read before it is written, and a fetched 1.x variable shows its value at the end.
  /// The Run keeps the session's state alive.
  Run start(const Request& request);

  /// One argument for each of `function->inputs`; a variable is passed as its handle.
  Run call(const graph::FunctionPtr& function, std::span<const Tensor> arguments, bool dry = false);

  struct NamedValue {
    graph::NodeId node;
    Tensor value;
  };
  /// The initialised variables of the graph, in order of creation.
  std::vector<NamedValue> variables() const;

  /// For the rest of this layer.
  SessionState& state() { return *state_; }

 private:
  std::shared_ptr<SessionState> state_;
};

}  // namespace graphloop::exec
