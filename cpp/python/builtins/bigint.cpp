// Schoolbook arithmetic on 32-bit words, which is fast enough for the default limit of a million
// bits.
#include "python/builtins/bigint.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "base/time_limit.h"

namespace graphloop::python {
namespace {

using Words = std::vector<uint32_t>;

constexpr size_t kMaxDecimalDigits = 4300;
constexpr int64_t kStepsPerResult = 30;

uint32_t low_word(uint64_t value) { return static_cast<uint32_t>(value); }
uint32_t word_at(const Words& words, size_t i) { return i < words.size() ? words[i] : 0; }

void trim_words(Words& words) {
  while (!words.empty() && words.back() == 0) words.pop_back();
}

std::strong_ordering compare_words(const Words& a, const Words& b) {
  if (a.size() != b.size()) return a.size() <=> b.size();
  return std::lexicographical_compare_three_way(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

Words add_words(const Words& a, const Words& b) {
  Words sum(std::max(a.size(), b.size()) + 1);
  uint64_t carry = 0;
  for (size_t i = 0; i < sum.size(); ++i, carry >>= 32) {
    carry += uint64_t{word_at(a, i)} + word_at(b, i);
    sum[i] = low_word(carry);
  }
  return sum;
}

// Requires a >= b.
Words subtract_words(Words a, const Words& b) {
  int64_t borrow = 0;
  for (size_t i = 0; i < a.size(); ++i, borrow >>= 32) {
    borrow += int64_t{a[i]} - word_at(b, i);
    a[i] = static_cast<uint32_t>(borrow);
  }
  return a;
}

void multiply_add_word(Words& words, uint32_t factor, uint64_t carry) {
  for (uint32_t& word : words) {
    carry += uint64_t{word} * factor;
    word = low_word(carry);
    carry >>= 32;
  }
  if (carry != 0) words.push_back(low_word(carry));
}

// Divides in place and gives the remainder.
uint32_t divide_by_word(Words& words, uint32_t divisor) {
  uint64_t rest = 0;
  for (size_t i = words.size(); i-- > 0;) {
    rest = rest << 32 | words[i];
    words[i] = low_word(rest / divisor);
    rest %= divisor;
  }
  trim_words(words);
  return low_word(rest);
}

Words shift_words_left(const Words& words, int64_t count) {
  const auto whole = static_cast<size_t>(count / 32);
  Words shifted(words.size() + whole + 1);
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t wide = uint64_t{words[i]} << (count % 32);
    shifted[i + whole] |= low_word(wide);
    shifted[i + whole + 1] = low_word(wide >> 32);
  }
  return shifted;
}

Words shift_words_right(const Words& words, int64_t count) {
  if (count / 32 >= std::ssize(words)) return {};
  const auto whole = static_cast<size_t>(count / 32);
  Words shifted(words.size() - whole);
  for (size_t i = 0; i < shifted.size(); ++i) {
    const uint64_t wide = uint64_t{word_at(words, i + whole + 1)} << 32 | words[i + whole];
    shifted[i] = low_word(wide >> (count % 32));
  }
  return shifted;
}

// Adds `sign * factor * divisor` to `rest` from word `offset`; true when that borrows.
bool accumulate_multiple(Words& rest, size_t offset, const Words& divisor, uint64_t factor,
                         int sign) {
  uint64_t product = 0;
  int64_t carry = 0;
  for (size_t i = 0; i <= divisor.size(); ++i, product >>= 32, carry >>= 32) {
    product += factor * word_at(divisor, i);
    carry += rest[offset + i] + (sign * int64_t{low_word(product)});
    rest[offset + i] = static_cast<uint32_t>(carry);
  }
  return carry < 0;
}

// Knuth's algorithm D. The divisor is scaled to fill its top word, so that a guess from the top
// words alone is at most two too large.
std::pair<Words, Words> divide_words(const Words& a, const Words& b) {
  if (std::is_lt(compare_words(a, b))) return {Words{}, a};
  const int scale = std::countl_zero(b.back());
  Words divisor = shift_words_left(b, scale);
  divisor.pop_back();
  Words rest = shift_words_left(a, scale);
  const size_t n = divisor.size();
  Words quotient(rest.size() - n);
  for (size_t i = quotient.size(); i-- > 0;) {
    spend(std::ssize(divisor));
    const uint64_t top = uint64_t{rest[i + n]} << 32 | rest[i + n - 1];
    uint64_t guess = std::min<uint64_t>(top / divisor.back(), 0xFFFFFFFF);
    bool negative = accumulate_multiple(rest, i, divisor, guess, -1);
    for (; negative; --guess) {
      accumulate_multiple(rest, i, divisor, 1, +1);
      negative = rest[i + n] != 0;
    }
    quotient[i] = low_word(guess);
  }
  return {std::move(quotient), shift_words_right(rest, scale)};
}

void negate_words(Words& words) {
  uint64_t carry = 1;
  for (uint32_t& word : words) {
    carry += static_cast<uint32_t>(~word);
    word = low_word(carry);
    carry >>= 32;
  }
}

Words twos_complement(const BigInt& value, size_t size) {
  Words words = value.words();
  words.resize(size);
  if (value.is_negative()) negate_words(words);
  return words;
}

BigInt combine_bits(const BigInt& a, const BigInt& b, uint32_t (*combine)(uint32_t, uint32_t)) {
  const size_t size = std::max(a.words().size(), b.words().size()) + 1;
  Words words = twos_complement(a, size);
  std::ranges::transform(words, twos_complement(b, size), words.begin(), combine);
  const bool negative = words.back() != 0;
  if (negative) negate_words(words);
  return BigInt::from_words(std::move(words), negative);
}

int digit_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : 99;
}

// Takes as many digits at a time as one word holds.
Words words_of_digits(std::string_view digits, uint32_t radix) {
  Words words;
  for (size_t at = 0; at < digits.size();) {
    uint32_t scale = 1;
    uint32_t part = 0;
    for (; at < digits.size() && scale <= 0xFFFFFFFF / radix; ++at, scale *= radix) {
      part = (part * radix) + static_cast<uint32_t>(digit_value(digits[at]));
    }
    spend(std::ssize(words));
    multiply_add_word(words, scale, part);
  }
  return words;
}

int prefix_base(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 0;
  switch (text[1] | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 0;
  }
}

[[noreturn]] void refuse_decimal_digits(std::string_view detail) {
  throw Error{"ValueError",
              cat("Exceeds the limit (4300 digits) for integer string conversion", detail,
                  "; use sys.set_int_max_str_digits() to increase the limit")};
}

// `top * 2^exponent`, where the lowest bit of `top` also stands for any bits dropped below it.
double round_to_double(uint64_t top, int64_t exponent, const char* overflow) {
  const auto clamped = static_cast<int>(std::clamp<int64_t>(exponent, -4000, 4000));
  const double result = std::ldexp(static_cast<double>(top), clamped);
  if (std::isinf(result)) throw Error{"OverflowError", overflow};
  return result;
}

}  // namespace

BigInt::BigInt(int64_t value) {
  const auto bits = static_cast<uint64_t>(value);
  *this = from_unsigned(value < 0 ? 0 - bits : bits);
  negative_ = value < 0;
}

BigInt BigInt::from_unsigned(uint64_t value) {
  return from_words({low_word(value), low_word(value >> 32)});
}

BigInt BigInt::from_words(std::vector<uint32_t> words, bool negative) {
  BigInt result;
  spend(std::ssize(words) + kStepsPerResult);
  trim_words(words);
  result.negative_ = negative && !words.empty();
  result.words_ = std::move(words);
  return result;
}

BigInt BigInt::from_double(double value) {
  if (std::isnan(value)) throw Error{"ValueError", "cannot convert float NaN to integer"};
  if (std::isinf(value)) throw Error{"OverflowError", "cannot convert float infinity to integer"};
  if (std::abs(value) < 0x1p62) return BigInt(static_cast<int64_t>(value));
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return BigInt(static_cast<int64_t>(std::ldexp(fraction, 53))) << (exponent - 53);
}

std::optional<BigInt> BigInt::parse(std::string_view text, int base,
                                    const std::function<void(int64_t bits)>& admit) {
  constexpr std::string_view kSpaces = " \t\n\r\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (const int marked = prefix_base(text); marked != 0 && (base == 0 || base == marked)) {
    base = marked;
    text.remove_prefix(text.substr(2).starts_with('_') ? 3 : 2);
  } else if (base == 0) {
    base = 10;
    if (text.starts_with('0') && text.find_first_not_of("0_") != std::string_view::npos) return {};
  }
  if (text.empty() || text.starts_with('_') || text.ends_with('_')) return {};
  if (text.find("__") != std::string_view::npos) return {};
  std::string digits(text);
  std::erase(digits, '_');
  if (std::ranges::any_of(digits, [&](char c) { return digit_value(c) >= base; })) return {};
  if (base == 10 && digits.size() > kMaxDecimalDigits) {
    refuse_decimal_digits(cat(": value has ", digits.size(), " digits"));
  }
  digits.erase(0, digits.find_first_not_of('0'));
  const auto radix = static_cast<uint32_t>(base);
  if (admit) admit(int64_t{std::ssize(digits) - 1} * (std::bit_width(radix) - 1));
  return from_words(words_of_digits(digits, radix), negative);
}

