// Python's operators, as the syntax tree, the VM and native types all name them.
#pragma once

#include <cstdint>
#include <string_view>

namespace graphloop::python {

enum class BinaryOp : uint8_t {
  kAdd,
  kSub,
  kMul,
  kMatMul,
  kTrueDiv,
  kFloorDiv,
  kMod,
  kPow,
  kLShift,
  kRShift,
  kAnd,
  kOr,
  kXor,
};
inline constexpr int kBinaryOpCount = 13;

enum class UnaryOp : uint8_t { kNeg, kPos, kInvert, kAbs };
inline constexpr int kUnaryOpCount = 4;

// A type's `compare` slot sees the first six only.
enum class CompareOp : uint8_t { kLt, kLe, kEq, kNe, kGt, kGe, kIs, kIsNot, kIn, kNotIn };
inline constexpr int kRichCompareOpCount = 6;

// As written in source: "+", "~", "not in". `kAbs` is "abs()".
std::string_view symbol(BinaryOp op);
std::string_view symbol(UnaryOp op);
std::string_view symbol(CompareOp op);

// Whether an expression can go on with this word after an operand, as with `and` or `if`.
bool continues_expression(std::string_view word);

// The comparison that holds with the operands exchanged: `<` for `>`.
CompareOp swapped(CompareOp op);

// Applies one of the six rich comparisons to two C++ values.
template <class T>
bool holds(CompareOp op, const T& left, const T& right) {
  switch (op) {
    case CompareOp::kLt: return left < right;
    case CompareOp::kLe: return left <= right;
    case CompareOp::kEq: return left == right;
    case CompareOp::kNe: return left != right;
    case CompareOp::kGt: return left > right;
    default: return left >= right;
  }
}

}  // namespace graphloop::python
