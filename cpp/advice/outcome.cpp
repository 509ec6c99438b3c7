#include "advice/outcome.h"

#include <algorithm>

#include "base/process_bytes.h"
#include "base/text.h"
#include "graph/function.h"
#include "graph/graph_def.h"

namespace graphloop::advice {
namespace {

/// A run hands all of a graph's nodes to the runtime, whether it needs them or not.
int64_t process_bytes_of(const graph::Graph& graph, int64_t nodes_run) {
  return (graph.totals().nodes - nodes_run) * kProcessBytesPerNode +
         nodes_run * kProcessBytesPerRunNode + graph.totals().constant_bytes;
}

}  // namespace

int64_t process_bytes(const modules::Program& program) {
  int64_t bytes = 0;
  const std::vector<const modules::GraphInfo*> graphs = program.all_graphs();
  for (const modules::GraphInfo* info : graphs) {
    const modules::GraphInfo* root = info;
    while (root->kind == modules::GraphInfo::Kind::kBody && root->outer)
      root = graphs[*root->outer];
    const bool is_run_with_root = root != info && root->nodes_when_run > 0;
    bytes += process_bytes_of(*info->graph,
                              is_run_with_root ? info->graph->size() : info->nodes_when_run);
  }
  return bytes;
}

Outcome outcome_of(const modules::Program& program) {
  const modules::ProgramTotals totals = program.totals();
  Outcome outcome{.tensor_peak_bytes = totals.tensor_peak_bytes,
                  .traces = totals.traces,
                  .seconds = totals.seconds,
                  .finished = program.ending() == modules::Ending::kFinished,
                  .output = program.standard_output()};
  // A 1.x program may run eagerly too, and libraries trace for themselves only then.
  if (program.mode().mode == modules::Mode::kTf2 || !program.library_traces().empty()) {
    outcome.nodes = totals.nodes;
    outcome.graph_bytes = totals.graph_bytes;
    outcome.process_bytes = process_bytes(program);
    if (!outcome.finished) return outcome;
    outcome.nodes = 0;
    for (const modules::GraphInfo* info : program.counted_graphs()) {
      outcome.nodes += info->graph->size() + graph::inner_nodes(*info->graph);
    }
    return outcome;
  }
  for (const modules::GraphInfo* info : program.graphs()) {
    outcome.nodes = std::max<int64_t>(outcome.nodes, info->graph->size());
    outcome.graph_bytes = std::max(outcome.graph_bytes, graph::graph_def_bytes(*info->graph));
    outcome.process_bytes =
        std::max(outcome.process_bytes, process_bytes_of(*info->graph, info->nodes_when_run));
  }
  return outcome;
}

std::string describe_stop(const modules::ProgramError& error) {
  const std::string line =
      error.frames.empty() ? "" : cat(" on line ", error.frames.back().location.line);
  return cat("stopped with ", error.type, line, ", and what follows was not checked");
}

}  // namespace graphloop::advice
