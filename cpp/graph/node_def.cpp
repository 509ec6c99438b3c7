// NodeDef, AttrValue and TensorProto, with the field numbers of TensorFlow's .proto files.
#include "graph/node_def.h"

#include <cstring>

#include "base/text.h"
#include "graph/function.h"

namespace graphloop::graph {
namespace {

constexpr Field kNodeOp{2, "op"};

void write_shape(ProtoWriter& out, Field field, const Shape& shape) {
  out.begin_message(field);
  for (const int64_t size : shape) {
    out.begin_message({2, "dim"});
    if (size != 0) out.write_int({1, "size"}, size);
    out.end_message();
  }
  if (!shape.has_rank()) out.write_bool({3, "unknown_rank"}, true);
  out.end_message();
}

/// AttrValue and its ListValue number their fields alike, so one writer serves both.
class AttrWriter {
 public:
  explicit AttrWriter(ProtoWriter& out) : out_(&out) {}

  void operator()(const std::string& value) const { out_->write_string({2, "s"}, value); }
  void operator()(int64_t value) const { out_->write_int(kInt, value); }
  void operator()(float value) const { out_->write_float(kFloat, value); }
  void operator()(bool value) const { out_->write_bool({5, "b"}, value); }
  void operator()(DType value) const { write_dtype(*out_, kType, value); }
  void operator()(const Shape& value) const { write_shape(*out_, {7, "shape"}, value); }

  void operator()(const FunctionPtr& value) const {
    out_->begin_message({10, "func"});
    out_->write_string({1, "name"}, value->name);
    out_->end_message();
  }

  void operator()(const Strings& list) const { write_list(list, nullptr); }
  void operator()(const Ints& list) const { write_list(list, &kInt); }
  void operator()(const Floats& list) const { write_list(list, &kFloat); }
  void operator()(const DTypes& list) const { write_list(list, &kType); }
  void operator()(const Shapes& list) const { write_list(list, nullptr); }

 private:
  static constexpr Field kInt{3, "i"};
  static constexpr Field kFloat{4, "f"};
  static constexpr Field kType{6, "type"};

  template <typename T>
  void write_list(const std::vector<T>& list, const Field* packed) const {
    const bool packs = packed != nullptr && !list.empty();
    out_->begin_message({1, "list"});
    if (packs) out_->begin_packed(*packed);
    for (const T& element : list) (*this)(element);
    if (packs) out_->end_packed();
    out_->end_message();
  }

  ProtoWriter* out_;
};

void begin_attr(ProtoWriter& out, std::string_view name) {
  out.begin_message({5, "attr"});
  out.write_string({1, "key"}, name);
  out.begin_message({2, "value"});
}

void end_attr(ProtoWriter& out) {
  out.end_message();
  out.end_message();
}

void write_attrs(ProtoWriter& out, const Attrs& attrs) {
  for (const Attr& attr : attrs) {
    begin_attr(out, attr.name);
    std::visit(AttrWriter(out), attr.value);
    end_attr(out);
  }
}

Field element_field(DType dtype) {
  switch (dtype) {
    case DType::kFloat32: return {5, "float_val"};
    case DType::kFloat64: return {6, "double_val"};
    case DType::kInt64: return {10, "int64_val"};
    case DType::kBool: return {11, "bool_val"};
    case DType::kFloat16: return {13, "half_val"};
    case DType::kUInt32: return {16, "uint32_val"};
    case DType::kUInt64: return {17, "uint64_val"};
    default: return {7, "int_val"};
  }
}

void write_elements(ProtoWriter& out, DType dtype, const void* data, int64_t count) {
  const Field field = element_field(dtype);
  out.begin_packed(field);
  visit(dtype == DType::kFloat16 ? DType::kUInt16 : dtype, [&]<typename T>(T element) {
    for (size_t i = 0; i < static_cast<size_t>(count); ++i) {
      std::memcpy(&element, static_cast<const std::byte*>(data) + (i * sizeof(T)), sizeof(T));
      if constexpr (std::is_same_v<T, float>) {
        out.write_float(field, element);
      } else if constexpr (std::is_same_v<T, double>) {
        out.write_double(field, element);
      } else if constexpr (std::is_same_v<T, bool>) {
        out.write_bool(field, element);
      } else if constexpr (std::is_signed_v<T>) {
        out.write_int(field, element);
      } else {
        out.write_unsigned(field, element);
      }
    }
  });
  out.end_packed();
}

void begin_value_attr(ProtoWriter& out, DType dtype, const Shape& shape) {
  begin_attr(out, "value");
  out.begin_message({8, "tensor"});
  write_dtype(out, {1, "dtype"}, dtype);
  write_shape(out, {2, "tensor_shape"}, shape);
}

void end_value_attr(ProtoWriter& out) {
  out.end_message();
  end_attr(out);
}

void write_value_attr(ProtoWriter& out, const Tensor& value, int64_t stored) {
  const DType dtype = value.dtype();
  begin_value_attr(out, dtype, value.shape());
  if (dtype == DType::kString) {
    for (const std::string& text : value.strings().first(static_cast<size_t>(stored))) {
      out.write_string({8, "string_val"}, text);
    }
  } else if (stored > 1 && stored == value.size() && dtype != DType::kBool &&
             dtype != DType::kUInt16) {
    out.write_string({4, "tensor_content"},
                     {value.data<char>(), static_cast<size_t>(value.byte_size())});
  } else if (stored > 0) {
    write_elements(out, dtype, value.bytes(), stored);
  }
  end_value_attr(out);
}

}  // namespace

void write_dtype(ProtoWriter& out, Field field, DType dtype) {
  out.write_enum(field, static_cast<int>(dtype), dtype_enum_name(dtype));
}

void write_node_def(ProtoWriter& out, Node node, const Strings& inputs) {
  out.write_string({1, "name"}, node.name());
  out.write_string(kNodeOp, node.op().name);
  for (const std::string& input : inputs) out.write_string({3, "input"}, input);
  if (!node.device().empty()) out.write_string({4, "device"}, node.device());
  write_attrs(out, node.attrs());
  if (node.is_constant()) write_value_attr(out, node.value(), node.stored_elements());
}

Strings input_names(Node node) {
  const Graph& graph = node.graph();
  Strings names;
  for (const Output input : node.inputs()) {
    names.push_back(input.index == 0 ? graph.node(input).name() : graph.name(input));
  }
  for (const NodeId input : node.control_inputs()) {
    names.push_back(cat("^", graph.node(input).name()));
  }
  return names;
}

int64_t op_and_attr_bytes(const OpDef& op, const Attrs& attrs) {
  ProtoWriter out(ProtoWriter::Form::kCount);
  out.write_string(kNodeOp, op.name);
  write_attrs(out, attrs);
  return out.size();
}

int64_t value_attr_bytes(const Tensor& value, int64_t stored_elements) {
  ProtoWriter out(ProtoWriter::Form::kCount);
  write_value_attr(out, value, stored_elements);
  return out.size();
}

int64_t scalar_attr_bytes(DType dtype, uint64_t bits) {
  // Around the element are the key "value", the dtype, an empty shape, and four one-byte lengths.
  constexpr int64_t kFrameBytes = 18;
  const int64_t frame = kFrameBytes + varint_bytes(element_field(dtype).number << 3U);
  if (is_floating(dtype) && dtype != DType::kFloat16) return frame + dtype_size(dtype);
  const bool is_negative = is_signed_integer(dtype) && (bits >> ((8 * dtype_size(dtype)) - 1)) != 0;
  return frame + varint_bytes(is_negative ? UINT64_MAX : bits);
}

}  // namespace graphloop::graph
