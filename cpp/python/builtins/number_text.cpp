// Digits come from the C library's exact `snprintf`: `std::to_chars` would add 100 KB of tables to
// the WebAssembly build.
#include "python/builtins/number_text.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "python/syntax/utf8.h"

namespace graphloop::python {
namespace {

[[noreturn]] void refuse_spec(const std::string& message) { throw Error{"ValueError", message}; }

[[noreturn]] void refuse_format_code(char code, std::string_view type_name) {
  refuse_spec(cat("Unknown format code '", code, "' for object of type '", type_name, "'"));
}

bool is_one_of(char c, std::string_view choices) {
  return choices.find(c) != std::string_view::npos;
}

bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }

std::string print_float(const char* format, int precision, double value) {
  std::string text(static_cast<size_t>(precision) + 320, '\0');
  text.resize(
      static_cast<size_t>(std::snprintf(text.data(), text.size(), format, precision, value)));
  return text;
}

// From "d.ddde+xx".
ShortestDigits split_scientific(const std::string& text) {
  const size_t e = text.find('e');
  ShortestDigits result{text.substr(0, e), std::stoi(text.substr(e + 1)) + 1};
  std::erase(result.digits, '.');
  while (result.digits.size() > 1 && result.digits.back() == '0') result.digits.pop_back();
  return result;
}

template <typename Float>
ShortestDigits search_shortest(Float value, Float (*read)(const char*, char**)) {
  using Limits = std::numeric_limits<Float>;
  value = std::abs(value);
  // Any shorter form of a normal number shows up as trailing zeros at `digits10`.
  for (int count = std::isnormal(value) ? Limits::digits10 : 1;; ++count) {
    std::string text = print_float("%.*e", count - 1, value);
    if (read(text.c_str(), nullptr) == value) return split_scientific(text);
    // Above a power of two floats lie twice as far apart, so rounding up may do when nearest fails.
    int exponent = 0;
    char& last = text[text.find('e') - 1];
    if (std::frexp(value, &exponent) == Float{0.5} && last != '9') {
      ++last;
      if (read(text.c_str(), nullptr) == value) return split_scientific(text);
    }
  }
}

// Positional with at least one decimal, or scientific from `10^limit` up and below `10^-4`.
std::string lay_out_digits(const ShortestDigits& number, int limit) {
  const auto& [digits, point] = number;
  if (point > limit || point < -3) {
    const int exponent = point - 1;
    return cat(digits.substr(0, 1), digits.size() > 1 ? "." : "", digits.substr(1),
               exponent < 0 ? "e-" : "e+", std::abs(exponent) < 10 ? "0" : "", std::abs(exponent));
  }
  const auto places = static_cast<size_t>(std::abs(point));
  if (point <= 0) return "0." + std::string(places, '0') + digits;
  if (places >= digits.size()) return digits + std::string(places - digits.size(), '0') + ".0";
  return digits.substr(0, places) + "." + digits.substr(places);
}

std::string float_magnitude(double value, const FormatSpec& spec) {
  const int precision = spec.precision < 0 ? 6 : spec.precision;
  const char* fixed = spec.alternate ? "%#.*f" : "%.*f";
  if (spec.type == '%') value *= 100;
  const char* suffix = spec.type == '%' ? "%" : "";
  if (!std::isfinite(value)) return cat(std::isnan(value) ? "nan" : "inf", suffix);
  if (is_one_of(spec.type, "fF%")) return print_float(fixed, precision, value) + suffix;
  if (is_one_of(spec.type, "eE")) {
    return print_float(spec.alternate ? "%#.*e" : "%.*e", precision, value);
  }
  if (spec.type != 0) return print_float(spec.alternate ? "%#.*g" : "%.*g", precision, value);
  if (spec.precision < 0) return float_repr(value);
  const int count = std::max(precision, 1);
  return lay_out_digits(split_scientific(print_float("%.*e", count - 1, value)), count - 1);
}

void to_ascii_upper(std::string& text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
}

std::string pad_field(std::string_view prefix, std::string_view body, const FormatSpec& spec,
                      char default_align) {
  const int64_t missing = spec.width - std::ssize(prefix) - utf8::length(body);
  if (missing <= 0) return cat(prefix, body);
  const std::string_view default_fill = spec.zero_pad ? "0" : " ";
  const std::string_view fill = spec.fill.empty() ? default_fill : spec.fill;
  const auto filled = [&](int64_t count) { return utf8::repeat(fill, count); };
  switch (spec.align != 0 ? spec.align : default_align) {
    case '<': return cat(prefix, body, filled(missing));
    case '^': return cat(filled(missing / 2), prefix, body, filled(missing - (missing / 2)));
    case '=': return cat(prefix, filled(missing), body);
    default: return cat(filled(missing), prefix, body);
  }
}

// Zeros that pad to `width` are grouped as well.
std::string group_digits(std::string_view digits, char separator, int size, int64_t width) {
  std::string grouped;
  for (int64_t i = 0; i < std::ssize(digits) || std::ssize(grouped) < width; ++i) {
    if (i > 0 && i % size == 0) grouped += separator;
    grouped += i < std::ssize(digits) ? digits[digits.size() - 1 - static_cast<size_t>(i)] : '0';
  }
  std::ranges::reverse(grouped);
  return grouped;
}

std::string lay_out_number(bool negative, std::string_view base_prefix, std::string body,
                           const FormatSpec& spec) {
  std::string prefix(base_prefix);
  if (negative || is_one_of(spec.sign, "+ ")) prefix.insert(0, 1, negative ? '-' : spec.sign);
  const bool is_decimal = !is_one_of(spec.type, "boxX");
  const size_t whole =
      is_decimal ? std::min(body.find_first_not_of("0123456789"), body.size()) : body.size();
  if (spec.grouping != 0 && whole > 0) {
    const bool zeros = spec.align == 0 ? spec.zero_pad : spec.align == '=' && spec.fill == "0";
    const int64_t width = spec.width - static_cast<int64_t>(prefix.size() + body.size() - whole);
    body =
        group_digits(body.substr(0, whole), spec.grouping, is_decimal ? 3 : 4, zeros ? width : 0) +
        body.substr(whole);
  }
  if (is_one_of(spec.type, "XEFG")) {
    to_ascii_upper(prefix);
    to_ascii_upper(body);
  }
  return pad_field(prefix, body, spec, spec.zero_pad ? '=' : '>');
}

// Removes the first character if it is one of `choices`, and gives it.
char take_one_of(std::string_view& text, std::string_view choices) {
  if (text.empty() || !is_one_of(text[0], choices)) return 0;
  const char taken = text[0];
  text.remove_prefix(1);
  return taken;
}

int take_count(std::string_view& text) {
  int count = 0;
  while (const char digit = take_one_of(text, "0123456789")) {
    count = (count * 10) + (digit - '0');
    if (count > FormatSpec::kMaxWidth) refuse_spec("Too many decimal digits in format string");
  }
  return count;
}

}  // namespace

