// One row of WGSL for each primitive, and the helper functions behind the awkward ones.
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
    {Primitive::kNeg, "-$0"},
    {Primitive::kAbs, "abs($0)"},
    {Primitive::kNot, "!$0"},
    {Primitive::kFloor, "floor($0)", "$0"},
    {Primitive::kCeil, "ceil($0)", "$0"},
    {Primitive::kRound, "round($0)", "$0"},
    {Primitive::kSqrt, "sqrt($0)"},
    {Primitive::kExp, "exp($0)"},
    {Primitive::kExpm1, "tf_expm1($0)"},
    {Primitive::kLog, "log($0)"},
    {Primitive::kLog1p, "tf_log1p($0)"},
    {Primitive::kSin, "tf_sine($0, 0)"},
    {Primitive::kCos, "tf_sine($0, 1)"},
    {Primitive::kTan, "tf_sine($0, 0) / tf_sine($0, 1)"},
    {Primitive::kAsin, "tf_atan2($0, sqrt((1 - $0) * (1 + $0)))"},
    {Primitive::kAcos, "tf_atan2(sqrt((1 - $0) * (1 + $0)), $0)"},
    {Primitive::kAtan, "atan($0)"},
    {Primitive::kSinh, "0.5 * (tf_expm1($0) - tf_expm1(-$0))"},
    {Primitive::kCosh, "cosh($0)"},
    {Primitive::kTanh, "tf_tanh($0)"},
    {Primitive::kErf, "tf_erf($0)"},
    {Primitive::kAdd, "$0 + $1"},
    {Primitive::kSub, "$0 - $1"},
    {Primitive::kMul, "$0 * $1"},
    {Primitive::kDiv, "$0 / $1"},
    {Primitive::kMod, "$0 % $1", "$0 - $0 / $1 * $1"},
    {Primitive::kFloorDiv, "floor($0 / $1)", "tf_floor_div($0, $1)"},
    {Primitive::kFloorMod, "tf_floor_mod($0, $1)", "$0 - tf_floor_div($0, $1) * $1"},
    {Primitive::kMin, "select($1, $0, ($0 < $1) || tf_is_nan($0))", "min($0, $1)"},
    {Primitive::kMax, "select($1, $0, ($0 > $1) || tf_is_nan($0))", "max($0, $1)"},
    {Primitive::kPow, "tf_pow($0, $1)", "tf_int_pow($0, $1)"},
    {Primitive::kAtan2, "tf_atan2($0, $1)"},
    {Primitive::kLess, "$0 < $1"},
    {Primitive::kLessEqual, "$0 <= $1"},
    {Primitive::kEqual, "$0 == $1"},
    {Primitive::kNotEqual, "$0 != $1"},
    {Primitive::kAnd, "$0 && $1"},
    {Primitive::kOr, "$0 || $1"},
    {Primitive::kSelect, "select($2, $1, $0)"},
});

