// From Python values to numbers, arrays and shapes. All of these may ask (see native.h).
#pragma once

#include <optional>
#include <span>

#include "modules/numpy/bindings/objects.h"

namespace graphloop::modules::numpy {

/// `np.asarray`: an array of the wanted dtype is not copied.
Array to_array(Vm& vm, const Value& value, std::optional<Descr> dtype = std::nullopt);

/// `astype(copy=False)`, between any two dtypes.
Array cast_array(Vm& vm, const Array& array, Descr dtype);

/// One element for a numeric array. A Python int that does not fit raises OverflowError.
Number to_number(Vm& vm, const Value& value, Kind kind);

/// Whether `to_array` looks inside it: an ndarray, a sequence, or something with `__array__`.
bool is_array_like(Vm& vm, const Value& value);

/// An int, or a sequence of ints.
Shape to_shape(Vm& vm, const Value& value);

/// One input of an operation. A lone number is held without an array, and Python's own are weak:
/// they take the type of the other inputs where they can.
class Operand {
 public:
  Operand(Vm& vm, const Value& value);

  Descr dtype() const { return dtype_; }
  bool is_weak() const { return is_weak_; }
  bool is_number() const { return !array_.has_value(); }
  const Value& value() const { return value_; }
  /// A weak number as `kind`, and anything else as it is.
  Array array(Vm& vm, Kind kind) const;

 private:
  Value value_;
  std::optional<Array> array_;
  Descr dtype_;
  bool is_weak_ = false;
};

/// `np.result_type` of one or more operands.
Descr result_type(std::span<const Operand> operands);

}  // namespace graphloop::modules::numpy