ShortestDigits shortest_digits(double value) { return search_shortest(value, std::strtod); }
ShortestDigits shortest_digits(float value) { return search_shortest(value, std::strtof); }

std::string float_repr(double value) {
  if (std::isnan(value)) return "nan";
  return cat(std::signbit(value) ? "-" : "",
             std::isinf(value) ? "inf" : lay_out_digits(shortest_digits(value), 16));
}

std::optional<double> parse_float(std::string_view text) {
  text = utf8::strip(text, std::nullopt, utf8::Side::kBoth);
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    const bool between_digits =
        i > 0 && i + 1 < text.size() && is_ascii_digit(text[i - 1]) && is_ascii_digit(text[i + 1]);
    if (text[i] != '_' || !between_digits) plain += text[i];
  }
  // `strtod` also reads hexadecimal and "nan(...)".
  if (plain.empty() || plain.find_first_of("xX(") != std::string::npos) return {};
  char* end = nullptr;
  const double value = std::strtod(plain.c_str(), &end);
  if (end != plain.data() + plain.size()) return {};
  return value;
}

double round_decimal(double value, int64_t digits) {
  if (!std::isfinite(value) || digits > 323) return value;
  if (digits >= 0) {
    return std::strtod(print_float("%.*f", static_cast<int>(digits), value).c_str(), nullptr);
  }
  const double unit = std::pow(10.0, -static_cast<double>(digits));
  if (std::isinf(unit)) return 0.0 * value;
  return std::copysign(value - std::remainder(value, unit), value);
}