// Each may call those after it.
constexpr auto kWgslHelpers = std::to_array<std::string_view>({
    // WGSL's tanh is a ratio of exponentials: it overflows for large x and cancels for small.
    R"(fn tf_tanh(x: f32) -> f32 {
  let e = tf_expm1(2 * clamp(x, -10, 10));
  return select(e / (e + 2), x, tf_is_nan(x));
})",
    R"(fn tf_expm1(x: f32) -> f32 {
  let series = x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6)))));
  return select(exp(x) - 1, series, abs(x) < 0.25);
})",
    R"(fn tf_log1p(x: f32) -> f32 {
  let z = x / (2 + x);
  let q = z * z;
  return select(log(1 + x), 2 * z * (1 + q * (1 / 3.0 + q * (0.2 + q / 7))), abs(x) < 0.25);
})",
    // The sine of x plus some quarter turns. WGSL's is good only to 2^-11, and only within pi.
    R"(fn tf_sine(x: f32, quarters: i32) -> f32 {
  let k = round(x * 0.636619772);
  let r = fma(k, -7.54978995e-8, fma(k, -4.83751297e-4, fma(k, -1.5703125, x)));
  let q = r * r;
  let sine = r * (1 - q / 6 * (1 - q / 20 * (1 - q / 42 * (1 - q / 72))));
  let cosine = 1 - q / 2 * (1 - q / 12 * (1 - q / 30 * (1 - q / 56)));
  let quadrant = i32(k) + quarters;
  let size = select(sine, cosine, (quadrant & 1) != 0);
  return select(select(size, -size, (quadrant & 2) != 0), sin(x), abs(x) > 1e5);
})",
    // Abramowitz and Stegun's formula 7.1.26, and the series where that loses relative accuracy.
    R"(fn tf_erf(x: f32) -> f32 {
  let t = 1 / (1 + 0.3275911 * abs(x));
  let p = 0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)));
  let q = x * x;
  let series = 1.128379167 * x * (1 - q * (1 / 3.0 - q * (0.1 - q / 42)));
  return select(sign(x) * (1 - p * t * exp(-q)), series, abs(x) < 0.25);
})",
    // WGSL leaves the result open on the axes.
    R"(fn tf_atan2(y: f32, x: f32) -> f32 {
  if (y == 0) { return select(0, 3.14159265, x < 0); }
  return select(atan2(y, x), sign(y) * 1.57079633, x == 0);
})",
    // WGSL's pow is undefined for a negative base, and for zero.
    R"(fn tf_pow(x: f32, y: f32) -> f32 {
  let infinity = 0x7f800000u;
  if (y == 0) { return 1; }
  if (y == 2) { return x * x; }
  if (x == 0) { return select(0, bitcast<f32>(infinity), y < 0); }
  if (x < 0 && y != floor(y)) { return bitcast<f32>(infinity | 0x400000u); }
  let size = pow(abs(x), y);
  return select(size, -size, (x < 0) && (fract(y * 0.5) != 0));
})",
    R"(fn tf_int_pow(x: i32, y: i32) -> i32 {
  var result = 1;
  var square = x;
  for (var bits = y; bits > 0; bits >>= 1) {
    if ((bits & 1) != 0) { result *= square; }
    square *= square;
  }
  return result;
})",
    // Some drivers get `%` of negative integers wrong, so remainders come from quotients.
    R"(fn tf_floor_div(x: i32, y: i32) -> i32 {
  let quotient = x / y;
  return quotient - i32((quotient * y != x) && ((x < 0) != (y < 0)));
})",
    R"(fn tf_floor_mod(x: f32, y: f32) -> f32 {
  let rest = x % y;
  return select(rest, rest + y, (rest != 0) && ((rest < 0) != (y < 0)));
})",
    // WGSL clamps what does not fit, where `cast_element` gives the least integer.
    R"(fn tf_to_int(x: f32) -> i32 {
  return select(i32(x), -2147483647 - 1, (abs(x) >= 2147483648.0) || tf_is_nan(x));
})",
    // A compiler may assume that `x != x` is false, but must keep a test of the bits.
    R"(fn tf_is_nan(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; })",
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
    const bool truncates = operand == DType::kFloat32 && step.dtype == DType::kInt32;
    return cat(truncates ? "tf_to_int" : wgsl_type(step.dtype), '(', step_name(step.operands[0]),
               ')');
  }
  const WgslRow& row = *wgsl_row(step.primitive);
  return substitute_operands(operand == DType::kFloat32 || row.ints.empty() ? row.floats : row.ints,
                             step);
}

}  // namespace

std::string obstacle(const Step& step) {
  if (step.dtype != DType::kFloat32 && step.dtype != DType::kInt32 && step.dtype != DType::kBool) {
    return cat("WebGPU has no ", dtype_name(step.dtype));
  }
  const bool needs_row = graph::arity(step.primitive) > 0 && step.primitive != Primitive::kCast;
  return needs_row && wgsl_row(step.primitive) == nullptr ? "WGSL lacks one of its functions" : "";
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

std::string helpers_for(std::string_view code) {
  std::string helpers;
  for (const std::string_view helper : kWgslHelpers) {
    const size_t name = helper.find(' ') + 1;
    const std::string_view call = helper.substr(name, helper.find('(') + 1 - name);
    if (code.find(call) != std::string_view::npos || helpers.find(call) != std::string::npos) {
      helpers += cat(helper, '\n');
    }
  }
  return helpers;
}

}  // namespace graphloop::exec::webgpu
