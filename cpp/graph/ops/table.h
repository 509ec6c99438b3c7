// The form of an entry in the op table, and the table's parts: one for each file in this folder.
//
// A signature is TensorFlow's OpDef, as `(inputs) -> (outputs) [attributes]`:
//
//   (values: N*T, axis: Tidx) -> (output: T) [N: int, T: type, Tidx: {index}=int32]
//
// An argument's type is a dtype or the name of a type attribute. `N*T` is a list, and `&T` a ref.
// An attribute is a bool, int, float, string, type, shape or func; a list (ints, floats, strings,
// types, shapes); or a type from a set such as `{number|bool}`. `?` is an unknown shape.
#pragma once

#include <span>
#include <string_view>

#include "graph/op_def.h"

namespace graphloop::graph::ops {

struct Entry {
  std::string_view name;
  std::string_view signature;
  ShapeRule shape;
  GradientRule gradient = nullptr;
  State state = State::kPure;
};

struct ElementwiseEntry {
  std::string_view name;
  std::string_view signature;
  std::string_view formula;
  GradientRule gradient;
  /// Its Python function, where that is an op of one or two inputs and no more: the namespaces, a
  /// colon, and the names. `tensorflow/_exports` says how namespaces are written. Every op is in
  /// `tf.raw_ops` without this.
  std::string_view function = {};
};

/// The gradient of an op through which none flows.
void no_gradient(GradientContext& g);

/// Fills in `op`'s inputs, outputs and attributes.
void parse_signature(std::string_view signature, OpDef& op);

std::span<const ElementwiseEntry> elementwise_ops();
std::span<const Entry> math_ops();
std::span<const Entry> reduction_ops();
std::span<const Entry> segment_ops();
std::span<const Entry> array_ops();
std::span<const Entry> joining_ops();
std::span<const Entry> slicing_ops();
std::span<const Entry> gather_ops();
std::span<const Entry> random_ops();
std::span<const Entry> nn_ops();
std::span<const Entry> image_ops();
std::span<const Entry> variable_ops();
std::span<const Entry> training_ops();
std::span<const Entry> control_flow_ops();
std::span<const Entry> tensor_array_ops();
std::span<const Entry> tensor_list_ops();
std::span<const Entry> io_ops();
std::span<const Entry> dataset_ops();
std::span<const Entry> python_ops();

}  // namespace graphloop::graph::ops
