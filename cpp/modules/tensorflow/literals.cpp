// Flattens nested Python data into its widest kind of number, and narrows it once at the end.
#include "modules/tensorflow/literals.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"
#include "base/time_limit.h"
#include "modules/numpy/numpy.h"
#include "python/python.h"
#include "tensor/cast.h"

namespace graphloop::modules {

using python::Value;

namespace {

/// In order of promotion, but for strings, which mix with nothing.
enum class LeafKind : uint8_t { kNone, kBool, kInt, kFloat, kString };

LeafKind leaf_kind_of(DType dtype) {
  if (dtype == DType::kBool) return LeafKind::kBool;
  if (dtype == DType::kString) return LeafKind::kString;
  return is_integer(dtype) ? LeafKind::kInt : LeafKind::kFloat;
}

bool fits_int32(int64_t number) { return number >= INT32_MIN && number <= INT32_MAX; }

/// The elements of nested data in row-major order, and what is known of them.
class Leaves {
 public:
  Leaves(python::Vm& vm, const Value& value) : vm_(vm), charge_(vm.budget(), Use::kTensors) {
    visit_value(value, 0);
  }

  /// Whether TensorFlow would make `dtype` of these.
  bool can_be(DType dtype, bool eager) const {
    if (dtype == DType::kUInt64 && needs_uint64()) return true;
    if (!is_floating(dtype)) refuse_big_int();
    if (kind_ == LeafKind::kNone) return is_plain(dtype) || dtype == DType::kString;
    if (kind_ == LeafKind::kString || !is_plain(dtype)) return kind_ == leaf_kind_of(dtype);
    if (dtype == DType::kBool && eager) return kind_ <= LeafKind::kInt;
    return kind_ <= leaf_kind_of(dtype);
  }

  DType natural_dtype(bool eager) const {
    refuse_big_int();
    const bool narrowed =
        !eager && (array_dtype_ == DType::kFloat64 || array_dtype_ == DType::kInt64);
    if (array_dtype_ && leaf_kind_of(*array_dtype_) == kind_ && !narrowed) return *array_dtype_;
    switch (kind_) {
      case LeafKind::kBool: return DType::kBool;
      case LeafKind::kString: return DType::kString;
      case LeafKind::kInt:
        return std::all_of(ints_.begin(), ints_.end(), fits_int32) ? DType::kInt32 : DType::kInt64;
      default: return DType::kFloat32;
    }
  }

  Tensor to_tensor(DType dtype) && {
    Budget& budget = vm_.budget();
    if (dtype == DType::kString) return Tensor::from_strings(budget, shape_, std::move(strings_));
    Tensor tensor(budget, dtype, shape_);
    if (kind_ == LeafKind::kFloat && is_floating(dtype)) {
      cast_elements(DType::kFloat64, reals_.data(), dtype, tensor.mutable_bytes(), tensor.size());
    } else {
      cast_elements(DType::kInt64, ints_.data(), dtype, tensor.mutable_bytes(), tensor.size());
    }
    return tensor;
  }

 private:
  /// Whether all are integers that fit 64 bits, and one is past int64.
  bool needs_uint64() const { return has_big_int_ && ints_.size() == reals_.size(); }

  /// Otherwise such an integer can only become a float that was asked for.
  void refuse_big_int() const {
    if (has_big_int_)
      throw Error("ValueError", "Can't convert an out-of-range integer to a Tensor.");
  }

  void visit_value(const Value& boxed, int depth) {
    const Value& value = python::unboxed(boxed);
    if (value.is_number()) {
      end_at(depth);
      if (value.is_float()) return add_real(value.as_double());
      return add_int(value.as_int(), value.is_bool() ? LeafKind::kBool : LeafKind::kInt);
    }
    if (const auto* items = python::sequence_items(value)) return visit_items(*items, depth);
    if (value.is<python::Range>() || value.is<ShapeObject>()) {
      return visit_items(python::to_vector(vm_, value), depth);
    }
    if (const auto* tensor = value.as<EagerTensor>()) return visit_array(tensor->value, depth);
    if (is_array_like(value)) return visit_array(numpy::to_tensor(vm_, value), depth);
    end_at(depth);
    add_other(value);
  }

  bool is_array_like(const Value& value) const {
    return !value.is<SymbolicTensor>() && (numpy::is_numpy(value) || has_array_method(value));
  }

  bool has_array_method(const Value& value) const {
    return python::type_of(vm_, value).lookup("__array__") != nullptr;
  }

