// The formula of every ufunc. Integer formulas that may overflow are written on uint64, which
// wraps.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "modules/numpy/core/ufunc.h"

namespace graphloop::modules::numpy {
namespace {

template <typename T, auto kFormula>
void map_one(const void* a, const void* /*b*/, void* result, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<T*>(result)[i] = static_cast<T>(kFormula(static_cast<const T*>(a)[i]));
  }
}

template <typename T, auto kFormula>
void map_two(const void* a, const void* b, void* result, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    static_cast<T*>(result)[i] =
        static_cast<T>(kFormula(static_cast<const T*>(a)[i], static_cast<const T*>(b)[i]));
  }
}

/// A function that only has a formula for floats.
template <auto kFormula>
constexpr Ufunc real_unary(std::string_view name) {
  return {name, 1, Typing::kReal, map_one<double, kFormula>};
}

template <auto kFormula>
constexpr Ufunc real_binary(std::string_view name, Typing typing = Typing::kReal) {
  return {name, 2, typing, map_two<double, kFormula>};
}

/// A function that leaves integers as they are.
template <auto kFormula>
constexpr Ufunc rounding(std::string_view name, Typing typing = Typing::kSame) {
  return {name, 1, typing, map_one<double, kFormula>, map_one<uint64_t, std::identity{}>};
}

template <auto kFormula>
constexpr Ufunc real_test(std::string_view name) {
  return {name, 1, Typing::kPredicate, map_one<double, kFormula>};
}

/// A formula whose integer result has the same bits with or without a sign.
template <auto kFormula>
constexpr Ufunc modular(std::string_view name, Typing typing, std::optional<int> identity = {}) {
  return {name,    2,       typing, map_two<double, kFormula>, map_two<uint64_t, kFormula>,
          nullptr, identity};
}

template <auto kFormula>
constexpr Ufunc bitwise(std::string_view name, Typing typing, std::optional<int> identity = {}) {
  return {name, 2, typing, nullptr, map_two<uint64_t, kFormula>, nullptr, identity};
}

/// A formula that is compiled for each of the three lanes.
template <auto kFormula>
constexpr Ufunc by_lane(std::string_view name, Typing typing) {
  return {name,
          2,
          typing,
          map_two<double, kFormula>,
          map_two<int64_t, kFormula>,
          map_two<uint64_t, kFormula>};
}

uint64_t magnitude_of(int64_t x) { return x < 0 ? 0 - static_cast<uint64_t>(x) : x; }

// Integer division by zero gives zero, and the least integer over -1 wraps.
struct TruncatedRemainder {
  double operator()(double x, double y) const { return std::fmod(x, y); }
  int64_t operator()(int64_t x, int64_t y) const { return y == 0 || y == -1 ? 0 : x % y; }
  uint64_t operator()(uint64_t x, uint64_t y) const { return y == 0 ? 0 : x % y; }
};

struct FlooredRemainder {
  template <typename T>
  T operator()(T x, T y) const {
    const T rest = TruncatedRemainder()(x, y);
    if (rest == 0) return static_cast<T>(std::is_integral_v<T> ? 0 : std::copysign(0.0, y));
    return (rest > 0) != (y > 0) ? rest + y : rest;
  }
};

struct FlooredQuotient {
  double operator()(double x, double y) const {
    if (y == 0) return x / y;
    const double rest = std::fmod(x, y);
    const double whole = (x - rest) / y - (rest != 0 && (rest < 0) != (y < 0) ? 1 : 0);
    return whole == 0 ? std::copysign(0.0, x / y) : std::round(whole);
  }
  int64_t operator()(int64_t x, int64_t y) const {
    if (y == 0) return 0;
    if (y == -1) return static_cast<int64_t>(0 - static_cast<uint64_t>(x));
    return x / y - (x % y != 0 && (x < 0) != (y < 0) ? 1 : 0);
  }
  uint64_t operator()(uint64_t x, uint64_t y) const { return y == 0 ? 0 : x / y; }
};