int64_t BigInt::bit_length() const {
  return is_zero() ? 0 : (int64_t{32} * std::ssize(words_)) - std::countl_zero(words_.back());
}

std::optional<uint64_t> BigInt::to_uint64() const {
  if (negative_ || words_.size() > 2) return {};
  return uint64_t{word_at(words_, 1)} << 32 | word_at(words_, 0);
}

std::optional<int64_t> BigInt::to_int64() const {
  const uint64_t magnitude = uint64_t{word_at(words_, 1)} << 32 | word_at(words_, 0);
  const uint64_t largest = uint64_t{std::numeric_limits<int64_t>::max()} + (negative_ ? 1 : 0);
  if (words_.size() > 2 || magnitude > largest) return {};
  return static_cast<int64_t>(negative_ ? 0 - magnitude : magnitude);
}

double BigInt::to_double() const {
  const int64_t dropped = std::max<int64_t>(bit_length() - 64, 0);
  const BigInt top = abs() >> dropped;
  const uint64_t inexact = (top << dropped).words_ != words_ ? 1 : 0;
  const double magnitude = round_to_double(top.to_uint64().value_or(0) | inexact, dropped,
                                           "int too large to convert to float");
  return negative_ ? -magnitude : magnitude;
}

std::string BigInt::to_string(int base) const {
  if (base == 10 && bit_length() > 4 * int64_t{kMaxDecimalDigits}) refuse_decimal_digits("");
  const auto radix = static_cast<uint32_t>(base);
  uint32_t chunk = radix;
  int chunk_digits = 1;
  for (; chunk <= 0xFFFFFFFF / radix; chunk *= radix) ++chunk_digits;
  std::string text;
  Words rest = words_;
  do {
    spend(std::ssize(rest));
    uint32_t part = divide_by_word(rest, chunk);
    for (int i = 0; i < chunk_digits; ++i, part /= radix) {
      text += "0123456789abcdefghijklmnopqrstuvwxyz"[part % radix];
    }
  } while (!rest.empty());
  while (text.size() > 1 && text.back() == '0') text.pop_back();
  if (base == 10 && text.size() > kMaxDecimalDigits) refuse_decimal_digits("");
  if (negative_) text += '-';
  std::ranges::reverse(text);
  return text;
}

