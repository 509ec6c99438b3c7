// Sorts nodes into kinds: the same op on the same device, under the same name but for its numbers.
// The copies that one line of Python makes are of one kind.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace graphloop::saved {

/// What a node does, as far as it tells a fault from a design. An op that we do not know has none
/// of these but `kComputes`.
enum Does : uint32_t {
  kComputes = 1U << 0U,  ///< Anything but holding or passing on a value.
  kIsConstant = 1U << 1U,
  kIsMatrix = 1U << 2U,  ///< A constant of two dimensions or more.
  kIsPlaceholder = 1U << 3U,
  kIsVariable = 1U << 4U,
  kIsIdentity = 1U << 5U,
  kIsMerge = 1U << 6U,
  kTakesVariable = 1U << 7U,  ///< As its first input.
  kChangesState = 1U << 8U,
  kTrains = 1U << 9U,
  kInitialises = 1U << 10U,
  kSaves = 1U << 11U,
  kRestores = 1U << 12U,
  kWeighs = 1U << 13U,  ///< A product or a convolution.
  kJoinsDatasets = 1U << 14U,
  kSlicesData = 1U << 15U,
  kCalls = 1U << 16U,
  kIsForward = 1U << 17U,  ///< Not in the scope of a gradient.
};

struct Amount {
  int64_t nodes = 0;
  int64_t bytes = 0;

  void operator+=(const Amount& other) {
    nodes += other.nodes;
    bytes += other.bytes;
  }
};

struct Kind {
  uint64_t hash = 0;  ///< The same in every file.
  std::string op;
  std::string name;  ///< Of the first.
  uint32_t does = 0;
  Amount in_graph;
  Amount in_functions;
};

uint64_t hash_of(std::string_view text, uint64_t seed = 0);
uint32_t what_op_does(std::string_view op);

class Kinds {
 public:
  /// Past this many, names are not told apart; and past twice as many, nor are ops.
  static constexpr size_t kMost = 200'000;

  /// The index of the kind, which is made if need be.
  /// `seed` is a hash of the op and the device.
  uint32_t find(std::string_view op, std::string_view name, uint64_t seed);

  Kind& operator[](uint32_t index) { return all_[index]; }
  const Kind& operator[](uint32_t index) const { return all_[index]; }
  const std::vector<Kind>& all() const { return all_; }

 private:
  std::vector<Kind> all_;
  std::unordered_map<uint64_t, uint32_t> by_hash_;
  /// Spares most nodes the map, which divides.
  std::array<uint32_t, 256> recent_{};
};

/// The start of a long name, as it is kept and shown.
std::string shortened(std::string_view name);

}  // namespace graphloop::saved