  void add_other(const Value& value) {
    if (const auto* text = value.as<python::Str>()) return add_string(text->text());
    if (const auto* bytes = value.as<python::Bytes>()) return add_string(bytes->data);
    if (const auto* dimension = value.as<DimensionObject>()) {
      if (dimension->size != Shape::kUnknown) return add_int(dimension->size, LeafKind::kInt);
      throw Error("TypeError",
                  "Cannot convert an unknown Dimension to a tensor. Use -1, or take "
                  "the size from tf.shape().");
    }
    if (python::is_big_int(value)) {
      add_big_int(python::to_double(vm_, value));
      if (python::big_compare(value, Value::real(0)) > 0 &&
          python::big_compare(value, Value::real(0x1p64)) < 0) {
        ints_.push_back(numpy::to_tensor(vm_, value, DType::kUInt64).int_at(0));
      }
      return;
    }
    if (python::type_name(vm_, value) == "complex") {
      throw Error("TypeError", "graphloop does not support a complex number here.",
                  Cause::kUnsupported);
    }
    if (value.is_none() && shape_.is_scalar())
      throw Error("ValueError", "None values not supported.");
    throw Error("TypeError", cat("Failed to convert a value of type '",
                                 python::type_name(vm_, value), "' to a constant tensor."));
  }

  void visit_items(std::span<const Value> items, int depth) {
    spend(std::ssize(items));  // Repeats of an empty list take time, and no memory.
    axis_at(depth, std::ssize(items));
    if (items.empty()) end_at(depth + 1);
    for (const Value& item : items) visit_value(item, depth + 1);
  }

  void visit_array(const Tensor& array, int depth) {
    for (int axis = 0; axis < array.rank(); ++axis) axis_at(depth + axis, array.shape()[axis]);
    end_at(depth + array.rank());
    const LeafKind kind = leaf_kind_of(array.dtype());
    if (!array_dtype_ || kind > leaf_kind_of(*array_dtype_)) array_dtype_ = array.dtype();
    for (int64_t i = 0; i < array.size(); ++i) {
      if (kind == LeafKind::kString) {
        add_string(array.strings()[static_cast<size_t>(i)]);
      } else if (kind == LeafKind::kFloat) {
        add_real(array.double_at(i));
      } else if (array.dtype() == DType::kUInt64 && array.int_at(i) < 0) {
        add_big_int(array.double_at(i));
        ints_.push_back(array.int_at(i));
      } else {
        add_int(array.int_at(i), kind);
      }
    }
  }

  /// The first path down fixes the shape, and all others must agree with it.
  void axis_at(int depth, int64_t size) {
    if (!has_rank_) return shape_.push_back(size);
    if (depth >= shape_.rank() || shape_[depth] != size) refuse_ragged();
  }

  void end_at(int depth) {
    if (has_rank_) {
      if (depth != shape_.rank()) refuse_ragged();
      return;
    }
    has_rank_ = true;
    vm_.budget().require(shape_.num_elements());
    charge_.resize(shape_.num_elements() * int64_t{sizeof(double)});
  }

  [[noreturn]] static void refuse_ragged() {
    throw Error("ValueError", "Can't convert non-rectangular Python sequence to Tensor.");
  }

  void promote(LeafKind kind) {
    if (kind_ != LeafKind::kNone && (kind == LeafKind::kString) != (kind_ == LeafKind::kString)) {
      throw Error("TypeError", "Can't convert Python sequence with mixed types to Tensor.");
    }
    if (kind == LeafKind::kFloat && kind_ != kind) reals_.assign(ints_.begin(), ints_.end());
    kind_ = std::max(kind_, kind);
  }

  void add_int(int64_t number, LeafKind kind) {
    promote(kind);
    if (kind_ == LeafKind::kFloat) reals_.push_back(static_cast<double>(number));
    ints_.push_back(number);
  }

  void add_big_int(double nearest) {
    has_big_int_ = true;
    add_real(nearest);
  }

  void add_real(double number) {
    promote(LeafKind::kFloat);
    reals_.push_back(number);
  }

  void add_string(const std::string& text) {
    promote(LeafKind::kString);
    charge_.grow(std::ssize(text));
    strings_.push_back(text);
  }

