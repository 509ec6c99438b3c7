// Encoding instructions and sections.
#include "exec/wasm/assembler.h"

#include <string_view>

namespace graphloop::exec {
namespace {

using Bytes = std::vector<uint8_t>;

constexpr uint8_t kI32Type = 0x7F;
constexpr uint8_t kVectorType = 0x7B;
constexpr uint8_t kFunctionType = 0x60;
constexpr uint8_t kFunctionReference = 0x70;

/// In LEB128, seven bits to a byte.
void put_unsigned(Bytes& out, uint32_t value) {
  for (; value >= 0x80; value >>= 7U) out.push_back(static_cast<uint8_t>(value | 0x80U));
  out.push_back(static_cast<uint8_t>(value));
}

void put_signed(Bytes& out, int32_t value) {
  for (; value < -0x40 || value >= 0x40; value >>= 7) {
    out.push_back(static_cast<uint8_t>(static_cast<uint32_t>(value) | 0x80U));
  }
  out.push_back(static_cast<uint8_t>(static_cast<uint32_t>(value) & 0x7FU));
}

void put_bytes(Bytes& out, const Bytes& bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

void put_sized(Bytes& out, const Bytes& bytes) {
  put_unsigned(out, static_cast<uint32_t>(bytes.size()));
  put_bytes(out, bytes);
}

Bytes named(std::initializer_list<std::string_view> names, const Bytes& description) {
  Bytes entry;
  for (const std::string_view name : names) put_sized(entry, Bytes(name.begin(), name.end()));
  put_bytes(entry, description);
  return entry;
}

enum class Section : uint8_t { kTypes = 1, kImports = 2, kFunctions = 3, kExports = 7, kCode = 10 };

void put_section(Bytes& module, Section section, std::initializer_list<Bytes> entries) {
  Bytes contents{static_cast<uint8_t>(entries.size())};
  for (const Bytes& entry : entries) put_bytes(contents, entry);
  module.push_back(static_cast<uint8_t>(section));
  put_sized(module, contents);
}

}  // namespace

void Assembler::with_immediate(uint8_t opcode, uint32_t immediate) {
  code_.push_back(opcode);
  put_unsigned(code_, immediate);
}

void Assembler::integer(int32_t value) {
  code_.push_back(0x41);
  put_signed(code_, value);
}

void Assembler::address(const void* pointer) {
  integer(static_cast<int32_t>(reinterpret_cast<uintptr_t>(pointer)));
}

void Assembler::load_integer(uint32_t offset) {
  with_immediate(0x28, 0);
  put_unsigned(code_, offset);
}

void Assembler::begin_loop() { put_bytes(code_, {0x03, 0x40}); }

void Assembler::end_loop_if() {
  with_immediate(0x0D, 0);
  op(Op::kEnd);
}

void Assembler::call_indirect() { put_bytes(code_, {0x11, /*type*/ 1, /*table*/ 0}); }

void Assembler::simd(Simd op) { with_immediate(0xFD, static_cast<uint32_t>(op)); }

void Assembler::memory(Simd op, uint32_t offset) {
  simd(op);
  code_.push_back(0);  // Promises no alignment.
  put_unsigned(code_, offset);
  if (op >= Simd::kStore8Lane && op <= Simd::kStore64Lane) code_.push_back(0);
}

void Assembler::constant(uint64_t bits) {
  simd(Simd::kConst);
  for (unsigned i = 0; i < 16; ++i) code_.push_back(static_cast<uint8_t>(bits >> (i % 8 * 8)));
}

Local Assembler::held_constant(uint64_t bits) {
  for (const auto& [known, local] : held_) {
    if (known == bits) return local;
  }
  const Local local = held_.emplace_back(bits, new_vector()).second;
  std::swap(code_, entry_);
  constant(bits);
  set(local);
  std::swap(code_, entry_);
  return local;
}

void Assembler::shuffle_lanes(std::array<uint8_t, 4> lanes) {
  std::array<uint8_t, 16> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<uint8_t>(lanes[i / 4] * 4 + i % 4);
  shuffle_bytes(bytes);
}

void Assembler::shuffle_bytes(const std::array<uint8_t, 16>& bytes) {
  simd(Simd::kShuffle);
  code_.insert(code_.end(), bytes.begin(), bytes.end());
}

std::vector<uint8_t> Assembler::finish() const {
  Bytes body{2};
  put_unsigned(body, integers_);
  body.push_back(kI32Type);
  put_unsigned(body, vectors_);
  body.push_back(kVectorType);
  put_bytes(body, entry_);
  put_bytes(body, code_);
  body.push_back(static_cast<uint8_t>(Op::kEnd));
  Bytes function;
  put_sized(function, body);

  Bytes module{0, 'a', 's', 'm', 1, 0, 0, 0};
  put_section(module, Section::kTypes,
              {{kFunctionType, 4, kI32Type, kI32Type, kI32Type, kI32Type, 1, kI32Type},
               {kFunctionType, 5, kI32Type, kI32Type, kI32Type, kI32Type, kI32Type, 0}});
  // Each import has a least size of 0, and no greatest.
  put_section(module, Section::kImports,
              {named({"engine", "memory"}, {2, 0, 0}),
               named({"engine", "table"}, {1, kFunctionReference, 0, 0})});
  put_section(module, Section::kFunctions, {Bytes{0}});
  put_section(module, Section::kExports, {named({"run"}, {0, 0})});
  put_section(module, Section::kCode, {function});
  return module;
}

}  // namespace graphloop::exec
