// Elementwise functions on numeric arrays: what types they take and give, and running them over
// broadcast operands or along axes. Each function is one row of the table in ufunc_table.cpp.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "modules/numpy/core/array.h"

namespace graphloop::modules::numpy {

/// Operands and result are all of one lane kind (see `lane_of`). A unary kernel ignores `b`.
using Kernel = void (*)(const void* a, const void* b, void* result, int64_t count);

/// How a function treats the promoted kind of its operands.
enum class Typing : uint8_t {
  kSame,
  kNoBool,     ///< Refuses bools.
  kCounting,   ///< Takes bools as int8.
  kReal,       ///< Takes integers as the smallest float that holds them.
  kQuotient,   ///< Takes integers as float64.
  kPredicate,  ///< Gives bools.
};

struct Ufunc {
  /// The kind in which operands that promote to `kind` are computed, or TypeError.
  Kind operand_kind(Kind kind) const;
  Kind result_kind(Kind operands) const {
    return typing == Typing::kPredicate ? Kind::kBool : operands;
  }
  Kernel kernel(Kind operands) const;

  std::string_view name;
  int arity;
  Typing typing;
  Kernel on_real;                    ///< Null when floats are refused.
  Kernel on_integer = nullptr;       ///< Null when integers are taken as floats.
  Kernel on_unsigned = nullptr;      ///< Null when `on_integer` also serves uint64.
  std::optional<int> identity = {};  ///< What it gives for no elements.
};

std::span<const Ufunc> all_ufuncs();
/// The name must be in the table.
const Ufunc& ufunc_named(std::string_view name);

/// `kind` comes from `operand_kind`. The operands broadcast to the shape of `result`.
void apply(const Ufunc& ufunc, Kind kind, std::span<const Array> operands, const Array& result);
Number apply(const Ufunc& ufunc, Kind kind, const Number& a, const Number& b);

using AxisSet = std::bitset<Shape::kMaxRank>;

/// Folds a binary function over some axes, which keep a length of one. Floats are summed in
/// NumPy's order, pairwise along the axis that is densest in memory, and so round as they do there.
Array reduce(const Ufunc& ufunc, Kind kind, const Array& array, AxisSet axes,
             std::optional<Number> initial);
/// Every partial result of a fold along an axis.
Array accumulate(const Ufunc& ufunc, Kind kind, const Array& array, int axis);

}  // namespace graphloop::modules::numpy
