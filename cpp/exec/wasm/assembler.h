// The binary format of WebAssembly, as far as a module of one function needs it.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace graphloop::exec {

/// The instructions that have one byte and no immediate.
enum class Op : uint8_t {
  kEnd = 0x0B,
  kSelect = 0x1B,
  kI32LessUnsigned = 0x49,
  kI32Add = 0x6A,
  kI32And = 0x71,
  kI32ShiftLeft = 0x74,
};

/// The SIMD instructions, by the number that follows their prefix.
// clang-format off
enum class Simd : uint16_t {
  kLoad = 0x00, kLoad8Splat = 0x07, kLoad32Splat = 0x09, kLoad64Splat = 0x0A, kStore = 0x0B,
  kConst = 0x0C, kShuffle = 0x0D,
  kI32Equal = 0x37, kI32NotEqual = 0x38, kI32Less = 0x39, kI32LessEqual = 0x3D,
  kF32Equal = 0x41, kF32NotEqual = 0x42, kF32Less = 0x43, kF32LessEqual = 0x45,
  kF64Equal = 0x47, kF64NotEqual = 0x48, kF64Less = 0x49, kF64LessEqual = 0x4B,
  kNot = 0x4D, kAnd = 0x4E, kOr = 0x50, kXor = 0x51, kBitSelect = 0x52, kAnyTrue = 0x53,
  kStore8Lane = 0x58, kStore32Lane = 0x5A, kStore64Lane = 0x5B, kLoad32Zero = 0x5C,
  kF32FromF64 = 0x5E, kF64FromLowF32 = 0x5F, kI8Abs = 0x60, kI8Neg = 0x61,
  kF32Ceil = 0x67, kF32Floor = 0x68, kF32Nearest = 0x6A, kF64Ceil = 0x74, kF64Floor = 0x75,
  kF64Nearest = 0x94,
  kI32Abs = 0xA0, kI32Neg = 0xA1, kI32Add = 0xAE, kI32Sub = 0xB1, kI32Mul = 0xB5,
  kI32Min = 0xB6, kI32Max = 0xB8,
  kI64Abs = 0xC0, kI64Neg = 0xC1, kI64FromLowI32 = 0xC7, kI64Add = 0xCE, kI64Sub = 0xD1,
  kI64Mul = 0xD5, kI64Equal = 0xD6, kI64NotEqual = 0xD7, kI64Less = 0xD8, kI64LessEqual = 0xDA,
  kF32Abs = 0xE0, kF32Neg = 0xE1, kF32Sqrt = 0xE3, kF32Add = 0xE4, kF32Sub = 0xE5, kF32Mul = 0xE6,
  kF32Div = 0xE7, kF32PseudoMin = 0xEA, kF32PseudoMax = 0xEB,
  kF64Abs = 0xEC, kF64Neg = 0xED, kF64Sqrt = 0xEF, kF64Add = 0xF0, kF64Sub = 0xF1, kF64Mul = 0xF2,
  kF64Div = 0xF3, kF64PseudoMin = 0xF6, kF64PseudoMax = 0xF7,
  kF32FromI32 = 0xFA, kF64FromLowI32 = 0xFE,
  kF32RelaxedMultiplyAdd = 0x105,
};
// clang-format on

using Local = uint32_t;

/// Writes a function of four i32 parameters that returns an i32.
class Assembler {
 public:
  /// The parameters are the first locals, and `integers` more i32 locals follow them.
  explicit Assembler(uint32_t integers) : integers_(integers) {}

  Local new_vector() { return kParameters + integers_ + vectors_++; }

  void get(Local local) { with_immediate(0x20, local); }
  void set(Local local) { with_immediate(0x21, local); }
  void tee(Local local) { with_immediate(0x22, local); }
  void op(Op op) { code_.push_back(static_cast<uint8_t>(op)); }
  void integer(int32_t value);
  void address(const void* pointer);
  void load_integer(uint32_t offset);

  void begin_loop();
  /// Goes round again if the integer on the stack is not zero.
  void end_loop_if();
  /// Pops the index of a function of five i32 parameters and no result, and calls it.
  void call_indirect();

  void simd(Simd op);
  /// A load or store, at `offset` from the address on the stack. A store of one lane takes lane 0.
  void memory(Simd op, uint32_t offset);
  /// Pushes a vector of these 64 bits, twice.
  void constant(uint64_t bits);
  /// The same in a local that is set on entry, since V8 moves no constant out of a loop.
  Local held_constant(uint64_t bits);
  /// Picks 32-bit lanes from two vectors, those of the second being numbered from 4.
  void shuffle_lanes(std::array<uint8_t, 4> lanes);
  void shuffle_bytes(const std::array<uint8_t, 16>& bytes);

  /// A module that imports `engine.memory` and `engine.table`, and exports the function as `run`.
  std::vector<uint8_t> finish() const;

  static constexpr uint32_t kParameters = 4;

 private:
  void with_immediate(uint8_t opcode, uint32_t immediate);

  std::vector<uint8_t> entry_;  ///< What comes before the code.
  std::vector<uint8_t> code_;
  std::vector<std::pair<uint64_t, Local>> held_;
  uint32_t integers_;
  uint32_t vectors_ = 0;
};

}  // namespace graphloop::exec