int64_t BigInt::hash() const {
  constexpr uint64_t kModulus = (uint64_t{1} << 61) - 1;
  uint64_t rest = 0;
  for (size_t i = words_.size(); i-- > 0;) {
    // Modulo 2^61 - 1, a shift is a rotation.
    rest = ((rest << 32 & kModulus) + (rest >> 29) + words_[i]) % kModulus;
  }
  const int64_t result = negative_ ? -static_cast<int64_t>(rest) : static_cast<int64_t>(rest);
  return result == -1 ? -2 : result;
}

BigInt BigInt::operator~() const { return -*this - BigInt(1); }

BigInt operator+(const BigInt& a, const BigInt& b) {
  if (a.negative_ == b.negative_) {
    return BigInt::from_words(add_words(a.words_, b.words_), a.negative_);
  }
  return std::is_lt(compare_words(a.words_, b.words_))
             ? BigInt::from_words(subtract_words(b.words_, a.words_), b.negative_)
             : BigInt::from_words(subtract_words(a.words_, b.words_), a.negative_);
}

BigInt operator-(const BigInt& a, const BigInt& b) { return a + -b; }

BigInt operator*(const BigInt& a, const BigInt& b) {
  Words product(a.words_.size() + b.words_.size());
  for (size_t i = 0; i < a.words_.size(); ++i) {
    spend(std::ssize(b.words_));
    uint64_t carry = 0;
    for (size_t j = 0; j < b.words_.size(); ++j, carry >>= 32) {
      carry += (uint64_t{a.words_[i]} * b.words_[j]) + product[i + j];
      product[i + j] = low_word(carry);
    }
    product[i + b.words_.size()] = low_word(carry);
  }
  return BigInt::from_words(std::move(product), a.negative_ != b.negative_);
}

