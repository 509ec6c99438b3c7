// Matches inputs to an op's signature, completes its attributes, and runs its shape rule.
#include "graph/inference.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "graph/ops/shapes.h"

namespace graphloop::graph {
namespace {

/// More outputs than this is a mistaken attribute, such as splitting into 10**9 parts.
constexpr int64_t kMostListOutputs = int64_t{1} << 20;

[[noreturn]] void throw_type_error(std::initializer_list<Piece> message) {
  throw Error("TypeError", concatenate(message));
}

template <typename... Parts>
[[noreturn]] void type_error(const Parts&... parts) {
  throw_type_error({Piece(parts)...});
}

std::string list_dtypes(const DTypes& dtypes) {
  std::string text;
  for (const DType dtype : dtypes) text += cat(text.empty() ? "" : ", ", dtype_name(dtype));
  return text;
}

bool is_empty_list(const AttrValue& value) {
  return value == AttrValue(Ints{}) || value == AttrValue(Strings{}) ||
         value == AttrValue(DTypes{}) || value == AttrValue(Shapes{}) ||
         value == AttrValue(Floats{});
}

std::optional<AttrValue> coerce(const AttrValue& value, AttrKind kind) {
  if (kind == AttrKind::kFloat && kind_of(value) == AttrKind::kInt) {
    return static_cast<float>(std::get<int64_t>(value));
  }
  if (!is_empty_list(value)) return std::nullopt;
  switch (kind) {
    case AttrKind::kInts: return Ints{};
    case AttrKind::kFloats: return Floats{};
    case AttrKind::kStrings: return Strings{};
    case AttrKind::kTypes: return DTypes{};
    case AttrKind::kShapes: return Shapes{};
    default: return std::nullopt;
  }
}

/// Works out every attribute of one application of an op.
class AttrBinder {
 public:
  AttrBinder(const OpDef& op, const Operands& inputs, Attrs& attrs)
      : op_(&op), inputs_(&inputs), attrs_(&attrs) {}

  void bind() {
    check_given();
    const size_t list_size = size_of_lists();
    size_t next = 0;
    for (const ArgDef& arg : op_->inputs) {
      const size_t count = known_size(arg).value_or(list_size);
      bind_arg(arg, next, count);
      next += count;
    }
    for (const AttrDef& def : op_->attrs) complete(def);
  }

 private:
  void check_given() {
    for (const Attr& attr : *attrs_) {
      if (attr.name.starts_with('_')) continue;
      const AttrDef* def = op_->find_attr(attr.name);
      if (def == nullptr) {
        type_error(op_->name, " got unexpected keyword arguments: ", attr.name, ".");
      }
      if (kind_of(attr.value) == def->kind) continue;
      std::optional<AttrValue> coerced = coerce(attr.value, def->kind);
      if (!coerced) {
        type_error("Expected ", name_of(def->kind), " for argument '", attr.name, "' of '",
                   op_->name, "' Op, not ", name_of(kind_of(attr.value)), ".");
      }
      attrs_->set(def->name, std::move(*coerced));
    }
  }

  /// One for a single tensor; for a list before the last input, its length if its types were given.
  std::optional<size_t> known_size(const ArgDef& arg) const {
    if (!arg.is_list()) return 1;
    const AttrValue* types = attrs_->find(arg.type_list_attr);
    if (types == nullptr || &arg == &op_->inputs.back()) return std::nullopt;
    return std::get<DTypes>(*types).size();
  }

  /// Lists of inputs whose length is not known share the remaining inputs equally.
  size_t size_of_lists() const {
    size_t lists = 0;
    size_t singles = 0;
    for (const ArgDef& arg : op_->inputs) {
      const std::optional<size_t> size = known_size(arg);
      lists += size ? 0 : 1;
      singles += size.value_or(0);
    }
    const size_t given = inputs_->size();
    if (given < singles || (lists == 0 ? given != singles : (given - singles) % lists != 0)) {
      type_error("'", op_->name, "' Op takes ", op_->inputs.size(), " inputs, but was given ",
                 given, ".");
    }
    return lists == 0 ? 0 : (given - singles) / lists;
  }

  void bind_arg(const ArgDef& arg, size_t first, size_t count) {
    if (!arg.type_list_attr.empty()) {
      DTypes dtypes;
      for (size_t i = 0; i < count; ++i) dtypes.push_back(inputs_->type(first + i).dtype);
      attrs_->set(arg.type_list_attr, std::move(dtypes));
      return;
    }
    if (!arg.number_attr.empty()) {
      if (count == 0) {
        throw Error("ValueError", cat("List argument '", arg.name, "' to '", op_->name,
                                      "' Op with length 0 shorter than minimum length 1."));
      }
      attrs_->set(arg.number_attr, static_cast<int64_t>(count));
    }
    for (size_t i = 0; i < count; ++i) bind_tensor(arg, inputs_->type(first + i));
  }

  void bind_tensor(const ArgDef& arg, const TensorType& type) {
    if (arg.is_ref && !type.is_ref) {
      type_error("'", op_->name, "' Op requires that input '", arg.name,
                 "' be a mutable tensor (e.g.: a tf.Variable)");
    }
    std::optional<DType> expected = arg.dtype;
    if (const AttrValue* bound = attrs_->find(arg.type_attr)) expected = std::get<DType>(*bound);
    if (!expected) {
      attrs_->set(arg.type_attr, type.dtype);
    } else if (*expected != type.dtype) {
      mismatch(arg, type.dtype, *expected);
    }
  }

