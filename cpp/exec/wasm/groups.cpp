// The table from primitives to SIMD instructions.
#include "exec/wasm/groups.h"

#include <algorithm>
#include <limits>
#include <optional>

#include "exec/eigen/primitives.h"

namespace graphloop::exec {
namespace {

struct Instructions {
  Primitive primitive;
  std::optional<Simd> float32, float64, int32, int64, boolean;
};

constexpr Instructions kInstructions[] = {
    {Primitive::kNeg, Simd::kF32Neg, Simd::kF64Neg, Simd::kI32Neg, Simd::kI64Neg},
    {Primitive::kAbs, Simd::kF32Abs, Simd::kF64Abs, Simd::kI32Abs, Simd::kI64Abs},
    {Primitive::kFloor, Simd::kF32Floor, Simd::kF64Floor},
    {Primitive::kCeil, Simd::kF32Ceil, Simd::kF64Ceil},
    {Primitive::kRound, Simd::kF32Nearest, Simd::kF64Nearest},
    {Primitive::kSqrt, Simd::kF32Sqrt, Simd::kF64Sqrt},
    {Primitive::kAdd, Simd::kF32Add, Simd::kF64Add, Simd::kI32Add, Simd::kI64Add},
    {Primitive::kSub, Simd::kF32Sub, Simd::kF64Sub, Simd::kI32Sub, Simd::kI64Sub},
    {Primitive::kMul, Simd::kF32Mul, Simd::kF64Mul, Simd::kI32Mul, Simd::kI64Mul},
    {Primitive::kDiv, Simd::kF32Div, Simd::kF64Div},
    {Primitive::kMin, Simd::kF32PseudoMin, Simd::kF64PseudoMin, Simd::kI32Min},
    {Primitive::kMax, Simd::kF32PseudoMax, Simd::kF64PseudoMax, Simd::kI32Max},
    {Primitive::kLess, Simd::kF32Less, Simd::kF64Less, Simd::kI32Less, Simd::kI64Less},
    {Primitive::kLessEqual, Simd::kF32LessEqual, Simd::kF64LessEqual, Simd::kI32LessEqual,
     Simd::kI64LessEqual},
    {Primitive::kEqual, Simd::kF32Equal, Simd::kF64Equal, Simd::kI32Equal, Simd::kI64Equal,
     Simd::kI32Equal},
    {Primitive::kNotEqual, Simd::kF32NotEqual, Simd::kF64NotEqual, Simd::kI32NotEqual,
     Simd::kI64NotEqual, Simd::kXor},
    {.primitive = Primitive::kNot, .boolean = Simd::kNot},
    {.primitive = Primitive::kAnd, .boolean = Simd::kAnd},
    {.primitive = Primitive::kOr, .boolean = Simd::kOr},
    {Primitive::kSelect, Simd::kBitSelect, Simd::kBitSelect, Simd::kBitSelect, Simd::kBitSelect,
     Simd::kBitSelect},
};

std::optional<Simd> instruction_for(Primitive primitive, DType dtype) {
  const auto* row = std::ranges::find(kInstructions, primitive, &Instructions::primitive);
  if (row == std::end(kInstructions)) return std::nullopt;
  switch (dtype) {
    case DType::kFloat32: return row->float32;
    case DType::kFloat64: return row->float64;
    case DType::kInt32: return row->int32;
    case DType::kInt64: return row->int64;
    case DType::kBool: return row->boolean;
    default: return std::nullopt;
  }
}

/// Casts that are one instruction for each vector of the wider side. Those from a float to an
/// integer are absent, since WebAssembly's saturate.
std::optional<Simd> cast_instruction(DType from, DType to) {
  if (from == DType::kInt32 && to == DType::kFloat32) return Simd::kF32FromI32;
  if (from == DType::kInt32 && to == DType::kFloat64) return Simd::kF64FromLowI32;
  if (from == DType::kInt32 && to == DType::kInt64) return Simd::kI64FromLowI32;
  if (from == DType::kFloat32 && to == DType::kFloat64) return Simd::kF64FromLowF32;
  if (from == DType::kFloat64 && to == DType::kFloat32) return Simd::kF32FromF64;
  if (from == DType::kBool && to == DType::kInt32) return Simd::kI32Abs;
  return std::nullopt;
}

uint64_t in_both_lanes(uint32_t bits) { return uint64_t{bits} << 32U | bits; }

}  // namespace

bool GroupEmitter::can_compute(const Step& step, DType operand) {
  if (step.primitive == Primitive::kTanh) return operand == DType::kFloat32;
  if (step.primitive != Primitive::kCast)
    return instruction_for(step.primitive, operand).has_value();
  return cast_instruction(operand == DType::kBool ? DType::kInt32 : operand, step.dtype) ||
         cast_instruction(operand, step.dtype);
}

Group GroupEmitter::new_group(DType dtype) {
  Group group{dtype};
  for (size_t i = 0; i < group.vector_count(); ++i) group.halves[i] = code_.new_vector();
  return group;
}

Group GroupEmitter::constant(const Step& step) {
  uint64_t bits = 0;
  store_constant(step, reinterpret_cast<std::byte*>(&bits));
  if (step.dtype == DType::kBool) bits = 0 - bits;
  const Local vector = code_.held_constant(
      dtype_size(step.dtype) == 4 ? in_both_lanes(static_cast<uint32_t>(bits)) : bits);
  return {step.dtype, {vector, vector}};
}

std::vector<Group> GroupEmitter::combine(Primitive primitive, const std::vector<Group>& left,
                                         const std::vector<Group>& right) {
  std::vector<Group> results;
  for (size_t i = 0; i < left.size(); ++i) {
    code_.get(left[i].halves[0]);
    code_.get(right[i % right.size()].halves[0]);
    code_.simd(*instruction_for(primitive, DType::kFloat32));
    code_.set(results.emplace_back(new_group(DType::kFloat32)).halves[0]);
  }
  return results;
}

std::vector<Group> GroupEmitter::tanh(const std::vector<Group>& groups) {
  using enum Primitive;
  using Groups = std::vector<Group>;
  const auto number = [&](float value) {
    return Groups{constant({.dtype = DType::kFloat32, .constant = value})};
  };
  // This is the rational function that Eigen uses, in the same order, and so gives the same bits.
  constexpr float kReachesOne = 7.90738964080810547F;
  const Groups x = combine(kMax, combine(kMin, groups, number(kReachesOne)), number(-kReachesOne));
  const Groups square = combine(kMul, x, x);
  const auto polynomial = [&](std::initializer_list<float> coefficients) {
    Groups sum;
    for (const float coefficient : coefficients) {
      sum = sum.empty() ? number(coefficient)
                        : combine(kAdd, combine(kMul, square, sum), number(coefficient));
    }
    return sum;
  };
  const Groups odd =
      polynomial({1.394553628e-8F, 2.102733560e-5F, 3.520756727e-3F, 1.340216100e-1F});
  const Groups above = combine(kAdd, combine(kMul, combine(kMul, square, x), odd), x);
  return combine(
      kDiv, above,
      polynomial({8.015776984e-7F, 3.326951409e-4F, 2.597254514e-2F, 4.673548340e-1F, 1}));
}

Group GroupEmitter::compute(const Step& step, std::span<const Group> operands) {
  if (step.primitive == Primitive::kCast) return cast(operands.front(), step.dtype);
  const Group& last = operands.back();
  const Group result = new_group(step.dtype);
  const bool is_select = step.primitive == Primitive::kSelect;
  const bool is_extreme = step.primitive == Primitive::kMin || step.primitive == Primitive::kMax;
  for (size_t half = 0; half < last.vector_count(); ++half) {
    for (const Group& operand : operands.subspan(is_select ? 1 : 0))
      code_.get(operand.halves[half]);
    if (is_select) code_.get(operands.front().halves[0]);
    if (is_select && last.vector_count() == 2) {
      const auto lane = static_cast<uint8_t>(2 * half);
      const auto next = static_cast<uint8_t>(lane + 1);
      code_.get(operands.front().halves[0]);
      code_.shuffle_lanes({lane, lane, next, next});
    }
    code_.simd(*instruction_for(step.primitive, last.dtype));
    if (is_floating(last.dtype) && is_extreme) {
      // These give their first operand if either is NaN, and cost a tenth of the ones that do not.
      code_.get(last.halves[half]);
      code_.get(last.halves[half]);
      code_.get(last.halves[half]);
      code_.simd(*instruction_for(Primitive::kEqual, last.dtype));
      code_.simd(Simd::kBitSelect);
    }
  }
  // A comparison of wide elements leaves two masks.
  if (result.vector_count() < last.vector_count()) code_.shuffle_lanes({0, 2, 4, 6});
  for (size_t half = result.vector_count(); half-- > 0;) code_.set(result.halves[half]);
  return result;
}

Group GroupEmitter::cast(const Group& source, DType dtype) {
  const std::optional<Simd> instruction = cast_instruction(source.dtype, dtype);
  if (!instruction) return cast(cast(source, DType::kInt32), dtype);
  const Group result = new_group(dtype);
  for (size_t half = 0; half < std::max(source.vector_count(), result.vector_count()); ++half) {
    if (source.vector_count() == 2) {
      code_.get(source.halves[half]);
    } else {
      push_half(source.halves[0], half);
    }
    code_.simd(*instruction);
  }
  if (result.vector_count() < source.vector_count()) code_.shuffle_lanes({0, 1, 4, 5});
  for (size_t half = result.vector_count(); half-- > 0;) code_.set(result.halves[half]);
  return result;
}

void GroupEmitter::push_half(Local vector, size_t half) {
  code_.get(vector);
  if (half == 0) return;
  code_.get(vector);
  code_.shuffle_lanes({2, 3, 2, 3});
}

Group GroupEmitter::flushed(const Group& group) {
  const double least = group.dtype == DType::kFloat32 ? std::numeric_limits<float>::min()
                                                      : std::numeric_limits<double>::min();
  const Group result = new_group(group.dtype);
  for (size_t half = 0; half < group.vector_count(); ++half) {
    // x ^ (|x| & (|x| < least)) keeps the sign.
    code_.get(group.halves[half]);
    code_.get(group.halves[half]);
    code_.simd(*instruction_for(Primitive::kAbs, group.dtype));
    code_.tee(result.halves[half]);
    code_.get(result.halves[half]);
    code_.get(constant({.dtype = group.dtype, .constant = least}).halves[0]);
    code_.simd(*instruction_for(Primitive::kLess, group.dtype));
    code_.simd(Simd::kAnd);
    code_.simd(Simd::kXor);
    code_.set(result.halves[half]);
  }
  return result;
}

void GroupEmitter::assign(std::span<const Group> targets, std::span<const Group> sources) {
  for (const Group& source : sources) {
    for (size_t half = 0; half < source.vector_count(); ++half) code_.get(source.halves[half]);
  }
  for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
    for (size_t half = target->vector_count(); half-- > 0;) code_.set(target->halves[half]);
  }
}

