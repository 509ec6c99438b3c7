// Numbers as NumPy prints them: alone, and aligned with the other elements of an array.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "modules/numpy/core/kind.h"

namespace graphloop::modules::numpy {

enum class FloatMode : uint8_t { kMaxPrecision, kMaxPrecisionEqual, kFixed, kUnique };

/// The print options that bear on numbers.
struct NumberStyle {
  int precision = 8;
  FloatMode mode = FloatMode::kMaxPrecision;
  bool suppress = false;
  char sign = '-';
  std::string nan = "nan";
  std::string infinity = "inf";
};

/// `str(scalar)`.
std::string number_text(const Number& number);

/// The texts, all of one width, of numbers of one kind.
std::vector<std::string> aligned_texts(std::span<const Number> numbers, const NumberStyle& style);

}  // namespace graphloop::modules::numpy