FormatSpec FormatSpec::parse(std::string_view text, std::string_view type_name) {
  FormatSpec spec;
  std::string_view rest = text;
  const size_t fill_size = rest.empty() ? 0 : utf8::next(rest, 0);
  if (fill_size < rest.size() && is_one_of(rest[fill_size], "<>=^")) {
    spec.fill = rest.substr(0, fill_size);
    rest.remove_prefix(fill_size);
  }
  spec.align = take_one_of(rest, "<>=^");
  spec.sign = take_one_of(rest, "+- ");
  spec.no_negative_zero = take_one_of(rest, "z") != 0;
  spec.alternate = take_one_of(rest, "#") != 0;
  spec.zero_pad = take_one_of(rest, "0") != 0;
  spec.width = take_count(rest);
  spec.grouping = take_one_of(rest, ",_");
  if (take_one_of(rest, ".") != 0) {
    if (rest.empty() || !is_ascii_digit(rest[0])) refuse_spec("Format specifier missing precision");
    spec.precision = take_count(rest);
  }
  if (rest.size() > 1) {
    refuse_spec(cat("Invalid format specifier '", text, "' for object of type '", type_name, "'"));
  }
  if (!rest.empty()) spec.type = rest[0];
  if (spec.grouping != 0 && spec.type != 0 &&
      !is_one_of(spec.type, spec.grouping == ',' ? "deEfFgG%" : "deEfFgG%boxX")) {
    refuse_spec(cat("Cannot specify '", spec.grouping, "' with '", rest, "'."));
  }
  return spec;
}

std::string format_float(double value, const FormatSpec& spec) {
  if (spec.type != 0 && !is_one_of(spec.type, "eEfFgGn%")) refuse_format_code(spec.type, "float");
  std::string body = float_magnitude(std::abs(value), spec);
  const bool hide_sign = spec.no_negative_zero && std::strtod(body.c_str(), nullptr) == 0;
  const bool negative = std::signbit(value) && !std::isnan(value) && !hide_sign;
  return lay_out_number(negative, "", std::move(body), spec);
}

std::string format_int(const BigInt& value, const FormatSpec& spec) {
  if (is_one_of(spec.type, "eEfFgG%")) return format_float(value.to_double(), spec);
  if (spec.type != 0 && !is_one_of(spec.type, "bcdnoxX")) refuse_format_code(spec.type, "int");
  if (spec.precision >= 0) refuse_spec("Precision not allowed in integer format specifier");
  if (spec.type == 'c') {
    const int64_t code = value.to_int64().value_or(-1);
    if (code < 0 || code > utf8::kMaxCodePoint) {
      throw Error{"OverflowError", "%c arg not in range(0x110000)"};
    }
    return pad_field("", utf8::encode(static_cast<char32_t>(code)), spec, '>');
  }
  const auto in_base = [&](int base, std::string_view prefix) {
    return lay_out_number(value.is_negative(), spec.alternate ? prefix : "",
                          value.abs().to_string(base), spec);
  };
  switch (spec.type) {
    case 'b': return in_base(2, "0b");
    case 'o': return in_base(8, "0o");
    case 'x':
    case 'X': return in_base(16, "0x");
    default: return in_base(10, "");
  }
}

std::string format_text(std::string_view value, const FormatSpec& spec) {
  if (spec.type != 0 && spec.type != 's') refuse_format_code(spec.type, "str");
  if (spec.sign != 0) refuse_spec("Sign not allowed in string format specifier");
  if (spec.alternate) refuse_spec("Alternate form (#) not allowed in string format specifier");
  if (spec.align == '=') refuse_spec("'=' alignment not allowed in string format specifier");
  if (spec.grouping != 0) {
    refuse_spec(cat("Cannot specify '", spec.grouping, "' with 's'."));
  }
  if (spec.precision >= 0) value = value.substr(0, utf8::offset(value, spec.precision));
  return pad_field("", value, spec, '<');
}

std::string format_float(double value, std::string_view spec) {
  return format_float(value, FormatSpec::parse(spec, "float"));
}

std::string format_int(int64_t value, std::string_view spec) {
  return format_int(BigInt(value), FormatSpec::parse(spec, "int"));
}

}  // namespace graphloop::python
