// Cutting a product into blocks that fit the caches, and the portable kernel that multiplies them.
#include "exec/eigen/product.h"

#include <algorithm>
#include <array>

#include "base/time_limit.h"
#include "exec/eigen/lanes.h"

namespace graphloop::exec {
namespace {

/// A tile's rows of `a` stay in the first cache, and the packed block of `b` in the second.
constexpr size_t kBlockDepth = 256;
constexpr size_t kPackedBytes = 128 << 10;
constexpr size_t kBlockRows = 64;
/// A `b` that fits the first cache is read where it lies.
constexpr size_t kMostUnpackedBytes = 16 << 10;
/// The columns of a transposed `a` that lie this far apart miss the cache, and at a power of two
/// push each other out of it. If enough panels read them, they are first copied closer together.
constexpr size_t kFarBytes = 1 << 10;
constexpr size_t kLeastPanelsToCopy = 8;
constexpr size_t kCopyStep = kBlockRows * sizeof(float) + 16;
/// In multiplications. Less does not repay making a kernel. The choice depends on the shape alone,
/// so that a product gives the same bits each time.
constexpr int64_t kLeastWorkForSource = 1 << 13;

size_t rounded_up(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

/// Writes `base` plus each of `count` offsets, from the one numbered `first`.
template <typename Address>
[[gnu::noinline]] void list_offsets(const Lattice& lattice, size_t first, size_t count,
                                    size_t element_size, Address base, Address* out) {
  const auto [inner, middle, outer] = lattice;
  size_t line = first / inner.count;
  for (size_t i = first % inner.count; count > 0; i = 0, ++line) {
    const size_t start = line % middle.count * middle.stride + line / middle.count * outer.stride;
    for (; i < inner.count && count > 0; ++i, --count) {
      *out++ = base + (start + i * inner.stride) * element_size;
    }
  }
}

template <typename T>
void multiply_tiles(const Tiles& tiles) {
  using V = Lanes<T>;
  for (size_t row = 0; row < tiles.row_count; row += kTileRows) {
    const auto a_rows =
        load<std::array<const std::byte*, kTileRows>>(static_cast<const void*>(tiles.a_rows + row));
    const std::byte* panel = tiles.b;
    for (size_t left = 0; left < tiles.row_bytes; left += kPanelBytes, panel += tiles.panel_step) {
      std::array<V, 2 * kTileRows> sums{};
      const std::byte* b = panel;
      for (const size_t* k = tiles.depth; k != tiles.depth_end; ++k, b += tiles.b_step) {
        for (size_t i = 0; i < kTileRows; ++i) {
          const T a = load<T>(a_rows[i] + *k);
          sums[2 * i] += a * load<V>(b);
          sums[2 * i + 1] += a * load<V>(b + sizeof(V));
        }
      }
      const auto results = load<std::array<T, 2 * kTileRows * kLanes<T>>>(&sums);
      for (size_t i = 0; i < kTileRows; ++i) {
        T* c = reinterpret_cast<T*>(tiles.c_rows[row + i] + left);
        for_lanes<T>(2 * kLanes<T>, [&]<typename W>(W zero, size_t j) {
          const W sum = load<W>(&results[i * 2 * kLanes<T> + j]);
          store(c + j, flushed(sum + (tiles.kept != 0 ? load<W>(c + j) : zero)));
        });
      }
    }
  }
}

/// Four rows of a panel's half, from four columns of `b` that each lie in a row of memory.
void pack_transposed(const float* b, size_t across, float* out) {
  const auto row = [&](size_t i) { return load<Floats>(b + i * across); };
  const Floats low = __builtin_shufflevector(row(0), row(1), 0, 4, 1, 5);
  const Floats high = __builtin_shufflevector(row(0), row(1), 2, 6, 3, 7);
  const Floats next_low = __builtin_shufflevector(row(2), row(3), 0, 4, 1, 5);
  const Floats next_high = __builtin_shufflevector(row(2), row(3), 2, 6, 3, 7);
  store(out, __builtin_shufflevector(low, next_low, 0, 1, 4, 5));
  store(out + 8, __builtin_shufflevector(low, next_low, 2, 3, 6, 7));
  store(out + 16, __builtin_shufflevector(high, next_high, 0, 1, 4, 5));
  store(out + 24, __builtin_shufflevector(high, next_high, 2, 3, 6, 7));
}

/// Copies `depth` rows of `columns` elements into panels, and fills the last one up with zeros.
template <typename T>
void pack(const Product& product, const std::byte* first, size_t depth, size_t columns,
          std::byte* packed) {
  constexpr size_t kWidth = kPanelBytes / sizeof(T);
  const size_t down = product.b_down;
  const size_t across = product.b_across;
  const T* b = reinterpret_cast<const T*>(first);
  T* out = reinterpret_cast<T*>(packed);
  const size_t whole = across == 1 ? columns - columns % kWidth : 0;
  // A few rows at a time, so that both sides move through whole lines of the cache.
  constexpr size_t kBand = 8;
  for (size_t top = 0; top < depth; top += kBand) {
    const size_t end = std::min(top + kBand, depth);
    for (size_t j = 0; j < whole; j += kWidth) {
      for (size_t k = top; k < end; ++k) {
        const T* from = b + k * down + j;
        T* to = out + j * depth + k * kWidth;
        store(to, load<Lanes<T>>(from));
        store(to + kLanes<T>, load<Lanes<T>>(from + kLanes<T>));
      }
    }
  }
  for (size_t j = whole; j < columns; j += kWidth) {
    const size_t width = std::min(kWidth, columns - j);
    T* panel = out + j * depth;
    size_t k = 0;
    if constexpr (std::is_same_v<T, float>) {
      for (; width == kWidth && k + 4 <= depth; k += 4) {
        pack_transposed(b + j * across + k, across, panel + k * kWidth);
        pack_transposed(b + (j + 4) * across + k, across, panel + k * kWidth + 4);
      }
    }
    for (; k < depth; ++k) {
      store(panel + k * kWidth, Lanes<T>{});
      store(panel + k * kWidth + kLanes<T>, Lanes<T>{});
      for (size_t i = 0; i < width; ++i) panel[k * kWidth + i] = b[k * down + (j + i) * across];
    }
  }
}

/// Moves the part of a last panel that the result has room for.
template <typename T>
void deliver(const std::byte* from, std::byte* to, size_t count, bool adds) {
  T* c = reinterpret_cast<T*>(to);
  const T* sums = reinterpret_cast<const T*>(from);
  for_lanes<T>(count, [&]<typename V>(V zero, size_t j) {
    store(c + j, flushed(load<V>(sums + j) + (adds ? load<V>(c + j) : zero)));
  });
}

class BlockedProduct {
 public:
  BlockedProduct(const Product& product, bool is_double, TileKernel kernel)
      : product_(product), size_(is_double ? 8 : 4), is_double_(is_double), kernel_(kernel) {}

  void run() {
    const size_t depth = product_.depth.size();
    const size_t columns = product_.columns;
    const size_t blocks = (depth + kBlockDepth - 1) / kBlockDepth;
    const size_t block_depth = (depth + blocks - 1) / blocks;
    const size_t block_columns =
        std::min(kPackedBytes / block_depth, spare_.size()) / kPanelBytes * kPanelBytes / size_;
    for (size_t top = 0; top < depth; top += block_depth) {
      const size_t height = std::min(block_depth, depth - top);
      if (copies_a_) {
        for (size_t k = 0; k < height; ++k) depth_[k] = k * kCopyStep;
      } else {
        list_offsets(product_.depth, top, height, size_, size_t{0}, depth_.data());
      }
      for (size_t left = 0; left < columns; left += block_columns) {
        run_block(top, height, left, std::min(block_columns, columns - left));
      }
    }
  }

 private:
  void run_block(size_t top, size_t height, size_t left, size_t width) {
    Tiles tiles{.a_rows = a_rows_.data(),
                .c_rows = c_rows_.data(),
                .depth = depth_.data(),
                .depth_end = depth_.data() + height,
                .b = product_.b + (top * product_.b_down + left * product_.b_across) * size_,
                .b_step = product_.b_down * size_,
                .panel_step = kPanelBytes,
                .row_bytes = width * size_ / kPanelBytes * kPanelBytes,
                .kept = product_.adds || top > 0 ? -1 : 0};
    const size_t ragged = width - tiles.row_bytes / size_;
    if (product_.is_packed) {
      tiles.b_step = kPanelBytes;
      tiles.panel_step = product_.depth.size() * kPanelBytes;
      tiles.b = product_.b + left * size_ * product_.depth.size() + top * kPanelBytes;
    } else if (ragged > 0 || product_.b_across != 1 || tiles.b_step > kMostUnpackedBytes / height) {
      (is_double_ ? pack<double> : pack<float>)(product_, tiles.b, height, width, packed_.data());
      tiles.b = packed_.data();
      tiles.b_step = kPanelBytes;
      tiles.panel_step = height * kPanelBytes;
    }
    const size_t rows = product_.rows.size();
    for (size_t first = 0; first < rows; first += kBlockRows) {
      const size_t count = std::min(kBlockRows, rows - first);
      if (copies_a_) {
        copy_a(top, height, first, count);
      } else {
        list_offsets(product_.rows, first, count, size_, product_.a, a_rows_.data());
      }
      list_offsets(product_.results, first, count, size_, product_.c + left * size_,
                   c_rows_.data());
      tiles.row_count = rounded_up(count, kTileRows);
      for (size_t i = count; i < tiles.row_count; ++i) {
        a_rows_[i] = a_rows_[0];
        c_rows_[i] = spare_.data();
      }
      if (tiles.row_bytes > 0) kernel_(tiles);
      if (ragged > 0) run_last_panel(tiles, count, ragged);
      spend(static_cast<int64_t>(count * height * width / 8));
    }
  }

  bool has_far_columns() const {
    const auto is_line = [](const Lattice& each) { return each.size() == each.inner.count; };
    return !is_double_ && is_line(product_.rows) && is_line(product_.depth) &&
           product_.rows.inner.stride == 1 && product_.depth.inner.stride * size_ >= kFarBytes &&
           product_.columns * size_ >= kLeastPanelsToCopy * kPanelBytes;
  }

  void copy_a(size_t top, size_t height, size_t first, size_t count) {
    const size_t stride = product_.depth.inner.stride;
    const float* from = reinterpret_cast<const float*>(product_.a) + top * stride + first;
    for (size_t k = 0; k < height; ++k, from += stride) {
      for_lanes<float>(count, [from, to = &copied_[k * kCopyStep]]<typename V>(V, size_t i) {
        store(to + i * sizeof(float), load<V>(from + i));
      });
    }
    for (size_t i = 0; i < count; ++i) a_rows_[i] = &copied_[i * sizeof(float)];
  }

  void run_last_panel(Tiles tiles, size_t rows, size_t columns) {
    const Tiles whole = tiles;
    std::array<std::byte*, kBlockRows> spare_rows;
    for (size_t i = 0; i < tiles.row_count; ++i) spare_rows[i] = &spare_[i * kPanelBytes];
    tiles.c_rows = spare_rows.data();
    tiles.b += whole.row_bytes / kPanelBytes * tiles.panel_step;
    tiles.row_bytes = kPanelBytes;
    tiles.kept = 0;
    kernel_(tiles);
    for (size_t i = 0; i < rows; ++i) {
      (is_double_ ? deliver<double> : deliver<float>)(spare_rows[i], c_rows_[i] + whole.row_bytes,
                                                      columns, whole.kept != 0);
    }
  }

  const Product& product_;
  size_t size_;  ///< Of an element.
  bool is_double_;
  TileKernel kernel_;
  bool copies_a_ = has_far_columns();
  std::array<const std::byte*, kBlockRows> a_rows_;
  std::array<std::byte*, kBlockRows> c_rows_;
  std::array<size_t, kBlockDepth> depth_;
  /// Takes what a tile makes beyond the result's last row or column.
  alignas(16) std::array<std::byte, kBlockRows * kPanelBytes> spare_;
  alignas(64) std::array<std::byte, kPackedBytes> packed_;
  alignas(16) std::array<std::byte, kBlockDepth * kCopyStep> copied_;
};

}  // namespace

Tensor pack_whole(Budget& budget, DType dtype, const Product& product) {
  const size_t depth = product.depth.size();
  const size_t width = rounded_up(product.columns, kPanelBytes / dtype_size(dtype));
  Tensor packed(budget, dtype, {static_cast<int64_t>(depth), static_cast<int64_t>(width)});
  (dtype == DType::kFloat64 ? pack<double> : pack<float>)(product, product.b, depth,
                                                          product.columns, packed.mutable_bytes());
  return packed;
}

void multiply(DType dtype, const Product& product, KernelSource source) {
  const bool is_double = dtype == DType::kFloat64;
  const double work = static_cast<double>(product.rows.size()) *
                      static_cast<double>(product.depth.size() * product.columns);
  TileKernel kernel = nullptr;
  if (!is_double && source != nullptr && work >= kLeastWorkForSource) kernel = source();
  if (kernel == nullptr) kernel = is_double ? multiply_tiles<double> : multiply_tiles<float>;
  BlockedProduct(product, is_double, kernel).run();
}

}  // namespace graphloop::exec