struct Power {
  double operator()(double x, double y) const { return y == 2 ? x * x : std::pow(x, y); }
  uint64_t operator()(int64_t x, int64_t y) const {
    if (y < 0) throw Error("ValueError", "Integers to negative integer powers are not allowed.");
    return (*this)(static_cast<uint64_t>(x), static_cast<uint64_t>(y));
  }
  uint64_t operator()(uint64_t x, uint64_t y) const {
    uint64_t result = 1;
    for (; y != 0; y >>= 1, x *= x) result *= (y & 1) != 0 ? x : 1;
    return result;
  }
};

template <typename T>
bool is_nan(T x) {
  if constexpr (std::is_floating_point_v<T>) return std::isnan(x);
  return false;
}

double log_add_exp(double x, double y) {
  if (x == y) return x + std::numbers::ln2;
  return (x > y ? x : y) + std::log1p(std::exp(-std::abs(x - y)));
}

constexpr auto kNegate = [](auto x) { return -x; };
constexpr auto kSquare = [](auto x) { return x * x; };
constexpr auto kIsZero = [](auto x) { return x == 0; };
constexpr auto kSign = [](auto x) { return x > 0 ? 1 : (x == 0 || is_nan(x) ? x + 0 : -1); };
constexpr auto kFabs = [](double x) { return std::abs(x); };
constexpr auto kShiftRight = [](auto x, auto y) {
  return static_cast<uint64_t>(y) < 64 ? x >> y : x >> 63 >> 1;
};
constexpr double kDegree = std::numbers::pi / 180;

using enum Typing;