BigInt operator&(const BigInt& a, const BigInt& b) {
  return combine_bits(a, b, [](uint32_t x, uint32_t y) { return x & y; });
}

BigInt operator|(const BigInt& a, const BigInt& b) {
  return combine_bits(a, b, [](uint32_t x, uint32_t y) { return x | y; });
}

BigInt operator^(const BigInt& a, const BigInt& b) {
  return combine_bits(a, b, [](uint32_t x, uint32_t y) { return x ^ y; });
}

BigInt BigInt::operator<<(int64_t count) const {
  if (is_zero()) return {};
  // Past what a 32-bit `size_t` can count.
  if (std::cmp_greater_equal(count / 32, words_.max_size())) throw std::bad_alloc();
  return from_words(shift_words_left(words_, count), negative_);
}

BigInt BigInt::operator>>(int64_t count) const {
  if (!negative_) return from_words(shift_words_right(words_, count));
  return ~from_words(shift_words_right((~*this).words_, count));
}

std::strong_ordering operator<=>(const BigInt& a, const BigInt& b) {
  if (a.negative_ != b.negative_) return b.negative_ <=> a.negative_;
  return a.negative_ ? compare_words(b.words_, a.words_) : compare_words(a.words_, b.words_);
}

std::pair<BigInt, BigInt> BigInt::divmod(const BigInt& a, const BigInt& b) {
  if (b.is_zero()) throw Error{"ZeroDivisionError", "integer division or modulo by zero"};
  auto [whole, left] = divide_words(a.words_, b.words_);
  BigInt quotient = from_words(std::move(whole), a.negative_ != b.negative_);
  BigInt rest = from_words(std::move(left), a.negative_);
  if (a.negative_ != b.negative_ && !rest.is_zero()) return {quotient - BigInt(1), rest + b};
  return {std::move(quotient), std::move(rest)};
}

double BigInt::true_divide(const BigInt& a, const BigInt& b) {
  if (b.is_zero()) throw Error{"ZeroDivisionError", "division by zero"};
  const int64_t exponent = a.bit_length() - b.bit_length() - 62;
  const auto [quotient, rest] =
      exponent < 0 ? divmod(a.abs() << -exponent, b.abs()) : divmod(a.abs(), b.abs() << exponent);
  const double magnitude =
      round_to_double(quotient.to_uint64().value_or(0) | (rest.is_zero() ? 0 : 1), exponent,
                      "integer division result too large for a float");
  return a.negative_ != b.negative_ ? -magnitude : magnitude;
}

BigInt BigInt::pow(const BigInt& base, const BigInt& exponent) {
  BigInt result(1);
  for (int64_t bit = exponent.bit_length(); bit-- > 0;) {
    result = result * result;
    if ((exponent.words_[static_cast<size_t>(bit / 32)] >> (bit % 32) & 1) != 0) {
      result = result * base;
    }
  }
  return result;
}

std::partial_ordering BigInt::compare(double other) const {
  if (!std::isfinite(other)) return 0.0 <=> other;
  const std::strong_ordering whole = *this <=> from_double(other);
  if (std::is_neq(whole)) return whole;
  return std::trunc(other) <=> other;
}

}  // namespace graphloop::python
