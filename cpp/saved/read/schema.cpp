// The table of messages and fields, and the names of dtypes.
#include "saved/read/schema.h"

#include <array>

#include "base/text.h"

namespace graphloop::saved {
namespace {

constexpr Field nested(uint32_t number, std::string_view name, Message (*fields)(),
                       Role role = Role::kNone) {
  return {number, name, Type::kMessage, Presence::kAlways, role, fields};
}

constexpr Field plain(uint32_t number, std::string_view name, Type type, Role role = Role::kNone) {
  return {number, name, type, Presence::kUnlessZero, role};
}

constexpr Field always(uint32_t number, std::string_view name, Type type, Role role = Role::kNone) {
  return {number, name, type, Presence::kAlways, role};
}

constexpr Field packed(uint32_t number, std::string_view name, Type type) {
  return {number, name, type, Presence::kPacked};
}

Message tensor_fields();
Message attr_entry_fields();

Message unknown_fields() { return {}; }

Message dim_fields() {
  static constexpr std::array kFields = {plain(1, "size", Type::kInt, Role::kDimSize),
                                         plain(2, "name", Type::kString)};
  return kFields;
}

Message shape_fields() {
  static constexpr std::array kFields = {nested(2, "dim", dim_fields, Role::kDim),
                                         plain(3, "unknown_rank", Type::kInt)};
  return kFields;
}

Message dtype_and_shape_fields() {
  static constexpr std::array kFields = {plain(1, "dtype", Type::kDType),
                                         nested(2, "shape", shape_fields)};
  return kFields;
}

Message resource_handle_fields() {
  static constexpr std::array kFields = {plain(1, "device", Type::kString),
                                         plain(2, "container", Type::kString),
                                         plain(3, "name", Type::kString),
                                         plain(4, "hash_code", Type::kInt),
                                         plain(5, "maybe_type_name", Type::kString),
                                         nested(6, "dtypes_and_shapes", dtype_and_shape_fields)};
  return kFields;
}

Message variant_fields() {
  static constexpr std::array kFields = {plain(1, "type_name", Type::kString),
                                         plain(2, "metadata", Type::kString),
                                         nested(3, "tensors", tensor_fields)};
  return kFields;
}

Message tensor_fields() {
  static constexpr std::array kFields = {plain(1, "dtype", Type::kDType, Role::kDType),
                                         nested(2, "tensor_shape", shape_fields, Role::kWayIn),
                                         plain(3, "version_number", Type::kInt),
                                         plain(4, "tensor_content", Type::kString),
                                         packed(5, "float_val", Type::kFloat),
                                         packed(6, "double_val", Type::kDouble),
                                         packed(7, "int_val", Type::kInt),
                                         always(8, "string_val", Type::kString),
                                         packed(9, "scomplex_val", Type::kFloat),
                                         packed(10, "int64_val", Type::kInt),
                                         packed(11, "bool_val", Type::kInt),
                                         packed(12, "dcomplex_val", Type::kDouble),
                                         packed(13, "half_val", Type::kInt),
                                         nested(14, "resource_handle_val", resource_handle_fields),
                                         nested(15, "variant_val", variant_fields),
                                         packed(16, "uint32_val", Type::kInt),
                                         packed(17, "uint64_val", Type::kInt),
                                         plain(18, "float8_val", Type::kString)};
  return kFields;
}

Message name_and_attrs_fields() {
  static constexpr std::array kFields = {plain(1, "name", Type::kString),
                                         nested(2, "attr", attr_entry_fields)};
  return kFields;
}

Message attr_list_fields() {
  static constexpr std::array kFields = {
      always(2, "s", Type::kString),      packed(3, "i", Type::kInt),
      packed(4, "f", Type::kFloat),       packed(5, "b", Type::kInt),
      packed(6, "type", Type::kDType),    nested(7, "shape", shape_fields),
      nested(8, "tensor", tensor_fields), nested(9, "func", name_and_attrs_fields)};
  return kFields;
}

Message attr_value_fields() {
  static constexpr std::array kFields = {nested(1, "list", attr_list_fields),
                                         always(2, "s", Type::kString),
                                         always(3, "i", Type::kInt),
                                         always(4, "f", Type::kFloat),
                                         always(5, "b", Type::kInt),
                                         always(6, "type", Type::kDType),
                                         nested(7, "shape", shape_fields),
                                         nested(8, "tensor", tensor_fields, Role::kWayIn),
                                         always(9, "placeholder", Type::kString),
                                         nested(10, "func", name_and_attrs_fields)};
  return kFields;
}

Message attr_entry_fields() {
  static constexpr std::array kFields = {always(1, "key", Type::kString),
                                         nested(2, "value", attr_value_fields, Role::kWayIn)};
  return kFields;
}

Message full_type_fields() {
  static constexpr std::array kFields = {plain(1, "type_id", Type::kFullType),
                                         nested(2, "args", full_type_fields),
                                         always(3, "s", Type::kString), always(4, "i", Type::kInt)};
  return kFields;
}

Message node_debug_info_fields() {
  static constexpr std::array kFields = {always(1, "original_node_names", Type::kString),
                                         always(2, "original_func_names", Type::kString)};
  return kFields;
}

Message node_fields() {
  static constexpr std::array kFields = {
      plain(1, "name", Type::kString, Role::kName),
      plain(2, "op", Type::kString, Role::kOp),
      always(3, "input", Type::kString, Role::kInput),
      plain(4, "device", Type::kString, Role::kDevice),
      nested(5, "attr", attr_entry_fields, Role::kAttr),
      nested(6, "experimental_debug_info", node_debug_info_fields),
      nested(7, "experimental_type", full_type_fields)};
  return kFields;
}

Message arg_fields() {
  static constexpr std::array kFields = {plain(1, "name", Type::kString),
                                         plain(2, "description", Type::kString),
                                         plain(3, "type", Type::kDType),
                                         plain(4, "type_attr", Type::kString),
                                         plain(5, "number_attr", Type::kString),
                                         plain(6, "type_list_attr", Type::kString),
                                         nested(7, "handle_data", dtype_and_shape_fields),
                                         plain(16, "is_ref", Type::kInt),
                                         nested(17, "experimental_full_type", full_type_fields)};
  return kFields;
}

Message attr_def_fields() {
  static constexpr std::array kFields = {plain(1, "name", Type::kString),
                                         plain(2, "type", Type::kString),
                                         nested(3, "default_value", attr_value_fields),
                                         plain(4, "description", Type::kString),
                                         plain(5, "has_minimum", Type::kInt),
                                         plain(6, "minimum", Type::kInt),
                                         nested(7, "allowed_values", attr_value_fields)};
  return kFields;
}

Message signature_fields() {
  static constexpr std::array kFields = {plain(1, "name", Type::kString, Role::kFunctionName),
                                         nested(2, "input_arg", arg_fields),
                                         nested(3, "output_arg", arg_fields),
                                         nested(4, "attr", attr_def_fields),
                                         plain(5, "summary", Type::kString),
                                         plain(6, "description", Type::kString),
                                         plain(16, "is_aggregate", Type::kInt),
                                         plain(17, "is_stateful", Type::kInt),
                                         plain(18, "is_commutative", Type::kInt),
                                         plain(19, "allows_uninitialized_input", Type::kInt),
                                         always(20, "control_output", Type::kString),
                                         plain(21, "is_distributed_communication", Type::kInt)};
  return kFields;
}

Message string_entry_fields() {
  static constexpr std::array kFields = {always(1, "key", Type::kString),
                                         always(2, "value", Type::kString)};
  return kFields;
}

Message int_entry_fields() {
  static constexpr std::array kFields = {always(1, "key", Type::kInt),
                                         always(2, "value", Type::kInt)};
  return kFields;
}

Message arg_attrs_fields() {
  static constexpr std::array kFields = {nested(1, "attr", attr_entry_fields)};
  return kFields;
}

Message arg_attrs_entry_fields() {
  static constexpr std::array kFields = {always(1, "key", Type::kInt),
                                         nested(2, "value", arg_attrs_fields)};
  return kFields;
}

Message function_fields() {
  static constexpr std::array kFields = {nested(1, "signature", signature_fields, Role::kWayIn),
                                         nested(3, "node_def", node_fields, Role::kNode),
                                         nested(4, "ret", string_entry_fields),
                                         nested(5, "attr", attr_entry_fields),
                                         nested(6, "control_ret", string_entry_fields),
                                         nested(7, "arg_attr", arg_attrs_entry_fields),
                                         nested(8, "resource_arg_unique_id", int_entry_fields)};
  return kFields;
}

Message gradient_fields() {
  static constexpr std::array kFields = {plain(1, "function_name", Type::kString),
                                         plain(2, "gradient_func", Type::kString)};
  return kFields;
}

Message registered_gradient_fields() {
  static constexpr std::array kFields = {plain(1, "gradient_func", Type::kString),
                                         plain(2, "registered_op_type", Type::kString)};
  return kFields;
}

Message library_fields() {
  static constexpr std::array kFields = {
      nested(1, "function", function_fields, Role::kFunction),
      nested(2, "gradient", gradient_fields),
      nested(3, "registered_gradients", registered_gradient_fields)};
  return kFields;
}

Message versions_fields() {
  static constexpr std::array kFields = {plain(1, "producer", Type::kInt),
                                         plain(2, "min_consumer", Type::kInt),
                                         packed(3, "bad_consumers", Type::kInt)};
  return kFields;
}

Message graph_fields() {
  static constexpr std::array kFields = {nested(1, "node", node_fields, Role::kNode),
                                         nested(2, "library", library_fields, Role::kWayIn),
                                         plain(3, "version", Type::kInt),
                                         nested(4, "versions", versions_fields)};
  return kFields;
}

Message traced_function_fields() {
  static constexpr std::array kFields = {
      always(1, "concrete_functions", Type::kString, Role::kTrace)};
  return kFields;
}

Message saved_object_fields() {
  static constexpr std::array kFields = {
      nested(6, "function", traced_function_fields, Role::kTracedFunction)};
  return kFields;
}

Message object_graph_fields() {
  static constexpr std::array kFields = {nested(1, "nodes", saved_object_fields, Role::kWayIn)};
  return kFields;
}

Message meta_info_fields() {
  static constexpr std::array kFields = {
      plain(5, "tensorflow_version", Type::kString, Role::kVersion)};
  return kFields;
}

Message meta_graph_fields() {
  static constexpr std::array kFields = {
      nested(1, "meta_info_def", meta_info_fields, Role::kWayIn),
      nested(2, "graph_def", graph_fields, Role::kGraph),
      nested(4, "collection_def", unknown_fields, Role::kCollection),
      nested(7, "object_graph_def", object_graph_fields, Role::kObjectGraph)};
  return kFields;
}

Message saved_model_fields() {
  static constexpr std::array kFields = {
      plain(1, "saved_model_schema_version", Type::kInt),
      nested(2, "meta_graphs", meta_graph_fields, Role::kMetaGraph)};
  return kFields;
}

Message event_fields() {
  static constexpr std::array kFields = {
      nested(4, "graph_def", graph_fields, Role::kGraph),
      nested(9, "meta_graph_def", meta_graph_fields, Role::kMetaGraph)};
  return kFields;
}

/// In the order of their numbers.
constexpr auto kDTypeNames = std::to_array<std::string_view>({"INVALID",
                                                              "FLOAT",
                                                              "DOUBLE",
                                                              "INT32",
                                                              "UINT8",
                                                              "INT16",
                                                              "INT8",
                                                              "STRING",
                                                              "COMPLEX64",
                                                              "INT64",
                                                              "BOOL",
                                                              "QINT8",
                                                              "QUINT8",
                                                              "QINT32",
                                                              "BFLOAT16",
                                                              "QINT16",
                                                              "QUINT16",
                                                              "UINT16",
                                                              "COMPLEX128",
                                                              "HALF",
                                                              "RESOURCE",
                                                              "VARIANT",
                                                              "UINT32",
                                                              "UINT64",
                                                              "FLOAT8_E5M2",
                                                              "FLOAT8_E4M3FN",
                                                              "FLOAT8_E4M3FNUZ",
                                                              "FLOAT8_E4M3B11FNUZ",
                                                              "FLOAT8_E5M2FNUZ",
                                                              "INT4",
                                                              "UINT4"});
constexpr uint64_t kFirstRef = 100;

}  // namespace

const Field kGraphDefFile = nested(0, "GraphDef", graph_fields, Role::kGraph);
const Field kMetaGraphFile = nested(0, "MetaGraphDef", meta_graph_fields, Role::kMetaGraph);
const Field kSavedModelFile = nested(0, "SavedModel", saved_model_fields, Role::kWayIn);
const Field kEventRecord = nested(0, "event file", event_fields, Role::kWayIn);

std::string dtype_label(uint64_t number) {
  if (number >= kDTypeNames.size()) return cat("dtype ", number);
  const std::string_view name = kDTypeNames[number];
  if (name == "FLOAT") return "float32";
  if (name == "DOUBLE") return "float64";
  if (name == "HALF") return "float16";
  std::string label(name);
  for (char& c : label) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return label;
}

std::optional<uint64_t> dtype_number(std::string_view name) {
  if (!name.starts_with("DT_")) return std::nullopt;
  const bool is_ref = name.ends_with("_REF");
  if (is_ref) name.remove_suffix(4);
  for (size_t i = 0; i < kDTypeNames.size() && name.size() > 3; ++i) {
    if (kDTypeNames[i] == name.substr(3)) return i + (is_ref ? kFirstRef : 0);
  }
  return std::nullopt;
}

}  // namespace graphloop::saved
