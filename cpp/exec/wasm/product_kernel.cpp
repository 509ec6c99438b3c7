// The three loops of the emitted kernel: over tiles of rows, over panels, and over the depth.
#include "exec/wasm/product_kernel.h"

#include <array>
#include <cstddef>

#include "exec/wasm/assembler.h"
#include "exec/wasm/groups.h"
#include "exec/wasm/host.h"

namespace graphloop::exec {
namespace {

class TileEmitter {
 public:
  explicit TileEmitter(bool fuses) : fuses_(fuses) {
    for (Local& sum : sums_) sum = code_.new_vector();
  }

  std::vector<uint8_t> emit() {
    code_.begin_loop();
    for (uint32_t i = 0; i < kTileRows; ++i) {
      push_row(offsetof(Tiles, a_rows), i);
      code_.set(kFirstRow + i);
    }
    set_to_field(kPanel, offsetof(Tiles, b));
    code_.integer(0);
    code_.set(kLeft);

    code_.begin_loop();
    sum_tile();
    store_tile();
    push_field(offsetof(Tiles, panel_step));
    advance(kPanel);
    code_.set(kPanel);
    code_.integer(kPanelBytes);
    repeat_until_field(kLeft, offsetof(Tiles, row_bytes));

    code_.integer(kTileRows);
    repeat_until_field(kRow, offsetof(Tiles, row_count));
    code_.integer(0);
    return code_.finish();
  }

 private:
  // The first parameter points to the Tiles. The other three are zero, and serve as locals.
  enum : uint8_t { kTiles, kRow, kLeft, kPanel, kB, kBStep, kDepth, kDepthEnd, kAt, kFirstRow };
  static constexpr uint32_t kWordBytes = 4;
  static constexpr uint32_t kVectorBytes = 16;

  /// V8 makes all of a turn's loads before its arithmetic. Eight sums, six loads and a product
  /// then fill its 15 registers, so a larger tile or an unrolled turn would spill.
  void sum_tile() {
    for (const Local sum : sums_) {
      code_.constant(0);
      code_.set(sum);
    }
    set_to_field(kBStep, offsetof(Tiles, b_step));
    set_to_field(kDepth, offsetof(Tiles, depth));
    set_to_field(kDepthEnd, offsetof(Tiles, depth_end));
    code_.get(kPanel);
    code_.set(kB);

    code_.begin_loop();
    code_.get(kDepth);
    code_.load_integer(0);
    code_.set(kAt);
    const std::array b{groups_.load(DType::kFloat32, false, kB, 0),
                       groups_.load(DType::kFloat32, false, kB, kVectorBytes)};
    const Local a = code_.new_vector();
    for (uint32_t i = 0; i < kTileRows; ++i) {
      code_.get(kAt);
      advance(kFirstRow + i);
      code_.memory(Simd::kLoad32Splat, 0);
      code_.set(a);
      for (uint32_t half = 0; half < 2; ++half) {
        code_.get(a);
        code_.get(b[half].halves[0]);
        if (!fuses_) code_.simd(Simd::kF32Mul);
        code_.get(sums_[2 * i + half]);
        code_.simd(fuses_ ? Simd::kF32RelaxedMultiplyAdd : Simd::kF32Add);
        code_.set(sums_[2 * i + half]);
      }
    }
    code_.get(kBStep);
    advance(kB);
    code_.set(kB);
    code_.integer(kWordBytes);
    advance(kDepth);
    code_.tee(kDepth);
    code_.get(kDepthEnd);
    code_.op(Op::kI32LessUnsigned);
    code_.end_loop_if();
  }

  void store_tile() {
    const Group kept = groups_.load(DType::kInt32, true, kTiles, offsetof(Tiles, kept));
    for (uint32_t i = 0; i < sums_.size(); ++i) {
      const uint32_t offset = i % 2 * kVectorBytes;
      if (offset == 0) {
        push_row(offsetof(Tiles, c_rows), i / 2);
        advance(kLeft);
        code_.set(kAt);
      }
      code_.get(kAt);
      code_.memory(Simd::kLoad, offset);
      code_.get(kept.halves[0]);
      code_.simd(Simd::kAnd);
      code_.get(sums_[i]);
      code_.simd(Simd::kF32Add);
      code_.set(sums_[i]);
      groups_.store(groups_.flushed({DType::kFloat32, {sums_[i]}}), false, kAt, offset);
    }
  }

  void push_field(uint32_t field) {
    code_.get(kTiles);
    code_.load_integer(field);
  }

  void set_to_field(Local local, uint32_t field) {
    push_field(field);
    code_.set(local);
  }

  /// Pushes the address of one of the tile's rows, from the list in `field`.
  void push_row(uint32_t field, uint32_t row) {
    push_field(field);
    code_.get(kRow);
    code_.integer(2);
    code_.op(Op::kI32ShiftLeft);
    code_.op(Op::kI32Add);
    code_.load_integer(row * kWordBytes);
  }

  /// Adds a local to the integer on the stack.
  void advance(Local local) {
    code_.get(local);
    code_.op(Op::kI32Add);
  }

  /// Ends a loop whose counter goes up by the integer on the stack.
  void repeat_until_field(Local counter, uint32_t field) {
    advance(counter);
    code_.tee(counter);
    push_field(field);
    code_.op(Op::kI32LessUnsigned);
    code_.end_loop_if();
  }

  bool fuses_;
  Assembler code_{kFirstRow + kTileRows - Assembler::kParameters};
  GroupEmitter groups_{code_};
  std::array<Local, 2 * kTileRows> sums_{};
};

void call_entry(WasmEntry entry, const Tiles& tiles) {
  entry(reinterpret_cast<const void* const*>(&tiles), 0, 0, 0);
}

/// Before the instruction was standard, some hosts took its operands in another order.
bool multiplies_rightly(WasmEntry entry) {
  const float a = 2;
  const std::array<float, kPanelBytes / sizeof(float)> b{3};
  auto c = b;
  std::array<const std::byte*, kTileRows> a_rows{};
  std::array<std::byte*, kTileRows> c_rows{};
  a_rows.fill(reinterpret_cast<const std::byte*>(&a));
  c_rows.fill(reinterpret_cast<std::byte*>(c.data()));
  const size_t offset = 0;
  call_entry(entry, {a_rows.data(), c_rows.data(), kTileRows, &offset, &offset + 1,
                     reinterpret_cast<const std::byte*>(b.data()), 0, 0, kPanelBytes, 0});
  return c[0] == a * b[0];
}

WasmEntry make_tile_entry() {
  if (!has_wasm_host()) return nullptr;
  for (const bool fuses : {true, false}) {
    const WasmEntry entry = instantiate_wasm(TileEmitter(fuses).emit());
    if (entry == nullptr) continue;
    if (multiplies_rightly(entry)) return entry;
    release_wasm(entry);
  }
  return nullptr;
}

}  // namespace

TileKernel emitted_tile_kernel() {
  static const WasmEntry kEntry = make_tile_entry();
  if (kEntry == nullptr) return nullptr;
  return [](const Tiles& tiles) { call_entry(kEntry, tiles); };
}

}  // namespace graphloop::exec
