// The `with scope(name, default_name, *values) as name:` that opens most functions of the API.
#pragma once

#include "modules/tensorflow/runtime.h"
#include "python/object/native.h"

namespace graphloop::modules {

/// Makes the graph of `values` the current one, and opens a unique name scope in it.
class ScopeBlock final : public python::Object {
 public:
  static const python::TypeSpec kType;
  ScopeBlock(GraphRecord* graph, python::Value name) : graph(graph), name(std::move(name)) {}

  GraphRecord* const graph;  ///< Null under eager execution, when the block does nothing.
  const python::Value name;  ///< Empty to stay in the same name scope; None or "" for the root.
  graph::Name outer_scope;
};

}  // namespace graphloop::modules
