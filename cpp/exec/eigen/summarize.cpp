// Formatting elements and the brackets around them. The recursion is over axes, so it is shallow.
#include "exec/eigen/summarize.h"

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "exec/eigen/copy.h"

namespace graphloop::exec {
namespace {

/// The usual number of digits if that reads back the same, and otherwise all that it can take.
std::string float_text(double value, bool is_single) {
  if (std::isnan(value)) return "nan";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", is_single ? 6 : 15, value);
  const double read =
      is_single ? std::strtof(text.data(), nullptr) : std::strtod(text.data(), nullptr);
  if (read != value) std::snprintf(text.data(), text.size(), "%.*g", is_single ? 9 : 17, value);
  return text.data();
}

std::string escaped(std::string_view text) {
  constexpr std::string_view kSpecial = "\n\r\t\"'\\";
  constexpr std::string_view kLetters = "nrt\"'\\";
  std::string result;
  for (const char c : text) {
    const auto code = static_cast<unsigned char>(c);
    if (const size_t special = kSpecial.find(c); special != std::string_view::npos) {
      result += cat('\\', kLetters[special]);
    } else if (code < 0x20 || code == 0x7F) {
      result += cat('\\', code / 64, code / 8 % 8, code % 8);
    } else {
      result += c;
    }
  }
  return result;
}

std::string element_text(const Tensor& tensor, int64_t index, std::string_view quote) {
  const DType dtype = tensor.dtype();
  if (dtype == DType::kString) return cat(quote, escaped(tensor.strings()[index]), quote);
  if (!is_plain(dtype)) return cat("<", dtype_name(dtype), ">");
  if (is_floating(dtype)) return float_text(tensor.double_at(index), dtype != DType::kFloat64);
  return dtype == DType::kUInt64 ? cat(tensor.data<uint64_t>()[index]) : cat(tensor.int_at(index));
}

void append_nested(std::string& text, const Tensor& tensor, int64_t edge, int axis, int64_t first) {
  if (axis == tensor.rank()) {
    text += element_text(tensor, first, "\"");
    return;
  }
  const auto below = static_cast<size_t>(tensor.rank() - axis - 1);
  const std::string gap = below == 0 ? " " : std::string(below, '\n') + std::string(axis + 1, ' ');
  const AroundAxis around(tensor.shape(), axis);
  text += '[';
  for (int64_t i = 0; i < around.length; ++i) {
    if (i > 0) text += gap;
    if (i == edge && around.length - edge > edge) {
      text += "...";
      i = around.length - edge - 1;
    } else {
      append_nested(text, tensor, edge, axis + 1, first + i * around.inner);
    }
  }
  text += ']';
}

void append_flat(std::string& text, const Tensor& tensor, int64_t limit, int axis, int64_t& next) {
  for (int64_t i = 0; i < tensor.shape()[axis]; ++i) {
    const bool is_row = axis == tensor.rank() - 1;
    if (next == limit) {
      if (is_row && axis > 0) text += "...";
      return;
    }
    if (is_row) {
      text += cat(i > 0 ? " " : "", element_text(tensor, next++, ""));
    } else {
      text += '[';
      append_flat(text, tensor, limit, axis + 1, next);
      text += ']';
    }
  }
}

}  // namespace

std::string summarize_nested(const Tensor& tensor, int64_t edge) {
  if (tensor.size() == 0) return "[]";
  std::string text;
  append_nested(text, tensor, edge, 0, 0);
  return text;
}

std::string summarize_flat(const Tensor& tensor, int64_t limit) {
  if (tensor.rank() == 0) return element_text(tensor, 0, "");
  if (tensor.size() == 0) return "";
  std::string text;
  int64_t shown = 0;
  append_flat(text, tensor, limit, 0, shown);
  return shown < tensor.size() ? text + "..." : text;
}

}  // namespace graphloop::exec
