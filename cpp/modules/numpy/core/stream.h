// Walks an array in row-major order whatever its strides. Readers and writers move numbers in
// chunks and convert them on the way, so a kernel only ever sees contiguous elements of one kind.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "modules/numpy/core/array.h"

namespace graphloop::modules::numpy {

/// The most elements that one `read` or `write` moves.
inline constexpr int64_t kChunk = 256;

struct Chunk {
  alignas(16) std::array<std::byte, kChunk * sizeof(double)> bytes;
};

/// The same elements in the same order, on as few axes as the strides allow: one at least.
Array coalesced(const Array& array);

/// Gives the distance of each element from the first. After the last it starts again.
class Cursor {
 public:
  /// Evenly spaced elements.
  struct Run {
    int64_t start;
    int64_t stride;
    int64_t count;
  };

  explicit Cursor(const Array& array) : layout_(coalesced(array)) {}

  Run next_run(int64_t most);
  int64_t next() { return next_run(1).start; }

 private:
  Array layout_;
  std::array<int64_t, Shape::kMaxRank> position_{};
  int64_t distance_ = 0;
};

/// Copies `count` elements of a kind, each side stepping by its stride.
void copy_strided(Kind kind, const std::byte* source, int64_t source_stride, std::byte* target,
                  int64_t target_stride, int64_t count);

/// Make a Writer before the Readers of the same storage: its first write may move the elements.
class Writer {
 public:
  explicit Writer(const Array& array)
      : data_(array.mutable_bytes()), kind_(array.kind()), cursor_(array) {}

  void write(Kind from, const void* elements, int64_t count);

 private:
  std::byte* data_;
  Kind kind_;
  Cursor cursor_;
};

class Reader {
 public:
  Reader(const Array& array, Kind as)
      : data_(array.bytes()), kind_(array.kind()), as_(as), cursor_(array) {}

  /// The next `count` elements, valid until the next call.
  const void* read(int64_t count);

 private:
  const std::byte* gather(int64_t count);

  const std::byte* data_;
  Kind kind_;
  Kind as_;
  Cursor cursor_;
  Chunk gathered_;
  Chunk converted_;
};

}  // namespace graphloop::modules::numpy
