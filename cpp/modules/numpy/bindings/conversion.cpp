#include "modules/numpy/bindings/conversion.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "base/time_limit.h"
#include "modules/numpy/core/layout.h"
#include "modules/numpy/core/stream.h"
#include "python/builtins/bigint.h"
#include "python/builtins/number_text.h"
#include "python/syntax/utf8.h"

namespace graphloop::modules::numpy {
namespace {

const std::string* text_within(const Value& value) {
  if (const auto* const text = value.as<python::Str>()) return &text->text();
  if (const auto* const bytes = value.as<python::Bytes>()) return &bytes->data;
  return nullptr;
}

bool has_array_method(Vm& vm, const Value& value) {
  return value.is_object() && python::type_of(vm, value).lookup("__array__") != nullptr;
}

bool is_sequence(Vm& vm, const Value& value) {
  if (!value.is_object() || value.is<python::Dict>() || text_within(value) != nullptr) return false;
  const python::Type& type = python::type_of(vm, value);
  return !type.special(python::Special::kLen).empty() &&
         !type.special(python::Special::kGetItem).empty();
}

/// An int beyond int64, if uint64 holds it.
std::optional<uint64_t> large_unsigned(Vm& vm, const Value& value) {
  if (!python::is_big_int(value) || python::big_compare(value, Value::real(0x1p64)) >= 0) {
    return std::nullopt;
  }
  return python::BigInt::parse(python::repr(vm, value), 10)->to_uint64();
}

/// The dtype of a value that stands for one element.
Descr element_dtype(Vm& vm, const Value& boxed) {
  const Value& value = python::unboxed(boxed);
  if (value.is_float()) return Kind::kFloat64;
  if (value.is_int_or_bool()) return value.is_bool() ? Kind::kBool : Kind::kInt64;
  if (const auto* const scalar = value.as<Scalar>()) return scalar->number.kind;
  if (const auto* const text = value.as<python::Str>()) {
    return {Kind::kStr, std::max<int64_t>(text->length(), 1)};
  }
  if (const auto* const bytes = value.as<python::Bytes>()) {
    return {Kind::kBytes, std::max<int64_t>(std::ssize(bytes->data), 1)};
  }
  return large_unsigned(vm, value) ? Kind::kUInt64 : Kind::kObject;
}

Number checked_integer(const Number& integer, Kind kind) {
  if (integer.fits(kind)) return integer.to(kind);
  throw Error("OverflowError",
              cat("Python integer ", integer.to_int(), " out of bounds for ", info(kind).name));
}

Number integer_from(Vm& vm, const Value& value, Kind kind) {
  if (value.is_int_or_bool()) return checked_integer(Number::integer(value.as_int()), kind);
  if (const std::optional<uint64_t> large = large_unsigned(vm, value)) {
    if (kind == Kind::kUInt64) return {kind, kind, &*large};
  }
  if (python::is_big_int(value)) {
    throw Error("OverflowError", "Python int too large to convert to C long");
  }
  // `int` parses text, truncates floats, and has Python's errors for the rest.
  return integer_from(vm, python::call(vm, &vm.type(python::kIntType), {value}), kind);
}

double real_from(Vm& vm, const Value& value) {
  if (value.is_none()) return NAN;
  const std::string* const text = text_within(value);
  if (text == nullptr) return python::to_double(vm, value);
  if (const std::optional<double> parsed = python::parse_float(*text)) return *parsed;
  throw Error("ValueError", cat("could not convert string to float: ", python::repr(vm, value)));
}

/// A plain str or bytes, cut to the dtype's width if it has one.
Value text_from(Vm& vm, const Value& value, Descr dtype) {
  const std::string* const within = text_within(value);
  std::string text = within != nullptr ? *within : python::to_str(vm, value);
  if (dtype.width > 0 && std::ssize(text) > dtype.width) {
    text.resize(dtype.kind == Kind::kStr ? python::utf8::offset(text, dtype.width) : dtype.width);
  }
  return dtype.kind == Kind::kStr ? vm.str(std::move(text)) : vm.bytes(std::move(text));
}

/// Stores one element of a contiguous array. Text of no stated width widens the dtype to fit.
void store_element(Vm& vm, Array& array, int64_t index, const Value& value, Descr requested) {
  const Kind kind = array.kind();
  if (is_numeric(kind)) {
    const int size = info(kind).size;
    const Number number = to_number(vm, value, kind);
    std::memcpy(array.mutable_bytes() + index * size, number.bytes.data(), size);
  } else if (kind == Kind::kObject) {
    array.mutable_data<Value>()[index] = value;
  } else {
    const Value text = text_from(vm, value, requested);
    array.dtype.width = std::max(array.dtype.width, element_dtype(vm, text).width);
    array.mutable_data<Value>()[index] = text;
  }
}

/// The array that an ndarray holds, or that `__array__` gives.
std::optional<Array> held_array(Vm& vm, const Value& value) {
  if (const auto* const held = value.as<NdArray>()) return held->array;
  if (!has_array_method(vm, value)) return std::nullopt;
  const Value given = python::call(vm, python::get_attr(vm, value, "__array__"), {});
  if (const auto* const held = given.as<NdArray>()) return held->array;
  if (const auto* const scalar = given.as<Scalar>()) {
    return Array::from_number(vm.budget(), scalar->number);
  }
  throw Error("ValueError", "object __array__ method not producing an array");
}

/// Finds the shape and dtype of nested sequences, and lists what is at the bottom of them.
class Nest {
 public:
  static constexpr int kNoDepthLimit = -1;

