// `tf.TensorShape`. Its items are Dimensions in TF1 mode, and ints or None in TF2 mode.
#include "base/text.h"
#include "modules/numpy/numpy.h"
#include "modules/tensorflow/objects.h"
#include "python/python.h"

namespace graphloop::modules {

using python::Args;
using python::Value;
using python::Vm;

namespace {

const Shape& shape_self(const Args& args) { return args.self<ShapeObject>().shape; }

/// The shape of a method's one argument.
Shape shape_argument(Vm& vm, const Args& args) {
  args.expect(2);
  return to_shape(vm, args[1]);
}

Shape ranked(const Shape& shape, std::string_view complaint) {
  if (!shape.has_rank()) throw Error("ValueError", std::string(complaint));
  return shape;
}

Value shape_item(Vm& vm, int64_t size) {
  return Runtime::of(vm).is_tf2() ? size_or_none(size) : Value(vm.make<DimensionObject>(size));
}

Value shape_items(Vm& vm, const Shape& shape, Value (*wrap)(Vm&, int64_t)) {
  const auto items = vm.list();
  for (const int64_t size : shape) items->append(wrap(vm, size));
  return items;
}

Value shape_new(Vm& vm, const Args& args) {
  const auto [cls, dims] = args.bind({"cls", "dims"}, 2);
  return vm.make_as<ShapeObject>(args.cls(), to_shape(vm, dims));
}

Value shape_repr(Vm& vm, const Args& args) {
  const Shape& shape = shape_self(args);
  const Value items = shape.has_rank() ? shape_items(vm, shape, shape_item) : Value::none();
  return vm.str(cat("TensorShape(", python::repr(vm, items), ")"));
}

Value shape_str(Vm& vm, const Args& args) { return vm.str(shape_text(vm, shape_self(args))); }

Value shape_len(Vm& /*vm*/, const Args& args) {
  return Value::integer(
      ranked(shape_self(args), "Cannot take the length of shape with unknown rank.").rank());
}

Value shape_bool(Vm& /*vm*/, const Args& args) {
  return Value::boolean(shape_self(args).has_rank());
}

Value shape_iter(Vm& vm, const Args& args) {
  const Shape shape = ranked(shape_self(args), "Cannot iterate over a shape with unknown rank.");
  return python::iterate(vm, shape_items(vm, shape, shape_item));
}

Value shape_getitem(Vm& vm, const Args& args) {
  args.expect(2);
  const Shape& shape = shape_self(args);
  if (const auto* slice = args[1].as<python::Slice>()) {
    if (!shape.has_rank()) return args[0];
    const python::SliceIndices picked = slice->indices(shape.rank());
    Shape part;
    for (int64_t i = 0; i < picked.count; ++i) {
      part.push_back(shape[static_cast<int>(picked.start + i * picked.step)]);
    }
    return wrap_shape(vm, part);
  }
  const int64_t index = python::to_index(vm, args[1]);
  if (!shape.has_rank()) return shape_item(vm, Shape::kUnknown);
  if (index < -shape.rank() || index >= shape.rank()) {
    throw Error("IndexError", "tuple index out of range");
  }
  return shape_item(vm, shape[static_cast<int>(index < 0 ? index + shape.rank() : index)]);
}

Value shape_as_list(Vm& vm, const Args& args) {
  const Shape shape =
      ranked(shape_self(args), "as_list() is not defined on an unknown TensorShape.");
  return shape_items(vm, shape, [](Vm&, int64_t size) { return size_or_none(size); });
}

Value shape_array(Vm& vm, const Args& args) {
  const Shape& shape = shape_self(args);
  if (!shape.is_fully_known()) {
    throw Error("TypeError", cat("Cannot make an array of the shape ", shape_text(vm, shape)));
  }
  return numpy::to_ndarray(vm, Tensor::from(vm.budget(), {shape.rank()}, shape.dims()));
}

/// That of the tuple to which it is equal.
Value shape_hash(Vm& vm, const Args& args) {
  std::vector<Value> sizes;
  for (const int64_t size : shape_self(args)) sizes.push_back(size_or_none(size));
  return Value::integer(python::hash(vm, vm.tuple(std::move(sizes))));
}

Shape merged_or_refused(Vm& vm, const Shape& own, const Shape& other) {
  if (const auto merged = own.merge(other)) return *merged;
  throw Error("ValueError", cat("Shapes ", shape_text(vm, own), " and ", shape_text(vm, other),
                                " are incompatible"));
}

Value shape_merge_with(Vm& vm, const Args& args) {
  return wrap_shape(vm, merged_or_refused(vm, shape_self(args), shape_argument(vm, args)));
}

Value shape_assert_compatible(Vm& vm, const Args& args) {
  merged_or_refused(vm, shape_self(args), shape_argument(vm, args));
  return Value::none();
}

Value shape_with_rank(Vm& vm, const Args& args) {
  args.expect(2);
  const Shape& shape = shape_self(args);
  const int64_t rank = python::to_index(vm, args[1]);
  if (rank < 0 || rank > Shape::kMaxRank || (shape.has_rank() && shape.rank() != rank)) {
    throw Error("ValueError", cat("Shape ", shape_text(vm, shape), " must have rank ", rank));
  }
  return shape.has_rank() ? args[0] : wrap_shape(vm, Shape::of_rank(static_cast<int>(rank)));
}

bool is_shape_like(const Value& value) {
  return value.is<ShapeObject>() || python::sequence_items(value) != nullptr;
}

Value shape_binary(Vm& vm, python::BinaryOp op, const Value& left, const Value& right) {
  if (op != python::BinaryOp::kAdd || is_tensor_like(left) || is_tensor_like(right)) return {};
  return wrap_shape(vm, to_shape(vm, left).concat(to_shape(vm, right)));
}

Value shape_compare(Vm& vm, python::CompareOp op, const Value& self, const Value& other) {
  if (op != python::CompareOp::kEq && op != python::CompareOp::kNe) return {};
  if (!is_shape_like(other) && !other.is_none() && !other.is_int()) return {};
  const bool equal = self.get<ShapeObject>().shape == to_shape(vm, other);
  return Value::boolean(equal == (op == python::CompareOp::kEq));
}

Value shape_rank(Vm& /*vm*/, const Value& self) {
  return size_or_none(self.get<ShapeObject>().shape.rank());
}

Value shape_dims(Vm& vm, const Value& self) {
  const Shape& shape = self.get<ShapeObject>().shape;
  if (!shape.has_rank()) return Value::none();
  return shape_items(vm, shape,
                     [](Vm& vm, int64_t size) -> Value { return vm.make<DimensionObject>(size); });
}

constexpr python::FunctionSpec kShapeMethods[] = {
    {"__new__", shape_new},
    {"__repr__", shape_repr},
    {"__str__", shape_str},
    {"__len__", shape_len},
    {"__bool__", shape_bool},
    {"__iter__", shape_iter},
    {"__getitem__", shape_getitem},
    {"__hash__", shape_hash},
    {"__array__", shape_array},
    {"as_list", shape_as_list},
    {"merge_with", shape_merge_with},
    {"assert_is_compatible_with", shape_assert_compatible},
    {"with_rank", shape_with_rank},
    {"assert_has_rank", shape_with_rank},
    {"is_fully_defined",
     [](Vm&, const Args& args) { return Value::boolean(shape_self(args).is_fully_known()); }},
    {"num_elements",
     [](Vm&, const Args& args) { return size_or_none(shape_self(args).num_elements()); }},
    {"is_compatible_with",
     [](Vm& vm, const Args& args) {
       return Value::boolean(shape_self(args).is_compatible_with(shape_argument(vm, args)));
     }},
    {"concatenate",
     [](Vm& vm, const Args& args) {
       return wrap_shape(vm, shape_self(args).concat(shape_argument(vm, args)));
     }},
    {"most_specific_compatible_shape",
     [](Vm& vm, const Args& args) {
       return wrap_shape(vm, shape_self(args).relax(shape_argument(vm, args)));
     }},
};

constexpr python::PropertySpec kShapeProperties[] = {
    {"rank", shape_rank}, {"ndims", shape_rank}, {"dims", shape_dims}};

}  // namespace

const python::TypeSpec ShapeObject::kType{
    .name = "tensorflow.python.framework.tensor_shape.TensorShape",
    .methods = kShapeMethods,
    .properties = kShapeProperties,
    .binary = shape_binary,
    .compare = shape_compare};

Value wrap_shape(Vm& vm, const Shape& shape) { return vm.make<ShapeObject>(shape); }

Shape to_shape(Vm& vm, const Value& value) {
  if (!value.given() || Runtime::of(vm).is_unknown(value)) return Shape::unknown_rank();
  if (const auto* shape = value.as<ShapeObject>()) return shape->shape;
  if (const auto* tensor = value.as<EagerTensor>(); tensor && is_integer(tensor->dtype())) {
    return Shape(tensor->value.to_ints());
  }
  if (value.is<SymbolicTensor>())
    throw Error("TypeError", "A symbolic tensor is not a static shape.");
  const bool is_lone =
      numpy::is_numpy(value) ? !numpy::is_ndarray(value) : !python::is_iterable(vm, value);
  if (is_lone) return {to_dimension(vm, value)};
  Shape shape;
  for (const Value& item : python::to_vector(vm, value)) shape.push_back(to_dimension(vm, item));
  return shape;
}

std::string shape_text(Vm& vm, const Shape& shape) {
  if (!shape.has_rank()) return "<unknown>";
  const char* unknown = Runtime::of(vm).is_tf2() ? "None" : "?";
  std::vector<std::string> sizes;
  for (const int64_t size : shape) sizes.push_back(size == Shape::kUnknown ? unknown : cat(size));
  return cat("(", join(sizes, ", "), shape.rank() == 1 ? ",)" : ")");
}

}  // namespace graphloop::modules
