#include "modules/numpy/core/kind.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "python/object/value.h"
#include "tensor/cast.h"

namespace graphloop::modules::numpy {
namespace {

constexpr int kValueSize = sizeof(python::Value);
constexpr KindInfo kKinds[kKindCount] = {
    {"bool", 'b', '?', 1, 5, DType::kBool},
    {"int8", 'i', 'b', 1, 4, DType::kInt8},
    {"int16", 'i', 'h', 2, 6, DType::kInt16},
    {"int32", 'i', 'i', 4, 11, DType::kInt32},
    {"int64", 'i', 'l', 8, 21, DType::kInt64},
    {"uint8", 'u', 'B', 1, 3, DType::kUInt8},
    {"uint16", 'u', 'H', 2, 5, DType::kUInt16},
    {"uint32", 'u', 'I', 4, 10, DType::kUInt32},
    {"uint64", 'u', 'L', 8, 20, DType::kUInt64},
    {"float16", 'f', 'e', 2, 32, DType::kFloat16},
    {"float32", 'f', 'f', 4, 32, DType::kFloat32},
    {"float64", 'f', 'd', 8, 32, DType::kFloat64},
    {"bytes", 'S', 'S', kValueSize, 0, DType::kString},
    {"str", 'U', 'U', kValueSize, 0, DType::kString},
    {"object", 'O', 'O', kValueSize, 0, DType::kString},
};

constexpr std::pair<std::string_view, Kind> kKindAliases[] = {
    {"float", Kind::kFloat64}, {"double", Kind::kFloat64}, {"single", Kind::kFloat32},
    {"half", Kind::kFloat16},  {"int", Kind::kInt64},      {"int_", Kind::kInt64},
    {"long", Kind::kInt64},    {"intp", Kind::kInt64},     {"q", Kind::kInt64},
    {"intc", Kind::kInt32},    {"short", Kind::kInt16},    {"byte", Kind::kInt8},
    {"ubyte", Kind::kUInt8},   {"uint", Kind::kUInt64},    {"Q", Kind::kUInt64},
    {"bool_", Kind::kBool},    {"str_", Kind::kStr},       {"unicode", Kind::kStr},
};

std::optional<Kind> sized_kind(char letter, int64_t size) {
  for (int i = 0; is_numeric(static_cast<Kind>(i)); ++i) {
    if (kKinds[i].letter == letter && kKinds[i].size == size) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

/// bool < integer < float < the rest.
int family_of(Kind kind) {
  if (kind == Kind::kBool) return 0;
  if (is_integral(kind)) return 1;
  return is_real(kind) ? 2 : 3;
}

Kind promote_numbers(Kind a, Kind b) {
  if (a > b) std::swap(a, b);
  if (a == Kind::kBool || info(a).letter == info(b).letter) return b;
  // An integer needs twice its size in a type of another letter.
  const auto [widened, other] = is_real(b) ? std::pair(a, b) : std::pair(b, a);
  const int size = std::max(2 * info(widened).size, info(other).size);
  return sized_kind(info(other).letter, size).value_or(Kind::kFloat64);
}

}  // namespace

const KindInfo& info(Kind kind) { return kKinds[static_cast<int>(kind)]; }

Kind kind_of(DType dtype) {
  for (int i = kKindCount - 1; i >= 0 && dtype != DType::kInvalid; --i) {
    if (kKinds[i].tensor == dtype) return static_cast<Kind>(i);
  }
  throw Error("TypeError", cat("A tensor of dtype ", dtype_name(dtype), " has no NumPy value"));
}

int64_t Descr::itemsize() const {
  if (is_text(kind)) return kind == Kind::kStr ? 4 * width : width;
  return kind == Kind::kObject ? 8 : info(kind).size;
}

std::string Descr::to_string() const {
  return is_text(kind) ? typestr() : std::string(info(kind).name);
}

std::string Descr::typestr() const {
  if (kind == Kind::kObject) return "|O";
  if (is_text(kind)) return cat(kind == Kind::kStr ? "<U" : "|S", width);
  return cat(itemsize() == 1 ? '|' : '<', info(kind).letter, itemsize());
}

std::optional<Descr> Descr::parse(std::string_view text) {
  if (text.find_first_of("<=|") == 0) text.remove_prefix(1);
  for (int i = 0; i < kKindCount; ++i) {
    const bool is_code = text.size() == 1 && text[0] == kKinds[i].code;
    if (is_code || text == kKinds[i].name) return static_cast<Kind>(i);
  }
  for (const auto& [alias, aliased] : kKindAliases) {
    if (text == alias) return aliased;
  }
  if (text.size() < 2) return std::nullopt;
  uint32_t size = 0;
  const char* const last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(&text[1], last, size);
  if (end != last || failure != std::errc()) return std::nullopt;
  if (text[0] == 'U') return Descr(Kind::kStr, size);
  if (text[0] == 'S') return Descr(Kind::kBytes, size);
  return sized_kind(text[0], size);
}

Descr promote(Descr a, Descr b) {
  if (a == b) return a;
  const Kind higher = std::max(a.kind, b.kind);
  if (is_numeric(higher)) return promote_numbers(a.kind, b.kind);
  if (higher == Kind::kObject) return higher;
  return {higher, std::max(a.width + info(a.kind).text_width, b.width + info(b.kind).text_width)};
}

Descr promote_weak(Descr strong, Kind weak) {
  return family_of(weak) <= family_of(strong.kind) ? strong : promote(strong, weak);
}

bool casts_within_kind(Kind from, Kind to) {
  if (is_integral(from) && is_unsigned(to)) return is_unsigned(from);
  return is_numeric(from) ? family_of(from) <= family_of(to) : from <= to;
}

Kind lane_of(Kind kind) {
  if (is_real(kind)) return Kind::kFloat64;
  return kind == Kind::kUInt64 ? kind : Kind::kInt64;
}

void convert(Kind from, const void* source, Kind to, void* target, int64_t count) {
  if (from == to) {
    std::memcpy(target, source, count * info(from).size);
  } else {
    cast_elements(info(from).tensor, source, info(to).tensor, target, count);
  }
}

double Number::to_double() const {
  double value = 0;
  convert(kind, bytes.data(), Kind::kFloat64, &value, 1);
  return value;
}

int64_t Number::to_int() const {
  int64_t value = 0;
  convert(kind, bytes.data(), Kind::kInt64, &value, 1);
  return value;
}

bool Number::fits(Kind target) const {
  const Number converted = to(target);
  return converted.to_int() == to_int() && (converted.to_double() < 0) == (to_double() < 0);
}

}  // namespace graphloop::modules::numpy