  /// What lies at `depth_limit` is an element, whatever it holds.
  Nest(Vm& vm, const Value& value, int depth_limit) : vm_(vm), depth_limit_(depth_limit) {
    visit(value, 0);
  }

  /// The number of dimensions on which all the sequences agree, if there is one where they do not.
  std::optional<int> ragged_depth() const { return ragged_depth_; }
  const Shape& shape() const { return shape_; }

  Array build(std::optional<Descr> requested) const {
    const Descr dtype = requested.value_or(dtype_.value_or(Kind::kFloat64));
    Array flat = Array::allocate(vm_.budget(), dtype, {shape_.num_elements()});
    int64_t next = 0;
    for (const Value& leaf : leaves_) {
      if (!leaf.is<NdArray>() || depth_limit_ != kNoDepthLimit) {
        store_element(vm_, flat, next++, leaf, dtype);
        continue;
      }
      const Array block = cast_array(vm_, leaf.get<NdArray>().array, dtype);
      assign(flat.narrowed(0, next, block.size()).reshaped(block.shape), block);
      flat.dtype.width = std::max(flat.dtype.width, block.dtype.width);
      next += block.size();
    }
    return flat.reshaped(shape_);
  }

 private:
  void visit(const Value& value, int depth) {
    if (!value.is_object() || value.is<Scalar>() || depth == depth_limit_) {
      return add_leaf(value, element_dtype(vm_, value), depth);
    }
    if (python::sequence_items(value) == nullptr) {
      if (const std::optional<Array> array = held_array(vm_, value)) {
        return visit_array(*array, depth);
      }
      if (!is_sequence(vm_, value)) return add_leaf(value, element_dtype(vm_, value), depth);
    }
    const std::vector<Value> items = python::to_vector(vm_, value);
    if (!add_length(std::ssize(items), depth)) return;
    // One list repeated within another can stand for far more leaves than memory holds.
    vm_.budget().require(shape_.slice(0, depth + 1).num_elements() * int64_t{sizeof(Value)});
    spend(std::ssize(items));
    if (items.empty()) reach_bottom(depth + 1);
    for (const Value& item : items) visit(item, depth + 1);
  }

  void visit_array(const Array& array, int depth) {
    if (depth_limit_ != kNoDepthLimit) {
      add_length(array.shape[0], depth);
      for (int64_t i = 0; i < array.shape[0]; ++i) visit(wrap_result(vm_, array.row(i)), depth + 1);
      return;
    }
    for (const int64_t length : array.shape) {
      if (!add_length(length, depth++)) return;
    }
    add_leaf(wrap(vm_, array), array.dtype, depth);
  }

  bool add_length(int64_t length, int depth) {
    if (depth == shape_.rank() && !has_bottom_) shape_.push_back(length);
    const bool agrees = depth < shape_.rank() && shape_[depth] == length;
    if (!agrees) mark_ragged(depth);
    return agrees;
  }

  void reach_bottom(int depth) {
    has_bottom_ = true;
    if (depth != shape_.rank()) mark_ragged(depth);
  }

  void mark_ragged(int depth) { ragged_depth_ = std::min(depth, ragged_depth_.value_or(depth)); }

