// A graph as TensorFlow's GraphDef, function library included.
#pragma once

#include <cstdint>
#include <string>

#include "graph/graph.h"

namespace graphloop::graph {

inline constexpr int64_t kGraphDefLimit = int64_t{1} << 31;

/// `as_graph_def().ByteSize()`, with nothing serialised. Constant time, but for the library.
int64_t graph_def_bytes(const Graph& graph);

/// Throws 1.x's ValueError, "GraphDef cannot be larger than 2GB.", if it is.
void check_graph_def_size(const Graph& graph);

/// The contents of a .pb file. Checks the size first, as does `graph_def_text`.
std::string graph_def_binary(const Graph& graph);

/// The contents of a .pbtxt file, as `print(graph.as_graph_def())` shows it.
std::string graph_def_text(const Graph& graph);

/// As `print(operation.node_def)` shows it.
std::string node_def_text(Node node);

}  // namespace graphloop::graph