  python::Vm& vm_;
  Charge charge_;
  Shape shape_;
  bool has_big_int_ = false;
  bool has_rank_ = false;
  LeafKind kind_ = LeafKind::kNone;
  std::optional<DType> array_dtype_;  ///< Of the arrays and NumPy scalars among the leaves.
  std::vector<int64_t> ints_;  ///< Every integer that fits 64 bits, even once there are reals.
  std::vector<double> reals_;
  std::vector<std::string> strings_;
};

/// The constant of `x * 2` or `x + 0.5`, without the general machinery.
std::optional<Tensor> quick_scalar(Budget& budget, const Value& value, DType dtype) {
  if (dtype == DType::kFloat32 && value.is_number()) {
    return Tensor::scalar(budget, static_cast<float>(value.as_double()));
  }
  if (dtype == DType::kInt32 && value.is_int() && fits_int32(value.as_int())) {
    return Tensor::scalar(budget, static_cast<int32_t>(value.as_int()));
  }
  return std::nullopt;
}

[[noreturn]] void refuse_dtype(python::Vm& vm, const Value& value, DType dtype) {
  const std::string type = python::type_name(vm, value);
  const std::string shown = value.is_object() ? "a value" : python::repr(vm, value);
  throw Error("TypeError",
              cat("Expected ", dtype_name(dtype), ", but got ", shown, " of type '", type, "'."));
}

/// An array takes any numeric dtype that is asked of it, whatever is lost.
Tensor from_array(python::Vm& vm, const Value& value, const Wanted& wanted) {
  Tensor array = numpy::to_tensor(vm, value);
  const DType dtype = wanted.dtype.value_or(wanted.hint.value_or(array.dtype()));
  if (is_plain(dtype) && is_plain(array.dtype())) return Runtime::of(vm).shared_cast(array, dtype);
  if (wanted.dtype && dtype != array.dtype()) refuse_dtype(vm, value, dtype);
  return array;
}

}  // namespace

Tensor to_literal(python::Vm& vm, const Value& value, Wanted wanted, bool eager) {
  if (const auto dtype = wanted.dtype ? wanted.dtype : wanted.hint) {
    if (auto scalar = quick_scalar(vm.budget(), value, *dtype)) return std::move(*scalar);
  }
  if (numpy::is_numpy(value)) return from_array(vm, value, wanted);
  if (const auto* shape = value.as<ShapeObject>()) {
    if (!shape->shape.is_fully_known()) {
      throw Error("ValueError", cat("Cannot convert a partially known TensorShape ",
                                    shape_text(vm, shape->shape), " to a Tensor."));
    }
    if (!wanted.dtype && !wanted.hint && shape->shape.is_scalar()) wanted.dtype = DType::kInt32;
  }
  Leaves leaves(vm, value);
  if (wanted.dtype && !leaves.can_be(*wanted.dtype, eager)) refuse_dtype(vm, value, *wanted.dtype);
  if (!wanted.dtype && wanted.hint && leaves.can_be(*wanted.hint, eager))
    wanted.dtype = wanted.hint;
  const DType dtype = wanted.dtype ? *wanted.dtype : leaves.natural_dtype(eager);
  return std::move(leaves).to_tensor(dtype);
}

bool may_become_tensor(const Value& value) {
  return !value.is_object() || is_tensor_like(value) || numpy::is_numpy(value) ||
         python::sequence_items(value) != nullptr || value.is<python::Str>() ||
         value.is<python::Bytes>() || value.is<python::Range>() || value.is<python::Boxed>() ||
         value.is<ShapeObject>() || value.is<DimensionObject>() || python::is_big_int(value);
}

Tensor padded_to(Budget& budget, const Tensor& values, const Shape& shape) {
  const int64_t size = shape.num_elements();
  if (size == values.size()) return values.reshaped(shape);
  if (values.size() == 0 || size == 0) return Tensor::zeros(budget, values.dtype(), shape);
  if (values.dtype() == DType::kString) {
    budget.require(size);
    budget.require(size * std::ssize(values.strings().back()) +
                   size * int64_t{sizeof(std::string)});
    std::vector<std::string> strings(values.strings().begin(), values.strings().end());
    strings.resize(static_cast<size_t>(size), values.strings().back());
    return Tensor::from_strings(budget, shape, std::move(strings));
  }
  Tensor padded(budget, values.dtype(), shape);
  const auto width = static_cast<size_t>(dtype_size(values.dtype()));
  const auto given = static_cast<size_t>(values.byte_size());
  std::memcpy(padded.mutable_bytes(), values.bytes(), given);
  for (size_t at = given; at < static_cast<size_t>(padded.byte_size()); at += width) {
    std::memcpy(padded.mutable_bytes() + at, values.bytes() + given - width, width);
  }
  return padded;
}

}  // namespace graphloop::modules