  void add_leaf(const Value& leaf, Descr dtype, int depth) {
    reach_bottom(depth);
    dtype_ = promote(dtype_.value_or(dtype), dtype);
    leaves_.push_back(leaf);
  }

  Vm& vm_;
  int depth_limit_;
  Shape shape_;
  bool has_bottom_ = false;
  std::optional<int> ragged_depth_;
  std::optional<Descr> dtype_;
  std::vector<Value> leaves_;
};

}  // namespace

Number to_number(Vm& vm, const Value& boxed, Kind kind) {
  const Value& value = python::unboxed(boxed);
  if (value.is_float() && is_real(kind)) return Number::real(value.as_double()).to(kind);
  if (const auto* const scalar = value.as<Scalar>()) return scalar->number.to(kind);
  if (kind == Kind::kBool) return Number::boolean(python::truth(vm, value));
  if (python::sequence_items(value) != nullptr) {
    throw Error("ValueError", "setting an array element with a sequence.");
  }
  return is_real(kind) ? Number::real(real_from(vm, value)).to(kind)
                       : integer_from(vm, value, kind);
}

Array cast_array(Vm& vm, const Array& array, Descr dtype) {
  if (array.dtype == dtype || (array.kind() == dtype.kind && dtype.width == 0)) return array;
  if (is_numeric(array.kind()) && is_numeric(dtype.kind))
    return in_order(array.copy_as(dtype), order_named("K", array));
  if (is_text(dtype.kind) && dtype.width == 0) {
    dtype.width = array.dtype.width + info(array.kind()).text_width;
  }
  Array result = Array::allocate(vm.budget(), dtype, array.shape);
  Cursor cursor(array);
  const auto read = is_text(dtype.kind) ? element_at : item_at;
  for (int64_t i = 0, size = array.size(); i < size; ++i) {
    store_element(vm, result, i, read(vm, array, cursor.next()), dtype);
  }
  return result;
}

Array to_array(Vm& vm, const Value& value, std::optional<Descr> dtype) {
  if (const std::optional<Array> array = held_array(vm, value)) {
    return dtype ? cast_array(vm, *array, *dtype) : *array;
  }
  const Nest nest(vm, value, Nest::kNoDepthLimit);
  const std::optional<int> depth = nest.ragged_depth();
  if (!depth) return nest.build(dtype);
  if (dtype == Descr(Kind::kObject)) return Nest(vm, value, *depth).build(dtype);
  throw Error("ValueError",
              cat("setting an array element with a sequence. The requested array has an ",
                  "inhomogeneous shape after ", *depth, " dimensions. The detected shape was ",
                  shape_text(nest.shape().slice(0, *depth), ", "), " + inhomogeneous part."));
}

bool is_array_like(Vm& vm, const Value& value) {
  return is_sequence(vm, value) || has_array_method(vm, value);
}

Shape to_shape(Vm& vm, const Value& value) {
  const bool is_one =
      !is_array_like(vm, value) || (value.is<NdArray>() && value.get<NdArray>().array.rank() == 0);
  if (is_one) return {python::to_index(vm, value)};
  Shape shape;
  for (const Value& length : python::to_vector(vm, value)) {
    shape.push_back(python::to_index(vm, length));
  }
  return shape;
}

Operand::Operand(Vm& vm, const Value& value) : value_(value) {
  if (value.is_number() || value.is<Scalar>()) {
    dtype_ = element_dtype(vm, value);
    is_weak_ = value.is_int() || value.is_float();
  } else if (python::is_big_int(value)) {
    dtype_ = Kind::kInt64;
    is_weak_ = true;
  } else {
    array_ = to_array(vm, value);
    dtype_ = array_->dtype;
  }
}

Array Operand::array(Vm& vm, Kind kind) const {
  if (array_) return *array_;
  if (is_weak_ && !is_numeric(kind)) return to_array(vm, value_);
  return Array::from_number(vm.budget(), to_number(vm, value_, is_weak_ ? kind : dtype_.kind));
}

Descr result_type(std::span<const Operand> operands) {
  std::optional<Descr> strong;
  Kind weak = Kind::kBool;
  for (const Operand& operand : operands) {
    if (operand.is_weak()) {
      weak = std::max(weak, operand.dtype().kind);
    } else {
      strong = promote(strong.value_or(operand.dtype()), operand.dtype());
    }
  }
  return strong ? promote_weak(*strong, weak) : weak;
}

}  // namespace graphloop::modules::numpy
