// NumPy's element types, how they promote, and conversion between the numeric ones.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/dtype.h"

namespace graphloop::modules::numpy {

/// The last three hold Python values, and the others plain bytes.
enum class Kind : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUInt8,
  kUInt16,
  kUInt32,
  kUInt64,
  kFloat16,
  kFloat32,
  kFloat64,
  kBytes,
  kStr,
  kObject,
};
inline constexpr int kKindCount = 15;

constexpr bool is_numeric(Kind kind) { return kind < Kind::kBytes; }
constexpr bool is_integral(Kind kind) { return kind >= Kind::kInt8 && kind <= Kind::kUInt64; }
constexpr bool is_unsigned(Kind kind) { return kind >= Kind::kUInt8 && kind <= Kind::kUInt64; }
constexpr bool is_real(Kind kind) { return kind >= Kind::kFloat16 && kind <= Kind::kFloat64; }
constexpr bool is_text(Kind kind) { return kind == Kind::kBytes || kind == Kind::kStr; }

struct KindInfo {
  std::string_view name;  ///< "float32"
  char letter;            ///< `dtype.kind`
  char code;              ///< `dtype.char`
  int size;               ///< Bytes that an element takes here.
  int text_width;         ///< Characters that NumPy allows for it as text.
  DType tensor;           ///< kInvalid when tensors have no such type.
};
const KindInfo& info(Kind kind);
Kind kind_of(DType dtype);

/// A dtype. Text also has a length; in a request, 0 means as long as the data needs.
struct Descr {
  Descr(Kind kind = Kind::kFloat64, int64_t width = 0) : kind(kind), width(width) {}
  bool operator==(const Descr&) const = default;

  /// As NumPy reports it, whatever an element takes here.
  int64_t itemsize() const;
  /// `str(dtype)`: "float32" or "<U3".
  std::string to_string() const;
  /// `dtype.str`: "<f4".
  std::string typestr() const;
  /// "float32", "f4", "<U3", "double" and so on.
  static std::optional<Descr> parse(std::string_view text);

  Kind kind;
  int64_t width;
};

/// `np.promote_types`.
Descr promote(Descr a, Descr b);
/// The same when `weak` is the kind of a Python number, which adopts any type of its own family.
Descr promote_weak(Descr strong, Kind weak);
/// `np.can_cast(from, to, "same_kind")`.
bool casts_within_kind(Kind from, Kind to);

/// Arithmetic is done in one of three wide kinds (float64, int64, uint64), so that each operation
/// is compiled three times at most. A float32 sum, product, quotient or root that is computed as
/// a float64 and then rounded has the same bits as one computed directly.
Kind lane_of(Kind kind);

/// Converts contiguous numeric elements. The two ranges must not overlap.
void convert(Kind from, const void* source, Kind to, void* target, int64_t count);

/// One numeric element.
struct Number {
  Number() = default;
  Number(Kind to, Kind from, const void* source) : kind(to) {
    convert(from, source, to, bytes.data(), 1);
  }
  static Number real(double value) { return {Kind::kFloat64, Kind::kFloat64, &value}; }
  static Number integer(int64_t value) { return {Kind::kInt64, Kind::kInt64, &value}; }
  static Number boolean(bool value) { return {Kind::kBool, Kind::kBool, &value}; }

  Number to(Kind target) const { return {target, kind, bytes.data()}; }
  double to_double() const;
  int64_t to_int() const;
  /// Whether this integer keeps its value as another integer kind.
  bool fits(Kind target) const;

  alignas(8) std::array<std::byte, 8> bytes{};
  Kind kind = Kind::kBool;
};

}  // namespace graphloop::modules::numpy
