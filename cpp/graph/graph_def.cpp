// GraphDef and FunctionDef, with the field numbers of TensorFlow's .proto files.
#include "graph/graph_def.h"

#include <unordered_set>

#include "base/error.h"
#include "base/text.h"
#include "graph/function.h"
#include "graph/node_def.h"

namespace graphloop::graph {
namespace {

/// The GraphDef version that TensorFlow 2.19 writes.
constexpr int64_t kProducer = 2129;

class FunctionWriter {
 public:
  FunctionWriter(ProtoWriter& out, const Function& function)
      : out_(&out), function_(&function), graph_(function.graph.get()) {
    for (const Output input : function.inputs) parameters_.insert(input.node);
  }

  void write() const {
    write_signature();
    for (NodeId id = 0; id < graph_->size(); ++id) {
      if (!parameters_.contains(id)) write_node(graph_->node(id));
    }
    for (size_t i = 0; i < function_->outputs.size(); ++i) {
      write_entry({4, "ret"}, result_name(i), tensor_name(function_->outputs[i]));
    }
    if (graph_->last_effect() != kNoNode) {
      write_entry({6, "control_ret"}, kEffects, graph_->node(graph_->last_effect()).name());
    }
  }

 private:
  static constexpr std::string_view kEffects = "effects";

  // Node names cannot start with an underscore, so these meet none.
  static std::string parameter_name(NodeId node) { return cat("_in", node); }
  static std::string result_name(size_t index) { return cat("out", index); }

  /// Within a function, a tensor is "node:argument:position".
  std::string tensor_name(Output tensor) const {
    if (parameters_.contains(tensor.node)) return parameter_name(tensor.node);
    const Node node = graph_->node(tensor);
    size_t position = tensor.index;
    const ArgDef* arg = node.op().outputs.data();
    for (; position >= arg_size(*arg, node.attrs()); ++arg)
      position -= arg_size(*arg, node.attrs());
    return cat(node.name(), ":", arg->name, ":", position);
  }

  void write_signature() const {
    out_->begin_message({1, "signature"});
    out_->write_string({1, "name"}, function_->name);
    for (const Output input : function_->inputs) {
      write_arg({2, "input_arg"}, parameter_name(input.node), input);
    }
    for (size_t i = 0; i < function_->outputs.size(); ++i) {
      write_arg({3, "output_arg"}, result_name(i), function_->outputs[i]);
    }
    if (graph_->is_stateful()) out_->write_bool({17, "is_stateful"}, true);
    if (graph_->last_effect() != kNoNode) out_->write_string({20, "control_output"}, kEffects);
    out_->end_message();
  }

  void write_arg(Field field, std::string_view name, Output tensor) const {
    out_->begin_message(field);
    out_->write_string({1, "name"}, name);
    write_dtype(*out_, {3, "type"}, graph_->dtype(tensor));
    out_->end_message();
  }

  void write_node(Node node) const {
    Strings inputs;
    for (const Output input : node.inputs()) inputs.push_back(tensor_name(input));
    for (const NodeId input : node.control_inputs()) {
      inputs.push_back(cat(
          "^", parameters_.contains(input) ? parameter_name(input) : graph_->node(input).name()));
    }
    out_->begin_message({3, "node_def"});
    write_node_def(*out_, node, inputs);
    out_->end_message();
  }

  void write_entry(Field field, std::string_view key, std::string_view value) const {
    out_->begin_message(field);
    out_->write_string({1, "key"}, key);
    out_->write_string({2, "value"}, value);
    out_->end_message();
  }

  ProtoWriter* out_;
  const Function* function_;
  const Graph* graph_;
  std::unordered_set<NodeId> parameters_;
};

void write_library_and_versions(ProtoWriter& out, const Graph& graph) {
  if (!graph.functions().empty()) {
    out.begin_message({2, "library"});
    for (const FunctionPtr& function : library_of(graph)) {
      out.begin_message({1, "function"});
      FunctionWriter(out, *function).write();
      out.end_message();
    }
    out.end_message();
  }
  out.begin_message({4, "versions"});
  out.write_int({1, "producer"}, kProducer);
  out.end_message();
}

std::string write_graph_def(const Graph& graph, ProtoWriter::Form form) {
  check_graph_def_size(graph);
  // Shared constants let a graph describe far more than fits in memory. Text escapes most bytes.
  graph.budget().require(graph_def_bytes(graph) * (form == ProtoWriter::Form::kText ? 4 : 1));
  ProtoWriter out(form);
  for (NodeId id = 0; id < graph.size(); ++id) {
    out.begin_message({1, "node"});
    write_node_def(out, graph.node(id), input_names(graph.node(id)));
    out.end_message();
  }
  write_library_and_versions(out, graph);
  return out.take();
}

}  // namespace

int64_t graph_def_bytes(const Graph& graph) {
  ProtoWriter out(ProtoWriter::Form::kCount);
  write_library_and_versions(out, graph);
  return graph.totals().node_bytes + out.size();
}

void check_graph_def_size(const Graph& graph) {
  if (graph_def_bytes(graph) >= kGraphDefLimit) {
    throw Error("ValueError", "GraphDef cannot be larger than 2GB.");
  }
}

std::string graph_def_binary(const Graph& graph) {
  return write_graph_def(graph, ProtoWriter::Form::kBinary);
}

std::string graph_def_text(const Graph& graph) {
  return write_graph_def(graph, ProtoWriter::Form::kText);
}

std::string node_def_text(Node node) {
  ProtoWriter out(ProtoWriter::Form::kText);
  write_node_def(out, node, input_names(node));
  return out.take();
}

}  // namespace graphloop::graph
