// Computes the tensors that a finished program left in its globals and never fetched. It uses a
// session and a budget of its own, so the program's figures stay as they were.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "advice/verify/behaviour.h"
#include "exec/session.h"
#include "modules/program.h"
#include "modules/tensorflow/describe.h"

namespace graphloop::advice {

/// The options for a further run, which takes neither the GPU nor the output of the first.
exec::Options on_the_cpu(exec::Options options);

/// The tensors and variables in the main module's globals, and in the lists and objects there.
std::map<std::string, modules::Description> tensors_in_globals(const modules::Program& program);

class UnfetchedTensors {
 public:
  UnfetchedTensors(const modules::Program& program, int64_t memory_limit);

  Status step(Deadline deadline);
  /// By path. Empty if they could not be computed.
  std::map<std::string, Digest>& values() { return values_; }

 private:
  void prepare(const graph::Graph& graph);

  Budget budget_;
  Files files_;
  exec::Runtime runtime_;
  const graph::Graph* graph_ = nullptr;  ///< Until it has been prepared.
  std::optional<exec::Session> session_;
  std::optional<exec::Run> run_;
  std::vector<std::string> paths_;
  std::vector<graph::Output> fetches_;
  std::vector<exec::Feed> feeds_;
  std::vector<graph::NodeId> initializers_;
  size_t initialized_ = 0;
  std::map<std::string, Digest> values_;
};

}  // namespace graphloop::advice
