// Integers of any size, with Python's rounding and bit semantics. Arithmetic cannot pause, so it
// answers to the time limit. The run's limit on their size is kept by integers.cpp.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graphloop::python {

class BigInt {
 public:
  BigInt() = default;
  explicit BigInt(int64_t value);
  static BigInt from_unsigned(uint64_t value);
  // Truncates. Throws Python's errors for NaN and infinity.
  static BigInt from_double(double value);
  // The digits of `int(text, base)`: spaces, sign, prefix and underscores are allowed, and base 0
  // reads a literal. Empty when the text is not a number. Before the long work, `admit` is
  // told the least number of bits that the result has, and may throw.
  static std::optional<BigInt> parse(std::string_view text, int base,
                                     const std::function<void(int64_t bits)>& admit = {});
  // The magnitude from 32-bit words, least significant first.
  static BigInt from_words(std::vector<uint32_t> words, bool negative = false);

  bool is_zero() const { return words_.empty(); }
  bool is_negative() const { return negative_; }
  const std::vector<uint32_t>& words() const { return words_; }
  int64_t bit_length() const;
  // What the owner charges to the run's budget.
  int64_t heap_bytes() const { return static_cast<int64_t>(words_.size()) * 4; }

  std::optional<int64_t> to_int64() const;
  std::optional<uint64_t> to_uint64() const;
  // Rounds half to even. Throws OverflowError when no float is that large.
  double to_double() const;
  // Lower-case digits with a sign and no prefix. Like CPython, refuses over 4300 decimal digits.
  std::string to_string(int base = 10) const;
  // CPython's `hash`, so equal ints and floats agree.
  int64_t hash() const;

  BigInt abs() const { return from_words(words_); }
  BigInt operator-() const { return from_words(words_, !negative_); }
  BigInt operator~() const;
  friend BigInt operator+(const BigInt& a, const BigInt& b);
  friend BigInt operator-(const BigInt& a, const BigInt& b);
  friend BigInt operator*(const BigInt& a, const BigInt& b);
  friend BigInt operator&(const BigInt& a, const BigInt& b);
  friend BigInt operator|(const BigInt& a, const BigInt& b);
  friend BigInt operator^(const BigInt& a, const BigInt& b);
  // Shifts take a count that is not negative; `>>` rounds down.
  BigInt operator<<(int64_t count) const;
  BigInt operator>>(int64_t count) const;
  friend bool operator==(const BigInt& a, const BigInt& b) = default;
  friend std::strong_ordering operator<=>(const BigInt& a, const BigInt& b);

  // The quotient rounded down and a remainder with the divisor's sign. Throws ZeroDivisionError.
  static std::pair<BigInt, BigInt> divmod(const BigInt& a, const BigInt& b);
  // `a / b`, correctly rounded even when neither fits a float.
  static double true_divide(const BigInt& a, const BigInt& b);
  // `exponent` is not negative.
  static BigInt pow(const BigInt& base, const BigInt& exponent);
  // Exact; unordered against NaN.
  std::partial_ordering compare(double other) const;

 private:
  std::vector<uint32_t> words_;  // The magnitude, with no leading zero word.
  bool negative_ = false;
};

}  // namespace graphloop::python