Group GroupEmitter::load(DType dtype, bool uniform, Local base, uint32_t offset) {
  const Group group = new_group(dtype);
  const Simd splat = dtype_size(dtype) == 8 ? Simd::kLoad64Splat : Simd::kLoad32Splat;
  for (uint32_t half = 0; half < group.vector_count(); ++half) {
    code_.get(base);
    if (dtype == DType::kBool) {
      code_.memory(uniform ? Simd::kLoad8Splat : Simd::kLoad32Zero, offset);
      code_.simd(Simd::kI8Neg);
      code_.constant(0);
      code_.shuffle_bytes({0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3});
    } else {
      code_.memory(uniform ? splat : Simd::kLoad, uniform ? offset : offset + 16 * half);
    }
    code_.set(group.halves[half]);
  }
  return group;
}

void GroupEmitter::store(const Group& group, bool uniform, Local base, uint32_t offset) {
  const Simd one_lane = group.vector_count() == 2 ? Simd::kStore64Lane : Simd::kStore32Lane;
  for (uint32_t half = 0; half < (uniform ? 1 : group.vector_count()); ++half) {
    code_.get(base);
    code_.get(group.halves[half]);
    if (group.dtype == DType::kBool) {
      code_.get(group.halves[half]);
      code_.shuffle_bytes({0, 4, 8, 12});
      code_.simd(Simd::kI8Abs);
      code_.memory(uniform ? Simd::kStore8Lane : Simd::kStore32Lane, offset);
    } else {
      code_.memory(uniform ? one_lane : Simd::kStore, offset + 16 * half);
    }
  }
}

}  // namespace graphloop::exec
