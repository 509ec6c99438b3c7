// What the text says of a value: which kinds of thing it may be, and the range of a number.
#pragma once

#include <cmath>
#include <unordered_map>

#include "advice/facts/values.h"

namespace graphloop::advice {

/// A set of the kinds below.
using Kinds = uint32_t;

namespace is {
inline constexpr Kinds kBool = 1;
inline constexpr Kinds kInt = 2;
inline constexpr Kinds kFloat = 4;
inline constexpr Kinds kArray = 8;    ///< Of NumPy, or one of its scalars.
inline constexpr Kinds kTensor = 16;  ///< Or anything else that TensorFlow made.
inline constexpr Kinds kText = 32;
inline constexpr Kinds kNone = 64;
inline constexpr Kinds kList = 128;   ///< Or a tuple, a set or an iterator.
inline constexpr Kinds kSizes = 256;  ///< A range or a shape.
inline constexpr Kinds kDict = 512;
inline constexpr Kinds kObject = 1024;  ///< A function, a class or its object, a module, a dtype.
inline constexpr Kinds kUnknown = 2048;

inline constexpr Kinds kWhole = kBool | kInt;
inline constexpr Kinds kNumber = kWhole | kFloat;
inline constexpr Kinds kMutable = kArray | kList | kDict | kObject | kUnknown;
}  // namespace is

/// Whether there is some kind, and none but these.
inline bool only(Kinds kinds, Kinds allowed) { return kinds != 0 && (kinds & ~allowed) == 0; }

struct Range {
  double low = -INFINITY;
  double high = INFINITY;

  bool is_one_value() const { return low == high; }
  /// Whether a signed integer of this many bits holds it.
  bool fits(int bits) const {
    return low >= -std::ldexp(1, bits - 1) && high < std::ldexp(1, bits - 1);
  }
  Range or_else(const Range& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

class Types {
 public:
  /// No length, and no loop whose end is left open, is taken to pass this.
  static constexpr double kMostTurns = 1 << 30;
  /// An integer from outside is taken to need more than 32 bits, but hardly more.
  static constexpr double kLargestInput = 1U << 31U;

  Types(const Api& api, const Values& values);

  Kinds kinds(const Node& expression) const { return kinds(values_.of(expression)); }
  Kinds kinds(const Sources& sources) const;
  /// The same, with lists and dicts replaced by what is in them.
  Kinds leaves(const Node& expression) const;

  Range range(const Node& expression) const;
  Range range(const Source& source) const;

 private:
  Kinds kinds_of(const Source& source) const;
  bool is_setting(const Node& source) const;
  Kinds operand_kinds(const Node& operand, bool needs_numbers) const;
  Kinds made_by(const Node& node) const;
  Kinds made_by_call(const Node& node) const;
  Kinds made_by_option(const Node& declaration) const;
  Range range_of_call(const Node& node, int depth) const;
  Range stepped(const Node& step, Range start) const;

  const Api& api_;
  const Values& values_;
  std::unordered_map<const Node*, Kinds> made_;
  mutable std::unordered_map<const Node*, Range> ranges_;
};

}  // namespace graphloop::advice
