// What an elementwise op computes, as a few steps over primitives. Each backend implements the
// primitives once and gets every elementwise op from its row in the op table.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace graphloop::graph {

/// Numeric steps all have the op's dtype T. Comparisons and logic give bool.
enum class Primitive : uint8_t {
  // No operands.
  kInput,     ///< The op's input number `Step::index`, broadcast. Written x, y, z.
  kConstant,  ///< `Step::constant`, as a T.
  kAttr,      ///< The op's float attribute `OpDef::attrs[Step::index]`, as a T.
  // One operand.
  kCast,  ///< To the op's output dtype.
  kNeg,
  kAbs,
  kNot,
  kFloor,  ///< Like kCeil and kRound, the identity on integers.
  kCeil,
  kRound,  ///< Halves go to even.
  kSqrt,
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kErf,
  kLgamma,
  // Two operands.
  kAdd,
  kSub,
  kMul,
  kDiv,       ///< Integers truncate. An integer zero divisor, here and below, is an error.
  kMod,       ///< The sign of the dividend, as in C.
  kFloorDiv,  ///< As in Python.
  kFloorMod,  ///< As in Python.
  kMin,       ///< Like kMax, propagates NaN.
  kMax,
  kPow,
  kAtan2,
  kLess,
  kLessEqual,
  kEqual,  ///< Like kNotEqual, also on bools and strings.
  kNotEqual,
  kAnd,
  kOr,
  // Three operands.
  kSelect,  ///< condition, if true, if false
};

/// How many operands a step of this primitive reads.
int arity(Primitive primitive);

struct Step {
  Primitive primitive;
  std::array<uint8_t, 3> operands{};  ///< Positions of earlier steps.
  uint8_t index = 0;
  double constant = 0;

  bool operator==(const Step&) const = default;
};

/// Steps in order of evaluation, with no repeats; the last is the result.
using Formula = std::vector<Step>;

/// Parses text such as "select(x > 0, x, alpha * x)": numbers, `inf`, the inputs x, y and z, the
/// names in `attrs`, C's operators, and primitives called by their lower-case names.
Formula parse_formula(std::string_view text, std::span<const std::string_view> attrs);

}  // namespace graphloop::graph
