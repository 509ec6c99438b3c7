// What a node adds to a GraphDef, counted without writing it.
#include "graph/node_def.h"

namespace graphloop::graph {
namespace {

int64_t suffix_length(uint32_t index) { return 1 + std::ssize(std::to_string(index)); }

}  // namespace

int64_t node_bytes(Node node, int64_t op_and_attrs) {
  const Graph& graph = node.graph();
  const auto name_length = [&](NodeId id) -> int64_t {
    return graph.names().length(graph.node(id).stored_name());
  };
  // This runs for every node, and nearly every length fits in one byte.
  const auto field = [](int64_t length) {
    return length < 128 ? length + 2 : delimited_bytes(length);
  };
  int64_t bytes = op_and_attrs + field(name_length(node.id()));
  for (const Output input : node.inputs()) {
    bytes += field(name_length(input.node) + (input.index == 0 ? 0 : suffix_length(input.index)));
  }
  for (const NodeId input : node.control_inputs()) bytes += field(1 + name_length(input));
  if (const int64_t device = std::ssize(node.device())) bytes += field(device);
  return field(bytes);
}

}  // namespace graphloop::graph
