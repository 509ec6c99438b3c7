#include "modules/numpy/core/number_format.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "python/builtins/number_text.h"

namespace graphloop::modules::numpy {
namespace {

/// A finite float in the pieces that line up from row to row: "-12", "5" and 3 for -12.5e+03.
struct Digits {
  std::string whole;
  std::string fraction;
  int exponent = 0;
};

std::string padded_left(const std::string& text, size_t width, char fill = ' ') {
  return std::string(width - std::min(width, text.size()), fill) + text;
}

std::string exponent_text(int exponent, size_t width) {
  return cat(exponent < 0 ? "e-" : "e+", padded_left(cat(std::abs(exponent)), width, '0'));
}

/// The exact value, rounded to so many places.
Digits rounded_digits(double value, bool scientific, int places) {
  const std::string text = python::format_float(value, cat("#.", places, scientific ? 'e' : 'f'));
  const size_t point = text.find('.');
  return {text.substr(0, point), text.substr(point + 1, places),
          scientific ? static_cast<int>(*python::parse_float(text.substr(point + places + 2))) : 0};
}

python::ShortestDigits shortest_of(const Number& number) {
  const double value = number.to_double();
  if (number.kind == Kind::kFloat64) return python::shortest_digits(value);
  if (number.kind == Kind::kFloat32) return python::shortest_digits(static_cast<float>(value));
  for (int places = 0;; ++places) {
    const double near = *python::parse_float(python::format_float(value, cat(".", places, "e")));
    if (Number::real(near).to(number.kind).to_double() == value) {
      return python::shortest_digits(near);
    }
  }
}

/// The fewest digits that tell the number from its neighbours of the same kind.
Digits unique_digits(const Number& number, bool scientific) {
  const double value = number.to_double();
  auto [digits, point] = shortest_of(number);
  const std::string sign = std::signbit(value) ? "-" : "";
  if (value == 0) return {sign + "0", ""};
  if (scientific) return {sign + digits[0], digits.substr(1), point - 1};
  if (point <= 0) return {sign + "0", std::string(-point, '0') + digits};
  digits.resize(std::max<size_t>(digits.size(), point), '0');
  return {sign + digits.substr(0, point), digits.substr(point)};
}

/// From here up a float of this kind is written with an exponent, since digits would be made up.
double positional_limit(Kind kind, double for_float64) {
  if (kind == Kind::kFloat64) return for_float64;
  return kind == Kind::kFloat32 ? 1e6 : 1e3;
}

bool needs_exponents(std::span<const Number> numbers, const NumberStyle& style) {
  double least = INFINITY;
  double greatest = 0;
  for (const Number& number : numbers) {
    const double magnitude = std::abs(number.to_double());
    if (magnitude == 0 || !std::isfinite(magnitude)) continue;
    least = std::min(least, magnitude);
    greatest = std::max(greatest, magnitude);
  }
  const Kind kind = numbers.front().kind;
  const auto in_kind = [kind](double x) { return Number::real(x).to(kind).to_double(); };
  if (greatest >= positional_limit(kind, 1e8)) return true;
  return !style.suppress && (least < in_kind(1e-4) || in_kind(greatest / least) > 1000);
}

/// Measures the floats of an array, and then writes each to those measures.
class FloatColumn {
 public:
  FloatColumn(std::span<const Number> numbers, const NumberStyle& style)
      : style_(style), scientific_(needs_exponents(numbers, style)) {
    bool has_minus = false;
    size_t special_width = 0;
    for (const Number& number : numbers) {
      const double value = number.to_double();
      if (std::isfinite(value)) {
        measure(own_digits(number));
        has_minus = has_minus || std::signbit(value);
      } else {
        const bool is_signed = style.sign != '-' || value < 0;
        special_width = std::max(
            {special_width, style.nan.size(), style.infinity.size() + (is_signed ? 1 : 0)});
      }
    }
    if (style.sign == ' ' && !has_minus) ++whole_width_;
    if (special_width > width()) whole_width_ += special_width - width();
  }

