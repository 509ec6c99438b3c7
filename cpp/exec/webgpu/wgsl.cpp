// One row of WGSL for each primitive.
#include "exec/webgpu/wgsl.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.h"
#include "tensor/cast.h"

namespace graphloop::exec::webgpu {
namespace {

/// `$0`, `$1` and `$2` are the operands. Without `ints`, the text serves every dtype.
struct WgslRow {
  Primitive primitive;
  std::string_view floats;
  std::string_view ints = {};
};

constexpr auto kWgslRows = std::to_array<WgslRow>({
    {Primitive::kNeg, "flipped($0, SIGN)", "-$0"},
    {Primitive::kAbs, "absolute($0)", "abs($0)"},
    {Primitive::kNot, "!$0"},
    {Primitive::kFloor, "rounded($0, floor($0))", "$0"},
    {Primitive::kCeil, "rounded($0, ceil($0))", "$0"},
    {Primitive::kRound, "rounded($0, round($0))", "$0"},
    {Primitive::kSqrt, "square_root($0)"},
    {Primitive::kExp, "exponential($0)"},
    {Primitive::kExpm1, "exp_minus_one($0)"},
    {Primitive::kLog, "logarithm($0)"},
    {Primitive::kLog1p, "log_of_one_plus($0)"},
    {Primitive::kSin, "sine_and_cosine($0).x"},
    {Primitive::kCos, "sine_and_cosine($0).y"},
    {Primitive::kTan, "tangent($0)"},
    {Primitive::kAsin, "angle_of($0, other_side($0))"},
    {Primitive::kAcos, "angle_of(other_side($0), $0)"},
    {Primitive::kAtan, "angle_of($0, 1)"},
    {Primitive::kSinh, "hyperbolic_sine($0)"},
    {Primitive::kCosh, "hyperbolic_cosine($0)"},
    {Primitive::kTanh, "hyperbolic_tangent($0)"},
    {Primitive::kErf, "error_function($0)"},
    {Primitive::kAdd, "$0 + $1"},
    {Primitive::kSub, "$0 - $1"},
    {Primitive::kMul, "$0 * $1"},
    {Primitive::kDiv, "divide($0, $1)", "$0 / $1"},
    {Primitive::kMod, "truncated_mod($0, $1)", "$0 - $0 / $1 * $1"},
    {Primitive::kFloorDiv, "floor_div($0, $1)", "int_floor_div($0, $1)"},
    {Primitive::kFloorMod, "floor_mod($0, $1)", "$0 - int_floor_div($0, $1) * $1"},
    {Primitive::kMin, "minimum($0, $1)", "min($0, $1)"},
    {Primitive::kMax, "maximum($0, $1)", "max($0, $1)"},
    {Primitive::kPow, "power($0, $1)", "int_power($0, $1)"},
    {Primitive::kAtan2, "angle_of($0, $1)"},
    {Primitive::kLess, "is_less($0, $1)", "$0 < $1"},
    {Primitive::kLessEqual, "is_at_most($0, $1)", "$0 <= $1"},
    {Primitive::kEqual, "is_equal($0, $1)", "$0 == $1"},
    {Primitive::kNotEqual, "!is_equal($0, $1)", "$0 != $1"},
    {Primitive::kAnd, "$0 && $1"},
    {Primitive::kOr, "$0 || $1"},
    {Primitive::kSelect, "select($2, $1, $0)"},
});

const WgslRow* wgsl_row(Primitive primitive) {
  const auto row = std::ranges::find(kWgslRows, primitive, &WgslRow::primitive);
  return row == kWgslRows.end() ? nullptr : &*row;
}

std::string_view wgsl_type(DType dtype) {
  if (dtype == DType::kBool) return "bool";
  return dtype == DType::kFloat32 ? "f32" : "i32";
}

uint32_t constant_word(const Step& step) {
  if (step.dtype == DType::kFloat32)
    return std::bit_cast<uint32_t>(static_cast<float>(step.constant));
  return static_cast<uint32_t>(cast_element<int32_t>(step.constant));
}

std::string substitute_operands(std::string_view pattern, const Step& step) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '$') {
      text += step_name(step.operands[static_cast<size_t>(pattern[++i] - '0')]);
    } else {
      text += pattern[i];
    }
  }
  return text;
}

std::string step_expression(const Region& region, const Step& step) {
  const DType operand = region[step.operands[0]].dtype;
  if (step.primitive == Primitive::kCast) {
    if (operand != DType::kFloat32)
      return substitute_operands(cat(wgsl_type(step.dtype), "($0)"), step);
    return substitute_operands(step.dtype == DType::kBool ? "magnitude($0) != 0" : "to_int($0)",
                               step);
  }
  const WgslRow& row = *wgsl_row(step.primitive);
  return substitute_operands(operand == DType::kFloat32 || row.ints.empty() ? row.floats : row.ints,
                             step);
}

}  // namespace

std::string obstacle(DType dtype) {
  const bool is_word = dtype == DType::kFloat32 || dtype == DType::kInt32 || dtype == DType::kBool;
  return is_word ? "" : cat("WebGPU has no ", dtype_name(dtype));
}

std::string obstacle(const Region& region, const Step& step) {
  const bool is_cast = step.primitive == Primitive::kCast;
  const bool stays_narrow =
      is_cast ? !is_floating(region[step.operands[0]].dtype)
              : step.primitive == Primitive::kInput || step.primitive == Primitive::kSelect;
  if (step.dtype == DType::kInt64 && stays_narrow) return "";
  if (graph::arity(step.primitive) > 0 && !is_cast && wgsl_row(step.primitive) == nullptr) {
    return "WGSL lacks one of its functions";
  }
  return obstacle(step.dtype);
}

std::string step_name(size_t step) { return cat('s', step); }

std::string from_word(DType dtype, std::string_view word) {
  if (dtype == DType::kBool) return cat(word, " != 0u");
  return cat("bitcast<", wgsl_type(dtype), ">(", word, ')');
}

std::string to_word(DType dtype, std::string_view value) {
  return cat(dtype == DType::kBool ? "u32(" : "bitcast<u32>(", value, ')');
}

std::string step_statement(const Region& region, size_t step) {
  const Step& own = region[step];
  const std::string name = step_name(step);
  if (own.primitive != Primitive::kConstant) {
    return cat("let ", name, " = ", step_expression(region, own), ';');
  }
  // An infinity in a constant expression is a compile error; behind a `let` it is only a value.
  const std::string bits = name + "_bits";
  return cat("let ", bits, " = ", constant_word(own), "u; let ", name, " = ",
             from_word(own.dtype, bits), ';');
}

}  // namespace graphloop::exec::webgpu
