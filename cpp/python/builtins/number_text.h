// Numbers to text and back as CPython does it: `repr` of a float, `float("...")`, and the
// format-spec mini-language behind `format`, f-strings, `str.format` and `%`. Needs no VM.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "python/builtins/bigint.h"

namespace graphloop::python {

// The fewest decimal digits that read back as the same number: `0.digits * 10^point`.
struct ShortestDigits {
  std::string digits;  // No trailing zeros, but "0" for zero.
  int point = 0;
};

// Of the magnitude of a finite value.
ShortestDigits shortest_digits(double value);
ShortestDigits shortest_digits(float value);

// "0.1", "1e-05", "2.0", "inf".
std::string float_repr(double value);

// `float(text)`; empty when the text is not a number.
std::optional<double> parse_float(std::string_view text);

// `round(value, digits)`: the exact decimal value, rounded half to even.
double round_decimal(double value, int64_t digits);

// [[fill]align][sign][z][#][0][width][grouping][.precision][type]. A zero char means "not given".
struct FormatSpec {
  static constexpr int kMaxWidth = 1 << 20;  // And precision.

  std::string fill;
  char align = 0;
  char sign = 0;
  bool no_negative_zero = false;
  bool alternate = false;
  bool zero_pad = false;
  int width = 0;
  char grouping = 0;
  int precision = -1;
  char type = 0;

  // Throws ValueError, which names `type_name`.
  static FormatSpec parse(std::string_view text, std::string_view type_name);
};

// Each throws CPython's ValueError for a spec that its type does not take.
std::string format_float(double value, const FormatSpec& spec);
std::string format_int(const BigInt& value, const FormatSpec& spec);
std::string format_text(std::string_view value, const FormatSpec& spec);

// `format(value, spec)`.
std::string format_float(double value, std::string_view spec);
std::string format_int(int64_t value, std::string_view spec);

}  // namespace graphloop::python