constexpr Ufunc kUfuncs[] = {
    modular<std::plus<>{}>("add", kSame, 0),
    modular<std::minus<>{}>("subtract", kNoBool),
    modular<std::multiplies<>{}>("multiply", kSame, 1),
    real_binary<std::divides<>{}>("divide", kQuotient),
    by_lane<FlooredQuotient{}>("floor_divide", kCounting),
    by_lane<FlooredRemainder{}>("remainder", kCounting),
    by_lane<Power{}>("power", kCounting),
    by_lane<std::less<>{}>("less", kPredicate),
    by_lane<std::less_equal<>{}>("less_equal", kPredicate),
    by_lane<std::greater<>{}>("greater", kPredicate),
    by_lane<std::greater_equal<>{}>("greater_equal", kPredicate),
    modular<std::equal_to<>{}>("equal", kPredicate),
    modular<std::not_equal_to<>{}>("not_equal", kPredicate),
    {"negative", 1, kNoBool, map_one<double, kNegate>, map_one<uint64_t, kNegate>},
    {"absolute", 1, kSame, map_one<double, kFabs>, map_one<int64_t, magnitude_of>,
     map_one<uint64_t, std::identity{}>},
    rounding<std::identity{}>("positive", kNoBool),

    bitwise<std::bit_and<>{}>("bitwise_and", kSame, -1),
    bitwise<std::bit_or<>{}>("bitwise_or", kSame, 0),
    bitwise<std::bit_xor<>{}>("bitwise_xor", kSame, 0),
    {"invert", 1, kSame, nullptr, map_one<uint64_t, std::bit_not<>{}>},
    bitwise<[](uint64_t x, uint64_t y) { return y < 64 ? x << y : 0; }>("left_shift", kCounting),
    {"right_shift", 2, kCounting, nullptr, map_two<int64_t, kShiftRight>,
     map_two<uint64_t, kShiftRight>},

    modular<[](auto x, auto y) { return x != 0 && y != 0; }>("logical_and", kPredicate, 1),
    modular<[](auto x, auto y) { return x != 0 || y != 0; }>("logical_or", kPredicate, 0),
    modular<[](auto x, auto y) { return (x != 0) != (y != 0); }>("logical_xor", kPredicate, 0),
    {"logical_not", 1, kPredicate, map_one<double, kIsZero>, map_one<uint64_t, kIsZero>},

    by_lane<[](auto x, auto y) { return x > y || is_nan(x) ? x : y; }>("maximum", kSame),
    by_lane<[](auto x, auto y) { return x < y || is_nan(x) ? x : y; }>("minimum", kSame),
    by_lane<[](auto x, auto y) { return x > y || is_nan(y) ? x : y; }>("fmax", kSame),
    by_lane<[](auto x, auto y) { return x < y || is_nan(y) ? x : y; }>("fmin", kSame),
    by_lane<TruncatedRemainder{}>("fmod", kCounting),
    {"gcd", 2, kNoBool, nullptr,
     map_two<int64_t, [](auto x, auto y) { return std::gcd(magnitude_of(x), magnitude_of(y)); }>,
     map_two<uint64_t, [](auto x, auto y) { return std::gcd(x, y); }>, 0},
    {"square", 1, kCounting, map_one<double, kSquare>, map_one<uint64_t, kSquare>},
    {"sign", 1, kNoBool, map_one<double, kSign>, map_one<int64_t, kSign>, map_one<uint64_t, kSign>},
    {"reciprocal", 1, kCounting, map_one<double, [](double x) { return 1 / x; }>,
     map_one<int64_t, [](int64_t x) { return x == 0 ? 0 : 1 / x; }>},

    rounding<[](double x) { return std::floor(x); }>("floor"),
    rounding<[](double x) { return std::ceil(x); }>("ceil"),
    rounding<[](double x) { return std::trunc(x); }>("trunc"),
    real_unary<[](double x) { return std::nearbyint(x); }>("rint"),
    real_unary<kFabs>("fabs"),
    real_unary<[](double x) { return std::sqrt(x); }>("sqrt"),
    real_unary<[](double x) { return std::cbrt(x); }>("cbrt"),
    real_unary<[](double x) { return std::exp(x); }>("exp"),
    real_unary<[](double x) { return std::exp2(x); }>("exp2"),
    real_unary<[](double x) { return std::expm1(x); }>("expm1"),
    real_unary<[](double x) { return std::log(x); }>("log"),
    real_unary<[](double x) { return std::log2(x); }>("log2"),
    real_unary<[](double x) { return std::log10(x); }>("log10"),
    real_unary<[](double x) { return std::log1p(x); }>("log1p"),
    real_unary<[](double x) { return std::sin(x); }>("sin"),
    real_unary<[](double x) { return std::cos(x); }>("cos"),
    real_unary<[](double x) { return std::tan(x); }>("tan"),
    real_unary<[](double x) { return std::asin(x); }>("arcsin"),
    real_unary<[](double x) { return std::acos(x); }>("arccos"),
    real_unary<[](double x) { return std::atan(x); }>("arctan"),
    real_unary<[](double x) { return std::sinh(x); }>("sinh"),
    real_unary<[](double x) { return std::cosh(x); }>("cosh"),
    real_unary<[](double x) { return std::tanh(x); }>("tanh"),
    real_unary<[](double x) { return std::asinh(x); }>("arcsinh"),
    real_unary<[](double x) { return std::acosh(x); }>("arccosh"),
    real_unary<[](double x) { return std::atanh(x); }>("arctanh"),
    real_unary<[](double x) { return x * kDegree; }>("deg2rad"),
    real_unary<[](double x) { return x * (180 / std::numbers::pi); }>("rad2deg"),

    real_binary<[](double x, double y) { return std::atan2(x, y); }>("arctan2"),
    real_binary<[](double x, double y) { return std::hypot(x, y); }>("hypot"),
    real_binary<[](double x, double y) { return std::copysign(x, y); }>("copysign"),
    real_binary<[](double x, double y) { return x == 0 ? y : (kSign(x) + 1) / 2; }>("heaviside"),
    real_binary<log_add_exp>("logaddexp"),

    real_test<[](double x) { return std::isnan(x); }>("isnan"),
    real_test<[](double x) { return std::isinf(x); }>("isinf"),
    real_test<[](double x) { return std::isfinite(x); }>("isfinite"),
    real_test<[](double x) { return std::signbit(x); }>("signbit"),
};

}  // namespace

std::span<const Ufunc> all_ufuncs() { return kUfuncs; }

const Ufunc& ufunc_named(std::string_view name) {
  return *std::find_if(std::begin(kUfuncs), std::end(kUfuncs),
                       [name](const Ufunc& ufunc) { return ufunc.name == name; });
}

}  // namespace graphloop::modules::numpy