  std::string text(const Number& number) const {
    const double value = number.to_double();
    if (!std::isfinite(value)) {
      const std::string_view sign = value < 0 ? "-" : (style_.sign == '+' ? "+" : "");
      return padded_left(cat(sign, std::isnan(value) ? style_.nan : style_.infinity), width());
    }
    Digits digits = own_digits(number);
    const bool is_filled = scientific_ || style_.mode == FloatMode::kMaxPrecisionEqual;
    if (is_filled && digits.fraction.size() < places_) {
      digits = with_sign(rounded_digits(value, scientific_, static_cast<int>(places_)));
    }
    digits.fraction.resize(places_, ' ');
    return cat(padded_left(digits.whole, whole_width_), '.', digits.fraction,
               scientific_ ? exponent_text(digits.exponent, exponent_width_) : "");
  }

 private:
  size_t width() const {
    return whole_width_ + 1 + places_ + (scientific_ ? 2 + exponent_width_ : 0);
  }

  void measure(const Digits& digits) {
    whole_width_ = std::max(whole_width_, digits.whole.size());
    places_ = std::max(places_, digits.fraction.size());
    if (std::abs(digits.exponent) >= 100) exponent_width_ = 3;
  }

  Digits with_sign(Digits digits) const {
    if (style_.sign == '+' && digits.whole[0] != '-') digits.whole.insert(0, "+");
    return digits;
  }

  Digits own_digits(const Number& number) const {
    const bool is_fixed = style_.mode == FloatMode::kFixed;
    Digits digits = unique_digits(number, scientific_);
    const bool is_long =
        style_.mode != FloatMode::kUnique && std::ssize(digits.fraction) > style_.precision;
    if (is_fixed || is_long) {
      digits = rounded_digits(number.to_double(), scientific_, style_.precision);
      if (!is_fixed) digits.fraction.erase(digits.fraction.find_last_not_of('0') + 1);
    }
    return with_sign(digits);
  }

  const NumberStyle& style_;
  bool scientific_;
  size_t whole_width_ = 0;
  size_t places_ = 0;
  size_t exponent_width_ = 2;
};

std::vector<std::string> aligned_integers(std::span<const Number> numbers, char sign) {
  const auto is_negative = [](const Number& number) { return number.to_double() < 0; };
  if (sign == ' ' && std::any_of(numbers.begin(), numbers.end(), is_negative)) sign = '-';
  const bool is_bool = numbers.front().kind == Kind::kBool;
  std::vector<std::string> texts;
  size_t width = is_bool ? 5 : 0;
  for (const Number& number : numbers) {
    const bool is_marked = sign != '-' && !is_bool && !is_negative(number);
    texts.push_back(is_marked ? sign + number_text(number) : number_text(number));
    width = std::max(width, texts.back().size());
  }
  for (std::string& text : texts) text = padded_left(text, width);
  return texts;
}

}  // namespace

std::string number_text(const Number& number) {
  if (number.kind == Kind::kBool) return number.to_int() != 0 ? "True" : "False";
  if (number.kind == Kind::kUInt64) return cat(static_cast<uint64_t>(number.to_int()));
  if (!is_real(number.kind)) return cat(number.to_int());
  const double magnitude = std::abs(number.to_double());
  if (!std::isfinite(magnitude)) return python::float_repr(number.to_double());
  const bool scientific =
      magnitude != 0 && (magnitude < 1e-4 || magnitude >= positional_limit(number.kind, 1e16));
  const auto [whole, fraction, exponent] = unique_digits(number, scientific);
  if (!scientific) return cat(whole, '.', fraction.empty() ? "0" : fraction);
  return cat(whole, fraction.empty() ? "" : ".", fraction, exponent_text(exponent, 2));
}

std::vector<std::string> aligned_texts(std::span<const Number> numbers, const NumberStyle& style) {
  if (numbers.empty()) return {};
  if (!is_real(numbers.front().kind)) return aligned_integers(numbers, style.sign);
  const FloatColumn column(numbers, style);
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const Number& number : numbers) texts.push_back(column.text(number));
  return texts;
}

}  // namespace graphloop::modules::numpy
