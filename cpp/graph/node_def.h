// A node as TensorFlow's NodeDef, and the size of one without writing it.
#pragma once

#include <cstdint>
#include <string>

#include "graph/graph.h"
#include "graph/proto_writer.h"

namespace graphloop::graph {

/// Writes the fields of a NodeDef. The caller spells the inputs, since a function does so
/// otherwise.
void write_node_def(ProtoWriter& out, Node node, const Strings& inputs);

/// As a GraphDef spells them: "x", "split:1", "^init".
Strings input_names(Node node);

void write_dtype(ProtoWriter& out, Field field, DType dtype);

int64_t op_and_attr_bytes(const OpDef& op, const Attrs& attrs);

/// Of a Const's attribute `value`.
int64_t value_attr_bytes(const Tensor& value, int64_t stored_elements);
int64_t scalar_attr_bytes(DType dtype, uint64_t bits);

/// Of a whole node within a GraphDef, given those of its op and attributes.
int64_t node_bytes(Node node, int64_t op_and_attrs);

}  // namespace graphloop::graph