  [[noreturn]] void mismatch(const ArgDef& arg, DType given, DType expected) const {
    const ArgDef& first =
        *std::find_if(op_->inputs.begin(), op_->inputs.end(),
                      [&](const ArgDef& each) { return each.type_attr == arg.type_attr; });
    if (arg.is_list() && !arg.dtype && &first == &arg) {
      type_error("Tensors in list passed to '", arg.name, "' of '", op_->name, "' Op have types [",
                 list_dtypes({expected, given}), "] that don't all match.");
    }
    const std::string source =
        arg.dtype || &first == &arg
            ? cat("expected type of ", dtype_name(expected))
            : cat("type ", dtype_name(expected), " of argument '", first.name, "'");
    type_error("Input '", arg.name, "' of '", op_->name, "' Op has type ", dtype_name(given),
               " that does not match ", source, ".");
  }

  void complete(const AttrDef& def) {
    const AttrValue* value = attrs_->find(def.name);
    if (value == nullptr) {
      if (!def.default_value) {
        type_error("No argument found for attr ", def.name, " for ", op_->name);
      }
      attrs_->set(def.name, *def.default_value);
    } else if (!def.allowed.empty()) {
      check_allowed(def, std::get<DType>(*value));
    }
  }

  void check_allowed(const AttrDef& def, DType dtype) const {
    if (std::find(def.allowed.begin(), def.allowed.end(), dtype) != def.allowed.end()) return;
    const auto arg = std::find_if(op_->inputs.begin(), op_->inputs.end(),
                                  [&](const ArgDef& each) { return each.type_attr == def.name; });
    type_error("Value passed to parameter '", arg == op_->inputs.end() ? def.name : arg->name,
               "' has DataType ", dtype_name(dtype),
               " not in list of allowed values: ", list_dtypes(def.allowed));
  }

  const OpDef* op_;
  const Operands* inputs_;
  Attrs* attrs_;
};

std::vector<TensorType> outputs_of_unknown_shape(const OpDef& op, const Attrs& attrs) {
  std::vector<TensorType> outputs;
  for (const ArgDef& arg : op.outputs) {
    if (!arg.type_list_attr.empty()) {
      for (const DType dtype : attrs.get<DTypes>(arg.type_list_attr)) {
        outputs.push_back({dtype, Shape::unknown_rank()});
      }
      continue;
    }
    const int64_t count = arg.number_attr.empty() ? 1 : attrs.get<int64_t>(arg.number_attr);
    if (count < 0 || count > kMostListOutputs) {
      throw Error("ValueError", cat("Attr '", arg.number_attr, "' of '", op.name, "' Op passed ",
                                    count, ", which is not between 0 and ", kMostListOutputs, "."));
    }
    const DType dtype = arg.dtype ? *arg.dtype : attrs.get<DType>(arg.type_attr);
    outputs.insert(outputs.end(), static_cast<size_t>(count),
                   {dtype, Shape::unknown_rank(), arg.is_ref});
  }
  return outputs;
}

std::string list_shapes(const Operands& inputs) {
  constexpr size_t kMostShown = 32;
  std::string text;
  for (size_t i = 0; i < std::min(inputs.size(), kMostShown); ++i) {
    text += cat(i == 0 ? "" : ", ", inputs.type(i).shape.to_string());
  }
  return inputs.size() > kMostShown ? text + ", ..." : text;
}

class EagerOperands final : public Operands {
 public:
  EagerOperands(const OpDef& op, std::span<const Tensor> values) : op_(&op), values_(values) {
    types_.reserve(values.size());
    for (const Tensor& value : values) types_.push_back({value.dtype(), value.shape()});
  }

  std::string name() const override { return std::string(op_->name); }
  size_t size() const override { return values_.size(); }
  const TensorType& type(size_t input) const override { return types_[input]; }
  std::optional<PartialInts> ints(size_t input) const override { return ints_of(values_[input]); }
  std::optional<Tensor> value(size_t input) const override { return values_[input]; }

 private:
  const OpDef* op_;
  std::span<const Tensor> values_;
  std::vector<TensorType> types_;
};

}  // namespace

std::optional<Ints> all_known(const std::optional<PartialInts>& ints) {
  if (!ints) return std::nullopt;
  Ints known;
  for (const std::optional<int64_t>& element : *ints) {
    if (!element) return std::nullopt;
    known.push_back(*element);
  }
  return known;
}

std::optional<PartialInts> ints_of(const Tensor& tensor) {
  if (!is_integer(tensor.dtype()) || tensor.size() > kMostKnownInts) return std::nullopt;
  const Ints elements = tensor.to_ints();
  return PartialInts(elements.begin(), elements.end());
}

Inference infer(const OpDef& op, const Operands& inputs, Attrs attrs) {
  AttrBinder(op, inputs, attrs).bind();
  std::vector<TensorType> outputs = outputs_of_unknown_shape(op, attrs);
  try {
    ShapeContext context(inputs, attrs, outputs);
    op.shape(context);
  } catch (const Error& error) {
    throw Error(error.type(),
                cat(error.message(), " for '", inputs.name(), "' (op: '", op.name,
                    "') with input shapes: ", list_shapes(inputs), "."),
                error.cause(), error.setting());
  }
  return {std::move(attrs), std::move(outputs)};
}

Inference infer(const OpDef& op, std::span<const Tensor> inputs, Attrs attrs) {
  try {
    return infer(op, EagerOperands(op, inputs), std::move(attrs));
  } catch (const Error& error) {
    throw Error("InvalidArgumentError", cat(error.message(), " [Op:", op.name, "]"), error.cause(),
                error.setting());
  }
}

}  // namespace graphloop::graph
